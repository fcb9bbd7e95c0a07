//! Edge lists and adjacency lists.

use super::draft::Draft;
use super::header::{self, Record};
use super::notes::Direction;
use super::words::{Piece, Syntax, group};
use super::{BOTH_WAYS, Source, WHOLE, malformed, quoted};
use crate::graph::names::numeral;
use grundy_core::{Result, Setting};

const DASHES: [&str; 4] = ["--", "-", "—", "↔"];
const LIST: &str = "write `a: b c d`; quote a name that has spaces";

/// Notes a comment that may have been meant as a name, as in `a #1`.
fn check_comment(line: u64, comment: &str, names: usize, draft: &mut Draft<'_>) {
    let name_like =
        |word: &str| word.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let mut words = comment.split_whitespace().filter(|&word| word != "->");
    if comment.starts_with('#') && names < 2 && words.clone().count() + names == 2 && words.all(name_like) {
        let help = "put a name that starts with # in double quotes";
        draft.notes.once(help, || format!("line {line}: {} is read as a comment", quoted(comment)));
    }
}

/// The two names of a line `a b` or `a -> b` in which nothing else is special, and the line's length.
#[inline]
fn plain_edge(text: &str) -> Option<(&str, &str, usize)> {
    let bytes = text.as_bytes();
    let word_end = |start: usize| {
        let plain = |byte: &&u8| matches!(**byte, b'$'..=b'~') && !matches!(**byte, b'>' | b';');
        let end = start + bytes[start..].iter().take_while(plain).count();
        let (first, last) = (bytes[start..end].first()?, bytes[start..end].last()?);
        (!matches!(first, b'%' | b'/' | b',' | b'\'') && !matches!(last, b',' | b':')).then_some(end)
    };
    let middle = word_end(0)?;
    let second = match bytes[middle..] {
        [b' ', b'-', b'>', b' ', ..] => middle + 4,
        [b' ' | b'\t', ..] => middle + 1,
        _ => return None,
    };
    let end = word_end(second)?;
    (bytes.get(end) == Some(&b'\n')).then(|| (&text[..middle], &text[second..end], end + 1))
}

/// Splits a line of an edge list, and drops NetworkX's attributes. Returns the comment, and whether the line is
/// surely an edge, as no header has those or an arrow.
fn split_edge<'t>(line: &'t str, pieces: &mut Vec<Piece<'t>>) -> (&'t str, bool) {
    let comment = Syntax::WORDS.names(line, pieces);
    let has_data = pieces.get(2..).is_some_and(is_networkx_data) && !pieces[..2].contains(&Piece::Arrow);
    if has_data {
        pieces.truncate(2);
    }
    (comment, has_data || pieces.contains(&Piece::Arrow))
}

