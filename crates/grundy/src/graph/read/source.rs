//! A file as text, a block at a time, in which every line ends in `\n`.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use super::{line_ends, malformed, refuse};
use crate::encoding::Reader;
use grundy_core::{Error, Lease, Meter, Result};

/// The first block is also the sample from which the format is told. Tests cross many small ones.
const BLOCK: usize = if cfg!(test) { 1 << 10 } else { 1 << 18 };
/// A line or a token is split without a look at the clock, and this much takes under a second.
const LONGEST_LINE: usize = 64 << 20;
/// What a byte of a long line may cost: a row of commas has a cell for each.
const COST_OF_A_BYTE: usize = 32;

pub(super) struct Source<'a> {
    input: Reader<BufReader<&'a mut dyn Read>>,
    meter: &'a Meter,
    lease: Lease,
    /// `text[start..]` is not consumed.
    text: String,
    start: usize,
    /// How many lines came before `text`.
    lines: u64,
    after_return: bool,
    finished: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(input: &'a mut dyn Read, meter: &'a Meter) -> Result<Self> {
        let mut input = BufReader::with_capacity(BLOCK / 4, input);
        match input.fill_buf() {
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(unreadable(&error)),
            head => refuse_archives(head.unwrap_or_default())?,
        }
        let mut source = Source {
            input: Reader::new(input),
            meter,
            lease: meter.lease(0)?,
            text: String::new(),
            start: 0,
            lines: 0,
            after_return: false,
            finished: false,
        };
        source.more()?;
        Ok(source)
    }

    #[inline]
    pub(super) fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    /// The whole lines of the rest.
    pub(super) fn lines(&self) -> &str {
        &self.rest()[..self.rest().rfind('\n').map_or(0, |at| at + 1)]
    }

    /// The whole lines, or else the start of a long one.
    pub(super) fn sample(&self) -> &str {
        Some(self.lines()).filter(|lines| !lines.is_empty()).unwrap_or(self.rest())
    }

    #[inline]
    pub(super) fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Consumes the next whole lines, unless the input has ended.
    pub(super) fn take_lines(&mut self) -> Result<Option<&str>> {
        while self.lines().is_empty() && self.more()? {}
        let lines = self.start..self.start + self.lines().len();
        self.start = lines.end;
        Ok(Some(&self.text[lines]).filter(|lines| !lines.is_empty()))
    }

    /// Appends to the rest, unless the input has ended. It doubles a long rest, so that trying again to find
    /// the end of a token takes linear time in all.
    pub(super) fn more(&mut self) -> Result<bool> {
        let was_open = !self.text.is_empty() && !self.text.ends_with('\n');
        self.lines += line_ends(&self.text[..self.start]);
        self.text.drain(..std::mem::take(&mut self.start));
        self.meter.report("lines", self.lines, None);
        let kept = self.text.len();
        if kept >= LONGEST_LINE {
            let cause = format!("a line or a quotation goes on for over {} MiB", LONGEST_LINE >> 20);
            return malformed(self.lines + 1, cause, "close its quote, or break it into lines");
        }
        while !self.finished && self.text.len() < kept + BLOCK.max(kept) {
            self.meter.check()?;
            self.read()?;
            let long = self.text.len().saturating_sub(2 * BLOCK);
            self.lease.resize((2 * self.text.len() + COST_OF_A_BYTE * long) as u64)?;
            if self.finished && self.text.chars().next_back().map_or(was_open, |last| last != '\n') {
                self.text.push('\n');
            }
        }
        Ok(self.text.len() > kept)
    }

    fn read(&mut self) -> Result<()> {
        let fault = |source: &Self, cause: &dyn std::fmt::Display| {
            let line = source.lines + line_ends(&source.text) + 1;
            malformed(line, cause, "save the whole file as plain text, in UTF-8")
        };
        let fresh = match self.input.read() {
            Err(error) if error.kind() == ErrorKind::InvalidData => return fault(self, &error),
            fresh => fresh.map_err(|error| unreadable(&error))?,
        };
        self.finished = fresh.is_none();
        let Some(fresh) = fresh.filter(|fresh| !fresh.is_empty()) else { return Ok(()) };
        let text = fresh.find('\0').map_or(&*fresh, |zero| &fresh[..zero]);
        for (index, piece) in text.split('\r').enumerate() {
            if index > 0 {
                self.text.push('\n');
            }
            let follows_return = index > 0 || self.after_return;
            self.text.push_str(piece.strip_prefix('\n').filter(|_| follows_return).unwrap_or(piece));
        }
        if text.len() < fresh.len() {
            return fault(self, &"a zero byte, so this is not a text file");
        }
        self.after_return = text.ends_with('\r');
        Ok(())
    }
}

fn unreadable(error: &std::io::Error) -> Error {
    Error::input(format!("the file cannot be read: {error}"))
}

fn refuse_archives(head: &[u8]) -> Result<()> {
    match head {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            let help = "save the sheet as CSV, or unpack the archive";
            refuse("the file is a workbook or an archive, not text", help)
        }
        [0x1F, 0x8B, ..] => refuse("the file is compressed with gzip, not text", "unpack it"),
        _ => Ok(()),
    }
}
