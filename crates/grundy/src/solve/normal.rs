//! Sums in normal play: the Sprague–Grundy theorem.

use std::sync::Arc;

use super::component::Place;
use super::moves::{self, Collector};
use super::{Component, Engines, Evaluation, Moves, Need, Question, Solution};
use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::eval::GO_ON;
use crate::graph::{GraphValues, Token, Value, Verdict, Winner, solve_tokens};
use crate::int::Int;
use crate::nimber::Nimber;
use crate::position::Part;
use crate::status::Status;

/// How many options `explain` lists for a component.
pub(super) const EXPLAINED_OPTIONS: usize = 12;

pub(super) fn solve(
    engines: &mut Engines,
    components: &[Component],
    question: Question,
    meter: &Meter,
) -> Result<Solution> {
    let mut evaluations = evaluate(engines, components, question, meter)?;
    let (mut tokens, mut token_indices, mut others) = (Vec::new(), Vec::new(), Nimber::default());
    for (index, (component, evaluation)) in components.iter().zip(&evaluations).enumerate() {
        match (&component.place, evaluation.nimber()) {
            (Place::Token(graph, vertex), _) => {
                tokens.push(Token { graph, vertex: *vertex, copies: component.copies.clone() });
                token_indices.push(index);
            }
            (_, Some(value)) if component.copies.is_odd() => others = others + value.clone(),
            _ => {}
        }
    }
    let verdict = solve_tokens(&tokens, &others, meter)?;
    let mut collector = Collector::new(question.moves.most(), meter)?;
    let unvalued = evaluations.iter().position(|evaluation| evaluation.value.is_none());
    if let Some(index) = unvalued {
        add_moves_to(engines, components, &evaluations, &[(index, Int::ZERO)], &mut collector, meter)?;
        if question.moves == Moves::All && components.len() > 1 {
            collector.shortfall =
                Some("moves in the other components may win too, but that needs their values".to_owned());
        }
    } else if question.moves != Moves::None {
        add_moves(
            engines,
            components,
            &evaluations,
            (&verdict, &token_indices, &others),
            &mut collector,
            meter,
        )?;
    }
    if question.explain {
        for (index, evaluation) in evaluations.iter_mut().enumerate() {
            explain(engines, index, &components[index], evaluation, meter)?;
        }
    }
    let (winner, value) =
        if unvalued.is_some() { (Winner::First, None) } else { (verdict.winner, verdict.value) };
    let must_move = winner != Winner::Second && question.moves != Moves::None;
    let shortfall = match collector.shortfall.filter(|_| collector.moves.len() < question.moves.most()) {
        None if must_move && collector.moves.is_empty() => {
            Some("no option has the value that the pattern calls for, so the pattern may be wrong".to_owned())
        }
        shortfall => shortfall,
    };
    Ok(Solution {
        winner,
        value,
        status: weakest(&evaluations),
        components: evaluations,
        moves: collector.moves,
        shortfall,
        is_misere: false,
    })
}

pub(super) fn weakest(evaluations: &[Evaluation]) -> Status {
    evaluations.iter().map(|evaluation| evaluation.status).min().unwrap_or(Status::Computed)
}

/// A value is missing only if that component is the one part of the sum that the first player wins.
fn evaluate(
    engines: &mut Engines,
    components: &[Component],
    question: Question,
    meter: &Meter,
) -> Result<Vec<Evaluation>> {
    let need = Need { certain: question.certain, values: question.needs_value };
    let by_rules = engines.evaluate_all(components, |_| true, need, meter)?;
    let of_token = |component: &Component| {
        let mut evaluation = Evaluation::finite(None, Status::Computed, Arc::from("from the definition"));
        if let Place::Token(graph, vertex) = &component.place {
            let values = GraphValues { graph, labels: graph.labels(meter)? };
            (evaluation.winner, evaluation.value) =
                (values.winner(*vertex as usize), Some(values.value(*vertex as usize)));
        }
        Ok(evaluation)
    };
    let mut evaluations = by_rules
        .into_iter()
        .zip(components)
        .map(|(known, c)| known.map_or_else(|| of_token(c), Ok))
        .collect::<Result<Vec<_>>>()?;
    let live =
        components.iter().zip(&evaluations).filter(|(_, evaluation)| evaluation.winner != Winner::Second);
    if live.fold(Int::ZERO, |count, (component, _)| count + &component.copies) > 1 {
        let valued = engines.evaluate_all(
            components,
            |index| evaluations[index].value.is_none(),
            Need { values: true, ..need },
            meter,
        )?;
        for (evaluation, better) in evaluations.iter_mut().zip(valued) {
            better.into_iter().for_each(|better| *evaluation = better);
        }
    }
    Ok(evaluations)
}

