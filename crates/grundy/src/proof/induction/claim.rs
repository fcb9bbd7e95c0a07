//! A law as a relation, and the first position where it goes wrong.

use super::termination::{Measure, weigh};
use super::translator::Translator;
use grundy_automata::{Relation, Sum};
use grundy_core::{Argument, Arguments, Error, Formula, Int, Law, Position, Result, Rules, Var, attempt};

/// A law to be judged.
pub(super) struct Claim<'a> {
    pub(super) rules: &'a Rules,
    pub(super) law: &'a Law,
    pub(super) formula: Formula,
    /// The parameters that have no value.
    pub(super) symbolic: Vec<usize>,
}

impl<'a> Claim<'a> {
    pub(super) fn new(rules: &'a Rules, law: &'a Law) -> Result<Self> {
        if law.period().is_some() && rules.arity() != 1 {
            return Err(Error::no_answer("a period is about positions of one number"));
        }
        if !rules.is_numeric() {
            return Err(Error::no_answer("automata cannot express lists, sets, texts or comprehensions"));
        }
        let formula = law.definition();
        let is_read = |&param: &usize| {
            let mut is_read = formula.expr.mentions(Var::Param(param));
            rules.for_each_expr(&mut |expr| is_read |= expr.mentions(Var::Param(param)));
            is_read
        };
        let symbolic = (0..rules.params.len()).filter(is_read).collect();
        Ok(Claim { rules, law, formula, symbolic })
    }

    pub(super) fn is_outcome(&self) -> bool {
        self.law.is_outcome()
    }

    /// Relates each legal position to the natural number that the law gives it, if it gives one.
    pub(super) fn values(&self, t: &mut Translator, legal: &Relation) -> Result<Relation> {
        let (value, meter) = (Sum::atom(t.value()), t.meter);
        if self.is_outcome() && !self.formula.is_recursive() {
            return t.function(&self.formula.expr.clone().select(1, 0).into(), legal);
        }
        let values = match t.function(&self.formula, legal) {
            Ok(values) if self.is_outcome() => {
                let (valued, is_zero) = (values.project(t.value(), meter)?, t.equal(&value, &Sum::int(0))?);
                let losing = values.and(&is_zero, meter)?;
                let winning = valued.and_not(&losing.project(t.value(), meter)?, meter)?;
                winning.and(&t.equal(&value, &Sum::int(1))?, meter)?.or(&losing, meter)?
            }
            // With no xor to take, only the order of the values matters, and their powers of two have it too.
            Err(error) if error.is_inconclusive() && !self.is_outcome() && !self.rules.splits() => {
                t.in_exponents = true;
                if !t.counts_bits(&self.formula.expr) {
                    return Err(error);
                }
                t.take_faults()?;
                attempt(t.function(&self.formula, legal))?.ok_or(error)?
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
        Relation::all(each.collect::<Result<_>>()?, t.meter)
    }
}
