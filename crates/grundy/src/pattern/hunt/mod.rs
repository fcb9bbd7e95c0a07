//! A law run backwards: the options to which it gives a wanted value, among more than could be listed.

mod walk;

use std::cell::{Cell, RefCell};

use super::Claim;
use crate::analysis::{Context, Interval};
use crate::budget::Meter;
use crate::error::Result;
use crate::eval::{Argument, Flow};
use crate::int::Int;
use crate::lang::{Binary, Formula, Rules, Var};
use crate::law::{Law, Period};
use crate::position::Part;
pub(crate) use walk::{Goal, hunt};

/// How many calls of `g` are followed when a formula is evaluated on intervals.
const MAX_CALLS: u32 = 150;
/// Splitting into more residue classes than this costs more than it saves.
const MAX_MODULUS: i64 = 64;

/// Visits the options of `position` to which `law` gives the value `wanted`, some of them twice. It goes on
/// only if there are no more. `arguments` are for the law: the rules are bound.
pub(crate) fn options_with(
    rules: &Rules,
    (law, arguments): (&Law, &[Option<Argument>]),
    position: &[Int],
    wanted: &Int,
    meter: &Meter,
    visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
) -> Result<Flow> {
    let extremes = if let Law::Periodic(period) = law {
        meter.tick(period.period as u64).map(|()| extremes(period))?
    } else {
        [0; 2]
    };
    let claim = RefCell::new(Claim::new(law, arguments));
    hunt(rules, position, &HasValue { law, arguments, claim, wanted, extremes }, meter, visit)
}

/// The least and the greatest value of the first period.
fn extremes(period: &Period) -> [u32; 2] {
    let cycle = period.values[period.preperiod..].iter().copied();
    [cycle.clone().min(), cycle.max()].map(Option::unwrap_or_default)
}

struct HasValue<'a> {
    law: &'a Law,
    arguments: &'a [Option<Argument>],
    claim: RefCell<Claim<'a>>,
    wanted: &'a Int,
    extremes: [u32; 2],
}

impl HasValue<'_> {
    fn values(&self, position: &[Interval], modulus: &Cell<Option<i64>>, meter: &Meter) -> Result<Interval> {
        let formula = match (self.law, &position[0].low, &position[0].high) {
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
        let values =
            OnIntervals { formula, position, arguments: self.arguments, calls: &calls, modulus, meter }
                .values();
        meter.tick(60 * formula.expr.size() as u64 * u64::from(calls.get() + 1))?;
        Ok(values.natural().unwrap_or(values))
    }
}

impl Goal for HasValue<'_> {
    fn is_met(&self, parts: &[Part], meter: &Meter) -> Result<bool> {
        let mut sum = Int::ZERO;
        for part in Part::canonical(parts).iter().filter(|part| part.copies.is_odd()) {
            match self.claim.borrow_mut().try_value(&part.position, meter)? {
                // The value of a win is not known from a law of outcomes.
                Some(value) if value.is_zero() || !matches!(self.law, Law::Outcome(_)) => sum = sum ^ value,
                _ => return Ok(false),
            }
        }
        Ok(sum == *self.wanted)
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
