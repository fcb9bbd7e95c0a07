//! The rule language of impartial games, its meaning, and laws about it.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own. On the types that `grundy`
//! makes public, whatever is hidden from the documentation is for `grundy` alone.
#![allow(missing_docs, reason = "what `grundy` makes public is documented; the rest is public only to it")]

pub mod analysis;
mod base;
pub mod eval;
pub mod lang;
pub mod law;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use base::{budget, datum, error, int, nimber, numeration, position, simd, status, text, threads};

// The words that most files use.
pub use budget::{Budget, Lease, MILLISECOND, Meter};
pub use datum::{Collection, Datum, Gathering};
pub use error::{Error, ErrorKind, Result, Setting, attempt, excuse};
pub use eval::{Argument, Arguments, GO_ON, Mover, STOP, Scope};
pub use int::Int;
pub use lang::{Binary, Clause, Expr, Formula, List, Named, Node, Rule, Rules, Set, Type, Unary, Var};
pub use law::{Claim, Law, Period};
pub use nimber::{Mex, Nimber};
pub use numeration::Numeration;
pub use position::{Entries, Part, Position};
pub use status::Status;
