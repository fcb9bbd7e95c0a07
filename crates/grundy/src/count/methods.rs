//! The ways to find how many members of one group have each value, in the order that they are tried.

use std::sync::Arc;

use super::groups::Group;
use super::tally::{Census, Tally};
use super::values::{Claimed, Values};
use super::{lines, listing, period};
use crate::proof::{self, Members, Wanted};
use grundy_core::{
    Clause, Error, Expr, GO_ON, Int, MILLISECOND, Meter, Numeration, Result, Scope, Var, attempt,
};
use grundy_kernels::table::turns_of;

/// So many members are listed in the time that it takes to find a law, and so many heaps of a range.
const FEW: f64 = 3e5;
const FEW_HEAPS: f64 = 3e7;
/// So many values are soon transformed. A longer list gives way to automata if most of its values differ.
const SPREAD: f64 = 2e6;
/// The work of listing a member, and a heap of a range, at the least.
const PER_MEMBER: f64 = 150.0;
const PER_HEAP: f64 = 40.0;
/// The marking that is preferred to looking for a law, as it is sure to give a certain count.
const MARKING: f64 = 6000.0 * MILLISECOND as f64;
/// Nothing is begun that is sure to take longer than this, which is about an hour.
pub(super) const HOPELESS: f64 = 4e12;
/// The work for automata, of which real families take a tenth.
pub(super) const AUTOMATA: u64 = 3000 * MILLISECOND;

/// One question: a group, and whether its members of value 0 are all that is wanted.
pub(super) struct Job<'j> {
    group: &'j Group,
    only_zero: bool,
    values: &'j mut Values,
    /// Those of the family and of the weight.
    texts: &'j [Arc<str>; 2],
    /// About how many turns the clauses have.
    pub(super) size: f64,
}

