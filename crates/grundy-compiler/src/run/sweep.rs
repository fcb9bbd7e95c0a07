//! Runs a [`Sweep`] over cells of one byte whose values are below 64, and gives its marks as the bits of a word.
//!
//! Cells that lie near each other are taken [`LANES`] turns at a time. Where a loop runs down a column instead, the
//! lanes are the next columns, whose results are kept for the cells that will ask for them.

use std::ops::Range;

use smallvec::SmallVec;

use super::Run;
use crate::program::sweep::{LANES, Stream, Sweep, Walk};
use crate::program::{MAX_SLOPE, MAX_TURNS};

/// The work of a sweep, besides two units for each block of lanes, and two for each of its walks.
const SWEEP_WORK: u64 = 30;

/// What one loop's sweeps keep from one cell to the next.
#[derive(Default)]
pub(super) struct Columns {
    /// The last sweep that was not among the kept: the first cell and the step of each stream, and its turns.
    lines: SmallVec<[(usize, isize); 4]>,
    count: usize,
    /// The marks of that sweep, and of those whose cells are each one byte further on.
    kept: Option<[u64; LANES]>,
    /// The sifter's own.
    memo: u8,
}

impl Columns {
    /// How many bytes after the cells of the last sweep these are.
    fn shift(&self, lines: impl Iterator<Item = (usize, isize)> + Clone, count: usize) -> Option<usize> {
        let shift = lines.clone().next()?.0.checked_sub(self.lines.first()?.0)?;
        let is_parallel = lines.zip(&self.lines).all(|(own, last)| own == (last.0 + shift, last.1));
        (is_parallel && count == self.count).then_some(shift)
    }
}

/// The turns at which every slack is natural, if there are enough.
fn natural_turns(sweep: &Sweep, registers: &[i64]) -> Option<Range<i64>> {
    let from = registers[sweep.from];
    let count =
        registers[sweep.to].checked_sub(from).filter(|count| (LANES as i64..=MAX_TURNS).contains(count))?;
    let (mut start, mut end) = (0, count);
    for &(first, slope) in &sweep.slacks {
        let (slope, slack) =
            (registers[slope], registers[first].wrapping_add(registers[slope].wrapping_mul(from)));
        (slope.unsigned_abs() <= MAX_SLOPE as u64 && slack.unsigned_abs() < 1 << 62).then_some(())?;
        match slope {
            1.. if slack < 0 => start = start.max((slope - 1 - slack) / slope),
            ..=0 if slack < 0 => return None,
            ..0 if slack + slope * (end - 1) < 0 => end = slack / -slope + 1,
            _ => {}
        }
    }
    (end - start >= LANES as i64).then(|| from + start..from + end)
}

impl Run<'_, '_> {
    /// Marks the options of some turns of a loop, and gives those turns.
    pub(super) fn sweep(&mut self, index: usize) -> Option<Range<i64>> {
        let (sweep, sifter, registers) =
            (&self.program.sweeps[index], self.program.sifter.as_ref()?, &self.frame.registers);
        let (turns, columns) = (natural_turns(sweep, registers)?, &mut self.frame.columns[index]);
        let count = (turns.end - turns.start) as usize;
        let line = |stream: &Stream| {
            let (fixed, moving) = (registers[stream.fixed], registers[stream.moving]);
            let (turn, slope) = if stream.is_slope { (turns.start, moving) } else { (1, 0) };
            (fixed.wrapping_add(moving.wrapping_mul(turn)) as usize, slope as isize)
        };
        // `None` unless so many more bytes are ready after every cell.
        let walks = |more: usize| {
            let mut walks = SmallVec::<[Walk; 4]>::new();
            for stream in &sweep.streams {
                let (first, step) = line(stream);
                let last = first.wrapping_add_signed(step * (count as isize - 1));
                let bytes = first.min(last)..first.max(last) + 1 + more;
                (bytes.end as i64 <= registers[stream.limit]).then_some(())?;
                walks.push(Walk { first: first - bytes.start, step, cells: self.world.table.settled(bytes) });
            }
            Some(walks)
        };
        self.frame.swept |= if sweep.streams.iter().all(|stream| line(stream).1.abs() <= 2) {
            sifter.along(&walks(0)?, count, &mut columns.memo)
        } else {
            let lines = sweep.streams.iter().map(line);
            match (columns.shift(lines.clone(), count), &columns.kept) {
                (Some(shift @ ..LANES), Some(kept)) => kept[shift],
                (shift, kept) => {
                    // Columns are worth keeping once two neighbours have asked.
                    let is_next = shift == Some(if kept.is_some() { LANES } else { 1 });
                    let walks = is_next.then(|| walks(LANES - 1)).flatten();
                    columns.kept = walks.map(|walks| sifter.across(&walks, count, &mut columns.memo));
                    (columns.lines, columns.count) = (lines.collect(), count);
                    columns.kept.as_ref()?[0]
                }
            }
        };
        let work = SWEEP_WORK + (count / LANES * (2 + 2 * sweep.streams.len())) as u64;
        self.paid += work;
        // A meter that runs out here says so again at the next charge.
        let _ = self.world.meter.tick(work);
        Some(turns)
    }
}
