//! The winner of a sum and its moves, by the product of its parts' elements.

use std::rc::Rc;
use std::sync::Arc;

use super::atoms::Atoms;
use super::cover::{Cover, Proved};
use crate::solve::answer::{Move, Product};
use crate::solve::engine::Seat;
use crate::solve::moves::Collector;
use crate::solve::normal::LOOKING;
use grundy_core::{Error, GO_ON, Int, Meter, Part, Result};
use grundy_kernels::quotient::{Element, Presentation};

/// A sum in a quotient.
pub(super) struct Reading {
    /// Which cover it is from.
    pub(super) cover: usize,
    pub(super) proved: Rc<Proved>,
    /// The board of each seat, and the element of one copy.
    boards: Vec<usize>,
    pub(super) elements: Vec<Element>,
    pub(super) total: Element,
}

impl Reading {
    pub(super) fn new(
        (index, cover): (usize, &mut Cover),
        atoms: &mut Atoms,
        seats: &[Seat],
        meter: &Meter,
    ) -> Result<Reading> {
        let positions =
            Vec::from_iter(seats.iter().map(|seat| (atoms.board(&seat.engine), &seat.component.position)));
        let (proved, elements) = cover.cover(atoms, &positions, meter)?;
        let (monoid, copies) = (proved.monoid(), seats.iter().map(|seat| &seat.component.copies));
        let total = elements
            .iter()
            .zip(copies)
            .fold(0, |sum, (&own, copies)| monoid.times(sum, monoid.power(own, copies)));
        Ok(Reading {
            cover: index,
            boards: positions.iter().map(|own| own.0).collect(),
            proved,
            elements,
            total,
        })
    }

    pub(super) fn has_values(&self) -> bool {
        self.elements.iter().chain([&self.total]).all(|&own| self.proved.value(own).is_some())
    }

    /// The element of what a move in a seat leaves.
    pub(super) fn of_option(
        &self,
        cover: &Cover,
        atoms: &Atoms,
        seat: usize,
        parts: &[Part],
    ) -> Result<Element> {
        let monoid = self.proved.monoid();
        let times = |product, part: &Part| {
            let own = cover.element(&self.proved, atoms, self.boards[seat], &part.position)?;
            Some(monoid.times(product, monoid.power(own, &part.copies)))
        };
        parts.iter().try_fold(0, times).ok_or_else(|| Error::no_answer("an option is beyond the quotient"))
    }

    /// For each seat, the element of the sum without one of its copies. A monoid cannot divide.
    fn rests(&self, seats: &[Seat]) -> Vec<Element> {
        let (monoid, mut rests) = (self.proved.monoid(), vec![0; seats.len()]);
        let power =
            |at: usize, less: i64| monoid.power(self.elements[at], &(&seats[at].component.copies - less));
        let (mut before, mut after) = (0, 0);
        for (at, back) in (0..seats.len()).zip((0..seats.len()).rev()) {
            rests[at] = monoid.times(rests[at], monoid.times(before, power(at, 1)));
            rests[back] = monoid.times(rests[back], after);
            (before, after) = (monoid.times(before, power(at, 0)), monoid.times(after, power(back, 0)));
        }
        rests
    }

    pub(super) fn add_moves(
        &self,
        cover: &Cover,
        atoms: &Atoms,
        seats: &[Seat],
        collector: &mut Collector,
        meter: &Meter,
    ) -> Result<()> {
        for (seat, rest) in seats.iter().zip(self.rests(seats)) {
            let (heap, monoid) = (&seat.component.position, self.proved.monoid());
            let wins = |parts: &[Part]| {
                meter.tick(100)?;
                Ok(monoid.loses(monoid.times(rest, self.of_option(cover, atoms, seat.index, parts)?)))
            };
            let far =
                self.proved.period(self.boards[seat.index]).filter(|(_, known)| heap[0] >= *known as i64);
            let Some((period, known)) = far.filter(|_| !collector.is_full()) else {
                let walk = collector.add_listed(seat, meter, wins);
                collector.tolerate(walk)?;
                continue;
            };
            // A far heap has the options of a near one, with some periods added to their largest part.
            let (beyond, mut has_move) = (&heap[0] - Int::from(*known), false);
            let periods = &beyond - beyond.mod_floor(&period.period.into());
            let walk = seat.engine.for_each_option(&(&heap[0] - &periods).into(), meter, &mut |parts| {
                let mut parts = Part::canonical(parts);
                let (true, Some(largest)) = (wins(&parts)?, parts.pop()) else { return Ok(GO_ON) };
                parts.push(Part::single(&largest.position[0] + &periods));
                parts.extend((largest.copies > 1).then(|| Part { copies: &largest.copies - 1, ..largest }));
                has_move = true;
                collector.add(seat, &parts)
            });
            collector.tolerate(walk)?;
            if has_move {
                let work = if collector.shortfall.is_none() { LOOKING } else { 0 };
                let walk = meter.within(work, |meter| collector.add_listed(seat, meter, wins));
                collector.tolerate(walk)?;
            }
        }
        Ok(())
    }

    /// The product in words, before and after a move.
    pub(super) fn product(
        &self,
        cover: &Cover,
        atoms: &Atoms,
        seats: &[Seat],
        made: Option<&Move>,
        meter: &Meter,
    ) -> Result<Arc<Product>> {
        let (monoid, names) = (self.proved.monoid(), Presentation::new(self.proved.monoid(), meter)?);
        let generator = |&number: &u32| {
            let (board, position) = atoms.get(cover.atom(number));
            let at = self.boards.iter().position(|own| own == board).unwrap_or(0);
            let is_mixed = self.boards.iter().any(|own| own != board);
            let game = if is_mixed { format!(" in the game of part {}", at + 1) } else { String::new() };
            let spelt = format!("{}{game}", seats[at].component.beside(&Part::single(position)));
            (names.name(monoid.heaps[number as usize]), spelt)
        };
        let after = |made: &Move| {
            let parts = Vec::from_iter(made.to.iter().map(|part| part.as_part()));
            let left = self.of_option(cover, atoms, made.component, &parts)?;
            Ok::<_, Error>(
                [left, monoid.times(left, self.rests(seats)[made.component])].map(|own| names.name(own)),
            )
        };
        Ok(Arc::new(Product {
            order: monoid.order(),
            generators: names.generators.iter().map(generator).collect(),
            losing: names.losing(),
            elements: self.elements.iter().map(|&own| names.name(own)).collect(),
            total: names.name(self.total),
            after: made.map(after).transpose()?,
        }))
    }
}
