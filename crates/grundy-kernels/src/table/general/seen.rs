//! The values of one cell's options.

use super::lanes::{Group, end_group, padded};
use super::sums::{DEAD, Sums};
use grundy_core::{Lease, Meter, Result};

/// With a ceiling up to this, a set of values is one word.
pub(super) const WORD: u32 = u64::BITS;

/// For eight bits, a byte of ones for each that is set.
static BYTES: [u64; 256] = {
    let (mut bytes, mut bits) = ([0; 256], 1);
    while bits < 256 {
        bytes[bits] = (bytes[bits / 2] << 8) | (0xFF * (bits as u64 % 2));
        bits += 1;
    }
    bytes
};

pub(super) struct Seen {
    /// A power of two above every value so far, and so above every xor of them.
    pub(super) ceiling: u32,
    /// The set, while the ceiling is low.
    pub(super) word: u64,
    /// A value is seen if it has the present stamp. The ceiling's own place takes dead lanes.
    stamps: Vec<u8>,
    stamp: u8,
    lease: Lease,
}

impl Seen {
    pub(super) fn new(meter: &Meter) -> Result<Seen> {
        Ok(Seen { ceiling: WORD / 2, word: 0, stamps: Vec::new(), stamp: 1, lease: meter.lease(0)? })
    }

    /// Raises the ceiling above `value`. The set must be empty.
    #[inline]
    pub(super) fn allow(&mut self, value: u32) -> Result<()> {
        if value >= self.ceiling {
            self.ceiling = (value + 1).next_power_of_two();
            self.lease.resize(self.ceiling.into())?;
            // The place that took dead lanes now stands for a value, and must not keep their stamp.
            self.stamps.clear();
            self.stamps.resize(self.ceiling as usize + 1, 0);
        }
        Ok(())
    }

    /// Takes the 32 values from `first` on that are in `set`, when the ceiling is above [`WORD`].
    #[inline(always)]
    pub(super) fn insert_set(&mut self, first: usize, set: u32) {
        let stamps = u64::from_le_bytes([self.stamp; 8]);
        for (eight, bits) in
            self.stamps[first..first + 32].as_chunks_mut().0.iter_mut().zip(set.to_le_bytes())
        {
            let chosen = BYTES[usize::from(bits)];
            *eight = (u64::from_le_bytes(*eight) & !chosen | stamps & chosen).to_le_bytes();
        }
    }

    /// Takes one sum, dead or alive, when the ceiling is above [`WORD`].
    #[inline(always)]
    pub(super) fn stamper(&mut self) -> impl FnMut(u32) {
        let (stamps, stamp, ceiling) = (&mut self.stamps[..=self.ceiling as usize], self.stamp, self.ceiling);
        move |sum| stamps[sum.min(ceiling) as usize] = stamp
    }

    /// Takes the first `len` sums, and gives the work.
    #[inline(always)]
    pub(super) fn insert(&mut self, sums: &mut Sums, len: usize) -> usize {
        let (has_dead, sums) = (sums.has_dead, sums.sums(padded(len)));
        if self.ceiling <= WORD {
            self.word |= u64::from(half(sums, len, 0));
            if self.ceiling == WORD {
                self.word |= u64::from(half(sums, len, 32)) << 32;
            }
            return 80 + len;
        }
        if has_dead {
            let ceiling = self.ceiling;
            sums.iter_mut().for_each(|sum| *sum = ceiling.min(*sum));
        }
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        let (groups, rest) = sums[..len].as_chunks::<8>();
        for group in groups {
            group.iter().for_each(|&sum| stamps[sum as usize] = stamp);
        }
        rest.iter().for_each(|&sum| stamps[sum as usize] = stamp);
        80 + 5 * len
    }

    /// The least value that is not seen. The set is then empty again.
    #[inline(always)]
    pub(super) fn take_mex(&mut self) -> u32 {
        if self.ceiling <= WORD {
            return std::mem::take(&mut self.word).trailing_ones();
        }
        let (stamps, stamp) = (&mut self.stamps[..self.ceiling as usize], self.stamp);
        let is_full = |group: &&[u8; 32]| group.iter().fold(0, |gaps, &mark| gaps | (mark ^ stamp)) == 0;
        let full = 32 * stamps.as_chunks::<32>().0.iter().take_while(is_full).count();
        let mex = full + stamps[full..].iter().take_while(|&&mark| mark == stamp).count();
        if stamp == u8::MAX {
            stamps.fill(0);
        }
        self.stamp = stamp % u8::MAX + 1;
        mex as u32
    }
}

/// The set of the 32 values from `first` on that are among the first `len` of a padded run of sums.
#[inline(always)]
fn half(sums: &mut [u32], len: usize, first: u32) -> u32 {
    let (groups, mut sets): (_, Group<u32>) = (sums.as_chunks_mut::<16>().0, [0; 16]);
    if let Some(last) = groups.last_mut() {
        let used = (len as u32 - 1) % 16;
        for (sum, lane) in last.iter_mut().zip(0..16) {
            *sum |= if lane > used { DEAD } else { 0 };
        }
    }
    for group in groups {
        for (set, &sum) in sets.iter_mut().zip(&*group) {
            *set |= bit(sum, first);
        }
        end_group();
    }
    sets.iter().fold(0, |all, set| all | set)
}

/// A sum as a member of a set of the 32 values from `first` on.
#[inline(always)]
pub(super) fn bit(sum: u32, first: u32) -> u32 {
    1u32.checked_shl(sum ^ first).unwrap_or(0)
}
