//! The sieve in AVX-512: a page of missing values fits two registers, so 32 splits are looked up at once,
//! and only the few that bring a new value are handled one by one.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::PAGE;
use crate::table::values::Cell;

const LANES: usize = 32;
/// The most splits between two updates of the registers.
const ROUND: usize = 4096;

/// Does the work of [`super::Simd::sieve`] on cells of one or two bytes, but for a short tail.
/// Returns how many splits it has done.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi2")]
pub(super) fn sieve<C: Cell>(rising: &[C], falling: &[C], base: u16, seen: &mut [u8; PAGE]) -> usize {
    let (rising, falling) = (rising.as_chunks::<LANES>().0, falling.as_rchunks::<LANES>().1);
    let reverse = load(&std::array::from_fn::<u16, LANES, _>(|lane| (LANES - 1 - lane) as u16));
    let (base, one) = (_mm512_set1_epi16(base as i16), _mm512_set1_epi16(1));
    let mut hits = [MaybeUninit::<u16>::uninit(); ROUND + LANES];
    let (mut done, mut round) = (0, 8);
    while done < rising.len() {
        let [low, high] = missing(seen);
        let look_up = |a: &[C; LANES], b: &[C; LANES]| {
            let values =
                _mm512_ternarylogic_epi32::<0x96>(load(a), _mm512_permutexvar_epi16(reverse, load(b)), base);
            let mut bits = _mm512_srli_epi16::<6>(values);
            // SAFETY: an instruction of AVX-512BW that touches only these registers. It gives 0 for a
            // value of another page; as an intrinsic it would come with a needless comparison.
            unsafe {
                asm!("vpsllvw {0}, {1}, {0}", inout(zmm_reg) bits, in(zmm_reg) one, options(pure, nomem, nostack, preserves_flags))
            };
            (values, _mm512_test_epi16_mask(_mm512_permutex2var_epi16(low, values, high), bits))
        };
        let mut count = 0;
        let mut keep = |(values, new): (__m512i, __mmask32)| {
            let room = &mut hits[count..count + LANES];
            // SAFETY: `room` is 64 bytes long.
            unsafe {
                _mm512_storeu_si512(room.as_mut_ptr().cast(), _mm512_maskz_compress_epi16(new, values))
            };
            count += new.count_ones() as usize;
        };
        let end = rising.len().min(done + round);
        let (a_fours, a_rest) = rising[done..end].as_chunks::<4>();
        let (b_rest, b_fours) = falling[falling.len() - end..falling.len() - done].as_rchunks::<4>();
        for (a, b) in a_fours.iter().zip(b_fours.iter().rev()) {
            let found =
                [look_up(&a[0], &b[3]), look_up(&a[1], &b[2]), look_up(&a[2], &b[1]), look_up(&a[3], &b[0])];
            if found[0].1 | found[1].1 | found[2].1 | found[3].1 != 0 {
                found.into_iter().for_each(&mut keep);
            }
        }
        for (a, b) in a_rest.iter().zip(b_rest.iter().rev()) {
            keep(look_up(a, b));
        }
        for hit in &hits[..count] {
            // SAFETY: `keep` has written the first `count` hits.
            let value = unsafe { hit.assume_init() };
            seen[usize::from(value) % PAGE] = 1;
        }
        (done, round) = (end, if count > 8 * round { round } else { (2 * round).min(ROUND / LANES) });
    }
    done * LANES
}

/// The values that are not marked, as 64 words: v is bit `v / 64` of word `v % 64`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn missing(seen: &[u8; PAGE]) -> [__m512i; 2] {
    let mut bytes = [_mm512_set1_epi8(-1); 2];
    for (row, marks) in seen.as_chunks::<64>().0.iter().enumerate() {
        // SAFETY: `marks` is 64 bytes long.
        let marks = unsafe { _mm512_loadu_si512(marks.as_ptr().cast()) };
        let bits = _mm512_sll_epi64(marks, _mm_cvtsi32_si128(row as i32 % 8));
        bytes[row / 8] = _mm512_xor_si512(bytes[row / 8], bits);
    }
    let words = |[low, high]: [__m256i; 2]| {
        _mm512_or_si512(_mm512_cvtepu8_epi16(low), _mm512_slli_epi16::<8>(_mm512_cvtepu8_epi16(high)))
    };
    let [low, high] = bytes;
    [
        words([_mm512_castsi512_si256(low), _mm512_castsi512_si256(high)]),
        words([_mm512_extracti64x4_epi64::<1>(low), _mm512_extracti64x4_epi64::<1>(high)]),
    ]
}

/// Cells of one or two bytes, as lanes of two.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn load<C: Cell>(cells: &[C; LANES]) -> __m512i {
    if size_of::<C>() == 1 {
        // SAFETY: `cells` is 32 bytes long.
        _mm512_cvtepu8_epi16(unsafe { _mm256_loadu_si256(cells.as_ptr().cast()) })
    } else {
        // SAFETY: `cells` is at least 64 bytes long.
        unsafe { _mm512_loadu_si512(cells.as_ptr().cast()) }
    }
}
