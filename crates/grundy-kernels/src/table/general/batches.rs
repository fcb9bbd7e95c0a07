//! Fills a table block by block, with programs that it writes for each stage of the table's growth.

use std::ops::Range;
use std::sync::Arc;

use super::block::{Block, DOUBTED, STRAGGLER};
use super::lanes::LANES;
use super::machine::{Runner, runner};
use super::marks::Marks;
use super::operand::{Halt, Run};
use super::plan::{Choice, ENTRIES, LONG_ROW, Planner, Tier};
use super::rules::{Lanes, Target};
use super::seen::WORD;
use crate::table::simd::{Simd, vectorised};
use crate::table::values::{Cell, with_cells};
use crate::table::{Grid, Values};
use grundy_core::{Lease, Meter, Result, Rules};

/// Programs are written for this many cells at least, and again each time that the table has grown fourfold.
const FIRST_STAGE: usize = 1024;

/// Blocks hold indices in 32 bits.
pub(super) const MAX_CELLS: usize = u32::MAX as usize - LANES;

/// Gives the value of the next cell, which is doubted.
pub(super) type Fallback<'f> = dyn FnMut(&Values) -> Result<u32> + 'f;

pub(super) struct Batches {
    pub(super) rules: Arc<Rules>,
    pub(super) grid: Grid,
    pub(super) simd: Simd,
    marks: Box<Marks>,
    stage: Option<Stage>,
    block_len: usize,
    /// That of the next cell.
    position: Vec<i64>,
}

/// The programs for a run of cells, over which the ranges of their numbers hold.
struct Stage {
    end: usize,
    tier: Tier,
    for_blocks: Option<Box<dyn Runner>>,
    for_cells: Option<Box<dyn Runner>>,
    /// The rules with loops that run for blocks, again, for a cell with far more turns than its neighbours.
    for_stragglers: Option<Box<dyn Runner>>,
    _lease: Lease,
}

impl Batches {
    pub(super) fn new(rules: &Arc<Rules>, grid: &Grid, simd: Simd, meter: &Meter) -> Result<Self> {
        let (rules, grid, marks) = (rules.clone(), grid.clone(), Box::new(Marks::new(meter)?));
        Ok(Batches { rules, grid, simd, marks, stage: None, block_len: 64, position: Vec::new() })
    }

    /// The length of a row, if blocks keep to one.
    fn long_row(&self) -> Option<usize> {
        self.grid.sides.last().map_or(Some(usize::MAX), |&side| (side >= LONG_ROW).then_some(side))
    }

    /// Makes room for a value that came into the table in another way.
    pub(super) fn allow(&mut self, value: u32) -> Result<()> {
        self.marks.seen.allow(value)
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        Planner { rules: &self.rules, grid: &self.grid, tier: Tier::of(self.marks.seen.ceiling) }
    }

    /// Writes the programs for these cells, with a choice for each rule.
    pub(super) fn write(&mut self, cells: Range<usize>, choices: &[Choice], meter: &Meter) -> Result<()> {
        self.stage = None;
        let (end, mut bytes, mut lease) = (cells.end, 0, meter.lease(0)?);
        let target = Target { rules: &self.rules, grid: &self.grid, cells, meter };
        let mut write = |lanes, is_spread: bool, needs_loop: bool| {
            let is_chosen = |(_, choice): &(_, &Choice)| {
                choice.is_spread == is_spread && (choice.clause.is_some() || !needs_loop)
            };
            let chosen = self.rules.rules.iter().zip(choices).filter(is_chosen);
            let chosen: Vec<_> = chosen.map(|(rule, choice)| (rule, choice.clause)).collect();
            if chosen.is_empty() {
                return Ok(None);
            }
            let program = target.program(lanes, &chosen);
            bytes += program.bytes();
            lease.resize(bytes as u64).map(|()| Some(runner(program, &self.grid.sides, self.simd)))
        };
        let for_blocks =
            write(if self.long_row().is_some() { Lanes::Row } else { Lanes::Cells }, false, false)?;
        let (for_cells, for_stragglers) =
            (write(Lanes::Turns, true, true)?, write(Lanes::Turns, false, true)?);
        let tier = Tier::of(self.marks.seen.ceiling);
        self.stage = Some(Stage { end, tier, for_blocks, for_cells, for_stragglers, _lease: lease });
        meter.tick(5000 * choices.len() as u64 + bytes as u64 / 4)
    }

