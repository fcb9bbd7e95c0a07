//! Counting the members of a finite relation, as paths through its automaton.

use rustc_hash::FxHashMap;

use super::table::{MAX_TRACKS, NEVER, VOID};
use super::{Relation, Sum, padding};
use grundy_core::{Int, Meter, Result};

impl Relation {
    /// The least and the greatest value of `sum` on the members, if it has both.
    pub fn extremes(&self, sum: &Sum, meter: &Meter) -> Result<Option<[Int; 2]>> {
        Ok(self.least(sum, meter)?.zip(self.least(&sum.times(-1), meter)?).map(|(low, high)| [low, -high]))
    }

    /// How many members there are, and what `weight` adds up to over them. No member may have a number beyond ±`bound`,
    /// and `weight` no track that it does not read.
    pub fn count(&self, weight: &Sum, bound: &Int, meter: &Meter) -> Result<(Int, Int)> {
        let (numeration, width) = (&self.numeration, self.tracks.len());
        let mut places = Vec::from_iter(numeration.weights().take_while(|place| place <= bound));
        places.reverse();
        let factors = Vec::from_iter(self.tracks.iter().map(|track| weight.without(track).0));
        // For each state, with the sign and the context of each track: the prefixes that lead there, and their weights.
        let mut reached = FxHashMap::from_iter([(
            (self.table.start, [(0u8, 0u8); MAX_TRACKS]),
            (Int::ONE, weight.constant.clone()),
        )]);
        let mut lease = meter.lease(0)?;
        for (place, track) in [None]
            .into_iter()
            .chain(places.iter().map(Some))
            .flat_map(|place| (0..width).map(move |track| (place, track)))
        {
            meter.tick((150 + bound.bits() * width as u64) * (reached.len() * numeration.radix()) as u64)?;
            lease.resize(
                (200 + bound.bits() * width as u64 / 2) * (reached.len() * numeration.radix()) as u64,
            )?;
            for ((state, tracks), (count, sum)) in std::mem::take(&mut reached) {
                for (digit, &next) in
                    (0..).zip(self.table.row(state)).filter(|(_, next)| ![NEVER, VOID].contains(next))
                {
                    let (mut tracks, (sign, context)) = (tracks, tracks[track]);
                    // A negative number is -1, less what its digits say.
                    let added = match (place, numeration.after(context.into(), digit)) {
                        (None, _) if digit < 2 => {
                            tracks[track].0 = digit;
                            Int::small(-i64::from(digit))
                        }
                        (Some(place), Some(context)) => {
                            tracks[track].1 = context as u8;
                            place * (i64::from(digit ^ padding(numeration, sign)) * (1 - 2 * i64::from(sign)))
                        }
                        _ => continue,
                    };
                    let (all, total): &mut (Int, Int) = reached.entry((next, tracks)).or_default();
                    (*all, *total) = (&*all + &count, &*total + &sum + added * &factors[track] * &count);
                }
            }
        }
        let accepted = reached.into_iter().filter(|((state, _), _)| self.table.accepts(*state));
        Ok(accepted.fold(Default::default(), |(all, total): (Int, Int), (_, (count, sum))| {
            (all + count, total + sum)
        }))
    }
}
