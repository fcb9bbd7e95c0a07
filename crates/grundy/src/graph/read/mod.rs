//! Graphs from the files that people have.

mod contest;
mod csv;
mod detect;
mod dot;
mod doubts;
mod draft;
mod header;
mod json;
mod lexer;
mod lists;
mod literal;
mod notes;
mod source;
#[cfg(test)]
mod tests;
mod words;

use std::io::Read;

use super::Graph;
use draft::Draft;
use grundy_core::error::Diagnostic;
use grundy_core::{Budget, Error, Result, Setting};
pub(super) use notes::Direction;
use notes::Notes;
use source::Source;

/// Parsers recurse, and this much fits any thread's stack.
const MOST_NESTING: usize = 200;
const BOTH_WAYS: &str =
    "give a directed graph, with both `a -> b` and `b -> a` if a token can move both ways";
const WHOLE: &str = "check that the file is whole";

/// A way to write a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Lines `a b` or `a -> b`, perhaps below a contest's line `N M`.
    Edges,
    /// Lines `a: b c d` or `a -> b, c, d`, or NetworkX's `a b c d`.
    Adjacency,
    /// An edge in each row, between commas, semicolons, tabs or bars.
    Csv,
    /// A Graphviz `digraph`.
    Dot,
    /// JSON or Python: a dictionary of lists, a list of edges, or NetworkX's node-link data.
    Json,
}

/// Reads a [`Graph`] from text in any [`GraphFormat`], in any encoding that [`decode`](crate::decode) reads.
///
/// ```
/// use grundy::{Budget, GraphReader};
///
/// let (graph, notes) = GraphReader::new().read("3 2\n1 2\n2 3\n".as_bytes(), &Budget::new())?;
/// assert_eq!((graph.vertex_count(), graph.edge_count()), (3, 2));
/// assert!(notes[0].message().starts_with("line 1 is read as a header"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GraphReader {
    format: Option<GraphFormat>,
    header: Option<bool>,
    columns: Option<[String; 2]>,
    ending: String,
    pub(super) undirected: bool,
}

impl GraphReader {
    /// A reader that tells the format, and whether there is a header, from the content.
    pub fn new() -> Self {
        GraphReader::default()
    }

    /// Reads this format, whatever the content looks like.
    #[must_use]
    pub fn format(mut self, format: GraphFormat) -> Self {
        self.format = Some(format);
        self
    }

    /// Says whether the first row is a header: the names of the columns, or a contest's `N M`.
    #[must_use]
    pub fn header(mut self, header: bool) -> Self {
        self.header = Some(header);
        self
    }

    /// Says which columns of a table hold the edges: two of the header's names, or two numbers from 1.
    /// In JSON, they are the keys of an edge.
    #[must_use]
    pub fn edge_columns(mut self, from: &str, to: &str) -> Self {
        self.columns = Some([from, to].map(|column| column.trim().to_owned()));
        self
    }

    /// Makes [`GraphReader::read_parameter`] read every edge both ways.
    #[must_use]
    pub fn undirected(mut self, undirected: bool) -> Self {
        self.undirected = undirected;
        self
    }

    /// Takes the ending of the file's name, such as `csv`, as a hint of the format.
    #[must_use]
    pub fn ending(mut self, ending: &str) -> Self {
        self.ending = ending.to_ascii_lowercase();
        self
    }

    /// Reads `input` to its end, a block at a time. The notes say which way was taken wherever the text can
    /// be read in two, so show them to the user.
    ///
    /// # Errors
    /// If the input is unreadable, malformed, ambiguous, undirected or empty, or the budget runs out.
    pub fn read(&self, mut input: impl Read, budget: &Budget) -> Result<(Graph, Vec<Diagnostic>)> {
        self.read_from(&mut input, false, budget).map(|(graph, notes, _)| (graph, notes))
    }

    /// The edges as they are listed, and the direction that the file gives them.
    pub(super) fn read_from(
        &self,
        input: &mut dyn Read,
        may_be_undirected: bool,
        budget: &Budget,
    ) -> Result<(Graph, Vec<Diagnostic>, Option<Direction>)> {
        let meter = budget.start();
        let mut source = Source::new(input, &meter)?;
        let mut notes = Notes {
            list: Vec::new(),
            is_format_named: self.format.is_some(),
            may_be_undirected,
            directions: [false; 2],
        };
        let format = match self.format {
            Some(format) => format,
            None => detect::format(source.sample(), &self.ending, &mut notes)?,
        };
        let mut draft = Draft::new(self, format, notes, &meter)?;
        match format {
            GraphFormat::Dot | GraphFormat::Adjacency if self.columns.is_some() => {
                let (columns, format) = (Setting::EdgeColumns, Setting::GraphFormat);
                let help = format!("leave out {columns}, or name the format with {format}");
                return refuse("the file is not a table, so it has no columns", help);
            }
            GraphFormat::Dot => dot::read(&mut source, &mut draft)?,
            GraphFormat::Json => json::read(&mut source, &mut draft)?,
            GraphFormat::Csv => csv::read(&mut source, &mut draft)?,
            GraphFormat::Adjacency => lists::read_adjacency(&mut source, &mut draft)?,
            GraphFormat::Edges => lists::read_edges(&mut source, &mut draft)?,
        }
        drop(source);
        if !matches!(format, GraphFormat::Dot | GraphFormat::Json) {
            draft.builder.flush()?;
            doubts::check(&mut draft)?;
            contest::settle_first_line(&mut draft)?;
        }
        let graph = draft.builder.finish()?;
        if graph.vertex_count() == 0 {
            let help = "write an edge on each line, as `a b`";
            return refuse("the graph is empty: the file names no vertex", help);
        }
        let direction = match draft.notes.directions {
            [true, true] if !self.undirected => {
                let help = format!("write an undirected edge as two arcs, or use {}", Setting::Undirected);
                return refuse("some edges are directed, and some are not", help);
            }
            [_, true] => Some(Direction::Both),
            [is_directed, _] => is_directed.then_some(Direction::One),
        };
        Ok((graph, draft.notes.list, direction))
    }
}

fn refuse<T>(cause: impl Into<String>, help: impl Into<String>) -> Result<T> {
    Err(Error::input(cause).with_help(help))
}

fn malformed<T>(line: u64, cause: impl std::fmt::Display, help: impl Into<String>) -> Result<T> {
    refuse(format!("line {line}: {cause}"), help)
}

/// A user's text, for a message.
fn quoted(text: &str) -> String {
    format!("`{}`", grundy_core::text::excerpt(text))
}

/// White space, and the invisible marks that editors and joined files leave behind.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\x1A')
}

fn line_ends(text: &str) -> u64 {
    // Counting in bytes lets the compiler take many at a time.
    let count = |chunk: &[u8]| chunk.iter().fold(0u8, |count, &byte| count + u8::from(byte == b'\n'));
    text.as_bytes().chunks(128).map(|chunk| u64::from(count(chunk))).sum()
}
