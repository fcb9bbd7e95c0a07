//! Titles, header rows, and which columns hold the edges.

use std::borrow::Cow;

use super::rows::Rows;
use super::{is_blank, malformed, quoted};
use crate::error::Result;
use crate::graph::names::numeral;

/// How many rows are looked at.
pub(super) const SAMPLE: usize = 1000;
/// How far down a header may be.
const MOST_TITLES: usize = 12;

/// Words that name a column, the surest first. The first two of each list leave no doubt.
const SOURCES: [&str; 14] = [
    "from", "source", "src", "origin", "tail", "parent", "start", "node1", "vertex1", "vertex", "node",
    "position", "state", "u",
];
const TARGETS: [&str; 16] = [
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "head",
    "child",
    "end",
    "node2",
    "vertex2",
    "next",
    "option",
    "move",
    "successor",
    "neighbor",
    "v",
];
/// Words that name a column of lists.
const LISTS: [&str; 7] = ["targets", "children", "options", "moves", "successors", "neighbors", "neighbours"];

/// A row that is not empty.
pub(super) struct Record<'t> {
    pub(super) line: u64,
    pub(super) cells: Vec<Cow<'t, str>>,
    /// Written `a -> b`, so it is surely an edge.
    pub(super) arrow: bool,
}

impl Record<'_> {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(AsRef::as_ref).filter(|cell: &&str| !cell.is_empty())
    }

    fn shown(&self) -> String {
        quoted(&self.filled().collect::<Vec<_>>().join(", "))
    }
}

/// Where the edges are.
pub(super) struct Layout {
    /// The lines above this are titles and the header.
    pub(super) first_line: u64,
    /// The header's cells, if there is one.
    pub(super) names: Vec<String>,
    from: usize,
    to: usize,
    lists: bool,
}

/// The column that `words` fit best, and whether it is exactly one of the two surest.
fn column(record: &Record<'_>, words: &[&str], taken: Option<usize>) -> Option<(usize, bool)> {
    let cells: Vec<String> = record.cells.iter().take(64).map(|cell| cell.to_lowercase()).collect();
    let free = || cells.iter().enumerate().filter(|&(at, _)| Some(at) != taken);
    words.iter().enumerate().find_map(|(rank, &word)| {
        let whole = free().find(|(_, cell)| *cell == word).map(|(at, _)| (at, rank < 2));
        let mentions = |cell: &str| cell.split(|c: char| !c.is_alphanumeric()).any(|part| part == word);
        whole.or_else(|| free().find(|(_, cell)| word.len() > 1 && mentions(cell)).map(|(at, _)| (at, false)))
    })
}

/// The layout under `record`, if it names the columns, and whether that is beyond doubt.
fn named_by(record: &Record<'_>) -> Option<(Layout, bool)> {
    let (from, sure) = column(record, &SOURCES, None)?;
    let single = column(record, &TARGETS, Some(from));
    let (to, also_sure) = single.or_else(|| column(record, &LISTS, Some(from)).map(|(to, _)| (to, false)))?;
    Some((Layout { from, to, lists: single.is_none(), ..Layout::below(record, 0) }, sure && also_sure))
}

