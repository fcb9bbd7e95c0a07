//! The table of any rules on numbers, by compiled programs.
//!
//! A cell that may hold an error, an overflow or an option that is not yet in the table is doubted, and left to the
//! definition. If most are, `diagonal` looks for an order in which they are not.

mod diagonal;
mod programs;
mod sift;
#[cfg(test)]
pub(super) mod tests;

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Grid, Kernel, Naive, Values};
use diagonal::Diagonals;
use grundy_compiler::{Tier, Tools};
use grundy_core::simd::Simd;
use grundy_core::{ErrorKind, MILLISECOND, Meter, Result, Rules};
use programs::Programs;

/// The definition does this much work before programs are written, which takes about as much.
const WORTH_WRITING: u64 = MILLISECOND / 25;

/// Another order is looked for once doubted cells have taken this much work, and most of the whole.
const WORTH_REORDERING: u64 = MILLISECOND / 4;

/// The cost of a shorter table is estimated with no trial, which would cost as much.
const WORTH_A_TRIAL: f64 = 2000.0;

/// What the trials behind one estimate may spend: too little to notice beside the table itself.
const TRIAL_WORK: u64 = 20 * MILLISECOND;

pub(crate) struct General {
    rules: Arc<Rules>,
    grid: Grid,
    tools: Tools,
    naive: Naive,
    programs: OnceCell<Programs>,
    /// The work so far, and the part of it that went to the definition.
    work: (u64, u64),
    /// `None` inside if no other order serves.
    diagonals: OnceCell<Option<Diagonals>>,
}

pub(super) fn tools(tier: Tier, simd: Simd) -> Tools {
    Tools { tier, sifter: sift::Planes::new(simd).map(|planes| Arc::new(planes) as _) }
}

impl General {
    pub(crate) fn new(rules: &Arc<Rules>, grid: &Grid, tools: &Tools, meter: &Meter) -> Result<Self> {
        let (naive, (programs, work, diagonals)) =
            (Naive::new(rules, grid, meter)?.quick(), Default::default());
        Ok(General {
            rules: rules.clone(),
            grid: grid.clone(),
            tools: tools.clone(),
            naive,
            programs,
            work,
            diagonals,
        })
    }

    fn programs(&self, meter: &Meter) -> &Programs {
        self.programs.get_or_init(|| Programs::new(&self.rules, &self.grid, &self.tools, meter))
    }

    fn diagonals(&self, meter: &Meter) -> Option<&Diagonals> {
        self.diagonals.get_or_init(|| Diagonals::find(&self.rules, &self.tools, meter)).as_ref()
    }

    /// Fills the table by way of another order, if there is one and it pays.
    fn extend_by_diagonals(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        self.diagonals(meter);
        let Some(Some(diagonals)) = self.diagonals.get_mut() else { return Ok(()) };
        match diagonals.extend(&self.grid, values, len, meter) {
            Ok(_) => Ok(()),
            Err(error) if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Cancelled) => Err(error),
            Err(_) => {
                self.diagonals = None.into();
                // What stopped it may have been the meter.
                meter.check()
            }
        }
    }

    /// Extends the table by a batch of cells, or by one that the definition gives.
    fn step(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        if self.work.0 > WORTH_WRITING || self.tools.tier != Tier::default() {
            self.programs(meter);
        }
        if let Some(programs) = self.programs.get_mut()
            && programs.fill(values, len, meter)?
        {
            return Ok(());
        }
        let (before, value) = (meter.spent(), self.naive.next(values, meter));
        self.work.1 += meter.spent() - before;
        values.push(value?)
    }

    /// The share of cells that are doubted in a small table of the same rules.
    fn doubted_share(&self, meter: &Meter) -> f64 {
        let side = [100, 12, 5].get(self.grid.sides.len()).copied().unwrap_or(2);
        let grid = Grid { sides: self.grid.sides.iter().map(|&own| own.min(side)).collect() };
        let (cells, mut doubted) = ((side * grid.row()).min(200), 0);
        let mut fill = || {
            let (mut programs, mut values) =
                (Programs::new(&self.rules, &grid, &self.tools, meter), Values::new(meter)?);
            while values.len() < cells {
                if !programs.fill(&mut values, cells, meter)? {
                    // Which cells are doubted does not depend on the values.
                    values.push(0)?;
                    doubted += 1;
                }
            }
            Ok::<_, grundy_core::Error>(())
        };
        if fill().is_ok() { f64::from(doubted) / cells as f64 } else { 0.0 }
    }
}

impl Kernel for General {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        let (mut reported, mut has_turned) = (meter.spent(), false);
        while values.len() < len {
            if self.work.1 > WORTH_REORDERING.max(self.work.0 / 4 * 3) && !has_turned {
                has_turned = true;
                self.extend_by_diagonals(values, len, meter)?;
                continue;
            }
            let (before, stepped) = (meter.spent(), self.step(values, len, meter));
            self.work.0 += meter.spent() - before;
            stepped?;
            values.report(len, &mut reported, meter);
        }
        Ok(())
    }

    fn cost(&self, len: f64, meter: &Meter) -> f64 {
        let (defined, trial) = (self.naive.cost(len, meter), meter.aside(TRIAL_WORK));
        if defined <= WORTH_WRITING as f64 {
            return defined;
        }
        let Some(compiled) = self.programs(&trial).cost(len, &trial) else { return defined };
        let doubted = if len < WORTH_A_TRIAL { 0.0 } else { self.doubted_share(&trial) };
        let by_sums =
            (doubted > 0.0).then(|| self.diagonals(&trial)?.cost(&self.grid, len, &trial)).flatten();
        // A search lists the options of a position twice, and goes beyond the table.
        by_sums.unwrap_or(compiled + 4.0 * doubted * defined)
    }
}
