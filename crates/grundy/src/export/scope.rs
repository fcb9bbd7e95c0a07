//! The variables at a place in the exported code, and what is known of them there.

use std::collections::BTreeMap;

use super::code::{Code, meet};
use grundy_core::analysis::{Facts, Interval, conjuncts};
use grundy_core::{Binary, Expr, Meter, Node, Var};

#[derive(Clone)]
pub(super) struct Scope {
    pub(super) variables: BTreeMap<Var, Code>,
    /// What a call of the formula can give.
    pub(super) calls: Interval,
    pub(super) facts: Facts,
}

impl Scope {
    pub(super) fn new(meter: &Meter) -> Scope {
        Scope { variables: BTreeMap::new(), calls: Interval::all(), facts: Facts::new(meter) }
    }

    pub(super) fn bind(&mut self, var: Var, code: Code) {
        if matches!(var, Var::Param(_)) && code.range.at_least(0) {
            self.facts = self.facts.given(&Expr::from(var).binary(Binary::Ge, 0));
        }
        self.variables.insert(var, code);
    }

    /// A local that stands for nothing here. The rules' own are numbered far below it.
    pub(super) fn spare(&self) -> Var {
        Var::Local(usize::MAX / 2 + self.variables.len())
    }

    pub(super) fn assume(&mut self, condition: &Expr, meter: &Meter) {
        self.facts = self.facts.given(condition);
        for conjunct in conjuncts(condition, true) {
            let Node::Binary(op, a, b) = conjunct.node() else { continue };
            match op {
                Binary::Lt => self.order(a, b, 1, meter),
                Binary::Le => self.order(a, b, 0, meter),
                Binary::Gt => self.order(b, a, 1, meter),
                Binary::Ge => self.order(b, a, 0, meter),
                Binary::Eq => [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.order(a, b, 0, meter)),
                _ => {}
            }
        }
    }

    /// Narrows the range of either side that is a variable, since `low + margin <= high`.
    fn order(&mut self, low: &Expr, high: &Expr, margin: i64, meter: &Meter) {
        let of_var = |var| self.variables.get(&var).map_or_else(Interval::all, |code| code.range.clone());
        let [floor, ceiling] = [low, high].map(|side| Interval::of(side, &of_var, meter));
        let bounds = [
            (low, Interval::new(None, ceiling.high.map(|ceiling| ceiling - margin))),
            (high, Interval::new(floor.low.map(|floor| floor + margin), None)),
        ];
        for (side, bound) in bounds {
            if let Node::Var(var) = side.node()
                && let Some(code) = self.variables.get_mut(var)
            {
                code.range = meet(&code.range, &bound);
            }
        }
    }
}
