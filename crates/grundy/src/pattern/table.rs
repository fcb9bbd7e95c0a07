//! What a finder sees: a box of values, and of the rules only their bases.

use std::sync::Arc;

use smallvec::SmallVec;

use grundy_core::eval::Words;
use grundy_core::{Argument, Arguments, Claim, Expr, Int, Law, Meter, Position, Result, Rules, Var};

/// The numbers of a position that lies in a table.
pub(super) type Point = SmallVec<[i64; 4]>;

/// The cell of a position that is not legal.
pub(super) const ILLEGAL: u32 = u32::MAX;

/// The values of a box of positions, for one setting of the parameters. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// The values of the parameters that the formula may mention.
    pub(crate) arguments: Arguments,
    /// How many values each number takes, from 0.
    pub(crate) sides: Vec<usize>,
    /// For each number, whether the box holds all its values: it is a small state.
    pub(crate) closed: Vec<bool>,
    /// Small numbers written in the rules, which a formula may divide by or take the powers of.
    pub(super) bases: Vec<i64>,
    /// In lexicographic order.
    pub(super) values: Arc<[u32]>,
}

/// The value of a parameter, if it has one and that is an integer.
pub(crate) fn integer(argument: &Option<Argument>) -> Option<&Int> {
    if let Some(Argument::Integer(value)) = argument { Some(value) } else { None }
}

struct Cell<'s> {
    table: &'s Table,
    point: &'s [i64],
}

impl Words for Cell<'_> {
    #[inline]
    fn var_word(&self, var: Var) -> Option<i64> {
        match var {
            Var::Position(index) => self.point.get(index).copied(),
            Var::Param(index) => self.table.argument(index),
            Var::Local(_) => None,
        }
    }

    /// Only earlier cells may be read, so a formula that fits every cell is right there by induction.
    fn call_word(&self, arguments: &[Expr]) -> Option<i64> {
        let point: Point = arguments.iter().map(|argument| self.word(argument)).collect::<Option<_>>()?;
        self.table.at(&point).filter(|_| *point < *self.point)
    }
}

impl Table {
    /// The values of the heaps from 0, with `None` for those that are not legal.
    pub(crate) fn line(values: impl IntoIterator<Item = Option<u32>>) -> Table {
        let values: Arc<[u32]> = values.into_iter().map(|value| value.unwrap_or(ILLEGAL)).collect();
        Table { sides: vec![values.len()], closed: vec![false], values, ..Table::default() }
    }

    /// The table of a game without free parameters.
    pub(super) fn only(tables: &[Table]) -> Option<&Table> {
        if let [only] = tables { Some(only) } else { None }
    }

    pub(crate) fn arity(&self) -> usize {
        self.sides.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether it is only an [outline](super::Tabulator::outline).
    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The numbers that are not small states.
    pub(super) fn open(&self) -> Vec<usize> {
        (0..self.arity()).filter(|&axis| !self.closed[axis]).collect()
    }

    /// The shortest side that the game goes on beyond.
    pub(crate) fn reach(&self) -> usize {
        self.open().iter().map(|&axis| self.sides[axis]).min().unwrap_or(usize::MAX >> 8)
    }

    fn argument(&self, index: usize) -> Option<i64> {
        integer(self.arguments.get(index)?)?.to_i64()
    }

    /// The parameters that the formula may mention.
    pub(super) fn parameters(&self) -> impl Iterator<Item = Var> + '_ {
        (0..self.arguments.len()).filter(|&index| self.argument(index).is_some()).map(Var::Param)
    }

    #[inline]
    pub(crate) fn value(&self, index: usize) -> Option<i64> {
        self.values.get(index).filter(|&&value| value != ILLEGAL).map(|&value| value.into())
    }

    #[inline]
    pub(super) fn at(&self, point: &[i64]) -> Option<i64> {
        let index = point.iter().zip(&self.sides).try_fold(0, |index, (&number, &side)| {
            Some(index * side + usize::try_from(number).ok().filter(|&number| number < side)?)
        });
        self.value(index?)
    }

