//! Sums in misère play, where the last player to move loses. The manual has the theorems.
//!
//! A theorem on tame games comes first. Otherwise a search suits small sums of any game, and a quotient suits any sums
//! of the games that have one. Neither can tell what it will cost, so they take turns.

mod atoms;
mod by_quotient;
mod by_search;
mod cover;
mod heaps;
mod tame;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use heaps::HeapQuotient;
pub(crate) use tame::Genus;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use self::atoms::Atoms;
use self::by_quotient::Reading;
use self::by_search::{Searched, Searches};
use self::cover::Cover;
use super::answer::{Evaluation, Moves, Question, Solution};
use super::engine::{Seat, computed, evaluate_all};
use super::moves::{self, Collector};
use super::normal::weakest;
use crate::outcome::{Value, Winner};
use crate::schedule::Need;
use grundy_core::{Error, ErrorKind, Int, MILLISECOND, Meter, Nimber, Result, Status};
use grundy_kernels::quotient::MAX_CAP;

/// The search has this much work before a quotient has any, since what it gives is computed and has values.
const HEAD_START: u64 = 50 * MILLISECOND;
/// By how much a method may get ahead of the other in its first turn. Each turn doubles it.
const FIRST_LEAD: u64 = 10 * MILLISECOND;
/// The caps of the monoids for the winner, and for values. Kayles has a small one up to 4, and none was found beyond.
const CAPS: [u8; 3] = [1, 4, MAX_CAP];
/// The work of each method for misère values, once a quotient has told the winner.
const VALUING: u64 = 200 * MILLISECOND;
/// So many tokens can be split in about half a million ways, which the search goes through in seconds.
const FEW_TOKENS: i64 = 56;
const SEARCHING: u64 = 8000 * MILLISECOND;

/// What misère play has learnt.
pub(super) struct Misere {
    atoms: Atoms,
    searches: Searches,
    /// For each set of boards that has met in a sum, and each cap.
    covers: IndexMap<(Vec<usize>, u8), Cover, FxBuildHasher>,
    /// The work that each method has had, over all sums.
    spent: [u64; 2],
}

enum Found {
    Searched(Searched),
    Read(Reading),
}

/// A sum, the normal worth of the seats that a theorem shows to be tame, and whether values are wanted.
type Task<'t> = (&'t [Seat<'t>], &'t [Option<Evaluation>], bool);
type Method = fn(&mut Misere, Task, &Meter) -> Result<Found>;

const METHODS: [(&str, Method); 2] =
    [("a search of misère play", Misere::search), ("a misère quotient", Misere::read)];

impl Misere {
    pub(super) fn new(meter: &Meter) -> Result<Misere> {
        let (atoms, searches) = (Atoms::new(meter)?, Searches::new(meter)?);
        Ok(Misere { atoms, searches, covers: IndexMap::default(), spent: [0, HEAD_START] })
    }

