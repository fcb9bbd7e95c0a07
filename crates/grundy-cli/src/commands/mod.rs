//! The commands, one file or folder for each.

mod check;
mod completions;
mod export;
mod games;
mod judge;
mod pattern;
mod play;
mod plot;
mod solve;
mod table;

use std::io::Write;

use clap::{ArgMatches, Parser, Subcommand};

use crate::failure::Result;

/// Solves impartial games by Sprague–Grundy theory. Every answer is computed, proved or conjectured, and says which.
#[derive(Parser)]
#[command(name = "grundy", version, max_term_width = 110, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  grundy solve 'take 1..n/2' 10 11 12     the winner and the winning move
  grundy pattern 'take 1..n/2'            the formula for the values, with its proof
  grundy export halving --lang cpp --program > a.cpp

Exit codes: 0 an answer, 1 a counterexample, 2 bad input, 3 no answer within the limits.";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Table(table::Table),
    Pattern(pattern::Pattern),
    Check(check::Check),
    Judge(judge::Judge),
    Export(export::Export),
    Plot(plot::Plot),
    Play(play::Play),
    Games(games::Games),
    Completions(completions::Completions),
}

impl Cli {
    /// `matches` are those of the command.
    pub(crate) fn run(self, matches: &ArgMatches, out: &mut dyn Write) -> Result {
        match self.command {
            Command::Solve(command) => command.run(matches, out),
            Command::Table(command) => command.run(out),
            Command::Pattern(command) => command.run(out),
            Command::Check(command) => command.run(out),
            Command::Judge(command) => command.run(out),
            Command::Export(command) => command.run(out),
            Command::Plot(command) => command.run(out),
            Command::Play(command) => command.run(matches, out),
            Command::Games(command) => command.run(out),
            Command::Completions(command) => command.run(out),
        }
    }
}
