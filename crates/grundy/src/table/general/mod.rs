//! The table of any rules, by programs that work on many options at once.
//!
//! A rule with a long loop has the loop's turns in its lanes, and runs for each cell. Any other has
//! cells in its lanes, and runs for each block. A cell that may hold an error, an overflow or an
//! option that is not yet in the table is doubted, and left to the definition.

mod block;
mod build;
mod exact;
mod expr;
mod lanes;
mod machine;
mod marks;
mod plan;
mod program;
mod rules;
mod seen;
mod sets;
mod sums;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use super::simd::Simd;
use super::values::{Cell, with_cells};
use super::{Grid, Kernel, Naive, Values};
use crate::budget::{Lease, Meter};
use crate::error::Result;
use crate::lang::Rules;
use block::Block;
use lanes::LANES;
use machine::{Halt, Runner, runner};
use marks::Marks;
use rules::{Lanes, Target};
use seen::WORD;

/// A block keeps to one row if rows are this long. Then all numbers but the last are scalars.
const LONG_ROW: usize = 64;

/// Programs are written for this many cells at least, and again each time that the table has grown fourfold.
const FIRST_STAGE: usize = 1024;

/// Blocks shrink so that their waiting options have about this many entries, which fit the second cache.
const ENTRIES: usize = 1 << 16;

/// Blocks hold indices in 32 bits.
const MAX_CELLS: usize = u32::MAX as usize - LANES;

pub(crate) struct General {
    rules: Arc<Rules>,
    grid: Grid,
    naive: Naive,
    marks: Box<Marks>,
    stage: Option<Stage>,
    block_len: usize,
    /// How many cells were left to the definition.
    doubted: usize,
}

/// The programs for a run of cells, over which the ranges of their numbers hold.
struct Stage {
    end: usize,
    is_low: bool,
    for_blocks: Option<Box<dyn Runner>>,
    for_cells: Option<Box<dyn Runner>>,
    _lease: Lease,
}

impl General {
    pub(crate) fn new(rules: &Arc<Rules>, grid: &Grid, simd: Simd, meter: &Meter) -> Result<Self> {
        let (naive, marks) = (Naive::new(rules, grid, meter)?, Box::new(Marks::new(simd, meter)?));
        Ok(General {
            rules: rules.clone(),
            grid: grid.clone(),
            naive,
            marks,
            stage: None,
            block_len: 64,
            doubted: 0,
        })
    }

    fn long_row(&self) -> Option<usize> {
        self.grid.sides.last().map_or(Some(usize::MAX), |&side| (side >= LONG_ROW).then_some(side))
    }

    fn is_low(&self) -> bool {
        self.marks.seen.ceiling <= WORD
    }

    /// Chooses the lanes of each rule, for the cells from `start` on.
    fn plan(&self, start: usize, meter: &Meter) -> Result<Stage> {
        let end = start.saturating_mul(4).clamp(FIRST_STAGE, MAX_CELLS);
        let samples = plan::samples(&self.grid, end as f64, 0.6);
        let choose = |rule| plan::choose(&self.rules, rule, &self.grid, &samples, self.is_low()).spread;
        meter.tick(2000 * self.rules.rules.len() as u64)?;
        self.write(start..end, &self.rules.rules.iter().map(choose).collect::<Vec<_>>(), meter)
    }

    /// Writes the programs in which each rule has its turns of clause `spreads[…]` in the lanes, or else cells.
    fn write(&self, cells: Range<usize>, spreads: &[Option<usize>], meter: &Meter) -> Result<Stage> {
        let (end, mut bytes) = (cells.end, 0);
        let target = Target { rules: &self.rules, grid: &self.grid, cells, meter };
        let chosen = self.rules.rules.iter().zip(spreads.iter().copied());
        let (across, along): (Vec<_>, Vec<_>) = chosen.partition(|(_, spread)| spread.is_none());
        let lanes = if self.long_row().is_some() { Lanes::Row } else { Lanes::Cells };
        let [for_blocks, for_cells] = [(lanes, across), (Lanes::Turns, along)].map(|(lanes, chosen)| {
            let program = (!chosen.is_empty()).then(|| target.program(lanes, &chosen))?;
            bytes += program.bytes();
            Some(runner(program, &self.grid.sides, self.marks.simd))
        });
        meter.tick(5000 + bytes as u64 / 4)?;
        Ok(Stage { end, is_low: self.is_low(), for_blocks, for_cells, _lease: meter.lease(bytes as u64)? })
    }

