//! Games whose moves raise one number as they lower another, tabled by a weighted sum of the numbers.
//!
//! The sum takes the place of one number. Nothing is assumed of the order that this gives: a single
//! doubted cell ends the attempt, and a table with none is right by induction.

use super::programs::Programs;
use crate::table::{Grid, Values};
use grundy_compiler::Tools;
use grundy_core::{Binary, Error, Expr, MILLISECOND, Meter, Result, Rules, Var};

/// The table by sums may have this many cells for each that is wanted: they are that much quicker than a search.
const MOST_WASTE: f64 = 40.0;

/// No table by sums has more cells, which is 2 GiB of the narrowest.
const MAX_CELLS: usize = (1 << 31) - 1;

/// An order is tried on the sums up to this, and is dropped if so few take more work than this.
const TRIAL: usize = 9;
const TRIAL_WORK: u64 = 5 * MILLISECOND;

pub(super) struct Diagonals {
    /// The rules on positions that are the sum and then the other numbers.
    rules: Rules,
    /// The number that the sum stands for.
    dropped: usize,
    /// The weight of each other number. That of the dropped one is 1.
    weight: usize,
    tools: Tools,
    /// The table, and its grid, which has room for every position up to its last sum.
    table: Option<(Values, Grid)>,
}

impl Diagonals {
    /// An order in which the options of small positions come first, if one of a few does that.
    pub(super) fn find(rules: &Rules, tools: &Tools, meter: &Meter) -> Option<Diagonals> {
        let arity = Some(rules.arity()).filter(|arity| (2..=3).contains(arity))?;
        let mut orders = (1..=3).flat_map(|weight| (0..arity).map(move |dropped| (weight, dropped)));
        orders.find_map(|(weight, dropped)| {
            let rules = by_sum(rules, dropped, weight);
            let trial = Diagonals { rules, dropped, weight, tools: tools.clone(), table: None };
            meter.within(TRIAL_WORK, |meter| trial.fill(TRIAL * weight, meter)).ok().map(|_| trial)
        })
    }

    fn sum(&self, position: &[usize]) -> usize {
        self.weight * position.iter().sum::<usize>() - (self.weight - 1) * position[self.dropped]
    }

    /// The grid and the cells for the sums up to `last`.
    fn shape(&self, last: usize) -> (Grid, f64) {
        let sides = vec![last / self.weight + 1; self.rules.arity() - 1];
        let cells = sides.iter().fold(last as f64 + 1.0, |cells, &side| cells * side as f64);
        (Grid { sides }, cells)
    }

    /// The last sum in the first `len` cells of `grid`, and the shape of its table, unless that is too large.
    fn reach(&self, grid: &Grid, len: f64) -> Option<(usize, Grid, f64)> {
        let rows = (len / grid.row() as f64).ceil().clamp(1.0, MAX_CELLS as f64) as usize;
        let corner: Vec<_> = [rows].iter().chain(&grid.sides).map(|side| side.min(&MAX_CELLS) - 1).collect();
        let (last, (grid, cells)) = (self.sum(&corner), self.shape(self.sum(&corner)));
        (cells <= (MOST_WASTE * len).min(MAX_CELLS as f64)).then_some((last, grid, cells))
    }

    /// The work of the first `len` cells of `grid`, if this order serves for them.
    pub(super) fn cost(&self, grid: &Grid, len: f64, meter: &Meter) -> Option<f64> {
        let (_, grid, cells) = self.reach(grid, len)?;
        Some(Programs::new(&self.rules, &grid, &self.tools, meter).cost(cells, meter)? + 5.0 * len)
    }

    fn fill(&self, last: usize, meter: &Meter) -> Result<(Values, Grid)> {
        let (grid, cells) = self.shape(last);
        let (mut programs, cells) = (Programs::new(&self.rules, &grid, &self.tools, meter), cells as usize);
        let (mut values, mut reported) = (Values::new(meter)?, meter.spent());
        values.reserve(cells)?;
        while values.len() < cells {
            if !programs.fill(&mut values, cells, meter)? {
                return Err(Error::no_answer("the order does not fit the rules"));
            }
            values.report(cells, &mut reported, meter);
        }
        Ok((values, grid))
    }

    /// Extends a table of the rules as they were given. `false` means that it is too thin for this to pay.
    pub(super) fn extend(
        &mut self,
        grid: &Grid,
        values: &mut Values,
        len: usize,
        meter: &Meter,
    ) -> Result<bool> {
        let Some((last, ..)) = self.reach(grid, len as f64) else { return Ok(false) };
        let sums = self.table.as_ref().map_or(0, |(values, grid)| values.len() / grid.row());
        let (table, by_sums) = match self.table.take().filter(|_| last < sums) {
            Some(table) => table,
            // A table that grows starts again, so it must grow by some share.
            None if self.shape(sums + sums / 4).1 < MAX_CELLS as f64 => {
                self.fill(last.max(sums + sums / 4), meter)?
            }
            None => self.fill(last, meter)?,
        };
        let side = grid.sides[grid.sides.len() - 1];
        let index = |position: &[usize]| {
            let others = position.iter().enumerate().filter(|&(place, _)| place != self.dropped);
            others.fold(self.sum(position), |index, (_, number)| index * by_sums.sides[0] + number)
        };
        while values.len() < len {
            let mut position: Vec<_> =
                grid.position(values.len()).iter().filter_map(|x| x.to_usize()).collect();
            let (first, count) = (index(&position), (side - values.len() % side).min(len - values.len()));
            position[grid.sides.len()] += 1;
            let step = index(&position) - first;
            (0..count).try_for_each(|place| values.push(table.get(first + place * step)))?;
            meter.tick(50 + 3 * count as u64)?;
        }
        self.table = Some((table, by_sums));
        Ok(true)
    }
}

/// The same game, with a weighted sum for its first number, and then all the numbers but the `dropped` one.
fn by_sum(rules: &Rules, dropped: usize, weight: usize) -> Rules {
    let weighed = |number: &Expr| number * weight as i64;
    let rest =
        (1..rules.arity()).fold(Expr::position(0), |rest, place| rest - weighed(&Expr::position(place)));
    let change = |expr: &Expr| {
        expr.substitute(&|var| match var {
            Var::Position(place) if place == dropped => Some(rest.clone()),
            Var::Position(place) if place < dropped => Some(Expr::position(place + 1)),
            _ => None,
        })
    };
    let mut changed = rules.clone();
    changed.requires =
        [rest.clone().binary(Binary::Ge, 0)].into_iter().chain(rules.requires.iter().map(change)).collect();
    changed.rules =
        rules.rules.iter().map(|rule| rule.map(&change, &|set| set.map(&mut |expr| change(expr)))).collect();
    for part in changed.rules.iter_mut().flat_map(|rule| &mut rule.parts) {
        let number = part.position.remove(dropped);
        part.position.insert(0, part.position.iter().fold(number, |sum, other| sum + weighed(other)));
    }
    changed
}
