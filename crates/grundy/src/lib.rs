//! Solves impartial games by Sprague–Grundy theory.
//!
//! State a [`Game`] in one line of the rule language, and ask for its [table](Game::table), its
//! [pattern](Game::pattern), or the [winner and the winning move](Game::solve) on heaps of any size.
//! Every answer has a [`Status`]: computed, proved or conjectured. A guess is never called certain.
//!
//! ```
//! use grundy::{Budget, Game, Status, Winner};
//!
//! let game = Game::parse("take 1..n/2")?;
//! let solution = game.solve([10, 11, 10u64.pow(18)], &Budget::new())?;
//! assert_eq!((solution.winner, solution.status), (Winner::First, Status::Proved));
//! println!("leave {} in heap {}", solution.moves[0].to[0], solution.moves[0].component);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! A [`Sum`] adds positions of different games and tokens on a [`Graph`]. For a position type of your own,
//! implement [`Impartial`]; it joins a sum as a [`Custom`] game. A [`Budget`] limits time, memory and threads. The library never prints, exits or
//! opens a file. The feature `plot`, which is on by default, adds pictures.

mod analysis;
mod ask;
mod automata;
mod budget;
mod discover;
mod error;
mod eval;
mod export;
mod game;
mod graph;
mod int;
mod lang;
mod law;
mod nimber;
mod pattern;
#[cfg(feature = "plot")]
mod plot;
mod position;
mod proof;
pub mod report;
mod schedule;
mod search;
mod shape;
mod solve;
mod status;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod threads;

pub use ask::{Check, Counterexample, Judgement, Pattern, Summary, Table};
pub use budget::{Attempt, Budget, Progress};
pub use error::{Diagnostic, Error, ErrorKind, Result};
pub use export::{Export, Exported, Language};
pub use game::{CatalogueEntry, Game};
pub use graph::{Graph, GraphFormat, GraphReader, GraphValues, Value, Winner};
pub use int::Int;
pub use law::{PatternKind, Periodicity};
pub use nimber::Nimber;
#[cfg(feature = "plot")]
pub use plot::Plot;
pub use position::Position;
pub use search::{Impartial, Options, Search};
pub use solve::{Component, Custom, Evaluation, Move, Solution, Sum};
pub use status::Status;
pub use text::decode;

/// Runs the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
