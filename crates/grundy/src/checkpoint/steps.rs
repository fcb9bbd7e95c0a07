//! Growing a table in steps, between which it can be saved.

use grundy_core::{MILLISECOND, Meter, Result};
use grundy_kernels::table::{Dense, Values};

/// The work of a step: short beside the time between two saves, and long beside a kernel's start.
const STEP_WORK: u64 = 100 * MILLISECOND;
/// The heaps of the first step, which is short even if each takes a millisecond.
const FIRST_STEP: usize = 64;
/// A table takes at most this many steps to double, in case a step has a fixed cost above [`STEP_WORK`].
const MOST_STEPS: usize = 1 << 14;

/// Makes `table` call `pause` after each step, whoever grows it. An error from that ends the growth.
pub(super) fn pause_for(table: &mut Dense, pause: impl Fn(&Values, &Meter) -> Result<()> + 'static) {
    let mut step = FIRST_STEP;
    table.pacer = Some(Box::new(move |table, len, meter| {
        while table.values.len() < len {
            let (before, start) = (meter.spent(), table.values.len());
            let end = len.min(start.saturating_add(step));
            meter.toward(len as u64, |meter| table.extend(end, meter))?;
            let each = (meter.spent() - before) as f64 / (end - start) as f64;
            step = ((STEP_WORK as f64 / each) as usize).min(step.saturating_mul(2)).max(end / MOST_STEPS + 1);
            pause(&table.values, meter)?;
        }
        Ok(())
    }));
}
