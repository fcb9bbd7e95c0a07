//! The mex equation at one position, with the law's own values for the options.

use rustc_hash::FxHashSet;

use super::Attack;
use super::probes::random_below;
use super::turns::sample;
use grundy_core::eval::Parts;
use grundy_core::law::Query;
use grundy_core::{Claim, Error, GO_ON, Int, Mover, Part, Position, Result, STOP, Scope, Set, attempt};
use grundy_kernels::table::turns_of;

/// How many options are tried where they cannot all be listed.
const SAMPLED: usize = 90;

/// How a law fails at a position.
#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    /// This option has the position's own value, or is a loss as the position is.
    Repeated(Vec<Part>),
    /// No option has this smaller value, or none is a loss.
    Missing(Int),
    /// The value is below 0.
    Negative,
    /// The formula has no value there, or at an option.
    Undefined(Error),
}

pub(super) enum Reading {
    Holds,
    /// No fault showed in a sample of the options.
    Sampled,
    Fails(Flaw),
}

/// Tests `law` at a legal position, on all the options of each rule that has at most `most`.
pub(super) fn read(attack: &Attack, scope: Scope, most: f64, rng: &mut fastrand::Rng) -> Result<Reading> {
    let (&Attack { rules, law, conditions, .. }, Scope { position, meter, .. }) = (attack, scope);
    let (mut claim, mover) = (Claim::new(law, &[]), Mover::new(rules, meter));
    let is_outcome = law.is_outcome();
    let is_claimed = |position: &[Int]| Scope::new(position, &[], meter).all_hold(conditions);
    let mut value = |position: &[Int]| match is_claimed(position)?.then(|| claim.value(position, meter)) {
        None => Ok(Err(Flaw::Undefined(Error::input("a move leaves the positions that the law is about")))),
        Some(Err(error)) if error.kind() == crate::ErrorKind::Input => Ok(Err(Flaw::Undefined(error))),
        Some(other) => other.map(Ok),
    };
    let claimed = match value(position)? {
        Ok(claimed) if claimed.is_negative() => return Ok(Reading::Fails(Flaw::Negative)),
        Ok(claimed) => claimed,
        Err(flaw) => return Ok(Reading::Fails(flaw)),
    };
    let (mut seen, mut flaw, mut is_whole) = (FxHashSet::default(), None, true);
    let mut visit = |parts: &[Part]| {
        let (mut sum, mut nonzero) = (Int::ZERO, 0);
        for part in parts.iter().filter(|part| part.copies.is_odd()) {
            match value(&part.position)? {
                Ok(value) => (nonzero, sum) = (nonzero + usize::from(!value.is_zero()), sum ^ value),
                Err(undefined) => flaw = Some(undefined),
            }
        }
        meter.tick(40)?;
        // Who wins each of two winning parts does not say who wins their sum.
        if is_outcome && nonzero > 1 {
            is_whole = false;
        } else if sum == claimed && !(is_outcome && claimed == 1) {
            flaw.get_or_insert_with(|| Flaw::Repeated(parts.to_vec()));
        } else if sum < claimed {
            seen.insert(sum);
        }
        let is_settled = is_outcome && !seen.is_empty();
        Ok(if flaw.is_some() || is_settled { STOP } else { GO_ON })
    };
    meter.tick(3000)?;
    let (mut parts, mut is_listed) = (Parts::default(), true);
    for rule in &rules.rules {
        let turn = &mut |scope: &Scope| {
            mover.parts(rule, scope, &mut parts)?;
            if mover.all_legal(&parts)? { visit(&parts) } else { Ok(GO_ON) }
        };
        if turns_of(rule, position, meter) > most {
            is_listed = false;
            sample(&rule.clauses, &scope, SAMPLED, rng, turn)?;
        } else if mover.turns(rule, &rule.clauses, &scope, turn)?.is_break() {
            break;
        }
    }
    let missing = (0..).map(Int::small).find(|value| !seen.contains(value)).filter(|least| *least < claimed);
    Ok(match (flaw, missing) {
        (Some(flaw), _) => Reading::Fails(flaw),
        (None, Some(missing)) if is_listed && is_whole => Reading::Fails(Flaw::Missing(missing)),
        (None, None) if is_listed && is_whole || is_outcome && claimed == 1 => Reading::Holds,
        _ => Reading::Sampled,
    })
}

/// Tests a law at a position with too many options to list, by bisecting for one with its own value and
/// for ones with a few smaller values. Each bisection may take `work`. An option that is lost goes to `lost`.
pub(super) fn bisect(
    &Attack { rules, law, meter, .. }: &Attack,
    position: &Position,
    work: u64,
    rng: &mut fastrand::Rng,
    lost: &mut dyn FnMut(&Position),
) -> Result<Option<Flaw>> {
    let claimed = meter.within(work, |meter| Claim::new(law, &[]).try_value(position, meter))?;
    let Some(claimed) = claimed else { return Ok(None) };
    let is_outcome = law.is_outcome();
    let mut wanted = vec![Int::ZERO];
    if claimed.is_positive() && !is_outcome {
        wanted.extend([claimed.clone(), &claimed - 1, random_below(&claimed, rng)]);
    }
    for wanted in Set::ascending(wanted).iter() {
        let mut found = None;
        let walk = attempt(meter.within(work, |meter| {
            law.options_with(Query { rules, scope: Scope::new(position, &[], meter), wanted }, &mut |parts| {
                found = Some(parts.to_vec());
                Ok(STOP)
            })
        }))?;
        match found {
            Some(parts) if *wanted == claimed => return Ok(Some(Flaw::Repeated(parts))),
            Some(parts) if wanted.is_zero() && parts.len() == 1 => lost(&parts[0].position),
            None if *wanted < claimed && walk.is_some() && !(is_outcome && rules.splits()) => {
                return Ok(Some(Flaw::Missing(wanted.clone())));
            }
            _ => {}
        }
    }
    Ok(None)
}
