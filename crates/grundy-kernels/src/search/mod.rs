//! Values from the definition, for only the positions that can be reached.

mod custom;
mod memo;
mod pages;
mod rules;

pub use custom::{Impartial, Options, Search};
pub use memo::{Memo, Sink, Space, spell_cycle};
pub use rules::RuleSearch;
