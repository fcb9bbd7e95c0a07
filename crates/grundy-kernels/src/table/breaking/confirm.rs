//! Confirms guesses: each rare value below a guess must be that of an option.
//!
//! The heaps of each value are kept as a bitmap. A *witness* for the rare value u is a small heap i
//! with a move: it gives u to every heap that finds the value `u xor g(i)` at the right distance,
//! so one shifted bitmap settles a share of a whole block. The best witnesses look for the most
//! frequent values. Heaps that none settles are searched one by one, which may turn up more.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bitmaps::{Bitmaps, MOST_WITNESSES};
use super::mask::Mask;
use super::splits::Splits;
use crate::shape::TakeAndBreak;
use crate::table::bits::{Block, Distances};
use crate::table::values::Cell;

/// The work of trying a witness on a block, and of starting a search, in splits searched.
const WITNESS: usize = 100;
const SEARCH: usize = 4000;
/// Splits searched in a unit of work.
const SPLITS_PER_UNIT: usize = 60;

/// The witnesses for one rare value.
#[derive(Clone, Default)]
pub(super) struct Witnesses {
    list: Distances,
    /// The next to try: a place among the frequent values, and one among the heaps and moves that look for it.
    next: (usize, usize),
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
        let (rare, mut work) = (rare_at(0) | rare_at(1), 0);
        for origin in bitmaps.origins() {
            if origin >= self.wrong.load(Relaxed) {
                break;
            }
            let mut open = bitmaps.above(value, origin);
            open.0.iter_mut().for_each(|word| *word &= rare);
            work += WITNESS * bitmaps.sift(&witnesses.list, origin, &mut open);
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
