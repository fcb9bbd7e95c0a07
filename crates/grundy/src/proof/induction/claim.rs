//! A law as a relation, and the first position where it goes wrong.

use std::collections::BTreeSet;

use super::systems;
use super::termination::{Measure, weigh};
use super::translator::Translator;
use grundy_automata::{Relation, Sum};
use grundy_core::eval::Calls;
use grundy_core::law::Automaton;
use grundy_core::{
    Argument, Arguments, Error, Expr, Formula, Int, Law, Meter, Numeration, Position, Result, Rules, Scope,
    Var, attempt,
};

/// A law to be judged.
pub(super) struct Claim<'a> {
    pub(super) rules: &'a Rules,
    pub(super) law: &'a Law,
    /// `None` for an automaton.
    pub(super) formula: Option<Formula>,
    /// The parameters that have no value.
    pub(super) symbolic: Vec<usize>,
}

impl<'a> Claim<'a> {
    pub(super) fn new(rules: &'a Rules, law: &'a Law) -> Result<Self> {
        let arity = law.automaton().map(Automaton::arity).or(law.period().map(|_| 1));
        if arity.is_some_and(|arity| arity != rules.arity()) {
            return Err(Error::no_answer("the law is about positions of another length"));
        }
        let formula = law.definition();
        let is_read = |&param: &usize| {
            let mut is_read =
                formula.as_ref().is_some_and(|formula| formula.expr.mentions(Var::Param(param)));
            rules.for_each_expr(&mut |expr| is_read |= expr.mentions(Var::Param(param)));
            is_read
        };
        let symbolic = (0..rules.params.len()).filter(is_read).collect();
        Ok(Claim { rules, law, formula, symbolic })
    }

    pub(super) fn is_outcome(&self) -> bool {
        self.law.is_outcome()
    }

    /// The same claim for parameters at which the law's formula is `formula`.
    pub(super) fn restricted(&self, formula: &Expr) -> Claim<'a> {
        Claim { formula: Some(formula.clone().into()), symbolic: self.symbolic.clone(), ..*self }
    }

    pub(super) fn is_recursive(&self) -> bool {
        self.formula.as_ref().is_some_and(Formula::is_recursive)
    }

    /// The systems of digits in which to try it.
    pub(super) fn systems(&self) -> Vec<Numeration> {
        let of_formula =
            self.formula.iter().flat_map(|formula| systems::candidates(self.rules, &formula.expr));
        self.law.automaton().map(Automaton::numeration).into_iter().chain(of_formula).collect()
    }

    /// What plain evaluation makes of the very formula or automaton that is judged.
    pub(super) fn evaluate(
        &self,
        position: &[Int],
        arguments: &Arguments,
        calls: &mut Calls,
        meter: &Meter,
    ) -> Result<Int> {
        match &self.formula {
            Some(formula) => calls.value(formula, arguments, position, meter),
            None => self.law.value(Scope::new(position, arguments, meter), calls),
        }
    }

    /// Relates each legal position to the natural number that the law gives it, if it gives one.
    pub(super) fn values(&self, t: &mut Translator, legal: &Relation) -> Result<Relation> {
        let (value, meter) = (Sum::atom(t.value()), t.meter);
        let formula = match (&self.formula, self.law.automaton()) {
            (Some(formula), _) => formula,
            (_, Some(automaton)) if automaton.numeration() == t.logic.numeration => {
                return outputs(t, automaton, legal);
            }
            _ => return Err(Error::no_answer("the law reads other digits")),
        };
        if self.is_outcome() && !formula.is_recursive() {
            return t.function(&formula.expr.clone().select(1, 0).into(), legal);
        }
        let values = match t.function(formula, legal) {
            Ok(values) if self.is_outcome() => {
                let (valued, is_zero) = (values.project(t.value(), meter)?, t.equal(&value, &Sum::int(0))?);
                let losing = values.and(&is_zero, meter)?;
                let winning = valued.and_not(&losing.project(t.value(), meter)?, meter)?;
                winning.and(&t.equal(&value, &Sum::int(1))?, meter)?.or(&losing, meter)?
            }
            // With no xor to take, only the order of the values matters, and their powers of two have it too.
            Err(error) if error.is_inconclusive() && !self.is_outcome() && !self.rules.splits() => {
                t.in_exponents = true;
                if !t.counts_bits(&formula.expr) {
                    return Err(error);
                }
                t.take_faults()?;
                attempt(t.function(formula, legal))?.ok_or(error)?
            }
            values => values?,
        };
        values.and(&t.at_least(&value, 0)?, meter)
    }

    /// The first of one or more positions in the dictionary order of `measures`, and whether each had a least value.
    pub(super) fn first(
        &self,
        t: &Translator,
        positions: &Relation,
        measures: &[Measure],
    ) -> Result<(Position, Arguments, bool)> {
        let params: Vec<_> = self.symbolic.iter().map(|&param| t.param(param)).collect();
        let mut arguments = vec![None; self.rules.params.len()];
        for (&param, number) in self.symbolic.iter().zip(positions.example(&params).unwrap_or_default()) {
            arguments[param] = Some(Argument::Integer(number));
        }
        let (mut positions, mut is_least) =
            (positions.and(&self.pinned(t, &[], &arguments)?, t.meter)?, true);
        let sums = measures.iter().map(|measure| weigh(measure, &t.position())).chain([t.total()]);
        for sum in sums.chain(t.position()) {
            match positions.minimising(&sum, t.meter)? {
                Some(least) => positions = least,
                None => is_least = false,
            }
        }
        let position = positions.example(&Vec::from_iter(0..self.rules.arity())).unwrap_or_default();
        Ok((position.into_iter().collect(), arguments, is_least))
    }

    /// The tracks of the position and of the parameters hold these numbers.
    pub(super) fn pinned(&self, t: &Translator, position: &[Int], arguments: &Arguments) -> Result<Relation> {
        let params = arguments.iter().enumerate().filter_map(|(param, argument)| match argument {
            Some(Argument::Integer(number)) => Some((t.param(param), number)),
            _ => None,
        });
        let each = position.iter().enumerate().chain(params);
        let each = each.map(|(track, number)| t.equal(&Sum::atom(track), &Sum::int(number)));
        t.logic.all(each.collect::<Result<_>>()?)
    }
}

/// Relates each legal position to what the automaton gives there.
fn outputs(t: &Translator, law: &Automaton, legal: &Relation) -> Result<Relation> {
    let (tracks, outputs) = (Vec::from_iter(0..law.arity()), BTreeSet::from_iter(law.outputs()));
    t.logic.any(outputs.into_iter().map(|output| {
        let start = |signs: &[u8]| signs.iter().all(|&sign| sign == 0).then_some(0);
        let step = |&state: &u32, digits: &[u8]| Some(law.read(state, digits));
        let has_it =
            t.logic.machine(&tracks, start, step, |&state| law.outputs()[state as usize] == *output)?;
        t.logic.all(vec![has_it, legal.clone(), t.equal(&Sum::atom(t.value()), &Sum::int(*output))?])
    }))
}
