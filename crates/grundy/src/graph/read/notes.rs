//! What the user is told about a text that can be read in two ways.

use super::refuse;
use grundy_core::{Result, error::Diagnostic};

pub(super) struct Notes {
    pub(super) list: Vec<Diagnostic>,
    pub(super) is_format_named: bool,
    pub(super) may_be_undirected: bool,
    /// Whether some edge is said to have each [`Direction`].
    pub(super) directions: [bool; 2],
}

/// The ways in which an edge goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::graph) enum Direction {
    One,
    Both,
}

impl Notes {
    /// Notes what the file says of an edge's direction, and says whether that is allowed.
    #[inline]
    pub(super) fn allows(&mut self, direction: Direction) -> bool {
        self.directions[direction as usize] = true;
        direction == Direction::One || self.may_be_undirected
    }

    pub(super) fn add(&mut self, message: String, help: &str) {
        self.list.push(Diagnostic::new(message).with_help(help));
    }

    /// Adds a note, unless one with the same advice is there.
    pub(super) fn once(&mut self, help: &str, message: impl FnOnce() -> String) {
        if !self.list.iter().any(|note| note.help() == Some(help)) {
            self.add(message(), help);
        }
    }

    /// Refuses a file with two readings. A named format picks the literal one, and leaves a note.
    pub(super) fn doubt(&mut self, help: &str, cause: impl FnOnce() -> String) -> Result<()> {
        if !self.is_format_named {
            return refuse(cause(), help);
        }
        self.once(help, || cause() + "; it is read as it stands");
        Ok(())
    }
}
