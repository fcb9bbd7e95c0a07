//! The law that a game's values follow.

use super::Game;
use crate::budget::{Budget, Meter};
use crate::discover::{Discoverer, Finding, bind_law};
use crate::error::{Error, Result};
use crate::eval::Argument;
use crate::lang::{Binary, Expr, Formula, Node, Rules};
use crate::law::{Law, PatternKind, Periodicity};
use crate::pattern::{shorten, simplify};
use crate::status::Status;

/// The law that a game's values follow, from [`Game::pattern`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// What sort of law it is.
    pub kind: PatternKind,
    /// Proved or conjectured.
    pub status: Status,
    /// The value in the formula language, or for [`PatternKind::Outcome`] the condition for a first-player
    /// win. `None` only for a period that is too long to print.
    pub formula: Option<String>,
    /// A condition on the parameters or the position, if the law is claimed only where it holds.
    pub condition: Option<String>,
    /// Why a proved law holds, or how far a conjecture was tested.
    pub reason: String,
    /// The argument of the proof, or the tests made and why there is no proof, in sentences.
    pub explanation: Vec<String>,
    /// How the values repeat, for the periodic kinds.
    pub periodicity: Option<Periodicity>,
    /// It mentions only the parameters that have no value.
    pub(crate) law: Law,
    pub(crate) conditions: Vec<Expr>,
}

impl Periodicity {
    fn of_law(law: &Law, status: Status) -> Option<Periodicity> {
        match law {
            Law::Periodic(found) => Some(found.stated(status)),
            // A theorem states `n / l` as a formula, since l can be too large for a list.
            Law::Values { formula, .. } => match formula.expr.node() {
                Node::Binary(Binary::Div, n, by) if *n == Expr::position(0) => {
                    Some(Periodicity { preperiod: 0, period: by.as_const()?.to_usize()?, saltus: 1, status })
                }
                _ => None,
            },
            Law::Outcome(_) => None,
        }
    }
}

impl Game {
    /// Finds the law that the values follow, and proves it if it can. Parameters without a value stay in
    /// the formula.
    ///
    /// With no law, the error is of kind [`NoAnswer`](crate::ErrorKind::NoAnswer) and says what was tried.
    /// Where a longer table could still prove a period, as for an octal game, the table grows until the
    /// budget ends, so give it a timeout.
    ///
    /// ```
    /// use grundy::{Budget, Game, Status};
    /// let pattern = Game::parse("take 1..n/2")?.pattern(&Budget::new())?;
    /// assert_eq!(pattern.formula.unwrap(), "if n % 2 == 0 then n / 2 else g(n / 2)");
    /// assert_eq!(pattern.status, Status::Proved);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn pattern(&self, budget: &Budget) -> Result<Pattern> {
        self.need_normal_play("a pattern")?;
        let meter = budget.start();
        let arguments = self.arguments(&meter)?;
        let finding = Discoverer::new(self.rules.clone()).patient().find(&arguments, &[], &meter)?;
        // The search may have used all the time, and wording its result takes a moment more.
        Pattern::of(finding, &self.rules, &arguments, &Budget::new().start())
    }
}

impl Pattern {
    /// Words a finding. It is an error if nothing was found.
    pub(crate) fn of(
        finding: Finding,
        rules: &Rules,
        arguments: &[Option<Argument>],
        meter: &Meter,
    ) -> Result<Pattern> {
        let (status, law, conditions, reason, explanation) = match finding {
            Finding::Proved(proof) => (
                Status::Proved,
                proof.law().clone(),
                proof.conditions().to_vec(),
                proof.reason().to_owned(),
                proof.argument().to_vec(),
            ),
            Finding::Conjectured(found) => {
                let explanation = explain(&found.tested, &found.undecided);
                (Status::Conjectured, found.law, found.conditions, found.tested, explanation)
            }
            Finding::Nothing(seen) => {
                let help = "`table` and `plot` show the values, and `check` tests a formula of your own";
                return Err(Error::no_answer(format!("no pattern found: {seen}")).with_help(help));
            }
        };
        let law = match bind_law(rules, &law, arguments) {
            Law::Periodic(period) => Law::Periodic(shorten(&period, meter)?),
            Law::Values { kind, formula, quick } => {
                Law::Values { kind, formula: simplify(&formula.expr).into(), quick }
            }
            Law::Outcome(formula) => Law::Outcome(simplify(&formula.expr).into()),
        };
        let bind = |condition: &Expr| rules.bind_formula(&Formula::from(condition.clone()), arguments).expr;
        let conditions: Vec<Expr> =
            conditions.iter().map(bind).filter(|condition| !condition.is(1)).collect();
        let (names, periodicity) =
            (rules.printer(), Periodicity::of_law(&law, status).filter(|_| rules.arity() == 1));
        Ok(Pattern {
            kind: if periodicity.is_some_and(|found| found.saltus > 0) {
                PatternKind::ArithmeticPeriodic
            } else {
                law.kind()
            },
            status,
            formula: law.formula().map(|formula| names.show(&formula.expr)),
            condition: Expr::join(Binary::And, &conditions).map(|condition| names.show(&condition)),
            reason,
            explanation,
            periodicity,
            law,
            conditions,
        })
    }
}

/// A sentence for each test of a law, and one on why it is not proved.
pub(super) fn explain(tested: &str, undecided: &str) -> Vec<String> {
    let sentence = |clause: &str| {
        let mut letters = clause.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
    };
    tested.split("; ").map(sentence).chain([format!("It is not proved: {undecided}.")]).collect()
}
