//! A game against the machine, from its start and the moves so far.

use grundy::report::Turn;
use grundy::{Budget, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::source::Source;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Match {
    positions: String,
    machine_starts: bool,
    /// Those of both players, as they are typed.
    moves: Vec<String>,
}

impl Match {
    /// The position after the moves, those in words, and whether the last has won at once.
    fn replay(&self, source: &Source, budget: &Budget) -> Result<(Turn, Vec<String>, bool)> {
        let (mut turn, mut said, mut has_won) =
            (Turn::new(source.sum(&self.positions, budget)?), Vec::new(), false);
        for line in &self.moves {
            let (words, wins) = turn.play(line, budget)?;
            said.push(words);
            has_won = wins;
        }
        Ok((turn, said, has_won))
    }

    pub(crate) fn hint(&self, source: &Source, budget: &Budget) -> Result<Json> {
        self.replay(source, budget)?.0.advice(budget)
    }

    /// The machine's move, where the game is not over.
    pub(crate) fn reply(&self, source: &Source, budget: &Budget) -> Result<Json> {
        let turn = self.replay(source, budget)?.0;
        let (advice, any) = (turn.advice(budget)?, turn.any_move(budget)?);
        Ok(json!({ "typed": advice["typed"].as_str().or(any.as_deref()), "status": advice["status"] }))
    }

    /// The scene, and who has won, if anyone.
    pub(crate) fn scene(&self, source: &Source, budget: &Budget) -> Result<Json> {
        let (turn, said, has_won) = self.replay(source, budget)?;
        let is_machines = self.machine_starts == self.moves.len().is_multiple_of(2);
        let is_misere = source.misere || !source.is_graph && source.rules(budget)?.outline().is_misere;
        let (mut scene, any) = (turn.scene(budget)?, turn.any_move(budget)?);
        scene["said"] = said.into();
        if any.is_none() {
            scene["winner"] = json!(if is_machines == (is_misere && !has_won) { "machine" } else { "you" });
        }
        Ok(scene)
    }
}
