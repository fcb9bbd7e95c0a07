//! Not, and, or, and "there is".

use std::rc::Rc;

use super::table::{ALWAYS, FIRST, Frontier, NEVER, START, State, Table, lookup_cost};
use super::{Relation, Track, ascending, restrictions};
use grundy_core::{Meter, Result};

impl Relation {
    pub(super) fn minimal(tracks: Vec<Track>, table: Table, meter: &Meter) -> Result<Relation> {
        Ok(Relation { tracks, table: Rc::new(table.minimised(meter)?) })
    }

    /// Every assignment, or none.
    pub fn constant(holds: bool, meter: &Meter) -> Result<Relation> {
        let mut table = Table::new(0, meter)?;
        table.push(false, [if holds { ALWAYS } else { NEVER }]);
        Ok(Relation { tracks: Vec::new(), table: Rc::new(table) })
    }

    pub fn not(&self, meter: &Meter) -> Result<Relation> {
        let mut table = Table::new(self.tracks.len(), meter)?;
        table.claim(self.states() / 3, 0)?;
        meter.tick(2 * (self.states() * table.letters) as u64)?;
        let swap = |&next: &State| if next < FIRST { NEVER + ALWAYS - next } else { next };
        for state in [START].into_iter().chain(FIRST..self.states() as State) {
            table.push(!self.table.accepts(state), self.table.row(state).iter().map(swap));
        }
        Ok(Relation { tracks: self.tracks.clone(), table: Rc::new(table) })
    }

    pub fn and(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.product(other, |a, b| a && b, meter)
    }

    pub fn or(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.product(other, |a, b| a || b, meter)
    }

    pub fn and_not(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.product(other, |a, b| a && !b, meter)
    }

    pub fn xor(&self, other: &Relation, meter: &Meter) -> Result<Relation> {
        self.product(other, |a, b| a != b, meter)
    }

    fn product(&self, other: &Relation, join: fn(bool, bool) -> bool, meter: &Meter) -> Result<Relation> {
        let tracks = ascending(self.tracks.iter().chain(&other.tracks).copied());
        let mut table = Table::new(tracks.len(), meter)?;
        let (left, right) = (restrictions(&tracks, &self.tracks), restrictions(&tracks, &other.tracks));
        // The sink that a pair amounts to, if it does; any ordinary state counts as `FIRST` here.
        let answers = |state: usize| [state == ALWAYS as usize, state != NEVER as usize];
        let sinks: [[Option<State>; 4]; 4] = std::array::from_fn(|a| {
            std::array::from_fn(|b| {
                let all = answers(a).map(|a| answers(b).map(|b| join(a, b)));
                (all == [[all[0][0]; 2]; 2]).then_some(if all[0][0] { ALWAYS } else { NEVER })
            })
        });
        let mut pairs = Frontier::new();
        let mut pair = Some((START, START));
        while let Some((a, b)) = pair {
            let (from_a, from_b) = (self.table.row(a), other.table.row(b));
            let mut looked_up = 0;
            let row = left.iter().zip(&right).map(|(&x, &y)| {
                let (a, b) = (from_a[x], from_b[y]);
                sinks[a.min(FIRST) as usize][b.min(FIRST) as usize].unwrap_or_else(|| {
                    looked_up += 1;
                    pairs.number((a, b))
                })
            });
            table.push(join(self.table.accepts(a), other.table.accepts(b)), row);
            meter.tick((40 + 4 * table.letters + looked_up * lookup_cost(table.len())) as u64)?;
            pair = pairs.next(&mut table, 0)?.copied();
        }
        Relation::minimal(tracks, table, meter)
    }

    /// The same relation with each track moved to `target(track)`. Tracks that meet must be equal.
    pub fn rename(&self, target: impl Fn(Track) -> Track, meter: &Meter) -> Result<Relation> {
        let targets: Vec<Track> = self.tracks.iter().map(|&track| target(track)).collect();
        if targets.is_sorted_by(|a, b| a < b) {
            return Ok(Relation { tracks: targets, table: self.table.clone() });
        }
        Relation::of_table(&targets, &self.table, meter)
    }

