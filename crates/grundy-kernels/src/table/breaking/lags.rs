//! What fixed distances to look back find among the ranks of earlier heaps, for a vector of heaps at once.

use std::ops::Range;

use grundy_core::simd::{LANES, Shuffles};

/// The ranks that agree in all but the last hexadecimal digit. A lag takes five instructions for each such page.
pub(super) const PAGE: usize = 16;
/// The pages in a [`Word`], which are also as many as the registers hold.
pub(super) const PAGES: usize = 4;
/// A rank is a digit and a byte.
pub(super) const MOST_RANKS: usize = PAGE << u8::BITS;
/// The digit of a heap that has no rank. A table finds 0 there, whatever digit it is xored with.
const NO_RANK: u8 = 0x80;

/// For each heap of a vector, which of 64 ranks are taken.
pub(super) type Word = [u64; LANES];

/// A distance to look back, and what to xor with the rank found there.
#[derive(Clone, Copy)]
pub(super) struct Lag {
    pub(super) back: usize,
    /// The digit and the page of the xor, each four times, since four bytes are spread over a vector as they are loaded.
    digit: [u8; 4],
    page: [u8; 4],
}

impl Lag {
    pub(super) fn new(back: usize, xor: u32) -> Lag {
        Lag { back, digit: [(xor % PAGE as u32) as u8; 4], page: [(xor / PAGE as u32) as u8; 4] }
    }
}

/// The ranks of consecutive heaps.
#[derive(Default)]
pub(super) struct Ranks {
    digits: Vec<u8>,
    pages: Vec<u8>,
}

impl Ranks {
    pub(super) fn len(&self) -> usize {
        self.digits.len()
    }

    pub(super) fn push(&mut self, rank: Option<u32>) {
        self.digits.push(rank.map_or(NO_RANK, |rank| (rank % PAGE as u32) as u8));
        self.pages.push(rank.map_or(0, |rank| (rank / PAGE as u32) as u8));
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, ranks: &[u16; LANES]) {
        self.digits.extend_from_slice(&ranks.map(|rank| (rank % PAGE as u16) as u8));
        self.pages.extend_from_slice(&ranks.map(|rank| (rank / PAGE as u16) as u8));
    }

    pub(super) fn append(&mut self, other: &Ranks, places: Range<usize>) {
        self.digits.extend_from_slice(&other.digits[places.clone()]);
        self.pages.extend_from_slice(&other.pages[places]);
    }

    pub(super) fn part(&self, places: Range<usize>) -> Ranks {
        let mut part = Ranks::default();
        part.append(self, places);
        part
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.digits.reserve(more);
        self.pages.reserve(more);
    }

    pub(super) fn remove(&mut self, places: Range<usize>) {
        self.digits.drain(places.clone());
        self.pages.drain(places);
    }

    /// What `lag` finds from `place`.
    #[inline(always)]
    pub(super) fn found(&self, lag: &Lag, place: usize) -> Option<usize> {
        let digit = self.digits[place - lag.back] ^ lag.digit[0];
        let page = self.pages[place - lag.back] ^ lag.page[0];
        (digit < NO_RANK).then_some(PAGE * usize::from(page) + usize::from(digit))
    }

    /// Adds to `words` what `lags` find, at least in `pages`, from each of the places from `place` on.
    /// They must look back to ranks that are here.
    #[inline(always)]
    pub(super) fn mark(
        &self,
        shuffles: Option<Shuffles>,
        lags: &[Lag],
        place: usize,
        mut pages: Range<usize>,
        words: &mut [Word],
    ) {
        let Some(shuffles) = shuffles else {
            for lag in lags {
                for lane in 0..LANES {
                    let rank = self.found(lag, place + lane).unwrap_or(usize::MAX);
                    if let Some(word) = words.get_mut(rank / 64) {
                        word[lane] |= 1 << (rank % 64);
                    }
                }
            }
            return;
        };
        while !pages.is_empty() && !lags.is_empty() {
            let (first, count) = (pages.start, pages.len().min(PAGES - pages.start % PAGES));
            let word = &mut words[first / PAGES];
            match count {
                1 => self.mark_word::<1>(shuffles, lags, place, first, word),
                2 => self.mark_word::<2>(shuffles, lags, place, first, word),
                3 => self.mark_word::<3>(shuffles, lags, place, first, word),
                _ => self.mark_word::<PAGES>(shuffles, lags, place, first, word),
            }
            pages.start += count;
        }
    }

    /// Marks `COUNT` pages from `first` on. A page is two vectors, with a bit in one of them for each digit.
    #[inline(always)]
    fn mark_word<const COUNT: usize>(
        &self,
        shuffles: Shuffles,
        lags: &[Lag],
        place: usize,
        first: usize,
        word: &mut Word,
    ) {
        const BITS: u128 = 0x8040_2010_0804_0201;
        let bits = [shuffles.table(BITS.to_le_bytes()), shuffles.table((BITS << 64).to_le_bytes())];
        let (digits, pages) = (&self.digits[..], &self.pages[..self.digits.len()]);
        let mut taken = [[shuffles.repeat([0; 4]); 2]; COUNT];
        for lag in lags {
            // In 32 bits, the end of the vector needs no check for overflow.
            let from = (place as u32).wrapping_sub(lag.back as u32) as usize;
            let vector = |plane: &[u8]| *plane[from..from + LANES].first_chunk().expect("that is a vector");
            let digit = shuffles.load(vector(digits)).xor(shuffles.repeat(lag.digit));
            let page = shuffles.load(vector(pages)).xor(shuffles.repeat(lag.page));
            let (low, high) = (bits[0].look_up(digit), bits[1].look_up(digit));
            for (number, taken) in (first..).zip(&mut taken) {
                let here = page.equals(shuffles.repeat([number as u8; 4]));
                *taken = [taken[0].or(low.and(here)), taken[1].or(high.and(here))];
            }
        }
        let mut halves = [[0; LANES]; COUNT];
        for (half, [low, high]) in halves.iter_mut().zip(taken) {
            *half = low.interleave(high);
        }
        for (page, half) in (first % PAGES..).zip(&halves) {
            word.iter_mut().zip(half).for_each(|(word, &half)| *word |= u64::from(half) << (PAGE * page));
        }
    }
}
