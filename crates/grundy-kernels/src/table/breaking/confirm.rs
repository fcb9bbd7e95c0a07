//! Confirms guesses: each rare value below a guess must be that of an option.
//!
//! The heaps of each value are kept as a bitmap. A *witness* for the rare value u is a small heap i
//! with a move: it gives u to every heap that finds the value `u xor g(i)` at the right distance,
//! so one shifted bitmap settles a share of a whole block. The best witnesses look for the most
//! frequent values. Heaps that none settles are searched one by one, which may turn up more.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::mask::Mask;
use super::scan::Splits;
use crate::shape::TakeAndBreak;
use crate::table::bits::{self, BLOCK, Block};
use crate::table::simd::{Simd, vectorised};
use crate::table::values::{Cell, Values, with_cells};

/// The work of trying a witness on a block, and of starting a search, in splits searched.
const WITNESS: usize = 200;
const SEARCH: usize = 6000;
/// Splits searched in a unit of work.
const SPLITS_PER_UNIT: usize = 60;
/// The most witnesses, over all values.
const MOST_WITNESSES: usize = 1 << 21;

/// Where a witness looks, in bits of the bitmaps, less where the block is in its own bitmap.
type Witness = i32;

/// The witnesses for one rare value.
#[derive(Clone, Default)]
pub(super) struct Witnesses {
    list: Vec<Witness>,
    /// The next to try: a place among the frequent values, and one among the heaps and moves that look for it.
    next: (usize, usize),
}

/// Which of the latest heaps have each value.
#[derive(Default)]
pub(super) struct Bitmaps {
    /// `stride` words for each value, from the heap `first` on.
    words: Vec<u64>,
    stride: usize,
    first: usize,
    end: usize,
    /// How far back a witness may look.
    reach: usize,
    max: usize,
    /// The share of the heaps that has each value.
    share: Vec<f32>,
    /// The values, the most frequent first.
    frequent: Vec<u32>,
    /// For each value, how far back the splits look whose small part has it.
    backs: Vec<Vec<u32>>,
    /// The heaps that are being confirmed, and for each value a row of those that exceed it.
    guessed: Range<usize>,
    above: Vec<u64>,
}

impl Bitmaps {
    fn reach(bound: usize, len: usize) -> usize {
        ((1 << 26) / bound).min(1 << 17).min(len.next_power_of_two() * 2).max(2 * BLOCK)
    }

    /// The most memory that the bitmaps and the witnesses take.
    pub(super) fn bytes(bound: usize, len: usize) -> usize {
        bound * (3 * Bitmaps::reach(bound, len) + 4 * BLOCK) / 8 + (8 * MOST_WITNESSES).min(bound * len)
    }

    pub(super) fn new(game: &TakeAndBreak, bound: usize, values: &Values) -> Self {
        let reach = Bitmaps::reach(bound, values.len());
        // An odd number of cache lines, so that the bitmaps do not compete for the same few.
        let stride = (2 * reach + BLOCK) / 64 + 8;
        let first = values.len().saturating_sub(reach + 64) / 64 * 64;
        let mut share = vec![0.0; bound];
        let sample = values.len().min(64 * bound);
        values.iter().rev().take(sample).for_each(|value| share[value as usize] += 1.0 / sample as f32);
        let mut frequent: Vec<u32> = (0..bound as u32).filter(|&value| share[value as usize] > 0.0).collect();
        frequent.sort_by(|&a, &b| f32::total_cmp(&share[b as usize], &share[a as usize]));
        let mut backs = vec![Vec::new(); bound];
        let farthest = reach.min(values.len().saturating_sub(64)).min(64 * bound);
        for step in game.leaving(2) {
            let parts = step.smaller(step.rest(values.len()).unwrap_or(0));
            let near = parts.take_while(|part| part + step.take <= farthest);
            for part in near.take((1 << 20) / game.leaving(2).len()) {
                backs[values.get(part) as usize].push((part + step.take) as u32);
            }
        }
        let words = vec![0; bound * stride];
        Bitmaps { words, stride, first, end: first, reach, share, frequent, backs, ..Bitmaps::default() }
    }

    /// The most guesses to confirm at once.
    pub(super) fn most_guesses(&self) -> usize {
        self.reach - BLOCK
    }

