//! What kind of rule this is, by meaning and not by spelling.
//!
//! A shape is recognised only if the rules can never fail, so it stands for them at every legal position.

mod bounds;
mod breaking;
mod divisors;
mod family;
mod heap;
mod piece;
mod rays;
mod take;
mod take_and_break;
#[cfg(test)]
mod tests;

pub use bounds::Bounds;
pub use breaking::take_and_break;
pub use divisors::sees_only_exponents;
pub use family::Family;
pub use heap::Heap;
pub(crate) use rays::{Ray, rays};
pub use take::{Amounts, Window};
pub use take_and_break::{Move, Reach, TakeAndBreak};

/// Moves of one sort: those that the rules have wherever they fit, and those that they have only in part.
struct Found<T> {
    whole: Vec<T>,
    partial: Vec<T>,
}

impl<T: Copy + PartialEq> Found<T> {
    /// The whole ones that no other covers, if every partial one is covered. They are then all the moves.
    fn maximal(&self, covers: fn(&T, &T) -> bool) -> Option<impl Iterator<Item = T>> {
        let is_needed = move |one: &T| !self.whole.iter().any(|other| other != one && covers(other, one));
        let is_exact = self.partial.iter().all(|part| self.whole.iter().any(|one| covers(one, part)));
        is_exact.then(|| self.whole.iter().copied().filter(is_needed))
    }
}
