//! Digit recurrences: on each class of n modulo a small number, the value is a line, or follows from an
//! earlier value.

use super::build::{along_class, among, by_class, call, images, length, linear, look_up};
use super::{Aim, Table, early};
use grundy_core::{Expr, Meter, Result};

/// Seven binary digits.
const MAX_MODULUS: i64 = 128;
/// A class with fewer members in the table says too little.
const MIN_MEMBERS: usize = 10;
/// A formula with more cases explains nothing.
const MAX_CLASSES: usize = 64;
/// The largest modulus of the first split.
const MAX_FIRST: i64 = 60;
/// Up to this modulus the choices are few, so classes are split again, and every stride back is tried.
const SMALL_MODULUS: i64 = 12;
/// At most this many heaps may be exceptions.
const MAX_EARLY: i64 = 60;
/// A recurrence that fits so many heaps is worth its trial on all.
const FITTED: i64 = 1 << 14;
/// An earlier value is looked up in a list only if it is always below this.
const MAX_IMAGES: usize = 12;

/// `(modulus, residue)`: the heaps `modulus * m + residue`.
type Class = (i64, i64);

struct Fitter<'s> {
    table: &'s Table,
    /// Heaps below this may be exceptions.
    start: i64,
    meter: &'s Meter,
}

/// The shortest recurrences that fit a line of values.
pub(super) fn find(tables: &[Table], _: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let Some(table) = Table::only(tables).filter(|table| table.arity() == 1) else { return Ok(Vec::new()) };
    let fitter = Fitter { table, start: (table.len() as i64 / 16).min(MAX_EARLY), meter };
    let mut found = Vec::new();
    for first in 1..=MAX_FIRST {
        // A first split of any size, then digits in a small base.
        let bases: &[i64] = match first {
            1 => &[2, 3, 5, 7, 10],
            ..=SMALL_MODULUS => &[0, 2, 3],
            _ => &[0],
        };
        for &base in bases {
            let mut leaves = Vec::new();
            if fitter.split((1, 0), first, base, &mut leaves)? {
                found.push(by_class(&leaves));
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
        let modulus = class.0 * ways;
        for digit in 0..ways {
            let part = (modulus, class.1 + class.0 * digit);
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
    fn members(&self, (modulus, residue): Class) -> Result<Vec<(i64, i64)>> {
        let turns = self.start / modulus + 1..(self.table.len() as i64).min(FITTED) / modulus;
        self.meter.tick(3 * turns.clone().count() as u64)?;
        Ok(turns.filter_map(|m| Some((m, self.table.value((modulus * m + residue) as usize)?))).collect())
    }

    fn leaf(&self, (modulus, residue): Class, members: &[(i64, i64)]) -> Result<Option<Expr>> {
        let in_n = |rise, offset| along_class(Expr::position(0), modulus, residue, rise, offset);
        if let Some((rise, offset)) = line(members.iter().map(|&(m, value)| Some((m, value)))) {
            return Ok(Some(in_n(rise, offset)));
        }
        let mut best: Option<Expr> = None;
        for stride in (1..modulus).filter(|stride| modulus % stride == 0 || modulus <= SMALL_MODULUS) {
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
                let pairs = members.iter().map(|&(m, value)| (earlier(m), value));
                let found = scaled.or_else(|| by_cases(&images(pairs, MAX_IMAGES)?, members.len(), source()));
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

/// The value as a function of the earlier one that `source` reads, if the `members` are enough to show it.
fn by_cases(images: &[Option<i64>], members: usize, source: Expr) -> Option<Expr> {
    let known = || images.iter().flatten().copied();
    (members >= MIN_MEMBERS + 4 * known().count()).then_some(())?;
    // As in a mex, the least value is the usual one.
    let usual = known().max_by_key(|&value| (known().filter(|&other| other == value).count(), -value))?;
    let list: Vec<i64> = images.iter().map(|image| image.unwrap_or(usual)).collect();
    let (keys, others): (Vec<i64>, Vec<i64>) =
        (0..).zip(list.iter().copied()).filter(|pair| pair.1 != usual).unzip();
    Some(match others[..] {
        [first, ..] if others.iter().all(|&other| other == first) => {
            among(source, &keys).select(first, usual)
        }
        _ => look_up(&list, source),
    })
}
