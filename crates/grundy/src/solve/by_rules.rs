//! The engine of a game that is given by rules. The schedule finds its values.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::answer::Evaluation;
use super::engine::{Engine, Visit, computed, listed_with};
use crate::game::Game;
use crate::outcome::{Value, Winner};
use crate::proof;
use crate::schedule::{self, Instance, Knowledge, Need};
use grundy_boards::{Anatomy, Board, Taking};
use grundy_core::analysis::{Goal, find_options};
use grundy_core::eval::Flow;
use grundy_core::law::Query;
use grundy_core::{
    Error, GO_ON, Int, Meter, Mover, Nimber, Part, Position, Result, Rules, STOP, Scope, Status, attempt,
};

/// Up to this length, bisecting the loops finds a move of an automaton sooner than building the automaton of the moves.
const BISECTED_BITS: u64 = 128;

pub(super) struct ByRules {
    rules: Arc<Rules>,
    instance: RefCell<Instance>,
    knowledge: Rc<RefCell<Knowledge>>,
    is_tame: OnceCell<bool>,
}

impl ByRules {
    /// It is an error if a parameter has no value.
    pub(super) fn new(game: &Game, knowledge: Rc<RefCell<Knowledge>>, meter: &Meter) -> Result<ByRules> {
        let instance = Instance::new(game, meter)?;
        game.rules.check_arguments(&instance.arguments, true, meter)?;
        Ok(ByRules {
            rules: instance.rules.clone(),
            instance: instance.into(),
            knowledge,
            is_tame: OnceCell::new(),
        })
    }
}

impl Engine for ByRules {
    fn check(&self, position: &Position, meter: &Meter) -> Result<()> {
        self.rules.check_position(position, &[], meter)
    }

    fn rules(&self) -> Option<&Rules> {
        Some(&self.rules)
    }

    fn for_each_option(&self, position: &Position, meter: &Meter, visit: Visit) -> Result<Flow> {
        Mover::new(&self.rules, meter).for_each(position, visit)
    }

    fn find_options(
        &self,
        position: &Position,
        goal: &dyn Goal,
        meter: &Meter,
        visit: Visit,
    ) -> Result<Flow> {
        let with_hot = self.rules.wins.is_some().then(|| self.rules.with_hot());
        find_options(with_hot.as_ref().unwrap_or(&self.rules), position, goal, meter, &mut |_, _, parts| {
            visit(parts)
        })
    }

    fn prepare(&self, positions: &[Position], need: Need, meter: &Meter) -> Result<()> {
        schedule::values(
            &mut self.instance.borrow_mut(),
            &mut self.knowledge.borrow_mut(),
            positions,
            need,
            meter,
        )
    }

    fn evaluate(&self, position: &Position, meter: &Meter) -> Result<Evaluation> {
        let instance = self.instance.borrow();
        if let Some(solved) = instance.boards.get(position) {
            let own =
                Evaluation::finite(solved.value.map(Int::from), Status::Computed, computed(Int::ZERO).reason);
            return Ok(Evaluation {
                method: Some(solved.method.clone()),
                shortfall: solved.shortfall.clone(),
                ..own
            });
        }
        match (instance.computed(position), instance.finding()) {
            (Some(value), _) => {
                let table = instance.table.as_ref().filter(|table| table.get(position).is_some());
                let method = table.map_or_else(
                    || "a search of the reachable positions".into(),
                    |table| table.method.clone(),
                );
                Ok(Evaluation { method: Some(method), ..computed(value.into()) })
            }
            (None, Some(finding)) => Ok(Evaluation::finite(
                instance.value(finding, position, meter)?,
                finding.status(),
                instance.reason(finding),
            )),
            (None, None) => Err(Error::no_answer("the position has not been solved")),
        }
    }

    fn winner(&self, position: &Position, certain: bool, meter: &Meter) -> Result<Evaluation> {
        self.prepare(
            std::slice::from_ref(position),
            Need { is_alone: true, ..Need::new(certain, false) },
            meter,
        )?;
        let outcome = self.instance.borrow().search.outcome(position);
        match outcome {
            Some(true) => Ok(Evaluation { winner: Winner::First, value: None, ..computed(Int::ZERO) }),
            Some(false) => Ok(computed(Int::ZERO)),
            None => self.evaluate(position, meter),
        }
    }

