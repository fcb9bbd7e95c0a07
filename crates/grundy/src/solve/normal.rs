//! Sums in normal play: the Sprague–Grundy theorem.

use super::answer::{Evaluation, Move, Moves, Question, Solution};
use super::engine::{Seat, evaluate_all};
use super::moves::{self, Collector};
use crate::graph::{Token, Verdict, solve_tokens};
use crate::outcome::{Value, Winner};
use crate::schedule::Need;
use grundy_core::{ErrorKind, GO_ON, Int, MILLISECOND, Meter, Nimber, Part, Result, Status, attempt};

/// The work of looking for moves that may not exist: all of them, or those of a conjecture or of a draw.
pub(crate) const LOOKING: u64 = 1000 * MILLISECOND;
/// The same for all the moves that raise a value, when one that lowers a value will do and is sure to exist.
const GLANCE: u64 = 2 * MILLISECOND;
/// The work of valuing one option for an explanation.
const EXPLAINING: u64 = 100 * MILLISECOND;

pub(super) fn solve(seats: &[Seat], question: Question, meter: &Meter) -> Result<Solution> {
    let is_hot = seats.iter().map(|seat| seat.engine.is_hot(&seat.component.position, meter));
    let is_hot = is_hot.collect::<Result<Vec<bool>>>()?;
    if is_hot.contains(&true) {
        return won_at_once(seats, &is_hot, question, meter);
    }
    let mut evaluations = evaluate(seats, question, meter)?;
    // Only tokens can go round for ever, so they are added apart from the others.
    let (mut tokens, mut token_seats, mut others) = (Vec::new(), Vec::new(), Nimber::default());
    for (seat @ Seat { component, .. }, evaluation) in seats.iter().zip(&evaluations) {
        match (component.as_token(), evaluation.nimber()) {
            (Some((graph, vertex)), _) => {
                tokens.push(Token { graph, vertex, copies: component.copies.clone() });
                token_seats.push(seat);
            }
            (_, Some(value)) if component.copies.is_odd() => others = others + value.clone(),
            _ => {}
        }
    }
    let verdict = solve_tokens(&tokens, &others, meter)?;
    let mut collector = Collector::new(question.moves.most(), meter)?;
    let unvalued = evaluations.iter().position(|evaluation| evaluation.value.is_none());
    if let Some(index) = unvalued {
        add_moves_to(
            &[Target {
                seat: &seats[index],
                value: Int::ZERO,
                is_sure: true,
                status: evaluations[index].status,
            }],
            &mut collector,
            meter,
        )?;
        if question.moves == Moves::All && seats.len() > 1 {
            collector.shortfall =
                Some("moves in the other components may win too, but that needs their values".to_owned());
        }
    } else if question.moves != Moves::None {
        add_moves(seats, &evaluations, (&verdict, &token_seats, &others), &mut collector, meter)?;
    }
    if question.explain {
        explain(seats, &mut evaluations, meter)?;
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
        left: None,
        product: None,
    })
}

fn explain(seats: &[Seat], evaluations: &mut [Evaluation], meter: &Meter) -> Result<()> {
    moves::explain(seats, evaluations, meter, |Seat { component, engine, .. }, parts| {
        match meter.within(EXPLAINING, |meter| engine.option_value(&component.position, parts, meter)) {
            // The winner is worth telling without it.
            Err(error) if error.kind() == ErrorKind::Timeout => Ok(None),
            value => Ok(attempt(value)?.flatten()),
        }
    })
}

/// A sum with a hot part. Only the moves that win at once are given.
fn won_at_once(seats: &[Seat], is_hot: &[bool], question: Question, meter: &Meter) -> Result<Solution> {
    let hot = || Evaluation {
        wins_at_once: true,
        ..Evaluation::finite(None, Status::Computed, "it has a move that wins at once".into())
    };
    let others = evaluate_all(seats, |seat| !is_hot[seat.index], Need::new(question.certain, false), meter)?;
    let mut components: Vec<Evaluation> = others.into_iter().map(|own| own.unwrap_or_else(hot)).collect();
    if question.explain {
        explain(seats, &mut components, meter)?;
    }
    let moves =
        (0..seats.len()).filter(|&index| is_hot[index]).map(Move::win).take(question.moves.most()).collect();
    let status = weakest(&components);
    Ok(Solution {
        winner: Winner::First,
        value: None,
        status,
        components,
        moves,
        shortfall: None,
        is_misere: false,
        left: None,
        product: None,
    })
}

