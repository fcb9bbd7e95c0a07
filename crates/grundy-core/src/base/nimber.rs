//! Grundy values, their sum, and the minimum excludant.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use crate::int::Int;

/// A Grundy value: the size of the Nim heap that a position equals. Nimbers add by xor.
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Nimber;
/// assert_eq!(Nimber::from(5) + Nimber::from(6), 3);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(#[doc(hidden)] pub Int);

impl Nimber {
    /// Whether the player to move loses, in normal play.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The value as an integer.
    pub fn as_int(&self) -> &Int {
        &self.0
    }
}

impl From<u64> for Nimber {
    fn from(value: u64) -> Self {
        Nimber(value.into())
    }
}

impl PartialEq<u64> for Nimber {
    fn eq(&self, other: &u64) -> bool {
        self.0.to_u64() == Some(*other)
    }
}

impl Add for Nimber {
    type Output = Nimber;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "the sum of nimbers is their xor")]
    fn add(self, other: Nimber) -> Nimber {
        Nimber(self.0 ^ other.0)
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Nimber>>(values: I) -> Nimber {
        values.fold(Nimber::default(), Add::add)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The least value that is missing from a set, for one set after another.
#[derive(Default)]
pub struct Mex {
    /// A value is in the set if its stamp is `round + 1`, so starting afresh clears nothing.
    stamps: Vec<u64>,
    round: u64,
}

impl Mex {
    #[inline]
    pub fn insert(&mut self, value: u32) {
        let value = value as usize;
        if value >= self.stamps.len() {
            self.stamps.resize((value + 1).next_power_of_two(), 0);
        }
        self.stamps[value] = self.round + 1;
    }

    /// The mex of what was inserted. The set is empty afterwards.
    #[inline]
    pub fn take(&mut self) -> u32 {
        self.round += 1;
        self.stamps.iter().position(|&stamp| stamp != self.round).unwrap_or(self.stamps.len()) as u32
    }

    pub fn clear(&mut self) {
        self.round += 1;
    }
}
