//! Generated rules with large values, and with behaviour that changes late, against the definition.
//!
//! A kernel is most likely to be wrong where it changes its state. These are the places, and the forms below
//! that cross them. A name with `::` is a test module that drives that kernel directly.
//!
//! | where | at | what changes | crossed by |
//! | --- | --- | --- | --- |
//! | `values` | values 2^8, 2^16 | wider cells | `PLATEAUS`, `WINDOWS`; the test of 16 bits |
//! | `general/programs` | values 64, 256, 2^16 | a higher ceiling, new programs | `PLATEAUS`; `general::tests` |
//! | compiler's `cells` | `FEW_TURNS`; a mex of 63 | stamps for a word | `PLATEAUS`, `STRAGGLERS` |
//! | | every 255 cells | the stamp wraps | `PLATEAUS` |
//! | | `TOKENS`, `MAX_DEFERRED`; a stripe's edge | a wait for another thread | `PLATEAUS`, `BOXES` |
//! | compiler's `write` | 2^31, `EXACT_IN_FLOAT`, `LIMIT` | another division, calls, doubt | `ARITHMETIC` |
//! | | `MAX_KEY` | results are not kept | `ARITHMETIC` |
//! | `general/mod` | `WORTH_REORDERING` | a table by sums, and back | `BOXES`; `general::tests` |
//! | `window` | 64, 4096, 2^18 values | a level of the bitset | `WINDOWS`; the test of 16 bits |
//! | | a count of 256 | `SPILL` | `WINDOWS` |
//! | | `BATCH`; `MAX_FACTOR`; a step above 3, or back | glide, slide or jump | `WINDOWS` |
//! | `subtraction` | amounts of 64 and `BLOCK`; each `BLOCK` | how a block is sifted | `SETS` |
//! | | `FEW_HEAPS`; a stretch that is worth threads | sorted heaps; legs | `subtraction::tests` |
//! | | `known`; `review_at` | more amounts; a period | `SETS` |
//! | `rays` | values 64, 256; `BATCH`; `SHORT_SHARE` | a word, a step; a batch; a ray is read again | `BOXES` |
//! | | more rows than planned | a new sweep | `BOXES` |
//! | `breaking/scan` | `SHORTEST_BLOCK` | blocks, and threads | `SHARED_SPLITS` |
//! | `breaking/sieve` | `FEW`, and enough vectors for a stage | marking or filtering | `SPLITS` |
//! | | `STAGE`, `MOST_ROUNDS`; values of 4080 | more stages; marking after all | `breaking::tests` |
//! | `breaking/mod` | `review_at` | a period | `SPLITS` |
//! | | `FIRST_SPARSE`; a new mask or bound | the sparse method | `breaking::tests` |
//! | `breaking/sparse` | a wrong guess; `reach`; a spare thread | runs, bitmaps, guessing ahead | `breaking::tests` |
//! | `breaking/run` | `LEAST_SHARED`; 64 ranks; a rank beyond the pages | helpers; more words; more pages | `breaking::tests` |
//! | `breaking/triple` | each 64 values; `FULLEST` | a new column; only small parts | `breaking::tests` |
//! | `search` | 63 bits in all; `FIRST_ENDING_CHECK` | listed positions; a look for endless play | the test of the search |
//!
//! No test reaches `MAX_CELLS`, `MAX_LISTED` or `MAX_SPARSE_BOUND`. Past each, a plainer method takes over.
//!
//! The long run: `cargo test -p grundy-kernels --lib threshold_tests -- --ignored`.

use std::ops::Range;

use fastrand::Rng;

use super::general::tests::forced;
use super::{Dense, Grid};
use crate::search::RuleSearch;
use crate::testing::{meter, naive, rules};
use grundy_compiler::Tier;
use grundy_core::{Budget, Int};

/// Rules and the corner of their table, as templates: see [`write`].
type Forms = &'static [(&'static str, &'static str)];

/// Values that stop just below a ceiling, with lanes that are dead once in a while, and pass it late.
const PLATEAUS: Forms = &[
    ("n -> m for m in 0..min(n - 1, if T < n < T + L then T - #0 else T) if n * m != T + L - #0", "T L 300"),
    (
        "n -> m for m in 0..min(n - 1, if T < n < T + L then T - # else T) if n + 999 * m != T + L - #",
        "T L 300",
    ),
    (
        "n -> m for m in 0..min(n - 1, if n < T + L then T - # else T + #) if (n + m) % 97 > 0 or m > #",
        "T L 99",
    ),
    (
        "n -> [m, n % #] for m in 0..min(n - 1, T) if n > 9; take 1..min(n, T + #) if n < T or n > T + L",
        "T L 99",
    ),
    ("take k for k in 1..(if n < T + L then T - # else T + #0) if n * k != T + L - #", "T L 300"),
    ("take 1..T; n -> [n - k, k] for k in 1..#0 if n > T + L and (n xor k) % # == 0", "T L 99"),
    ("take 1..T; n -> [n - k] * (n / L) + [k - 1] for k in {#, #0, L} if k <= n", "T L 99"),
];

