//! Sums in misère play, where the last player to move loses. The manual has the theorems.

mod atoms;
mod tame;
mod whole;

use std::sync::Arc;

use self::atoms::Atoms;
use self::tame::{Genus, Tameness};
use self::whole::Whole;
use super::component::Place;
use super::moves::{self, Collector};
use super::normal::{EXPLAINED_OPTIONS, add_moves_to, weakest};
use super::{Component, Engines, Evaluation, Moves, Need, Question, Solution};
use crate::budget::Meter;
use crate::error::Result;
use crate::eval::GO_ON;
use crate::graph::{Value, Winner};
use crate::int::Int;
use crate::nimber::Nimber;
use crate::position::Part;
use crate::status::Status;

/// What the searches of misère play have learnt.
pub(crate) struct Misere {
    atoms: Atoms,
    tameness: Tameness,
    whole: Whole,
}

impl Misere {
    pub(crate) fn new(meter: &Meter) -> Result<Misere> {
        Ok(Misere { atoms: Atoms::new(meter)?, tameness: Tameness::default(), whole: Whole::new(meter)? })
    }

    /// The genus of some parts on the board of `component`, if a search finds them all tame.
    fn genus(&mut self, component: &Component, parts: &[Part], meter: &Meter) -> Result<Option<Genus>> {
        let parts = self.atoms.of(component, parts, meter)?;
        self.tameness.of_sum(&mut self.atoms, &parts, meter)
    }

    /// The misère value of some parts on the board of `component`, by search.
    fn value_of(&mut self, component: &Component, parts: &[Part], meter: &Meter) -> Result<Int> {
        if let Some(genus) = self.genus(component, parts, meter)? {
            return Ok(genus.misere_value());
        }
        let parts = self.atoms.of(component, parts, meter)?;
        Ok(self.whole.value(&mut self.atoms, &parts, meter)?.into())
    }

    /// The misère value of one copy of a component, by search.
    pub(crate) fn value(&mut self, component: &Component, meter: &Meter) -> Result<Int> {
        self.atoms.check(component, meter)?;
        self.value_of(component, &[Part::single(component.as_part().position)], meter)
    }

    /// Whether a theorem shows that the misère values of a component's game are its normal ones, with 0 and 1 swapped.
    pub(crate) fn swaps_values(&mut self, component: &Component, meter: &Meter) -> Result<bool> {
        self.atoms.is_tame_by_theorem(component, meter)
    }
}

pub(super) fn solve(
    search: &mut Misere,
    engines: &mut Engines,
    components: &[Component],
    question: Question,
    meter: &Meter,
) -> Result<Solution> {
    let by_theorem = components
        .iter()
        .map(|component| search.swaps_values(component, meter))
        .collect::<Result<Vec<_>>>()?;
    let normal = engines.evaluate_all(
        components,
        |index| by_theorem[index],
        Need { certain: question.certain, values: true },
        meter,
    )?;
    let (mut genera, mut evaluations) = (Vec::new(), Vec::new());
    for (component, normal) in components.iter().zip(&normal) {
        let (genus, value, status, reason) = match normal
            .as_ref()
            .and_then(|normal| Some((normal, normal.nimber()?)))
        {
            Some((normal, value)) => {
                let genus = Genus::swapped(value.0.clone());
                let how = if normal.status == Status::Computed {
                    String::new()
                } else {
                    format!("{}; ", normal.reason)
                };
                let reason = format!(
                    "{how}the game is tame, so the misère value is the normal one with 0 and 1 swapped"
                );
                (Some(genus.clone()), genus.misere_value(), normal.status.min(Status::Proved), reason.into())
            }
            None => {
                let value = search.value(component, meter)?;
                let genus = search.genus(component, &[Part::single(component.as_part().position)], meter)?;
                (genus, value, Status::Computed, Arc::from("from the definition"))
            }
        };
        genera.push(genus);
        evaluations.push(Evaluation::finite(Some(value), status, reason));
    }
    let mut collector = Collector::new(question.moves.most(), meter)?;
    let value = match genera.into_iter().collect::<Option<Vec<_>>>() {
        Some(genera) => solve_tame(search, engines, components, (&genera, &normal), &mut collector, meter)?,
        None => solve_whole(search, components, &mut collector, meter)?,
    };
    for (index, component) in components.iter().enumerate().filter(|_| question.explain) {
        let (options, is_all) = moves::some(index, component, EXPLAINED_OPTIONS, meter)?;
        evaluations[index].lists_all_options = is_all;
        for option in options {
            let parts: Vec<Part> = option.to.iter().map(Component::as_part).collect();
            let value = match &component.place {
                Place::Rules(game, position) if by_theorem[index] => engines
                    .valuer(game, meter)?
                    .option_value(position, &parts, meter)?
                    .map(|value| Genus::swapped(value).misere_value()),
                _ => Some(search.value_of(component, &parts, meter)?),
            };
            evaluations[index].options.push((option, value.map(|value| Value::Finite(Nimber(value)))));
        }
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
    })
}

