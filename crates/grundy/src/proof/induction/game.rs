//! A game's rules, translated once for all that is asked of them.

use super::moves::Move;
use super::systems;
use super::translator::Translator;
use grundy_automata::{Logic, Relation};
use grundy_core::{Error, Expr, Meter, Numeration, Result, Rules, attempt};

pub(super) struct Translated<'a> {
    pub(super) t: Translator<'a>,
    /// The legal positions, for the parameters that meet the conditions.
    pub(super) legal: Relation,
    pub(super) moves: Vec<Move>,
    /// Where the conditions or the rules raise an error.
    pub(super) faults: Relation,
}

impl<'a> Translated<'a> {
    pub(super) fn new(rules: &'a Rules, conditions: &[Expr], logic: Logic<'a>) -> Result<Self> {
        if !rules.is_numeric() {
            return Err(Error::no_answer("automata cannot express lists, sets, texts or comprehensions"));
        }
        let mut t = Translator::new(rules, logic);
        let legal = t.legal(conditions)?;
        let moves = rules.rules.iter().map(|rule| t.moves(rule, &legal)).collect::<Result<_>>()?;
        Ok(Translated { faults: t.take_faults()?, t, legal, moves })
    }

    /// The same game in binary, if it is not and can be. What does not depend on the law is cheapest to decide there.
    pub(super) fn in_binary(&self, conditions: &[Expr]) -> Result<Option<Self>> {
        let logic = Logic { numeration: Numeration::BINARY, ..self.t.logic };
        let other =
            (!self.t.logic.numeration.is_binary()).then(|| Translated::new(self.t.rules, conditions, logic));
        other.map_or(Ok(None), attempt)
    }
}

/// Whether `condition` holds at exactly the legal positions that have a move, and neither it nor the rules can fail.
pub(in crate::proof) fn is_where_moves_are(condition: &Expr, rules: &Rules, meter: &Meter) -> Result<bool> {
    let numeration = systems::candidates(rules, condition)[0];
    let Translated { mut t, legal, moves, faults } =
        Translated::new(rules, &[], Logic { numeration, meter })?;
    let mut differences = t.assuming(&legal, |t| t.condition(condition))?.and(&legal, meter)?;
    let turns = moves.iter().map(|moves| t.legal_turn(moves, &legal)).collect::<Result<Vec<_>>>()?;
    let has_move = turns.into_iter().map(|turn| t.logic.exists(|track| track >= t.value(), turn));
    differences = differences.xor(&t.logic.any(has_move)?, meter)?;
    Ok(differences.is_empty() && faults.is_empty() && t.take_faults()?.is_empty())
}
