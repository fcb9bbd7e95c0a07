//! Tests a user's own formula.

use super::Game;
use super::pattern::explain;
use crate::budget::Budget;
use crate::discover::{self, Fault, Judgement};
use crate::error::Result;
use crate::int::Int;
use crate::lang::Formula;
use crate::law::Law;
use crate::position::Position;
use crate::status::Status;

/// What [`Game::check`] makes of a formula. It holds or it fails, so no other case can come.
#[derive(Clone, Debug)]
pub enum Check {
    /// No counterexample was found.
    #[non_exhaustive]
    Holds {
        /// Proved, or only conjectured.
        status: Status,
        /// A condition on the parameters, if the proof covers only the values for which it holds.
        condition: Option<String>,
        /// Why it holds, or how far it was tested.
        reason: String,
        /// The argument of the proof, or the tests made and why there is no proof, in sentences.
        explanation: Vec<String>,
    },
    /// The formula is wrong.
    Fails(Counterexample),
}

/// A position that refutes a formula. For a win condition, each value here is 1 for a win and 0 for a loss.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// Where the formula is wrong or, if `value` is `None`, where the mex equation fails.
    pub position: Position,
    /// The parameters that had no value, and the values with which the formula fails.
    pub parameters: Vec<(String, Int)>,
    /// What the formula gives.
    pub claimed: Int,
    /// The true value, if it is certain. Otherwise the fault may lie at one of the position's options.
    pub value: Option<Int>,
    /// The finding in one line: "wrong at n = 7: the value is 0, the formula gives 1".
    pub message: String,
    /// The first options of the position, if `value` is from a table: the parts that each leaves, spelt as
    /// on the command line, and its value.
    pub options: Vec<(Vec<String>, Int)>,
    /// Whether there are more options than those.
    pub has_more_options: bool,
}

impl Game {
    /// Tests a formula for the values, on a table and far beyond it, and proves it if it can.
    ///
    /// ```
    /// use grundy::{Budget, Check, Game};
    /// let game = Game::parse("take 1..n/2")?;
    /// let Check::Fails(wrong) = game.check("if n % 2 == 0 then n/2 else (n-1)/4", &Budget::new())? else {
    ///     panic!("the formula is wrong");
    /// };
    /// assert_eq!(wrong.message, "wrong at n = 7: the value is 0, the formula gives 1");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn check(&self, formula: &str, budget: &Budget) -> Result<Check> {
        self.check_law(Law::values(Formula::parse(formula, &self.rules)?), budget)
    }

    /// Like [`Game::check`], for the condition under which the first player wins.
    pub fn check_wins(&self, condition: &str, budget: &Budget) -> Result<Check> {
        self.check_law(Law::Outcome(Formula::parse(condition, &self.rules)?), budget)
    }

    fn check_law(&self, law: Law, budget: &Budget) -> Result<Check> {
        self.need_normal_play("checking a formula")?;
        let meter = budget.start();
        let arguments = self.arguments(&meter)?;
        let law = discover::bind_law(&self.rules, &law, &arguments);
        Ok(match discover::judge_law(self.rules.bind(&arguments), &law, &meter)? {
            Judgement::Proved(proof) => Check::Holds {
                status: Status::Proved,
                condition: crate::lang::Expr::join(crate::lang::Binary::And, proof.conditions())
                    .map(|condition| self.rules.printer().show(&condition)),
                reason: proof.reason().to_owned(),
                explanation: proof.argument().to_vec(),
            },
            Judgement::Stands { tested, undecided } => Check::Holds {
                status: Status::Conjectured,
                condition: None,
                explanation: explain(&tested, &undecided),
                reason: tested,
            },
            Judgement::Fails(fault) => {
                Check::Fails(self.counterexample(fault, matches!(law, Law::Outcome(_))))
            }
        })
    }

    fn counterexample(&self, fault: Fault, is_outcome: bool) -> Counterexample {
        let Fault { position, arguments, claimed, value, why, options, has_more_options } = fault;
        let mut place = self.rules.describe(&position);
        if arguments.iter().any(Option::is_some) {
            place += &format!(" with {}", self.rules.spell_arguments(&arguments));
        }
        let outcome = |value: &Int| if value.is_zero() { "loses" } else { "wins" };
        let message = match (&value, is_outcome) {
            (Some(value), false) => {
                format!("wrong at {place}: the value is {value}, the formula gives {claimed}")
            }
            (Some(value), true) => {
                format!(
                    "wrong at {place}: the first player {}, the condition says {}",
                    outcome(value),
                    outcome(&claimed)
                )
            }
            (None, false) => {
                format!("the mex equation fails at {place}: the formula gives {claimed}, but {why}")
            }
            (None, true) => format!(
                "the condition fails at {place}: it says that the first player {}, but {why}",
                outcome(&claimed)
            ),
        };
        let given = self.parameters().zip(arguments).filter_map(|(name, argument)| match argument? {
            crate::eval::Argument::Integer(value) => Some((name.to_owned(), value)),
            crate::eval::Argument::Several(_) => None,
        });
        let options = options
            .into_iter()
            .map(|(parts, value)| (parts.iter().map(ToString::to_string).collect(), value))
            .collect();
        Counterexample {
            position,
            parameters: given.collect(),
            claimed,
            value,
            message,
            options,
            has_more_options,
        }
    }
}
