//! The members of a family, one by one.

use std::sync::Arc;

use super::groups::{Group, Run};
use super::tally::{Census, Tally};
use super::transform;
use super::values::Values;
use grundy_core::{Error, GO_ON, Int, Meter, Mover, Part, Position, Result, Scope};

/// Members whose values are not known wait until they have so many parts, so that one table serves them all.
const BATCH: usize = 4096;
/// So many values show whether members share them.
const SAMPLE: usize = 1 << 16;
/// The memory of a part that waits.
const PART_BYTES: u64 = 200;

struct Listing<'l> {
    values: &'l mut Values,
    census: Census,
    is_winner_enough: bool,
    /// Whether it gives up if few members share a value.
    is_hasty: bool,
    /// Each with the positions that count towards its value, and its weight.
    waiting: Vec<(Vec<Position>, Int)>,
    waiting_parts: usize,
    meter: &'l Meter,
}

impl Listing<'_> {
    /// Says whether the member's value was known.
    #[inline]
    fn try_add(&mut self, positions: &[Position], weight: &Int) -> Result<bool> {
        let mut sum = Some(Int::ZERO);
        for position in positions {
            let Some(value) = self.values.get(position, self.is_winner_enough, self.meter)? else {
                return Ok(false);
            };
            sum = sum.zip(value).map(|(sum, value)| sum ^ value);
        }
        self.census.add(sum, &Tally::one(weight.clone()))?;
        let values = self.census.by_value.len();
        if self.is_hasty && values == SAMPLE && self.census.all.count < 4 * SAMPLE as i64 {
            return Err(Error::no_answer("most members have a value of their own"));
        }
        transform::need_room(values.max(1).ilog2() as usize).map(|()| true)
    }

    #[inline]
    fn add(&mut self, positions: &[Position], weight: Int) -> Result<()> {
        if !self.try_add(positions, &weight)? {
            self.waiting_parts += positions.len();
            self.waiting.push((positions.to_vec(), weight));
        }
        if self.waiting_parts >= BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let _lease = self.meter.lease(PART_BYTES * std::mem::take(&mut self.waiting_parts) as u64)?;
        let positions =
            Vec::from_iter(self.waiting.iter().flat_map(|(positions, _)| positions.iter().cloned()));
        if !positions.is_empty() {
            self.values.prepare(&positions, self.is_winner_enough, self.meter)?;
        }
        for (positions, weight) in std::mem::take(&mut self.waiting) {
            if !self.try_add(&positions, &weight)? {
                return Err(Error::no_answer("a member has not been solved"));
            }
        }
        Ok(())
    }

    /// From the top, so that the first table that is made holds all the heaps.
    fn run(&mut self, run: &Run, mover: &Mover) -> Result<()> {
        let mut heap = run.heap(&(run.len() - 1));
        while heap >= run.low {
            self.meter.tick(25)?;
            let position = Position::from(heap.clone());
            if mover.is_legal(&position)? {
                self.add(std::slice::from_ref(&position), run.weight(&heap))?;
            }
            heap = heap - &run.step;
        }
        Ok(())
    }
}

/// Calls `visit` with the parts and the weight of each member.
pub(super) fn each_member(
    group: &Group,
    scope: Scope,
    (mover, texts): (&Mover, &[Arc<str>; 2]),
    visit: &mut dyn FnMut(&[Part], Int) -> Result<()>,
) -> Result<()> {
    let (mut parts, mut lease, mut fault) = (Vec::new(), scope.meter.lease(0)?, None);
    let walk = scope.turns(&group.rule.clauses, &mut |scope| {
        parts.clear();
        scope.parts(&group.rule.parts, &mut |part| {
            parts.push(part);
            if parts.len() % BATCH == 0 {
                lease.resize(PART_BYTES * parts.len() as u64)
            } else {
                scope.meter.tick(30)
            }
        })?;
        // The errors from here on are about other texts than the family's.
        let member = mover.all_legal(&parts).and_then(|is_legal| match is_legal {
            true => visit(&parts, scope.value(&group.weight).map_err(|error| error.in_text(&texts[1]))?),
            false => Ok(()),
        });
        fault = member.err();
        Ok(if fault.is_some() { grundy_core::STOP } else { GO_ON })
    });
    walk.map_err(|error| error.in_text(&texts[0])).and(fault.map_or(Ok(()), Err))
}

pub(super) fn census(
    group: &Group,
    values: &mut Values,
    texts: &[Arc<str>; 2],
    only_zero: bool,
    is_hasty: bool,
    meter: &Meter,
) -> Result<Census> {
    let (rules, arguments) = (values.instance.rules.clone(), values.instance.arguments.clone());
    let (with_hot, cold) = (rules.with_hot(), Mover::new(&rules, meter));
    let (mover, is_lone) =
        (Mover::new(&with_hot, meter), matches!(&group.rule.parts[..], [only] if only.is_plain()));
    let (census, only_fickle) = (Census::new(only_zero, meter)?, values.only_fickle);
    let mut listing = Listing {
        values,
        census,
        is_winner_enough: only_zero && is_lone,
        is_hasty,
        waiting: Vec::new(),
        waiting_parts: 0,
        meter,
    };
    let mut positions = Vec::new();
    match group.run().filter(|_| rules.wins.is_none()) {
        Some(run) => listing.run(&run, &mover)?,
        None => {
            each_member(group, Scope::new(&[], &arguments, meter), (&mover, texts), &mut |parts, weight| {
                if rules.wins.is_some() && !cold.all_legal(parts)? {
                    return listing.census.add(None, &Tally::one(weight));
                }
                positions.clear();
                for part in parts.iter().filter(|part| part.copies.is_odd() || only_fickle) {
                    positions.extend(
                        std::iter::repeat_n(&part.position, 2 - usize::from(part.copies.is_odd())).cloned(),
                    );
                }
                listing.add(&positions, weight)
            })?
        }
    }
    listing.flush().map(|()| listing.census)
}
