//! The commands, one file for each. They share the imports of this one.

mod check;
mod completions;
mod count;
mod export;
mod games;
mod judge;
mod pattern;
mod play;
mod plot;
mod quotient;
mod solve;
mod table;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Parser, Subcommand, ValueEnum};
use grundy::report::Report;

use crate::checkpoint_arg::{CHECKPOINT_HELP, CheckpointFile};
use crate::failure::{Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::limits::{DefaultTimeout, Limits};
use crate::output::{self, Out};
use crate::{sum_args::SumArgs, table_args::TableArgs};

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
    Count(count::Count),
    Quotient(quotient::Quotient),
    Judge(judge::Judge),
    Export(export::Export),
    Plot(plot::Plot),
    Play(play::Play),
    Games(games::Games),
    Completions(completions::Completions),
}

impl Cli {
    /// `matches` are those of the command.
    pub(crate) fn run(self, matches: &ArgMatches) -> Result {
        match self.command {
            Command::Solve(command) => command.run(matches),
            Command::Table(command) => command.run(),
            Command::Pattern(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Count(command) => command.run(),
            Command::Quotient(command) => command.run(),
            Command::Judge(command) => command.run(),
            Command::Export(command) => command.run(),
            Command::Plot(command) => command.run(),
            Command::Play(command) => command.run(matches),
            Command::Games(command) => command.run(),
            Command::Completions(command) => command.run(),
        }
    }
}
