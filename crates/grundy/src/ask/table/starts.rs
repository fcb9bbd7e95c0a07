//! A table of a game's `start`, over some of its parameters.

use std::sync::Arc;

use super::{Store, Table};
use crate::game::Game;
use crate::schedule::Need;
use crate::solve::{Component, Solver};
use grundy_core::lang::MAX_ARITY;
use grundy_core::{Budget, Error, ErrorKind, Int, Meter, Position, Result, Rules, Type, excuse};

/// A value, and the bits that say whether it has one.
const CELL_BYTES: u64 = 32;

impl Game {
    /// The value of the game's `start` for each setting of these parameters from `from` to `to`, inclusive. The
    /// table's positions are those settings. One that a `require` rules out has no value.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let table = Game::named("cram")?.table_of_starts(&["r", "c"], [1, 1], [3, 6], &Budget::new())?;
    /// assert_eq!(table.get([3, 6]).unwrap().to_string(), "4");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn table_of_starts(
        &self,
        parameters: &[&str],
        from: impl Into<Position>,
        to: impl Into<Position>,
        budget: &Budget,
    ) -> Result<Table> {
        self.refuse_win(self.rules.misere)?;
        if self.rules.start.is_none() {
            let help =
                "add a statement such as `start 0..n-1`, or give the last position in place of parameters";
            return Err(Error::input("a table over parameters needs a `start`, and the rules have none")
                .with_help(help));
        } else if !(1..=MAX_ARITY).contains(&parameters.len()) {
            return Err(Error::input(format!("a table is over 1 to {MAX_ARITY} parameters")));
        }
        for (place, name) in parameters.iter().enumerate() {
            let (index, refuse) = (self.param(name)?, |why: &str| {
                Err(Error::input(format!("the table cannot be over `{name}`: {why}")))
            });
            match () {
                _ if !self.rules.params[index].of_type.is_number() => return refuse("it is no number"),
                _ if self.given[index].is_some() => return refuse("it has been given a value"),
                _ if parameters[..place].contains(name) => return refuse("it is named twice"),
                _ => {}
            }
        }
        let tabled = self.parameters().map(|name| if parameters.contains(&name) { name } else { "" });
        self.need_plain_numbers(tabled, |roles| &roles.parameters)?;
        let axes = Rules {
            names: parameters.iter().map(|&name| name.to_owned()).collect(),
            types: vec![Type::Number; parameters.len()],
            requires: Vec::new(),
            rules: Vec::new(),
            ..(*self.rules).clone()
        };
        let mut table = Table::empty(Arc::new(axes), self.rules.misere, from.into(), to.into())?;
        table.fill_with_starts(self, &budget.start()).map(|()| table)
    }

    /// The position of `start`, unless a `require` rules it out.
    fn legal_start(&self, meter: &Meter) -> Result<Option<Position>> {
        let arguments = self.rules.with_defaults(self.given.to_vec(), meter);
        // The defaults may well fail where a `require` does.
        let known = arguments.as_ref().map_or(&self.given[..], |arguments| arguments);
        if self.rules.failed_requirement(known, meter).is_some() {
            return Ok(None);
        }
        let start = self.start_on(meter)?.unwrap_or_default();
        Ok(excuse(self.rules.check_position(&start, &arguments?, meter))?.map(|()| start))
    }
}

impl Table {
    fn fill_with_starts(&mut self, game: &Game, meter: &Meter) -> Result<()> {
        let _lease = meter.lease((self.cells as u64).saturating_mul(CELL_BYTES))?;
        let mut values = vec![Int::ZERO; self.cells];
        (self.legal, self.hot, self.is_of_starts) =
            (vec![0; self.cells.div_ceil(64)], vec![0; self.cells.div_ceil(64)], true);
        "the `start` of each setting is solved by itself".clone_into(&mut self.method);
        for (cell, value) in values.iter_mut().enumerate() {
            let setting = self.position(cell);
            match self.start_value(game, cell, meter) {
                Ok(own) => *value = own.unwrap_or_default(),
                // Many rules make no sense for a side of 0, where a table begins unless it is told otherwise.
                Err(error)
                    if error.kind() == ErrorKind::Input
                        && setting.iter().any(Int::is_zero)
                        && setting != self.to => {}
                Err(error) => {
                    return Err(error.reword(|cause| {
                        format!("{cause}; the table stopped at {}", self.rules.describe(&setting))
                    }));
                }
            }
            meter.report("settings", cell as u64 + 1, Some(self.cells as u64));
        }
        self.store = Store::Listed(values);
        Ok(())
    }

    /// Marks a cell as legal or hot, and gives its value.
    fn start_value(&mut self, game: &Game, cell: usize, meter: &Meter) -> Result<Option<Int>> {
        let setting = self.position(cell);
        let game = self
            .rules
            .names
            .iter()
            .zip(setting.iter())
            .try_fold(game.clone(), |game, (name, value)| game.with(name, value))?;
        let Some(start) = game.legal_start(meter)? else { return Ok(None) };
        let (component, mut solver) = (Component::new(&game, &start), Solver::default());
        let value = if self.is_misere {
            let (value, own) = solver.misere_value(&component, meter)?;
            self.rest_on(&own);
            value
        } else if solver.engine(&component, meter)?.is_hot(&start, meter)? {
            self.hot[cell / 64] |= 1 << (cell % 64);
            return Ok(None);
        } else {
            let evaluation =
                solver.evaluate(&[component], Need::new(false, true), false, meter)?.pop().flatten();
            let evaluation =
                evaluation.ok_or_else(|| Error::no_answer("the position has not been solved"))?;
            self.rest_on(&evaluation);
            evaluation.nimber().ok_or_else(|| Error::no_answer("only the winner is known"))?.0.clone()
        };
        self.legal[cell / 64] |= 1 << (cell % 64);
        Ok(Some(value))
    }
}
