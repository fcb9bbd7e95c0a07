//! The mex equation, as a sentence for the automata.

use super::argument::Evidence;
use super::claim::Claim;
use super::moves::{Heaps, Known};
use super::translator::Translator;
use super::{Decision, Failure};
use crate::proof::Proof;
use grundy_automata::{Relation, Sum};
use grundy_core::{Binary, Expr, Int, Meter, Result, Var, attempt};

impl Claim<'_> {
    /// Decides the claim for the parameters that are at least `floor`. `None` if they leave no position legal.
    pub(super) fn decide(&self, floor: Option<i64>, meter: &Meter) -> Result<Option<Decision>> {
        let mut t = Translator::new(self.rules, meter);
        let bound = |&param: &usize| Some(Expr::from(Var::Param(param)).binary(Binary::Ge, floor?));
        let conditions: Vec<Expr> = self.symbolic.iter().filter_map(bound).collect();
        let legal = &t.legal(&conditions)?;
        (!legal.is_empty()).then(|| self.decide_on(t, legal, conditions)).transpose()
    }

    fn decide_on(&self, mut t: Translator, legal: &Relation, conditions: Vec<Expr>) -> Result<Decision> {
        let meter = t.meter;
        let moves = self.rules.rules.iter().map(|rule| t.moves(rule, legal)).collect::<Result<Vec<_>>>()?;
        let faults = t.take_faults()?;
        if !faults.is_empty() {
            let (position, arguments, _) = self.first(&t, &faults, &[])?;
            let place = self.rules.describe_with(&position, &arguments);
            return Ok(Decision::Undecided(format!("the rules raise an error at {place}")));
        }
        let values = self.values(&mut t, legal)?;
        let has_runs =
            moves.iter().flat_map(|moves| &moves.parts).any(|part| matches!(part.heaps, Heaps::Run(..)));
        let prefixes = has_runs.then(|| t.prefixes(&self.formula, &values)).transpose()?;
        let known = Known { values: &values, prefixes };
        let options = moves.iter().map(|moves| t.options(moves, &known)).collect::<Result<Vec<_>>>()?;
        let options = t.any(options.into_iter().map(Ok))?;

        // The mex equation fails where some v is the law's value and an option's, or is lower and no option's.
        let (value, higher) = (t.value(), t.fresh());
        let relevant = match self.law {
            law if law.is_outcome() => t.equal(&Sum::atom(value), &Sum::int(0))?,
            _ if t.in_exponents => t.among_powers(&Sum::atom(value), 1)?,
            _ => t.at_least(&Sum::atom(value), 0)?,
        };
        let claimed = t.apply(&values, &t.position(), higher)?;
        let below =
            claimed.and(&t.less(&Sum::atom(value), &Sum::atom(higher))?, meter)?.project(higher, meter)?;
        let wrong = values.and(&options, meter)?.or(&below.and_not(&options, meter)?, meter)?;
        let valueless = legal.and_not(&values.project(value, meter)?, meter)?;
        let failures = wrong.and(&relevant, meter)?.project(value, meter)?.or(&valueless, meter)?;

        if failures.is_empty() {
            let Some(termination) = t.termination(&moves)? else {
                return Ok(Decision::Undecided("no measure was found that shows that play ends".to_owned()));
            };
            let states = [values.states(), options.states()];
            let evidence = Evidence { termination, states, in_exponents: t.in_exponents, has_runs };
            let (reason, argument) = self.argue(&evidence, &conditions);
            let proof = Proof::new(self.law.clone(), reason, argument);
            return Ok(Decision::Proved(Proof { conditions, ..proof }));
        }
        // A failure refutes the law whether or not play ends.
        let measures = attempt(t.descent(&moves))?.flatten();
        let (position, arguments, is_least) =
            self.first(&t, &failures, measures.as_deref().unwrap_or_default())?;
        let here = self.pinned(&t, &position, &arguments)?;
        let absent = relevant.and(&here, meter)?.and_not(&options, meter)?;
        // Only for an outcome can nothing be absent: then some option loses.
        let mex = absent.least(&Sum::atom(value), meter)?.map_or(Int::ONE, |least| t.value_of(least));
        self.confirm(Failure { position, arguments, mex, is_earliest: is_least && measures.is_some() }, meter)
    }
}
