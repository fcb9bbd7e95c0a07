//! Transition tables: building one within the budget, and minimising it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::budget::{Lease, Meter};
use crate::error::{Error, Result};

pub(super) type State = u32;

/// Reads the signs. Nothing leads back to it, and the empty word stands for no number.
pub(super) const START: State = 0;
/// Rejects whatever follows.
pub(super) const NEVER: State = 1;
/// Accepts whatever follows.
pub(super) const ALWAYS: State = 2;
/// The number of the first state that is none of those three, which every table has.
pub(super) const FIRST: State = 3;

/// A row has a cell for each letter, so each track doubles it.
const MAX_TRACKS: usize = 16;
/// One construction's share of memory. Those that have needed more have not been seen to finish.
const MAX_BYTES: usize = 96 << 20;

/// A complete deterministic automaton.
pub(super) struct Table {
    pub(super) letters: usize,
    next: Vec<State>,
    accepts: Vec<bool>,
    lease: Lease,
}

pub(super) fn too_large() -> Error {
    Error::no_answer("the automata grow too large")
}

impl Table {
    /// A table with no rows yet.
    pub(super) fn new(tracks: usize, meter: &Meter) -> Result<Table> {
        if tracks > MAX_TRACKS {
            return Err(Error::no_answer(format!("it ties more than {MAX_TRACKS} numbers together")));
        }
        meter.tick(1500 + (20 << tracks))?;
        Ok(Table { letters: 1 << tracks, next: Vec::new(), accepts: Vec::new(), lease: meter.lease(0)? })
    }

    pub(super) fn len(&self) -> usize {
        self.accepts.len()
    }

    #[inline]
    pub(super) fn row(&self, state: State) -> &[State] {
        &self.next[state as usize * self.letters..][..self.letters]
    }

    #[inline]
    pub(super) fn accepts(&self, state: State) -> bool {
        self.accepts[state as usize]
    }

    /// Adds the next state. After the start come the two sinks, by themselves.
    pub(super) fn push(&mut self, accepts: bool, row: impl IntoIterator<Item = State>) {
        self.next.extend(row);
        self.accepts.push(accepts);
        if self.len() == 1 {
            self.accepts = vec![false, false, true];
            self.next
                .extend([NEVER, ALWAYS].iter().flat_map(|&sink| std::iter::repeat_n(sink, self.letters)));
        }
    }

    /// Claims room for `states` rows and their minimisation, and for `more` bytes that name them.
    pub(super) fn claim(&mut self, states: usize, more: usize) -> Result<()> {
        let bytes = states * (12 * self.letters + 64) + more;
        if bytes > MAX_BYTES { Err(too_large()) } else { self.lease.resize(bytes as u64) }
    }

    /// Merges the states that accept the same words (Moore), and numbers them by first appearance.
    pub(super) fn minimised(mut self, meter: &Meter) -> Result<Table> {
        let states = self.len();
        let mut class: Vec<State> =
            self.accepts.iter().map(|&yes| if yes { ALWAYS } else { NEVER }).collect();
        class[0] = START;
        let mut classes = FIRST;
        // A state that is alone in its class is settled.
        let mut open: Vec<State> = (1..states as State).collect();
        let mut signatures = Vec::with_capacity(states * (self.letters + 1));
        loop {
            meter.tick(200 + (open.len() * (2 * self.letters + 30)) as u64)?;
            signatures.clear();
            for &state in &open {
                signatures.push(class[state as usize]);
                signatures.extend(self.row(state).iter().map(|&next| class[next as usize]));
            }
            let before = classes;
            let mut sizes = vec![0u32; states];
            let mut found =
                FxHashMap::with_capacity_and_hasher(open.len().min(2 * before as usize), <_>::default());
            for (&state, signature) in open.iter().zip(signatures.chunks(self.letters + 1)) {
                let new = match found.entry(signature) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) if sizes[signature[0] as usize] == 0 => *entry.insert(signature[0]),
                    Entry::Vacant(entry) => {
                        classes += 1;
                        *entry.insert(classes - 1)
                    }
                };
                class[state as usize] = new;
                sizes[new as usize] += 1;
            }
            if classes == before {
                break;
            }
            open.retain(|&state| sizes[class[state as usize] as usize] > 1);
        }
        let (mut number, mut kept) = (vec![State::MAX; classes as usize], Vec::new());
        for state in 0..states {
            if number[class[state] as usize] == State::MAX {
                number[class[state] as usize] = kept.len() as State;
                kept.push(state as State);
            }
        }
        let mut next = Vec::with_capacity(kept.len() * self.letters);
        for &state in &kept {
            next.extend(self.row(state).iter().map(|&to| number[class[to as usize] as usize]));
        }
        self.accepts = kept.iter().map(|&state| self.accepts(state)).collect();
        self.next = next;
        self.lease.resize(4 * self.next.len() as u64)?;
        Ok(self)
    }
}

/// The states of an automaton under construction, numbered as they are met.
pub(super) struct Frontier<K> {
    keys: indexmap::IndexSet<K, rustc_hash::FxBuildHasher>,
}

impl<K: std::hash::Hash + Eq> Frontier<K> {
    pub(super) fn new() -> Self {
        Frontier { keys: Default::default() }
    }

    #[inline]
    pub(super) fn number(&mut self, key: K) -> State {
        FIRST + self.keys.insert_full(key).0 as State
    }

    #[inline]
    pub(super) fn find<Q: std::hash::Hash + indexmap::Equivalent<K> + ?Sized>(
        &self,
        key: &Q,
    ) -> Option<State> {
        self.keys.get_index_of(key).map(|index| FIRST + index as State)
    }

    /// The first state that `table` has no row for. `more` is the bytes that the keys point to.
    pub(super) fn next(&self, table: &mut Table, more: usize) -> Result<Option<&K>> {
        if table.len() % 64 == FIRST as usize || table.letters > 256 {
            table.claim(self.keys.len(), more + self.keys.len() * size_of::<K>())?;
        }
        Ok(self.keys.get_index(table.len() - FIRST as usize))
    }
}
