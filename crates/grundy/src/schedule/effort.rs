//! A deterministic estimate of what a search would cost.

use rustc_hash::FxHashSet;

use grundy_core::{ErrorKind, GO_ON, Int, MILLISECOND, Meter, Mover, Position, Result, Rules, STOP, attempt};
use grundy_kernels::table::options_at;

/// The work of listing one option, which a search does twice.
const PER_OPTION: f64 = 180.0;
/// The work of the estimate, and how far down it follows play. Both are far less than the searches that it may save.
const PROBING: u64 = 20 * MILLISECOND;
const PROBED_MOVES: usize = 48;
/// Fewer moves say too little of the way down.
const LEAST_MOVES: usize = 3;
/// The options of one position that stand for all of them.
const LISTED_OPTIONS: usize = 300;
/// An option with more parts ends the probe, which should take no memory to speak of.
const MOST_PARTS: usize = 1 << 14;

/// A search that is estimated above this would run for hours.
pub(super) const HOPELESS: f64 = 1e13;

pub(crate) fn is_hopeless(rules: &Rules, start: &Position, meter: &Meter) -> Result<bool> {
    Ok(start.iter().any(|number| number.bits() > 16) && of_search(rules, start, meter)? > HOPELESS)
}

/// Whether a search would take longer than most laws do to find. From small numbers it is not worth estimating.
pub(crate) fn is_long(rules: &Rules, start: &Position, meter: &Meter) -> Result<bool> {
    Ok(start.iter().any(|number| number.bits() > 7) && of_search(rules, start, meter)? > super::MOMENT as f64)
}

/// Roughly the least work that a search from `start` takes: the positions on the slowest way down, or
/// one step down, times the options of each. It errs low where moves raise numbers.
pub(super) fn of_search(rules: &Rules, start: &Position, meter: &Meter) -> Result<f64> {
    let size = |position: &Position| position.iter().fold(Int::ZERO, |sum, number| sum + number);
    let own = options_at(rules, start, meter).max(1.0);
    let mut options = own;
    let probe = meter.within(PROBING, |meter| {
        let mut parts = some_parts(rules, start, meter)?;
        parts.sort_by_key(size);
        let below = parts
            .get(parts.len() / 2)
            .map_or(0.0, |part| parts.len() as f64 * options_at(rules, part, meter));
        options = own.max(below);
        for moves in 1..=PROBED_MOVES {
            let Some(at) = parts.into_iter().max_by_key(size) else {
                options = own.max(below);
                break;
            };
            // For as long as the descent goes on, it is taken to go on as it began.
            let (fall, height) = ((size(start) - size(&at)).to_f64(), size(start).to_f64());
            if moves >= LEAST_MOVES {
                options = own.max(below).max(if fall > 0.0 {
                    moves as f64 * height / fall * own / 2.0
                } else {
                    0.0
                });
            }
            parts = some_parts(rules, &at, meter)?;
        }
        Ok(())
    });
    // Rules that fail on the way are for the search itself to report.
    match probe {
        Err(error) if error.kind() == ErrorKind::Input => Ok(PER_OPTION * own),
        probe => attempt(probe).map(|_| PER_OPTION * options),
    }
}

fn some_parts(rules: &Rules, position: &Position, meter: &Meter) -> Result<Vec<Position>> {
    let (mut seen, mut listed) = (FxHashSet::default(), 0);
    let walk = Mover::new(rules, meter).at_most(MOST_PARTS).for_each(position, &mut |parts| {
        seen.extend(parts.iter().take(LISTED_OPTIONS).map(|part| part.position.clone()));
        listed += 1;
        Ok(if listed < LISTED_OPTIONS { GO_ON } else { STOP })
    });
    walk.map(|_| seen.into_iter().collect())
}
