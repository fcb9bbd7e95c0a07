//! Solves one sum after another, and keeps what it learns.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::answer::{Evaluation, Question, Solution};
use super::by_rules::ByRules;
use super::component::{Board, Component};
use super::engine::{Engine, Seat, evaluate_all};
use super::misere::{self, Misere};
use super::{normal, takings};
use crate::game::Game;
use crate::proof;
use crate::schedule::{self, Knowledge, Need};
use grundy_core::{Error, Int, Meter, Result, Rules, STOP};

/// The engines of this many boards are kept between sums. A judge seldom comes back to one setting of more.
const KEPT_ENGINES: usize = 1024;
/// Beyond this many, they are kept only within these bytes, which is a quarter of what most judges allow.
const FEW_ENGINES: (usize, u64) = (8, 64 << 20);

#[derive(Default)]
pub(crate) struct Solver {
    engines: IndexMap<Board, Rc<dyn Engine>, FxBuildHasher>,
    /// By the address of the rules, which the entry keeps alive.
    knowledge: FxHashMap<*const Rules, (Arc<Rules>, Rc<RefCell<Knowledge>>)>,
    misere: Option<Misere>,
    /// For a board whose misère play is too long to search, the game that states it as normal play, if there is one.
    twins: FxHashMap<Board, Option<Game>>,
    /// Whether all sums share the work that each would spend to avoid a conjecture.
    is_rationed: bool,
}

impl Solver {
    /// A solver for the many cases of one input.
    pub(crate) fn rationed() -> Solver {
        Solver { is_rationed: true, ..Solver::default() }
    }

    pub(crate) fn engine(&mut self, component: &Component, meter: &Meter) -> Result<Rc<dyn Engine>> {
        if let Some(engine) = self.engines.get(&component.board) {
            return Ok(engine.clone());
        }
        let most = if meter.leased() > FEW_ENGINES.1 { FEW_ENGINES.0 } else { KEPT_ENGINES };
        if self.is_rationed && self.engines.len() > if meter.is_memory_tight() { 1 } else { most } {
            self.engines.clear();
            self.misere = None;
            self.twins.clear();
        }
        let engine: Rc<dyn Engine> = match &component.board {
            Board::Rules(game) => Rc::new(ByRules::new(game, self.knowledge(game), meter)?),
            Board::Graph(graph) => Rc::new(graph.clone()),
            Board::Custom(custom) => Rc::new(custom.clone()),
        };
        self.engines.insert(component.board.clone(), engine.clone());
        Ok(engine)
    }

    fn knowledge(&mut self, Game { rules, .. }: &Game) -> Rc<RefCell<Knowledge>> {
        let fresh =
            || (rules.clone(), Rc::new(RefCell::new(Knowledge::new(rules.clone(), self.is_rationed))));
        self.knowledge.entry(Arc::as_ptr(rules)).or_insert_with(fresh).1.clone()
    }

    /// Each component beside its engine. Bad input is reported here, before any long work starts.
    pub(super) fn seat<'c>(&mut self, components: &'c [Component], meter: &Meter) -> Result<Vec<Seat<'c>>> {
        let seat = |(index, component): (usize, &'c Component)| {
            let engine = self.engine(component.need_position()?, meter)?;
            meter.tick(100).and_then(|()| engine.check(&component.position, meter))?;
            Ok(Seat { index, component, engine })
        };
        components.iter().enumerate().map(seat).collect()
    }

    /// The normal-play worth of each component. With `only_tame`, those that no theorem shows to be tame get none.
    pub(crate) fn evaluate(
        &mut self,
        components: &[Component],
        need: Need,
        only_tame: bool,
        meter: &Meter,
    ) -> Result<Vec<Option<Evaluation>>> {
        evaluate_all(
            &self.seat(components, meter)?,
            |seat| !only_tame || seat.engine.is_tame(meter),
            need,
            meter,
        )
    }

    /// Who wins one copy of a legal component, played alone.
    pub(crate) fn winner(
        &mut self,
        component: &Component,
        certain: bool,
        meter: &Meter,
    ) -> Result<Evaluation> {
        self.engine(component, meter)?.winner(&component.position, certain, meter)
    }

    /// The misère value of one copy of a component, with what it rests on, by a search or a quotient.
    pub(crate) fn misere_value(&mut self, component: &Component, meter: &Meter) -> Result<(Int, Evaluation)> {
        let one = component.clone().times(1)?;
        let seats = self.seat(std::slice::from_ref(&one), meter)?;
        let own = self.misere(meter)?.evaluate(&seats[0], meter)?;
        Ok((own.nimber().ok_or_else(|| Error::no_answer("only the winner is known"))?.0.clone(), own))
    }

    /// A legal component in normal play that has the misère values of this one played alone, if that is the way to them.
    pub(crate) fn twin(&mut self, component: &Component, meter: &Meter) -> Result<Option<Component>> {
        let (Board::Rules(game), position, true) =
            (&component.board, &component.position, component.copies == 1)
        else {
            return Ok(None);
        };
        let engine = self.engine(component, meter)?;
        // A move to nothing would be shown as another.
        let suits = |rules: &&Rules| {
            rules.has_tuples() && rules.rules.iter().all(|rule| rule.parts.len() == 1) && !rules.splits()
        };
        let Some(rules) = engine.rules().filter(suits).filter(|_| !engine.is_tame(meter)) else {
            return Ok(None);
        };
        if !self.twins.contains_key(&component.board) && schedule::is_long(rules, position, meter)? {
            let twin = proof::in_normal_play(&game.rules, &game.arguments(meter)?, meter)?;
            self.twins.insert(component.board.clone(), twin.map(|twin| game.with_rules(twin)));
        }
        let Some(Some(twin)) = self.twins.get(&component.board) else { return Ok(None) };
        let has_move = engine.for_each_option(position, meter, &mut |_| Ok(STOP))?.is_break();
        Ok(has_move.then(|| Component::new(twin, position.clone())))
    }

    fn misere(&mut self, meter: &Meter) -> Result<&mut Misere> {
        let search = self.misere.take().map_or_else(|| Misere::new(meter), Ok)?;
        Ok(self.misere.insert(search))
    }

    pub(crate) fn solve(
        &mut self,
        components: &[Component],
        question: Question,
        meter: &Meter,
    ) -> Result<Solution> {
        let seats = self.seat(components, meter)?;
        let mut solution = match question.misere {
            true if let [only] = components
                && let Some(twin) = self.twin(only, meter)? =>
            {
                Solution {
                    is_misere: true,
                    ..self.solve(&[twin], Question { misere: false, ..question }, meter)?
                }
            }
            true => misere::solve(self.misere(meter)?, &seats, question, meter)?,
            false => normal::solve(&seats, question, meter)?,
        };
        if !self.is_rationed {
            takings::describe(&seats, &mut solution, question.explain, meter);
        }
        Ok(solution)
    }
}
