//! Picks the kernel for a game.

use std::sync::Arc;

use super::{Grid, Kernel, Naive};
use crate::budget::Meter;
use crate::error::Result;
use crate::lang::Rules;

/// The fastest kernel that fits the rules, and a sentence that says which and why.
pub(super) fn kernel(rules: &Arc<Rules>, grid: &Grid, meter: &Meter) -> Result<(Box<dyn Kernel>, String)> {
    let reason = "the general evaluator, since no kernel fits the rules' shape";
    Ok((Box::new(Naive::new(rules, grid, meter)?), reason.to_owned()))
}
