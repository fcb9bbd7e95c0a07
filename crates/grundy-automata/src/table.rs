//! Transition tables, and building one within the budget.
//!
//! A state reads one digit of one track, so a table grows with the number of tracks and not with a power of it.
//!
//! Outside a base, some words of digits are no number. Every table keeps to this: from each state on, either the digits of
//! a track no longer matter, or a digit that cannot stand there leads to [`VOID`] at once. So a word that is accepted or
//! rejected could be mended into a number without changing that, and `not` and "there is" need no test of their own.

use std::hash::Hash;

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

use grundy_core::{Error, Lease, Meter, Result};

pub(super) type State = u32;

/// Rejects whatever follows.
pub(super) const NEVER: State = 0;
/// Accepts whatever follows.
pub(super) const ALWAYS: State = 1;
/// What has been read is no tuple of numbers.
pub(super) const VOID: State = 2;
/// The number of the first state that is none of those three sinks, which every table has.
pub(super) const FIRST: State = 3;

/// The signs of so many tracks are a mask, and their digits an array.
pub(super) const MAX_TRACKS: usize = 16;
/// One construction's share of memory, for each digit. Those that have needed more have not been seen to finish.
const MAX_BYTES: usize = 48 << 20;

/// What a state reads. With k tracks, the first k levels are their signs and the next k their digits, again and again.
pub(super) type Level = u8;

pub(super) struct Table {
    pub(super) tracks: usize,
    pub(super) radix: usize,
    pub(super) start: State,
    pub(super) next: Vec<State>,
    pub(super) levels: Vec<Level>,
    /// A word can end only before the digit of the first track.
    pub(super) accepts: Vec<bool>,
    pub(super) lease: Lease,
}

pub(super) fn too_large() -> Error {
    Error::no_answer("the automata grow too large")
}

/// The work of a look-up among so many keys. A hash table that outgrows the cache is several times slower.
pub(super) fn lookup_cost(keys: usize) -> usize {
    if keys < 1 << 15 { 15 } else { 50 }
}

impl Table {
    /// A table of the sinks alone.
    pub(super) fn new(tracks: usize, radix: usize, meter: &Meter) -> Result<Table> {
        if tracks > MAX_TRACKS {
            return Err(Error::no_answer(format!("it ties more than {MAX_TRACKS} numbers together")));
        }
        meter.tick(1500)?;
        let next = (0..FIRST).flat_map(|sink| std::iter::repeat_n(sink, radix)).collect();
        let (levels, accepts) = (vec![0; FIRST as usize], vec![false, true, false]);
        Ok(Table { tracks, radix, start: NEVER, next, levels, accepts, lease: meter.lease(0)? })
    }

    pub(super) fn len(&self) -> usize {
        self.accepts.len()
    }

    #[inline]
    pub(super) fn row(&self, state: State) -> &[State] {
        &self.next[state as usize * self.radix..][..self.radix]
    }

    #[inline]
    pub(super) fn accepts(&self, state: State) -> bool {
        self.accepts[state as usize]
    }

    /// The place among the tracks of the one that a level reads.
    #[inline]
    pub(super) fn track(&self, level: Level) -> usize {
        let level = usize::from(level);
        if level < self.tracks { level } else { level - self.tracks }
    }

    #[inline]
    pub(super) fn after(&self, level: Level) -> Level {
        if usize::from(level) + 1 < 2 * self.tracks { level + 1 } else { self.tracks as Level }
    }

    /// Whether a word can end before this level.
    #[inline]
    pub(super) fn may_end(&self, level: Level) -> bool {
        usize::from(level) == self.tracks
    }

    /// Adds the next state.
    #[inline]
    pub(super) fn push(&mut self, level: Level, accepts: bool, row: impl IntoIterator<Item = State>) {
        self.next.extend(row);
        self.levels.push(level);
        self.accepts.push(accepts && self.may_end(level));
    }

    /// Claims room for `states` rows and their minimisation, and for `more` bytes that name them.
    pub(super) fn claim(&mut self, states: usize, more: usize) -> Result<()> {
        let bytes = states * (12 * self.radix + 48) + more;
        if bytes / self.radix > MAX_BYTES { Err(too_large()) } else { self.lease.resize(bytes as u64) }
    }
}

/// The states of an automaton under construction, numbered as they are met.
pub(super) struct Frontier<K> {
    keys: IndexSet<K, FxBuildHasher>,
}

impl<K: Hash + Eq> Frontier<K> {
    pub(super) fn new() -> Self {
        Frontier { keys: Default::default() }
    }

    #[inline]
    pub(super) fn number(&mut self, key: K) -> State {
        FIRST + self.keys.insert_full(key).0 as State
    }

    #[inline]
    pub(super) fn find(&self, key: &(impl Hash + Equivalent<K> + ?Sized)) -> Option<State> {
        self.keys.get_index_of(key).map(|index| FIRST + index as State)
    }

    /// The first state that `table` has no row for. `more` is the bytes that the keys point to.
    #[inline]
    pub(super) fn next(&self, table: &mut Table, more: usize) -> Result<Option<&K>> {
        if table.len().is_multiple_of(128) {
            table.claim(self.keys.len(), more + self.keys.len() * size_of::<K>())?;
        }
        Ok(self.keys.get_index(table.len() - FIRST as usize))
    }
}
