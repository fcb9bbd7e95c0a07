//! Titles, header rows, and which columns hold the edges.

use std::borrow::Cow;

use super::draft::{Counts, Draft};
use super::notes::Direction;
use super::words::{Piece, Syntax, inside_brackets};
use super::{BOTH_WAYS, GraphFormat, is_blank, malformed, quoted, refuse};
use crate::graph::names::numeral;
use grundy_core::{Result, Setting};

/// How many rows are looked at.
pub(super) const SAMPLE: usize = 1000;
/// How far down a header may be.
const MOST_TITLES: usize = 12;

/// How many cells of a row are compared with the other rows.
const MOST_COLUMNS: usize = 64;

/// Words that name a column, the surest first. The first two of each list leave no doubt.
const SOURCES: &str = "from source src origin tail parent start node1 vertex1 vertex node position state u";
const TARGETS: &str =
    "to target dst dest destination head child end node2 vertex2 next option move successor neighbor v";
/// Words that name a column of lists.
const LISTS: &str = "targets children options moves successors neighbors neighbours";

/// A row that is not empty.
pub(super) struct Record<'t> {
    pub(super) line: u64,
    pub(super) cells: Vec<Cow<'t, str>>,
    /// Written as no header is, such as `a -> b`.
    pub(super) is_edge: bool,
}

impl Record<'_> {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(AsRef::as_ref).filter(|cell: &&str| !cell.is_empty())
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", AsRef::as_ref)
    }

    fn shown(&self) -> String {
        quoted(&self.filled().collect::<Vec<_>>().join(", "))
    }
}

/// Where the edges are.
#[derive(Default)]
pub(super) struct Layout {
    /// The lines above this are titles and the header.
    pub(super) first_line: u64,
    /// The header's cells, if there is one.
    pub(super) names: Vec<String>,
    from: usize,
    to: usize,
    /// Further columns of options, as in `position, option 1, option 2`.
    more: Vec<usize>,
    /// The cells of `to` are lists.
    lists: bool,
}

/// A column's name without its case and its number.
fn stem(cell: &str) -> String {
    cell.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase()
}

/// The column that `words` fit best, and whether it is exactly one of the two surest.
fn column(record: &Record<'_>, words: &str, taken: Option<usize>) -> Option<(usize, bool)> {
    let cells: Vec<String> = record.cells.iter().take(MOST_COLUMNS).map(|cell| cell.to_lowercase()).collect();
    let free = || cells.iter().enumerate().filter(|&(at, _)| Some(at) != taken);
    words.split(' ').enumerate().find_map(|(rank, word)| {
        let whole = free().find(|(_, cell)| *cell == word).map(|(at, _)| (at, rank < 2));
        let is_numbered =
            |cell: &str| stem(cell) == word && free().filter(|(_, other)| stem(other) == word).count() > 1;
        let mentions = |cell: &str| cell.split(|c: char| !c.is_alphanumeric()).any(|part| part == word);
        let fits = |cell: &str| word.len() > 1 && (mentions(cell) || (taken.is_some() && is_numbered(cell)));
        whole.or_else(|| free().find(|(_, cell)| fits(cell)).map(|(at, _)| (at, false)))
    })
}

/// The layout under `record`, if it names the columns, and whether that is beyond doubt.
fn named_by(record: &Record<'_>) -> Option<(Layout, bool)> {
    let (from, sure) = column(record, SOURCES, None)?;
    let single = column(record, TARGETS, Some(from));
    let (to, also_sure) = single.or_else(|| column(record, LISTS, Some(from)).map(|(to, _)| (to, false)))?;
    let name = stem(record.cell(to));
    let more =
        (to + 1..record.cells.len()).filter(|&at| at != from && stem(record.cell(at)) == name).collect();
    Some((Layout { more, lists: single.is_none(), ..Layout::below(record, from, to) }, sure && also_sure))
}

/// The help for a row of more than two names.
pub(super) fn options_or_columns() -> String {
    let (lists, columns) = (Setting::GraphFormat.to("adjacency"), Setting::EdgeColumns.to("1,2"));
    format!("for options, use {lists}; for columns, name the edge's two, as in {columns}")
}