    fn search(&mut self, (seats, normal, _): Task, meter: &Meter) -> Result<Found> {
        let found = self.searches.solve(&mut self.atoms, seats, normal, meter);
        if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
            self.searches = Searches::new(meter)?;
        }
        found.map(Found::Searched)
    }

    fn read(&mut self, (seats, _, has_values): Task, meter: &Meter) -> Result<Found> {
        let mut boards = Vec::from_iter(seats.iter().map(|seat| self.atoms.board(&seat.engine)));
        boards.sort_unstable();
        boards.dedup();
        for cap in CAPS {
            let index = match self.covers.get_index_of(&(boards.clone(), cap)) {
                Some(index) => index,
                None => self.covers.insert_full((boards.clone(), cap), Cover::new(cap, meter)?).0,
            };
            match Reading::new((index, &mut self.covers[index]), &mut self.atoms, seats, meter) {
                Ok(reading) if has_values && !reading.has_values() => {}
                Err(error) if error.kind() == ErrorKind::Memory => {
                    self.covers[index] = Cover::new(cap, meter)?;
                    return Err(error);
                }
                reading => return reading.map(Found::Read),
            }
        }
        Err(Error::no_answer(format!("a misère value is above {}", MAX_CAP - 1)))
    }

    /// The values of a sum whose winner is known, if they take little work.
    fn values(&mut self, task: Task, meter: &Meter) -> Result<Option<Found>> {
        let tokens = task.0.iter().try_fold(Int::ZERO, |tokens, Seat { component, .. }| {
            let heap = component.position().filter(|position| position.len() == 1)?;
            Some(tokens + &heap[0] * &component.copies)
        });
        let searching = if tokens.is_some_and(|tokens| tokens <= FEW_TOKENS) { SEARCHING } else { VALUING };
        for (work, (_, method)) in [VALUING, searching].into_iter().zip(METHODS.into_iter().rev()) {
            match meter.early(|meter| meter.within(work, |meter| method(self, task, meter))) {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Ok(found) if weakest(&found.evaluations(task.1)).is_certain() => return Ok(Some(found)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Runs the method that has had less work, until one answers or both have given up.
    fn find(&mut self, task: Task, meter: &Meter) -> Result<Found> {
        if task.1.iter().all(Option::is_some) {
            return self.search(task, meter);
        }
        let (mut lead, mut stops) = (FIRST_LEAD, [None::<Error>, None]);
        loop {
            let own = usize::from(stops[0].is_some() || stops[1].is_none() && self.spent[1] < self.spent[0]);
            let work = if stops[1 - own].is_some() {
                u64::MAX
            } else {
                self.spent[1 - own] - self.spent[own] + lead
            };
            let (before, found) =
                (meter.spent(), meter.within(work, |meter| METHODS[own].1(self, task, meter)));
            let spent = meter.spent() - before;
            (self.spent[own], lead) = (self.spent[own] + spent, lead.saturating_mul(2));
            meter.attempted(METHODS[own].0, spent, || {
                found.as_ref().map_or_else(|error| error.message(), |_| "it gives the winner").to_owned()
            });
            match found {
                Err(error) if error.is_inconclusive() && meter.remaining() > 0 => {
                    stops[own] = (spent < work).then_some(error);
                    if let [Some(search), Some(quotient)] = &stops {
                        let kept = if search.kind() == ErrorKind::Memory { search } else { quotient };
                        let mut causes = vec![search.message(), quotient.message()];
                        causes.dedup();
                        return Err(self.explained(kept.clone().reword(|_| causes.join("; "))));
                    }
                }
                found => return found.map_err(|error| self.explained(error)),
            }
        }
    }

    /// Adds to a failure why the latest quotient could not stand in.
    fn explained(&self, error: Error) -> Error {
        match self.covers.last().filter(|_| !matches!(error.kind(), ErrorKind::Input | ErrorKind::Cancelled))
        {
            Some((_, cover)) => error.reword(|cause| format!("{cause}; {}", cover.obstacle())),
            None => error,
        }
    }

    /// What one copy of a component is worth, with its misère value.
    pub(super) fn evaluate(&mut self, seat: &Seat, meter: &Meter) -> Result<Evaluation> {
        let found = self.find((std::slice::from_ref(seat), &[None], true), meter)?;
        Ok(found.evaluations(&[None]).swap_remove(0))
    }
}

impl Found {
    /// The misère value of the sum, or `None` for a win of unknown value.
    fn total(&self) -> Option<Int> {
        match self {
            Found::Searched(searched) => Some(searched.total.clone()),
            Found::Read(reading) => reading.proved.value(reading.total),
        }
    }

    fn evaluations(&self, normal: &[Option<Evaluation>]) -> Vec<Evaluation> {
        let searched = match self {
            Found::Searched(searched) => searched,
            Found::Read(Reading { proved, elements, .. }) => {
                let reason: Arc<str> = proved.reason().into();
                let of = |&element| Evaluation::finite(proved.value(element), Status::Proved, reason.clone());
                return elements.iter().map(of).collect();
            }
        };
        let of = |(value, normal): (&Int, &Option<Evaluation>)| {
            let Some(normal) = normal else { return computed(value.clone()) };
            let how = if normal.status == Status::Computed {
                String::new()
            } else {
                format!("{}; ", normal.reason)
            };
            let reason =
                format!("{how}the game is tame, so the misère value is the normal one with 0 and 1 swapped");
            Evaluation::finite(Some(value.clone()), normal.status.min(Status::Proved), reason.into())
        };
        searched.values.iter().zip(normal).map(of).collect()
    }
}

pub(super) fn solve(
    misere: &mut Misere,
    seats: &[Seat],
    question: Question,
    meter: &Meter,
) -> Result<Solution> {
    let normal =
        &evaluate_all(seats, |seat| seat.engine.is_tame(meter), Need::new(question.certain, true), meter)?;
    let found = misere.find((seats, normal, question.needs_value), meter)?;
    let (mut collector, mut product) = (Collector::new(question.moves.most(), meter)?, None);
    let (atoms, is_won) = (&mut misere.atoms, found.total().is_none_or(|total| !total.is_zero()));
    match &found {
        _ if !is_won || collector.is_full() => {}
        Found::Searched(own) => {
            misere.searches.add_moves(atoms, seats, (own, normal), &mut collector, meter)?
        }
        Found::Read(own) => own.add_moves(&misere.covers[own.cover], atoms, seats, &mut collector, meter)?,
    }
    let (mut evaluations, mut valued) = (found.evaluations(normal), None);
    if let Found::Read(own) = &found {
        if question.explain {
            product =
                Some(own.product(&misere.covers[own.cover], atoms, seats, collector.moves.first(), meter)?);
        }
        if !question.is_hasty && !question.needs_value {
            valued = misere.values((seats, normal, true), meter)?;
        }
    }
    for (own, better) in evaluations.iter_mut().zip(valued.iter().flat_map(|best| best.evaluations(normal))) {
        own.value = better.value;
    }
    let best = valued.as_ref().unwrap_or(&found);
    if question.explain {
        moves::explain(seats, &mut evaluations, meter, |seat, parts| {
            let value = match best {
                Found::Read(own) => own.proved.value(own.of_option(
                    &misere.covers[own.cover],
                    &misere.atoms,
                    seat.index,
                    parts,
                )?),
                _ if normal[seat.index].is_none() => {
                    Some(misere.searches.value(&mut misere.atoms, seat, parts, meter)?)
                }
                _ => match seat.engine.option_value(&seat.component.position, parts, meter)? {
                    Some(Value::Finite(value)) => Some(Genus::swapped(value.0).misere_value()),
                    _ => None,
                },
            };
            Ok(value.map(|value| Value::Finite(Nimber(value))))
        })?;
    }
    Ok(Solution {
        winner: if is_won { Winner::First } else { Winner::Second },
        value: best.total().map(Nimber),
        status: weakest(&evaluations),
        components: evaluations,
        shortfall: collector.shortfall.filter(|_| question.moves == Moves::All || collector.moves.is_empty()),
        moves: collector.moves,
        is_misere: true,
        left: None,
        product,
    })
}
