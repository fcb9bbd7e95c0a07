//! Grundy values, stored in the narrowest type that holds them.

use std::ops::BitXor;

use grundy_core::{Error, ErrorKind, Lease, MILLISECOND, Meter, Result};

/// An unsigned integer that holds a value.
pub trait Cell: Copy + Default + Ord + BitXor<Output = Self> + Into<u32> + Send + Sync {
    /// The low bits of `value`.
    fn narrow(value: u32) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! cell {
    ($($int:ty),*) => {$(
        impl Cell for $int {
            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as $int
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// The cells of [`Values`], at their present width.
pub enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates `$body` with `$vec` bound to the vector of a [`Cells`], whatever its width.
#[macro_export]
macro_rules! with_cells {
    ($cells:expr, $vec:ident => $body:expr) => {
        match $cells {
            $crate::table::Cells::U8($vec) => $body,
            $crate::table::Cells::U16($vec) => $body,
            $crate::table::Cells::U32($vec) => $body,
        }
    };
}
pub use with_cells;

/// A growing list of values whose memory is counted against the budget.
pub struct Values {
    pub cells: Cells,
    lease: Lease,
}

#[expect(clippy::len_without_is_empty, reason = "nothing asks")]
impl Values {
    pub fn new(meter: &Meter) -> Result<Self> {
        Ok(Values { cells: Cells::U8(Vec::new()), lease: meter.lease(0)? })
    }

    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(&self.cells, vec => vec.len())
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        match &self.cells {
            Cells::U8(vec) => vec[index].into(),
            Cells::U16(vec) => vec[index].into(),
            Cells::U32(vec) => vec[index],
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn width(&self) -> usize {
        match self.cells {
            Cells::U8(_) => 1,
            Cells::U16(_) => 2,
            Cells::U32(_) => 4,
        }
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.width()
    }

    fn capacity(&self) -> usize {
        with_cells!(&self.cells, vec => vec.capacity())
    }

    /// Makes room for `len` values in all, at the present width.
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        if len > self.capacity() {
            self.lease.resize((len as u64).saturating_mul(self.width() as u64))?;
            with_cells!(&mut self.cells, vec => grow(vec, len))?;
        }
        Ok(())
    }

    /// Widens the cells, if need be, so that they can hold `value`.
    pub(crate) fn widen_for(&mut self, value: u32) -> Result<()> {
        let width = if value > 0xFFFF { 4 } else { 1 + usize::from(value > 0xFF) };
        if width <= self.width() {
            return Ok(());
        }
        let (capacity, old_bytes) = (self.capacity(), self.len() * self.width());
        self.lease.resize((capacity * width + old_bytes) as u64)?;
        self.cells = if width == 2 {
            Cells::U16(collect(self.iter().map(|value| value as u16), capacity)?)
        } else {
            Cells::U32(collect(self.iter(), capacity)?)
        };
        self.lease.resize((capacity * width) as u64)
    }

    #[inline]
    pub fn push(&mut self, value: u32) -> Result<()> {
        match &mut self.cells {
            Cells::U8(vec) if value <= 0xFF && vec.len() < vec.capacity() => vec.push(value as u8),
            Cells::U16(vec) if value <= 0xFFFF && vec.len() < vec.capacity() => vec.push(value as u16),
            Cells::U32(vec) if vec.len() < vec.capacity() => vec.push(value),
            _ => return self.make_room_and_push(value),
        }
        Ok(())
    }

    /// Appends `more`, at the speed of a copy.
    #[inline]
    pub fn append<C: Cell>(&mut self, more: &[C]) -> Result<()> {
        self.widen_for(more.iter().fold(C::default(), |max, &value| max.max(value)).into())?;
        if self.len() + more.len() > self.capacity() {
            self.reserve(self.len() + more.len().max(self.len() / 2))?;
        }
        with_cells!(&mut self.cells, vec => append(vec, more));
        Ok(())
    }

    /// Grows to `len` values, each equal to the one `period` before it.
    pub fn repeat(&mut self, period: usize, len: usize, meter: &Meter) -> Result<()> {
        self.reserve(len)?;
        let first = self.len() - period;
        while self.len() < len {
            let back = (self.len() - first).min(period.max(1 << 16)) / period * period;
            let (from, count) = (self.len() - back, back.min(len - self.len()));
            with_cells!(&mut self.cells, vec => vec.extend_from_within(from..from + count));
            meter.tick(count as u64 / 4)?;
        }
        Ok(())
    }

    /// Tells the observer how far a table of `len` has come, if work was done since the meter stood at `since`.
    pub fn report(&self, len: usize, since: &mut u64, meter: &Meter) {
        if meter.spent() - *since > MILLISECOND {
            *since = meter.spent();
            meter.report("positions", self.len() as u64, Some(len as u64));
        }
    }

    pub fn truncate(&mut self, len: usize) {
        with_cells!(&mut self.cells, vec => vec.truncate(len));
    }

    #[cold]
    fn make_room_and_push(&mut self, value: u32) -> Result<()> {
        self.widen_for(value)?;
        if self.len() == self.capacity() {
            self.reserve(self.len() + self.len() / 2 + 64)?;
        }
        self.push(value)
    }
}

#[inline]
fn append<A: Cell, B: Cell>(vec: &mut Vec<A>, more: &[B]) {
    vec.extend(more.iter().map(|&value| A::narrow(value.into())));
}

fn grow<T>(vec: &mut Vec<T>, capacity: usize) -> Result<()> {
    vec.try_reserve_exact(capacity - vec.len())
        .map_err(|_| Error::new(ErrorKind::Memory, "this machine has too little memory for the table"))
}

fn collect<T>(values: impl Iterator<Item = T>, capacity: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    grow(&mut vec, capacity)?;
    vec.extend(values);
    Ok(vec)
}
