//! The values of one cell's options.

use super::sums::Sums;
use crate::budget::{Lease, Meter};
use crate::error::Result;

/// With a ceiling up to this, a set of values is one word.
pub(super) const WORD: u32 = u64::BITS;

pub(super) struct Seen {
    /// A power of two above every value so far, and so above every xor of them.
    pub(super) ceiling: u32,
    /// Some of the values below [`WORD`], or all of them while the ceiling is low.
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

    /// Raises the ceiling above `value`.
    #[inline]
    pub(super) fn allow(&mut self, value: u32) -> Result<()> {
        if value >= self.ceiling {
            self.ceiling = (value + 1).next_power_of_two();
            self.lease.resize(self.ceiling.into())?;
            self.stamps.resize(self.ceiling as usize + 1, 0);
        }
        Ok(())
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
        let (has_dead, sums) = (sums.has_dead, sums.sums(len));
        if self.ceiling <= WORD {
            for first in (0..self.ceiling).step_by(32) {
                self.word |= u64::from(sums.iter().fold(0, |half, &sum| half | bit(sum, first))) << first;
            }
            return 80 + len;
        }
        if has_dead {
            sums.iter_mut().for_each(|sum| *sum = self.ceiling.min(*sum));
        }
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        let (groups, rest) = sums.as_chunks::<8>();
        for group in groups {
            group.iter().for_each(|&sum| stamps[sum as usize] = stamp);
        }
        rest.iter().for_each(|&sum| stamps[sum as usize] = stamp);
        80 + 5 * len
    }

    /// The least value that is not seen. The set is then empty again.
    #[inline(always)]
    pub(super) fn take_mex(&mut self) -> u32 {
        let mut word = std::mem::take(&mut self.word);
        if self.ceiling <= WORD {
            return word.trailing_ones();
        }
        let (stamps, stamp) = (&mut self.stamps[..self.ceiling as usize], self.stamp);
        while word != 0 {
            stamps[word.trailing_zeros() as usize] = stamp;
            word &= word - 1;
        }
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

/// A sum as a member of a set of the 32 values from `first` on.
#[inline(always)]
pub(super) fn bit(sum: u32, first: u32) -> u32 {
    1u32.checked_shl(sum ^ first).unwrap_or(0)
}
