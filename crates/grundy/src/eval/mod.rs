//! The definition: the exact meaning of every operator, and the options of a position.
//!
//! Every kernel, finder and theorem is tested against this module.

mod bind;
mod expr;
mod formula;
mod members;
mod numbers;
mod operator;
mod options;
pub(crate) mod primes;

pub(crate) use bind::{Argument, Arguments, fold};
pub(crate) use expr::{Calls, Scope, constant};
pub(crate) use formula::Evaluator;
pub(crate) use members::Members;
pub(crate) use numbers::numbers;
pub(crate) use operator::{binary, binary_word, unary, unary_word};
pub(crate) use options::{Mover, Parts};

/// Whether a walk goes on.
pub(crate) type Flow = std::ops::ControlFlow<()>;
pub(crate) const GO_ON: Flow = Flow::Continue(());
pub(crate) const STOP: Flow = Flow::Break(());
