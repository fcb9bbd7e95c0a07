//! Rewrites a formula as a person would write it. Every step keeps its value at each position
//! that had one.

use super::build::{equals, linear, not, square, within};
use grundy_core::analysis::{is_condition, normal};
use grundy_core::eval::fold;
use grundy_core::{Binary, Expr, Int, Node, Set, Unary, Var};

/// How far to go.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Plain,
    /// The position's numbers are never negative, not even in a call of `g`.
    Natural,
    /// That, and cases whose values are 0 and 1 become `and` and `or`.
    Logic,
}

pub(crate) fn simplify(expr: &Expr) -> Expr {
    tidy(&fold(expr), Level::Plain)
}

/// Simplifies a formula that calls itself only at legal positions.
pub(crate) fn polish(expr: &Expr) -> Expr {
    as_number(&tidy(&fold(expr), Level::Natural))
}

/// A value is written as a number, and never as a condition.
fn as_number(expr: &Expr) -> Expr {
    match expr.node() {
        Node::If(condition, then, otherwise) => {
            condition.clone().select(as_number(then), as_number(otherwise))
        }
        Node::Binary(Binary::Eq, x, bit) if is_parity(x) && bit.is(1) => x.clone(),
        Node::Binary(Binary::Eq, x, bit) if is_parity(x) && bit.is(0) => Expr::int(1) - x,
        _ if is_truth(expr) && expr.as_const().is_none() => simplify(&expr.clone().select(1, 0)),
        _ => expr.clone(),
    }
}

fn is_parity(expr: &Expr) -> bool {
    matches!(expr.node(), Node::Binary(Binary::Mod, _, two) if two.is(2))
}

/// A sum that has the same parity, with `+` for each `xor`.
fn without_xor(expr: &Expr) -> Expr {
    match expr.node() {
        Node::Binary(Binary::Xor | Binary::Add, a, b) => without_xor(a) + without_xor(b),
        _ => expr.clone(),
    }
}

/// A formula whose values are 0 and 1, written as a condition.
pub(super) fn as_condition(expr: &Expr) -> Expr {
    fn truth(expr: &Expr) -> Expr {
        match expr.node() {
            _ if is_truth(expr) => expr.clone(),
            Node::If(condition, then, otherwise) => condition.clone().select(truth(then), truth(otherwise)),
            Node::Binary(Binary::Sub, one, rest) if one.is(1) => {
                rest.clone().binary(Binary::Eq, 1).unary(Unary::Not)
            }
            Node::Binary(Binary::Min, rest, one) | Node::Binary(Binary::Min, one, rest) if one.is(1) => {
                rest.clone().binary(Binary::Gt, 0)
            }
            _ => expr.clone().binary(Binary::Ne, 0),
        }
    }
    tidy(&fold(&truth(expr)), Level::Logic)
}

/// Whether its only values are 0 and 1, by its form.
fn is_truth(expr: &Expr) -> bool {
    match expr.node() {
        Node::Const(_) => expr.is(0) || expr.is(1),
        Node::If(_, then, otherwise) => is_truth(then) && is_truth(otherwise),
        node => is_condition(node) || matches!(node, Node::Unary(Unary::IsPrime, _)),
    }
}

fn tidy(expr: &Expr, level: Level) -> Expr {
    let expr = expr.map_children(&mut |child| tidy(child, level));
    step(&expr, level).map_or(expr, |better| tidy(&better, level))
}

fn step(expr: &Expr, level: Level) -> Option<Expr> {
    let is_natural = |x: &Expr| level >= Level::Natural && matches!(x.node(), Node::Var(Var::Position(_)));
    let bulk = |x: &Expr| (names(x).len(), x.size());
    match expr.node() {
        Node::Binary(op @ (Binary::Lt | Binary::Le), x, bound)
            if is_natural(x) && bound.is((*op == Binary::Lt).into()) =>
        {
            Some(equals(x, 0))
        }
        Node::Binary(Binary::Ne, x, zero) if is_natural(x) && zero.is(0) => {
            Some(x.clone().binary(Binary::Gt, 0))
        }
        Node::Binary(Binary::Add | Binary::Sub, ..) if bulk(&normal(expr)) < bulk(expr) => Some(normal(expr)),
        Node::Binary(Binary::Mod, x, _) if is_parity(expr) && without_xor(x) != *x => {
            Some(without_xor(x) % 2)
        }
        Node::Binary(Binary::Pow, x, two)
            if two.is(2)
                && let Node::Unary(Unary::Abs, x) = x.node() =>
        {
            Some(square(x))
        }
        Node::Unary(Unary::Not, inner) => negated(inner),
        Node::Binary(op, a, b) if op.is_comparison() => comparison(*op, a, b),
        Node::Binary(Binary::Or, a, b) => either(a, b),
        Node::Binary(Binary::And, a, b) => either(&negated(a)?, &negated(b)?).map(not),
        Node::Binary(op, a, b) => arithmetic(*op, a, b),
        Node::If(condition, then, otherwise) => choice(condition, then, otherwise, level),
        _ => None,
    }
}

