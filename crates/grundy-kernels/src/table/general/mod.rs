//! The table of any rules, by programs that work on many options at once.
//!
//! A rule with a long loop has the loop's turns in its lanes, and runs for each cell. Any other has
//! cells in its lanes, and runs for each block. A cell that may hold an error, an overflow or an
//! option that is not yet in the table is doubted, and left to the definition.
//!
//! `plan` chooses the lanes. `rules`, `sets` and `expr` write a `program` through `build`. The `machine`
//! runs it and tells `marks` the options, and `batches` turns those into values.

mod batches;
mod block;
mod build;
mod diagonal;
mod exact;
mod expr;
mod lanes;
mod machine;
mod marks;
mod operand;
mod plan;
mod program;
mod room;
mod rules;
mod seen;
mod sets;
mod sums;
#[cfg(test)]
pub(super) mod tests;

use std::cell::OnceCell;
use std::sync::Arc;

use super::simd::Simd;
use super::{Grid, Kernel, Naive, Values};
use batches::{Batches, MAX_CELLS};
use diagonal::Diagonals;
use grundy_core::{ErrorKind, MILLISECOND, Meter, Result, Rules};
use plan::Planner;

/// Another order is looked for once doubted cells have taken this much work, and most of the whole.
const WORTH_REORDERING: u64 = MILLISECOND / 4;

/// The cost of a shorter table is estimated with no trial, which would cost as much.
const WORTH_A_TRIAL: f64 = 2000.0;

/// What the trials behind one estimate may spend: too little to notice beside the table itself.
const TRIAL_WORK: u64 = 20 * MILLISECOND;

pub(crate) struct General {
    batches: Batches,
    naive: Naive,
    /// The work of the blocks so far, and the part of it that went to doubted cells.
    work: (u64, u64),
    /// `None` inside if no other order serves.
    diagonals: OnceCell<Option<Diagonals>>,
}

impl General {
    pub(crate) fn new(rules: &Arc<Rules>, grid: &Grid, simd: Simd, meter: &Meter) -> Result<Self> {
        let (batches, naive) = (Batches::new(rules, grid, simd, meter)?, Naive::new(rules, grid, meter)?);
        Ok(General { batches, naive, work: (0, 0), diagonals: OnceCell::new() })
    }

    fn diagonals(&self, meter: &Meter) -> Option<&Diagonals> {
        self.diagonals.get_or_init(|| Diagonals::find(&self.batches.rules, self.batches.simd, meter)).as_ref()
    }

    /// Fills the table by way of another order, if there is one and it pays.
    fn extend_by_diagonals(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        self.diagonals(meter);
        let Some(Some(diagonals)) = self.diagonals.get_mut() else { return Ok(()) };
        match diagonals.extend(&self.batches.grid, values, len, meter) {
            Ok(_) => Ok(()),
            Err(error) if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Cancelled) => Err(error),
            Err(_) => {
                self.diagonals = None.into();
                // What stopped it may have been the meter.
                meter.check()
            }
        }
    }
}

impl Kernel for General {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        if self.work.0 == 0 {
            self.batches.allow(values.iter().max().unwrap_or(0))?;
        }
        let (mut reported, mut has_turned) = (meter.spent(), false);
        while values.len() < len.min(MAX_CELLS) {
            let start = values.len();
            if self.work.1 > WORTH_REORDERING.max(self.work.0 / 4 * 3) && !has_turned {
                has_turned = true;
                self.extend_by_diagonals(values, len, meter)?;
                // Even an attempt that failed may have left values.
                self.batches.allow(values.iter().skip(start).max().unwrap_or(0))?;
                continue;
            }
            let (before, General { batches, naive, work, .. }) = (meter.spent(), &mut *self);
            let fallback = &mut |values: &Values| {
                let (before, value) = (meter.spent(), naive.next(values, meter));
                work.1 += meter.spent() - before;
                value
            };
            batches.fill_block(values, len.min(MAX_CELLS), fallback, meter)?;
            work.0 += meter.spent() - before;
            values.report(len, &mut reported, meter);
        }
        self.naive.extend(values, len, meter)
    }

    fn cost(&self, len: f64, meter: &Meter) -> f64 {
        let planner = self.batches.planner();
        let trial = meter.aside(TRIAL_WORK);
        let doubted = if len < WORTH_A_TRIAL { 0.0 } else { doubted_share(&self.batches, &trial) };
        if doubted == 0.0 {
            return planner.cost(len, meter);
        }
        let by_sums = self.diagonals(&trial).and_then(|diagonals| {
            let (_, grid, cells) = diagonals.reach(planner.grid, len)?;
            Some(Planner { rules: &diagonals.rules, grid: &grid, ..planner }.cost(cells, meter) + 5.0 * len)
        });
        // A search lists the options of a position twice, and goes beyond the table.
        by_sums.unwrap_or_else(|| planner.cost(len, meter) + 4.0 * doubted * self.naive.cost(len, meter))
    }
}

/// The share of cells that are doubted in a small table of the same rules.
fn doubted_share(Batches { rules, grid, simd, .. }: &Batches, meter: &Meter) -> f64 {
    let side = [100, 12, 5].get(grid.sides.len()).copied().unwrap_or(2);
    let grid = Grid { sides: grid.sides.iter().map(|&own| own.min(side)).collect() };
    let (cells, mut doubted) = ((side * grid.row()).min(200), 0);
    let mut fill = || {
        let (mut batches, mut values) = (Batches::new(rules, &grid, *simd, meter)?, Values::new(meter)?);
        // Which cells are doubted does not depend on the values.
        let count = &mut |_: &Values| {
            doubted += 1;
            Ok(0)
        };
        values.reserve(cells)?;
        while values.len() < cells {
            batches.fill_block(&mut values, cells, count, meter)?;
        }
        Ok::<_, grundy_core::Error>(())
    };
    if fill().is_ok() { f64::from(doubted) / cells as f64 } else { 0.0 }
}
