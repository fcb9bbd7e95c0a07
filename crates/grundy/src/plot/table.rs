//! The picture of a table.

use super::axis::{Axis, grouped};
use super::heat::Heat;
use super::scatter::Scatter;
use super::{Plot, Subject};
use crate::ask::Table;
use grundy_core::text::excerpt;
use grundy_core::{Error, Int, Result};

/// An axis that starts further out than this counts from its start, to keep the labels short.
const FAR: u64 = 1_000_000_000;

fn axis(name: &str, first: &Int, last: &Int) -> Axis {
    let span = (last - first).to_u64().unwrap_or_default();
    match first.to_u64() {
        Some(first @ ..FAR) => Axis::new(name, first, first + span),
        near => Axis::new(&format!("{name} − {}", near.map_or_else(|| first.to_string(), grouped)), 0, span),
    }
}

impl Table {
    /// A scatter plot for a game of one number, with its [periodicity](Table::periodicity) marked, or a heat map
    /// for a game of two.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let plot = Game::named("wythoff")?.table(100, &Budget::new())?.plot()?;
    /// assert!(plot.png().starts_with(b"\x89PNG"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a position has more than two numbers, no position is legal, or a value is 2^63 or more.
    pub fn plot(&self) -> Result<Plot> {
        let (names, (from, to)) = (&self.rules.names, self.corners());
        let axes: Vec<Axis> = (0..names.len()).map(|at| axis(&names[at], &from[at], &to[at])).collect();
        let unplottable = |why: &str| Error::input(why).with_help("print the table instead");
        let (mut least, mut largest) = (u64::MAX, 0);
        for cell in self.legal_cells() {
            let value = self.value(cell).to_i64();
            let value =
                value.ok_or_else(|| unplottable("the values are too large to plot: the limit is 2^63"))?;
            (least, largest) = (least.min(value as u64), largest.max(value as u64));
        }
        if least > largest {
            return Err(Error::input(format!("there is no legal position from {from} to {to}"))
                .with_help("choose a larger corner"));
        }
        let cells =
            self.legal_cells().map(|cell| (cell as u64, self.value(cell).to_u64().unwrap_or_default()));
        let subject = match &axes[..] {
            [x] => {
                let floor = if least > largest / 2 { least } else { 0 };
                let mut scatter = Scatter::new(x, &Axis::new("value", floor, largest));
                scatter.extend(cells.map(|(cell, value)| (x.first + cell, value)));
                scatter.periodicity = self.periodicity();
                Subject::Scatter(scatter)
            }
            [x, y] => {
                let (mut heat, side) = (Heat::new(x, y), y.last - y.first + 1);
                heat.extend(cells.map(|(cell, value)| (x.first + cell / side, y.first + cell % side, value)));
                Subject::Heat(heat)
            }
            _ => {
                let message =
                    format!("a plot shows games of one or two numbers, and this one has {}", names.len());
                return Err(unplottable(&message));
            }
        };
        let kind = if self.is_misere { "Misère Grundy" } else { "Grundy" };
        let [from, to] = [from, to].map(|corner| excerpt(&corner.to_string()));
        let subtitle =
            format!("{kind} values ({}) of {} from {from} to {to}", self.status(), names.join(","));
        let title = self.rules.text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Plot { title, subtitle, subject })
    }
}
