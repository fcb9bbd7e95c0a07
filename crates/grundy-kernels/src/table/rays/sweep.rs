//! Passes a box of a fixed size row by row, with a batch of neighbouring positions at a time.
//!
//! The lines that come from earlier rows are joined for the whole batch, in vectors. That shows in which
//! words each position may lack a value. Only the lines within the row are followed from one position to the next.

use super::joined::{Joined, STEP};
use super::lines::Lines;
use super::sets::{BATCH, Sets, Store};
use crate::shape::Ray;
use crate::table::bits;
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::simd::{Simd, vectorised};
use grundy_core::{Lease, Meter, Result};

/// A ray with no more than one in this many of the options is quicker to read again than to keep.
const SHORT_SHARE: usize = 256;

pub(super) struct Sweep {
    /// The number of rows, and of columns.
    pub(super) size: [usize; 2],
    /// The rays whose options are all in earlier rows, the other long ones, and those that keep no bitsets.
    steep: Vec<Lines>,
    level: Vec<Lines>,
    short: Vec<Ray>,
    lines: usize,
    /// The words of a bitset, which can hold every value, and those in which the values so far are.
    words: usize,
    used: usize,
    store: Store,
    joined: Joined,
    /// The values of a position's options on the short rays, as a list and as a bitset.
    marked: (Vec<usize>, Vec<u64>),
    lease: Option<Lease>,
    /// The positions that the bitsets have passed.
    pub(super) done: usize,
}

impl Sweep {
    /// Allocates nothing large: see [`Sweep::allocate`].
    pub(super) fn new(rays: &[Ray], size: [usize; 2]) -> Self {
        let options = rays.iter().fold(0usize, |sum, ray| sum.saturating_add(ray.length(size)));
        let (mut steep, mut level, mut short, mut lines) = (Vec::new(), Vec::new(), Vec::new(), 0usize);
        for &ray in rays {
            if ray.length(size) <= (options / SHORT_SHARE).max(2) {
                short.push(ray);
            } else {
                let kind = if ray.first[0] > 0 && ray.step[0] > 0 { &mut steep } else { &mut level };
                kind.push(Lines::new(ray, lines));
                lines = lines.saturating_add(ray.lines(size[1]));
            }
        }
        let (words, (store, joined, marked)) = (options / 64 + STEP, Default::default());
        Sweep {
            size,
            steep,
            level,
            short,
            lines,
            words,
            used: 0,
            store,
            joined,
            marked,
            lease: None,
            done: 0,
        }
    }

    pub(super) fn allocate(mut self, meter: &Meter) -> Result<Self> {
        // What is joined takes as much as a batch of lines, and may have twice the room.
        self.lease = Some(meter.lease(Store::bytes(self.lines.saturating_add(3 * BATCH), self.words))?);
        (self.store, self.marked.1) = (Store::new(self.lines, self.words), vec![0; self.words]);
        Ok(self)
    }

    /// The work for one position.
    pub(super) fn each(&self) -> f64 {
        let short: f64 = self.short.iter().map(|ray| ray.length(self.size) as f64).sum();
        let words = self.words.min(self.size[0].min(self.size[1]) / 32 + STEP);
        6.0 + 3.0 * short + (self.steep.len() + self.level.len()) as f64 * (2.0 + words as f64 / 24.0)
    }

    /// Passes the next positions, those of row `a` before column `end`, and appends what `values` lacks.
    pub(super) fn fill(&mut self, simd: Simd, values: &mut Values, a: usize, end: usize) -> Result<()> {
        let (width, origin) = (self.size[1], a * self.size[1]);
        if self.done == origin {
            self.steep.iter_mut().chain(&mut self.level).for_each(|lines| lines.start_row(a, width));
        }
        let (start, mut row) = (self.done, vec![0; origin + end - self.done]);
        with_cells!(&values.cells, g => vectorised!(simd, while self.done < origin + end {
            let long = self.steep.iter().chain(&self.level);
            let count = long.fold(BATCH.min(origin + end - self.done), |count, lines| count.min(lines.run()));
            let (b, row) = (self.done - origin, &mut row[..self.done + count - start]);
            self.batch(Batch { earlier: &g[..start], row, width, a, b, count });
        }));
        vectorised!(simd, values.append(&row[(values.len() - start).min(row.len())..]))
    }

