//! Bytes in any encoding, as blocks of whole lines that end in `\n`.

use std::io::Read;

use super::{line_ends, malformed};
use crate::budget::{Lease, Meter};
use crate::error::{Error, Result};

/// The first block is also the sample from which the format is told. Tests cross many small ones.
const BLOCK: usize = if cfg!(test) { 1 << 10 } else { 1 << 18 };

pub(super) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    meter: &'a Meter,
    lease: Lease,
    bytes: Vec<u8>,
    /// `text[start..end]` is whole lines that are not consumed; part of a line may follow.
    text: String,
    start: usize,
    end: usize,
    /// How many lines came before `text`.
    lines: u64,
    after_return: bool,
    finished: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(input: &'a mut dyn Read, meter: &'a Meter) -> Result<Self> {
        let mut source = Source {
            input: Box::new(crate::text::reader(input)),
            meter,
            lease: meter.lease(0)?,
            bytes: Vec::new(),
            text: String::new(),
            start: 0,
            end: 0,
            lines: 0,
            after_return: false,
            finished: false,
        };
        source.more()?;
        Ok(source)
    }

    #[inline]
    pub(super) fn rest(&self) -> &str {
        &self.text[self.start..self.end]
    }

    #[inline]
    pub(super) fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Appends lines to the rest, unless the input has ended. It about doubles a long rest, so that trying
    /// again to find the end of a token takes linear time in all.
    pub(super) fn more(&mut self) -> Result<bool> {
        self.lines += line_ends(&self.text[..self.start]);
        self.text.drain(..self.start);
        (self.start, self.end) = (0, self.end - self.start);
        let old_end = self.end;
        while !self.finished && self.end == old_end {
            self.meter.check()?;
            self.meter.report("lines", self.lines, None);
            self.read_block()?;
            if self.finished && self.text.len() > self.end && !self.text.ends_with('\n') {
                self.text.push('\n');
            }
            self.end = self.text.rfind('\n').map_or(0, |at| at + 1);
        }
        Ok(self.end > old_end)
    }

    fn read_block(&mut self) -> Result<()> {
        let wanted = BLOCK.max(self.text.len());
        let read = (&mut self.input).take(wanted as u64).read_to_end(&mut self.bytes);
        self.finished = read.as_ref().is_ok_and(|&length| length < wanted);
        self.lease.resize((self.text.len() + 4 * self.bytes.len()) as u64)?;
        let old_len = self.text.len();
        self.text.push_str(self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        self.bytes.drain(..self.text.len() - old_len);
        if old_len == 0 && self.lines == 0 {
            refuse_archives(self.text.as_bytes())?;
        }

        self.unify_line_ends(old_len);
        let line_at = |at: usize| self.lines + line_ends(&self.text[..at]) + 1;
        if let Some(at) = self.text[old_len..].find('\0') {
            let help = "save the graph as plain text, in UTF-8 or UTF-16";
            return Err(malformed(line_at(old_len + at), "a zero byte, so this is not a text file", help));
        }
        read.map(drop)
            .map_err(|error| malformed(line_at(self.text.len()), error, "save the whole file as UTF-8"))
    }

    fn unify_line_ends(&mut self, from: usize) {
        if self.after_return || self.text[from..].contains('\r') {
            let fresh = self.text.split_off(from);
            for (index, piece) in fresh.split('\r').enumerate() {
                if index > 0 {
                    self.text.push('\n');
                }
                let follows_return = index > 0 || self.after_return;
                self.text.push_str(piece.strip_prefix('\n').filter(|_| follows_return).unwrap_or(piece));
            }
            self.after_return = fresh.ends_with('\r');
        }
    }
}

fn refuse_archives(head: &[u8]) -> Result<()> {
    let (kind, help) = match head {
        [b'P', b'K', 3, 4, ..] => {
            ("a workbook or an archive", "save the sheet as CSV, or unpack the archive")
        }
        [0x1F, ..] => ("compressed with gzip", "unpack it, or pipe `zcat FILE` into `--graph -`"),
        _ => return Ok(()),
    };
    Err(Error::input(format!("the file is {kind}, not text")).with_help(help))
}
