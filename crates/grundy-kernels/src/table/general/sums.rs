//! The value of each lane's option, as its parts are read from the table.

use std::ops::Range;

use super::lanes::{Group, Lane, Numbers, Vector, end_group, is_any_live, padded, update};
use crate::table::Values;
use crate::table::values::{Cell, with_cells};

/// The bit of a sum that stands for no option.
pub(super) const DEAD: u32 = 1 << 31;

/// A cell for each lane, which must be in the table under `mask`, and counts under `odd`.
#[derive(Clone, Copy)]
pub(super) struct Part<'p, T> {
    pub(super) index: Numbers<'p, T>,
    pub(super) mask: Option<&'p [T]>,
    pub(super) odd: Option<&'p [T]>,
    pub(super) len: usize,
}

#[derive(Default)]
pub(super) struct Sums {
    lanes: Vector<u32>,
    /// Whether nothing has been added or killed. The lanes are then left over from the last option.
    pub(super) is_blank: bool,
    /// Whether any lane may be dead.
    pub(super) has_dead: bool,
    spare: [Vector<u32>; 2],
}

impl Sums {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.is_blank, self.has_dead) = (true, false);
    }

    #[inline(always)]
    pub(super) fn sums(&mut self, len: usize) -> &mut [u32] {
        if std::mem::take(&mut self.is_blank) {
            self.lanes.0[..len].fill(0);
        }
        &mut self.lanes.0[..len]
    }

    /// Kills the lanes in which `mask` is live, if `live`, or else the others.
    #[inline(always)]
    pub(super) fn kill<T: Lane>(&mut self, mask: &[T], live: bool, len: usize) {
        self.has_dead = true;
        let kill = |sum, mask, _| if (mask != T::default()) == live { sum | DEAD } else { sum };
        update(self.sums(padded(len)), mask, mask, kill);
    }

    /// Adds a part, and gives the work. If some cell of it is not in the table, nothing is added.
    #[inline(always)]
    pub(super) fn add<T: Lane>(&mut self, part: Part<T>, values: &Values) -> Option<usize> {
        let (len, known, Sums { lanes, spare: [indices, read], is_blank, .. }) =
            (part.len, values.len(), self);
        let is_first = *is_blank && part.odd.is_none();
        let to = if is_first { &mut lanes.0[..len] } else { &mut read.0[..len] };
        let work = if let Numbers::Line { first, slope } = part.index {
            let mut inside = 0..len;
            if !part.index.is_line_below(known, len) {
                let mask = &part.mask?[..len];
                inside = lanes_inside(first, slope, known, len);
                (!is_any_live(&mask[..inside.start]) && !is_any_live(&mask[inside.end..])).then_some(())?;
                to.fill(0);
            }
            let line = (part.index.at(inside.start) as usize, slope as isize);
            if !inside.is_empty() {
                with_cells!(&values.cells, cells => along(&mut to[inside], cells, line, &mut indices.0));
            }
            if slope.abs() <= 2 { 1 } else { 6 }
        } else {
            write_indices(&mut indices.0[..padded(len)], part.index);
            if let Some(mask) = part.mask {
                let keep = |index, live, _| if live == T::default() { 0 } else { index };
                update(&mut indices.0[..padded(len)], mask, mask, keep);
            }
            let indices = &indices.0[..len];
            (indices.iter().fold(0, |most, &index| most.max(index)) < known as u32).then_some(())?;
            with_cells!(&values.cells, cells => gather(to, cells, indices));
            7
        };
        let (sums, read) = (&mut lanes.0[..padded(len)], &read.0);
        match (part.odd, std::mem::take(is_blank)) {
            (None, true) => {}
            (None, false) => update(sums, read, read, |sum, read, _| sum ^ read),
            (Some(odd), was_blank) => {
                let kept = if was_blank { 0 } else { u32::MAX };
                update(sums, read, odd, |sum, read, odd| {
                    (sum & kept) ^ if odd == T::default() { 0 } else { read }
                });
            }
        }
        Some(80 + work * len)
    }
}

