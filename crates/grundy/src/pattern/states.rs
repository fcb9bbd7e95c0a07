//! Heaps of a few kinds, whose values grow at different rates: a period for each kind.

use std::collections::BTreeMap;

use super::build::{among, chain, length, linear};
use super::{Aim, Table, periods};
use grundy_core::{Expr, Meter, Result, Var};

pub(super) fn find(tables: &[Table], _: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let Some(table) = Table::only(tables).filter(|table| table.arity() > 1) else { return Ok(Vec::new()) };
    let [heap] = table.open()[..] else { return Ok(Vec::new()) };
    let states = || (0..table.arity()).filter(|&axis| axis != heap);
    let (mut kinds, mut rises) = (BTreeMap::<Expr, Vec<i64>>::new(), Vec::new());
    for (mut point, kind) in
        (0..table.len()).map(|index| table.point(index)).filter(|point| point[heap] == 0).zip(0..)
    {
        let line = Table::line((0..table.sides[heap] as i64).map(|size| {
            point[heap] = size;
            table.at(&point).map(|value| value as u32)
        }));
        if line.legal().next().is_none() {
            continue;
        }
        let Some(period) = periods::find(&line, meter)? else { return Ok(Vec::new()) };
        rises.push(period.saltus > 0);
        let formula = periods::shorten(&period, meter)?.unwrap_or_else(|| period.listed().expr);
        kinds.entry(formula.replace(Var::Position(0), &Expr::position(heap))).or_default().push(kind);
    }
    // Where all kinds rise alike, one period covers them, and reads better.
    if !rises.contains(&true) || !rises.contains(&false) {
        return Ok(Vec::new());
    }
    let digit = |kind: Expr, axis: usize| linear(table.sides[axis] as i64, kind, 0) + Expr::position(axis);
    let first = states().next().map_or(Expr::int(0), Expr::position);
    let (kind, mut cases) = (states().skip(1).fold(first, digit), Vec::from_iter(kinds));
    cases.sort_by_key(|(formula, kinds)| (kinds.len(), length(formula)));
    let last = cases.pop().map_or(Expr::int(0), |case| case.0);
    Ok(vec![chain(cases.into_iter().map(|(formula, kinds)| (among(kind.clone(), &kinds), formula)), last)])
}
