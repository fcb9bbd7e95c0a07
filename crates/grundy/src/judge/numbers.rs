//! The integers of an input, as they come, in any of the usual encodings.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

use encoding_rs::{Decoder, UTF_8};

use crate::error::{Error, Result};
use crate::int::Int;
use crate::lang::MAX_DIGITS;
use crate::text::{decode, excerpt, sniff};

const CHUNK: usize = 1 << 15;

pub(super) struct Numbers<'r> {
    source: &'r mut dyn Read,
    /// `None` before the first read, and `Some(None)` for UTF-8.
    decoder: Option<Option<Decoder>>,
    /// UTF-8 that has been read, of which `buffer[at..]` is still to come.
    buffer: Vec<u8>,
    at: usize,
    has_ended: bool,
    line: u64,
    /// Numbers that were looked at but not taken, with their lines.
    ahead: VecDeque<(Int, u64)>,
    /// The line of the last number taken.
    pub(super) last_line: u64,
}

/// Control characters count as space, since DOS ends a file with one.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, 0x0B | 0x1A)
}

impl<'r> Numbers<'r> {
    pub(super) fn new(source: &'r mut dyn Read) -> Self {
        Numbers {
            source,
            decoder: None,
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

    /// Whether the next number would have to wait for the source.
    pub(super) fn is_drained(&self) -> bool {
        self.ahead.is_empty() && self.buffer[self.at..].iter().all(|&byte| is_space(byte))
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
        let length = loop {
            self.skip_space();
            let rest = &self.buffer[self.at..];
            match rest.iter().position(|&byte| is_space(byte)) {
                Some(length) => break length,
                None if self.has_ended || rest.len() > 2 * MAX_DIGITS => break rest.len(),
                None => self.refill()?,
            }
        };
        let word = &self.buffer[self.at..self.at + length];
        self.at += length;
        // Text copied from a web page has spaces that are not ASCII.
        let word = if word.is_ascii() { String::from_utf8_lossy(word) } else { decode(word) };
        for word in word.split(|c: char| c.is_whitespace() || c == '\u{FEFF}').filter(|word| !word.is_empty())
        {
            self.ahead.push_back((
                parse(word).map_err(|error| error.reword(|cause| format!("line {}: {cause}", self.line)))?,
                self.line,
            ));
        }
        Ok(length > 0)
    }

    fn read(&mut self, into: &mut Vec<u8>) -> Result<()> {
        let start = into.len();
        into.resize(start + CHUNK, 0);
        let length = loop {
            match self.source.read(&mut into[start..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => {
                    break other
                        .map_err(|error| Error::input(format!("the input cannot be read: {error}")))?;
                }
            }
        };
        into.truncate(start + length);
        self.has_ended = length == 0;
        Ok(())
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let mut raw = Vec::new();
        self.read(&mut raw)?;
        if self.decoder.is_none() {
            while raw.len() < 2 && !self.has_ended {
                self.read(&mut raw)?;
            }
            let encoding = sniff(&raw).0;
            self.decoder = Some((encoding != UTF_8).then(|| encoding.new_decoder_with_bom_removal()));
        }
        if let Some(Some(decoder)) = &mut self.decoder {
            let mut text = String::with_capacity(2 * raw.len() + 16);
            let _ = decoder.decode_to_string(&raw, &mut text, self.has_ended);
            raw = text.into_bytes();
        }
        self.buffer.extend(raw);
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
