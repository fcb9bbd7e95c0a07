//! Transition tables: building one within the budget, and minimising it.

use std::hash::Hash;

use indexmap::{Equivalent, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use grundy_core::{Error, Lease, Meter, Result};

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

/// The work of a look-up among so many keys. A hash table that outgrows the cache is several times slower.
pub(super) fn lookup_cost(keys: usize) -> usize {
    if keys < 1 << 15 { 15 } else { 60 }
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
        let bytes = states * (14 * self.letters + 80) + more;
        if bytes > MAX_BYTES { Err(too_large()) } else { self.lease.resize(bytes as u64) }
    }

    /// For each state but the sinks, where its predecessors start in the second list.
    fn predecessors(&self) -> (Vec<u32>, Vec<State>) {
        let edges = |visit: &mut dyn FnMut(State, usize)| {
            let mut last_from = vec![START; self.len()];
            for from in FIRST..self.len() as State {
                for &to in self.row(from) {
                    if to >= FIRST && std::mem::replace(&mut last_from[to as usize], from) != from {
                        visit(from, to as usize);
                    }
                }
            }
        };
        let mut starts = vec![0; self.len() + 1];
        edges(&mut |_, to| starts[to] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut sources = vec![START; starts[self.len()] as usize];
        edges(&mut |from, to| {
            starts[to] -= 1;
            sources[starts[to] as usize] = from;
        });
        (starts, sources)
    }

    /// A class for each state, shared by those that accept the same words.
    ///
    /// This is Moore's refinement, but a round looks only at the states with a successor that the last round
    /// moved to a new class. They differ from the rest of their class, which keeps its number.
    fn classes(&self, meter: &Meter) -> Result<Vec<State>> {
        meter.tick(3 * self.next.len() as u64)?;
        let (starts, sources) = self.predecessors();
        let mut class: Vec<State> =
            self.accepts.iter().map(|&yes| if yes { ALWAYS } else { NEVER }).collect();
        class[0] = START;
        // How many states of each class the round leaves alone. The sinks come first, so they never move.
        let mut staying = vec![0u32; FIRST as usize];
        let mut open: Vec<State> = (1..self.len() as State).collect();
        let (mut is_open, mut signatures, mut moved) = (vec![false; self.len()], Vec::new(), Vec::new());
        while !open.is_empty() {
            meter.tick(200 + (open.len() * (3 * self.letters + 20 + lookup_cost(open.len()))) as u64)?;
            signatures.clear();
            signatures.reserve_exact(open.len() * (self.letters + 1));
            for &state in &open {
                signatures.push(class[state as usize]);
                signatures.extend(self.row(state).iter().map(|&next| class[next as usize]));
            }
            let mut found = FxHashMap::default();
            for (&state, signature) in open.iter().zip(signatures.chunks(self.letters + 1)) {
                let old = signature[0];
                let new = *found.entry(signature).or_insert_with(|| {
                    if staying[old as usize] == 0 {
                        return old;
                    }
                    staying.push(0);
                    staying.len() as State - 1
                });
                staying[new as usize] += 1;
                (class[state as usize], is_open[state as usize]) = (new, false);
                moved.extend((new != old).then_some(state as usize));
            }
            open.clear();
            for state in moved.drain(..) {
                for &source in &sources[starts[state] as usize..starts[state + 1] as usize] {
                    if !std::mem::replace(&mut is_open[source as usize], true) {
                        staying[class[source as usize] as usize] -= 1;
                        open.push(source);
                    }
                }
            }
        }
        Ok(class)
    }

    /// Merges the states that accept the same words, and numbers them by first appearance.
    pub(super) fn minimised(mut self, meter: &Meter) -> Result<Table> {
        let (states, class) = (self.len(), self.classes(meter)?);
        let (mut number, mut kept) = (vec![State::MAX; states], Vec::new());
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
    pub(super) fn next(&self, table: &mut Table, more: usize) -> Result<Option<&K>> {
        if table.len() % 64 == FIRST as usize || table.letters > 256 {
            table.claim(self.keys.len(), more + self.keys.len() * size_of::<K>())?;
        }
        Ok(self.keys.get_index(table.len() - FIRST as usize))
    }
}
