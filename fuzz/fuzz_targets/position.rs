//! Positions and parameter values, as typed on the command line.
#![no_main]

use grundy::{Component, Game};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let games = [
        "param S = {1}; take S",
        "param S = [[1]]; A[] -> A[1..] for x in S",
        "param S = \"\"; (n, U{}) -> [] if S == \"a\"",
    ];
    for game in games.map(|rules| Game::parse(rules).unwrap()) {
        drop(game.with_text("S", text));
        if let Ok(component) = Component::parse(&game, text) {
            let spelt = component.to_string();
            assert_eq!(Component::parse(&game, &spelt).unwrap().to_string(), spelt);
        }
    }
});
