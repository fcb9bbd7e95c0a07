//! Losing positions that lie at equal steps along finitely many lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::build::{among, linear, not};
use super::table::Point;
use super::{Aim, Sample};
use grundy_core::{Binary, Expr, Meter, Result};
use num_integer::Integer;

/// A progression is believed if it has this many members in the sample.
const LEAST_MEMBERS: usize = 4;
/// The most progressions, of which many share a line, and the most losing positions that lie on none.
const MAX_PROGRESSIONS: usize = 600;
const MAX_EXCEPTIONS: usize = 60;
/// A step leads to one of so many nearest losing positions.
const NEIGHBOURS: usize = 400;

/// The first member of the progression that ends at `last` and goes back by `step`, if it has enough of them.
fn first_member(sample: &Sample, last: &Point, step: &Point) -> Option<(Point, usize)> {
    let moved = |point: &Point, times: i64| -> Point {
        point.iter().zip(step).map(|(x, size)| x + times * size).collect()
    };
    let loses = |point: &Point| point.iter().all(|&x| x >= 0) && sample.get(point) == Some(0);
    let later =
        (1..).map(|times| moved(last, times)).take_while(|point| point.iter().all(|&x| x < sample.extent));
    later.map_while(|point| sample.get(&point)).all(|value| value == 0).then_some(())?;
    let count = (0..).take_while(|&times| loses(&moved(last, -times))).count();
    let first = moved(last, 1 - count as i64);
    // A progression that starts late is a stretch of some other line, which it happens to follow.
    let is_early = 3 * first.iter().sum::<i64>() <= last.iter().sum::<i64>();
    (count >= LEAST_MEMBERS && is_early).then_some((first, count))
}

/// The condition for a win.
pub(super) fn find(sample: &Sample, meter: &Meter) -> Result<Option<Expr>> {
    if sample.aim != Aim::Outcomes || sample.arity < 2 {
        return Ok(None);
    }
    let mut losers = Vec::from_iter(sample.marked.iter().map(|(point, _)| point));
    losers.sort_by_key(|point| std::cmp::Reverse(point.iter().sum::<i64>()));
    let (mut covered, mut exceptions, mut count) = (FxHashSet::default(), Vec::new(), 0);
    // For each step and each line, where its progressions start.
    let mut lines = BTreeMap::<(Point, Point), Vec<i64>>::new();
    for &last in &losers {
        if covered.contains(last) {
            continue;
        }
        meter.tick(60 * losers.len() as u64)?;
        let steps = losers.iter().map(|other| last.iter().zip(*other).map(|(x, y)| x - y).collect::<Point>());
        let mut steps = Vec::from_iter(
            steps.filter(|step| step.iter().all(|&size| size >= 0) && step.iter().any(|&size| size > 0)),
        );
        steps.sort_by_key(|step| step.iter().sum::<i64>());
        match steps
            .into_iter()
            .take(NEIGHBOURS)
            .find_map(|step| Some((first_member(sample, last, &step)?, step)))
        {
            Some(((first, members), step)) => {
                covered.extend(
                    (0..members as i64)
                        .map(|i| first.iter().zip(&step).map(|(x, size)| x + i * size).collect::<Point>()),
                );
                let pivot = pivot(&step);
                let offsets =
                    (0..step.len()).map(|i| first[i] * step[pivot] - first[pivot] * step[i]).collect();
                lines.entry((step, offsets)).or_default().push(first[pivot]);
                count += 1;
            }
            None if 3 * last.iter().max().unwrap_or(&0) < sample.extent => exceptions.push(last),
            None => return Ok(None),
        }
        if count > MAX_PROGRESSIONS || exceptions.len() > MAX_EXCEPTIONS {
            return Ok(None);
        }
    }
    let all = |each: Vec<Expr>| Expr::join(Binary::And, &each);
    let at = |point: &&Point| {
        all((0..).zip(*point).map(|(axis, &x)| Expr::position(axis).binary(Binary::Eq, x)).collect())
    };
    let on_lines = lines.iter().filter_map(|((step, offsets), starts)| all(on_line(step, offsets, starts)));
    let loses = Vec::from_iter(on_lines.chain(exceptions.iter().rev().filter_map(at)));
    Ok(Expr::join(Binary::Or, &loses).map(not))
}

/// The number that changes least with each step, but does change.
fn pivot(step: &[i64]) -> usize {
    (0..step.len()).filter(|&axis| step[axis] > 0).min_by_key(|&axis| step[axis]).unwrap_or(0)
}

/// The conditions for being in one of the progressions on a line, which start where the pivot is one of `starts`.
fn on_line(step: &[i64], offsets: &[i64], starts: &[i64]) -> Vec<Expr> {
    let (pivot, x) = (pivot(step), Expr::position(pivot(step)));
    let period = step[pivot];
    let equation = |axis: usize| {
        let common = period.gcd(&step[axis]).gcd(&offsets[axis]);
        let [own, other, offset] = [period, step[axis], offsets[axis]].map(|number| number / common);
        linear(own, Expr::position(axis), 0).binary(Binary::Eq, linear(other, x.clone(), offset))
    };
    let mut conditions = Vec::from_iter((0..step.len()).filter(|&axis| axis != pivot).map(equation));
    let mut residues = Vec::from_iter(starts.iter().map(|start| start % period));
    residues.sort_unstable();
    conditions.extend((residues.len() < period as usize).then(|| among(&x % period, &residues)));
    let first = starts.iter().copied().min().unwrap_or(0);
    let mut missed =
        Vec::from_iter(starts.iter().flat_map(|&start| (start % period..start).step_by(period as usize)));
    missed.sort_unstable();
    conditions
        .extend(missed.first().filter(|&&least| least < first).map(|_| x.clone().binary(Binary::Ge, first)));
    missed.retain(|&place| place > first);
    conditions.extend((!missed.is_empty()).then(|| not(among(x, &missed))));
    conditions
}
