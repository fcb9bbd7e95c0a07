//! Errors and warnings, as data. Whoever calls the library decides how they look.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A stretch of a text, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of something that nobody typed.
    pub const NONE: Span = Span { start: u32::MAX, end: 0 };

    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// The least span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A choice that the caller makes. A help text names it in neutral words, which a front end
/// replaces with its own by [`Diagnostic::worded`].
#[derive(Clone, Copy)]
pub enum Setting {
    Certain,
    To,
    Format,
    Losing,
    GraphFormat,
    Header,
    EdgeColumns,
    Undirected,
    Checkpoint,
    Mod,
    Times,
}

const SETTING: &str = "the setting `";

impl Setting {
    /// The setting with a value, for a help text.
    pub fn to(self, value: impl fmt::Display) -> String {
        format!("{SETTING}{} = {value}`", self.name())
    }

    fn name(self) -> &'static str {
        match self {
            Setting::Certain => "certain",
            Setting::To => "to",
            Setting::Format => "format",
            Setting::Losing => "losing",
            Setting::GraphFormat => "graph_format",
            Setting::Header => "header",
            Setting::EdgeColumns => "edge_columns",
            Setting::Undirected => "undirected",
            Setting::Checkpoint => "checkpoint",
            Setting::Mod => "mod",
            Setting::Times => "times",
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SETTING}{}`", self.name())
    }
}

/// Something to tell the user: what is wrong, where, and how to mend it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    message: String,
    help: Option<String>,
    span: Span,
    text: Option<Arc<str>>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic { message: message.into(), help: None, span: Span::NONE, text: None }
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    #[doc(hidden)]
    pub fn pointing(mut self, span: Span, text: &Arc<str>) -> Self {
        (self.span, self.text) = (span, Some(text.clone()));
        self
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The fix, or what to try next.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The same, with each setting that the help names put in a front end's own words.
    /// `word` gets the setting's name, such as `graph_format`, and the value that is advised.
    #[must_use]
    pub fn worded(&self, word: impl Fn(&str, Option<&str>) -> String) -> Diagnostic {
        let reword = |help: &str| {
            let mut pieces = help.split(SETTING);
            let head = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(head, |text, piece| {
                let (setting, rest) = piece.split_once('`').unwrap_or((piece, ""));
                let (name, value) = setting.split_once(" = ").map_or((setting, None), |(n, v)| (n, Some(v)));
                text + &word(name, value) + rest
            })
        };
        Diagnostic { help: self.help.as_deref().map(reword), ..self.clone() }
    }

    /// The text at fault (rules, a formula or a layout), and the bytes of it that are meant.
    pub fn place(&self) -> Option<(&str, Range<usize>)> {
        let text = self.text.as_deref()?;
        text.get(self.span.range()).map(|_| (text, self.span.range()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some((text, range)) = self.place() {
            let before = &text[..range.start];
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            write!(f, " (line {}, column {column})", before.matches('\n').count() + 1)?;
        }
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, a position or a file is at fault.
    Input,
    /// The time of the [`Budget`](crate::Budget) ran out.
    Timeout,
    /// The answer needs more memory than the [`Budget`](crate::Budget) allows.
    Memory,
    /// The question was cancelled.
    Cancelled,
    /// The question is sound, but no method here answers it.
    NoAnswer,
}

/// A failure, with its [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    diagnostic: Diagnostic,
    is_overflow: bool,
}

impl Error {
    #[cold]
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error(Box::new(Details { kind, diagnostic: Diagnostic::new(message), is_overflow: false }))
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Input, message)
    }

    pub(crate) fn overflow() -> Self {
        let mut error = Error::input("a number grows past 10,000 digits, which is the limit");
        error.0.is_overflow = true;
        error
    }

    /// Whether the input is at fault only by the limit on digits, and has a meaning without it.
    #[doc(hidden)]
    pub fn is_overflow(&self) -> bool {
        self.0.is_overflow
    }

    #[doc(hidden)]
    pub fn no_answer(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::NoAnswer, message)
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.diagnostic.help = Some(help.into());
        self
    }

    /// Points at `span`, unless the error has a place already or the input is not at fault.
    #[doc(hidden)]
    pub fn at(mut self, span: Span) -> Self {
        if self.0.diagnostic.span == Span::NONE
            && self.0.diagnostic.text.is_none()
            && self.kind() == ErrorKind::Input
        {
            self.0.diagnostic.span = span;
        }
        self
    }

    /// Says which text the span is in, unless that is known already.
    #[doc(hidden)]
    pub fn in_text(mut self, text: &Arc<str>) -> Self {
        self.0.diagnostic.text.get_or_insert_with(|| text.clone());
        self
    }

    /// Whether it says which text it is about.
    #[doc(hidden)]
    pub fn has_text(&self) -> bool {
        self.0.diagnostic.text.is_some()
    }

    #[doc(hidden)]
    pub fn reword(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.diagnostic.message = reword(&self.0.diagnostic.message);
        self
    }

    /// Whether another method may still succeed: this one lacked work, memory or means.
    #[doc(hidden)]
    pub fn is_inconclusive(&self) -> bool {
        matches!(self.kind(), ErrorKind::NoAnswer | ErrorKind::Memory)
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// Turns a [method that gave up](Error::is_inconclusive) into `None`, for callers that have another method to try.
pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_inconclusive() => Ok(None),
        other => other.map(Some),
    }
}

/// Turns a fault of the rules or the formula into `None`, for positions that no user asked about.
pub fn excuse<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        other => other.map(Some),
    }
}

impl Deref for Error {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.0.diagnostic
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}
