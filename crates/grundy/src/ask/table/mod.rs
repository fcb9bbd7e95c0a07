//! Tables as callers see them.

mod cells;
mod digest;
mod dot;
mod from_law;
mod starts;
mod summary;

use std::fmt;
use std::sync::Arc;

pub use cells::Cells;
pub use summary::Summary;

use crate::checkpoint::{Checkpoint, Keeper};
use crate::game::Game;
use crate::proof;
use crate::schedule::{self, Need};
use crate::solve::{Component, Evaluation, Solver};
use grundy_core::law::{Periodicity, repeats};
use grundy_core::{
    Budget, Error, Int, MILLISECOND, Meter, Mover, Nimber, Period, Position, Result, Rules, Setting, Status,
    attempt,
};
use grundy_kernels::table::{Dense, Grid};

/// A small box is cut from the table from the origin if that takes too little work to be noticed.
const QUICK_TABLE: u64 = 100 * MILLISECOND;

/// What the look for a period may spend. Nobody asked for it, so it must not be noticed.
const PERIOD_WORK: u64 = 20 * MILLISECOND;

/// The work of making a cell's position.
const CELL_WORK: u64 = 40;

/// The values of all legal positions in a box.
///
/// ```
/// use grundy::{Budget, Game};
///
/// let table = Game::parse("take 1..n/2")?.table(7, &Budget::new())?;
/// let values: Vec<String> = table.iter().map(|(_, value)| value.to_string()).collect();
/// assert_eq!(values.join(" "), "0 0 1 0 2 1 3 0");
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Table {
    /// The rules, bound.
    pub(crate) rules: Arc<Rules>,
    pub(crate) is_misere: bool,
    /// Whether its positions are settings of the parameters. The rules then only name those.
    is_of_starts: bool,
    from: Position,
    to: Position,
    /// The box, moved to the origin, and its number of cells.
    grid: Grid,
    cells: usize,
    /// A bit for each cell, set if it is legal. Empty if all are.
    legal: Vec<u64>,
    /// The same for the cells that have the option `win`, which do not count as legal. Empty if none can.
    hot: Vec<u64>,
    store: Store,
    status: Status,
    method: String,
}

enum Store {
    /// A table from the origin, in which 0 and 1 are swapped for misère play.
    Dense { values: grundy_kernels::table::Values, grid: Grid, swapped: bool },
    /// A value for each cell of the box.
    Listed(Vec<Int>),
}

impl Game {
    /// The values from the origin to `corner`, inclusive. One number stands for a square: `10` for `10,10`.
    /// A long table may be filled from a proved law: see [`Table::status`].
    pub fn table(&self, corner: impl Into<Position>, budget: &Budget) -> Result<Table> {
        self.table_between(0, corner, budget)
    }

    /// The values from `from` to `to`, inclusive. Far from the origin they come from a pattern: see [`Table::status`].
    pub fn table_between(
        &self,
        from: impl Into<Position>,
        to: impl Into<Position>,
        budget: &Budget,
    ) -> Result<Table> {
        self.tabulate(from.into(), to.into(), None, budget)
    }

    /// Like [`Game::table_between`] for a game of one heap, with a table from 0 that goes on from `checkpoint` and is
    /// saved there. It is always computed, and never filled from a law.
    pub fn table_with_checkpoint(
        &self,
        from: impl Into<Position>,
        to: impl Into<Position>,
        checkpoint: impl Checkpoint + 'static,
        budget: &Budget,
    ) -> Result<Table> {
        self.need_one_heap()?;
        self.tabulate(from.into(), to.into(), Some(Box::new(checkpoint)), budget)
    }

    fn tabulate(
        &self,
        from: Position,
        to: Position,
        checkpoint: Option<Box<dyn Checkpoint>>,
        budget: &Budget,
    ) -> Result<Table> {
        self.rules.need_tuples("a table")?;
        self.need_plain_numbers(self.rules.names.iter().map(String::as_str), |roles| &roles.entries)?;
        self.refuse_win(self.rules.misere)?;
        let meter = budget.start();
        let (_lease, rules) = (self.lease(&meter)?, self.bound(&meter)?);
        let mut table = Table::empty(rules, self.rules.misere, from, to)?;
        table.fill(self, checkpoint, &meter)?;
        Ok(table)
    }
}

