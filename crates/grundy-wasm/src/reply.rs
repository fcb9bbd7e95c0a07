//! Reports and errors as the page takes them.

use std::io;

use grundy::report::{Item, Report, Role};
use grundy::{Diagnostic, Error, ErrorKind, Result};
use serde_json::{Value as Json, json};

/// A page lays out about so much text in a moment.
const MAX_TEXT: usize = 200_000;

/// Names each of the library's settings by its field.
fn with_fields(diagnostic: &Diagnostic) -> Diagnostic {
    diagnostic.worded(|name, value| {
        let field = match name {
            "to" => "Up to",
            "mod" => "Modulo",
            "times" => "Times",
            "certain" => "Certain answers only",
            "graph_format" => "Format",
            "header" => "First line is a header",
            "edge_columns" => "Edge columns",
            "undirected" => "Undirected",
            other => other,
        };
        format!("the field “{field}”{}", value.map(|value| format!(" set to {value}")).unwrap_or_default())
    })
}

/// A place is counted as JavaScript counts, in units of UTF-16.
pub(crate) fn diagnostic(diagnostic: &Diagnostic) -> Json {
    let place = diagnostic.place().map(|(text, range)| {
        let [from, to] = [range.start, range.end].map(|end| text[..end].encode_utf16().count());
        json!({ "text": text, "from": from, "to": to })
    });
    json!({ "message": diagnostic.message(), "help": with_fields(diagnostic).help(), "place": place })
}

pub(crate) fn fault(error: &Error) -> Json {
    let mut fault = diagnostic(error);
    fault["kind"] = json!(match error.kind() {
        ErrorKind::Input => "input",
        ErrorKind::Timeout => "time",
        ErrorKind::Memory => "memory",
        _ => "unanswered",
    });
    fault
}

/// A note of the reader of a file, in one sentence.
pub(crate) fn note(note: &Diagnostic) -> String {
    with_fields(note).to_string()
}

/// Lines of prose, or rows whose cells must stay aligned.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Block {
    is_rows: bool,
    spans: Vec<(String, &'static str)>,
}

fn add(blocks: &mut Vec<Block>, is_rows: bool, text: String, role: &'static str) {
    match blocks.last_mut().filter(|block| block.is_rows == is_rows) {
        None => blocks.push(Block { is_rows, spans: vec![(text, role)] }),
        Some(Block { spans, .. }) => match spans.last_mut().filter(|span| span.1 == role) {
            Some(span) => span.0 += &text,
            None => spans.push((text, role)),
        },
    }
}

/// The text that the terminal prints, and the notes beside it.
pub(crate) fn text(mut report: Report<'_>) -> Json {
    let (mut notes, mut blocks, mut length) = (std::mem::take(&mut report.notes), Vec::new(), 0);
    let written = report.for_each(|item| {
        let mut push = |is_rows, text: String, role| {
            length += text.len();
            add(&mut blocks, is_rows, text, role);
        };
        match item {
            Item::Lines(lines) => push(false, lines.to_string(), "plain"),
            Item::Cell(cell, role, [before, after]) => {
                let role = match role {
                    Role::Label => "label",
                    Role::Losing => "losing",
                    Role::Exception => "exception",
                    Role::LosingException => "losing exception",
                    _ => "plain",
                };
                push(true, " ".repeat(before), "plain");
                push(true, cell.to_string(), role);
                push(true, " ".repeat(after), "plain");
            }
            _ => push(true, "\n".to_owned(), "plain"),
        }
        if length > MAX_TEXT { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    });
    notes.extend(
        written.is_err().then(|| "the text is cut short here, and the command prints all of it".to_owned()),
    );
    json!({ "blocks": blocks, "notes": notes })
}

/// What the terminal prints with `--json`.
pub(crate) fn data(report: Report<'_>) -> Result<Json> {
    let mut bytes = Vec::new();
    let data = report.write_json(&mut bytes).and_then(|()| Ok(serde_json::from_slice(&bytes)?));
    data.map_err(|error| Error::no_answer(error.to_string()))
}

/// The text of a report, with the status that stands over it.
pub(crate) fn stated(report: Report<'_>, status: impl ToString) -> Json {
    let mut stated = text(report);
    stated["status"] = status.to_string().into();
    stated
}
