//! `grundy solve`

mod explain;
pub(super) mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Args};
use grundy::{Component, Evaluation, Int, Move, Solution, Status, Sum, Winner};
use serde_json::json;

use crate::failure::{self, Result};
use crate::limits::{Limits, Patience};
use crate::sum_args::SumArgs;

/// Name the winner of a position, or of a sum of games, and a winning move
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy solve 'take 1..n/2' 10 11 1e18
  grundy solve osho b=6 11 b=3 2 + wythoff 3,5 + kayles 7:3
  grundy solve --graph moves.txt a c c")]
pub(crate) struct Solve {
    /// List every winning move
    #[arg(long)]
    all_moves: bool,
    /// Show the options, the mex and the xor behind the answer
    #[arg(long)]
    explain: bool,
    /// Spend the whole budget on a computed or proved answer, and give no conjecture
    #[arg(long)]
    certain: bool,
    #[command(flatten)]
    sum: SumArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Solve {
    pub(crate) fn run(self, matches: &ArgMatches, out: &mut dyn Write) -> Result {
        let sum = self.sum.sum(matches, &self.limits.budget(Patience::TenSeconds))?;
        let sum = sum.all_moves(self.all_moves).explain(self.explain).certain(self.certain);
        let solution = self.limits.run(Patience::TenSeconds, |budget| sum.solve(budget))?;
        if self.limits.verbose {
            sum.components()
                .iter()
                .zip(&solution.components)
                .for_each(|(c, own)| failure::note(format!("{c} is {}: {}", own.status, own.method())));
        }
        if let Some(cause) = &solution.shortfall {
            failure::note(if solution.moves.is_empty() {
                format!("no winning move was found: {cause}")
            } else {
                format!("more moves may win: {cause}")
            });
        }
        if self.limits.json {
            writeln!(out, "{}", self.json(&sum, &solution))?;
            return Ok(ExitCode::SUCCESS);
        }
        self.headline(&sum, &solution, out)?;
        values(&sum, &solution, out)?;
        if self.explain {
            explain::write(&sum, &solution, out)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn headline(&self, sum: &Sum, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
        let verdict = words::verdict(solution, "The first player wins", "The second player wins");
        match &solution.moves[..] {
            [] if solution.winner == Winner::Second || solution.shortfall.is_some() => {
                writeln!(out, "{verdict}.")
            }
            [] => writeln!(out, "{verdict}, having no move."),
            [made, ..] if !self.all_moves => writeln!(out, "{verdict}: {}.", words::describe(sum, made)),
            moves => {
                let (count, at_least) =
                    (count_moves(sum, solution), if solution.shortfall.is_some() { "at least " } else { "" });
                writeln!(
                    out,
                    "{verdict}, by {at_least}{count} {}:",
                    if count == 1 { "move" } else { "moves" }
                )?;
                moves.iter().try_for_each(|made| writeln!(out, "  {}", words::describe(sum, made)))?;
                if moves.len() > 1
                    && solution.winner == Winner::First
                    && sum.components().iter().any(|c| c.game().is_none())
                {
                    failure::note(
                        "where play can go round, only the first move is sure to bring the win nearer",
                    );
                }
                Ok(())
            }
        }
    }

    fn json(&self, sum: &Sum, solution: &Solution) -> serde_json::Value {
        let parts = |made: &Move| made.to.iter().map(Component::to_string).collect::<Vec<_>>();
        let component = |(component, own): (&Component, &Evaluation)| {
            let mut fields = json!({
                "position": component.to_string(),
                "value": own.value.as_ref().map(ToString::to_string),
                "copies": component.copies().to_string(),
                "status": own.status.to_string(),
                "reason": own.reason(),
            });
            if self.explain {
                fields["options"] = own.options.iter().map(|(made, value)| json!({"to": parts(made), "value": value.as_ref().map(ToString::to_string)})).collect();
                fields["all_options"] = own.lists_all_options.into();
            }
            fields
        };
        let mut fields = json!({
            "winner": solution.winner.to_string(),
            "value": solution.value.as_ref().map(ToString::to_string),
            "status": solution.status.to_string(),
            "components": sum.components().iter().zip(&solution.components).map(component).collect::<Vec<_>>(),
            "moves": solution.moves.iter().map(|made| json!({"component": made.component, "to": parts(made)})).collect::<Vec<_>>(),
        });
        if self.all_moves {
            fields["move_count"] =
                solution.shortfall.is_none().then(|| count_moves(sum, solution).to_string()).into();
        }
        fields
    }
}

fn count_moves(sum: &Sum, solution: &Solution) -> Int {
    solution
        .moves
        .iter()
        .fold(Int::default(), |count, made| count + sum.components()[made.component].copies())
}

fn values(sum: &Sum, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = vec![words::headings(sum).map(str::to_owned)];
    for (index, (component, own)) in sum.components().iter().zip(&solution.components).enumerate() {
        rows.push([(index + 1).to_string(), words::name(component), words::value(own.value.as_ref())]);
    }
    let total = solution.value.as_ref().map_or_else(
        || if solution.components.iter().any(|own| own.value.is_none()) { "not 0" } else { "inf" }.to_owned(),
        ToString::to_string,
    );
    rows.push([String::new(), (if solution.is_misere { "misère" } else { "xor" }).to_owned(), total]);
    let [a, b, c] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for [index, place, value] in &rows {
        write!(out, "\n  {index:>a$}  {place:>b$}  {value:>c$}")?;
    }
    writeln!(out, "  {}", solution.status)?;
    let mut evidence: Vec<(Status, &str)> =
        solution.components.iter().map(|own| (own.status, own.reason())).collect();
    evidence.retain(|evidence| evidence.0 != Status::Computed);
    evidence.sort_unstable();
    evidence.dedup();
    evidence.iter().enumerate().try_for_each(|(index, (status, reason))| {
        writeln!(out, "{}{status}: {reason}", if index == 0 { "\n" } else { "" })
    })
}
