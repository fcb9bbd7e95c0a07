//! The xor of the values of a run of consecutive heaps, from a formula for that of the heaps up to n.

use super::{Decision, decide};
use grundy_core::analysis::Linear;
use grundy_core::lang::PartRule;
use grundy_core::law::Form;
use grundy_core::{
    Binary, Clause, Expr, Int, Law, MILLISECOND, Meter, Period, Result, Rules, Scope, Set, Var, attempt,
    excuse,
};

/// The formula has a case for each remainder of a modulus up to this.
const MAX_MODULUS: usize = 64;
/// The heaps that it is fitted to: 16 for each remainder at the least.
const SAMPLES: usize = 16 * MAX_MODULUS;
/// The work for fitting and proving it. The classical games take a small part of this.
const WORK: u64 = 1000 * MILLISECOND;

/// The xor of the values of the heaps `0..=n`.
pub(crate) struct Prefix(pub(crate) Expr);

/// The least and the greatest heap of a part such as `[i for i in a..b]` or `[x + i for i in 1..m]`.
pub(crate) fn ends_of_run(part: &PartRule) -> Option<[Expr; 2]> {
    let ([heap], [Clause::For(local, Set::Range { low, high: Some(high), step })], None) =
        (&part.position[..], &part.clauses[..], &part.copies)
    else {
        return None;
    };
    let own = Var::Local(*local);
    let (slope, rest) = Linear::of(Some(heap).filter(|heap| heap.is_numeric())?).without(&own.into());
    let ends = if slope == 1 { [low, high] } else { [high, low] };
    (step.is(1) && slope.abs() == 1 && !rest.expr().mentions(own))
        .then(|| ends.map(|end| heap.replace(own, end)))
}

impl Prefix {
    /// For bound rules of one heap whose values are those of `law`. It is as certain as the law is.
    pub(crate) fn of(rules: &Rules, law: &Law, meter: &Meter) -> Result<Option<Prefix>> {
        let is_heap = rules.has_tuples() && rules.arity() == 1 && rules.symbolic().is_empty();
        if !is_heap || !rules.requires.is_empty() || law.is_outcome() {
            return Ok(None);
        }
        let found = meter.within(WORK, |meter| match law.period().filter(|period| period.saltus == 0) {
            Some(period) => meter.tick(100 * period.values.len() as u64).map(|()| of_period(period)),
            None => fitted(rules, law, meter),
        });
        Ok(attempt(found)?.flatten().map(Prefix))
    }

    /// The xor of the values of the heaps `low..=high`, which are not negative.
    pub(crate) fn xor(&self, low: &Int, high: &Int, meter: &Meter) -> Result<Int> {
        let up_to = |heap: &Int| Scope::new(std::slice::from_ref(heap), &[], meter).value(&self.0);
        Ok(up_to(high)? ^ if low.is_zero() { Int::ZERO } else { up_to(&(low - 1))? })
    }
}

/// Two periods in a row cancel.
fn of_period(period: &Period) -> Option<Expr> {
    let (early, cycle) = period.values.split_at(period.preperiod);
    let sums = Vec::from_iter([early, cycle, cycle].concat().into_iter().scan(0, |sum, value| {
        *sum ^= value;
        Some(*sum)
    }));
    Some(Period::least(|n| sums[n], early.len(), 2 * cycle.len(), 0).formula()?.expr)
}

/// On each remainder, a constant and the xor of a few terms. The prover must confirm that its steps are the values.
fn fitted(rules: &Rules, law: &Law, meter: &Meter) -> Result<Option<Expr>> {
    let Some(formula) = law.formula().filter(|formula| !formula.is_recursive()) else { return Ok(None) };
    let (n, value) = (Expr::position(0), formula.expr);
    let at = |expr: &Expr, heap: Expr| expr.replace(Var::Position(0), &heap);
    let terms = [value.clone(), n.clone(), &n / 2, &n + 1, at(&value, &n + 1)];
    let (mut rows, mut sum) = (Vec::new(), 0);
    for heap in 0..SAMPLES {
        let mut row = Vec::new();
        for term in &terms {
            let word =
                excuse(Scope::new(&[heap.into()], &[], meter).value(term))?.and_then(|own| own.to_u64());
            let Some(word) = word else { return Ok(None) };
            row.push(word);
        }
        sum ^= row[0];
        rows.push((sum, row));
    }
    let mut choices = Vec::from_iter(0usize..1 << terms.len());
    choices.sort_by_key(|choice| choice.count_ones());
    let places = |choice: usize| (0..terms.len()).filter(move |place| choice >> place & 1 == 1);
    let case = |remainder: usize, modulus: usize| {
        choices.iter().find_map(|&choice| {
            let rest =
                |(sum, row): &(u64, Vec<u64>)| places(choice).fold(*sum, |rest, place| rest ^ row[place]);
            let constant = rest(&rows[remainder]);
            rows[remainder..].iter().step_by(modulus).all(|row| rest(row) == constant).then(|| {
                let chosen = places(choice).map(|place| terms[place].clone());
                let operands = Vec::from_iter(chosen.chain((constant != 0).then(|| Expr::int(constant))));
                Expr::join(Binary::Xor, &operands).unwrap_or(Expr::int(0))
            })
        })
    };
    let by_cases = |modulus: usize| {
        (0..modulus - 1).rev().try_fold(case(modulus - 1, modulus)?, |others, remainder| {
            let is_own = (&n % modulus as i64).binary(Binary::Eq, remainder as i64);
            Some(is_own.select(case(remainder, modulus)?, others))
        })
    };
    meter.tick((MAX_MODULUS * SAMPLES * 10) as u64)?;
    let Some(prefix) = (1..=MAX_MODULUS).find_map(by_cases) else { return Ok(None) };
    let step =
        prefix.clone().binary(Binary::Xor, n.clone().binary(Binary::Eq, 0).select(0, at(&prefix, &n - 1)));
    let is_proved = matches!(decide(rules, &Law::values(step), &[], meter)?, Decision::Proved(_));
    Ok(is_proved.then_some(prefix))
}
