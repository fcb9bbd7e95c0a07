//! The least common value that no option has: the value of a heap, unless that is rare.
//!
//! Only a split into a rare and a common part has a common value. So each rare heap is a fixed
//! distance to look back, and a fixed xor to apply to the rank that is found there.

use super::mask::Mask;
use crate::shape::TakeAndBreak;
use crate::table::simd::{LANES, Lag, Simd, vectorised};
use crate::table::values::{Cell, Values, with_cells};

/// Heaps that share a pass over the far lags, one in each lane.
const BLOCK: usize = LANES;

/// For each heap of a block, which of 32 ranks are taken.
type Word = [u32; BLOCK];

/// How the far lags are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// One lag of one heap at a time.
    Scalar,
    /// So many words of a block at first, and so many more each time that a heap has filled those.
    Words(usize, usize),
}

/// The most words that the registers hold.
const MOST_WORDS: usize = 6;

impl Pass {
    /// The best pass for heaps like the latest, and its work for one lag of one heap.
    pub(super) fn best(mask: Mask, values: &Values, vector_bytes: usize) -> (Pass, f64) {
        let ranks: Vec<u32> = values.iter().rev().take(64 * BLOCK).map(|value| mask.rank(value)).collect();
        let needs: Vec<_> =
            ranks.chunks(BLOCK).flat_map(|block| block.iter().max()).map(|max| max / 32 + 1).collect();
        let mut best = (Pass::Scalar, 0.5);
        // Narrower vectors cannot shift each lane by its own count.
        for first in (1..=MOST_WORDS).filter(|_| vector_bytes >= 32) {
            for more in 1..=MOST_WORDS {
                let steps = |&need: &u32| {
                    first + 1 + (need as usize).saturating_sub(first).div_ceil(more) * (more + 1)
                };
                let steps = needs.iter().map(steps).sum::<usize>() as f64 / ranks.len() as f64;
                let cost = steps * 18.0 / vector_bytes as f64;
                if cost < best.1 {
                    best = (Pass::Words(first, more), cost);
                }
            }
        }
        best
    }
}

pub(super) struct Guesser {
    mask: Mask,
    pass: Pass,
    /// The number of ranks, a power of two. It stands in `ranks` for a rare heap.
    count: u32,
    /// The ranks of the heaps from `first` on, with a block of rare heaps before the heap 0.
    ranks: Vec<u16>,
    first: usize,
    /// The lags shorter than a block, each as its place in the latest block of ranks.
    near: Vec<(usize, u32)>,
    far: Vec<Lag>,
    longest: usize,
    /// The first heap at which the lags are exactly the splits with a rare part.
    ready: usize,
    /// The value of each rank, at even and at odd heaps.
    common: Vec<[u16; 2]>,
    words: Vec<Word>,
}

impl Guesser {
    /// `bound` is a power of two from 64 to 2^16, above every value.
    pub(super) fn new(game: &TakeAndBreak, mask: Mask, pass: Pass, bound: usize, values: &Values) -> Self {
        let count = bound as u32 / 2;
        let mut guesser = Guesser {
            mask,
            pass,
            count,
            ranks: Vec::new(),
            first: 0,
            near: Vec::new(),
            far: Vec::new(),
            longest: 0,
            ready: game.most_taken() + 2 * game.floor(),
            common: (0..count).map(|rank| [0, 1].map(|heap| mask.common(heap, rank) as u16)).collect(),
            words: vec![[0; BLOCK]; bound / 32],
        };
        // Where the heap's parity counts, taking an odd number turns a common value into a rare one.
        for step in game.leaving(1).iter().filter(|step| mask.parity.is_none() || step.take % 2 == 0) {
            guesser.add(step.take, 0);
        }
        with_cells!(&values.cells, g => for (heap, value) in g.iter().enumerate() {
            if !mask.is_common(heap, value.index() as u32) {
                guesser.add_rare(game, heap, value.index() as u32);
            }
        });
        guesser.recall(values);
        guesser
    }

    fn add(&mut self, back: usize, xor: u32) {
        self.longest = self.longest.max(back);
        match BLOCK.checked_sub(back) {
            Some(place @ 1..) => self.near.push((place, xor)),
            _ => self.far.push(Lag { back, xor }),
        }
    }

    fn add_rare(&mut self, game: &TakeAndBreak, heap: usize, value: u32) {
        self.ready = self.ready.max(heap + (game.most_taken() + game.floor()).max(BLOCK));
        for step in game.leaving(2).iter().filter(|step| heap >= step.least) {
            self.add(heap + step.take, self.mask.rank(value));
        }
    }

    fn rank(&self, heap: usize, value: u32) -> u16 {
        (if self.mask.is_common(heap, value) { self.mask.rank(value) } else { self.count }) as u16
    }

    /// Reads the ranks as far back as the lags reach.
    fn recall(&mut self, values: &Values) {
        self.first = values.len().saturating_sub(self.longest + BLOCK);
        let mut ranks = vec![self.count as u16; BLOCK];
        ranks.extend((self.first..values.len()).map(|heap| self.rank(heap, values.get(heap))));
        self.ranks = ranks;
    }

    /// The heap that is to be guessed next.
    fn next(&self) -> usize {
        self.first + self.ranks.len() - BLOCK
    }

