//! [`Bytes`] in NEON, as a pair of registers.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{LANES, Shuffles};

/// A vector of [`LANES`] bytes. This file is compiled only for targets that have NEON.
#[derive(Clone, Copy)]
pub struct Bytes([uint8x16_t; 2]);

impl Shuffles {
    #[inline(always)]
    pub fn load(self, bytes: [u8; LANES]) -> Bytes {
        // SAFETY: both types are 32 bytes of plain integers.
        Bytes(unsafe { transmute::<[u8; LANES], [uint8x16_t; 2]>(bytes) })
    }

    /// Four bytes, again and again.
    #[inline(always)]
    pub fn repeat(self, bytes: [u8; 4]) -> Bytes {
        // SAFETY: the target has NEON.
        Bytes([unsafe { vreinterpretq_u8_u32(vdupq_n_u32(u32::from_le_bytes(bytes))) }; 2])
    }

    /// A table for [`Bytes::look_up`].
    #[inline(always)]
    pub fn table(self, entries: [u8; 16]) -> Bytes {
        // SAFETY: both types are 16 bytes of plain integers.
        Bytes([unsafe { transmute::<[u8; 16], uint8x16_t>(entries) }; 2])
    }
}

macro_rules! lanewise {
    ($($name:ident: $instruction:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Bytes) -> Bytes {
            // SAFETY: the target has NEON.
            Bytes(unsafe { [$instruction(self.0[0], other.0[0]), $instruction(self.0[1], other.0[1])] })
        }
    )*};
}

impl Bytes {
    lanewise!(and: vandq_u8, or: vorrq_u8, xor: veorq_u8);
    lanewise!(plus: vaddq_u8, min: vminq_u8, max: vmaxq_u8);
    lanewise!(equals: vceqq_u8, look_up: vqtbl1q_u8);

    /// The lanes in the opposite order.
    #[inline(always)]
    pub fn reverse(self) -> Bytes {
        // SAFETY: the target has NEON.
        Bytes([self.0[1], self.0[0]].map(|half| unsafe { vextq_u8::<8>(vrev64q_u8(half), vrev64q_u8(half)) }))
    }

    /// The even lanes of these, and then the odd lanes of `other`.
    #[inline(always)]
    pub fn evens_then_odds(self, other: Bytes) -> Bytes {
        // SAFETY: the target has NEON.
        Bytes(unsafe { [vuzp1q_u8(self.0[0], self.0[1]), vuzp2q_u8(other.0[0], other.0[1])] })
    }

    /// A bit for each lane of a comparison.
    #[inline(always)]
    pub fn mask(self) -> u32 {
        // SAFETY: the target has NEON.
        unsafe {
            // Each lane keeps its own bit, and three rounds of sums gather eight lanes in a byte.
            let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let pairs = vpaddq_u8(vandq_u8(self.0[0], bits), vandq_u8(self.0[1], bits));
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }

    /// These as the low bytes of numbers, and `high` as their high bytes.
    #[inline(always)]
    pub fn interleave(self, high: Bytes) -> [u16; LANES] {
        // SAFETY: the target has NEON, and both types are 64 bytes of plain integers.
        unsafe {
            transmute::<[uint8x16x2_t; 2], [u16; LANES]>([vzipq_u8(self.0[0], high.0[0]), vzipq_u8(self.0[1], high.0[1])])
        }
    }

    #[inline(always)]
    pub fn store(self) -> [u8; LANES] {
        // SAFETY: both types are 32 bytes of plain integers.
        unsafe { transmute::<[uint8x16_t; 2], [u8; LANES]>(self.0) }
    }
}
