//! A family of sums in misère play: by the rule for tame games, by a quotient, or by solving each.

use super::counter::{Counter, Factor, MAX_COPIES, Question};
use super::elements::ByElement;
use super::groups::{Group, Run};
use super::methods::{HOPELESS, Job};
use super::tally::Tally;
use super::{listing, period};
use crate::game::Game;
use crate::outcome::Winner;
use crate::proof;
use crate::solve::{self, Component, HeapQuotient, Moves, Solver};
use grundy_core::{Error, ErrorKind, Int, MILLISECOND, Meter, Mover, Part, Period, Result, Scope, Status};

/// The work for a quotient, which may be infinite, and then for solving each member: a short turn each, and a long one.
const TURNS: [[u64; 2]; 2] = [[100 * MILLISECOND, 200 * MILLISECOND], [4000 * MILLISECOND, u64::MAX]];
/// The work of listing a member.
const PER_MEMBER: f64 = 500.0;

/// The losing sums, and all.
pub(super) fn count(
    counter: &mut Counter,
    game: &Game,
    options: &[Group],
    question: &Question,
) -> Result<[Tally; 2]> {
    if options.is_empty() || question.times.is_zero() {
        return Ok([Tally::default(), counter.count(options, question)?[1].clone()]);
    }
    if proof::swaps_in_misere_play(&counter.values.instance.rules, counter.meter) {
        return tame(counter, options, question);
    }
    let is_heap = game.rules.has_tuples() && game.rules.arity() == 1;
    let listed = match (options, question.times.to_usize()) {
        (_, Some(1)) => Some(options.to_vec()),
        ([only], Some(times @ 2..=MAX_COPIES)) if only.is_numeric() => Some(vec![only.repeated(times)]),
        _ => None,
    };
    let mut why = Error::no_answer("sums of so many members need a tame game, or a quotient of heaps");
    for [for_quotient, for_solving] in TURNS {
        match is_heap.then(|| by_quotient(counter, game, options, question, for_quotient)) {
            Some(Err(error)) if error.is_inconclusive() => why = error,
            Some(found) => return found,
            None => {}
        }
        counter.start_again();
        let solve = |listed: &Vec<Group>| {
            counter.meter.within(for_solving, |meter| by_solving(counter, game, listed, meter))
        };
        match listed.as_ref().map(solve) {
            Some(Err(error)) if error.is_inconclusive() => why = if is_heap { why } else { error },
            Some(found) => return found,
            None => {}
        }
        counter.start_again();
    }
    Err(why)
}

/// The winner is that of normal play, unless all parts are fickle.
fn tame(counter: &mut Counter, options: &[Group], question: &Question) -> Result<[Tally; 2]> {
    let [losing, all] = counter.count(options, question)?;
    counter.values.only_fickle = true;
    let [zeros, fickle] = counter.by_transform(options, question)?;
    counter
        .values
        .rest_on(Status::Proved, "the game is tame, so only sums of the values 0 and 1 change their winner");
    Ok([losing.minus(&zeros).plus(&fickle.minus(&zeros)), all])
}

fn each_member(
    counter: &mut Counter,
    group: &Group,
    visit: &mut dyn FnMut(&[Part], Int) -> Result<()>,
) -> Result<()> {
    let job = Job::new(group, false, &mut counter.values, &counter.texts, counter.meter);
    if job.has_size() && job.size * PER_MEMBER > HOPELESS {
        let help = "in misère play, a large family needs independent or sorted variables, heaps that rise evenly with them, and a linear sum";
        return Err(Error::no_answer(format!("the family has about {:.0e} members to list", job.size))
            .with_help(help));
    }
    let instance = &counter.values.instance;
    let (scope, mover) =
        (Scope::new(&[], &instance.arguments, counter.meter), Mover::new(&instance.rules, counter.meter));
    listing::each_member(group, scope, (&mover, &counter.texts), visit)
}