    pub(super) fn is_ready(&self) -> bool {
        self.next() >= self.ready
    }

    pub(super) fn lags(&self) -> usize {
        self.near.len() + self.far.len()
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.ranks.len() + size_of::<Lag>() * self.lags()
    }

    /// Forgets its guesses from the last of `values` on, and learns that one, which is certain.
    pub(super) fn learn(&mut self, game: &TakeAndBreak, values: &Values) {
        let (heap, value) = (values.len() - 1, values.get(values.len() - 1));
        if !self.mask.is_common(heap, value) {
            self.add_rare(game, heap, value);
        }
        if self.first > heap.saturating_sub(self.longest + BLOCK) {
            return self.recall(values);
        }
        self.ranks.truncate(heap - self.first + BLOCK);
        self.ranks.push(self.rank(heap, value));
    }

    /// Replaces `guesses` by those for the next `count` heaps, or for as many as have a rank left.
    pub(super) fn guess(&mut self, simd: Simd, count: usize, guesses: &mut Vec<u16>) {
        let stale = (self.ranks.len() - BLOCK).saturating_sub(self.longest + BLOCK);
        if stale > self.longest + (1 << 14) {
            self.ranks.drain(..stale);
            self.first += stale;
        }
        let (heap, start) = (self.next(), self.ranks.len());
        self.ranks.resize(start + count, 0);
        let end = match self.count {
            ..=64 => vectorised!(simd, self.fill::<true>(simd, start)),
            _ => vectorised!(simd, self.fill::<false>(simd, start)),
        };
        self.ranks.truncate(end);
        guesses.clear();
        let value = |(heap, &rank): (usize, &u16)| self.common[usize::from(rank)][heap % 2];
        guesses.extend((heap..).zip(&self.ranks[start..]).map(value));
    }

    /// Fills `ranks` from `start` on, and returns where it stopped. `FEW` says that there are at most 64 ranks.
    #[inline(always)]
    fn fill<const FEW: bool>(&mut self, simd: Simd, start: usize) -> usize {
        let (near, far, ranks) = (&self.near[..], &self.far[..], &mut self.ranks[..]);
        // The words beyond `used` take what the scalar pass finds at rare heaps.
        let (used, last) = (self.count as usize / 32, self.words.len() - 1);
        let words = &mut self.words[..=last];
        for block in (start..ranks.len()).step_by(BLOCK) {
            let (mut marked, more) = match self.pass {
                Pass::Words(first, more) => {
                    (mark_far(simd, far, &ranks[..block], &mut words[..used], 0, first), more)
                }
                Pass::Scalar => {
                    words[..used].fill([0; BLOCK]);
                    for lag in far {
                        for (lane, &rank) in ranks[block - lag.back..][..BLOCK].iter().enumerate() {
                            let rank = u32::from(rank) ^ lag.xor;
                            words[(rank as usize / 32) & last][lane] |= 1 << (rank % 32);
                        }
                    }
                    (used, 0)
                }
            };
            for lane in 0..BLOCK.min(ranks.len() - block) {
                let recent: &[u16; BLOCK] = ranks[..block + lane].last_chunk().expect("a block comes first");
                // Two words at a time, of which the second may not be marked yet.
                let mut word = 0;
                let rank = loop {
                    let mut taken = u64::from(words[word][lane]) | u64::from(words[word + 1][lane]) << 32;
                    if FEW || taken != u64::MAX {
                        for &(place, xor) in near {
                            let rank = u32::from(recent[place % BLOCK]) ^ xor;
                            taken |= u64::from(FEW || rank as usize / 64 == word / 2) << (rank % 64);
                        }
                    }
                    let (rank, end) = (32 * word + taken.trailing_ones() as usize, marked.min(word + 2));
                    if rank < 32 * end {
                        break rank;
                    }
                    word = end / 2 * 2;
                    if end == marked {
                        if marked == used {
                            return block + lane;
                        }
                        marked = mark_far(simd, far, &ranks[..block], &mut words[..used], marked, more);
                    }
                };
                ranks[block + lane] = rank as u16;
            }
        }
        ranks.len()
    }
}

/// Marks, in up to `count` words from `first` on, what the far lags give the block after `ranks`.
/// Returns where those words end.
#[inline(always)]
fn mark_far(simd: Simd, far: &[Lag], ranks: &[u16], words: &mut [Word], first: usize, count: usize) -> usize {
    let (count, words) = (count.min(words.len() - first), &mut words[first..]);
    match count {
        1 => words[..1].copy_from_slice(&simd.mark_lags::<1>(far, ranks, first)),
        2 => words[..2].copy_from_slice(&simd.mark_lags::<2>(far, ranks, first)),
        3 => words[..3].copy_from_slice(&simd.mark_lags::<3>(far, ranks, first)),
        4 => words[..4].copy_from_slice(&simd.mark_lags::<4>(far, ranks, first)),
        5 => words[..5].copy_from_slice(&simd.mark_lags::<5>(far, ranks, first)),
        _ => words[..MOST_WORDS].copy_from_slice(&simd.mark_lags::<MOST_WORDS>(far, ranks, first)),
    }
    first + count
}
