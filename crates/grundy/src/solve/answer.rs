//! What solving is asked, and what it gives back.

use std::sync::Arc;

use super::component::Component;
use crate::outcome::{Value, Winner};
use grundy_boards::{Anatomy, Taking};
use grundy_core::{Int, Nimber, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moves {
    None,
    One,
    All,
}

impl Moves {
    pub(super) fn most(self) -> usize {
        match self {
            Moves::None => 0,
            Moves::One => 1,
            Moves::All => usize::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub(crate) misere: bool,
    pub(crate) certain: bool,
    pub(crate) explain: bool,
    /// Whether the winner alone is not enough.
    pub(crate) needs_value: bool,
    /// Whether the winner and the move are all that will be shown.
    pub(crate) is_hasty: bool,
    pub(crate) moves: Moves,
}

/// What one position is worth, played alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins it.
    pub winner: Winner,
    /// Its Grundy value, or its misère value in misère play. `None` if only the winner is known, or it has none.
    pub value: Option<Value>,
    /// Whether it has the option `win`, and so no value.
    pub wins_at_once: bool,
    /// How certain that is.
    pub status: Status,
    pub(crate) reason: Arc<str>,
    pub(crate) method: Option<Arc<str>>,
    /// Why its value is unknown, if that was sought.
    pub(crate) shortfall: Option<Arc<str>>,
    pub(crate) anatomy: Option<Arc<Anatomy>>,
    /// Its first few options with their values, if [`Sum::explain`](super::Sum::explain) asked for them.
    pub options: Vec<(Move, Option<Value>)>,
    /// Whether `options` lists every option.
    pub lists_all_options: bool,
}

impl Evaluation {
    /// `value` is `None` for a win of unknown value.
    pub(crate) fn finite(value: Option<Int>, status: Status, reason: Arc<str>) -> Evaluation {
        let winner = if value.as_ref().is_some_and(Int::is_zero) { Winner::Second } else { Winner::First };
        let value = value.map(|value| Value::Finite(Nimber(value)));
        Evaluation {
            winner,
            value,
            status,
            reason,
            wins_at_once: false,
            method: None,
            shortfall: None,
            anatomy: None,
            options: Vec::new(),
            lists_all_options: false,
        }
    }

    /// The value, if it is known and finite.
    pub fn nimber(&self) -> Option<&Nimber> {
        if let Some(Value::Finite(value)) = &self.value { Some(value) } else { None }
    }

    /// What gave the value: the kernel of a table and why it was chosen, a search, or else the [reason](Self::reason).
    pub fn method(&self) -> &str {
        self.method.as_ref().unwrap_or(&self.reason)
    }

    /// The evidence for the status: the method, the theorem, or how far a conjecture was tested.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// A move in a sum: one copy of a component gives way to some parts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The index of the component, from 0.
    pub component: usize,
    /// What it leaves, in ascending order, with equal parts merged. In a range of heaps, that stands between
    /// the heaps below and above the one that is moved in.
    pub to: Vec<Component>,
    /// Whether it is the option `win`, which ends the whole game.
    pub wins_at_once: bool,
    pub(crate) taking: Option<Arc<Taking>>,
}

impl Move {
    pub(super) fn win(component: usize) -> Move {
        Move { component, to: Vec::new(), wins_at_once: true, taking: None }
    }
}

/// The answer for a sum.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins with best play.
    pub winner: Winner,
    /// The value of the sum, unless it is infinite, a move wins at once, or only the winner is known.
    pub value: Option<Nimber>,
    /// The weakest status among the components.
    pub status: Status,
    /// One copy of each component, played alone.
    pub components: Vec<Evaluation>,
    /// A move that keeps the win or the draw, or all of them if [`Sum::all_moves`](super::Sum::all_moves) asked.
    /// The first is always one that makes progress.
    pub moves: Vec<Move>,
    /// Why `moves` has fewer moves than were asked for, if it has.
    pub shortfall: Option<String>,
    /// Whether the last player to move loses.
    pub is_misere: bool,
    /// The anatomy of what the first move leaves.
    pub(crate) left: Option<Arc<Anatomy>>,
    pub(crate) product: Option<Arc<Product>>,
}

/// Why a misère sum is won or lost, in the names of a quotient's elements.
#[derive(Debug)]
pub(crate) struct Product {
    pub(crate) order: usize,
    /// Each with the position that it is the element of.
    pub(crate) generators: Vec<(String, String)>,
    pub(crate) losing: Vec<String>,
    /// That of one copy of each component, and of the sum.
    pub(crate) elements: Vec<String>,
    pub(crate) total: String,
    /// That of what the first move leaves in its component, and of the sum after it.
    pub(crate) after: Option<[String; 2]>,
}
