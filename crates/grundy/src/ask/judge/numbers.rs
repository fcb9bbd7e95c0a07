//! The integers of an input, as they come.

use std::collections::VecDeque;
use std::io::{BufReader, Read};

use crate::encoding::Reader;
use grundy_core::lang::MAX_DIGITS;
use grundy_core::text::excerpt;
use grundy_core::{Error, Int, Meter, Result};

const CHUNK: usize = 1 << 16;
/// No number is longer, even with a separator after every digit.
const MAX_WORD: usize = 2 * MAX_DIGITS;

pub(super) struct Numbers<'r> {
    source: Reader<BufReader<&'r mut dyn Read>>,
    /// UTF-8 that has been read, of which `buffer[at..]` is still to come.
    buffer: Vec<u8>,
    at: usize,
    has_ended: bool,
    line: u64,
    /// Numbers that were looked at but not taken, with their lines.
    ahead: VecDeque<(Int, u64)>,
    /// The line of the last number taken.
    pub(super) last_line: u64,
    meter: &'r Meter,
}

/// Control characters count as space, since DOS ends a file with one.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, 0x0B | 0x1A)
}

impl<'r> Numbers<'r> {
    pub(super) fn new(source: &'r mut dyn Read, meter: &'r Meter) -> Self {
        Numbers {
            source: Reader::new(BufReader::with_capacity(CHUNK, source)),
            meter,
            buffer: Vec::new(),
            at: 0,
            has_ended: false,
            line: 1,
            ahead: VecDeque::new(),
            last_line: 1,
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<Int>> {
        if self.ahead.is_empty()
            && let Some(number) = self.short_number()
        {
            self.last_line = self.line;
            return Ok(Some(number.into()));
        }
        self.peek(0)?;
        Ok(self.ahead.pop_front().map(|(number, line)| {
            self.last_line = line;
            number
        }))
    }

    /// The number that comes after `distance` others.
    pub(super) fn peek(&mut self, distance: usize) -> Result<Option<&Int>> {
        while self.ahead.len() <= distance && self.scan()? {}
        Ok(self.ahead.get(distance).map(|(number, _)| number))
    }

    /// Whether the next number would have to wait for the source. No number starts outside ASCII.
    pub(super) fn is_drained(&self) -> bool {
        self.ahead.is_empty() && self.buffer[self.at..].iter().all(|&byte| is_space(byte) || !byte.is_ascii())
    }

    fn skip_space(&mut self) {
        while let Some(&byte) = self.buffer.get(self.at).filter(|&&byte| is_space(byte)) {
            self.at += 1;
            self.line += u64::from(
                byte == b'\n'
                    || (byte == b'\r' && self.buffer.get(self.at).is_some_and(|&next| next != b'\n')),
            );
        }
    }

    /// The usual case: up to 18 digits and a space, all in the buffer.
    #[inline]
    fn short_number(&mut self) -> Option<i64> {
        self.skip_space();
        let mut value = 0;
        for (length, &byte) in self.buffer[self.at..].iter().take(19).enumerate() {
            if !byte.is_ascii_digit() {
                return is_space(byte).then(|| self.at += length).map(|()| value as i64);
            }
            value = value * 10 + u64::from(byte - b'0');
        }
        None
    }

    /// Reads one word into `ahead`, unless the input has ended.
    fn scan(&mut self) -> Result<bool> {
        loop {
            self.skip_space();
            let rest = &self.buffer[self.at..];
            let length = rest.iter().take(MAX_WORD + 8).position(|&byte| is_space(byte));
            let head = &rest[..length.unwrap_or(rest.len().min(MAX_WORD + 8))];
            // The last character may have come only in part.
            let head = head.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            // Text copied from a web page has spaces that are not ASCII.
            let space = head.char_indices().find(|&(_, c)| c.is_whitespace() || c == '\u{FEFF}');
            let word = &head[..space.map_or(head.len(), |space| space.0)];
            let on_line = |error: Error| error.reword(|cause| format!("line {}: {cause}", self.line));
            if word.len() > MAX_WORD {
                let message = format!(
                    "`{}` is longer than a number of 10,000 digits, which is the limit",
                    excerpt(word)
                );
                return Err(on_line(
                    Error::input(message).with_help("separate the numbers with white space"),
                ));
            } else if length.is_none() && space.is_none() && !self.has_ended {
                self.refill()?;
            } else if let Some((0, space)) = space {
                self.at += space.len_utf8();
                self.meter.tick(head.len() as u64)?;
            } else if word.is_empty() {
                return Ok(false);
            } else {
                self.meter.tick((head.len() + word.len().pow(2) / 200) as u64)?;
                self.ahead.push_back((parse(word).map_err(on_line)?, self.line));
                self.at += word.len();
                return Ok(true);
            }
        }
    }

    fn refill(&mut self) -> Result<()> {
        self.meter.check()?;
        self.buffer.drain(..std::mem::take(&mut self.at));
        match self.source.read() {
            Ok(Some(text)) => self.buffer.extend_from_slice(text.as_bytes()),
            Ok(None) => self.has_ended = true,
            Err(error) => {
                return Err(Error::input(format!("line {}: the input cannot be read: {error}", self.line)));
            }
        }
        Ok(())
    }
}

fn parse(word: &str) -> Result<Int> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let value = Some(digits.trim_start_matches('0'))
            .filter(|digits| !digits.is_empty())
            .map_or(Ok(Int::ZERO), str::parse)?;
        return Ok(if word.starts_with('-') { -value } else { value });
    }
    let is_spelt_out = digits.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'e' | b'E' | b'_'));
    word.parse().ok().filter(|_| is_spelt_out).ok_or_else(|| {
        let help = if word.contains([',', ';']) {
            "separate the numbers with white space, and do not group their digits"
        } else {
            "the input is integers, with white space between them"
        };
        Error::input(format!("`{}` is not an integer", excerpt(word))).with_help(help)
    })
}
