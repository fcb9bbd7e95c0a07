//! The moves of a removal game, by the elements that they are made at.

use std::sync::Arc;

use super::answer::{Move, Solution};
use super::engine::Seat;
use super::moves;
use crate::game::elements;
use grundy_core::{Error, Int, MILLISECOND, Meter, Part, Position, Result, excuse};

/// The work of describing an answer. The search may have used all the time, and the answer stands without this.
const DESCRIBING: u64 = 300 * MILLISECOND;

/// Says of each move, if its game is a removal game, where it is made.
pub(super) fn mark<'m>(seats: &[Seat], moves: impl IntoIterator<Item = &'m mut Move>, meter: &Meter) {
    let meter = meter.overtime(DESCRIBING);
    for made in moves {
        let seat = seats.get(made.component).unwrap_or(&seats[0]);
        let (from, [to]) = (&seat.component.position, &made.to[..]) else { continue };
        if !from.is_tuple() && meter.tick(from.heap_bytes()).is_ok() {
            let left = elements(&to.position);
            let removed = Vec::from_iter(
                elements(from).into_iter().filter(|own| left.binary_search(own).is_err()).cloned(),
            );
            let takings = seat.engine.takings(from, &removed, &meter).unwrap_or_default();
            made.taking = takings.into_iter().find(|taking| taking.removed == removed).map(Arc::new);
        }
    }
}

/// Marks all moves of a solution. With `explain`, it adds the anatomy of each part, and of what the first move leaves.
pub(super) fn describe(seats: &[Seat], solution: &mut Solution, explain: bool, meter: &Meter) {
    let options = solution.components.iter_mut().flat_map(|own| &mut own.options).map(|option| &mut option.0);
    mark(seats, solution.moves.iter_mut().chain(options), meter);
    if explain && !solution.is_misere {
        let meter = meter.overtime(DESCRIBING);
        let anatomy =
            |seat: &Seat, position| seat.engine.anatomy(position, &meter).ok().flatten().map(Arc::new);
        for (seat, own) in seats.iter().zip(&mut solution.components) {
            own.anatomy = anatomy(seat, &seat.component.position);
        }
        if let Some(made) = solution.moves.first().filter(|made| made.taking.is_some()) {
            solution.left = anatomy(&seats[made.component], &made.to[0].position);
        }
    }
}

/// The move that removes just the elements that `words` name, or else the only one that is made at them.
pub(super) fn find(seat: &Seat, words: &[&str], meter: &Meter) -> Result<Move> {
    let Seat { index, component, engine } = seat;
    let (from, look) = (&component.position, component.game().map(|game| game.look(&component.position)));
    let look = look.ok_or_else(|| Error::input("this part has no elements"))?;
    let mut named = words.iter().map(|word| look.read(word)).collect::<Result<Vec<Int>>>()?;
    named.sort_unstable();
    named.dedup();
    let there = elements(from);
    if let Some(gone) = named.iter().find(|element| there.binary_search(element).is_err()) {
        return Err(Error::input(format!("{} is not there", look.name(gone))));
    }
    let mut takings = engine.takings(from, &named, meter)?;
    takings.retain(|taking| taking.need == named || taking.removed == named);
    takings.sort_by_key(|taking| taking.removed != named);
    let spelt = Vec::from_iter(named.iter().map(|element| look.name(element))).join(" ");
    let Some(first) = takings.first() else {
        // A game that is no removal game may have such a move all the same.
        let left = Position::set(there.into_iter().filter(|element| named.binary_search(element).is_err()));
        let found = excuse(moves::find(seat, &[&component.beside(&Part::single(left)).to_string()], meter))?;
        return found.ok_or_else(|| Error::input(format!("no rule takes {spelt}")));
    };
    if first.removed != named && takings.iter().any(|other| other.removed != first.removed) {
        return Err(Error::input(format!("several moves are made at {spelt}; name all that yours removes")));
    }
    let left =
        Position::set(there.into_iter().filter(|element| first.removed.binary_search(element).is_err()));
    let to = vec![component.beside(&Part::single(left))];
    Ok(Move { component: *index, to, wins_at_once: false, taking: Some(Arc::new(takings.swap_remove(0))) })
}