/// `a or b` as one test for the members of a set.
fn either(a: &Expr, b: &Expr) -> Option<Expr> {
    let ((x, first), (y, second)) = (listed(a)?, listed(b)?);
    (x == y).then(|| within(x, Set::sorted(first.into_iter().chain(second))))
}

/// `x == c` or `x in {…}`, as x and the constants.
fn listed(condition: &Expr) -> Option<(Expr, Vec<Int>)> {
    match condition.node() {
        Node::Binary(Binary::Eq, x, constant) => Some((x.clone(), vec![constant.as_const()?.clone()])),
        Node::In(x, set) if let Set::Sorted(members) = &**set => Some((x.clone(), members.to_vec())),
        _ => None,
    }
}

fn negated(inner: &Expr) -> Option<Expr> {
    match inner.node() {
        Node::Unary(Unary::Not, twice) if is_truth(twice) => Some(twice.clone()),
        Node::Binary(Binary::And, a, b) => Some(not(a.clone()).binary(Binary::Or, not(b.clone()))),
        Node::Binary(Binary::Or, a, b) => Some(not(a.clone()).binary(Binary::And, not(b.clone()))),
        Node::Binary(op, a, b) => Some(a.clone().binary(op.opposite()?, b)),
        _ => None,
    }
}

fn small(expr: &Expr) -> Option<i64> {
    expr.as_const()?.to_i64().filter(|value| value.unsigned_abs() < 1 << 30)
}

/// `x + c` or `x - c`, as x and the signed constant.
fn shifted(expr: &Expr) -> Option<(&Expr, i64)> {
    match expr.node() {
        Node::Binary(Binary::Add, x, c) => Some((x, small(c)?)),
        Node::Binary(Binary::Sub, x, c) => Some((x, -small(c)?)),
        _ => None,
    }
}

fn comparison(op: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use Binary::{Eq, Ge, Gt, Le, Lt, Mod, Ne, Sub, Xor};
    let is_equality = matches!(op, Eq | Ne);
    // What varies most goes on the left: the position, then a parameter.
    let rank = |x: &Expr| (x.is_fixed(), x.as_const().is_some());
    if rank(a) > rank(b) {
        let mirrored = [(Lt, Gt), (Gt, Lt), (Le, Ge), (Ge, Le)].into_iter().find(|pair| pair.0 == op);
        return Some(b.clone().binary(mirrored.map_or(op, |pair| pair.1), a));
    }
    match (shifted(a), shifted(b), small(b)) {
        (Some((x, shift)), _, Some(bound)) => return Some(x.clone().binary(op, bound - shift)),
        (_, Some((y, 1)), _) | (Some((y, -1)), ..) if matches!(op, Lt | Ge) => {
            let (a, b) = if shifted(b) == Some((y, 1)) { (a, y) } else { (y, b) };
            return Some(a.clone().binary(if op == Lt { Le } else { Gt }, b));
        }
        _ => {}
    }
    match (a.node(), small(b)?) {
        (_, parity @ (0 | 1)) if op == Ne && is_parity(a) => Some(a.clone().binary(Eq, 1 - parity)),
        (Node::Binary(Mod, x, by), residue) if is_equality => {
            let ((x, shift), by) = (shifted(x)?, small(by).filter(|by| (0..*by).contains(&residue))?);
            Some((x % by).binary(op, (residue - shift).rem_euclid(by)))
        }
        (Node::Binary(Sub, x, y), 0) => Some(x.clone().binary(op, y)),
        (Node::Binary(Xor, x, y), 0) if is_equality && a.operands(Xor).len() == 2 => {
            Some(x.clone().binary(op, y))
        }
        (Node::Unary(Unary::Abs, x), 0) if is_equality => Some(x.clone().binary(op, 0)),
        (_, truth @ (0 | 1)) if is_equality && is_truth(a) && a.as_const().is_none() => {
            Some(if (op == Eq) == (truth == 1) { a.clone() } else { not(a.clone()) })
        }
        _ => None,
    }
}

