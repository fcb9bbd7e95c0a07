//! Candidates on machine words, with `g(…)` read from a table.

use smallvec::SmallVec;

use grundy_core::eval::{binary_word, unary_word};
use grundy_core::int::Int;
use grundy_core::lang::{Binary, Expr, List, Named, Node, Set, Var};

/// The numbers of a position that lies in a table.
pub(super) type Point = SmallVec<[i64; 4]>;

/// What the variables and the calls of `g` stand for.
pub(super) trait Words {
    fn var(&self, var: Var) -> Option<i64>;

    fn call(&self, _arguments: &[i64]) -> Option<i64> {
        None
    }
}

/// The value of `expr`. `None` for an error, an overflow, or a set that no finder uses.
pub(super) fn word(expr: &Expr, words: &impl Words) -> Option<i64> {
    let of = |expr: &Expr| match expr.node() {
        Node::Const(value) => value.to_i64(),
        Node::Var(var) => words.var(*var),
        _ => word(expr, words),
    };
    match expr.node() {
        Node::Const(value) => value.to_i64(),
        Node::Var(var) => words.var(*var),
        Node::Unary(op, a) => unary_word(*op, of(a)?),
        Node::Binary(op, a, b) => match (op, of(a)?) {
            (Binary::And, 0) => Some(0),
            (Binary::Or, a) if a != 0 => Some(1),
            (_, a) => binary_word(*op, a, of(b)?),
        },
        Node::If(condition, then, otherwise) => of(if of(condition)? != 0 { then } else { otherwise }),
        Node::Index(List::Items(items), index) => of(items.get(usize::try_from(of(index)?).ok()?)?),
        Node::Recur(arguments) => words.call(&arguments.iter().map(of).collect::<Option<Point>>()?),
        Node::In(member, set) => match (of(member)?, &**set) {
            (x, Set::Named(named)) => is_member(x, *named),
            (x, Set::Powers(base)) => is_power(x, of(base)?),
            (x, Set::Sorted(members)) => Some(members.binary_search(&Int::small(x)).is_ok()),
            _ => None,
        }
        .map(i64::from),
        Node::Greatest(set) => match &**set {
            Set::Upto(set, bound) if **set == Set::Named(Named::Fibonacci) => last_fibonacci(of(bound)?),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn is_member(x: i64, named: Named) -> Option<bool> {
    let is_square = |x: i64| x.isqrt().pow(2) == x;
    match named {
        _ if x < 1 => Some(false),
        Named::Squares => Some(is_square(x)),
        Named::Triangulars => Some(is_square(x.checked_mul(8)?.checked_add(1)?)),
        Named::Fibonacci => Some(last_fibonacci(x)? == x),
        Named::Primes | Named::Factorials => None,
    }
}

pub(super) fn is_power(x: i64, base: i64) -> Option<bool> {
    (base >= 1).then(|| x == 1 || x.checked_ilog(base).is_some_and(|exponent| base.pow(exponent) == x))
}

/// The greatest Fibonacci number up to `x`.
pub(super) fn last_fibonacci(x: i64) -> Option<i64> {
    let (mut last, mut next) = (1i64, 2);
    while next <= x {
        (last, next) = (next, last.checked_add(next)?);
    }
    (x >= 1).then_some(last)
}
