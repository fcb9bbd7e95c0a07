//! [`Simd::mark_lags`](super::Simd::mark_lags) in AVX2 and AVX-512.
//!
//! A vector shift by 32 or more gives 0, so one shift both makes a bit and drops it if it belongs to
//! another word. The shifts are written in assembly because the compiler adds a needless comparison.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LANES, Lag};

#[inline(always)]
fn earlier<'a>(ranks: &'a [u16], lag: &Lag) -> &'a [u16; LANES] {
    let before = &ranks[..ranks.len().wrapping_sub(lag.back - LANES)];
    before.last_chunk().expect("a lag stays within the ranks")
}

#[target_feature(enable = "avx512f")]
pub(super) fn avx512<const WORDS: usize>(lags: &[Lag], ranks: &[u16], first: usize) -> [[u32; LANES]; WORDS] {
    let mut words = [_mm512_setzero_si512(); WORDS];
    let bases: [_; WORDS] = std::array::from_fn(|word| _mm512_set1_epi32(32 * (first + word) as i32));
    let values = |lag: &Lag| {
        // SAFETY: both types are 32 bytes of plain integers.
        let earlier = unsafe { transmute::<[u16; LANES], __m256i>(*earlier(ranks, lag)) };
        _mm512_xor_si512(_mm512_cvtepu16_epi32(earlier), _mm512_set1_epi32(lag.xor as i32))
    };
    let bits = |values: __m512i, word: usize| {
        let (mut bits, one) = (_mm512_sub_epi32(values, bases[word]), _mm512_set1_epi32(1));
        // SAFETY: an instruction of AVX-512F that touches only these registers.
        unsafe {
            asm!("vpsllvd {0}, {1}, {0}", inout(zmm_reg) bits, in(zmm_reg) one, options(pure, nomem, nostack, preserves_flags))
        };
        bits
    };
    let (pairs, odd) = lags.as_chunks::<2>();
    let mut mark = |a: __m512i, b: __m512i| {
        for (word, taken) in words.iter_mut().enumerate() {
            *taken = _mm512_ternarylogic_epi32::<0xFE>(*taken, bits(a, word), bits(b, word));
        }
    };
    for [a, b] in pairs {
        mark(values(a), values(b));
    }
    if let [last] = odd {
        mark(values(last), values(last));
    }
    // SAFETY: both types are 64 bytes of plain integers.
    words.map(|word| unsafe { transmute::<__m512i, [u32; LANES]>(word) })
}

#[target_feature(enable = "avx2")]
pub(super) fn avx2<const WORDS: usize>(lags: &[Lag], ranks: &[u16], first: usize) -> [[u32; LANES]; WORDS] {
    let mut words = [[_mm256_setzero_si256(); 2]; WORDS];
    let (one, base) = (_mm256_set1_epi32(1), _mm256_set1_epi32(32 * first as i32));
    for lag in lags {
        // SAFETY: both types are 32 bytes of plain integers.
        let halves = unsafe { transmute::<[u16; LANES], [__m128i; 2]>(*earlier(ranks, lag)) };
        for (half, earlier) in halves.into_iter().enumerate() {
            let values = _mm256_xor_si256(_mm256_cvtepu16_epi32(earlier), _mm256_set1_epi32(lag.xor as i32));
            let mut counts = _mm256_sub_epi32(values, base);
            for taken in &mut words {
                let bits;
                // SAFETY: an instruction of AVX2 that touches only these registers.
                unsafe {
                    asm!("vpsllvd {}, {}, {}", lateout(ymm_reg) bits, in(ymm_reg) one, in(ymm_reg) counts, options(pure, nomem, nostack, preserves_flags))
                };
                taken[half] = _mm256_or_si256(taken[half], bits);
                counts = _mm256_sub_epi32(counts, _mm256_set1_epi32(32));
            }
        }
    }
    // SAFETY: both types are 64 bytes of plain integers.
    words.map(|word| unsafe { transmute::<[__m256i; 2], [u32; LANES]>(word) })
}
