//! Runs of consecutive heaps, which a law adds up without listing them.

use super::{Component, Evaluation, Move, Moves, Question, Solution, Solver};
use crate::game::Game;
use crate::proof::Prefix;
use crate::schedule::{self, Instance, Knowledge, Need};
use grundy_core::{Error, Int, Meter, Result, Status};

/// So many heaps are listed in about the time that it takes to find a law.
const LISTED: u64 = 200_000;
/// A longer run would take hours to list.
const HOPELESS: u64 = 100_000_000_000;
/// The heaps of a run are valued so many at a time.
const BATCH: u64 = 4096;

/// What is known of the runs of one game, with one setting of its parameters.
#[derive(Default)]
pub(crate) struct Runs {
    heaps: u64,
    /// The formula and the evidence for its law, once they have been sought.
    prefix: Option<Option<(Prefix, String)>>,
}

fn proved_prefix(game: &Game, meter: &Meter) -> Result<Option<(Prefix, String)>> {
    let (mut instance, mut knowledge) =
        (Instance::new(game, meter)?, Knowledge::new(game.rules.clone(), false));
    let found = schedule::ready_law(&mut instance, &mut knowledge, meter)?;
    let Some(found) = found.filter(|own| own.status().is_certain() && own.conditions().is_empty()) else {
        return Ok(None);
    };
    let prefix =
        Prefix::of(&instance.rules, &found.law().bind(&game.rules, &instance.arguments, meter), meter)?;
    Ok(prefix.map(|prefix| (prefix, instance.reason(&found).to_string())))
}

impl Runs {
    /// The proved xor of the values of the heaps `low..=high`, unless they are to be listed. They are not negative.
    pub(crate) fn xor(&mut self, game: &Game, low: &Int, high: &Int, meter: &Meter) -> Result<Option<Int>> {
        let length = (high - low + 1).to_u64().unwrap_or(u64::MAX);
        self.heaps = self.heaps.saturating_add(length);
        if self.heaps > LISTED && self.prefix.is_none() {
            self.prefix = Some(proved_prefix(game, meter)?);
        }
        match self.prefix.iter().flatten().next() {
            Some((prefix, _)) => prefix.xor(low, high, meter).map(Some),
            None if length > HOPELESS => {
                Err(Error::no_answer("no proved law adds up a range of so many heaps")
                    .with_help("a range of up to about 1e7 heaps can be listed"))
            }
            None => Ok(None),
        }
    }
}

/// A run in a sum, and what its value rests on so far.
struct Run<'r> {
    whole: &'r Component,
    game: &'r Game,
    last: &'r Int,
    known: Runs,
    weakest: Option<Evaluation>,
    question: Question,
}

impl Run<'_> {
    fn xor(&mut self, low: &Int, high: &Int, solver: &mut Solver, meter: &Meter) -> Result<Int> {
        if let Some(value) = self.known.xor(self.game, low, high, meter)? {
            return Ok(value);
        }
        // The greatest heaps come first, so that one table serves all.
        let (mut sum, mut top) = (Int::ZERO, high.clone());
        while top >= *low {
            let heaps = (0..BATCH).map(|below| &top - Int::from(below)).take_while(|heap| heap >= low);
            let batch = Vec::from_iter(heaps.map(|heap| Component::new(self.game, heap)));
            for own in solver.evaluate(&batch, Need::new(self.question.certain, true), false, meter)? {
                let value = own.as_ref().and_then(Evaluation::nimber);
                sum = &sum ^ &value.ok_or_else(|| Error::no_answer("a heap of the range has no value"))?.0;
                self.weakest = self.weakest.take().into_iter().chain(own).min_by_key(|own| own.status);
            }
            top = top - Int::from(BATCH);
        }
        Ok(sum)
    }

    fn evaluation(&self, value: Int) -> Evaluation {
        let proved = self.known.prefix.iter().flatten().map(|(_, reason)| (Status::Proved, reason.as_str()));
        let listed = self.weakest.iter().map(|own| (own.status, own.reason()));
        let (status, reason) = proved.chain(listed).min().unwrap_or((Status::Computed, ""));
        Evaluation::finite(Some(value), status, reason.into())
    }

    /// What is left by a move that changes the run's value by xor with `change`, which lowers it.
    fn lowered(
        &mut self,
        change: &Int,
        nim: &Game,
        solver: &mut Solver,
        meter: &Meter,
    ) -> Result<Option<Vec<Component>>> {
        // An odd number of the heaps from `low` to `high` have the top bit of the change in their values.
        let (first, lowers) = (&self.whole.position[0], |value: &Int| value ^ change < *value);
        let (mut low, mut high) = (first.clone(), self.last.clone());
        while low < high {
            let middle = (&low + &high).div_floor(&2.into());
            if lowers(&self.xor(&low, &middle, solver, meter)?) { high = middle } else { low = middle + 1 }
        }
        let target = self.xor(&low, &low, solver, meter)? ^ change;
        let pair = [Component::new(self.game, low.clone()), Component::new(nim, target)];
        let question = Question { moves: Moves::One, explain: false, ..self.question };
        let made = solver.solve(&pair, question, meter)?.moves.into_iter().find(|made| made.component == 0);
        let [before, after] = [(first.clone(), &low - 1), (&low + 1, self.last.clone())]
            .map(|(first, last)| (first <= last).then(|| Component::run(self.game, first, last)));
        Ok(made.map(|made| before.into_iter().chain(made.to).chain(after).collect()))
    }
}

/// Solves a sum in normal play with a Nim heap of the same value in place of each run.
pub(super) fn solve(components: &[Component], question: Question, meter: &Meter) -> Result<Solution> {
    let (nim, solver) = (Game::named("nim")?, &mut Solver::default());
    let (mut stand_ins, mut runs) = (components.to_vec(), Vec::new());
    for (index, whole) in components.iter().enumerate() {
        let Some((game, last)) = whole.game().zip(whole.last.as_deref()) else { continue };
        if game.rules.wins.is_some() {
            let message =
                format!("the range {whole} is of a game with `win`, whose heaps need not have values");
            return Err(Error::input(message).with_help("list its heaps instead"));
        }
        solver.seat(&[Component::new(game, whole.position.clone())], meter)?;
        let mut run = Run { whole, game, last, known: Runs::default(), weakest: None, question };
        let value = run.xor(&whole.position[0], last, solver, meter)?;
        stand_ins[index] = Component::new(&nim, value.clone()).times(&whole.copies)?;
        runs.push((index, run, value));
    }
    let mut solution = solver.solve(&stand_ins, question, meter)?;
    for (index, mut run, value) in runs {
        let mut moves = Vec::new();
        for made in std::mem::take(&mut solution.moves) {
            if made.component != index {
                moves.push(made);
                continue;
            }
            let left = made.to.first().map_or(Int::ZERO, |heap| heap.position[0].clone());
            let to = run.lowered(&(&value ^ &left), &nim, solver, meter)?;
            if to.is_none() {
                solution.shortfall =
                    Some("the heap to move in has too many options to go through".to_owned());
            }
            moves.extend(to.map(|to| Move { to, ..made }));
        }
        (solution.moves, solution.components[index]) = (moves, run.evaluation(value));
    }
    if question.moves == Moves::All && solution.value.as_ref().is_none_or(|value| !value.is_zero()) {
        solution.shortfall = Some("at most one move is given for a range of heaps".to_owned());
    }
    solution.status = super::normal::weakest(&solution.components);
    Ok(solution)
}
