//! [`Bytes`] as an array, which says what each operation means. It is too slow for any kernel to choose.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{LANES, Shuffles};

#[derive(Clone, Copy)]
pub struct Bytes([u8; LANES]);

impl Shuffles {
    pub fn load(self, bytes: [u8; LANES]) -> Bytes {
        Bytes(bytes)
    }

    /// Four bytes, again and again.
    pub fn repeat(self, bytes: [u8; 4]) -> Bytes {
        Bytes(from_fn(|lane| bytes[lane % 4]))
    }

    /// A table for [`Bytes::look_up`].
    pub fn table(self, entries: [u8; 16]) -> Bytes {
        Bytes(from_fn(|lane| entries[lane % 16]))
    }
}

macro_rules! lanewise {
    ($($name:ident: $operation:path),*) => {$(
        pub fn $name(self, other: Bytes) -> Bytes {
            Bytes(from_fn(|lane| $operation(self.0[lane], other.0[lane])))
        }
    )*};
}

impl Bytes {
    lanewise!(and: BitAnd::bitand, or: BitOr::bitor, xor: BitXor::bitxor);
    lanewise!(plus: u8::wrapping_add, min: u8::min, max: u8::max);

    /// 255 in the lanes that are equal, and 0 in the others.
    pub fn equals(self, other: Bytes) -> Bytes {
        Bytes(from_fn(|lane| u8::MAX * u8::from(self.0[lane] == other.0[lane])))
    }

    /// The entries of this table at `places`, which are below 16, or from 128 on and then find 0.
    pub fn look_up(self, places: Bytes) -> Bytes {
        Bytes(places.0.map(|place| if place < 16 { self.0[usize::from(place)] } else { 0 }))
    }

    /// The lanes in the opposite order.
    pub fn reverse(self) -> Bytes {
        Bytes(from_fn(|lane| self.0[LANES - 1 - lane]))
    }

    /// The even lanes of these, and then the odd lanes of `other`.
    pub fn evens_then_odds(self, other: Bytes) -> Bytes {
        Bytes(from_fn(|lane| if lane < LANES / 2 { self.0[2 * lane] } else { other.0[2 * lane + 1 - LANES] }))
    }

    /// A bit for each lane of a comparison.
    pub fn mask(self) -> u32 {
        self.0.iter().rev().fold(0, |mask, byte| mask << 1 | u32::from(byte >> 7))
    }

    /// These as the low bytes of numbers, and `high` as their high bytes.
    pub fn interleave(self, high: Bytes) -> [u16; LANES] {
        from_fn(|lane| u16::from_le_bytes([self.0[lane], high.0[lane]]))
    }

    pub fn store(self) -> [u8; LANES] {
        self.0
    }
}
