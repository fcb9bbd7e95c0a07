//! The far positions where a law claims a loss, or another rare value.
//!
//! Nearly every position drawn at random wins, and a wrong law says so too. Its rare claims are what can refute it.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::Attack;
use super::probes::{Prober, with};
use grundy_core::{Claim, Int, Meter, Position, Result, Scope, attempt};

/// How many positions of a line are read. From a table of 100 by 100, it reaches a loss at 40 times the other number.
const LINE: i64 = 4096;
/// A law that is wrong at one loss in twenty is caught on so many lines, 998 times in 1000.
const LINES: usize = 128;
/// A line with more losses than this shows that they are not rare, so the rest of it is not read.
const COMMON: usize = 32;

/// Reads the law along lines beyond the table for about `work`, by turns near it and through `probes`.
pub(super) fn rare(
    attack: &Attack,
    prober: &mut Prober,
    probes: &[Position],
    work: u64,
) -> Result<Vec<Position>> {
    let (mut claim, mut found, table) = (Claim::new(attack.law, &[]), IndexSet::new(), prober.table);
    let (open, meter) = (table.open(), prober.meter);
    let scan = |meter: &Meter| {
        for (turn, &axis) in open.iter().cycle().take(LINES).enumerate() {
            let mut near = |axis: usize| {
                let side = table.sides[axis];
                // A line has no other number to set it apart, so it starts at a random place.
                prober.rng.usize(match open.len() {
                    _ if table.closed[axis] => 0..side,
                    1 => side..8 * side,
                    _ => 0..4 * side,
                })
            };
            let base: Position = match probes.get(turn).filter(|_| turn % 5 == 4) {
                Some(far) => far.clone(),
                None => (0..table.arity()).map(&mut near).collect(),
            };
            let first = (&base[axis] - LINE / 2).max(Int::ZERO);
            let (mut losses, mut others) = (Vec::new(), BTreeMap::new());
            for position in (0..LINE).map(|step| with(&base, axis, &first + step)) {
                let is_claimed = Scope::new(&position, &[], meter).all_hold(attack.conditions)?;
                match if is_claimed { claim.try_value(&position, meter)? } else { None } {
                    Some(value) if value.is_zero() => losses.push(position),
                    Some(value) if !attack.law.is_outcome() => {
                        meter.tick(100)?;
                        others.entry(value).or_insert((0, position)).0 += 1;
                    }
                    _ => {}
                }
                if losses.len() > COMMON {
                    break;
                }
            }
            // The last loss may move to an earlier one, and the win before it has the fewest ways to win.
            let before = losses.last().map(|last| with(last, axis, &last[axis] - 1));
            found.extend(losses.pop().into_iter().chain(before.filter(|_| turn % 4 == 0)));
            found.extend(others.into_values().min_by_key(|rarest| rarest.0).map(|rarest| rarest.1));
        }
        Ok(())
    };
    attempt(meter.within(work, scan))?;
    prober.keep_far(found.into_iter())
}
