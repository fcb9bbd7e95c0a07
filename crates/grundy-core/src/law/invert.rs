//! A law run backwards: the options to which it gives a wanted value, among more than could be listed.

use std::cell::{Cell, RefCell};

use super::Form;
use crate::analysis::{Context, Goal, Interval, find_options};
use crate::eval::{Calls, Flow, Members};
use crate::{Argument, Binary, Formula, Int, Meter, Node, Part, Result, Rules, Scope, Var, excuse};

/// How many calls of `g` are followed when a formula is evaluated on intervals.
const MAX_CALLS: u32 = 150;
/// Splitting into more residue classes than this costs more than it saves.
const MAX_MODULUS: i64 = 64;

/// Which options a law is asked for: those of the position in `scope` that have the value `wanted`.
#[derive(Clone, Copy)]
pub struct Query<'q> {
    /// Bound: the arguments in `scope` are for the law.
    pub rules: &'q Rules,
    pub scope: Scope<'q>,
    pub wanted: &'q Int,
}

/// Bisects the loops of the rules, and skips the ranges that the law's bounds rule out.
pub(super) fn by_bisection<F: Form + ?Sized>(
    law: &F,
    Query { rules, scope, wanted }: Query,
    visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
) -> Result<Flow> {
    let mut sets = Vec::new();
    if let Some(formula) = law.period().is_none().then(|| law.definition()).flatten() {
        formula.expr.walk(&mut |part| {
            if let Node::In(_, set) | Node::Least(set) | Node::Greatest(set) = part.node() {
                set.for_each_simple(&mut |set| {
                    sets.extend((set.is_sparse() && !sets.contains(set)).then(|| set.clone()))
                });
            }
        });
    }
    let scales = sets.iter().filter_map(|set| scope.members(set).ok()).collect();
    let goal = HasValue { law, arguments: scope.arguments, calls: RefCell::default(), wanted, scales };
    find_options(rules, scope.position, &goal, scope.meter, &mut |_, _, parts| visit(parts))
}

/// The formula on intervals.
pub(super) fn bounds(
    formula: &Formula,
    position: &[Interval],
    scope: Scope,
    modulus: &Cell<Option<i64>>,
) -> Result<Interval> {
    let (calls, Scope { arguments, meter, .. }) = (Cell::new(0), scope);
    let values = OnIntervals { formula, position, arguments, calls: &calls, modulus, meter }.values();
    meter.tick(60 * formula.expr.size() as u64 * u64::from(calls.get() + 1))?;
    Ok(values.natural().unwrap_or(values))
}

struct HasValue<'a, F: ?Sized> {
    law: &'a F,
    arguments: &'a [Option<Argument>],
    calls: RefCell<Calls>,
    wanted: &'a Int,
    scales: Vec<Members>,
}

impl<F: Form + ?Sized> Goal for HasValue<'_, F> {
    fn scales(&self) -> &[Members] {
        &self.scales
    }

    fn is_met(&self, parts: &[Part], meter: &Meter) -> Result<bool> {
        let mut sum = Int::ZERO;
        for part in Part::canonical(parts).iter().filter(|part| part.copies.is_odd()) {
            let scope = Scope::new(&part.position, self.arguments, meter);
            match excuse(self.law.value(scope, &mut self.calls.borrow_mut()))? {
                // The value of a win is not known from a law of outcomes.
                Some(value) if value.is_zero() || !self.law.is_outcome() => sum = sum ^ value,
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
        let (mut sum, scope) = (None::<Interval>, Scope::new(&[], self.arguments, meter));
        for (position, copies) in parts {
            let zero = Interval::point(Int::ZERO);
            let values = match copies.as_point().map(Int::is_odd) {
                Some(true) => self.law.bounds(position, scope, modulus)?,
                Some(false) => continue,
                None => self.law.bounds(position, scope, modulus)?.union(&zero),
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
