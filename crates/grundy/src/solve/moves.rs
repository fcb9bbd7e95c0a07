//! Listing moves without repeats, and finding the one that a player describes.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::component::Place;
use super::{Component, Move};
use crate::analysis::Interval;
use crate::budget::{Lease, MILLISECOND, Meter};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Flow, GO_ON, Mover, STOP};
use crate::int::Int;
use crate::lang::Rules;
use crate::pattern::hunt::{Goal, hunt};
use crate::position::Part;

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

    pub(super) fn add(&mut self, index: usize, component: &Component, parts: &[Part]) -> Result<Flow> {
        let parts = Part::canonical(parts);
        if !self.is_full() && self.seen.insert((index, parts.clone())) {
            self.bytes += 200 + 300 * parts.len() as u64;
            self.lease.resize(self.bytes)?;
            self.moves.push(Move {
                component: index,
                to: parts.iter().map(|part| component.beside(part)).collect(),
            });
        }
        Ok(if self.is_full() { STOP } else { GO_ON })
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

/// Visits the options of a component. `rules` are its bound rules, unless it is a token.
pub(super) fn for_each(
    component: &Component,
    rules: Option<&Rules>,
    meter: &Meter,
    visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
) -> Result<Flow> {
    match (&component.place, rules) {
        (Place::Rules(_, position), Some(rules)) => Mover::new(rules, meter).for_each(position, visit),
        (Place::Rules(game, position), None) => {
            let rules = game.bound(meter)?;
            rules.check_position(position, &[], meter)?;
            Mover::new(&rules, meter).for_each(position, visit)
        }
        (Place::Token(graph, vertex), _) => {
            for &option in graph.successors(*vertex) {
                if visit(&[Part::single(option)])?.is_break() {
                    return Ok(STOP);
                }
            }
            Ok(GO_ON)
        }
    }
}

/// The first `most` moves, and whether they are all.
pub(super) fn some(
    index: usize,
    component: &Component,
    most: usize,
    meter: &Meter,
) -> Result<(Vec<Move>, bool)> {
    let mut collector = Collector::new(most.saturating_add(1), meter)?;
    let walk = meter.within(50 * MILLISECOND, |meter| {
        for_each(component, None, meter, &mut |parts| collector.add(index, component, parts))
    });
    let is_all = matches!(walk, Ok(GO_ON));
    collector.tolerate(walk)?;
    collector.moves.truncate(most);
    Ok((collector.moves, is_all))
}

pub(super) fn first(index: usize, component: &Component, most: usize, meter: &Meter) -> Result<Vec<Move>> {
    let mut collector = Collector::new(most, meter)?;
    let add = &mut |parts: &[Part]| collector.add(index, component, parts);
    let walk = match &component.place {
        Place::Token(..) => for_each(component, None, meter, add),
        // A guard may leave the only moves at the far end of a huge range.
        Place::Rules(game, position) => {
            let rules = game.bound(meter)?;
            rules.check_position(position, &[], meter)?;
            hunt(&rules, position, &Leaves(None), meter, add)
        }
    };
    walk.map(|_| collector.moves)
}

/// The goal of leaving these parts, apart from empty heaps; or of leaving anything.
struct Leaves(Option<Vec<Part>>);

fn without_empty(parts: &[Part]) -> Vec<Part> {
    let mut parts = Part::canonical(parts);
    parts.retain(|part| !part.position.iter().all(Int::is_zero));
    parts
}

impl Goal for Leaves {
    fn is_met(&self, parts: &[Part], _meter: &Meter) -> Result<bool> {
        Ok(self.0.as_ref().is_none_or(|wanted| *wanted == without_empty(parts)))
    }

    fn may_be_met(
        &self,
        parts: &[(Vec<Interval>, Interval)],
        _modulus: &Cell<Option<i64>>,
        _meter: &Meter,
    ) -> Result<bool> {
        let Some(wanted) = &self.0 else { return Ok(true) };
        let can_be = |ranges: &[Interval], part: &Part| {
            ranges.iter().zip(part.position.iter()).all(|(range, number)| range.contains(number))
        };
        let can_vanish = |ranges: &[Interval], copies: &Interval| {
            copies.contains(&Int::ZERO) || ranges.iter().all(|range| range.contains(&Int::ZERO))
        };
        Ok(wanted.iter().all(|part| parts.iter().any(|(ranges, _)| can_be(ranges, part)))
            && parts.iter().all(|(ranges, copies)| {
                can_vanish(ranges, copies) || wanted.iter().any(|part| can_be(ranges, part))
            }))
    }
}

pub(super) fn find(index: usize, component: &Component, to: &[&str], meter: &Meter) -> Result<Move> {
    let mut collector = Collector::new(1, meter)?;
    let add = &mut |parts: &[Part]| collector.add(index, component, parts);
    let from = Component { copies: Int::ONE, ..component.clone() };
    let refusal = match &component.place {
        Place::Token(graph, vertex) => {
            let [name] = to else { return Err(Error::input("a token moves to exactly one vertex")) };
            let target = graph.vertex(name)? as u32;
            let _ = graph
                .successors(*vertex)
                .contains(&target)
                .then(|| add(&[Part::single(target)]))
                .transpose()?;
            format!("no edge leads from {from} to {name}")
        }
        Place::Rules(game, position) => {
            let rules = game.bound(meter)?;
            let parts = to
                .iter()
                .map(|text| Ok(Component::parse(game, text)?.as_part()))
                .collect::<Result<Vec<_>>>()?;
            let (wanted, exact) = (without_empty(&parts), Part::canonical(&parts));
            wanted
                .iter()
                .map(|part| &part.position)
                .chain([position])
                .try_for_each(|p| rules.check_position(p, &[], meter))?;
            // Where an empty heap is a game of its own, the move that was spelt out must win over its look-alikes.
            let mut alike = None;
            let walk = hunt(&rules, position, &Leaves(Some(wanted)), meter, &mut |parts| {
                alike.get_or_insert_with(|| parts.to_vec());
                if Part::canonical(parts) == exact { add(parts) } else { Ok(GO_ON) }
            });
            let _ = alike.map_or(walk, |parts| add(&parts))?;
            let left = if to.is_empty() { "nothing".to_owned() } else { to.join(" and ") };
            format!("no rule turns {from} into {left}")
        }
    };
    collector.moves.pop().ok_or_else(|| Error::input(refusal))
}
