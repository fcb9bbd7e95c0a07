//! Solves impartial games by Sprague–Grundy theory.
#![allow(dead_code, unused_imports)]

mod budget;
mod error;
mod eval;
mod graph;
mod int;
mod lang;
mod nimber;
mod position;
mod table;
mod text;

pub use budget::{Budget, Progress};
pub use error::{Diagnostic, Error, ErrorKind, Result};
pub use graph::{Graph, GraphFormat, GraphReader, GraphValue, GraphValues, Winner};
pub use int::Int;
pub use nimber::Nimber;
pub use position::Position;
pub use text::decode;
