//! The words of an input, as they come.

use std::collections::VecDeque;
use std::io::{BufReader, Read};

use crate::encoding::Reader;
use grundy_core::budget::GrowingLease;
use grundy_core::lang::MAX_DIGITS;
use grundy_core::text::excerpt;
use grundy_core::{Error, Int, Meter, Result};

const CHUNK: usize = 1 << 16;
/// No number is longer, even with a separator after every digit.
const MAX_NUMBER: usize = 2 * MAX_DIGITS;

/// Writes some text, and flushes the output if asked to.
pub(super) type Write<'w> = &'w mut dyn FnMut(&str, bool) -> Result<()>;

pub(super) struct Words<'r> {
    /// The output, which is flushed whenever the input may keep it waiting.
    pub(super) write: Write<'r>,
    source: Reader<BufReader<&'r mut dyn Read>>,
    /// What has been read, of which `buffer[at..]` is still to come.
    buffer: String,
    at: usize,
    /// Whether the last character was a carriage return, so that a line feed starts no other line.
    is_after_return: bool,
    line: u64,
    /// Words that were looked at but not taken, with their lines.
    ahead: VecDeque<(String, u64)>,
    /// The line of the last word taken.
    pub(super) last_line: u64,
    meter: &'r Meter,
}

/// DOS ends a file with a control character, and text copied from a web page has spaces that are not ASCII.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1A}' | '\u{FEFF}')
}

impl<'r> Words<'r> {
    pub(super) fn new(source: &'r mut dyn Read, write: Write<'r>, meter: &'r Meter) -> Self {
        let source = Reader::new(BufReader::with_capacity(CHUNK, source));
        let (buffer, ahead) = Default::default();
        Words { write, source, buffer, at: 0, is_after_return: false, line: 1, ahead, last_line: 1, meter }
    }

    #[inline]
    pub(super) fn number(&mut self) -> Result<Option<Int>> {
        if self.ahead.is_empty()
            && let Some(number) = self.short_number()
        {
            self.last_line = self.line;
            return Ok(Some(number.into()));
        }
        let Some(word) = self.word(MAX_NUMBER)? else { return Ok(None) };
        self.meter.tick((word.len().min(MAX_NUMBER).pow(2) / 200) as u64)?;
        parse(&word).map(Some)
    }

    /// The next word. One of more than `most` bytes may be cut short, but not to that many.
    pub(super) fn word(&mut self, most: usize) -> Result<Option<String>> {
        if self.ahead.is_empty() {
            self.scan(most)?;
        }
        Ok(self.ahead.pop_front().map(|(word, line)| {
            self.last_line = line;
            word
        }))
    }

    /// Whether any word is left.
    pub(super) fn goes_on(&mut self) -> Result<bool> {
        while self.ahead.is_empty() && self.skip_space() {
            if !self.refill()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes these numbers, if they come next.
    pub(super) fn takes(&mut self, numbers: &[Int]) -> Result<bool> {
        for (distance, number) in numbers.iter().enumerate() {
            if self.ahead.len() == distance {
                self.scan(usize::MAX)?;
            }
            if self.ahead.get(distance).is_none_or(|(word, _)| parse(word).ok().as_ref() != Some(number)) {
                return Ok(false);
            }
        }
        numbers.iter().try_for_each(|_| self.word(0).map(drop)).map(|()| true)
    }

    /// Says whether that empties the buffer.
    #[inline]
    fn skip_space(&mut self) -> bool {
        for c in self.buffer[self.at..].chars() {
            if !is_space(c) {
                self.is_after_return = false;
                return false;
            }
            self.line += u64::from(c == '\r' || c == '\n' && !self.is_after_return);
            (self.at, self.is_after_return) = (self.at + c.len_utf8(), c == '\r');
        }
        true
    }

    /// The usual case: up to 18 digits and a space, all in the buffer.
    #[inline]
    fn short_number(&mut self) -> Option<i64> {
        self.skip_space();
        let mut value = 0;
        for (length, &byte) in self.buffer.as_bytes()[self.at..].iter().take(19).enumerate() {
            if !byte.is_ascii_digit() {
                return byte.is_ascii_whitespace().then(|| self.at += length).map(|()| value as i64);
            }
            value = value * 10 + u64::from(byte - b'0');
        }
        None
    }

    /// Reads one more word into `ahead`, unless the input has ended.
    fn scan(&mut self, most: usize) -> Result<()> {
        let (mut word, mut lease) = (String::new(), GrowingLease::default());
        loop {
            if word.is_empty() {
                self.skip_space();
            }
            let rest = &self.buffer[self.at..];
            let piece = &rest[..rest.find(is_space).unwrap_or(rest.len())];
            lease.grow(2 * piece.len() as u64, self.meter)?;
            word.push_str(piece);
            self.at += piece.len();
            if self.at < self.buffer.len() || word.len() > most || !self.refill()? {
                self.ahead.extend((!word.is_empty()).then_some((word, self.line)));
                return Ok(());
            }
        }
    }

    /// Says whether there was more to read.
    fn refill(&mut self) -> Result<bool> {
        self.meter.check()?;
        (self.write)("", true)?;
        let unreadable =
            |error| Error::input(format!("the input cannot be read after line {}: {error}", self.line));
        let text = self.source.read().map_err(unreadable)?;
        Ok(text.map(|text| (self.buffer, self.at) = (text, 0)).is_some())
    }
}

fn parse(word: &str) -> Result<Int> {
    if word.len() > MAX_NUMBER {
        let message =
            format!("`{}` is longer than a number of 10,000 digits, which is the limit", excerpt(word));
        return Err(Error::input(message).with_help("separate the numbers with white space"));
    }
    if let Ok(small) = word.parse::<i64>() {
        return Ok(small.into());
    }
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let value: Int = digits.trim_start_matches('0').parse()?;
        return Ok(if word.starts_with('-') { -value } else { value });
    }
    let is_spelt_out = digits.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'e' | b'E' | b'_'));
    is_spelt_out.then(|| word.parse().ok()).flatten().ok_or_else(|| {
        let help = if word.contains([',', ';']) {
            "separate the numbers with white space, and do not group their digits"
        } else {
            "if a word belongs here, read it with `word(NAME)` or skip it with `_`; otherwise check the counts"
        };
        Error::input(format!("`{}` is not an integer", excerpt(word))).with_help(help)
    })
}
