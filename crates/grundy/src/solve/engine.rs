//! What is known of each game in play, for each setting of its parameters.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::component::Place;
use super::valuer::{Lore, Valuer};
use super::{Component, Evaluation};
use crate::budget::Meter;
use crate::error::Result;
use crate::eval::Arguments;
use crate::game::Game;
use crate::lang::Rules;
use crate::position::Position;

/// What an answer must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) certain: bool,
    /// The winner alone will not do.
    pub(crate) values: bool,
}

#[derive(Default)]
pub(crate) struct Engines {
    engines: Vec<Engine>,
    /// Whether all settings of a game share one allowance of computing before a conjecture, as in a judge's input.
    pub(crate) shares_patience: bool,
}

struct Engine {
    rules: Arc<Rules>,
    lore: Lore,
    valuers: IndexMap<Arguments, Valuer, FxBuildHasher>,
}

impl Engines {
    fn entry(&mut self, game: &Game, meter: &Meter) -> Result<(&mut Valuer, &mut Lore)> {
        let index = self
            .engines
            .iter()
            .position(|engine| Arc::ptr_eq(&engine.rules, &game.rules))
            .unwrap_or(self.engines.len());
        if index == self.engines.len() {
            let lore = Lore::new(&game.rules, self.shares_patience);
            self.engines.push(Engine { rules: game.rules.clone(), lore, valuers: IndexMap::default() });
        }
        let Engine { lore, valuers, .. } = &mut self.engines[index];
        let slot = match valuers.get_index_of(&game.given) {
            Some(slot) => slot,
            None => valuers.insert_full(game.given.clone(), Valuer::new(game, meter)?).0,
        };
        Ok((&mut valuers[slot], lore))
    }

    pub(super) fn valuer(&mut self, game: &Game, meter: &Meter) -> Result<&mut Valuer> {
        Ok(self.entry(game, meter)?.0)
    }

    /// The normal-play worth of positions of one game. It is an error if one is illegal.
    pub(crate) fn evaluate(
        &mut self,
        game: &Game,
        positions: &[Position],
        need: Need,
        meter: &Meter,
    ) -> Result<Vec<Evaluation>> {
        let (valuer, lore) = self.entry(game, meter)?;
        positions.iter().try_for_each(|position| valuer.rules.check_position(position, &[], meter))?;
        valuer.prepare(positions, need, lore, meter)?;
        positions.iter().map(|position| valuer.evaluate(position, meter)).collect()
    }

    /// The normal-play worth of each component that passes `wanted` and is not a token.
    pub(super) fn evaluate_all(
        &mut self,
        components: &[Component],
        wanted: impl Fn(usize) -> bool,
        need: Need,
        meter: &Meter,
    ) -> Result<Vec<Option<Evaluation>>> {
        // The positions of one game are prepared together, so that one table serves them all.
        let mut groups: IndexMap<_, (&Game, Vec<usize>, Vec<Position>), FxBuildHasher> = IndexMap::default();
        for (index, component) in components.iter().enumerate().filter(|&(index, _)| wanted(index)) {
            if let Place::Rules(game, position) = &component.place {
                let group = groups.entry((Arc::as_ptr(&game.rules), &game.given)).or_insert((
                    game,
                    Vec::new(),
                    Vec::new(),
                ));
                group.1.push(index);
                group.2.push(position.clone());
            }
        }
        // Bad input is reported before any long work starts.
        for (game, _, positions) in groups.values().skip(1) {
            let rules = &self.valuer(game, meter)?.rules;
            positions.iter().try_for_each(|position| rules.check_position(position, &[], meter))?;
        }
        let mut evaluations = vec![None; components.len()];
        for (game, indices, positions) in groups.values() {
            for (&index, evaluation) in indices.iter().zip(self.evaluate(game, positions, need, meter)?) {
                evaluations[index] = Some(evaluation);
            }
        }
        Ok(evaluations)
    }

    /// Forgets the tables of earlier settings, once they are many or fill much of the memory.
    pub(super) fn tidy(&mut self, meter: &Meter) {
        for engine in &mut self.engines {
            if engine.valuers.len() > if meter.is_memory_tight() { 1 } else { 1024 } {
                engine.valuers.clear();
            }
        }
    }
}
