//! Compiles rules and laws to programs on machine words, and those to machine code.
//!
//! A program never reports an error. Where the definition might fail or outgrow a word, the program stops in
//! doubt, and its caller asks the definition. `write` makes a `program`, which `run` interprets or compiles.
//! [`Cells`] has the programs for a table, [`Recall`], [`Moves`] and [`ListMoves`] those for a search, and [`HotLaw`]
//! that for a law.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own.
#![allow(missing_docs, reason = "it is public only to `grundy`")]

mod cells;
mod function;
mod law;
mod layout;
mod list_moves;
mod moves;
mod op;
mod program;
mod quotients;
mod recall;
mod run;
mod symmetry;
mod write;

pub use cells::{Cells, Pace, Stop, Tools};
pub use law::HotLaw;
pub use layout::{Layout, Words};
pub use list_moves::{ListMoves, Parts};
pub use moves::Moves;
pub use program::sweep::{Sifter, Walk};
pub use recall::{Recall, Recalled, Search};
pub use run::{Cell, Table, Tier};
pub use symmetry::Reduced;
