//! Isomorphisms and mirrors among the positions of one board, however large that is.

use crate::colouring::{Colouring, Diagonals};
use crate::digraph::Digraph;
use crate::isomorphism::Matcher;
use grundy_core::{Lease, Meter, Result};

/// What the colourings and the matcher hold for each vertex.
const VERTEX_BYTES: u64 = 80;

pub(super) struct Symmetry {
    diagonals: Diagonals,
    /// The position in hand, and one that it is compared with.
    colourings: [Colouring; 2],
    pairs_off: bool,
    words: Vec<u64>,
    matcher: Matcher,
    _lease: Lease,
}

impl Symmetry {
    pub(super) fn new(graph: &Digraph, meter: &Meter) -> Result<Symmetry> {
        let (diagonals, _lease) =
            (Diagonals::new(graph, meter)?, meter.lease(VERTEX_BYTES * graph.len() as u64)?);
        let (colourings, words) =
            ([Colouring::new(&diagonals), Colouring::new(&diagonals)], vec![0; graph.len().div_ceil(64)]);
        Ok(Symmetry { diagonals, colourings, pairs_off: false, words, matcher: Matcher::new(graph), _lease })
    }

    fn refine(&mut self, side: usize, position: &[u32], meter: &Meter) -> Result<()> {
        self.words.fill(0);
        position.iter().for_each(|&vertex| self.words[vertex as usize / 64] |= 1 << (vertex % 64));
        let work = self.colourings[side].refine(&self.diagonals, &self.words);
        meter.tick(2 * work + (self.words.len() + position.len()) as u64)
    }

    /// Takes a position in hand, and gives its invariant.
    pub(super) fn colour(&mut self, position: &[u32], meter: &Meter) -> Result<u64> {
        self.refine(0, position, meter)?;
        let invariant;
        (invariant, self.pairs_off) = self.colourings[0].invariant();
        Ok(invariant)
    }

    /// Whether it finds that the position in hand is isomorphic to another.
    pub(super) fn is_like(&mut self, graph: &Digraph, other: &[u32], meter: &Meter) -> Result<bool> {
        self.refine(1, other, meter)?;
        let is_like = self.matcher.are_isomorphic(graph, &self.colourings[0], &self.colourings[1]);
        meter.tick(self.matcher.take_work(graph)).map(|()| is_like)
    }

    pub(super) fn has_mirror(&mut self, graph: &Digraph, meter: &Meter) -> Result<bool> {
        let has_mirror = self.pairs_off && self.matcher.has_mirror(graph, &self.colourings[0]);
        meter.tick(self.matcher.take_work(graph)).map(|()| has_mirror)
    }

    /// The answer to a move, under the mirror that was just found.
    pub(super) fn image(&self, vertex: u32) -> u32 {
        self.matcher.image(vertex)
    }
}
