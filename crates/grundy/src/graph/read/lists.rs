//! Edge lists and adjacency lists.

use super::header::{self, Record};
use super::rows::Rows;
use super::{Source, is_blank, malformed, quoted};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece<'t> {
    Word(&'t str),
    Quoted(&'t str),
    Arrow,
    Colon,
}

impl<'t> Piece<'t> {
    pub(super) fn name(&self) -> Option<&'t str> {
        match *self {
            Piece::Word(name) | Piece::Quoted(name) => Some(name),
            Piece::Arrow | Piece::Colon => None,
        }
    }
}

/// What separates names, beside white space.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    arrows: bool,
    /// The first colon of a line.
    colon: bool,
    commas: bool,
}

impl Syntax {
    pub(super) const WORDS: Syntax = Syntax { arrows: true, colon: false, commas: false };

    /// Splits a line into `pieces`, and returns its comment.
    pub(super) fn split<'t>(mut self, line: &'t str, pieces: &mut Vec<Piece<'t>>) -> &'t str {
        pieces.clear();
        let mut rest = line.trim_end_matches(is_blank);
        loop {
            rest = rest.trim_start_matches(|c| is_blank(c) || (self.commas && matches!(c, ',' | ';')));
            let remark = rest.starts_with('#') || rest.starts_with("//");
            if rest.is_empty()
                || remark
                || (pieces.is_empty() && rest.starts_with("% "))
                || rest.starts_with("%%")
            {
                return rest;
            }
            let (piece, len) = self.separator(rest).or_else(|| self.quotation(rest)).unwrap_or_else(|| {
                let end = rest.char_indices().find(|&(at, c)| self.ends_name(c, &rest[at..]));
                let word = &rest[..end.map_or(rest.len(), |(at, _)| at)];
                (Piece::Word(word), word.len())
            });
            self.colon &= piece != Piece::Colon;
            pieces.push(piece);
            rest = &rest[len..];
        }
    }

    #[inline]
    fn separator(self, text: &str) -> Option<(Piece<'static>, usize)> {
        match text.as_bytes() {
            [b':', ..] if self.colon => Some((Piece::Colon, 1)),
            [b'-', b'>', ..] if self.arrows => Some((Piece::Arrow, 2)),
            // The second is `→`.
            [b'-', b'-', b'>', ..] | [0xE2, 0x86, 0x92, ..] if self.arrows => Some((Piece::Arrow, 3)),
            _ => None,
        }
    }

    #[inline]
    fn ends_name(self, c: char, from_it: &str) -> bool {
        is_blank(c) || (self.commas && matches!(c, ',' | ';')) || self.separator(from_it).is_some()
    }

    fn quotation(self, text: &str) -> Option<(Piece<'_>, usize)> {
        let (name, after) = text.strip_prefix('"')?.split_once('"')?;
        let ends = after == ";" || after.chars().next().is_none_or(|c| self.ends_name(c, after));
        (ends && !name.is_empty()).then_some((Piece::Quoted(name), name.len() + 2))
    }
}

/// Notes a comment that may have been meant as a name, as in `a #1`.
fn check_comment(line: u64, comment: &str, names: usize, rows: &mut Rows<'_, '_>) {
    let name_like =
        |word: &str| word.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let mut words = comment.split_whitespace().filter(|&word| word != "->");
    if comment.starts_with('#') && names < 2 && words.clone().count() + names == 2 && words.all(name_like) {
        let help = "put a name that starts with # in double quotes";
        rows.note_once(help, || format!("line {line}: {} is read as a comment", quoted(comment)));
    }
}

