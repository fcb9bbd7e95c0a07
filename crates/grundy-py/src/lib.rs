//! The native module of the Python package. Values come in as they are typed, and answers go out as the command's
//! JSON and text. `python/grundy` makes that feel like Python, and `_native.pyi` there has the types.

mod convert;
mod function;
mod graph;
mod rules;
mod sum;
mod table;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{graph::Graph, rules::Rules, sum::Dialogue, sum::Part, sum::Sum, table::Cells, table::Table};

    /// Runs the command, and gives its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
        let code = py.detach(|| grundy_cli::run(words));
        (0..=u8::MAX).find(|&own| ExitCode::from(own) == code).unwrap_or(u8::MAX)
    }

    /// The name, the description and the rules of each game of the catalogue.
    #[pyfunction]
    fn catalogue() -> Vec<(&'static str, &'static str, &'static str)> {
        grundy::Game::catalogue().iter().map(|own| (own.name, own.description(), own.rules)).collect()
    }

    /// The text of a file.
    #[pyfunction]
    fn decode(data: &[u8]) -> String {
        grundy::decode(data).into_owned()
    }

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }
}
