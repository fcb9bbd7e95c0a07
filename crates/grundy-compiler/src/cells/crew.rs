//! Threads that fill stripes of one table at once. Each says how far it has come, and waits only for earlier cells.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::Stop;
use crate::program::sweep::LANES;
use grundy_core::threads::wait_until;

/// A row tells of its progress about so many times. The next row starts after the first.
const SIGNALS: usize = 8;

/// Each wait for a cell is a call out of machine code. With more than this for each cell, one thread is quicker.
const MAX_LATE_SHARE: f64 = 0.25;

/// On a line of the cache of its own, since another thread watches it.
#[repr(align(64))]
struct Reached(AtomicUsize);

pub(super) struct Crew {
    cells: Range<usize>,
    /// The cells of a stripe. Stripes start at its multiples, but for the first.
    size: usize,
    /// The first cell of each stripe that is not filled.
    reached: Vec<Reached>,
    /// The first stripe that may not be full.
    open: Reached,
    /// The earliest cell that could not be filled, and why.
    stop: Mutex<(usize, Option<Stop>)>,
    has_stopped: AtomicBool,
    /// How often a cell of another stripe was read past its limit.
    lates: AtomicUsize,
}

impl Crew {
    pub(super) fn new(cells: Range<usize>, size: usize) -> Crew {
        let starts =
            (cells.start / size..cells.end.div_ceil(size)).map(|stripe| cells.start.max(stripe * size));
        Crew {
            reached: starts.map(|start| Reached(start.into())).collect(),
            open: Reached(0.into()),
            stop: Mutex::new((cells.end, None)),
            has_stopped: false.into(),
            lates: 0.into(),
            cells,
            size,
        }
    }

    fn cells_of(&self, stripe: usize) -> Range<usize> {
        let start = (self.cells.start / self.size + stripe) * self.size;
        start.max(self.cells.start)..(start + self.size).min(self.cells.end)
    }

    fn reached(&self, stripe: usize) -> usize {
        self.reached[stripe].0.load(Acquire)
    }

    /// In order, until one stops.
    pub(super) fn stripes(&self) -> impl Iterator<Item = Stripe<'_>> + Send {
        let stripe =
            |index| Stripe { cells: self.cells_of(index), crew: Some((self, index)), open: None, lates: 0 };
        (0..self.reached.len()).take_while(|_| !self.has_stopped.load(Relaxed)).map(stripe)
    }

    /// Whether an earlier cell has been filled. It never will be if one before it has stopped its thread.
    fn wait_for(&self, cell: usize) -> bool {
        let stripe = cell / self.size - self.cells.start / self.size;
        let is_lost = || self.has_stopped.load(Relaxed) && self.end().0 <= cell;
        wait_until(|| self.reached(stripe) > cell || is_lost());
        self.reached(stripe) > cell
    }

    /// When every stripe is finished, all the cells before this one are filled.
    pub(super) fn end(&self) -> (usize, Option<Stop>) {
        *self.stop.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub(super) fn was_serial(&self) -> bool {
        self.lates.load(Relaxed) as f64 > MAX_LATE_SHARE * self.cells.len() as f64
    }
}

/// Consecutive cells that one thread fills in order.
pub(super) struct Stripe<'c> {
    pub(super) cells: Range<usize>,
    crew: Option<(&'c Crew, usize)>,
    /// The first stripe that was not full when it last looked.
    open: Option<usize>,
    lates: usize,
}

impl Stripe<'_> {
    /// For the only thread.
    pub(super) fn alone(cells: Range<usize>) -> Self {
        Stripe { cells, crew: None, open: None, lates: 0 }
    }

    /// The most cells to fill before it tells of them.
    pub(super) fn stride(&self) -> usize {
        self.crew.map_or(usize::MAX, |(crew, _)| crew.size.div_ceil(SIGNALS))
    }

    /// Before the cells up to `end` are filled: the cells below which all are ready, in their row and elsewhere.
    /// Neither counts the cells of this stripe that are not yet filled.
    pub(super) fn limits(&mut self, end: usize) -> [usize; 2] {
        let Some((crew, own)) = self.crew else { return [usize::MAX; 2] };
        // Most rules read the row before as far as their own column, and a sweep reads on from there.
        if crew.size > 1 && end > crew.cells.start + crew.size {
            crew.wait_for((end - crew.size - 1 + LANES).min(self.cells.start - 1));
        }
        let mut open = self.open.unwrap_or_else(|| crew.open.0.load(Acquire).min(own));
        let mut far = usize::MAX;
        while open < own {
            let reached = crew.reached(open);
            if reached < crew.cells_of(open).end {
                far = reached;
                break;
            }
            open += 1;
        }
        self.open = Some(open);
        [if crew.size > 1 { usize::MAX } else { far }, far]
    }

    /// Whether a cell before the one that is being filled can be read, after a wait if need be.
    pub(super) fn wait_for(&mut self, cell: usize) -> bool {
        let Some((crew, _)) =
            self.crew.filter(|(crew, _)| (crew.cells.start..self.cells.start).contains(&cell))
        else {
            return true;
        };
        self.lates += 1;
        crew.wait_for(cell)
    }

    /// Says that its cells before `end` are filled.
    pub(super) fn reach(&self, end: usize) {
        if let Some((crew, own)) = self.crew {
            crew.reached[own].0.store(end, Release);
        }
    }

    pub(super) fn finish(self, end: usize, stop: Option<Stop>) {
        let Some((crew, own)) = self.crew else { return };
        if crew.size > 1 {
            crew.lates.fetch_add(self.lates, Relaxed);
        }
        // It only saves later stripes a walk, so it need not be told often.
        if own % SIGNALS == 0 {
            crew.open.0.fetch_max(self.open.unwrap_or(0), Release);
        }
        if stop.is_some() {
            let mut first = crew.stop.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            *first = if end < first.0 { (end, stop) } else { *first };
            crew.has_stopped.store(true, Relaxed);
        }
    }
}
