//! Linear combinations of atoms of any sort.

use std::collections::BTreeMap;

use crate::Int;

/// A constant plus multiples of atoms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Combination<A> {
    /// No coefficient is 0.
    pub terms: BTreeMap<A, Int>,
    pub constant: Int,
}

#[expect(clippy::should_implement_trait, reason = "they read better in a chain with `plus` and `times`")]
impl<A: Ord + Clone> Combination<A> {
    pub fn int(constant: impl Into<Int>) -> Self {
        Combination { terms: BTreeMap::new(), constant: constant.into() }
    }

    pub fn atom(atom: A) -> Self {
        Combination { terms: BTreeMap::from([(atom, Int::ONE)]), constant: Int::ZERO }
    }

    pub fn as_const(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Self {
        self.constant = self.constant + constant.into();
        self
    }

    pub fn add(mut self, other: &Self) -> Self {
        for (atom, coefficient) in &other.terms {
            let sum = self.terms.remove(atom).unwrap_or_default() + coefficient;
            self.terms.extend((!sum.is_zero()).then(|| (atom.clone(), sum)));
        }
        self.plus(&other.constant)
    }

    pub fn sub(self, other: &Self) -> Self {
        self.add(&other.times(-1))
    }

    pub fn times(&self, factor: impl Into<Int>) -> Self {
        let factor = factor.into();
        self.map(|coefficient| coefficient * &factor)
    }

    pub(super) fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        let terms = self.terms.iter().map(|(atom, coefficient)| (atom.clone(), change(coefficient)));
        let terms = terms.filter(|term| !term.1.is_zero()).collect();
        Combination { terms, constant: change(&self.constant) }
    }

    /// The coefficient of `atom`, and the rest.
    pub fn without(&self, atom: &A) -> (Int, Self) {
        let mut rest = self.clone();
        (rest.terms.remove(atom).unwrap_or_default(), rest)
    }
}
