//! Sets of consecutive positions, as bits that fit the vector registers.

use std::ops::{BitOrAssign, Range, Shl};

const WORDS: usize = 32;

/// The positions in a [`Block`].
pub(super) const BLOCK: usize = 64 * WORDS;

/// The distances of one remainder that are tried before the next has its turn. Each later round takes four times as many.
const FIRST_ROUND: usize = 48;

/// Distances to look back in a bitmap, by their remainder modulo 8. Those of one remainder read whole
/// bytes, so their union is shifted only once.
#[derive(Clone, Default)]
pub(super) struct Distances([Vec<u32>; 8]);

impl Distances {
    #[inline(always)]
    pub(super) fn push(&mut self, distance: usize) {
        self.0[distance % 8].push(distance as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    #[inline(always)]
    pub(super) fn all(&self) -> Selection<'_> {
        self.0.each_ref().map(Vec::as_slice)
    }

    /// Those in `range`, if they were pushed in rising order.
    pub(super) fn within(&self, range: Range<usize>) -> Selection<'_> {
        self.all().map(|list| &list[below(list, range.start)..below(list, range.end)])
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}

/// How many of a rising list are below `end`. Mostly that is none or all.
#[inline(always)]
pub(super) fn below(list: &[u32], end: usize) -> usize {
    match list {
        [.., last] if (*last as usize) < end => list.len(),
        [first, ..] if (*first as usize) < end => list.partition_point(|&item| (item as usize) < end),
        _ => 0,
    }
}

/// Some of [`Distances`].
pub(super) type Selection<'a> = [&'a [u32]; 8];

#[derive(Clone, Copy)]
pub(super) struct Block(pub(super) [u64; WORDS]);

impl Block {
    /// The first `count` positions, or all of them.
    pub(super) fn first(count: usize) -> Block {
        let word = |word: usize| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word).min(64) as u32);
        Block(std::array::from_fn(word))
    }

    /// Removes each position p for which `bitmap` has the bit `offset + p`.
    /// The bitmap must go on for one byte more than that.
    #[inline(always)]
    pub(super) fn remove(&mut self, bitmap: &[u8], offset: usize) {
        let (bytes, shift) = (&bitmap[offset / 8..][..=8 * WORDS], offset % 8);
        for (i, open) in self.0.iter_mut().enumerate() {
            *open &= !(word(bytes, 8 * i) >> shift | word(bytes, 8 * i + 1) << (8 - shift));
        }
    }

    /// [`Block::remove`] at `offset` less each of `distances`, or until nothing is left. Returns how many it took.
    #[inline(always)]
    pub(super) fn sift(&mut self, bitmap: &[u8], offset: usize, mut distances: Selection) -> usize {
        let (mut sifted, mut round) = (0, FIRST_ROUND);
        while distances.iter().any(|list| !list.is_empty()) && !self.is_empty() {
            for list in &mut distances {
                // A short remnant would not repay a shift of its own.
                let (now, later) = list.split_at(if list.len() < 2 * round { list.len() } else { round });
                match *now {
                    [] => {}
                    [only] => self.remove(bitmap, offset - only as usize),
                    [first, ..] => self.remove(&union(bitmap, offset, now), (offset - first as usize) % 8),
                }
                (*list, sifted) = (later, sifted + now.len());
            }
            round *= 4;
        }
        sifted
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

/// The union of a block and a byte of `bitmap`, from the byte of `offset` less each of `distances`.
#[inline(always)]
fn union(bitmap: &[u8], offset: usize, distances: &[u32]) -> [u8; 8 * WORDS + 1] {
    let (mut words, mut last) = ([0; WORDS], 0);
    for &distance in distances {
        let bytes = &bitmap[(offset - distance as usize) / 8..][..=8 * WORDS];
        (0..WORDS).for_each(|i| words[i] |= word(bytes, 8 * i));
        last |= bytes[8 * WORDS];
    }
    let mut union = [last; 8 * WORDS + 1];
    union.as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    union
}

/// The 64 bits of `bitmap` from a byte on.
#[inline(always)]
pub(super) fn word(bitmap: &[u8], byte: usize) -> u64 {
    u64::from_le_bytes(*bitmap[byte..].first_chunk().expect("the bitmap goes on for a word"))
}

#[inline(always)]
pub(super) fn set<T: From<u8> + Shl<usize, Output = T> + BitOrAssign>(bitmap: &mut [T], bit: usize) {
    let width = 8 * size_of::<T>();
    bitmap[bit / width] |= T::from(1) << (bit % width);
}

/// The places of the ones of `word`, the lowest first.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}
