//! Collects the components of one case after another, and finds who wins each.

use std::rc::Rc;
use std::sync::Arc;

use super::Judgement;
use super::shortcut::Shortcut;
use crate::game::Game;
use crate::outcome::Winner;
use crate::schedule::Need;
use crate::solve::{Component, Engine, Evaluation, Genus, Moves, Question, Runs, Solver};
use grundy_core::{Argument, Error, Int, Lease, MILLISECOND, Meter, Part, Position, Result, Status};

/// A long case is valued in batches of this many components, of which only the sum is kept.
const BATCH: usize = 4096;
/// The memory of a component that waits, and of all that solving it takes.
pub(super) const COMPONENT_BYTES: u64 = 600;
/// Once an answer rests on a conjecture, this much work goes to checking it at the positions of later cases. Its
/// trial has done more than that, so from then on it is simply evaluated.
const DOUBT: u64 = 100 * MILLISECOND;

pub(super) struct Cases<'m> {
    /// The game with the parameters as they stand, and its engine once a position has needed it.
    pub(super) game: Game,
    engine: Option<Rc<dyn Engine>>,
    shortcut: Option<Shortcut>,
    runs: Runs,
    /// The sum of the components whose values are known, as Nim heaps.
    sum: Genus,
    /// Whether a component has the option `win`.
    is_hot: bool,
    /// Whether a batch of this case has gone into the sum.
    is_long: bool,
    /// Whether a parameter has changed since the first of the waiting components.
    is_mixed: bool,
    /// The other components, and how many make the next batch.
    components: Vec<Component>,
    batch: usize,
    /// How many of them are known to be wins, and with what status.
    winners: (usize, Status),
    bytes: u64,
    lease: Lease,
    /// What the meter showed at the first conjecture.
    conjectured_at: Option<u64>,
    pub(super) solver: Solver,
    pub(super) question: Question,
    pub(super) meter: &'m Meter,
    pub(super) judgement: Judgement,
}

/// What a case is worth.
pub(super) enum Worth {
    Value(Int),
    /// A win whose value nobody asked for.
    Win,
    /// A win by the option `win`.
    Hot,
}

impl<'m> Cases<'m> {
    /// `read` lists the parameters that the input gives.
    pub(super) fn new(game: Game, read: &[usize], question: Question, meter: &'m Meter) -> Result<Self> {
        Ok(Cases {
            shortcut: Shortcut::of(&game, read, meter)?.filter(|_| !question.misere),
            runs: Runs::default(),
            game,
            engine: None,
            sum: Genus::swapped(Int::ZERO),
            is_hot: false,
            is_long: false,
            is_mixed: false,
            components: Vec::new(),
            batch: BATCH,
            winners: (0, Status::Computed),
            bytes: 0,
            lease: meter.lease(0)?,
            conjectured_at: None,
            solver: Solver::rationed(),
            question,
            meter,
            judgement: Judgement { cases: 0, status: Status::Computed, conjecture: None },
        })
    }

    #[inline]
    pub(super) fn set(&mut self, param: usize, value: Argument) {
        if self.game.given[param].as_ref() != Some(&value) {
            self.shortcut.iter_mut().for_each(|shortcut| shortcut.set(param, &value));
            (Arc::make_mut(&mut self.game.given)[param], self.engine) = (Some(value), None);
            self.runs = Runs::default();
            self.is_mixed |= !self.components.is_empty();
        }
    }

