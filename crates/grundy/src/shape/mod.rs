//! What kind of rule this is, by meaning and not by spelling.
//!
//! A shape is recognised only if the rules can never fail, so it stands for them at every legal position.

mod bounds;
mod breaking;
mod family;
mod heap;
mod piece;
mod rays;
mod take;
#[cfg(test)]
mod tests;

pub(crate) use bounds::Bounds;
pub(crate) use breaking::take_and_break;
pub(crate) use family::Family;
pub(crate) use heap::Heap;
pub(crate) use rays::rays;
pub(crate) use take::{Amounts, Window};
