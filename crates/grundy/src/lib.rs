//! Solves impartial games by Sprague–Grundy theory.
#![allow(dead_code, unused_imports)]

mod analysis;
mod automata;
mod budget;
mod discover;
mod error;
mod eval;
mod export;
mod game;
mod graph;
mod int;
mod judge;
mod lang;
mod law;
mod nimber;
mod pattern;
#[cfg(feature = "plot")]
mod plot;
mod position;
mod proof;
mod search;
mod shape;
mod solve;
mod status;
mod table;
mod tabulate;
#[cfg(test)]
mod testing;
mod text;
mod threads;

pub use budget::{Budget, Progress};
pub use error::{Diagnostic, Error, ErrorKind, Result};
pub use export::{Export, Exported, Language};
pub use game::{CatalogueEntry, Check, Counterexample, Game, Pattern, Periodicity};
pub use graph::{Graph, GraphFormat, GraphReader, GraphValue, GraphValues, Winner};
pub use int::Int;
pub use judge::Judgement;
pub use law::PatternKind;
pub use nimber::Nimber;
#[cfg(feature = "plot")]
pub use plot::Plot;
pub use position::Position;
pub use search::{Impartial, Options, Search};
pub use solve::{Component, Evaluation, Move, Solution, Sum};
pub use status::Status;
pub use tabulate::{Repetition, Summary, Table};
pub use text::decode;
