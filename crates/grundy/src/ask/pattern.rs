//! The law that a game's values follow.

use super::in_digits;
use crate::checkpoint::{Checkpoint, Keeper};
use crate::discover::Finding;
use crate::game::Game;
use crate::pattern::{shorten, simplify};
use crate::schedule::{self, Instance, Knowledge};
use grundy_core::analysis::Facts;
use grundy_core::law::{PatternKind, Periodicity};
use grundy_core::{
    Binary, Budget, Error, Expr, Formula, Law, MILLISECOND, Meter, Node, Result, Setting, Status, attempt,
};

/// The work of wording a law, whose search may have used all the time. It ends well within a second.
const WORDING: u64 = 300 * MILLISECOND;

/// The law that a game's values follow, from [`Game::pattern`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// What sort of law it is.
    pub kind: PatternKind,
    /// Proved or conjectured.
    pub status: Status,
    /// The value in the formula language, or for [`PatternKind::Outcome`] the condition for a first-player
    /// win. `None` for an automaton, and for a period that is too long to print.
    pub formula: Option<String>,
    /// For [`PatternKind::Automaton`], lines that say how it reads the digits of a position.
    pub description: Vec<String>,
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

fn periodicity(law: &Law, status: Status) -> Option<Periodicity> {
    if let Some(period) = law.period() {
        return Some(period.stated(status));
    }
    // A theorem states `n / l` as a formula, since l can be too large for a list.
    match law.definition()?.expr.node() {
        Node::Binary(Binary::Div, n, by) if *n == Expr::position(0) && !law.is_outcome() => {
            Some(Periodicity::new(0, by.as_const()?.to_usize()?, 1, status))
        }
        _ => None,
    }
}

impl Game {
    /// Finds the law that the values follow, and proves it if it can. Parameters without a value stay in
    /// the formula.
    ///
    /// In misère play the law is that of one position played alone, and no move may split it.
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
        let meter = &budget.start();
        Pattern::of(&self.in_normal_play("a pattern", meter)?, meter)
    }

    /// Like [`Game::pattern`] for a game of one heap, with a table that goes on from `checkpoint` and is saved there.
    /// Every parameter needs a value.
    pub fn pattern_with_checkpoint(
        &self,
        checkpoint: impl Checkpoint + 'static,
        budget: &Budget,
    ) -> Result<Pattern> {
        self.need_one_heap()?;
        if self.rules.misere {
            return Err(Error::input("a checkpoint is for normal play, and this is misère play")
                .with_help(format!("leave out {}", Setting::Checkpoint)));
        }
        let meter = &budget.start();
        let (keeper, table) = Keeper::open(Box::new(checkpoint), self, usize::MAX, meter)?;
        let mut instance = Instance::new(self, meter)?;
        instance.table = Some(table);
        let pattern = Pattern::on(self, &mut instance, meter);
        match &instance.table {
            Some(table) => keeper.close(&table.values, pattern, meter),
            None => pattern,
        }
    }
}

impl Pattern {
    /// Whether it tells only who wins.
    pub fn is_outcome(&self) -> bool {
        self.law.is_outcome()
    }

    pub(crate) fn of(game: &Game, meter: &Meter) -> Result<Pattern> {
        game.rules.need_tuples("a pattern")?;
        Pattern::on(game, &mut Instance::new(game, meter)?, meter)
    }

    fn on(game: &Game, instance: &mut Instance, meter: &Meter) -> Result<Pattern> {
        let mut finding = schedule::law(instance, &mut Knowledge::new(game.rules.clone(), false), meter)?;
        let (Instance { rules, arguments, .. }, meter) = (&*instance, &meter.overtime(WORDING));
        let law = finding.law().bind(&game.rules, arguments, meter);
        let readable: Option<Formula> = match law.period() {
            Some(period) => attempt(shorten(period, meter))?.flatten().map(Into::into),
            None => law.definition().map(|formula| simplify(&formula.expr).into()),
        };
        // A proved law is shown in its readable form only if the proof carries over to that.
        match (&mut finding, readable) {
            (Finding::Proved(proof), Some(formula)) => {
                *proof = proof.restated(rules, &formula, meter).unwrap_or(proof.clone())
            }
            (Finding::Conjectured(found), Some(formula)) => {
                let restated = law.restated(&formula, &Facts::new(meter), meter);
                found.law = restated.unwrap_or_else(|| law.map(&|_| formula.clone()));
            }
            _ => {}
        }
        let bind =
            |condition: &Expr| game.rules.bind_formula(&condition.clone().into(), arguments, meter).expr;
        let conditions: Vec<Expr> =
            finding.conditions().iter().map(bind).filter(|condition| !condition.is(1)).collect();
        let (law, status, names) = (finding.law().clone(), finding.status(), rules.printer());
        let periodicity = periodicity(&law, status).filter(|_| rules.arity() == 1);
        Ok(Pattern {
            kind: if periodicity.is_some_and(|found| found.saltus > 0) {
                PatternKind::ArithmeticPeriodic
            } else {
                law.kind()
            },
            status,
            formula: law.formula().map(|formula| names.show(&formula.expr)),
            description: law.automaton().map_or(Vec::new(), |law| in_digits::describe(law, &rules.names)),
            condition: Expr::join(Binary::And, &conditions).map(|condition| names.show(&condition)),
            reason: finding.reason(),
            explanation: finding.explanation(),
            periodicity,
            law,
            conditions,
        })
    }
}