/// The two names of a line `a b` or `a -> b` in which nothing else is special, and the line's length.
#[inline]
fn plain_edge(text: &str) -> Option<(&str, &str, usize)> {
    let bytes = text.as_bytes();
    let word_end = |start: usize| {
        let plain = |byte: &&u8| matches!(**byte, b'$'..=b'~') && !matches!(**byte, b'>' | b';');
        let end = start + bytes[start..].iter().take_while(plain).count();
        (end > start && !matches!(bytes[start], b'%' | b'/' | b',') && !matches!(bytes[end - 1], b',' | b':'))
            .then_some(end)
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

/// Splits a line of an edge list, without the punctuation of `a, b;`. Returns the comment.
fn split_edge<'t>(line: &'t str, pieces: &mut Vec<Piece<'t>>) -> &'t str {
    let comment = Syntax::WORDS.split(line, pieces);
    for piece in pieces.iter_mut() {
        if let Piece::Word(word) = piece {
            *word = word.trim_matches([',', ';']);
        }
    }
    pieces.retain(|&piece| piece != Piece::Word(""));
    comment
}

/// `literal` says that the user named the format, so that a line is not taken for an adjacency list's.
pub(super) fn read_edges(source: &mut Source<'_>, literal: bool, rows: &mut Rows<'_, '_>) -> Result<()> {
    let mut pieces = Vec::new();
    let records = source.rest().lines().zip(1..).filter_map(|(text, line)| {
        split_edge(text, &mut pieces);
        let cells: Vec<_> = pieces.iter().filter_map(Piece::name).map(Into::into).collect();
        (!cells.is_empty()).then(|| Record { line, cells, arrow: pieces.contains(&Piece::Arrow) })
    });
    let layout = header::layout(&records.take(header::SAMPLE).collect::<Vec<_>>(), false, rows);
    let plain = layout.names.is_empty();
    let mut line = 0;
    loop {
        let mut rest = source.rest();
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            line += 1;
            if let Some((from, to, len)) = plain_edge(rest).filter(|_| line >= layout.first_line) {
                match len - from.len() - to.len() {
                    2 if plain => rows.edge(line, from, to)?,
                    2 => layout.row(line, &[from, to], rows)?,
                    _ => rows.arrow(from, to)?,
                }
                rest = &rest[len..];
                continue;
            }
            let text;
            (text, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            if line >= layout.first_line {
                let comment = split_edge(text, &mut pieces);
                check_comment(line, comment, pieces.iter().filter_map(Piece::name).count(), rows);
                if !plain && pieces.len() <= layout.names.len() && !pieces.contains(&Piece::Arrow) {
                    let cells: Vec<&str> = pieces.iter().filter_map(Piece::name).collect();
                    layout.row(line, &cells, rows)?;
                } else {
                    edge_line(line, text, &pieces, literal, rows)?;
                }
            }
        }
        source.consume(source.rest().len());
        if !source.more()? {
            return Ok(());
        }
    }
}

fn edge_line(
    line: u64,
    text: &str,
    pieces: &[Piece<'_>],
    literal: bool,
    rows: &mut Rows<'_, '_>,
) -> Result<()> {
    let refuse =
        |cause: &str, help: &str| Err(malformed(line, format!("{} {cause}", quoted(text.trim())), help));
    let undirected = |pair: &[Piece<'_>]| match pair {
        [Piece::Word(word), Piece::Arrow] => word.ends_with('<'),
        [_, Piece::Word(word)] => pieces.len() > 2 && matches!(*word, "--" | "-" | "—" | "↔"),
        _ => false,
    };
    if pieces.windows(2).any(undirected) {
        return refuse(
            "is an undirected edge",
            "write `a -> b`, and `b -> a` too if a token can move both ways",
        );
    }
    if !literal && matches!(pieces.first(), Some(Piece::Word(head)) if head.ends_with(':')) {
        let help =
            "write its edges one on a line, or use --graph-format edges if the colon is part of a name";
        return refuse("is an adjacency list among edges", help);
    }
    let names = || pieces.iter().filter_map(Piece::name);
    let alternates = pieces.iter().enumerate().all(|(at, &piece)| (piece == Piece::Arrow) == (at % 2 == 1));
    match pieces {
        [] => Ok(()),
        [Piece::Word(name) | Piece::Quoted(name)] => rows.lone(line, name),
        _ if alternates && pieces.len() % 2 == 1 => {
            names().zip(names().skip(1)).try_for_each(|(from, to)| rows.arrow(from, to))
        }
        _ if pieces.contains(&Piece::Arrow) => {
            refuse("needs one name on each side of an arrow", "write `a -> b`; quote a name that has spaces")
        }
        [from, to, rest @ ..] if rest.is_empty() || is_networkx_data(rest) => {
            rows.edge(line, from.name().unwrap_or_default(), to.name().unwrap_or_default())
        }
        _ => refuse(
            &format!("has {} names, and an edge has two", pieces.len()),
            "write `a b` for an edge or `a: b c` for a list of options, quote a name that has spaces, \
             or use --graph-format csv to ignore further columns",
        ),
    }
}

/// NetworkX ends each line with the edge's attributes, as `{}` or `{'weight': 1}`.
fn is_networkx_data(pieces: &[Piece<'_>]) -> bool {
    matches!(pieces, [Piece::Word("{}")])
        || matches!(pieces, [Piece::Word(first), .., Piece::Word(last)] if first.starts_with("{'") && last.ends_with('}'))
}

pub(super) fn read_adjacency(source: &mut Source<'_>, rows: &mut Rows<'_, '_>) -> Result<()> {
    // Commas and brackets are punctuation, as in `a: [b, c]`, unless the heads show them to be parts of names.
    let heads_syntax = Syntax { arrows: false, colon: true, commas: false };
    let (mut commas, mut brackets, mut pieces) = (true, true, Vec::new());
    for text in source.rest().lines() {
        heads_syntax.split(text, &mut pieces);
        if let [Piece::Word(head), Piece::Colon, ..] = pieces[..] {
            commas &= !head.contains([',', ';']);
            brackets &= !head.starts_with(['[', '{']);
        }
    }
    let syntax = Syntax { commas, ..heads_syntax };
    let (mut line, mut skip) = (0, rows.header == Some(true));
    loop {
        let mut pieces = Vec::new();
        for text in source.rest().lines() {
            line += 1;
            let comment = syntax.split(text, &mut pieces);
            check_comment(line, comment, pieces.len().min(1), rows);
            if pieces.is_empty() || std::mem::take(&mut skip) {
                continue;
            }
            let (head, options) = match &mut pieces[..] {
                [Piece::Word(name) | Piece::Quoted(name)] => {
                    rows.lone(line, name)?;
                    continue;
                }
                [Piece::Word(head) | Piece::Quoted(head), Piece::Colon, options @ ..] => (*head, options),
                _ => {
                    let cause = format!("{} does not start with one name and a colon", quoted(text.trim()));
                    return Err(malformed(line, cause, "write `a: b c d`; quote a name that has spaces"));
                }
            };
            if brackets {
                remove_brackets(options);
            }
            rows.builder.source(head)?;
            for option in options {
                let name = match *option {
                    Piece::Word(word) if word.ends_with(':') || word == "->" => {
                        let cause = format!("{} is not an option of {}", quoted(word), quoted(head));
                        return Err(malformed(
                            line,
                            cause,
                            "write one list on a line, as `a: b c d`, or quote the name",
                        ));
                    }
                    Piece::Word(word) => word.trim_end_matches([',', ';']),
                    other => other.name().unwrap_or_default(),
                };
                if !name.is_empty() {
                    rows.builder.option(name)?;
                }
            }
        }
        source.consume(source.rest().len());
        if !source.more()? {
            return Ok(());
        }
    }
}

/// Turns the options of `a: [b, "c"]` into those of `a: b c`.
fn remove_brackets(options: &mut [Piece<'_>]) {
    let starts = matches!(options.first(), Some(Piece::Word(word)) if word.starts_with(['[', '{']));
    if starts && matches!(options.last(), Some(Piece::Word(word)) if word.ends_with([']', '}'])) {
        for option in options {
            if let Piece::Word(word) = option {
                *word = word.trim_matches(['[', ']', '{', '}', '"']);
            }
        }
    }
}
