//! "There is": the subset construction.

use super::table::{ALWAYS, FIRST, Frontier, Level, NEVER, State, Table, VOID, lookup_cost};
use super::{Relation, Track, padding};
use grundy_core::{Meter, Result};

/// The words before the members in the key of a subset: its level, and the mask of the signs while they are read.
const HEAD: usize = 2;

/// For each state, a bit for each number of places that may follow it. The last bits stand for a cycle of longer ones.
type Lengths = u32;

/// The lengths at which each state accepts whatever the other tracks hold, with hidden digits that are chosen as they are read,
/// and the mask of all lengths. A subset whose members cover that accepts everything, however its other members go on.
fn sure_lengths(table: &Table, hidden: usize, meter: &Meter) -> Result<(Vec<Lengths>, Lengths)> {
    let mut by_level = Vec::from_iter(
        (FIRST as usize..table.len()).filter(|&state| usize::from(table.levels[state]) >= table.tracks),
    );
    by_level.sort_by_key(|&state| std::cmp::Reverse(table.levels[state]));
    let mut sure = vec![0; table.len()];
    sure[ALWAYS as usize] = Lengths::MAX;
    // Bit r of a state within a place is for r more places after that one.
    by_level.iter().for_each(|&state| sure[state] = table.accepts[state].into());
    for length in 0..Lengths::BITS - 1 {
        meter.tick((by_level.len() * (6 + 2 * table.radix)) as u64)?;
        for &state in &by_level {
            let mut next = table
                .row(state as State)
                .iter()
                .filter(|&&next| next != VOID)
                .map(|&next| sure[next as usize] >> length & 1 == 1);
            let level = table.levels[state];
            let is_sure =
                if table.track(level) == hidden { next.any(|sure| sure) } else { next.all(|sure| sure) };
            sure[state] |= Lengths::from(is_sure) << (length + u32::from(table.may_end(level)));
        }
        // Each length follows from the one before, so once they repeat they go round.
        let ends = by_level.iter().rev().take_while(|&&state| table.may_end(table.levels[state]));
        let differs = ends.fold(0, |differs, &state| {
            differs | if sure[state] >> (length + 1) & 1 == 1 { !sure[state] } else { sure[state] }
        });
        let all = Lengths::MAX >> (Lengths::BITS - 1 - length);
        if differs & all != all {
            return Ok((sure, all));
        }
    }
    Ok((sure.iter().enumerate().map(|(state, _)| Lengths::from(state == ALWAYS as usize)).collect(), 1))
}

/// A set of states of one level, and of sinks, on its way through a table.
struct Subset<'t> {
    table: &'t Table,
    members: Vec<State>,
    earlier: Vec<State>,
    /// A state is a member if its stamp is the latest.
    stamps: Vec<u64>,
    stamp: u64,
    work: usize,
}

impl Subset<'_> {
    fn reset(&mut self, members: &[State]) {
        self.members.clear();
        self.members.extend_from_slice(members);
    }

    /// Reads a digit, or with `None` any that can stand there.
    #[inline]
    fn read(&mut self, digit: Option<u8>) {
        std::mem::swap(&mut self.members, &mut self.earlier);
        self.members.clear();
        self.stamp += 1;
        self.stamps[NEVER as usize] = self.stamp;
        if digit.is_none() {
            self.stamps[VOID as usize] = self.stamp;
        }
        let digits = digit.map_or(0..self.table.radix, |digit| usize::from(digit)..usize::from(digit) + 1);
        self.work += 5 + self.earlier.len() * (3 + digits.len());
        for &state in &self.earlier {
            for &next in &self.table.row(state)[digits.clone()] {
                if std::mem::replace(&mut self.stamps[next as usize], self.stamp) != self.stamp {
                    self.members.push(next);
                }
            }
        }
    }

    /// Adds whatever can be reached by reading `letter` again and again.
    fn close(&mut self, letter: &[Option<u8>]) {
        let mut all = rustc_hash::FxHashSet::default();
        loop {
            self.members.retain(|&state| all.insert(state));
            if self.members.is_empty() {
                return self.members.extend(all);
            }
            self.work += 30 * self.members.len();
            letter.iter().for_each(|&digit| self.read(digit));
        }
    }

    /// The sink that it amounts to, if it does.
    fn sink(&self) -> Option<State> {
        let sink = self.members.iter().copied().filter(|&state| state <= VOID).max();
        sink.or(self.members.is_empty().then_some(NEVER))
    }
}

impl Relation {
    /// "There is a value of `track` such that …"
    pub fn project(&self, track: Track, meter: &Meter) -> Result<Relation> {
        let Ok(hidden) = self.tracks.binary_search(&track) else { return Ok(self.clone()) };
        let (logic, source) = (self.logic(meter), &*self.table);
        let tracks: Vec<Track> = self.tracks.iter().copied().filter(|&other| other != track).collect();
        if tracks.is_empty() || [NEVER, ALWAYS].contains(&source.start) {
            return logic.constant(!self.is_empty());
        }
        let (mut table, mut known, mut bytes) =
            (logic.table(tracks.len())?, Frontier::<Box<[State]>>::new(), 0);
        let (members, earlier, stamps) = (Vec::new(), Vec::new(), vec![0; source.len()]);
        let mut subset = Subset { table: source, members, earlier, stamps, stamp: 0, work: 0 };
        let (sure, lengths) = sure_lengths(source, hidden, meter)?;
        let (mut from, mut key, mut row) = (Vec::new(), Vec::new(), Vec::new());
        table.start = known.number([0, 0, source.start].into());
        while let Some(next) = known.next(&mut table, bytes)? {
            let (level, signs) = (next[0] as Level, next[1]);
            let (place, after, is_sign) =
                (table.track(level), table.after(level), usize::from(level) < tracks.len());
            let accepts = next[HEAD..].iter().any(|&state| source.accepts(state));
            subset.reset(&next[HEAD..]);
            if place == hidden {
                subset.read(None);
            }
            from.clone_from(&subset.members);
            for digit in 0..table.radix as u8 {
                subset.reset(&from);
                subset.read(Some(digit));
                if hidden == tracks.len() && table.may_end(after) && subset.sink().is_none() {
                    subset.read(None);
                }
                let mut signs =
                    signs | State::from(is_sign && padding(&self.numeration, digit) == 1) << place;
                if is_sign && table.may_end(after) && subset.sink().is_none() {
                    // The erased number may be longer than the others, which are then padded.
                    let mut letter = Vec::from_iter((0..tracks.len()).map(|i| Some((signs >> i & 1) as u8)));
                    letter.insert(hidden, None);
                    subset.close(&letter);
                    signs = 0;
                }
                let is_sure = || {
                    subset.members.iter().fold(0, |all, &state| all | sure[state as usize]) & lengths
                        == lengths
                };
                row.push(subset.sink().or_else(|| is_sure().then_some(ALWAYS)).unwrap_or_else(|| {
                    let size = subset.members.len();
                    subset.work += 2 * lookup_cost(bytes / 32) + size * (3 + 2 * size.ilog2() as usize);
                    subset.members.sort_unstable();
                    key.clear();
                    key.extend([after.into(), signs].iter().chain(&subset.members));
                    known.find(&key[..]).unwrap_or_else(|| {
                        bytes += 16 + 4 * key.len();
                        known.number(key[..].into())
                    })
                }));
            }
            table.push(level, accepts, row.drain(..));
            meter.tick(60 + std::mem::take(&mut subset.work) as u64)?;
        }
        logic.minimal(tracks, table)
    }
}
