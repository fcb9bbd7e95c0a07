//! How many sums of a family the player to move loses.
//!
//! The family is split into independent groups of variables. `methods` finds how many members of each have each value,
//! and `transform` combines those.

mod groups;
mod lines;
mod listing;
mod methods;
mod period;
mod tally;
#[cfg(test)]
mod tests;
mod transform;
mod values;

use std::sync::Arc;

use indexmap::IndexSet;

use crate::game::Game;
use crate::proof::{Chain, Members};
use groups::Group;
use grundy_core::lang::{Family, MAX_DIGITS};
use grundy_core::{Error, Expr, Int, MILLISECOND, Meter, Numeration, Result, Set, Status, attempt};
use methods::Job;
use tally::{Census, Tally};
use transform::{Basis, Spectrum};
use values::Values;

/// The work of seeing whether some variables are only sorted.
const SORTING: u64 = 300 * MILLISECOND;
/// Where a transform does not serve, up to so many members are taken as one, since each adds tracks to an automaton.
const MAX_COPIES: usize = 6;

pub(crate) struct Question<'q> {
    pub(crate) family: &'q Family,
    pub(crate) times: &'q Int,
    pub(crate) modulus: Option<&'q Int>,
    pub(crate) is_certain: bool,
}

pub(crate) struct Totals {
    pub(crate) losing: Tally,
    pub(crate) winning: Tally,
    pub(crate) status: Status,
    /// A clause for each method that was used, and for each law.
    pub(crate) methods: Vec<String>,
    pub(crate) laws: Vec<String>,
}

struct Counter<'c> {
    values: Values,
    texts: [Arc<str>; 2],
    methods: IndexSet<String>,
    meter: &'c Meter,
}

/// The census of a group or, if its variables are sorted, of one of them.
struct Factor {
    census: Census,
    chain: Option<(Chain, usize)>,
}

impl Counter<'_> {
    fn census(&mut self, group: &Group, only_zero: bool) -> Result<Census> {
        let (census, method) =
            Job { group, only_zero, values: &mut self.values, texts: &self.texts }.census(self.meter)?;
        let names =
            Vec::from_iter(group.variables().into_iter().map(|local| group.rule.locals[local].as_str()));
        self.methods.insert(if names.is_empty() {
            method.to_owned()
        } else {
            format!("{method}, over {}", names.join(", "))
        });
        Ok(census)
    }

    /// The order of a group's variables and the group of one of them, if they are alike.
    fn sorted(&self, group: &Group) -> Result<Option<(Chain, Group)>> {
        if group.variables().len() < 2 || group.of_each(Set::range(0, 0)).is_none() {
            return Ok(None);
        }
        // Only the clauses matter, whatever the rules require.
        let bare =
            grundy_core::Rules { requires: Vec::new(), wins: None, ..(*self.values.instance.rules).clone() };
        let rule = grundy_core::Rule { parts: Vec::new(), ..group.rule.clone() };
        let chain = attempt(self.meter.within(SORTING, |meter| {
            Members::new(&bare, &rule, &Expr::int(0), Numeration::BINARY, meter)?.chain()
        }))?;
        Ok(chain.flatten().and_then(|chain| {
            let one = group.of_each(Set::range(Expr::int(&chain.low), Expr::int(&chain.high)))?;
            Some((chain, one))
        }))
    }

    fn factor(&mut self, group: &Group) -> Result<Factor> {
        let Some((chain, one)) = self.sorted(group)? else {
            return Ok(Factor { census: self.census(group, false)?, chain: None });
        };
        let census = self.census(&one, false)?;
        self.methods.insert(format!(
            "the cycle index, for {} variables",
            if chain.is_strict { "distinct" } else { "sorted" }
        ));
        Ok(Factor { census, chain: Some((chain, group.variables().len())) })
    }

    fn by_transform(&mut self, options: &[Group], question: &Question) -> Result<[Tally; 2]> {
        let (mut products, meter) = (Vec::new(), self.meter);
        for option in options {
            products.push(option.split().iter().map(|group| self.factor(group)).collect::<Result<Vec<_>>>()?);
        }
        let basis =
            Basis::of(products.iter().flatten().flat_map(|factor| factor.census.by_value.keys()), meter)?;
        let spectrum = |Factor { census, chain }: &Factor| {
            let spectrum = Spectrum::new(census, &basis, meter)?;
            let Some((chain, size)) = chain else { return Ok(spectrum) };
            let orders =
                (1..=*size).filter(|_| chain.is_shuffled).fold(Int::ONE, |orders, k| orders * Int::from(k));
            Ok(spectrum.chosen(*size, !chain.is_strict, meter)?.scaled(&orders))
        };
        let joined = |by| move |all: Result<Spectrum>, next: Result<Spectrum>| all?.join(&next?, by, meter);
        let product = |factors: &Vec<Factor>| factors.iter().map(spectrum).reduce(joined(Tally::times));
        let all = products.iter().filter_map(product).reduce(joined(Tally::plus));
        self.methods.insert("a Walsh–Hadamard transform, which combines the values by xor".to_owned());
        all.unwrap_or_else(|| Err(Error::no_answer("the family has no option")))?.power(
            question.times,
            question.modulus,
            meter,
        )
    }

    /// Each option as one group, of which only the members of value 0 are wanted.
    fn at_once(&mut self, options: &[Group]) -> Result<[Tally; 2]> {
        options.iter().try_fold(Default::default(), |[losing, all]: [Tally; 2], option| {
            self.census(option, true).map(|census| [losing.plus(&census.losing()), all.plus(&census.all)])
        })
    }

    /// The losing sums, and all.
    fn count(&mut self, options: &[Group], question: &Question) -> Result<[Tally; 2]> {
        let mut is_divisible = *question.times != 1;
        for option in options {
            is_divisible |= option.split().len() > 1 || self.sorted(option)?.is_some();
        }
        let why = match is_divisible.then(|| self.by_transform(options, question)) {
            Some(Err(error)) if error.is_inconclusive() => error,
            Some(found) => return found,
            None => return self.at_once(options),
        };
        self.methods.clear();
        self.values.cite_only((Status::Computed, 0));
        let is_plain = |group: &Group| {
            let mut is_numeric = group.weight.is_numeric();
            group.rule.for_each_expr(&mut |expr| is_numeric &= expr.is_numeric());
            is_numeric
        };
        match (options, question.times.to_usize()) {
            // What a transform would need is the nearer bound.
            (_, Some(1)) => self
                .at_once(options)
                .map_err(|error| if error.is_inconclusive() && why.help().is_some() { why } else { error }),
            ([only], Some(times @ 2..=MAX_COPIES)) if is_plain(only) => self.at_once(&[only.repeated(times)]),
            _ if why.help().is_some() => Err(why),
            _ => Err(why.with_help("a transform is within reach if the parts' values stay below 4e6")),
        }
    }
}

/// The game is in normal play.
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
    let [losing, all] = counter.count(&options, question)?;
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
