//! Grundy values from the definition: the shape of a rule, searches, the kernels that fill tables, and misère quotients.
//!
//! This is a part of the crate `grundy`, and has no stable interface of its own.
#![allow(missing_docs, reason = "what `grundy` makes public is documented; the rest is public only to it")]

pub mod quotient;
pub mod search;
pub mod shape;
pub mod table;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