impl Table {
    fn empty(rules: Arc<Rules>, is_misere: bool, from: Position, to: Position) -> Result<Table> {
        let (from, to) = (rules.corner(from)?, rules.corner(to)?);
        let sides: Vec<Int> = to.iter().zip(from.iter()).map(|(to, from)| to - from).collect();
        if sides.iter().any(Int::is_negative) {
            return Err(Error::input(format!("the table would start at {from}, beyond its end at {to}")));
        }
        let (grid, cells) = Grid::up_to(&sides)?;
        Ok(Table {
            rules,
            is_misere,
            is_of_starts: false,
            from,
            to,
            grid,
            cells,
            legal: Vec::new(),
            hot: Vec::new(),
            store: Store::Listed(Vec::new()),
            status: Status::Computed,
            method: String::new(),
        })
    }

    fn fill(&mut self, game: &Game, checkpoint: Option<Box<dyn Checkpoint>>, meter: &Meter) -> Result<()> {
        let swapped = self.is_misere && proof::swaps_in_misere_play(&self.rules, meter);
        let (needs_search, mut solver) = (self.is_misere && !swapped, Solver::default());
        let dense = match (checkpoint, needs_search) {
            (Some(checkpoint), false) => Some(self.resumed(game, checkpoint, meter)?),
            (Some(_), true) => {
                let message =
                    "the misère values of this game are searched, and a checkpoint cannot hold a search";
                return Err(Error::input(message).with_help(format!("leave out {}", Setting::Checkpoint)));
            }
            (None, false) => self.dense(meter)?,
            (None, true) => None,
        };
        if let Some(Dense { values, grid, .. }) = dense {
            self.store = Store::Dense { values, grid, swapped };
            return self.mark_legal(meter);
        }
        // A cell has its position, and twice a value that may be as long.
        let each = 448 + self.to.iter().map(|number| 32 + 3 * (number.bits() / 8)).sum::<u64>();
        let _lease = meter.lease((self.cells as u64).saturating_mul(each))?;
        self.mark_legal(meter)?;
        let cells: Vec<usize> = self.legal_cells().collect();
        let position = |&cell| meter.tick(CELL_WORK).map(|()| self.position(cell));
        let positions = cells.iter().map(position).collect::<Result<Vec<_>>>()?;
        let mut values = vec![Int::ZERO; self.cells];
        if needs_search {
            self.method = "a search of misère play, since no theorem shows that the game is tame".to_owned();
            for (done, (cell, position)) in cells.iter().zip(positions).enumerate() {
                let reached = |error: Error| {
                    error.reword(|cause| {
                        format!("{cause}; the table stopped at {}", self.rules.describe(&position))
                    })
                };
                let (value, own) =
                    solver.misere_value(&Component::new(game, &position), meter).map_err(reached)?;
                values[*cell] = value;
                self.rest_on(&own);
                meter.report("positions", done as u64, Some(cells.len() as u64));
            }
        } else {
            let components =
                Vec::from_iter(positions.into_iter().map(|position| Component::new(game, position)));
            let evaluations = solver.evaluate(&components, Need::new(false, true), false, meter)?;
            let evaluations = Vec::from_iter(evaluations.into_iter().flatten());
            for (cell, value) in
                cells.iter().zip(evaluations.iter().filter_map(|evaluation| evaluation.nimber()))
            {
                values[*cell] = &value.0 ^ i64::from(swapped && value.0 <= 1);
            }
            if let Some(weakest) = evaluations.iter().min_by_key(|evaluation| evaluation.status) {
                (self.status, self.method) = (weakest.status, weakest.reason().to_owned());
            }
        }
        self.store = Store::Listed(values);
        Ok(())
    }

