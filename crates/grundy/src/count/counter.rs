//! A family in normal play: its groups, their censuses, and the transform that combines them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::groups::Group;
use super::methods::{self, Job, Method, QUICK, SCHEDULE};
use super::tally::{Census, Tally};
use super::transform::{Basis, Spectrum};
use super::values::Values;
use crate::proof::{Chain, Members};
use grundy_core::lang::Family;
use grundy_core::{
    Error, Expr, GO_ON, Int, MILLISECOND, Meter, Numeration, Result, STOP, Scope, Set, Status, attempt,
};

/// The work of seeing whether some variables are only sorted.
const SORTING: u64 = 300 * MILLISECOND;
/// The work of seeing that a family has no turn.
const FIRST_TURN: u64 = 20 * MILLISECOND;
/// Where a transform does not serve, up to so many members are taken as one, since each adds tracks to an automaton.
pub(super) const MAX_COPIES: usize = 6;

pub(crate) struct Question<'q> {
    pub(crate) family: &'q Family,
    pub(crate) times: &'q Int,
    pub(crate) modulus: Option<&'q Int>,
    pub(crate) is_certain: bool,
}

pub(super) struct Counter<'c> {
    pub(super) values: Values,
    pub(super) texts: [Arc<str>; 2],
    pub(super) methods: IndexSet<String>,
    pub(super) meter: &'c Meter,
}

/// A group or, if its variables are sorted, one of them, with their order and their number.
pub(super) struct Factor {
    pub(super) group: Group,
    pub(super) chain: Option<(Chain, usize)>,
}

/// The spectrum of each factor, and how many places each entry stands for if that is not one.
pub(super) type Spectra = (Vec<Spectrum>, Vec<Int>);

