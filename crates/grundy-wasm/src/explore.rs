//! A table, as text and as numbers to draw.

use grundy::report::{Report, TableView};
use grundy::{Budget, Error, Game, Int, Position, Result, Table};
use serde_json::{Value as Json, json};

use crate::reply;
use crate::source::Source;

/// A picture of more cells has several to a pixel, and takes too long to send.
const MAX_CELLS: f64 = 1_100_000.0;
/// With no corner given, a table goes so far in each of one, two or more numbers.
const SIDES: [i64; 3] = [200, 40, 5];
/// The text shows no more.
const LISTED_SIDES: [i64; 3] = [999, 40, 9];

/// The numbers that a table is over: those of a position, or for a board its one or two parameters.
struct Axes {
    game: Game,
    names: Vec<String>,
    is_of_starts: bool,
}

impl Axes {
    fn of(source: &Source, budget: &Budget) -> Result<Axes> {
        let game = source.game(budget)?;
        let outline = game.outline();
        if outline.has_tables {
            return Ok(Axes { names: game.position_names().to_vec(), game, is_of_starts: false });
        }
        let (game, _) = source.game_with(|own| !own.holds.is_number, budget)?;
        let names =
            outline.parameters.into_iter().filter(|own| own.holds.is_number).map(|own| own.name).collect();
        Ok(Axes { game, names, is_of_starts: true })
    }

    /// One number stands for a square.
    fn corner(&self, text: &str, default: impl Fn(usize) -> Result<Int>) -> Result<Position> {
        match (!text.trim().is_empty()).then(|| text.parse::<Position>()).transpose()? {
            None => (0..self.names.len()).map(default).collect(),
            Some(one) if one.len() == 1 => Ok(self.names.iter().map(|_| &one[0]).collect()),
            Some(all) if all.len() == self.names.len() => Ok(all),
            Some(_) => {
                Err(Error::input(format!("a corner has a number for each of {}", self.names.join(", "))))
            }
        }
    }

    fn table(&self, from: &Position, to: &Position, budget: &Budget) -> Result<Table> {
        match self.is_of_starts {
            true => self.game.table_of_starts(
                &Vec::from_iter(self.names.iter().map(String::as_str)),
                from,
                to,
                budget,
            ),
            false => self.game.table_between(from, to, budget),
        }
    }
}

/// In lexicographic order: a value, -1 where a move wins at once, and null for a position that is not legal.
fn cells(table: &Table, from: &Position, sides: &[usize]) -> Vec<Option<f64>> {
    let (rows, columns) = (sides[0], sides.get(1).copied().unwrap_or(1));
    let at = |cell: usize| {
        let position = Position::from_iter(
            from.iter().zip([cell / columns, cell % columns]).map(|(first, past)| first + Int::from(past)),
        );
        let value = table.get(&position).map(|value| value.as_int().to_f64().min(f64::MAX));
        value.or_else(|| table.wins_at_once(position).then_some(-1.0))
    };
    (0..rows * columns).map(at).collect()
}

pub(crate) fn table(source: &Source, [from, to]: [&str; 2], width: usize, budget: &Budget) -> Result<Json> {
    let mut view = TableView::default();
    (view.width, view.underlines) = (Some(width), true);
    if source.is_graph {
        let (graph, _) = source.graph(budget)?;
        let values = if source.misere { graph.misere_values(budget) } else { graph.values(budget) }?;
        return Ok(
            json!({ "report": reply::stated(Report::graph(values, &[], view)?, grundy::Status::Computed) }),
        );
    }
    let axes = Axes::of(source, budget)?;
    let size = axes.names.len().clamp(1, 3) - 1;
    let from = axes.corner(from, |_| Ok(i64::from(axes.is_of_starts).into()))?;
    let to = axes.corner(to, |axis| match axes.is_of_starts {
        true => source.value(&axes.names[axis]).unwrap_or("3").parse(),
        false => Ok(&from[axis] + SIDES[size]),
    })?;
    let sides =
        Vec::from_iter(from.iter().zip(to.iter()).map(|(from, to)| (to - from + 1).to_f64().max(0.0)));
    if sides.iter().product::<f64>() > MAX_CELLS {
        let help = "start it further out, or use the command for a larger one";
        return Err(Error::input("the page shows tables of up to about a million positions").with_help(help));
    }
    let (table, sides) =
        (axes.table(&from, &to, budget)?, Vec::from_iter(sides.iter().map(|&side| side as usize)));
    let listed = Position::from_iter(
        from.iter().zip(to.iter()).map(|(from, to)| (from + LISTED_SIDES[size]).min(to.clone())),
    );
    let shorter = (listed != to).then(|| axes.table(&from, &listed, budget)).transpose()?;
    let mut report = Report::table(&axes.game, shorter.as_ref().unwrap_or(&table), view, budget)?;
    report.notes.extend(shorter.iter().map(|_| format!("the text stops at {listed}")));
    let picture = (sides.len() <= 2).then(|| {
        json!({
            "names": axes.names, "from": Vec::from_iter(from.iter().map(Int::to_string)), "sides": sides,
            "cells": cells(&table, &from, &sides), "isOfStarts": axes.is_of_starts,
        })
    });
    Ok(json!({ "report": reply::stated(report, table.status()), "picture": picture }))
}