    fn wins_misere(&self, position: &Position, meter: &Meter) -> Result<Option<bool>> {
        if self.is_tame(meter) || schedule::is_hopeless(&self.rules, position, meter)? {
            return Ok(None);
        }
        self.instance.borrow_mut().search.wins_misere(position, meter)
    }

    fn recall(
        &self,
        position: &Position,
        is_trusting: bool,
        meter: &Meter,
    ) -> Result<Option<(Option<Int>, Status)>> {
        let instance = self.instance.borrow();
        Ok(match (instance.computed(position), instance.finding()) {
            (Some(value), _) => Some((Some(value.into()), Status::Computed)),
            (None, Some(finding)) if is_trusting || finding.status().is_certain() => {
                attempt(instance.value(finding, position, meter))?.map(|value| (value, finding.status()))
            }
            _ => None,
        })
    }

    /// By the means that gave the value of `from`.
    fn option_value(&self, from: &Position, parts: &[Part], meter: &Meter) -> Result<Option<Value>> {
        let (instance, mut sum) = (&mut *self.instance.borrow_mut(), Int::ZERO);
        if let ([Part { position, .. }], Some(_)) = (parts, instance.boards.get(from))
            && let Some(value) =
                instance.boards.on(&self.rules, from, meter, |board| board.value(position, meter))?
        {
            sum = value.into();
        } else if let (None, Some(finding)) = (instance.computed(from), instance.finding()) {
            for part in Part::canonical(parts).iter().filter(|part| part.copies.is_odd()) {
                let Some(value) = instance.value(finding, &part.position, meter)? else { return Ok(None) };
                sum = sum ^ value;
            }
        } else {
            let in_table = |position: &[Int]| instance.table.as_ref()?.get(position);
            for Part { position, .. } in parts.iter().filter(|part| part.copies.is_odd()) {
                sum = sum
                    ^ i64::from(
                        in_table(position).map_or_else(
                            || instance.search.next_value(position, &in_table, true, meter),
                            Ok,
                        )?,
                    );
            }
        }
        Ok(Some(Value::Finite(Nimber(sum))))
    }

    fn options_with(&self, position: &Position, wanted: &Int, meter: &Meter, visit: Visit) -> Result<Flow> {
        let instance = self.instance.borrow();
        if instance.boards.get(position).is_some() {
            // No option has a value that is longer than its board.
            let Some(wanted) = wanted.to_u64().and_then(|wanted| u32::try_from(wanted).ok()) else {
                return Ok(GO_ON);
            };
            let leave = &mut |left| visit(&[Part::single(left)]);
            let walk = |board: &mut Board| board.options_with(position, wanted, meter, leave);
            if let Some(flow) = instance.boards.on(&self.rules, position, meter, walk)? {
                return Ok(flow);
            }
        }
        if let (None, Some(finding)) = (instance.computed(position), instance.finding()) {
            let scope = Scope::new(position, &instance.arguments, meter);
            let query = Query { rules: &self.rules, scope, wanted };
            if position.iter().any(|number| number.bits() > BISECTED_BITS)
                && let Some(Some(option)) = attempt(proof::option_with(finding.law(), query))?
                && visit(&[Part::single(option)])?.is_break()
            {
                return Ok(STOP);
            }
            return finding.law().options_with(query, visit);
        }
        drop(instance);
        listed_with(self, position, wanted, meter, visit)
    }

    fn takings(&self, position: &Position, among: &[Int], meter: &Meter) -> Result<Vec<Taking>> {
        let list = |board: &mut Board| board.takings(position, among, meter);
        self.instance.borrow().boards.on(&self.rules, position, meter, list).map(Option::unwrap_or_default)
    }

    fn anatomy(&self, position: &Position, meter: &Meter) -> Result<Option<Anatomy>> {
        self.instance.borrow().boards.on(&self.rules, position, meter, |board| board.anatomy(position, meter))
    }

    /// A search in normal play finds the cycles and the faults of the rules.
    fn need_an_end(&self, position: &Position, meter: &Meter) -> Result<()> {
        if schedule::is_hopeless(&self.rules, position, meter)? {
            let why = "no theorem shows that this game is tame";
            return Err(Error::no_answer(format!("{position} is too large for misère play: {why}")));
        }
        self.instance.borrow_mut().search.value(position, meter).map(drop)
    }

    fn is_tame(&self, meter: &Meter) -> bool {
        *self.is_tame.get_or_init(|| proof::swaps_in_misere_play(&self.rules, meter))
    }
}