/// NetworkX ends a line with the edge's attributes, as `{}` or `{'weight': 1}`.
fn is_networkx_data(pieces: &[Piece<'_>]) -> bool {
    let ends = pieces.first().and_then(Piece::name).zip(pieces.last().and_then(Piece::name));
    pieces == [Piece::Word("{}")]
        || ends
            .is_some_and(|(first, last)| pieces.len() > 1 && first.starts_with("{'") && last.ends_with('}'))
}

pub(super) fn read_edges(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut pieces = Vec::new();
    let records = source.sample().lines().zip(1..).filter_map(|(text, line)| {
        let (_, is_edge) = split_edge(text, &mut pieces);
        let cells: Vec<_> = pieces.iter().filter_map(Piece::name).map(Into::into).collect();
        (!cells.is_empty()).then_some(Record { line, cells, is_edge })
    });
    let layout = header::layout(&records.take(header::SAMPLE).collect::<Vec<_>>(), draft)?;
    let has_columns = draft.reader.columns.is_some();
    let plain = layout.names.is_empty() && !has_columns;
    let mut line = 0;
    while let Some(mut rest) = source.take_lines()? {
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            line += 1;
            if let Some((from, to, len)) = plain_edge(rest).filter(|_| line >= layout.first_line) {
                match len - from.len() - to.len() {
                    2 if plain => draft.edge(Some(line), from, to)?,
                    2 => layout.row(line, &[from, to], draft)?,
                    _ => {
                        draft.notes.allows(Direction::One);
                        draft.edge(None, from, to)?;
                    }
                }
                rest = &rest[len..];
                continue;
            }
            let text;
            (text, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            if line >= layout.first_line {
                let (comment, is_edge) = split_edge(text, &mut pieces);
                check_comment(line, comment, pieces.iter().filter_map(Piece::name).count(), draft);
                if (has_columns || pieces.len() <= layout.names.len()) && !pieces.contains(&Piece::Arrow) {
                    let cells: Vec<&str> = pieces.iter().filter_map(Piece::name).collect();
                    layout.row(line, &cells, draft)?;
                } else {
                    edge_line(line, text, &pieces, is_edge, draft)?;
                }
                draft.vouch_for_quoted(&pieces)?;
            }
        }
    }
    Ok(())
}

/// The names of `a -- b <-> c`.
fn undirected_path<'p>(mut pieces: &'p [Piece]) -> Option<Vec<&'p str>> {
    let mut names = Vec::new();
    loop {
        let (name, rest) = match pieces {
            [last] => return Some([names, vec![last.name()?]].concat()),
            [name, Piece::Word("<"), Piece::Arrow, rest @ ..] => (name.name()?, rest),
            [Piece::Word(name), Piece::Arrow, rest @ ..] => (name.strip_suffix('<')?, rest),
            [name, Piece::Word(dash), rest @ ..] if DASHES.contains(dash) => (name.name()?, rest),
            _ => return None,
        };
        names.push(name);
        pieces = rest;
    }
}

fn edge_line(line: u64, text: &str, pieces: &[Piece], is_edge: bool, draft: &mut Draft) -> Result<()> {
    let refuse = |cause: &str, help: &str| malformed(line, format!("{} {cause}", quoted(text.trim())), help);
    let undirected = |pair: &[Piece<'_>]| match pair {
        [Piece::Word(word), Piece::Arrow] => word.ends_with('<'),
        [_, Piece::Word(word)] => pieces.len() > 2 && DASHES.contains(word),
        _ => false,
    };
    if pieces.windows(2).any(undirected) {
        let names = undirected_path(pieces).filter(|_| draft.notes.allows(Direction::Both));
        let Some(names) = names else { return refuse("is an undirected edge", BOTH_WAYS) };
        return names.windows(2).try_for_each(|ends| draft.edge(None, ends[0], ends[1]));
    } else if pieces.contains(&Piece::Arrow) {
        draft.notes.allows(Direction::One);
    }
    let format = |name| Setting::GraphFormat.to(name);
    let has_head = matches!(pieces.first(), Some(Piece::Word(head)) if head.ends_with(':'));
    if draft.reader.format.is_none() && has_head {
        let edges = format("edges");
        let help = format!("write its edges one on a line, or use {edges} if the colon is part of a name");
        return refuse("is an adjacency list among edges", &help);
    }
    let (names, count) = (|| pieces.iter().filter_map(Piece::name), pieces.len());
    let alternates = pieces.iter().enumerate().all(|(at, &piece)| (piece == Piece::Arrow) == (at % 2 == 1));
    match pieces {
        [] => Ok(()),
        [Piece::Word(name) | Piece::Quoted(name)] => draft.lone(name),
        _ if alternates && count % 2 == 1 => {
            names().zip(names().skip(1)).try_for_each(|(from, to)| draft.edge(None, from, to))
        }
        _ if pieces.contains(&Piece::Arrow) => refuse(
            "needs one name on each side of an arrow",
            &format!("quote a name that has spaces; for a list of options, use {}", format("adjacency")),
        ),
        [Piece::Word(from) | Piece::Quoted(from), Piece::Word(to) | Piece::Quoted(to)] => {
            draft.edge((!is_edge).then_some(line), from, to)
        }
        _ => refuse(
            &format!("has {count} names: it is a vertex and its options, or an edge and more columns"),
            &format!("{}; quote a name that has spaces", header::options_or_columns()),
        ),
    }
}

