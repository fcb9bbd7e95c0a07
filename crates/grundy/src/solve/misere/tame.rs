//! Tame positions: those from which every position is fickle or firm.

use rustc_hash::FxHashMap;

use super::atoms::{Atoms, Parts};
use grundy_core::{Int, Meter, Mex, Result};

/// The normal value of a tame position. A fickle one has the other of 0 and 1 as its misère value; a firm one, the same.
#[derive(Clone, Debug)]
pub(crate) struct Genus {
    pub(crate) value: Int,
    pub(crate) is_fickle: bool,
}

impl Genus {
    /// The genus of a Nim heap.
    pub(crate) fn swapped(value: Int) -> Genus {
        Genus { is_fickle: value <= 1, value }
    }

    pub(crate) fn misere_value(&self) -> Int {
        &self.value ^ i64::from(self.is_fickle)
    }

    /// The sum of parts, each with its number of copies.
    pub(super) fn sum<'g>(parts: impl IntoIterator<Item = (&'g Genus, &'g Int)>) -> Genus {
        parts.into_iter().fold(Genus::swapped(Int::ZERO), |sum, (part, copies)| Genus {
            value: if copies.is_odd() { sum.value ^ &part.value } else { sum.value },
            is_fickle: sum.is_fickle && part.is_fickle,
        })
    }
}

/// The genus of each position seen, or `None` for one that is not tame.
#[derive(Default)]
pub(super) struct Tameness {
    known: FxHashMap<u32, Option<Genus>>,
    mexes: [Mex; 2],
}

impl Tameness {
    /// The genus of parts from which play is known to end.
    pub(super) fn of_sum(
        &mut self,
        atoms: &mut Atoms,
        parts: &Parts,
        meter: &Meter,
    ) -> Result<Option<Genus>> {
        let (mut stack, mut lease): (Vec<u32>, _) =
            (parts.iter().map(|part| part.0).collect(), meter.lease(0)?);
        while let Some(&atom) = stack.last() {
            if self.known.contains_key(&atom) {
                stack.pop();
                continue;
            }
            let (options, waiting) = (atoms.options(atom, meter)?, stack.len());
            let mut unknown: Vec<u32> = options
                .iter()
                .flatten()
                .map(|part| part.0)
                .filter(|part| !self.known.contains_key(part))
                .collect();
            unknown.sort_unstable();
            unknown.dedup();
            stack.extend(unknown);
            lease.resize(8 * stack.len() as u64)?;
            if stack.len() == waiting {
                let genus = self.of_options(&options);
                self.known.insert(atom, genus);
            }
        }
        Ok(self.known_sum(parts))
    }

    fn known_sum(&self, parts: &Parts) -> Option<Genus> {
        let parts = parts.iter().map(|(atom, copies)| Some((self.known.get(atom)?.as_ref()?, copies)));
        parts.collect::<Option<Vec<_>>>().map(Genus::sum)
    }

    fn of_options(&mut self, options: &[Parts]) -> Option<Genus> {
        for genus in options.iter().map(|parts| self.known_sum(parts)).collect::<Option<Vec<_>>>()? {
            for (mex, value) in self.mexes.iter_mut().zip([&genus.value, &genus.misere_value()]) {
                mex.insert(value.to_u64().unwrap_or(0) as u32);
            }
        }
        let [normal, misere] = self.mexes.each_mut().map(Mex::take);
        let is_fickle = options.is_empty() || (normal <= 1 && normal ^ misere == 1);
        (is_fickle || normal == misere).then(|| Genus { value: normal.into(), is_fickle })
    }
}
