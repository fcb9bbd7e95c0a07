//! Text to tokens.

use num_bigint::BigInt;

use super::{MAX_DIGITS, MAX_TEXT};
use crate::error::Span;
use crate::text::excerpt;
use crate::{Error, Int, Result};

pub(super) const KEYWORDS: [&str; 20] = [
    "param", "require", "take", "octal", "misere", "input", "output", "for", "in", "if", "then", "else",
    "let", "and", "or", "not", "xor", "step", "upto", "except",
];

/// Longer symbols come first. Those that the language lacks are here so that the parser can explain.
const SYMBOLS: [&str; 39] = [
    "..=", "...", "..<", "->", "=>", "..", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "//", "(",
    ")", "[", "]", "{", "}", ",", "+", "-", "*", "/", "%", "<", ">", "=", "&", "|", "~", "^", "!", "?", ":",
    ".",
];

/// A character, and the bytes of the text that spell it.
pub(super) type Typed = (char, Span);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Number(Int),
    Name(String),
    /// A keyword or a symbol.
    Word(&'static str),
    /// What stands between quotes, with its escapes as typed.
    Quoted(Vec<Typed>),
    /// What follows `octal`.
    Code(String),
    /// The end of a statement.
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

impl Token {
    /// The keyword or symbol, or else nothing.
    pub(super) fn word(&self) -> &'static str {
        if let Kind::Word(word) = self.kind { word } else { "" }
    }
}

/// The ASCII form of what word processors and East Asian keyboards produce.
fn plain(c: char) -> impl Iterator<Item = char> {
    let (first, second) = match c {
        '\u{FF01}'..='\u{FF5E}' => (char::from((c as u32 - 0xFEE0) as u8), None),
        '→' | '⟶' => ('-', Some('>')),
        '≤' | '⩽' => ('<', Some('=')),
        '≥' | '⩾' => ('>', Some('=')),
        '≠' => ('!', Some('=')),
        '−' | '–' => ('-', None),
        '×' | '·' | '⋅' => ('*', None),
        '、' => (',', None),
        '。' => ('.', None),
        '【' => ('[', None),
        '】' => (']', None),
        '“' | '”' => ('"', None),
        '\r' | '\u{2028}' => ('\n', None),
        '\u{FEFF}' | '\u{200B}' => (' ', None),
        _ => (c, None),
    };
    [first].into_iter().chain(second)
}

struct Lexer<'t> {
    typed: &'t [Typed],
    /// Each plain character, with the index of the one that was typed.
    chars: Vec<(char, usize)>,
    at: usize,
}

pub(super) fn typed(text: &str) -> Result<Vec<Typed>> {
    if text.len() > MAX_TEXT {
        return Err(Error::input(format!("the text has {} bytes, and the limit is 1 MiB", text.len())));
    }
    Ok(text.char_indices().map(|(offset, c)| (c, Span::new(offset, offset + c.len_utf8()))).collect())
}

/// The first character of a quoted text, which may be spelt with an escape, and the rest.
pub(super) fn unescape(quoted: &[Typed]) -> Result<Option<(Typed, &[Typed])>> {
    Ok(match quoted {
        [] => None,
        [('\\', start), (c @ ('"' | '\\' | 'n'), end), rest @ ..] => {
            Some(((if *c == 'n' { '\n' } else { *c }, start.to(*end)), rest))
        }
        [('\\', span), rest @ ..] => {
            let error =
                Error::input("this is no escape").at(rest.first().map_or(*span, |next| span.to(next.1)));
            return Err(error.with_help("the escapes are `\\\"`, `\\\\` and `\\n`"));
        }
        [first, rest @ ..] => Some((*first, rest)),
    })
}

/// What a quoted text stands for.
pub(super) fn unquote(mut quoted: &[Typed]) -> Result<String> {
    let mut text = String::new();
    while let Some(((c, _), rest)) = unescape(quoted)? {
        text.push(c);
        quoted = rest;
    }
    Ok(text)
}

