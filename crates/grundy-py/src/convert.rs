//! Numbers, positions, reports and errors as Python takes them.

use grundy::report::{Report, Role};
use grundy::{Diagnostic, Error, ErrorKind, Int, Position, Result};
use grundy_core::{Collection, Datum};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyInt, PyTuple};

/// A report as JSON and as text, and its notes.
pub(crate) type Said = (String, String, Vec<String>);

/// A picture as SVG, PNG and text.
pub(crate) type Drawn = (String, Vec<u8>, String);

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|error| Error::no_answer(error.to_string()))?;
    String::from_utf8(bytes).map_err(|error| Error::no_answer(error.to_string()))
}

pub(crate) fn text(report: Report<'_>) -> Result<String> {
    written(|out| report.write_text(&[(Role::Setting, "the ", " form")], out))
}

/// A report can be written only once, so it is made twice.
pub(crate) fn said<'r>(report: impl Fn() -> Result<Report<'r>>) -> Result<Said> {
    let mut first = report()?;
    let notes = std::mem::take(&mut first.notes);
    Ok((written(|out| first.write_json(out))?, text(report()?)?, notes))
}

pub(crate) fn drawn(plot: grundy::Plot, title: Option<&str>) -> Drawn {
    let plot = title.into_iter().fold(plot, grundy::Plot::title);
    (plot.svg(), plot.png(), plot.text(80, 24, false))
}

/// Python limits the digits of a decimal text, but not of a binary one.
pub(crate) fn integer<'py>(py: Python<'py>, number: &Int) -> PyResult<Bound<'py, PyAny>> {
    match number.to_i64() {
        Some(small) => small.into_bound_py_any(py),
        None => py.get_type::<PyInt>().call1((format!("{number:b}"), 2)),
    }
}

fn datum<'py>(py: Python<'py>, own: &Datum) -> PyResult<Bound<'py, PyAny>> {
    let several = match own {
        Datum::Integer(number) => return integer(py, number),
        Datum::Several(several) if several.kind == Collection::Text => {
            return several.string().into_bound_py_any(py);
        }
        Datum::Several(several) => several,
    };
    let items = several.items.iter().map(|item| datum(py, item)).collect::<PyResult<Vec<_>>>()?;
    Ok(if several.kind == Collection::Set {
        PyFrozenSet::new(py, items)?.into_any()
    } else {
        PyTuple::new(py, items)?.into_any()
    })
}

/// Its entries: numbers, tuples for lists, frozen sets and texts.
pub(crate) fn entries<'py>(py: Python<'py>, position: &Position) -> PyResult<Vec<Bound<'py, PyAny>>> {
    position.data().iter().map(|entry| datum(py, entry)).collect()
}

/// Names each of the library's settings by its keyword.
pub(crate) fn with_keywords(diagnostic: &Diagnostic) -> Diagnostic {
    diagnostic.worded(|name, value| match (name, value) {
        ("graph_format", value) => format!("`format=\"{}\"`", value.unwrap_or("…")),
        ("format", Some(value)) => format!("`format=\"{value}\"`"),
        ("header", Some(value)) => format!("`header={}`", if value == "no" { "False" } else { "True" }),
        ("edge_columns", Some(value)) => format!("`{name}=(\"{}\")`", value.replace(',', "\", \"")),
        ("certain" | "undirected" | "losing", None) => format!("`{name}=True`"),
        (_, Some(value)) => format!("`{name}={value}`"),
        (_, None) => format!("`{name}`"),
    })
}

/// The exception of `grundy.errors` for an error. A place is counted in characters.
pub(crate) fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::Timeout => "TimeLimitError",
        ErrorKind::Memory => "MemoryLimitError",
        _ => "NoAnswerError",
    };
    let place = error.place().map(|(text, range)| {
        let [start, end] = [range.start, range.end].map(|end| text[..end].chars().count());
        (text, (start, end))
    });
    let (text, span) = place.unzip();
    let made = py.import("grundy.errors").and_then(|errors| {
        errors.call_method1(class, (error.message(), with_keywords(error).help(), text, span))
    });
    made.map_or_else(|failure| failure, PyErr::from_value)
}
