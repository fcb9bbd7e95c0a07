//! What a user's own formula is tried against.

use std::sync::Arc;

use super::rounds::{Size, Tables};
use super::settings::{Region, tabulate};
use super::trial::{PROVER_WORK, Prover, Trial, Verdict};
use crate::proof::Proof;
use grundy_core::{Error, Law, MILLISECOND, Meter, Result, Rules, attempt};

/// There is only one candidate, so it gets three times the tables and the attacks that a finder's does.
const TABLES_WORK: u64 = 300 * MILLISECOND;
const ATTACK_WORK: u64 = 300 * MILLISECOND;
const SETTING_ATTACK_WORK: u64 = 40 * MILLISECOND;

/// Tries a law for rules whose given parameters are bound. `theorem` is what is already proved of them.
pub(crate) fn try_formula(
    rules: &Arc<Rules>,
    law: &Law,
    theorem: Option<&Proof>,
    meter: &Meter,
) -> Result<Verdict> {
    let (prover, region) = (&mut Prover::new(PROVER_WORK), Region::whole(Vec::new()));
    let (mut tables, is_general) = (Tables::new(rules.clone(), meter), !rules.symbolic().is_empty());
    let mut trial = Trial { theorem, ..Trial::new(rules, Vec::new(), prover, ATTACK_WORK) };
    if is_general {
        let drawn = [region.draw(rules, 1..9, 40, meter)?, region.draw(rules, 9..69, 30, meter)?].concat();
        trial.settings = tabulate(rules, drawn, 40, TABLES_WORK, meter)?;
        (trial.region, trial.attack) = (Some(&region), SETTING_ATTACK_WORK);
    } else {
        // The small table comes first, so that a counterexample is small in every number.
        for size in [Size::Small, Size::Medium] {
            trial.settings.extend(attempt(tables.setting(size, meter))?);
        }
    }
    let is_untabled = trial.settings.is_empty();
    let longer =
        &mut |meter: &Meter| if is_general { Ok(None) } else { attempt(tables.setting(Size::Large, meter)) };
    match (Trial { longer: Some(longer), ..trial }).run(law, Vec::new(), meter)? {
        Verdict::Stands { .. } if is_untabled => {
            Err(Error::no_answer("even a small table takes too much work"))
        }
        // Many rules fail for some values of their parameters, and are not meant for those.
        Verdict::Stands { fault: Some(error), .. } if !is_general => Err(error),
        verdict => Ok(verdict),
    }
}
