//! A law put to use: the value of a position, and the options that have a given value.

use std::sync::Arc;

use crate::budget::Meter;
use crate::discover::Conjecture;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Arguments, Evaluator, Flow, Scope};
use crate::int::Int;
use crate::lang::{Expr, Rules};
use crate::law::{Law, MaximumNim};
use crate::pattern::{all_hold, hunt};
use crate::position::{Part, Position};
use crate::proof::Proof;
use crate::status::Status;

pub(crate) struct KnownLaw {
    law: Law,
    maximum: Option<(MaximumNim, bool)>,
    /// The law is claimed only at the positions where these hold.
    limits: Vec<Expr>,
    /// The values of the parameters that the law mentions.
    pub(crate) arguments: Arguments,
    pub(super) status: Status,
    pub(super) reason: Arc<str>,
}

impl KnownLaw {
    pub(crate) fn proved(proof: &Proof, arguments: Arguments) -> KnownLaw {
        let (law, maximum) = (proof.law().clone(), proof.maximum_nim().cloned());
        KnownLaw {
            law,
            maximum,
            limits: Vec::new(),
            arguments,
            status: Status::Proved,
            reason: proof.reason().into(),
        }
    }

    pub(super) fn conjectured(conjecture: &Conjecture, rules: &Rules, arguments: Arguments) -> KnownLaw {
        let law = conjecture.law.clone();
        let short = match &law {
            Law::Periodic(period) if period.values.len() > 12 => period.short.clone(),
            law => law.formula().filter(|formula| formula.expr.size() <= 100),
        };
        let stated = match (short.map(|formula| rules.printer().show(&formula.expr)), &law) {
            (Some(condition), Law::Outcome(_)) => format!("the first player wins if {condition}"),
            (Some(value), _) => format!("g({}) = {value}", rules.names.join(", ")),
            (None, Law::Periodic(period)) => {
                format!("the period is {} from {} on", period.period, period.preperiod)
            }
            (None, _) => "a long formula".to_owned(),
        };
        KnownLaw {
            law,
            maximum: None,
            limits: conjecture.conditions.iter().filter(|condition| !condition.is_fixed()).cloned().collect(),
            arguments,
            status: Status::Conjectured,
            reason: format!("{stated}; {}", conjecture.tested).into(),
        }
    }

    pub(super) fn has_values(&self) -> bool {
        !matches!(self.law, Law::Outcome(_))
    }

    /// Whether the law says anything of a position.
    pub(super) fn covers(&self, position: &[Int], meter: &Meter) -> Result<bool> {
        all_hold(&self.limits, Scope::new(position, &self.arguments, meter))
    }

    /// The value of a legal position, or `None` for a win of unknown value.
    #[inline]
    pub(crate) fn value(&self, position: &[Int], meter: &Meter) -> Result<Option<Int>> {
        if !self.limits.is_empty() && !self.covers(position, meter)? {
            return Err(Error::no_answer("the pattern that was found does not reach this position"));
        }
        let of = |formula| Evaluator::new(formula, &self.arguments).value(position, meter);
        let value = match (&self.law, &self.maximum) {
            (_, Some((nim, false))) => {
                nim.value(&position[0], Scope::new(&[], &self.arguments, meter)).map(Some)
            }
            (Law::Values { formula, quick, .. }, _) => of(quick.as_ref().unwrap_or(formula)).map(Some),
            (Law::Outcome(formula), _) => of(formula).map(|wins| wins.is_zero().then_some(Int::ZERO)),
            (Law::Periodic(period), _) => Ok(Some(period.value(&position[0]))),
        };
        // The user wrote no formula, so a fault in one is no fault of the input.
        match value {
            Ok(Some(value)) if value.is_negative() => {
                Err(Error::no_answer("the pattern gives a negative value here, so it is wrong"))
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                Err(Error::no_answer(format!("the pattern gives no value: {}", error.message())))
            }
            Err(error) if error.kind() == ErrorKind::Timeout => {
                Err(error
                    .reword(|cause| format!("{cause}; the formula is known, but takes too many steps here")))
            }
            value => value,
        }
    }

    /// The value of the parts together, if it is known.
    pub(super) fn sum(&self, parts: &[Part], meter: &Meter) -> Result<Option<Int>> {
        let mut sum = Int::ZERO;
        for part in Part::canonical(parts).iter().filter(|part| part.copies.is_odd()) {
            let Some(value) = self.value(&part.position, meter)? else { return Ok(None) };
            sum = sum ^ value;
        }
        Ok(Some(sum))
    }

    pub(super) fn options_with(
        &self,
        rules: &Rules,
        position: &Position,
        wanted: &Int,
        meter: &Meter,
        visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
    ) -> Result<Flow> {
        match &self.maximum {
            Some((nim, _)) => {
                let scope = Scope::new(&[], &self.arguments, meter);
                nim.options_with(&position[0], wanted, scope, &mut |heap| visit(&[Part::single(heap)]))
            }
            None => hunt::options_with(rules, (&self.law, &self.arguments), position, wanted, meter, visit),
        }
    }
}
