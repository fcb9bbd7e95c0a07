//! Stdout, and how reports look on it.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::process::ExitCode;
use std::sync::{LazyLock, Mutex};

use grundy::report::{Report, Role};

use crate::failure::{self, Result};
use crate::lock;

/// All but the first are colours.
const STYLES: [(Role, &str, &str); 5] = [
    (Role::Setting, "--", ""),
    (Role::Label, "\x1b[2m", "\x1b[0m"),
    (Role::Losing, "\x1b[1m\x1b[36m", "\x1b[0m"),
    (Role::Exception, "\x1b[4m\x1b[33m", "\x1b[0m"),
    (Role::LosingException, "\x1b[1m\x1b[4m\x1b[36m", "\x1b[0m"),
];

/// It is shared so that a timeout can flush it, and is as large as a pipe's own buffer.
static BUFFER: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));

/// Stdout. A timeout falls between two writes, so it cuts no number short.
pub(crate) struct Out;

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&BUFFER).write_all(bytes).map(|()| bytes.len())
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> io::Result<()> {
        lock(&BUFFER).write_fmt(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&BUFFER).flush()
    }
}

/// Sends what was written, and keeps the lock so that nothing follows it.
pub(crate) fn close() -> io::Result<()> {
    Box::leak(Box::new(lock(&BUFFER))).flush()
}

/// Flushes after a write. A reader that has left is no failure, and changes no exit code.
pub(crate) fn finish(written: io::Result<()>) -> Result {
    match written.and_then(|()| Out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub(crate) fn print(report: Report<'_>, as_json: bool) -> Result {
    report.notes.iter().for_each(failure::note);
    let styles = if has_colour() { &STYLES } else { &STYLES[..1] };
    finish(if as_json { report.write_json(Out) } else { report.write_text(styles, Out) })
}

pub(crate) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// The columns and rows that are assumed where no terminal tells.
pub(crate) const USUAL_SCREEN: (usize, usize) = (80, 24);

/// The columns and rows of the terminal, if the output goes to one.
pub(crate) fn screen() -> Option<(usize, usize)> {
    let size = terminal_size::terminal_size_of(io::stdout()).map(|size| (size.0.0.into(), size.1.0.into()));
    io::stdout().is_terminal().then(|| size.unwrap_or(USUAL_SCREEN))
}
