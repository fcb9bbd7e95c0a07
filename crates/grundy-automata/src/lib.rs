//! Decides statements about integers with finite automata (Büchi and Bruyère). It knows nothing of games.
//!
//! A tuple of integers is a word: each number is written on a track of its own, in two's complement with
//! the sign first, and a letter holds one digit of each. A [`Relation`] is the least deterministic automaton
//! that accepts the tuples in it, however often their signs are repeated. `and` and `or` are products,
//! and "there is" erases a track.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own.
#![allow(missing_docs, reason = "what `grundy` makes public is documented; the rest is public only to it")]

mod atoms;
mod learn;
mod logic;
mod table;
#[cfg(test)]
mod tests;
mod witness;

pub use atoms::Tally;
pub use learn::Learner;

use std::rc::Rc;

use table::Table;

/// A variable.
pub type Track = usize;

/// A constant plus multiples of tracks.
pub type Sum = grundy_core::analysis::Combination<Track>;

/// A set of assignments of integers to tracks. It says nothing about the tracks that it does not read.
#[derive(Clone)]
pub struct Relation {
    /// Ascending. Bit i of a letter is the digit on the i-th.
    tracks: Vec<Track>,
    table: Rc<Table>,
}

impl Relation {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn states(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.table.row(table::START).iter().all(|&next| next == table::NEVER)
    }
}

fn ascending(tracks: impl IntoIterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<Track> = tracks.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// For each letter over `all`, its digits on `some` of those tracks, which may repeat.
fn restrictions(all: &[Track], some: &[Track]) -> Vec<usize> {
    let mut letters = vec![0];
    for track in all {
        let digits: usize = some.iter().enumerate().map(|(i, other)| usize::from(other == track) << i).sum();
        letters.extend_from_within(..);
        let half = letters.len() / 2;
        letters[half..].iter_mut().for_each(|letter| *letter |= digits);
    }
    letters
}