    #[inline(always)]
    fn batch<C: Cell>(&mut self, mut batch: Batch<C>) {
        let Sweep { steep, level, short, joined, marked, .. } = self;
        let (mut sets, &Batch { earlier, width, a, b, count, .. }) = (self.store.sets(), &batch);
        for lines in steep.iter().chain(&*level) {
            (b..lines.ray.step[1].min(b + count))
                .for_each(|column| sets.clear(lines.at(column - b), self.used));
        }
        for &Lines { ray: Ray { first: [x, y], .. }, line, .. } in &*steep {
            if x <= a && y < b + count {
                let skipped = y.saturating_sub(b);
                let options = &earlier[self.done + skipped - x * width - y..][..count - skipped];
                for (line, value) in (line + skipped..).zip(options) {
                    sets.insert(line, value.index());
                }
            }
        }
        let mut full = 0;
        for lines in steep.iter().chain(&*level) {
            full = full.max(sets.full(lines.line..lines.at(count - 1) + 1));
        }
        joined.restart(full);
        // Most games have one level ray and no short one, and then these loops are known to the compiler.
        match (&level[..], &short[..]) {
            (&[only], []) => batch.follow(&mut sets, joined, steep, &[only], &[], marked),
            (level, short) => batch.follow(&mut sets, joined, steep, level, short, marked),
        }
        (self.done, self.used) = (self.done + count, self.used.max(joined.first + joined.unions.len()));
        steep.iter_mut().chain(level).for_each(|lines| lines.pass(count));
    }
}

/// The `count` positions from `(a, b)` on, which are the last of `row`. That follows the `earlier` values.
struct Batch<'a, C> {
    earlier: &'a [C],
    row: &'a mut [u32],
    width: usize,
    a: usize,
    b: usize,
    count: usize,
}

impl<C: Cell> Batch<'_, C> {
    /// The value that a move by `taken` leaves from a position of the batch.
    #[inline(always)]
    fn option(&self, place: usize, [x, y]: [usize; 2]) -> Option<usize> {
        let cell = self.a.checked_sub(x)? * self.width + (self.b + place).checked_sub(y)?;
        Some(
            self.earlier
                .get(cell)
                .map_or_else(|| self.row[cell - self.earlier.len()] as usize, |value| value.index()),
        )
    }

    /// Finds the values, one position after another.
    #[inline(always)]
    fn follow(
        &mut self,
        sets: &mut Sets,
        joined: &mut Joined,
        steep: &[Lines],
        level: &[Lines],
        short: &[Ray],
        (marked, marks): &mut (Vec<usize>, Vec<u64>),
    ) {
        joined.extend(sets, steep, level, self.count);
        for place in 0..self.count.min(BATCH) {
            for lines in level {
                if let Some(value) = self.option(place, lines.ray.first) {
                    sets.insert(lines.at(place), value);
                }
            }
            for ray in short {
                let mut taken = ray.first;
                while let Some(value) = self.option(place, taken) {
                    bits::set(marks, value);
                    marked.push(value);
                    if ray.step == [0, 0] {
                        break;
                    }
                    taken = [taken[0].saturating_add(ray.step[0]), taken[1].saturating_add(ray.step[1])];
                }
            }
            let (mut window, mut open) = (0, joined.open[0][place]);
            let value = loop {
                if open == 0 {
                    window += 1;
                    if window == joined.open.len() {
                        window -= 1;
                        joined.extend(sets, steep, level, 0);
                    }
                    open = joined.open[window][place];
                    continue;
                }
                let index = 64 * window + open.trailing_zeros() as usize;
                let (word, steep) = (joined.first + index, joined.unions[index][place]);
                let union = level.iter().fold(steep, |union, lines| union | sets.word(lines.at(place), word));
                let union = if short.is_empty() { union } else { union | marks[word] };
                if union != u64::MAX {
                    break 64 * word as u32 + union.trailing_ones();
                }
                open &= open - 1;
            };
            self.row[self.row.len() - self.count + place] = value;
            if !short.is_empty() {
                marked.drain(..).for_each(|value| marks[value / 64] = 0);
            }
        }
    }
}
