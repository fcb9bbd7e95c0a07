//! The questions that are put to one game: its table, its law, a check of a formula, a count, its quotient, and a contest's input.

mod check;
mod count;
mod in_digits;
mod judge;
mod misere;
mod pattern;
mod quotient;
mod table;

pub use check::{Check, Counterexample};
pub use count::{Count, Counting};
pub use judge::Judgement;
pub use pattern::Pattern;
pub use quotient::Quotient;
pub use table::{Cells, Summary, Table};
