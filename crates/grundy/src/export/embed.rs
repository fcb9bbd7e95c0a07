//! A table that is too slow to compute at a judge, but small enough to write out.

use std::sync::Arc;

use super::condition::{here, is_in, negation};
use super::method::Method;
use grundy_core::law::Sense;
use grundy_core::{ErrorKind, Expr, Int, List, MILLISECOND, Meter, Node, Result, Rules, Set};
use grundy_kernels::table::{Dense, Grid, options_near};

/// A plain loop looks up about this many parts in a second, which is half of what most judges allow.
const SLOW: f64 = 1e9;
/// The work of computing the table here, which leaves time to write the code.
const COMPUTING: u64 = 4000 * MILLISECOND;
/// The first of so many parts of a table shows how fast it goes.
const SAMPLE: usize = 16;
/// The letters that the values may take, one each below 79 and two each below 79², and the most listed losses.
/// Either leaves room for the rest of a program in 64,000 characters.
const MAX_LETTERS: usize = 52_000;
const MAX_LOSSES: usize = 5000;

fn grid(corner: &[i64]) -> Option<(Grid, usize)> {
    Grid::up_to(&Vec::from_iter(corner.iter().map(|&side| Int::from(side)))).ok()
}

/// Whether a plain loop over the table would pass a judge's time limit. The parameters must be bound.
pub(super) fn is_slow(rules: &Rules, corner: &[i64], meter: &Meter) -> bool {
    let parts = rules.rules.iter().map(|rule| rule.parts.len()).max().unwrap_or(1).max(1);
    grid(corner).is_some_and(|(grid, cells)| {
        cells as f64 * options_near(rules, &grid, cells as f64, meter) * parts as f64 >= SLOW
    })
}

/// The table up to `corner` as a formula, if it is small enough. With `is_winner_enough`, the losses will do.
pub(super) fn table(
    rules: &Arc<Rules>,
    corner: &[i64],
    is_winner_enough: bool,
    meter: &Meter,
) -> Result<Option<Method>> {
    let Some((grid, cells)) = grid(corner).filter(|own| own.1 <= MAX_LETTERS || is_winner_enough) else {
        return Ok(None);
    };
    let filled = meter.within(COMPUTING, |meter| {
        let mut table = Dense::new(rules, grid, meter)?;
        // It is given up early if it would take too long, which a kernel can tell only once it has begun.
        meter.within(COMPUTING / SAMPLE as u64, |meter| table.extend(cells / SAMPLE, meter))?;
        meter.slice(COMPUTING).tick(table.cost(cells as f64, meter)? as u64)?;
        table.extend(cells, meter)?;
        let is_lost = |cell: usize| Ok(table.values.get(cell) == 0 && table.is_legal(cell, meter)?);
        let losses =
            (0..cells).filter_map(|cell| is_lost(cell).map(|is_lost| is_lost.then_some(cell)).transpose());
        Ok((losses.take(MAX_LOSSES + 1).collect::<Result<Vec<usize>>>()?, table))
    });
    let (losses, table) = match filled {
        Err(error) if error.is_inconclusive() || error.kind() == ErrorKind::Timeout => return Ok(None),
        filled => filled?,
    };
    let cell = Method::Table(corner.to_vec()).cell(&here(corner.len()));
    let letters = match table.values.iter().max().unwrap_or(0) {
        ..79 => 1,
        79..6241 => 2,
        _ => 8,
    };
    let (formula, sense) = match () {
        () if is_winner_enough && losses.len() <= MAX_LOSSES => {
            (negation(&is_in(&cell, &Set::sorted(losses.into_iter().map(Int::from)))), Sense::Outcome)
        }
        () if cells * letters <= MAX_LETTERS => (
            Node::Index(List::Items(table.values.iter().map(Expr::int).collect()), cell).into(),
            Sense::Value,
        ),
        () => return Ok(None),
    };
    Ok(Some(Method::Listed { corner: corner.to_vec(), formula, sense }))
}
