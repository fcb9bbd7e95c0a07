//! The data that a term must fit: columns of numbers, and a target for each row.

use std::collections::BTreeMap;

use super::operators::{LANES, Lanes, NONE, narrow};
use grundy_core::eval::Words;
use grundy_core::{Expr, Set, Var};

/// Targets from this on are sampled as one class.
const LARGE_TARGET: i32 = 12;

/// Something that a term may use as if it were a variable.
#[derive(Clone, Debug)]
pub(in crate::pattern) struct Column {
    pub(super) expr: Expr,
    /// A column of cost 0 is only ever a whole branch of a formula.
    pub(super) cost: u8,
}

/// Rows in order of size, so that a sample can lean towards the small ones.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) columns: Vec<Column>,
    /// The sets that a condition may test for, with their costs.
    pub(super) sets: Vec<(Set, u8)>,
    /// Whether only such operators may be used as automata can express.
    pub(super) is_linear: bool,
    cells: Vec<i32>,
    pub(super) targets: Vec<i32>,
    /// The rows away from every edge, where a law shows best.
    pub(super) inner: Vec<usize>,
}

/// Some rows, column by column.
pub(super) struct Chunk {
    pub(super) rows: [usize; LANES],
    pub(super) columns: Vec<Lanes>,
    pub(super) targets: Lanes,
}

struct Row<'r>(&'r [i32]);

impl Words for Row<'_> {
    #[inline]
    fn var_word(&self, var: Var) -> Option<i64> {
        let Var::Position(column) = var else { return None };
        Some(self.0[column]).filter(|&cell| cell != NONE).map(i64::from)
    }
}

impl Rows {
    pub(super) fn new(columns: Vec<Column>, sets: Vec<(Set, u8)>) -> Rows {
        Rows { columns, sets, ..Rows::default() }
    }

    pub(super) fn push(&mut self, cell: impl Fn(&Expr) -> Option<i64>, target: i64, is_inner: bool) {
        self.cells.extend(self.columns.iter().map(|column| narrow(cell(&column.expr))));
        self.inner.extend(is_inner.then_some(self.targets.len()));
        self.targets.push(narrow(Some(target)));
    }

    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.targets.len()).collect()
    }

    /// The value of a term, which names columns as positions.
    #[inline]
    pub(super) fn value(&self, term: &Expr, row: usize) -> Option<i64> {
        Row(&self.cells[row * self.columns.len()..][..self.columns.len()]).word(term)
    }

    #[inline]
    pub(super) fn fits(&self, term: &Expr, row: usize) -> bool {
        self.value(term, row) == Some(self.targets[row].into())
    }

    /// A term in the game's own variables.
    pub(super) fn spell(&self, term: &Expr) -> Expr {
        term.substitute(&|var| {
            if let Var::Position(column) = var { Some(self.columns[column].expr.clone()) } else { None }
        })
    }

    /// `count` of `rows`, which must not be empty: some of each small value, some small rows, and some of any.
    pub(super) fn sample(&self, rows: &[usize], count: usize, rng: &mut fastrand::Rng) -> Vec<usize> {
        let mut by_target: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
        rows.iter()
            .for_each(|&row| by_target.entry(self.targets[row].min(LARGE_TARGET)).or_default().push(row));
        let classes: Vec<Vec<usize>> = by_target.into_values().collect();
        let mut sample: Vec<usize> = Vec::new();
        for turn in 0..8 * count {
            let from = if turn % 2 == 0 { &classes[turn / 2 % classes.len()] } else { rows };
            let row = from[(rng.f64().powi(if turn % 3 == 0 { 3 } else { 1 }) * from.len() as f64) as usize];
            if rows.len() > count && sample.len() < count && !sample.contains(&row) {
                sample.push(row);
            }
        }
        sample.extend(rows.iter().cycle().take(count - sample.len()));
        sample
    }

    pub(super) fn chunk(&self, rows: &[usize]) -> Chunk {
        let (rows, width): ([usize; LANES], _) = (std::array::from_fn(|lane| rows[lane]), self.columns.len());
        let columns = (0..width).map(|column| rows.map(|row| self.cells[row * width + column])).collect();
        Chunk { rows, columns, targets: rows.map(|row| self.targets[row]) }
    }
}
