//! Counting the members of a finite relation, as paths through its automaton.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::table::{MAX_TRACKS, NEVER, State, VOID};
use super::{Relation, Sum, Track, padding};
use grundy_core::{Error, Int, Meter, Result};

/// The transforms of ranges have some thousands of different entries. One that has more doubles with each bit.
const MAX_ENTRIES: usize = 1 << 16;

/// How many members there are, and what their weights add up to.
type Total = (Int, Int);

/// For each state, with the sign and the context of each track: the prefixes that lead there.
type Prefixes = Vec<((State, [(u8, u8); MAX_TRACKS]), Total)>;

/// A relation whose members are weighed by a sum of its tracks.
struct Walk<'w> {
    relation: &'w Relation,
    weight: &'w Sum,
    bits: u64,
    meter: &'w Meter,
}

/// `None` for the signs, and then the weight of each digit, from the highest.
fn places(relation: &Relation, bound: &Int) -> Vec<Option<Int>> {
    let weights = relation.numeration.weights().take_while(|place| place <= bound);
    let mut places = Vec::from_iter(weights.map(Some).chain([None]));
    places.reverse();
    places
}

impl Walk<'_> {
    fn start(&self) -> Prefixes {
        vec![((self.relation.table.start, [(0, 0); MAX_TRACKS]), (Int::ONE, self.weight.constant.clone()))]
    }

    fn bytes(&self, prefixes: &Prefixes) -> u64 {
        (200 + self.bits * self.relation.tracks.len() as u64 / 2) * prefixes.len() as u64
    }

    /// Reads a digit of each track. A digit 1 of `negated` counts against, and each state gives way to its `stand_in`.
    fn read(
        &self,
        prefixes: &Prefixes,
        place: Option<&Int>,
        negated: Option<Track>,
        stand_in: impl Fn(State) -> State,
    ) -> Result<Prefixes> {
        let (Relation { numeration, tracks, table }, mut reached) = (self.relation, prefixes.clone());
        for (at, track) in tracks.iter().enumerate() {
            let (factor, mut longer) = (self.weight.without(track).0, FxHashMap::<_, Total>::default());
            self.meter.tick(
                (150 + self.bits * tracks.len() as u64) * (reached.len() * numeration.radix()) as u64,
            )?;
            let _lease = self.meter.lease(self.bytes(&reached) * numeration.radix() as u64)?;
            for ((state, read), (count, sum)) in reached {
                for (digit, &next) in (0..).zip(table.row(state)) {
                    let (mut read, (sign, context)) = (read, read[at]);
                    // A negative number is -1, less what its digits say.
                    let added = match (place, numeration.after(context.into(), digit)) {
                        (None, _) if digit < 2 => {
                            read[at].0 = digit;
                            Int::small(-i64::from(digit))
                        }
                        (Some(place), Some(context)) => {
                            read[at].1 = context as u8;
                            place * (i64::from(digit ^ padding(numeration, sign)) * (1 - 2 * i64::from(sign)))
                        }
                        _ => continue,
                    };
                    let next = if at + 1 == tracks.len() { stand_in(next) } else { next };
                    if ![NEVER, VOID].contains(&next) {
                        let by = if digit == 1 && negated == Some(*track) { -1 } else { 1 };
                        let (all, total) = longer.entry((next, read)).or_default();
                        (*all, *total) =
                            (&*all + &count * by, &*total + (&sum + added * &factor * &count) * by);
                    }
                }
            }
            reached = longer.into_iter().filter(|(_, total)| *total != Total::default()).collect();
        }
        reached.sort_unstable_by_key(|own| own.0);
        Ok(reached)
    }

    fn total(&self, prefixes: &Prefixes) -> Total {
        let accepted = prefixes.iter().filter(|((state, _), _)| self.relation.table.accepts(*state));
        accepted.fold(Total::default(), |(all, total), (_, (count, sum))| (all + count, total + sum))
    }

    /// For each number of places that are left, and each state, the first state that accepts the same words of that length.
    fn stand_ins(&self, places: usize) -> Result<Vec<Vec<State>>> {
        let (table, width) = (&self.relation.table, self.relation.tracks.len());
        let by_row = |row: &dyn Fn(State) -> Vec<State>| {
            let mut first = FxHashMap::default();
            Vec::from_iter((0..table.len() as State).map(|state| *first.entry(row(state)).or_insert(state)))
        };
        let mut all = vec![by_row(&|state| vec![table.accepts(state).into()])];
        for left in 1..places {
            self.meter.tick(100 * (width * table.len()) as u64)?;
            let earlier = |later: Vec<State>, _| {
                by_row(&|state| table.row(state).iter().map(|&next| later[next as usize]).collect())
            };
            all.push((0..width).fold(all[left - 1].clone(), earlier));
        }
        Ok(all)
    }
}

