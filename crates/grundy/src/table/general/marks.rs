//! Where a program's options go: to a block if its lanes are cells, and otherwise to the cell in hand.

use super::block::Block;
use super::lanes::{Lane, Numbers, is_live};
use super::machine::{Halt, Run};
use super::seen::Seen;
use super::sums::Sums;
use crate::budget::Meter;
use crate::error::Result;
use crate::table::Values;
use crate::table::simd::Simd;

/// A block whose waiting options need more entries than this is given up.
pub(super) const MAX_ENTRIES: usize = 1 << 22;

pub(super) struct Marks {
    pub(super) simd: Simd,
    pub(super) seen: Seen,
    pub(super) block: Block,
    lanes_are_cells: bool,
    sums: Sums,
    /// Whether every part of the option in hand counts wherever the option does.
    is_plain: bool,
}

impl Marks {
    pub(super) fn new(simd: Simd, meter: &Meter) -> Result<Marks> {
        let (seen, block, sums) = (Seen::new(meter)?, Block::new(), Sums::default());
        Ok(Marks { simd, seen, block, lanes_are_cells: false, sums, is_plain: true })
    }

    /// Gets ready for a run of a program.
    #[inline]
    pub(super) fn begin(&mut self, lanes_are_cells: bool) {
        (self.lanes_are_cells, self.is_plain) = (lanes_are_cells, true);
        self.sums.clear();
    }

    pub(super) fn doubt(&mut self, lane: usize) -> Run {
        self.block.doubted.0[lane] |= u8::from(self.lanes_are_cells);
        if self.lanes_are_cells { Ok(()) } else { Err(Halt::Doubt) }
    }

    /// Doubts the lanes that pass a test.
    #[inline(always)]
    fn doubt_if(&mut self, len: usize, test: impl Fn(usize) -> bool) -> Run {
        let is_any = self.simd.run(
            #[inline(always)]
            || (0..len).fold(false, |is_any, lane| is_any | test(lane)),
        );
        (0..if is_any { len } else { 0 }).filter(|&lane| test(lane)).try_for_each(|lane| self.doubt(lane))
    }

    pub(super) fn doubt_all<T: Lane>(&mut self, mask: Numbers<T>, len: usize) -> Run {
        match mask {
            Numbers::Line { first: 0, .. } => Ok(()),
            Numbers::Line { .. } => Err(Halt::Doubt),
            Numbers::Each(mask) => {
                let mask = &mask[..len];
                self.doubt_if(len, move |lane| mask[lane] != T::default())
            }
        }
    }

    /// Doubts the live lanes in which a number is `limit` or more.
    pub(super) fn doubt_from<T: Lane>(
        &mut self,
        number: Numbers<T>,
        limit: i64,
        mask: Option<&[T]>,
        len: usize,
    ) -> Run {
        if matches!(number, Numbers::Line { .. }) && number.at(0).max(number.at(len - 1)) < limit {
            return Ok(());
        }
        let mask = mask.map(|mask| &mask[..len]);
        match number {
            Numbers::Each(numbers) => {
                let numbers = &numbers[..len];
                self.doubt_if(len, move |lane| is_live(mask, lane) & (numbers[lane].into() >= limit))
            }
            line => self.doubt_if(len, move |lane| is_live(mask, lane) & (line.at(lane) >= limit)),
        }
    }

    /// The greatest of some counts. That of a doubted cell may be anything, and is passed over.
    pub(super) fn greatest<T: Lane>(&self, counts: Numbers<T>, len: usize) -> i64 {
        let Numbers::Each(counts) = counts else { return counts.at(0) };
        let heeded = u8::from(self.lanes_are_cells);
        let lanes = counts[..len].iter().zip(&self.block.doubted.0);
        let count =
            move |(&count, &doubted): (&T, &u8)| if doubted & heeded == 0 { count } else { T::default() };
        self.simd.run(
            #[inline(always)]
            || lanes.map(count).fold(T::default(), T::max).into(),
        )
    }

    /// Adds a part to the option in hand, and gives the work.
    #[inline]
    pub(super) fn part<T: Lane>(
        &mut self,
        (index, mask, odd): (Numbers<T>, Option<&[T]>, Option<&[T]>),
        len: usize,
        values: &Values,
    ) -> std::result::Result<usize, Halt> {
        self.is_plain &= odd.is_none();
        if let Some(work) = self.sums.add(self.simd, (index, mask, odd), len, values) {
            return Ok(work);
        }
        if !self.lanes_are_cells || self.block.entries() > MAX_ENTRIES {
            return Err(Halt::Doubt);
        }
        self.simd.run(
            #[inline(always)]
            || self.block.hold(index, mask, odd),
        );
        Ok(160 + 3 * len)
    }

    pub(super) fn spoil<T: Lane>(&mut self, mask: &[T]) {
        self.simd.run(
            #[inline(always)]
            || self.sums.kill(mask, true, mask.len()),
        );
    }

    /// Ends the option in hand, and gives the work.
    #[inline]
    pub(super) fn mark<T: Lane>(
        &mut self,
        mask: Option<&[T]>,
        len: usize,
    ) -> std::result::Result<usize, Halt> {
        let Marks { seen, block, sums, is_plain, .. } = self;
        let work = if self.lanes_are_cells {
            if block.entries() > MAX_ENTRIES {
                return Err(Halt::Doubt);
            }
            self.simd.run(
                #[inline(always)]
                || block.close(sums, mask, *is_plain, seen.ceiling),
            )
        } else {
            self.simd.run(
                #[inline(always)]
                || {
                    if let Some(mask) = mask {
                        sums.kill(mask, false, len);
                    }
                    seen.insert(sums, len)
                },
            )
        };
        self.begin(self.lanes_are_cells);
        Ok(work)
    }
}
