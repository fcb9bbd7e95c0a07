//! Proof by induction: in a game that ends, only g satisfies the mex equation at every position.
//!
//! The rules and the law are translated to automata, which decide whether the equation fails anywhere.
//! `docs/proofs.md` lists what can be translated.

mod argument;
mod bit_counts;
mod claim;
mod comparison;
mod conditions;
mod equation;
mod failure;
mod game;
mod lattice;
mod members;
mod move_test;
mod moves;
mod numbers;
mod option;
mod recurrence;
mod repetition;
mod roots;
mod subtractions;
mod systems;
mod termination;
#[cfg(test)]
mod tests;
mod translator;
mod window;

pub(crate) use failure::Failure;
pub(super) use game::is_where_moves_are;
pub(crate) use lattice::{Axis, by_periods};
pub(crate) use members::{Chain, Members, Wanted, systems_for};
pub(crate) use move_test::{MoveTest, can_express};
pub(crate) use option::option_with;
pub(crate) use subtractions::steps_of_lines;

use super::Proof;
use claim::Claim;
use game::Translated;
use grundy_automata::Logic;
use grundy_core::{
    Binary, Error, ErrorKind, Expr, Law, MILLISECOND, Meter, Numeration, Result, Rules, Var, attempt,
};

/// After giving up on more work than this, narrower parameters are not tried.
const RETRY: u64 = 50 * MILLISECOND;

/// What [`decide`] makes of a law.
#[derive(Clone, Debug)]
pub(crate) enum Decision {
    Proved(Proof),
    Refuted(Failure),
    /// Why not, as a clause: "automata cannot express `isqrt(n)`".
    Undecided(String),
}

/// Proves or refutes `law`, for all values of the parameters that it or the rules still mention, and that meet `conditions`.
///
/// Running out of work or memory is `Undecided`; only the clock and cancelling are errors.
pub(crate) fn decide(rules: &Rules, law: &Law, conditions: &[Expr], meter: &Meter) -> Result<Decision> {
    if law.is_outcome() && rules.splits() {
        let why = "a move leaves several parts, and who wins each does not decide their sum";
        return Ok(Decision::Undecided(why.to_owned()));
    }
    match Claim::new(rules, law) {
        Ok(claim) => in_some_system(claim.systems(), meter, |logic| narrowing(&claim, conditions, logic)),
        Err(error) => undecided(error, meter),
    }
}

/// Like [`decide`], for rules whose values a theorem has given: the rules need not be within reach of automata.
pub(crate) fn compare(rules: &Rules, law: &Law, known: &Proof, meter: &Meter) -> Result<Decision> {
    match Claim::new(rules, law) {
        Ok(claim) => {
            let systems =
                known.law().automaton().map_or_else(|| claim.systems(), |own| vec![own.numeration()]);
            in_some_system(systems, meter, |logic| claim.compare(known, logic))
        }
        Err(error) => undecided(error, meter),
    }
}

/// The first decision that is one, or else what the likeliest system left open.
fn in_some_system(
    systems: Vec<Numeration>,
    meter: &Meter,
    decide: impl Fn(Logic) -> Result<Decision>,
) -> Result<Decision> {
    let mut first = None;
    for numeration in systems {
        match decide(Logic { numeration, meter }).or_else(|error| undecided(error, meter))? {
            Decision::Undecided(why) => first = first.or(Some(why)),
            decision => return Ok(decision),
        }
    }
    Ok(Decision::Undecided(first.unwrap_or_default()))
}

fn narrowing(claim: &Claim, conditions: &[Expr], logic: Logic) -> Result<Decision> {
    // Rules are often written with no thought of parameters below 0, or below 1.
    let floors = if claim.symbolic.is_empty() { &[][..] } else { &[0, 1] };
    let (start, vacuous) = (logic.meter.spent(), Decision::Undecided("no position is legal".to_owned()));
    let mut result = under(claim, conditions.to_vec(), logic).transpose().unwrap_or(Ok(vacuous));
    for &floor in floors {
        let bounds =
            claim.symbolic.iter().map(|&param| Expr::from(Var::Param(param)).binary(Binary::Ge, floor));
        match &result {
            Ok(Decision::Proved(_)) => break,
            Err(_) if logic.meter.spent() - start > RETRY => break,
            _ => {
                result = under(claim, conditions.iter().cloned().chain(bounds).collect(), logic)
                    .transpose()
                    .unwrap_or(result)
            }
        }
    }
    result
}

/// Decides the claim for the parameters that meet `conditions`. `None` if they leave no position legal.
fn under(claim: &Claim, conditions: Vec<Expr>, logic: Logic) -> Result<Option<Decision>> {
    let game = Translated::new(claim.rules, &conditions, logic)?;
    if game.legal.is_empty() {
        return Ok(None);
    }
    let legal = game.legal.clone();
    let whole = || Ok(claim.equation(game, &legal, &conditions)?.map(|evidence| vec![(evidence, None)]));
    let cases = match claim.with_long_period().map(|formula| claim.by_windows(formula, &conditions, 0, logic))
    {
        // A divisor with a few small values needs no window.
        Some(Err(error)) if error.is_inconclusive() => attempt(whole())?.ok_or(error)?,
        Some(cases) => cases?,
        None => whole()?,
    };
    let (evidence, windows): (Vec<_>, Vec<_>) = match cases {
        Ok(cases) => cases.into_iter().unzip(),
        Err(decision) => return Ok(Some(decision)),
    };
    Ok(evidence.last().map(|evidence| {
        let (reason, argument) = claim.argue(evidence, &conditions, windows.into_iter().flatten().collect());
        Decision::Proved(Proof { conditions, ..Proof::new(claim.law.clone(), reason, argument) })
    }))
}

fn undecided(error: Error, meter: &Meter) -> Result<Decision> {
    Ok(Decision::Undecided(match error.kind() {
        ErrorKind::Timeout | ErrorKind::Cancelled => return Err(error),
        _ if meter.remaining() == 0 => "the automata need more work than is allowed".to_owned(),
        _ => error.message().to_owned(),
    }))
}
