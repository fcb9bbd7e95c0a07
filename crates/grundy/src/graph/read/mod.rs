//! Graphs from the files that people have.

mod csv;
mod detect;
mod dot;
mod dot_lexer;
mod header;
mod lists;
mod rows;
mod source;
mod spelling;
#[cfg(test)]
mod tests;

use std::io::Read;

use super::{Builder, Graph};
use crate::budget::Budget;
use crate::error::{Diagnostic, Error, Result};
use rows::Rows;
use source::Source;

/// A way to write a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Lines `a b` or `a -> b`, perhaps below a contest's line `N M`.
    Edges,
    /// Lines `a: b c d`.
    Adjacency,
    /// An edge in each row, between commas, semicolons, tabs or bars.
    Csv,
    /// A Graphviz `digraph`.
    Dot,
}

/// Reads a [`Graph`] from text in any [`GraphFormat`], encoded as UTF-8, UTF-16 or Windows-1252.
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
    ending: String,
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
    /// If the input is unreadable, malformed, undirected or empty, or the budget runs out.
    pub fn read(&self, mut input: impl Read, budget: &Budget) -> Result<(Graph, Vec<Diagnostic>)> {
        self.read_from(&mut input, budget)
    }

    fn read_from(&self, input: &mut dyn Read, budget: &Budget) -> Result<(Graph, Vec<Diagnostic>)> {
        let meter = budget.start();
        let mut source = Source::new(input, &meter)?;
        let mut notes = Vec::new();
        let format = match self.format {
            Some(format) => format,
            None => detect::format(source.rest(), &self.ending, &mut notes)?,
        };
        let mut builder = Builder::new(&meter)?;
        if format == GraphFormat::Dot {
            dot::read(&mut source, &mut builder, &mut notes)?;
        } else {
            let mut rows = Rows::new(&mut builder, self.header, &mut notes);
            match format {
                GraphFormat::Csv => csv::read(&mut source, &self.ending, &mut rows)?,
                GraphFormat::Adjacency => lists::read_adjacency(&mut source, &mut rows)?,
                _ => lists::read_edges(&mut source, self.format.is_some(), &mut rows)?,
            }
            rows.finish()?;
        }
        drop(source);
        let graph = builder.finish()?;
        if graph.vertex_count() == 0 {
            return Err(Error::input("the graph is empty: the file names no vertex")
                .with_help("write an edge on each line, as `a b`"));
        }
        Ok((graph, notes))
    }
}

fn malformed(line: u64, cause: impl std::fmt::Display, help: impl Into<String>) -> Error {
    Error::input(format!("line {line}: {cause}")).with_help(help)
}

/// A user's text, for a message.
fn quoted(text: &str) -> String {
    format!("`{}`", crate::text::excerpt(text))
}

/// White space, and the invisible marks that editors and joined files leave behind.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\x1A')
}

fn line_ends(text: &str) -> u64 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u64
}
