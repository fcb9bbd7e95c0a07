//! [`Bytes`] in AVX2. Processors with AVX-512 run the same code, with twice the registers.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LANES, Shuffles};

/// A vector of [`LANES`] bytes. Only [`Shuffles`] makes one, so where one exists the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Bytes(__m256i);

impl Shuffles {
    #[inline(always)]
    pub fn load(self, bytes: [u8; LANES]) -> Bytes {
        // SAFETY: both types are 32 bytes of plain integers.
        Bytes(unsafe { transmute::<[u8; LANES], __m256i>(bytes) })
    }

    /// Four bytes, again and again.
    #[inline(always)]
    pub fn repeat(self, bytes: [u8; 4]) -> Bytes {
        // SAFETY: the processor has AVX2.
        Bytes(unsafe { _mm256_set1_epi32(i32::from_le_bytes(bytes)) })
    }

    /// A table for [`Bytes::look_up`].
    #[inline(always)]
    pub fn table(self, entries: [u8; 16]) -> Bytes {
        // SAFETY: the processor has AVX2, and both types are 16 bytes of plain integers.
        Bytes(unsafe { _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(entries)) })
    }
}

macro_rules! lanewise {
    ($($name:ident: $instruction:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Bytes) -> Bytes {
            // SAFETY: the processor has AVX2.
            Bytes(unsafe { $instruction(self.0, other.0) })
        }
    )*};
}

impl Bytes {
    lanewise!(and: _mm256_and_si256, or: _mm256_or_si256, xor: _mm256_xor_si256);
    lanewise!(plus: _mm256_add_epi8, min: _mm256_min_epu8, max: _mm256_max_epu8);
    lanewise!(equals: _mm256_cmpeq_epi8, look_up: _mm256_shuffle_epi8);

    /// The lanes in the opposite order.
    #[inline(always)]
    pub fn reverse(self) -> Bytes {
        let backwards = Shuffles(()).table([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
        // SAFETY: the processor has AVX2.
        Bytes(unsafe { _mm256_permute4x64_epi64::<0b01_00_11_10>(self.look_up(backwards).0) })
    }

    /// The even lanes of these, and then the odd lanes of `other`.
    #[inline(always)]
    pub fn evens_then_odds(self, other: Bytes) -> Bytes {
        // SAFETY: the processor has AVX2.
        Bytes(unsafe {
            let (evens, odds) = (_mm256_and_si256(self.0, _mm256_set1_epi16(255)), _mm256_srli_epi16::<8>(other.0));
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(evens, odds))
        })
    }

    /// A bit for each lane of a comparison.
    #[inline(always)]
    pub fn mask(self) -> u32 {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_movemask_epi8(self.0) as u32 }
    }

    /// These as the low bytes of numbers, and `high` as their high bytes.
    #[inline(always)]
    pub fn interleave(self, high: Bytes) -> [u16; LANES] {
        // SAFETY: the processor has AVX2, and both types are 64 bytes of plain integers.
        unsafe {
            let (even, odd) = (_mm256_unpacklo_epi8(self.0, high.0), _mm256_unpackhi_epi8(self.0, high.0));
            let halves = [_mm256_permute2x128_si256::<0x20>(even, odd), _mm256_permute2x128_si256::<0x31>(even, odd)];
            transmute::<[__m256i; 2], [u16; LANES]>(halves)
        }
    }

    #[inline(always)]
    pub fn store(self) -> [u8; LANES] {
        // SAFETY: both types are 32 bytes of plain integers.
        unsafe { transmute::<__m256i, [u8; LANES]>(self.0) }
    }
}
