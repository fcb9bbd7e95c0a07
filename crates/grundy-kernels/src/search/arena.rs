//! Strings of bytes, end to end in one vector, and numbered as they come.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// The memory of a string besides its bytes: its end and its slots, in vectors that double as they grow.
const STRING_BYTES: u64 = 40;
const FIRST_SLOTS: usize = 16;

#[derive(Default)]
pub(super) struct Arena {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// A table with linear probing: the hash of a string, and its number plus 1. Its length is a power of two.
    slots: Vec<(u32, u32)>,
}

impl Arena {
    pub(super) fn get(&self, number: usize) -> &[u8] {
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    pub(super) fn find(&self, string: &[u8]) -> Option<usize> {
        (!self.slots.is_empty()).then(|| self.probe(hash(string), Some(string)).ok())?
    }

    #[inline]
    pub(super) fn intern(&mut self, string: &[u8]) -> usize {
        if 4 * self.ends.len() >= 3 * self.slots.len() {
            self.grow();
        }
        let hash = hash(string);
        self.probe(hash, Some(string)).unwrap_or_else(|free| {
            self.bytes.extend_from_slice(string);
            self.ends.push(self.bytes.len());
            self.slots[free] =
                (hash, u32::try_from(self.ends.len()).expect("no memory holds so many strings"));
            self.ends.len() - 1
        })
    }

    /// The number of a string, or else the free slot for it.
    #[inline]
    fn probe(&self, hash: u32, string: Option<&[u8]>) -> Result<usize, usize> {
        let mut place = hash as usize;
        loop {
            place &= self.slots.len() - 1;
            let (other, number) = self.slots[place];
            let number = (number as usize).checked_sub(1).ok_or(place)?;
            if other == hash && string == Some(self.get(number)) {
                return Ok(number);
            }
            place += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let slots = vec![(0, 0); FIRST_SLOTS.max(2 * self.slots.len())];
        for slot in std::mem::replace(&mut self.slots, slots).into_iter().filter(|slot| slot.1 != 0) {
            if let Err(free) = self.probe(slot.0, None) {
                self.slots[free] = slot;
            }
        }
    }

    /// The most memory that it can hold.
    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        2 * self.bytes.len() as u64 + STRING_BYTES * self.ends.len() as u64
    }
}

/// Linear probing needs every bit to be mixed well, and the product's high half is.
#[inline]
fn hash(string: &[u8]) -> u32 {
    (FxBuildHasher.hash_one(string).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}
