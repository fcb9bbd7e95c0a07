//! Positions and parameter values, as typed on the command line.
#![no_main]

use grundy::{Budget, Component, Game, GraphReader};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let games = [
        "param S = {1}; take S",
        "param S = [[1]]; A[] -> A[1..] for x in S",
        "param S = \"\"; (n, U{}) -> [] if S == \"a\"",
    ];
    let walk = Game::parse("param G, S = {}; (v, n, U{}) -> (w, n, U | {v}) for w in G[v] except U except S")
        .unwrap();
    let file = r#"graph { a -- 1 -- 2 -- "1..2" -- "x, y" }"#.as_bytes();
    let named = GraphReader::new().read_parameter(file, &walk, "G", &Budget::new()).unwrap().0;
    for game in games.map(|rules| Game::parse(rules).unwrap()).into_iter().chain([named]) {
        drop(game.with_text("S", text));
        if let Ok(component) = Component::parse(&game, text) {
            let spelt = component.to_string();
            assert_eq!(Component::parse(&game, &spelt).unwrap().to_string(), spelt);
        }
    }
});
