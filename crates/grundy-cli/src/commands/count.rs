//! `grundy count`

use grundy::{Counting, Int};

use super::*;

/// Count the positions of a family that the player to move loses and wins
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy count nim '[n, 2 * n, 3 * n] for n in 1..2**40'
  grundy count wythoff '(a, b) for a in 0..1e15 for b in a..1e15' --sum 'a + b'
  grundy count kayles 'n for n in 1..1e9' --times 1e12 --mod 1e9+7")]
pub(crate) struct Count {
    #[arg(help = GAME_HELP)]
    game: String,
    /// A sum with clauses, as a rule's option is written: '[a, b] for a in 1..9 for b in a..9'
    #[arg(allow_hyphen_values = true)]
    family: String,
    /// Values for the game's parameters, such as b=6
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// Count the sums of K members, chosen in order and with repeats
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    times: Option<String>,
    /// Also add up this expression in the family's variables
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Give each result modulo M
    #[arg(long = "mod", value_name = "M", allow_hyphen_values = true)]
    modulus: Option<String>,
    /// The last player to move loses
    #[arg(long)]
    misere: bool,
    /// Refuse to rest on a conjecture
    #[arg(long)]
    certain: bool,
    /// Name the methods
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Count {
    pub(crate) fn run(mut self) -> Result {
        // Parameters may come before the family too, as they do before a position.
        let is_parameter =
            |word: &str| game_arg::assignment(word).is_some_and(|(_, value)| !value.starts_with('='));
        if let Some(other) =
            self.parameters.iter_mut().find(|word| is_parameter(&self.family) && !is_parameter(word))
        {
            std::mem::swap(other, &mut self.family);
        }
        let game = game_arg::load_with(&self.game, &self.parameters, &self.limits)?;
        let game = if self.misere { game.misere() } else { game };
        let mut counting =
            self.sum.iter().fold(Counting::new(&self.family), |counting, sum| counting.sum(sum));
        if let Some(times) = &self.times {
            counting = counting.times(times.parse::<Int>()?);
        }
        if let Some(modulus) = &self.modulus {
            counting = counting.modulo(modulus.parse::<Int>()?);
        }
        if self.certain {
            counting = counting.certain();
        }
        let count = self.limits.run(DefaultTimeout::TenSeconds, |budget| game.count(&counting, budget))?;
        self.limits.print(Report::count(&count, self.explain))
    }
}
