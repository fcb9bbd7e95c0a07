//! Sets of consecutive positions, as bits that fit the vector registers.

const WORDS: usize = 32;

/// The positions in a [`Block`].
pub(super) const BLOCK: usize = 64 * WORDS;

#[derive(Clone, Copy)]
pub(super) struct Block(pub(super) [u64; WORDS]);

impl Block {
    /// The first `count` positions, or all of them.
    pub(super) fn first(count: usize) -> Block {
        let word = |word: usize| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word).min(64) as u32);
        Block(std::array::from_fn(word))
    }

    /// Removes each position p for which `bitmap` has the bit `offset + p`.
    /// The bitmap must go on for one word more than that.
    #[inline(always)]
    pub(super) fn remove(&mut self, bitmap: &[u64], offset: usize) {
        let (words, shift) = (&bitmap[offset / 64..][..=WORDS], offset % 64);
        for i in 0..WORDS {
            self.0[i] &= !(words[i] >> shift | words[i + 1] << 1 << (63 - shift));
        }
    }

    /// Removes the position `offset + b` for each bit b of `word`.
    #[inline(always)]
    pub(super) fn remove_word(&mut self, word: u64, offset: usize) {
        let halves = [word << (offset % 64), word >> 1 >> (63 - offset % 64)];
        for (index, half) in (offset / 64..).zip(halves) {
            if let Some(word) = self.0.get_mut(index) {
                *word &= !half;
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Removes the least position.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(64 * index + bit)
    }
}

#[inline(always)]
pub(super) fn set(bitmap: &mut [u64], bit: usize) {
    bitmap[bit / 64] |= 1 << (bit % 64);
}
