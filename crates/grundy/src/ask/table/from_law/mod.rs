//! Filling a table from a proved law, where that is quicker than its kernel.

#[cfg(test)]
mod tests;

use crate::proof::Proof;
use grundy_compiler::HotLaw;
use grundy_core::eval::Calls;
use grundy_core::{
    Error, Law, MILLISECOND, Meter, Mover, Period, Result, Rules, Scope, attempt, excuse, threads,
};
use grundy_kernels::table::{Dense, Grid, Values};

/// How many cells, spread over the table, show what a formula costs.
const SAMPLES: usize = 16;
/// The work of a cell besides its formula: making its position, and storing its value.
const CELL_WORK: u64 = 20;
/// A formula must be this many times as quick as the kernel, since both figures are estimates.
const GAIN: f64 = 2.0;
/// A formula that takes more than this for all the samples is no quicker than any table that ends.
const SAMPLES_WORK: u64 = 2 * MILLISECOND;
/// The cells that are filled between two reports: milliseconds of work, which repays a thread.
const BATCH: usize = 1 << 16;
/// The cells of one thread's job. It remembers the calls of a recurrence for that long.
const JOB: usize = 1 << 10;

/// Whether `law` would fill the `cells` of `table` sooner than its kernel.
pub(super) fn is_quicker(law: &Law, table: &Dense, cells: usize, meter: &Meter) -> Result<bool> {
    let source = Source { law, rules: &table.rules, grid: &table.grid };
    Ok(law.period().is_some() || GAIN * source.cost(cells, meter)? < table.cost(cells as f64, meter)?)
}

/// Fills the `cells` of `table`, and says whether it did. If not, its kernel can.
pub(super) fn fill(proof: &Proof, table: &mut Dense, cells: usize, meter: &Meter) -> Result<bool> {
    if proof.law().is_outcome() || !proof.conditions().is_empty() {
        return Ok(false);
    }
    let (rules, grid) = (table.rules.clone(), table.grid.clone());
    let source = Source { law: proof.law(), rules: &rules, grid: &grid };
    // The kernel's start has no values at the illegal heaps, which a period would copy to legal ones.
    table.values.truncate(0);
    let filled = match source.law.period() {
        Some(period) => repeat(period, &mut table.values, cells, meter),
        None => source.evaluate(&mut table.values, cells, meter),
    };
    // A fault is for the kernel to find, and to put in the user's terms.
    let is_filled = attempt(excuse(filled))?.flatten().is_some();
    if !is_filled {
        *table = Dense::new(&rules, grid, meter)?;
    }
    Ok(is_filled)
}

fn too_large() -> Error {
    Error::no_answer("a value is too large for a table")
}

fn repeat(period: &Period, values: &mut Values, cells: usize, meter: &Meter) -> Result<()> {
    values.append(&period.values[..period.values.len().min(cells)])?;
    if period.saltus == 0 && values.len() < cells {
        return values.repeat(period.period, cells, meter);
    }
    let cycle = &period.values[period.preperiod..];
    let turns = (1u64..).flat_map(|turn| cycle.iter().map(move |&value| (value, turn)));
    let mut later =
        turns.map(|(value, turn)| u32::try_from(u64::from(value) + turn * u64::from(period.saltus)));
    let (mut batch, mut reported) = (Vec::new(), meter.spent());
    while values.len() < cells {
        batch.resize(BATCH.min(cells - values.len()), 0);
        meter.tick(2 * batch.len() as u64)?;
        for (place, value) in batch.iter_mut().zip(&mut later) {
            *place = value.map_err(|_| too_large())?;
        }
        values.append(&batch)?;
        values.report(cells, &mut reported, meter);
    }
    Ok(())
}

/// A formula, and the cells that it is to fill.
struct Source<'s> {
    law: &'s Law,
    rules: &'s Rules,
    grid: &'s Grid,
}

impl Source<'_> {
    fn value(&self, cell: usize, hot: &mut HotLaw, calls: &mut Calls, meter: &Meter) -> Result<u32> {
        meter.tick(CELL_WORK)?;
        let position = self.grid.position(cell);
        if !self.rules.requires.is_empty() && !Mover::new(self.rules, meter).is_legal(&position)? {
            return Ok(0);
        }
        let value = hot.value(self.law, Scope::new(&position, &[], meter), calls)?;
        value.to_u64().and_then(|value| u32::try_from(value).ok()).ok_or_else(too_large)
    }

    /// An estimate of the work of so many cells. It is infinite if a sample fails.
    fn cost(&self, cells: usize, meter: &Meter) -> Result<f64> {
        let (mut rng, before) = (fastrand::Rng::with_seed(0), meter.spent());
        let sampled = meter.within(SAMPLES_WORK, |meter| {
            (0..SAMPLES).try_for_each(|_| {
                self.value(
                    rng.u64(..cells as u64) as usize,
                    &mut HotLaw::default(),
                    &mut Calls::default(),
                    meter,
                )
                .map(drop)
            })
        });
        let each = (meter.spent() - before) as f64 / SAMPLES as f64;
        Ok(attempt(excuse(sampled))?.flatten().map_or(f64::INFINITY, |()| each * cells as f64))
    }

    fn evaluate(&self, values: &mut Values, cells: usize, meter: &Meter) -> Result<()> {
        let (mut batch, mut laws, mut reported) = (Vec::new(), Vec::new(), meter.spent());
        while values.len() < cells {
            batch.resize(BATCH.min(cells - values.len()), 0);
            let count = threads::worth(CELL_WORK * batch.len() as u64, meter);
            laws.resize_with(count, HotLaw::default);
            let mut workers = Vec::from_iter(laws.iter_mut().map(|hot| (meter.slice(u64::MAX), hot, Ok(()))));
            let jobs = batch.chunks_mut(JOB).zip((values.len()..).step_by(JOB));
            threads::share(&mut workers, jobs, |(meter, hot, outcome), (job, first)| {
                let calls = &mut Calls::default();
                if outcome.is_ok() {
                    *outcome = (job.iter_mut().zip(first..)).try_for_each(|(value, cell)| {
                        self.value(cell, hot, calls, meter).map(|own| *value = own)
                    });
                }
            });
            workers.into_iter().try_for_each(|(own, _, outcome)| outcome.and(meter.tick(own.spent())))?;
            values.append(&batch)?;
            values.report(cells, &mut reported, meter);
        }
        Ok(())
    }
}
