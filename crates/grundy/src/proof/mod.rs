//! Theorems and decision procedures. Only this module can make a [`Proof`].

use crate::lang::Expr;
use crate::law::Law;

/// A law that holds at every legal position.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    law: Law,
    conditions: Vec<Expr>,
    reason: String,
    argument: Vec<String>,
}

impl Proof {
    /// `reason` is a phrase, such as "maximum Nim with the limit n / 2". `argument` is sentences that a
    /// person can follow: the theorem, then each hypothesis and how it was checked.
    fn new(law: Law, reason: String, argument: Vec<String>) -> Proof {
        Proof { law, conditions: Vec::new(), reason, argument }
    }

    pub(crate) fn law(&self) -> &Law {
        &self.law
    }

    /// What the symbolic parameters must satisfy, beyond the rules' own `require`, for the law to hold.
    pub(crate) fn conditions(&self) -> &[Expr] {
        &self.conditions
    }

    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }

    pub(crate) fn argument(&self) -> &[String] {
        &self.argument
    }
}
