//! A quick test of whether one position is an option of another. It serves guesses, and no proof rests on it.

use super::game::Translated;
use super::systems;
use grundy_automata::{Logic, Relation, Sum};
use grundy_core::{Expr, Meter, Numeration, Result, Rules, attempt};

pub(crate) struct MoveTest {
    /// The legal pairs with no move to nothing.
    candidates: Relation,
    /// Relates a pair on the tracks 0 and 1 to its options on 2 and 3.
    options: Relation,
}

/// Whether automata can express the rules, so that it is worth looking for a law that they could decide.
pub(crate) fn can_express(rules: &Rules, meter: &Meter) -> Result<bool> {
    for numeration in systems::candidates(rules, &Expr::int(0)) {
        if let Some(game) = attempt(Translated::new(rules, &[], Logic { numeration, meter }))? {
            return Ok(game.faults.is_empty());
        }
    }
    Ok(false)
}

impl MoveTest {
    /// For bound rules on two numbers, if no move splits or raises one.
    pub(crate) fn new(rules: &Rules, meter: &Meter) -> Result<Option<MoveTest>> {
        if rules.arity() != 2 || rules.splits() || !rules.symbolic().is_empty() {
            return Ok(None);
        }
        let logic = Logic { numeration: Numeration::BINARY, meter };
        let Some(Translated { mut t, legal, moves, .. }) = attempt(Translated::new(rules, &[], logic))?
        else {
            return Ok(None);
        };
        let (mut candidates, mut options, to) =
            (legal.clone(), logic.constant(false)?, [t.fresh(), t.fresh()]);
        for moves in &moves {
            let mut conjuncts = t.legal_turn(moves, &legal)?;
            let left = moves.parts.first().and_then(|part| part.plain());
            for (&track, number) in to.iter().zip(left.unwrap_or_default()) {
                conjuncts.push(t.equal(&Sum::atom(track), number)?);
            }
            let each = logic.exists(|track| track >= 2 && !to.contains(&track), conjuncts)?;
            match left {
                Some(_) => options = options.or(&each, meter)?,
                None => candidates = candidates.and_not(&each, meter)?,
            }
        }
        let rises = logic.any((0..2).map(|axis| t.less(&Sum::atom(axis), &Sum::atom(to[axis]))))?;
        let falls = options.and(&rises, meter)?.is_empty();
        let options = options.rename(|track| if track < 2 { track } else { track - to[0] + 2 }, meter)?;
        Ok(falls.then_some(MoveTest { candidates, options }))
    }

    pub(crate) fn may_lose(&self, pair: &[i64; 2]) -> bool {
        self.candidates.may_hold_at(pair, 0)
    }

    /// Whether `to` is an option, or with some low bits `ignored`, whether a pair that starts like it may be one.
    #[inline]
    pub(crate) fn leads(&self, from: &[i64; 2], to: &[i64; 2], ignored: u32) -> bool {
        self.options.may_hold_at(&[from[0], from[1], to[0], to[1]], ignored)
    }
}