/// Tame games add as Nim heaps do. `normal` has the normal worth of those that are tame by a theorem.
fn solve_tame(
    search: &mut Misere,
    engines: &mut Engines,
    components: &[Component],
    (genera, normal): (&[Genus], &[Option<Evaluation>]),
    collector: &mut Collector,
    meter: &Meter,
) -> Result<Int> {
    let total = Genus::sum(genera.iter().zip(components.iter().map(|component| &component.copies)));
    if total.misere_value().is_zero() {
        return Ok(Int::ZERO);
    }
    let firm = genera
        .iter()
        .zip(components)
        .filter(|(genus, _)| !genus.is_fickle)
        .fold(Int::ZERO, |count, (_, c)| count + &c.copies);
    let mut targets = Vec::new();
    for (index, (component, genus)) in components.iter().zip(genera).enumerate() {
        let rest =
            Genus { value: &total.value ^ &genus.value, is_fickle: firm == i64::from(!genus.is_fickle) };
        if normal[index].is_some() {
            // Such a game's options are fickle exactly when their value is 0 or 1.
            targets.push((index, rest.misere_value()));
        } else if !collector.is_full() {
            let walk = moves::for_each(component, None, meter, &mut |parts| match search
                .genus(component, parts, meter)?
            {
                Some(left)
                    if Genus::sum([(&left, &Int::ONE), (&rest, &Int::ONE)]).misere_value().is_zero() =>
                {
                    collector.add(index, component, parts)
                }
                _ => Ok(GO_ON),
            });
            collector.tolerate(walk)?;
        }
    }
    let stand_in = Evaluation::finite(None, Status::Computed, "".into());
    let mut evaluations: Vec<Evaluation> =
        normal.iter().map(|normal| normal.clone().unwrap_or(stand_in.clone())).collect();
    // From 0 to 1 is the one move that raises a value and is sure to exist, so it must not get a mere glance.
    for (index, _) in targets.iter().filter(|(index, target)| *target == 1 && genera[*index].value.is_zero())
    {
        evaluations[*index].value = None;
    }
    add_moves_to(engines, components, &evaluations, &targets, collector, meter)?;
    Ok(total.misere_value())
}

fn solve_whole(
    search: &mut Misere,
    components: &[Component],
    collector: &mut Collector,
    meter: &Meter,
) -> Result<Int> {
    let mut all = Vec::new();
    for component in components {
        all.extend(search.atoms.of(component, &[component.as_part()], meter)?);
    }
    let value = search.whole.value(&mut search.atoms, &all, meter).map_err(|error| match error.kind() {
        crate::ErrorKind::Input => error,
        _ => error
            .reword(|cause| format!("{cause}; a component is not tame, so the whole sum must be searched")),
    })?;
    for (index, component) in components.iter().enumerate() {
        if value != 0 && !collector.is_full() {
            let walk = moves::for_each(component, None, meter, &mut |parts| {
                let mut left = [all.clone(), search.atoms.of(component, parts, meter)?].concat();
                left[index].1 = &left[index].1 - 1;
                if search.whole.value(&mut search.atoms, &left, meter)? == 0 {
                    collector.add(index, component, parts)
                } else {
                    Ok(GO_ON)
                }
            });
            collector.tolerate(walk)?;
        }
    }
    Ok(value.into())
}
