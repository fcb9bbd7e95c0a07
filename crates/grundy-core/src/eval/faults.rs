//! The errors that several parts of the evaluator give.

use crate::{Error, Int};

pub(super) fn outside(index: &Int, len: usize) -> Error {
    let help = match index.is_negative() {
        true => "the last entry of `A` is `A[len(A) - 1]`; otherwise guard the index",
        false => {
            "guard the index, as in `i < len(A)`; a range includes both its ends, so write `0..len(A)-1`"
        }
    };
    Error::input(format!("the index is {index}, and the list has {len} items, counted from 0"))
        .with_help(help)
}

pub(super) fn unbound() -> Error {
    Error::input("this has no value here")
}

/// Only rules that take a list and a text alike can meet this, by joining one to the other.
pub(super) fn mistyped() -> Error {
    Error::input("this mixes values of different types")
        .with_help("give lists where the rules build lists, and words where they build texts")
}
