//! The cells of a table, as machine code and several threads see them.
#![allow(unsafe_code, reason = "machine code takes a table by its address, whatever the width of its cells")]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, Ordering::Relaxed};

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
    impl Sealed for u32 {}
}

/// The types of cells.
pub trait Cell: sealed::Sealed {}
impl<T: sealed::Sealed> Cell for T {}

/// Threads may write different cells at once. They tell each other by other means which are ready.
#[derive(Clone, Copy)]
pub struct Table<'t> {
    pub(super) address: usize,
    pub(crate) bytes: usize,
    pub(crate) width: usize,
    cells: PhantomData<&'t [AtomicU8]>,
}

impl<'t> Table<'t> {
    pub fn new<T: Cell>(cells: &'t mut [T]) -> Self {
        let (address, bytes) = (cells.as_mut_ptr().expose_provenance(), size_of_val(cells));
        Table { address, bytes, width: size_of::<T>(), cells: PhantomData }
    }

    fn place<T>(&self, offset: usize) -> &T {
        assert!(offset < self.bytes && offset & (self.width - 1) == 0 && size_of::<T>() == self.width);
        // SAFETY: that is a whole cell of a slice that is borrowed exclusively, and `T` is its atomic type.
        unsafe { &*std::ptr::with_exposed_provenance(self.address + offset) }
    }

    /// The cell at a byte.
    #[inline]
    pub(crate) fn load(&self, offset: usize) -> i64 {
        match self.width {
            1 => self.place::<AtomicU8>(offset).load(Relaxed).into(),
            2 => self.place::<AtomicU16>(offset).load(Relaxed).into(),
            _ => self.place::<AtomicU32>(offset).load(Relaxed).into(),
        }
    }

    /// Bytes that are below a program's limit.
    #[inline]
    pub(super) fn settled(&self, bytes: std::ops::Range<usize>) -> &'t [u8] {
        assert!(bytes.start <= bytes.end && bytes.end <= self.bytes);
        // SAFETY: they are in the table, and no thread writes a cell again once a limit has passed it.
        unsafe {
            std::slice::from_raw_parts(
                std::ptr::with_exposed_provenance(self.address + bytes.start),
                bytes.len(),
            )
        }
    }

    /// Writes a value that fits.
    #[inline]
    pub(crate) fn store(&self, offset: usize, value: i64) {
        match self.width {
            1 => self.place::<AtomicU8>(offset).store(value as u8, Relaxed),
            2 => self.place::<AtomicU16>(offset).store(value as u16, Relaxed),
            _ => self.place::<AtomicU32>(offset).store(value as u32, Relaxed),
        }
    }
}
