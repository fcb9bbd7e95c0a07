//! Finds, among vectors of splits, the few whose values are still missing.
//!
//! For each last hexadecimal digit, a few tables hold the rows of the least missing values. So a
//! table tries 16 values on a whole vector in three instructions.

use super::digits::{Line, Pairs, ROW};
use super::splits::SEEN;
use crate::table::bits::ones;
use grundy_core::simd::{Bytes, LANES, Shuffles, Simd};

/// The vectors that are filtered before their matches are marked.
const SLOTS: usize = 128;

/// For each last digit, the rows of the `COUNT` least values that have no mark, or else [`SEEN`].
/// The marks are those of fewer than 256 rows, from the row `first` on.
#[inline(always)]
pub(super) fn tables<const COUNT: usize>(
    shuffles: Shuffles,
    marks: &[[u8; ROW]],
    first: u8,
) -> [Bytes; COUNT] {
    let (mut tables, mut row) = ([shuffles.repeat([SEEN; 4]); COUNT], shuffles.repeat([first; 4]));
    for &marks in marks {
        let mut rows = shuffles.table(marks).or(row);
        for table in &mut tables {
            (*table, rows) = (table.min(rows), table.max(rows));
        }
        row = row.plus(shuffles.repeat([1; 4]));
    }
    tables
}

/// The latest vectors. Each has a slot whether it matches or not, since a store whose address waits for a
/// comparison holds up the loads after it.
#[repr(align(64))]
pub(super) struct Filter {
    /// The digits and the rows of the splits' values, and a bit for each that matches.
    values: [[[u8; LANES]; 2]; SLOTS],
    matches: [u32; SLOTS],
    len: usize,
}

impl Default for Filter {
    fn default() -> Self {
        Filter { values: [[[0; LANES]; 2]; SLOTS], matches: [0; SLOTS], len: 0 }
    }
}

impl Filter {
    /// Marks the values of `pairs` that are in `tables`, by the next [`Filter::flush`] at the latest.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        simd: Simd,
        shuffles: Shuffles,
        tables: &[Bytes],
        mut pairs: Pairs,
        seen: &mut [u8],
    ) {
        while !pairs.digits.is_empty() {
            let count = pairs.digits.len().min(SLOTS - self.len);
            let Pairs { smaller, digits, rows } = pairs.take(count);
            let (values, matches) =
                (&mut self.values[self.len..][..count], &mut self.matches[self.len..][..count]);
            for (slot, Line(smaller)) in (0..count).zip(smaller.iter().rev()) {
                let digit = shuffles.load(smaller[0]).xor(shuffles.load(digits[slot]));
                let row = shuffles.load(smaller[1]).xor(shuffles.load(rows[slot]));
                let mut any = tables[0].look_up(digit).equals(row);
                for table in &tables[1..] {
                    any = any.or(table.look_up(digit).equals(row));
                }
                (values[slot], matches[slot]) = ([digit.store(), row.store()], any.mask());
            }
            self.len += count;
            if self.len == SLOTS {
                self.flush(simd, seen);
            }
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self, simd: Simd, seen: &mut [u8]) {
        let (len, mut found) = (std::mem::take(&mut self.len), [0u16; 64]);
        let groups = self.matches.as_chunks_mut::<64>().0.iter_mut().zip(self.values.as_chunks::<64>().0);
        for ((matches, values), first) in groups.zip((0..len).step_by(64)) {
            let mut flags = [0; 64];
            flags.iter_mut().zip(&*matches).for_each(|(flag, &lanes)| *flag = u8::from(lanes != 0));
            let mut slots = simd.gather_bits(&flags, 0) & u64::MAX >> (first + 64).saturating_sub(len);
            // One lane of each vector at a time, since a loop over its lanes would be mispredicted.
            while slots != 0 {
                let mut count = 0;
                for slot in ones(std::mem::take(&mut slots)) {
                    let (lanes, [digits, rows]) = (&mut matches[slot], &values[slot]);
                    let lane = lanes.trailing_zeros() as usize % LANES;
                    (found[count % 64], count) =
                        (ROW as u16 * u16::from(rows[lane]) + u16::from(digits[lane]), count + 1);
                    *lanes &= *lanes - 1;
                    slots |= u64::from(*lanes != 0) << slot;
                }
                found[..count].iter().for_each(|&value| seen[usize::from(value)] = SEEN);
            }
        }
    }
}
