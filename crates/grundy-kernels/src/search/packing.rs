//! The words of a position in few bits. All take the width of the widest, and stand in chunks behind a leading 1.

use grundy_compiler::Words;

/// A key has the form of its words above so many bits, which hold their one chunk. That is 14 numbers below 16.
const CHUNK_BITS: u32 = 57;
/// The forms for which a key has room, below its top bit.
const KEY_FORMS: u8 = 1 << (63 - CHUNK_BITS);

/// The width of the words, and then a bit for whether they have signs. It is never 0.
#[derive(Clone, Copy)]
pub(super) struct Form(u8);

impl Form {
    /// For words of at most 62 bits and a sign.
    #[inline]
    pub(super) fn of(words: &[i64]) -> Form {
        let width = |bits: i64| (bits | 1).ilog2() as u8 + 1;
        match words.iter().fold(0, |bits, word| bits | word) {
            bits @ 0.. => Form(width(bits) << 1),
            _ => Form(width(words.iter().fold(0, |bits, &word| bits | fold_sign(word))) << 1 | 1),
        }
    }

    fn width(self) -> usize {
        usize::from(self.0 >> 1)
    }

    fn has_signs(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    fn chunk(self, words: &[i64]) -> u64 {
        let add = |chunk: u64, word: i64| chunk << self.width() | word as u64;
        match self.has_signs() {
            false => words.iter().copied().fold(1, add),
            true => words.iter().copied().map(fold_sign).fold(1, add),
        }
    }

    fn unpack(self, chunk: u64, words: &mut Words) {
        let word = |place: usize| (chunk >> (place * self.width()) & ((1 << self.width()) - 1)) as i64;
        let signed = |word: i64| if self.has_signs() { word >> 1 ^ -(word & 1) } else { word };
        words.extend((0..chunk.ilog2() as usize / self.width()).rev().map(word).map(signed));
    }

    /// The words as a key, if they fit. Fewer and smaller words give a lower one.
    #[inline]
    pub(super) fn key(self, words: &[i64]) -> Option<u64> {
        (self.0 < KEY_FORMS && words.len() * self.width() < CHUNK_BITS as usize)
            .then(|| u64::from(self.0) << CHUNK_BITS | self.chunk(words))
    }

    /// The words as bytes, of which the first is the form.
    #[inline]
    pub(super) fn spell(self, words: &[i64], bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.push(self.0);
        let mut last = u64::MAX;
        for words in words.chunks(usize::from(63 / (self.0 >> 1))) {
            last = self.chunk(words);
            bytes.extend_from_slice(&last.to_le_bytes());
        }
        bytes.truncate(bytes.len() - last.leading_zeros() as usize / 8);
    }
}

/// 0, -1, 1, -2 … as 0, 1, 2, 3 …
fn fold_sign(word: i64) -> i64 {
    word << 1 ^ word >> 63
}

pub(super) fn words_of_key(key: u64) -> Words {
    let mut words = Words::new();
    Form((key >> CHUNK_BITS) as u8).unpack(key & ((1 << CHUNK_BITS) - 1), &mut words);
    words
}

/// `None` if the bytes start with 0, which is no form.
pub(super) fn words_of_bytes(bytes: &[u8]) -> Option<Words> {
    let ((&form, chunks), mut words) = (bytes.split_first().filter(|split| *split.0 != 0)?, Words::new());
    for bytes in chunks.chunks(8) {
        Form(form).unpack(bytes.iter().rfold(0, |chunk, &byte| chunk << 8 | u64::from(byte)), &mut words);
    }
    Some(words)
}
