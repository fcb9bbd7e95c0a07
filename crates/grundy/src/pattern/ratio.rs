//! Outcomes that turn on the ratio of two numbers, as in Euclid's game.

use std::ops::RangeInclusive;

use super::build::{equals, linear, square};
use super::{Aim, Table};
use grundy_core::{Binary, Expr, Meter, Result};

/// The coefficients of the quadratics that are tried. Larger ones would part the ratios of a table by chance.
const P: RangeInclusive<i64> = 0..=4;
const Q: RangeInclusive<i64> = -12..=12;
const R: RangeInclusive<i64> = -12..=24;

/// A fraction with a positive denominator.
type Ratio = (i64, i64);

fn compare(a: &Ratio, b: &Ratio) -> std::cmp::Ordering {
    (a.0 * b.1).cmp(&(b.0 * a.1))
}

/// Conditions that give the outcomes off the edges and the diagonal: for the larger number over the
/// smaller, or for either over the other.
pub(super) fn find(tables: &[Table], aim: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let table = &tables[0];
    if aim != Aim::Outcomes || table.closed != [false, false] {
        return Ok(Vec::new());
    }
    meter.tick(100 * table.len() as u64)?;
    let (a, b) = (Expr::position(0), Expr::position(1));
    let [low, high] = [Binary::Min, Binary::Max].map(|op| a.clone().binary(op, &b));
    let cells = || table.cells().map(|(point, value)| ((point[0], point[1]), value));
    let inner = || cells().filter(|((a, b), _)| a != b && *a.min(b) > 0);
    let sorted = inner().map(|((a, b), value)| ((a.max(b), a.min(b)), value));
    if let Some(condition) = threshold(sorted, &high, &low) {
        // The diagonal and the edges get a case each, where the bound fails them.
        let with_case = |rest: Expr, (case, point): (Expr, [i64; 2])| match table.at(&point) {
            Some(value) if table.evaluate(&rest, &point) != Some(value) => case.select(value, rest),
            _ => rest,
        };
        let middle = table.reach() as i64 / 2;
        let cases = [(equals(&a, &b), [middle, middle]), (equals(low, 0), [0, middle])];
        return Ok(vec![cases.into_iter().fold(condition.clone(), with_case), condition]);
    }
    let upper = inner().filter(|((a, b), _)| a > b);
    let lower = inner().filter(|((a, b), _)| a < b).map(|((a, b), value)| ((b, a), value));
    Ok([threshold(upper, &a, &b), threshold(lower, &b, &a)].into_iter().flatten().collect())
}

/// The simplest rational or quadratic bound on `top / bottom` that parts the wins from the losses.
fn threshold(cells: impl Iterator<Item = (Ratio, i64)>, top: &Expr, bottom: &Expr) -> Option<Expr> {
    let (losses, wins): (Vec<_>, Vec<_>) = cells.partition(|cell| cell.1 == 0);
    let ends = |cells: &[(Ratio, i64)]| {
        let ratios = || cells.iter().map(|cell| cell.0);
        ratios().min_by(compare).zip(ratios().max_by(compare))
    };
    let (losses, wins) = (ends(&losses)?, ends(&wins)?);
    let wins_above = compare(&losses.1, &wins.0).is_lt();
    let (under, over) = if wins_above { (losses.1, wins.0) } else { (wins.1, losses.0) };
    compare(&under, &over).is_lt().then_some(())?;
    // The bound is a root of p x² - q x - r, and p is 0 for a rational one, whose q is then negative.
    let mut forms: Vec<[i64; 3]> = P.flat_map(|p| Q.flat_map(move |q| R.map(move |r| [p, q, r]))).collect();
    forms.sort_by_key(|[p, q, r]| 3 * p + q.abs() + r.abs());
    forms.into_iter().find_map(|[p, q, r]| {
        let sign =
            |(x, y): Ratio| if p == 0 { -q * x - r * y } else { p * x * x - q * x * y - r * y * y }.signum();
        let op = match (sign(under), sign(over)) {
            _ if p == 0 && q >= 0 || p > 0 && p - q - r > 0 => return None,
            (..=0, 1) => Binary::Gt,
            (-1, 0) => Binary::Ge,
            _ => return None,
        };
        let op = if wins_above { op } else { op.opposite()? };
        let times = |factor: i64, x: Expr| linear(factor, x, 0);
        if p == 0 {
            return Some(times(-q, top.clone()).binary(op, times(r, bottom.clone())));
        }
        let (mut left, mut right) = (times(p, square(top)), Expr::int(0));
        for (factor, term) in [(q, Expr::position(0) * Expr::position(1)), (r, square(bottom))] {
            let side = if factor < 0 { &mut left } else { &mut right };
            *side = &*side + times(factor.abs(), term);
        }
        Some(left.binary(op, right))
    })
}
