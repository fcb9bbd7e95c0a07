//! CSV and TSV as spreadsheets save them. Unlike most CSV readers, this one refuses an unclosed quote.

use std::borrow::Cow;

use super::header::{self, Record};
use super::rows::Rows;
use super::{Source, is_blank, line_ends, malformed};
use crate::error::Result;

enum Fault {
    Unclosed,
    TextAfterQuote,
}

/// Splits the first row of `text`, which ends in `\n`, into `cells`. Returns its length in bytes and in lines.
/// A comment has no cells. The delimiter `b' '` stands for any run of blanks.
fn split<'t>(text: &'t str, delimiter: u8, cells: &mut Vec<Cow<'t, str>>) -> Result<(usize, u64), Fault> {
    cells.clear();
    let padding = |c: char| is_blank(c) && c != '\n' && (c != delimiter as char || c == ' ');
    let until_end =
        |text: &str| text.bytes().position(|b| b == delimiter || b == b'\n').unwrap_or(text.len());
    let mut rest = text.trim_start_matches(padding);
    if let Some(remark) = rest.strip_prefix('#') {
        // `#1,#2` and `#,from,to` are rows.
        let end = until_end(rest);
        if remark.starts_with([' ', '#']) || !rest[end..].starts_with(delimiter as char) {
            return Ok((text.find('\n').map_or(text.len(), |at| at + 1), 1));
        }
    }
    let mut lines = 1;
    loop {
        if let Some(inside) = rest.strip_prefix('"') {
            let mut end = inside.find('"').ok_or(Fault::Unclosed)?;
            while inside[end + 1..].starts_with('"') {
                end += 2 + inside[end + 2..].find('"').ok_or(Fault::Unclosed)?;
            }
            let cell = &inside[..end];
            lines += line_ends(cell);
            let cell = cell.trim_matches(is_blank);
            cells.push(if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() });
            rest = &inside[end + 1..];
            let end = until_end(rest);
            if !rest[..end].chars().all(is_blank) {
                return Err(Fault::TextAfterQuote);
            }
            rest = &rest[end..];
        } else {
            let cell;
            (cell, rest) = rest.split_at(until_end(rest));
            cells.push(cell.trim_end_matches(is_blank).into());
        }
        match rest.strip_prefix(delimiter as char) {
            Some(after) => rest = after.trim_start_matches(padding),
            None => return Ok((text.len() - rest.len().saturating_sub(1), lines)),
        }
    }
}

/// The first rows that are not empty, up to a faulty one.
fn sample(mut text: &str, delimiter: u8, mut line: u64) -> Vec<Record<'_>> {
    let (mut records, mut cells) = (Vec::new(), Vec::new());
    while !text.is_empty()
        && records.len() < header::SAMPLE
        && let Ok((len, lines)) = split(text, delimiter, &mut cells)
    {
        if cells.iter().any(|cell| !cell.is_empty()) {
            records.push(Record { line, cells: cells.clone(), arrow: false });
        }
        (text, line) = (&text[len..], line + lines);
    }
    records
}

/// The delimiters that split the most rows, the likeliest first.
pub(super) fn delimiters(text: &str) -> Vec<u8> {
    let split_rows = |delimiter| sample(text, delimiter, 1).iter().filter(|row| row.cells.len() > 1).count();
    let scores = [b'\t', b';', b',', b'|'].map(|delimiter| (delimiter, split_rows(delimiter)));
    let best = scores.iter().map(|&(_, score)| score).max().filter(|&best| best > 0);
    scores.into_iter().filter(|&(_, score)| Some(score) == best).map(|(delimiter, _)| delimiter).collect()
}

/// The delimiter, and the line that the rows start on.
fn choose_delimiter(source: &mut Source<'_>, ending: &str, rows: &mut Rows<'_, '_>) -> (u8, u64) {
    // Excel's way of saying it.
    if let [b's', b'e', b'p', b'=', delimiter @ (b'\t' | b' '..=b'~'), b'\n', ..] = *source.rest().as_bytes()
    {
        source.consume(6);
        return (delimiter, 2);
    }
    let delimiter = match delimiters(source.rest())[..] {
        [] if source.rest().lines().next().is_some_and(|line| line.contains(',')) => b',',
        [] => b' ',
        [only] => only,
        [b'\t', ..] if ending == "tsv" => b'\t',
        [first, second, ..] => {
            let [first_name, second_name] = [first, second].map(|delimiter| match delimiter {
                b'\t' => "tabs",
                b';' => "semicolons",
                b',' => "commas",
                _ => "bars",
            });
            let help = format!("to split at {second_name}, put the line `sep={}` first", second as char);
            rows.note(
                format!("the rows are split at {first_name}, though they all have {second_name} too"),
                &help,
            );
            first
        }
    };
    (delimiter, 1)
}

pub(super) fn read(source: &mut Source<'_>, ending: &str, rows: &mut Rows<'_, '_>) -> Result<()> {
    let (delimiter, mut line) = choose_delimiter(source, ending, rows);
    let layout = header::layout(&sample(source.rest(), delimiter, line), true, rows);
    loop {
        let (mut rest, mut cells) = (source.rest(), Vec::new());
        while !rest.is_empty() {
            match split(rest, delimiter, &mut cells) {
                Ok((len, lines)) => {
                    if line >= layout.first_line {
                        layout.row(line, &cells, rows)?;
                    }
                    (rest, line) = (&rest[len..], line + lines);
                }
                Err(Fault::Unclosed) => break,
                Err(Fault::TextAfterQuote) => {
                    let help = "put the whole cell in quotes, and double each quote inside it";
                    return Err(malformed(line, "a cell goes on after its closing quote", help));
                }
            }
        }
        source.consume(source.rest().len() - rest.len());
        match (source.more()?, source.rest()) {
            (true, _) => {}
            (false, "") => return Ok(()),
            (false, _) => return Err(malformed(line, "a quote is never closed", "end the cell with `\"`")),
        }
    }
}
