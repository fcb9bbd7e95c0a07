//! How many options positions have, without listing them.

use super::Grid;
use grundy_core::eval::Members;
use grundy_core::{Clause, Datum, GO_ON, Int, MILLISECOND, Meter, Result, Rule, Rules, STOP, Scope, Set};

/// A loop that takes more work than this to count is taken to be as long as the heap.
pub(super) const COUNTING_WORK: u64 = 5 * MILLISECOND;

/// About how many turns of the clauses a cell takes, on average over the first `len` cells.
pub fn options_near(rules: &Rules, grid: &Grid, len: f64, meter: &Meter) -> f64 {
    let rows = len / grid.row() as f64;
    // Two neighbours at each place, since many rules turn on parity.
    let samples = [(0.25, 0), (0.25, 1), (0.75, 0), (0.75, 1)].map(|(share, offset)| {
        let sides = [rows].into_iter().chain(grid.sides.iter().map(|&side| side as f64));
        options_at(
            rules,
            &sides.map(|side| Int::from((side * share) as i64 / 2) * 2 + offset).collect::<Vec<_>>(),
            meter,
        )
    });
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// About how many turns the clauses take at `position`.
pub fn options_at(rules: &Rules, position: &[Int], meter: &Meter) -> f64 {
    let meter = meter.aside(COUNTING_WORK);
    rules.rules.iter().map(|rule| turns_of(rule, position, &meter)).sum()
}

/// The same for one rule.
pub fn turns_of(rule: &Rule, position: &[Int], meter: &Meter) -> f64 {
    let clauses: Vec<&Clause> =
        rule.clauses.iter().chain(rule.parts.iter().flat_map(|part| &part.clauses)).collect();
    match meter.within(COUNTING_WORK, |meter| turns(&clauses, &Scope::new(position, &[], meter))) {
        Err(error) if error.is_inconclusive() => position[0].to_f64(),
        counted => counted.unwrap_or(1.0),
    }
}

/// Each loop is counted, and one turn from its middle stands for all.
fn turns(clauses: &[&Clause], scope: &Scope) -> Result<f64> {
    let Some((clause, inner)) = clauses.split_first() else { return Ok(1.0) };
    let (local, count, middle) = match clause {
        Clause::If(_) => return turns(inner, scope),
        Clause::Let(local, value) => (local, 1.0, scope.datum(value)?),
        Clause::For(local, Set::Of(list)) => {
            let (mut count, mut last) = (0.0, Datum::from(0));
            let _ = scope.each(list, &mut |entry| {
                (count, last) = (count + 1.0, entry);
                Ok(GO_ON)
            })?;
            (local, count, last)
        }
        Clause::For(local, set) | Clause::Take(local, set) => {
            let limit = matches!(clause, Clause::Take(..)).then(|| &scope.position[0]);
            size(&scope.members(set)?, limit, scope.meter)
                .map(|(count, middle)| (local, count, middle.into()))?
        }
    };
    Ok(if count == 0.0 {
        1.0
    } else {
        count * scope.with(*local, middle, |scope| turns(inner, scope)).unwrap_or(1.0)
    })
}

/// About how many members there are up to `limit`, and one from their middle.
pub(super) fn size(members: &Members, limit: Option<&Int>, meter: &Meter) -> Result<(f64, Int)> {
    match members {
        Members::Except(set, _) => return size(set, limit, meter),
        Members::Upto(set, bound) => {
            return size(set, Some(limit.map_or(bound, |limit| limit.min(bound))), meter);
        }
        Members::Range { low, step, .. } => {
            let count =
                members.greatest(limit, meter)?.map_or(Int::ZERO, |high| (high - low).div_floor(step) + 1);
            return Ok((count.to_f64(), count.div_floor(&Int::small(2)) * step + low));
        }
        _ => {}
    }
    let mut seen = Vec::new();
    let walk = members.each(limit, meter, &mut |member| {
        seen.push(member);
        Ok(if seen.len() < 256 { GO_ON } else { STOP })
    })?;
    let count = match limit {
        // Longer sets are taken to thin out as their start does.
        Some(limit) if walk.is_break() && seen[63].is_positive() => {
            let exponent = 4f64.ln() / (seen[255].to_f64() / seen[63].to_f64()).ln();
            256.0 * (limit.to_f64() / seen[255].to_f64()).powf(exponent.min(1.0))
        }
        _ => seen.len() as f64,
    };
    Ok((count, seen.get(seen.len() / 2).cloned().unwrap_or_default()))
}
