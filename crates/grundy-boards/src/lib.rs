//! Solves removal games: those on sets in which each move needs some elements, and removes some.
//!
//! `recognise` finds the moves from the rules, and a [`Board`] splits a position into components. A component gets its
//! value as a `forest`, by a mirror that `isomorphism` finds, or from the `search`.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own.
#![allow(missing_docs, reason = "it is public only to `grundy`")]

mod board;
mod colouring;
mod digraph;
mod forest;
mod isomorphism;
mod mask;
mod recognise;
mod search;
#[cfg(test)]
mod testing;

pub use board::{Anatomy, Board, Means, Piece, Taking};
