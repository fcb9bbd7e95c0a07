//! Positions and parameter values, as typed on the command line.
#![no_main]

use grundy::{Component, Game};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = Game::parse("param S = {1}; take S").unwrap();
    drop(game.with_text("S", text));
    if let Ok(component) = Component::parse(&game, text) {
        let spelt = component.to_string();
        assert_eq!(Component::parse(&game, &spelt).unwrap().to_string(), spelt);
    }
});