/// Finds the titles and the header among the first `records`. Only a `table` can have a title and no header.
pub(super) fn layout(records: &[Record<'_>], table: bool, rows: &mut Rows<'_, '_>) -> Layout {
    // A table may start in any column.
    let margin =
        records.iter().filter_map(|record| record.cells.iter().position(|cell| !cell.is_empty())).min();
    let margin = margin.unwrap_or(0);
    let mut plain = Layout { first_line: 0, names: Vec::new(), from: margin, to: margin + 1, lists: false };
    let Some(first) = records.iter().position(|record| record.filled().count() > 1) else { return plain };
    if rows.header == Some(false) {
        return plain;
    }
    let recurs = |at: usize, name: &str| {
        records[at + 1..]
            .iter()
            .any(|other| other.cells != records[at].cells && other.filled().any(|cell| cell == name))
    };
    let forced = rows.header == Some(true);
    for (at, record) in records.iter().enumerate().take(MOST_TITLES).take_while(|(_, record)| !record.arrow) {
        let Some((layout, sure)) = named_by(record).filter(|&(_, sure)| sure || at == first) else {
            continue;
        };
        let data_above =
            (first..at).any(|above| records[above].filled().take(64).any(|name| recurs(above, name)));
        let used = [layout.from, layout.to].iter().any(|&column| recurs(at, &record.cells[column]));
        if !data_above && (forced || !used) {
            if !sure && !forced {
                note_header(record, rows);
            }
            note_titles(&records[..at], rows);
            return layout;
        }
        if sure && !forced {
            let help = if data_above {
                "delete it if it is a header"
            } else {
                "if it is a header, use --header yes"
            };
            rows.note(format!("line {}, {}, is read as an edge", record.line, record.shown()), help);
        }
    }

    let (head, body) = (&records[first], &records[first + 1..]);
    let is_number = |cell: &str| cell.parse::<f64>().is_ok_and(f64::is_finite);
    // Words above a column of numbers are its name.
    let names_numbers = |column: usize| {
        let mut cells =
            body.iter().filter_map(|record| record.cells.get(column)).filter(|cell| !cell.is_empty());
        head.cells.get(column).is_some_and(|cell| !cell.is_empty() && !is_number(cell))
            && cells.next().is_some_and(|cell| is_number(cell))
            && cells.all(|cell| is_number(cell))
    };
    let captions = !head.arrow
        && !head.filled().take(64).any(|name| recurs(first, name))
        && ((names_numbers(margin) && names_numbers(margin + 1))
            || (margin + 2..head.cells.len().min(64)).any(names_numbers));
    if forced || captions {
        if !forced {
            note_header(head, rows);
        }
        note_titles(&records[..first], rows);
        let counts: Option<Vec<u32>> = head.filled().take(2).map(numeral).collect();
        if let Some(&[vertices, edges]) = counts.as_deref() {
            rows.promise(head.line, vertices, edges);
            return Layout { first_line: head.line + 1, ..plain };
        }
        return Layout::below(head, margin);
    }
    // A name with a space, alone at the top, that no edge mentions, is a title.
    let is_title =
        |at: &usize| records[*at].filled().all(|name| name.contains(is_blank) && !recurs(*at, name));
    let titles = if table { (0..first.min(MOST_TITLES)).take_while(is_title).count() } else { 0 };
    note_titles(&records[..titles], rows);
    plain.first_line = records[titles].line;
    plain
}

fn note_header(record: &Record<'_>, rows: &mut Rows<'_, '_>) {
    let message = format!("line {}, {}, is read as a header", record.line, record.shown());
    rows.note(message, "if it is an edge, use --header no");
}

fn note_titles(titles: &[Record<'_>], rows: &mut Rows<'_, '_>) {
    let message = match titles {
        [] => return,
        [title] => format!("line {}, {}, is skipped as a title", title.line, title.shown()),
        [first, .., last] => format!("lines {} to {} are skipped as a title", first.line, last.line),
    };
    rows.note(message, "to read every row as part of the graph, use --header no");
}

impl Layout {
    fn below(header: &Record<'_>, margin: usize) -> Layout {
        let names = header.cells.iter().map(|cell| cell.to_string()).collect();
        Layout { first_line: header.line + 1, names, from: margin, to: margin + 1, lists: false }
    }

    /// Reads one row from below the header.
    #[inline]
    pub(super) fn row(&self, line: u64, cells: &[impl AsRef<str>], rows: &mut Rows<'_, '_>) -> Result<()> {
        let cell = |column: usize| cells.get(column).map_or("", AsRef::as_ref);
        let (from, to) = (cell(self.from), cell(self.to));
        let width = self.names.len().max(self.to + 1);
        if let Some(extra) = (width..cells.len()).map(cell).find(|extra| !extra.is_empty()) {
            rows.note_once(
                "give each edge a row of its own, and quote a name that holds the separator",
                || format!("line {line}: {} is ignored, like every cell after column {width}", quoted(extra)),
            );
        }
        let is_name = |column: usize| self.names.get(column).is_some_and(|name| name == cell(column));
        match (from, to) {
            ("", "") if (0..self.from).any(|column| !cell(column).is_empty()) => {
                let help = "put a vertex that has no edges in the column that the edges start from";
                rows.note_once(help, || format!("line {line} is skipped, since it has no vertex"));
                Ok(())
            }
            ("", "") => Ok(()),
            ("", _) => Err(malformed(
                line,
                format!("the edge to {} starts from an empty cell", quoted(to)),
                "name both ends of an edge in each row; a matrix is not read",
            )),
            (_, "") => rows.lone(line, from),
            // Joined files repeat the header.
            _ if is_name(self.from) && is_name(self.to) => Ok(()),
            _ if self.lists => {
                rows.builder.source(from)?;
                let options = to.split(|c| is_blank(c) || matches!(c, ',' | ';'));
                options.filter(|to| !to.is_empty()).try_for_each(|to| rows.arrow(from, to))
            }
            _ if self.names.is_empty() => rows.edge(line, from, to),
            _ => rows.arrow(from, to),
        }
    }
}
