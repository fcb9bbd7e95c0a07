//! The unions of the lines of a batch of positions, which show in which words each may lack a value.

use super::lines::Lines;
use super::sets::{BATCH, Sets};

/// The words that are joined before it is asked whether every position lacks a value. It divides 64.
pub(super) const STEP: usize = 4;

#[derive(Default)]
pub(super) struct Joined {
    /// Every earlier word is full.
    pub(super) first: usize,
    /// For each word from there on, the unions of the steep lines.
    pub(super) unions: Vec<[u64; BATCH]>,
    /// For each 64 of those words, a bit for those that were not yet full in the unions of all lines.
    pub(super) open: Vec<[u64; BATCH]>,
}

impl Joined {
    #[inline(always)]
    pub(super) fn restart(&mut self, first: usize) {
        self.first = first;
        self.unions.clear();
        self.open.clear();
    }

    /// Joins further words, until each of the first `count` positions lacks a value in one of them.
    #[inline(always)]
    pub(super) fn extend(&mut self, sets: &Sets, steep: &[Lines], level: &[Lines], count: usize) {
        let mut found: [u64; BATCH] = std::array::from_fn(|place| u64::from(place >= count));
        loop {
            let (start, mut bits) = (self.unions.len(), [0; BATCH]);
            for index in start..start + STEP {
                let (word, mut union) = (self.first + index, [0; BATCH]);
                for lines in steep {
                    add(&mut union, sets.words(lines.line, word));
                }
                self.unions.push(union);
                for lines in level {
                    match lines.is_single {
                        true => add(&mut union, &[sets.word(lines.line, word); BATCH]),
                        false => add(&mut union, sets.words(lines.line, word)),
                    }
                }
                for place in 0..BATCH {
                    bits[place] |= if union[place] == u64::MAX { 0 } else { 1 << (index % 64) };
                }
            }
            if start % 64 == 0 {
                self.open.push([0; BATCH]);
            }
            add(&mut self.open[start / 64], &bits);
            add(&mut found, &bits);
            if found.iter().fold(true, |all, &found| all & (found != 0)) {
                return;
            }
        }
    }
}

#[inline(always)]
fn add(words: &mut [u64; BATCH], more: &[u64; BATCH]) {
    for place in 0..BATCH {
        words[place] |= more[place];
    }
}
