//! A law put to use: the value of a position, and the options that have a given value.

use std::cell::Cell;
use std::sync::Arc;

use super::hunt::{Goal, hunt};
use crate::analysis::{Context, Interval};
use crate::budget::Meter;
use crate::discover::Conjecture;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Argument, Arguments, Evaluator, Flow, Scope};
use crate::int::Int;
use crate::lang::{Binary, Formula, Rules, Var};
use crate::law::{Law, MaximumNim, Period};
use crate::position::{Part, Position};
use crate::proof::Proof;
use crate::status::Status;

/// How many calls of `g` are followed when a formula is evaluated on intervals.
const MAX_CALLS: u32 = 150;
/// Splitting into more residue classes than this costs more than it saves.
const MAX_MODULUS: i64 = 64;

pub(crate) struct KnownLaw {
    law: Law,
    maximum: Option<(MaximumNim, bool)>,
    /// The values of the parameters that the law mentions.
    pub(crate) arguments: Arguments,
    pub(super) status: Status,
    pub(super) reason: Arc<str>,
}

impl KnownLaw {
    pub(crate) fn proved(proof: &Proof, arguments: Arguments) -> KnownLaw {
        let (law, maximum) = (proof.law().clone(), proof.maximum_nim().cloned());
        KnownLaw { law, maximum, arguments, status: Status::Proved, reason: proof.reason().into() }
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
            arguments,
            status: Status::Conjectured,
            reason: format!("{stated}; {}", conjecture.tested).into(),
        }
    }

    pub(super) fn has_values(&self) -> bool {
        !matches!(self.law, Law::Outcome(_))
    }

    /// The value of a legal position, or `None` for a win of unknown value.
    #[inline]
    pub(crate) fn value(&self, position: &[Int], meter: &Meter) -> Result<Option<Int>> {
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
            None => {
                let extremes = if let Law::Periodic(period) = &self.law { extremes(period) } else { [0; 2] };
                hunt(rules, position, &HasValue { known: self, wanted, extremes }, meter, visit)
            }
        }
    }
}

/// The least and the greatest value of the first period.
fn extremes(period: &Period) -> [u32; 2] {
    let cycle = period.values[period.preperiod..].iter().copied();
    [cycle.clone().min(), cycle.max()].map(Option::unwrap_or_default)
}

struct HasValue<'a> {
    known: &'a KnownLaw,
    wanted: &'a Int,
    extremes: [u32; 2],
}

impl HasValue<'_> {
    fn values(&self, position: &[Interval], modulus: &Cell<Option<i64>>, meter: &Meter) -> Result<Interval> {
        let formula = match (&self.known.law, &position[0].low, &position[0].high) {
            (
                Law::Values { formula, .. }
                | Law::Outcome(formula)
                | Law::Periodic(Period { short: Some(formula), .. }),
                ..,
            ) => formula,
            (Law::Periodic(period), Some(low), high) if *low >= period.preperiod as i64 => {
                let rise = |heap: &Int| {
                    (heap - Int::from(period.preperiod)).div_floor(&period.period.into())
                        * i64::from(period.saltus)
                };
                let [least, greatest] = self.extremes.map(i64::from);
                return Ok(Interval::new(
                    Some(rise(low) + least),
                    high.as_ref().map(|high| rise(high) + greatest),
                ));
            }
            _ => return Ok(Interval::new(Some(Int::ZERO), None)),
        };
        let calls = Cell::new(0);
        let values = OnIntervals {
            formula,
            position,
            arguments: &self.known.arguments,
            calls: &calls,
            modulus,
            meter,
        }
        .values();
        meter.tick(60 * formula.expr.size() as u64 * u64::from(calls.get() + 1))?;
        Ok(values.natural().unwrap_or(values))
    }
}

impl Goal for HasValue<'_> {
    fn is_met(&self, parts: &[Part], meter: &Meter) -> Result<bool> {
        Ok(self.known.sum(parts, meter)?.as_ref() == Some(self.wanted))
    }

    fn may_be_met(
        &self,
        parts: &[(Vec<Interval>, Interval)],
        modulus: &Cell<Option<i64>>,
        meter: &Meter,
    ) -> Result<bool> {
        let mut sum: Option<Interval> = None;
        for (position, copies) in parts {
            let zero = Interval::point(Int::ZERO);
            let values = match copies.as_point().map(Int::is_odd) {
                Some(true) => self.values(position, modulus, meter)?,
                Some(false) => continue,
                None => self.values(position, modulus, meter)?.union(&zero),
            };
            sum =
                Some(sum.map_or(values.clone(), |sum| {
                    sum.binary(Binary::Xor, &values, &|_| Interval::all(), meter)
                }));
        }
        Ok(sum.map_or(self.wanted.is_zero(), |sum| sum.contains(self.wanted)))
    }
}

#[derive(Clone, Copy)]
struct OnIntervals<'a> {
    formula: &'a Formula,
    position: &'a [Interval],
    arguments: &'a [Option<Argument>],
    calls: &'a Cell<u32>,
    modulus: &'a Cell<Option<i64>>,
    meter: &'a Meter,
}

impl OnIntervals<'_> {
    fn values(&self) -> Interval {
        Interval::of(&self.formula.expr, self, self.meter)
    }
}

impl Context for OnIntervals<'_> {
    fn var(&self, var: Var) -> Interval {
        match var {
            Var::Position(index) => self.position[index].clone(),
            Var::Param(index) if let Some(Some(Argument::Integer(value))) = self.arguments.get(index) => {
                Interval::point(value.clone())
            }
            _ => Interval::all(),
        }
    }

    fn call(&self, position: &[Interval]) -> Interval {
        if self.calls.get() >= MAX_CALLS {
            return Interval::all();
        }
        self.calls.set(self.calls.get() + 1);
        OnIntervals { position, ..*self }.values()
    }

    fn unsettled(&self, modulus: &Int) {
        self.modulus.set(self.modulus.get().or(modulus.to_i64().filter(|&modulus| modulus <= MAX_MODULUS)));
    }
}
