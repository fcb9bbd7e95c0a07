//! A game's pattern, or its definition, as source code.
//!
//! One walk translates everything. `cpp`, `python` and `rust` supply only their spellings.

mod arithmetic;
mod automaton;
mod case;
mod code;
mod comment;
mod condition;
mod cpp;
mod data;
mod embed;
mod expr;
mod file;
mod formula;
mod function;
mod judging;
mod layout;
mod lists;
mod maximum;
mod method;
mod moves;
mod options;
mod plan;
mod program;
mod python;
mod quotient;
mod rust;
mod scope;
mod sets;
mod spelling;
mod table;
mod writer;

use crate::game::Game;
use grundy_core::error::Diagnostic;
use grundy_core::{Budget, Position, Result, Status};

/// A language that code can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++17.
    Cpp,
    /// Python 3.8 and later.
    Python,
    /// Rust, in any edition.
    Rust,
}

/// What [`Game::export`] is to write. At first, that is the game's pattern as a function.
#[derive(Clone, Debug)]
pub struct Export {
    language: Language,
    program: bool,
    file: Option<String>,
    corner: Option<Position>,
    certain: bool,
}

impl Export {
    /// The pattern as a function of the position, and of the parameters that have no value.
    pub fn new(language: Language) -> Export {
        Export { language, program: false, file: None, corner: None, certain: false }
    }

    /// A whole program, which reads stdin and prints what [`Game::judge`] would.
    #[must_use]
    pub fn program(self) -> Export {
        Export { program: true, ..self }
    }

    /// A whole program that reads the file of this name in place of stdin.
    #[must_use]
    pub fn program_reading(self, file: &str) -> Export {
        Export { file: Some(file.to_owned()), ..self.program() }
    }

    /// The mex loop for the positions up to `corner`, in place of a pattern. One number stands for a square.
    #[must_use]
    pub fn table(self, corner: impl Into<Position>) -> Export {
        Export { corner: Some(corner.into()), ..self }
    }

    /// Refuses a pattern that is only conjectured.
    #[must_use]
    pub fn certain(self) -> Export {
        Export { certain: true, ..self }
    }
}

/// Source code, from [`Game::export`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// One file that needs no other. Its comment gives the rules, the status and the range of exact input.
    pub code: String,
    /// The status of the answers that the code gives.
    pub status: Status,
    /// What to know before relying on it: that it is conjectured, slow or long, or may stop on a large number.
    pub warnings: Vec<Diagnostic>,
}

impl Game {
    /// Writes code that gives the game's values, for numbers up to 10^18.
    ///
    /// With no pattern, and no [table](Export::table) asked for, a program searches, and for a function the error is
    /// of kind [`NoAnswer`](crate::ErrorKind::NoAnswer). As for [`Game::pattern`], give the budget a timeout.
    ///
    /// ```
    /// use grundy::{Budget, Export, Game, Language};
    ///
    /// let exported = Game::parse("take 1..n/2")?.export(&Export::new(Language::Python), &Budget::new())?;
    /// assert!(exported.code.ends_with("    while n % 2 != 0:\n        n //= 2\n    return n // 2\n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn export(&self, request: &Export, budget: &Budget) -> Result<Exported> {
        let lang = match request.language {
            Language::Cpp => &cpp::CPP,
            Language::Python => &python::PYTHON,
            Language::Rust => &rust::RUST,
        };
        plan::export(self, request, lang, budget)
    }
}
