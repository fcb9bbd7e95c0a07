//! The attack on a law, far beyond the table.
//!
//! In a game that ends, one position where the mex equation fails refutes a law, however far out it lies.

mod dormant;
mod equation;
mod probes;
mod rare;
mod turns;

pub(crate) use dormant::{dormant, largest_constant};
pub(crate) use equation::Flaw;
pub(crate) use probes::constants;

use super::Table;
use equation::Reading;
use grundy_core::{
    Error, ErrorKind, Expr, Int, Law, MILLISECOND, Meter, Mover, Position, Result, Rules, Scope, attempt,
    excuse,
};
use grundy_kernels::table::options_at;
use probes::Prober;
use rare::rare;

/// The most options of one rule that are listed: at a position of any size, and at one that was chosen to have few.
const FEW_OPTIONS: f64 = 600.0;
const MANY_OPTIONS: f64 = 40_000.0;
/// The work of evaluating a law at one option.
const PER_OPTION: u64 = 400;
/// The work of testing one position, besides its options: at the most, and at the least.
const PER_POSITION: [u64; 2] = [MILLISECOND, MILLISECOND / 10];
/// The work of one bisection at a position that nobody asked about, so that a hundred get their turn.
const BISECTION: u64 = MILLISECOND / 4;

/// Where a law has stood the attack.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// The positions where the equation held in full.
    whole: usize,
    /// Those where it held as far as a sample of the options shows.
    sampled: usize,
    largest: Int,
    /// The first error that the rules themselves raised.
    pub(crate) fault: Option<Error>,
}

/// Where a law fails, if it was seen to.
type Failure = Option<(Position, Flaw)>;

/// A law on trial, with rules and law both free of parameters.
pub(crate) struct Attack<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) law: &'a Law,
    /// The law is claimed only where these hold.
    pub(crate) conditions: &'a [Expr],
    pub(crate) tally: &'a mut Tally,
    pub(crate) meter: &'a Meter,
}

impl Attack<'_> {
    /// Spends about `work` on positions beyond `table`, and returns the first where the law fails.
    pub(crate) fn run(&mut self, table: &Table, queried: &[Position], work: u64) -> Result<Failure> {
        let (meter, sampled_before) = (self.meter, self.tally.sampled);
        let mut prober = Prober { rules: self.rules, table, rng: fastrand::Rng::with_seed(1), meter };
        let probes = prober.probes(self.law.formula().map(|formula| formula.expr), queried)?;
        let mut failure = self.at(&probes, FEW_OPTIONS, work / 2)?;
        if failure.is_none() {
            failure = self.at(&prober.near()?, MANY_OPTIONS, work / 4)?;
        }
        if failure.is_none() {
            failure = self.at(&rare(self, &mut prober, &probes, work / 2)?, MANY_OPTIONS, work / 2)?;
        }
        // A sample cannot show that a smaller value is missing among the options.
        let allowed = |turn| if turn < queried.len().min(2) { work / 30 } else { BISECTION };
        let turns = probes.into_iter().enumerate().rev().filter(|_| self.tally.sampled > sampled_before);
        let mut pending = Vec::from_iter(turns.map(|(turn, position)| (position, allowed(turn))));
        let start = meter.spent();
        while let Some((position, allowed)) =
            pending.pop().filter(|_| failure.is_none() && meter.spent() - start <= work / 2)
        {
            if options_at(self.rules, &position, meter) > FEW_OPTIONS
                && Scope::new(&position, &[], meter).all_hold(self.conditions)?
            {
                // An option that the law calls lost is a rare position, so it is tested next.
                let lost = &mut |option: &Position| pending.push((option.clone(), allowed));
                let flaw = equation::bisect(self, &position, allowed, &mut prober.rng, lost);
                failure = attempt(excuse(flaw))?.flatten().flatten().map(|flaw| (position, flaw));
            }
        }
        // Probes that ran out of work were skipped, which must not pass for a test if the whole meter did.
        meter.tick(1).map(|()| failure)
    }

    /// Tests `positions` in turn for about `work`, listing up to `most` options of each rule.
    pub(crate) fn at(&mut self, positions: &[Position], most: f64, work: u64) -> Result<Failure> {
        let (meter, start, mut rng) = (self.meter, self.meter.spent(), fastrand::Rng::with_seed(5));
        for position in positions {
            if meter.spent() - start > work {
                break;
            }
            let read = |meter: &Meter| {
                let scope = Scope::new(position, &[], meter);
                let is_claimed =
                    Mover::new(self.rules, meter).is_legal(position)? && scope.all_hold(self.conditions)?;
                is_claimed.then(|| equation::read(self, scope, most, &mut rng)).transpose()
            };
            let allowed = (PER_POSITION[0] + PER_OPTION * most as u64).min(work.max(PER_POSITION[1]));
            let (reading, tally) = (meter.within(allowed, read), &mut *self.tally);
            if let Err(error) = &reading
                && error.kind() == ErrorKind::Input
                && !error.is_overflow()
            {
                let is_placed = error.place().is_some();
                tally.fault.get_or_insert_with(|| {
                    if is_placed { error.clone() } else { self.rules.locate(error.clone(), position) }
                });
            }
            match attempt(excuse(reading))?.flatten().flatten() {
                Some(Reading::Fails(flaw)) => return Ok(Some((position.clone(), flaw))),
                Some(Reading::Holds) => tally.whole += 1,
                Some(Reading::Sampled) => tally.sampled += 1,
                None => continue,
            }
            tally.largest = position.iter().fold(&tally.largest, Ord::max).clone();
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
