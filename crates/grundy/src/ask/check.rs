//! Tests a user's own formula.

use indexmap::IndexSet;

use crate::discover::{Cause, Fault, Finding, Setting, Verdict};
use crate::game::Game;
use crate::pattern::attack::Flaw;
use crate::schedule::{self, Instance, Knowledge};
use grundy_core::{
    Argument, Binary, Budget, Claim, Expr, Formula, GO_ON, Int, Law, Meter, Mover, Part, Position, Result,
    Rules, STOP, Status,
};
use grundy_kernels::search::RuleSearch;

/// How many options of a counterexample are shown, and how many parts of each.
const SHOWN_OPTIONS: usize = 20;
const SHOWN_PARTS: usize = 1000;
/// A proved formula with fewer nodes is worth showing beside one that cannot be proved.
const SHOWN_NODES: usize = 60;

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
    /// Tests a formula for the values, on a table and far beyond it, and proves it if it can. It is an error if the
    /// formula, or the rules, fail at a legal position that is tried.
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
        self.check_law(Law::outcomes(Formula::parse(condition, &self.rules)?), budget)
    }

    fn check_law(&self, law: Law, budget: &Budget) -> Result<Check> {
        self.rules.need_tuples("a formula")?;
        let meter = budget.start();
        self.in_normal_play("checking a formula", &meter)?.check_in_normal_play(law, meter)
    }

    fn check_in_normal_play(&self, law: Law, meter: Meter) -> Result<Check> {
        let mut instance = Instance::new(self, &meter)?;
        let law = law.bind(&self.rules, &instance.arguments, &meter);
        let show = |expr: &Expr| self.rules.printer().show(expr);
        let finding = match schedule::check(
            &mut instance,
            &mut Knowledge::new(self.rules.clone(), false),
            &law,
            &meter,
        )? {
            Verdict::Fails(fault) => return self.counterexample(fault, &law, &meter).map(Check::Fails),
            Verdict::Proved(proof) => Finding::Proved(proof),
            Verdict::Stands { mut conjecture, doubt, .. } => {
                conjecture.tests.extend(doubt.map(|why| format!("but {why}")));
                let proved = instance.finding().and_then(|found| found.law().formula());
                if let Some(formula) = proved.filter(|formula| formula.expr.size() < SHOWN_NODES) {
                    conjecture.undecided += &format!(", though `{}` is proved", show(&formula.expr));
                }
                Finding::Conjectured(conjecture)
            }
        };
        let condition = Expr::join(Binary::And, finding.conditions()).as_ref().map(show);
        Ok(Check::Holds {
            status: finding.status(),
            condition,
            reason: finding.reason(),
            explanation: finding.explanation(),
        })
    }

    fn counterexample(&self, fault: Fault, law: &Law, meter: &Meter) -> Result<Counterexample> {
        let (Fault { position, arguments, cause }, is_outcome) = (fault, law.is_outcome());
        let claimed = Claim::new(law, &arguments).value(&position, meter)?;
        let (mut options, mut has_more_options) = (Vec::new(), false);
        let shown = |value: i64| Int::small(if is_outcome { value.min(1) } else { value });
        // The true value if it is certain, or else how the equation fails.
        let truth = match cause {
            Cause::Table(setting) => {
                // In misère play the options are those of the user's rules, where nothing is worth 1.
                let (given, original) = (self.arguments(meter)?, self.rules.misere_of.as_ref());
                let own = original.map(|rules| rules.bind(&given, meter).bind(&setting.arguments, meter));
                let listed = own.as_ref().unwrap_or(&setting.rules);
                has_more_options = first_options(listed, &setting, &position, meter, |parts, value| {
                    let value = if own.is_some() && parts.is_empty() { 1 } else { value };
                    options.push((parts.iter().map(ToString::to_string).collect(), shown(value)));
                })?;
                Ok(shown(setting.table.get(&position).unwrap_or_default()))
            }
            Cause::Prover(failure) if failure.is_earliest => Ok(failure.mex),
            Cause::Prover(failure) if is_outcome => Err(format!(
                "it says the same after {} move",
                if failure.mex.is_zero() { "every" } else { "some" }
            )),
            Cause::Prover(failure) => {
                Err(format!("the mex of what it gives for the options is {}", failure.mex))
            }
            Cause::Attack(flaw) => Err(worded(flaw, is_outcome)?),
        };
        let place = self.rules.describe_with(&position, &arguments);
        let outcome = |value: &Int| if value.is_zero() { "loses" } else { "wins" };
        let message = match (&truth, is_outcome) {
            (Ok(value), false) => {
                format!("wrong at {place}: the value is {value}, the formula gives {claimed}")
            }
            (Ok(value), true) => {
                format!(
                    "wrong at {place}: the first player {}, the condition says {}",
                    outcome(value),
                    outcome(&claimed)
                )
            }
            (Err(why), false) => {
                format!("the mex equation fails at {place}: the formula gives {claimed}, but {why}")
            }
            (Err(why), true) => {
                format!(
                    "the condition fails at {place}: it says that the first player {}, but {why}",
                    outcome(&claimed)
                )
            }
        };
        let given = self.parameters().zip(arguments).filter_map(|(name, argument)| match argument? {
            Argument::Integer(value) => Some((name.to_owned(), value)),
            Argument::Several(_) => None,
        });
        Ok(Counterexample {
            position,
            parameters: given.collect(),
            claimed,
            value: truth.ok(),
            message,
            options,
            has_more_options,
        })
    }
}

/// Visits the first options of a position in a table, with their values, and says whether there are more.
fn first_options(
    listed: &Rules,
    Setting { rules, table, .. }: &Setting,
    position: &Position,
    meter: &Meter,
    mut visit: impl FnMut(&[Part], i64),
) -> Result<bool> {
    let mut options = IndexSet::new();
    let walk = Mover::new(listed, meter).for_each(position, &mut |parts| {
        let is_shown = parts.len() <= SHOWN_PARTS;
        options.extend(is_shown.then(|| Part::canonical(parts)));
        Ok(if options.len() > SHOWN_OPTIONS || !is_shown { STOP } else { GO_ON })
    })?;
    let mut search = RuleSearch::new(rules.clone(), meter)?;
    for parts in options.into_iter().take(SHOWN_OPTIONS) {
        let mut sum = 0;
        for Part { position, .. } in parts.iter().filter(|part| part.copies.is_odd()) {
            sum ^= table.get(position).map_or_else(|| search.value(position, meter).map(i64::from), Ok)?;
        }
        visit(&parts, sum);
    }
    Ok(walk.is_break())
}

/// How the equation fails far out. It is an error if the formula has no value there.
fn worded(flaw: Flaw, is_outcome: bool) -> Result<String> {
    let spelt = |parts: &[Part]| match parts {
        [] => "nothing".to_owned(),
        _ => parts.iter().take(SHOWN_PARTS).map(ToString::to_string).collect::<Vec<_>>().join(" + "),
    };
    Ok(match flaw {
        Flaw::Undefined(error) => return Err(error),
        Flaw::Negative => "no value is negative".to_owned(),
        Flaw::Repeated(parts) if is_outcome => {
            format!("it says the same after the move to {}", spelt(&parts))
        }
        Flaw::Repeated(parts) => format!("it gives the same for the option {}", spelt(&parts)),
        Flaw::Missing(_) if is_outcome => "it says the same after every move".to_owned(),
        Flaw::Missing(value) => format!("it gives {value} for no option"),
    })
}
