//! What the moves take from each number: the hypotheses of the theorems on long periods, and of marking lines.

use super::game::Translated;
use grundy_automata::{Logic, Relation, Sum, Track};
use grundy_core::analysis::Linear;
use grundy_core::{Expr, Int, Meter, Numeration, Result, Rule, Rules};

/// The moves of a game in which each leaves one position or none, by what they take from each number.
pub(super) struct Subtractions {
    /// Relates a position to the amounts that leave a legal one, on `tracks`.
    amounts: Relation,
    tracks: Vec<Track>,
    /// The positions that have a move to nothing.
    ends: Relation,
}

impl Subtractions {
    pub(super) fn of(Translated { t, legal, moves, .. }: &mut Translated) -> Result<Option<Subtractions>> {
        let tracks = Vec::from_iter((0..t.rules.arity()).map(|_| t.fresh()));
        let (mut amounts, mut ends, value) = (t.logic.constant(false)?, t.logic.constant(false)?, t.value());
        for moves in moves {
            let mut conjuncts = t.legal_turn(moves, legal)?;
            let all = match &moves.parts[..] {
                [] => &mut ends,
                [only] if let Some(left) = only.plain() => {
                    for (axis, left) in left.iter().enumerate() {
                        conjuncts.push(t.equal(&Sum::atom(axis), &Sum::atom(tracks[axis]).add(left))?);
                    }
                    &mut amounts
                }
                _ => return Ok(None),
            };
            *all = all.or(
                &t.logic.exists(|track| track > value && !tracks.contains(&track), conjuncts)?,
                t.meter,
            )?;
        }
        Ok(Some(Subtractions { amounts, tracks, ends }))
    }

    /// The most that a move takes from a number, if there is such a bound.
    pub(super) fn most(&self, axis: usize, game: &Translated) -> Result<Option<Int>> {
        Ok(self.amounts.least(&Sum::atom(self.tracks[axis]).times(-1), game.t.meter)?.map(|least| -least))
    }

    /// Whether no move raises the number at `axis`, and along that axis the game repeats: from `start` on legality does,
    /// and m later so do the moves, which take at most m.
    pub(super) fn repeat(
        &self,
        game: &mut Translated,
        axis: usize,
        [start, m, period]: [&Sum; 3],
    ) -> Result<bool> {
        let Translated { t, legal, .. } = game;
        let (number, amount, value, meter) =
            (Sum::atom(axis), Sum::atom(self.tracks[axis]), t.value(), t.meter);
        let meant = t.logic.exists(|track| track < t.rules.arity(), vec![legal.clone()])?;
        let from = |first: &Sum| t.at_most(first, &number)?.and(&meant, meter);
        let (early, late, mut later) = (from(start)?, from(&start.clone().add(m))?, t.position());
        later[axis] = number.add(period);
        let strays = self.amounts.and(&late, meter)?.and_not(&t.at_most(&amount, m)?, meter)?;
        let mut holds =
            strays.is_empty() && self.amounts.and_not(&t.at_least(&amount, 0)?, meter)?.is_empty();
        for (relation, place) in [(&*legal, &early), (&self.ends, &late), (&self.amounts, &late)] {
            holds = holds
                && t.apply(relation, &later, value)?.xor(relation, meter)?.and(place, meter)?.is_empty();
        }
        Ok(holds)
    }

    /// Whether every heap is legal, and the amounts are a fixed set of positive numbers that has every one above m.
    pub(super) fn are_all_but(&self, Translated { t, legal, .. }: &mut Translated, m: &Sum) -> Result<bool> {
        let (heap, amount, meter) = (Sum::atom(0), Sum::atom(self.tracks[0]), t.meter);
        let (meant, fixed) =
            (legal.project(0, meter)?, t.apply(&self.amounts, std::slice::from_ref(&amount), t.value())?);
        Ok(self.ends.is_empty()
            && meant.and(&t.natural()?, meter)?.xor(legal, meter)?.is_empty()
            && fixed.and(&t.at_most(&amount, &heap)?, meter)?.xor(&self.amounts, meter)?.is_empty()
            && fixed.and_not(&t.at_least(&amount, 1)?, meter)?.is_empty()
            && meant.and(&t.less(m, &amount)?, meter)?.and_not(&fixed, meter)?.is_empty())
    }
}

/// The steps of bound rules whose moves are: to take any positive multiple of one of some steps. Every position is legal.
pub(crate) fn steps_of_lines(rules: &Rules, meter: &Meter) -> Result<Option<Vec<Vec<i64>>>> {
    let step = |rule: &Rule| {
        let taken = rule
            .parts
            .first()?
            .position
            .iter()
            .enumerate()
            .map(|(axis, left)| Linear::of(&(Expr::position(axis) - left)));
        taken
            .map(|amount| amount.terms.values().next().map_or(Some(0), Int::to_i64).filter(|&size| size >= 0))
            .collect()
    };
    let steps: Option<Vec<Vec<i64>>> = rules.rules.iter().map(step).collect();
    let Some(steps) = steps.filter(|steps| {
        rules.requires.is_empty() && steps.iter().all(|step| step.iter().any(|&size| size > 0))
    }) else {
        return Ok(None);
    };
    let mut game = Translated::new(rules, &[], Logic { numeration: Numeration::BINARY, meter })?;
    let Some(moves) = Subtractions::of(&mut game)?.filter(|_| game.faults.is_empty()) else {
        return Ok(None);
    };
    let (times, t) = (game.t.fresh(), &game.t);
    let line = |step: &Vec<i64>| {
        let mut conjuncts = vec![game.legal.clone(), t.at_least(&Sum::atom(times), 1)?];
        for (axis, (&size, &track)) in step.iter().zip(&moves.tracks).enumerate() {
            let amount = Sum::atom(track);
            conjuncts.extend([
                t.equal(&amount, &Sum::atom(times).times(size))?,
                t.at_most(&amount, &Sum::atom(axis))?,
            ]);
        }
        t.logic.exists(|track| track == times, conjuncts)
    };
    let are_lines =
        moves.ends.is_empty() && t.logic.any(steps.iter().map(line))?.xor(&moves.amounts, meter)?.is_empty();
    Ok(are_lines.then_some(steps))
}
