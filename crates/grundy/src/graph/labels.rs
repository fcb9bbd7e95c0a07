//! Generalised Grundy values (Smith; Fraenkel and Yesha).
//!
//! A depth-first search gives the mex to every vertex from which no cycle can be reached, in O(V + E).
//! The rest are labelled in rounds: round m finds all the vertices of value m. A vertex is still in
//! play in round m only if it has options of every lower value, and a round reads each of its edges once.
//! So a vertex with d options costs O(d · min(d, g + 1)), where g < √(2E) is the largest finite value.

use super::{Adjacency, Graph};
use grundy_core::text::excerpt;
use grundy_core::{Error, Meter, Mex, Result};
use grundy_kernels::search::spell_cycle;

const INFINITE: u32 = u32::MAX;
const NOBODY: u32 = u32::MAX;

/// The value of every vertex.
pub(crate) struct Labels {
    values: Vec<u32>,
    /// Empty for an acyclic graph.
    ranks: Vec<u32>,
    #[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only a picture's legend says it"))]
    pub(crate) misere: bool,
}

impl Labels {
    /// The value, if it is finite.
    #[inline]
    pub(crate) fn get(&self, vertex: u32) -> Option<u32> {
        Some(self.values[vertex as usize]).filter(|&value| value != INFINITE)
    }

    /// 0 where no cycle can be reached; otherwise the place in the order of labelling, with the infinite last.
    pub(crate) fn rank(&self, vertex: u32) -> u32 {
        self.ranks.get(vertex as usize).copied().unwrap_or(0)
    }

    pub(crate) fn is_acyclic(&self) -> bool {
        self.ranks.is_empty()
    }
}

impl Graph {
    /// The labels, which are computed once.
    pub(crate) fn labels(&self, meter: &Meter) -> Result<&Labels> {
        self.labels_under(false, meter)
    }

    /// In misère play, which needs an acyclic graph, a vertex with no option has the value 1.
    pub(super) fn labels_under(&self, misere: bool, meter: &Meter) -> Result<&Labels> {
        let cache = &self.0.labels[usize::from(misere)];
        if let Some(labels) = cache.get() {
            return Ok(labels);
        }
        let _lease = meter.lease(self.bytes() + 4 * self.vertex_count() as u64)?;
        let mut values = vec![INFINITE; self.vertex_count()];
        let mut mex = Mex::default();
        self.postorder(self.vertices(), meter, |vertex| {
            for &option in self.successors(vertex) {
                match values[option as usize] {
                    INFINITE => return mex.clear(),
                    value => mex.insert(value),
                }
            }
            values[vertex as usize] =
                if self.successors(vertex).is_empty() { misere.into() } else { mex.take() };
        })?;
        let loopy = values.iter().position(|&value| value == INFINITE);
        if let Some(vertex) = loopy.filter(|_| misere) {
            self.need_an_end(vertex as u32, meter)?;
        }
        let labels = match loopy {
            Some(_) => self.label_loopy(values, meter)?,
            None => Labels { values, ranks: Vec::new(), misere },
        };
        Ok(cache.get_or_init(|| labels))
    }

    /// Refuses misère play from a vertex that can reach a cycle.
    pub(crate) fn need_an_end(&self, start: u32, meter: &Meter) -> Result<()> {
        let Some(cycle) = self.cycle_from(start, meter)? else { return Ok(()) };
        let cycle = spell_cycle(cycle.len(), |index| excerpt(self.name(cycle[index] as usize)));
        let message = format!("misère play needs a game that ends, and play can go round: {cycle}");
        Err(Error::input(message).with_help("use normal play"))
    }

    /// Visits what can be reached from `roots`, each vertex after its options unless an edge closes a cycle.
    pub(crate) fn postorder(
        &self,
        roots: impl IntoIterator<Item = u32>,
        meter: &Meter,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        let _lease = meter.lease(9 * self.vertex_count() as u64)?;
        let mut seen = vec![false; self.vertex_count()];
        let mut stack: Vec<(u32, u32)> = Vec::new();
        for root in roots {
            if !std::mem::replace(&mut seen[root as usize], true) {
                stack.push((root, 0));
            }
            while let Some((vertex, next)) = stack.last_mut() {
                let options = self.successors(*vertex);
                if let Some(skipped) = options[*next as usize..].iter().position(|&to| !seen[to as usize]) {
                    let option = options[*next as usize + skipped];
                    *next += skipped as u32 + 1;
                    seen[option as usize] = true;
                    stack.push((option, 0));
                } else {
                    meter.tick(20 + 5 * options.len() as u64)?;
                    visit(*vertex);
                    stack.pop();
                }
            }
        }
        Ok(())
    }

    /// The vertices, in order, of a cycle that a token on `start` can reach, if there is one.
    pub(super) fn cycle_from(&self, start: u32, meter: &Meter) -> Result<Option<Vec<u32>>> {
        let labels = self.labels(meter)?;
        let _lease = meter.lease(9 * self.vertex_count() as u64)?;
        let mut seen = vec![false; self.vertex_count()];
        let mut path = Vec::new();
        let mut vertex = start;
        while !std::mem::replace(&mut seen[vertex as usize], true) {
            meter.tick(20 + self.successors(vertex).len() as u64)?;
            path.push(vertex);
            match self.successors(vertex).iter().find(|&&option| labels.rank(option) > 0) {
                Some(&option) => vertex = option,
                None => return Ok(None),
            }
        }
        Ok(Some(path.into_iter().skip_while(|&step| step != vertex).collect()))
    }

