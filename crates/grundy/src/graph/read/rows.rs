//! What can be judged only after the last row: a contest's header, and rows that were perhaps misread.

use rustc_hash::FxHashSet;

use super::words::Piece;
use super::{GraphFormat, GraphReader, WHOLE, doubts, malformed, quoted};
use crate::graph::names::{Interner, numeral};
use crate::graph::{Builder, STRIDE};
use grundy_core::error::{Diagnostic, Result, Setting};

/// A line `N M`.
#[derive(Clone, Copy)]
struct Counts {
    line: u64,
    vertices: u32,
    edges: u32,
}

/// Takes the rows of any format but DOT and JSON.
pub(super) struct Rows<'a, 'm> {
    pub(super) builder: &'a mut Builder<'m>,
    pub(super) reader: &'a GraphReader,
    pub(super) format: GraphFormat,
    notes: &'a mut Vec<Diagnostic>,
    /// The header that the user vouched for.
    promised: Option<Counts>,
    /// The line of the first edge, if that may be a header instead.
    first_line: Option<u64>,
    has_edges: bool,
    /// The least and greatest of the names that stand alone, as by [`number`].
    lone_range: (u32, u32),
    /// Vertices with [odd](doubts::is_odd) names that are surely meant: they stand alone, or in quotes.
    pub(super) vouched: FxHashSet<u32>,
    pub(super) has_lists: bool,
}

/// The value of a numeral, and for any other name a number that is no contest's vertex.
fn number(name: &str) -> u32 {
    numeral(name).unwrap_or(u32::MAX)
}

impl<'a, 'm> Rows<'a, 'm> {
    pub(super) fn new(
        builder: &'a mut Builder<'m>,
        reader: &'a GraphReader,
        format: GraphFormat,
        notes: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Rows {
            builder,
            reader,
            format,
            notes,
            promised: None,
            first_line: None,
            has_edges: false,
            lone_range: (u32::MAX, 0),
            vouched: FxHashSet::default(),
            has_lists: false,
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

    pub(super) fn doubt(&mut self, cause: String, help: String) -> Result<()> {
        self.reader.doubt(cause, help, self.notes)
    }

    pub(super) fn promise(&mut self, line: u64, vertices: u32, edges: u32) {
        self.promised = Some(Counts { line, vertices, edges });
    }

    /// A row of two names.
    #[inline]
    pub(super) fn edge(&mut self, line: u64, from: &str, to: &str) -> Result<()> {
        if !self.has_edges && self.reader.header.is_none() {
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
    pub(super) fn lone(&mut self, name: &str) -> Result<()> {
        self.lone_range = (self.lone_range.0.min(number(name)), self.lone_range.1.max(number(name)));
        self.builder.source(name)?;
        self.vouch(name)
    }

    /// A vertex and its options.
    pub(super) fn list(&mut self, line: u64, head: &str, options: &[Piece<'_>]) -> Result<()> {
        self.has_lists = true;
        if options.is_empty() {
            return self.lone(head);
        }
        self.builder.source(head)?;
        for option in options {
            match *option {
                Piece::Word(name) if !name.ends_with(':') && name != "->" => self.builder.option(name)?,
                Piece::Quoted(name) => self.builder.option(name)?,
                _ => {
                    let mark = quoted(option.name().unwrap_or("->"));
                    let help = "write one list on a line, as `a: b c d`, or quote the name";
                    return Err(malformed(
                        line,
                        format!("{mark} is not an option of {}", quoted(head)),
                        help,
                    ));
                }
            }
        }
        self.vouch_for_quoted(options)
    }

    pub(super) fn vouch_for_quoted(&mut self, pieces: &[Piece<'_>]) -> Result<()> {
        pieces
            .iter()
            .try_for_each(|piece| if let Piece::Quoted(name) = piece { self.vouch(name) } else { Ok(()) })
    }

    fn vouch(&mut self, name: &str) -> Result<()> {
        if self.vouched.len() < doubts::SAMPLE && doubts::is_odd(name) {
            self.builder.flush()?;
            self.vouched.extend(self.builder.interner.names.find(name));
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.builder.flush()?;
        doubts::check(&mut self)?;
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
            self.note(message, &header_or_edge());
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
        let (least, most) = body.as_flattened().chunks(STRIDE).try_fold(self.lone_range, |range, ends| {
            self.builder.meter.tick(5 * ends.len() as u64).map(|()| ends.iter().fold(range, widen))
        })?;
        let base = u32::from(least > 0);
        let (in_range, counted) = (most < vertices + base, rows == edges as usize);
        let misfit = if counted {
            format!("the vertices are not {vertices} numbered from 0 or 1")
        } else {
            format!("{rows} edges follow, not {edges}")
        };
        if skip == 0 && !(in_range && counted) {
            self.note(format!("line {line} is skipped as a header, but {misfit}"), WHOLE);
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
                self.note(message, &format!("if it is an edge, use {}", Setting::Header.to("no")));
            }
            return self.renumber(&numbers, base..vertices + base, skip);
        }
        // Any list of numbered edges may fit one of the two counts by chance; a spoilt header has a likely N.
        let likely = most.abs_diff(vertices) <= 1 + vertices / 4;
        if skip == 1 && rows > 0 && edges > 0 && (counted || in_range) && likely {
            let message =
                format!("line {line} is read as an edge, and not as a header `N M`, since {misfit}");
            self.note(message, &header_or_edge());
        }
        Ok(())
    }

    /// Makes the vertices those of `range`, in order.
    fn renumber(&mut self, numbers: &[u32], range: std::ops::Range<u32>, skip: usize) -> Result<()> {
        self.builder.edges.drain(..skip);
        for ends in self.builder.edges.as_flattened_mut().chunks_mut(STRIDE) {
            ends.iter_mut().for_each(|end| *end = numbers[*end as usize] - range.start);
            self.builder.meter.tick(5 * ends.len() as u64)?;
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
}

fn header_or_edge() -> String {
    format!(
        "if it is a header, use {}; {} silences this note",
        Setting::Header.to("yes"),
        Setting::Header.to("no")
    )
}
