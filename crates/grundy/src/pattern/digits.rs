//! Digit recurrences: on each class of n modulo a small number, the value is a line, or follows from an
//! earlier value.

use std::collections::BTreeMap;

use super::Aim;
use super::build::{along_class, among, call, chain, equals, length, linear, look_up};
use super::{Table, early};
use grundy_core::budget::Meter;
use grundy_core::error::Result;
use grundy_core::lang::Expr;

const MAX_MODULUS: i64 = 128;
/// A class with fewer members in the table says too little.
const MIN_MEMBERS: usize = 10;
const MAX_CLASSES: usize = 64;

/// The heaps `modulus * m + residue`.
#[derive(Clone, Copy)]
struct Class {
    modulus: i64,
    residue: i64,
}

struct Fitter<'s> {
    table: &'s Table,
    /// Heaps below this may be exceptions.
    start: i64,
    meter: &'s Meter,
}

/// The shortest recurrences that fit a line of values.
pub(super) fn find(tables: &[Table], _: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let Some(table) = Table::only(tables).filter(|table| table.arity() == 1) else { return Ok(Vec::new()) };
    let fitter = Fitter { table, start: (table.len() as i64 / 16).min(60), meter };
    let mut found = Vec::new();
    for first in 1..=60 {
        // A first split of any size, then digits in a small base.
        let bases: &[i64] = if first == 1 {
            &[2, 3, 5, 7, 10]
        } else if first <= 12 {
            &[0, 2, 3]
        } else {
            &[0]
        };
        for &base in bases {
            let mut leaves = Vec::new();
            if fitter.split(Class { modulus: 1, residue: 0 }, first, base, &mut leaves)? {
                found.push(assemble(leaves));
            }
        }
    }
    found.sort_by_cached_key(|expr| (length(expr), expr.clone()));
    found.dedup();
    let mut mended = Vec::new();
    for expr in found.iter().take(3) {
        mended.extend(early::mend(expr, std::slice::from_ref(table), meter)?);
    }
    Ok(mended)
}

impl Fitter<'_> {
    /// Fits each of `ways` subclasses, splitting further in `base` where that is needed and not 0.
    fn split(&self, class: Class, ways: i64, base: i64, leaves: &mut Vec<(Class, Expr)>) -> Result<bool> {
        let modulus = class.modulus * ways;
        for digit in 0..ways {
            let part = Class { modulus, residue: class.residue + class.modulus * digit };
            let members = self.members(part)?;
            let is_enough = members.len() >= MIN_MEMBERS;
            if members.is_empty() && self.table.len() as i64 > 16 * modulus {
                continue;
            }
            if is_enough && let Some(expr) = self.leaf(part, &members)? {
                leaves.push((part, expr));
            } else if !is_enough
                || base == 0
                || modulus * base > MAX_MODULUS
                || !self.split(part, base, base, leaves)?
            {
                return Ok(false);
            }
        }
        Ok(leaves.len() <= MAX_CLASSES && !leaves.is_empty())
    }

    /// Each m of the class that is late and legal, with its value.
    fn members(&self, Class { modulus, residue }: Class) -> Result<Vec<(i64, i64)>> {
        let turns = self.start / modulus + 1..(self.table.len() as i64).min(1 << 14) / modulus;
        self.meter.tick(3 * turns.clone().count() as u64)?;
        Ok(turns.filter_map(|m| Some((m, self.table.value((modulus * m + residue) as usize)?))).collect())
    }

    fn leaf(&self, class: Class, members: &[(i64, i64)]) -> Result<Option<Expr>> {
        let Class { modulus, residue } = class;
        let in_n = |rise, offset| along_class(Expr::position(0), modulus, residue, rise, offset);
        if let Some((rise, offset)) = line(members.iter().map(|&(m, value)| Some((m, value)))) {
            return Ok(Some(in_n(rise, offset)));
        }
        let mut best: Option<Expr> = None;
        for stride in (1..modulus).filter(|stride| modulus % stride == 0 || modulus <= 12) {
            for shift in -2..stride + 3 {
                self.meter.tick(400)?;
                let earlier = |m: i64| self.table.at(&[stride * m + shift]);
                let source = || call([in_n(stride, shift)]);
                let scaled = [1, 2, -1, 3, 4, modulus].into_iter().find_map(|times| {
                    let rest = members.iter().map(|&(m, value)| Some((m, value - times * earlier(m)?)));
                    Some(match line(rest)? {
                        (0, offset) => linear(times, source(), offset),
                        (rise, offset) if times < 0 => in_n(rise, offset) - source(),
                        (rise, offset) => linear(times, source(), 0) + in_n(rise, offset),
                    })
                });
                let found = scaled.or_else(|| Some(by_cases(&mapping(members, earlier)?, source())));
                best = best.into_iter().chain(found).min_by_key(length);
            }
        }
        Ok(best)
    }
}

