//! Where each position stands in a table.

use grundy_core::{Error, ErrorKind, Int, Position, Result};

/// Positions in lexicographic order. The first number has no bound, so that a table can grow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// How many values each later number takes, from 0. Empty for games of one number.
    pub sides: Vec<usize>,
}

impl Grid {
    /// The narrowest grid that has `corner`, and the number of cells up to it.
    pub fn up_to(corner: &[Int]) -> Result<(Grid, usize)> {
        let cells = corner.iter().fold(Int::ONE, |cells, number| cells * (number + 1));
        let sides: Option<Vec<usize>> = corner[1..].iter().map(|number| (number + 1).to_usize()).collect();
        let why = || format!("a table of {:.1e} positions does not fit any memory", cells.to_f64());
        let (sides, len) = sides.zip(cells.to_usize()).ok_or_else(|| Error::new(ErrorKind::Memory, why()))?;
        Ok((Grid { sides }, len))
    }

    /// The number of cells that share a first number.
    pub fn row(&self) -> usize {
        self.sides.iter().product()
    }

    #[inline]
    pub fn index(&self, position: &[Int]) -> Option<usize> {
        position[1..].iter().zip(&self.sides).try_fold(position[0].to_usize()?, |index, (number, &side)| {
            index.checked_mul(side)?.checked_add(number.to_usize().filter(|&number| number < side)?)
        })
    }

    pub fn position(&self, mut index: usize) -> Position {
        let mut position = Position::default();
        for side in self.sides.iter().rev() {
            position.push((index % side).into());
            index /= side;
        }
        position.push(index.into());
        position.numbers_mut().reverse();
        position
    }
}
