//! The division of values into rare and common.
//!
//! A value is common if it has an odd number of the mask's bits, so two common parts add up to a
//! rare value. In some games the parity of the heap counts as one more bit.

use crate::shape::TakeAndBreak;
use crate::table::values::{Cell, Values, with_cells};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mask {
    /// Not 0.
    pub(super) bits: u32,
    /// If the heap's parity counts, the parity of what every splitting move takes.
    pub(super) parity: Option<usize>,
}

impl Mask {
    #[inline(always)]
    pub(super) fn is_common(self, heap: usize, value: u32) -> bool {
        let heap = self.parity.map_or(0, |take| heap + take);
        ((value & self.bits).count_ones() as usize + heap) % 2 == 1
    }

    /// The place of a value among those of its class. It drops the mask's lowest bit, which the
    /// higher bits decide, so it keeps both order and xor.
    #[inline(always)]
    pub(super) fn rank(self, value: u32) -> u32 {
        let below = !self.bits & (self.bits - 1);
        value & below | value >> 1 & !below
    }

    /// The common value of this rank. It has no branch, so that a loop over it takes vectors.
    #[inline(always)]
    pub(super) fn common(self, heap: usize, rank: u16) -> u16 {
        let (bits, counts) = (self.bits as u16, u16::from(self.parity.is_some()));
        let (below, heap) = (!bits & (bits - 1), (heap as u16).wrapping_add(self.parity.unwrap_or(0) as u16));
        let value = rank & below | (rank & !below) << 1;
        value | ((!((value & bits).count_ones() as u16 ^ heap & counts) & 1) * (below + 1))
    }
}

/// How often each value has occurred, at even heaps and at odd ones.
#[derive(Default)]
pub(super) struct Census {
    counts: Vec<[i64; 2]>,
    counted: usize,
}

impl Census {
    pub(super) fn update(&mut self, values: &Values) {
        with_cells!(&values.cells, g => {
            let max = g[self.counted..].iter().fold(0, |max, value| max.max(value.index()));
            self.counts.resize(self.counts.len().max((max + 1).next_power_of_two()).max(64), [0; 2]);
            (self.counted..).zip(&g[self.counted..]).for_each(|(n, value)| self.counts[value.index()][n % 2] += 1);
        });
        self.counted = values.len();
    }

    /// A power of two above every value, and at least 64.
    pub(super) fn bound(&self) -> usize {
        self.counts.len()
    }

    /// The mask with the fewest rare heaps, and their number. A Walsh–Hadamard transform tries them all.
    pub(super) fn best_mask(&self, game: &TakeAndBreak) -> (Mask, usize) {
        let mut sums = self.counts.clone();
        for half in (0..sums.len().ilog2()).map(|bit| 1 << bit) {
            for pair in sums.chunks_exact_mut(2 * half) {
                let (low, high) = pair.split_at_mut(half);
                for (a, b) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }
        let steps = game.leaving(2);
        let parity = (0..2).find(|&parity| steps.iter().all(|step| step.take % 2 == parity));
        let mut best = (Mask { bits: 1, parity: None }, i64::MAX);
        for (bits, &[even, odd]) in (0..).zip(&sums).skip(1) {
            let with_parity =
                parity.map(|take| (Some(take), if take == 0 { even - odd } else { odd - even }));
            // Each sum is the number of rare heaps less that of the common ones.
            for (parity, excess) in [(None, even + odd)].into_iter().chain(with_parity) {
                if excess < best.1 {
                    best = (Mask { bits, parity }, excess);
                }
            }
        }
        (best.0, ((self.counted as i64 + best.1) / 2) as usize)
    }
}
