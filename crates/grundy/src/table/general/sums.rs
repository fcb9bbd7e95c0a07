//! The value of each lane's option, as its parts are read from the table.

use super::lanes::{Lane, Numbers, Vector, padded};
use crate::table::Values;
use crate::table::simd::Simd;
use crate::table::values::{Cell, with_cells};

/// The bit of a sum that stands for no option.
pub(super) const DEAD: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Sums {
    pub(super) lanes: Vector<u32>,
    /// Whether `lanes` is left over from the last option, and stands for zeros.
    is_stale: bool,
    /// Whether any lane may be dead.
    pub(super) has_dead: bool,
    indices: Vector<u32>,
}

impl Sums {
    pub(super) fn clear(&mut self) {
        (self.is_stale, self.has_dead) = (true, false);
    }

    /// Whether nothing has been added or killed.
    pub(super) fn is_blank(&self) -> bool {
        self.is_stale
    }

    #[inline(always)]
    pub(super) fn sums(&mut self, len: usize) -> &mut [u32] {
        if std::mem::take(&mut self.is_stale) {
            self.lanes.0[..padded(len)].fill(0);
        }
        &mut self.lanes.0[..len]
    }

    /// Kills the lanes in which `mask` is live, if `live`, or else the others.
    #[inline(always)]
    pub(super) fn kill<T: Lane>(&mut self, mask: &[T], live: bool, len: usize) {
        self.has_dead = true;
        for (sum, &mask) in self.sums(len).iter_mut().zip(mask) {
            *sum |= if (mask != T::default()) == live { DEAD } else { 0 };
        }
    }

    /// Adds cells, under `odd`, and gives the work. If one under `mask` is not in the table, nothing is added.
    pub(super) fn add<T: Lane>(
        &mut self,
        simd: Simd,
        (index, mask, odd): (Numbers<T>, Option<&[T]>, Option<&[T]>),
        len: usize,
        values: &Values,
    ) -> Option<usize> {
        let known = values.len();
        if let (Numbers::Line { first, slope }, None) = (index, odd)
            && index.is_line_below(known, len)
        {
            let (is_stale, sums) = (std::mem::take(&mut self.is_stale), &mut self.lanes.0[..len]);
            let line = (first as usize, slope as isize);
            with_cells!(&values.cells, cells => simd.run(
                #[inline(always)]
                || match is_stale {
                    true => along(sums, cells, line, |_, value| value),
                    false => along(sums, cells, line, |sum, value| sum ^ value),
                },
            ));
            return Some(80 + len * if slope.abs() <= 2 { 1 } else { 6 });
        }
        simd.run(
            #[inline(always)]
            || {
                self.sums(len);
                let (sums, indices) = (&mut self.lanes.0[..len], &mut self.indices.0[..len]);
                write_indices(indices, index);
                if let Some(mask) = mask {
                    for (index, &live) in indices.iter_mut().zip(mask) {
                        *index = if live == T::default() { 0 } else { *index };
                    }
                }
                (indices.iter().fold(0, |most, &index| most.max(index)) < known as u32).then_some(())?;
                with_cells!(&values.cells, cells => gather(sums, cells, indices, odd));
                Some(80 + 7 * len)
            },
        )
    }
}

/// Numbers as indices. One that is none becomes an index past any table.
#[inline(always)]
pub(super) fn write_indices<T: Lane>(to: &mut [u32], index: Numbers<T>) {
    match index {
        Numbers::Each(numbers) => {
            for (to, number) in to.iter_mut().zip(numbers) {
                *to = number.index();
            }
        }
        Numbers::Line { mut first, slope } => {
            for to in to {
                *to = first.index();
                first = first.wrapping_add(slope);
            }
        }
    }
}

#[inline(always)]
fn gather<C: Cell, T: Lane>(sums: &mut [u32], cells: &[C], indices: &[u32], odd: Option<&[T]>) {
    let value = |index: u32| cells.get(index as usize).map_or(0, |&value| value.into());
    match odd {
        None => {
            for (sum, &index) in sums.iter_mut().zip(indices) {
                *sum ^= value(index);
            }
        }
        Some(odd) => {
            for ((sum, &index), &odd) in sums.iter_mut().zip(indices).zip(odd) {
                *sum ^= value(index) * u32::from(odd != T::default());
            }
        }
    }
}

/// Joins to the sums the cells at even steps from a first.
#[inline(always)]
fn along<C: Cell>(
    sums: &mut [u32],
    cells: &[C],
    (first, slope): (usize, isize),
    join: impl Fn(u32, u32) -> u32,
) {
    #[inline(always)]
    fn zip<'c, C: Cell + 'c>(
        sums: &mut [u32],
        cells: impl Iterator<Item = &'c C>,
        join: impl Fn(u32, u32) -> u32,
    ) {
        for (sum, &value) in sums.iter_mut().zip(cells) {
            *sum = join(*sum, value.into());
        }
    }
    let (len, reach) = (sums.len(), slope.unsigned_abs() * sums.len());
    match slope {
        0 => sums.iter_mut().for_each(|sum| *sum = join(*sum, cells[first].into())),
        1 => zip(sums, cells[first..first + len].iter(), join),
        -1 => zip(sums, cells[first + 1 - len..=first].iter().rev(), join),
        2 if first + reach <= cells.len() => {
            zip(sums, cells[first..first + reach].as_chunks::<2>().0.iter().map(|pair| &pair[0]), join);
        }
        -2 if first + 1 >= reach => {
            zip(
                sums,
                cells[first + 1 - reach..=first].as_chunks::<2>().0.iter().rev().map(|pair| &pair[1]),
                join,
            );
        }
        _ => {
            let mut index = first;
            for sum in sums {
                *sum = join(*sum, cells[index].into());
                index = index.wrapping_add_signed(slope);
            }
        }
    }
}
