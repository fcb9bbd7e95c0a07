//! What the terms for a table are built from: its variables, their usual combinations, the remainders that
//! its periods suggest, and earlier values.

use super::rows::{Column, Rows};
use super::{TINY, search};
use crate::pattern::Table;
use crate::pattern::build::call;
use grundy_core::budget::Meter;
use grundy_core::error::Result;
use grundy_core::lang::{Binary, Expr, Named, Node, Set, Unary, Var};
use grundy_core::law::repeats;

pub(super) fn column(expr: Expr, cost: u8) -> Column {
    Column { expr, cost }
}

/// The least legal value of each number.
pub(super) fn lows(tables: &[Table]) -> Vec<i64> {
    let mut lows = vec![i64::MAX; tables[0].arity()];
    for (point, _) in tables.iter().flat_map(|table| table.cells().take(1 << 12)) {
        lows.iter_mut().zip(point).for_each(|(low, number)| *low = number.min(*low));
    }
    lows
}

pub(super) fn columns(tables: &[Table], is_deep: bool, meter: &Meter) -> Result<Vec<Column>> {
    let (table, lows) = (&tables[0], lows(tables));
    let open: Vec<usize> = (0..table.arity()).filter(|&axis| !table.closed[axis]).collect();
    let numbers: Vec<Expr> = open.iter().map(|&axis| Expr::position(axis)).collect();
    let parameters = table.parameters().into_iter().map(|index| Expr::from(Var::Param(index)));
    let mut columns: Vec<Column> =
        (0..table.arity()).map(Expr::position).chain(parameters).map(|x| column(x, 1)).collect();
    if open.len() >= 2 {
        columns.extend(combinations(&numbers));
        let shifted: Vec<Expr> = open.iter().map(|&axis| Expr::position(axis) - lows[axis]).collect();
        if open.iter().all(|&axis| lows[axis] > 0) {
            let bitwise = [Binary::Xor, Binary::BitOr, Binary::BitAnd].map(|op| Expr::join(op, &shifted));
            columns.extend(bitwise.into_iter().flatten().map(|expr| column(expr, 3)));
        }
    }
    for &axis in &open {
        columns.extend(remainders(tables, axis, meter)?.into_iter().map(|expr| column(expr, 2)));
    }
    let with = |axes: &[usize], change: &dyn Fn(Expr) -> Expr| {
        let number =
            |axis| if axes.contains(&axis) { change(Expr::position(axis)) } else { Expr::position(axis) };
        call((0..table.arity()).map(number))
    };
    columns.push(column(with(&open, &|x| x / 2), 4));
    if is_deep {
        columns.push(column(with(&open, &|x| x / 3), 4));
        if open.len() == 1 {
            columns.extend([4, 5, 10].map(|base| column(with(&open, &|x| x / base), 5)));
            let top_bit = |x: &Expr| Expr::int(2).binary(Binary::Pow, x.clone().binary(Binary::Ilog, 2));
            columns.push(column(with(&open, &|x| &x - top_bit(&x)), 5));
        }
        columns.push(column(with(&open, &|x| (x + 1) / 2), 4));
        for index in table.parameters() {
            columns.push(column(with(&open, &|x| x / Expr::from(Var::Param(index))), 4));
        }
        for &axis in open.iter().filter(|_| open.len() <= 2) {
            let greatest = |x: &Expr| {
                Node::Greatest(Box::new(Set::Upto(Box::new(Set::Named(Named::Fibonacci)), x.clone())))
            };
            columns.push(column(with(&[axis], &|x| &x - Expr::from(greatest(&x))), 4));
        }
    }
    Ok(columns)
}

fn combinations(numbers: &[Expr]) -> Vec<Column> {
    let all = |op| Expr::join(op, numbers).unwrap_or_else(|| Expr::int(0));
    let mut columns: Vec<Column> =
        [Binary::Min, Binary::Max, Binary::Xor, Binary::Add].map(|op| column(all(op), 2)).into();
    columns.extend([Binary::BitOr, Binary::BitAnd, Binary::Gcd].map(|op| column(all(op), 3)));
    if let [a, b] = numbers {
        columns.push(column((a - b).unary(Unary::Abs), 2));
        columns.push(column(
            (a.clone().binary(Binary::Pow, 2) - b.clone().binary(Binary::Pow, 2)).unary(Unary::Abs),
            4,
        ));
        return columns;
    }
    let parities: Vec<Expr> = numbers.iter().map(|x| x % 2).collect();
    columns.extend(Expr::join(Binary::Add, &parities).map(|odd| column(odd, 3)));
    if numbers.len() == 3 {
        columns.push(column(all(Binary::Add) - all(Binary::Min) - all(Binary::Max), 3));
    }
    for (index, a) in numbers.iter().enumerate().filter(|_| numbers.len() <= 4) {
        columns.extend(numbers[index + 1..].iter().map(|b| column(a.clone().binary(Binary::Xor, b), 3)));
    }
    columns
}

/// `x % p`, where p is a formula for the period along `axis`, in the other numbers and the parameters.
fn remainders(tables: &[Table], axis: usize, meter: &Meter) -> Result<Vec<Expr>> {
    let others = (0..tables[0].arity()).filter(|&other| other != axis).map(Expr::position);
    let parameters = tables[0].parameters().into_iter().map(|index| Expr::from(Var::Param(index)));
    let mut rows = Rows::new(others.chain(parameters).map(|x| column(x, 1)).collect());
    let mut periods = Vec::new();
    for table in tables {
        let (len, stride) = (table.sides[axis], table.sides[axis + 1..].iter().product::<usize>());
        let starts = (0..table.len()).filter(|start| start / stride % len == 0);
        for start in starts.take(if tables.len() > 1 { 4 } else { 64 }) {
            meter.tick(20 * len as u64)?;
            let at = |x: usize| table.value(start + x * stride);
            let steps = repeats(len.saturating_sub(1), |x| at(x + 1).unwrap_or(0) - at(x).unwrap_or(0));
            let best = steps.min_by_key(|&(period, from)| from + period);
            if let Some((period, _)) =
                best.filter(|&(period, from)| period > 1 && 2 * (from + period) + period / 2 < len)
            {
                let point = table.point(start);
                rows.push(|x| table.evaluate(x, &point), period as i64, true);
                periods.push(period as i64);
            }
        }
    }
    let mut moduli = Vec::new();
    if periods.len() >= 4 && periods.iter().all(|&period| period == periods[0]) {
        moduli.push(Expr::int(periods[0]));
    } else if periods.len() >= 4 {
        moduli = search::common_terms(&rows, TINY, meter)?;
    }
    Ok(moduli.into_iter().map(|modulus| Expr::position(axis) % modulus).collect())
}
