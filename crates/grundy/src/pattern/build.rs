//! Short ways to write the pieces of a formula.

use num_integer::Integer;

use grundy_core::int::Int;
use grundy_core::lang::{Binary, Expr, List, Node, Set, Unary};

pub(super) fn equals(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    a.into().binary(Binary::Eq, b)
}

pub(super) fn below(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    a.into().binary(Binary::Lt, b)
}

pub(super) fn not(condition: Expr) -> Expr {
    condition.unary(Unary::Not)
}

pub(super) fn within(member: Expr, set: Set) -> Expr {
    Node::In(member, Box::new(set)).into()
}

/// `x == 3`, or `x in {3, 5}`.
pub(super) fn among(x: Expr, members: &[i64]) -> Expr {
    match members {
        [only] => equals(x, *only),
        _ => within(x, Set::sorted(members.iter().map(|&member| Int::small(member)))),
    }
}

pub(super) fn call(arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Node::Recur(arguments.into_iter().collect()).into()
}

/// `values[index]`, without the list where a line through them will do.
pub(super) fn look_up(values: &[i64], index: Expr) -> Expr {
    let slope = values.get(1).map_or(0, |second| second - values[0]);
    if values.iter().zip(0..).all(|(&value, place)| value == values[0] + slope * place) {
        return linear(slope, index, values[0]);
    }
    Node::Index(List::Items(values.iter().map(|&value| Expr::int(value)).collect()), index).into()
}

/// `slope * x + offset`, without the parts that do nothing.
pub(super) fn linear(slope: i64, x: Expr, offset: i64) -> Expr {
    let scaled = |by: i64| match (by, x.node()) {
        (1, _) => x.clone(),
        (_, Node::Binary(Binary::Div | Binary::Mod, ..)) => &x * by,
        _ => Expr::int(by) * &x,
    };
    match (slope, offset) {
        (0, _) => Expr::int(offset),
        (..0, _) => Expr::int(offset) - scaled(-slope),
        (_, 0) => scaled(slope),
        (_, ..0) => scaled(slope) - -offset,
        _ => scaled(slope) + offset,
    }
}

/// `rise * m + offset` in terms of `x = modulus * m + residue`.
pub(super) fn along_class(x: Expr, modulus: i64, residue: i64, rise: i64, offset: i64) -> Expr {
    let common = rise.gcd(&modulus);
    let (slope, divisor) = (rise / common, modulus / common);
    // Any shift from `least` on, for `divisor` steps, rounds down to the same values.
    let least = offset * divisor - slope * residue;
    match divisor {
        1 => linear(slope, x, least),
        _ => linear(slope, x, 0.clamp(least, least + divisor - 1)) / divisor,
    }
}

/// `if … then … else if …`, with `last` where no condition holds.
pub(super) fn chain(
    cases: impl IntoIterator<Item = (Expr, Expr), IntoIter: DoubleEndedIterator>,
    last: Expr,
) -> Expr {
    cases.into_iter().rev().fold(last, |rest, (condition, then)| condition.select(then, rest))
}

/// How much there is to read: the nodes, and the members of listed sets.
pub(crate) fn length(expr: &Expr) -> usize {
    let mut members = 0;
    expr.walk(&mut |part| {
        if let Node::In(_, set) = part.node()
            && let Set::Sorted(listed) = &**set
        {
            members += listed.len();
        }
    });
    expr.size() + members
}