/// Finds the titles, the header and the edges' columns among the first `records`.
pub(super) fn layout(records: &[Record<'_>], draft: &mut Draft<'_>) -> Result<Layout> {
    let Some([from, to]) = &draft.reader.columns else {
        // A table may start in any column.
        let margins =
            records.iter().filter_map(|record| record.cells.iter().position(|cell| !cell.is_empty()));
        let margin = margins.min().unwrap_or(0);
        let layout = find_header(records, margin, margin + 1, draft);
        return layout.refuse_other_columns(records, draft).map(|()| layout);
    };
    let Some(layout) = chosen(records, from, to, draft).filter(|layout| layout.from != layout.to) else {
        let help = format!("give {} two of a header's names, or two numbers from 1", Setting::EdgeColumns);
        let cause = "lacks the two columns that are asked for";
        return match records.iter().find(|record| record.filled().count() > 1).or(records.first()) {
            Some(first) => malformed(first.line, format!("{} {cause}", first.shown()), help),
            None => refuse(format!("the start of the file {cause}"), help),
        };
    };
    let name = layout.names.get(layout.to).map(|name| stem(name)).unwrap_or_default();
    Ok(Layout { more: Vec::new(), lists: LISTS.split(' ').any(|word| word == name), ..layout })
}

/// The layout with the columns that the user gave, by number or by name, if they are there.
fn chosen(records: &[Record<'_>], from: &str, to: &str, draft: &mut Draft<'_>) -> Option<Layout> {
    if let (Some(from @ 1..), Some(to @ 1..)) = (numeral(from), numeral(to)) {
        let (from, to) = (from as usize - 1, to as usize - 1);
        let fits = records.iter().any(|record| from.max(to) < record.cells.len());
        return fits.then(|| Layout { from, to, ..find_header(records, from, to, draft) });
    }
    let may_have_header = draft.reader.header != Some(false);
    records.iter().take(MOST_TITLES).enumerate().filter(|_| may_have_header).find_map(|(at, record)| {
        let loosely = |name| record.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let find = |name| record.cells.iter().position(|cell| cell == name).or_else(|| loosely(name));
        let layout = Layout::below(record, find(from)?, find(to)?);
        note_titles(&records[..at], draft);
        Some(layout)
    })
}

/// The edges are in the columns `from` and `to`, unless a header names others.
fn find_header(records: &[Record<'_>], from: usize, to: usize, draft: &mut Draft<'_>) -> Layout {
    let plain = Layout { from, to, ..Layout::default() };
    let Some(first) = records.iter().position(|record| record.filled().count() > 1) else { return plain };
    if draft.reader.header == Some(false) {
        return plain;
    }
    let recurs = |at: usize, name: &str| {
        let has_name = |other: &Record<'_>| other.filled().any(|cell| cell == name);
        records[at + 1..].iter().any(|other| other.cells != records[at].cells && has_name(other))
    };
    let any_recurs = |at: usize| records[at].filled().take(MOST_COLUMNS).any(|name| recurs(at, name));
    let forced = draft.reader.header == Some(true);
    for (at, record) in records.iter().enumerate().take(MOST_TITLES).take_while(|(_, record)| !record.is_edge)
    {
        let Some((layout, sure)) = named_by(record).filter(|&(_, sure)| sure || at == first) else {
            continue;
        };
        let data_above = (first..at).any(any_recurs);
        let used = [layout.from, layout.to].iter().any(|&column| recurs(at, &record.cells[column]));
        if !data_above && (forced || !used) {
            if !sure && !forced {
                note_header(record, draft);
            }
            note_titles(&records[..at], draft);
            return layout;
        }
        if sure && !forced {
            let fix =
                if data_above { "delete it".into() } else { format!("use {}", Setting::Header.to("yes")) };
            let message = format!("line {}, {}, is read as an edge", record.line, record.shown());
            draft.notes.add(message, &format!("if it is a header, {fix}"));
        }
    }

    let (head, body) = (&records[first], &records[first + 1..]);
    // Words above a column of numbers are its name, and so are a data frame's `0,1` above words.
    let is_numbered = draft.format == GraphFormat::Csv && head.filled().eq(["0", "1"]);
    let is_caption = |column: usize| {
        let mut cells =
            body.iter().map(|record| record.cell(column)).filter(|cell| !cell.is_empty()).peekable();
        let fits = !head.cell(column).is_empty() && is_number(head.cell(column)) == is_numbered;
        fits && cells.peek().is_some() && cells.all(|cell| is_number(cell) != is_numbered)
    };
    let captions = !head.is_edge
        && !any_recurs(first)
        && ((is_caption(from) && is_caption(to)) || (from.max(to) + 1..MOST_COLUMNS).any(is_caption));
    if forced || captions || has_bare_corner(head, body) {
        if !forced {
            note_header(head, draft);
        }
        note_titles(&records[..first], draft);
        let counts: Option<Vec<u32>> = head.filled().take(2).map(numeral).collect();
        if let Some(&[vertices @ (1..), edges]) = counts.as_deref().filter(|_| !has_bare_corner(head, body)) {
            draft.counts = Counts::Promised(head.line, vertices, edges);
            return Layout { first_line: head.line + 1, ..plain };
        }
        return Layout::below(head, from, to);
    }
    // A name with a space, alone at the top of a table, that no edge mentions, is a title.
    let is_title = |at: &usize| records[*at].filled().all(|name| name.contains(is_blank)) && !any_recurs(*at);
    let most = if draft.format == GraphFormat::Csv { first.min(MOST_TITLES) } else { 0 };
    let titles = (0..most).take_while(is_title).count();
    note_titles(&records[..titles], draft);
    Layout { first_line: records[titles].line, ..plain }
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Whether the first column is filled but has no name, as a data frame's index and a matrix's rows are.
fn has_bare_corner(head: &Record<'_>, body: &[Record<'_>]) -> bool {
    head.cell(0).is_empty() && !body.is_empty() && body.iter().all(|record| !record.cell(0).is_empty())
}

fn note_header(record: &Record<'_>, draft: &mut Draft<'_>) {
    let message = format!("line {}, {}, is read as a header", record.line, record.shown());
    draft.notes.add(message, &format!("if it is an edge, use {}", Setting::Header.to("no")));
}

fn note_titles(titles: &[Record<'_>], draft: &mut Draft<'_>) {
    let message = match titles {
        [] => return,
        [title] => format!("line {}, {}, is skipped as a title", title.line, title.shown()),
        [first, .., last] => format!("lines {} to {} are skipped as a title", first.line, last.line),
    };
    let help = format!("to read every row as part of the graph, use {}", Setting::Header.to("no"));
    draft.notes.add(message, &help);
}

impl Layout {
    fn below(header: &Record<'_>, from: usize, to: usize) -> Layout {
        let names = header.cells.iter().map(|cell| cell.to_string()).collect();
        Layout { first_line: header.line + 1, names, from, to, ..Layout::default() }
    }

    /// Refuses a table whose first two columns are taken for the edges while its other cells say otherwise.
    fn refuse_other_columns(&self, records: &[Record<'_>], draft: &mut Draft<'_>) -> Result<()> {
        let (above, body) = records.split_at(records.partition_point(|record| record.line < self.first_line));
        let is_wide = |record: &Record<'_>| !matches!(record.cell(self.to + 1).as_bytes(), [] | [b'{', ..]);
        let header = above.last().filter(|_| !self.names.is_empty());
        let is_named = header.is_some_and(|header| named_by(header).is_some() && is_wide(header));
        if draft.format != GraphFormat::Csv || is_named || self.lists || !body.iter().any(is_wide) {
            return Ok(());
        }
        let columns = |first: usize| Setting::EdgeColumns.to(format!("{},{}", first + 1, first + 2));
        let help = format!("for edges, use {}; for an index, {}", columns(self.from), columns(self.to));
        if let Some(header) = header.filter(|header| has_bare_corner(header, body)) {
            let cause = "the first column has no name: it holds the edges' sources, or an index";
            return malformed(header.line, cause, help + "; a matrix is not read");
        }
        // The first row may be a header in unknown words. The sources of a path count its rows too.
        let counted = &body[usize::from(!is_number(body[0].cell(self.from)))..];
        let counts_from = |column: usize, start: u32| {
            counted.iter().zip(start..).all(|(record, row)| numeral(record.cell(column)) == Some(row))
        };
        let is_index = |start| counts_from(self.from, start) && !counts_from(self.to, start + 1);
        if counted.len() > 1 && counted.iter().all(is_wide) && (is_index(0) || is_index(1)) {
            let cause = "the first column counts the rows: it holds the edges' sources, or an index";
            return draft.notes.doubt(&help, || format!("line {}: {cause}", counted[0].line));
        }
        let is_ragged = !body.iter().all(is_wide);
        let is_vertex =
            |name| body.iter().any(|record| [self.from, self.to].map(|at| record.cell(at)).contains(&name));
        let is_option = |name| (is_ragged || !is_number(name)) && is_vertex(name);
        let mut thirds = body.iter().map(|record| (record.line, record.cell(self.to + 1)));
        let Some((line, name)) = thirds.find(|&(_, name)| !name.is_empty() && is_option(name)) else {
            return Ok(());
        };
        let cause = || format!("line {line}: {} is a further option, or a remark on the edge", quoted(name));
        draft.notes.doubt(&options_or_columns(), cause)
    }

    /// Reads one row from below the header.
    #[inline]
    pub(super) fn row(&self, line: u64, cells: &[impl AsRef<str>], draft: &mut Draft<'_>) -> Result<()> {
        let cell = |column: usize| cells.get(column).map_or("", AsRef::as_ref);
        let (from, to) = (cell(self.from), cell(self.to));
        // NetworkX's attributes are no further cells, and no header has them.
        let has_data = cells.len() > 2 && (cell(self.to + 1) == "{}" || cell(self.to + 1).starts_with("{'"));
        if cells.len() > 2 && !has_data {
            self.check_other_cells(line, cells, draft)?;
        }
        let is_name = |column: usize| self.names.get(column).is_some_and(|name| name == cell(column));
        match (from, to) {
            ("", "") if (0..self.from).any(|column| !cell(column).is_empty()) => {
                let help = "put a vertex that has no edges in the column that the edges start from";
                draft.notes.once(help, || format!("line {line} is skipped, since it has no vertex"));
                Ok(())
            }
            ("", "") => Ok(()),
            ("", _) => malformed(
                line,
                format!("the edge to {} starts from an empty cell", quoted(to)),
                "name both ends of an edge in each row; a matrix is not read",
            ),
            // Joined files repeat the header.
            _ if is_name(self.from) && is_name(self.to) => Ok(()),
            _ if self.lists || !self.more.is_empty() => {
                let mut options = Vec::new();
                // A list that lacks its quotes spills over the last column.
                let spilt =
                    (self.to + 1..cells.len()).filter(|_| self.lists && self.to + 1 == self.names.len());
                let columns = [self.to].into_iter().chain(self.more.iter().copied()).chain(spilt);
                for text in columns.map(cell).filter(|text| !text.is_empty()) {
                    let mut pieces = vec![Piece::Word(text)];
                    if self.lists {
                        let syntax = Syntax { commas: true, ..Syntax::default() };
                        let list = inside_brackets(text).filter(|_| !from.starts_with(['[', '{']));
                        if !syntax.split(list.unwrap_or(text), &mut pieces).is_empty() {
                            let cause =
                                format!("{} has a comment, or a name that looks like one", quoted(text));
                            return malformed(line, cause, "put such a name in single quotes");
                        }
                    }
                    options.append(&mut pieces);
                }
                draft.list(line, from, &options)
            }
            (_, "") => draft.lone(from),
            _ => draft.edge((self.names.is_empty() && !has_data).then_some(line), from, to),
        }
    }

    fn check_other_cells(&self, line: u64, cells: &[impl AsRef<str>], draft: &mut Draft<'_>) -> Result<()> {
        let width = self.names.len().max(self.to + 1);
        for (at, cell) in cells.iter().map(AsRef::as_ref).enumerate() {
            if at == self.from || at == self.to || cell.is_empty() {
                continue;
            }
            if said_direction(self.names.get(at).map_or("", String::as_str), cell)
                .is_some_and(|said| !draft.notes.allows(said))
            {
                return malformed(line, format!("{} marks the edge as undirected", quoted(cell)), BOTH_WAYS);
            }
            let is_option = self.lists && self.to + 1 == width;
            if at >= width && !is_option && draft.reader.columns.is_none() {
                let help = "give each edge a row of its own, and quote a name that holds the separator";
                draft.notes.once(help, || {
                    format!("line {line}: {} is ignored, like every cell after column {width}", quoted(cell))
                });
            }
        }
        Ok(())
    }
}

/// The direction that an attribute of an edge or a graph gives, as Gephi's `Type: Undirected` does.
pub(super) fn said_direction(key: &str, value: &str) -> Option<Direction> {
    let is = |text: &str, words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_undirected = is(value, &["undirected"])
        || (is(key, &["type", "direction"]) && is(value, &["mutual", "both", "bidirectional"]))
        || (is(key, &["directed"]) && is(value, &["false", "no", "0"]))
        || (is(key, &["undirected", "bidirectional"]) && is(value, &["true", "yes", "1"]));
    let is_directed =
        is(value, &["directed"]) || (is(key, &["directed"]) && is(value, &["true", "yes", "1"]));
    is_undirected.then_some(Direction::Both).or(is_directed.then_some(Direction::One))
}
