//! Tables for the finders, each as large as a fixed amount of work allows.

use std::sync::Arc;

use super::Table;
use super::attack::constants;
use super::table::ILLEGAL;
use grundy_core::analysis::Interval;
use grundy_core::{Arguments, Error, Int, Meter, Result, Rules, Var, attempt};
use grundy_kernels::table::{Dense, Grid};

/// A number that cannot reach this is a small state.
const MAX_STATES: usize = 33;
/// A table of fewer cells shows nothing, so none is cut down further.
const MIN_CELLS: usize = 32;
/// The side that an outline gives an open number, so that nearly every probe counts as far.
const OUTLINE_SIDE: usize = 8;
/// A table has overrun if it took this many times its estimate, and this share of the work besides.
const OVERRUN: (f64, f64) = (3.0, 0.1);
/// A box that is too dear shrinks by a factor within these: enough to get on, and not past every size that fits.
const SHRINKING: [f64; 2] = [1.2, 8.0];
/// The constants that count as bases. The finders try 2 and 3 anyway, and a table holds too few powers of a larger one.
const BASES: std::ops::RangeInclusive<i64> = 4..=32;
/// Each base slows the search of the expressions, and a long list of constants is only a list.
const MAX_BASES: usize = 4;

/// The tables of rules whose parameters are bound.
pub(crate) struct Tabulator {
    pub(crate) rules: Arc<Rules>,
    /// The values of those parameters that a formula may mention.
    arguments: Arguments,
    /// How many values each number has, if it is a small state.
    states: Vec<Option<usize>>,
    /// It outlasts every error, since it may be days of work.
    pub(crate) dense: Option<Dense>,
    /// The cells and the work of the last table, if it took far more than its estimate.
    overrun: Option<(f64, f64)>,
}

/// How many values each number has, if it is a small state.
fn states(rules: &Rules, meter: &Meter) -> Vec<Option<usize>> {
    let count = |axis: usize| {
        (1..=MAX_STATES).find(|&count| {
            let from = |var| Int::from(if var == Var::Position(axis) { count } else { 0 });
            let range = |var| Interval::new(Some(from(var)), None);
            rules.requires.iter().any(|require| Interval::of(require, &range, meter).holds() == Some(false))
        })
    };
    (0..rules.arity()).map(count).collect()
}

impl Tabulator {
    pub(crate) fn new(rules: Arc<Rules>, arguments: Arguments, meter: &Meter) -> Tabulator {
        Tabulator { states: states(&rules, meter), rules, arguments, dense: None, overrun: None }
    }

    /// A table with no values, which only tells the attack which numbers are small states.
    pub(crate) fn outline(rules: &Rules, meter: &Meter) -> Table {
        let states = states(rules, meter);
        let (sides, closed) =
            states.iter().map(|state| (state.unwrap_or(OUTLINE_SIDE), state.is_some())).unzip();
        Table { sides, closed, ..Table::default() }
    }

    /// Tables only the first `count` values of one number.
    pub(crate) fn confine(&mut self, axis: usize, count: usize) {
        self.states[axis] = Some(count);
    }

    /// The table of a game of one number, which the periodicity theorems may grow too.
    pub(crate) fn line(&mut self, meter: &Meter) -> Result<&mut Dense> {
        let dense = self.dense.take().map_or_else(|| Dense::new(&self.rules, Grid::default(), meter), Ok)?;
        Ok(self.dense.insert(dense))
    }

    /// The sides of a box of about `cells` positions.
    fn sides(&self, cells: f64) -> Vec<usize> {
        let open = self.states.iter().filter(|state| state.is_none()).count().max(1);
        let states: f64 = self.states.iter().flatten().map(|&count| count as f64).product();
        let side = ((cells / states.sqrt()).powf(1.0 / open as f64).round() as usize).max(2);
        self.states.iter().map(|state| state.unwrap_or(side)).collect()
    }

    /// A box of at most about `cells` positions, that takes about `work` at most.
    pub(crate) fn table(&mut self, cells: usize, work: u64, meter: &Meter) -> Result<Table> {
        let affordable = self.overrun.map_or(f64::MAX, |(cells, spent)| cells * (work as f64 / spent).sqrt());
        let mut cells = affordable.min(cells as f64);
        loop {
            let sides = self.sides(cells);
            let (len, is_least) = (sides.iter().product::<usize>(), cells < MIN_CELLS as f64);
            let grid = Grid { sides: sides[1..].to_vec() };
            let dense = self.dense.take().filter(|dense| dense.grid == grid);
            let dense = self.dense.insert(dense.map_or_else(|| Dense::new(&self.rules, grid, meter), Ok)?);
            let excess = dense.cost(len as f64, meter)? / work as f64;
            let tried = excess <= 1.0 || is_least;
            if tried {
                let before = meter.spent();
                attempt(meter.within(2 * work, |meter| dense.extend(len, meter)))?;
                let spent = (meter.spent() - before) as f64;
                if spent > (OVERRUN.0 * excess + OVERRUN.1) * work as f64 {
                    self.overrun = Some((cells, spent));
                }
            }
            // An estimate can be far too low, above all where moves raise numbers. A line is of use as far as it came.
            let reached = dense.values.len().min(len);
            let sides = match reached {
                _ if reached == len => Some(sides),
                MIN_CELLS.. if tried && sides.len() == 1 => Some(vec![reached]),
                _ => None,
            };
            match sides.zip(self.dense.as_ref()) {
                Some((sides, dense)) => return self.copy(dense, sides, meter),
                None if is_least => return Err(Error::no_answer("even a small table takes too much work")),
                None if tried => cells /= SHRINKING[1],
                None => cells /= excess.cbrt().clamp(SHRINKING[0], SHRINKING[1]),
            }
        }
    }

    fn copy(&self, dense: &Dense, sides: Vec<usize>, meter: &Meter) -> Result<Table> {
        let len: usize = sides.iter().product();
        meter.tick(3 * len as u64)?;
        meter.lease(8 * len as u64)?;
        let value = |index| Ok(if dense.is_legal(index, meter)? { dense.values.get(index) } else { ILLEGAL });
        let closed = self.states.iter().zip(&sides).map(|(state, &side)| *state == Some(side)).collect();
        let numbers = constants(&self.rules).into_iter().filter_map(|number| number.to_i64());
        let bases = numbers.filter(|base| BASES.contains(base)).take(MAX_BASES).collect();
        let values = (0..len).map(value).collect::<Result<_>>()?;
        Ok(Table { arguments: self.arguments.clone(), sides, closed, bases, values })
    }
}