/// Splits a text into tokens, the last of which is an end. Line breaks end statements only if `by_lines`.
pub(super) fn tokens(typed: &[Typed], by_lines: bool) -> Result<Vec<Token>> {
    let chars = typed.iter().enumerate().flat_map(|(index, c)| plain(c.0).map(move |c| (c, index))).collect();
    let mut lexer = Lexer { typed, chars, at: 0 };
    let mut tokens: Vec<Token> = Vec::new();
    let mut open: Vec<Token> = Vec::new();
    let mut line_broke = false;
    let end_after = |tokens: &[Token]| {
        let end = tokens.last().map_or(typed.first().map_or(0, |c| c.1.start), |token| token.span.end);
        Token { kind: Kind::End, span: Span { start: end, end } }
    };
    loop {
        line_broke |= lexer.skip_space();
        let after_octal = tokens.last().is_some_and(|token| token.word() == "octal");
        let Some(token) = lexer.token(after_octal)? else { break };
        let goes_on = !open.is_empty() || matches!(token.word(), "for" | "if" | "let");
        if std::mem::take(&mut line_broke) && by_lines && !goes_on {
            tokens.push(end_after(&tokens));
        }
        match_brackets(&token, &mut open)?;
        tokens.push(token);
    }
    tokens.push(end_after(&tokens));
    match_brackets(&tokens[tokens.len() - 1], &mut open)?;
    Ok(tokens)
}

