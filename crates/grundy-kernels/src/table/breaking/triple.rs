//! Values of games with a move that leaves three parts.
//!
//! For each heap size, the values of its splits in two are kept as a bitset. A split in three is one
//! part and one of those, so it needs one pass over the sizes, not two. The mex is sought one word at a
//! time. Pairs have some values far more often than others, above all those near 0, so the parts that
//! need just those come first, and mostly fill the word.

use super::splits::{Splits, unsplit};
use crate::shape::{Move, TakeAndBreak};
use crate::table::bits;
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::simd::{Simd, vectorised};
use grundy_core::{Lease, Meter, Result};

/// The parts that are joined at a time, in vectors.
const BATCH: usize = 32;
/// The fullest columns, which are tried with parts of every size. The smallest of three parts is enough for the others.
const FULLEST: usize = 8;
/// The work for one part.
const JOIN: usize = 2;
/// The heaps between two sortings of the columns.
const SORTED_FOR: usize = 64;

/// The values of the splits in two, of each size, by one kind of move.
struct Pairs {
    /// The limits on the parts. It takes nothing.
    kind: Move,
    /// For each 64 values, a word for each size.
    columns: Vec<Vec<u64>>,
}

pub(super) struct Triple {
    game: TakeAndBreak,
    simd: Simd,
    pairs: Vec<Pairs>,
    /// The moves that split, each with its place in `pairs`.
    steps: Vec<(Move, usize)>,
    /// For each 64 values, up to a power of two, the heaps that have one of them.
    heaps: Vec<Vec<u32>>,
    /// The columns, the fullest first, and how many values each holds.
    order: Vec<usize>,
    held: Vec<u64>,
    seen: Vec<u8>,
    /// The heaps whose pairs are known, and the work for the latest ones.
    done: usize,
    each: f64,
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
        let (game, lease, heaps) = (game.clone(), meter.lease(0)?, vec![Vec::new()]);
        let (order, held, seen) = Default::default();
        Ok(Triple { game, simd, pairs, steps, heaps, order, held, seen, done: 0, each: 0.0, lease })
    }

    pub(super) fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        for n in self.done..len {
            let heap = u32::try_from(n)
                .map_err(|_| grundy_core::Error::no_answer("this kernel stops at 2^32 heaps"))?;
            // Half as much again, for the room that growing vectors keep.
            let words = (self.pairs.len() * self.heaps.len() + 1) as u64;
            self.lease.resize(words * 12 * (n as u64 + 32))?;
            let (value, work) = with_cells!(&values.cells, g => vectorised!(self.simd, {
                self.add_pairs(&g[..n]);
                if n < g.len() { (g[n].index(), 0) } else { self.mex(g) }
            }));
            if n == values.len() {
                values.push(value as u32)?;
            }
            self.heaps.resize_with(self.heaps.len().max((value / 64 + 1).next_power_of_two()), Vec::new);
            self.heaps[value / 64].push(heap);
            let work = work + self.pairs.len() * (n / 4 + 4 * self.heaps.len());
            (self.done, self.each) = (n + 1, self.each + (work as f64 - self.each) / SORTED_FOR as f64);
            meter.tick(work as u64)?;
        }
        Ok(())
    }

    /// The work for the heap `n`.
    pub(super) fn cost(&self, n: usize) -> f64 {
        (n + 1) as f64 * (self.each / (self.done + 1) as f64).max(0.5)
    }

    /// Records the splits in two of the first heap that `g` lacks.
    #[inline(always)]
    fn add_pairs<C: Cell>(&mut self, g: &[C]) {
        let (n, words) = (g.len(), self.heaps.len());
        self.held.resize(words, 0);
        for Pairs { kind, columns } in &mut self.pairs {
            self.seen.clear();
            self.seen.resize(64 * words, 0);
            Splits::new(g, n, kind.smaller(n)).mark(&mut self.seen);
            columns.resize_with(words, || vec![0; n]);
            for ((column, marks), held) in columns.iter_mut().zip(self.seen.as_chunks().0).zip(&mut self.held)
            {
                if column.len() == column.capacity() {
                    column.reserve_exact(n / 2 + 16);
                }
                let word = self.simd.gather_bits(marks, 0);
                column.push(word);
                *held += u64::from(word.count_ones());
            }
        }
        if self.order.len() < words || n % SORTED_FOR == 0 {
            self.order.extend(self.order.len()..words);
            self.order.sort_by_key(|&column| std::cmp::Reverse(self.held[column]));
        }
    }

    /// The value of the first heap that `g` lacks, and the work.
    #[inline(always)]
    fn mex<C: Cell>(&self, g: &[C]) -> (usize, usize) {
        let (n, mut work, mut words) = (g.len(), 0, vec![0u64; self.heaps.len()]);
        unsplit(&self.game, g, n).for_each(|value| bits::set(&mut words, value as usize));
        let options =
            |parts| {
                let steps = self.steps.iter().filter(move |(step, _)| step.parts == parts);
                Vec::from_iter(steps.filter_map(|(step, place)| {
                    Some((step.least, step.rest(n)?, &self.pairs[*place].columns))
                }))
            };
        let (in_two, in_three) = (options(2), options(3));
        'words: for (word, seen) in words.into_iter().enumerate() {
            let mut seen = in_two.iter().fold(seen, |seen, (_, rest, columns)| seen | columns[word][*rest]);
            for (rank, &column) in self.order.iter().enumerate() {
                for &(least, rest, columns) in &in_three {
                    if seen == u64::MAX {
                        continue 'words;
                    }
                    let (heaps, most) = (
                        &self.heaps[word ^ column],
                        if rank < FULLEST { rest - 2 * least } else { rest / 3 },
                    );
                    let parts = &heaps[bits::below(heaps, least)..bits::below(heaps, most + 1)];
                    work += JOIN * (1 + join(&mut seen, g, parts, &columns[column][..=rest]));
                }
            }
            if seen != u64::MAX {
                return (64 * word + seen.trailing_ones() as usize, work);
            }
        }
        (64 * self.heaps.len(), work)
    }
}

/// Adds to `seen`, until it is full, the xors of each of `parts` with the pairs that make it up to the last size of
/// `column`. Only the last six bits of a part's value count. Returns how many parts it took.
#[inline(always)]
fn join<C: Cell>(seen: &mut u64, g: &[C], parts: &[u32], column: &[u64]) -> usize {
    const LOW: [u64; 6] =
        [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65537, u32::MAX as u64];
    // A stride through the parts meets different values sooner than neighbours do.
    let (stride, rest) = (parts.len().div_ceil(BATCH), column.len() - 1);
    let (mut sets, mut xors, mut joined) = ([0; BATCH], [0; BATCH], 0);
    for first in 0..stride {
        let mut count = 0;
        for (lane, &part) in (0..BATCH).zip(parts[first..].iter().step_by(stride)) {
            (sets[lane], xors[lane], count) =
                (column[rest - part as usize], g[part as usize].index() as u64, lane + 1);
        }
        // Whole vectors are joined. Their spare lanes hold nothing, or what was joined before.
        let mut union = *seen;
        for (&(mut set), xor) in sets[..count.next_multiple_of(4)].iter().zip(&xors) {
            for (level, low) in LOW.into_iter().enumerate() {
                let shift = xor & 1 << level;
                set = (set & low) << shift | (set & !low) >> shift;
            }
            union |= set;
        }
        (*seen, joined) = (union, joined + count);
        if union == u64::MAX {
            break;
        }
    }
    joined
}
