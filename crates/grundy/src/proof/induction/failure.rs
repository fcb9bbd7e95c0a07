//! A position where the equation fails, and its confirmation by plain evaluation.

use std::collections::BTreeSet;

use super::Decision;
use super::claim::Claim;
use grundy_core::eval::Calls;
use grundy_core::{Arguments, GO_ON, Int, MILLISECOND, Meter, Mover, Position, Result, attempt, excuse};

/// The work allowed for listing the options of the position.
const LISTING: u64 = 20 * MILLISECOND;

/// A legal position where a law breaks the mex equation, is negative, or raises an error.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) position: Position,
    /// The values of the symbolic parameters at which it does.
    pub(crate) arguments: Arguments,
    /// What the equation gives there from the law's values at the options. For an outcome, 1 is a win.
    pub(crate) mex: Int,
    /// Whether the law is right wherever play can go from there, so that `mex` is the true value.
    pub(crate) is_earliest: bool,
}

impl Claim<'_> {
    /// The automata also count as a failure a call of `g` that they cannot follow, which evaluation may.
    pub(super) fn confirm(&self, failure: Failure, meter: &Meter) -> Result<Decision> {
        let (rules, position) = (self.rules.bind(&failure.arguments, meter), &failure.position);
        let mut calls = Calls::default();
        let mut claimed = |position: &[Int], meter: &Meter| {
            excuse(self.evaluate(position, &failure.arguments, &mut calls, meter)).map(|value| {
                match self.is_outcome() {
                    true => value.map(|value| Int::from(i64::from(!value.is_zero()))),
                    false => value.filter(|value| !value.is_negative()),
                }
            })
        };
        let own = attempt(meter.within(LISTING, |meter| claimed(position, meter)))?;
        let listed = attempt(meter.within(LISTING, |meter| {
            let (mut values, mut are_all_valued) = (BTreeSet::new(), true);
            let _ = Mover::new(&rules, meter).for_each(position, &mut |parts| {
                let mut sum = Int::ZERO;
                for part in parts.iter().filter(|part| part.copies.is_odd()) {
                    match claimed(&part.position, meter)? {
                        Some(value) => sum = sum ^ value,
                        None => are_all_valued = false,
                    }
                }
                values.insert(sum);
                meter.tick(50).map(|()| GO_ON)
            })?;
            let mex = values.iter().zip(0..).take_while(|&(value, rank)| *value == rank).count();
            Ok(are_all_valued.then(|| Int::from(if self.is_outcome() { mex.min(1) } else { mex })))
        }))?;
        // Unless the failure is the earliest, an option may be one whose calls the automata cannot follow.
        let is_sure = |own: &Option<Int>| match listed.flatten() {
            Some(mex) => mex == failure.mex,
            None => own.is_none() || failure.is_earliest || !self.is_recursive(),
        };
        Ok(match own {
            Some(own) if own.as_ref() != Some(&failure.mex) && is_sure(&own) => Decision::Refuted(failure),
            _ => self.lost_at(position, &failure.arguments),
        })
    }

    pub(super) fn lost_at(&self, position: &[Int], arguments: &Arguments) -> Decision {
        Decision::Undecided(format!(
            "automata cannot follow the formula at {}, where a call of `g` may not go to smaller natural numbers",
            self.rules.describe_with(position, arguments)
        ))
    }
}
