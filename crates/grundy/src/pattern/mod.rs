//! From a table to candidate laws, one file or folder for each finder, and the attack on a candidate.
//!
//! The finders know no game. They see [`Sheet`]s of values, and only `steps` also reads the rules.

pub(crate) mod attack;
mod beatty;
mod build;
mod claim;
mod digits;
mod early;
pub(crate) mod hunt;
mod lattice;
mod periods;
mod ratio;
mod sheet;
mod simplify;
pub(crate) mod steps;
pub(crate) mod stretches;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
mod word;

pub(crate) use claim::{Claim, all_hold, excuse};
pub(crate) use periods::shorten;
pub(crate) use sheet::Sheet;
pub(crate) use simplify::{polish, simplify};
pub(crate) use survey::Survey;

use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::lang::{Binary, Expr, Node};
use crate::law::Law;

/// Which finders run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Those that take time in proportion to the table, and so suit a long one.
    Linear,
    /// Those, and a search of the short expressions.
    Quick,
    /// Those, and a search of about a second.
    Deep,
}

/// What a law is to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Values,
    Outcomes,
}

/// The period of a line of values, if they have one.
pub(crate) fn period(sheet: &Sheet, meter: &Meter) -> Result<Option<Law>> {
    Ok(if sheet.arity() == 1 { periods::find(sheet, meter)?.map(Law::Periodic) } else { None })
}

/// Formulas that fit all the sheets, the shortest first. There is a sheet for each setting of the parameters.
pub(crate) fn propose(sheets: &[Sheet], aim: Aim, effort: Effort, meter: &Meter) -> Result<Vec<Law>> {
    let outcomes: Vec<Sheet> = sheets.iter().filter(|_| aim == Aim::Outcomes).map(Sheet::outcomes).collect();
    let sheets = if aim == Aim::Outcomes { &outcomes } else { sheets };
    let (mut found, mut hints) = (Vec::new(), Vec::new());
    attempt(meter.within(400 * MILLISECOND, |meter| special(sheets, aim, &mut found, &mut hints, meter)))?;
    let is_needed =
        effort == Effort::Quick || found.is_empty() && (effort == Effort::Deep || !hints.is_empty());
    if is_needed {
        let (effort, work) = if effort == Effort::Deep {
            (effort, 1500 * MILLISECOND)
        } else {
            (Effort::Quick, 200 * MILLISECOND)
        };
        found.extend(
            attempt(meter.within(work, |meter| terms::find(sheets, effort, &hints, meter)))?.flatten(),
        );
    }
    let tidy = if aim == Aim::Outcomes { simplify::as_condition } else { polish };
    let mut found: Vec<Expr> = found.iter().map(tidy).collect();
    // `x >> ctz(x)` is short, but says less to a reader than the recurrence that it sums up.
    let is_shift = |node: &Node| matches!(node, Node::Binary(Binary::Shr, ..));
    found.sort_by_cached_key(|expr| build::length(expr) + 4 * usize::from(expr.any(&is_shift)));
    found.dedup();
    Ok(found
        .into_iter()
        .map(|expr| if aim == Aim::Outcomes { Law::Outcome(expr.into()) } else { Law::values(expr) })
        .collect())
}

/// Runs the finders that each know one form. What fits only a part of the sheets goes to `hints`.
fn special(
    sheets: &[Sheet],
    aim: Aim,
    found: &mut Vec<Expr>,
    hints: &mut Vec<Expr>,
    meter: &Meter,
) -> Result<()> {
    if aim == Aim::Outcomes && sheets[0].closed == [false, false] {
        meter.tick(100 * sheets[0].len() as u64)?;
        for expr in beatty::find(sheets, meter)?.into_iter().chain(ratio::find(&sheets[0])) {
            match early::mend(&expr, sheets, meter)? {
                Some(mended) => found.push(mended),
                None => hints.push(expr),
            }
        }
    }
    match sheets {
        [line] if line.arity() == 1 => {
            if aim == Aim::Outcomes
                && let Some(period) = periods::find(line, meter)?
            {
                found.extend(shorten(&period, meter)?.formula().map(|formula| formula.expr));
            }
            found.extend(digits::find(line, meter)?);
        }
        [sheet] => found.extend(lattice::find(sheet, meter)?),
        _ => {}
    }
    Ok(())
}
