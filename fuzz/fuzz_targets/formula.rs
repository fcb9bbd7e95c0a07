//! Formulas: parsing, evaluating and proving.
#![no_main]

use std::time::Duration;

use grundy::{Budget, Game};

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let budget = Budget::new().timeout(Duration::from_millis(20)).memory(16 << 20).threads(1);
    let game = Game::parse("param k = 2, A = [0, 1, 2]; take 1..k").unwrap();
    drop(game.check(formula, &budget).map_err(|error| error.to_string()));
});
