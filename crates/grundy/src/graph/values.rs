//! The values of a graph's vertices, as callers see them.

use std::fmt;

use super::{Graph, Labels};
use crate::outcome::{Value, Winner};
use grundy_core::{Budget, Nimber, Result};

/// The value of every vertex of a [`Graph`]. Methods that take a vertex panic if there is no such vertex.
#[derive(Clone, Copy)]
pub struct GraphValues<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) labels: &'g Labels,
}

impl Graph {
    /// The value of every vertex. This takes O(V + E) for an acyclic graph, and O(V + E·(g + 1)) for one with
    /// cycles, where g < √(2E) is the largest finite value. The graph keeps the result.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn values(&self, budget: &Budget) -> Result<GraphValues<'_>> {
        Ok(GraphValues { graph: self, labels: self.labels(&budget.start())? })
    }

    /// The values when the last player to move loses: 1 with no option, and otherwise the mex. They tell who wins
    /// with one token; unlike those of normal play, they do not add.
    ///
    /// # Errors
    /// If the graph has a cycle, or the budget runs out.
    pub fn misere_values(&self, budget: &Budget) -> Result<GraphValues<'_>> {
        Ok(GraphValues { graph: self, labels: self.labels_under(true, &budget.start())? })
    }
}

impl<'g> GraphValues<'g> {
    /// The graph that these are the values of.
    pub fn graph(&self) -> &'g Graph {
        self.graph
    }

    /// Whether the graph has no cycle.
    pub fn is_acyclic(&self) -> bool {
        self.labels.is_acyclic()
    }

    /// The value of a vertex.
    pub fn value(&self, vertex: usize) -> Value {
        let nimber = |value: u32| Nimber::from(u64::from(value));
        match self.labels.get(vertex as u32) {
            Some(value) => Value::Finite(nimber(value)),
            None => Value::Infinite(self.exits(vertex as u32).into_iter().map(nimber).collect()),
        }
    }

    /// Who wins with one token, on this vertex.
    pub fn winner(&self, vertex: usize) -> Winner {
        match self.labels.get(vertex as u32) {
            Some(0) => Winner::Second,
            None if self.winning_options(vertex).next().is_none() => Winner::Draw,
            _ => Winner::First,
        }
    }

    /// The options that a lone token wins by moving to. Where a cycle can be reached, only those that make
    /// the most progress are given, so that any choice among them ends in a win.
    pub fn winning_options(&self, vertex: usize) -> impl Iterator<Item = usize> + use<'g> {
        let labels = self.labels;
        let zeros = move |&option: &usize| labels.get(option as u32) == Some(0);
        let least = self.graph.options(vertex).filter(zeros).map(|option| labels.rank(option as u32)).min();
        let is_best = move |option: &usize| zeros(option) && Some(labels.rank(*option as u32)) == least;
        self.graph.options(vertex).filter(is_best)
    }

    /// Each option, and whether it is one of the [winning options](Self::winning_options).
    pub(crate) fn marked_options(&self, vertex: usize) -> impl Iterator<Item = (usize, bool)> + use<'g> {
        let mut winning = self.winning_options(vertex).peekable();
        self.graph.options(vertex).map(move |option| (option, winning.next_if_eq(&option).is_some()))
    }

    /// The distinct finite values of the options, in rising order.
    pub(crate) fn exits(&self, vertex: u32) -> Vec<u32> {
        let mut exits: Vec<u32> =
            self.graph.successors(vertex).iter().filter_map(|&option| self.labels.get(option)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }
}

impl fmt::Debug for GraphValues<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |vertex| (self.graph.name(vertex), self.value(vertex));
        f.debug_map().entries((0..self.graph.vertex_count()).map(entry)).finish()
    }
}