/// Its name, and a function that gives `None` where it does not apply.
pub(super) type Method = (&'static str, fn(&mut Job, &Meter) -> Result<Option<Census>>);

#[rustfmt::skip]
pub(super) static SCHEDULE: &[Method] = &[
    ("listing the members",          |job, meter| list(job, if job.group.run().is_some() { FEW_HEAPS } else { FEW }, meter)),
    (MARKS,                          |job, meter| mark(job, MARKING, meter)),
    ("the classes of a period",      by_period),
    (PATHS,                          |job, meter| by_paths(job, Values::law, meter)),
    (PATHS,                          |job, meter| if job.only_zero { by_paths(job, Values::law_of_outcomes, meter) } else { Ok(None) }),
    (MARKS,                          |job, meter| mark(job, HOPELESS, meter)),
    ("listing the members",          |job, meter| list(job, if job.has_size() { HOPELESS / job.work_of_member() } else { f64::INFINITY }, meter)),
];
/// So many of them come first, and end within seconds.
pub(super) const QUICK: usize = 5;
const PATHS: &str = "paths through an automaton";
const MARKS: &str = "marking the lines through each losing position";

impl<'j> Job<'j> {
    pub(super) fn new(
        group: &'j Group,
        only_zero: bool,
        values: &'j mut Values,
        texts: &'j [Arc<str>; 2],
        meter: &Meter,
    ) -> Self {
        let turns = || turns_of(&group.rule, &[Int::small(i64::MAX)], &meter.aside(u64::MAX));
        Job {
            group,
            only_zero,
            values,
            texts,
            size: group.run().map_or_else(turns, |run| run.len().to_f64()),
        }
    }

    /// Whether the size means anything. A list such as `partitions(n)` has no estimate.
    pub(super) fn has_size(&self) -> bool {
        let mut has_size = true;
        for set in self.group.rule.clauses.iter().filter_map(Clause::set) {
            set.for_each_simple(&mut |set| has_size &= !matches!(set, grundy_core::Set::Of(_)));
        }
        has_size
    }

    fn work_of_member(&self) -> f64 {
        if self.group.run().is_some() { PER_HEAP } else { PER_MEMBER }
    }

    /// The census, and the name of the method that gave it.
    pub(super) fn census(&mut self, methods: &[Method], meter: &Meter) -> Result<(Census, &'static str)> {
        let mut why = None;
        for (name, method) in methods {
            let before = (meter.spent(), self.values.cited());
            let found = method(self, meter);
            let said = || match &found {
                Ok(found) => {
                    (if found.is_some() { "it gives the count" } else { "it does not apply" }).to_owned()
                }
                Err(error) => error.message().to_owned(),
            };
            meter.attempted(name, meter.spent() - before.0, said);
            match found {
                Ok(Some(census)) => return Ok((census, name)),
                Ok(None) => {}
                Err(error) if error.is_inconclusive() => why = Some(error),
                Err(error) => return Err(error),
            }
            self.values.cite_only(before.1);
        }
        Err(self.out_of_reach(why))
    }

    fn out_of_reach(&self, why: Option<Error>) -> Error {
        let (size, loops) = (self.size, self.group.variables().len().max(1));
        let reach = (10_000.0 * MILLISECOND as f64 / self.work_of_member()).min(size / 10.0).max(1.0);
        let reach = if self.only_zero { reach } else { reach.min(SPREAD) };
        let each = 10f64.powf((reach.log10() / loops as f64).floor());
        let why = why.map_or(String::new(), |why| format!(": {}", why.message()));
        let variables = if loops == 1 { "its variable takes" } else { "each variable takes" };
        Error::no_answer(format!("no method counts this family, which has about {size:.0e} members{why}"))
            .with_help(format!("listing is within reach if {variables} up to about {each:.0e} values"))
    }
}

fn list(job: &mut Job, most: f64, meter: &Meter) -> Result<Option<Census>> {
    let is_hasty = most <= FEW_HEAPS && job.size > SPREAD;
    let census = || listing::census(job.group, job.values, job.texts, job.only_zero, is_hasty, meter);
    (job.size <= most).then(census).transpose()
}

fn by_period(job: &mut Job, meter: &Meter) -> Result<Option<Census>> {
    let Some(run) = job.group.run().filter(|_| job.values.instance.rules.requires.is_empty()) else {
        return Ok(None);
    };
    let (law, conditions) = job.values.law(meter)?;
    let found = law
        .period()
        .filter(|period| period.saltus == 0 && conditions.iter().all(|condition| condition.is(1)));
    found.map(|found| period::census(&run, found, job.only_zero, meter)).transpose()
}

fn by_paths(
    job: &mut Job,
    law: fn(&mut Values, &Meter) -> Result<Claimed>,
    meter: &Meter,
) -> Result<Option<Census>> {
    let (rules, Group { rule, weight }) = (job.values.instance.rules.clone(), job.group);
    // A family that automata cannot express is not worth a law, and an empty one needs none.
    if meter
        .within(AUTOMATA, |meter| Members::new(&rules, rule, weight, Numeration::BINARY, meter)?.total())?
        .0
        .is_zero()
    {
        return Census::new(job.only_zero, meter).map(Some);
    }
    let (law, conditions) = law(job.values, meter)?;
    let wanted = if job.only_zero {
        Wanted::Zero
    } else if job.values.only_fickle {
        Wanted::Fickle
    } else {
        Wanted::All
    };
    let count = |system| {
        meter.within(AUTOMATA, |meter| {
            let (mut members, mut census) =
                (Members::new(&rules, rule, weight, system, meter)?, Census::new(job.only_zero, meter)?);
            for (value, tally) in members.by_value(&law, &conditions, wanted)? {
                census.add(Some(value), &tally.into())?;
            }
            census.all = members.total()?.into();
            Ok(census)
        })
    };
    let next = |found: Result<Option<Census>>, system| match found {
        Ok(None) => count(system).map(Some),
        Err(error) if error.is_inconclusive() => count(system).map(Some).or(Err(error)),
        found => found,
    };
    proof::systems_for(&rules, &law)?.into_iter().fold(Ok(None), next)
}

/// For a family whose one part is its variables, in some order.
fn mark(job: &mut Job, most: f64, meter: &Meter) -> Result<Option<Census>> {
    let (rules, Group { rule, weight }, variables) =
        (job.values.instance.rules.clone(), job.group, job.group.variables());
    let [part] = &rule.parts[..] else { return Ok(None) };
    let axis_of =
        |&local: &usize| part.position.iter().position(|number| *number == Var::Local(local).into());
    let axes: Option<Vec<usize>> = variables.iter().map(axis_of).collect();
    let Some(axes) =
        axes.filter(|axes| job.only_zero && part.is_plain() && axes.len() == rules.arity() && axes.len() > 1)
    else {
        return Ok(None);
    };
    let Some(Some(steps)) = attempt(meter.within(AUTOMATA, |meter| proof::steps_of_lines(&rules, meter)))?
    else {
        return Ok(None);
    };
    let members = Members::new(&rules, rule, weight, Numeration::BINARY, meter)?;
    let (mut corner, mut census) = (vec![0; axes.len()], Census::new(true, meter)?);
    for (&axis, high) in axes.iter().zip(members.corner()?.unwrap_or_default()) {
        corner[axis] = high.to_i64().unwrap_or(i64::MAX);
    }
    if lines::cost(&steps, &corner) > most {
        return Ok(None);
    }
    // The clauses, with each variable taken from the position.
    let pinned = rule.clauses.iter().flat_map(|clause| match clause {
        Clause::For(local, set) => {
            let number = Expr::position(axis_of(local).unwrap_or(0));
            vec![
                Clause::If(grundy_core::Node::In(number.clone(), Box::new(set.clone())).into()),
                Clause::Let(*local, number),
            ]
        }
        _ => vec![clause.clone()],
    });
    let (pinned, mut position) = (Vec::from_iter(pinned), Vec::new());
    lines::each_loser(&steps, &corner, meter, |numbers| {
        position.clear();
        position.extend(numbers.iter().map(|&number| Int::from(number)));
        let mut add =
            |scope: &Scope| census.add(Some(Int::ZERO), &Tally::one(scope.value(weight)?)).map(|()| GO_ON);
        Scope::new(&position, &[], meter).turns(&pinned, &mut add).map(drop)
    })?;
    census.all = members.total()?.into();
    Ok(Some(census))
}
