//! Laws that are automata, in whichever system of digits fits. Nothing here is trusted: only the prover makes one a law.

mod draft;
mod learn;
mod systems;

use super::table::Point;
use super::{Aim, Sample};
use grundy_core::{Claim, Int, Law, MILLISECOND, Meter, Numeration, Result, attempt};

/// The work for a system that the sample points to, for any other, and for all together.
const LIKELY_WORK: u64 = 150 * MILLISECOND;
const SYSTEM_WORK: u64 = 20 * MILLISECOND;
const WORK: u64 = 400 * MILLISECOND;
/// The prover takes the values one at a time, and more than these are hardly ever all that there are.
const MAX_VALUE: u32 = 63;
/// About so many marked positions are tried before the prover is troubled.
const CHECKED: usize = 20_000;

/// Automata that fit the sample, the likeliest first. Each is learnt only when it is asked for.
pub(super) fn propose<'s>(sample: &'s Sample, meter: &'s Meter) -> impl Iterator<Item = Result<Law>> + 's {
    let (is_bounded, mut left) = (sample.marked.iter().all(|&(_, value)| value <= MAX_VALUE), WORK);
    let half = sample.halved();
    let (likely, others) = systems::candidates(sample);
    // Each try is a system, and whether to learn from the whole sample. That risks an automaton that only fits by chance.
    let tries = likely
        .iter()
        .map(|&system| (system, true, false))
        .chain(likely.iter().map(|&system| (system, true, true)));
    let tries = Vec::from_iter(tries.chain(others.into_iter().map(|system| (system, false, false))));
    tries.into_iter().filter(move |_| is_bounded).filter_map(move |(system, is_likely, is_whole)| {
        let (start, work) = (meter.spent(), left.min(if is_likely { LIKELY_WORK } else { SYSTEM_WORK }));
        let fitted = (work > 0).then(|| {
            attempt(
                meter.within(work, |meter| fit(if is_whole { sample } else { &half }, sample, system, meter)),
            )
        })?;
        left = left.saturating_sub(meter.spent() - start);
        fitted.map(Option::flatten).transpose()
    })
}

fn fit(half: &Sample, sample: &Sample, system: Numeration, meter: &Meter) -> Result<Option<Law>> {
    let Some(draft) = learn::learn(half, system, meter)? else { return Ok(None) };
    let Some(law) = draft.finish(sample.aim == Aim::Outcomes, meter)?.map(Law::from) else { return Ok(None) };
    let mut claim = Claim::new(&law, &[]);
    // Beside a marked position is where a wrong automaton would mark one too many.
    let step = sample.marked.len().div_ceil(CHECKED).max(1);
    for (point, _) in sample.marked.iter().rev().step_by(step) {
        for shift in [0, 1] {
            let point: Point =
                point.iter().enumerate().map(|(i, x)| x + if i == 0 { shift } else { 0 }).collect();
            let Some(value) = sample.get(&point).filter(|&value| value <= MAX_VALUE) else { continue };
            let claimed = claim.value(&Vec::from_iter(point.iter().map(|&x| Int::from(x))), meter)?;
            if claimed != i64::from(value) {
                return Ok(None);
            }
        }
    }
    Ok(Some(law))
}
