//! The attack on a law, far beyond the table.
//!
//! In a game that ends, one position where the mex equation fails refutes a law, however far out it lies.

mod dormant;
mod equation;
mod probes;
mod turns;

pub(crate) use dormant::{dormant, largest_constant};
pub(crate) use equation::Flaw;
pub(crate) use probes::constants;

use super::{Sheet, all_hold, excuse};
use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::eval::Scope;
use crate::int::Int;
use crate::lang::{Expr, Rules};
use crate::law::Law;
use crate::position::Position;
use crate::table::options_at;
use equation::Reading;
use probes::Prober;

/// Where a law has stood the attack.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// The positions where the equation held in full.
    whole: usize,
    /// Those where it held as far as a sample of the options shows.
    sampled: usize,
    largest: Int,
}

/// A law on trial, with rules and law both free of parameters.
#[derive(Clone, Copy)]
pub(crate) struct Attack<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) law: &'a Law,
    /// The law is claimed only where these hold.
    pub(crate) conditions: &'a [Expr],
}

impl Attack<'_> {
    /// Spends about `work` on positions beyond `sheet`, and returns the first where the law fails.
    pub(crate) fn run(
        self,
        sheet: &Sheet,
        queried: &[Position],
        work: u64,
        tally: &mut Tally,
        meter: &Meter,
    ) -> Result<Option<(Position, Flaw)>> {
        let mut prober = Prober { rules: self.rules, sheet, rng: fastrand::Rng::with_seed(1), meter };
        let formula = if let Law::Values { formula, .. } | Law::Outcome(formula) = self.law {
            Some(&formula.expr)
        } else {
            None
        };
        let (probes, sampled_before) = (prober.probes(formula, queried)?, tally.sampled);
        let mut failure = self.at(&probes, 600.0, work / 2, tally, meter)?;
        if failure.is_none() {
            failure = self.at(&prober.near()?, 40_000.0, work / 4, tally, meter)?;
        }
        let (start, rng) = (meter.spent(), &mut prober.rng);
        // A sample cannot show that a smaller value is missing among the options.
        for (turn, position) in probes.iter().enumerate().filter(|_| tally.sampled > sampled_before) {
            if failure.is_some() || meter.spent() - start > work / 2 {
                break;
            }
            if options_at(self.rules, position) > 600.0
                && all_hold(self.conditions, Scope::new(position, &[], meter))?
            {
                let allowed = if turn < queried.len().min(2) { work / 30 } else { MILLISECOND / 4 };
                let flaw = attempt(excuse(equation::hunt(self, position, allowed, rng, meter)))?;
                failure = flaw.flatten().flatten().map(|flaw| (position.clone(), flaw));
            }
        }
        // Probes that ran out of work were skipped, which must not pass for a test if the whole meter did.
        meter.tick(1).map(|()| failure)
    }

    /// Tests `positions` in turn for about `work`, listing up to `most` options at each.
    pub(crate) fn at(
        self,
        positions: &[Position],
        most: f64,
        work: u64,
        tally: &mut Tally,
        meter: &Meter,
    ) -> Result<Option<(Position, Flaw)>> {
        let (start, mut rng) = (meter.spent(), fastrand::Rng::with_seed(5));
        for position in positions {
            if meter.spent() - start > work {
                break;
            }
            let read = |meter: &Meter| {
                let is_claimed = all_hold(self.conditions, Scope::new(position, &[], meter))?;
                is_claimed.then(|| equation::read(self, position, most, &mut rng, meter)).transpose()
            };
            let allowed = (MILLISECOND + 400 * most as u64).min(work.max(MILLISECOND / 10));
            match attempt(excuse(meter.within(allowed, read)))?.flatten().flatten() {
                Some(Reading::Fails(flaw)) => return Ok(Some((position.clone(), flaw))),
                Some(Reading::Holds) => tally.whole += 1,
                Some(Reading::Sampled) => tally.sampled += 1,
                None => continue,
            }
            tally.largest =
                position.iter().fold(tally.largest.clone(), |largest, number| largest.max(number.clone()));
        }
        Ok(None)
    }
}

impl Tally {
    /// A clause that says what was tested, if anything was.
    pub(crate) fn describe(&self) -> Option<String> {
        let size = match self.largest.to_string() {
            digits if digits.len() > 6 => format!("about 10^{}", digits.len() - 1),
            digits => digits,
        };
        let Tally { whole, sampled, .. } = self;
        Some(match (whole, sampled) {
            (0, 0) => return None,
            (_, 0) => format!("the mex equation holds at {whole} far positions, up to {size}"),
            (0, _) => {
                format!("a sample of the options shows no fault at {sampled} far positions, up to {size}")
            }
            _ => format!(
                "the mex equation holds at {whole} far positions, and for a sample of the options at {sampled} more, up to {size}"
            ),
        })
    }
}
