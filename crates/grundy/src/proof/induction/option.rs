//! An option with a wanted value, for a law that is an automaton, in time that grows only with the position's digits.

use super::claim::Claim;
use super::game::Translated;
use grundy_automata::{Logic, Sum};
use grundy_core::law::Query;
use grundy_core::{Law, Position, Result};

/// An option may be longer than its position, but hardly by more places than this.
const SPARE_PLACES: usize = 16;

/// One that leaves one position, if it finds one.
pub(crate) fn option_with(law: &Law, Query { rules, scope, wanted }: Query) -> Result<Option<Position>> {
    let Some(automaton) = law.automaton() else { return Ok(None) };
    let (meter, arity) = (scope.meter, rules.arity());
    let logic = Logic { numeration: automaton.numeration(), meter };
    let Translated { mut t, legal, moves, .. } = Translated::new(rules, &[], logic)?;
    let (values, value) = (Claim::new(rules, law)?.values(&mut t, &legal)?, t.value());
    let targets =
        values.and(&t.equal(&Sum::atom(value), &Sum::int(wanted))?, meter)?.project(value, meter)?;
    let (to, given) = (
        Vec::from_iter((0..arity).map(|_| t.fresh())),
        Vec::from_iter(scope.position.iter().cloned().enumerate()),
    );
    for moves in &moves {
        let [part] = &moves.parts[..] else { continue };
        let Some(left) = part.plain() else { continue };
        let mut conjuncts = [moves.turn.clone(), vec![targets.rename(|track| to[track], meter)?]].concat();
        for (&track, number) in to.iter().zip(left) {
            conjuncts.push(t.equal(&Sum::atom(track), number)?);
        }
        let options = logic.exists(|track| track >= arity && !to.contains(&track), conjuncts)?;
        if let Some(option) =
            options.completing(&given, SPARE_PLACES, meter)?.filter(|option| option.len() == arity)
        {
            return Ok(Some(option.into_iter().collect()));
        }
    }
    Ok(None)
}