    /// Forgets the heaps from `len` on, which `values` must still hold.
    pub(super) fn truncate(&mut self, values: &Values, len: usize) {
        for heap in len..self.end {
            self.words[values.get(heap) as usize * self.stride + (heap - self.first) / 64] &=
                !(1 << (heap % 64));
        }
        self.end = self.end.min(len);
    }

    /// Reads `values`, which are guesses from `start` on. Returns the largest value.
    pub(super) fn read(&mut self, simd: Simd, values: &Values, start: usize) -> usize {
        if values.len() > self.first + 2 * self.reach {
            let stale = (start - self.reach - 64 - self.first) / 64;
            for bitmap in self.words.chunks_exact_mut(self.stride).take(self.max + 1) {
                let kept = bitmap.len().saturating_sub(stale);
                bitmap.copy_within(bitmap.len() - kept.., 0);
                bitmap[kept..].fill(0);
            }
            self.first += 64 * stale;
            self.end = self.end.max(self.first);
        }
        let (words, stride, done) = (&mut self.words[..], self.stride, self.end - self.first);
        with_cells!(&values.cells, g => vectorised!(simd, {
            self.max = self.max.max(g[self.end..].iter().fold(0, |max, &value| value.max(max)).index());
            for (bit, value) in (done..).zip(&g[self.end..]) {
                bits::set(words, value.index() * stride * 64 + bit);
            }
        }));
        (self.end, self.guessed) = (values.len(), start..values.len());
        let width = self.width();
        self.above.resize((self.max + 1) * width, 0);
        let above = &mut self.above[..];
        above[self.max * width..].fill(0);
        vectorised!(simd, {
            for value in (1..=self.max).rev() {
                let (lower, higher) = above[(value - 1) * width..].split_at_mut(width);
                let equal = &self.words[value * self.stride + (start - self.first) / 64..];
                for ((lower, higher), equal) in lower.iter_mut().zip(&*higher).zip(equal) {
                    *lower = higher | equal;
                }
                lower[0] &= u64::MAX << (start % 64);
            }
        });
        self.max
    }

    /// The words in a row of `above`.
    fn width(&self) -> usize {
        (self.guessed.end - self.guessed.start / 64 * 64).next_multiple_of(BLOCK) / 64
    }

    fn witness(&self, sought: usize, back: usize) -> Witness {
        (sought * self.stride * 64) as Witness - back as Witness
    }

    /// The next untried witness for `value`, if it looks for a value of more than this share, and that share.
    fn untried(&self, value: u32, next: &mut (usize, usize), least_share: f32) -> Option<(Witness, f32)> {
        loop {
            let sought = *self.frequent.get(next.0)? as usize;
            let share = Some(self.share[sought]).filter(|&share| share > least_share)?;
            if let Some(&back) = self.backs[sought ^ value as usize].get(next.1) {
                next.1 += 1;
                return Some((self.witness(sought, back as usize), share));
            }
            *next = (next.0 + 1, 0);
        }
    }

    /// Removes from `open`, the block at the heap `origin`, the heaps that `witness` settles.
    #[inline(always)]
    fn settle(&self, witness: Witness, origin: usize, open: &mut Block) {
        open.remove(&self.words, (origin - self.first).wrapping_add_signed(witness as isize));
    }
}

/// One round of confirming, which threads share by rare value.
pub(super) struct Round<'a> {
    pub(super) game: &'a TakeAndBreak,
    pub(super) mask: Mask,
    pub(super) bitmaps: &'a Bitmaps,
    /// The least heap whose guess is known to be wrong, or the end of the guesses.
    pub(super) wrong: AtomicUsize,
}

/// An option that has a wanted value.
struct Found {
    /// How far below the heap its largest part is.
    back: usize,
    /// Whether every heap of this round and after has the like option.
    lasting: bool,
    searched: usize,
}

