//! A sample of the turns of a rule, where there are too many to list.

use super::probes::random_below;
use grundy_core::eval::Members;
use grundy_core::{Clause, GO_ON, Int, Meter, Result, STOP, Scope};

/// Calls `turn` with the locals of up to about `count` turns of `clauses`: those at the ends of each loop,
/// and some between.
pub(super) fn sample(
    clauses: &[Clause],
    scope: Scope,
    locals: &mut [Int],
    count: usize,
    rng: &mut fastrand::Rng,
    turn: &mut dyn FnMut(&mut [Int]) -> Result<()>,
) -> Result<()> {
    let Some((clause, inner)) = clauses.split_first() else { return turn(locals) };
    let here = scope.with_locals(locals);
    match clause {
        Clause::If(condition) if !here.holds(condition)? => return Ok(()),
        Clause::If(_) => {}
        Clause::Let(local, value) => locals[*local] = here.value(value)?,
        Clause::For(local, set) | Clause::Take(local, set) => {
            let loops =
                clauses.iter().filter(|clause| matches!(clause, Clause::For(..) | Clause::Take(..))).count();
            let share = ((count as f64).powf(1.0 / loops as f64) as usize).max(3);
            let limit = matches!(clause, Clause::Take(..)).then(|| &scope.position[0]);
            let members = some_members(&here.members(set)?, limit, share, rng, scope.meter)?;
            for member in members.iter().filter(|member| limit.is_none() || member.is_positive()) {
                locals[*local] = member.clone();
                sample(inner, scope, locals, count / members.len(), rng, turn)?;
            }
            return Ok(());
        }
    }
    sample(inner, scope, locals, count, rng, turn)
}

fn some_members(
    members: &Members,
    limit: Option<&Int>,
    count: usize,
    rng: &mut fastrand::Rng,
    meter: &Meter,
) -> Result<Vec<Int>> {
    match members {
        Members::Upto(set, bound) => {
            return some_members(set, Some(limit.map_or(bound, |limit| limit.min(bound))), count, rng, meter);
        }
        Members::Except(set, excluded) => {
            let mut kept = Vec::new();
            for member in some_members(set, limit, count, rng, meter)? {
                kept.extend((!excluded.contains(&member, meter)?).then_some(member));
            }
            return Ok(kept);
        }
        _ => {}
    }
    let mut chosen = Vec::new();
    let is_dense = matches!(members, Members::Range { .. } | Members::Named(_));
    let walk = members.each(limit, meter, &mut |member| {
        chosen.push(member);
        Ok(if is_dense && chosen.len() > count / 3 { STOP } else { GO_ON })
    })?;
    if walk.is_continue() {
        rng.shuffle(&mut chosen);
        chosen.truncate(count);
        return Ok(chosen);
    }
    let (Some(first), Some(last)) = (chosen.first().cloned(), members.greatest(limit, meter)?) else {
        return Ok(chosen);
    };
    let (span, mut top) = (&last - &first + 1, Some(last));
    for turn in 0..2 * count / 3 {
        let bound = if turn % 2 == 0 { top.clone() } else { Some(&first + random_below(&span, rng)) };
        let member = bound.map(|bound| members.greatest(Some(&bound), meter)).transpose()?.flatten();
        if turn % 2 == 0 {
            top = member.as_ref().map(|member| member - 1);
        }
        chosen.extend(member);
    }
    Ok(chosen)
}
