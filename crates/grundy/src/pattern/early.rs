//! A few early exceptions are normal. This lists them in front of a formula.

use std::collections::BTreeMap;

use super::build::{among, below, chain, equals, length, look_up};
use super::table::Point;
use super::{Table, terms};
use grundy_core::{Binary, Expr, Meter, Node, Result};

/// With more, the formula is only a hint.
const MAX_EXCEPTIONS: usize = 64;
/// The most exceptions that depend on the parameters, since each takes a search.
const MAX_SEARCHED: usize = 8;

/// `expr` behind its exceptions, if they are few, and so early that the rest of the table speaks for it.
pub(super) fn mend(expr: &Expr, tables: &[Table], meter: &Meter) -> Result<Option<Expr>> {
    let mut misfits = Vec::new();
    for table in tables {
        let found = table.misfits(expr, MAX_EXCEPTIONS + 1, meter)?;
        let bound = if table.arity() == 1 { table.reach() / 8 } else { table.reach() / 4 }.max(3) as i64;
        let is_late =
            |point: &Point| point.iter().zip(&table.closed).any(|(&x, closed)| x >= bound && !closed);
        if found.len() > MAX_EXCEPTIONS || found.iter().any(|(point, _)| is_late(point)) {
            return Ok(None);
        }
        misfits.extend(found.into_iter().map(|(point, _)| point));
    }
    misfits.sort();
    misfits.dedup();
    let fronts: Vec<Expr> = tables.iter().map(|table| with_exceptions(expr, table, &misfits)).collect();
    if fronts.iter().all(|front| *front == fronts[0]) {
        return Ok(fronts.into_iter().next());
    }
    // The exceptions depend on the parameters, so each gets a formula of its own.
    if misfits.len() > MAX_SEARCHED {
        return Ok(None);
    }
    let mut cases = Vec::new();
    for point in &misfits {
        let Some(value) = terms::of_parameters(tables, |table| table.at(point), meter)? else {
            return Ok(None);
        };
        cases.push((is_at(point), value));
    }
    Ok(Some(chain(cases.into_iter(), expr.clone())))
}

/// `expr`, but with the table's own values at `points`, which ascend.
pub(super) fn with_exceptions(expr: &Expr, table: &Table, points: &[Point]) -> Expr {
    let Some(last) = points.last() else { return expr.clone() };
    let mut by_value: BTreeMap<i64, Vec<&Point>> = BTreeMap::new();
    points.iter().for_each(|point| by_value.entry(table.at(point).unwrap_or(0)).or_default().push(point));
    let n = Expr::position(0);
    let condition = |points: &[&Point]| match last.len() {
        1 => Some(among(n.clone(), &points.iter().map(|point| point[0]).collect::<Vec<_>>())),
        _ => Expr::join(Binary::Or, &points.iter().map(|point| is_at(point)).collect::<Vec<_>>()),
    };
    let cases = by_value.iter().filter_map(|(&value, points)| Some((condition(points)?, Expr::int(value))));
    let one_by_one = chain(cases, expr.clone());
    if last.len() > 1 {
        return one_by_one;
    }
    let first_legal = (0..).find_map(|heap| table.value(heap).or((heap >= table.len()).then_some(0)));
    let start: Vec<i64> = (0..=last[0]).map(|heap| table.at(&[heap]).or(first_legal).unwrap_or(0)).collect();
    let listed = below(&n, last[0] + 1).select(look_up(&start, n.clone()), expr);
    let is_right = |expr: &Expr| {
        (0..=last[0]).all(|n| table.at(&[n]).is_none_or(|value| table.evaluate(expr, &[n]) == Some(value)))
    };
    let guarded = guarded(expr, &n.clone().binary(Binary::Gt, last[0])).into_iter().filter(is_right);
    guarded.chain([one_by_one, listed]).min_by_key(length).unwrap_or_else(|| expr.clone())
}

/// Each way to add `guard` to one condition in a chain of cases.
fn guarded(expr: &Expr, guard: &Expr) -> Vec<Expr> {
    let Node::If(condition, then, otherwise) = expr.node() else { return Vec::new() };
    let later = guarded(otherwise, guard).into_iter().map(|rest| condition.clone().select(then, rest));
    later.chain([condition.clone().binary(Binary::And, guard).select(then, otherwise)]).collect()
}

fn is_at(point: &[i64]) -> Expr {
    let numbers = point.iter().enumerate().map(|(index, &number)| equals(Expr::position(index), number));
    numbers.reduce(|all, next| all.binary(Binary::And, next)).unwrap_or_else(|| Expr::int(1))
}
