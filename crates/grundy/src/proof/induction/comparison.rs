//! A law that is the same function as a proved one is proved too.

use super::claim::Claim;
use super::translator::Translator;
use super::{Decision, Failure};
use crate::proof::Proof;
use grundy_automata::{Logic, Sum};
use grundy_core::eval::Calls;
use grundy_core::{Error, Law, Result};

impl Claim<'_> {
    pub(super) fn compare(&self, known: &Proof, logic: Logic) -> Result<Decision> {
        let truth = match (self.is_outcome(), known.law().is_outcome(), known.law().definition()) {
            (true, false, Some(formula)) => Law::outcomes(formula),
            (own, theirs, _) if own == theirs => known.law().clone(),
            _ => return Err(Error::no_answer("the proved law tells something else")),
        };
        if !self.rules.is_numeric() {
            return Err(Error::no_answer("automata cannot express lists, sets, texts or comprehensions"));
        }
        let (mut t, meter) = (Translator::new(self.rules, logic), logic.meter);
        let legal = t.legal(known.conditions())?;
        let is_sound = t.take_faults()?.is_empty();
        let (own, was_in_exponents) = (self.values(&mut t, &legal)?, t.in_exponents);
        let values = Claim::new(self.rules, &truth)?.values(&mut t, &legal)?;
        let is_total = legal.and_not(&values.project(t.value(), meter)?, meter)?.is_empty();
        if !is_sound || !is_total || t.in_exponents != was_in_exponents {
            return Err(Error::no_answer("automata cannot follow the proved law"));
        }
        let differences = own.xor(&values, meter)?.project(t.value(), meter)?;
        if differences.is_empty() {
            let same = if self.is_outcome() { "is 0 exactly where that law is" } else { "equals that law" };
            let mut argument = known.argument().to_vec();
            argument.push(format!("Automata show that the formula {same}, at every legal position."));
            let proof = Proof::new(self.law.clone(), known.reason().to_owned(), argument);
            return Ok(Decision::Proved(Proof { conditions: known.conditions().to_vec(), ..proof }));
        }
        let (position, arguments, _) = self.first(&t, &differences, &[])?;
        let there = values.and(&self.pinned(&t, &position, &arguments)?, meter)?;
        let mex = t.value_of(there.least(&Sum::atom(t.value()), meter)?.unwrap_or_default());
        // The automata also count as a difference a call of `g` that they cannot follow.
        match self.evaluate(&position, &arguments, &mut Calls::default(), meter) {
            Err(error) if error.kind() != crate::ErrorKind::Input => Err(error),
            Ok(own) if own == mex || (self.is_outcome() && own.is_zero() == mex.is_zero()) => {
                Ok(self.lost_at(&position, &arguments))
            }
            _ => Ok(Decision::Refuted(Failure { position, arguments, mex, is_earliest: true })),
        }
    }
}
