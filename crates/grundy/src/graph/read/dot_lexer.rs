//! The tokens of Graphviz DOT.

use super::{Source, is_blank, line_ends, malformed, quoted};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// An identifier or a numeral, which may be a keyword.
    Word,
    /// `"…"` or `<…>`.
    Text,
    Arrow,
    /// `--`
    Dashes,
    Symbol(char),
    End,
}

/// What `text` starts with: a token, or else space or a comment, and its length. `None` if it does not end here.
fn scan(text: &str) -> Option<(Option<Token>, usize)> {
    let run = |from: usize, part: fn(char) -> bool| text.len() - text[from..].trim_start_matches(part).len();
    let in_word =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || is_blank(c));
    let first = text.chars().next()?;
    Some(match text.as_bytes() {
        _ if is_blank(first) => (None, run(0, is_blank)),
        [b'#', ..] | [b'/', b'/', ..] => (None, text.find('\n')?),
        [b'/', b'*', ..] => (None, text[2..].find("*/")? + 4),
        [b'-', b'>', ..] => (Some(Token::Arrow), 2),
        [b'-', b'-', ..] => (Some(Token::Dashes), 2),
        [b'"', inside @ ..] => {
            let mut escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == b'"' && !escaped;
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
        [b'-', b'0'..=b'9' | b'.', ..] => (Some(Token::Word), run(1, in_word)),
        _ if in_word(first) => (Some(Token::Word), run(0, in_word)),
        _ => (Some(Token::Symbol(first)), 1),
    })
}

/// Whether `text` starts as `digraph {` or `strict graph G {` does.
pub(super) fn opens_a_graph(mut text: &str) -> bool {
    let mut words = Vec::new();
    while words.len() < 4
        && let Some((token, len)) = scan(text)
    {
        words.extend(token.map(|_| text[..len].to_lowercase()));
        text = &text[len..];
    }
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let words = words.strip_prefix(&["strict"]).unwrap_or(&words);
    matches!(words, ["graph" | "digraph", "{", ..] | ["graph" | "digraph", _, "{" | "+", ..])
}

pub(super) struct Lexer<'a, 's> {
    source: &'a mut Source<'s>,
    pub(super) token: Token,
    /// The token, without its quotes and escapes.
    pub(super) text: String,
    pub(super) line: u64,
    next_line: u64,
}

impl<'a, 's> Lexer<'a, 's> {
    pub(super) fn new(source: &'a mut Source<'s>) -> Result<Self> {
        let mut lexer = Lexer { source, token: Token::End, text: String::new(), line: 1, next_line: 1 };
        lexer.advance()?;
        Ok(lexer)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        let mut touches = self.token == Token::Word;
        self.text.clear();
        loop {
            let Some((token, len)) = scan(self.source.rest()) else {
                if self.source.more()? {
                    continue;
                }
                let (what, close) = match self.source.rest().chars().next() {
                    None => {
                        self.token = Token::End;
                        return Ok(());
                    }
                    Some('"') => ("string", "\""),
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
                Some(Token::Text) if raw.starts_with('"') => unescape(&raw[1..len - 1], &mut self.text),
                Some(Token::Text) => self.text.push_str(&raw[1..len - 1]),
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

fn unescape(mut raw: &str, text: &mut String) {
    while let Some((before, after)) = raw.split_once('\\') {
        text.push_str(before);
        let (meant, len) = match after.as_bytes() {
            [b'"', ..] => ("\"", 1),
            [b'\\', ..] => ("\\", 1),
            [b'\n', ..] => ("", 1),
            _ => ("\\", 0),
        };
        text.push_str(meant);
        raw = &after[len..];
    }
    text.push_str(raw);
}
