//! Values from the definition, for only the positions that can be reached.

mod custom;
mod memo;
mod pages;
mod rules;

pub use custom::{Impartial, Options, Search};
pub(crate) use memo::{Memo, Sink, Space, spell_cycle};
pub(crate) use rules::RuleSearch;
