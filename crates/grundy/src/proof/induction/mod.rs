//! Proof by induction: in a game that ends, only g satisfies the mex equation at every position.
//!
//! The rules and the law are translated to automata, which decide whether the equation fails anywhere.
//! `docs/proofs.md` lists what can be translated.

mod argument;
mod bit_counts;
mod conditions;
mod ending;
mod equation;
mod failure;
mod moves;
mod numbers;
mod recurrence;
#[cfg(test)]
mod tests;
mod translator;

pub(crate) use failure::Failure;

use super::Proof;
use crate::budget::Meter;
use crate::error::Result;
use crate::lang::{Expr, Node, Rules, Var};
use crate::law::Law;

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
    let undecided = |reason: &str| Ok(Decision::Undecided(reason.to_owned()));
    let formula = match law {
        _ if rules.misere => return undecided("the mex equation is about normal play"),
        Law::Outcome(_) if rules.splits() => {
            return undecided("a move leaves several parts, and who wins each does not decide their sum");
        }
        Law::Periodic(_) if rules.arity() != 1 => {
            return undecided("a period is about positions of one number");
        }
        Law::Periodic(period) => period.listed(),
        Law::Values { formula, .. } | Law::Outcome(formula) => formula.clone(),
    };
    let mut symbolic = Vec::new();
    let mut note = |expr: &Expr| {
        expr.walk(&mut |expr| {
            if let Node::Var(Var::Param(param)) = expr.node() {
                symbolic.push(*param);
            }
        });
    };
    rules.for_each_expr(&mut note);
    note(&formula.expr);
    symbolic.sort_unstable();
    symbolic.dedup();
    let claim = equation::Claim { rules, law, formula, symbolic };
    // Rules are often written with no thought of parameters below 0, or below 1.
    let floors = if claim.symbolic.is_empty() { &[None][..] } else { &[None, Some(0), Some(1)] };
    let mut decision = Decision::Undecided(String::new());
    for &floor in floors {
        decision = match claim.decide(floor, meter) {
            Ok(proved @ Decision::Proved(_)) => return Ok(proved),
            Ok(decision) => decision,
            Err(error) if !error.is_setback() && error.kind() != crate::ErrorKind::Input => {
                return Err(error);
            }
            Err(_) if meter.remaining() == 0 => {
                return undecided("the automata need more work than is allowed");
            }
            Err(error) => return undecided(error.message()),
        };
    }
    Ok(decision)
}
