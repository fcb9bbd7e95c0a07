//! The rule language of impartial games, its meaning, and laws about it.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own. On the types that `grundy`
//! makes public, whatever is hidden from the documentation is for `grundy` alone.
#![allow(missing_docs, reason = "what `grundy` makes public is documented; the rest is public only to it")]

pub mod analysis;
mod base;
pub mod eval;
pub mod lang;
pub mod law;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use base::{budget, error, int, nimber, position, status, text, threads};
pub use {
    budget::Budget, error::Error, error::ErrorKind, error::Result, int::Int, nimber::Nimber,
    position::Position,
};
