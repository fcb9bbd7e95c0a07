//! The mex equation, as a sentence for the automata.

use super::argument::Evidence;
use super::ending::{Measure, weigh};
use super::moves::Heaps;
use super::translator::Translator;
use super::{Decision, Failure};
use crate::automata::{Relation, Sum};
use crate::budget::Meter;
use crate::error::{Result, attempt};
use crate::eval::{Argument, Arguments};
use crate::int::Int;
use crate::lang::{Binary, Expr, Formula, Rules, Var};
use crate::law::Law;
use crate::position::Position;
use crate::proof::Proof;

/// A law to be judged.
pub(super) struct Claim<'a> {
    pub(super) rules: &'a Rules,
    pub(super) law: &'a Law,
    pub(super) formula: Formula,
    /// The parameters that have no value.
    pub(super) symbolic: Vec<usize>,
}

impl Claim<'_> {
    pub(super) fn is_outcome(&self) -> bool {
        matches!(self.law, Law::Outcome(_))
    }

    /// Decides the claim for the parameters that are at least `floor`.
    pub(super) fn decide(&self, floor: Option<i64>, meter: &Meter) -> Result<Decision> {
        let mut t = Translator::new(self.rules, meter);
        let bound = |&param: &usize| Some(Expr::from(Var::Param(param)).binary(Binary::Ge, floor?));
        let conditions: Vec<Expr> = self.symbolic.iter().filter_map(bound).collect();
        let parameters =
            Relation::all(conditions.iter().map(|c| t.condition(c)).collect::<Result<_>>()?, meter)?;
        let legal = t.legal(&parameters)?;
        let moves = self.rules.rules.iter().map(|rule| t.moves(rule, &legal)).collect::<Result<Vec<_>>>()?;
        let faults = t.take_faults()?;
        if !faults.is_empty() {
            let (position, arguments, _) = self.first(&t, &faults, &[])?;
            let place = self.place(&position, &arguments);
            return Ok(Decision::Undecided(format!("the rules raise an error at {place}")));
        }
        let values = self.values(&mut t, &legal)?;
        let has_runs =
            moves.iter().flat_map(|moves| &moves.parts).any(|part| matches!(part.heaps, Heaps::Run(..)));
        let prefixes = has_runs.then(|| t.prefixes(&self.formula, &values)).transpose()?;
        let options = moves.iter().map(|moves| t.options(moves, &values, prefixes.as_ref()));
        let options = options.collect::<Result<Vec<_>>>()?;
        let options = t.any(options)?;

        // The mex equation fails where some v is the law's value and an option's, or is lower and no option's.
        let (value, higher) = (t.value(), t.fresh());
        let relevant = match self.law {
            Law::Outcome(_) => t.equal(&Sum::track(value), &Sum::int(0))?,
            _ if t.in_exponents => t.among_powers(&Sum::track(value), 1)?,
            _ => t.at_least(&Sum::track(value), 0)?,
        };
        let claimed = t.apply(&values, &t.position(), higher)?;
        let below =
            claimed.and(&t.less(&Sum::track(value), &Sum::track(higher))?, meter)?.project(higher, meter)?;
        let wrong = values.and(&options, meter)?.or(&below.and_not(&options, meter)?, meter)?;
        let valueless = legal.and_not(&values.project(value, meter)?, meter)?;
        let failures = wrong.and(&relevant, meter)?.project(value, meter)?.or(&valueless, meter)?;

        if failures.is_empty() {
            let Some(measures) = t.ending(&moves)? else {
                return Ok(Decision::Undecided("no measure was found that shows that play ends".to_owned()));
            };
            let states = [values.states(), options.states()];
            let evidence = Evidence { measures, states, in_exponents: t.in_exponents, has_runs };
            let (reason, argument) = self.argue(&evidence, &conditions);
            let law = self.vouched_law(&mut t, &legal, &values)?;
            return Ok(Decision::Proved(Proof { conditions, ..Proof::new(law, reason, argument) }));
        }
        // A failure refutes the law whether or not play ends.
        let measures = attempt(t.ending(&moves))?.flatten();
        let (position, arguments, is_least) =
            self.first(&t, &failures, measures.as_deref().unwrap_or_default())?;
        let here = self.pinned(&t, &position, &arguments)?;
        let absent = relevant.and(&here, meter)?.and_not(&options, meter)?;
        let mex = match absent.least(&Sum::track(value), meter)? {
            Some(power) if t.in_exponents => Int::from(power.bits() - 1),
            // Only an outcome can have none: then some option loses.
            least => least.unwrap_or(Int::ONE),
        };
        self.confirm(Failure { position, arguments, mex, is_earliest: is_least && measures.is_some() }, meter)
    }

    /// Relates each legal position to the natural number that the law gives it, if it gives one.
    fn values(&self, t: &mut Translator, legal: &Relation) -> Result<Relation> {
        let (value, meter) = (Sum::track(t.value()), t.meter);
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
            Err(error) if error.is_setback() && !self.is_outcome() && !self.rules.splits() => {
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

    /// The law without any second spelling that was not shown to be the same function.
    fn vouched_law(&self, t: &mut Translator, legal: &Relation, values: &Relation) -> Result<Law> {
        let mut law = self.law.clone();
        let second = match &mut law {
            Law::Values { quick, .. } => quick,
            Law::Periodic(period) => &mut period.short,
            Law::Outcome(_) => return Ok(law),
        };
        if let Some(formula) = second {
            let differences = t.function(formula, legal).and_then(|other| other.xor(values, t.meter));
            if !attempt(differences)?.is_some_and(|differences| differences.is_empty()) {
                *second = None;
            }
        }
        Ok(law)
    }

    /// The first of one or more positions in the dictionary order of `measures`, and whether each had a least value.
    fn first(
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
    fn pinned(&self, t: &Translator, position: &[Int], arguments: &Arguments) -> Result<Relation> {
        let params = arguments.iter().enumerate().filter_map(|(param, argument)| match argument {
            Some(Argument::Integer(number)) => Some((t.param(param), number)),
            _ => None,
        });
        let each = position.iter().enumerate().chain(params);
        let each = each.map(|(track, number)| t.equal(&Sum::track(track), &Sum::int(number)));
        Relation::all(each.collect::<Result<_>>()?, t.meter)
    }
}
