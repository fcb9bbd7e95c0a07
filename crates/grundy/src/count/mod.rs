//! How many sums of a family the player to move loses.
//!
//! The family is split into independent groups of variables. `methods` finds how many members of each have each value,
//! and `transform` combines those.

mod counter;
mod elements;
mod groups;
mod lines;
mod listing;
mod methods;
mod misere;
mod period;
mod tally;
#[cfg(test)]
mod tests;
mod transform;
mod values;

pub(crate) use counter::Question;

use indexmap::IndexSet;

use crate::game::Game;
use counter::Counter;
use groups::Group;
use grundy_core::lang::{Family, MAX_DIGITS};
use grundy_core::{Expr, Int, Meter, Result, Status};
use tally::Tally;
use values::Values;

pub(crate) struct Totals {
    pub(crate) losing: Tally,
    pub(crate) winning: Tally,
    pub(crate) status: Status,
    /// A clause for each method that was used, and for each law.
    pub(crate) methods: Vec<String>,
    pub(crate) laws: Vec<String>,
}

pub(crate) fn count(game: &Game, question: &Question, meter: &Meter) -> Result<Totals> {
    let (values, Family { rules, text, weight }) =
        (Values::new(game, question.is_certain, meter)?, question.family);
    let weight = weight.clone().unwrap_or_else(|| Expr::int(0).into());
    let group = |rule| Group {
        rule: game.rules.bind_rule(rule, &values.instance.arguments, meter),
        weight: game.rules.bind_formula(&weight, &values.instance.arguments, meter).expr,
    };
    let options = Vec::from_iter(rules.iter().map(group));
    let mut counter =
        Counter { values, texts: [text.clone(), weight.text.clone()], methods: IndexSet::new(), meter };
    let options = counter.with_turns(options);
    let [losing, all] = match game.rules.misere {
        true => misere::count(&mut counter, game, &options, question)?,
        false => counter.count(&options, question)?,
    };
    let reduced = |tally: Tally| {
        tally.map(|number| question.modulus.map_or(number.clone(), |modulus| number.mod_floor(modulus)))
    };
    let (winning, losing) = (reduced(all.minus(&losing)), reduced(losing));
    let limit = Int::small(10).pow(MAX_DIGITS as u32);
    if [&losing, &winning].iter().any(|tally| tally.count >= limit || tally.sum.abs() >= limit) {
        return Err(transform::too_long());
    }
    let Counter { values: Values { status, reasons, .. }, methods, .. } = counter;
    Ok(Totals {
        losing,
        winning,
        status,
        methods: methods.into_iter().collect(),
        laws: reasons.into_iter().collect(),
    })
}
