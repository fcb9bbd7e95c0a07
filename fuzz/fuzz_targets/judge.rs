//! A layout, an output text and an input, with `;` between them.
#![no_main]

use std::time::Duration;

use grundy::{Budget, Game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [layout, text, input] = bytes.splitn(3, |&byte| byte == b';').collect::<Vec<_>>()[..] else { return };
    let budget = Budget::new().timeout(Duration::from_millis(20)).memory(16 << 20).threads(1);
    let games = [
        "param b = 2; take powers(b)",
        "param S = {1}; (n, m) -> (n - k, m) for k in S",
        "A[] -> A[0.. except i] for i in 0..len(A)-1; A[] -> win if len(A) == 3",
        "param r = 1, G = grid(r, 2); start 0..r; S{} -> S except G[u] except u for u in S",
    ];
    for rules in games {
        let (layout, text) = (grundy::decode(layout), grundy::decode(text));
        if let Ok(game) = Game::parse(rules).unwrap().with_formats(Some(&layout), Some([&text, ""])) {
            drop(
                game.judge(input, std::io::sink(), true, &budget).unwrap().map_err(|error| error.to_string()),
            );
        }
    }
});
