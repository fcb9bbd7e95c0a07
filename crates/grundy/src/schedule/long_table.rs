//! The look for a proved law that could fill a long table.
//!
//! Nobody asked for the law, and most long tables have none. So no method is tried unless it is cheap beside the rest
//! of the table, and no conjecture is tested, since none could be used.

use std::ops::RangeInclusive;

use super::{LONG, PERIOD, ROUND, SHORT, SHORT_VALUES, THEOREM};
use crate::discover::Rounds;
use crate::discover::Size::{self, Medium, Small};
use crate::pattern::Effort::{self, Deep, Linear, Quick};
use crate::proof::{self, Proof};
use grundy_core::budget::MILLISECOND as MS;
use grundy_core::{Meter, Result, attempt, excuse};
use grundy_kernels::table::Dense;

/// The look may spend one part in this many of the work that it could save.
const SHARE: f64 = 50.0;
/// The least work of a cell that comes from a formula, which no finder can save.
const FORMULA_WORK: f64 = 30.0;
/// The look grows the table to one part in this many at most, so that its passes over the values cost next to nothing.
const START: usize = 16;
/// A kernel learns what the rest will take from a start of 2^k heaps, for these k, unless this work ends it sooner.
const LEARNING: (RangeInclusive<u32>, u64) = (6..=17, 10 * MS);

enum Look {
    Shape,
    /// A periodicity theorem, on the table itself, which it grows by at most this work.
    Period(u64),
    Finders(Effort, Size),
}

/// Each with the least share that is worth its start: about what it takes when it finds a law.
#[rustfmt::skip]
static LOOKS: &[(&str, u64, Look)] = &[
    (THEOREM.name,                   2 * MS,   Look::Shape),
    (PERIOD,                         4 * MS,   Look::Period(SHORT)),
    (SHORT_VALUES.name,              40 * MS,  Look::Finders(Quick, Small)),
    (PERIOD,                         40 * MS,  Look::Period(LONG)),
    ("periods and recurrences",      200 * MS, Look::Finders(Linear, Medium)),
    ("long formulas for the values", 500 * MS, Look::Finders(Deep, Medium)),
    (PERIOD,                         500 * MS, Look::Period(u64::MAX)),
];

/// A proved law of the values of `table`, which is to have `cells` of them. The table may grow meanwhile.
pub(crate) fn law_to_fill(table: &mut Dense, cells: usize, meter: &Meter) -> Result<Option<Proof>> {
    let (mut rest, mut rounds, mut lost) = (estimate(table, cells, meter)?, None, 0);
    for (name, least, look) in LOOKS {
        let unsaved = if let Look::Finders(..) = look { FORMULA_WORK * cells as f64 } else { 0.0 };
        let share = (((rest - unsaved) / SHARE) as u64).saturating_sub(lost);
        if share < *least {
            continue;
        }
        let before = meter.spent();
        let found = match *look {
            Look::Shape => Ok(proof::by_shape(&table.rules, meter)),
            Look::Period(work) => {
                let prove = |meter: &Meter| proof::by_table_within(table, cells / START, meter);
                meter.toward(cells as u64, |meter| meter.within(work, prove))
            }
            Look::Finders(effort, size) => {
                let rounds =
                    rounds.get_or_insert_with(|| Rounds::new(table.rules.clone(), Vec::new(), meter));
                // Their tables have cells that this one may lack.
                let found = excuse(meter.within(share.min(ROUND), |meter| rounds.proof(effort, size, meter)));
                lost += meter.spent() - before;
                found.map(Option::flatten)
            }
        };
        meter.attempted(name, meter.spent() - before, || match &found {
            Ok(Some(_)) => "it proves the values".to_owned(),
            Ok(None) => "no proved law".to_owned(),
            Err(error) => error.message().to_owned(),
        });
        if let Some(Some(proof)) = attempt(found)? {
            return Ok(Some(proof));
        }
        // A kernel that was cut short has forgotten what it learnt, and fears too much again.
        if let Look::Period(_) = look {
            rest = rest.min(table.cost(cells as f64, meter)?);
        }
    }
    Ok(None)
}

/// The work of the table. A kernel for one heap may fear a thousand times too much, until it has seen a start.
fn estimate(table: &mut Dense, cells: usize, meter: &Meter) -> Result<f64> {
    let (feared, before) = (table.cost(cells as f64, meter)?, meter.spent());
    if table.rules.arity() > 1 || feared / SHARE < LOOKS[0].1 as f64 {
        return Ok(feared);
    }
    let is_due = |&len: &usize| len < cells / START && meter.spent() - before < LEARNING.1;
    LEARNING.0.map(|k| 1 << k).take_while(is_due).try_for_each(|len| table.extend(len, meter))?;
    table.cost(cells as f64, meter)
}
