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
const BITS: Block = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];

/// The weight of a vertex's own colour, of one that it kills, and of one that kills it.
const WEIGHTS: [u16; 3] = [0x9E37, 0x3C6D, 0x5A83];
/// The fewest rounds, which are enough where the arcs are many, and the most, which see along a narrow board.
const ROUNDS: (usize, usize) = (3, 12);
const VERTICES_PER_ROUND: usize = 8;
/// More than the fewest rounds take at most so many diagonals for each block.
const DIAGONALS: usize = 48;

/// As many terms as a grid has. Each is the weights of the colours at its offset from `base`.
#[derive(Default)]
#[repr(align(32))]
struct Terms {
    weights: [Block; TERMS],
    base: u32,
    offsets: [u8; TERMS],
}
const TERMS: usize = 4;
/// The colours that offsets can reach.
const WINDOW: usize = 256 + LANES;

pub(crate) struct Diagonals {
    /// The terms of each block's sum.
    terms: Vec<Vec<Terms>>,
    /// The terms that a block has on average.
    density: usize,
    _lease: GrowingLease,
}

impl Diagonals {
    pub(crate) fn new(graph: &Digraph, meter: &Meter) -> Result<Diagonals> {
        let (mut blocks, mut lease) = (Vec::new(), GrowingLease::default());
        for first in (0..graph.len()).step_by(LANES) {
            let (mut arcs, mut terms) = (Vec::new(), Vec::<Terms>::new());
            for (lane, vertex) in (first..graph.len()).take(LANES).enumerate() {
                for (side, &weight) in graph.sides().iter().zip(&WEIGHTS[1..]) {
                    let others = side.of(vertex as u32).iter();
                    arcs.extend(others.map(|&other| (other as usize + LANES - lane, lane, weight)));
                }
            }
            meter.tick(30 * arcs.len() as u64)?;
            arcs.sort_unstable();
            let mut used = TERMS;
            for diagonal in arcs.chunk_by(|a, b| a.0 == b.0) {
                let place = diagonal[0].0 as u32;
                if used == TERMS || terms.last().is_some_and(|last| place - last.base > u8::MAX.into()) {
                    lease.grow(2 * size_of::<Terms>() as u64, meter)?;
                    terms.push(Terms { base: place, ..Terms::default() });
                    used = 0;
                }
                let last = terms.len() - 1;
                terms[last].offsets[used] = (place - terms[last].base) as u8;
                let weights = &mut terms[last].weights[used];
                diagonal
                    .iter()
                    .for_each(|&(_, lane, weight)| weights[lane] = signed_add(weights[lane], weight, used));
                used += 1;
            }
            blocks.push(terms);
        }
        let density = 1 + TERMS * blocks.iter().map(Vec::len).sum::<usize>() / blocks.len().max(1);
        Ok(Diagonals { terms: blocks, density, _lease: lease })
    }
}

/// Odd terms are kept negated and are subtracted. The compiler would put a plain sum's terms in one vector, not its lanes.
#[inline(always)]
fn signed_add(sum: u16, weight: u16, term: usize) -> u16 {
    if term.is_multiple_of(2) { sum.wrapping_add(weight) } else { sum.wrapping_sub(weight) }
}

#[inline(always)]
fn lanewise(mut own: Block, other: Block, operation: impl Fn(u16, u16) -> u16) -> Block {
    for lane in 0..LANES {
        own[lane] = operation(own[lane], other[lane]);
    }
    own
}

pub(crate) struct Colouring {
    /// With an empty block before them, and a window after. Vertices outside the position have 0.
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
        let blocks = vec![[0; LANES]; diagonals.terms.len() + 1 + WINDOW / LANES];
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
            let mut present: Block = BITS;
            present.iter_mut().for_each(|lane| *lane = if bits & *lane != 0 { u16::MAX } else { 0 });
            (self.present[block], self.colours[block + 1]) = (present, present);
        }
        let count: u32 = position.iter().map(|word| word.count_ones()).sum();
        let rounds = (ROUNDS.0 + count as usize / VERTICES_PER_ROUND).min(self.most_rounds);
        let (terms, present) = (&diagonals.terms[span.clone()], &self.present[span.clone()]);
        let (len, own) = (self.colours.len(), span.start + 1..span.start + 1 + terms.len());
        let (mut before, mut after) = (&mut self.colours[..len], &mut self.before[..len]);
        for _ in 0..rounds {
            let all = before.as_flattened();
            let blocks = terms.iter().zip(present).zip(&before[own.clone()]).zip(&mut after[own.clone()]);
            for (((terms, present), own), next) in blocks {
                let mut sums = lanewise(*own, [WEIGHTS[0]; LANES], u16::wrapping_mul);
                for Terms { weights, base, offsets } in terms {
                    let window = &all[*base as usize..*base as usize + WINDOW];
                    for term in 0..TERMS {
                        let colours =
                            *window[usize::from(offsets[term])..].first_chunk().expect("the window holds it");
                        let products = lanewise(colours, weights[term], u16::wrapping_mul);
                        sums = lanewise(sums, products, |sum, product| signed_add(sum, product, term));
                    }
                }
                *next = lanewise(sums, *present, |sum, present| {
                    let spread = (sum ^ sum >> 7).wrapping_mul(0x6A0B);
                    ((spread ^ spread >> 8) | 0x8000) & present
                });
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
