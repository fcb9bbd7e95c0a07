//! What the tests share, with those of the crate below.

use std::sync::Arc;

use fastrand::Rng;
pub use grundy_core::testing::*;
use grundy_core::{Int, Rules};

use crate::table::{Grid, Kernel, Naive, Values};

/// The values up to `corner` by the definition, in lexicographic order, with 0 for illegal positions.
pub fn naive(rules: &Arc<Rules>, corner: &[usize]) -> Vec<u32> {
    let (grid, cells) = Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap();
    let mut values = Values::new(&meter()).unwrap();
    let filled = Naive::new(rules, &grid, &meter()).unwrap().extend(&mut values, cells, &meter());
    filled.unwrap_or_else(|error| panic!("{}: {error}", rules.text));
    values.iter().collect()
}

/// One of `forms`, with a small number for each `#`.
pub fn pick(rng: &mut Rng, forms: &[&str]) -> String {
    let form = rng.choice(forms).unwrap();
    form.chars().map(|c| if c == '#' { rng.u8(0..5).to_string() } else { c.to_string() }).collect()
}

/// Rules on one heap whose moves may split it.
pub fn random_splits(rng: &mut Rng) -> String {
    let rule = |rng: &mut Rng| {
        let take = pick(rng, &["#", "1", "2"]);
        let head = pick(
            rng,
            &[
                "[a, n-T-a] for a in #..n-T-#",
                "[a, n-T-a] for a in #..(n-#)/2",
                "[a, n-T-a] for a in 1..n/#+1",
                "[n-T-a, a] for a in 0..n",
                "[a-#, n-a-#] for a in 1..n",
                "[max(0, a-#), max(0, n-a-#)] for a in 1..n",
                "[min(a, n-T-a), max(a, n-T-a)] for a in #..n-T",
                "[a, n-t-a] for t in 1..T for a in #..n",
                "[a, b] for a in #..n for b in #..n if a + b == n - T",
                "[a, b, n-T-a-b] for a in #..n for b in #..n",
                "[a, b, n-T-a-b] for a in 1..n/3 for b in a..n if a + b < n",
                "[a, a] for a in 1..n if 2*a + T == n",
                "[2*a, n-T-2*a] for a in 1..n",
                "n - a for a in 1..T",
                "a for a in n-3..n-1",
                "[] for a in 1..T if n == a",
                "[1, n - 1 - a] for a in 1..T",
            ],
        );
        let guard = pick(
            rng,
            &[
                " if n > #",
                " if n >= 1#",
                " if a > #",
                " if 2*a != n-T",
                " if abs(n-T-2*a) > #",
                " if a != n/2",
                " if max(a, n-a) > 4+#",
                " if a < # or n > 9",
                " if not (a > 1 and n < 9)",
                " if a != #",
                " if n < 20",
                " if a % 2 == 1",
                " if 2*a <= n",
                " if (if n > 8 then a else 3) > #",
            ],
        );
        format!("n -> {head}{}", if rng.bool() { &guard } else { "" }).replace('T', &take).replace("/0", "/2")
    };
    let rules: Vec<_> = (0..rng.usize(1..3)).map(|_| rule(rng)).collect();
    rules.join("; ") + &pick(rng, &["", "", "", "", "; octal 0.#7", "; require n >= #", "; require n != 3"])
}
