//! The table again, as each value's last hexadecimal digit and the byte above it, to be read in vectors.

use std::ops::Range;

use crate::table::values::Cell;
use grundy_core::simd::LANES;
use grundy_core::{Lease, Meter};

/// Values that agree in all but the last digit.
pub(super) const ROW: usize = 16;
/// The bytes for a heap, with the room that growing vectors keep.
const BYTES: u64 = 6;

type Vector = [u8; LANES];

/// The digits and the rows of a vector of heaps, in one line of the cache.
#[repr(align(64))]
pub(super) struct Line(pub(super) [Vector; 2]);

#[derive(Default)]
pub(super) struct Digits {
    /// The digits, and the rows.
    falling: [Vec<u8>; 2],
    /// The same for the first half of the heaps, with each vector reversed.
    rising: Vec<Line>,
    /// The largest of the first `read` values.
    pub(super) max: usize,
    read: usize,
    lease: Option<Lease>,
}

impl Digits {
    /// Catches up with `g`. It has no vectors without the memory for them, or once a row passes a byte.
    pub(super) fn update<C: Cell>(&mut self, g: &[C], meter: &Meter) {
        self.max = g[self.read..].iter().fold(self.max, |max, value| max.max(value.index()));
        self.read = g.len();
        self.lease = self.lease.take().or_else(|| meter.lease(0).ok());
        let has_room = |lease: &mut Lease| lease.resize(BYTES * g.len() as u64).is_ok();
        if self.max / ROW > u8::MAX.into() || !self.lease.as_mut().is_some_and(has_room) {
            (self.falling, self.rising, self.lease) = Default::default();
            return;
        }
        let [digits, rows] = &mut self.falling;
        digits.extend(g[digits.len()..].iter().map(|value| (value.index() % ROW) as u8));
        rows.extend(g[rows.len()..].iter().map(|value| (value.index() / ROW) as u8));
        while LANES * (self.rising.len() + 1) <= g.len() / 2 {
            let last = LANES * (self.rising.len() + 1) - 1;
            self.rising
                .push(Line([&*digits, &*rows].map(|plane| std::array::from_fn(|lane| plane[last - lane]))));
        }
    }

    /// How many vectors of smaller parts there are.
    pub(super) fn vectors(&self) -> usize {
        self.rising.len()
    }

    /// The splits of `rest` whose smaller parts are in `vectors`.
    #[inline(always)]
    pub(super) fn pairs(&self, rest: usize, vectors: Range<usize>) -> Pairs<'_> {
        let larger = rest + 1 - LANES * vectors.end..rest + 1 - LANES * vectors.start;
        let [digits, rows] = &self.falling;
        let (digits, rows) = (digits[larger.clone()].as_chunks().0, rows[larger].as_chunks().0);
        Pairs { smaller: &self.rising[vectors], digits, rows }
    }
}

/// Vectors of splits: the digits and the rows of the larger parts, and in reverse order both of the smaller.
pub(super) struct Pairs<'a> {
    pub(super) smaller: &'a [Line],
    pub(super) digits: &'a [Vector],
    pub(super) rows: &'a [Vector],
}

impl Pairs<'_> {
    /// Splits off so many vectors.
    #[inline(always)]
    pub(super) fn take(&mut self, count: usize) -> Self {
        let (digits, rows, smaller);
        (digits, self.digits) = self.digits.split_at(count);
        (rows, self.rows) = self.rows.split_at(count);
        (self.smaller, smaller) = self.smaller.split_at(self.smaller.len() - count);
        Pairs { smaller, digits, rows }
    }
}
