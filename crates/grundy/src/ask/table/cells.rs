//! A table's memory, handed over to an array.

use super::{Store, Table};
use grundy_core::Int;
use grundy_kernels::table::Cells as Words;
use grundy_kernels::with_cells;

/// The values of a box in lexicographic order. It is for the project's own front ends, and may change.
#[doc(hidden)]
pub enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    Integers(Vec<Int>),
}

impl Table {
    /// The values, which are not copied if the table is from the origin. With them come a bit for each cell that has
    /// a value, or none if all have, and one for each in which a move wins at once, or none if none can.
    #[doc(hidden)]
    pub fn into_cells(self) -> (Cells, [Vec<u64>; 2]) {
        let (is_whole, len) = (self.starts_at_origin(), self.cells);
        let cells = match self.store {
            Store::Listed(values) => Cells::Integers(values),
            Store::Dense { .. } if !is_whole => {
                Cells::U32((0..len).map(|cell| self.value(cell).to_u64().unwrap_or(0) as u32).collect())
            }
            Store::Dense { mut values, swapped, .. } => {
                with_cells!(&mut values.cells, own => {
                    own.truncate(len);
                    if swapped {
                        own.iter_mut().filter(|value| **value <= 1).for_each(|value| *value ^= 1);
                    }
                });
                match values.cells {
                    Words::U8(own) => Cells::U8(own),
                    Words::U16(own) => Cells::U16(own),
                    Words::U32(own) => Cells::U32(own),
                }
            }
        };
        (cells, [self.legal, self.hot])
    }
}
