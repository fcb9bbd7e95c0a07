//! What can be said of an expression for all values of its variables.

mod bisect;
mod combination;
mod ending;
mod facts;
mod interval;
mod linear;
mod rise;
mod same;
#[cfg(test)]
mod tests;

pub use bisect::{Goal, find_options};
pub use combination::Combination;
pub use ending::endless_rule;
pub use facts::{Facts, conjuncts, is_condition};
pub use interval::{Context, Interval};
pub use linear::{Linear, normal};
pub use rise::{most_rise, rise};
pub use same::{is_same, shift};
