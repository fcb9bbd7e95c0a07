//! The variables at a place in the exported code, and what is known of them there.

use std::collections::BTreeMap;

use super::code::{Code, meet};
use grundy_core::analysis::{Facts, Interval, conjuncts};
use grundy_core::budget::Meter;
use grundy_core::lang::{Binary, Expr, Node, Var};

#[derive(Clone)]
pub(super) struct Scope {
    pub(super) numbers: BTreeMap<Var, Code>,
    /// The names of the set and list parameters.
    pub(super) lists: BTreeMap<usize, String>,
    /// What a call of the formula can give.
    pub(super) calls: Interval,
    pub(super) facts: Facts,
}

impl Scope {
    pub(super) fn new(meter: &Meter) -> Scope {
        let (numbers, lists) = Default::default();
        Scope { numbers, lists, calls: Interval::all(), facts: Facts::new(meter) }
    }

    pub(super) fn with(&self, var: Var, code: Code) -> Scope {
        let mut scope = self.clone();
        if matches!(var, Var::Param(_)) && code.range.at_least(0) {
            scope.facts = scope.facts.given(&Expr::from(var).binary(Binary::Ge, 0));
        }
        scope.numbers.insert(var, code);
        scope
    }

    /// A local that stands for nothing here. The rules' own are numbered far below it.
    pub(super) fn spare(&self) -> Var {
        Var::Local(usize::MAX / 2 + self.numbers.len())
    }

    /// The same place, where `condition` holds.
    pub(super) fn given(&self, condition: &Expr, meter: &Meter) -> Scope {
        let mut scope = Scope { facts: self.facts.given(condition), ..self.clone() };
        for conjunct in conjuncts(condition, true) {
            let Node::Binary(op, a, b) = conjunct.node() else { continue };
            match op {
                Binary::Lt => scope.order(a, b, 1, meter),
                Binary::Le => scope.order(a, b, 0, meter),
                Binary::Gt => scope.order(b, a, 1, meter),
                Binary::Ge => scope.order(b, a, 0, meter),
                Binary::Eq => [(a, b), (b, a)].into_iter().for_each(|(a, b)| scope.order(a, b, 0, meter)),
                _ => {}
            }
        }
        scope
    }

    pub(super) fn given_all(&self, conditions: &[Expr], meter: &Meter) -> Scope {
        conditions.iter().fold(self.clone(), |scope, condition| scope.given(condition, meter))
    }

    /// Narrows the range of either side that is a variable, since `low + margin <= high`.
    fn order(&mut self, low: &Expr, high: &Expr, margin: i64, meter: &Meter) {
        let of_var = |var| self.numbers.get(&var).map_or_else(Interval::all, |code| code.range.clone());
        let [floor, ceiling] = [low, high].map(|side| Interval::of(side, &of_var, meter));
        let bounds = [
            (low, Interval::new(None, ceiling.high.map(|ceiling| ceiling - margin))),
            (high, Interval::new(floor.low.map(|floor| floor + margin), None)),
        ];
        for (side, bound) in bounds {
            if let Node::Var(var) = side.node()
                && let Some(code) = self.numbers.get_mut(var)
            {
                code.range = meet(&code.range, &bound);
            }
        }
    }
}
