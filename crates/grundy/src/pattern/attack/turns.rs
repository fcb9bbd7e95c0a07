//! A sample of the turns of a rule, where there are too many to list.

use super::probes::random_below;
use grundy_core::eval::{Flow, Members};
use grundy_core::{Clause, GO_ON, Int, Meter, Result, STOP, Scope, Set};

/// Calls `turn` with the scope of up to about `count` turns of `clauses`: those at the ends of each loop over
/// numbers, and some between. Of a list it takes the first entries.
pub(super) fn sample(
    clauses: &[Clause],
    scope: &Scope,
    count: usize,
    rng: &mut fastrand::Rng,
    turn: &mut dyn FnMut(&Scope) -> Result<Flow>,
) -> Result<()> {
    let Some((clause, inner)) = clauses.split_first() else { return turn(scope).map(drop) };
    let loops = clauses.iter().filter_map(Clause::set).count();
    let share = ((count as f64).powf(1.0 / loops as f64) as usize).max(3);
    let (Some(local), Some(set)) = (clause.local(), clause.set().filter(|set| !matches!(set, Set::Of(_))))
    else {
        let (mut taken, count) = (0, if clause.set().is_some() { count / share } else { count });
        let walk = scope.turns(&clauses[..1], &mut |scope| {
            taken += 1;
            sample(inner, scope, count, rng, turn).map(|()| if taken < share { GO_ON } else { STOP })
        });
        return walk.map(drop);
    };
    let limit = matches!(clause, Clause::Take(..)).then(|| &scope.position[0]);
    let members = some_members(&scope.members(set)?, limit, share, rng, scope.meter)?;
    let mut chosen = members.iter().filter(|member| limit.is_none() || member.is_positive());
    chosen.try_for_each(|member| {
        scope.with(local, member.into(), |scope| sample(inner, scope, count / members.len(), rng, turn))
    })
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
