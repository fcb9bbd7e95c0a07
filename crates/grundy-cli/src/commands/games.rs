//! `grundy games`

use super::*;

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
    pub(crate) fn run(self) -> Result {
        output::print(Report::games(self.name.as_deref())?, self.json)
    }
}
