//! A layout, an output text and an input, with `;` between them.
#![no_main]

use std::time::Duration;

use grundy::{Budget, Game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [layout, text, input] = bytes.splitn(3, |&byte| byte == b';').collect::<Vec<_>>()[..] else { return };
    let budget = Budget::new().timeout(Duration::from_millis(20)).memory(16 << 20).threads(1);
    for rules in ["param b = 2; take powers(b)", "param S = {1}; (n, m) -> (n - k, m) for k in S"] {
        let game = Game::parse(rules).and_then(|game| game.with_input(&grundy::decode(layout)));
        if let Ok(game) = game.and_then(|game| game.with_output(&grundy::decode(text), "")) {
            drop(
                game.judge(input, std::io::sink(), true, &budget).unwrap().map_err(|error| error.to_string()),
            );
        }
    }
});
