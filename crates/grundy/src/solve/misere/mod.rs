//! Sums in misère play, where the last player to move loses. The manual has the theorems.

mod atoms;
mod tame;
mod whole;

pub(crate) use tame::Genus;

use self::atoms::Atoms;
use self::tame::Tameness;
use self::whole::Whole;
use super::answer::{Evaluation, Moves, Question, Solution};
use super::engine::{Seat, computed, evaluate_all};
use super::moves::{self, Collector};
use super::normal::{Target, add_moves_to, weakest};
use crate::outcome::{Value, Winner};
use crate::schedule::Need;
use grundy_core::{ErrorKind, Int, Meter, Nimber, Part, Result, Status};

/// What the searches of misère play have learnt.
pub(super) struct Misere {
    atoms: Atoms,
    tameness: Tameness,
    whole: Whole,
}

impl Misere {
    pub(super) fn new(meter: &Meter) -> Result<Misere> {
        Ok(Misere { atoms: Atoms::new(meter)?, tameness: Tameness::default(), whole: Whole::new(meter)? })
    }

    /// The genus of some parts on the board of `seat`, if a search finds them all tame.
    fn genus(&mut self, seat: &Seat, parts: &[Part], meter: &Meter) -> Result<Option<Genus>> {
        let parts = self.atoms.of(seat, parts)?;
        self.tameness.of_sum(&mut self.atoms, &parts, meter)
    }

    /// The misère value of some parts on the board of `seat`, by search.
    fn value_of(&mut self, seat: &Seat, parts: &[Part], meter: &Meter) -> Result<Int> {
        if let Some(genus) = self.genus(seat, parts, meter)? {
            return Ok(genus.misere_value());
        }
        let parts = self.atoms.of(seat, parts)?;
        Ok(self.whole.value(&mut self.atoms, &parts, meter)?.into())
    }

    /// The misère value of one copy of a component, by search.
    pub(super) fn value(&mut self, seat: &Seat, meter: &Meter) -> Result<Int> {
        seat.engine.need_an_end(&seat.component.position, meter)?;
        self.value_of(seat, &[Part::single(&seat.component.position)], meter)
    }
}

pub(super) fn solve(
    search: &mut Misere,
    seats: &[Seat],
    question: Question,
    meter: &Meter,
) -> Result<Solution> {
    let normal =
        evaluate_all(seats, |seat| seat.engine.is_tame(meter), Need::new(question.certain, true), meter)?;
    let (mut genera, mut evaluations) = (Vec::new(), Vec::new());
    for (seat, normal) in seats.iter().zip(&normal) {
        if let Some((normal, value)) = normal.as_ref().and_then(|normal| Some((normal, normal.nimber()?))) {
            let genus = Genus::swapped(value.0.clone());
            let how = if normal.status == Status::Computed {
                String::new()
            } else {
                format!("{}; ", normal.reason)
            };
            let reason =
                format!("{how}the game is tame, so the misère value is the normal one with 0 and 1 swapped");
            evaluations.push(Evaluation::finite(
                Some(genus.misere_value()),
                normal.status.min(Status::Proved),
                reason.into(),
            ));
            genera.push(Some(genus));
        } else {
            evaluations.push(computed(search.value(seat, meter)?));
            genera.push(search.genus(seat, &[Part::single(&seat.component.position)], meter)?);
        }
    }
    let mut collector = Collector::new(question.moves.most(), meter)?;
    let value = match genera.into_iter().collect::<Option<Vec<_>>>() {
        Some(genera) => solve_tame(search, seats, (&genera, &normal), &mut collector, meter)?,
        None => solve_whole(search, seats, &mut collector, meter)?,
    };
    if question.explain {
        moves::explain(seats, &mut evaluations, meter, |seat, parts| {
            let value = match normal[seat.index]
                .as_ref()
                .map(|_| seat.engine.option_value(&seat.component.position, parts, meter))
                .transpose()?
            {
                Some(Some(Value::Finite(value))) => Genus::swapped(value.0).misere_value(),
                Some(_) => return Ok(None),
                None => search.value_of(seat, parts, meter)?,
            };
            Ok(Some(Value::Finite(Nimber(value))))
        })?;
    }
    let shortfall =
        collector.shortfall.filter(|_| question.moves == Moves::All || collector.moves.is_empty());
    let winner = if value.is_zero() { Winner::Second } else { Winner::First };
    let (status, moves) = (weakest(&evaluations), collector.moves);
    Ok(Solution {
        winner,
        value: Some(Nimber(value)),
        status,
        components: evaluations,
        moves,
        shortfall,
        is_misere: true,
        left: None,
    })
}

/// Tame games add as Nim heaps do. `normal` has the normal worth of those that are tame by a theorem.
fn solve_tame(
    search: &mut Misere,
    seats: &[Seat],
    (genera, normal): (&[Genus], &[Option<Evaluation>]),
    collector: &mut Collector,
    meter: &Meter,
) -> Result<Int> {
    let copies = || genera.iter().zip(seats.iter().map(|seat| &seat.component.copies));
    let total = Genus::sum(copies());
    if total.misere_value().is_zero() {
        return Ok(Int::ZERO);
    }
    let firm =
        copies().filter(|(genus, _)| !genus.is_fickle).fold(Int::ZERO, |count, (_, copies)| count + copies);
    let mut targets = Vec::new();
    for ((seat, genus), normal) in seats.iter().zip(genera).zip(normal) {
        let rest =
            Genus { value: &total.value ^ &genus.value, is_fickle: firm == i64::from(!genus.is_fickle) };
        if let Some(normal) = normal {
            // Such a game's options are fickle exactly when their value is 0 or 1.
            let mut target = Target::new(seat, &genus.value, rest.misere_value(), normal.status);
            // From 0 to 1 is the one move that raises a value and is sure to exist.
            target.iter_mut().for_each(|target| target.is_sure |= rest.misere_value() == 1);
            targets.extend(target);
        } else {
            let walk = collector.add_listed(seat, meter, |parts| {
                let left = search.genus(seat, parts, meter)?;
                Ok(left.is_some_and(|left| {
                    Genus::sum([(&left, &Int::ONE), (&rest, &Int::ONE)]).misere_value().is_zero()
                }))
            });
            collector.tolerate(walk)?;
        }
    }
    add_moves_to(&targets, collector, meter).map(|()| total.misere_value())
}

fn solve_whole(search: &mut Misere, seats: &[Seat], collector: &mut Collector, meter: &Meter) -> Result<Int> {
    let mut all = Vec::new();
    for seat in seats {
        all.extend(search.atoms.of(seat, &[seat.component.as_part()])?);
    }
    let value = search.whole.value(&mut search.atoms, &all, meter).map_err(|error| match error.kind() {
        ErrorKind::Input => error,
        _ => error
            .reword(|cause| format!("{cause}; a component is not tame, so the whole sum must be searched")),
    })?;
    for seat in seats.iter().filter(|_| value != 0) {
        let walk = collector.add_listed(seat, meter, |parts| {
            meter.tick(30 * all.len() as u64)?;
            let mut left = [all.clone(), search.atoms.of(seat, parts)?].concat();
            left[seat.index].1 = &left[seat.index].1 - 1;
            Ok(search.whole.value(&mut search.atoms, &left, meter)? == 0)
        });
        collector.tolerate(walk)?;
    }
    Ok(value.into())
}
