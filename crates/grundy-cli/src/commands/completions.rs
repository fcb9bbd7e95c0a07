//! `grundy completions`

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::failure::Result;

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  grundy completions bash > ~/.local/share/bash-completion/completions/grundy"
)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grundy", &mut script);
        out.write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
