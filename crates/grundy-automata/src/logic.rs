//! Not, and, or, and the order in which to erase tracks.

use std::rc::Rc;

use super::table::{ALWAYS, FIRST, Frontier, Level, NEVER, State, VOID, lookup_cost};
use super::{Logic, Relation, Track, ascending};
use grundy_core::{Error, Meter, Result};

impl Relation {
    pub fn not(&self, meter: &Meter) -> Result<Relation> {
        let mut table = self.logic(meter).table(self.tracks.len())?;
        table.claim(self.states() / 3, 0)?;
        meter.tick(2 * (self.states() * table.radix) as u64)?;
        let swap = |&next: &State| if next < VOID { NEVER + ALWAYS - next } else { next };
        for state in FIRST..self.states() as State {
            let level = self.table.levels[state as usize];
            table.push(level, !self.table.accepts(state), self.table.row(state).iter().map(swap));
        }
        table.start = swap(&self.table.start);
        Ok(Relation { table: Rc::new(table), ..self.clone() })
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
        if self.numeration != other.numeration {
            return Err(Error::no_answer("two automata read different digits"));
        }
        let (logic, tracks) =
            (self.logic(meter), ascending(self.tracks.iter().chain(&other.tracks).copied()));
        let mut table = logic.table(tracks.len())?;
        let reads =
            Vec::from_iter(tracks.iter().map(|track| [self, other].map(|r| r.tracks.contains(track))));
        // The sink that a pair amounts to, if it does; any ordinary state counts as `FIRST` here.
        let answers = |state: usize| [state == ALWAYS as usize, state != NEVER as usize];
        let sinks: [[Option<State>; 4]; 4] = std::array::from_fn(|a| {
            std::array::from_fn(|b| {
                let all = answers(a).map(|a| answers(b).map(|b| join(a, b)));
                let verdict = (all == [[all[0][0]; 2]; 2]).then_some(if all[0][0] { ALWAYS } else { NEVER });
                if [a, b].contains(&(VOID as usize)) { Some(VOID) } else { verdict }
            })
        });
        let number = |pairs: &mut Frontier<_>, a: State, b: State, level: Level| {
            let sink = sinks[a.min(FIRST) as usize][b.min(FIRST) as usize];
            sink.unwrap_or_else(|| pairs.number((u64::from(a) << 32 | u64::from(b), level)))
        };
        let mut pairs = Frontier::new();
        table.start = number(&mut pairs, self.table.start, other.table.start, 0);
        while let Some(&(pair, level)) = pairs.next(&mut table, 0)? {
            let (a, b, after) = ((pair >> 32) as State, pair as State, table.after(level));
            let ([a_reads, b_reads], mut last) = (reads[table.track(level)], ((VOID, VOID), VOID));
            let (from_a, from_b, mut looked_up) = (self.table.row(a), other.table.row(b), 0);
            let row = from_a.iter().zip(from_b).map(|(&to_a, &to_b)| {
                let to = (if a_reads { to_a } else { a }, if b_reads { to_b } else { b });
                if to != last.0 {
                    last = (to, number(&mut pairs, to.0, to.1, after));
                    looked_up += usize::from(last.1 >= FIRST);
                }
                last.1
            });
            table.push(level, join(self.table.accepts(a), other.table.accepts(b)), row);
            meter.tick((25 + 4 * table.radix + looked_up * lookup_cost(table.len())) as u64)?;
        }
        logic.minimal(tracks, table)
    }
}

impl Logic<'_> {
    /// "There are values of the `hidden` tracks such that all of these hold."
    ///
    /// Each track is erased as soon as the relations that read it are joined, the cheapest first.
    pub fn exists(self, hidden: impl Fn(Track) -> bool, mut conjuncts: Vec<Relation>) -> Result<Relation> {
        loop {
            if conjuncts.iter().any(Relation::is_empty) {
                return self.constant(false);
            }
            let readers = |track| conjuncts.iter().filter(move |relation| relation.tracks.contains(&track));
            let span = |track| ascending(readers(track).flat_map(|relation| relation.tracks.clone()));
            // The fewest tracks, and then the fewest states at worst. Of equals the first is taken, and that is a loop's
            // variable: what it leads to says sooner that the rest of a word no longer matters.
            let cost = |&track: &Track| {
                let span = span(track);
                let joined =
                    conjuncts.iter().filter(|relation| relation.tracks.iter().all(|t| span.contains(t)));
                let states =
                    |relation: &Relation| relation.states() / relation.tracks.len().max(1).pow(2) + 1;
                (span.len(), joined.map(states).fold(1, usize::saturating_mul))
            };
            let all = ascending(conjuncts.iter().flat_map(|relation| relation.tracks.clone()));
            self.meter.tick(100 * (all.len() * conjuncts.len()) as u64)?;
            let Some(track) = all.into_iter().filter(|&track| hidden(track)).min_by_key(cost) else {
                return self.all(conjuncts);
            };
            // Whatever reads no further track can only narrow the search.
            let span = span(track);
            let (joined, others) =
                conjuncts.into_iter().partition(|relation| relation.tracks.iter().all(|t| span.contains(t)));
            conjuncts = others;
            conjuncts.push(self.all(joined)?.project(track, self.meter)?);
        }
    }

    pub fn all(self, mut conjuncts: Vec<Relation>) -> Result<Relation> {
        // The widest goes first: it ties the tracks together, where narrow ones would multiply.
        conjuncts.sort_by_key(|relation| (std::cmp::Reverse(relation.tracks.len()), relation.states()));
        let Some((first, rest)) = conjuncts.split_first() else { return self.constant(true) };
        rest.iter().try_fold(first.clone(), |all, next| all.and(next, self.meter))
    }

    pub fn any(self, relations: impl IntoIterator<Item = Result<Relation>>) -> Result<Relation> {
        let mut relations = relations.into_iter();
        let first = relations.next().unwrap_or_else(|| self.constant(false))?;
        relations.try_fold(first, |any, next| any.or(&next?, self.meter))
    }
}
