//! Vector instructions, chosen at run time. Kernels are plain loops over short arrays, which
//! [`Simd::run`] has compiled once for each instruction set. Only two are written by hand.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod lags;
#[cfg(target_arch = "x86_64")]
mod sieve;

use super::values::Cell;

/// By the bytes in a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable = 16,
    #[cfg(target_arch = "x86_64")]
    Avx2 = 32,
    #[cfg(target_arch = "x86_64")]
    Avx512 = 64,
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd(Level);

/// How many values the sieve takes at a time.
pub(crate) const PAGE: usize = 1024;

/// How many positions [`Simd::mark_lags`] takes at a time.
pub(crate) const LANES: usize = 16;

/// A distance to look back, and what to xor with the number found there.
#[derive(Clone, Copy)]
pub(crate) struct Lag {
    pub(crate) back: usize,
    pub(crate) xor: u32,
}

/// Evaluates `$task` by [`Simd::run`]. What it calls must be `#[inline(always)]`.
macro_rules! vectorised {
    ($simd:expr, $task:expr) => {
        $simd.run(
            #[inline(always)]
            || $task,
        )
    };
}
pub(crate) use vectorised;

impl Simd {
    /// Every instruction set of this processor, the widest last.
    pub(crate) fn all() -> impl Iterator<Item = Simd> {
        #[cfg(target_arch = "x86_64")]
        let vectors = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi2");
            [avx2.then_some(Level::Avx2), (avx2 && avx512).then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = [None];
        std::iter::once(Level::Portable).chain(vectors.into_iter().flatten()).map(Simd)
    }

    pub(crate) fn best() -> Simd {
        Simd::all().last().unwrap_or(Simd(Level::Portable))
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable code",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "AVX-512",
        }
    }

    /// The bytes in a vector.
    pub(crate) fn bytes(self) -> usize {
        self.0 as usize
    }

    /// Runs `task` with these instructions. It, and what it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<T>(self, task: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => portable(task),
            // SAFETY: only `all` makes this level, and only where the processor has its features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2(task) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512(task) },
        }
    }

    /// Whether [`Simd::sieve`] is quicker on cells of type `C` than marking one value at a time.
    pub(crate) fn sieves<C: Cell>(self) -> bool {
        self.bytes() == 64 && size_of::<C>() <= 2
    }

    /// Marks with 1 in `seen`, the page of values that starts at `base`, each xor of a cell of `rising`
    /// with the cell as far from the end of `falling`. The two are equally long.
    pub(crate) fn sieve<C: Cell>(self, rising: &[C], falling: &[C], base: u32, seen: &mut [u8; PAGE]) {
        let done = match self.0 {
            // SAFETY: the processor has the features of this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if size_of::<C>() <= 2 && base <= 0xFFFF => unsafe {
                sieve::sieve(rising, falling, base as u16, seen)
            },
            _ => 0,
        };
        for (&a, &b) in rising[done..].iter().zip(falling[..falling.len() - done].iter().rev()) {
            if let Some(mark) = seen.get_mut(((a ^ b).into() ^ base) as usize) {
                *mark = 1;
            }
        }
    }

    /// For each of the [`LANES`] positions that follow `ranks`, the set of what the lags find, as words of 32
    /// bits from word number `first` on. Every lag goes back at least `LANES`.
    #[inline(always)]
    pub(crate) fn mark_lags<const WORDS: usize>(
        self,
        lags: &[Lag],
        ranks: &[u16],
        first: usize,
    ) -> [[u32; LANES]; WORDS] {
        match self.0 {
            Level::Portable => {
                let mut words = [[0; LANES]; WORDS];
                for lag in lags {
                    for (lane, &rank) in ranks[ranks.len() - lag.back..][..LANES].iter().enumerate() {
                        let value = u32::from(rank) ^ lag.xor;
                        if let Some(word) = words.get_mut((value as usize / 32).wrapping_sub(first)) {
                            word[lane] |= 1 << (value % 32);
                        }
                    }
                }
                words
            }
            // SAFETY: the processor has the features of this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { lags::avx2(lags, ranks, first) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { lags::avx512(lags, ranks, first) },
        }
    }
}

#[inline(never)]
fn portable<T>(task: impl FnOnce() -> T) -> T {
    task()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn avx2<T>(task: impl FnOnce() -> T) -> T {
    task()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi2")]
fn avx512<T>(task: impl FnOnce() -> T) -> T {
    task()
}
