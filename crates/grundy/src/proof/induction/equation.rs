//! The mex equation, as a sentence for the automata.

use super::argument::Evidence;
use super::claim::Claim;
use super::game::Translated;
use super::moves::{Heaps, Known};
use super::{Decision, Failure};
use grundy_automata::{Relation, Sum};
use grundy_core::{Expr, Int, Result, attempt};

impl Claim<'_> {
    /// Decides the equation at the legal positions of `domain`, whose options must lie in it too.
    /// `Err` is the decision where it does not hold, or proves nothing.
    pub(super) fn equation(
        &self,
        mut game: Translated,
        domain: &Relation,
        conditions: &[Expr],
    ) -> Result<std::result::Result<Evidence, Decision>> {
        let Translated { t, legal, moves, faults } = &mut game;
        let (meter, numeration) = (t.meter, t.logic.numeration);
        if !faults.is_empty() {
            let (position, arguments, _) = self.first(t, faults, &[])?;
            let place = self.rules.describe_with(&position, &arguments);
            return Ok(Err(Decision::Undecided(format!("the rules raise an error at {place}"))));
        }
        let values = self.values(t, domain)?;
        let has_runs =
            moves.iter().flat_map(|moves| &moves.parts).any(|part| matches!(part.heaps, Heaps::Run(..)));
        let prefixes = has_runs.then(|| t.prefixes(self.law, &values)).transpose()?;

        // The mex equation fails where some v is the law's value and an option's, or is lower and no option's.
        let (value, higher) = (t.value(), t.fresh());
        let relevant = match self.law {
            law if law.is_outcome() => t.equal(&Sum::atom(value), &Sum::int(0))?,
            _ if t.in_exponents => t.among_powers(&Sum::atom(value), 1)?,
            _ => t.at_least(&Sum::atom(value), 0)?,
        };
        let known = Known { legal, values: &values.and(&relevant, meter)?, prefixes };
        let options = moves.iter().map(|moves| t.options(moves, &known)).collect::<Result<Vec<_>>>()?;
        let options = t.logic.any(options.into_iter().map(Ok))?;
        let claimed = t.apply(&values, &t.position(), higher)?;
        let below =
            claimed.and(&t.less(&Sum::atom(value), &Sum::atom(higher))?, meter)?.project(higher, meter)?;
        let wrong = values.and(&options, meter)?.or(&below.and_not(&options, meter)?, meter)?;
        let valueless = domain.and_not(&values.project(value, meter)?, meter)?;
        let failures = wrong.and(&relevant, meter)?.project(value, meter)?.or(&valueless, meter)?;

        let (states, in_exponents) = ([values.states(), options.states()], t.in_exponents);
        let mut binary = game.in_binary(conditions)?;
        let Translated { t, legal, moves, .. } = binary.as_mut().unwrap_or(&mut game);
        if failures.is_empty() {
            let why = || Decision::Undecided("no measure was found that shows that play ends".to_owned());
            let evidence = |termination| Evidence { termination, numeration, states, in_exponents, has_runs };
            return Ok(t.termination(moves, legal)?.map(evidence).ok_or_else(why));
        }
        // A failure refutes the law whether or not play ends.
        let (measures, t) = (attempt(t.descent(moves, legal))?.flatten(), &game.t);
        let (position, arguments, is_least) =
            self.first(t, &failures, measures.as_deref().unwrap_or_default())?;
        let here = self.pinned(t, &position, &arguments)?;
        let absent = relevant.and(&here, meter)?.and_not(&options, meter)?;
        // Only for an outcome can nothing be absent: then some option loses.
        let mex = absent.least(&Sum::atom(value), meter)?.map_or(Int::ONE, |least| t.value_of(least));
        self.confirm(Failure { position, arguments, mex, is_earliest: is_least && measures.is_some() }, meter)
            .map(Err)
    }
}
