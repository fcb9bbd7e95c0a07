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

mod ask;
mod checkpoint;
mod count;
mod discover;
mod encoding;
mod export;
mod game;
mod graph;
mod outcome;
mod pattern;
#[cfg(feature = "plot")]
mod plot;
mod proof;
pub mod report;
mod schedule;
mod solve;

pub use ask::{Check, Count, Counterexample, Counting, Judgement, Pattern, Quotient, Summary, Table};
pub use checkpoint::Checkpoint;
pub use encoding::decode;
pub use export::{Export, Exported, Language};
pub use game::{CatalogueEntry, Game};
pub use graph::{Graph, GraphFormat, GraphReader, GraphValues};
pub use grundy_core::budget::{Attempt, Budget, Progress};
pub use grundy_core::error::{Diagnostic, Error, ErrorKind, Result};
pub use grundy_core::int::Int;
pub use grundy_core::law::{PatternKind, Periodicity};
pub use grundy_core::nimber::Nimber;
pub use grundy_core::position::Position;
pub use grundy_core::status::Status;
pub use grundy_kernels::search::{Impartial, Options, Search};
pub use outcome::{Value, Winner};
#[cfg(feature = "plot")]
pub use plot::Plot;
pub use solve::{Component, Custom, Evaluation, Move, Solution, Sum};
#[doc(hidden)]
pub use {ask::Cells, game::Holds, game::Outline, game::Parameter};

/// Runs the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
