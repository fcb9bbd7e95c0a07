//! The Guy–Smith theorem: in a take-and-break game, a long enough repeat goes on for ever.

use super::Criterion;
use crate::proof::Proof;
use grundy_core::{Meter, Period, Result, Rules};
use grundy_kernels::shape::{Reach, take_and_break};
use grundy_kernels::table::Values;

pub(super) fn criterion(rules: &Rules, meter: &Meter) -> Result<Option<Criterion>> {
    let game = take_and_break(rules, meter).and_then(|game| Some((game.reach()?, game.code())));
    Ok(game.map(|(reach, code)| Criterion {
        tables: reach.parts * (reach.floor + 1) + reach.taken..usize::MAX,
        prove: Box::new(move |values, meter| prove(reach, code.as_deref(), values, meter)),
    }))
}

fn prove(reach: Reach, code: Option<&str>, values: &Values, meter: &Meter) -> Result<Option<Proof>> {
    let Some(found) = reach.proved_period(values, meter)? else { return Ok(None) };
    let Reach { taken: t, parts: k, floor } = reach;
    let (p, start, last) = (found.period, found.preperiod.max(floor), found.needs - 1);
    let kind = match code {
        Some(code) => format!("the rules are those of the code {code}"),
        None => format!("no limit on the size of a heap or a part is above {floor}"),
    };
    let mut argument = vec![
            "Let each move take at most t tokens and leave the rest in at most k heaps, split in every way, and let \
             n0 be at least 1 and at least every limit on sizes. If g(n + p) = g(n) for all n from n0 on with \
             n + p < k (n0 + p) + t, then that holds for all n from n0 on."
                .to_owned(),
            format!("Here t = {t} and k = {k}, and {kind}."),
            format!("In the computed table, g(n + {p}) = g(n) for every n from n0 = {start} to {}.", last.saturating_sub(p)),
        ];
    if found.preperiod < start {
        argument.push(format!("The table also shows it from {} on.", found.preperiod));
    }
    let reason = format!("the Guy–Smith theorem, on the values up to {last}");
    Ok(Some(Proof::new(Period::least(|n| values.get(n), start, p, 0), reason, argument)))
}