/// The lanes in which a line lies in `0..known`.
fn lanes_inside(first: i64, slope: i64, known: usize, len: usize) -> Range<usize> {
    let (last, first) = (known as i64 - 1, first.clamp(-1 << 60, 1 << 60));
    let (below, above) = if slope < 0 { (last - first, first) } else { (first, last - first) };
    let steepness = slope.abs().max(1);
    let (start, end) = (-below.div_euclid(steepness), above.div_euclid(steepness) + 1);
    let end = if slope == 0 { 0 } else { end.clamp(0, len as i64) };
    start.clamp(0, end) as usize..end as usize
}

/// A padded run of numbers as indices. One that is none becomes an index past any table.
#[inline(always)]
pub(super) fn write_indices<T: Lane>(to: &mut [u32], index: Numbers<T>) {
    match index {
        Numbers::Each(numbers) => update(to, numbers, numbers, |_, number, _| number.index()),
        Numbers::Line { mut first, slope } => {
            for to in to {
                *to = first.index();
                first = first.wrapping_add(slope);
            }
        }
    }
}

/// Vector gathers are no quicker than this.
#[inline(never)]
fn gather<C: Cell>(to: &mut [u32], cells: &[C], indices: &[u32]) {
    let ((groups, rest), (index_groups, index_rest)) = (to.as_chunks_mut::<8>(), indices.as_chunks::<8>());
    let read = |(to, &index): (&mut u32, &u32)| *to = cells[index as usize].into();
    for (group, indices) in groups.iter_mut().zip(index_groups) {
        group.iter_mut().zip(indices).for_each(read);
    }
    rest.iter_mut().zip(index_rest).for_each(read);
}

/// Copies as many cells as there are lanes, perhaps in reverse. The last group may overlap the one before.
#[inline(always)]
fn copy<C: Cell>(to: &mut [u32], cells: &[C], is_reversed: bool) {
    let (len, cells) = (to.len(), &cells[..to.len()]);
    let Some(last) = len.checked_sub(16) else {
        for (lane, to) in to.iter_mut().enumerate() {
            *to = cells[if is_reversed { len - 1 - lane } else { lane }].into();
        }
        return;
    };
    for start in (0..len.div_ceil(16)).map(|group| last.min(16 * group)) {
        let (from, mut group): (_, Group<u32>) =
            (&cells[if is_reversed { last - start } else { start }..][..16], [0; 16]);
        for lane in 0..16 {
            group[lane] = from[if is_reversed { 15 - lane } else { lane }].into();
        }
        to[start..][..16].copy_from_slice(&group);
        end_group();
    }
}

#[inline(always)]
fn every_other<C: Cell>(to: &mut [u32], cells: &[C]) {
    let (pairs, last) = cells[..2 * to.len() - 1].as_chunks::<2>();
    for (to, pair) in to.iter_mut().zip(pairs) {
        *to = pair[0].into();
    }
    to[pairs.len()] = last[0].into();
}

/// Reads the cells at even steps from a first.
#[inline(always)]
fn along<C: Cell>(to: &mut [u32], cells: &[C], (first, slope): (usize, isize), spare: &mut [u32]) {
    let len = to.len();
    match slope {
        0 => to.fill(cells[first].into()),
        1 => copy(to, &cells[first..], false),
        -1 => copy(to, &cells[first + 1 - len..], true),
        2 => every_other(to, &cells[first..]),
        // The compiler makes vector code of either half of this, but not of the two together.
        -2 => {
            every_other(&mut spare[..len], &cells[first + 2 - 2 * len..]);
            copy(to, spare, true);
        }
        _ => {
            let mut index = first;
            for to in to {
                *to = cells[index].into();
                index = index.wrapping_add_signed(slope);
            }
        }
    }
}
