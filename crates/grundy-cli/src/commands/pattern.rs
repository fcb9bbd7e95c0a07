//! `grundy pattern`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use grundy::{Game, PatternKind, Periodicity, Status};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::game_arg::{self, GAME_HELP};
use crate::limits::{Limits, Patience};

/// Find the law that the values follow, and prove it if that can be done
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy pattern 'take 1..n/2'
  grundy pattern 'param k; take 1, 2, k'
  grundy pattern 0.16 --timeout 120")]
pub(crate) struct Pattern {
    #[arg(help = GAME_HELP)]
    game: String,
    /// Values such as b=6; a parameter without one stays in the formula
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// Show the argument of the proof, or the tests made and why there is no proof
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Pattern {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let game = game_arg::load_with(&self.game, &self.parameters)?;
        let pattern = self.limits.run(Patience::TenSeconds, |budget| game.pattern(budget))?;
        if self.limits.json {
            writeln!(out, "{}", self.json(&pattern))?;
            return Ok(ExitCode::SUCCESS);
        }
        let call = format!("g({})", game.position_names().join(", "));
        match (&pattern.formula, pattern.kind) {
            (Some(condition), PatternKind::Outcome) => writeln!(out, "wins if {condition}")?,
            (Some(formula), _) => writeln!(out, "{call} = {formula}")?,
            (None, _) => {}
        }
        if let Some(Periodicity { preperiod, period, saltus, .. }) = pattern.periodicity {
            let (n, rise) =
                (&game.position_names()[0], if saltus == 0 { String::new() } else { format!(" + {saltus}") });
            writeln!(out, "period {period}: g({n} + {period}) = {call}{rise} from {n} = {preperiod} on")?;
        }
        verdict(&game, pattern.status, pattern.condition.as_deref(), &pattern.reason, out)?;
        if self.explain {
            explain(&pattern.explanation, out)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn json(&self, pattern: &grundy::Pattern) -> Value {
        let mut fields = json!({
            "kind": pattern.kind.to_string(),
            "status": pattern.status.to_string(),
            "formula": pattern.formula,
            "condition": pattern.condition,
            "reason": pattern.reason,
        });
        if let Some(Periodicity { preperiod, period, saltus, .. }) = pattern.periodicity {
            for (name, number) in [("preperiod", preperiod), ("period", period), ("saltus", saltus as usize)]
            {
                fields[name] = number.to_string().into();
            }
        }
        if self.explain {
            fields["explanation"] = json!(pattern.explanation);
        }
        fields
    }
}

/// "proved for every n: …", or "conjectured: …".
pub(super) fn verdict(
    game: &Game,
    status: Status,
    condition: Option<&str>,
    reason: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let positions = if let [name] = game.position_names() { name } else { "position" };
    let scope = if status.is_certain() { format!(" for every {positions}") } else { String::new() };
    let condition = condition.map_or(String::new(), |condition| format!(" where {condition}"));
    writeln!(out, "{status}{scope}{condition}: {reason}")
}

pub(super) fn explain(sentences: &[String], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out)?;
    sentences.iter().zip(1..).try_for_each(|(sentence, number)| writeln!(out, "{number}. {sentence}"))
}
