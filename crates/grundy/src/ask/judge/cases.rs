//! Collects the components of one case after another, and answers each.

use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

use super::Judgement;
use crate::game::Game;
use crate::outcome::Winner;
use crate::proof;
use crate::schedule::Need;
use crate::solve::{Component, Engine, Evaluation, Genus, Moves, Question, Solver};
use grundy_core::eval::Calls;
use grundy_core::lang::{Piece, Template};
use grundy_core::{
    Argument, Arguments, Error, Expr, Int, Law, Lease, Meter, Position, Result, Rules, Scope, Status,
};

/// A long case is valued in batches of this many components, of which only the sum is kept.
const BATCH: usize = 4096;
/// The memory of a component that waits, and of all that solving it takes.
const COMPONENT_BYTES: u64 = 600;

pub(super) struct Cases<'m> {
    /// The game with the parameters as they stand, and its engine once a position has needed it.
    game: Game,
    engine: Option<Rc<dyn Engine>>,
    shortcut: Option<Shortcut>,
    /// The sum of the components whose values are known, as Nim heaps.
    sum: Genus,
    /// Whether a batch of this case has gone into the sum.
    is_long: bool,
    /// Whether a parameter has changed since the first of the waiting components.
    is_mixed: bool,
    /// The other components, and how many make the next batch.
    components: Vec<Component>,
    batch: usize,
    bytes: u64,
    lease: Lease,
    solver: Solver,
    question: Question,
    texts: [Template; 2],
    meter: &'m Meter,
    pub(super) judgement: Judgement,
}

/// A theorem about all values of the parameters that the input gives. A new value then costs no analysis.
struct Shortcut {
    law: Law,
    arguments: Arguments,
    /// What the theorem and the rules ask of those parameters.
    conditions: Vec<Expr>,
    /// Whether the conditions hold, if they have been tested since a parameter changed.
    applies: Option<bool>,
    /// The rules with only those parameters left in them.
    rules: Rules,
}

impl Shortcut {
    fn of(game: &Game, read: &[usize], meter: &Meter) -> Result<Option<Shortcut>> {
        let arguments = game.arguments(meter)?;
        let rules = game.rules.bind(&arguments, meter);
        // A default that could not be written into the rules changes with the input, which the shortcut would miss.
        let is_settled = rules.symbolic().iter().all(|param| read.contains(param));
        Ok(proof::by_shape(&rules, meter).filter(|_| is_settled).map(|proof| {
            let fixed = rules.requires.iter().filter(|require| require.is_fixed());
            let conditions = fixed.chain(proof.conditions()).cloned().collect();
            Shortcut { law: proof.law().clone(), arguments, conditions, applies: None, rules }
        }))
    }

    #[inline]
    fn value(&mut self, position: &Position, meter: &Meter) -> Result<Option<Int>> {
        let scope = Scope::new(position, &self.arguments, meter);
        if !*self.applies.get_or_insert_with(|| scope.all_hold(&self.conditions).unwrap_or(false)) {
            return Ok(None);
        }
        self.rules.check_position(position, &self.arguments, meter)?;
        self.law.value(scope, &mut Calls::default()).map(Some)
    }
}

impl<'m> Cases<'m> {
    /// `read` lists the parameters that the input gives.
    pub(super) fn new(game: &Game, read: &[usize], certain: bool, meter: &'m Meter) -> Result<Self> {
        let game = game.reading(read)?;
        let rules = &game.rules;
        let texts = rules.output.clone().unwrap_or_else(Template::defaults);
        let shows = |piece: Piece| texts.iter().any(|text| text.0.contains(&piece));
        let moves = if shows(Piece::Moves) { Moves::All } else { Moves::None };
        let question = Question {
            misere: rules.misere,
            certain,
            explain: false,
            needs_value: shows(Piece::Value),
            moves,
        };
        Ok(Cases {
            shortcut: Shortcut::of(&game, read, meter)?.filter(|_| moves == Moves::None && !question.misere),
            game,
            engine: None,
            sum: Genus::swapped(Int::ZERO),
            is_long: false,
            is_mixed: false,
            components: Vec::new(),
            batch: BATCH,
            bytes: 0,
            lease: meter.lease(0)?,
            solver: Solver::rationed(),
            question,
            texts,
            meter,
            judgement: Judgement { cases: 0, status: Status::Computed, conjecture: None },
        })
    }

    #[inline]
    pub(super) fn set(&mut self, param: usize, value: Argument) {
        if let Some(shortcut) = &mut self.shortcut {
            (shortcut.arguments[param], shortcut.applies) = (Some(value.clone()), None);
        }
        (Arc::make_mut(&mut self.game.given)[param], self.engine) = (Some(value), None);
        self.is_mixed |= !self.components.is_empty();
    }

