//! Rules that are valid, but may not say what was meant.

use super::Game;
use grundy_core::error::Diagnostic;
use grundy_core::{Budget, GO_ON, MILLISECOND, Meter, Mover, Part, Result, Rules, STOP};
use grundy_kernels::table::Grid;

/// Warnings take no budget and come before every question, so the look for them must not be noticed.
const LOOKING: u64 = MILLISECOND;

impl Game {
    /// What in the rules is easily misread. Show these to whoever wrote them.
    ///
    /// ```
    /// let game = grundy::Game::parse("take k for k in 1..n if k < n/2")?;
    /// assert!(game.warnings()[0].help().unwrap().contains("2*k < n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.rules.warnings.clone();
        if self.rules.splits() && self.rules.has_tuples() {
            let meter = Budget::new().start().slice(LOOKING);
            // Errors are for the question itself to report, and any small value will do for a symbolic parameter.
            let arguments = self.arguments(&meter).unwrap_or_else(|_| self.given.to_vec());
            let small = self.rules.params.iter().map(|param| param.of_type.is_number().then(|| 3.into()));
            let arguments: Vec<_> =
                arguments.into_iter().zip(small).map(|(given, small)| given.or(small)).collect();
            let rules = self.rules.bind(&arguments, &meter).with_hot();
            warnings.extend(dropped_split(&rules, &meter).ok().flatten());
        }
        warnings
    }
}

/// Looks among the small positions for a split that is no move only because some of its parts are illegal.
fn dropped_split(rules: &Rules, meter: &Meter) -> Result<Option<Diagnostic>> {
    let (mover, mut warning) = (Mover::new(rules, meter), None);
    let grid = Grid { sides: vec![if rules.arity() == 2 { 8 } else { 4 }; rules.arity() - 1] };
    for position in (0..256).map(|index| grid.position(index)) {
        if !mover.is_legal(&position)? {
            continue;
        }
        let walk = mover.for_each_candidate(&position, &rules.rules, &mut |rule, _, parts| {
            let legal = parts.iter().map(|part| mover.is_legal(&part.position)).collect::<Result<Vec<_>>>()?;
            let Some(illegal) = legal.iter().position(|legal| !legal).filter(|_| legal.contains(&true)) else {
                return Ok(GO_ON);
            };
            let spelt = |part: &Part| if rules.arity() == 1 { part.position.to_string() } else { format!("({})", part.position) };
            let message = format!(
                "at {}, the split [{}] is not a move, because {} is not a legal position",
                rules.describe(&position),
                parts.iter().take(8).map(spelt).collect::<Vec<_>>().join(", "),
                spelt(&parts[illegal])
            );
            let help = "if that part should be empty, write `max(0, …)`; if the split is no move, narrow the loop to say so";
            warning = Some(Diagnostic::new(message).with_help(help).pointing(rule.span, &rules.text));
            Ok(STOP)
        })?;
        if walk.is_break() {
            break;
        }
    }
    Ok(warning)
}
