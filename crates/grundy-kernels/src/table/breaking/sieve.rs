//! The least values that no option of a heap has, from all of its splits.
//!
//! Some splits are marked one by one. The rest pass through a [`Filter`], in stages, each of which watches
//! the least values that are still missing. A value is absent once every stage has watched for it in vain.

use std::ops::Range;

use super::digits::{Digits, ROW};
use super::filter::{self, Filter};
use super::splits::{SEEN, Splits, smaller_parts, unsplit};
use crate::shape::{Move, TakeAndBreak};
use crate::table::values::Cell;
use grundy_core::simd::{LANES, Shuffles, Simd, vectorised};

/// The splits that are marked for each value, before the filter lets few enough through.
const MARKED_PER_VALUE: usize = 3;
/// The fewest splits that repay starting on a stripe.
const FEW: usize = 256;
const MOST_STRIPES: usize = 16;
/// The most vectors in a stage, which stay in the cache from one heap to the next.
const STAGE: usize = 512;
/// After so many more rounds of the stages, the missing values are too many to watch, and every split is marked.
const MOST_ROUNDS: usize = 6;

/// What the sieves of some neighbouring heaps share. They see the options whose parts are all in `g`.
pub(super) struct Known<'a, C> {
    game: &'a TakeAndBreak,
    splitting: &'a [Move],
    g: &'a [C],
    digits: &'a Digits,
    simd: Simd,
    /// Neighbouring splits have much the same values. So the vectors of smaller parts are cut into
    /// `stripes` of this `width`, which are read side by side.
    stripes: usize,
    width: usize,
    /// The places in each stripe that are filtered together. Those before the first are marked.
    stages: Vec<Range<usize>>,
}

impl<'a, C: Cell> Known<'a, C> {
    pub(super) fn new(game: &'a TakeAndBreak, g: &'a [C], digits: &'a Digits, simd: Simd) -> Self {
        let splitting = game.leaving(2);
        let marked = (MARKED_PER_VALUE * (digits.max + 1)).max(FEW).div_ceil(splitting.len().max(1));
        let stripes = (marked / FEW).clamp(1, MOST_STRIPES);
        let (width, mut start) = (digits.vectors().div_ceil(stripes), marked.div_ceil(LANES * stripes));
        let mut stages = Vec::new();
        if simd.shuffles().is_some() && !splitting.is_empty() && width >= 2 * start {
            while start < width {
                let end = width.min(start + start.min(STAGE / stripes));
                stages.push(std::mem::replace(&mut start, end)..end);
            }
        }
        Known { game, splitting, g, digits, simd, stripes, width, stages }
    }

    /// Starts the sieves on the heaps from `first` on, and takes them through each stage together.
    pub(super) fn sift(&self, first: usize, sieves: &mut [Sieve], filter: &mut Filter) {
        for (sieve, n) in sieves.iter_mut().zip(first..) {
            (sieve.n, sieve.least) = (n, 0);
            sieve.seen.clear();
            sieve.seen.resize((self.digits.max + 1).next_power_of_two().max(ROW) + ROW, 0);
            sieve.watched.clear();
            sieve.watched.resize(self.stages.len(), [0; ROW]);
            unsplit(self.game, self.g, n).for_each(|value| sieve.seen[value as usize] = SEEN);
            self.mark(sieve, self.stages.first().map_or(0..0, |stage| stage.start..self.width));
        }
        for stage in 0..self.stages.len() {
            sieves.iter_mut().for_each(|sieve| self.stage(stage, sieve, filter));
        }
    }

    /// Fills the start of `absent` with the least values that are no option, and says how many: at least one.
    pub(super) fn absent(&self, sieve: &mut Sieve, filter: &mut Filter, absent: &mut [u32]) -> usize {
        for _ in 0..MOST_ROUNDS {
            for stage in 0..self.stages.len() {
                if !sieve.has_watched(stage, sieve.least) {
                    self.stage(stage, sieve, filter);
                }
            }
            if let found @ 1.. = sieve.list(absent) {
                return found;
            }
        }
        self.mark(sieve, 0..0);
        sieve.watched.clear();
        sieve.list(absent)
    }

    /// The vectors at these `places` of each stripe that lie wholly within `parts`, where there are any.
    #[inline(always)]
    fn vectors(&self, places: &Range<usize>, parts: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (start, end) = (parts.start.div_ceil(LANES), self.digits.vectors().min(parts.end / LANES));
        let origins = (0..self.stripes).map(|stripe| stripe * self.width);
        let within = move |origin| start.max(origin + places.start)..end.min(origin + places.end);
        origins.map(within).filter(|vectors| !vectors.is_empty())
    }

