//! Periods that are too long for an automaton, or depend on the parameters, read off the form of a formula.

use super::numbers::is_long;
use grundy_core::analysis::Linear;
use grundy_core::{Binary, Expr, Int, Node, Var};

/// Whether `expr` reads the heap other than in a remainder.
fn grows(expr: &Expr) -> bool {
    let mut grows_too = matches!(expr.node(), Node::Var(Var::Position(_)));
    expr.for_each_child(&mut |child| grows_too |= grows(child));
    grows_too && !matches!(expr.node(), Node::Binary(Binary::Mod, ..))
}

/// The long divisors of the heap in a formula.
pub(super) fn long_divisors(formula: &Expr) -> Vec<Linear> {
    let mut divisors = Vec::new();
    formula.walk(&mut |part| match part.node() {
        Node::Binary(Binary::Div | Binary::Mod, a, b) if grows(a) && is_long(b) => {
            divisors.push(Linear::of(b))
        }
        _ => {}
    });
    divisors
}

/// `sum / by`, if that is exact for all values of the atoms.
fn exact_quotient(sum: &Linear, by: &Linear) -> Option<Linear> {
    let quotient = match by.terms.iter().next() {
        Some((atom, own)) => Linear::int(sum.without(atom).0.div_floor(own)),
        None if by.constant.is_zero() => return None,
        None => {
            let terms =
                sum.terms.iter().map(|(atom, a)| Linear::atom(atom.clone()).times(a.div_floor(&by.constant)));
            terms.fold(Linear::int(sum.constant.div_floor(&by.constant)), |sum, term| sum.add(&term))
        }
    };
    (product(&quotient, by)? == *sum).then_some(quotient)
}

fn product(a: &Linear, b: &Linear) -> Option<Linear> {
    a.as_const().map(|a| b.times(a)).or_else(|| Some(a.times(b.as_const()?)))
}

/// The greatest sum of which each of `divisors` is a whole multiple.
pub(super) fn common_unit(divisors: &[Linear]) -> Option<Linear> {
    let content = |sum: &Linear| sum.terms.values().fold(sum.constant.abs(), |common, a| common.gcd(a));
    let first = divisors.first()?;
    let primitive = exact_quotient(first, &Linear::int(content(first)))?;
    let unit =
        primitive.times(divisors.iter().fold(Int::ZERO, |common, divisor| common.gcd(&content(divisor))));
    let is_multiple =
        |divisor| exact_quotient(divisor, &unit).is_some_and(|times| times.as_const().is_some());
    (unit.expr().is_fixed() && divisors.iter().all(is_multiple)).then_some(unit)
}

/// What `expr` gains when the heap gains `period`, if its form shows that. It then raises an error at both heaps or at neither.
pub(super) fn rise(expr: &Expr, period: &Linear) -> Option<Linear> {
    let (zero, of) = (Linear::int(0), |part: &Expr| rise(part, period));
    let of_both = |a, b| of(a).filter(|gain| Some(gain) == of(b).as_ref());
    match expr.node() {
        Node::Recur(_) => None,
        _ if !expr.reads_position() => Some(zero),
        Node::Var(var) => (*var == Var::Position(0)).then(|| period.clone()),
        Node::Binary(Binary::Add, a, b) => Some(of(a)?.add(&of(b)?)),
        Node::Binary(Binary::Sub, a, b) => Some(of(a)?.sub(&of(b)?)),
        Node::Binary(Binary::Mul, a, by) | Node::Binary(Binary::Mul, by, a) if by.is_fixed() => {
            product(&of(a)?, &Linear::of(by))
        }
        Node::Binary(op @ (Binary::Div | Binary::Mod), a, by) if by.is_fixed() => {
            let times = exact_quotient(&of(a)?, &Linear::of(by))?;
            Some(if *op == Binary::Div { times } else { zero })
        }
        Node::Binary(Binary::And, a, _) if a.is(0) => Some(zero),
        Node::Binary(Binary::Or, a, _) if a.as_const().is_some_and(|a| !a.is_zero()) => Some(zero),
        Node::Binary(op, a, b) if op.is_comparison() => of_both(a, b).map(|_| zero),
        Node::Binary(Binary::Min | Binary::Max, a, b) => of_both(a, b),
        Node::If(condition, a, b) => of_both(a, b).filter(|_| of(condition) == Some(zero)),
        _ => {
            let mut stays = true;
            expr.for_each_child(&mut |child| stays &= of(child).as_ref() == Some(&zero));
            stays.then_some(zero)
        }
    }
}
