//! Picks the cheapest certain way to an answer, adds components, and finds winning moves.

mod answer;
mod component;
mod effort;
mod engine;

mod invert;
mod misere;
mod moves;
mod normal;
mod sum;
#[cfg(test)]
mod tests;
mod valuer;

pub use answer::{Evaluation, Move, Solution};
pub use component::Component;
pub(crate) use engine::{Engines, Need};
pub(crate) use invert::KnownLaw;
pub(crate) use misere::Misere;
pub use sum::Sum;
pub(crate) use sum::{Moves, Question, Solver};
