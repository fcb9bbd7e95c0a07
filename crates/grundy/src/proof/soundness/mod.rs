//! Looking for a false proof: whatever is proved is compared with the definition, far past what the proof saw.

mod other_digits;
mod parameters;
mod random_games;
mod tables;

use std::sync::Arc;

use super::{Decision, Failure, Proof};
use grundy_core::law::Code;
use grundy_core::{Claim, Formula, GO_ON, Int, Law, MILLISECOND, Meter, Mover, Position, Rules};
use grundy_kernels::search::RuleSearch;
use grundy_kernels::testing::meter;

/// The legal positions of a box with their values by the definition, or else the error that the rules raise.
pub(super) struct Truth {
    rules: Arc<Rules>,
    values: Vec<(Position, u32)>,
    error: Option<crate::Error>,
}

/// What a law says of a position: a value, or 1 for a win. `None` where it raises an error.
fn claims<'l>(law: &'l Law, meter: &'l Meter) -> impl FnMut(&[Int]) -> Option<Int> {
    let mut claim = Claim::new(law, &[]);
    move |position| claim.value(position, meter).ok()
}

/// What a right law says of a position with this value.
fn said_of(law: &Law, value: u32) -> Int {
    (if law.is_outcome() { value.min(1) } else { value }).into()
}

/// Every way in which the law is spelt.
fn spellings(law: &Law) -> Vec<Law> {
    let code = if let Code::Formula(expr, _) = law.code() { Some(expr.into()) } else { None };
    let mut formulas: Vec<Formula> =
        Vec::from_iter(law.definition().into_iter().chain(law.formula()).chain(code));
    formulas.dedup_by(|a, b| a.expr == b.expr);
    let spelt = formulas.into_iter().map(if law.is_outcome() { Law::outcomes } else { Law::values });
    spelt.chain(law.automaton().map(|_| law.clone())).collect()
}

impl Truth {
    /// Each number of the positions is below `side`.
    pub(super) fn of(rules: &Arc<Rules>, side: usize) -> Truth {
        // A game that never ends would take any amount of work.
        let meter = meter().slice(side.pow(rules.arity() as u32) as u64 * MILLISECOND / 4);
        let (mut search, mut values) = (RuleSearch::new(rules.clone(), &meter).unwrap(), Vec::new());
        let (mover, arity) = (Mover::new(rules, &meter), rules.arity() as u32);
        let error = (0..side.pow(arity)).try_for_each(|index| {
            let position: Position = (0..arity).rev().map(|place| index / side.pow(place) % side).collect();
            if mover.is_legal(&position)? {
                values.push((position.clone(), search.value(&position, &meter)?));
            }
            Ok(())
        });
        Truth { rules: rules.clone(), values, error: error.err() }
    }

    /// The first position where some spelling of the law is wrong.
    pub(super) fn first_miss(&self, law: &Law) -> Option<&Position> {
        let meter = meter();
        let miss = |spelling: &Law| {
            let mut claim = claims(spelling, &meter);
            self.values.iter().find(|(position, value)| claim(position) != Some(said_of(law, *value)))
        };
        spellings(law).iter().filter_map(miss).map(|(position, _)| position).min()
    }

    /// Why the proof is false, if it is. Around each of `far`, the mex equation is tried as well.
    pub(super) fn contradicts(&self, proof: &Proof, far: &[Int]) -> Option<String> {
        if let Some(error) = &self.error {
            return Some(format!("the definition gives no table: {error}"));
        }
        let around = far.iter().flat_map(|n| (-3..9).map(move |step| vec![n + step; self.rules.arity()]));
        let breaks =
            around.map(Position::from_iter).find(|position| self.breaks_equation(proof.law(), position));
        self.first_miss(proof.law()).or(breaks.as_ref()).map(|position| format!("it is wrong at {position}"))
    }

    /// Whether the options can be listed, and show it.
    fn breaks_equation(&self, law: &Law, position: &[Int]) -> bool {
        let (spelling, listing) = (&spellings(law)[0], meter().slice(MILLISECOND / 20));
        let (mover, mut seen) = (Mover::new(&self.rules, &listing), Vec::new());
        let mut claim = claims(spelling, &listing);
        let walk = mover.for_each(position, &mut |parts| {
            let counted = parts.iter().filter(|part| part.copies.is_odd());
            seen.push(
                counted
                    .map(|part| claim(&part.position))
                    .try_fold(Int::ZERO, |sum, value| Some(sum ^ value?)),
            );
            Ok(GO_ON)
        });
        let mex = (0..).find(|&value: &u32| !seen.contains(&Some(value.into()))).unwrap();
        let is_wrong = walk.is_ok() && claim(position) != Some(said_of(law, mex));
        is_wrong && mover.is_legal(position).unwrap_or(false) && listing.remaining() > 0
    }

    /// Why the refutation is false, if it is.
    fn disputes(&self, law: &Law, failure: &Failure) -> Option<String> {
        let (_, value) = self.values.iter().find(|(position, _)| *position == failure.position)?;
        let own = claims(&spellings(law)[0], &meter())(&failure.position);
        let is_right = said_of(law, *value) == failure.mex && own.as_ref() != Some(&failure.mex);
        (failure.is_earliest && !is_right).then(|| format!("the value is {value}, against {failure:?}"))
    }

    /// Why the decision is false, if it is.
    pub(super) fn objection(&self, law: &Law, decision: &Decision, far: &[Int]) -> Option<String> {
        match decision {
            Decision::Proved(proof) => self.contradicts(proof, far),
            Decision::Refuted(failure) => self.disputes(law, failure),
            Decision::Undecided(_) => None,
        }
    }
}
