//! From edges in any order to a [`Graph`].

use std::sync::Arc;

use super::names::{BATCH, Interner};
use super::{Adjacency, Graph, Inner};
use grundy_core::{Error, Lease, Meter, Result};

/// Edges are counted in `u32`.
const MOST_EDGES: usize = 4_000_000_000;

/// The queue is outside the budget, so long names end a batch early.
const MOST_QUEUED: usize = 1 << 16;

/// A graph that is being put together, within a budget.
pub(crate) struct Builder<'m> {
    pub(super) interner: Interner<'m>,
    pub(super) edges: Vec<[u32; 2]>,
    pub(super) meter: &'m Meter,
    /// How many edges `lease` covers.
    room: usize,
    lease: Lease,
    /// Names that wait to be looked up together, end to end.
    queued_text: String,
    /// Where each starts and ends, and whether it is a source or an option of the last source.
    queued: Vec<(usize, usize, bool)>,
    source: u32,
}

impl<'m> Builder<'m> {
    pub(crate) fn new(meter: &'m Meter) -> Result<Self> {
        Ok(Builder {
            interner: Interner::new(meter)?,
            edges: Vec::new(),
            meter,
            room: 0,
            lease: meter.lease(0)?,
            queued_text: String::new(),
            queued: Vec::new(),
            source: 0,
        })
    }

    /// The vertex of this name, added if it is new.
    #[inline]
    pub(crate) fn vertex(&mut self, name: &str) -> Result<u32> {
        self.flush()?;
        self.interner.intern(name)
    }

    /// Adds a vertex, to which [`Builder::option`] then adds edges. This is faster than asking for numbers.
    #[inline]
    pub(crate) fn source(&mut self, name: &str) -> Result<()> {
        self.queue(name, true)
    }

    /// Adds an edge from the last [source](Builder::source).
    #[inline]
    pub(crate) fn option(&mut self, name: &str) -> Result<()> {
        self.queue(name, false)
    }

    #[inline]
    fn queue(&mut self, name: &str, is_source: bool) -> Result<()> {
        let start = self.queued_text.len();
        self.queued_text.push_str(name);
        self.queued.push((start, self.queued_text.len(), is_source));
        if self.queued.len() == BATCH || start > MOST_QUEUED { self.flush() } else { Ok(()) }
    }

    /// Brings `interner` and `edges` up to date.
    pub(super) fn flush(&mut self) -> Result<()> {
        if self.queued.is_empty() {
            return Ok(());
        }
        let names = self.queued.iter().map(|&(start, end, _)| &self.queued_text[start..end]);
        self.interner.names.prefetch(names);
        for at in 0..self.queued.len() {
            let (start, end, is_source) = self.queued[at];
            let vertex = self.interner.intern(&self.queued_text[start..end])?;
            if is_source { self.source = vertex } else { self.edge(self.source, vertex)? }
        }
        self.queued.clear();
        self.queued_text.clear();
        Ok(())
    }

    #[inline]
    pub(crate) fn edge(&mut self, from: u32, to: u32) -> Result<()> {
        if self.edges.len() == self.room {
            self.make_room()?;
        }
        self.edges.push([from, to]);
        self.meter.tick(30)
    }

    #[cold]
    fn make_room(&mut self) -> Result<()> {
        if self.room == MOST_EDGES {
            return Err(Error::input(format!("the graph passes the limit of {MOST_EDGES} edges")));
        }
        self.room = (self.room + self.room / 16 + 64).min(MOST_EDGES);
        // Each edge is held twice while it is sorted.
        self.lease.resize(12 * self.room as u64)
    }

    pub(crate) fn finish(mut self) -> Result<Graph> {
        self.flush()?;
        let names = self.interner.names;
        let _lease = self.meter.lease(8 * names.len() as u64)?;
        let mut edges = Adjacency::new(names.len(), self.edges.iter().copied(), self.meter)?;
        drop(self.edges);
        remove_repeats(&mut edges, self.meter)?;
        Ok(Graph(Arc::new(Inner { names, edges, labels: Default::default() })))
    }
}

fn remove_repeats(Adjacency { starts, targets }: &mut Adjacency, meter: &Meter) -> Result<()> {
    let vertices = starts.len() - 1;
    let mut last_source = vec![u32::MAX; vertices];
    let mut kept = 0;
    for from in 0..vertices {
        let start = std::mem::replace(&mut starts[from], kept as u32);
        meter.tick(2 + 2 * u64::from(starts[from + 1] - start))?;
        for at in start..starts[from + 1] {
            let to = targets[at as usize];
            if std::mem::replace(&mut last_source[to as usize], from as u32) != from as u32 {
                targets[kept] = to;
                kept += 1;
            }
        }
    }
    starts[vertices] = kept as u32;
    targets.truncate(kept);
    targets.shrink_to_fit();
    Ok(())
}
