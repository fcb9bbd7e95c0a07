//! Periods along each number of a position. If the moves repeat too, a box of values settles all the others.

use std::sync::Arc;

use super::game::Translated;
use super::subtractions::Subtractions;
use crate::proof::Proof;
use grundy_automata::{Logic, Sum};
use grundy_core::law::look_up;
use grundy_core::{Binary, Expr, Int, Law, Meter, Mover, Numeration, Position, Result, Rules};
use grundy_kernels::search::RuleSearch;

/// The most values that the formula lists.
const MAX_LISTED: usize = 20_000;

/// What is claimed of one number: the values repeat from `start` on, or with no period, no legal position gets that far.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) start: usize,
    pub(crate) period: usize,
}

impl Axis {
    fn len(self) -> usize {
        self.start + self.period
    }

    fn reduced(self, number: usize) -> usize {
        if number < self.len() { number } else { self.start + (number - self.start) % self.period }
    }

    fn formula(self, number: Expr) -> Expr {
        let (start, period) = (self.start as i64, self.period as i64);
        match (start, period) {
            (_, 0) => number,
            (0, _) => number % period,
            _ => number.clone().binary(Binary::Lt, start).select(&number, (&number - start) % period + start),
        }
    }
}

/// The proof that bound rules have these periods, if they do and the theorem fits.
pub(crate) fn by_periods(rules: &Arc<Rules>, axes: &[Axis], meter: &Meter) -> Result<Option<Proof>> {
    let listed = axes.iter().fold(1, |all: usize, axis| all.saturating_mul(axis.len()));
    if listed > MAX_LISTED || axes.len() != rules.arity() || !rules.symbolic().is_empty() {
        return Ok(None);
    }
    let mut game = Translated::new(rules, &[], Logic { numeration: Numeration::BINARY, meter })?;
    let Some(moves) = Subtractions::of(&mut game)?.filter(|_| game.faults.is_empty()) else {
        return Ok(None);
    };
    let mut sides = Vec::new();
    for (place, axis) in axes.iter().enumerate() {
        let [start, period] = [axis.start, axis.period].map(Sum::int);
        let reach = match moves.most(place, &game)?.and_then(|most| most.to_usize()) {
            _ if axis.period == 0 => {
                game.legal.and(&game.t.at_most(&start, &Sum::atom(place))?, meter)?.is_empty().then_some(0)
            }
            Some(most) if most <= MAX_LISTED => {
                moves.repeat(&mut game, place, [&start, &Sum::int(most), &period])?.then_some(most)
            }
            _ => None,
        };
        let Some(reach) = reach else { return Ok(None) };
        sides.push(axis.len() + reach);
    }
    if game.t.termination(&game.moves, &game.legal)?.is_none() {
        return Ok(None);
    }
    let (mover, mut search, mut values) =
        (Mover::new(rules, meter), RuleSearch::new(rules.clone(), meter)?, vec![None; listed]);
    let mut numbers = vec![0; axes.len()];
    loop {
        meter.tick(100)?;
        let position: Position = numbers.iter().copied().collect();
        if mover.is_legal(&position)? {
            let cell = axes
                .iter()
                .zip(&numbers)
                .fold(0, |cell, (axis, &number)| cell * axis.len() + axis.reduced(number));
            let value = search.value(&position, meter)?;
            if *values[cell].get_or_insert(value) != value {
                return Ok(None);
            }
        }
        let Some(place) = (0..axes.len()).rfind(|&place| numbers[place] + 1 < sides[place]) else { break };
        numbers[place] += 1;
        numbers[place + 1..].fill(0);
    }
    let terms =
        axes.iter().enumerate().map(|(place, axis)| (axis.len() as i64, axis.formula(Expr::position(place))));
    let Some((_, cell)) = terms.reduce(|(_, cell), (len, own)| (len, cell * len + own)) else {
        return Ok(None);
    };
    let law =
        Law::values(look_up(&Vec::from_iter(values.iter().map(|value| Int::from(value.unwrap_or(0)))), cell));
    let periods = rules.names.iter().zip(axes).filter(|(_, axis)| axis.period > 0);
    let periods = Vec::from_iter(
        periods.map(|(name, axis)| format!("{} along {name} from {} on", axis.period, axis.start)),
    );
    let corner: Position = sides.iter().map(|side| side - 1).collect();
    let argument = vec![
        "If play ends, and along a number both the moves and f repeat from s on with the period p, while no move raises \
         that number or takes more than m from it, then the mex equation for f repeats from s + m on."
            .to_owned(),
        format!("Automata show that play ends, and that the moves have the periods {}.", periods.join(" and ")),
        format!("So the equation is needed only up to {}, and there f gives the computed values.", rules.describe(&corner)),
    ];
    Ok(Some(Proof::new(
        law,
        format!("moves and values have the periods {}", periods.join(" and ")),
        argument,
    )))
}
