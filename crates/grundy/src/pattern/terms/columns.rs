//! What the terms for a table are built from: its variables, their usual combinations, the remainders that
//! its periods suggest, and earlier values; and the sets that conditions test for.

use super::rows::{Column, Rows};
use super::{TINY, search};
use crate::pattern::Table;
use crate::pattern::build::call;
use grundy_core::law::repeats;
use grundy_core::{Binary, Expr, Meter, Named, Node, Result, Set, Unary, Var};

/// A formula for a period needs so many lines that have one.
const MIN_LINES: usize = 4;
/// The lines that are read in a game's only table. Each table of a family gives [`MIN_LINES`].
const MAX_LINES: usize = 64;

pub(super) fn column(expr: impl Into<Expr>, cost: u8) -> Column {
    Column { expr: expr.into(), cost }
}

/// The least legal value of each number.
pub(super) fn lows(tables: &[Table]) -> Vec<i64> {
    let mut lows = vec![i64::MAX; tables[0].arity()];
    for (point, _) in tables.iter().flat_map(|table| table.cells().take(1 << 12)) {
        lows.iter_mut().zip(point).for_each(|(low, number)| *low = number.min(*low));
    }
    lows
}

/// The numbers in the rules of all the tables. Any other stands for a parameter.
fn bases(tables: &[Table]) -> impl Iterator<Item = i64> {
    tables[0].bases.iter().copied().filter(|base| tables.iter().all(|table| table.bases.contains(base)))
}

/// The language's named sets, and the powers of 2, of 3 and of the rules' bases, with the cost of testing for each.
pub(super) fn sets(tables: &[Table]) -> Vec<(Set, u8)> {
    use Named::{Factorials, Fibonacci, Primes, Squares, Triangulars};
    let named = [(Primes, 2), (Fibonacci, 3), (Squares, 3), (Triangulars, 3), (Factorials, 4)];
    let bases = [(2, 2), (3, 4)].into_iter().chain(bases(tables).map(|base| (base, 4)));
    let powers = bases.map(|(base, cost)| (Set::Powers(Expr::int(base)), cost));
    powers.chain(named.map(|(named, cost)| (Set::Named(named), cost))).collect()
}

pub(super) fn columns(tables: &[Table], is_deep: bool, meter: &Meter) -> Result<Vec<Column>> {
    let (table, lows, open) = (&tables[0], lows(tables), tables[0].open());
    let numbers: Vec<Expr> = open.iter().map(|&axis| Expr::position(axis)).collect();
    let variables = (0..table.arity()).map(Var::Position).chain(table.parameters());
    let mut columns: Vec<Column> = variables.map(|x| column(x, 1)).collect();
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
        // The last digit is dropped, in some base.
        let cheap =
            [Expr::int(3)].into_iter().chain(table.parameters().map(Expr::from)).map(|base| (base, 4));
        let dear =
            bases(tables).chain([4, 5, 10]).filter(|_| open.len() == 1).map(|base| (Expr::int(base), 5));
        columns.extend(cheap.chain(dear).map(|(base, cost)| column(with(&open, &|x| x / &base), cost)));
        columns.push(column(with(&open, &|x| (x + 1) / 2), 4));
        // The first term is dropped from the greedy sum of a set's members, as in Zeckendorf's representation.
        for (set, _) in sets(tables).iter().filter(|_| open.len() <= 2) {
            let greatest =
                |x: &Expr| Expr::from(Node::Greatest(Set::Upto(set.clone().into(), x.clone()).into()));
            columns.extend(open.iter().map(|&axis| column(with(&[axis], &|x| &x - greatest(&x)), 4)));
        }
    }
    Ok(columns)
}

/// The usual symmetric functions: sums of several kinds, order statistics, the distance, and how many are odd.
fn combinations(numbers: &[Expr]) -> Vec<Column> {
    let all = |op| Expr::join(op, numbers).unwrap_or_else(|| Expr::int(0));
    let mut columns: Vec<Column> =
        [Binary::Min, Binary::Max, Binary::Xor, Binary::Add].map(|op| column(all(op), 2)).into();
    columns.extend([Binary::BitOr, Binary::BitAnd, Binary::Gcd].map(|op| column(all(op), 3)));
    if let [a, b] = numbers {
        columns.push(column((a - b).unary(Unary::Abs), 2));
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
    let others = (0..tables[0].arity()).filter(|&other| other != axis).map(Var::Position);
    let mut rows =
        Rows::new(others.chain(tables[0].parameters()).map(|x| column(x, 1)).collect(), Vec::new());
    for table in tables {
        let (len, stride) = (table.sides[axis], table.sides[axis + 1..].iter().product::<usize>());
        let starts = (0..table.len()).filter(|start| start / stride % len == 0);
        for start in starts.take(if tables.len() > 1 { MIN_LINES } else { MAX_LINES }) {
            meter.tick(20 * len as u64)?;
            let at = |x: usize| table.value(start + x * stride);
            let steps = repeats(len.saturating_sub(1), |x| at(x + 1).unwrap_or(0) - at(x).unwrap_or(0));
            let best = steps.min_by_key(|&(period, from)| from + period);
            if let Some((period, _)) =
                best.filter(|&(period, from)| period > 1 && 2 * (from + period) + period / 2 < len)
            {
                let point = table.point(start);
                rows.push(|x| table.evaluate(x, &point), period as i64, true);
            }
        }
    }
    let moduli = match &rows.targets[..] {
        periods if periods.len() < MIN_LINES => Vec::new(),
        [first, rest @ ..] if rest.iter().all(|period| period == first) => vec![Expr::int(*first)],
        _ => search::common_terms(&rows, TINY, meter)?,
    };
    Ok(moduli.into_iter().map(|modulus| Expr::position(axis) % modulus).collect())
}
