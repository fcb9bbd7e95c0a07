//! A table in rows and columns. On a screen it fits the width, and folds at the period.

use std::io::{self, Write};

use super::page::Column::Right;
use super::page::width;
use super::words::{joined, when};
use super::{Page, Role, TableView};
use crate::{Int, Periodicity, Position, Table};

/// Rows of ten or twenty heaps are easy to count along.
const ROUND_ROW: usize = 10;
/// A short period is repeated until a row has about this many heaps.
const SHORT_ROW: usize = 12;
const WIN: &str = "win";

pub(super) fn write(table: &Table, names: &[String], view: TableView, page: &mut Page<'_>) -> io::Result<()> {
    let (from, to) = table.corners();
    let cell = table.iter().map(|(_, value)| value).max().map_or(1, |max| width(&max));
    let cell = if table.rules.wins.is_some() { cell.max(WIN.len()) } else { cell };
    let [.., down, across] = names else { return heaps(table, cell, view, page) };
    let (title, y, x) = (format!("{down}\\{across} |"), names.len() - 2, names.len() - 1);
    let (label, cell) = (width(&title).max(width(&to[y]) + 2), cell.max(width(&to[x])));
    let band = view.columns.or(room(view, label, cell)).unwrap_or(usize::MAX).max(1);
    let mut lead: Vec<Int> = from[..y].to_vec();
    loop {
        if y > 0 {
            let settings = names.iter().zip(&lead).map(|(name, number)| format!("{name} = {number}"));
            writeln!(page, "{}{}", when(lead != from[..y], "\n"), joined(settings, ", "))?;
        }
        for start in span(&from[x], &to[x]).step_by(band) {
            if start != from[x] {
                writeln!(page)?;
            }
            let columns = || span(&start, &to[x]).take(band);
            page.cell(&title, Role::Label, Right(0), label)?;
            columns().try_for_each(|column| page.cell(&column, Role::Label, Right(1), cell))?;
            for row in span(&from[y], &to[y]) {
                page.end_row()?;
                page.cell(&format!("{row} |"), Role::Label, Right(0), label)?;
                let get = |column| lead.iter().chain([&row, &column]).collect::<Position>();
                columns().try_for_each(|column| value(table, get(column), false, cell, page))?;
            }
            page.end_row()?;
        }
        let Some(axis) = (0..y).rfind(|&axis| lead[axis] < to[axis]) else { return Ok(()) };
        lead[axis] = &lead[axis] + 1;
        lead[axis + 1..].clone_from_slice(&from[axis + 1..y]);
    }
}

/// How many cells fit on the screen beside a label.
fn room(view: TableView, label: usize, cell: usize) -> Option<usize> {
    view.width.map(|width| (width.saturating_sub(label) / (cell + 1)).max(1))
}

fn span(from: &Int, to: &Int) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(from.clone()), |number| Some(number + 1))
        .take_while(move |number| number <= to)
}

fn value(
    table: &Table,
    position: Position,
    is_exception: bool,
    cell: usize,
    page: &mut Page<'_>,
) -> io::Result<()> {
    let Some(value) = table.get(&position) else {
        return page.cell(&if table.wins_at_once(position) { WIN } else { "." }, Role::Label, Right(1), cell);
    };
    let role = match (value.is_zero(), is_exception) {
        (false, false) => Role::Plain,
        (false, true) => Role::Exception,
        (true, false) => Role::Losing,
        (true, true) => Role::LosingException,
    };
    page.cell(&value, role, Right(1), cell)
}

fn heaps(table: &Table, cell: usize, view: TableView, page: &mut Page<'_>) -> io::Result<()> {
    let (from, to) = table.corners();
    let (label, periodicity) = (width(to) + 2, view.width.and_then(|_| table.periodicity()));
    // A new row starts every `fold` heaps, and within that every `columns`.
    let [fold, columns] = match (view.columns, periodicity.map(|found| found.period), room(view, label, cell))
    {
        (Some(columns), ..) => [columns.max(1); 2],
        (_, Some(period), Some(room)) if period <= room => {
            [period * (SHORT_ROW.min(room) / period).max(1); 2]
        }
        (_, Some(period), Some(room)) => [period, period.div_ceil(period.div_ceil(room))],
        (.., Some(room)) if room >= 2 * ROUND_ROW => [2 * ROUND_ROW; 2],
        (.., room) => [room.unwrap_or(ROUND_ROW).min(ROUND_ROW); 2],
    };
    let mut has_exceptions = false;
    for (index, heap) in span(&from[0], &to[0]).enumerate() {
        if (index % fold).is_multiple_of(columns) {
            if index > 0 {
                page.end_row()?;
            }
            page.cell(&format!("{heap} |"), Role::Label, Right(0), label)?;
        }
        let own = table.get(&heap);
        let is_exception = periodicity.is_some_and(|Periodicity { preperiod, period, saltus, .. }| {
            let turns = preperiod.saturating_sub(index).div_ceil(period);
            let (later, rise) = (table.get(index + turns * period), Int::from(turns) * i64::from(saltus));
            own.as_ref().zip(later).is_some_and(|(own, later)| own.as_int() + rise != *later.as_int())
        });
        has_exceptions |= is_exception;
        value(table, heap.into(), is_exception, cell, page)?;
    }
    page.end_row()?;
    let Some(Periodicity { preperiod, period, saltus, status, .. }) = periodicity else { return Ok(()) };
    let rise = when(saltus != 0, format_args!(", rising by {saltus},"));
    let marked = when(has_exceptions && view.underlines, "; exceptions are underlined");
    writeln!(page, "\nperiod {period}{rise} from {preperiod} on ({status}){marked}")
}
