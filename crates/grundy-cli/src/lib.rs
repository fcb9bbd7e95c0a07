//! The `grundy` command: arguments in, a report out.
//!
//! It is a library only so that the Python package can hold the command too, and has no stable interface.

mod checkpoint_arg;
mod commands;
mod failure;
mod game_arg;
mod graph_file;
mod limits;
mod output;
mod output_file;
mod progress;
mod sum_args;
mod table_args;
mod watcher;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{CommandFactory, FromArgMatches};

use crate::commands::Cli;

/// A panic elsewhere spoils none of the values that threads share here.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a command line, whose first word is the program. It may end the process.
pub fn run(words: Vec<OsString>) -> ExitCode {
    watcher::watch(move || {
        let all = Cli::command().get_matches_from(&words);
        let cli = Cli::from_arg_matches(&all).unwrap_or_else(|error| error.exit());
        let matches = all.subcommand().map_or(&all, |(_, matches)| matches);
        watcher::allow(matches.try_get_one("timeout").ok().flatten().copied());
        let (result, flushed) = (cli.run(matches), output::finish(Ok(())));
        watcher::allow(None);
        result.and_then(|code| flushed.map(|_| code)).unwrap_or_else(|failure| failure.report())
    })
}

/// A checkpoint in a file that is replaced whole, or else why that cannot be written.
pub fn checkpoint(path: &Path) -> Result<impl grundy::Checkpoint + Send + 'static + use<>, String> {
    checkpoint_arg::CheckpointFile::check(path).map_err(|failure| match failure {
        failure::Failure::Usage(message, _) => message,
        _ => format!("`{}` cannot be written", path.display()),
    })
}
