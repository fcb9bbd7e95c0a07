//! How certain an answer is.

use std::fmt;

/// How an answer was reached. They are ordered from the weakest, and a sum has the weakest of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// From a pattern that held wherever it was tested. It may be wrong.
    Conjectured,
    /// From a pattern that holds for every legal position.
    Proved,
    /// From the definition, by a table or a search.
    Computed,
}

impl Status {
    /// Whether the answer is computed or proved.
    pub fn is_certain(self) -> bool {
        self != Status::Conjectured
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Conjectured => "conjectured",
            Status::Proved => "proved",
            Status::Computed => "computed",
        })
    }
}
