//! A bitset of values for each line of a box.

use std::ops::Range;

/// Neighbouring lines that are read together.
pub(super) const BATCH: usize = 16;

/// The first word of every line, then the second of every line, and so on. And for each line, how many of its
/// first words are full.
#[derive(Default)]
pub(super) struct Store(Vec<u64>, Vec<u32>);

impl Store {
    /// A batch may reach past the last line. An odd number of cache lines keeps one line's words apart in the cache.
    fn stride(lines: usize) -> usize {
        lines.saturating_add(BATCH + 8) & !7 | 8
    }

    pub(super) fn bytes(lines: usize, words: usize) -> u64 {
        (Store::stride(lines) as u64).saturating_mul(8 * words as u64 + 4)
    }

    pub(super) fn new(lines: usize, words: usize) -> Store {
        Store(vec![0; Store::stride(lines) * words], vec![0; Store::stride(lines)])
    }

    #[inline(always)]
    pub(super) fn sets(&mut self) -> Sets<'_> {
        Sets { words: &mut self.0, full: &mut self.1 }
    }
}

/// A [`Store`] in a form that stays in registers.
pub(super) struct Sets<'a> {
    words: &'a mut [u64],
    full: &'a mut [u32],
}

impl Sets<'_> {
    #[inline(always)]
    pub(super) fn word(&self, line: usize, word: usize) -> u64 {
        self.words[word * self.full.len() + line]
    }

    /// One word of a batch of lines.
    #[inline(always)]
    pub(super) fn words(&self, first: usize, word: usize) -> &[u64; BATCH] {
        self.words[word * self.full.len() + first..].first_chunk().expect("there is room for a batch")
    }

    /// How many of their first words are full in all of these lines.
    #[inline(always)]
    pub(super) fn full(&self, lines: Range<usize>) -> usize {
        self.full[lines].iter().fold(u32::MAX, |least, &full| least.min(full)) as usize
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, line: usize, value: usize) {
        let word = &mut self.words[value / 64 * self.full.len() + line];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            while self.word(line, self.full[line] as usize) == u64::MAX {
                self.full[line] += 1;
            }
        }
    }

    /// Empties a line whose values are all in its first `words`.
    #[inline(always)]
    pub(super) fn clear(&mut self, line: usize, words: usize) {
        self.words[line..].iter_mut().step_by(self.full.len()).take(words).for_each(|word| *word = 0);
        self.full[line] = 0;
    }
}
