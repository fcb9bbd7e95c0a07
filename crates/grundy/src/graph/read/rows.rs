//! What can be judged only after the last row: a contest's header, and rows that were perhaps misread.

use super::{is_blank, quoted, spelling};
use crate::error::{Diagnostic, Result};
use crate::graph::Builder;
use crate::graph::names::{Interner, numeral};

/// A line `N M`.
#[derive(Clone, Copy)]
struct Counts {
    line: u64,
    vertices: u32,
    edges: u32,
}

/// Takes the rows of any format but DOT.
pub(super) struct Rows<'a, 'm> {
    pub(super) builder: &'a mut Builder<'m>,
    pub(super) header: Option<bool>,
    notes: &'a mut Vec<Diagnostic>,
    /// The header that the user vouched for.
    promised: Option<Counts>,
    /// The line of the first edge, if that may be a header instead.
    first_line: Option<u64>,
    has_edges: bool,
    /// The least and greatest of the names that stand alone, as by [`number`].
    lone_range: (u32, u32),
    /// Names that stand alone and have a separator in them, with their lines.
    suspects: Vec<(u32, u64)>,
}

/// The value of a numeral, and for any other name a number that is no contest's vertex.
fn number(name: &str) -> u32 {
    numeral(name).unwrap_or(u32::MAX)
}

impl<'a, 'm> Rows<'a, 'm> {
    pub(super) fn new(
        builder: &'a mut Builder<'m>,
        header: Option<bool>,
        notes: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Rows {
            builder,
            header,
            notes,
            promised: None,
            first_line: None,
            has_edges: false,
            lone_range: (u32::MAX, 0),
            suspects: Vec::new(),
        }
    }

    pub(super) fn note(&mut self, message: String, help: &str) {
        self.notes.push(Diagnostic::new(message).with_help(help));
    }

    /// Adds a note, unless one with the same advice is there.
    pub(super) fn note_once(&mut self, help: &str, message: impl FnOnce() -> String) {
        if !self.notes.iter().any(|note| note.help() == Some(help)) {
            self.note(message(), help);
        }
    }

    pub(super) fn promise(&mut self, line: u64, vertices: u32, edges: u32) {
        self.promised = Some(Counts { line, vertices, edges });
    }

    /// A row of two names.
    #[inline]
    pub(super) fn edge(&mut self, line: u64, from: &str, to: &str) -> Result<()> {
        if !self.has_edges && self.header.is_none() {
            self.first_line = Some(line);
        }
        self.arrow(from, to)
    }

    /// An edge that cannot be a header.
    #[inline]
    pub(super) fn arrow(&mut self, from: &str, to: &str) -> Result<()> {
        self.has_edges = true;
        self.builder.source(from)?;
        self.builder.option(to)
    }

