//! `grundy quotient`

use grundy::Int;

use super::*;

/// Find the misère quotient of a game of heaps, and verify it
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy quotient kayles
  grundy quotient 0.07 --to 33
  grundy quotient grundy --timeout 60")]
pub(crate) struct Quotient {
    #[arg(help = GAME_HELP)]
    game: String,
    /// Values for the game's parameters, such as b=6
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// The last heap [default: all, or as many as the limits allow]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<String>,
    /// A quotient is always of misère play
    #[arg(long, hide = true)]
    misere: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Quotient {
    pub(crate) fn run(self) -> Result {
        let game = game_arg::load_with(&self.game, &self.parameters, &self.limits)?;
        let to = self.to.as_deref().map(str::parse::<Int>).transpose()?;
        let quotient = self.limits.run(DefaultTimeout::TenSeconds, |budget| match to {
            Some(to) => game.quotient_to(to, budget),
            None => game.quotient(budget),
        })?;
        self.limits.print(Report::quotient(&quotient))
    }
}