    /// Takes note of a value that is less certain than those before it.
    fn rest_on(&mut self, own: &Evaluation) {
        if own.status < self.status {
            (self.status, self.method) = (own.status, own.reason().to_owned());
        }
    }

    /// The table from the origin, unless the box is a small part of one that would take long.
    fn dense(&mut self, meter: &Meter) -> Result<Option<Dense>> {
        let is_small_part = |cells: usize| self.cells < cells / 16;
        let Some((grid, cells)) = attempt(Grid::up_to(&self.to))? else { return Ok(None) };
        let mut dense = Dense::new(&self.rules, grid, meter)?;
        if is_small_part(cells) && dense.cost(cells as f64, meter)? > QUICK_TABLE as f64 {
            return Ok(None);
        }
        dense.reserve(cells)?;
        if !self.follow_law(&mut dense, cells, meter).map_err(|error| dense.stopped(error))? {
            self.grow(&mut dense, cells, meter)?;
        }
        Ok(Some(dense))
    }

    /// Fills the table from a proved law, if one is found soon and is quicker than the kernel.
    fn follow_law(&mut self, dense: &mut Dense, cells: usize, meter: &Meter) -> Result<bool> {
        let Some(proof) = schedule::law_to_fill(dense, cells, meter)? else { return Ok(false) };
        let before = meter.spent();
        let is_filled = from_law::is_quicker(proof.law(), dense, cells, meter)?
            && from_law::fill(&proof, dense, cells, meter)?;
        meter.attempted("a table from the law", meter.spent() - before, || {
            if is_filled { "it gives the values" } else { "it is left to the kernel" }.to_owned()
        });
        if is_filled {
            (self.status, self.method) =
                (Status::Proved, format!("filled from their law: {}", proof.reason()));
        }
        Ok(is_filled)
    }

    /// The table from the origin, of which `checkpoint` has a start.
    fn resumed(&mut self, game: &Game, checkpoint: Box<dyn Checkpoint>, meter: &Meter) -> Result<Dense> {
        let (_, cells) = Grid::up_to(&self.to)?;
        let (keeper, mut dense) = Keeper::open(checkpoint, game, cells, meter)?;
        let grown = self.grow(&mut dense, cells, meter);
        keeper.close(&dense.values, grown, meter).map(|()| dense)
    }

    fn grow(&mut self, dense: &mut Dense, cells: usize, meter: &Meter) -> Result<()> {
        let (before, filled) = (meter.spent(), dense.extend(cells, meter));
        let outcome = |ending: &str| format!("{}; {ending}", dense.method);
        meter.attempted("a table", meter.spent() - before, || {
            outcome(filled.as_ref().map_or_else(|error| error.message(), |()| "it gives the values"))
        });
        self.method = dense.method.to_string();
        filled
    }

    fn mark_legal(&mut self, meter: &Meter) -> Result<()> {
        if !self.rules.requires.is_empty() {
            let _lease = meter.lease(self.cells as u64 / 8)?;
            let (mover, mut legal) = (Mover::new(&self.rules, meter), vec![0; self.cells.div_ceil(64)]);
            for cell in 0..self.cells {
                meter.tick(CELL_WORK)?;
                legal[cell / 64] |= u64::from(mover.is_legal(&self.position(cell))?) << (cell % 64);
            }
            self.legal = legal;
        }
        if self.rules.wins.is_some() {
            let (rules, mut hot) = (self.rules.with_hot(), vec![0; self.cells.div_ceil(64)]);
            for cell in (0..self.cells).filter(|&cell| !self.is_legal(cell)) {
                meter.tick(CELL_WORK)?;
                hot[cell / 64] |=
                    u64::from(Mover::new(&rules, meter).is_legal(&self.position(cell))?) << (cell % 64);
            }
            self.hot = hot;
        }
        Ok(())
    }

    fn is_legal(&self, cell: usize) -> bool {
        self.legal.get(cell / 64).is_none_or(|word| word >> (cell % 64) & 1 == 1)
    }