impl Round<'_> {
    /// Lowers `wrong` to the first guess above `value` for which that is rare, and no option. Returns the work.
    #[inline(always)]
    pub(super) fn confirm<C: Cell>(&self, g: &[C], value: u32, witnesses: &mut Witnesses) -> u64 {
        let bitmaps = self.bitmaps;
        let rare_at =
            |heap: usize| if self.mask.is_common(heap, value) { 0 } else { 0x5555_5555_5555_5555 << heap };
        let (rare, width, mut work) = (rare_at(0) | rare_at(1), bitmaps.width(), 0);
        let rows = bitmaps.above[value as usize * width..][..width].as_chunks().0;
        let origins = (bitmaps.guessed.start / 64 * 64..).step_by(BLOCK);
        'blocks: for (above, origin) in rows.iter().zip(origins) {
            if origin >= self.wrong.load(Relaxed) {
                break;
            }
            let mut open = Block(*above);
            open.0.iter_mut().for_each(|word| *word &= rare);
            for some in witnesses.list.chunks(32) {
                if open.is_empty() {
                    continue 'blocks;
                }
                for &witness in some {
                    bitmaps.settle(witness, origin, &mut open);
                }
                work += WITNESS * some.len();
            }
            if let Some(wrong) = self.settle_rest(g, value, witnesses, origin, open, &mut work) {
                self.wrong.fetch_min(wrong, Relaxed);
            }
        }
        (work / SPLITS_PER_UNIT) as u64
    }

    /// Settles the heaps of `open` by new witnesses or by search. Returns the first that cannot be.
    #[inline(always)]
    fn settle_rest<C: Cell>(
        &self,
        g: &[C],
        value: u32,
        witnesses: &mut Witnesses,
        origin: usize,
        mut open: Block,
        work: &mut usize,
    ) -> Option<usize> {
        let bitmaps = self.bitmaps;
        let (mut left, mut search_cost) = (open.count(), SEARCH);
        while left > 0 {
            let room = witnesses.list.len() * bitmaps.share.len() < 2 * MOST_WITNESSES;
            let least_share = if room { WITNESS as f32 / (left as usize * search_cost) as f32 } else { 1.0 };
            if let Some((witness, share)) = bitmaps.untried(value, &mut witnesses.next, least_share) {
                bitmaps.settle(witness, origin, &mut open);
                let before = std::mem::replace(&mut left, open.count());
                *work += 4 * WITNESS;
                // Where values nearly repeat, many witnesses say the same.
                if left < before || (before as f32 * share < 1.0 && share < 0.05) {
                    witnesses.list.push(witness);
                }
                if left < before {
                    continue;
                }
            }
            let heap = origin + open.pop()?;
            if heap >= self.wrong.load(Relaxed) {
                break;
            }
            let Some(Found { back, lasting, searched }) = self.search(g, heap, value) else {
                return Some(heap);
            };
            (left, search_cost) = (left - 1, SEARCH + searched);
            *work += search_cost;
            if room && lasting && back <= bitmaps.reach && back + 64 <= bitmaps.guessed.start {
                let sought = g[heap - back].index();
                let witness = bitmaps.witness(sought, back);
                bitmaps.settle(witness, origin, &mut open);
                let before = std::mem::replace(&mut left, open.count());
                let saving = (before + 1) as f32 * bitmaps.share[sought] * search_cost as f32;
                if left < before || saving > 2.0 * WITNESS as f32 {
                    witnesses.list.push(witness);
                }
            }
        }
        None
    }

    /// Looks at every option of `heap`, those with a small part first.
    #[inline(always)]
    fn search<C: Cell>(&self, g: &[C], heap: usize, value: u32) -> Option<Found> {
        for step in self.game.leaving(1) {
            if g[heap - step.take].into() == value {
                return Some(Found { back: step.take, lasting: true, searched: 0 });
            }
        }
        let steps = self.game.leaving(2);
        let (mut done, mut stretch) = (0, 512);
        while done <= heap / 2 {
            for step in steps {
                let smaller = step.smaller(heap - step.take);
                let smaller = smaller.start + done..smaller.end.min(smaller.start + done + stretch);
                if let Some(place) = Splits::new(g, heap - step.take, smaller.clone()).find(value) {
                    let part = smaller.start + place;
                    let lasting = step.smaller(self.bitmaps.guessed.start - step.take).contains(&part);
                    return Some(Found { back: part + step.take, lasting, searched: part * steps.len() });
                }
            }
            (done, stretch) = (done + stretch, 2 * stretch);
        }
        None
    }
}
