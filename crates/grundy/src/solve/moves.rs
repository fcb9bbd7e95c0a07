//! Listing moves without repeats, and finding the one that a player describes.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::answer::{Evaluation, Move};
use super::component::{Board, Component};
use super::engine::Seat;
use crate::outcome::Value;
use grundy_core::analysis::{Goal, Interval};
use grundy_core::eval::Flow;
use grundy_core::{Error, ErrorKind, GO_ON, Int, Lease, MILLISECOND, Meter, Part, Result, STOP};

/// How many options an explanation lists for a component, and the work of finding them.
const EXPLAINED_OPTIONS: usize = 12;
const EXPLAINING: u64 = 50 * MILLISECOND;
/// The memory of a move and of each of its parts: both are held twice, in lists that double as they grow.
const MOVE_BYTES: u64 = 300;
const PART_BYTES: u64 = 300;

/// Moves, each once.
pub(super) struct Collector {
    pub(super) moves: Vec<Move>,
    /// Why the list may be short.
    pub(super) shortfall: Option<String>,
    most: usize,
    seen: FxHashSet<(usize, Vec<Part>)>,
    bytes: u64,
    lease: Lease,
}

impl Collector {
    pub(super) fn new(most: usize, meter: &Meter) -> Result<Collector> {
        Ok(Collector {
            moves: Vec::new(),
            shortfall: None,
            most,
            seen: FxHashSet::default(),
            bytes: 0,
            lease: meter.lease(0)?,
        })
    }

    pub(super) fn is_full(&self) -> bool {
        self.moves.len() >= self.most
    }

    pub(super) fn wants_all(&self) -> bool {
        self.most > 1
    }

    pub(super) fn add(&mut self, seat: &Seat, parts: &[Part]) -> Result<Flow> {
        let key = (seat.index, Part::canonical(parts));
        if !self.is_full() && !self.seen.contains(&key) {
            let bytes = MOVE_BYTES
                + key.1.iter().map(|part| PART_BYTES + 2 * part.position.heap_bytes()).sum::<u64>();
            self.lease.resize(self.bytes + bytes)?;
            self.bytes += bytes;
            self.moves.push(Move {
                component: seat.index,
                to: key.1.iter().map(|part| seat.component.beside(part)).collect(),
                wins_at_once: false,
                taking: None,
            });
            self.seen.insert(key);
        }
        Ok(if self.is_full() { STOP } else { GO_ON })
    }

    /// Adds the moves of a component that pass `is_good`, by listing them all.
    pub(super) fn add_listed(
        &mut self,
        seat: &Seat,
        meter: &Meter,
        mut is_good: impl FnMut(&[Part]) -> Result<bool>,
    ) -> Result<Flow> {
        if self.is_full() {
            return Ok(STOP);
        }
        let visit = &mut |parts: &[Part]| if is_good(parts)? { self.add(seat, parts) } else { Ok(GO_ON) };
        seat.engine.for_each_option(&seat.component.position, meter, visit)
    }

    /// The winner is worth telling even if the budget ends during the search for moves.
    pub(super) fn tolerate(&mut self, walk: Result<Flow>) -> Result<()> {
        self.shortfall = match walk.map_err(|error| (error.kind(), error)) {
            Err((ErrorKind::Timeout | ErrorKind::Memory, error)) => {
                Some(error.message().replace("no answer within", "it ran past"))
            }
            Err((ErrorKind::NoAnswer, _)) => Some("there are too many options to go through".to_owned()),
            Err((_, error)) => return Err(error),
            Ok(_) => self.shortfall.take(),
        };
        Ok(())
    }
}

/// Gives each evaluation its first few options, with the values that `value_of` finds.
pub(super) fn explain(
    seats: &[Seat],
    evaluations: &mut [Evaluation],
    meter: &Meter,
    mut value_of: impl FnMut(&Seat, &[Part]) -> Result<Option<Value>>,
) -> Result<()> {
    // One collector holds the claim on the memory of all.
    let mut collector = Collector::new(EXPLAINED_OPTIONS + 1, meter)?;
    for (seat, evaluation) in seats.iter().zip(evaluations).filter(|(_, own)| !own.wins_at_once) {
        let walk = meter.within(EXPLAINING, |meter| collector.add_listed(seat, meter, |_| Ok(true)));
        evaluation.lists_all_options = matches!(walk, Ok(GO_ON));
        collector.tolerate(walk)?;
        for option in collector.moves.drain(..).take(EXPLAINED_OPTIONS) {
            let value = value_of(seat, &Vec::from_iter(option.to.iter().map(Component::as_part)))?;
            evaluation.options.push((option, value));
        }
    }
    Ok(())
}

