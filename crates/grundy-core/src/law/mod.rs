//! Laws: claims about the value of every position. Finders propose them, and `proof` judges them.
//!
//! A law answers for itself. A new sort is one file that implements [`Form`].

mod automaton;
mod closed;
mod invert;
mod maximum;
mod period;
mod repeats;

pub use automaton::Automaton;
pub use invert::Query;
pub use maximum::{MaximumLaw, MaximumNim};
pub use period::Periodicity;
pub use period::{Period, look_up};
pub use repeats::repeats;

use std::cell::Cell;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::analysis::{Facts, Interval};
use crate::eval::{Calls, Flow};
use crate::{Argument, Expr, Formula, Int, Meter, Part, Result, Rules, Scope, excuse};

/// The sort of law that a game's values follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatternKind {
    /// The values repeat, after a while.
    Periodic,
    /// The values repeat with a constant added, after a while.
    ArithmeticPeriodic,
    /// A formula that calls itself.
    Recurrence,
    /// The values are constant on growing intervals.
    Steps,
    /// A closed expression.
    Formula,
    /// Only who wins is known: the formula is the condition for a first-player win.
    Outcome,
    /// A finite automaton on the digits of the position gives the value, or else only who wins. There is no formula.
    Automaton,
}

impl std::fmt::Display for PatternKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            PatternKind::Periodic => "periodic",
            PatternKind::ArithmeticPeriodic => "arithmetic-periodic",
            PatternKind::Recurrence => "recurrence",
            PatternKind::Steps => "steps",
            PatternKind::Formula => "formula",
            PatternKind::Outcome => "outcome",
            PatternKind::Automaton => "automaton",
        })
    }
}

/// What each sort of law must answer. A `scope` holds the position, and the values of the parameters that the law mentions.
pub trait Form: std::fmt::Debug + Send + Sync + RefUnwindSafe {
    fn kind(&self) -> PatternKind;

    /// Whether it tells only who wins.
    fn is_outcome(&self) -> bool {
        self.kind() == PatternKind::Outcome
    }

    /// The formula that a prover judges, unless it is to judge an [automaton](Form::automaton).
    fn definition(&self) -> Option<Formula>;

    fn automaton(&self) -> Option<&Automaton> {
        None
    }

    /// The formula to show, unless it would be too long.
    fn formula(&self) -> Option<Formula> {
        self.definition()
    }

    /// The same law with each of its formulas changed.
    fn map(&self, change: &dyn Fn(&Formula) -> Formula) -> Law;

    /// The same law shown as `formula`, if that is sure to be the same function where `facts` hold.
    fn restated(&self, formula: &Formula, facts: &Facts, meter: &Meter) -> Option<Law>;

    /// The value of a legal position; for a law of outcomes, 1 for a win and 0 for a loss.
    fn value(&self, scope: Scope, calls: &mut Calls) -> Result<Int>;

    /// Bounds on the values of some positions. It may put in `modulus` one whose residue classes it could bound better.
    fn bounds(&self, positions: &[Interval], scope: Scope, modulus: &Cell<Option<i64>>) -> Result<Interval> {
        self.definition()
            .map_or(Ok(Interval::all()), |formula| invert::bounds(&formula, positions, scope, modulus))
    }

    /// Visits the options that have the wanted value, some of them twice. It goes on only if there are no more.
    fn options_with(&self, query: Query, visit: &mut dyn FnMut(&[Part]) -> Result<Flow>) -> Result<Flow> {
        invert::by_bisection(self, query, visit)
    }

    /// What exported code is to compute.
    fn code(&self) -> Code<'_>;

    /// The list of repeating values, if the law is one.
    fn period(&self) -> Option<&Period> {
        None
    }
}

/// What exported code computes, in no language.
pub enum Code<'l> {
    Formula(Expr, Sense),
    MaximumNim(&'l MaximumNim),
    Automaton(&'l Automaton),
}

/// What a formula in exported code gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    Value,
    /// A value, by calls that are known to go to smaller natural numbers.
    Descent,
    /// Whether the player to move wins.
    Outcome,
}

/// A law of any sort. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Law(Arc<dyn Form>);

impl<F: Form + 'static> From<F> for Law {
    fn from(form: F) -> Law {
        Law(Arc::new(form))
    }
}

impl std::ops::Deref for Law {
    type Target = dyn Form;

    fn deref(&self) -> &(dyn Form + 'static) {
        &*self.0
    }
}

impl Law {
    /// The same law with values in place of the parameters of `rules`.
    pub fn bind(&self, rules: &Rules, arguments: &[Option<Argument>], meter: &Meter) -> Law {
        self.map(&|formula| rules.bind_formula(formula, arguments, meter))
    }
}

/// What a law says of one position after another. It remembers the calls of `g` that it needed.
pub struct Claim<'l> {
    law: &'l Law,
    arguments: &'l [Option<Argument>],
    calls: Calls,
}

impl<'l> Claim<'l> {
    pub fn new(law: &'l Law, arguments: &'l [Option<Argument>]) -> Self {
        Claim { law, arguments, calls: Calls::default() }
    }

    #[inline]
    pub fn value(&mut self, position: &[Int], meter: &Meter) -> Result<Int> {
        self.law.value(Scope::new(position, self.arguments, meter), &mut self.calls)
    }

    /// `None` where the formula is at fault.
    pub fn try_value(&mut self, position: &[Int], meter: &Meter) -> Result<Option<Int>> {
        excuse(self.value(position, meter))
    }
}
