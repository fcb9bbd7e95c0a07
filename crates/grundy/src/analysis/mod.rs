//! What can be said of an expression for all values of its variables.

mod ending;
mod facts;
mod interval;
mod linear;
mod rise;
#[cfg(test)]
mod tests;

pub(crate) use ending::endless_rule;
pub(crate) use facts::{Facts, conjuncts};
pub(crate) use interval::{Context, Interval};
pub(crate) use linear::{Linear, normal};
pub(crate) use rise::rise;
