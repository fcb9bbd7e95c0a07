//! One thread's part in a table: it runs the programs, and takes the mex of what they mark.

use super::crew::Stripe;
use super::programs::{COUNT, FAR, NEAR, POSITION};
use super::{Layout, Routines, Stop};
use crate::op::LIMIT;
use crate::program::{DONE, EARLY};
use crate::run::{Frame, Marks, Neighbours, Routine, Table, World};
use grundy_core::{Lease, Meter, Result};

/// The work of a cell with many options, besides its program and the search for its mex.
pub(super) const CELL_WORK: u64 = 30;

/// One run fills at most so many cells, since it does not look at the clock.
const MAX_RUN: usize = 1 << 12;

/// After cells with many options, at most so many are taken to have many too.
const MAX_PATIENCE: usize = 64;

/// A cell that another thread is filling stands as one of the bits from this on, until the other options are marked.
const FIRST_TOKEN: usize = 32;
const TOKENS: usize = 29;

/// More options than this that hold a token wait for its cell at once.
const MAX_DEFERRED: usize = 1 << 10;

pub(super) struct Worker {
    few: Frame,
    many: Frame,
    marks: Vec<u8>,
    stamp: u8,
    awaited: Vec<usize>,
    deferred: Vec<i64>,
    /// How many cells are still to be given to the program for many options, and how many were last.
    patience: (usize, usize),
    _lease: Lease,
}

/// The cells that a program could not read by itself.
struct Late<'l, 'c> {
    table: Table<'l>,
    stripe: &'l mut Stripe<'c>,
    /// The cell that is being filled.
    current: usize,
    /// The cells that tokens stand for, and the options that hold tokens.
    awaited: &'l mut Vec<usize>,
    deferred: &'l mut Vec<i64>,
}

impl Late<'_, '_> {
    fn value(&mut self, cell: usize) -> Option<i64> {
        self.stripe.wait_for(cell).then(|| self.table.load(cell * self.table.width))
    }

    /// A value with its tokens replaced by the cells that they stand for.
    fn resolve(&mut self, value: i64) -> Option<i64> {
        let (mut tokens, mut value) = (value >> FIRST_TOKEN, value & ((1 << FIRST_TOKEN) - 1));
        while tokens != 0 {
            value ^= self.value(*self.awaited.get(tokens.trailing_zeros() as usize)?)?;
            tokens &= tokens - 1;
        }
        Some(value)
    }
}

impl Neighbours for Late<'_, '_> {
    fn late(&mut self, offset: i64) -> Option<i64> {
        let cell = usize::try_from(offset).ok()? >> self.table.width.ilog2();
        (cell < self.current).then_some(())?;
        if self.awaited.len() == TOKENS || self.deferred.len() >= MAX_DEFERRED {
            return self.value(cell);
        }
        let known = self.awaited.iter().position(|&other| other == cell);
        self.awaited.extend(known.is_none().then_some(cell));
        Some(1 << (FIRST_TOKEN + known.unwrap_or(self.awaited.len() - 1)))
    }

    fn defer(&mut self, value: i64) -> Option<()> {
        self.deferred.push(value);
        Some(())
    }
}

impl Worker {
    pub(super) fn new(Routines { layout, few, many }: &Routines, meter: &Meter) -> Result<Self> {
        // Machine code marks any value of one or two bytes with no check.
        let marks = 1 + if layout.width <= 2 { 1 << (8 * layout.width) } else { layout.ceiling as u64 };
        Ok(Worker {
            _lease: meter.lease(marks)?,
            few: few.frame(),
            many: many.frame(),
            marks: vec![0; marks as usize],
            stamp: 0,
            awaited: Vec::new(),
            deferred: Vec::new(),
            patience: (0, 0),
        })
    }

