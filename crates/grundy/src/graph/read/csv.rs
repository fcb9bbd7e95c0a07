//! CSV and TSV as spreadsheets save them and people type them.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::draft::Draft;
use super::header::{self, Record};
use super::words::quotation;
use super::{Source, is_blank, line_ends, malformed};
use grundy_core::Result;

const DELIMITERS: [(u8, &str); 4] = [(b'\t', "tabs"), (b';', "semicolons"), (b',', "commas"), (b'|', "bars")];

enum Fault {
    Unclosed,
    TextAfterQuote,
}

/// The library's parser takes any text for CSV, and knows no padding. So it is asked for one cell at a time,
/// and what it has read is held against what it gives.
struct Splitter {
    /// `b' '` stands for any run of blanks.
    delimiter: u8,
    parser: csv_core::Reader,
    buffer: Vec<u8>,
}

impl Splitter {
    fn new(delimiter: u8) -> Self {
        Splitter { delimiter, parser: ReaderBuilder::new().delimiter(delimiter).build(), buffer: Vec::new() }
    }

    /// Splits the first row of `text` into `cells`, and returns its length in bytes and in lines.
    /// A comment has no cells.
    fn row<'t>(&mut self, text: &'t str, cells: &mut Vec<Cow<'t, str>>) -> Result<(usize, u64), Fault> {
        cells.clear();
        let delimiter = self.delimiter;
        let padding = |c: char| is_blank(c) && c != '\n' && (c != delimiter as char || c == ' ');
        let until_end =
            |text: &str| text.bytes().position(|b| b == delimiter || b == b'\n').unwrap_or(text.len());
        let (mut rest, mut lines) = (text.trim_start_matches(padding), 1);
        // `#1,#2` and `#,from,to` are rows.
        if let Some(remark) = rest.strip_prefix('#')
            && (remark.starts_with([' ', '#']) || !rest[until_end(rest)..].starts_with(delimiter as char))
        {
            return Ok((text.find('\n').map_or(text.len(), |at| at + 1), 1));
        }
        loop {
            let raw;
            if rest.starts_with('"') {
                let (cell, length) = self.quoted_cell(rest)?;
                (raw, rest) = rest.split_at(length);
                lines += line_ends(raw);
                cells.push(cell);
            } else {
                (raw, rest) = rest.split_at(until_end(rest));
                let cell = raw.trim_end_matches(is_blank);
                cells.push(if let Some((name, "")) = quotation(cell) { name } else { cell }.into());
            }
            match rest.strip_prefix(delimiter as char) {
                Some(after) => rest = after.trim_start_matches(padding),
                None => return Ok((text.len() - rest.len().saturating_sub(1), lines)),
            }
        }
    }

    fn quoted_cell<'t>(&mut self, text: &'t str) -> Result<(Cow<'t, str>, usize), Fault> {
        // Most cells end at their second quote.
        let end = 1 + text.bytes().skip(1).take_while(|&byte| byte != b'"').count();
        if text.as_bytes().get(end + 1).is_some_and(|&next| next == self.delimiter || next == b'\n') {
            return Ok((text[1..end].trim_matches(is_blank).into(), end + 1));
        }
        self.buffer.resize(self.buffer.len().max(text.len()), 0);
        self.parser.reset();
        let (ReadFieldResult::Field { .. }, read, written) =
            self.parser.read_field(text.as_bytes(), &mut self.buffer)
        else {
            return Err(Fault::Unclosed);
        };
        let inside =
            text[1..read - 1].trim_end_matches(is_blank).strip_suffix('"').ok_or(Fault::TextAfterQuote)?;
        let cell = String::from_utf8_lossy(&self.buffer[..written]);
        let is_whole = inside.matches('"').count() == 2 * cell.matches('"').count();
        let cell = cell.trim_matches(is_blank).to_owned();
        if is_whole { Ok((cell.into(), read - 1)) } else { Err(Fault::TextAfterQuote) }
    }
}

/// The first rows that are not empty, up to a faulty one.
fn sample(mut text: &str, delimiter: u8, mut line: u64) -> Vec<Record<'_>> {
    let (mut splitter, mut records, mut cells) = (Splitter::new(delimiter), Vec::new(), Vec::new());
    while !text.is_empty()
        && records.len() < header::SAMPLE
        && let Ok((len, lines)) = splitter.row(text, &mut cells)
    {
        if cells.iter().any(|cell| !cell.is_empty()) {
            records.push(Record { line, cells: std::mem::take(&mut cells), is_edge: false });
        }
        (text, line) = (&text[len..], line + lines);
    }
    records
}

/// The delimiters that split the most rows, the likeliest first.
pub(super) fn delimiters(text: &str) -> Vec<(u8, &'static str)> {
    let split_rows = |delimiter| sample(text, delimiter, 1).iter().filter(|row| row.cells.len() > 1).count();
    let scores = DELIMITERS.map(|(delimiter, _)| split_rows(delimiter));
    let best = scores.into_iter().fold(1, usize::max);
    DELIMITERS.into_iter().zip(scores).filter(|&(_, score)| score == best).map(|(named, _)| named).collect()
}

/// The delimiter, and the line that the rows start on.
fn choose_delimiter(source: &mut Source<'_>, draft: &mut Draft<'_>) -> (u8, u64) {
    // Excel's way of saying it.
    if let [b's', b'e', b'p', b'=', delimiter @ (b'\t' | b' '..=b'~'), b'\n', ..] = *source.rest().as_bytes()
    {
        source.consume(6);
        return (delimiter, 2);
    }
    let delimiter = match delimiters(source.sample())[..] {
        [] if source.rest().lines().next().is_some_and(|line| line.contains(',')) => b',',
        [] => b' ',
        [(only, _)] => only,
        [(b'\t', _), ..] if draft.reader.ending == "tsv" => b'\t',
        [(first, name), (second, other), ..] => {
            let help = format!("to split at {other}, put the line `sep={}` first", second as char);
            draft.notes.add(format!("the rows are split at {name}, though they all have {other} too"), &help);
            first
        }
    };
    (delimiter, 1)
}

pub(super) fn read(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (delimiter, mut line) = choose_delimiter(source, draft);
    let layout = header::layout(&sample(source.sample(), delimiter, line), draft)?;
    let mut splitter = Splitter::new(delimiter);
    loop {
        let (mut rest, mut cells) = (source.lines(), Vec::new());
        while !rest.is_empty() {
            match splitter.row(rest, &mut cells) {
                Ok((len, lines)) => {
                    if line >= layout.first_line {
                        layout.row(line, &cells, draft)?;
                    }
                    (rest, line) = (&rest[len..], line + lines);
                }
                Err(Fault::Unclosed) => break,
                Err(Fault::TextAfterQuote) => {
                    let help = "put the whole cell in quotes, and double each quote inside it";
                    return malformed(line, "a cell goes on after its closing quote", help);
                }
            }
        }
        source.consume(source.lines().len() - rest.len());
        match (source.more()?, source.rest()) {
            (true, _) => {}
            (false, "") => return Ok(()),
            (false, _) => return malformed(line, "a quote is never closed", "end the cell with `\"`"),
        }
    }
}
