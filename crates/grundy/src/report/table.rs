//! The values of a game's positions, in each format.

use std::io::Write;

use super::json::{Count, Text, list};
use super::page::Column::Left;
use super::{Report, Role, TableFormat, TableView, grid, words};
use crate::{Budget, Error, Game, Nimber, Result, Status, Summary, Table};
use grundy_core::Setting;

/// How many counts of a histogram the text shows: about a line's worth.
const COUNTS_SHOWN: usize = 32;

fn is_computed(table: &Table) -> bool {
    table.status() == Status::Computed
}

impl TableView {
    /// Refuses a view that does not suit the game, or with `None` a graph, before any work is spent on it.
    /// `picks` says whether some vertices are named.
    pub fn check(&self, game: Option<&Game>, picks: bool) -> Result<()> {
        self.check_axes(game.map(|game| game.position_names().len()), picks)
    }

    /// The same for a table over so many numbers, such as one [of starts](Game::table_of_starts).
    pub fn check_axes(&self, axes: Option<usize>, picks: bool) -> Result<()> {
        let is_bfile = matches!(self.format, TableFormat::Bfile | TableFormat::Sequence);
        let csv = format!("use {}", Setting::Format.to("csv"));
        let (message, help) = match (self.format, axes) {
            (TableFormat::Dot, _) if self.losing || picks => {
                ("DOT shows every position, and cannot pick some", csv)
            }
            (_, None) if is_bfile => ("a b-file is for games of one number, not graphs", csv),
            (_, Some(2..)) if is_bfile => ("a b-file is for games of one number", csv),
            (TableFormat::Sequence, _) if !self.losing => (
                "a sequence lists only the losing heaps",
                format!("add {}, or use {} for every value", Setting::Losing, Setting::Format.to("bfile")),
            ),
            _ => return Ok(()),
        };
        Err(Error::input(message).with_help(help))
    }
}

impl<'a> Report<'a> {
    /// A table of a game. The budget is for finding the moves of a DOT graph.
    pub fn table(_game: &'a Game, table: &'a Table, view: TableView, budget: &Budget) -> Result<Report<'a>> {
        let names = &table.rules.names;
        view.check_axes(Some(names.len()), false)?;
        let dot = if view.format == TableFormat::Dot { table.dot(budget)? } else { String::new() };
        let rows = move || {
            table.rows().filter(move |(_, value)| !view.losing || value.as_ref().is_some_and(Nimber::is_zero))
        };
        let row = |(position, value): (_, Option<_>)| object! { position => Text(position), win if value.is_none() => true, value => value.map(Text) };
        let shown = |value: Option<Nimber>| {
            std::fmt::from_fn(move |f| match &value {
                Some(value) => std::fmt::Display::fmt(value, f),
                None => f.write_str("win"),
            })
        };
        let json = object! { status => Text(table.status()), reason if !is_computed(table) => table.method(), rows => list(rows().map(row)) };
        let report = Report::new(json, move |page| match view.format {
            TableFormat::Csv => {
                writeln!(page, "{},value", names.join(","))?;
                rows().try_for_each(|(position, value)| writeln!(page, "{position},{}", shown(value)))
            }
            TableFormat::Bfile => {
                rows().try_for_each(|(heap, value)| writeln!(page, "{heap} {}", shown(value)))
            }
            TableFormat::Sequence => {
                rows().zip(1u64..).try_for_each(|(row, at)| writeln!(page, "{at} {}", row.0))
            }
            TableFormat::Dot => write!(page, "{dot}"),
            TableFormat::Grid if view.losing => rows().try_for_each(|row| writeln!(page, "{}", row.0)),
            TableFormat::Grid => grid::write(table, names, view, page),
        });
        Ok(report.of_table(table))
    }

    /// The [summary](Table::summary) of a table. Unless `is_whole`, its histogram stops where that of the text does,
    /// since a whole one can be larger than the table.
    pub fn summary(table: &Table, is_whole: bool, budget: &Budget) -> Result<Report<'a>> {
        let summary =
            if is_whole { table.summary(budget) } else { table.summary_to(COUNTS_SHOWN as u64 - 1, budget) };
        let Summary { count, max, losing, checksum, histogram, .. } = summary?;
        let shown = Vec::from_iter(histogram.iter().copied().take(COUNTS_SHOWN));
        let values = max
            .as_ref()
            .filter(|_| !shown.is_empty())
            .and_then(|max| max.0.as_int().to_usize())
            .map_or(0, |max| max + 1);
        let json = object! {
            count => Text(count),
            max => max.clone().map(|max| Text(max.0)),
            argmax => max.clone().map(|max| Text(max.1)),
            losing => Text(losing),
            checksum => format!("{checksum:08X}"),
            status => Text(table.status()),
            reason if !is_computed(table) => table.method().to_owned(),
            histogram => list(histogram.into_iter().map(Count)),
        };
        let report = Report::new(json, move |page| {
            writeln!(page, "positions  {count}")?;
            max.iter().try_for_each(|(max, at)| writeln!(page, "largest    {max}, first at {at}"))?;
            writeln!(page, "losing     {losing}\nchecksum   {checksum:08X}")?;
            let counts = words::joined(shown.iter(), " ");
            match values {
                0 => Ok(()),
                1..=COUNTS_SHOWN => writeln!(page, "histogram  {counts}"),
                all => {
                    page.cell(&format!("histogram  {counts} … ("), Role::Plain, Left(0), 0)?;
                    page.cell(&"json", Role::Setting, Left(0), 0)?;
                    page.cell(&format!("has all {all})"), Role::Plain, Left(1), 0)?;
                    page.end_row()
                }
            }
        });
        Ok(report.of_table(table))
    }

    /// Most formats have no place for a status, so values that are not computed get a note.
    pub(super) fn of_table(mut self, table: &Table) -> Report<'a> {
        let place = if is_computed(table) { &mut self.methods } else { &mut self.notes };
        place.push(format!("the values are {}: {}", table.status(), table.method()));
        self
    }
}
