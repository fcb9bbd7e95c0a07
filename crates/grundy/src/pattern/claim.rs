//! What a law says of a position.

use crate::budget::Meter;
use crate::error::{ErrorKind, Result};
use crate::eval::{Argument, Evaluator, Scope};
use crate::int::Int;
use crate::lang::Expr;
use crate::law::{Law, Period};

pub(crate) enum Claim<'l> {
    Period(&'l Period),
    Value(Evaluator<'l>),
    Outcome(Evaluator<'l>),
}

impl<'l> Claim<'l> {
    pub(crate) fn new(law: &'l Law, arguments: &'l [Option<Argument>]) -> Self {
        match law {
            Law::Periodic(period) => Claim::Period(period),
            Law::Values { formula, quick, .. } => {
                Claim::Value(Evaluator::new(quick.as_ref().unwrap_or(formula), arguments))
            }
            Law::Outcome(formula) => Claim::Outcome(Evaluator::new(formula, arguments)),
        }
    }

    /// The value, or for a law of outcomes 1 for a win and 0 for a loss.
    pub(crate) fn value(&mut self, position: &[Int], meter: &Meter) -> Result<Int> {
        match self {
            Claim::Period(period) => meter.tick(30).map(|()| period.value(&position[0])),
            Claim::Value(evaluator) => evaluator.value(position, meter),
            Claim::Outcome(evaluator) => Ok(i64::from(!evaluator.value(position, meter)?.is_zero()).into()),
        }
    }

    /// `None` where the formula is at fault.
    pub(crate) fn try_value(&mut self, position: &[Int], meter: &Meter) -> Result<Option<Int>> {
        excuse(self.value(position, meter))
    }
}

/// Turns a fault of the rules or the formula into `None`, for positions that no user asked about.
pub(crate) fn excuse<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        other => other.map(Some),
    }
}

/// Whether every condition has a value, and holds.
pub(crate) fn all_hold(conditions: &[Expr], scope: Scope) -> Result<bool> {
    conditions
        .iter()
        .try_fold(true, |all, condition| Ok(all && excuse(scope.holds(condition))? == Some(true)))
}
