//! `grundy check`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use grundy::{Counterexample, Int};
use serde_json::{Map, Value, json};

use super::pattern::{explain, verdict};
use crate::failure::{Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::limits::{Limits, Patience};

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
    #[command(flatten)]
    limits: Limits,
}

impl Check {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let is_parameter = |(name, value): (&str, &str)| name != "g" && !value.starts_with('=');
        if game_arg::assignment(&self.formula).is_some_and(is_parameter) {
            let message = format!("`{}` stands where the formula should", self.formula);
            return Err(Failure::usage(
                message,
                "the formula comes right after the game, and parameters after it",
            ));
        }
        let game = game_arg::load_with(&self.game, &self.parameters)?;
        let check = if self.wins { grundy::Game::check_wins } else { grundy::Game::check };
        match self.limits.run(Patience::TenSeconds, |budget| check(&game, &self.formula, budget))? {
            grundy::Check::Holds { status, condition, reason, explanation, .. } if self.limits.json => {
                let mut fields = json!({"holds": true, "status": status.to_string(), "condition": condition, "reason": reason});
                if self.explain {
                    fields["explanation"] = json!(explanation);
                }
                writeln!(out, "{fields}")?;
            }
            grundy::Check::Holds { status, condition, reason, explanation, .. } => {
                verdict(&game, status, condition.as_deref(), &reason, out)?;
                if self.explain {
                    explain(&explanation, out)?;
                }
            }
            grundy::Check::Fails(wrong) => {
                match self.limits.json {
                    true => writeln!(out, "{}", json(&wrong))?,
                    false => self.report(&wrong, out)?,
                }
                return Ok(ExitCode::from(COUNTEREXAMPLE));
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn report(&self, wrong: &Counterexample, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", wrong.message)?;
        let worth = |value: &Int| match self.wins {
            true => (if *value == 0 { "loses" } else { "wins" }).to_owned(),
            false => value.to_string(),
        };
        let row = |(parts, value): &(Vec<String>, Int)| {
            (if parts.is_empty() { "nothing".to_owned() } else { parts.join(" + ") }, worth(value))
        };
        let heading = ("option".to_owned(), if self.wins { "next player" } else { "value" }.to_owned());
        let rows: Vec<(String, String)> =
            [heading].into_iter().chain(wrong.options.iter().map(row)).collect();
        if rows.len() > 1 {
            let (left, right) = (rows.iter().map(|row| row.0.len()).max().unwrap_or(0), rows[0].1.len());
            writeln!(out)?;
            rows.iter()
                .try_for_each(|(option, value)| writeln!(out, "  {option:>left$}  {value:>right$}"))?;
        }
        if wrong.has_more_options { writeln!(out, "  and more") } else { Ok(()) }
    }
}

fn json(wrong: &Counterexample) -> Value {
    let parameters: Map<String, Value> =
        wrong.parameters.iter().map(|(name, value)| (name.clone(), value.to_string().into())).collect();
    json!({
        "holds": false,
        "position": wrong.position.to_string(),
        "parameters": parameters,
        "claimed": wrong.claimed.to_string(),
        "value": wrong.value.as_ref().map(ToString::to_string),
        "reason": wrong.message,
        "options": wrong.options.iter().map(|(parts, value)| json!({"to": parts, "value": value.to_string()})).collect::<Vec<_>>(),
        "all_options": !wrong.has_more_options,
    })
}