fn add_moves(
    engines: &mut Engines,
    components: &[Component],
    evaluations: &[Evaluation],
    (verdict, token_indices, others): (&Verdict, &[usize], &Nimber),
    collector: &mut Collector,
    meter: &Meter,
) -> Result<()> {
    let add_token_moves = |collector: &mut Collector| {
        let index = |token: usize| token_indices[token];
        verdict.moves.iter().try_for_each(|made| {
            collector
                .add(index(made.token), &components[index(made.token)], &[Part::single(made.to)])
                .map(drop)
        })
    };
    if !verdict.others_first {
        add_token_moves(collector)?;
    }
    // What the rest of the components given by rules add up to, beside each.
    let by_rules = components.iter().enumerate().filter(|(_, component)| component.game().is_some());
    let rests: Vec<(usize, Int)> = by_rules
        .filter_map(|(index, _)| Some((index, &evaluations[index].nimber()?.0 ^ &others.0)))
        .collect();
    if let Some(target) = &verdict.others_target {
        let targets: Vec<_> = rests.iter().map(|(index, rest)| (*index, rest ^ &target.0)).collect();
        add_moves_to(engines, components, evaluations, &targets, collector, meter)?;
    } else if verdict.winner == Winner::Draw {
        for (index, rest) in &rests {
            let (component, Place::Rules(game, position), false) =
                (&components[*index], &components[*index].place, collector.is_full())
            else {
                continue;
            };
            let valuer = engines.valuer(game, meter)?;
            let rules = valuer.rules.clone();
            let walk = meter.within(1000 * MILLISECOND, |meter| {
                moves::for_each(component, Some(&rules), meter, &mut |parts| match valuer
                    .option_value(position, parts, meter)?
                {
                    Some(value) if !verdict.others_avoid.contains(&Nimber(&value ^ rest)) => {
                        collector.add(*index, component, parts)
                    }
                    _ => Ok(GO_ON),
                })
            });
            collector.tolerate(walk)?;
        }
    }
    add_token_moves(collector)
}

/// Adds the moves that give a component the value beside it in `targets`.
pub(super) fn add_moves_to(
    engines: &mut Engines,
    components: &[Component],
    evaluations: &[Evaluation],
    targets: &[(usize, Int)],
    collector: &mut Collector,
    meter: &Meter,
) -> Result<()> {
    // A move that lowers a value always exists. When one move will do, the others get only a glance.
    let mut glance = 2 * MILLISECOND;
    for (index, target) in targets {
        let (component, evaluation) = (&components[*index], &evaluations[*index]);
        let (Place::Rules(game, position), false) = (&component.place, collector.is_full()) else { continue };
        let order = evaluation.nimber().map_or(std::cmp::Ordering::Less, |value| target.cmp(&value.0));
        let is_glance = order.is_gt() && !collector.wants_all();
        let work = match evaluation.status {
            _ if order.is_eq() || (is_glance && glance == 0) => continue,
            _ if is_glance => glance,
            Status::Computed => u64::MAX,
            Status::Proved if !collector.wants_all() => u64::MAX,
            _ => 1000 * MILLISECOND,
        };
        let (valuer, before) = (engines.valuer(game, meter)?, meter.spent());
        let walk = meter.within(work, |meter| {
            valuer.options_with(position, target, meter, &mut |parts| collector.add(*index, component, parts))
        });
        if is_glance {
            glance = glance.saturating_sub(meter.spent() - before + 1000);
            attempt(walk)?;
        } else {
            collector.tolerate(walk)?;
        }
    }
    Ok(())
}

fn explain(
    engines: &mut Engines,
    index: usize,
    component: &Component,
    evaluation: &mut Evaluation,
    meter: &Meter,
) -> Result<()> {
    let (options, is_all) = moves::some(index, component, EXPLAINED_OPTIONS, meter)?;
    evaluation.lists_all_options = is_all;
    for option in options {
        let parts: Vec<Part> = option.to.iter().map(Component::as_part).collect();
        let value = match (&component.place, option.to.first().map(|to| &to.place)) {
            (_, Some(Place::Token(graph, vertex))) => {
                Some(GraphValues { graph, labels: graph.labels(meter)? }.value(*vertex as usize))
            }
            (Place::Rules(game, position), _) => {
                let valuer = engines.valuer(game, meter)?;
                let value = attempt(
                    meter.within(100 * MILLISECOND, |meter| valuer.option_value(position, &parts, meter)),
                )?;
                value.flatten().map(|value| Value::Finite(Nimber(value)))
            }
            _ => None,
        };
        evaluation.options.push((option, value));
    }
    Ok(())
}
