//! Maximum Nim (Levine): take from 1 up to a limit that never falls.

use super::Proof;
use grundy_core::analysis::{Facts, Linear, most_rise, normal, rise};
use grundy_core::law::{MaximumLaw, MaximumNim, look_up};
use grundy_core::{Binary, Expr, Int, Meter, Node, Rules, Scope, Var};
use grundy_kernels::shape::Heap;

const HEAP: Var = Var::Position(0);
/// The most earlier limits that a formula compares. With more, the general formula is shorter.
const MAX_WINDOW: i64 = 4;
/// The most early values that it lists.
const MAX_EARLY: i64 = 24;
/// A lag of more bits than this is beyond any table, and so saves nothing.
const LAG_BITS: u32 = 40;

fn call(argument: Expr) -> Expr {
    Node::Recur(vec![argument]).into()
}

pub(super) fn prove(rules: &Rules, heap: &Heap, meter: &Meter) -> Option<Proof> {
    let (window, facts, n) =
        (heap.window().filter(|window| window.low.is(1))?, &heap.facts, Expr::from(HEAP));
    let stated = window.high.as_ref().unwrap_or(&n);
    let rise = Some(rise(stated, facts)).filter(|rise| rise.at_least(0))?;
    let (at_zero, is_regular) =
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
    let lag = if is_regular { None } else { least_lag(&limit, facts) };
    let (game, mut step) = (MaximumNim { limit: limit.clone(), is_regular, lag }, None);
    let (formula, quick) = match &quotient {
        _ if limit == n => (n.clone(), Some(n.clone())),
        Some((shift, divisor)) => {
            let [formula, quick] = quotient_law(shift, divisor);
            (formula, Some(quick))
        }
        None if is_regular => {
            let rises = limit.clone().binary(Binary::Gt, earlier(&limit, 1));
            let is_new = n.clone().binary(Binary::Eq, 0).binary(Binary::Or, rises);
            (is_new.select(&limit, call(&n - &limit - 1)), None)
        }
        None => {
            let (formula, why) =
                window_formula(stated, &game, facts, meter).unwrap_or_else(|| record_formula(&limit));
            step = Some(why);
            (formula, None)
        }
    };
    let shown = rules.printer().show(stated);
    let mut argument = vec![
        "Maximum Nim: let the moves take 1..f(n), where f(0) = 0 and f rises by 0 or 1 a step. \
         Then g(n) = f(n) where f rises, and g(n) = g(n - f(n) - 1) elsewhere."
            .to_owned(),
        format!("The rules' moves are exactly `take 1..{shown}`."),
        format!(
            "The limit never falls{}: this follows from how each of its operations changes with its operands.",
            if is_regular { ", and rises by at most 1 a step" } else { "" }
        ),
    ];
    if !is_regular {
        let regular = "A limit that jumps gives the values of f, where f(0) = 0 and f(n) = min(limit(n), f(n - 1) + 1).";
        argument.push(regular.to_owned());
    }
    let nim = (limit == n).then(|| "Nim, where any amount can be taken".to_owned());
    let reason = nim.unwrap_or_else(|| format!("maximum Nim with the limit {shown}"));
    argument.extend(step);
    let law = MaximumLaw { game, formula: formula.into(), quick: quick.map(Into::into) };
    Some(Proof::new(law, reason, argument))
}

/// The limit as (n + shift) / divisor, with a constant shift below the divisor.
fn as_quotient(limit: &Expr, facts: &Facts) -> Option<(Int, Expr)> {
    let (dividend, divisor) = match limit.node() {
        Node::Binary(Binary::Div, dividend, divisor) if divisor.is_fixed() => {
            (Linear::of(dividend), divisor.clone())
        }
        _ => {
            let (dividend, divisor) = Linear::of(limit).as_quotient();
            (dividend, Expr::int(divisor))
        }
    };
    let (slope, shift) = dividend.without(&HEAP.into());
    let shift = shift.as_const()?.clone();
    (slope == 1 && facts.at_least(&divisor, 1) && facts.at_least(&(&divisor - Expr::int(&shift)), 1))
        .then_some((shift, divisor))
}

