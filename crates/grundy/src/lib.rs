//! Solves impartial games by Sprague–Grundy theory.
#![allow(dead_code)]

mod budget;
mod error;
mod graph;
mod int;
mod nimber;
mod table;
mod text;

pub use budget::{Budget, Progress};
pub use error::{Diagnostic, Error, ErrorKind, Result};
pub use graph::{Graph, GraphFormat, GraphReader, GraphValue, GraphValues, Winner};
pub use int::Int;
pub use nimber::Nimber;
pub use text::decode;