    pub(crate) fn legal_cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.cells).filter(|&cell| self.is_legal(cell))
    }

    fn starts_at_origin(&self) -> bool {
        self.from.iter().all(Int::is_zero)
    }

    fn position(&self, cell: usize) -> Position {
        let mut position = self.grid.position(cell);
        position
            .numbers_mut()
            .iter_mut()
            .zip(self.from.iter())
            .for_each(|(number, from)| *number = &*number + from);
        position
    }

    #[inline]
    pub(crate) fn value(&self, cell: usize) -> Int {
        match &self.store {
            Store::Listed(values) => values[cell].clone(),
            Store::Dense { values, grid, swapped } => {
                let index =
                    if self.starts_at_origin() { Some(cell) } else { grid.index(&self.position(cell)) };
                let value = index.map_or(0, |index| values.get(index));
                Int::from(value ^ u32::from(*swapped && value <= 1))
            }
        }
    }

    /// The corners of the box, both included.
    pub fn corners(&self) -> (&Position, &Position) {
        (&self.from, &self.to)
    }

    fn cell(&self, position: Position) -> Option<usize> {
        (position.len() == self.from.len()).then_some(())?;
        let offset: Position =
            position.iter().zip(self.from.iter()).map(|(number, from)| number - from).collect();
        self.grid.index(&offset).filter(|&cell| cell < self.cells)
    }

    fn is_hot(&self, cell: usize) -> bool {
        self.hot.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    /// The value of a position, if it is legal, is in the box, and has one.
    pub fn get(&self, position: impl Into<Position>) -> Option<Nimber> {
        self.cell(position.into()).filter(|&cell| self.is_legal(cell)).map(|cell| Nimber(self.value(cell)))
    }

    /// Whether a position in the box has the option `win`, and so no value.
    pub fn wins_at_once(&self, position: impl Into<Position>) -> bool {
        self.cell(position.into()).is_some_and(|cell| self.is_hot(cell))
    }

    /// Like [`Table::iter`], with `None` for the positions that have the option `win`.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Position, Option<Nimber>)> + Clone + '_ {
        let cells = (0..self.cells).filter(|&cell| self.is_legal(cell) || self.is_hot(cell));
        cells.map(|cell| (self.position(cell), self.is_legal(cell).then(|| Nimber(self.value(cell)))))
    }

    /// The positions that have values, in lexicographic order, with those.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Nimber)> + '_ {
        self.legal_cells().map(|cell| (self.position(cell), Nimber(self.value(cell))))
    }

    /// How certain the values are. A table from the origin always is: computed, or proved if a law filled it.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What gave the values, and why it was chosen: a kernel, a theorem or a conjecture.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// How the values repeat, in a game of one number whose table starts at 0, if a quick look finds that they do.
    pub fn periodicity(&self) -> Option<Periodicity> {
        let Store::Dense { values, swapped, .. } = &self.store else { return None };
        (self.rules.arity() == 1 && self.starts_at_origin()).then_some(())?;
        let meter = Budget::new().start().slice(PERIOD_WORK);
        let by_table =
            || proof::by_table(&mut Dense::new(&self.rules, Grid::default(), &meter).ok()?, &meter).ok()?;
        let periodicity = match proof::by_shape(&self.rules, &meter).or_else(by_table) {
            Some(proof) => proof.law().period()?.stated(Status::Proved),
            None => {
                // Four turns that fill the later half are not chance.
                let len = values.len().min(1 << 22).checked_sub(1).filter(|&len| len >= 16)?;
                let rise = |n: usize| i64::from(values.get(n + 1)) - i64::from(values.get(n));
                let (period, start) = repeats(len, rise)
                    .find(|&(period, start)| start <= len / 2 && start + 4 * period <= len)?;
                let saltus = values.get(start + period).checked_sub(values.get(start))?;
                (start..values.len() - period)
                    .all(|n| values.get(n + period) == values.get(n) + saltus)
                    .then_some(())?;
                Period::least(|n| values.get(n), start, period, saltus).stated(Status::Conjectured)
            }
        };
        (periodicity.saltus == 0 || !swapped).then_some(periodicity)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("from", &self.from).field("to", &self.to).finish_non_exhaustive()
    }
}