/// The formula to show, and the one that is quickest.
fn quotient_law(shift: &Int, divisor: &Expr) -> [Expr; 2] {
    let n = Expr::from(HEAP);
    let moved = |by: &Int| Linear::atom(n.clone()).plus(by).expr();
    let (quotient, remainder) = (moved(shift) / divisor, moved(shift) % divisor);
    let cases = |back: Expr| remainder.clone().binary(Binary::Eq, 0).select(&quotient, call(back));
    // Below the first heap that has a move, the recurrence needs no help only if that heap is the divisor.
    let has_no_move = n.clone().binary(Binary::Lt, normal(&(divisor - Expr::int(shift))));
    let from_start =
        |formula: Expr| if shift.is_zero() { formula } else { has_no_move.clone().select(0, formula) };
    let twice = |formula: Expr| [formula.clone(), formula];
    if divisor.is(1) {
        return twice(moved(shift).binary(Binary::Max, 0));
    }
    if divisor.is(2) {
        return twice(from_start(cases(moved(&-(shift + i64::from(shift.is_odd()))) / 2)));
    }
    let jumps = cases(&n - (&remainder + &quotient) / (&quotient + 1) * (&quotient + 1));
    [from_start(cases(&n - &quotient - 1)), has_no_move.clone().select(0, jumps)]
}

/// `limit` at the heap that is `back` smaller.
fn earlier(limit: &Expr, back: i64) -> Expr {
    if back == 0 { limit.clone() } else { limit.replace(HEAP, &(Expr::from(HEAP) - back)) }
}

/// The formula for a limit whose jumps lie so far apart that the last few limits settle f, and why it holds.
fn window_formula(stated: &Expr, game: &MaximumNim, facts: &Facts, meter: &Meter) -> Option<(Expr, String)> {
    let limit =
        if facts.at_least(stated, 0) { stated.clone() } else { stated.clone().binary(Binary::Max, 0) };
    let width =
        (1..=MAX_WINDOW).find(|&width| most_rise(&limit, width, facts).is_some_and(|rise| rise <= width))?;
    let regular = |back: i64| {
        (1..width)
            .fold(earlier(&limit, back), |least, j| least.binary(Binary::Min, earlier(&limit, back + j) + j))
    };
    // From the first heap that does not cut f short, none does.
    let at = |expr: &Expr, n: i64| Scope::new(&[n.into()], &[], meter).value(expr).ok();
    let start = (width..=MAX_EARLY).find(|&n| at(&regular(1), n).is_some_and(|before| before < n))?;
    let value = |n: i64| game.value(&n.into(), Scope::new(&[], &[], meter)).ok();
    let (n, early) = (Expr::from(HEAP), (0..start).map(value).collect::<Option<Vec<Int>>>()?);
    let late = limit.clone().binary(Binary::Gt, regular(1)).select(regular(0), call(&n - &limit - 1));
    let why = format!(
        "The limit rises by at most {width} in {width} steps, so from n = {} on, f(n) is the least of limit(n - j) + j for j < {width}.",
        start - 1
    );
    Some((n.clone().binary(Binary::Lt, start).select(look_up(&early, n), late), why))
}

/// The formula for any limit, which finds f from the values themselves, and why it holds.
fn record_formula(limit: &Expr) -> (Expr, String) {
    let (n, last) = (Expr::from(HEAP), earlier(limit, 1));
    let repeats = call(&n - 1).binary(Binary::Eq, call(&n - &last - 2));
    let before = (&n - 1).binary(Binary::Gt, &last).binary(Binary::And, repeats).select(&last, call(&n - 1));
    let value = limit.clone().binary(Binary::Gt, &before).select(&before + 1, call(&n - limit - 1));
    let why = "Where f rises, g(n) is a new value and is f(n). Elsewhere it repeats g(n - limit(n) - 1), and f(n) is the limit.";
    (n.binary(Binary::Eq, 0).select(0, value), why.to_owned())
}

/// The least bound on n - limit(n) that can be shown.
fn least_lag(limit: &Expr, facts: &Facts) -> Option<Int> {
    let holds = |lag: i64| facts.at_least(&(limit - Expr::from(HEAP)), -lag);
    let powers = || (0..LAG_BITS).map(|bits| 1 << bits);
    let highest = powers().find(|&lag| holds(lag))?;
    let least =
        powers().rev().fold(highest, |lag, cut| if cut <= lag && holds(lag - cut) { lag - cut } else { lag });
    Some(least.into())
}
