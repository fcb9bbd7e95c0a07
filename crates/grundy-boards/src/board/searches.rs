//! A search for each component of the board, begun when one of its positions is first asked about.

use std::ops::Range;

use crate::digraph::Digraph;
use crate::recognise::Move;
use crate::search::{self, Kind, Nimbers};
use grundy_core::{Meter, Result};

/// Only so many are kept. A board with more components has seldom more than a few that are hard.
const KEPT: usize = 8;

struct Search {
    moves: Range<u32>,
    /// The element that each vertex stands for, if the moves are edges between those.
    elements: Option<Vec<u32>>,
    nimbers: Box<dyn Nimbers>,
}

pub(super) struct Searches {
    /// The first move of each component, and the end of the last.
    starts: Vec<u32>,
    /// The latest last.
    kept: Vec<Search>,
}

/// The elements that some moves need, in ascending order.
pub(super) fn needed<'m>(moves: impl IntoIterator<Item = &'m Move>) -> Vec<u32> {
    let mut elements = Vec::from_iter(moves.into_iter().flat_map(|own| &own.need).copied());
    elements.sort_unstable();
    elements.dedup();
    elements
}

impl Search {
    fn new(all: &[Move], graph: &Digraph, moves: Range<u32>, meter: &Meter) -> Result<Search> {
        let own = &all[moves.start as usize..moves.end as usize];
        let elements = needed(own);
        let place = |element: &u32| elements.binary_search(element).ok().map(|place| place as u32);
        let is_edge = |edge: &Move| {
            edge.need.len() == 2 && edge.remove.iter().filter(|gone| place(gone).is_some()).eq(&edge.need)
        };
        if !own.iter().all(is_edge) {
            let nimbers = search::on(graph.induced(moves.clone(), meter)?, Kind::Vertices, meter)?;
            return Ok(Search { moves, elements: None, nimbers });
        }
        let mut neighbours = vec![Vec::new(); elements.len()];
        for (tail, head) in own.iter().filter_map(|edge| place(&edge.need[0]).zip(place(&edge.need[1]))) {
            neighbours[tail as usize].push(head);
            neighbours[head as usize].push(tail);
        }
        let graph = Digraph::new(elements.len(), meter, |vertex, list| {
            list.append(&mut neighbours[vertex as usize]);
            Ok(())
        })?;
        Ok(Search { moves, nimbers: search::on(graph, Kind::Edges, meter)?, elements: Some(elements) })
    }
}

impl Searches {
    pub(super) fn new(sizes: impl Iterator<Item = usize>) -> Searches {
        let ends = sizes.scan(0, |end, size| {
            *end += size as u32;
            Some(*end)
        });
        Searches { starts: [0].into_iter().chain(ends).collect(), kept: Vec::new() }
    }

    /// The search for a connected position, and the vertices that it knows that position by.
    pub(super) fn of(
        &mut self,
        moves: &[Move],
        graph: &Digraph,
        position: &[u32],
        meter: &Meter,
    ) -> Result<(&mut dyn Nimbers, Vec<u32>)> {
        let search = match self.kept.iter().position(|search| search.moves.contains(&position[0])) {
            Some(place) => self.kept.remove(place),
            None => {
                self.make_room(meter)?;
                self.kept.drain(..self.kept.len().saturating_sub(KEPT - 1));
                let next = self.starts.partition_point(|&start| start <= position[0]);
                Search::new(moves, graph, self.starts[next - 1]..self.starts[next], meter)?
            }
        };
        let vertices = match &search.elements {
            None => position.iter().map(|own| own - search.moves.start).collect(),
            Some(elements) => {
                let needed = needed(position.iter().map(|&own| &moves[own as usize])).into_iter();
                needed.map(|element| elements.partition_point(|&other| other < element) as u32).collect()
            }
        };
        let last = self.kept.len();
        self.kept.push(search);
        Ok((&mut *self.kept[last].nimbers, vertices))
    }

    /// Leaves memory for other searches, if it is short.
    pub(super) fn make_room(&mut self, meter: &Meter) -> Result<()> {
        self.kept
            .iter_mut()
            .filter(|_| meter.is_memory_tight())
            .try_for_each(|search| search.nimbers.shrink(meter))
    }

    pub(super) fn searched(&self) -> u64 {
        self.kept.iter().map(|search| search.nimbers.searched()).sum()
    }
}
