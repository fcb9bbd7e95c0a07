//! Token games on directed graphs: a move slides one token along an edge.

mod build;
mod labels;
mod names;
mod parameter;
mod read;
#[cfg(test)]
mod tests;
mod tokens;
mod values;
mod write;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use build::Builder;
use grundy_core::text::{excerpt, nearest};
use grundy_core::{Budget, Error, Meter, Result};
pub(crate) use labels::Labels;
use names::Names;
pub use read::{GraphFormat, GraphReader};
pub(crate) use tokens::{Token, Verdict, solve_tokens};
pub use values::GraphValues;
pub(crate) use write::{DOT_OPENING, DotEdge, DotVertex};

/// How many edges a tight loop passes between looks at the budget.
const STRIDE: usize = 1 << 12;
/// How many names are tried as the one that was meant. They take a fifth of a second.
const MOST_SUGGESTIONS: usize = 500_000;

/// A directed graph with named vertices, as the board of a token game. It may have cycles; endless play is
/// a draw. Vertices are numbered from 0 in order of first appearance. Cloning is cheap.
///
/// ```
/// use grundy::{Budget, Graph, Winner};
///
/// let graph = Graph::from_edges([("a", "b"), ("a", "c"), ("b", "c"), ("d", "d")])?;
/// let values = graph.values(&Budget::new())?;
/// assert_eq!(values.value(graph.vertex("a")?).to_string(), "2");
/// assert_eq!(values.winner(graph.vertex("d")?), Winner::Draw);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Graph(Arc<Inner>);

struct Inner {
    names: Names,
    edges: Adjacency,
    /// For normal and for misère play.
    labels: [OnceLock<Labels>; 2],
}

/// Lists of vertices, one for each vertex, in compressed sparse rows.
struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// A counting sort of `edges` by source, which keeps the order of each vertex's targets.
    fn new(
        vertices: usize,
        edges: impl DoubleEndedIterator<Item = [u32; 2]> + Clone,
        meter: &Meter,
    ) -> Result<Adjacency> {
        let mut starts = vec![0u32; vertices + 1];
        edges.clone().for_each(|[from, _]| starts[from as usize] += 1);
        meter.check()?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut targets = vec![0; total as usize];
        edges.rev().try_for_each(|[from, to]| {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
            meter.tick(5)
        })?;
        Ok(Adjacency { starts, targets })
    }

    #[inline]
    fn of(&self, vertex: u32) -> &[u32] {
        &self.targets[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}

impl Graph {
    /// The graph of these edges. Repeated edges count once.
    ///
    /// # Errors
    /// If the graph outgrows the default [`Budget`].
    pub fn from_edges<S: AsRef<str>>(edges: impl IntoIterator<Item = (S, S)>) -> Result<Graph> {
        Graph::from_options(edges.into_iter().map(|(from, to)| (from, [to])))
    }

    /// The graph in which each vertex has the options listed beside it, which may be none.
    ///
    /// # Errors
    /// If the graph outgrows the default [`Budget`].
    pub fn from_options<S: AsRef<str>, O: IntoIterator<Item: AsRef<str>>>(
        lists: impl IntoIterator<Item = (S, O)>,
    ) -> Result<Graph> {
        let meter = Budget::new().start();
        let mut builder = Builder::new(&meter)?;
        for (from, options) in lists {
            builder.source(from.as_ref())?;
            options.into_iter().try_for_each(|to| builder.option(to.as_ref()))?;
        }
        builder.finish()
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.0.names.len()
    }

    /// The number of distinct edges.
    pub fn edge_count(&self) -> usize {
        self.0.edges.targets.len()
    }

    /// The name of a vertex.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn name(&self, vertex: usize) -> &str {
        self.0.names.get(vertex)
    }

    /// The vertex of this name.
    ///
    /// # Errors
    /// If there is none. The error gives the nearest names.
    pub fn vertex(&self, name: &str) -> Result<usize> {
        self.0.names.find(name).map(|vertex| vertex as usize).ok_or_else(|| {
            let list = |names: &[&str]| {
                names.iter().map(|name| format!("`{}`", excerpt(name))).collect::<Vec<_>>().join(", ")
            };
            let near = nearest(name, self.0.names.iter().take(MOST_SUGGESTIONS), 3);
            let first: Vec<&str> = self.0.names.iter().take(5).collect();
            let help = match (near.len(), self.vertex_count() - first.len()) {
                (0, _) if first.is_empty() => "it has no vertices at all".to_owned(),
                (0, 0) => format!("its vertices are {}", list(&first)),
                (0, more) => format!("its vertices are {} and {more} more", list(&first)),
                (1, _) => format!("the nearest name is {}", list(&near)),
                _ => format!("the nearest names are {}", list(&near)),
            };
            Error::input(format!("the graph has no vertex `{}`", excerpt(name))).with_help(help)
        })
    }

    /// The vertices that a token on `vertex` can move to, in order of first appearance of the edges.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn options(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        assert!(vertex < self.vertex_count(), "no vertex {vertex}");
        self.successors(vertex as u32).iter().map(|&option| option as usize)
    }

    #[inline]
    pub(crate) fn successors(&self, vertex: u32) -> &[u32] {
        self.0.edges.of(vertex)
    }

    /// Whether both are clones of one graph.
    pub(crate) fn is_same(&self, other: &Graph) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn vertices(&self) -> std::ops::Range<u32> {
        0..self.vertex_count() as u32
    }

    /// The memory that the graph holds.
    pub(crate) fn bytes(&self) -> u64 {
        self.0.names.bytes() + 4 * (self.vertex_count() + self.edge_count()) as u64
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, edges) = (self.vertex_count(), self.edge_count());
        f.debug_struct("Graph").field("vertices", &vertices).field("edges", &edges).finish()
    }
}