fn by_solving(counter: &mut Counter, game: &Game, options: &[Group], meter: &Meter) -> Result<[Tally; 2]> {
    let (mut solver, [mut losing, mut all]) = (Solver::rationed(), <[Tally; 2]>::default());
    let certain = counter.values.is_certain;
    let question = solve::Question {
        misere: true,
        certain,
        explain: false,
        needs_value: false,
        is_hasty: true,
        moves: Moves::None,
    };
    let mut weakest = None;
    for option in options {
        each_member(counter, option, &mut |parts, weight| {
            let component = |part: &Part| Component::new(game, &part.position).times(&part.copies);
            let solution =
                solver.solve(&parts.iter().map(component).collect::<Result<Vec<_>>>()?, question, meter)?;
            all = all.plus(&Tally::one(weight.clone()));
            if solution.winner == Winner::Second {
                losing = losing.plus(&Tally::one(weight));
            }
            weakest = weakest.take().into_iter().chain(solution.components).min_by_key(|own| own.status);
            Ok(())
        })?;
        counter.used("solving each member", option);
    }
    weakest.iter().for_each(|own| counter.values.rest_on(own.status, own.reason()));
    Ok([losing, all])
}

/// [`Group::rising`], where every heap is legal.
fn rising(counter: &Counter, group: &Group) -> Option<(Run, Vec<[Int; 2]>)> {
    counter.values.instance.rules.requires.is_empty().then(|| group.rising())?
}

fn census<'q>(counter: &mut Counter, group: &Group, quotient: &'q HeapQuotient) -> Result<ByElement<'q>> {
    let (monoid, meter) = (quotient.proved.monoid(), counter.meter);
    let (mut census, element) = (ByElement::none(monoid), |heap: &Int| quotient.element(heap).unwrap_or(0));
    if let Some(((run, parts), own)) = rising(counter, group).zip(quotient.period.as_ref()) {
        let member = |turn: usize| {
            let heaps = parts.iter().map(|[first, step]| element(&(first + step * Int::from(turn))));
            heaps.fold(0, |product, own| monoid.times(product, own)).into()
        };
        meter.tick(300 * (own.values.len() * parts.len()) as u64)?;
        for (element, members) in
            period::census(&run, &Period::least(member, own.preperiod, own.period, 0), false, meter)?.by_value
        {
            census.add(element.to_u64().unwrap_or(0) as _, &members);
        }
        counter.used("the classes of a period", group);
        return Ok(census);
    }
    each_member(counter, group, &mut |parts, weight| {
        let powers = parts.iter().map(|part| monoid.power(element(&part.position[0]), &part.copies));
        census.add(powers.fold(0, |product, own| monoid.times(product, own)), &Tally::one(weight));
        Ok(())
    })?;
    counter.used("listing the members", group);
    Ok(census)
}

fn by_quotient(
    counter: &mut Counter,
    game: &Game,
    options: &[Group],
    question: &Question,
    work: u64,
) -> Result<[Tally; 2]> {
    let factors = |option: &Group| option.split().into_iter().map(|group| counter.factor(group)).collect();
    let (products, meter) =
        (options.iter().map(factors).collect::<Result<Vec<Vec<Factor>>>>()?, counter.meter);
    let mut last = Int::ZERO;
    for Factor { group, .. } in products.iter().flatten() {
        match rising(counter, group) {
            Some((run, parts)) => {
                last = parts.iter().map(|[first, step]| first + step * &run.high).fold(last, Int::max)
            }
            None => each_member(counter, group, &mut |parts, _| {
                last = parts.iter().map(|part| &part.position[0]).fold(&last, Ord::max).clone();
                Ok(())
            })?,
        }
    }
    let quotient = meter.within(work, |meter| HeapQuotient::of(game, Some(&last), meter));
    let quotient =
        quotient.map_err(|error| match error.kind() != ErrorKind::Input && error.help().is_some() {
            true => error.with_help("a family of heaps up to that one is within reach"),
            false => error,
        })?;
    let mut all = ByElement::none(quotient.proved.monoid());
    for factors in &products {
        let mut product = ByElement::one(quotient.proved.monoid());
        for Factor { group, chain } in factors {
            let mut own = census(counter, group, &quotient)?;
            if let Some((chain, size)) = chain {
                own = own.chosen(*size, !chain.is_strict, meter)?.map(|number| number * chain.orders(*size));
            }
            product = product.times(&own, meter)?;
        }
        product.iter().for_each(|(element, own)| all.add(element, own));
    }
    counter.methods.insert("the products of a misère quotient".to_owned());
    counter.values.rest_on(Status::Proved, &quotient.proved.reason());
    Ok(all.power(question.times, question.modulus, meter)?.totals())
}
