//! Errors, warnings and notes on stderr, and the exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy::{Diagnostic, ErrorKind};

use crate::lock;

const BAD_INPUT: u8 = 2;
pub(crate) const NO_ANSWER: u8 = 3;

pub(crate) type Result<T = ExitCode> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    Library(grundy::Error),
    /// A fault in the command line or in a file that it names, and the fix.
    Usage(String, Option<String>),
    Output(io::Error),
}

/// The texts of the rule files that were read, with their paths.
static FILES: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// Lets messages that point into `text` name its file.
pub(crate) fn name_text(text: &str, path: &str) {
    lock(&FILES).push((text.to_owned(), path.to_owned()));
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>, help: impl Into<String>) -> Failure {
        Failure::Usage(message.into(), Some(help.into()))
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Failure {
        Failure::Usage(format!("`{}` cannot be read: {error}", path.display()), None)
    }

    /// Tells the user, and gives the exit code.
    pub(crate) fn report(&self) -> ExitCode {
        match self {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Failure::Output(why) => {
                show(Level::ERROR, &format!("the output cannot be written: {why}"), None, None)
            }
            Failure::Usage(message, help) => show(Level::ERROR, message, None, help.as_deref()),
            Failure::Library(error) => show(
                Level::ERROR,
                error.message(),
                Some(error),
                with_flags(error).help().or(advice(error.kind())),
            ),
        }
        let is_unanswered = matches!(self, Failure::Library(error) if error.kind() != ErrorKind::Input);
        ExitCode::from(if is_unanswered { NO_ANSWER } else { BAD_INPUT })
    }
}

fn advice(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::Timeout => "allow more time with `--timeout SECONDS`, or ask about a smaller position",
        ErrorKind::Memory => "allow more with `--memory SIZE`, or ask about a smaller position",
        ErrorKind::Input => return None,
        _ => "ask about a smaller position, or look at the values with `grundy table` or `grundy plot`",
    })
}

/// Says that the time ran out where the library was not looking.
pub(crate) fn timed_out(timeout: Duration) {
    let message = format!("no answer within the time limit of {} s", timeout.as_secs_f64());
    show(Level::ERROR, &message, None, advice(ErrorKind::Timeout));
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Failure {
        Failure::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

pub(crate) fn warn(warning: &Diagnostic) {
    show(Level::WARNING, warning.message(), Some(warning), with_flags(warning).help());
}

/// Names each of the library's settings by its flag.
pub(crate) fn with_flags(diagnostic: &Diagnostic) -> Diagnostic {
    diagnostic.worded(|name, value| {
        let value = value.map(|value| format!(" {value}")).unwrap_or_default();
        format!("`--{}{value}`", name.replace('_', "-"))
    })
}

pub(crate) fn note(message: impl Display) {
    show(Level::NOTE, &message.to_string(), None, None);
}

fn show(level: Level, message: &str, pointing: Option<&Diagnostic>, help: Option<&str>) {
    let files = lock(&FILES);
    let mut group = Group::with_title(level.primary_title(message));
    if let Some((text, range)) = pointing.and_then(Diagnostic::place) {
        let path = files.iter().find(|file| file.0 == text).map(|file| file.1.as_str());
        group =
            group.element(Snippet::source(text).path(path).annotation(AnnotationKind::Primary.span(range)));
    }
    let group = group.elements(help.map(|help| Level::HELP.message(help)));
    crate::progress::erase();
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