/// The slope and offset of the line through all the points, if they are whole numbers.
fn line(mut points: impl Iterator<Item = Option<(i64, i64)>>) -> Option<(i64, i64)> {
    let ((x0, y0), (x1, y1)) = (points.next()??, points.next()??);
    let slope = (y1 - y0) / (x1 - x0);
    let offset = y0 - slope * x0;
    let is_on = |(x, y): (i64, i64)| y == slope * x + offset;
    (is_on((x1, y1)) && points.all(|point| point.is_some_and(is_on))).then_some((slope, offset))
}

/// The value for each earlier value, if that settles it and the earlier values are few.
fn mapping(members: &[(i64, i64)], earlier: impl Fn(i64) -> Option<i64>) -> Option<BTreeMap<i64, i64>> {
    let mut images = [None; 12];
    for &(m, value) in members {
        if *images.get_mut(earlier(m)? as usize)?.get_or_insert(value) != value {
            return None;
        }
    }
    let map: BTreeMap<i64, i64> = (0..).zip(images).filter_map(|(from, to)| Some((from, to?))).collect();
    (members.len() >= MIN_MEMBERS + 4 * map.len()).then_some(map)
}

fn by_cases(map: &BTreeMap<i64, i64>, source: Expr) -> Expr {
    let count = |value: i64| map.values().filter(|&&other| other == value).count();
    // As in a mex, the least value is the usual one.
    let usual = map.values().copied().max_by_key(|&value| (count(value), -value)).unwrap_or(0);
    let others: Vec<(i64, i64)> =
        map.iter().map(|(&from, &to)| (from, to)).filter(|pair| pair.1 != usual).collect();
    if others.iter().all(|pair| pair.1 == others[0].1) && !others.is_empty() {
        return among(source, &others.iter().map(|pair| pair.0).collect::<Vec<_>>())
            .select(others[0].1, usual);
    }
    let last = map.keys().last().copied().unwrap_or(0);
    look_up(&(0..=last).map(|from| map.get(&from).copied().unwrap_or(usual)).collect::<Vec<_>>(), source)
}

/// One case for the classes of a modulus that share an expression, and the commonest expression last.
fn assemble(leaves: Vec<(Class, Expr)>) -> Expr {
    let count = |expr: &Expr| leaves.iter().filter(|leaf| leaf.1 == *expr).count();
    let last = leaves.iter().max_by_key(|(class, expr)| (count(expr), class.modulus, length(expr)));
    let last = last.map_or(Expr::int(0), |leaf| leaf.1.clone());
    let mut groups: Vec<(i64, Vec<i64>, Expr)> = Vec::new();
    for (class, expr) in leaves.into_iter().filter(|leaf| leaf.1 != last) {
        match groups.iter_mut().find(|group| group.0 == class.modulus && group.2 == expr) {
            Some(group) => group.1.push(class.residue),
            None => groups.push((class.modulus, vec![class.residue], expr)),
        }
    }
    groups.sort();
    let case = |(modulus, residues, expr): (i64, Vec<i64>, Expr)| match residues[..] {
        [residue] => (equals(Expr::position(0) % modulus, residue), expr),
        _ => (among(Expr::position(0) % modulus, &residues), expr),
    };
    chain(groups.into_iter().map(case), last)
}