    /// Gives the first cell of the stripe that it has not filled, and why.
    pub(super) fn fill(
        &mut self,
        routines: &Routines,
        table: Table<'_>,
        stripe: &mut Stripe<'_>,
        meter: &Meter,
    ) -> (usize, Option<Stop>) {
        let side = routines.layout.sides[routines.layout.sides.len() - 1] as usize;
        let (mut at, mut limits, mut told) = (stripe.cells.start, [0; 2], stripe.cells.start);
        while at < stripe.cells.end {
            if at == told {
                told = stripe.cells.end.min(at.saturating_add(stripe.stride()));
                limits = stripe.limits(told);
            }
            let stop = if self.patience.0 > 0 || limits[0] < at {
                let filled = self.fill_one(routines, table, stripe, at, limits, meter);
                self.patience.0 = self.patience.0.saturating_sub(1);
                at += usize::from(filled.is_ok());
                filled.err()
            } else {
                let count = (told - at).min(side - at % side).min(MAX_RUN);
                self.few.registers[COUNT] = count as i64;
                aim(&routines.few, &mut self.few, &routines.layout, at, limits);
                let end = routines.few.run(&mut self.few, World { table, ..World::new(&mut (), meter) });
                let filled = if end == DONE {
                    count
                } else {
                    self.few.registers[routines.few.program.inputs] as usize
                };
                at += filled;
                if end == EARLY {
                    let cells = if filled == 0 { (2 * self.patience.1).clamp(1, MAX_PATIENCE) } else { 1 };
                    self.patience = (cells, cells);
                }
                (end != DONE && end != EARLY).then_some(Stop::Doubt)
            };
            if at == told || stop.is_some() {
                stripe.reach(at);
            }
            if stop.is_some() {
                return (at, stop);
            }
        }
        (at, None)
    }

    fn fill_one(
        &mut self,
        routines: &Routines,
        table: Table<'_>,
        stripe: &mut Stripe<'_>,
        current: usize,
        limits: [usize; 2],
        meter: &Meter,
    ) -> Result<(), Stop> {
        let (Routines { layout, many, .. }, ceiling) = (routines, routines.layout.ceiling as usize);
        if self.stamp == u8::MAX {
            self.marks[..ceiling].fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.awaited.clear();
        self.deferred.clear();
        let mut late =
            Late { table, stripe, current, awaited: &mut self.awaited, deferred: &mut self.deferred };
        let marks = Marks { bytes: &mut self.marks, stamp: self.stamp };
        aim(many, &mut self.many, layout, current, limits);
        let value = match many.run(&mut self.many, World { table, marks, neighbours: &mut late, meter }) {
            EARLY => late.resolve(self.many.registers[many.program.inputs]).ok_or(Stop::Doubt)? as usize,
            DONE => {
                // What is known is searched before any wait, since the next cell waits for this one.
                let least = mex(&self.marks[..ceiling], 0, self.stamp, self.many.swept);
                while let Some(value) = late.deferred.pop() {
                    self.marks[late.resolve(value).ok_or(Stop::Doubt)? as usize] = self.stamp;
                }
                mex(&self.marks[..ceiling], least, self.stamp, self.many.swept)
            }
            _ => return Err(Stop::Doubt),
        };
        meter.tick(CELL_WORK + value as u64 / 32).map_err(|_| Stop::Doubt)?;
        (value < ceiling)
            .then(|| late.table.store(late.current * layout.width, value as i64))
            .ok_or(Stop::Outgrown)
    }
}

/// Gives a program the inputs for a cell.
#[inline]
fn aim(routine: &Routine, frame: &mut Frame, layout: &Layout, cell: usize, limits: [usize; 2]) {
    let (mut rest, inputs) = (cell as i64, routine.program.inputs);
    for (number, side) in frame.registers[POSITION + 1..inputs].iter_mut().zip(&layout.sides[1..]).rev() {
        (rest, *number) = (rest / side, rest % side);
    }
    let [near, far] = limits.map(|limit| limit.saturating_mul(layout.width).min(LIMIT as usize) as i64);
    for (register, input) in [(NEAR, near), (FAR, far), (POSITION, rest), (inputs, 0)] {
        frame.registers[register] = input;
    }
    frame.swept = 0;
}

/// The least value from `from` on that is neither stamped nor a bit of `swept`.
#[inline]
fn mex(marks: &[u8], mut from: usize, stamp: u8, swept: u64) -> usize {
    loop {
        let unstamped = first_unstamped(marks, from, stamp);
        from = unstamped + swept.unbounded_shr(unstamped.min(64) as u32).trailing_ones() as usize;
        if from == unstamped {
            return from;
        }
    }
}

#[inline]
fn first_unstamped(marks: &[u8], from: usize, stamp: u8) -> usize {
    let (words, rest) = marks[from..].as_chunks::<16>();
    let unmarked = |word: &[u8; 16]| u128::from_le_bytes(*word) ^ u128::from_le_bytes([stamp; 16]);
    from + match words.iter().position(|word| unmarked(word) != 0) {
        Some(word) => 16 * word + unmarked(&words[word]).trailing_zeros() as usize / 8,
        None => 16 * words.len() + rest.iter().take_while(|&&mark| mark == stamp).count(),
    }
}
