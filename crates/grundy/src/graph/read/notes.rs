//! What the user is told about a text that can be read in two ways.

use super::refuse;
use grundy_core::{Result, error::Diagnostic};

pub(super) struct Notes {
    pub(super) list: Vec<Diagnostic>,
    pub(super) is_format_named: bool,
}

impl Notes {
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
