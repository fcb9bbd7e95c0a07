//! The names and the marks on one line of a list.

use super::is_blank;

/// Words that people write for "no options".
const NOTHING: [&str; 11] = ["none", "null", "nil", "nothing", "na", "n/a", "nan", "∅", "~", "()", "set()"];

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
#[derive(Clone, Copy, Default)]
pub(super) struct Syntax {
    pub(super) arrows: bool,
    /// The first colon of a line.
    pub(super) colon: bool,
    pub(super) commas: bool,
    /// Square or curly brackets round all that follows a colon or an arrow.
    pub(super) brackets: bool,
}

impl Syntax {
    pub(super) const WORDS: Syntax = Syntax { arrows: true, colon: false, commas: false, brackets: false };

    /// Splits a line into `pieces`, without the punctuation of `a, b;`. Returns its comment.
    pub(super) fn names<'t>(self, line: &'t str, pieces: &mut Vec<Piece<'t>>) -> &'t str {
        let comment = self.split(line, pieces);
        pieces.retain_mut(|piece| {
            if let Piece::Word(word) = piece
                && !self.commas
            {
                *word = word.trim_matches([',', ';']);
            }
            *piece != Piece::Word("")
        });
        comment
    }

    /// Splits a line into `pieces`, and returns its comment.
    pub(super) fn split<'t>(mut self, line: &'t str, pieces: &mut Vec<Piece<'t>>) -> &'t str {
        pieces.clear();
        let mut rest = line.trim_end_matches(is_blank);
        loop {
            rest = rest.trim_start_matches(|c| is_blank(c) || (self.commas && matches!(c, ',' | ';')));
            if self.brackets && matches!(pieces[..], [_, Piece::Colon | Piece::Arrow]) {
                self.brackets = false;
                rest = inside_brackets(rest).unwrap_or(rest);
                continue;
            }
            let starts = |mark| rest.starts_with(mark);
            let is_comment = ["#", "//", "%%"].into_iter().any(starts) || (pieces.is_empty() && starts("% "));
            if rest.is_empty() || is_comment {
                return rest;
            }
            let (piece, len) = self.separator(rest).or_else(|| self.quotation(rest)).unwrap_or_else(|| {
                let sure = group(rest).max(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
                let end = rest[sure..].char_indices().find(|&(at, c)| self.ends_name(c, &rest[sure + at..]));
                let word = &rest[..end.map_or(rest.len(), |(at, _)| sure + at)];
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
        let (name, after) = quotation(text)?;
        let ends = after == ";" || after.chars().next().is_none_or(|c| self.ends_name(c, after));
        ends.then_some((Piece::Quoted(name), text.len() - after.len()))
    }
}

/// The name in the quotes that `text` starts with, and what follows them.
#[inline]
pub(super) fn quotation(text: &str) -> Option<(&str, &str)> {
    let (open, close) = match text.chars().next()? {
        quote @ ('"' | '\'') => (quote, quote),
        '“' => ('“', '”'),
        '‘' => ('‘', '’'),
        _ => return None,
    };
    // Stopping at the next opening quote keeps a line of them linear.
    let inside = &text[open.len_utf8()..];
    let end = inside.find([open, close]).filter(|&end| end > 0)?;
    Some((&inside[..end], inside[end..].strip_prefix(close)?))
}

/// The `b, c` of `[b, c]` or `{b, c},`, before any comment.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let inside = text.strip_prefix(['[', '{'])?;
    let closed = |end: usize| inside[..end].trim_end_matches([' ', '\t', ',', ';']).strip_suffix([']', '}']);
    let comments = inside.match_indices(['#', '/']).map(|(at, _)| at);
    comments.chain([inside.len()]).find_map(closed)
}

/// The length of the tuple that `text` starts with, such as `(1, (2, 3))`, or 0. It has spaces only after commas.
pub(super) fn group(text: &str) -> usize {
    /// Looking no further keeps a line of opening brackets linear.
    const LONGEST: usize = 256;
    let (mut depth, mut last) = (0, b' ');
    for (at, byte) in text.bytes().enumerate().take(LONGEST) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            _ if depth == 0 || (byte.is_ascii_whitespace() && last != b',') => break,
            b')' | b']' | b'}' if depth == 1 => return at + 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        last = byte;
    }
    0
}

pub(super) fn is_nothing(name: &str) -> bool {
    let bare = name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).filter(|bare| !bare.is_empty());
    NOTHING.iter().any(|word| bare.unwrap_or(name).eq_ignore_ascii_case(word))
}

/// Whether a name may be something else: a mark for no options, a list, or an edge.
pub(super) fn is_odd(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    !name.bytes().all(is_plain) || (name.len() > 1 && name.as_bytes()[0] > b'9' && is_nothing(name))
}