    pub(super) fn engine(&mut self) -> Result<&Rc<dyn Engine>> {
        let engine = self.engine.take();
        let fresh = || self.solver.engine(&Component::new(&self.game, Position::default()), self.meter);
        let engine = engine.map_or_else(fresh, Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// Whether a conjecture is taken at its word.
    pub(super) fn is_trusting(&self) -> bool {
        self.conjectured_at.is_some_and(|then| self.meter.spent() - then > DOUBT)
    }

    #[inline]
    pub(super) fn add(&mut self, Part { position, copies }: Part) -> Result<()> {
        if let Some(shortcut) = &mut self.shortcut
            && let Some(value) = shortcut.value(&position, self.meter)?
        {
            self.count(&value, &copies, Status::Proved);
            return Ok(());
        }
        let (meter, misere, is_trusting) = (self.meter, self.question.misere, self.is_trusting());
        let engine = self.engine()?.clone();
        // The line of an illegal position is known only now.
        engine.check(&position, meter)?;
        self.is_hot |= engine.is_hot(&position, meter)?;
        if self.is_hot || !misere && !copies.is_odd() {
            return Ok(());
        }
        // A short misère case may have a wild part, and then the values of the others do not settle it.
        if !misere || self.is_long && engine.is_tame(meter) {
            match engine.recall(&position, is_trusting, meter)? {
                Some((Some(value), status)) => {
                    self.count(&value, &copies, status);
                    return Ok(());
                }
                Some((None, status)) => self.winners = (self.winners.0 + 1, self.winners.1.min(status)),
                None => {}
            }
        }
        self.bytes += COMPONENT_BYTES + 2 * position.heap_bytes();
        self.components.push(Component::new(&self.game, position).times(if misere {
            copies
        } else {
            Int::ONE
        })?);
        self.lease.resize(self.bytes)?;
        let is_full = self.components.len() >= self.batch
            || self.bytes >= BATCH as u64 * 2 * COMPONENT_BYTES && self.batch == BATCH;
        // The next setting may be wild.
        if is_full && !(misere && self.is_mixed) { self.add_batch() } else { Ok(()) }
    }

    /// Adds the heaps `low..=high` of normal play, if a law spares listing them.
    pub(super) fn add_run(&mut self, low: &Int, high: &Int) -> Result<bool> {
        let is_plain = !self.question.misere && !low.is_negative() && low <= high;
        let value = if is_plain { self.runs.xor(&self.game, low, high, self.meter)? } else { None };
        Ok(value.inspect(|value| self.count(value, &Int::ONE, Status::Proved)).is_some())
    }

    #[inline]
    fn count(&mut self, value: &Int, copies: &Int, status: Status) {
        let sum = if copies.is_odd() { &self.sum.value ^ value } else { std::mem::take(&mut self.sum.value) };
        self.sum = Genus { value: sum, is_fickle: self.sum.is_fickle && *value <= 1 };
        // In misère play a sum of values rests on the theorem about tame games.
        let status = if self.question.misere { status.min(Status::Proved) } else { status };
        self.judgement.status = self.judgement.status.min(status);
    }

    /// Takes note of what an answer rests on.
    pub(super) fn rely_on(&mut self, evaluation: &Evaluation) {
        self.judgement.status = self.judgement.status.min(evaluation.status);
        if !evaluation.status.is_certain() && self.judgement.conjecture.is_none() {
            self.judgement.conjecture = Some(evaluation.reason().to_owned());
            self.conjectured_at = Some(self.meter.spent());
        }
    }

    /// Moves the waiting components into the sum, but for those that are known by no more than their winner, or are wild.
    #[cold]
    fn add_batch(&mut self) -> Result<()> {
        let Question { certain, misere, needs_value, .. } = self.question;
        let need = Need::new(certain, needs_value || misere);
        let evaluations = self.solver.evaluate(&self.components, need, misere, self.meter)?;
        evaluations.iter().flatten().for_each(|evaluation| self.rely_on(evaluation));
        for (component, evaluation) in std::mem::take(&mut self.components).into_iter().zip(&evaluations) {
            match evaluation.as_ref().and_then(|own| Some((own.nimber()?, own.status))) {
                Some((value, status)) => {
                    self.count(&value.0, &component.copies, status);
                    self.bytes -= COMPONENT_BYTES + 2 * component.position().map_or(0, Position::heap_bytes);
                    self.is_long = true;
                }
                None => self.components.push(component),
            }
        }
        (self.batch, self.engine, self.winners.0) = (BATCH + 2 * self.components.len(), None, 0);
        Ok(())
    }

    /// Ends the case in hand. With `needs_value`, it is never just a [`Worth::Win`].
    pub(super) fn finish(&mut self, needs_value: bool) -> Result<Worth> {
        self.meter.tick(50)?;
        if self.question.misere && self.is_long {
            self.add_batch()?;
            if !self.components.is_empty() {
                return Err(Error::no_answer(
                    "a part is not known to be tame, and the sum has too many to search",
                ));
            }
        }
        let (sum, winners) = (
            std::mem::replace(&mut self.sum, Genus::swapped(Int::ZERO)),
            std::mem::replace(&mut self.winners, (0, Status::Computed)),
        );
        let mut components = std::mem::take(&mut self.components);
        let worth = match &components[..] {
            _ if self.is_hot => Worth::Hot,
            [] => Worth::Value(if self.question.misere { sum.misere_value() } else { sum.value }),
            // A loss is worth 0, but two wins may cancel.
            [_] if sum.value.is_zero() && !needs_value && winners.0 == 1 => {
                self.judgement.status = self.judgement.status.min(winners.1);
                Worth::Win
            }
            _ => self.solve(&components, sum.value, needs_value)?,
        };
        components.clear();
        (self.components, self.batch, self.bytes) = (components, BATCH, 0);
        (self.is_hot, self.is_long, self.is_mixed) = (false, false, false);
        Ok(worth)
    }

    /// The worth of the waiting components beside others of a known value.
    fn solve(&mut self, components: &[Component], others: Int, needs_value: bool) -> Result<Worth> {
        let (question, meter) = (Question { needs_value, ..self.question }, self.meter);
        // The solver may drop it.
        self.engine = None;
        let is_outcome_enough = others.is_zero() && !needs_value && question.moves == Moves::None;
        let twin = match components {
            [only] if is_outcome_enough && question.misere => self.solver.twin(only, meter)?,
            _ => None,
        };
        let (components, question) = match &twin {
            Some(twin) => (std::slice::from_ref(twin), Question { misere: false, ..question }),
            None => (components, question),
        };
        if let ([only], true) = (components, is_outcome_enough && question.misere)
            && only.copies == 1
            && let Some(position) = only.position()
            && let Some(wins) = self.solver.engine(only, meter)?.wins_misere(position, meter)?
        {
            return Ok(if wins { Worth::Win } else { Worth::Value(Int::ZERO) });
        }
        let value = if let ([only], true) = (components, is_outcome_enough && !question.misere) {
            let evaluation = self.solver.winner(only, question.certain, meter)?;
            self.rely_on(&evaluation);
            evaluation.nimber().cloned()
        } else {
            let question = Question { moves: Moves::None, ..question };
            let mut solution = self.solver.solve(components, question, meter)?;
            if !others.is_zero() && solution.winner == Winner::First && solution.value.is_none() {
                solution =
                    self.solver.solve(components, Question { needs_value: true, ..question }, meter)?;
            }
            solution.components.iter().for_each(|evaluation| self.rely_on(evaluation));
            solution.value
        };
        self.lease.resize(0)?;
        Ok(value.map_or(Worth::Win, |value| Worth::Value(value.0 ^ others)))
    }
}
