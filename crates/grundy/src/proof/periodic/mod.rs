//! Theorems by which a long enough repeat in a table goes on for ever.

mod all_but;
mod guy_smith;
mod residues;
mod subtraction;

use std::ops::Range;

use super::Proof;
use grundy_core::{Meter, Result, Rules};
use grundy_kernels::table::{Dense, Values};

/// No table could reach a larger amount, and sums of such amounts cannot overflow.
const MAX_AMOUNT: usize = 1 << if usize::BITS > 32 { 40 } else { 28 };
/// The first table, which takes no longer than setting it up.
const FIRST_TABLE: usize = 64;
/// A table doubles up to this length, and then grows by quarters.
const LONG_TABLE: usize = 1 << 14;

/// A periodicity theorem whose hypotheses the rules meet.
pub(super) struct Criterion {
    /// No shorter table can prove anything, and no longer one is worth computing for it.
    pub(super) tables: Range<usize>,
    pub(super) prove: Box<Prove>,
}

/// A proof, if the values of the first heaps repeat for long enough.
type Prove = dyn Fn(&Values, &Meter) -> Result<Option<Proof>>;

type Recogniser = fn(&Rules, &Meter) -> Result<Option<Criterion>>;

const THEOREMS: &[Recogniser] =
    &[subtraction::criterion, guy_smith::criterion, all_but::criterion, residues::criterion];

/// The theorems that fit the rules.
pub(super) fn criteria(rules: &Rules, meter: &Meter) -> Result<Vec<Criterion>> {
    // The cell of an illegal heap holds nothing that a theorem could compare.
    if rules.arity() != 1 || !rules.requires.is_empty() {
        return Ok(Vec::new());
    }
    THEOREMS.iter().filter_map(|recognise| recognise(rules, meter).transpose()).collect()
}

/// Grows `table` until a theorem proves its period. `None`, at once, if no theorem fits the rules,
/// and after a short table if only the theorem on remainders does.
/// It gives up if the next step would not fit the meter's work or memory; the table can then go on later.
pub(crate) fn by_table(table: &mut Dense, meter: &Meter) -> Result<Option<Proof>> {
    by_table_within(table, usize::MAX, meter)
}

/// Like [`by_table`], but gives `None` once the table has `most` values.
pub(crate) fn by_table_within(table: &mut Dense, most: usize, meter: &Meter) -> Result<Option<Proof>> {
    let mut criteria = criteria(&table.rules, meter)?;
    let mut len = table.values.len().max(FIRST_TABLE);
    while let Some(least) = criteria.iter().map(|criterion| criterion.tables.start).min() {
        len = len.max(least);
        if len >= most {
            break;
        }
        if table.cost(len as f64, meter)? > meter.remaining() as f64 {
            let reached = table.values.len();
            return Err(crate::Error::no_answer(format!("no period is proved by the first {reached} heaps")));
        }
        table.extend(len, meter)?;
        for criterion in &criteria {
            if let Some(proof) = (criterion.prove)(&table.values, meter)? {
                return Ok(Some(proof));
            }
        }
        criteria.retain(|criterion| len < criterion.tables.end);
        // Small steps waste little of a long table's work, and the checks still add up to a few passes.
        len += if len < LONG_TABLE { len } else { len / 4 };
    }
    Ok(None)
}
