//! Games whose misère values are their normal ones with 0 and 1 swapped.
//!
//! That holds if no move splits, and every position of value 0 that has a move has one to value 1.
//! Subtraction games have that by Ferguson's pairing, and maximum Nim since its options hold every smaller value.

use super::maximum;
use grundy_core::{Meter, Rules};
use grundy_kernels::shape::Heap;

/// Whether a theorem shows it for these bound rules. Every position is then fickle or firm.
pub(crate) fn swaps_in_misere_play(rules: &Rules, meter: &Meter) -> bool {
    Heap::of(rules, meter).is_some_and(|heap| {
        heap.subtraction_sets().is_some() || maximum::prove(rules, &heap, meter).is_some()
    })
}
