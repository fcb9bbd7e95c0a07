//! `grundy table`

mod graph;
mod grid;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use grundy::{Nimber, Position, Status, Winner};

use crate::failure::{self, Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::graph_file::{self, GraphArgs};
use crate::limits::{Limits, Patience};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Rows and columns, to be read
    Grid,
    /// A header, then a line for each position
    Csv,
    /// Lines `n value`, as in the OEIS
    Bfile,
    /// A Graphviz graph of the moves, with the winning ones marked
    Dot,
}

/// Print the Grundy values of all positions up to a corner
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy table 'take 1..n/2' --to 40
  grundy table wythoff --to 10 --format csv
  grundy table 0.6 --to 1e6 --summary
  grundy table --graph moves.txt --format dot")]
pub(crate) struct Table {
    #[arg(help = GAME_HELP, required_unless_present = "graph", allow_negative_numbers = true)]
    game: Option<String>,
    /// Values of the game's parameters, such as b=6 or S=1,3,4
    #[arg(value_name = "PARAMETER", allow_negative_numbers = true)]
    parameters: Vec<String>,
    /// The last position, such as 1e6 or 30,40; 10 means 10,10 for pairs
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true, required_unless_present = "graph")]
    to: Option<String>,
    /// The first position [default: 0]
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true)]
    from: Option<String>,
    /// A graph's file in place of a game, or - for stdin; name vertices to print only those
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "from", "columns"])]
    graph: Option<PathBuf>,
    /// How to write the values
    #[arg(long, default_value = "grid", conflicts_with_all = ["json", "summary"])]
    format: Format,
    /// Values in a row of the grid [default: the period on a terminal, or 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// Print only the positions that the player to move loses
    #[arg(long, conflicts_with = "summary")]
    losing: bool,
    /// Print only the count, the largest value, a checksum and a histogram
    #[arg(long)]
    summary: bool,
    /// The last player to move loses; the values are misère values
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    graph_args: GraphArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Table {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let words: Vec<&str> = self.game.iter().chain(&self.parameters).map(String::as_str).collect();
        if self.format == Format::Dot && (self.losing || (self.graph.is_some() && !words.is_empty())) {
            return Err(Failure::usage(
                "DOT shows every position, and cannot pick some",
                "use `--format csv`",
            ));
        }
        if let Some(path) = &self.graph {
            return self.graph(path, &words, out);
        }
        let game = game_arg::load_with(words[0], &words[1..])?;
        let game = if self.misere { game.misere() } else { game };
        let names = game.position_names();
        if self.format == Format::Bfile && names.len() > 1 {
            return Err(Failure::usage("a b-file is for games of one number", "use `--format csv`"));
        }
        let (from, to): (Position, Position) =
            (self.from.as_deref().unwrap_or("0").parse()?, self.to.as_deref().unwrap_or("0").parse()?);
        let table = self.limits.run(Patience::Unlimited, |budget| game.table_between(from, to, budget))?;
        if self.limits.verbose || table.status() != Status::Computed {
            failure::note(format!("the values are {}: {}", table.status(), table.method()));
        }
        if self.summary {
            let summary = table.summary(&self.limits.budget(Patience::Unlimited))?;
            if self.limits.json {
                summary::json(&summary, table.status(), out)
            } else {
                summary::text(&summary, out)
            }?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut rows = table.iter().filter(|(_, value)| !self.losing || value.is_zero());
        match self.format {
            _ if self.limits.json => json(rows, table.status(), out)?,
            Format::Csv => {
                writeln!(out, "{},value", names.join(","))?;
                rows.try_for_each(|(position, value)| writeln!(out, "{position},{value}"))?;
            }
            Format::Bfile => rows.try_for_each(|(position, value)| writeln!(out, "{position} {value}"))?,
            Format::Dot => {
                out.write_all(self.limits.run(Patience::Unlimited, |budget| table.dot(budget))?.as_bytes())?
            }
            Format::Grid if self.losing => rows.try_for_each(|(position, _)| writeln!(out, "{position}"))?,
            Format::Grid => grid::write(&table, names, self.columns.map(|columns| columns as usize), out)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn graph(&self, path: &Path, names: &[&str], out: &mut dyn Write) -> Result {
        if self.format == Format::Bfile {
            return Err(Failure::usage(
                "a b-file is for games of one number, not graphs",
                "use `--format csv`",
            ));
        }
        let graph = self.limits.run(Patience::Unlimited, |budget| self.graph_args.load(path, budget))?;
        let mut vertices = if names.is_empty() {
            (0..graph.vertex_count()).collect()
        } else {
            graph_file::vertices(&graph, names)?
        };
        let values = self.limits.run(Patience::Unlimited, |budget| {
            if self.misere { graph.misere_values(budget) } else { graph.values(budget) }
        })?;
        if self.limits.verbose {
            failure::note(if values.is_acyclic() {
                "the values are computed by a depth-first search"
            } else {
                "the graph has cycles, so the values are computed by Smith's labelling"
            });
        }
        vertices.retain(|&vertex| !self.losing || values.winner(vertex) == Winner::Second);
        match self.format {
            _ if self.summary => graph::summary(values, &vertices, self.limits.json, out),
            _ if self.limits.json => graph::json(values, &vertices, out),
            Format::Csv => values.write_csv(vertices, out),
            Format::Dot => values.write_dot(out),
            _ if self.losing => graph::names(values, &vertices, out),
            _ => graph::grid(values, &vertices, out),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Written as it goes, since a table can be far larger as JSON than in memory.
fn json(
    rows: impl Iterator<Item = (Position, Nimber)>,
    status: Status,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "{{\"status\":\"{status}\",\"rows\":[")?;
    for (index, (position, value)) in rows.enumerate() {
        write!(
            out,
            "{}{{\"position\":\"{position}\",\"value\":\"{value}\"}}",
            if index == 0 { "" } else { "," }
        )?;
    }
    writeln!(out, "]}}")
}
