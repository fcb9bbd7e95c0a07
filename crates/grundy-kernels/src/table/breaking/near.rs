//! The lags that look back less than a vector, and so must be taken a few heaps at a time.

use super::lags::Word;
use grundy_core::simd::{LANES, Simd, vectorised};

/// The heaps whose words fit a register.
const STEP: usize = 4;

/// The ranks of the last vector of heaps, and of the present one. No byte reaches past its end, which saves checking.
pub(super) struct Recent([u64; 2 * LANES + 256]);

impl Recent {
    /// A rare heap has the number of ranks in place of one.
    pub(super) fn after(last: [u16; LANES]) -> Recent {
        Recent(std::array::from_fn(|place| last[place % LANES].into()))
    }

    /// Moves on to the next vector, and returns the ranks of the present one.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> [u16; LANES] {
        self.0.copy_within(LANES..2 * LANES, 0);
        std::array::from_fn(|lane| self.0[lane] as u16)
    }
}

/// Each lag is a place among the ranks before a heap, and an xor.
pub(super) struct Near {
    /// Those that look back less than a step, and the others.
    within: Vec<(u8, u64)>,
    beyond: Vec<(u8, u64)>,
}

impl Near {
    /// `lags` are distances and xors.
    pub(super) fn new(lags: &[(usize, u32)]) -> Near {
        let lags = lags.iter().map(|&(back, xor)| ((LANES - back) as u8, u64::from(xor)));
        let (within, beyond) = lags.partition(|&(place, _)| usize::from(place) > LANES - STEP);
        Near { within, beyond }
    }

    /// Gives each lane from `first` on the least rank that neither `taken` has nor a lag finds. Returns the first
    /// lane for which that is not below `end`, or else the number of lanes.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        simd: Simd,
        taken: &mut [Word],
        end: usize,
        first: usize,
        recent: &mut Recent,
    ) -> usize {
        let (within, beyond, recent) = (&self.within[..], &self.beyond[..], &mut recent.0);
        // With one word, or no lag within a step, some loops vanish.
        match (taken, within) {
            ([word], []) => {
                vectorised!(simd, fill(&[], beyond, std::slice::from_mut(word), end, first, recent))
            }
            ([word], _) => {
                vectorised!(simd, fill(within, beyond, std::slice::from_mut(word), end, first, recent))
            }
            (words, _) => vectorised!(simd, fill(within, beyond, words, end, first, recent)),
        }
    }
}

#[inline(always)]
fn fill(
    within: &[(u8, u64)],
    beyond: &[(u8, u64)],
    words: &mut [Word],
    end: usize,
    first: usize,
    recent: &mut [u64; 2 * LANES + 256],
) -> usize {
    let bit = |rank: u64, word: usize| {
        let place = rank ^ (64 * word as u64);
        if place < 64 { 1 << place } else { 0 }
    };
    for start in (first / STEP..LANES / STEP).map(|step| STEP * step) {
        for (number, word) in words.iter_mut().enumerate() {
            let mut taken = word.as_chunks::<STEP>().0[start / STEP];
            for &(place, xor) in beyond {
                for lane in 0..STEP {
                    taken[lane] |= bit(recent[start + usize::from(place) + lane] ^ xor, number);
                }
            }
            word.as_chunks_mut().0[start / STEP] = taken;
        }
        for lane in start..start + STEP {
            let mut rank = 0;
            for (number, word) in words.iter().enumerate() {
                let mut taken = word[lane];
                for &(place, xor) in within {
                    taken |= bit(recent[lane + usize::from(place)] ^ xor, number);
                }
                rank += if rank == 64 * number { taken.trailing_ones() as usize } else { 0 };
            }
            if rank >= end {
                return lane;
            }
            recent[LANES + lane] = rank as u64;
        }
    }
    LANES
}
