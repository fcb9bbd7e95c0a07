//! The methods that work from the definition: a table up to the positions, or a search down from them.

use super::boards::Extent;
use super::effort::{self, HOPELESS};
use super::inquiry::{Goal, Inquiry};
use super::{CERTAINTY, MOMENT, SLACK};
use crate::proof::{self, Proof};
use grundy_core::{Error, ErrorKind, Int, MILLISECOND, Meter, Position, Result, attempt, excuse};
use grundy_kernels::search::RuleSearch;
use grundy_kernels::table::{Dense, Grid};

/// An estimate that is too high by more than this is not mended by a start.
const MENDABLE: f64 = 1e4;
/// A search's estimate is a least, and can be this much too low. A table is preferred within that factor,
/// and always if it takes less than this work.
const TABLE_PREFERRED: (f64, f64) = (1e3, 1e10);
/// What a hopeless search still gets, in case its estimate is wrong.
const BENEFIT_OF_DOUBT: u64 = 200 * MILLISECOND;
/// Questions in no order make a table grow about this often. More often, they are taken to be on their way up.
const FEW_GROWTHS: u32 = 8;

fn too_costly(estimate: f64) -> Error {
    Error::no_answer(format!("it would take about {:.1e} s", estimate / 1e9))
}

/// Runs `task` on the table, with a grid that has room for `positions`, and on the number of cells that they need.
fn on_table<T>(
    q: &mut Inquiry,
    positions: &[Position],
    meter: &Meter,
    task: impl FnOnce(&mut Dense, usize) -> Result<T>,
) -> Result<T> {
    let instance = &mut *q.instance;
    if let Some(error) = &instance.table_error {
        return Err(Error::no_answer(error.message()));
    }
    let highest =
        |axis: usize| positions.iter().map(|position| &position[axis]).max().cloned().unwrap_or_default();
    let mut corner: Vec<Int> = (0..instance.rules.arity()).map(highest).collect();
    for (number, &side) in
        corner[1..].iter_mut().zip(instance.table.iter().flat_map(|table| &table.grid.sides))
    {
        // A wider grid starts afresh, so it leaves room to spare.
        *number = if *number < side as i64 {
            Int::from(side - 1)
        } else {
            Int::from(side * 3 / 2).max(number.clone())
        };
    }
    let (grid, cells) = Grid::up_to(&corner)?;
    let table = instance
        .table
        .take()
        .filter(|table| table.grid == grid)
        .map_or_else(|| Dense::new(&instance.rules, grid, meter), Ok);
    table.and_then(|table| task(instance.table.insert(table), cells)).map_err(|error| match error.kind() {
        ErrorKind::Input => Error::no_answer(instance.table_error.insert(error).message()),
        _ => error,
    })
}

fn table_within(q: &mut Inquiry, most: f64, meter: &Meter) -> Result<()> {
    let mut growths = q.instance.growths;
    let result = on_table(q, q.positions(), meter, |table, cells| {
        if growths.is_some_and(|growths| growths > FEW_GROWTHS) && !grow_ahead(table, cells, most, meter)? {
            growths = None;
        }
        match table.cost(cells as f64, meter)? {
            estimate if estimate > most => Err(too_costly(estimate)),
            _ => table.extend(cells, meter),
        }
    });
    q.instance.growths = growths.map(|growths| growths + u32::from(result.is_ok()));
    result
}

/// Grows a table beyond `cells`, since questions that creep upwards would each pay for an estimate and a few cells.
/// Says whether that may be done again: nobody asked for those cells, and the rules may fail or crawl there.
fn grow_ahead(table: &mut Dense, cells: usize, most: f64, meter: &Meter) -> Result<bool> {
    let len = table.values.len();
    for ample in (0..usize::BITS).map(|halvings| len + (len >> halvings)).take_while(|&ample| ample > cells) {
        let estimate = table.cost(ample as f64, meter)?;
        if estimate <= most {
            let grown =
                meter.within(SLACK * estimate as u64 + MILLISECOND, |meter| table.extend(ample, meter));
            return Ok(attempt(excuse(grown))?.flatten().is_some());
        }
    }
    Ok(true)
}