fn arithmetic(op: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use Binary::{Add, Div, Max, Min, Mod, Mul, Sub};
    match (op, small(a), small(b)) {
        (Add | Sub, _, Some(0)) | (Mul | Div, _, Some(1)) => Some(a.clone()),
        (Mul, Some(1), _) => Some(b.clone()),
        (Mul, Some(0), _) | (Mul, _, Some(0)) | (Mod, _, Some(1)) => Some(Expr::int(0)),
        (Add | Min | Max, Some(_), None) if b.as_const().is_none() => Some(b.clone().binary(op, a)),
        (Add | Sub, None, Some(c)) if a.as_const().is_none() => {
            let c = if op == Add { c } else { -c };
            match shifted(a) {
                Some((x, shift)) => Some(linear(1, x.clone(), shift + c)),
                None => small(b).is_some_and(i64::is_negative).then(|| linear(1, a.clone(), c)),
            }
        }
        (Min | Max, ..)
            if let (Node::Binary(inner @ (Add | Sub | Div), x, c), Node::Binary(same, y, d)) =
                (a.node(), b.node())
                && (inner, c) == (same, d)
                && small(c).is_some_and(i64::is_positive) =>
        {
            Some(x.clone().binary(op, y).binary(*inner, c))
        }
        (Sub, ..)
            if let Node::Binary(Max, x, floor) = a.node()
                && floor == b =>
        {
            Some((x - b).binary(Max, 0))
        }
        (Add, ..) if a == b => Some(Expr::int(2) * a),
        (Add, ..) if matches!((a.node(), b.node()), (Node::Var(left), Node::Var(right)) if right < left) => {
            Some(b + a)
        }
        (Binary::Xor | Binary::BitOr | Binary::BitAnd | Min | Max, None, None)
            if names(b).first().is_some_and(|right| Some(right) < names(a).first())
                && a.operands(op).len() == 1 =>
        {
            Some(b.clone().binary(op, a))
        }
        (Mod, _, Some(outer @ 1..)) if let Some((rest, shift)) = shifted(a) => match rest.node() {
            Node::Binary(Mod, x, inner)
                if small(inner).is_some_and(|inner| inner > 0 && inner % outer == 0) =>
            {
                Some(linear(1, x.clone(), shift) % outer)
            }
            _ => (shift.abs() >= outer).then(|| linear(1, rest.clone(), shift % outer) % outer),
        },
        (Add | Sub, None, None) => match (shifted(a), shifted(b)) {
            (_, Some((y, shift))) => {
                Some(linear(1, a.clone().binary(op, y), if op == Add { shift } else { -shift }))
            }
            (Some((x, shift)), _) if op == Add => Some(linear(1, x + b, shift)),
            _ => None,
        },
        (Mul, None, Some(_)) if matches!(a.node(), Node::Var(_) | Node::Binary(Add | Sub, ..)) => Some(b * a),
        (Div | Mod, _, Some(outer @ 1..)) => match a.node() {
            Node::Binary(inner_op, x, inner) if *inner_op == op => {
                let inner = small(inner).filter(|&inner| inner > 0)?;
                if op == Div { Some(x / (inner * outer)) } else { (inner % outer == 0).then(|| x % outer) }
            }
            _ => None,
        },
        _ => None,
    }
}

/// The variables, as often and in the order that they are written.
fn names(expr: &Expr) -> Vec<Var> {
    let mut names = Vec::new();
    expr.walk(&mut |part| names.extend(if let Node::Var(var) = part.node() { Some(*var) } else { None }));
    names
}

fn choice(condition: &Expr, then: &Expr, otherwise: &Expr, level: Level) -> Option<Expr> {
    let join = |first: Expr, op, rest: &Expr| {
        rest.operands(op).into_iter().fold(first, |all, next| all.binary(op, next))
    };
    let is_constant = |expr: &Expr| expr.as_const().is_some();
    match otherwise.node() {
        _ if then == otherwise => Some(then.clone()),
        Node::If(second, same, rest) if same == then => {
            Some(join(condition.clone(), Binary::Or, second).select(then, rest))
        }
        Node::If(second, other, same) if same == then && is_constant(then) && !is_truth(other) => {
            Some(join(not(condition.clone()), Binary::And, second).select(other, then))
        }
        _ if !(level == Level::Logic && is_truth(condition) && is_truth(then) && is_truth(otherwise)) => {
            // The special case goes first.
            let is_usual = match condition.node() {
                Node::Binary(Binary::Gt, _, zero) => zero.is(0),
                Node::Unary(Unary::Not, inner) => is_truth(inner),
                node => matches!(node, Node::Binary(Binary::Ne, ..)),
            };
            (is_usual && !matches!(otherwise.node(), Node::If(..)))
                .then(|| not(condition.clone()).select(otherwise, then))
        }
        _ if is_constant(then) && is_constant(otherwise) => {
            Some(if then.is(1) { condition.clone() } else { not(condition.clone()) })
        }
        _ if then.is(1) => Some(join(condition.clone(), Binary::Or, otherwise)),
        _ if then.is(0) => Some(join(not(condition.clone()), Binary::And, otherwise)),
        _ if otherwise.is(0) => Some(join(condition.clone(), Binary::And, then)),
        _ if otherwise.is(1) => Some(join(not(condition.clone()), Binary::Or, then)),
        _ => None,
    }
}
