//! Gives one value to those heaps of a stretch that have no smaller one, and no option with that value.
//!
//! A block is sifted by shifted bitmaps: that of the amounts once for each heap of the value, or that
//! of those heaps once for each amount, whichever are fewer.

use std::ops::Range;

use crate::table::bits::{self, BLOCK, Block, Distances, ones};

/// The work of sifting a block by one bitmap.
pub(super) const SIFT: u64 = 3;
/// Fewer heaps than this are not worth sorting by their remainders.
const FEW_HEAPS: usize = 32;

/// The amounts that may be taken, up to some limit.
#[derive(Default)]
pub(super) struct Amounts {
    /// With an empty block in front.
    pub(super) bitmap: Vec<u8>,
    all: Distances,
    /// Those that reach from a block into itself.
    short: Vec<usize>,
    largest: usize,
}

impl Amounts {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// Lists what the bitmap holds.
    pub(super) fn list(&mut self) {
        (self.all, self.short) = Default::default();
        for (word, &bytes) in self.bitmap[BLOCK / 8..].as_chunks().0.iter().enumerate() {
            for amount in ones(u64::from_le_bytes(bytes)).map(|bit| 64 * word + bit) {
                self.all.push(amount);
                self.short.extend((amount < BLOCK).then_some(amount));
                self.largest = amount;
            }
        }
    }
}

/// What a thread needs to sweep a stretch, for one value after another.
pub(super) struct Sweep<'a> {
    amounts: &'a Amounts,
    /// The heaps that are in the stretch or within its reach.
    span: Range<usize>,
    /// The heaps of the value: as a bitmap of the span after an empty block, and by their remainders.
    /// Each is made when it is first wanted, and then says how far it has read the list.
    bitmap: (Vec<u8>, Option<usize>),
    sorted: (Distances, Option<usize>),
}

impl<'a> Sweep<'a> {
    pub(super) fn new(amounts: &'a Amounts, stretch: &Range<usize>) -> Self {
        let span = stretch.start.saturating_sub(amounts.largest)..stretch.end;
        Sweep { amounts, span, bitmap: Default::default(), sorted: Default::default() }
    }

    pub(super) fn next_value(&mut self) {
        (self.bitmap.1, self.sorted.1) = (None, None);
    }

    /// Moves to `heaps`, the earlier ones of the value, those of the block at `origin` that are `open` and get it.
    /// Returns the work.
    #[inline(always)]
    pub(super) fn block(&mut self, heaps: &mut Vec<u32>, origin: usize, open: &mut Block) -> u64 {
        let mut free = *open;
        let mut work = SIFT * (4 + self.sift(heaps, origin, &mut free) as u64);
        let Amounts { bitmap, short, .. } = self.amounts;
        let within_word = bits::word(bitmap, BLOCK / 8) | 1;
        for word in 0..if free.is_empty() { 0 } else { BLOCK / 64 } {
            let (mut bits, mut chosen) = (free.0[word], 0u64);
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                bits &= !(within_word << bit);
                chosen |= 1 << bit;
                heaps.push((origin + 64 * word + bit) as u32);
            }
            open.0[word] &= !chosen;
            let count = chosen.count_ones() as usize;
            if short.len() < 4 * count {
                short.iter().for_each(|&amount| free.remove_word(chosen, 64 * word + amount));
            } else {
                for bit in ones(chosen) {
                    free.remove(bitmap, BLOCK - 64 * word - bit);
                }
            }
            work += (4 * count + 2 * short.len().min(4 * count)) as u64;
        }
        work
    }

    /// Removes from `free` the heaps that have an option among `heaps`. Returns how many bitmaps that took.
    #[inline(always)]
    fn sift(&mut self, heaps: &[u32], origin: usize, free: &mut Block) -> usize {
        let Sweep { amounts, span, bitmap, sorted } = self;
        let oldest = origin.saturating_sub(amounts.largest);
        let near = &heaps[bits::below(heaps, oldest)..];
        if near.len() < FEW_HEAPS {
            for &heap in near {
                free.remove(&amounts.bitmap, BLOCK + origin - heap as usize);
            }
            return near.len();
        }
        let reaching = amounts.all.within(0..origin + BLOCK - near[0] as usize);
        let unread = |read: Option<usize>| &heaps[read.unwrap_or_else(|| bits::below(heaps, span.start))..];
        // The bitmap must first be cleared, which is as much work as sifting by all its blocks.
        if near.len() <= reaching.iter().map(|list| list.len()).sum::<usize>() + span.len() / BLOCK {
            if sorted.1.is_none() {
                sorted.0.clear();
            }
            unread(sorted.1.replace(heaps.len())).iter().for_each(|&heap| sorted.0.push(heap as usize));
            return free.sift(&amounts.bitmap, BLOCK + origin, sorted.0.within(oldest..origin));
        }
        if bitmap.1.is_none() {
            bitmap.0.clear();
            bitmap.0.resize((span.len() + 2 * BLOCK) / 8 + 2, 0);
        }
        for &heap in unread(bitmap.1.replace(heaps.len())) {
            bits::set(&mut bitmap.0, BLOCK + heap as usize - span.start);
        }
        free.sift(&bitmap.0, BLOCK + origin - span.start, reaching)
    }
}
