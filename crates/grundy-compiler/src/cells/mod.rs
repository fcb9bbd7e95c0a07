//! Fills the table of any rules on numbers.
//!
//! `programs` writes the programs, a `worker` runs them over a stripe of cells, and a `crew` deals stripes to threads.

mod crew;
mod programs;
mod worker;

use std::ops::Range;
use std::sync::Arc;

use crate::op::LIMIT;
use crate::program::Program;
use crate::program::sweep::{LANES, Sifter};
use crate::run::{Routine, Table, Tier};
use crate::symmetry::Reduced;
use crew::{Crew, Stripe};
use grundy_core::{Meter, Result, threads};
use worker::{CELL_WORK, Worker};

/// Programs are written for at least so many rows, so that a growing table seldom needs new ones.
const MIN_ROWS: usize = 1 << 20;

/// Threads share cells one by one, or else whole rows, that take this much work: ten times their signals to each other.
const WORTH_A_STRIPE: u64 = 1200;

/// Below this many rows for each thread, cells are the better stripes: the threads start and end out of step.
const MIN_ROWS_EACH: usize = 4;

/// A row waits until the one before is a sweep ahead of it, so shorter rows than this would mostly run in turn.
const MIN_ROW: usize = 2 * LANES;

/// The table that programs are written for.
#[derive(Clone, PartialEq, Eq)]
struct Layout {
    /// The bound of each number, the first included.
    sides: Vec<i64>,
    /// The bytes of a cell.
    width: usize,
    /// A power of two above every value.
    ceiling: i64,
}

/// What a table is filled with. No value depends on it.
#[derive(Clone)]
pub struct Tools {
    pub tier: Tier,
    pub sifter: Option<Arc<dyn Sifter>>,
}

/// Why a cell was not filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The definition must answer, or the budget has run out.
    Doubt,
    /// Its value is the ceiling.
    Outgrown,
}

/// What the cells that were last filled were like.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// That of a cell.
    pub work: f64,
    /// Whether threads mostly waited for each other's rows.
    pub is_serial: bool,
}

pub struct Cells {
    routines: Routines,
    workers: Vec<Worker>,
}

struct Routines {
    layout: Layout,
    few: Routine,
    many: Routine,
}

impl Cells {
    /// For a table with these `sides`, whose cells have `width` bytes and are all below `ceiling`, a power of two from 64.
    /// `None` if the rules hold something that no program can, or the table is too large.
    pub fn new(
        rules: &Reduced,
        sides: &[usize],
        width: usize,
        ceiling: u64,
        tools: &Tools,
        meter: &Meter,
    ) -> Option<Cells> {
        (ceiling.is_power_of_two() && (64..=1 << (8 * width)).contains(&ceiling)).then_some(())?;
        let rows = sides[0].checked_next_power_of_two()?.max(MIN_ROWS);
        let bytes = |rows: usize| {
            let times = |bytes: i64, &side: &usize| bytes.checked_mul(i64::try_from(side).ok()?);
            [rows].iter().chain(&sides[1..]).try_fold(width as i64, times).filter(|&bytes| bytes < LIMIT / 4)
        };
        let rows = [rows, sides[0].max(1)].into_iter().find(|&rows| bytes(rows).is_some())?;
        let sides = [rows].iter().chain(&sides[1..]).map(|&side| side as i64).collect();
        let layout = Layout { sides, width, ceiling: ceiling as i64 };
        let routine = |program: Option<Program>| Some(Routine::new(program?, tools.tier));
        let (few, many) = (
            routine(programs::few(rules, &layout, meter))?,
            routine(programs::many(rules, &layout, tools, meter))?,
        );
        // A meter that runs out here says so again at the first cell.
        let _ = meter.tick(few.program.writing() + many.program.writing());
        Some(Cells { routines: Routines { layout, few, many }, workers: Vec::new() })
    }

    /// Whether these programs serve a table of so many rows.
    pub fn fits(&self, rows: usize, width: usize, ceiling: u64) -> bool {
        let layout = &self.routines.layout;
        rows as u64 <= layout.sides[0] as u64 && (layout.width, layout.ceiling as u64) == (width, ceiling)
    }

    /// The work of so many cells, whose loops have so many turns on average.
    pub fn cost(&self, cells: f64, turns: f64) -> f64 {
        let Routines { few, many, .. } = &self.routines;
        let weight = many.program.weight.max(1) as f64 + turns * many.program.heaviest_turn() as f64;
        // Loops that only mark run at about twice the pace of other steps.
        if turns < 32.0 {
            few.cost(cells * weight)
        } else {
            many.cost(cells * weight / 2.0) + cells * CELL_WORK as f64
        }
    }

    /// Fills `cells` of a table whose earlier ones are filled. Gives where it stopped, and why if that is too soon.
    pub fn fill(
        &mut self,
        table: Table<'_>,
        cells: Range<usize>,
        pace: &mut Pace,
        meter: &Meter,
    ) -> Result<(usize, Option<Stop>)> {
        let Cells { routines, workers } = self;
        let row = routines.layout.row();
        // Machine code relies on these.
        assert!(table.width == routines.layout.width && cells.end <= table.bytes / table.width);
        assert!(cells.end.div_ceil(row) as u64 <= routines.layout.sides[0] as u64);

        let wanted = threads::worth((pace.work * cells.len() as f64) as u64, meter);
        let is_worth = |stripe: usize| pace.work * stripe as f64 >= WORTH_A_STRIPE as f64;
        let by_rows = row >= MIN_ROW && !pace.is_serial && cells.len() / row >= MIN_ROWS_EACH * wanted;
        let stripe = [by_rows.then_some(row), Some(1)].into_iter().flatten().find(|&stripe| is_worth(stripe));
        let threads = if stripe.is_some() { wanted } else { 1 };
        while workers.len() < threads {
            workers.push(Worker::new(routines, meter)?);
        }

        let before = meter.spent();
        let (end, stop) = match stripe.filter(|_| threads > 1) {
            None => workers[0].fill(routines, table, &mut Stripe::alone(cells.clone()), meter),
            Some(stripe) => {
                let crew = Crew::new(cells.clone(), stripe);
                let mut hands: Vec<_> = workers[..threads]
                    .iter_mut()
                    .map(|worker| (worker, meter.slice(meter.remaining())))
                    .collect();
                threads::share(&mut hands, crew.stripes(), |(worker, meter), mut stripe| {
                    let (end, stop) = worker.fill(routines, table, &mut stripe, meter);
                    stripe.finish(end, stop);
                });
                pace.is_serial |= stripe > 1 && crew.was_serial();
                // If this runs out, the cells stand, and the next call says so.
                let _ = meter.tick(hands.iter().map(|hand| hand.1.spent()).sum());
                crew.end()
            }
        };
        pace.work = (meter.spent() - before) as f64 / (end - cells.start + 1) as f64;
        Ok((end, stop))
    }
}

impl Layout {
    /// The cells that have one first number.
    fn row(&self) -> usize {
        self.sides[1..].iter().product::<i64>() as usize
    }
}
