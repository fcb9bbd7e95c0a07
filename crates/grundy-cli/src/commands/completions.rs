//! `grundy completions`

use clap::CommandFactory;

use super::*;

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  grundy completions bash > ~/.local/share/bash-completion/completions/grundy"
)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grundy", &mut script);
        output::finish(Out.write_all(&script))
    }
}
