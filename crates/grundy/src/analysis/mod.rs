//! What can be said of an expression for all values of its variables.

mod bisect;
mod ending;
mod facts;
mod interval;
mod linear;
mod rise;
mod same;
#[cfg(test)]
mod tests;

pub(crate) use bisect::{Goal, find_options};
pub(crate) use ending::endless_rule;
pub(crate) use facts::{Facts, conjuncts};
pub(crate) use interval::{Context, Interval};
pub(crate) use linear::{Linear, normal};
pub(crate) use rise::{most_rise, rise};
pub(crate) use same::{is_same, shift};