    /// Fills one block, which ends by `end`.
    fn fill_block(
        &mut self,
        stage: &mut Stage,
        values: &mut Values,
        end: usize,
        meter: &Meter,
    ) -> Result<()> {
        let start = values.len();
        let in_row = self.long_row().map_or(usize::MAX, |side| side - start % side);
        let len = (end - start).min(in_row.div_ceil(in_row.div_ceil(self.block_len))).min(self.block_len);
        let mut position: Vec<i64> =
            self.grid.position(start).iter().filter_map(|number| number.to_i64()).collect();
        self.marks.block.begin(start, len);
        if let Some(runner) = &mut stage.for_blocks {
            self.marks.begin(true);
            let run = runner.run(&position, len, values, &mut self.marks, meter);
            self.block_len = (ENTRIES / self.marks.block.column_count().max(1)).clamp(16, LANES) & !15;
            match run {
                Ok(()) => {}
                Err(Halt::Doubt) => self.marks.block.doubted.0[..len].fill(1),
                Err(Halt::Error(error)) => return Err(*error),
            }
        }
        meter.tick(100 + 2 * len as u64)?;
        while values.len() < start + len {
            if stage.for_cells.is_none() && self.is_low() {
                let Marks { simd, block, seen, .. } = &*self.marks;
                with_cells!(&mut values.cells, cells => simd.run(
                    #[inline(always)]
                    || settle_low(block, cells, seen.ceiling),
                ));
                if values.len() == start + len {
                    break;
                }
            }
            let value = match self.settle(stage, &position, values, meter) {
                Ok(value) => value,
                Err(Halt::Error(error)) => return Err(*error),
                Err(Halt::Doubt) => {
                    self.marks.seen.take_mex();
                    self.doubted += 1;
                    self.naive.next(values, meter)?
                }
            };
            self.marks.seen.allow(value)?;
            values.push(value)?;
            self.advance(&mut position);
        }
        Ok(())
    }

    /// The value of the next cell of the block. Its `position` matters only if a program runs for each cell.
    #[inline]
    fn settle(
        &mut self,
        stage: &mut Stage,
        position: &[i64],
        values: &mut Values,
        meter: &Meter,
    ) -> std::result::Result<u32, Halt> {
        let lane = values.len() - self.marks.block.start;
        if self.marks.block.doubted.0[lane] != 0 {
            return Err(Halt::Doubt);
        }
        if let Some(runner) = &mut stage.for_cells {
            self.marks.begin(false);
            runner.run(position, 1, values, &mut self.marks, meter)?;
        }
        let Marks { simd, block, seen, .. } = &mut *self.marks;
        let mex = with_cells!(&mut values.cells, cells => simd.run(
            #[inline(always)]
            || {
                cells.push(0);
                block.settle(lane, cells, seen);
                cells.pop();
                seen.take_mex()
            },
        ));
        meter.tick(10 + u64::from(mex) / 32)?;
        Ok(mex)
    }

    fn advance(&self, position: &mut [i64]) {
        for (number, &side) in position[1..].iter_mut().zip(&self.grid.sides).rev() {
            *number += 1;
            if *number < side as i64 {
                return;
            }
            *number = 0;
        }
        position[0] += 1;
    }
}

/// Settles the block's next cells, until one is doubted or reaches the ceiling, which is low.
#[inline(always)]
fn settle_low<C: Cell>(block: &Block, cells: &mut Vec<C>, ceiling: u32) {
    let mut next = cells.len();
    let doubted = &block.doubted.0[next - block.start..block.len];
    let end = next + doubted.iter().take_while(|&&doubted| doubted == 0).count();
    cells.resize(end, C::default());
    let all = &mut cells[..];
    while next < end {
        let mex = block.word(next - block.start, &all[..=next]).trailing_ones();
        if mex >= ceiling {
            break;
        }
        all[next] = C::narrow(mex);
        next += 1;
    }
    cells.truncate(next);
}

impl Kernel for General {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        let mut reported = meter.spent();
        while values.len() < len.min(MAX_CELLS) {
            let is_low = self.is_low();
            let is_fit = |stage: &Stage| values.len() < stage.end && stage.is_low == is_low;
            let mut stage = match self.stage.take().filter(is_fit) {
                Some(stage) => stage,
                None => self.plan(values.len(), meter)?,
            };
            let end = len.min(stage.end);
            self.fill_block(&mut stage, values, end, meter)?;
            self.stage = Some(stage);
            values.report(len, &mut reported, meter);
        }
        self.naive.extend(values, len, meter)
    }

    fn cost(&self, len: f64) -> f64 {
        let of_cell = |share| {
            let samples = plan::samples(&self.grid, len, share);
            let cost = |rule| plan::choose(&self.rules, rule, &self.grid, &samples, self.is_low()).cost;
            2.0 + self.rules.rules.iter().map(cost).sum::<f64>()
        };
        10_000.0 + len * (of_cell(0.25) + of_cell(0.75)) / 2.0
    }
}
