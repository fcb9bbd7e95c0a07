//! Answers that are a text already: rules, a contest's output, code and pictures.

use std::io::{BufRead, Write};

use super::Report;
use super::json::{Line, Text, list};
use super::page::Column::Left;
use crate::{CatalogueEntry, Exported, Game, Judgement, Result, Status};

impl<'a> Report<'a> {
    /// The catalogue, or the rules of its game of this name. It is an error if there is none.
    pub fn games(name: Option<&str>) -> Result<Report<'a>> {
        let json = |game: &CatalogueEntry| {
            object! { name => game.name, description => game.description(), rules => game.rules }
        };
        let games = || Game::catalogue().iter();
        if let Some(name) = name {
            let (game, entry) = (Game::named(name)?, games().find(|game| game.name == name));
            return Ok(Report::new(entry.map(json), move |page| write!(page, "{}", game.text())));
        }
        Ok(Report::new(object! { games => list(games().map(json)) }, move |page| {
            page.table([Left(0), Left(2)], usize::MAX, |row| {
                games().try_for_each(|game| row(&[&game.name, &game.description()]))
            })
        }))
    }

    /// A run of [`Game::judge`] that wrote `output`, which only the JSON repeats.
    pub fn judgement(judgement: &Judgement, output: impl BufRead + 'a) -> Report<'a> {
        let (status, cases, lines) = (judgement.status, judgement.cases, list(output.lines().map(Line)));
        let json = object! { status => Text(status), cases => Text(cases), lines => lines };
        let mut report = Report::new(json, |_| Ok(()));
        match &judgement.conjecture {
            Some(conjecture) => report.notes.push(format!("some answers are conjectured: {conjecture}")),
            None if status == Status::Computed => report.methods.push(format!("{cases} cases, all computed")),
            None => report.methods.push(format!("{cases} cases, all computed or proved")),
        }
        report
    }

    /// The code that [`Game::export`] wrote.
    pub fn code(Exported { code, status, .. }: &'a Exported) -> Report<'a> {
        let json = object! { status => Text(status), code => code };
        let methods = vec![format!("{} bytes of code, whose answers are {status}", code.len())];
        Report { methods, ..Report::new(json, move |page| write!(page, "{code}")) }
    }

    /// A picture of `table`, or else of a graph, that went to `file` or is drawn in `text`.
    pub fn picture(table: Option<&crate::Table>, file: Option<String>, text: Option<&'a str>) -> Report<'a> {
        let status = table.map_or(Status::Computed, crate::Table::status);
        let json = object! { status => Text(status), file => file, text => text };
        let report = Report::new(json, move |page| write!(page, "{}", text.unwrap_or_default()));
        table.into_iter().fold(report, Report::of_table)
    }
}
