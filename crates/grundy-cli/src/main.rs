//! The `grundy` command.

mod commands;
mod failure;
mod game_arg;
mod graph_file;
mod limits;
mod output_file;
mod progress;
mod sum_args;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::commands::Cli;
use crate::failure::Failure;

/// Walks over expressions recurse as deep as the language nests, which is more than some systems' main stack.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    worker.map_or_else(
        |_| run(),
        |worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
    )
}

fn run() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = cli.run(matches.subcommand().map_or(&matches, |(_, matches)| matches), &mut out);
    let flushed = out.flush().map_err(Failure::from);
    result.and_then(|code| flushed.map(|()| code)).unwrap_or_else(|failure| failure.report())
}
