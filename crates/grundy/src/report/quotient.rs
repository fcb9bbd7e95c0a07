//! A misère quotient, laid out as the published ones are.

use std::io::{self, Write};

use super::json::Text;
use super::page::Column::{Left, Right};
use super::words::{when, wrapped};
use super::{Page, Report, Role};
use crate::{Periodicity, Quotient};

/// A row has so many heaps, or enough more to end with a period that is no longer than the second.
const COLUMNS: usize = 10;
const MAX_FOLDED: usize = 20;
/// With no period, the text stops at this heap.
const MAX_SHOWN: usize = 500;

impl<'a> Report<'a> {
    /// What [`Game::quotient`](crate::Game::quotient) found.
    pub fn quotient(quotient: &'a Quotient) -> Report<'a> {
        let Quotient {
            order,
            to,
            periodicity,
            status,
            generators,
            relations,
            losing_elements,
            heaps,
            shortfall,
        } = quotient;
        let json = object! {
            order => Text(order), losing => Text(losing_elements.len()), to => Text(to),
            complete => periodicity.is_some(), status => Text(status),
            preperiod => periodicity.map(|own| Text(own.preperiod)), period => periodicity.map(|own| Text(own.period)),
            generators => generators, relations => relations, losing_elements => losing_elements, heaps => heaps,
        };
        let report = Report::new(json, move |page| {
            let scope =
                if periodicity.is_some() { "all heaps".to_owned() } else { format!("the heaps up to {to}") };
            let (losing, verb) = (losing_elements.len(), when(losing_elements.len() == 1, "s"));
            writeln!(
                page,
                "The misère quotient of {scope} has the order {order}, and {losing} of its elements lose{verb}."
            )?;
            if shortfall.is_some() {
                writeln!(
                    page,
                    "No finite quotient was found for all heaps, or none that a theorem shows to be theirs."
                )?;
            }
            let bar = when(!relations.is_empty(), " | ");
            let presented = format!("Q = ⟨{}{bar}{}⟩", generators.join(", "), relations.join(", "));
            writeln!(
                page,
                "\n{}\n{}\n",
                wrapped(&presented),
                wrapped(&format!("P = {{{}}}", losing_elements.join(", ")))
            )?;
            grid(quotient, page)?;
            let Some(Periodicity { preperiod, period, .. }) = periodicity else {
                return writeln!(page, "\n{status}: verified for every sum of those heaps");
            };
            writeln!(page, "\nperiod {period} from heap {preperiod} on")?;
            writeln!(
                page,
                "{status}: verified for every sum of the first heaps, and for the others by the periodicity theorem"
            )
        });
        let notes =
            shortfall.iter().map(|cause| format!("the last heap that is settled is {to}: {cause}")).collect();
        Report { notes, ..report }
    }
}

/// The elements from heap 1 on, to the end of a row that the period repeats.
fn grid(
    Quotient { periodicity, heaps, losing_elements, .. }: &Quotient,
    page: &mut Page<'_>,
) -> io::Result<()> {
    let period = periodicity.map_or(usize::MAX, |own| own.period);
    let columns = if period <= MAX_FOLDED { COLUMNS.next_multiple_of(period) } else { COLUMNS };
    let end = periodicity.map_or(MAX_SHOWN + 1, |own| (own.preperiod + period).next_multiple_of(columns) + 1);
    let first = usize::from(heaps.first().is_some_and(|own| own.as_ref().is_none_or(|own| own == "1")));
    let cells = Vec::from_iter(heaps.iter().take(end).skip(first).map(|own| own.as_deref().unwrap_or("·")));
    let room = |column| {
        cells.iter().skip(column).step_by(columns).map(|own| own.chars().count()).fold(2, usize::max)
    };
    let (rooms, margin) =
        (Vec::from_iter((0..columns.min(cells.len())).map(room)), cells.len().to_string().len() + 1);
    let last = |column: usize, len: usize| if column + 1 == len { 0 } else { rooms[column] };
    page.cell(&"", Role::Label, Right(0), margin)?;
    (0..rooms.len())
        .try_for_each(|at| page.cell(&(at + first), Role::Label, Left(2), last(at, rooms.len())))?;
    page.end_row()?;
    for (index, row) in cells.chunks(columns).enumerate() {
        page.cell(&format_args!("{}+", index * columns), Role::Label, Right(0), margin)?;
        for (at, name) in row.iter().enumerate() {
            let role = if losing_elements.iter().any(|own| own == name) { Role::Losing } else { Role::Plain };
            page.cell(name, role, Left(2), last(at, row.len()))?;
        }
        page.end_row()?;
    }
    if periodicity.is_none() && heaps.len() > end { writeln!(page, "  …") } else { Ok(()) }
}
