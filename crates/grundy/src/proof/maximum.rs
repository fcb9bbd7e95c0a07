//! Maximum Nim (Levine): take from 1 up to a limit that never falls.

use super::Proof;
use crate::analysis::{Facts, Linear, normal, rise};
use crate::int::Int;
use crate::lang::{Binary, Expr, Node, Rules, Var};
use crate::law::{Law, MaximumNim, PatternKind};
use crate::shape::Heap;

const HEAP: Var = Var::Position(0);

fn call(argument: Expr) -> Expr {
    Node::Recur(vec![argument]).into()
}

pub(super) fn prove(rules: &Rules, heap: &Heap) -> Option<Proof> {
    let (window, facts, n) =
        (heap.window().filter(|window| window.low.is(1))?, &heap.facts, Expr::from(HEAP));
    let stated = window.high.as_ref().unwrap_or(&n);
    let rise = Some(rise(stated, facts)).filter(|rise| rise.at_least(0))?;
    let (at_zero, is_gentle) =
        (normal(&stated.replace(HEAP, &Expr::int(0))), rise.high.is_some_and(|high| high <= 1));
    // No more than the heap can be taken, and no less than nothing.
    let mut limit = stated.clone();
    if !facts.at_least(&(Expr::int(0) - &at_zero), 0) && !facts.at_least(&(&n - stated), 0) {
        limit = limit.binary(Binary::Min, &n);
    }
    let quotient = as_quotient(&limit, facts);
    if !facts.at_least(&limit, 0) {
        limit = limit.binary(Binary::Max, 0);
    }
    let law = match &quotient {
        _ if limit == n => Law::values(n.clone()),
        Some((shift, divisor)) => quotient_law(shift, divisor),
        None if is_gentle => {
            let rises = n
                .clone()
                .binary(Binary::Eq, 0)
                .binary(Binary::Or, limit.clone().binary(Binary::Gt, limit.replace(HEAP, &(&n - 1))));
            Law::values(rises.select(&limit, call(&n - &limit - 1)))
        }
        None => Law::values(irregular_formula(&limit)),
    };
    let shown = rules.printer().show(stated);
    let mut argument = vec![
        "Maximum Nim: let the moves take 1..f(n), where f(0) = 0 and f rises by 0 or 1 a step. \
         Then g(n) = f(n) where f rises, and g(n) = g(n - f(n) - 1) elsewhere."
            .to_owned(),
        format!("The rules' moves are exactly `take 1..{shown}`."),
        format!(
            "The limit never falls{}: this follows from how each of its operations changes with its operands.",
            if is_gentle { ", and rises by at most 1 a step" } else { "" }
        ),
    ];
    if !is_gentle {
        let regular = "A limit that jumps gives the values of f, where f(0) = 0 and f(n) = min(limit(n), f(n - 1) + 1). The formula keeps f(n) in g(-1 - n).";
        argument.push(regular.to_owned());
    }
    let reason = if limit == n {
        "Nim, where any amount can be taken".to_owned()
    } else {
        format!("maximum Nim with the limit {shown}")
    };
    let lag = if is_gentle { None } else { least_lag(&limit, facts) };
    let is_closed = limit == n || quotient.is_some();
    let maximum = Some((MaximumNim { limit, is_regular: is_gentle, lag }, is_closed));
    Some(Proof { maximum, ..Proof::new(law, reason, argument) })
}

/// The limit as (n + shift) / divisor, with a constant shift below the divisor.
fn as_quotient(limit: &Expr, facts: &Facts) -> Option<(Int, Expr)> {
    let (dividend, divisor) = match limit.node() {
        Node::Binary(Binary::Div, dividend, divisor) if divisor.is_fixed() => {
            (Linear::of(dividend), divisor.clone())
        }
        _ => Linear::of(limit).as_quotient().map(|(dividend, divisor)| (dividend, Expr::int(divisor)))?,
    };
    let (slope, shift) = dividend.without(&HEAP.into());
    let shift = shift.as_const()?.clone();
    (slope == 1 && facts.at_least(&divisor, 1) && facts.at_least(&(&divisor - Expr::int(&shift)), 1))
        .then_some((shift, divisor))
}

fn quotient_law(shift: &Int, divisor: &Expr) -> Law {
    let n = Expr::from(HEAP);
    let moved = |by: &Int| Linear::atom(n.clone()).plus(by).expr();
    let (quotient, remainder) = (moved(shift) / divisor, moved(shift) % divisor);
    let cases = |back: Expr| remainder.clone().binary(Binary::Eq, 0).select(&quotient, call(back));
    // Below the first heap that has a move, the recurrence needs no help only if that heap is the divisor.
    let has_no_move = n.clone().binary(Binary::Lt, normal(&(divisor - Expr::int(shift))));
    let from_start =
        |formula: Expr| if shift.is_zero() { formula } else { has_no_move.clone().select(0, formula) };
    if divisor.is(1) {
        return Law::values(moved(shift).binary(Binary::Max, 0));
    }
    if divisor.is(2) {
        return Law::values(from_start(cases(moved(&-(shift + i64::from(shift.is_odd()))) / 2)));
    }
    let jumps = cases(&n - (&remainder + &quotient) / (&quotient + 1) * (&quotient + 1));
    let quick = Some(has_no_move.clone().select(0, jumps).into());
    Law::Values {
        kind: PatternKind::Recurrence,
        formula: from_start(cases(&n - &quotient - 1)).into(),
        quick,
    }
}

/// The formula language has one function, so the regular limit at n is kept in g(-1 - n).
fn irregular_formula(limit: &Expr) -> Expr {
    let n = Expr::from(HEAP);
    let (here, before) = (call(Expr::int(-1) - &n), call(n.clone().unary(crate::lang::Unary::Neg)));
    let regular = limit.replace(HEAP, &(Expr::int(-1) - &n)).binary(Binary::Min, call(&n + 1) + 1);
    let value = here.clone().binary(Binary::Gt, before).select(&here, call(&n - &here - 1));
    let is_start = n.clone().binary(Binary::Eq, 0).binary(Binary::Or, n.clone().binary(Binary::Eq, -1));
    is_start.select(0, n.binary(Binary::Lt, 0).select(regular, value))
}

/// The least bound on n - limit(n) that can be shown.
fn least_lag(limit: &Expr, facts: &Facts) -> Option<Int> {
    let holds = |lag: i64| facts.at_least(&(limit - Expr::from(HEAP)), -lag);
    let highest = (0..40).map(|bits| 1 << bits).find(|&lag| holds(lag))?;
    let least = (0..40)
        .rev()
        .map(|bits| 1 << bits)
        .fold(highest, |lag, cut| if cut <= lag && holds(lag - cut) { lag - cut } else { lag });
    Some(least.into())
}
