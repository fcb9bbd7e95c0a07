//! `grundy check`

use super::*;

const COUNTEREXAMPLE: u8 = 1;

/// Test a formula of your own: a counterexample, a proof, or how far it holds
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy check halving 'if n % 2 == 0 then n/2 else (n-1)/4'
  grundy check 'take 1, 3, 4' --wins 'n % 7 not in {0, 2}'
  grundy check 'param m; take 1..m' 'n % (m + 1)' m=5")]
pub(crate) struct Check {
    #[arg(help = GAME_HELP)]
    game: String,
    /// The value of a position, in which g(…) calls the formula again
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Values such as b=6; a parameter without one is tried with many
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// The formula is the condition for a first-player win
    #[arg(long)]
    wins: bool,
    /// Show the argument of the proof, or the tests made and why there is no proof
    #[arg(long)]
    explain: bool,
    /// The formula is for misère play, where the last player to move loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Check {
    pub(crate) fn run(self) -> Result {
        let is_parameter = |(name, value): (&str, &str)| name != "g" && !value.starts_with('=');
        if game_arg::assignment(&self.formula).is_some_and(is_parameter) {
            let message = format!("`{}` stands where the formula should", self.formula);
            let help = "the formula comes right after the game, and parameters after it";
            return Err(Failure::usage(message, help));
        }
        let game = game_arg::load_with(&self.game, &self.parameters, &self.limits)?;
        let game = if self.misere { game.misere() } else { game };
        let check = if self.wins { grundy::Game::check_wins } else { grundy::Game::check };
        let found =
            self.limits.run(DefaultTimeout::TenSeconds, |budget| check(&game, &self.formula, budget))?;
        let code = self.limits.print(Report::check(&game, &found, self.wins, self.explain))?;
        Ok(if matches!(found, grundy::Check::Fails(_)) { COUNTEREXAMPLE.into() } else { code })
    }
}
