//! Take-and-break games: a move takes a bounded amount, and splits the rest in all ways but a few lopsided ones.
//!
//! Each [`Piece`] is restated in the amount taken and the sizes of the parts, and cut into *cells*: one for each
//! amount, choice of the parts that are empty, and order of the others. A cell is then a [`Move`], or lies within one.

use std::collections::BTreeMap;

use super::piece::{Piece, fresh, members};
use super::take_and_break::{Move, TakeAndBreak};
use super::{Family, Found};
use grundy_core::analysis::{Facts, Linear};
use grundy_core::{Expr, Int, Meter, Rules};

/// The most amounts over all rules, and the largest amount or limit on a size.
const MAX_AMOUNTS: i64 = 1 << 15;
const MAX_SIZE: usize = 1 << 30;
/// The most moves of one amount and number of parts, which are compared in pairs.
const MAX_VARIANTS: usize = 64;

/// The game that has the values of `rules` at every legal heap. Their parameters must be bound.
pub fn take_and_break(rules: &Rules, meter: &Meter) -> Option<TakeAndBreak> {
    (rules.arity() == 1).then_some(())?;
    let (mut cells, mut amounts, mut pieces) = (Cells::default(), MAX_AMOUNTS, 0);
    let facts = Facts::new(meter);
    Family::each(rules, &facts, |family| {
        let mut pieces =
            Piece::of(&family, &mut pieces).filter(|pieces| facts.afford(pieces.len()))?.into_iter();
        pieces.try_for_each(|piece| add_piece(piece, &mut cells, &mut amounts))
    })?;
    let mut moves = Vec::new();
    for found in cells.values() {
        moves.extend(found.maximal(covers)?);
    }
    Some(TakeAndBreak::new(moves))
}

/// By the amount taken and the number of parts. A cell that is no move counts as part of one that has all its options.
type Cells = BTreeMap<(usize, usize), Found<Move>>;

/// Whether `step` has every option of `other`, which takes as much and leaves as many parts.
fn covers(step: &Move, other: &Move) -> bool {
    step.least <= other.least
        && step.gap <= other.gap
        && step.larger <= larger(other)
        && step.from <= first(other)
}

/// The least size that the largest part can have.
fn larger(step: &Move) -> usize {
    step.larger.max(step.least + step.gap)
}

/// The least heap that can have the move.
fn first(step: &Move) -> usize {
    let rest = step.parts.checked_sub(1).map_or(0, |smaller| smaller * step.least + larger(step));
    step.from.max(step.take + rest)
}

fn add_piece(mut piece: Piece, cells: &mut Cells, amounts: &mut i64) -> Option<()> {
    // An empty part is no part, since `add_cell` lets the empty heap have no move.
    piece.numbers.retain(|number| *number != Linear::int(0));
    (piece.numbers.len() <= 3).then_some(())?;
    let (taken, sizes): (_, Vec<_>) = (fresh(0), (1..=piece.numbers.len()).map(fresh).collect());
    let heap =
        sizes.iter().fold(Linear::atom(taken.clone()), |sum, size| sum.add(&Linear::atom(size.clone())));
    piece.limits.push(Linear::atom(Expr::position(0)));
    piece = piece.with(&Expr::position(0), &heap);
    for (index, size) in sizes.iter().enumerate() {
        let zero = piece.numbers[index].clone().sub(&Linear::atom(size.clone()));
        match piece.solved(&zero) {
            Some(solved) => piece = solved,
            None => piece.limits.extend([zero.times(-1), zero]),
        }
    }
    piece.numbers.clear();
    let piece = piece.without_locals()?;
    if piece.is_void(&sizes) {
        return Some(());
    }
    for take in members(piece.span(&taken, &sizes), *amounts)? {
        *amounts -= 1;
        let piece = piece.with(&taken, &Linear::int(take));
        for order in ORDERS.iter().filter(|order| order.iter().all(|&part| part < sizes.len())) {
            // In rising order, the parts are 1 + x, 1 + x + y and 1 + x + y + z, for any x, y, z from 0.
            let row = |limit: &Linear| {
                let coefficient = |&part: &usize| limit.terms.get(&sizes[part]).cloned().unwrap_or_default();
                let sum =
                    |from: usize| order.iter().skip(from).map(coefficient).fold(Int::ZERO, |sum, c| sum + c);
                Row { factors: [0, 1, 2].map(sum), constant: sum(0) + &limit.constant }
            };
            add_cell(take, order.len(), piece.limits.iter().map(row).collect(), cells)?;
        }
    }
    Some(())
}

/// Every choice of non-empty parts, in every order.
#[rustfmt::skip]
const ORDERS: [&[usize]; 16] = [
    &[], &[0], &[1], &[2], &[0, 1], &[1, 0], &[0, 2], &[2, 0], &[1, 2], &[2, 1],
    &[0, 1, 2], &[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0],
];

/// A form in x, y and z that must be at least 0.
struct Row {
    factors: [Int; 3],
    constant: Int,
}

impl Row {
    fn at(&self, point: &[Int; 3]) -> Int {
        self.factors.iter().zip(point).fold(self.constant.clone(), |sum, (factor, x)| sum + factor * x)
    }
}

fn add_cell(take: i64, parts: usize, mut rows: Vec<Row>, cells: &mut Cells) -> Option<()> {
    // The least x, y and z that the rows allow one by one. A second round draws on the first.
    let mut corner = [Int::ZERO; 3];
    for row in rows.iter().chain(&rows) {
        let (value, mut rising) = (row.at(&corner), (0..3).filter(|&axis| row.factors[axis].is_positive()));
        match (value.is_negative(), rising.next(), rising.next()) {
            (true, None, _) => return Some(()),
            (true, Some(axis), None) => corner[axis] = &corner[axis] - value.div_floor(&row.factors[axis]),
            _ => {}
        }
    }
    rows.retain(|row| row.at(&corner).is_negative() || row.factors.iter().any(Int::is_negative));
    let size = |number: Int| number.to_usize().filter(|&size| size <= MAX_SIZE);
    let take = size(take.into()).filter(|&take| take > 0 || parts >= 2)?;
    let gap = if parts == 2 { size(corner[1].clone())? } else { 0 };
    let mut step = Move { least: 1 + size(corner[0].clone())?, gap, ..Move::plain(take, parts) };
    let mut is_exact = parts < 3 || corner[1..].iter().all(Int::is_zero);
    for Row { factors, constant } in rows {
        // Whether the row is a positive multiple of this form, and the least value that it then allows the form.
        let least = |form: [usize; 3]| {
            let scale = &factors[parts.checked_sub(1)?];
            let fits =
                scale.is_positive() && factors.iter().zip(form).all(|(a, b)| *a == scale * Int::from(b));
            size(-constant.div_floor(fits.then_some(scale)?))
        };
        if let Some(beyond) = least([0, 1, 2].map(|axis| parts.saturating_sub(axis))) {
            step.from = step.from.max(take + parts + beyond);
        } else if let Some(beyond) = least([1, 1, 0]).filter(|_| parts == 2) {
            step.larger = step.larger.max(1 + beyond);
        } else {
            is_exact = false;
        }
    }
    // A limit that the others imply is left out, so that equal moves have one form.
    if step.from <= first(&Move { from: 0, ..step }) {
        step.from = 0;
    }
    let found = cells.entry((take, parts)).or_insert(Found { whole: Vec::new(), partial: Vec::new() });
    let list = if is_exact { &mut found.whole } else { &mut found.partial };
    if !list.contains(&step) {
        list.push(step);
    }
    (list.len() <= MAX_VARIANTS).then_some(())
}
