//! Members, counted and weighed.

use rustc_hash::FxHashMap;

use grundy_core::{Int, Lease, Meter, Result};

/// The memory of one value in a census.
const VALUE_BYTES: u64 = 120;

/// How many members there are, and what their weights add up to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub(crate) count: Int,
    pub(crate) sum: Int,
}

impl From<(Int, Int)> for Tally {
    fn from((count, sum): (Int, Int)) -> Tally {
        Tally { count, sum }
    }
}

impl Tally {
    pub(super) fn one(weight: Int) -> Tally {
        Tally { count: Int::ONE, sum: weight }
    }

    #[inline]
    pub(super) fn plus(&self, other: &Tally) -> Tally {
        Tally { count: &self.count + &other.count, sum: &self.sum + &other.sum }
    }

    #[inline]
    pub(super) fn minus(&self, other: &Tally) -> Tally {
        Tally { count: &self.count - &other.count, sum: &self.sum - &other.sum }
    }

    /// The pairs of one member of each, whose weights add.
    pub(super) fn times(&self, other: &Tally) -> Tally {
        Tally { count: &self.count * &other.count, sum: &self.count * &other.sum + &self.sum * &other.count }
    }

    pub(super) fn map(&self, change: impl Fn(&Int) -> Int) -> Tally {
        Tally { count: change(&self.count), sum: change(&self.sum) }
    }
}

/// The members of a family, by value.
pub(super) struct Census {
    /// A member with a part that wins at once has no value, and where only 0 is wanted, no other is kept.
    pub(super) by_value: FxHashMap<Int, Tally>,
    pub(super) all: Tally,
    pub(super) only_zero: bool,
    lease: Lease,
}

impl Census {
    pub(super) fn new(only_zero: bool, meter: &Meter) -> Result<Census> {
        Ok(Census {
            by_value: FxHashMap::default(),
            all: Tally::default(),
            only_zero,
            lease: meter.lease(0)?,
        })
    }

    /// Adds members of a value, or with `None`, members that are known only to be wins.
    #[inline]
    pub(super) fn add(&mut self, value: Option<Int>, members: &Tally) -> Result<()> {
        self.all = self.all.plus(members);
        if let Some(value) = value.filter(|value| value.is_zero() || !self.only_zero) {
            if self.by_value.len() == self.by_value.capacity() {
                self.lease.resize(2 * (VALUE_BYTES + value.heap_bytes()) * self.by_value.len() as u64)?;
            }
            let own = self.by_value.entry(value).or_default();
            *own = own.plus(members);
        }
        Ok(())
    }

    pub(super) fn losing(&self) -> Tally {
        self.by_value.get(&Int::ZERO).cloned().unwrap_or_default()
    }
}
