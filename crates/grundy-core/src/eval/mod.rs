//! The definition: the exact meaning of every operator, and the options of a position.
//!
//! Every kernel, finder and theorem is tested against this module.

mod argument;
mod bind;
mod expr;
mod formula;
mod members;
mod numbers;
mod operator;
mod options;
pub mod primes;

pub use argument::{Argument, Arguments};
pub use bind::fold;
pub use expr::{Calls, Scope, Words, constant};
pub use formula::Evaluator;
pub use members::{Members, contains_word};
pub use numbers::numbers;
pub use operator::{binary, binary_word, unary, unary_word};
pub use options::{Mover, Parts};

/// Whether a walk goes on.
pub type Flow = std::ops::ControlFlow<()>;
pub const GO_ON: Flow = Flow::Continue(());
pub const STOP: Flow = Flow::Break(());
