//! What a report is made of, and how that looks as text.

use std::fmt::{self, Display};
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// What a cell is, so that a front end can make it stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// None of the others.
    Plain,
    /// The heading of a grid's row or column, or the dot of an illegal position.
    Label,
    /// A value of 0.
    Losing,
    /// A value that the period does not give.
    Exception,
    /// A value of 0 that the period does not give.
    LosingException,
    /// The name of a choice that the caller has, such as `json`, for the front end to spell in its own way.
    Setting,
}

/// A piece of a report.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Item<'i> {
    /// Lines of text, with their line breaks.
    Lines(&'i dyn Display),
    /// The next cell of a row, with the spaces before and after it that align it in a font of fixed width.
    Cell(&'i dyn Display, Role, [usize; 2]),
    /// The end of a row.
    EndRow,
}

impl Item<'_> {
    pub(super) fn write(self, styles: &[(Role, &str, &str)], out: &mut impl Write) -> io::Result<()> {
        match self {
            Item::Lines(text) => write!(out, "{text}"),
            Item::Cell(text, role, padding) => {
                let &(_, on, off) = styles.iter().find(|style| style.0 == role).unwrap_or(&(role, "", ""));
                // A width in a format panics above 65,535.
                let spaces = |count| fmt::from_fn(move |f| (0..count).try_for_each(|_| f.write_str(" ")));
                write!(out, "{}{on}{text}{off}{}", spaces(padding[0]), spaces(padding[1]))
            }
            Item::EndRow => writeln!(out),
        }
    }
}

/// The columns of a terminal that a text takes. It is not kept, since a move can leave millions of parts.
pub(super) fn width(text: &dyn Display) -> usize {
    struct Ruler(usize);
    impl fmt::Write for Ruler {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += if text.is_ascii() { text.len() } else { text.width() };
            Ok(())
        }
    }
    let mut ruler = Ruler(0);
    fmt::write(&mut ruler, format_args!("{text}")).map_or(0, |()| ruler.0)
}

/// A name with its control characters spelt out, since they would act on a terminal.
pub(super) fn shown(name: impl Display) -> String {
    let mut text = String::new();
    let push = |c: char| if c.is_control() { text.extend(c.escape_default()) } else { text.push(c) };
    name.to_string().chars().for_each(push);
    text
}

/// The text if the condition holds, and otherwise nothing.
pub(super) fn when(condition: bool, text: impl Display) -> String {
    if condition { text.to_string() } else { String::new() }
}

/// The side that a column's cells keep to, and the gap before it.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Left(usize),
    Right(usize),
}

/// Where a report goes. `writeln!` adds lines to it.
pub(super) struct Page<'p>(pub(super) &'p mut dyn FnMut(Item<'_>) -> io::Result<()>);

impl Page<'_> {
    pub(super) fn cell(&mut self, text: &dyn Display, role: Role, at: Column, room: usize) -> io::Result<()> {
        let spare = if room == 0 { 0 } else { room.saturating_sub(width(text)) };
        self.0(match at {
            Column::Left(gap) => Item::Cell(text, role, [gap, spare]),
            Column::Right(gap) => Item::Cell(text, role, [gap + spare, 0]),
        })
    }

    pub(super) fn end_row(&mut self) -> io::Result<()> {
        self.0(Item::EndRow)
    }

    /// Aligned rows. `rows` runs twice, first to measure. A cell above `widest` pushes only its own row aside.
    pub(super) fn table<const N: usize>(
        &mut self,
        columns: [Column; N],
        widest: usize,
        rows: impl Fn(&mut dyn FnMut(&[&dyn Display]) -> io::Result<()>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut rooms, padded) = ([0; N], N - usize::from(matches!(columns[N - 1], Column::Left(_))));
        rows(&mut |row| {
            let cells = rooms[..padded].iter_mut().zip(row);
            cells.for_each(|(room, cell)| *room = width(cell).min(widest).max(*room));
            Ok(())
        })?;
        rows(&mut |row| {
            (0..row.len()).try_for_each(|at| self.cell(row[at], Role::Plain, columns[at], rooms[at]))?;
            self.end_row()
        })
    }
}

impl Write for Page<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(Item::Lines(&str::from_utf8(bytes).map_err(io::Error::other)?)).map(|()| bytes.len())
    }

    fn write_fmt(&mut self, lines: fmt::Arguments<'_>) -> io::Result<()> {
        self.0(Item::Lines(&lines))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
