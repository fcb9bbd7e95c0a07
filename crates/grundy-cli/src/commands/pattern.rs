//! `grundy pattern`

use super::*;

/// Find the law that the values follow, and prove it if that can be done
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy pattern 'take 1..n/2'
  grundy pattern 'param k; take 1, 2, k'
  grundy pattern 0.16 --timeout 120
  grundy pattern 0.6 --timeout 86400 --checkpoint officers.table")]
pub(crate) struct Pattern {
    #[arg(help = GAME_HELP)]
    game: String,
    /// Values such as b=6; a parameter without one stays in the formula
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// Show the argument of the proof, or the tests made and why there is no proof
    #[arg(long)]
    explain: bool,
    #[arg(long, value_name = "FILE", help = CHECKPOINT_HELP)]
    checkpoint: Option<PathBuf>,
    /// Find the law of misère play, where the last player to move loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Pattern {
    pub(crate) fn run(self) -> Result {
        let game = game_arg::load_with(&self.game, &self.parameters, &self.limits)?;
        let game = if self.misere { game.misere() } else { game };
        let checkpoint = self.checkpoint.as_deref().map(CheckpointFile::check).transpose()?;
        let pattern = self.limits.run(DefaultTimeout::TenSeconds, |budget| match checkpoint {
            Some(file) => game.pattern_with_checkpoint(file, budget),
            None => game.pattern(budget),
        })?;
        self.limits.print(Report::pattern(&game, &pattern, self.explain))
    }
}
