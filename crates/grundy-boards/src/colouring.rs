//! Colour refinement: a hash for each vertex of a position, which every isomorphism keeps.
//!
//! The arcs are kept by diagonals of their matrix. A board has few of those, so a round is a few vector instructions.

use std::ops::Range;

use crate::digraph::Digraph;
use crate::mask::mix;
use grundy_core::budget::GrowingLease;
use grundy_core::{Meter, Result};

/// The vertices in a block, whose colours fill a vector.
const LANES: usize = 16;
type Block = [u16; LANES];

/// The weight of a vertex's own colour, of one that it kills, and of one that kills it.
const WEIGHTS: [u16; 3] = [0x9E37, 0x3C6D, 0x5A83];
/// The fewest rounds, which are enough where the arcs are many, and the most, which see along a narrow board.
const ROUNDS: (usize, usize) = (3, 12);
const VERTICES_PER_ROUND: usize = 8;
/// More than the fewest rounds take at most so many diagonals for each block.
const DIAGONALS: usize = 48;

pub(crate) struct Diagonals {
    /// The terms of each block's sum: the place of a block of colours, and their weights.
    terms: Vec<Vec<(u32, Block)>>,
    /// The terms that a block has on average.
    density: usize,
    _lease: GrowingLease,
}

impl Diagonals {
    pub(crate) fn new(graph: &Digraph, meter: &Meter) -> Result<Diagonals> {
        let (mut blocks, mut lease) = (Vec::new(), GrowingLease::default());
        for first in (0..graph.len()).step_by(LANES) {
            let (mut arcs, mut terms) = (Vec::new(), Vec::new());
            for (lane, vertex) in (first..graph.len()).take(LANES).enumerate() {
                for (side, &weight) in graph.sides().iter().zip(&WEIGHTS[1..]) {
                    let others = side.of(vertex as u32).iter();
                    arcs.extend(others.map(|&other| (other as usize + LANES - lane, lane, weight)));
                }
            }
            meter.tick(30 * arcs.len() as u64)?;
            arcs.sort_unstable();
            for diagonal in arcs.chunk_by(|a, b| a.0 == b.0) {
                let mut weights = [0; LANES];
                diagonal.iter().for_each(|&(_, lane, weight)| weights[lane] += weight);
                lease.grow(2 * size_of::<(u32, Block)>() as u64, meter)?;
                terms.push((diagonal[0].0 as u32, weights));
            }
            blocks.push(terms);
        }
        let density = 1 + blocks.iter().map(Vec::len).sum::<usize>() / blocks.len().max(1);
        Ok(Diagonals { terms: blocks, density, _lease: lease })
    }
}

pub(crate) struct Colouring {
    /// With an empty block at each end. Vertices outside the position have 0.
    colours: Vec<Block>,
    /// The same for the round before.
    before: Vec<Block>,
    /// All ones for the vertices of the position.
    present: Vec<Block>,
    /// The blocks from its first vertex to its last.
    span: Range<usize>,
    most_rounds: usize,
}

impl Colouring {
    pub(crate) fn new(diagonals: &Diagonals) -> Colouring {
        let blocks = vec![[0; LANES]; diagonals.terms.len() + 2];
        let most_rounds = (DIAGONALS / diagonals.density).clamp(ROUNDS.0, ROUNDS.1);
        Colouring {
            colours: blocks.clone(),
            before: blocks.clone(),
            present: blocks,
            span: 0..0,
            most_rounds,
        }
    }

