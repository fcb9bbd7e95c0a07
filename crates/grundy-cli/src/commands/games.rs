//! `grundy games`

use std::io::Write;
use std::process::ExitCode;

use clap::Args;
use grundy::{CatalogueEntry, Game};
use serde_json::json;

use crate::failure::Result;

/// List the games that have names, or print the rules of one
#[derive(Args)]
#[command(after_help = "Examples:\n  grundy games\n  grundy games osho > mine.game")]
pub(crate) struct Games {
    /// The game whose rules to print
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Games {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let as_json = |entry: &CatalogueEntry| json!({"name": entry.name, "description": entry.description(), "rules": entry.rules});
        match (&self.name, self.json) {
            (Some(name), json) => {
                let game = Game::named(name)?;
                match Game::catalogue().iter().find(|entry| json && entry.name == name) {
                    Some(entry) => writeln!(out, "{}", as_json(entry))?,
                    None => write!(out, "{}", game.text())?,
                }
            }
            (None, true) => writeln!(
                out,
                "{}",
                json!({"games": Game::catalogue().iter().map(as_json).collect::<Vec<_>>()})
            )?,
            (None, false) => Game::catalogue()
                .iter()
                .try_for_each(|entry| writeln!(out, "{:15} {}", entry.name, entry.description()))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
