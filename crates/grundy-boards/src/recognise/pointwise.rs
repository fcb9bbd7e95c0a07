//! Sets that treat each element by itself.
//!
//! A set is *pointwise* if only whether x is in the position decides whether x is in it. Its values at the whole
//! board and at the empty one then give its value at every position.

use grundy_core::lang::{Comprehension, Function};
use grundy_core::{Clause, Expr, Node, Set, Type, Var};

/// Whether it does not read the position.
pub(super) fn is_free(expr: &Expr) -> bool {
    !expr.reads_position()
}

pub(super) fn is_position(expr: &Expr) -> bool {
    *expr.node() == Node::Var(Var::Position(0))
}

fn is_pointwise(expr: &Expr) -> bool {
    match expr.node() {
        _ if is_free(expr) || is_position(expr) => true,
        Node::Set(set) => is_pointwise_set(set),
        Node::If(condition, a, b) => is_free(condition) && is_pointwise(a) && is_pointwise(b),
        Node::Call(Function::Union | Function::Intersection | Function::Set, sets) => {
            sets.iter().all(is_pointwise)
        }
        Node::Comprehension(list) => is_filter(list),
        _ => false,
    }
}

/// The same for the set of a list's entries.
pub(super) fn is_pointwise_set(set: &Set) -> bool {
    match set {
        Set::Of(expr) => is_pointwise(expr),
        Set::Upto(set, bound) => is_pointwise_set(set) && is_free(bound),
        Set::Except(a, b) => is_pointwise_set(a) && is_pointwise_set(b),
        _ => set.all(&is_free),
    }
}

/// Whether it is pointwise and has no repeats, so that its members can be counted.
pub(super) fn is_countable(expr: &Expr) -> bool {
    *expr.of_type() == Type::Set && is_pointwise(expr)
}

/// `[x for x in SET if …]`, whose other clauses ask the position about x alone.
fn is_filter(list: &Comprehension) -> bool {
    let Node::Var(Var::Local(own)) = *list.head.node() else { return false };
    let mut is_bound = false;
    let mut fits = |clause: &Clause| match clause {
        Clause::For(local, set) if *local == own => {
            !std::mem::replace(&mut is_bound, true) && is_pointwise_set(set)
        }
        Clause::If(condition) if is_bound => asks_only_about(condition, &list.head),
        _ => {
            let mut is_apart = clause.local() != Some(own);
            clause.for_each_expr(&mut |expr| is_apart &= is_free(expr));
            is_apart
        }
    };
    list.clauses.iter().all(&mut fits)
}

fn asks_only_about(expr: &Expr, element: &Expr) -> bool {
    // A comprehension in there would go through other elements, and might fail at one.
    let is_plain = |set: &Expr| is_free(set) || !set.any(&|node| matches!(node, Node::Comprehension(_)));
    match expr.node() {
        _ if is_free(expr) => true,
        Node::In(member, set) => member == element && is_pointwise_set(set) && set.all(&is_plain),
        Node::Unary(_, a) => asks_only_about(a, element),
        Node::Binary(_, a, b) => asks_only_about(a, element) && asks_only_about(b, element),
        _ => false,
    }
}