fn match_brackets(token: &Token, open: &mut Vec<Token>) -> Result<()> {
    let closer = |opener: &Token| match opener.word() {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    match (token.word(), open.last()) {
        ("(" | "[" | "{", _) => open.push(token.clone()),
        (word @ (")" | "]" | "}"), None) => {
            return Err(Error::input(format!("this `{word}` closes nothing"))
                .at(token.span)
                .with_help("remove it"));
        }
        (word @ (")" | "]" | "}"), Some(opener)) if closer(opener) == word => drop(open.pop()),
        (word, Some(opener)) if matches!(word, ")" | "]" | "}") || token.kind == Kind::End => {
            let error = Error::input(format!("this `{}` is never closed", opener.word()));
            return Err(error.at(opener.span).with_help(format!("add a `{}`", closer(opener))));
        }
        _ => {}
    }
    Ok(())
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> Option<char> {
        self.chars.get(self.at + ahead).map(|&(c, _)| c)
    }

    /// The index of the typed character that comes next.
    fn index(&self) -> usize {
        self.chars.get(self.at).map_or(self.typed.len(), |&(_, index)| index)
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        let taken: String = self.chars[self.at..].iter().map(|&(c, _)| c).take_while(|&c| test(c)).collect();
        self.at += taken.chars().count();
        taken
    }

    /// Skips white space and comments, and says whether a line ended.
    fn skip_space(&mut self) -> bool {
        let mut line_broke = self.take_while(char::is_whitespace).contains('\n');
        while self.peek(0) == Some('#') {
            self.take_while(|c| c != '\n');
            line_broke |= self.take_while(char::is_whitespace).contains('\n');
        }
        line_broke
    }

    fn token(&mut self, after_octal: bool) -> Result<Option<Token>> {
        let Some(first) = self.peek(0) else { return Ok(None) };
        let start = self.typed[self.index()].1;
        let kind = self.kind(first, after_octal);
        let span = start.to(self.typed[self.chars[self.at - 1].1].1);
        Ok(Some(Token { kind: kind.map_err(|error| error.at(span))?, span }))
    }

    fn kind(&mut self, first: char, after_octal: bool) -> Result<Kind> {
        if after_octal && (first == '.' || first.is_ascii_digit()) {
            return Ok(Kind::Code(self.take_while(|c| c == '.' || c.is_alphanumeric())));
        }
        if first.is_ascii_digit() {
            return self.number().map(Kind::Number);
        }
        if first.is_alphabetic() || first == '_' {
            let name = self.take_while(is_name_char);
            return Ok(KEYWORDS
                .iter()
                .find(|&&word| word == name)
                .map_or(Kind::Name(name), |word| Kind::Word(word)));
        }
        if first == '"' {
            return self.quoted();
        }
        let comes_next = |symbol: &&&str| symbol.chars().enumerate().all(|(i, c)| self.peek(i) == Some(c));
        if let Some(symbol) = SYMBOLS.iter().find(comes_next) {
            self.at += symbol.len();
            return Ok(Kind::Word(symbol));
        }
        self.at += 1;
        let help = match first {
            ';' => return Ok(Kind::End),
            '\'' | '‘' | '’' => "texts go in double quotes, and rules in none",
            '²' | '³' => "write a power as `k**2`",
            '…' => "write a range as `1..9`, or `1..9 step 2`",
            '∈' => "write `in`",
            '÷' => "write `/`",
            '⊕' => "write `xor`",
            _ => "remove it, or start a comment with `#`",
        };
        Err(Error::input(format!("`{}` has no meaning here", excerpt(&first.to_string()))).with_help(help))
    }

    fn quoted(&mut self) -> Result<Kind> {
        let typed = |lexer: &Self| lexer.typed.get(lexer.index()).map(|typed| typed.0);
        // Between plain quotes, typographic ones are text.
        let is_plain = typed(self) == Some('"');
        self.at += 1;
        let start = self.index();
        while let Some(c) = self.peek(0).filter(|&c| c != '\n') {
            if c == '"' && (!is_plain || typed(self) == Some('"')) {
                let text = self.typed[start..self.index()].to_vec();
                self.at += 1;
                return Ok(Kind::Quoted(text));
            }
            self.at += 1 + usize::from(typed(self) == Some('\\') && self.peek(1).is_some());
        }
        Err(Error::input("this text has no closing quote")
            .with_help("add a `\"`; write `\\n` for a line break"))
    }

    fn number(&mut self) -> Result<Int> {
        let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
        let typed = self.take_while(|c| c.is_ascii_digit() || c == '_');
        let mut zeros = 0;
        if matches!(self.peek(0), Some('e' | 'E')) && is_digit(self.peek(1)) {
            self.at += 1;
            zeros = self.take_while(|c| c.is_ascii_digit()).parse().unwrap_or(usize::MAX);
        }
        if self.peek(0) == Some('.') && is_digit(self.peek(1)) {
            self.take_while(|c| c == '.' || c.is_ascii_digit());
            let help = "write `n * 3 / 2` for 1.5 n, `1..5` for a range, or `octal 0.77` for a code";
            return Err(Error::input("numbers are integers").with_help(help));
        }
        let (digits, name) = (typed.replace('_', ""), self.take_while(is_name_char));
        if !name.is_empty() {
            let help = match name.as_str() {
                _ if digits == "0" => "write numbers in decimal".to_owned(),
                word if KEYWORDS.contains(&word) => format!("write `{} {word}`", excerpt(&typed)),
                _ => format!("write `{}*{}`", excerpt(&typed), excerpt(&name)),
            };
            return Err(Error::input("a number runs into a name").with_help(help));
        }
        if digits.len() > 1 && digits.starts_with('0') {
            let help = "drop the zero; thousands are grouped as `10_000`";
            return Err(Error::input("a number cannot start with 0").with_help(help));
        }
        match BigInt::parse_bytes(digits.as_bytes(), 10) {
            Some(value) if digits.len().saturating_add(zeros) <= MAX_DIGITS => {
                Ok(Int::from_big(value) * Int::small(10).pow(zeros as u32))
            }
            _ => Err(Error::input("this number has more than 10,000 digits, which is the limit")),
        }
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}
