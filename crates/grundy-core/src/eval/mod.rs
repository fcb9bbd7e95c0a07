//! The definition: the exact meaning of every operator, and the options of a position.
//!
//! Every kernel, finder and theorem is tested against this module.

mod bind;
mod combinatorics;
mod data;
mod expr;
mod faults;
mod formula;
mod functions;
mod graphs;
mod members;
mod numbers;
mod operator;
mod options;
pub mod primes;
mod spelt;
mod turns;

pub use bind::fold;
pub use expr::{Calls, Scope, Words, constant};
pub use formula::Evaluator;
pub use members::{Members, contains_word};
pub use operator::{binary, binary_word, unary, unary_word};
pub use options::{Mover, Parts, VisitTurn};

/// The value of a parameter.
pub type Argument = crate::Datum;
/// A value for each parameter of the rules, or `None` for one that stays symbolic.
pub type Arguments = Vec<Option<Argument>>;

/// Whether a walk goes on.
pub type Flow = std::ops::ControlFlow<()>;
pub const GO_ON: Flow = Flow::Continue(());
pub const STOP: Flow = Flow::Break(());

/// Takes the entries of a list, a set or a text.
type Visit<'v> = dyn FnMut(crate::Datum) -> crate::Result<Flow> + 'v;
