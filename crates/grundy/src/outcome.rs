//! Who wins, and what a position is worth where play may go round.

use std::fmt;

use grundy_core::Nimber;

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winner {
    /// The player to move.
    First,
    /// The other player.
    Second,
    /// Neither: both can keep the game going for ever. This needs a graph with a cycle.
    Draw,
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Winner::First => "first",
            Winner::Second => "second",
            Winner::Draw => "draw",
        })
    }
}

/// A Grundy value, generalised to graphs with cycles. It displays as `3` or `inf{0 2}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// It plays like a Nim heap of this size.
    Finite(Nimber),
    /// It plays like no Nim heap. These are the finite values of its options, in rising order.
    Infinite(Vec<Nimber>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Finite(value) => value.fmt(f),
            Value::Infinite(exits) => {
                let exits: Vec<String> = exits.iter().map(Nimber::to_string).collect();
                f.pad(&format!("inf{{{}}}", exits.join(" ")))
            }
        }
    }
}
