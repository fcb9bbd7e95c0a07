//! Rules that are valid, but may not say what was meant.

use super::Game;
use grundy_core::analysis::Facts;
use grundy_core::error::Diagnostic;
use grundy_core::{
    Binary, Budget, Clause, Expr, GO_ON, MILLISECOND, Meter, Mover, Part, Result, Rule, Rules, STOP, Set, Var,
};
use grundy_kernels::table::Grid;

/// Warnings take no budget and come before every question, so the look for them must not be noticed.
const LOOKING: u64 = MILLISECOND;
/// Rules with more nodes take longer to analyse than to try.
const MOST_ANALYSED: usize = 400;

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
            if !leaves_legal_parts(&rules, &meter) {
                warnings.extend(dropped_split(&rules, &meter).ok().flatten());
            }
        }
        warnings
    }
}

/// Whether the loops and guards of each split keep its parts legal.
fn leaves_legal_parts(rules: &Rules, meter: &Meter) -> bool {
    let given = |facts: Facts, clause: &Clause| match clause {
        Clause::If(condition) => facts.given(condition),
        Clause::For(local, Set::Range { low, high: Some(high), .. }) => {
            let turn = Expr::from(Var::Local(*local));
            facts.given_all(&[low.clone().binary(Binary::Le, &turn), turn.binary(Binary::Le, high)])
        }
        _ => facts,
    };
    let is_safe = |rule: &Rule| {
        matches!(&rule.parts[..], [only] if only.clauses.is_empty())
            || rule.parts.iter().all(|part| {
                let facts = rule.clauses.iter().chain(&part.clauses).fold(Facts::new(meter), given);
                part.position.iter().all(|number| facts.at_least(number, 0))
            })
    };
    let mut size = 0;
    rules.for_each_expr(&mut |expr| size += expr.size());
    rules.requires.is_empty()
        && rules.is_numeric()
        && size <= MOST_ANALYSED
        && rules.rules.iter().all(is_safe)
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
