//! From tables to a law that has stood its trial: for one setting of the parameters, or for a family of them.
//!
//! `schedule` decides which of these run, and in what order.

mod family;
mod lift;
mod rounds;
mod settings;
mod stretched;
mod trial;
mod user;

pub(crate) use family::Families;
pub(crate) use rounds::{Rounds, Size};
pub(crate) use settings::{SMALL, Setting};
pub(crate) use trial::{Cause, Fault, Finding, Verdict, spot_check};
pub(crate) use {lift::with_large_numbers, user::try_formula};