/// Numbers that outgrow their lanes as the table grows.
const ARITHMETIC: Forms = &[
    ("take k for k in 1..9 if n * k * (B / 9) % 13 > #", "S"),
    ("take k for k in 1..#0 if (n / 1024 + n / 4096 + n * k * (B / 70)) % 3 != 1 + k % 2", "S"),
    ("take k for k in 1..#0 if (n * B + k) % 1# > #", "S"),
    ("take k for k in 1..#0 if (n * B - k) / (k + #) % 3 > 0", "S"),
    ("take k for k in 1..1# if gcd(n * B + #, k + 1) == 1", "S"),
    ("take k for k in 1..1# if (isqrt(n * B + k) + popcount(n * B - n)) % 3 > 0", "S"),
    ("take k for k in 1..1# if (lcm(n, B) + digit_sum(n * 409#) + k) % 3 > 0", "S"),
    ("take k for k in 1..1# if ((n * B xor -k) >> k) % 3 > 0; take (n * B >> #) % 99 + 1", "S"),
];

/// Cells with far more turns than their neighbours, and options with many parts that wait.
const STRAGGLERS: Forms = &[
    ("take k for k in 1..(if n % 9# < 1 or n > T + L then T else #) if k != n % 99", "T L T"),
    ("take k for k in 1..2 ** ctz(n + #) if k % 1# > 0; take divisors(n + #)", "S"),
    ("take 1..#0; n -> [n - 1 - i % 7 for i in 1..(if n % 30# == 299 then #000 else #)]", "S"),
];

const WINDOWS: Forms = &[
    ("take 1..(if n < T + L then T - # else T + #0)", "T L T"),
    ("take 25# + L..25# + L + min(n / 2, 25#)", "L L 1200"),
    ("take 1..min(n / 2, T), n - n / 1#..n - #, n % L + 1..n % L + #0", "T L 300"),
    ("take n / 2 + 1..n / 2 + T + (if n > 900 then -#0 else #0)", "S"),
    ("take (104857# * n + #) / 2097151 + 1..n / 2 + #0", "S"),
];

const SETS: Forms = &[
    ("take #, 6#, T, 204#, 205#, L", "S S S"),
    ("take 1..#, 1#, 6#, L, 204#, 40#0", "S S S"),
    ("take powers(# + 1); take squares except #; take 204#.. step L", "S S"),
    ("take k for k in 1..T + #0 if k != T - #", "2100"),
];

const SPLITS: Forms = &[
    ("take 1..T; n -> [a, n - # - a] for a in 1..n / 2 if n > 10#0", "1150"),
    ("take #, 1#; n -> [a, n - 3 - a] for a in 1..(n - 3) / 2 if n > L", "L 300"),
];

const SHARED_SPLITS: Forms =
    &[("take 1..#0; n -> [a, n - 2 - a] for a in 1..(n - 2) / 2 if n > 40#0", "4400")];

const BOXES: Forms = &[
    ("(a, b) -> (a - k, b), (a, b - k), (a - k, b - # * k) for k in 1..a + b", "1, 5#0"),
    ("(a, b) -> (a - k, b), (a - # * k, b - k), (a - #, b - #) for k in 1..a", "T #, 1"),
    ("(a, b) -> (a, b - k), (a - 1, b - k / #) for k in 1..min(b, T) if a * b != k + L", "2, T #0"),
    ("(a, b) -> (a - k, b), [(a - k, b / 2), (0, b)] for k in 1..min(a, 6#) if k + b != L", "7#, 6#"),
    ("(a, b) -> (a - 1, b + 1), (a, b - k) for k in 1..min(b, 6#) if a + b != L", "1#, 7#"),
];

/// Rules and a corner. `#` is a digit. Throughout one form, `T` is just below a power of two, `L` is a delay,
/// `S` is just past a stage, and `B` times a heap passes the width of a lane. Numbers side by side in a corner add up.
fn write(forms: Forms, rng: &mut Rng) -> (String, Vec<usize>) {
    let top = rng.choice([31, 63, 63, 127, 127, 127, 255, 255, 511]).unwrap();
    let (late, stage) = (rng.u64(100..500), rng.choice([1100, 1100, 4200]).unwrap());
    let big = (1u64 << rng.choice([31, 31, 31, 32, 50, 62, 63]).unwrap())
        / rng.choice([700, 1022, 1023, 1050]).unwrap();
    let (text, corner) = forms[rng.usize(..forms.len())];
    let mut fill = |template: &str| -> String {
        let number = |c| match c {
            '#' => rng.u64(1..8).to_string(),
            'T' => top.to_string(),
            'L' => late.to_string(),
            'S' => stage.to_string(),
            'B' => big.to_string(),
            _ => c.to_string(),
        };
        template.chars().map(number).collect()
    };
    let sum = |side: &str| side.split_whitespace().map(|number| number.parse::<usize>().unwrap()).sum();
    (fill(text), fill(corner).split(',').map(sum).collect())
}

