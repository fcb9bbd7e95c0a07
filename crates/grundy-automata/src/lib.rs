//! Decides statements about integers with finite automata (Büchi and Bruyère). It knows nothing of games.
//!
//! A tuple of integers is a word. Each number is written on a track of its own, and the word has first the sign of
//! each track, then the highest digit of each, and so on. In binary a negative number is in two's complement, and in any
//! other [`Numeration`] it has the digits of -1 - x. A [`Relation`] is a deterministic automaton that accepts the tuples
//! in it, however long they are padded. `and` and `or` are products, and "there is" erases a track.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own.
#![allow(missing_docs, reason = "what `grundy` makes public is documented; the rest is public only to it")]

mod atoms;
mod learn;
mod linear;
mod logic;
mod machine;
mod minimise;
mod paths;
mod project;
mod table;
#[cfg(test)]
mod tests;
mod witness;

pub use atoms::Tally;
pub use learn::Learner;

use std::rc::Rc;

use grundy_core::{Meter, Numeration};
use table::Table;

/// A variable.
pub type Track = usize;

/// A constant plus multiples of tracks.
pub type Sum = grundy_core::analysis::Combination<Track>;

/// Makes relations that read numbers in one system. Only those of one system can be combined.
#[derive(Clone, Copy)]
pub struct Logic<'m> {
    pub numeration: Numeration,
    pub meter: &'m Meter,
}

/// A set of assignments of integers to tracks. It says nothing about the tracks that it does not read.
#[derive(Clone)]
pub struct Relation {
    /// Ascending, as they are read.
    tracks: Vec<Track>,
    numeration: Numeration,
    table: Rc<Table>,
}

impl Relation {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Its size. There is a state before each digit of each track.
    pub fn states(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.table.start == table::NEVER
    }

    fn logic<'m>(&self, meter: &'m Meter) -> Logic<'m> {
        Logic { numeration: self.numeration, meter }
    }
}

fn ascending(tracks: impl IntoIterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<Track> = tracks.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// The digit that may follow a sign any number of times, and leaves the number as it is.
fn padding(numeration: &Numeration, sign: u8) -> u8 {
    if numeration.is_binary() { sign } else { 0 }
}
