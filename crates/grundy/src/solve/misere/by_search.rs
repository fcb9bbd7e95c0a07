//! A sum whose parts are tame, by a theorem or by a search, or else a search over whole sums.

use super::atoms::{Atoms, Parts};
use super::tame::{Genus, Tameness};
use super::whole::Whole;
use crate::solve::answer::Evaluation;
use crate::solve::engine::Seat;
use crate::solve::moves::Collector;
use crate::solve::normal::{Target, add_moves_to};
use grundy_core::{ErrorKind, Int, Meter, Part, Result};

/// What the searches have learnt.
pub(super) struct Searches {
    tameness: Tameness,
    whole: Whole,
}

/// A sum that has been searched.
pub(super) struct Searched {
    /// The misère value of one copy of each seat, and that of the sum.
    pub(super) values: Vec<Int>,
    pub(super) total: Int,
    /// Those of the seats, if all are tame.
    genera: Option<Vec<Genus>>,
}

fn all_parts(atoms: &mut Atoms, seats: &[Seat]) -> Result<Parts> {
    seats.iter().map(|seat| Ok(atoms.of(seat, &[seat.component.as_part()])?.swap_remove(0))).collect()
}

fn sum_of(genera: &[Genus], seats: &[Seat]) -> Genus {
    Genus::sum(genera.iter().zip(seats.iter().map(|seat| &seat.component.copies)))
}

impl Searches {
    pub(super) fn new(meter: &Meter) -> Result<Searches> {
        Ok(Searches { tameness: Tameness::default(), whole: Whole::new(meter)? })
    }

    /// The genus of some parts on the board of `seat`, if a search finds them all tame.
    fn genus(
        &mut self,
        atoms: &mut Atoms,
        seat: &Seat,
        parts: &[Part],
        meter: &Meter,
    ) -> Result<Option<Genus>> {
        let parts = atoms.of(seat, parts)?;
        self.tameness.of_sum(atoms, &parts, meter)
    }

    /// The misère value of some parts on the board of `seat`.
    pub(super) fn value(
        &mut self,
        atoms: &mut Atoms,
        seat: &Seat,
        parts: &[Part],
        meter: &Meter,
    ) -> Result<Int> {
        if let Some(genus) = self.genus(atoms, seat, parts, meter)? {
            return Ok(genus.misere_value());
        }
        let parts = atoms.of(seat, parts)?;
        Ok(self.whole.value(atoms, &parts, meter)?.into())
    }

    /// `normal` has the normal worth of the seats that are tame by a theorem.
    pub(super) fn solve(
        &mut self,
        atoms: &mut Atoms,
        seats: &[Seat],
        normal: &[Option<Evaluation>],
        meter: &Meter,
    ) -> Result<Searched> {
        let (mut genera, mut values) = (Vec::new(), Vec::new());
        for (seat, normal) in seats.iter().zip(normal) {
            let (genus, own) =
                (normal.as_ref().and_then(Evaluation::nimber), [Part::single(&seat.component.position)]);
            let genus = match genus {
                Some(value) => Some(Genus::swapped(value.0.clone())),
                None => {
                    seat.engine.need_an_end(&seat.component.position, meter)?;
                    self.genus(atoms, seat, &own, meter)?
                }
            };
            values.push(
                genus
                    .as_ref()
                    .map_or_else(|| self.value(atoms, seat, &own, meter), |own| Ok(own.misere_value()))?,
            );
            genera.push(genus);
        }
        let genera: Option<Vec<Genus>> = genera.into_iter().collect();
        let total = match &genera {
            Some(genera) => sum_of(genera, seats).misere_value(),
            None => {
                let all = all_parts(atoms, seats)?;
                let why = "a component is not tame, so the whole sum must be searched";
                let worded = |error: grundy_core::Error| match error.kind() {
                    ErrorKind::Input => error,
                    _ => error.reword(|cause| format!("{cause}; {why}")),
                };
                self.whole.value(atoms, &all, meter).map_err(worded)?.into()
            }
        };
        Ok(Searched { values, total, genera })
    }

    /// For a sum that the first player wins.
    pub(super) fn add_moves(
        &mut self,
        atoms: &mut Atoms,
        seats: &[Seat],
        (searched, normal): (&Searched, &[Option<Evaluation>]),
        collector: &mut Collector,
        meter: &Meter,
    ) -> Result<()> {
        if let Some(genera) = &searched.genera {
            return self.add_tame_moves(atoms, seats, (genera, normal), collector, meter);
        }
        let all = all_parts(atoms, seats)?;
        seats.iter().try_for_each(|seat| {
            let walk = collector.add_listed(seat, meter, |parts| {
                meter.tick(30 * all.len() as u64)?;
                let mut left = [all.clone(), atoms.of(seat, parts)?].concat();
                left[seat.index].1 = &left[seat.index].1 - 1;
                Ok(self.whole.value(atoms, &left, meter)? == 0)
            });
            collector.tolerate(walk)
        })
    }

    /// Tame games add as Nim heaps do.
    fn add_tame_moves(
        &mut self,
        atoms: &mut Atoms,
        seats: &[Seat],
        (genera, normal): (&[Genus], &[Option<Evaluation>]),
        collector: &mut Collector,
        meter: &Meter,
    ) -> Result<()> {
        let (total, copies) =
            (sum_of(genera, seats), genera.iter().zip(seats.iter().map(|seat| &seat.component.copies)));
        let firm =
            copies.filter(|(genus, _)| !genus.is_fickle).fold(Int::ZERO, |count, (_, copies)| count + copies);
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
                    let left = self.genus(atoms, seat, parts, meter)?;
                    Ok(left.is_some_and(|left| {
                        Genus::sum([(&left, &Int::ONE), (&rest, &Int::ONE)]).misere_value().is_zero()
                    }))
                });
                collector.tolerate(walk)?;
            }
        }
        add_moves_to(&targets, collector, meter)
    }
}