    /// "There is a value of `track` such that …", by the subset construction.
    pub fn project(&self, track: Track, meter: &Meter) -> Result<Relation> {
        let Ok(place) = self.tracks.binary_search(&track) else { return Ok(self.clone()) };
        let tracks: Vec<Track> = self.tracks.iter().copied().filter(|&other| other != track).collect();
        let mut table = Table::new(tracks.len(), meter)?;
        let successors = |state: State, letter: usize| {
            let (row, low) = (self.table.row(state), letter & ((1 << place) - 1));
            let wide = (letter - low) << 1 | low;
            [row[wide], row[wide | 1 << place]]
        };
        // `NEVER` counts as a member from the start, so that it is never gathered.
        let is_member = (0..self.states() as State).map(|state| state == NEVER).collect();
        let mut subsets = Subsets { known: Frontier::new(), bytes: 0, members: Vec::new(), is_member };
        // The erased number may be longer than the others, whose signs are then read many times.
        let signs = (0..table.letters).map(|letter| {
            subsets.extend(successors(START, letter));
            let mut done = 0;
            while let Some(&state) = subsets.members.get(done) {
                subsets.extend(successors(state, letter));
                done += 1;
            }
            subsets.finish(meter)
        });
        let mut row = signs.collect::<Result<Vec<State>>>()?;
        table.push(false, row.drain(..));
        while let Some(subset) = subsets.known.next(&mut table, subsets.bytes)?.cloned() {
            meter.tick(100 + (table.letters * (4 + 5 * subset.len())) as u64)?;
            for letter in 0..table.letters {
                subset.iter().for_each(|&state| subsets.extend(successors(state, letter)));
                row.push(subsets.finish(meter)?);
            }
            table.push(subset.iter().any(|&state| self.table.accepts(state)), row.drain(..));
        }
        Relation::minimal(tracks, table, meter)
    }

    /// "There are values of the `hidden` tracks such that all of these hold."
    ///
    /// Each track is erased as soon as the relations that read it are joined, the cheapest first.
    pub fn exists(
        hidden: impl Fn(Track) -> bool,
        mut conjuncts: Vec<Relation>,
        meter: &Meter,
    ) -> Result<Relation> {
        loop {
            if conjuncts.iter().any(Relation::is_empty) {
                return Relation::constant(false, meter);
            }
            let readers = |track| conjuncts.iter().filter(move |relation| relation.tracks.contains(&track));
            let span = |track| ascending(readers(track).flat_map(|relation| relation.tracks.clone()));
            // The cells of the join, at worst.
            let cost = |&track: &Track| {
                let letters = 1usize << span(track).len().min(40);
                readers(track).fold(letters, |cells, relation| cells.saturating_mul(relation.states() - 2))
            };
            let all = ascending(conjuncts.iter().flat_map(|relation| relation.tracks.clone()));
            meter.tick(100 * (all.len() * conjuncts.len()) as u64)?;
            let Some(track) = all.into_iter().filter(|&track| hidden(track)).min_by_key(cost) else {
                return Relation::all(conjuncts, meter);
            };
            // Whatever reads no further track can only narrow the search.
            let span = span(track);
            let (joined, others) =
                conjuncts.into_iter().partition(|relation| relation.tracks.iter().all(|t| span.contains(t)));
            conjuncts = others;
            conjuncts.push(Relation::all(joined, meter)?.project(track, meter)?);
        }
    }

    pub fn all(mut conjuncts: Vec<Relation>, meter: &Meter) -> Result<Relation> {
        // The widest goes first: it ties the tracks together, where narrow ones would multiply.
        conjuncts.sort_by_key(|relation| (std::cmp::Reverse(relation.tracks.len()), relation.states()));
        let Some((first, rest)) = conjuncts.split_first() else { return Relation::constant(true, meter) };
        rest.iter().try_fold(first.clone(), |all, next| all.and(next, meter))
    }
}

/// The sets of states that a subset construction has met, and the one that it is gathering.
struct Subsets {
    known: Frontier<Box<[State]>>,
    bytes: usize,
    members: Vec<State>,
    is_member: Vec<bool>,
}

impl Subsets {
    #[inline]
    fn extend(&mut self, states: [State; 2]) {
        for state in states {
            if !std::mem::replace(&mut self.is_member[state as usize], true) {
                self.members.push(state);
            }
        }
    }

    /// The number of the gathered set.
    fn finish(&mut self, meter: &Meter) -> Result<State> {
        if self.members.is_empty() {
            return Ok(NEVER);
        }
        let size = self.members.len();
        meter.tick((3 * lookup_cost(self.bytes / 32) + size * (6 + 3 * size.ilog2() as usize)) as u64)?;
        let state = if self.is_member[ALWAYS as usize] {
            ALWAYS
        } else {
            self.members.sort_unstable();
            self.known.find(&self.members[..]).unwrap_or_else(|| {
                self.bytes += 16 + 4 * size;
                self.known.number(self.members[..].into())
            })
        };
        self.members.drain(..).for_each(|member| self.is_member[member as usize] = false);
        Ok(state)
    }
}
