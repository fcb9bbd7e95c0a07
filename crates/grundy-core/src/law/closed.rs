//! A law that is one formula: for the value, or for who wins.

use super::{Code, Form, Law, PatternKind, Sense};
use crate::analysis::{Facts, is_same};
use crate::eval::Calls;
use crate::{Binary, Expr, Formula, Int, Meter, Node, Result, Scope};

#[derive(Debug)]
struct Closed {
    kind: PatternKind,
    formula: Formula,
    /// The same, in the form that is quickest to evaluate.
    quick: Formula,
}

impl Law {
    /// The law that the value is `formula`.
    pub fn values(formula: impl Into<Formula>) -> Law {
        let formula = formula.into();
        Law::of_kind(
            if formula.is_recursive() { PatternKind::Recurrence } else { PatternKind::Formula },
            formula,
        )
    }

    /// The law that the player to move wins exactly where `formula` is not 0.
    pub fn outcomes(formula: impl Into<Formula>) -> Law {
        Law::of_kind(PatternKind::Outcome, formula)
    }

    pub fn of_kind(kind: PatternKind, formula: impl Into<Formula>) -> Law {
        let formula = formula.into();
        let quick = with_tail_calls(&formula.expr).filter(|_| kind == PatternKind::Outcome);
        Closed {
            kind,
            quick: Formula { expr: quick.unwrap_or(formula.expr.clone()), ..formula.clone() },
            formula,
        }
        .into()
    }
}

/// A condition with `g(…)` for each last `g(…) != 0`, if those are all its calls. It holds at the same positions.
fn with_tail_calls(condition: &Expr) -> Option<Expr> {
    let is_plain = |expr: &Expr| !expr.any(&|node| matches!(node, Node::Recur(_)));
    match condition.node() {
        _ if is_plain(condition) => Some(condition.clone()),
        Node::If(test, then, otherwise) if is_plain(test) => Some(condition.with_node(Node::If(
            test.clone(),
            with_tail_calls(then)?,
            with_tail_calls(otherwise)?,
        ))),
        Node::Binary(Binary::Ne, call, zero) if zero.is(0) => with_tail_calls(call),
        Node::Recur(position) => position.iter().all(is_plain).then(|| condition.clone()),
        _ => None,
    }
}

impl Form for Closed {
    fn kind(&self) -> PatternKind {
        self.kind
    }

    fn definition(&self) -> Option<Formula> {
        Some(self.formula.clone())
    }

    fn map(&self, change: &dyn Fn(&Formula) -> Formula) -> Law {
        Law::of_kind(self.kind, change(&self.formula))
    }

    fn restated(&self, formula: &Formula, facts: &Facts, _: &Meter) -> Option<Law> {
        is_same(&self.formula.expr, &formula.expr, facts).then(|| self.map(&|_| formula.clone()))
    }

    fn value(&self, scope: Scope, calls: &mut Calls) -> Result<Int> {
        let value = calls.value(&self.quick, scope.arguments, scope.position, scope.meter)?;
        Ok(if self.kind == PatternKind::Outcome { i64::from(!value.is_zero()).into() } else { value })
    }

    fn code(&self) -> Code<'_> {
        let sense = if self.kind == PatternKind::Outcome { Sense::Outcome } else { Sense::Value };
        Code::Formula(self.quick.expr.clone(), sense)
    }
}
