//! All-but games (Siegel): any amount can be taken but finitely many, of which a is the largest.
//!
//! A value depends only on the last 2a + 1 values, and rises by s when they all do.

use super::{Criterion, MAX_AMOUNT};
use crate::proof::Proof;
use grundy_core::law::repeats;
use grundy_core::{Int, Meter, Period, Result, Rules, Scope, Set};
use grundy_kernels::shape::Heap;
use grundy_kernels::table::Values;

pub(super) fn criterion(rules: &Rules, meter: &Meter) -> Result<Option<Criterion>> {
    let sets = Heap::of(rules, meter).and_then(|heap| heap.subtraction_sets()).unwrap_or_default();
    let unfiltered = sets.iter().filter(|amounts| amounts.filter.is_none());
    let gaps = unfiltered.map(|amounts| last_gap(&amounts.set, meter)).collect::<Result<Vec<_>>>()?;
    let largest = gaps.into_iter().flatten().min().and_then(|gap| gap.max(Int::ZERO).to_usize());
    let criterion =
        |a| Criterion { tables: 2 * a + 2..usize::MAX, prove: Box::new(move |g, meter| prove(a, g, meter)) };
    Ok(largest.filter(|&largest| largest < MAX_AMOUNT).map(criterion))
}

/// A number after which every number is in `set`, if the way it is written shows one.
fn last_gap(set: &Set, meter: &Meter) -> Result<Option<Int>> {
    let scope = Scope::new(&[], &[], meter);
    match set {
        Set::Range { low, high: None, step } if step.is(1) => Ok(Some(scope.value(low)? - 1)),
        Set::Except(set, excluded) if !excluded.is_endless() => {
            let Some(gap) = last_gap(set, meter)? else { return Ok(None) };
            Ok(scope.members(excluded)?.greatest(None, meter)?.max(Some(gap)))
        }
        _ => Ok(None),
    }
}

/// Every amount above `a` can be taken.
fn prove(a: usize, values: &Values, meter: &Meter) -> Result<Option<Proof>> {
    let steps = values.len().saturating_sub(1);
    meter.tick(8 * steps as u64)?;
    let _lease = meter.lease(4 * steps as u64)?;
    let step = |n: usize| i64::from(values.get(n + 1)) - i64::from(values.get(n));
    // 2a equal steps make 2a + 1 values with the same rise.
    let long_enough = repeats(steps, step).find(|&(p, start)| steps - p - start >= 2 * a);
    let Some((p, start)) = long_enough else { return Ok(None) };
    let Some(s) = values.get(start + p).checked_sub(values.get(start)) else { return Ok(None) };
    let last = start + 2 * a;
    let argument = vec![
        "If every amount above a can be taken, and g(n + p) = g(n) + s for 2a + 1 heaps in a row, then that \
             holds for all later heaps."
            .to_owned(),
        format!("The rules' amounts do not depend on the heap, and include every number above {a}."),
        format!("In the computed table, g(n + {p}) = g(n) + {s} for every n from {start} to {last}."),
    ];
    let reason = format!("an all-but game, whose values repeat with a rise for {} heaps in a row", 2 * a + 1);
    Ok(Some(Proof::new(Period::least(|n| values.get(n), start, p, s), reason, argument)))
}