impl Relation {
    /// The least and the greatest value of `sum` on the members, if it has both.
    pub fn extremes(&self, sum: &Sum, meter: &Meter) -> Result<Option<[Int; 2]>> {
        Ok(self.least(sum, meter)?.zip(self.least(&sum.times(-1), meter)?).map(|(low, high)| [low, -high]))
    }

    /// How many members there are, and what `weight` adds up to over them. No member may have a number beyond ±`bound`,
    /// and `weight` no track that it does not read.
    pub fn count(&self, weight: &Sum, bound: &Int, meter: &Meter) -> Result<Total> {
        let walk = Walk { relation: self, weight, bits: bound.bits(), meter };
        let read = |prefixes, place: &Option<Int>| walk.read(&prefixes, place.as_ref(), None, |state| state);
        Ok(walk.total(&places(self, bound).iter().try_fold(walk.start(), read)?))
    }

    /// The Walsh–Hadamard transforms of some binary relations with their weights, by the natural number on `track`.
    /// Each entry has a total for each relation, and comes with the number of places that have it. The first is that
    /// of place 0, which is the plain [`Relation::count`].
    pub fn transforms(
        relations: &[(Relation, Sum)],
        track: Track,
        bound: &Int,
        meter: &Meter,
    ) -> Result<Vec<(Vec<Total>, Int)>> {
        let Some(places) = relations.first().map(|own| places(&own.0, bound)) else { return Ok(Vec::new()) };
        let bits = bound.bits();
        let walks =
            Vec::from_iter(relations.iter().map(|(relation, weight)| Walk { relation, weight, bits, meter }));
        let states: usize = relations.iter().map(|own| own.0.states()).sum();
        let (_stand_ins, mut lease) = (meter.lease(4 * (states * places.len()) as u64)?, meter.lease(0)?);
        let stand_ins = walks.iter().map(|walk| walk.stand_ins(places.len())).collect::<Result<Vec<_>>>()?;
        let (mut entries, mut held) = (vec![(Vec::from_iter(walks.iter().map(Walk::start)), Int::ONE)], 0);
        for (place, left) in places.iter().zip((0..places.len()).rev()) {
            let (mut longer, mut bytes) = (IndexMap::<_, Int, FxBuildHasher>::default(), 0);
            for (prefixes, times) in &entries {
                for negated in [None].into_iter().chain(place.as_ref().map(|_| Some(track))) {
                    let read = |(at, walk): (usize, &Walk)| {
                        walk.read(&prefixes[at], place.as_ref(), negated, |state| {
                            stand_ins[at][left][state as usize]
                        })
                    };
                    let entry: Vec<Prefixes> = walks.iter().enumerate().map(read).collect::<Result<_>>()?;
                    bytes += walks.iter().zip(&entry).map(|(walk, own)| 100 + walk.bytes(own)).sum::<u64>();
                    lease.resize(held + bytes)?;
                    let own = longer.entry(entry).or_default();
                    *own = &*own + times;
                }
            }
            if longer.len() > MAX_ENTRIES {
                return Err(Error::no_answer("the transform of the values has too many different entries"));
            }
            (entries, held) = (longer.into_iter().collect(), bytes);
        }
        let totals =
            |prefixes: &[Prefixes]| walks.iter().zip(prefixes).map(|(walk, own)| walk.total(own)).collect();
        Ok(entries.into_iter().map(|(prefixes, times)| (totals(&prefixes), times)).collect())
    }
}
