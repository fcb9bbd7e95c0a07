//! The options of a block of consecutive cells, listed together and then settled one cell at a time.
//!
//! A part that lies before the block is read at once. One inside it waits, as a distance back.

use std::ops::Range;

use super::lanes::{LANES, Lane, Numbers, Vector};
use super::seen::{Seen, WORD, bit};
use super::sums::{DEAD, Sums, write_indices};
use crate::table::values::Cell;

/// An option that waits, by the places of its columns.
struct Waiting {
    /// What is known of its value.
    sums: usize,
    parts: Range<usize>,
}

pub(super) struct Block {
    pub(super) start: usize,
    pub(super) len: usize,
    pub(super) doubted: Vector<u8>,
    /// The low and the high halves of each cell's set of small values.
    halves: [Vector<u32>; 2],
    /// Columns with an entry for each cell. A part is a distance back, or 0 for none.
    columns: Vec<u32>,
    /// Where the columns of the option in hand begin.
    open: usize,
    /// The options that are one waiting part and nothing else.
    singles: Vec<usize>,
    waiting: Vec<Waiting>,
}

impl Block {
    pub(super) fn new() -> Block {
        let (doubted, halves) = Default::default();
        let (columns, singles, waiting) = Default::default();
        Block { start: 0, len: 0, doubted, halves, columns, open: 0, singles, waiting }
    }

    pub(super) fn begin(&mut self, start: usize, len: usize) {
        debug_assert!(len <= LANES);
        (self.start, self.len, self.open) = (start, len, 0);
        self.doubted.0[..len].fill(0);
        self.halves.iter_mut().for_each(|half| half.0[..len].fill(0));
        self.columns.clear();
        self.singles.clear();
        self.waiting.clear();
    }

    /// The distance between columns, which keeps a cell's entries out of one cache set.
    fn stride(&self) -> usize {
        self.len | 16
    }

    pub(super) fn column_count(&self) -> usize {
        self.columns.len() / self.stride()
    }

    pub(super) fn entries(&self) -> usize {
        self.columns.len()
    }

    /// Holds back a part that is inside the block for some cell, and doubts the cells for which it comes too late.
    #[inline(always)]
    pub(super) fn hold<T: Lane>(&mut self, index: Numbers<T>, mask: Option<&[T]>, odd: Option<&[T]>) {
        let place = self.columns.len();
        self.columns.resize(place + self.stride(), 0);
        let (column, doubted) = (&mut self.columns[place..][..self.len], &mut self.doubted.0[..self.len]);
        write_indices(column, index);
        for (entry, cell) in column.iter_mut().zip(self.start as u32..u32::MAX) {
            *entry = cell.saturating_sub(*entry);
        }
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
    pub(super) fn close<T: Lane>(
        &mut self,
        sums: &mut Sums,
        mask: Option<&[T]>,
        is_plain: bool,
        ceiling: u32,
    ) -> usize {
        let (len, parts) = (self.len, self.open..self.columns.len());
        if is_plain && sums.is_blank() && parts.len() == self.stride() {
            self.singles.push(parts.start);
            self.open = parts.end;
            return 80 + 6 * len;
        }
        if let Some(mask) = mask {
            sums.kill(mask, false, len);
        }
        let sums = sums.sums(len);
        if parts.is_empty() && ceiling <= WORD {
            for (half, first) in self.halves.iter_mut().zip((0..ceiling).step_by(32)) {
                half.0.iter_mut().zip(&*sums).for_each(|(half, &sum)| *half |= bit(sum, first));
            }
            return 80 + len;
        }
        self.columns.extend_from_slice(sums);
        self.open = parts.end + self.stride();
        self.columns.resize(self.open, 0);
        let work = 80 + 10 * len + 6 * parts.len();
        self.waiting.push(Waiting { sums: parts.end, parts });
        work
    }

    /// Visits the sums of a cell's waiting options. `cells` ends with a 0 in its place.
    #[inline(always)]
    fn each_sum<C: Cell>(&self, lane: usize, cells: &[C], mut visit: impl FnMut(u32)) {
        let columns = self.columns.get(lane..).unwrap_or_default();
        let value = |back: u32| cells[cells.len() - 1 - back as usize].into();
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
        let mut word = self.early_word(lane);
        self.each_sum(lane, cells, |sum| word |= u64::from(sum < DEAD).wrapping_shl(sum));
        word
    }

    #[inline(always)]
    fn early_word(&self, lane: usize) -> u64 {
        u64::from(self.halves[0].0[lane]) | u64::from(self.halves[1].0[lane]) << 32
    }

    /// Tells `seen` the values of a cell's options.
    #[inline(always)]
    pub(super) fn settle<C: Cell>(&self, lane: usize, cells: &[C], seen: &mut Seen) {
        if seen.ceiling <= WORD {
            seen.word |= self.word(lane, cells);
        } else {
            seen.word |= self.early_word(lane);
            self.each_sum(lane, cells, seen.stamper());
        }
    }
}
