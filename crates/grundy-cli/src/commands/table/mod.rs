//! `grundy table`

mod grid;
mod summary;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use grundy::{Nimber, Position, Status};

use crate::failure::{self, Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::limits::{Limits, Patience};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Rows and columns, to be read
    Grid,
    /// A header, then a line for each position
    Csv,
    /// Lines `n value`, as in the OEIS
    Bfile,
}

/// Print the Grundy values of all positions up to a corner
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy table 'take 1..n/2' --to 40
  grundy table wythoff --to 10 --format csv
  grundy table 0.6 --to 1e6 --summary")]
pub(crate) struct Table {
    #[arg(help = GAME_HELP)]
    game: String,
    /// Values of the game's parameters, such as b=6 or S=1,3,4
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// The last position, such as 1e6 or 30,40; 10 means 10,10 for pairs
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true)]
    to: String,
    /// The first position [default: 0]
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true)]
    from: Option<String>,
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
    limits: Limits,
}

impl Table {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let game = game_arg::load_with(&self.game, &self.parameters)?;
        let game = if self.misere { game.misere() } else { game };
        let names = game.position_names();
        if self.format == Format::Bfile && names.len() > 1 {
            return Err(Failure::usage("a b-file is for games of one number", "use `--format csv`"));
        }
        let (from, to): (Position, Position) =
            (self.from.as_deref().unwrap_or("0").parse()?, self.to.parse()?);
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
            Format::Grid if self.losing => rows.try_for_each(|(position, _)| writeln!(out, "{position}"))?,
            Format::Grid => grid::write(&table, names, self.columns.map(|columns| columns as usize), out)?,
        }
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