impl Counter<'_> {
    fn census(&mut self, group: &Group, only_zero: bool, methods: &[Method]) -> Result<Census> {
        let mut job = Job::new(group, only_zero, &mut self.values, &self.texts, self.meter);
        let (mut census, method) = job.census(methods, self.meter)?;
        if self.values.only_fickle {
            census.by_value.retain(|value, _| *value <= 1);
            census.all = census.by_value.values().fold(Tally::default(), |all, own| all.plus(own));
        }
        self.used(method, group);
        Ok(census)
    }

    pub(super) fn used(&mut self, method: &str, group: &Group) {
        let names =
            Vec::from_iter(group.variables().into_iter().map(|local| group.rule.locals[local].as_str()));
        self.methods.insert(if names.is_empty() {
            method.to_owned()
        } else {
            format!("{method}, over {}", names.join(", "))
        });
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
        let decide =
            |meter: &Meter| Members::new(&bare, &rule, &Expr::int(0), Numeration::BINARY, meter)?.chain();
        let chain = match group.plain_chain() {
            None => attempt(self.meter.within(SORTING, decide))?.flatten(),
            plain => plain,
        };
        Ok(chain.and_then(|chain| {
            let one = group.of_each(Set::range(Expr::int(&chain.low), Expr::int(&chain.high)))?;
            Some((chain, one))
        }))
    }

    pub(super) fn factor(&self, group: Group) -> Result<Factor> {
        Ok(match self.sorted(&group)? {
            Some((chain, one)) => Factor { group: one, chain: Some((chain, group.variables().len())) },
            None => Factor { group, chain: None },
        })
    }

    pub(super) fn spectra_of_censuses(&mut self, groups: &[&Group], methods: &[Method]) -> Result<Spectra> {
        let censuses =
            groups.iter().map(|group| self.census(group, false, methods)).collect::<Result<Vec<_>>>()?;
        let basis = Basis::of(censuses.iter().flat_map(|census| census.by_value.keys()), self.meter)?;
        let spectra = censuses.iter().map(|census| Spectrum::new(census, &basis, self.meter));
        Ok((spectra.collect::<Result<_>>()?, Vec::new()))
    }

    /// Where values are too many to list, most entries of their transform may still be alike.
    pub(super) fn spectra_of_automata(&mut self, groups: &[&Group]) -> Result<Spectra> {
        let (rules, (law, conditions)) = (self.values.instance.rules.clone(), self.values.law(self.meter)?);
        let spectra = self.meter.within(methods::AUTOMATA, |meter| {
            let members =
                |group: &&Group| Members::new(&rules, &group.rule, &group.weight, Numeration::BINARY, meter);
            let mut families = groups.iter().map(members).collect::<Result<Vec<_>>>()?;
            let entries = Members::transforms(&mut families, &law, &conditions, meter)?;
            let spectra = families.iter().enumerate().map(|(at, family)| {
                let own = entries.iter().map(|(totals, _)| totals[at].clone().into());
                Spectrum::of_entries(own, family.total()?.into(), meter)
            });
            Ok((spectra.collect::<Result<_>>()?, entries.into_iter().map(|(_, places)| places).collect()))
        })?;
        self.methods.insert("paths through an automaton, with a sign for each bit of the value".to_owned());
        Ok(spectra)
    }

    fn spectra(&mut self, groups: &[&Group]) -> Result<Spectra> {
        if let Some(spectra) = attempt(self.spectra_of_censuses(groups, &SCHEDULE[..QUICK]))? {
            return Ok(spectra);
        }
        self.start_again();
        if !self.values.only_fickle
            && let Some(spectra) = attempt(self.spectra_of_automata(groups))?
        {
            return Ok(spectra);
        }
        self.start_again();
        self.spectra_of_censuses(groups, SCHEDULE)
    }

    /// Forgets what an attempt that came to nothing has used.
    pub(super) fn start_again(&mut self) {
        // The count of the fickle members comes after that of all, whose evidence stands.
        if !self.values.only_fickle {
            self.methods.clear();
            self.values.cite_only((Status::Computed, 0));
        }
    }

    pub(super) fn by_transform(&mut self, options: &[Group], question: &Question) -> Result<[Tally; 2]> {
        let factors = |option: &Group| option.split().into_iter().map(|group| self.factor(group)).collect();
        let (products, meter) =
            (options.iter().map(factors).collect::<Result<Vec<Vec<Factor>>>>()?, self.meter);
        let (spectra, places) =
            self.spectra(&Vec::from_iter(products.iter().flatten().map(|own| &own.group)))?;
        for (chain, _) in products.iter().flatten().flat_map(|factor| &factor.chain) {
            let sort = if chain.is_strict { "distinct" } else { "sorted" };
            self.methods.insert(format!("the cycle index, for {sort} variables"));
        }
        self.methods.insert("a Walsh–Hadamard transform, which combines the values by xor".to_owned());
        let arranged = |(factor, spectrum): (&Factor, Spectrum)| {
            let Some((chain, size)) = &factor.chain else { return Ok(spectrum) };
            Ok(spectrum.chosen(*size, !chain.is_strict, meter)?.scaled(&chain.orders(*size)))
        };
        let joined = |by| move |all: Result<Spectrum>, next: Result<Spectrum>| all?.join(&next?, by, meter);
        let mut spectra = spectra.into_iter();
        let product = |factors: &Vec<Factor>| {
            factors.iter().zip(&mut spectra).map(arranged).reduce(joined(Tally::times))
        };
        let all = products.iter().filter_map(product).reduce(joined(Tally::plus));
        let all = all.unwrap_or_else(|| Err(Error::no_answer("the family has no option")))?;
        all.power(&places, question.times, question.modulus, meter)
    }

    /// Each option as one group, of which only the members of value 0 are wanted.
    fn at_once(&mut self, options: &[Group]) -> Result<[Tally; 2]> {
        options.iter().try_fold(Default::default(), |[losing, all]: [Tally; 2], option| {
            self.census(option, true, SCHEDULE)
                .map(|census| [losing.plus(&census.losing()), all.plus(&census.all)])
        })
    }

    /// The options that may have a turn. The groups of another must not raise the errors that it never comes to.
    pub(super) fn with_turns(&self, mut options: Vec<Group>) -> Vec<Group> {
        options.retain(|option| {
            let turn = |meter: &Meter| {
                Scope::new(&[], &self.values.instance.arguments, meter)
                    .turns(&option.rule.clauses, &mut |_| Ok(STOP))
            };
            !matches!(self.meter.within(FIRST_TURN, turn), Ok(GO_ON))
        });
        options
    }

    /// The losing sums, and all.
    pub(super) fn count(&mut self, options: &[Group], question: &Question) -> Result<[Tally; 2]> {
        if question.times.is_zero() {
            return Ok([Tally::one(Int::ZERO), Tally::one(Int::ZERO)]);
        }
        let mut is_divisible = *question.times != 1 && !options.is_empty();
        for option in options {
            is_divisible |= option.split().len() > 1 || self.sorted(option)?.is_some();
        }
        let why = match is_divisible.then(|| self.by_transform(options, question)) {
            Some(Err(error)) if error.is_inconclusive() => error,
            Some(found) => return found,
            None => return self.at_once(options),
        };
        self.start_again();
        match (options, question.times.to_usize()) {
            // What a transform would need is the nearer bound.
            (_, Some(1)) => self
                .at_once(options)
                .map_err(|error| if error.is_inconclusive() && why.help().is_some() { why } else { error }),
            ([only], Some(times @ 2..=MAX_COPIES)) if only.is_numeric() => {
                self.at_once(&[only.repeated(times)])
            }
            _ if why.help().is_some() => Err(why),
            _ => Err(why.with_help("a transform is within reach if the parts' values stay below 4e6")),
        }
    }
}
