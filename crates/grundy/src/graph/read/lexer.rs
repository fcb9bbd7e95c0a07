//! The tokens of Graphviz DOT, and of JSON and Python's literals.

use super::{Source, is_blank, line_ends, malformed, quoted};
use grundy_core::Result;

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
                let cause = format!("this {what} is never closed");
                return malformed(self.next_line, cause, format!("end it with `{close}`"));
            };
            let (raw, line) = (&self.source.rest()[..len], self.next_line);
            self.next_line += line_ends(raw);
            match token {
                // Graphviz would read `a-1` as two vertices.
                Some(Token::Word) if touches => {
                    let cause = format!("a name runs on into {}", quoted(raw));
                    return malformed(line, cause, "put the name in double quotes");
                }
                Some(Token::Text) if raw.starts_with('<') || !raw.contains('\\') => {
                    self.text.push_str(&raw[1..len - 1]);
                }
                Some(Token::Text) if let Some(text) = unescape(&raw[1..len - 1], self.language) => {
                    self.text = text
                }
                Some(Token::Text) => {
                    let cause = format!("{} has an unknown escape", quoted(raw));
                    return malformed(line, cause, "write `\\\\` for a backslash");
                }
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

    pub(super) fn fault<T>(&self, cause: impl std::fmt::Display, help: &str) -> Result<T> {
        malformed(self.line, cause, help)
    }

    pub(super) fn expected<T>(&self, what: &str, help: &str) -> Result<T> {
        let found = if self.token == Token::End { "the end of the file".into() } else { quoted(&self.text) };
        self.fault(format!("expected {what}, and found {found}"), help)
    }

    pub(super) fn expect(&mut self, symbol: char, help: &str) -> Result<()> {
        if self.eat(symbol)? { Ok(()) } else { self.expected(&format!("`{symbol}`"), help) }
    }

    /// Nothing but a semicolon may follow a graph.
    pub(super) fn end(&mut self, help: &str) -> Result<()> {
        self.eat(';')?;
        if self.token == Token::End { Ok(()) } else { self.expected("nothing after the graph", help) }
    }

    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        self.token == Token::Word && self.text.eq_ignore_ascii_case(keyword)
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> Result<bool> {
        if self.is_keyword(keyword) { self.advance().map(|()| true) } else { Ok(false) }
    }

    /// Moves past `symbol` if it is next.
    pub(super) fn eat(&mut self, symbol: char) -> Result<bool> {
        if self.token == Token::Symbol(symbol) { self.advance().map(|()| true) } else { Ok(false) }
    }
}

/// The text between two quotes, without its escapes. Graphviz keeps both backslashes of `\\`.
fn unescape(raw: &str, language: Language) -> Option<String> {
    let respell = |piece: &str| match (piece.replace("\\\"", "\""), language) {
        (piece, Language::Dot) => piece.replace("\\\n", ""),
        (piece, Language::Json) => piece.replace('"', "\\\"").replace("\\'", "'").replace("\\x", "\\u00"),
    };
    let text = raw.split("\\\\").map(respell).collect::<Vec<_>>().join("\\\\");
    if language == Language::Dot { Some(text) } else { serde_json::from_str(&format!("\"{text}\"")).ok() }
}