pub(super) fn first(seat: &Seat, most: usize, meter: &Meter) -> Result<Vec<Move>> {
    let mut collector = Collector::new(most, meter)?;
    if most > 0 && seat.engine.is_hot(&seat.component.position, meter)? {
        collector.moves.push(Move::win(seat.index));
    }
    // A guard may leave the only moves at the far end of a huge range, so they are not just listed.
    let add = &mut |parts: &[Part]| collector.add(seat, parts);
    seat.engine.find_options(&seat.component.position, &Leaves::Anything, meter, add).map(|_| collector.moves)
}

/// The goal of leaving some parts.
pub(crate) enum Leaves<'l> {
    Anything,
    /// These, apart from empty heaps.
    Like(&'l [Part]),
    /// Exactly those of one of these options.
    OneOf(&'l FxHashSet<Vec<Part>>),
}

fn without_empty(parts: &[Part]) -> Vec<Part> {
    let mut parts = Part::canonical(parts);
    parts.retain(|part| !part.position.is_blank());
    parts
}

impl Goal for Leaves<'_> {
    fn is_met(&self, parts: &[Part], _meter: &Meter) -> Result<bool> {
        Ok(match self {
            Leaves::Anything => true,
            Leaves::Like(wanted) => *wanted == without_empty(parts),
            Leaves::OneOf(options) => options.contains(&Part::canonical(parts)),
        })
    }

    fn may_be_met(
        &self,
        parts: &[(Vec<Interval>, Interval)],
        _modulus: &Cell<Option<i64>>,
        meter: &Meter,
    ) -> Result<bool> {
        let can_be = |ranges: &[Interval], part: &Part| {
            ranges.iter().zip(part.position.iter()).all(|(range, number)| range.contains(number))
        };
        let can_vanish = |ranges: &[Interval], copies: &Interval| {
            copies.contains(&Int::ZERO) || ranges.iter().all(|range| range.contains(&Int::ZERO))
        };
        let may_leave = |wanted: &[Part]| {
            wanted.iter().all(|part| parts.iter().any(|(ranges, _)| can_be(ranges, part)))
                && parts.iter().all(|(ranges, copies)| {
                    can_vanish(ranges, copies) || wanted.iter().any(|part| can_be(ranges, part))
                })
        };
        match self {
            Leaves::Anything => Ok(true),
            Leaves::Like(wanted) => Ok(may_leave(wanted)),
            Leaves::OneOf(options) => {
                meter.tick(20 * options.len() as u64).map(|()| options.iter().any(|wanted| may_leave(wanted)))
            }
        }
    }
}

/// The move that leaves the parts that are spelt `to`.
pub(super) fn find(seat: &Seat, to: &[&str], meter: &Meter) -> Result<Move> {
    let (mut collector, Seat { component, engine, .. }) = (Collector::new(1, meter)?, seat);
    let from = component.beside(&Part::single(&component.position));
    let left = if to.is_empty() { "nothing".to_owned() } else { to.join(" and ") };
    let refusal = match (&component.board, to) {
        (Board::Graph(graph), [name]) => {
            graph.vertex(name).map(|_| format!("no edge leads from {from} to {name}"))?
        }
        (Board::Graph(_), _) => "a token moves to exactly one vertex".to_owned(),
        _ => format!("no rule turns {from} into {left}"),
    };
    if to == ["win"] && engine.rules().is_some_and(|rules| rules.wins.is_some()) {
        let refusal = || Error::input(format!("{from} has no move that wins at once"));
        return engine.is_hot(&component.position, meter)?.then(|| Move::win(seat.index)).ok_or_else(refusal);
    }
    if let Board::Rules(game) = &component.board {
        let parts = to
            .iter()
            .map(|text| Ok(Component::parse(game, text)?.need_position()?.as_part()))
            .collect::<Result<Vec<_>>>()?;
        let (wanted, exact) = (without_empty(&parts), Part::canonical(&parts));
        wanted.iter().try_for_each(|part| engine.check(&part.position, meter))?;
        // Where an empty heap is a game of its own, the move that was spelt out must win over its look-alikes.
        let mut alike = None;
        let walk = engine.find_options(&component.position, &Leaves::Like(&wanted), meter, &mut |parts| {
            alike.get_or_insert_with(|| parts.to_vec());
            if Part::canonical(parts) == exact { collector.add(seat, parts) } else { Ok(GO_ON) }
        });
        let _ = alike.map_or(walk, |parts| collector.add(seat, &parts))?;
    } else {
        let mut typed = to.to_vec();
        typed.sort_unstable();
        let _ = collector.add_listed(seat, meter, |parts| {
            let mut spelt: Vec<String> =
                Part::canonical(parts).iter().map(|part| component.beside(part).to_string()).collect();
            spelt.sort_unstable();
            Ok(spelt == typed)
        })?;
    }
    collector.moves.pop().ok_or_else(|| Error::input(refusal))
}
