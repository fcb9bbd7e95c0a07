//! How much an expression can change when the heap grows by one.

use super::linear::positive;
use super::{Facts, Interval, Linear, normal};
use crate::eval::fold;
use crate::{Binary, Expr, Int, Node, Unary, Var};

const HEAP: Var = Var::Position(0);

/// Bounds on f(n + 1) - f(n), wherever `facts` hold at both. `f` must be total there.
pub fn rise(f: &Expr, facts: &Facts) -> Interval {
    of_form(&Linear::of(&without_remainders(f)), facts)
}

/// A bound on f(n + steps) - f(n), for an `f` that is total. Jumps that lie far apart count only once.
pub fn most_rise(f: &Expr, steps: i64, facts: &Facts) -> Option<Int> {
    let of = |x: &Expr| most_rise(x, steps, facts);
    let at = |f: Expr| fold(&f).as_const().cloned();
    let of_atom = |atom: &Expr| match atom.node() {
        Node::Binary(Binary::Div, x, by) if let Some(by) = positive(by) => Some(of(x)?.div_ceil(by)),
        // Roots and logarithms rise fastest at their start.
        Node::Unary(Unary::Isqrt, x) => at(Expr::int(of(x)?).unary(Unary::Isqrt)),
        Node::Binary(Binary::Iroot, x, by) => at(Expr::int(of(x)?).binary(Binary::Iroot, by)),
        Node::Binary(Binary::Ilog, x, by) => at((Expr::int(of(x)?) + by - 1).binary(Binary::Ilog, by)),
        Node::Binary(Binary::Min | Binary::Max, a, b) => Some(of(a)?.max(of(b)?)),
        _ => Some(rise(atom, facts).high?.max(Int::ZERO) * steps),
    };
    let terms = Linear::of(&without_remainders(f)).terms;
    terms.iter().try_fold(Int::ZERO, |sum, (atom, coefficient)| match atom {
        _ if coefficient.is_positive() => Some(sum + of_atom(atom)? * coefficient),
        _ => rise(atom, facts).at_least(0).then_some(sum),
    })
}

/// `n - n % 2` never falls, which shows once the remainder is written with a quotient.
fn without_remainders(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut without_remainders);
    match expr.node() {
        Node::Binary(Binary::Mod, x, by) if by.as_const().is_some() && x.size() < 64 => x - by * (x / by),
        _ => expr,
    }
}

fn of_form(form: &Linear, facts: &Facts) -> Interval {
    let terms = form.terms.iter().map(|(atom, coefficient)| of_atom(atom, facts).scale(coefficient));
    terms.fold(Interval::point(Int::ZERO), |sum, term| sum.add(&term))
}

fn of_atom(atom: &Expr, facts: &Facts) -> Interval {
    let of = |expr: &Expr| of_form(&Linear::of(expr), facts);
    let never_falls = |high: Option<Int>| Interval::new(Some(Int::ZERO), high);
    // A function that rises by 0 or 1 with each step of its argument.
    let gentle = |x: &Expr| {
        Some(of(x)).filter(|rise| rise.at_least(0)).map_or_else(Interval::all, |rise| never_falls(rise.high))
    };
    let grows = |x: &Expr, least| facts.at_least(x, least) && of(x).at_least(0);
    match atom.node() {
        _ if !facts.afford(atom.size()) => Interval::all(),
        _ if atom.is_fixed() => Interval::point(Int::ZERO),
        Node::Var(HEAP) => Interval::point(Int::ONE),
        Node::Binary(Binary::Div, x, by) if let Some(by) = positive(by) => {
            let rise = of(x);
            Interval::new(rise.low.map(|low| low.div_floor(by)), rise.high.map(|high| high.div_ceil(by)))
        }
        Node::Binary(Binary::Div, x, by) if by.is_fixed() && facts.at_least(by, 1) => gentle(x),
        Node::Binary(Binary::Shr | Binary::Iroot | Binary::Ilog, x, by) if by.is_fixed() => gentle(x),
        Node::Unary(Unary::Isqrt | Unary::PrimePi, x) => gentle(x),
        Node::Binary(Binary::Min | Binary::Max, a, b) => {
            let either = of(a).union(&of(b));
            Interval::new(either.low, either.high)
        }
        Node::Binary(Binary::Mul | Binary::Shl, a, b) if grows(a, 0) && grows(b, 0) => never_falls(None),
        Node::Binary(Binary::Pow, a, b) if of(b).at_least(0) && grows(a, i64::from(!b.is_fixed())) => {
            never_falls(None)
        }
        Node::If(condition, then, otherwise) => {
            of_cases(condition, then, otherwise, facts).unwrap_or_else(Interval::all)
        }
        _ => Interval::all(),
    }
}

/// Two cases that meet at one constant heap.
fn of_cases(condition: &Expr, then: &Expr, otherwise: &Expr, facts: &Facts) -> Option<Interval> {
    let n = Expr::from(HEAP);
    let [test] = &super::conjuncts(condition, true)[..] else { return None };
    let test = match test.node() {
        Node::Binary(Binary::Ne, a, b) if *a == n && b.is(0) => n.clone().binary(Binary::Gt, 0),
        Node::Binary(Binary::Eq, a, b) if *a == n && b.is(0) => n.clone().binary(Binary::Le, 0),
        _ => test.clone(),
    };
    let [side] = &Linear::of_comparison(&test)?[..] else { return None };
    let (slope, offset) = side.without(&n);
    let offset = offset.as_const().filter(|_| !slope.is_zero())?;
    let (early, late, seam) = match slope.is_positive() {
        true => (otherwise, then, (-offset).div_ceil(&slope)),
        false => (then, otherwise, offset.div_floor(&-slope) + 1),
    };
    let is_late = n.binary(Binary::Ge, Expr::int(&seam));
    let later = rise(late, &facts.given(&is_late));
    if !seam.is_positive() {
        return Some(later);
    }
    let across = normal(&(late.replace(HEAP, &Expr::int(&seam)) - early.replace(HEAP, &Expr::int(seam - 1))));
    let earlier = rise(early, &facts.given(&is_late.unary(Unary::Not)));
    Some(later.union(&earlier).union(&Interval::point(across.as_const()?.clone())))
}
