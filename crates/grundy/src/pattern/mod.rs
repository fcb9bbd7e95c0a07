//! From a table to candidate laws, one file or folder for each finder, and the attack on a candidate.
//!
//! The finders know no game. They see [`Table`]s of values, with the bases that the rules mention, and only `steps`
//! reads the rules themselves.

pub(crate) mod attack;
mod automaton;
mod beatty;
mod build;
mod digits;
mod early;
mod lattice;
mod lines;
pub(crate) mod losers;
mod periods;
mod product;
mod ratio;
mod sample;
mod simplify;
mod states;
pub(crate) mod steps;
pub(crate) mod stretches;
mod table;
mod tabulator;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use lattice::axes;
pub(crate) use periods::shorten;
pub(crate) use sample::Sample;
pub(crate) use simplify::{polish, simplify};
pub(crate) use table::{Table, integer};
pub(crate) use tabulator::Tabulator;

use grundy_core::{Binary, Expr, Law, MILLISECOND, Meter, Node, Result, attempt};

/// Offers formulas for tables of values, or of outcomes as 0 and 1. There is a table for each setting of the
/// parameters. A formula may be wrong: one with a few early exceptions is mended, and any other is only a hint.
type Finder = fn(&[Table], Aim, &Meter) -> Result<Vec<Expr>>;

/// The finders that each know one form, and take time in proportion to the table.
const FINDERS: &[Finder] =
    &[beatty::find, ratio::find, periods::of_outcomes, digits::find, lattice::find, states::find];

/// The work of all [`FINDERS`] together: a few passes each over the longest table.
const LINEAR_WORK: u64 = 400 * MILLISECOND;
/// The work of a quick and of a deep search of the expressions: about twice what their limits on terms take.
const QUICK_WORK: u64 = 200 * MILLISECOND;
const DEEP_WORK: u64 = 1500 * MILLISECOND;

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
pub(crate) fn period(table: &Table, meter: &Meter) -> Result<Option<Law>> {
    Ok(if table.arity() == 1 { periods::find(table, meter)?.map(Law::from) } else { None })
}

/// Laws that fit a sample, for the prover alone: lines of losing positions, and then automata.
pub(crate) fn decidable<'s>(sample: &'s Sample, meter: &'s Meter) -> impl Iterator<Item = Result<Law>> + 's {
    let lines = attempt(meter.within(LINEAR_WORK, |meter| lines::find(sample, meter))).map(Option::flatten);
    let lines = lines.map(|found| found.map(|wins| Law::outcomes(simplify::as_condition(&wins))));
    lines.transpose().into_iter().chain(automaton::propose(sample, meter))
}

/// A formula that fits the table, of operators that automata can express. It may be longer than the shortest.
pub(crate) fn decidable_formula(table: &Table, aim: Aim, meter: &Meter) -> Result<Option<Law>> {
    let tables = [if aim == Aim::Outcomes { table.outcomes() } else { table.clone() }];
    let search = |meter: &Meter| {
        terms::find(&tables, Effort::Deep, true, &[], meter)?
            .map_or(Ok(None), |expr| early::mend(&expr, &tables, meter))
    };
    let found = attempt(meter.within(DEEP_WORK / 2, search))?.flatten();
    Ok(found.map(|expr| {
        if aim == Aim::Outcomes {
            Law::outcomes(simplify::as_condition(&expr))
        } else {
            Law::values(polish(&expr))
        }
    }))
}

/// Formulas that fit all the tables, the shortest first. There is a table for each setting of the parameters.
pub(crate) fn propose(tables: &[Table], aim: Aim, effort: Effort, meter: &Meter) -> Result<Vec<Law>> {
    let outcomes: Vec<Table> = tables.iter().filter(|_| aim == Aim::Outcomes).map(Table::outcomes).collect();
    let tables = if aim == Aim::Outcomes { &outcomes } else { tables };
    let (mut found, mut hints) = (Vec::new(), Vec::new());
    attempt(meter.within(LINEAR_WORK, |meter| {
        for finder in FINDERS {
            for expr in finder(tables, aim, meter)? {
                match early::mend(&expr, tables, meter)? {
                    Some(mended) => found.push(mended),
                    None => hints.push(expr),
                }
            }
        }
        // Its factors are searched for, but only in a table that is a product.
        product::find(tables, aim, meter).map(|product| found.extend(product))
    }))?;
    let is_needed =
        effort == Effort::Quick || found.is_empty() && (effort == Effort::Deep || !hints.is_empty());
    if is_needed {
        let (effort, work) =
            if effort == Effort::Deep { (effort, DEEP_WORK) } else { (Effort::Quick, QUICK_WORK) };
        let search = |meter: &Meter| {
            terms::find(tables, effort, false, &hints, meter)?
                .map_or(Ok(None), |expr| early::mend(&expr, tables, meter))
        };
        found.extend(attempt(meter.within(work, search))?.flatten());
    }
    let tidy = if aim == Aim::Outcomes { simplify::as_condition } else { polish };
    let mut found: Vec<Expr> = found.iter().map(tidy).collect();
    // `x >> ctz(x)` is short, but says less to a reader than the recurrence that it sums up.
    let is_shift = |node: &Node| matches!(node, Node::Binary(Binary::Shr, ..));
    found.sort_by_cached_key(|expr| build::length(expr) + 4 * usize::from(expr.any(&is_shift)));
    found.dedup();
    Ok(found.into_iter().map(if aim == Aim::Outcomes { Law::outcomes } else { Law::values }).collect())
}