    #[inline]
    pub(super) fn point(&self, mut index: usize) -> Point {
        let mut point = Point::from_elem(0, self.arity());
        for (number, &side) in point.iter_mut().zip(&self.sides).skip(1).rev() {
            (*number, index) = ((index % side) as i64, index / side);
        }
        point[0] = index as i64;
        point
    }

    pub(crate) fn position(&self, index: usize) -> Position {
        self.point(index).into_iter().collect()
    }

    /// The legal positions and their values.
    pub(super) fn cells(&self) -> impl DoubleEndedIterator<Item = (Point, i64)> + '_ {
        (0..self.len()).filter_map(|index| Some((self.point(index), self.value(index)?)))
    }

    /// The same box with 1 where the player to move wins, and 0 elsewhere.
    pub(crate) fn outcomes(&self) -> Table {
        let values = self.values.iter().map(|&value| if value == ILLEGAL { value } else { value.min(1) });
        Table { values: values.collect(), ..self.clone() }
    }

    /// The corner of the box that has about `cells` positions, or all of it.
    pub(crate) fn cropped(&self, cells: usize) -> Table {
        let side = (cells as f64).powf(1.0 / self.open().len().max(1) as f64).round() as usize;
        let cut = |(&own, &closed): (&usize, &bool)| if closed { own } else { own.min(side) };
        let sides: Vec<usize> = self.sides.iter().zip(&self.closed).map(cut).collect();
        let mut corner = Table { sides, ..self.clone() };
        let value = |index| self.at(&corner.point(index)).map_or(ILLEGAL, |value| value as u32);
        corner.values = (0..corner.sides.iter().product()).map(value).collect();
        corner
    }

    /// The index of the first cell that `law` gets wrong, or where it has no value.
    pub(crate) fn first_misfit(&self, law: &Law, meter: &Meter) -> Result<Option<usize>> {
        let (mut claim, is_outcome) = (Claim::new(law, &self.arguments), law.is_outcome());
        // In a condition, `g(…)` is not the table's value.
        let formula = law.formula().filter(|formula| !(is_outcome && formula.is_recursive()));
        let expr = formula.as_ref().map(|formula| &formula.expr);
        for index in 0..self.len() {
            let Some(value) = self.value(index) else { continue };
            meter.tick(30 + expr.map_or(0, |expr| 3 * expr.size().min(30) as u64))?;
            let claimed = match expr.and_then(|expr| self.evaluate(expr, &self.point(index))) {
                Some(claimed) => Some(claimed.into()),
                None => claim.try_value(&self.position(index), meter)?,
            };
            let is_right = |own: Int| if is_outcome { own.is_zero() == (value == 0) } else { own == value };
            if !claimed.is_some_and(is_right) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The indices of the legal positions.
    pub(crate) fn legal(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..self.len()).filter(|&index| self.value(index).is_some())
    }

    /// "all 4096 positions up to n = 4095"
    pub(crate) fn describe(&self, rules: &Rules) -> String {
        let last = self.position(self.legal().next_back().unwrap_or(0));
        format!("all {} positions up to {}", self.legal().count(), rules.describe(&last))
    }

    pub(crate) fn get(&self, position: &Position) -> Option<i64> {
        self.at(&position.iter().map(|number| number.to_i64()).collect::<Option<Point>>()?)
    }

    #[inline]
    pub(super) fn evaluate(&self, expr: &Expr, point: &[i64]) -> Option<i64> {
        Cell { table: self, point }.word(expr)
    }

    /// The first `limit` cells whose value `expr` does not give.
    pub(super) fn misfits(&self, expr: &Expr, limit: usize, meter: &Meter) -> Result<Vec<(Point, i64)>> {
        let mut misfits = Vec::new();
        for (point, value) in self.cells() {
            meter.tick(15 + 3 * expr.size().min(30) as u64)?;
            if self.evaluate(expr, &point) != Some(value) {
                misfits.push((point, value));
                if misfits.len() == limit {
                    break;
                }
            }
        }
        Ok(misfits)
    }
}
