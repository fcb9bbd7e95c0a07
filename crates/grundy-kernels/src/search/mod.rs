//! Values from the definition, for only the positions that can be reached.

mod arena;
mod custom;
mod keys;
#[cfg(test)]
mod list_tests;
mod memo;
mod outcomes;
mod packing;
mod pages;
mod rules;
#[cfg(test)]
mod tests;

pub use custom::{Impartial, Options, Search};
pub use memo::{Memo, Sink, Space, spell_cycle};
pub use rules::RuleSearch;
