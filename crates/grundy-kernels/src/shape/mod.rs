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
mod take_and_break;
#[cfg(test)]
mod tests;

pub use bounds::Bounds;
pub use breaking::take_and_break;
pub use family::Family;
pub use heap::Heap;
pub(crate) use rays::{Ray, rays};
pub use take::{Amounts, Window};
pub use take_and_break::{Move, Reach, TakeAndBreak};

/// Those of `all` that no other one covers.
fn maximal<T: Copy + PartialEq>(all: &[T], covers: fn(&T, &T) -> bool) -> impl Iterator<Item = T> {
    all.iter().copied().filter(move |one| !all.iter().any(|other| other != one && covers(other, one)))
}
