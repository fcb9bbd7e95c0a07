//! Values of games with a move that leaves three parts.
//!
//! For each heap size, the values of its splits in two are kept as a bitset. A split in three is
//! its smallest part and one of those, so it needs one pass over the sizes, not two.

use super::scan::{Splits, unsplit};
use crate::shape::{Move, TakeAndBreak};
use crate::table::bits;
use crate::table::simd::{Simd, vectorised};
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::{Lease, Meter, Result};

const WORDS: usize = 8;
/// The values in a [`Chunk`].
const CHUNK: usize = 64 * WORDS;

/// A set of consecutive values, as bits.
type Chunk = [u64; WORDS];

/// The values of the splits in two, of each size, by one kind of move.
struct Pairs {
    /// The limits on the parts. It takes nothing.
    kind: Move,
    /// For each range of values, a chunk for each size.
    columns: Vec<Vec<Chunk>>,
}

pub(super) struct Triple {
    game: TakeAndBreak,
    simd: Simd,
    pairs: Vec<Pairs>,
    /// The moves that split, each with its place in `pairs`.
    steps: Vec<(Move, usize)>,
    /// A power of two above every value, and at least a chunk.
    bound: usize,
    seen: Vec<u8>,
    /// The latest heap, and its work.
    latest: (usize, usize),
    lease: Lease,
}

impl Triple {
    pub(super) fn new(game: &TakeAndBreak, simd: Simd, meter: &Meter) -> Result<Self> {
        let (mut pairs, mut steps) = (Vec::<Pairs>::new(), Vec::new());
        for &step in game.moves().iter().filter(|step| step.parts >= 2) {
            let limits = if step.parts == 2 { step } else { Move::plain(0, 2) };
            let kind = Move { take: 0, from: 0, least: step.least, ..limits };
            let place = pairs.iter().position(|pairs| pairs.kind == kind).unwrap_or(pairs.len());
            if place == pairs.len() {
                pairs.push(Pairs { kind, columns: Vec::new() });
            }
            steps.push((step, place));
        }
        let (game, lease) = (game.clone(), meter.lease(0)?);
        Ok(Triple { game, simd, pairs, steps, bound: CHUNK, seen: Vec::new(), latest: (0, 0), lease })
    }

    pub(super) fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        for n in self.pairs[0].columns.first().map_or(0, Vec::len)..len {
            // Half as much again, for the room that growing vectors keep.
            self.lease.resize((self.pairs.len() * (n + 1)) as u64 * (self.bound as u64 / 8) * 3 / 2)?;
            let (value, work) = with_cells!(&values.cells, g => vectorised!(self.simd, {
                self.add_pairs(&g[..n]);
                g.get(n).map_or_else(|| self.mex(g), |value| (value.index() as u32, 0))
            }));
            self.bound = self.bound.max((value as usize + 1).next_power_of_two());
            if n == values.len() {
                values.push(value)?;
            }
            self.latest = (n, work + self.pairs.len() * (n + self.bound) / 4);
            meter.tick(self.latest.1 as u64)?;
        }
        Ok(())
    }

    /// The work for the heap `n`. Values tend to grow in these games, and then so does the work for a split.
    pub(super) fn cost(&self, n: usize) -> f64 {
        let growth = (n + 1) as f64 / (self.latest.0 + 1) as f64;
        (1 + self.latest.1) as f64 * growth * if self.bound > CHUNK { growth.sqrt() } else { 1.0 }
    }

    /// Records the splits in two of the first heap that `g` lacks.
    #[inline(always)]
    fn add_pairs<C: Cell>(&mut self, g: &[C]) {
        let (n, last) = (g.len(), self.bound - 1);
        for Pairs { kind, columns } in &mut self.pairs {
            self.seen.clear();
            self.seen.resize(self.bound, 0);
            let seen = &mut self.seen[..=last];
            Splits::new(g, n, kind.smaller(n)).xors().for_each(|xor| seen[xor.index() & last] = 1);
            columns.resize_with(self.bound / CHUNK, || vec![[0; WORDS]; n]);
            for (column, marks) in columns.iter_mut().zip(seen.as_chunks::<64>().0.as_chunks::<WORDS>().0) {
                // The product gathers the low bits of eight bytes in its top byte.
                let byte =
                    |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                let word = |marks: &[u8; 64]| {
                    marks.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | byte(eight))
                };
                if column.len() == column.capacity() {
                    column.reserve_exact(n / 2 + 16);
                }
                column.push(marks.each_ref().map(word));
            }
        }
    }

    /// The value of the first heap that `g` lacks, and the work. It takes one chunk after another, until one lacks a value.
    #[inline(always)]
    fn mex<C: Cell>(&self, g: &[C]) -> (u32, usize) {
        let (n, mut work) = (g.len(), 0);
        let mut chunks = vec![[0; WORDS]; self.bound / CHUNK];
        unsplit(&self.game, g, n).for_each(|value| bits::set(chunks.as_flattened_mut(), value as usize));
        for (chunk, mut seen) in chunks.into_iter().enumerate() {
            for (step, place) in self.steps.iter().filter(|(step, _)| step.parts == 2) {
                if let Some(rest) = step.rest(n) {
                    join(&mut seen, &self.pairs[*place].columns[chunk][rest], 0);
                }
            }
            // A stride through the sizes meets different values sooner than neighbours do.
            let (mut first, stride) = (0, (n / 96) | 1);
            // The options by which words are still to be exchanged, as that is costly.
            let mut unsorted = [[0; WORDS]; WORDS];
            while seen != [u64::MAX; WORDS] && first < stride {
                for (step, place) in self.steps.iter().filter(|(step, _)| step.parts == 3) {
                    let (rest, columns) = (step.rest(n).unwrap_or(0), &self.pairs[*place].columns);
                    let mut part = step.least + first;
                    while part <= rest / 3 {
                        let value = g[part].index();
                        let pairs = &columns[chunk ^ (value / CHUNK)][rest - part];
                        join(&mut unsorted[value / 64 % WORDS], pairs, value % 64);
                        (part, work) = (part + stride, work + 6);
                    }
                }
                for (by, words) in unsorted.iter().enumerate() {
                    (0..WORDS).for_each(|word| seen[word] |= words[word ^ by]);
                }
                first += 1;
            }
            if let Some(word) = seen.iter().position(|&word| word != u64::MAX) {
                return ((CHUNK * chunk + 64 * word) as u32 + seen[word].trailing_ones(), work);
            }
        }
        (self.bound as u32, work)
    }
}

/// Adds to `seen` each member of `set`, xor `by`, which is below 64.
#[inline(always)]
fn join(seen: &mut Chunk, set: &Chunk, by: usize) {
    const LOW: [u64; 6] =
        [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65537, u32::MAX as u64];
    let mut set = *set;
    for (level, low) in LOW.into_iter().enumerate() {
        let shift = by & 1 << level;
        set = set.map(|bits| (bits & low) << shift | (bits & !low) >> shift);
    }
    (0..WORDS).for_each(|word| seen[word] |= set[word]);
}
