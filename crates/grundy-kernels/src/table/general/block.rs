//! The options of a block of consecutive cells, listed together and then settled one cell at a time.
//!
//! A part that lies before the block is read at once. One inside it waits, as a distance back.

use std::ops::Range;

use super::lanes::{LANES, Lane, Numbers, Vector, padded, update};
use super::seen::{Seen, WORD, bit};
use super::sums::{DEAD, Part, Sums, write_indices};
use crate::table::values::Cell;

/// The flag of a cell that is left to the definition.
pub(super) const DOUBTED: u8 = 1;
/// The flag of a cell for which a loop stopped early.
pub(super) const STRAGGLER: u8 = 2;

/// With a ceiling up to this, a block keeps a set of values for each cell.
pub(super) const SMALL: u32 = 256;

/// An option that waits, by the places of its columns.
struct Waiting {
    /// What is known of its value.
    sums: usize,
    parts: Range<usize>,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) start: usize,
    pub(super) len: usize,
    pub(super) flags: Vector<u8>,
    /// Each cell's set of small values, 32 to a plane. Those past the first `planes_used` are stale.
    planes: [Vector<u32>; SMALL as usize / 32],
    planes_used: usize,
    /// Columns with an entry for each cell. A part is a distance back, or 0 for none.
    columns: Vec<u32>,
    /// Where the columns of the option in hand begin.
    open: usize,
    /// The distance back of the last part held, if it is the same for every cell.
    lag: Option<u32>,
    /// The options that are one such part and nothing else.
    lags: Vec<u32>,
    /// The other options that are one waiting part.
    singles: Vec<usize>,
    /// The options whose values are known, but too large for the planes.
    known: Vec<usize>,
    waiting: Vec<Waiting>,
}

impl Block {
    pub(super) fn begin(&mut self, start: usize, len: usize, ceiling: u32) {
        debug_assert!(len <= LANES);
        (self.start, self.len, self.open) = (start, len, 0);
        self.flags.0[..len].fill(0);
        self.planes_used = if ceiling <= SMALL { ceiling as usize / 32 } else { 0 };
        self.planes[..self.planes_used.max(2)].iter_mut().for_each(|plane| plane.0[..len].fill(0));
        self.columns.clear();
        self.lags.clear();
        self.singles.clear();
        self.known.clear();
        self.waiting.clear();
    }

    /// The distance between columns, which keeps a cell's entries out of one cache set.
    fn stride(&self) -> usize {
        padded(self.len) | 16
    }

    pub(super) fn column_count(&self) -> usize {
        self.columns.len() / self.stride()
    }

    /// The memory of the options that wait. The lists of their places are short beside their columns.
    pub(super) fn bytes(&self) -> usize {
        4 * (self.columns.len() + self.lags.len())
    }

    /// Holds back a part that is inside the block for some cell, and doubts the cells for which it comes too late.
    #[inline(always)]
    pub(super) fn hold<T: Lane>(&mut self, Part { index, mask, odd, .. }: Part<T>) {
        let place = self.columns.len();
        self.columns.resize(place + self.stride(), 0);
        let (column, doubted) =
            (&mut self.columns[place..][..padded(self.len)], &mut self.flags.0[..self.len]);
        write_indices(column, index);
        for (entry, cell) in column.iter_mut().zip(self.start as u32..u32::MAX) {
            *entry = cell.saturating_sub(*entry);
        }
        let is_even = mask.is_none() && matches!(index, Numbers::Line { slope: 1, .. });
        self.lag = column.first().copied().filter(|_| is_even);
        match mask {
            None => column.iter().zip(doubted).for_each(|(&back, doubted)| *doubted |= u8::from(back == 0)),
            Some(mask) => {
                for ((back, doubted), &live) in column.iter().zip(doubted).zip(mask) {
                    *doubted |= u8::from((*back == 0) & (live != T::default()));
                }
            }
        }
        for (back, &counts) in column.iter_mut().zip(odd.or(mask).unwrap_or_default()) {
            *back = if counts == T::default() { 0 } else { *back };
        }
    }

    /// Ends an option, whose parts all count in every lane of `mask` if it `is_plain`. Gives the work.
    #[inline(always)]
    pub(super) fn close<T: Lane>(&mut self, sums: &mut Sums, mask: Option<&[T]>, is_plain: bool) -> usize {
        let (len, parts) = (self.len, self.open..self.columns.len());
        if is_plain && sums.is_blank && parts.len() == self.stride() {
            match self.lag.filter(|&lag| lag > 0) {
                Some(lag) => {
                    self.lags.push(lag);
                    self.columns.truncate(parts.start);
                }
                None => self.singles.push(parts.start),
            }
            self.open = self.columns.len();
            return 80 + 6 * len;
        }
        if let Some(mask) = mask {
            sums.kill(mask, false, len);
        }
        let sums = sums.sums(padded(len));
        if parts.is_empty() && self.planes_used > 0 {
            for (plane, first) in self.planes[..self.planes_used].iter_mut().zip((0..).step_by(32)) {
                update(&mut plane.0[..sums.len()], sums, sums, |set, sum, _| set | bit(sum, first));
            }
            return 80 + len * self.planes_used;
        }
        self.columns.extend_from_slice(sums);
        self.open = parts.end + self.stride();
        self.columns.resize(self.open, 0);
        let work = 80 + 10 * len + 6 * parts.len();
        if parts.is_empty() {
            self.known.push(parts.end);
        } else {
            self.waiting.push(Waiting { sums: parts.end, parts });
        }
        work
    }

    /// Visits the sums of a cell's waiting options. `cells` ends with a 0 in its place.
    #[inline(always)]
    fn each_sum<C: Cell>(&self, lane: usize, cells: &[C], mut visit: impl FnMut(u32)) {
        let columns = self.columns.get(lane..).unwrap_or_default();
        let value = |back: u32| cells[cells.len() - 1 - back as usize].into();
        self.known.iter().for_each(|&place| visit(columns[place]));
        self.lags.iter().for_each(|&lag| visit(value(lag)));
        for &place in &self.singles {
            let back = columns[place];
            visit(value(back) | if back == 0 { DEAD } else { 0 });
        }
        for Waiting { sums, parts } in &self.waiting {
            let (mut sum, mut place) = (columns[*sums], parts.start);
            while place < parts.end {
                sum ^= value(columns[place]);
                place += self.stride();
            }
            visit(sum);
        }
    }

    /// The set of a cell's values, when all are below [`WORD`].
    #[inline(always)]
    pub(super) fn word<C: Cell>(&self, lane: usize, cells: &[C]) -> u64 {
        let mut word = u64::from(self.planes[0].0[lane]) | u64::from(self.planes[1].0[lane]) << 32;
        self.each_sum(lane, cells, |sum| word |= u64::from(sum < DEAD).wrapping_shl(sum));
        word
    }

    /// Tells `seen` the values of a cell's options.
    #[inline(always)]
    pub(super) fn settle<C: Cell>(&self, lane: usize, cells: &[C], seen: &mut Seen) {
        if seen.ceiling <= WORD {
            seen.word |= self.word(lane, cells);
        } else {
            let planes = self.planes[..self.planes_used].iter().enumerate();
            for (place, plane) in planes.filter(|(_, plane)| plane.0[lane] != 0) {
                seen.insert_set(32 * place, plane.0[lane]);
            }
            self.each_sum(lane, cells, seen.stamper());
        }
    }
}