    /// Colours the position that has these bits. Returns the work.
    #[inline(always)]
    pub(crate) fn refine(&mut self, diagonals: &Diagonals, position: &[u64]) -> u64 {
        let first = position
            .iter()
            .zip(0..)
            .find(|word| *word.0 != 0)
            .map_or(0, |(word, place)| 64 * place + word.trailing_zeros());
        let end = position
            .iter()
            .enumerate()
            .rfind(|word| *word.1 != 0)
            .map_or(0, |(place, word)| 64 * place + word.ilog2() as usize + 1);
        let span = first as usize / LANES..end.div_ceil(LANES);
        for block in std::mem::replace(&mut self.span, span.clone()) {
            (self.colours[block + 1], self.before[block + 1]) = ([0; LANES], [0; LANES]);
        }
        for block in span.clone() {
            let bits = (position[block / 4] >> (LANES * (block % 4))) as u16;
            let mut present = [0; LANES];
            for lane in 0..LANES {
                present[lane] = if bits & 1 << lane != 0 { u16::MAX } else { 0 };
            }
            (self.present[block], self.colours[block + 1]) = (present, present);
        }
        let count: u32 = position.iter().map(|word| word.count_ones()).sum();
        let rounds = (ROUNDS.0 + count as usize / VERTICES_PER_ROUND).min(self.most_rounds);
        let (terms, present) = (&diagonals.terms[span.clone()], &self.present[span.clone()]);
        let (mut before, mut after) = (&mut self.colours[..], &mut self.before[..]);
        for _ in 0..rounds {
            let (own, all) = (&before[span.start + 1..][..terms.len()], before.as_flattened());
            let next = &mut after[span.start + 1..][..terms.len()];
            for block in 0..terms.len() {
                let mut sums = [0; LANES];
                for lane in 0..LANES {
                    sums[lane] = own[block][lane].wrapping_mul(WEIGHTS[0]);
                }
                for (place, weights) in &terms[block] {
                    let colours = &all[*place as usize..*place as usize + LANES];
                    for lane in 0..LANES {
                        sums[lane] = sums[lane].wrapping_add(colours[lane].wrapping_mul(weights[lane]));
                    }
                }
                for lane in 0..LANES {
                    let spread = (sums[lane] ^ sums[lane] >> 7).wrapping_mul(0x6A0B);
                    sums[lane] = ((spread ^ spread >> 8) | 0x8000) & present[block][lane];
                }
                next[block] = sums;
            }
            std::mem::swap(&mut before, &mut after);
        }
        if rounds % 2 == 1 {
            std::mem::swap(&mut self.colours, &mut self.before);
        }
        (20 + rounds * span.len() * (3 + diagonals.density)) as u64
    }

    /// The colour of each vertex, and then 0 for the padding.
    #[inline(always)]
    pub(crate) fn colours(&self) -> &[u16] {
        self.colours[1..].as_flattened()
    }

    /// The vertices of the position, in ascending order.
    pub(crate) fn vertices(&self) -> impl Iterator<Item = u32> {
        let span = LANES * self.span.start..LANES * self.span.end;
        self.colours()[span.clone()]
            .iter()
            .zip(span)
            .filter(|vertex| *vertex.0 != 0)
            .map(|vertex| vertex.1 as u32)
    }

    /// A number that is the same for isomorphic positions, and seldom for others, and whether the vertices may pair off
    /// by colour, as they do under a mirror.
    #[inline(always)]
    pub(crate) fn invariant(&self) -> (u64, bool) {
        let (mut sums, mut products, mut xors) = ([0u16; LANES], [0u16; LANES], [0u16; LANES]);
        let mut others = [0u16; LANES];
        for block in self.span.clone() {
            let (colours, before) = (&self.colours[block + 1], &self.before[block + 1]);
            for lane in 0..LANES {
                sums[lane] = sums[lane].wrapping_add(colours[lane]);
                others[lane] = others[lane].wrapping_add(before[lane]);
                products[lane] = products[lane].wrapping_add(colours[lane].wrapping_mul(colours[lane] >> 5));
                xors[lane] ^= colours[lane];
            }
        }
        let total = |lanes: Block| u64::from(lanes.into_iter().fold(0, u16::wrapping_add));
        let xor = xors.into_iter().fold(0, |xor, lane| xor ^ lane);
        (mix(total(sums) | total(others) << 16 | total(products) << 32 | u64::from(xor) << 48), xor == 0)
    }
}
