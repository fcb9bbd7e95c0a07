//! Theorems and decision procedures. Only this module can make a [`Proof`], or a [`Verified`] quotient.

mod closed;
mod induction;
mod maximum;
mod misere;
mod periodic;
mod product;
mod quotient;
mod runs;
#[cfg(test)]
mod soundness;
mod sum;
mod tame;
#[cfg(test)]
mod theorem_tests;
pub(crate) mod ties;

pub(crate) use induction::{
    Axis, Chain, Decision, Failure, Members, MoveTest, Wanted, by_periods, can_express, compare, decide,
    option_with, steps_of_lines, systems_for,
};
pub(crate) use misere::in_normal_play;
pub(crate) use periodic::{by_table, by_table_within};
pub(crate) use product::Factors;
pub(crate) use quotient::{Series, Verified};
pub(crate) use runs::{Prefix, ends_of_run};
pub(crate) use sum::Summands;
pub(crate) use tame::swaps_in_misere_play;

use grundy_core::analysis::Facts;
use grundy_core::{Expr, Formula, Law, Meter, Rules};
use grundy_kernels::shape::Heap;

type Theorem = fn(&Rules, &Heap, &Meter) -> Option<Proof>;

/// The theorems that need no table. Each checks its hypotheses on the shape of the rules.
const THEOREMS: &[Theorem] = &[closed::range, closed::powers, maximum::prove];

/// A proof by one of them. Parameters of `rules` may be symbolic, once [`Rules::bind`] has run.
pub(crate) fn by_shape(rules: &Rules, meter: &Meter) -> Option<Proof> {
    let heap = Heap::of(rules, meter)?;
    let proof = THEOREMS.iter().find_map(|theorem| theorem(rules, &heap, meter))?;
    Some(Proof { conditions: heap.facts.assumptions(), ..proof })
}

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
    fn new(law: impl Into<Law>, reason: String, argument: Vec<String>) -> Proof {
        Proof { law: law.into(), conditions: Vec::new(), reason, argument }
    }

    pub(crate) fn law(&self) -> &Law {
        &self.law
    }

    /// What the symbolic parameters must satisfy, beyond the rules' own `require`, for the law to hold.
    pub(crate) fn conditions(&self) -> &[Expr] {
        &self.conditions
    }

    /// The same proof for another way to write the law, if that is sure to be the same function. This is the only
    /// way in which a formula changes once it is proved.
    pub(crate) fn restated(&self, rules: &Rules, formula: &Formula, meter: &Meter) -> Option<Proof> {
        // A call of `g` may pass through positions that are not legal.
        let requires = rules.requires.iter().filter(|require| require.is_fixed() || !formula.is_recursive());
        let facts = Facts::new(meter).given_all(requires.chain(&self.conditions));
        Some(Proof { law: self.law.restated(formula, &facts, meter)?, ..self.clone() })
    }

    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }

    pub(crate) fn argument(&self) -> &[String] {
        &self.argument
    }
}
