//! Proving that play ends, by a lexicographic ranking function: measures that fall in dictionary order.
//!
//! A measure is a linear function of the position, or the sum of the distances between its numbers.
//! It is usable if no remaining move raises it, some move
//! lowers it, and it has a floor wherever a move does. Those moves are then set aside. If that fails, a few moves
//! in a row are taken as one: endless play would have endlessly many of those too.

use super::moves::Move;
use super::translator::Translator;
use grundy_automata::{Relation, Sum};
use grundy_core::Result;

/// The weight of each number of the position. With no weights, it is the sum of the distances.
pub(super) type Measure = Vec<i64>;

/// The most moves in a row that are taken as one.
const MAX_STRIDE: usize = 4;

/// Whatever is left after `stride` moves comes earlier in the dictionary order of the measures.
pub(super) struct Termination {
    pub(super) measures: Vec<Measure>,
    pub(super) stride: usize,
}

/// The ways from a position to one of the parts of an option.
#[derive(Clone)]
struct Step {
    turn: Relation,
    to: Vec<Sum>,
}

pub(super) fn weigh(measure: &[i64], position: &[Sum]) -> Sum {
    measure.iter().zip(position).map(|(&weight, x)| x.times(weight)).fold(Sum::int(0), |sum, x| sum.add(&x))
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
    fn steps(&mut self, moves: &[Move], legal: &Relation) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for moves in moves {
            let turn = self.legal_turn(moves, legal)?;
            for part in &moves.parts {
                let (conjuncts, to, _) = self.left_by(part)?;
                steps.push(Step { turn: self.logic.all([&turn[..], &conjuncts].concat())?, to });
            }
        }
        Ok(steps)
    }

    /// Measures in whose dictionary order every part of every option comes before its position.
    pub(super) fn descent(&mut self, moves: &[Move], legal: &Relation) -> Result<Option<Vec<Measure>>> {
        let steps = self.steps(moves, legal)?;
        self.measures(steps, candidates(self.rules.arity()))
    }

    pub(super) fn termination(&mut self, moves: &[Move], legal: &Relation) -> Result<Option<Termination>> {
        let steps = self.steps(moves, legal)?;
        let (arity, meter) = (self.rules.arity(), self.meter);
        let with_distances = candidates(arity).into_iter().chain((arity > 1).then(Vec::new)).collect();
        if let Some(measures) = self.measures(steps.clone(), with_distances)? {
            return Ok(Some(Termination { measures, stride: 1 }));
        }
        let [middle, end] = [(); 2].map(|()| (0..arity).map(|_| self.fresh()).collect::<Vec<_>>());
        let one = self.logic.any(steps.into_iter().map(|Step { turn, to }| {
            let arrivals = end.iter().zip(&to).map(|(&track, number)| self.equal(&Sum::atom(track), number));
            let conjuncts = arrivals.chain([Ok(turn)]).collect::<Result<_>>()?;
            let is_hidden = |track| track > self.value() && !end.contains(&track);
            self.logic.exists(is_hidden, conjuncts)
        }))?;
        let last = one.rename(|track| middle.get(track).copied().unwrap_or(track), meter)?;
        let mut several = one;
        for stride in 2..=MAX_STRIDE {
            let to_middle = |track| end.iter().position(|&other| other == track).map_or(track, |i| middle[i]);
            let conjuncts = vec![several.rename(to_middle, meter)?, last.clone()];
            several = self.logic.exists(|track| middle.contains(&track), conjuncts)?;
            let step =
                Step { turn: several.clone(), to: end.iter().map(|&track| Sum::atom(track)).collect() };
            if let Some(measures) = self.measures(vec![step], candidates(arity))? {
                return Ok(Some(Termination { measures, stride }));
            }
        }
        Ok(None)
    }

    /// Measures in whose dictionary order every step goes down.
    fn measures(&mut self, mut steps: Vec<Step>, mut unused: Vec<Measure>) -> Result<Option<Vec<Measure>>> {
        steps.retain(|step| !step.turn.is_empty());
        let (mut used, mut index) = (Vec::new(), 0);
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

    fn measured(&mut self, measure: &[i64], position: &[Sum]) -> Result<Sum> {
        let mut total = weigh(measure, position);
        for (place, a) in position.iter().enumerate().filter(|_| measure.is_empty()) {
            for b in &position[..place] {
                total = total.add(&self.choose(self.at_most(b, a)?, a.clone().sub(b), b.clone().sub(a))?);
            }
        }
        Ok(total)
    }

    /// The steps that keep `measure` level, if it is usable.
    fn set_aside(&mut self, measure: &[i64], steps: &[Step]) -> Result<Option<Vec<Step>>> {
        let (before, meter) = (self.measured(measure, &self.position())?, self.meter);
        let (mut level, mut falling) = (Vec::new(), Vec::new());
        for step in steps {
            let after = self.measured(measure, &step.to)?;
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
            let is_below = self.less(&before, &Sum::atom(floor))?;
            for turn in falling {
                let hidden = |track| track != floor && !params.contains(&track);
                let holds = self.logic.exists(hidden, vec![turn, is_below.clone()])?.not(meter)?;
                if !holds.project(floor, meter)?.not(meter)?.is_empty() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(level))
    }
}
