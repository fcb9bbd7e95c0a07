//! Levine's recurrence for maximum Nim, run forwards for a value and backwards for a move.

use super::{Code, Form, Law, PatternKind, Query, Sense};
use crate::analysis::{Facts, is_same};
use crate::eval::{Calls, Flow};
use crate::{Expr, Formula, GO_ON, Int, Meter, Part, Result, STOP, Scope};

/// The law of a game of maximum Nim.
#[derive(Clone, Debug)]
pub struct MaximumLaw {
    pub game: MaximumNim,
    pub formula: Formula,
    /// The same function by a formula that is quicker than the recurrence, if there is one.
    pub quick: Option<Formula>,
}

impl Form for MaximumLaw {
    fn kind(&self) -> PatternKind {
        if self.formula.is_recursive() { PatternKind::Recurrence } else { PatternKind::Formula }
    }

    fn definition(&self) -> Option<Formula> {
        Some(self.formula.clone())
    }

    fn map(&self, change: &dyn Fn(&Formula) -> Formula) -> Law {
        let game = MaximumNim { limit: change(&self.game.limit.clone().into()).expr, ..self.game.clone() };
        MaximumLaw { game, formula: change(&self.formula), quick: self.quick.as_ref().map(change) }.into()
    }

    fn restated(&self, formula: &Formula, facts: &Facts, _: &Meter) -> Option<Law> {
        let quick = self
            .quick
            .as_ref()
            .map(|quick| if quick.expr == self.formula.expr { formula } else { quick })
            .cloned();
        is_same(&self.formula.expr, &formula.expr, facts)
            .then(|| MaximumLaw { game: self.game.clone(), formula: formula.clone(), quick }.into())
    }

    fn value(&self, scope: Scope, calls: &mut Calls) -> Result<Int> {
        match &self.quick {
            Some(quick) => calls.value(quick, scope.arguments, scope.position, scope.meter),
            None => self.game.value(&scope.position[0], scope),
        }
    }

    fn options_with(
        &self,
        Query { scope, wanted, .. }: Query,
        visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
    ) -> Result<Flow> {
        self.game.options_with(&scope.position[0], wanted, scope, &mut |heap| visit(&[Part::single(heap)]))
    }

    fn code(&self) -> Code<'_> {
        self.quick
            .as_ref()
            .map_or(Code::MaximumNim(&self.game), |quick| Code::Formula(quick.expr.clone(), Sense::Descent))
    }
}

/// The game `take 1..limit`, where the limit is never negative and never falls.
#[derive(Clone, Debug)]
pub struct MaximumNim {
    pub limit: Expr,
    /// Whether the limit starts at 0 and rises by at most 1 a step.
    pub is_regular: bool,
    /// A bound on n - limit(n), if one is known.
    pub lag: Option<Int>,
}

/// The least x in `low..=high` that passes `test`, which never fails again once it passes; else `high + 1`.
/// It takes time logarithmic in the distance from `low`.
fn first_from(low: &Int, high: &Int, mut test: impl FnMut(&Int) -> Result<bool>) -> Result<Int> {
    let (mut failed, mut passed, mut stride) = (low - 1, high + 1, Int::ONE);
    while &failed + 1 < passed {
        let probe = (&failed + &stride).min((&failed + &passed).div_floor(&Int::small(2)));
        if test(&probe)? {
            passed = probe;
        } else {
            (failed, stride) = (probe, stride * 2);
        }
    }
    Ok(passed)
}

impl MaximumNim {
    fn limit(&self, n: &Int, scope: Scope) -> Result<Int> {
        let mut scope = scope;
        scope.position = std::slice::from_ref(n);
        scope.value(&self.limit)
    }

    /// The regular limit with the same values: the least of n and of limit(m) + n - m for m up to n.
    fn regular(&self, n: &Int, scope: Scope) -> Result<Int> {
        let mut best = self.limit(n, scope)?;
        if self.is_regular {
            return Ok(best);
        }
        best = best.min(n.clone());
        let mut m = n - &best + 1;
        while m < *n && self.lag.as_ref().is_none_or(|lag| best > n - lag) {
            let here = self.limit(&m, scope)?;
            if &here + n - &m < best {
                m = first_from(&m, n, |x| Ok(self.limit(x, scope)? > here))? - 1;
                best = &here + n - &m;
            }
            // The limit never falls, so no earlier m can do better.
            m = here + n - &best + 1;
        }
        Ok(best)
    }

    pub fn value(&self, heap: &Int, scope: Scope) -> Result<Int> {
        let mut n = heap.clone();
        loop {
            let limit = self.regular(&n, scope)?;
            if limit.is_zero() || self.regular(&(&n - 1), scope)? < limit {
                return Ok(limit);
            }
            // While the limit stays the same, so do the steps, and they are taken at once.
            let step = &limit + 1;
            let ends_run = |steps: &Int| Ok(self.regular(&(&n - steps * &step - 1), scope)? < limit);
            let steps = first_from(&Int::ONE, &(&n - 1).div_floor(&step), ends_run)?;
            n = n - steps * step;
        }
    }

    /// Visits the options of `heap` that have `value`, from the smallest.
    fn options_with(
        &self,
        heap: &Int,
        value: &Int,
        scope: Scope,
        visit: &mut dyn FnMut(Int) -> Result<Flow>,
    ) -> Result<Flow> {
        let (least, last) = (heap - self.limit(heap, scope)?, heap - 1);
        let mut m = first_from(value, &last, |x| Ok(self.regular(x, scope)? >= *value))?;
        while m <= last {
            if m >= least && visit(m.clone())?.is_break() {
                return Ok(STOP);
            }
            // The next heap with this value is the least n with n - limit(n) > m. A few guesses from below come close.
            let mut next = &m + 1;
            for _ in 0..3 {
                next = (&m + 1 + self.regular(&next, scope)?).min(heap.clone());
            }
            next = first_from(&next, &last, |x| Ok(x - self.regular(x, scope)? > m))?;
            let (step, limit) = (&next - &m, &next - &m - 1);
            let ends_run = |steps: &Int| Ok(self.regular(&(&next + steps * &step), scope)? > limit);
            let steps =
                first_from(&Int::ONE, &(&least - &next).div_floor(&step).max(Int::ZERO), ends_run)? - 1;
            m = next + steps * step;
        }
        Ok(GO_ON)
    }
}