    /// A row of one name.
    pub(super) fn lone(&mut self, line: u64, name: &str) -> Result<()> {
        let vertex = self.builder.vertex(name)?;
        self.lone_range = (self.lone_range.0.min(number(name)), self.lone_range.1.max(number(name)));
        let separator = |c| is_blank(c) || matches!(c, ',' | ';' | ':' | '|' | '>' | '`');
        if self.suspects.len() < 100 && (name.contains(separator) || name.contains("--")) {
            self.suspects.push((vertex, line));
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.builder.flush()?;
        self.note_suspects();
        self.notes.extend(spelling::notes(&self.builder.interner.names));
        if let Some(counts) = self.promised {
            return self.contest(counts, 0);
        }
        let Some((line, &[from, to])) = self.first_line.zip(self.builder.edges.first()) else {
            return Ok(());
        };
        let name = |vertex: u32| self.builder.interner.names.get(vertex as usize);
        if let (Some(vertices @ 1..), Some(edges)) = (numeral(name(from)), numeral(name(to))) {
            return self.contest(Counts { line, vertices, edges }, 1);
        }
        let others = &self.builder.edges[1..];
        if from != to
            && others.len() > 1
            && !others.as_flattened().iter().any(|&end| end == from || end == to)
        {
            let (from, to) = (quoted(name(from)), quoted(name(to)));
            let message = format!("line {line} is read as an edge, though no other edge has {from} or {to}");
            self.note(message, "if it is a header, use --header yes; --header no silences this note");
        }
        Ok(())
    }

    /// Takes `counts` for a header if they fit. The first `skip` edges were made from that line.
    fn contest(&mut self, Counts { line, vertices, edges }: Counts, skip: usize) -> Result<()> {
        let _lease = self.builder.meter.lease(4 * self.builder.interner.names.len() as u64)?;
        let numbers: Vec<u32> = self.builder.interner.names.iter().map(number).collect();
        let body = &self.builder.edges[skip..];
        let rows = body.len();

        let widen = |(least, most): (u32, u32), &end: &u32| {
            (least.min(numbers[end as usize]), most.max(numbers[end as usize]))
        };
        let (least, most) = body.as_flattened().iter().fold(self.lone_range, widen);
        let base = u32::from(least > 0);
        let (in_range, counted) = (most < vertices + base, rows == edges as usize);
        let misfit = if counted {
            format!("the vertices are not {vertices} numbered from 0 or 1")
        } else {
            format!("{rows} edges follow, not {edges}")
        };
        if skip == 0 && !(in_range && counted) {
            self.note(
                format!("line {line} is skipped as a header, but {misfit}"),
                "check that the file is whole",
            );
        }
        if in_range && (counted || skip == 0) {
            let range = format!("{base} to {}", (vertices + base).saturating_sub(1));
            let mut message =
                format!("line {line} is read as a header: {vertices} vertices, {range}, and {edges} edges");
            if base == 1 && most < vertices {
                message +=
                    &format!(" (no edge has 0 or {vertices}; a line with just `0` would number them from 0)");
            }
            if skip == 1 || (base == 1 && most < vertices) {
                self.note(message, "if it is an edge, use --header no");
            }
            return self.renumber(&numbers, base..vertices + base, skip);
        }
        // Any list of numbered edges may fit one of the two counts by chance; a spoilt header has a likely N.
        let likely = most.abs_diff(vertices) <= 1 + vertices / 4;
        if skip == 1 && rows > 0 && edges > 0 && (counted || in_range) && likely {
            let message =
                format!("line {line} is read as an edge, and not as a header `N M`, since {misfit}");
            self.note(message, "if it is a header, use --header yes; --header no silences this note");
        }
        Ok(())
    }

    /// Makes the vertices those of `range`, in order.
    fn renumber(&mut self, numbers: &[u32], range: std::ops::Range<u32>, skip: usize) -> Result<()> {
        self.builder.edges.drain(..skip);
        for end in self.builder.edges.as_flattened_mut() {
            *end = numbers[*end as usize] - range.start;
        }
        self.builder.interner = Interner::new(self.builder.meter)?;
        // Refuse an absurd count at once.
        self.builder.meter.lease(24 * range.len() as u64)?;
        let mut name = String::new();
        for vertex in range {
            name.clear();
            std::fmt::Write::write_fmt(&mut name, format_args!("{vertex}")).ok();
            self.builder.vertex(&name)?;
            self.builder.meter.tick(40)?;
        }
        Ok(())
    }

    /// A name such as `c,d` that no edge has is likely an edge with the wrong separator.
    fn note_suspects(&mut self) {
        if self.suspects.is_empty() {
            return;
        }
        let mut on_an_edge = vec![false; self.builder.interner.names.len()];
        self.builder.edges.as_flattened().iter().for_each(|&end| on_an_edge[end as usize] = true);
        if let Some(&(vertex, line)) = self.suspects.iter().find(|&&(vertex, _)| !on_an_edge[vertex as usize])
        {
            let name = quoted(self.builder.interner.names.get(vertex as usize));
            let help = "if it is an edge, separate its names as on the other lines";
            self.note(format!("line {line}: {name} is read as one vertex with no edges"), help);
        }
    }
}
