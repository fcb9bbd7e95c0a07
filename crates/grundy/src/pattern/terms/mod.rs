//! Closed expressions with cases, in the numbers of a position and the parameters.
//!
//! This is enumerative synthesis. Terms are enumerated bottom-up (`bank`), joined by meeting in the middle
//! (`pairs`), and put into a decision list (`cases`), on a sample that grows by counterexamples (`search`).

mod bank;
mod cases;
mod columns;
mod conditions;
mod operators;
mod pairs;
mod rows;
mod search;

use super::{Effort, Table};
use columns::column;
use grundy_core::{Binary, Expr, Meter, Node, Result, Set, Unary};
use rows::Rows;
use search::Limits;

/// For a formula within a formula, which is searched for many times; then for about 0.1 s, and for about 1 s.
const TINY: Limits = Limits { terms: 1500, conditions: 600, paired: 60, width: 2, splits: 0, cost: 20 };
const QUICK: Limits = Limits { terms: 9000, conditions: 4000, paired: 400, width: 4, splits: 0, cost: 32 };
const DEEP: Limits =
    Limits { terms: 90_000, conditions: 24_000, paired: 2500, width: 6, splits: 6, cost: 48 };

/// With fewer operators, fewer terms reach as far.
const LINEAR: Limits = Limits { terms: 20_000, conditions: 8000, paired: 800, ..DEEP };

/// The most rows that a formula is fitted to. It is then tried on all the others.
const MAX_ROWS: usize = 12_000;
/// Values from this on are counted together, to tell which are rare.
const LARGE_VALUE: usize = 7;
/// How many of the first heaps may be exceptions, in a quick and in a deep search.
const EARLY_HEAPS: [i64; 2] = [10, 24];
/// The same for each number, where there are several numbers or settings, and so the tables are short.
const EARLY: i64 = 5;

/// A formula for all the tables. It may use `hints`, which other finders found to fit in part.
/// With `is_linear`, it has only operators that automata can express.
pub(super) fn find(
    tables: &[Table],
    effort: Effort,
    is_linear: bool,
    hints: &[Expr],
    meter: &Meter,
) -> Result<Option<Expr>> {
    let is_deep = effort != Effort::Quick;
    let mut columns = columns::columns(tables, is_deep, meter)?;
    // A hint needs only its edges mended, by plain conditions.
    columns.retain(|column| hints.is_empty() || is_deep || column.cost <= 2);
    columns.retain(|column| !is_linear || operators::is_linear(&column.expr));
    columns.extend(hints.iter().map(|hint| column(hint.clone(), 0)));
    let (lows, first) = (columns::lows(tables), &tables[0]);
    // Positions nearer than this to the first one may be exceptions.
    let early = match first.open().len() {
        1 if tables.len() == 1 => (first.reach() as i64 / 16).min(EARLY_HEAPS[usize::from(is_deep)]),
        1 => EARLY,
        _ => (first.reach() as i64 / 8).min(EARLY),
    };
    let mut cells = Vec::new();
    let mut rng = fastrand::Rng::with_seed(3);
    for table in tables {
        meter.tick(60 * table.len() as u64)?;
        let open = table.open();
        // Rare values are all kept, and so are small positions.
        let share = MAX_ROWS / tables.len();
        let mut counts = [0; LARGE_VALUE + 1];
        table.cells().for_each(|(_, value)| counts[LARGE_VALUE.min(value as usize)] += 1);
        for (point, value) in table.cells() {
            let past: Vec<i64> = open.iter().map(|&axis| point[axis] - lows[axis]).collect();
            let size = past.iter().copied().max().unwrap_or(early);
            let is_small = (size as f64).powi(past.len() as i32) < share as f64 / 3.0;
            let is_kept = is_small
                || rng.usize(..table.len()) < share / 2
                || rng.usize(..counts[LARGE_VALUE.min(value as usize)]) < share / 24;
            if size >= early && is_kept {
                let is_inner = past.iter().all(|&x| x > 0) && (past.len() != 2 || point[0] != point[1]);
                cells.push((size, table, point, value, is_inner));
            }
        }
    }
    cells.sort_by_key(|cell| cell.0);
    let mut rows = Rows::new(columns, columns::sets(tables));
    rows.is_linear = is_linear;
    rows.sets.retain(|(set, _)| !is_linear || *set == Set::Powers(Expr::int(2)));
    for (_, table, point, value, is_inner) in cells {
        meter.tick(100 + 25 * rows.columns.len() as u64)?;
        rows.push(|expr| table.evaluate(expr, &point), value, is_inner);
    }
    search::fit(
        &rows,
        if is_linear {
            LINEAR
        } else if is_deep {
            DEEP
        } else {
            QUICK
        },
        meter,
    )
}

/// A short formula in the parameters for a number that each table may have.
pub(super) fn of_parameters(
    tables: &[Table],
    number: impl Fn(&Table) -> Option<i64>,
    meter: &Meter,
) -> Result<Option<Expr>> {
    let mut rows = Rows::new(tables[0].parameters().map(|x| column(x, 1)).collect(), columns::sets(tables));
    for (table, number) in tables.iter().filter_map(|table| Some((table, number(table)?))) {
        rows.push(|expr| table.evaluate(expr, &[]), number, true);
    }
    search::fit(&rows, Limits { cost: (rows.targets.len() as u32).min(TINY.cost), ..TINY }, meter)
}

/// A short formula for `values[index]`.
pub(super) fn of_index(values: &[i64], index: Expr, meter: &Meter) -> Result<Option<Expr>> {
    let mut rows = Rows::new(vec![column(index, 1)], Vec::new());
    values.iter().zip(0..).for_each(|(&value, place)| rows.push(|_| Some(place), value, true));
    // A formula that is nearly as long as the list is only a coincidence.
    let found = search::fit(&rows, Limits { cost: (4 + values.len() as u32).min(18), ..TINY }, meter)?;
    Ok(found.filter(|expr| !expr.any(&is_exotic)))
}

/// Whether a reader would be surprised to find this in the formula of a period.
fn is_exotic(node: &Node) -> bool {
    use Binary::*;
    match node {
        Node::Binary(Div | Mod, _, by) => by.as_const().is_none(),
        Node::Binary(op, ..) => !(op.is_comparison() || matches!(op, Add | Sub | Min | Max | Mul)),
        Node::Unary(op, _) => *op != Unary::Not,
        _ => false,
    }
}