/// Whether `sample` starts as NetworkX's multi-line lists do: a vertex and a count, then an option and its data.
pub(super) fn is_multiline(sample: &str) -> bool {
    let mut pieces = Vec::new();
    let mut counts = sample.lines().filter_map(|text| {
        Syntax::default().split(text, &mut pieces);
        let (_, rest) = pieces.split_first()?;
        Some((count(rest), is_networkx_data(rest)))
    });
    counts.find(|&(count, _)| count != Some(0)).is_some_and(|(count, _)| count.is_some())
        && counts.next().is_some_and(|(_, has_data)| has_data)
}

fn count(pieces: &[Piece<'_>]) -> Option<u32> {
    if let [Piece::Word(word)] = pieces { numeral(word) } else { None }
}

/// Whether `sample` has the time stamp that NetworkX puts above its adjacency lists, and nothing else.
pub(super) fn is_stamped(sample: &str) -> bool {
    sample.starts_with('#') && sample.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// Commas and brackets are punctuation, as in `a: [b, c]`, unless the heads show them to be parts of names.
fn syntax_of_lists(sample: &str) -> Syntax {
    let mut pieces = Vec::new();
    for marked in [Syntax { colon: true, ..Syntax::default() }, Syntax::WORDS] {
        let heads = sample.lines().filter(|_| !is_stamped(sample)).filter_map(|text| {
            marked.split(text, &mut pieces);
            match pieces[..] {
                [Piece::Word(head), Piece::Colon | Piece::Arrow, ..] => Some(head),
                [_, Piece::Colon | Piece::Arrow, ..] => Some(""),
                _ => None,
            }
        });
        let heads: Vec<&str> = heads.collect();
        if !heads.is_empty() {
            let commas = !heads.iter().any(|head| head[group(head)..].contains([',', ';']));
            let brackets = !heads.iter().any(|head| head.starts_with(['[', '{']));
            return Syntax { commas, brackets, ..marked };
        }
    }
    let is_spaced = |text| {
        Syntax::default().split(text, &mut pieces);
        matches!(pieces[..], [Piece::Word(head), _, ..] if !head.ends_with([',', ';']))
    };
    Syntax { commas: !sample.lines().any(is_spaced), ..Syntax::default() }
}

pub(super) fn read_adjacency(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let multiline = is_multiline(source.sample());
    let syntax = if multiline { Syntax::default() } else { syntax_of_lists(source.sample()) };
    let is_marked = syntax.colon || syntax.arrows;
    let (mut line, mut skip, mut awaited) = (0, draft.reader.header == Some(true), 0);
    while let Some(lines) = source.take_lines()? {
        let mut pieces = Vec::new();
        for text in lines.lines() {
            line += 1;
            let refuse = |cause, help| malformed(line, format!("{} {cause}", quoted(text.trim())), help);
            let comment = syntax.names(text, &mut pieces);
            check_comment(line, comment, pieces.len().min(1), draft);
            if pieces.is_empty() || std::mem::take(&mut skip) {
                continue;
            }
            match (pieces[0].name(), &pieces[1..]) {
                (Some(name), rest) if multiline => match count(rest) {
                    Some(count) if awaited == 0 => {
                        awaited = count;
                        draft.builder.source(name)?;
                    }
                    None if awaited > 0 && is_networkx_data(rest) => {
                        awaited -= 1;
                        draft.builder.option(name)?;
                    }
                    _ => return refuse("does not fit the count of options above it", WHOLE),
                },
                (Some(name), []) => draft.lone(name)?,
                (Some(head), [Piece::Colon | Piece::Arrow, options @ ..]) => {
                    draft.list(line, head, options)?
                }
                (Some(head), options) if !is_marked => draft.list(line, head, options)?,
                _ => return refuse("is not a vertex and its options", LIST),
            }
        }
    }
    if awaited > 0 {
        return malformed(line, "the last list has fewer options than its count", WHOLE);
    }
    Ok(())
}
