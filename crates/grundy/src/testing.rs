//! What the tests share.

use std::sync::Arc;

use crate::budget::{Budget, Meter};
use crate::game::Game;
use crate::int::Int;
use crate::lang::Rules;
use crate::table::{Grid, Kernel, Naive, Values};

pub(crate) fn meter() -> Meter {
    Budget::new().start()
}

/// Rules with their parameters at their defaults.
pub(crate) fn rules(text: &str) -> Arc<Rules> {
    Game::parse(text).and_then(|game| game.bound(&meter())).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The values up to `corner` by the definition, in lexicographic order, with 0 for illegal positions.
pub(crate) fn naive(rules: &Arc<Rules>, corner: &[usize]) -> Vec<u32> {
    let (grid, cells) = Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap();
    let mut values = Values::new(&meter()).unwrap();
    let filled = Naive::new(rules, &grid, &meter()).unwrap().extend(&mut values, cells, &meter());
    filled.unwrap_or_else(|error| panic!("{}: {error}", rules.text));
    values.iter().collect()
}
