//! Proving that play ends, by measures that fall in dictionary order.
//!
//! A measure is a linear function of the position. It is usable if no remaining move raises it, some move
//! lowers it, and it has a floor wherever a move does. Those moves are then set aside.

use super::moves::Move;
use super::translator::Translator;
use crate::automata::{Relation, Sum};
use crate::error::Result;

/// The weight of each number of the position.
pub(super) type Measure = Vec<i64>;

/// The ways from a position to one of the parts of an option.
#[derive(Clone)]
struct Step {
    turn: Relation,
    to: Vec<Sum>,
}

pub(super) fn weigh(measure: &[i64], position: &[Sum]) -> Sum {
    measure
        .iter()
        .zip(position)
        .fold(Sum::default(), |sum, (&weight, number)| sum.plus(&number.times(weight)))
}

/// The likeliest first.
fn candidates(arity: usize) -> Vec<Measure> {
    let unit = |index: usize, weight| (0..arity).map(|i| if i == index { weight } else { 0 }).collect();
    let mut measures: Vec<Measure> = vec![vec![1; arity]];
    measures.extend((0..arity).map(|index| unit(index, 1)));
    let weights = match arity {
        2 => -1..=5,
        3 => -1..=2,
        _ => 0..=0,
    };
    let longer = |all: Vec<Measure>, _| {
        all.iter().flat_map(|start| weights.clone().map(|weight| [&start[..], &[weight]].concat())).collect()
    };
    let mut mixed: Vec<Measure> = (0..arity).fold(vec![Vec::new()], longer);
    mixed.extend((0..arity).map(|index| unit(index, -1)).chain([vec![-1; arity]]));
    mixed.sort_by_key(|measure| {
        (measure.iter().any(|&w| w < 0), measure.iter().map(|w| w.abs()).sum::<i64>())
    });
    for measure in mixed {
        if !measures.contains(&measure) {
            measures.push(measure);
        }
    }
    measures
}

impl Translator<'_> {
    /// Measures such that every part of every option comes before its position in their dictionary order.
    pub(super) fn ending(&mut self, moves: &[Move]) -> Result<Option<Vec<Measure>>> {
        let mut steps = Vec::new();
        for (moves, part) in moves.iter().flat_map(|moves| moves.parts.iter().map(move |part| (moves, part)))
        {
            let (conjuncts, to, _) = self.left_by(part)?;
            steps.push(Step { turn: Relation::all([&moves.turn[..], &conjuncts].concat(), self.meter)?, to });
        }
        steps.retain(|step| !step.turn.is_empty());
        let (mut unused, mut used) = (candidates(self.rules.arity()), Vec::new());
        let mut index = 0;
        while !steps.is_empty() {
            let Some(measure) = unused.get(index) else { return Ok(None) };
            index += 1;
            if let Some(level) = self.set_aside(measure, &steps)? {
                used.push(unused.remove(index - 1));
                (steps, index) = (level, 0);
            }
        }
        Ok(Some(used))
    }

    /// The steps that keep `measure` level, if it is usable.
    fn set_aside(&mut self, measure: &[i64], steps: &[Step]) -> Result<Option<Vec<Step>>> {
        let (before, meter) = (weigh(measure, &self.position()), self.meter);
        let (mut level, mut falling) = (Vec::new(), Vec::new());
        for step in steps {
            let after = weigh(measure, &step.to);
            let falls = self.less(&after, &before)?;
            let rest = step.turn.and_not(&falls, meter)?;
            if !rest.is_empty() {
                if !rest.and(&self.less(&before, &after)?, meter)?.is_empty() {
                    return Ok(None);
                }
                level.push(Step { turn: rest, to: step.to.clone() });
            }
            falling.push(step.turn.and(&falls, meter)?);
        }
        if falling.iter().all(Relation::is_empty) {
            return Ok(None);
        }
        if measure.iter().any(|&weight| weight < 0) {
            // For all values of the parameters there must be a floor that no falling step starts below.
            let (floor, params) = (self.fresh(), self.param(0)..self.value());
            let is_below = self.less(&before, &Sum::track(floor))?;
            for turn in falling {
                let hidden = |track| track != floor && !params.contains(&track);
                let holds = Relation::exists(hidden, vec![turn, is_below.clone()], meter)?.not(meter)?;
                if !holds.project(floor, meter)?.not(meter)?.is_empty() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(level))
    }
}
