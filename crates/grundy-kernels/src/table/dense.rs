//! A table that grows on demand, filled by the best kernel for its rules.

use std::sync::Arc;

use super::{Grid, Kernel, Values, choose};
use grundy_core::{Error, ErrorKind, Int, Meter, Mover, Result, Rules};

type Pacer = Box<dyn FnMut(&mut Dense, usize, &Meter) -> Result<()>>;

pub struct Dense {
    pub rules: Arc<Rules>,
    pub grid: Grid,
    /// The cell of an illegal position holds nothing of meaning.
    pub values: Values,
    /// Which kernel fills it, and why.
    pub method: Arc<str>,
    /// `None` once an error has left it unfit to go on.
    kernel: Option<Box<dyn Kernel>>,
    /// It is called in place of [`Dense::extend`], and calls that for each step of the way.
    pub pacer: Option<Pacer>,
}

impl Dense {
    /// An empty table for rules whose parameters are bound.
    pub fn new(rules: &Arc<Rules>, grid: Grid, meter: &Meter) -> Result<Dense> {
        let (kernel, method) = choose(rules, &grid, meter)?;
        Ok(Dense {
            rules: rules.clone(),
            grid,
            values: Values::new(meter)?,
            method: method.into(),
            kernel: Some(kernel),
            pacer: None,
        })
    }

    /// The full table up to `corner`.
    #[cfg(any(test, feature = "testing"))]
    pub fn up_to(rules: &Arc<Rules>, corner: &[Int], meter: &Meter) -> Result<Dense> {
        let (grid, cells) = Grid::up_to(corner)?;
        let mut table = Dense::new(rules, grid, meter)?;
        table.extend(cells, meter)?;
        Ok(table)
    }

    /// Claims the memory of `len` cells.
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        self.values.reserve(len).map_err(|error| {
            error.reword(|cause| format!("a table of {len} positions is too large: {cause}"))
        })
    }

    /// Fills the first `len` cells. After an error, those that are filled are right, and a later call may start afresh.
    pub fn extend(&mut self, len: usize, meter: &Meter) -> Result<()> {
        if len <= self.values.len() {
            return Ok(());
        }
        self.reserve(len)?;
        if let Some(mut pacer) = self.pacer.take() {
            let result = pacer(self, len, meter);
            self.pacer = Some(pacer);
            return result;
        }
        let (mut kernel, earlier) = match self.kernel.take() {
            Some(kernel) => (kernel, None),
            None if self.grid.sides.is_empty() => (choose(&self.rules, &self.grid, meter)?.0, None),
            None => {
                let mut fresh = Values::new(meter)?;
                fresh.reserve(len)?;
                (choose(&self.rules, &self.grid, meter)?.0, Some(std::mem::replace(&mut self.values, fresh)))
            }
        };
        let result = kernel.extend(&mut self.values, len, meter);
        self.kernel = (result.is_ok() || kernel.recovers() && earlier.is_none()).then_some(kernel);
        if let Some(earlier) = earlier.filter(|earlier| earlier.len() > self.values.len()) {
            self.values = earlier;
        }
        result.map_err(|error| self.stopped(error))
    }

    /// Adds how far the table has come to an error of the budget, unless it says that already.
    pub fn stopped(&self, error: Error) -> Error {
        const REACHED: &str = "; the table reached ";
        match (error.kind(), self.values.len().checked_sub(1)) {
            (ErrorKind::Timeout | ErrorKind::Memory, Some(last)) if !error.message().contains(REACHED) => {
                let reached = self.rules.describe(&self.grid.position(last));
                error.reword(|cause| format!("{cause}{REACHED}{reached}"))
            }
            _ => error,
        }
    }

    /// An estimate of the work that a table of `len` cells still needs.
    pub fn cost(&self, len: f64, meter: &Meter) -> Result<f64> {
        let done = self.values.len() as f64;
        Ok(match &self.kernel {
            _ if len <= done => 0.0,
            Some(kernel) => {
                kernel.cost(len, meter) - if done == 0.0 { 0.0 } else { kernel.cost(done, meter) }
            }
            None => choose(&self.rules, &self.grid, meter)?.0.cost(len, meter),
        })
    }

    /// The value of a legal position, if the table has come that far.
    #[inline]
    pub fn get(&self, position: &[Int]) -> Option<u32> {
        self.grid
            .index(position)
            .filter(|&index| index < self.values.len())
            .map(|index| self.values.get(index))
    }

    /// Whether the position of a cell is legal.
    #[inline]
    pub fn is_legal(&self, index: usize, meter: &Meter) -> Result<bool> {
        Ok(self.rules.requires.is_empty()
            || Mover::new(&self.rules, meter).is_legal(&self.grid.position(index))?)
    }
}
