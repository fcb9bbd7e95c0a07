//! What kind of rule this is, by meaning and not by spelling.
//!
//! A shape is recognised only if the rules can never fail, so it stands for them at every legal position.

mod bounds;
mod family;
mod heap;
mod take;
#[cfg(test)]
mod tests;

pub(crate) use bounds::Bounds;
pub(crate) use family::Family;
pub(crate) use heap::Heap;
pub(crate) use take::{AMOUNT, Amounts, Window};
