//! The table of any rules, straight from the definition.

use std::sync::Arc;

use super::{Grid, Kernel, Values, options_near};
use crate::search::RuleSearch;
use grundy_core::{Meter, Mover, Result, Rules};

/// Options that are not yet in the table, or lie outside it, are searched.
pub struct Naive {
    rules: Arc<Rules>,
    grid: Grid,
    search: RuleSearch,
    is_quick: bool,
}

impl Naive {
    pub(crate) fn new(rules: &Arc<Rules>, grid: &Grid, meter: &Meter) -> Result<Self> {
        Ok(Naive {
            rules: rules.clone(),
            grid: grid.clone(),
            search: RuleSearch::new(rules.clone(), meter)?,
            is_quick: false,
        })
    }

    /// With the search's own programs, for cells whose options lie beyond the table.
    pub(crate) fn quick(self) -> Self {
        Naive { is_quick: true, ..self }
    }

    /// The value of the cell that comes after `values`.
    pub(crate) fn next(&mut self, values: &Values, meter: &Meter) -> Result<u32> {
        let position = self.grid.position(values.len());
        meter.tick(40)?;
        if !Mover::new(&self.rules, meter).is_legal(&position)? {
            return Ok(0);
        }
        let known = |option: &[_]| {
            self.grid.index(option).filter(|&index| index < values.len()).map(|index| values.get(index))
        };
        self.search.next_value(&position, &known, self.is_quick, meter)
    }
}

impl Kernel for Naive {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        let mut reported = meter.spent();
        while values.len() < len {
            values.push(self.next(values, meter)?)?;
            values.report(len, &mut reported, meter);
        }
        Ok(())
    }

    fn recovers(&self) -> bool {
        true
    }

    fn cost(&self, len: f64, meter: &Meter) -> f64 {
        len * (60.0 + 45.0 * options_near(&self.rules, &self.grid, len, meter))
    }
}
