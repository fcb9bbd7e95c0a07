//! Theorems and decision procedures. Only this module can make a [`Proof`].

mod all_but;
mod closed;
mod guy_smith;
mod induction;
mod maximum;
mod periodic;
mod residues;
#[cfg(test)]
mod soundness;
mod subtraction;
mod tame;
#[cfg(test)]
mod theorem_tests;

pub(crate) use induction::{Decision, Failure, compare, decide};
pub(crate) use periodic::{by_table, by_table_within};
pub(crate) use tame::swaps_in_misere_play;

use crate::lang::{Expr, Rules};
use crate::law::{Law, MaximumNim};
use crate::shape::Heap;

/// A proof by a theorem that needs no table. Parameters of `rules` may be symbolic, once [`Rules::bind`] has run.
pub(crate) fn by_shape(rules: &Rules) -> Option<Proof> {
    let heap = Heap::of(rules).filter(|_| !rules.misere)?;
    let proof =
        [closed::range, closed::powers, maximum::prove].iter().find_map(|theorem| theorem(rules, &heap))?;
    Some(Proof { conditions: heap.facts.assumptions(), ..proof })
}

/// A law that holds at every legal position.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    law: Law,
    conditions: Vec<Expr>,
    reason: String,
    argument: Vec<String>,
    /// The recurrence of maximum Nim, and whether the law's own formula is as quick.
    maximum: Option<(MaximumNim, bool)>,
}

impl Proof {
    /// `reason` is a phrase, such as "maximum Nim with the limit n / 2". `argument` is sentences that a
    /// person can follow: the theorem, then each hypothesis and how it was checked.
    fn new(law: Law, reason: String, argument: Vec<String>) -> Proof {
        Proof { law, conditions: Vec::new(), reason, argument, maximum: None }
    }

    pub(crate) fn law(&self) -> &Law {
        &self.law
    }

    /// What the symbolic parameters must satisfy, beyond the rules' own `require`, for the law to hold.
    pub(crate) fn conditions(&self) -> &[Expr] {
        &self.conditions
    }

    pub(crate) fn maximum_nim(&self) -> Option<&(MaximumNim, bool)> {
        self.maximum.as_ref()
    }

    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }

    pub(crate) fn argument(&self) -> &[String] {
        &self.argument
    }
}