    #[inline]
    pub(super) fn add(&mut self, position: Position) -> Result<()> {
        if let Some(shortcut) = &mut self.shortcut
            && let Some(value) = shortcut.value(&position, self.meter)?
        {
            self.count(&value, Status::Proved);
            return Ok(());
        }
        let engine = match &self.engine {
            Some(engine) => engine,
            None => {
                self.engine.insert(self.solver.engine(&Component::new(&self.game, &position), self.meter)?)
            }
        };
        // The line of an illegal position is known only now.
        engine.check(&position, self.meter)?;
        // A short misère case may have a wild part, and then the values of the others do not settle it.
        let may_add = self.question.moves == Moves::None
            && (!self.question.misere || self.is_long && engine.is_tame(self.meter));
        if may_add && let Some((value, status)) = engine.recall(&position, self.meter)? {
            self.count(&value, status);
            return Ok(());
        }
        self.bytes += COMPONENT_BYTES + 2 * position.heap_bytes();
        self.components.push(Component::new(&self.game, position));
        self.lease.resize(self.bytes)?;
        let is_full = self.components.len() >= self.batch
            || self.bytes >= BATCH as u64 * 2 * COMPONENT_BYTES && self.batch == BATCH;
        // The next setting may be wild.
        let keeps_all = self.question.moves != Moves::None || self.question.misere && self.is_mixed;
        if is_full && !keeps_all { self.add_batch() } else { Ok(()) }
    }

    #[inline]
    fn count(&mut self, value: &Int, status: Status) {
        self.sum = Genus { value: &self.sum.value ^ value, is_fickle: self.sum.is_fickle && *value <= 1 };
        // In misère play a sum of values rests on the theorem about tame games.
        let status = if self.question.misere { status.min(Status::Proved) } else { status };
        self.judgement.status = self.judgement.status.min(status);
    }

    fn note_conjecture<'e>(&mut self, mut evaluations: impl Iterator<Item = &'e Evaluation>) {
        if self.judgement.conjecture.is_none() {
            self.judgement.conjecture =
                evaluations.find(|own| !own.status.is_certain()).map(|guess| guess.reason().to_owned());
        }
    }

    /// Moves the waiting components into the sum, but for those that are known by no more than their winner, or are wild.
    #[cold]
    fn add_batch(&mut self) -> Result<()> {
        let Question { certain, misere, needs_value, .. } = self.question;
        let need = Need { certain, values: needs_value || misere };
        let evaluations = self.solver.evaluate(&self.components, need, misere, self.meter)?;
        self.note_conjecture(evaluations.iter().flatten());
        for (component, evaluation) in std::mem::take(&mut self.components).into_iter().zip(&evaluations) {
            match evaluation.as_ref().and_then(|own| Some((own.nimber()?, own.status))) {
                Some((value, status)) => {
                    self.count(&value.0, status);
                    self.bytes -= COMPONENT_BYTES + 2 * component.position().map_or(0, Position::heap_bytes);
                    self.is_long = true;
                }
                None => self.components.push(component),
            }
        }
        (self.batch, self.engine) = (BATCH + 2 * self.components.len(), None);
        Ok(())
    }

    /// Answers the case in hand with a line of output.
    pub(super) fn finish(&mut self) -> Result<String> {
        self.meter.tick(50)?;
        let Question { misere, .. } = self.question;
        if misere && self.is_long {
            self.add_batch()?;
            if !self.components.is_empty() {
                return Err(Error::no_answer(
                    "a part is not known to be tame, and the sum has too many to search",
                ));
            }
        }
        let (components, sum) = (
            std::mem::take(&mut self.components),
            std::mem::replace(&mut self.sum, Genus::swapped(Int::ZERO)),
        );
        (self.is_long, self.is_mixed, self.batch, self.bytes) = (false, false, BATCH, 0);
        let mut value = if misere && components.is_empty() { sum.misere_value() } else { sum.value };
        let (mut wins, mut moves) = (!value.is_zero(), Int::ZERO);
        if !components.is_empty() {
            let mut solution = self.solver.solve(&components, self.question, self.meter)?;
            // A loss is worth 0, but two wins may cancel.
            if wins && solution.winner == Winner::First && solution.value.is_none() {
                let question = Question { needs_value: true, ..self.question };
                solution = self.solver.solve(&components, question, self.meter)?;
            }
            // The solver may have dropped it.
            self.engine = None;
            if let Some(cause) = solution.shortfall {
                return Err(Error::no_answer(format!("the winning moves cannot be counted: {cause}")));
            }
            let own = solution.value.map(|own| own.0 ^ value);
            wins = own.as_ref().map_or(wins || solution.winner == Winner::First, |value| !value.is_zero());
            value = own.unwrap_or_default();
            moves =
                solution.moves.iter().fold(moves, |count, made| count + &components[made.component].copies);
            self.judgement.status = self.judgement.status.min(solution.status);
            self.note_conjecture(solution.components.iter());
            self.lease.resize(0)?;
        }
        self.judgement.cases += 1;
        let mut line = String::new();
        for piece in &self.texts[usize::from(!wins)].0 {
            // Writing to a string cannot fail.
            let _ = match piece {
                Piece::Text(text) => line.write_str(text),
                Piece::Case => write!(line, "{}", self.judgement.cases),
                Piece::Value => write!(line, "{value}"),
                Piece::Moves => write!(line, "{moves}"),
            };
        }
        Ok(line + "\n")
    }
}
