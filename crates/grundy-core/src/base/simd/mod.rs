//! Vector instructions, chosen at run time. Kernels are plain loops over short arrays, which
//! [`Simd::run`] has compiled once for each instruction set. Those that look bytes up use [`Shuffles`].
#![allow(unsafe_code)]

cfg_select! {
    target_arch = "x86_64" => {
        mod avx2;
        pub use avx2::Bytes;
    }
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little") => {
        mod neon;
        pub use neon::Bytes;
    }
    _ => {
        mod plain;
        pub use plain::Bytes;
    }
}

/// Whether the target's own instructions include NEON.
const HAS_NEON: bool = cfg!(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

/// Makes vectors of bytes, in which a table of 16 entries is looked up by one instruction. They are
/// quick only within [`Simd::run`]. `plain.rs` defines their operations.
#[derive(Clone, Copy)]
pub struct Shuffles(());

/// The bytes in a vector of [`Shuffles`].
pub const LANES: usize = 32;

/// Evaluates `$task` by [`Simd::run`]. What it calls must be `#[inline(always)]`.
#[macro_export]
macro_rules! vectorised {
    ($simd:expr, $task:expr) => {
        $simd.run(
            #[inline(always)]
            || $task,
        )
    };
}
pub use vectorised;

/// Asks for the line of the cache at an address, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: every such processor has the instruction, and it reads nothing that the program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = address;
}

impl Simd {
    /// Every instruction set of this processor, the widest last.
    pub fn all() -> impl Iterator<Item = Simd> {
        #[cfg(target_arch = "x86_64")]
        let vectors = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi2");
            [avx2.then_some(Level::Avx2), (avx2 && avx512).then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = [None];
        let built_in = [Some(Level::Portable), HAS_NEON.then_some(Level::Neon)];
        built_in.into_iter().chain(vectors).flatten().map(Simd)
    }

    pub fn best() -> Simd {
        Simd::all().last().unwrap_or(Simd(Level::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable code",
            Level::Neon => "NEON",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "AVX-512",
        }
    }

    /// Runs `task` with these instructions. It, and what it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, task: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable | Level::Neon => portable(task),
            // SAFETY: only `all` makes this level, and only where the processor has its features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2(task) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512(task) },
        }
    }

    /// The same without AVX-512, for long code that has few vectors and is not worth compiling once more.
    #[inline(always)]
    pub fn run_narrow<T>(self, task: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable | Level::Neon => portable(task),
            // SAFETY: `all` makes these levels only where the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { avx2(task) },
        }
    }

    /// One bit of each of `bytes`, gathered.
    #[inline(always)]
    pub fn gather_bits(self, bytes: &[u8; 64], bit: u32) -> u64 {
        if let (Some(shuffles), &[low, high]) = (self.shuffles(), bytes.as_chunks().0) {
            let bit = shuffles.repeat([1 << bit; 4]);
            let (low, high) =
                (shuffles.load(low).and(bit).equals(bit), shuffles.load(high).and(bit).equals(bit));
            return u64::from(low.mask()) | u64::from(high.mask()) << LANES;
        }
        // The product gathers the low bits of eight bytes in its top byte.
        let eight = |bytes| {
            (u64::from_le_bytes(bytes) >> bit & (u64::MAX / 255)).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        bytes.as_chunks().0.iter().rev().fold(0, |bits, &bytes| bits << 8 | eight(bytes))
    }

    #[inline(always)]
    pub fn shuffles(self) -> Option<Shuffles> {
        (self.0 != Level::Portable).then_some(Shuffles(()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_do_what_their_lanes_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for simd in Simd::all().flat_map(|simd| [simd; 50]) {
            let bytes: [u8; 64] = std::array::from_fn(|_| rng.u8(..) & 0x8F);
            let (bit, [a, b]) = (rng.u32(..8), [0, 1].map(|half| bytes.as_chunks::<LANES>().0[half]));
            assert!((0..64).all(
                |place| simd.gather_bits(&bytes, bit) >> place & 1 == u64::from(bytes[place] >> bit & 1)
            ));
            let Some(shuffles) = simd.shuffles() else { continue };
            let (x, y, table) = (shuffles.load(a), shuffles.load(b), *a.first_chunk().unwrap());
            let results = [
                x.and(y),
                x.or(y),
                x.xor(y),
                x.plus(y),
                x.min(y),
                x.max(y),
                shuffles.table(table).look_up(y),
            ];
            for (lane, (a, b)) in a.into_iter().zip(b).enumerate() {
                let entry = table.get(usize::from(b)).copied().unwrap_or(0);
                let expected = [a & b, a | b, a ^ b, a.wrapping_add(b), a.min(b), a.max(b), entry];
                assert_eq!(results.map(|result| result.store()[lane]), expected);
                assert_eq!(x.equals(y).mask() >> lane & 1 == 1, a == b);
                assert_eq!(x.reverse().store()[LANES - 1 - lane], a);
                assert_eq!(x.evens_then_odds(y).store()[lane], bytes[2 * lane + lane / (LANES / 2)]);
                assert_eq!(x.interleave(y)[lane], u16::from_le_bytes([a, b]));
                assert_eq!(usize::from(shuffles.repeat([0, 1, 2, 3]).store()[lane]), lane % 4);
            }
        }
    }
}