    /// Labels the vertices that the search left infinite.
    fn label_loopy(&self, values: Vec<u32>, meter: &Meter) -> Result<Labels> {
        let count = self.vertex_count();
        let _lease = meter.lease((40 * count + 4 * self.edge_count()) as u64)?;
        let (mut playing, settled): (Vec<u32>, Vec<u32>) =
            self.vertices().partition(|&vertex| values[vertex as usize] == INFINITE);
        let reversed =
            playing.iter().flat_map(|&from| self.successors(from).iter().map(move |&to| [to, from]));
        let predecessors = Adjacency::new(count, reversed, meter)?;
        let values_settled =
            settled.iter().map(|&vertex| values[vertex as usize] as usize + 1).max().unwrap_or(0);
        let valued = settled.iter().map(|&vertex| [values[vertex as usize], vertex]);
        let by_value = Adjacency::new(values_settled, valued, meter)?;
        let mut rounds = Rounds {
            graph: self,
            predecessors,
            ranks: values.iter().map(|&value| if value == INFINITE { u32::MAX } else { 0 }).collect(),
            values,
            labelled: 0,
            value: 0,
            reaches: vec![INFINITE; count],
            waits: vec![Wait { first: NOBODY, next: NOBODY, option: 0 }; count],
            woken: Vec::new(),
        };
        while !playing.is_empty() {
            if (rounds.value as usize) < values_settled {
                for &vertex in by_value.of(rounds.value) {
                    rounds.announce(vertex);
                    meter.tick(5 + 2 * rounds.predecessors.of(vertex).len() as u64)?;
                }
            }
            for &vertex in &playing {
                rounds.waits[vertex as usize].option = 0;
                rounds.woken.push(vertex);
                while let Some(vertex) = rounds.woken.pop() {
                    meter.tick(20 + 2 * rounds.examine(vertex))?;
                }
            }
            rounds.end(&mut playing);
        }
        Ok(Labels { values: rounds.values, ranks: rounds.ranks, misere: false })
    }
}

/// A vertex's place in the lists of who waits for whom.
#[derive(Clone, Copy)]
struct Wait {
    /// The first vertex that waits for this one.
    first: u32,
    /// The next vertex that waits for the same as this one.
    next: u32,
    /// Which of its options this one waits for.
    option: u32,
}

/// A vertex gets the round's value when it has no option of that value, and each of its unlabelled options
/// has one. It waits for one such option at a time, as a clause watches a literal in a SAT solver.
struct Rounds<'g> {
    graph: &'g Graph,
    predecessors: Adjacency,
    values: Vec<u32>,
    ranks: Vec<u32>,
    labelled: u32,
    value: u32,
    /// The last round in which a vertex had an option of the round's value.
    reaches: Vec<u32>,
    waits: Vec<Wait>,
    woken: Vec<u32>,
}

impl Rounds<'_> {
    /// Labels `vertex` or makes it wait, and says how many edges that read.
    fn examine(&mut self, vertex: u32) -> u64 {
        let at = vertex as usize;
        if self.reaches[at] == self.value {
            return 0;
        }
        let rest = &self.graph.successors(vertex)[self.waits[at].option as usize..];
        let blocks =
            |&to: &u32| self.values[to as usize] == INFINITE && self.reaches[to as usize] != self.value;
        if let Some(skipped) = rest.iter().position(blocks) {
            self.waits[at].option += skipped as u32;
            self.waits[at].next = std::mem::replace(&mut self.waits[rest[skipped] as usize].first, vertex);
            return skipped as u64;
        }
        self.labelled += 1;
        (self.values[at], self.ranks[at]) = (self.value, self.labelled);
        self.announce(vertex);
        (rest.len() + self.predecessors.of(vertex).len()) as u64
    }

    /// Tells the predecessors of a vertex of the round's value, and wakes those who wait for them.
    fn announce(&mut self, vertex: u32) {
        for &predecessor in self.predecessors.of(vertex) {
            if std::mem::replace(&mut self.reaches[predecessor as usize], self.value) != self.value {
                let mut waiting = std::mem::replace(&mut self.waits[predecessor as usize].first, NOBODY);
                while waiting != NOBODY {
                    self.woken.push(waiting);
                    waiting = self.waits[waiting as usize].next;
                }
            }
        }
    }

    /// Whoever has neither the round's value nor an option of it is infinite, and leaves the play.
    fn end(&mut self, playing: &mut Vec<u32>) {
        playing.retain(|&vertex| {
            let option = self.waits[vertex as usize].option as usize;
            if let Some(&awaited) = self.graph.successors(vertex).get(option) {
                self.waits[awaited as usize].first = NOBODY;
            }
            self.reaches[vertex as usize] == self.value
        });
        self.value += 1;
    }
}
