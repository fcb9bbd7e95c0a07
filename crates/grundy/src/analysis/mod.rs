//! What can be said of an expression for all values of its variables.

mod ending;
mod interval;

pub(crate) use ending::endless_rule;
pub(crate) use interval::Interval;
