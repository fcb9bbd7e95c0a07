//! Levine's recurrence for maximum Nim, run forwards for a value and backwards for a move.

use crate::error::Result;
use crate::eval::{Flow, GO_ON, STOP, Scope};
use crate::int::Int;
use crate::lang::Expr;

/// The game `take 1..limit`, where the limit is never negative and never falls.
#[derive(Clone, Debug)]
pub(crate) struct MaximumNim {
    pub(crate) limit: Expr,
    /// Whether the limit starts at 0 and rises by at most 1 a step.
    pub(crate) is_regular: bool,
    /// A bound on n - limit(n), if one is known.
    pub(crate) lag: Option<Int>,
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

    pub(crate) fn value(&self, heap: &Int, scope: Scope) -> Result<Int> {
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
    pub(crate) fn options_with(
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