    /// Fills one block, which ends by `end`. That is at most [`MAX_CELLS`].
    pub(super) fn fill_block(
        &mut self,
        values: &mut Values,
        end: usize,
        fallback: &mut Fallback,
        meter: &Meter,
    ) -> Result<()> {
        let (start, ceiling) = (values.len(), self.marks.seen.ceiling);
        let is_current = |stage: &Stage| start < stage.end && stage.tier == Tier::of(ceiling);
        let Some(mut stage) = self.stage.take().filter(is_current) else {
            let last = start.saturating_mul(4).clamp(FIRST_STAGE, MAX_CELLS);
            self.write(start..last, &self.planner().choices(last as f64, 0.6, meter), meter)?;
            return self.fill_block(values, end, fallback, meter);
        };
        let in_row = self.long_row().map_or(usize::MAX, |side| side - start % side);
        let len = (end.min(stage.end) - start).min(in_row.div_ceil(in_row.div_ceil(self.block_len)));
        self.position = self.grid.position(start).iter().filter_map(|x| x.to_i64()).collect();
        self.marks.block.begin(start, len, ceiling);
        if let Some(runner) = &mut stage.for_blocks {
            self.marks.begin(true);
            let run = runner.run(&self.position, len, values, &mut self.marks, meter);
            self.block_len = (ENTRIES / self.marks.block.column_count().max(1)).clamp(16, LANES) & !15;
            match run {
                Ok(()) => {}
                Err(Halt::Doubt) => self.marks.block.flags.0[..len].fill(DOUBTED),
                Err(Halt::Error(error)) => return Err(*error),
            }
        }
        meter.tick(100 + 3 * len as u64)?;
        while values.len() < start + len {
            if stage.for_cells.is_none() && self.marks.seen.ceiling <= WORD {
                let (Marks { block, seen, .. }, before) = (&*self.marks, values.len());
                with_cells!(&mut values.cells, g => vectorised!(self.simd, settle_low(block, g, seen.ceiling)));
                if values.len() == start + len {
                    break;
                }
                self.advance(values.len() - before);
            }
            let value = match self.settle(&mut stage, values, meter) {
                Ok(value) => value,
                Err(Halt::Error(error)) => return Err(*error),
                Err(Halt::Doubt) => {
                    self.marks.seen.take_mex();
                    fallback(values)?
                }
            };
            self.marks.seen.allow(value)?;
            values.push(value)?;
            self.advance(1);
        }
        self.stage = Some(stage);
        Ok(())
    }

    /// The value of the next cell of the block.
    #[inline(always)]
    fn settle(&mut self, stage: &mut Stage, values: &mut Values, meter: &Meter) -> Run<u32> {
        let lane = values.len() - self.marks.block.start;
        let flags = self.marks.block.flags.0[lane];
        if flags & DOUBTED != 0 {
            return Err(Halt::Doubt);
        }
        let again = stage.for_stragglers.as_mut().filter(|_| flags == STRAGGLER);
        for runner in [stage.for_cells.as_mut(), again].into_iter().flatten() {
            self.marks.begin(false);
            runner.run(&self.position, 1, values, &mut self.marks, meter)?;
        }
        let Marks { block, seen, .. } = &mut *self.marks;
        let mex = with_cells!(&mut values.cells, cells => vectorised!(self.simd, {
            cells.push(0);
            block.settle(lane, cells, seen);
            cells.pop();
            seen.take_mex()
        }));
        meter.tick(12 + u64::from(mex) / 32)?;
        Ok(mex)
    }

    #[inline]
    fn advance(&mut self, cells: usize) {
        let mut carry = cells as i64;
        for (number, &side) in self.position[1..].iter_mut().zip(&self.grid.sides).rev() {
            *number += carry;
            if *number < side as i64 {
                return;
            }
            (carry, *number) = (*number / side as i64, *number % side as i64);
        }
        self.position[0] += carry;
    }
}

/// Settles the block's next cells, until one is flagged or reaches the ceiling, which is low.
#[inline(always)]
fn settle_low<C: Cell>(block: &Block, cells: &mut Vec<C>, ceiling: u32) {
    let mut next = cells.len();
    let flags = &block.flags.0[next - block.start..block.len];
    let is_clear = flags.iter().fold(0, |any, flags| any | flags) == 0;
    let end =
        next + if is_clear { flags.len() } else { flags.iter().take_while(|&&flags| flags == 0).count() };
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