    /// Marks every split but those that are left to the filter, at these `places` of each stripe.
    fn mark(&self, sieve: &mut Sieve, places: Range<usize>) {
        let bound = sieve.seen.len() - ROW;
        for step in self.splitting {
            let (parts, rest) = smaller_parts(step, sieve.n, self.g.len());
            let (gaps, mut next) = (self.vectors(&places, &parts), parts.start);
            let gaps = gaps.map(|vectors| LANES * vectors.start..LANES * vectors.end);
            for gap in gaps.chain(std::iter::once(parts.end..parts.end)) {
                Splits::new(self.g, rest, next..gap.start).mark(&mut sieve.seen[..bound]);
                next = gap.end;
            }
        }
        sieve.advance();
    }

    fn stage(&self, stage: usize, sieve: &mut Sieve, filter: &mut Filter) {
        let Some(shuffles) = self.simd.shuffles() else { return };
        // The more splits have passed, the likelier a missing value is absent, and the fewer need watching.
        match 3 * self.width / self.stages[stage].start / 2 {
            ..=2 => vectorised!(self.simd, self.watch::<2>(shuffles, stage, sieve, filter)),
            3 => vectorised!(self.simd, self.watch::<3>(shuffles, stage, sieve, filter)),
            4..=7 => vectorised!(self.simd, self.watch::<4>(shuffles, stage, sieve, filter)),
            _ => vectorised!(self.simd, self.watch::<8>(shuffles, stage, sieve, filter)),
        }
        sieve.advance();
    }

    /// Marks the splits of a stage that have one of the `TABLES` least missing values of some last digit.
    #[inline(always)]
    fn watch<const TABLES: usize>(
        &self,
        shuffles: Shuffles,
        stage: usize,
        sieve: &mut Sieve,
        filter: &mut Filter,
    ) {
        // A value far above all earlier ones is seldom the least absent one.
        let (rows, first) = (sieve.seen.as_chunks().0, sieve.least / ROW);
        let end = ((self.digits.max / ROW).max(first) + 2).min(rows.len()).min(SEEN.into());
        let tables = filter::tables::<TABLES>(shuffles, &rows[first.min(end)..end], first as u8);
        for (watched, last) in sieve.watched[stage].iter_mut().zip(tables[TABLES - 1].store()) {
            *watched = last.min(end as u8 - 1) + 1;
        }
        for step in self.splitting {
            let (parts, rest) = smaller_parts(step, sieve.n, self.g.len());
            for vectors in self.vectors(&self.stages[stage], &parts) {
                filter.pass(self.simd, shuffles, &tables, self.digits.pairs(rest, vectors), &mut sieve.seen);
            }
        }
        filter.flush(self.simd, &mut sieve.seen);
    }
}

/// What is known of the options of the heap `n`.
#[derive(Default)]
pub(super) struct Sieve {
    n: usize,
    /// A mark for each value below a power of two, and then a row that no option reaches.
    seen: Vec<u8>,
    /// The least value that has none.
    least: usize,
    /// For each stage and last digit, the rows in which a value has a mark if a split of that stage has it.
    watched: Vec<[u8; ROW]>,
}

impl Sieve {
    /// The least value from `first` on that has no mark.
    fn missing(&self, mut first: usize) -> Option<usize> {
        while let Some(&marks) = self.seen[first..].first_chunk() {
            match u64::from_le_bytes(marks) {
                u64::MAX => first += 8,
                marks => return Some(first + marks.trailing_ones() as usize / 8),
            }
        }
        None
    }

    fn advance(&mut self) {
        self.least = self.missing(self.least).expect("the last row is missing");
    }

    fn has_watched(&self, stage: usize, value: usize) -> bool {
        value / ROW < self.watched[stage][value % ROW].into()
    }

    /// Lists the least missing values, for as long as they are sure to be absent.
    fn list(&self, absent: &mut [u32]) -> usize {
        let is_absent = |&value: &usize| (0..self.watched.len()).all(|stage| self.has_watched(stage, value));
        let mut next = self.least;
        for (found, slot) in absent.iter_mut().enumerate() {
            let Some(value) = self.missing(next).filter(is_absent) else { return found };
            (*slot, next) = (value as u32, value + 1);
        }
        absent.len()
    }
}
