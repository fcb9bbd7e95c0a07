//! Which format a file is in, from its first lines and the ending of its name.

use super::notes::Notes;
use super::words::{Piece, Syntax, group};
use super::{GraphFormat, csv, dot, is_blank, json, lists, quoted, refuse};
use grundy_core::{Result, Setting};

/// The letters that tell a format that is not read, as in `<!doctype`.
const LONGEST_OPENING: usize = 10;

/// What one line looks like.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// `a`
    Name,
    /// `a b`, `a -> b`
    Edge,
    /// `a⇥b`: an edge in two formats.
    TabbedEdge,
    /// `a: b c`
    List,
    /// `a:b c`: a list, or an edge from `a:b`.
    TightList,
    /// `a,b`: a row, or one name.
    TightRow,
    /// `New York,Rome`: a row, or an edge from `New`.
    SpacedRow,
    /// `3,5 2,5`: an edge, or a row of three cells.
    Tuples,
    /// `a, b`, `a⇥b c⇥d`
    Row,
}

fn look(line: &str) -> Option<Look> {
    let mut pieces = Vec::new();
    // NetworkX's attributes say nothing of the format.
    let line = line.find("{'").filter(|&at| at > 0).map_or(line, |at| &line[..at]);
    Syntax::WORDS.split(line, &mut pieces);
    let words: Vec<&str> = pieces.iter().filter_map(Piece::name).collect();
    let delimited = |word: &&str| word[group(word)..].contains([',', ';', '|']);
    let tabbed = line.trim_matches(is_blank).contains('\t');
    Some(match words[..] {
        [] => return None,
        _ if pieces.contains(&Piece::Arrow) => Look::Edge,
        [head, ..] if head.ends_with(':') => Look::List,
        [_, next, ..] if next.starts_with(':') => Look::List,
        [head, ref rest @ ..] if head.matches(':').count() == 1 && !rest.concat().contains(':') => {
            Look::TightList
        }
        [word] if delimited(&word) => Look::TightRow,
        [_] => Look::Name,
        [_, _, data, ..] if data.starts_with('{') && !tabbed && !delimited(&words[0]) => Look::Edge,
        [_, _, _, ..] if tabbed || words.iter().any(delimited) => Look::Row,
        [from, to] if from.ends_with([',', ';']) || to.starts_with([',', ';']) => Look::Row,
        [from, to] if delimited(&from) && delimited(&to) => Look::Tuples,
        [from, to] if delimited(&from) || delimited(&to) => Look::SpacedRow,
        _ if tabbed => Look::TabbedEdge,
        _ => Look::Edge,
    })
}

pub(super) fn format(sample: &str, ending: &str, notes: &mut Notes) -> Result<GraphFormat> {
    if dot::opens(sample) || matches!(ending, "dot" | "gv") {
        return Ok(GraphFormat::Dot);
    }
    if json::opens(sample) || ending == "json" {
        return Ok(GraphFormat::Json);
    }
    if lists::is_stamped(sample) || lists::is_multiline(sample) || ending == "adjlist" {
        return Ok(GraphFormat::Adjacency);
    }
    refuse_other_formats(sample)?;
    if matches!(ending, "csv" | "tsv") && !csv::delimiters(sample).is_empty() {
        return Ok(GraphFormat::Csv);
    }
    let looks = sample.lines().zip(1u64..).filter_map(|(text, line)| Some((look(text)?, line, text)));
    let looks = Vec::from_iter(looks.take(super::header::SAMPLE));
    let count = |kinds: &[Look]| looks.iter().filter(|(look, ..)| kinds.contains(look)).count();
    let mut doubt = |kind: Look, reading: &str, other: &str, format: &str| {
        if let Some((_, line, text)) = looks.iter().find(|(look, ..)| *look == kind) {
            let message = format!("line {line}, {}, is read as {reading}", quoted(text.trim()));
            notes.add(message, &format!("if it is {other}, use {}", Setting::GraphFormat.to(format)));
        }
    };
    let lists = count(&[Look::List, Look::TightList]);
    let rows = count(&[Look::Row, Look::TightRow, Look::SpacedRow, Look::Tuples]);
    let (edges, tabbed) = (count(&[Look::Edge]), count(&[Look::TabbedEdge]));
    let plain_rows = count(&[Look::Row]) > 0;
    Ok(if lists >= rows.max(edges + tabbed).max(1) && (edges == 0 || count(&[Look::List]) > 0) {
        if count(&[Look::List]) == 0 {
            doubt(Look::TightList, "a vertex and its options", "names with colons in them", "edges");
        }
        GraphFormat::Adjacency
    } else if plain_rows && rows + tabbed >= edges {
        GraphFormat::Csv
    } else if rows < (edges + tabbed).max(1) {
        GraphFormat::Edges
    } else if count(&[Look::Tuples]) > 0 {
        doubt(Look::Tuples, "an edge between two names, split at the white space", "a row of cells", "csv");
        GraphFormat::Edges
    } else {
        doubt(Look::SpacedRow, "a row of cells", "two names with white space between them", "edges");
        GraphFormat::Csv
    })
}

fn refuse_other_formats(sample: &str) -> Result<()> {
    let head: String =
        sample.chars().filter(|&c| !is_blank(c)).take(LONGEST_OPENING).collect::<String>().to_lowercase();
    let starts = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
    let kind = match () {
        () if starts(&["<?xml", "<graphml", "<gexf", "<!doctype", "<html"]) => "XML or HTML",
        () if starts(&["graph[", "creator\"", "*vertices", "*network", "nodedef>"]) => "GML, Pajek or GDF",
        () => return Ok(()),
    };
    let help = format!("give a list, CSV, JSON or DOT; if it is one, name it with {}", Setting::GraphFormat);
    refuse(format!("the file looks like {kind}, which is not a format for graphs here"), help)
}
