//! Sums of components on any board: who wins, and by which move.

mod answer;
mod by_rules;
mod component;
mod custom;
mod engine;
mod misere;
mod moves;
mod normal;
mod runs;
mod solver;
mod sum;
mod takings;
#[cfg(test)]
mod tests;

pub use answer::{Evaluation, Move, Solution};
pub use component::Component;
pub use custom::Custom;
pub(crate) use engine::Engine;
pub(crate) use moves::Leaves;
pub(crate) use normal::LOOKING;
pub(crate) use runs::Runs;
pub(crate) use solver::Solver;
pub use sum::Sum;
pub(crate) use {answer::Moves, answer::Product, answer::Question, misere::Genus, misere::HeapQuotient};
