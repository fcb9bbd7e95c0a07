//! Finite subtraction sets: a value depends only on the last few, so a repeat of those repeats for ever.

use super::{Criterion, MAX_AMOUNT};
use crate::proof::Proof;
use grundy_core::{Meter, Period, Result, Rules};
use grundy_kernels::shape::{Heap, Reach};
use grundy_kernels::table::Values;

pub(super) fn criterion(rules: &Rules, meter: &Meter) -> Result<Option<Criterion>> {
    let largest = Heap::of(rules, meter).map_or(Ok(None), |heap| heap.largest_amount(meter))?;
    let largest = largest.and_then(|largest| largest.to_usize()).filter(|&largest| largest < MAX_AMOUNT);
    let criterion =
        |a| Criterion { tables: a + 1..usize::MAX, prove: Box::new(move |g, meter| prove(a, g, meter)) };
    Ok(largest.map(|largest| criterion(largest.max(1))))
}

/// No amount is above `a`.
fn prove(a: usize, values: &Values, meter: &Meter) -> Result<Option<Proof>> {
    let Some(found) = (Reach { taken: a, parts: 1, floor: 0 }).proved_period(values, meter)? else {
        return Ok(None);
    };
    let (p, start) = (found.period, found.preperiod);
    let period = Period::least(|n| values.get(n), start, p, 0);
    let argument = vec![
            "If no amount of a subtraction set is above a, and g(n + p) = g(n) for a heaps in a row, then that holds for all later heaps.".to_owned(),
            format!("The rules' amounts do not depend on the heap, and none is above {a}."),
            format!("In the computed table, g(n + {p}) = g(n) for every n from {start} to {}.", start + a - 1),
        ];
    let reason = format!("a finite subtraction set, whose values repeat for {a} heaps in a row");
    Ok(Some(Proof::new(period, reason, argument)))
}
