//! A table, or a long run of losing pairs, as the finders of lines and of automata see it.

use rustc_hash::FxHashSet;

use super::table::{ILLEGAL, Point};
use super::{Aim, Table};

/// A ray of this length gives its slope to about five digits.
const LONG_RAY: i64 = 2000;

/// Most positions have one usual value, and only the others are listed.
pub(crate) struct Sample {
    pub(super) aim: Aim,
    /// In lexicographic order.
    pub(super) marked: Vec<(Point, u32)>,
    /// Above every number of those.
    pub(super) extent: i64,
    pub(super) arity: usize,
    known: Known,
}

enum Known {
    Table(Table),
    Losers(FxHashSet<[i64; 2]>, Area),
}

/// Where the losing pairs are known.
#[derive(Clone, Copy)]
pub(super) enum Area {
    /// Both numbers are below this.
    Square(i64),
    /// One of them is below its bound.
    Cross([i64; 2]),
}

impl Area {
    fn holds(self, pair: &[i64]) -> bool {
        match self {
            Area::Square(side) => pair[0] < side && pair[1] < side,
            Area::Cross(bounds) => pair[0] < bounds[0] || pair[1] < bounds[1],
        }
    }
}

impl Sample {
    fn new(aim: Aim, arity: usize, mut marked: Vec<(Point, u32)>, known: Known) -> Sample {
        marked.sort_unstable();
        let extent = marked.iter().flat_map(|(point, _)| point).max().map_or(0, |last| last + 1);
        Sample { aim, marked, extent, arity, known }
    }

    pub(crate) fn of_table(table: &Table, aim: Aim) -> Sample {
        let cells = table.cells().filter(|&(_, value)| value == 0 || aim == Aim::Values);
        let marked = cells.map(|(point, value)| (point, value as u32)).collect();
        Sample::new(aim, table.arity(), marked, Known::Table(table.clone()))
    }

    pub(super) fn of_losers(losers: impl Iterator<Item = [i64; 2]>, area: Area) -> Sample {
        let losers: FxHashSet<_> = losers.filter(|pair| area.holds(pair)).collect();
        let marked = losers.iter().map(|pair| (Point::from_slice(pair), 0)).collect();
        Sample::new(Aim::Outcomes, 2, marked, Known::Losers(losers, area))
    }

    /// Small numbers that are written in the rules.
    pub(super) fn bases(&self) -> &[i64] {
        if let Known::Table(table) = &self.known { &table.bases } else { &[] }
    }

    /// Whether it follows rays so far that little would fit by chance.
    pub(crate) fn is_long(&self) -> bool {
        matches!(self.known, Known::Losers(..)) && self.extent >= LONG_RAY
    }

    pub(crate) fn describe(&self) -> String {
        format!("it fits {} pairs with numbers below {} that seem to lose", self.marked.len(), self.extent)
    }

    /// The part with numbers half as large, which leaves the rest to test what is learnt from it.
    pub(super) fn halved(&self) -> Sample {
        match &self.known {
            Known::Table(table) => {
                Sample::of_table(&table.cropped((table.reach() / 2).pow(table.open().len() as u32)), self.aim)
            }
            Known::Losers(losers, Area::Square(side)) => {
                Sample::of_losers(losers.iter().copied(), Area::Square(side / 2))
            }
            Known::Losers(losers, Area::Cross(bounds)) => {
                Sample::of_losers(losers.iter().copied(), Area::Cross(bounds.map(|bound| bound / 2)))
            }
        }
    }

    /// Among outcomes a position that is not legal counts as a win, and among values it has one of its own.
    pub(super) fn usual(&self) -> u32 {
        if self.aim == Aim::Values { ILLEGAL } else { 1 }
    }

    /// The value of any tuple of natural numbers, if it is known.
    #[inline]
    pub(super) fn get(&self, point: &[i64]) -> Option<u32> {
        match &self.known {
            Known::Table(table) => match table.at(point) {
                Some(value) => Some(if value == 0 || self.aim == Aim::Values { value as u32 } else { 1 }),
                None => {
                    let is_known = |axis: usize| table.closed[axis] || point[axis] < table.sides[axis] as i64;
                    (0..self.arity).all(is_known).then(|| self.usual())
                }
            },
            Known::Losers(losers, area) => area.holds(point).then(|| u32::from(!losers.contains(point))),
        }
    }

    /// The marked positions whose first number is in a range.
    pub(super) fn rows(&self, rows: std::ops::Range<i64>) -> &[(Point, u32)] {
        let [start, end] =
            [rows.start, rows.end].map(|row| self.marked.partition_point(|cell| cell.0[0] < row));
        &self.marked[start..end]
    }
}
