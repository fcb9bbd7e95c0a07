//! Merging the states that do the same with every word.

use rustc_hash::FxHashMap;

use super::table::{ALWAYS, FIRST, NEVER, State, Table, lookup_cost};
use grundy_core::{Meter, Result};

/// The states that lead to each, the sinks included.
struct Predecessors {
    starts: Vec<u32>,
    sources: Vec<State>,
}

impl Predecessors {
    fn new(table: &Table) -> Predecessors {
        let edges = || {
            (FIRST..table.len() as State)
                .flat_map(|from| table.row(from).chunk_by(State::eq).map(move |run| (from, run[0] as usize)))
        };
        let mut starts = vec![0; table.len() + 1];
        edges().for_each(|(_, to)| starts[to] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut sources = vec![NEVER; starts[table.len()] as usize];
        edges().for_each(|(from, to)| {
            starts[to] -= 1;
            sources[starts[to] as usize] = from;
        });
        Predecessors { starts, sources }
    }

    #[inline]
    fn of(&self, state: State) -> &[State] {
        &self.sources[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }
}

impl Table {
    /// For each state, whether some word from it is accepted, or if `verdict` is false, rejected.
    fn can_give(&self, verdict: bool, before: &Predecessors) -> Vec<bool> {
        let gives = |state: usize| match state as State {
            ..FIRST => state as State == if verdict { ALWAYS } else { NEVER },
            _ => self.may_end(self.levels[state]) && self.accepts[state] == verdict,
        };
        let mut can = Vec::from_iter((0..self.len()).map(gives));
        let mut found = Vec::from_iter((0..self.len() as State).filter(|&state| can[state as usize]));
        while let Some(state) = found.pop() {
            let sources = before.of(state).iter();
            found.extend(sources.filter(|&&source| !std::mem::replace(&mut can[source as usize], true)));
        }
        can
    }

    /// A class for each state. A sink is its own class, and that of the states that can give only its verdict.
    ///
    /// This is Moore's refinement, a level at a time, but a round looks only at the states with a successor that has
    /// moved to a new class. They differ from the rest of their class, which keeps its number.
    fn classes(&self, meter: &Meter) -> Result<Vec<State>> {
        meter.tick((6 * self.next.len() + 30 * self.len()) as u64)?;
        let before = Predecessors::new(self);
        let [can_accept, can_reject] = [true, false].map(|verdict| self.can_give(verdict, &before));
        let first = |state: usize| match state as State {
            sink @ ..FIRST => sink,
            _ if !can_accept[state] => NEVER,
            _ if !can_reject[state] => ALWAYS,
            _ => FIRST + 2 * State::from(self.levels[state]) + State::from(self.accepts[state]),
        };
        let mut class = Vec::from_iter((0..self.len()).map(first));
        // How many states of each class the round leaves alone.
        let mut staying = vec![0u32; FIRST as usize + 4 * self.tracks];
        let mut is_open = Vec::from_iter(class.iter().map(|&class| class >= FIRST));
        let mut open = vec![Vec::new(); 2 * self.tracks];
        for state in (0..self.len()).filter(|&state| is_open[state]) {
            open[usize::from(self.levels[state])].push(state as State);
        }
        let (mut signatures, mut moved, mut level) = (Vec::new(), Vec::new(), open.len());
        while let Some(next) = (self.tracks..level)
            .rfind(|&next| !open[next].is_empty())
            .or_else(|| (0..open.len()).rfind(|&next| !open[next].is_empty()))
        {
            level = next;
            let round = &mut open[level];
            meter.tick(100 + (round.len() * (3 * self.radix + 15 + lookup_cost(round.len()))) as u64)?;
            signatures.clear();
            for &state in &*round {
                signatures.push(class[state as usize]);
                signatures.extend(self.row(state).iter().map(|&next| class[next as usize]));
            }
            let mut found = FxHashMap::default();
            found.reserve(round.len() / 2);
            for (state, signature) in round.drain(..).zip(signatures.chunks(self.radix + 1)) {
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
                moved.extend((new != old).then_some(state));
            }
            // What leads to a state that is like no sink is like none itself.
            for &source in moved.drain(..).flat_map(|state| before.of(state)) {
                if !std::mem::replace(&mut is_open[source as usize], true) {
                    staying[class[source as usize] as usize] -= 1;
                    open[usize::from(self.levels[source as usize])].push(source);
                }
            }
        }
        Ok(class)
    }

    /// The table with one state for each class, numbered by first appearance.
    pub(super) fn minimised(mut self, meter: &Meter) -> Result<Table> {
        let class = self.classes(meter)?;
        let count = class.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut number, mut kept) = (vec![State::MAX; count], Vec::new());
        for (state, &class) in class.iter().enumerate() {
            if number[class as usize] == State::MAX {
                number[class as usize] = kept.len() as State;
                kept.push(state);
            }
        }
        let renumbered = |&state: &State| number[class[state as usize] as usize];
        let mut next = Vec::with_capacity(kept.len() * self.radix);
        kept.iter().for_each(|&state| next.extend(self.row(state as State).iter().map(renumbered)));
        self.accepts = kept.iter().map(|&state| self.accepts[state]).collect();
        self.levels = kept.iter().map(|&state| self.levels[state]).collect();
        (self.next, self.start) = (next, renumbered(&self.start));
        self.lease.resize(4 * self.next.len() as u64)?;
        Ok(self)
    }
}
