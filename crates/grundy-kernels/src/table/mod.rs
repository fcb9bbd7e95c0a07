//! Dense tables of Grundy values, one file or folder for each kernel.

mod bits;
mod breaking;
mod choose;
mod dense;
mod estimate;
mod general;
mod grid;
#[cfg(test)]
mod kernel_tests;
mod naive;
mod period;
mod rays;
mod simd;
mod subtraction;
#[cfg(test)]
mod threshold_tests;
mod values;
mod window;

pub use dense::Dense;
pub use estimate::{options_at, options_near, turns_of};
pub use grid::Grid;
use grundy_core::budget::Meter;
use grundy_core::error::Result;
pub use naive::Naive;
pub use values::{Cell, Cells, Values, with_cells};

/// A way to fill a table, in lexicographic order of the positions. It can be resumed.
pub(crate) trait Kernel {
    /// Appends to `values`, which holds what this kernel gave before, until it has `len` of them.
    /// After an error, what `values` holds is right, and the kernel is not used again.
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()>;

    /// An estimate of the work, in the meter's units, of a table of `len` values.
    fn cost(&self, len: f64, meter: &Meter) -> f64;
}
