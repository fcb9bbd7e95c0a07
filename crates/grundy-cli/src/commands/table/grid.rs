//! The table in rows and columns. On a terminal it fits the width, folds at the period, and has colour.

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use grundy::{Int, Nimber, Periodicity, Position, Table};

const LOSING: Style = AnsiColor::Cyan.on_default().bold();
const EXCEPTION: Style = AnsiColor::Yellow.on_default().underline();
const LABEL: Style = Style::new().dimmed();

struct Grid<'g> {
    table: &'g Table,
    /// The width of a cell, and of a row's label.
    cell: usize,
    label: usize,
    has_colour: bool,
    out: &'g mut dyn Write,
}

pub(super) fn write(
    table: &Table,
    names: &[String],
    columns: Option<usize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (from, to) = table.corners();
    let width = io::stdout()
        .is_terminal()
        .then(|| terminal_size::terminal_size().map_or(80, |size| usize::from(size.0.0)));
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let cell = table.iter().map(|(_, value)| value).max().map_or(1, |max| max.to_string().len());
    let mut grid = Grid { table, cell, label: 0, has_colour, out };
    let room =
        |grid: &Grid| width.map(|width| (width.saturating_sub(grid.label + 2) / (grid.cell + 1)).max(1));
    if let ([from], [to]) = (&from[..], &to[..]) {
        grid.label = to.to_string().len();
        let periodicity = width.and_then(|_| table.periodicity());
        let (fold, columns) = match (columns, periodicity, room(&grid)) {
            (Some(columns), ..) => (columns, columns),
            // A short period is shown a few times over, and a long one on several lines.
            (_, Some(Periodicity { period, .. }), Some(room)) if period <= room => {
                [period * (12.min(room) / period).max(1); 2].into()
            }
            (_, Some(Periodicity { period, .. }), Some(room)) => {
                (period, period.div_ceil(period.div_ceil(room)))
            }
            (.., room) => [room.map_or(10, |room| room.min(if room >= 20 { 20 } else { 10 })); 2].into(),
        };
        return grid.heaps((from, to), (fold, columns), periodicity);
    }
    let (rows, across) = (names.len() - 2, names.len() - 1);
    grid.label =
        to[rows].to_string().len().max(names[rows].chars().count() + names[across].chars().count() + 1);
    grid.cell = grid.cell.max(to[across].to_string().len());
    let band = Int::from(columns.or(room(&grid)).unwrap_or(usize::MAX));
    let mut lead: Vec<Int> = from[..rows].to_vec();
    loop {
        if rows > 0 {
            let settings: Vec<String> =
                names.iter().zip(&lead).map(|(name, number)| format!("{name} = {number}")).collect();
            writeln!(grid.out, "{}{}", if lead == from[..rows] { "" } else { "\n" }, settings.join(", "))?;
        }
        for start in steps(&from[across], &to[across], &band) {
            let end = (&start + &band - 1).min(to[across].clone());
            write!(grid.out, "{}", if start == from[across] { "" } else { "\n" })?;
            grid.matrix(
                &format!("{}\\{}", names[rows], names[across]),
                &lead,
                (&from[rows], &to[rows]),
                (&start, &end),
            )?;
        }
        let Some(axis) = (0..rows).rfind(|&axis| lead[axis] < to[axis]) else { return Ok(()) };
        lead[axis] = &lead[axis] + 1;
        lead[axis + 1..].clone_from_slice(&from[axis + 1..rows]);
    }
}

fn steps(from: &Int, to: &Int, step: &Int) -> impl Iterator<Item = Int> + use<> {
    let (to, step) = (to.clone(), step.clone());
    std::iter::successors(Some(from.clone()), move |number| Some(number + &step))
        .take_while(move |number| *number <= to)
}

fn span(from: &Int, to: &Int) -> impl Iterator<Item = Int> + use<> {
    steps(from, to, &Int::from(1))
}

impl Grid<'_> {
    fn paint(&mut self, text: &str, width: usize, style: Style) -> io::Result<()> {
        let (style, padding) =
            (if self.has_colour { style } else { Style::new() }, width.saturating_sub(text.chars().count()));
        write!(self.out, "{}{style}{text}{style:#}", " ".repeat(padding))
    }

    fn value(&mut self, value: Option<Nimber>, is_exception: bool) -> io::Result<()> {
        let style = match &value {
            None => LABEL,
            Some(value) if value.is_zero() => {
                if is_exception {
                    LOSING.underline()
                } else {
                    LOSING
                }
            }
            Some(_) => {
                if is_exception {
                    EXCEPTION
                } else {
                    Style::new()
                }
            }
        };
        self.paint(&value.map_or_else(|| ".".to_owned(), |value| value.to_string()), self.cell + 1, style)
    }

    /// A new line starts every `fold` heaps, and within that every `columns`.
    fn heaps(
        &mut self,
        (from, to): (&Int, &Int),
        (fold, columns): (usize, usize),
        periodicity: Option<Periodicity>,
    ) -> io::Result<()> {
        let mut exceptions = 0;
        for (index, heap) in span(from, to).enumerate() {
            if (index % fold).is_multiple_of(columns) {
                write!(self.out, "{}", if index == 0 { "" } else { "\n" })?;
                self.paint(&format!("{heap} |"), self.label + 2, LABEL)?;
            }
            let value = self.table.get(&heap);
            let is_exception =
                periodicity.is_some_and(|Periodicity { preperiod, period, saltus, .. }| {
                    let turns = preperiod.saturating_sub(index).div_ceil(period);
                    let (later, rise) =
                        (self.table.get(index + turns * period), Int::from(turns) * i64::from(saltus));
                    value
                        .as_ref()
                        .zip(later)
                        .is_some_and(|(value, later)| value.as_int() + rise != *later.as_int())
                });
            exceptions += usize::from(is_exception);
            self.value(value, is_exception)?;
        }
        writeln!(self.out)?;
        if let Some(Periodicity { preperiod, period, saltus, status, .. }) = periodicity {
            let rise = if saltus == 0 { String::new() } else { format!(", rising by {saltus},") };
            let marked = if exceptions > 0 && self.has_colour { "; exceptions are underlined" } else { "" };
            writeln!(self.out, "\nperiod {period}{rise} from {preperiod} on ({status}){marked}")?;
        }
        Ok(())
    }

    fn matrix(
        &mut self,
        title: &str,
        lead: &[Int],
        rows: (&Int, &Int),
        columns: (&Int, &Int),
    ) -> io::Result<()> {
        self.paint(&format!("{title} |"), self.label + 2, LABEL)?;
        span(columns.0, columns.1)
            .try_for_each(|column| self.paint(&column.to_string(), self.cell + 1, LABEL))?;
        for row in span(rows.0, rows.1) {
            writeln!(self.out)?;
            self.paint(&format!("{row} |"), self.label + 2, LABEL)?;
            for column in span(columns.0, columns.1) {
                self.value(self.table.get(lead.iter().chain([&row, &column]).collect::<Position>()), false)?;
            }
        }
        writeln!(self.out)
    }
}
