//! Linear terms.

use std::collections::BTreeMap;

use super::Track;
use grundy_core::Int;

/// A constant plus multiples of tracks.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// No coefficient is 0.
    pub(super) terms: BTreeMap<Track, Int>,
    pub(super) constant: Int,
}

impl Sum {
    pub fn int(constant: impl Into<Int>) -> Sum {
        Sum { terms: BTreeMap::new(), constant: constant.into() }
    }

    pub fn track(track: Track) -> Sum {
        Sum { terms: [(track, Int::ONE)].into(), constant: Int::ZERO }
    }

    pub fn as_const(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        let (&track, coefficient) = self.terms.first_key_value()?;
        (self.terms.len() == 1 && *coefficient == 1 && self.constant.is_zero()).then_some(track)
    }

    pub fn plus(&self, other: &Sum) -> Sum {
        let mut terms = self.terms.clone();
        for (&track, coefficient) in &other.terms {
            let total = terms.entry(track).or_default();
            *total = &*total + coefficient;
        }
        terms.retain(|_, coefficient| !coefficient.is_zero());
        Sum { terms, constant: &self.constant + &other.constant }
    }

    pub fn minus(&self, other: &Sum) -> Sum {
        self.plus(&other.times(-1))
    }

    pub fn offset(&self, by: impl Into<Int>) -> Sum {
        self.plus(&Sum::int(by))
    }

    pub fn times(&self, factor: impl Into<Int>) -> Sum {
        let factor = factor.into();
        let terms = self.terms.iter().filter(|_| !factor.is_zero()).map(|(&track, a)| (track, a * &factor));
        Sum { terms: terms.collect(), constant: &self.constant * &factor }
    }
}
