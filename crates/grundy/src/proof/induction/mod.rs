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
mod moves;
mod numbers;
mod recurrence;
mod termination;
#[cfg(test)]
mod tests;
mod translator;

pub(crate) use failure::Failure;

use super::Proof;
use claim::Claim;
use grundy_core::{Error, ErrorKind, Law, MILLISECOND, Meter, Result, Rules};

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

/// Proves or refutes `law`, for all values of the parameters that it or the rules still mention.
///
/// Running out of work or memory is `Undecided`; only the clock and cancelling are errors.
pub(crate) fn decide(rules: &Rules, law: &Law, meter: &Meter) -> Result<Decision> {
    if law.is_outcome() && rules.splits() {
        let why = "a move leaves several parts, and who wins each does not decide their sum";
        return Ok(Decision::Undecided(why.to_owned()));
    }
    Claim::new(rules, law).and_then(|claim| narrowing(&claim, meter)).or_else(|error| undecided(error, meter))
}

fn narrowing(claim: &Claim, meter: &Meter) -> Result<Decision> {
    // Rules are often written with no thought of parameters below 0, or below 1.
    let floors = if claim.symbolic.is_empty() { &[][..] } else { &[0, 1] };
    let (start, vacuous) = (meter.spent(), Decision::Undecided("no position is legal".to_owned()));
    let mut result = claim.decide(None, meter).transpose().unwrap_or(Ok(vacuous));
    for &floor in floors {
        match &result {
            Ok(Decision::Proved(_)) => break,
            Err(_) if meter.spent() - start > RETRY => break,
            _ => result = claim.decide(Some(floor), meter).transpose().unwrap_or(result),
        }
    }
    result
}

/// Like [`decide`], for rules whose values a theorem has given: the rules need not be within reach of automata.
pub(crate) fn compare(rules: &Rules, law: &Law, known: &Proof, meter: &Meter) -> Result<Decision> {
    Claim::new(rules, law)
        .and_then(|claim| claim.compare(known, meter))
        .or_else(|error| undecided(error, meter))
}

fn undecided(error: Error, meter: &Meter) -> Result<Decision> {
    Ok(Decision::Undecided(match error.kind() {
        ErrorKind::Timeout | ErrorKind::Cancelled => return Err(error),
        _ if meter.remaining() == 0 => "the automata need more work than is allowed".to_owned(),
        _ => error.message().to_owned(),
    }))
}
