//! When two formulas are one function, by their form alone. A proof passes from one to the other by these tests.

use super::{Facts, Linear, normal};
use crate::{Binary, Expr, Int, Node, Scope, Set, Unary, Var};

/// Whether `new` has a value wherever `known` has one and `facts` hold, and the same value.
pub fn is_same(known: &Expr, new: &Expr, facts: &Facts) -> bool {
    // A normal form can drop a term that fails or a call that never ends, so the new formula must have none.
    known == new
        || facts.afford(new.size() * new.depth())
            && facts.is_total(&without_calls(new))
            && facts.assumptions().is_empty()
            && [known, new].iter().all(|&expr| count_calls(expr) == count_calls(&canonical(expr)))
            && canonical(known) == canonical(new)
}

fn count_calls(expr: &Expr) -> usize {
    let mut calls = 0;
    expr.walk(&mut |inner| calls += usize::from(matches!(inner.node(), Node::Recur(_))));
    calls
}

/// `expr` with a stand-in for each call, which fails where the call's arguments do, and about which nothing is known.
fn without_calls(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut without_calls);
    match expr.node() {
        Node::Recur(arguments) => {
            let unknown = |all: Expr, argument| all.binary(Binary::Xor, argument);
            arguments.iter().fold(Var::Local(0).into(), unknown)
        }
        _ => expr,
    }
}

/// The normal form, with one spelling for a comparison and its opposite.
fn canonical(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut canonical);
    match expr.node() {
        Node::If(condition, then, otherwise) => choice(condition, then, otherwise),
        Node::Binary(op, a, b) if op.is_comparison() => {
            let excess = Linear::of(&(a - b));
            let (test, holds) = match op {
                Binary::Eq | Binary::Ne => is_zero(excess, *op == Binary::Eq),
                Binary::Ge | Binary::Lt => is_natural(excess, *op == Binary::Ge),
                _ => is_natural(excess.times(-1), *op == Binary::Le),
            };
            if holds { test } else { test.unary(Unary::Not) }
        }
        _ => normal(&expr),
    }
}

fn choice(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match condition.node() {
        Node::Unary(Unary::Not, opposite) => choice(opposite, otherwise, then),
        _ => condition.clone().select(then, otherwise),
    }
}

fn is_natural(form: Linear, holds: bool) -> (Expr, bool) {
    let opposite = form.times(-1).plus(-1);
    let (form, holds) = if opposite < form { (opposite, !holds) } else { (form, holds) };
    (form.expr().binary(Binary::Ge, 0), holds)
}

fn is_zero(form: Linear, holds: bool) -> (Expr, bool) {
    let form = form.times(-1).max(form);
    if let [(atom, sign)] = Vec::from_iter(&form.terms)[..]
        && let Node::Binary(Binary::Mod, x, by) = atom.node()
        && let Some(modulus) =
            by.as_const().filter(|&by| *sign == 1 && !form.constant.is_positive() && -&form.constant < *by)
    {
        // x % m == r says that m divides x - r, and for m = 2 that it does not divide x - r - 1.
        let mut x = Linear::of(x).plus(&form.constant);
        x.constant = x.constant.mod_floor(modulus);
        let is_odd = *modulus == 2 && !std::mem::take(&mut x.constant).is_zero();
        return ((x.expr() % by).binary(Binary::Eq, 0), holds != is_odd);
    }
    (form.expr().binary(Binary::Eq, 0), holds)
}

/// The constant s with f(n + period) = f(n) + s at every heap from `scope`'s on where f has a value, if its form
/// shows one.
pub fn shift(f: &Expr, period: &Int, scope: Scope) -> Option<Int> {
    let of = |x: &Expr| shift(x, period, scope);
    let alike = |a: &Expr, b: &Expr| of(a).filter(|own| Some(own) == of(b).as_ref());
    let multiple = |x: &Expr, by: &Int| of(x).filter(|own| by.is_positive() && own.mod_floor(by).is_zero());
    match f.node() {
        Node::Var(Var::Position(0)) => Some(period.clone()),
        Node::Var(_) | Node::Recur(_) | Node::Len(_) => None,
        _ if is_settled(f, &scope.position[0]) => Some(Int::ZERO),
        Node::If(condition, then, otherwise) if is_settled(condition, &scope.position[0]) => {
            of(if scope.holds(condition).ok()? { then } else { otherwise })
        }
        Node::If(condition, then, otherwise) => {
            of(condition).filter(Int::is_zero).and(alike(then, otherwise))
        }
        Node::Binary(Binary::Add, a, b) => Some(of(a)? + of(b)?),
        Node::Binary(Binary::Sub, a, b) => Some(of(a)? - of(b)?),
        Node::Binary(Binary::Min | Binary::Max, a, b) => alike(a, b),
        Node::Binary(Binary::Mul, x, by) | Node::Binary(Binary::Mul, by, x)
            if let Some(by) = by.as_const() =>
        {
            Some(of(x)? * by)
        }
        Node::Binary(Binary::Div, x, by) if let Some(by) = by.as_const() => {
            Some(multiple(x, by)?.div_floor(by))
        }
        Node::Binary(Binary::Mod, x, by) if let Some(by) = by.as_const() => {
            multiple(x, by).map(|_| Int::ZERO)
        }
        Node::Binary(Binary::Xor, x, bits)
            if let Some(bits) = bits.as_const().filter(|bits| !bits.is_negative()) =>
        {
            multiple(x, &Int::small(2).pow(bits.bits() as u32))
        }
        _ => {
            // Whatever is computed from operands that repeat, repeats.
            let mut repeats = true;
            f.for_each_child(&mut |child| repeats = repeats && of(child).is_some_and(|own| own.is_zero()));
            repeats.then_some(Int::ZERO)
        }
    }
}

/// Whether a condition only compares the heap with constants below `start`.
fn is_settled(condition: &Expr, start: &Int) -> bool {
    let n = Expr::position(0);
    match condition.node() {
        Node::Binary(Binary::And | Binary::Or, a, b) => is_settled(a, start) && is_settled(b, start),
        Node::Binary(op, x, bound) => {
            op.is_comparison() && *x == n && bound.as_const().is_some_and(|bound| bound < start)
        }
        Node::In(x, set) => {
            *x == n && matches!(&**set, Set::Sorted(members) if members.iter().all(|member| member < start))
        }
        _ => false,
    }
}
