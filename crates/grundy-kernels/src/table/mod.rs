//! Dense tables of Grundy values, one file or folder for each kernel.

mod bits;
mod breaking;
mod dense;
mod estimate;
mod exponents;
mod general;
mod grid;
#[cfg(test)]
mod kernel_tests;
mod naive;
mod period;
mod rays;
mod reach;
mod subtraction;
#[cfg(test)]
mod threshold_tests;
mod values;
mod window;

use std::sync::Arc;

use crate::shape::Heap;
pub use dense::Dense;
pub use estimate::{options_at, options_near, turns_of};
pub use grid::Grid;
use grundy_compiler::Tier;
use grundy_core::simd::Simd;
use grundy_core::{Meter, Result, Rules};
pub use naive::Naive;
pub use values::{Cell, Cells, Values, with_cells};

/// The kernels, the fastest first. The first that fits a game fills its table, and the compiler fits all.
const KERNELS: &[fn(&Job) -> Offer] =
    &[subtraction::offer, window::offer, breaking::offer, rays::offer, reach::offer, exponents::offer];

/// A table to be filled.
struct Job<'j> {
    rules: &'j Rules,
    /// The rules as amounts that are taken from one heap, if that is all that they do.
    heap: Option<Heap>,
    grid: &'j Grid,
    simd: Simd,
    meter: &'j Meter,
}

/// A kernel, if it fits, with its name and the reason that it fits.
type Offer = Result<Option<(Box<dyn Kernel>, &'static str, String)>>;

/// The kernel for a game, and a sentence that says which and why.
fn choose(rules: &Arc<Rules>, grid: &Grid, meter: &Meter) -> Result<(Box<dyn Kernel>, String)> {
    let (heap, simd) = (if rules.splits() { None } else { Heap::of(rules, meter) }, Simd::best());
    let job = Job { rules, heap, grid, simd, meter };
    let (kernel, name, cause) = match KERNELS.iter().find_map(|offer| offer(&job).transpose()) {
        Some(offer) => offer?,
        None if !rules.has_tuples() => (
            Box::new(Naive::new(rules, grid, meter)?) as _,
            "definition",
            "the positions hold lists, sets or texts".to_owned(),
        ),
        // An analysis that the clock cut short finds no shape.
        None => meter
            .check()
            .and_then(|()| general::General::new(rules, grid, &general::tools(Tier::default(), simd), meter))
            .map(|general| {
                (Box::new(general) as _, "compiler", "no kernel fits the rules' shape".to_owned())
            })?,
    };
    Ok((kernel, format!("the {name} ({}), since {cause}", simd.name())))
}

/// A way to fill a table, in lexicographic order of the positions. It can be resumed.
pub(crate) trait Kernel {
    /// Appends to `values`, which holds what this kernel gave before, until it has `len` of them.
    /// A fresh kernel for one heap may instead be given any right start of its table, and catches up with it.
    /// After an error, what `values` holds is right.
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()>;

    /// Whether it may go on after an error.
    fn recovers(&self) -> bool {
        false
    }

    /// An estimate of the work, in the meter's units, of a table of `len` values.
    fn cost(&self, len: f64, meter: &Meter) -> f64;
}