/// Compares the chosen kernel, on one thread and on two, and the general one in machine code. Gives the first's name.
fn compare(text: &str, corner: &[usize], rng: &mut Rng) -> String {
    let rules = rules(text);
    let expected = naive(&rules, corner);
    let check = |found: Vec<u32>, way: &str| {
        let first = (0..expected.len()).find(|&cell| found.get(cell) != Some(&expected[cell]));
        assert_eq!(first, None, "{text} to {corner:?} by {way}");
    };
    check(forced(&rules, corner, Tier::Compiled, rng.usize(1..3), rng).0.0, "machine code");
    let (grid, cells) = Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap();
    let [method, _] = [1, 2].map(|threads| {
        let meter = Budget::new().threads(threads).start();
        let mut table = Dense::new(&rules, grid.clone(), &meter).unwrap();
        [rng.usize(..cells), cells].into_iter().for_each(|len| table.extend(len, &meter).unwrap());
        check(table.values.iter().collect(), &format!("{} on {threads}", table.method));
        table.method.to_string()
    });
    method
}

/// Each kind, the kernel that it is meant for, and its share of a hundred rules.
const KINDS: [(Forms, &str, u64); 8] = [
    (PLATEAUS, "compiler", 36),
    (ARITHMETIC, "compiler", 18),
    (STRAGGLERS, "compiler", 7),
    (WINDOWS, "window", 14),
    (SETS, "subtraction", 8),
    (SPLITS, "take-and-break", 4),
    (SHARED_SPLITS, "take-and-break", 1),
    (BOXES, "ray", 12),
];

fn compare_hundreds(hundreds: Range<u64>) {
    for (forms, kernel, share) in KINDS {
        let methods = (hundreds.start * share..hundreds.end * share).map(|seed| {
            let rng = &mut Rng::with_seed(seed);
            let (text, corner) = write(forms, rng);
            compare(&text, &corner, rng)
        });
        assert_ne!(methods.filter(|method| method.contains(kernel)).count(), 0, "{forms:?}");
    }
}

#[test]
fn generated_rules_cross_the_thresholds() {
    compare_hundreds(0..2);
}

#[test]
#[ignore = "takes minutes"]
fn five_thousand_generated_rules_cross_the_thresholds() {
    std::thread::scope(|scope| {
        scope.spawn(|| compare_hundreds(2..27));
        compare_hundreds(27..52);
    });
}

#[test]
fn a_dead_lane_is_no_value_once_the_ceiling_has_risen() {
    let text = "n -> m for m in 0..min(n - 1, if 128 <= n < 600 then 99 else 127) if n * m != 401";
    let table = Dense::up_to(&rules(text), &[657.into()], &meter()).unwrap();
    assert_eq!(table.values.iter().skip(655).collect::<Vec<_>>(), [128, 128, 128]);
}

/// The definition is too slow here, but Levine's recurrence gives the values.
#[test]
fn a_window_passes_sixteen_bits() {
    let table = Dense::up_to(&rules("take 1..n/2"), &[600_000.into()], &meter()).unwrap();
    for (n, value) in table.values.iter().enumerate() {
        assert_eq!(value, if n % 2 == 0 { n as u32 / 2 } else { table.values.get(n / 2) }, "{n}");
    }
}

/// A game that is moved far from the origin keeps its values.
#[test]
fn a_search_is_right_where_positions_stop_being_packed() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let [j, k, l] = [(); 3].map(|()| rng.u8(1..9));
        let pair = |base: &Int| {
            let moves = format!("(a - 1, b), (a - {j}, b - 1), [(a - {k}, b), (a - {l}, b - 1)]");
            rules(&format!("(a, b) -> {moves}; require a >= {base}"))
        };
        let heap = |base: &Int| rules(&format!("n -> n - 1, [n - {j}, n - {k}]; require n >= {base}"));
        let check = |moved: &dyn Fn(&Int) -> _, bits: u32, corner: &[usize]| {
            let base = Int::from((1u64 << bits) - 150);
            let (grid, meter) = (Grid { sides: corner[1..].iter().map(|side| side + 1).collect() }, meter());
            let mut search = RuleSearch::new(moved(&base), &meter).unwrap();
            for (cell, value) in naive(&moved(&Int::ZERO), corner).into_iter().enumerate().rev() {
                let mut position = grid.position(cell);
                position.numbers_mut()[0] = &position[0] + &base;
                assert_eq!(search.value(&position, &meter).unwrap(), value, "{seed} at {position}");
            }
        };
        check(&heap, 63, &[1100]);
        check(&pair, 31, &[300, 2]);
    }
}
