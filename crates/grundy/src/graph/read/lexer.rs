//! The tokens of Graphviz DOT, and of JSON and Python's literals.

use super::{Source, is_blank, line_ends, malformed, quoted};
use grundy_core::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Dot,
    /// With Python's spellings.
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// An identifier or a numeral, which may be a keyword.
    Word,
    /// `"…"` or `<…>`, or in Python `'…'`.
    Text,
    Arrow,
    /// `--`
    Dashes,
    Symbol(char),
    End,
}

/// What `text` starts with: a token, or else space or a comment, and its length. `None` if it does not end here.
fn scan(text: &str, language: Language) -> Option<(Option<Token>, usize)> {
    let is_json = language == Language::Json;
    let in_word = |c: char| match c {
        '+' | '-' => is_json,
        _ => c.is_ascii_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || is_blank(c)),
    };
    let word_end = |from: usize| text[from..].find(|c| !in_word(c)).map(|end| from + end);
    let first = text.chars().next()?;
    Some(match text.as_bytes() {
        _ if is_blank(first) => (None, text.len() - text.trim_start_matches(is_blank).len()),
        [b'-' | b'/'] => return None,
        [b'#', ..] | [b'/', b'/', ..] => (None, text.find('\n')?),
        [b'/', b'*', ..] => (None, text[2..].find("*/")? + 4),
        [b'-', b'>', ..] => (Some(Token::Arrow), 2),
        [b'-', b'-', ..] => (Some(Token::Dashes), 2),
        [quote @ (b'"' | b'\''), inside @ ..] if is_json || first == '"' => {
            let mut escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == *quote && !escaped;
                escaped = byte == b'\\' && !escaped;
                closes
            };
            (Some(Token::Text), inside.iter().position(closes)? + 2)
        }
        bytes @ [b'<', ..] => {
            let mut depth = 0i64;
            let closes = |&byte: &u8| {
                depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                depth == 0
            };
            (Some(Token::Text), bytes.iter().position(closes)? + 1)
        }
        [b'-', b'0'..=b'9' | b'.', ..] => (Some(Token::Word), word_end(1)?),
        _ if in_word(first) => (Some(Token::Word), word_end(0)?),
        _ => (Some(Token::Symbol(first)), 1),
    })
}

/// The tokens of `text`, as they are written.
pub(super) fn tokens(mut text: &str, language: Language) -> impl Iterator<Item = &str> {
    let next = move || {
        let (token, len) = scan(text, language)?;
        let raw;
        (raw, text) = text.split_at(len);
        Some(token.map(|_| raw))
    };
    std::iter::from_fn(next).flatten()
}

pub(super) struct Lexer<'a, 's> {
    source: &'a mut Source<'s>,
    language: Language,
    pub(super) token: Token,
    /// The token, without its quotes and escapes.
    pub(super) text: String,
    pub(super) line: u64,
    next_line: u64,
}

impl<'a, 's> Lexer<'a, 's> {
    pub(super) fn new(source: &'a mut Source<'s>, language: Language) -> Result<Self> {
        let mut lexer =
            Lexer { source, language, token: Token::End, text: String::new(), line: 1, next_line: 1 };
        lexer.advance()?;
        Ok(lexer)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        let mut touches = self.token == Token::Word;
        self.text.clear();
        loop {
            let Some((token, len)) = scan(self.source.rest(), self.language) else {
                if self.source.more()? {
                    continue;
                }
                let (what, close) = match self.source.rest().chars().next() {
                    None => {
                        self.token = Token::End;
                        return Ok(());
                    }
                    Some('"') => ("string", "\""),
                    Some('\'') => ("string", "'"),
                    Some('<') => ("HTML string", ">"),
                    Some(_) => ("comment", "*/"),
                };
                return Err(malformed(
                    self.next_line,
                    format!("this {what} is never closed"),
                    format!("end it with `{close}`"),
                ));
            };
            let (raw, line) = (&self.source.rest()[..len], self.next_line);
            self.next_line += line_ends(raw);
            match token {
                // Graphviz would read `a-1` as two vertices.
                Some(Token::Word) if touches => {
                    return Err(malformed(
                        line,
                        format!("a name runs on into {}", quoted(raw)),
                        "put the name in double quotes",
                    ));
                }
                Some(Token::Text) => match (&raw[1..len - 1], self.language) {
                    (inside, _) if raw.starts_with('<') || !inside.contains('\\') => {
                        self.text.push_str(inside)
                    }
                    (inside, Language::Dot) => self.text = unescape_dot(inside),
                    (inside, Language::Json) => {
                        self.text = serde_json::from_str(&as_json(inside)).map_err(|_| {
                            malformed(
                                line,
                                format!("{} has an unknown escape", quoted(raw)),
                                "write `\\\\` for a backslash",
                            )
                        })?;
                    }
                },
                Some(_) => self.text.push_str(raw),
                None => touches = false,
            }
            self.source.consume(len);
            if let Some(token) = token {
                (self.token, self.line) = (token, line);
                return Ok(());
            }
        }
    }

    pub(super) fn expected(&self, what: &str, help: &str) -> Error {
        let found = if self.token == Token::End { "the end of the file".into() } else { quoted(&self.text) };
        malformed(self.line, format!("expected {what}, and found {found}"), help)
    }

    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        self.token == Token::Word && self.text.eq_ignore_ascii_case(keyword)
    }

    /// Moves past `symbol` if it is next.
    pub(super) fn eat(&mut self, symbol: char) -> Result<bool> {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }
}

/// Graphviz keeps both backslashes of `\\`.
fn unescape_dot(raw: &str) -> String {
    between_backslashes(raw, |piece| piece.replace("\\\"", "\"").replace("\\\n", ""))
}

/// A string of either language as one of JSON.
fn as_json(raw: &str) -> String {
    let respelt = |piece: &str| {
        piece.replace("\\\"", "\"").replace('"', "\\\"").replace("\\'", "'").replace("\\x", "\\u00")
    };
    format!("\"{}\"", between_backslashes(raw, respelt))
}

fn between_backslashes(raw: &str, respell: impl Fn(&str) -> String) -> String {
    raw.split_inclusive("\\\\")
        .map(|piece| match piece.strip_suffix("\\\\") {
            Some(before) => respell(before) + "\\\\",
            None => respell(piece),
        })
        .collect()
}
