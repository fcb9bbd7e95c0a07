//! Picks the kernel for a game.

use std::sync::Arc;

use super::window::Windows;
use super::{Grid, Kernel, Naive};
use crate::budget::Meter;
use crate::error::Result;
use crate::lang::Rules;
use crate::shape::Heap;

/// The fastest kernel that fits the rules, and a sentence that says which and why.
pub(super) fn kernel(rules: &Arc<Rules>, grid: &Grid, meter: &Meter) -> Result<(Box<dyn Kernel>, String)> {
    if let Some(heap) = Heap::of(rules)
        .filter(|heap| heap.sets.is_empty() && heap.windows.iter().any(|w| w.high.as_ref() != Some(&w.low)))
    {
        let reason = "the sliding-window kernel, since the options of a heap are a few intervals";
        return Ok((Box::new(Windows::new(&heap.windows, meter)?), reason.to_owned()));
    }
    let reason = "the general evaluator, since no kernel fits the rules' shape";
    Ok((Box::new(Naive::new(rules, grid, meter)?), reason.to_owned()))
}
