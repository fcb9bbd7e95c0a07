//! Laws: claims about the value of every position. Finders propose them, and `proof` judges them.

mod maximum;
mod period;
mod repeats;

pub(crate) use maximum::MaximumNim;
pub(crate) use period::Period;
pub use period::Periodicity;
pub(crate) use repeats::repeats;

use crate::lang::Formula;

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
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Law {
    /// The value of each legal position.
    Values {
        kind: PatternKind,
        formula: Formula,
        /// The same function in a form that is quicker to evaluate, but harder to read.
        quick: Option<Formula>,
    },
    /// A formula that is non-zero exactly where the player to move wins.
    Outcome(Formula),
    /// The value of each heap, in a game of one number whose parameters are bound.
    Periodic(Period),
}

impl Law {
    /// The law that the value is `formula`.
    pub(crate) fn values(formula: impl Into<Formula>) -> Law {
        let formula = formula.into();
        let kind = if formula.is_recursive() { PatternKind::Recurrence } else { PatternKind::Formula };
        Law::Values { kind, formula, quick: None }
    }

    pub(crate) fn kind(&self) -> PatternKind {
        match self {
            Law::Values { kind, .. } => *kind,
            Law::Outcome(_) => PatternKind::Outcome,
            Law::Periodic(period) if period.saltus == 0 => PatternKind::Periodic,
            Law::Periodic(_) => PatternKind::ArithmeticPeriodic,
        }
    }

    /// The formula to show, unless it would be too long.
    pub(crate) fn formula(&self) -> Option<Formula> {
        match self {
            Law::Values { formula, .. } | Law::Outcome(formula) => Some(formula.clone()),
            Law::Periodic(period) => period.formula(),
        }
    }
}
