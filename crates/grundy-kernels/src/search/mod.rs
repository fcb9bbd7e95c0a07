//! Values from the definition, for only the positions that can be reached.

mod custom;
mod keys;
mod memo;
mod outcomes;
mod pages;
mod rules;
#[cfg(test)]
mod tests;

pub use custom::{Impartial, Options, Search};
pub use memo::{Memo, Sink, Space, spell_cycle};
pub use rules::RuleSearch;