pub(super) fn table(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    table_within(q, (meter.remaining() / SLACK) as f64, meter)
}

/// Some kernels learn from a start that the rest is far cheaper than they feared.
pub(super) fn start_table(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    on_table(q, q.positions(), meter, |table, cells| {
        let (mut len, work) = (table.values.len().max(1 << 10) * 2, CERTAINTY as f64);
        while len < cells
            && (1.0..MENDABLE).contains(&(table.cost(cells as f64, meter)? / work))
            && table.cost(len as f64, meter)? < work / 20.0
        {
            meter.within(CERTAINTY / SLACK, |meter| table.extend(len, meter))?;
            len *= 2;
        }
        Ok(())
    })
}

pub(super) fn table_if_dense(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    let most = (TABLE_PREFERRED.0 * search_effort(q, meter)?).max(TABLE_PREFERRED.1);
    let earlier = q.stop.take().filter(|stop| q.is_heap() && stop.kind() == ErrorKind::Memory);
    let estimate = on_table(q, q.positions(), meter, |table, cells| table.cost(cells as f64, meter));
    if !estimate.is_ok_and(|estimate| estimate < most) {
        return Err(earlier.unwrap_or_else(|| Error::no_answer("the position is too large to compute")));
    }
    table_within(q, most, meter)
}

/// Grows the table until a theorem proves its period, or until it would hold the positions.
pub(super) fn period(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    let most = q.positions().iter().map(|heap| heap[0].to_usize().unwrap_or(usize::MAX)).max().unwrap_or(0);
    on_table(q, &[], meter, |table, _| proof::by_table_within(table, most, meter))
}

fn search_effort(q: &Inquiry, meter: &Meter) -> Result<f64> {
    let largest = q.open().max_by_key(|position| position.iter().map(Int::bits).sum::<u64>());
    largest.map_or(Ok(0.0), |position| effort::of_search(&q.instance.rules, position, &meter.aside(u64::MAX)))
}

pub(super) fn removal(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    let extent = match q.goal {
        Goal::Values(_, need) if need.is_alone || need.is_hasty && !need.values => Extent::Winner,
        Goal::Values(_, need) if !need.values => Extent::Either,
        _ => Extent::Value,
    };
    let open = Vec::from_iter(q.open());
    open.into_iter()
        .try_for_each(|position| q.instance.boards.solve(&q.instance.rules, position, extent, meter))
}

pub(super) fn search_anyway(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    let (open, is_alone): (Vec<&Position>, _) = (q.open().collect(), q.is_alone());
    let result = open.into_iter().try_for_each(|position| match is_alone {
        true => q.instance.search.wins(position, meter).map(drop),
        false => q.instance.search.value(position, meter).map(drop),
    });
    if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
        q.instance.search = RuleSearch::new(q.instance.rules.clone(), meter)?;
    }
    result
}

pub(super) fn search(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    match search_effort(q, meter)? {
        estimate if estimate > meter.remaining() as f64 => Err(too_costly(estimate)),
        _ => search_anyway(q, meter),
    }
}

/// Whether the searches so far leave hope that a longer one ends.
pub(super) fn may_finish(q: &Inquiry) -> bool {
    let work = CERTAINTY.min(q.ration(true) / SLACK);
    work > 0 && q.instance.search.backlog() * MOMENT as f64 <= work as f64
}

pub(super) fn search_unless_hopeless(q: &mut Inquiry, meter: &Meter) -> Result<()> {
    if search_effort(q, meter)? <= HOPELESS {
        return search_anyway(q, meter);
    }
    let result = meter.within(BENEFIT_OF_DOUBT, |meter| search_anyway(q, meter));
    result.map_err(|error| if error.kind() == ErrorKind::NoAnswer { q.last_stop() } else { error })
}
