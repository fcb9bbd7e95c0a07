//! Keeps a growing table and its compiled programs in step.

use crate::table::{Grid, Values, with_cells};
use grundy_compiler::{Cells, Pace, Reduced, Stop, Table, Tools};
use grundy_core::{MILLISECOND, Meter, Result, Rules};

/// Cells are zeroed, and threads are started, for about this much work at a time.
const BATCH_WORK: f64 = 30.0 * MILLISECOND as f64;

/// The cells of the first batch, and of the first after a doubt. Each batch that is filled allows a longer one.
const FIRST_BATCH: usize = 32;

/// A batch has at most so many cells, so that they are in the cache from their zeroing.
const MAX_BATCH: usize = 1 << 22;

/// Values below this fit the marks of one word with no check.
const FIRST_CEILING: u64 = 64;

pub(super) struct Programs {
    reduced: Reduced,
    grid: Grid,
    tools: Tools,
    /// `None` inside if no program can be written.
    cells: Option<Option<Cells>>,
    /// A power of two above the first `checked` values.
    ceiling: u64,
    checked: usize,
    pub(super) pace: Pace,
    batch: usize,
}

impl Programs {
    pub(super) fn new(rules: &Rules, grid: &Grid, tools: &Tools, meter: &Meter) -> Self {
        let (reduced, grid, pace) = (Reduced::new(rules, meter), grid.clone(), Pace::default());
        Programs {
            reduced,
            grid,
            tools: tools.clone(),
            cells: None,
            ceiling: FIRST_CEILING,
            checked: 0,
            pace,
            batch: FIRST_BATCH,
        }
    }

    fn write(&self, rows: usize, width: usize, meter: &Meter) -> Option<Cells> {
        let sides: Vec<usize> = [rows].iter().chain(&self.grid.sides).copied().collect();
        Cells::new(&self.reduced, &sides, width, self.ceiling, &self.tools, meter)
    }

    /// The work of a table of `len` cells, unless no program can be written for it.
    pub(super) fn cost(&self, len: f64, meter: &Meter) -> Option<f64> {
        let rows = (len / self.grid.row() as f64).ceil().min(u32::MAX.into()) as usize;
        let cells =
            self.write(rows, (self.ceiling.ilog2().div_ceil(8) as usize).next_power_of_two(), meter)?;
        let turns = crate::table::options_near(self.reduced.rules(), &self.grid, len, meter);
        Some(cells.cost(len, turns / (1 + self.reduced.swaps()) as f64))
    }

    /// Raises the ceiling above `value`. Each ceiling takes new programs, so there are few.
    fn allow(&mut self, value: u64) {
        let next = |&ceiling: &u64| Some(if ceiling == 1 << 8 { 1 << 16 } else { 4 * ceiling });
        self.ceiling =
            std::iter::successors(Some(self.ceiling), next).find(|&above| above > value).unwrap_or(0);
    }

    /// Extends the table towards `len`. `false` means that its next cell is in doubt.
    pub(super) fn fill(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<bool> {
        let start = values.len();
        self.allow((self.checked.min(start)..start).map(|cell| values.get(cell)).max().unwrap_or(0).into());
        self.checked = start;
        if matches!(self.cells, Some(None)) {
            return Ok(false);
        }
        // A value that needs a wider cell is the ceiling itself, so no cell is widened before it must be.
        values.widen_for(u32::try_from(self.ceiling - 1).unwrap_or(u32::MAX))?;
        let (rows, width) = (len.div_ceil(self.grid.row()), values.width());
        if !self.cells.iter().flatten().any(|cells| cells.fits(rows, width, self.ceiling)) {
            self.cells = Some(self.write(rows, width, meter));
        }
        let Some(Some(cells)) = &mut self.cells else { return Ok(false) };

        let end = len.min(start + self.batch);
        values.reserve(end)?;
        let filled = with_cells!(&mut values.cells, vec => {
            vec.resize(end, 0);
            cells.fill(Table::new(vec), start..end, &mut self.pace, meter)
        });
        values.truncate(filled.as_ref().map_or(start, |filled| filled.0));
        self.checked = values.len();
        let most = ((BATCH_WORK / self.pace.work) as usize).clamp(1, MAX_BATCH);
        match filled?.1 {
            None => self.batch = (4 * self.batch).min(most),
            Some(Stop::Outgrown) => self.allow(self.ceiling),
            Some(Stop::Doubt) => {
                self.batch = FIRST_BATCH.max(values.len() - start).min(most);
                return meter.check().map(|()| false);
            }
        }
        Ok(true)
    }
}