pub(super) fn weakest(evaluations: &[Evaluation]) -> Status {
    evaluations.iter().map(|evaluation| evaluation.status).min().unwrap_or(Status::Computed)
}

/// A value is missing only if that component is the one part of the sum that the first player wins.
fn evaluate(seats: &[Seat], question: Question, meter: &Meter) -> Result<Vec<Evaluation>> {
    let need = Need { is_hasty: question.is_hasty, ..Need::new(question.certain, question.needs_value) };
    let mut evaluations: Vec<Evaluation> =
        evaluate_all(seats, |_| true, need, meter)?.into_iter().flatten().collect();
    let live = seats.iter().zip(&evaluations).filter(|(_, evaluation)| evaluation.winner != Winner::Second);
    if live.fold(Int::ZERO, |count, (seat, _)| count + &seat.component.copies) > 1 {
        let valued = evaluate_all(
            seats,
            |seat| evaluations[seat.index].value.is_none(),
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
    seats: &[Seat],
    evaluations: &[Evaluation],
    (verdict, token_seats, others): (&Verdict, &[&Seat], &Nimber),
    collector: &mut Collector,
    meter: &Meter,
) -> Result<()> {
    let add_token_moves = |collector: &mut Collector| {
        let walk = verdict
            .moves
            .iter()
            .try_for_each(|made| collector.add(token_seats[made.token], &[Part::single(made.to)]).map(drop));
        collector.tolerate(walk.map(|()| GO_ON))
    };
    if !verdict.others_first {
        add_token_moves(collector)?;
    }
    let finite = seats.iter().zip(evaluations).filter(|(seat, _)| seat.component.as_token().is_none());
    let finite =
        finite.filter_map(|(seat, evaluation)| Some((seat, &evaluation.nimber()?.0, evaluation.status)));
    if let Some(total) = &verdict.others_target {
        let target = |(seat, own, status)| Target::new(seat, own, own ^ &others.0 ^ &total.0, status);
        add_moves_to(&Vec::from_iter(finite.filter_map(target)), collector, meter)?;
    } else if verdict.winner == Winner::Draw {
        for (seat, own, _) in finite {
            let walk = meter.within(LOOKING, |meter| {
                collector.add_listed(seat, meter, |parts| {
                    let value = seat.engine.option_value(&seat.component.position, parts, meter)?;
                    Ok(matches!(value, Some(Value::Finite(value)) if !verdict.others_avoid.contains(&Nimber(&value.0 ^ own ^ &others.0))))
                })
            });
            collector.tolerate(walk)?;
        }
    }
    add_token_moves(collector)
}

/// The value that a move is to leave in one component.
pub(super) struct Target<'t> {
    seat: &'t Seat<'t>,
    value: Int,
    /// Whether there is such a move, if the component's own value is right.
    pub(super) is_sure: bool,
    status: Status,
}

impl<'t> Target<'t> {
    /// `None` for the component's own value, which no option has.
    pub(super) fn new(seat: &'t Seat<'t>, own: &Int, value: Int, status: Status) -> Option<Self> {
        (value != *own).then(|| Target { seat, is_sure: value < *own, value, status })
    }
}

pub(super) fn add_moves_to(targets: &[Target], collector: &mut Collector, meter: &Meter) -> Result<()> {
    let mut glance = GLANCE;
    for Target { seat, value, is_sure, status } in targets {
        let is_glance = !is_sure && !collector.wants_all();
        let work = match status {
            _ if collector.is_full() || (is_glance && glance == 0) => continue,
            _ if is_glance => glance,
            Status::Computed => u64::MAX,
            Status::Proved if !collector.wants_all() => u64::MAX,
            _ => LOOKING,
        };
        let before = meter.spent();
        let walk = meter.within(work, |meter| {
            seat.engine
                .options_with(&seat.component.position, value, meter, &mut |parts| collector.add(seat, parts))
        });
        // A winner is worth telling even if the time ends in a glance.
        if is_glance && !walk.as_ref().is_err_and(|error| error.kind() == ErrorKind::Timeout) {
            glance = glance.saturating_sub(meter.spent() - before + 1000);
            attempt(walk)?;
        } else {
            collector.tolerate(walk)?;
        }
    }
    Ok(())
}
