//! What is known of a position's value.

/// Only values below this are excluded one by one. Beyond it, pruning takes more passes than it saves.
pub(crate) const SMALL: u32 = 32;

/// A question about a position: whether it has this value, or else which value it has.
pub(crate) type Wanted = Option<u32>;

/// A bit for each small value that is excluded, and above those the value plus 1, or else 0. True ones add up by `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knowledge(pub(super) u64);

impl Knowledge {
    pub(super) const BITS: u32 = 56;
    /// No value exceeds the number of moves, so a search of fewer than this many has room for every value.
    pub(crate) const MOST_MOVES: usize = (1 << (Knowledge::BITS - SMALL)) - 1;

    #[inline(always)]
    pub(crate) fn exactly(value: u32) -> Knowledge {
        Knowledge(u64::from(value + 1) << SMALL | u64::from(!1u32.unbounded_shl(value)))
    }

    /// What is known of a position that lasts at most so many moves, and at least one if it can.
    #[inline(always)]
    pub(super) fn of_length(moves: u32) -> Knowledge {
        if moves <= 1 { Knowledge::exactly(moves) } else { Knowledge((!1u32).unbounded_shl(moves).into()) }
    }

    #[inline(always)]
    pub(crate) fn value(self) -> Option<u32> {
        ((self.0 >> SMALL) as u32).checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn exclude(&mut self, value: u32) {
        self.0 |= u64::from(1u32.unbounded_shl(value));
    }

    #[inline(always)]
    pub(crate) fn excludes(self, value: u32) -> bool {
        (self.0 as u32).unbounded_shr(value) & 1 == 1
    }

    /// The least value that is not excluded, or [`SMALL`] if that is less.
    #[inline(always)]
    pub(crate) fn least(self) -> u32 {
        (self.0 as u32).trailing_ones()
    }

    /// How many of the commonest values it may still have.
    #[inline(always)]
    pub(super) fn open(self) -> u32 {
        (!self.0 & 0b1111).count_ones()
    }

    #[inline(always)]
    pub(crate) fn answers(self, wanted: Wanted) -> bool {
        self.value().is_some() | wanted.is_some_and(|value| self.excludes(value))
    }
}

impl std::ops::BitOrAssign for Knowledge {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Knowledge) {
        self.0 |= other.0;
    }
}
