//! Grundy values, stored in the narrowest type that holds them.

use crate::budget::{Lease, Meter};
use crate::error::{Error, ErrorKind, Result};

/// The cells of [`Values`], at their present width.
pub(crate) enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates `$body` with `$vec` bound to the vector of a [`Cells`], whatever its width.
macro_rules! with_cells {
    ($cells:expr, $vec:ident => $body:expr) => {
        match $cells {
            $crate::table::values::Cells::U8($vec) => $body,
            $crate::table::values::Cells::U16($vec) => $body,
            $crate::table::values::Cells::U32($vec) => $body,
        }
    };
}
pub(crate) use with_cells;

/// A growing list of values whose memory is counted against the budget.
pub(crate) struct Values {
    pub(crate) cells: Cells,
    lease: Lease,
}

impl Values {
    pub(crate) fn new(meter: &Meter) -> Result<Self> {
        Ok(Values { cells: Cells::U8(Vec::new()), lease: meter.lease(0)? })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        with_cells!(&self.cells, vec => vec.len())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u32 {
        match &self.cells {
            Cells::U8(vec) => vec[index].into(),
            Cells::U16(vec) => vec[index].into(),
            Cells::U32(vec) => vec[index],
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    fn width(&self) -> usize {
        match self.cells {
            Cells::U8(_) => 1,
            Cells::U16(_) => 2,
            Cells::U32(_) => 4,
        }
    }

    fn capacity(&self) -> usize {
        with_cells!(&self.cells, vec => vec.capacity())
    }

    /// Makes room for `len` values in all, at the present width.
    pub(crate) fn reserve(&mut self, len: usize) -> Result<()> {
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
    pub(crate) fn push(&mut self, value: u32) -> Result<()> {
        match &mut self.cells {
            Cells::U8(vec) if value <= 0xFF && vec.len() < vec.capacity() => vec.push(value as u8),
            Cells::U16(vec) if value <= 0xFFFF && vec.len() < vec.capacity() => vec.push(value as u16),
            Cells::U32(vec) if vec.len() < vec.capacity() => vec.push(value),
            _ => return self.make_room_and_push(value),
        }
        Ok(())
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
