//! Games on pairs in which what a move takes lies on one of a few rays, whatever the position.

use super::piece::{Piece, fresh, members};
use super::{Family, Found};
use grundy_core::analysis::{Facts, Linear};
use grundy_core::{Expr, Int, Meter, Rules};

/// The moves that take `first + k * step` from a pair, for every k from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ray {
    /// Not `[0, 0]`.
    pub first: [usize; 2],
    /// `[0, 0]` for a single move.
    pub step: [usize; 2],
}

/// Rays are compared in pairs, and each costs every position a step.
const MAX_RAYS: usize = 256;
/// The product of two such amounts fits a word.
const MAX_AMOUNT: usize = 1 << 30;

/// The rays that are the moves of `rules` at every legal position. Their parameters must be bound.
pub(crate) fn rays(rules: &Rules, meter: &Meter) -> Option<Vec<Ray>> {
    (rules.arity() == 2).then_some(())?;
    let (mut found, mut pieces) = (Found { whole: Vec::new(), partial: Vec::new() }, 0);
    for family in Family::of(rules, &Facts::new(meter))? {
        (family.parts.len() == 1).then_some(())?;
        for piece in Piece::of(&family, &mut pieces)? {
            for line in lines(in_amounts(piece)?)? {
                found.add(&line)?;
            }
        }
    }
    found.whole.sort_unstable();
    found.whole.dedup();
    found.maximal(covers).map(Vec::from_iter)
}

/// What is left of each number of the pair.
fn left() -> [Expr; 2] {
    [fresh(0), fresh(1)]
}

/// The piece in terms of what is left and of locals, with the amounts for its numbers. Those are in the locals alone.
fn in_amounts(mut piece: Piece) -> Option<Piece> {
    let pair = [Expr::position(0), Expr::position(1)];
    for (number, name) in piece.numbers.iter_mut().zip(&pair) {
        *number = Linear::atom(name.clone()).sub(number);
    }
    let is_free = |amount: &Linear| pair.iter().all(|name| !amount.terms.contains_key(name));
    let mut named = Vec::new();
    for axis in 0..2 {
        // `x for x in 0..a-1` takes a - x, which becomes the local.
        if !is_free(&piece.numbers[axis]) {
            named.push(fresh(2 + axis));
            piece = piece.solved(&piece.numbers[axis].clone().sub(&Linear::atom(fresh(2 + axis))))?;
        }
    }
    piece.locals.extend(named);
    piece.numbers.iter().all(is_free).then_some(())?;
    for (axis, left) in left().into_iter().enumerate() {
        piece = piece.with(&pair[axis], &Linear::atom(left).add(&piece.numbers[axis]));
    }
    Some(piece)
}

/// The piece as pieces of at most one local, if it has two of which one, or their difference, is bounded.
fn lines(piece: Piece) -> Option<Vec<Piece>> {
    let (k, l) = match &piece.locals[..] {
        [] | [_] => return Some(vec![piece]),
        [k, l] => (k, l),
        _ => return None,
    };
    let offset = fresh(4);
    let cuts = [(l, Linear::int(0)), (k, Linear::int(0)), (l, Linear::atom(k.clone()))];
    cuts.into_iter().find_map(|(local, base)| {
        let piece = piece.with(local, &base.add(&Linear::atom(offset.clone())));
        let offsets = members(piece.span(&offset, &left()), MAX_RAYS as i64)?;
        Some(offsets.map(|value| piece.with(&offset, &Linear::int(value))).collect())
    })
}

impl Found<Ray> {
    fn add(&mut self, line: &Piece) -> Option<()> {
        let left = left();
        if line.is_void(&left) {
            return Some(());
        }
        let Some(local) = line.locals.first() else { return self.add_ray(line, &fresh(5)) };
        let k = Linear::atom(local.clone());
        let from = |start: Int, sign: i64| line.with(local, &k.times(sign).plus(start));
        match line.span(local, &left) {
            (Some(low), None) => self.add_ray(&from(low, 1), local),
            (None, Some(high)) => self.add_ray(&from(high, -1), local),
            span => members(span, MAX_RAYS as i64)?.try_for_each(|value| self.add(&from(value.into(), 0))),
        }
    }

    /// `k` is any number from 0.
    fn add_ray(&mut self, line: &Piece, k: &Expr) -> Option<()> {
        let [a, b] = [0, 1].map(|axis| {
            let (step, first) = line.numbers[axis].without(k);
            let size = |number: &Int| number.to_usize().filter(|&size| size < MAX_AMOUNT);
            size(first.as_const()?).zip(size(&step))
        });
        let ray = Ray { first: [a?.0, b?.0], step: [a?.1, b?.1] };
        let always =
            |limit: &Linear| !limit.constant.is_negative() && limit.terms.values().all(Int::is_positive);
        let list = if line.limits.iter().all(always) { &mut self.whole } else { &mut self.partial };
        list.push(ray);
        (ray.first != [0, 0] && list.len() <= MAX_RAYS).then_some(())
    }
}

/// Whether `ray` has every move of `other`.
fn covers(ray: &Ray, other: &Ray) -> bool {
    let is_multiple = |[x, y]: [usize; 2]| {
        let times = x.checked_div(ray.step[0]).or(y.checked_div(ray.step[1])).unwrap_or(0);
        ray.step.map(|step| step.saturating_mul(times)) == [x, y]
    };
    let [x, y] = [0, 1].map(|axis| other.first[axis].checked_sub(ray.first[axis]));
    x.zip(y).is_some_and(|ahead| is_multiple(ahead.into())) && is_multiple(other.step)
}
