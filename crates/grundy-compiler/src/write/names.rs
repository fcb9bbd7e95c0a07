//! What the variables of a rule stand for while its program is written.

use super::Value;
use crate::op::Bounds;
use grundy_core::{Clause, Collection, Expr, Node, Var};

/// A list in the data: its length, and then its entries, each a number or the place of a list.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) place: Value,
    /// Of every number in it, however deep.
    pub(super) bounds: Bounds,
    /// The longest of the lists in it, and of itself.
    pub(super) longest: i64,
    /// Whether every list of numbers in it ascends.
    pub(super) ascends: bool,
}

/// A run of numbers or characters, in a slot or in the data.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: Value,
    pub(super) len: Value,
    pub(super) kind: Collection,
    pub(super) bounds: Bounds,
    /// How many loops are around the steps that fill its slot. `None` in the data.
    pub(super) made_at: Option<usize>,
}

impl Span {
    /// The kind of some of its items, or of all in another order.
    pub(super) fn kind_in_order(self) -> Collection {
        if self.kind == Collection::Text { Collection::Text } else { Collection::List }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Number(Value),
    List(Held),
    Span(Span),
}

impl Meaning {
    pub(super) fn number(self) -> Option<Value> {
        if let Meaning::Number(value) = self { Some(value) } else { None }
    }

    /// A value that changes in the same loops.
    pub(super) fn operand(self) -> Value {
        match self {
            Meaning::Number(value) => value,
            Meaning::List(list) => list.place,
            Meaning::Span(Span { start, len, made_at, .. }) => {
                Value { level: start.level.max(len.level).max(made_at.unwrap_or(0)), ..start }
            }
        }
    }
}

/// What the variables stand for, the innermost last.
#[derive(Clone, Default)]
pub(crate) struct Names(Vec<(Var, Meaning)>);

impl Names {
    pub(crate) fn at(position: &[Value]) -> Names {
        Names::of(position.iter().copied().map(Meaning::Number))
    }

    pub(super) fn of(position: impl IntoIterator<Item = Meaning>) -> Names {
        Names((0..).map(Var::Position).zip(position).collect())
    }

    pub(crate) fn with_number(mut self, var: Var, value: Value) -> Names {
        self.0.push((var, Meaning::Number(value)));
        self
    }

    pub(super) fn with(&self, local: usize, meaning: Meaning) -> Names {
        Names(self.0.iter().copied().chain([(Var::Local(local), meaning)]).collect())
    }

    pub(super) fn get(&self, var: Var) -> Option<Meaning> {
        self.0.iter().rfind(|name| name.0 == var).map(|name| name.1)
    }

    pub(super) fn number(&self, var: Var) -> Option<Value> {
        self.get(var)?.number()
    }

    /// The variables that these expressions read and do not bind, unless one of them has no meaning here.
    pub(super) fn free(&self, for_each: impl FnOnce(&mut dyn FnMut(&Expr))) -> Option<Vec<(Var, Meaning)>> {
        let (mut read, mut bound) = (Vec::new(), Vec::new());
        for_each(&mut |expr| {
            expr.walk(&mut |part| match part.node() {
                Node::Var(var) if !read.contains(var) => read.push(*var),
                Node::Comprehension(list) => {
                    bound.extend(list.clauses.iter().filter_map(Clause::local).map(Var::Local))
                }
                _ => {}
            });
        });
        // A name that is bound both outside and inside could be either.
        bound.iter().all(|&var| self.get(var).is_none()).then_some(())?;
        read.into_iter().filter(|var| !bound.contains(var)).map(|var| Some((var, self.get(var)?))).collect()
    }
}

/// The values of free variables that are all numbers, and the change that makes those the numbers of a position.
pub(super) fn as_arguments(free: Vec<(Var, Meaning)>) -> Option<(Vec<Value>, impl Fn(&Expr) -> Expr)> {
    let arguments = free.iter().map(|name| name.1.number()).collect::<Option<_>>()?;
    let place = move |var| free.iter().position(|name| name.0 == var).map(Expr::position);
    Some((arguments, move |expr: &Expr| expr.substitute(&place)))
}
