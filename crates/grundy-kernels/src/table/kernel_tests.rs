//! The kernels, as they are chosen from rules, against the definition.

use fastrand::Rng;

use super::{Dense, Grid};
use crate::shape::{rays, take_and_break};
use crate::testing::{meter, naive, pick, random_splits, random_take_rules, rules};
use grundy_core::{Int, Mover};

fn random_rays(rng: &mut Rng) -> String {
    let rule = |rng: &mut Rng| {
        let head = pick(
            rng,
            &[
                "(a-k, b) for k in #..a",
                "(a, b-k) for k in 1..max(a, b)",
                "(a-k, b-k) for k in 1..min(a, b)",
                "(a-k, b-k) for k in 1..b",
                "(a-k, b) for k in 1..b",
                "(a-#*k-#, b-#*k) for k in 1..a+b",
                "(a-2*k, b-k) for k in 1..a/2",
                "(k, b-#) for k in 0..a-1",
                "(k, b-a+k) for k in #..a-#",
                "(a-k, b-#) for k in 1..#",
                "(a+k, b-1) for k in -a..0",
                "(a-k, b-l) for k in #..a for l in 1..b if abs(k-l) < #",
                "(a-k, b-l) for k in 0..a for l in 0..b if k+l > 0 and abs(k-l) < 2",
                "(k, l) for k in 0..a-1 for l in b-#..b",
                "(b, k) for k in 0..a-1",
                "(a-k, k) for k in 1..#",
                "(a-k, #) for k in 1..#",
            ],
        );
        let guard = pick(rng, &[" if k > #", " if a > #", " if k != 2", " if a >= b", " if k < 3 or k > 5"]);
        format!("(a, b) -> {head}{}", if rng.u8(..4) == 0 { &guard } else { "" })
    };
    let rules: Vec<_> = (0..rng.usize(1..4)).map(|_| rule(rng)).collect();
    rules.join("; ") + &pick(rng, &["", "", "", "", "", "", "; require a >= #", "; require a <= b"])
}

/// Whether the rules get the kernel with this name. Whichever they get, its table is that of the definition.
pub(super) fn agrees(text: &str, kernel: &str, corner: &[usize]) -> bool {
    let (rules, meter) = (rules(text), meter());
    let (grid, cells) = Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap();
    let mut table = Dense::new(&rules, grid, &meter).unwrap();
    if let Err(fault) = [cells / 3, cells].into_iter().try_for_each(|len| table.extend(len, &meter)) {
        assert!(!table.method.contains(kernel), "{text}: {fault}");
        return false;
    }
    for (cell, value) in naive(&rules, corner).into_iter().enumerate() {
        let position = table.grid.position(cell);
        if Mover::new(&rules, &meter).is_legal(&position).unwrap() {
            assert_eq!(table.values.get(cell), value, "{text} at {position:?}");
        }
    }
    table.method.contains(kernel)
}

#[test]
fn generated_rules_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(1);
    let splits = (0..1500).filter(|_| agrees(&random_splits(&mut rng), "take-and-break", &[36])).count();
    let rays = (0..1000).filter(|_| agrees(&random_rays(&mut rng), "ray kernel", &[11, 14])).count();
    let sets =
        (0..1000).filter(|_| agrees(&random_take_rules(&mut rng), "subtraction kernel", &[45])).count();
    assert!(splits > 300 && rays > 150 && sets > 50, "{splits} {rays} {sets}");
}

#[test]
fn reaches_that_jump_about_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(3);
    let reaching = |_: &u32| {
        let reach = pick(
            &mut rng,
            &["n * n % (n + 1# + 1)", "n % 70# + n / 3", "n - n % (# + 2) * 9", "(n xor 1#) - #"],
        );
        let form = pick(
            &mut rng,
            &["take 1..R", "n -> m for m in n - (R)..n - 1", "n -> n - k if n != 1# for k in 1..R"],
        );
        // The sliding window takes the bounds that are plain arithmetic.
        agrees(&form.replace('R', &format!("sum([{reach}])")), "last-occurrence", &[700])
    };
    assert!((0..40).filter(reaching).count() > 10);
}

#[test]
fn a_window_that_jumps_gives_way_to_last_occurrences() {
    assert!(agrees("take 1..n/least_prime(n+2)", "last-occurrence", &[700]));
    assert!(agrees("take 1..n/3 + n % 4", "window", &[700]));
    assert!(agrees("take 2..n/least_prime(n+2)", "window", &[700]));
}

#[test]
fn a_fresh_kernel_goes_on_from_any_start_of_its_table() {
    let cases = [
        ("take squares", "subtraction", 30_000),
        ("take primes", "subtraction", 30_000),
        ("take 2, 5, 7", "subtraction", 30_000),
        ("take 3, 700, 2901, 5000", "subtraction", 30_000),
        ("take n/7+1..n/2", "window", 30_000),
        ("take 3..60, 200..210", "window", 5000),
        ("take 1..sum([n * n % 701 + n / 3])", "last-occurrence", 5000),
        ("octal 0.77", "take-and-break", 5000),
        ("octal 0.007", "take-and-break", 8000),
        ("octal 0.104", "take-and-break", 50_000),
        ("octal 0.161", "take-and-break", 50_000),
        ("octal 0.F6", "take-and-break", 1500),
    ];
    let mut rng = Rng::with_seed(4);
    for (text, kernel, len) in cases {
        let whole = Dense::up_to(&rules(text), &[(len - 1).into()], &meter()).unwrap();
        assert!(whole.method.contains(kernel), "{text}");
        for start in [1, rng.usize(..len / 20), rng.usize(..len), len - 1] {
            let mut table = Dense::new(&whole.rules, whole.grid.clone(), &meter()).unwrap();
            table.values.append(&Vec::from_iter(whole.values.iter().take(start))).unwrap();
            [start.midpoint(len), len].into_iter().for_each(|len| table.extend(len, &meter()).unwrap());
            assert!(table.values.iter().eq(whole.values.iter()), "{text} from {start}");
        }
    }
}

#[test]
fn a_code_is_recognised_in_any_spelling() {
    let cases = [
        ("n -> [a, n - 2 - a] for a in 0..n-2", "0.07"),
        ("n -> [i - 1, n - i - 1] for i in 1..n-1", "0.07"),
        ("n -> [a, n - k - a] for k in 1..2 for a in 0..(n-k)/2", "0.77"),
        ("x -> [a, b] for a in 0..x for b in 0..a if x - a - b in {1, 2}", "0.77"),
        ("n -> [max(0, i - 2), max(0, n - i - 1)] for i in 1..n", "0.137"),
        ("take 1; n -> [a, n - a] for a in 1..n-1", "4.3"),
        ("n -> [a, b, n - 1 - a - b] for a in 0..n for b in 0..n", "0.F"),
        ("n -> [a, n - a - 3] for a in 0..n/2", "0.007"),
    ];
    for (text, code) in cases {
        assert_eq!(
            take_and_break(&rules(text), &meter()).and_then(|game| game.code()).as_deref(),
            Some(code),
            "{text}"
        );
    }
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let digits: String = (0..rng.usize(0..5)).map(|_| rng.digit(16).to_ascii_uppercase()).collect();
        let code = format!("{}.{digits}{:X}", 4 * rng.u8(..2), rng.u8(1..16));
        assert_eq!(take_and_break(&rules(&format!("octal {code}")), &meter()).unwrap().code(), Some(code));
    }
}

#[test]
fn spellings_of_one_game_have_one_shape() {
    let unequal = [
        "n -> [a, n - a] for a in 1..n-1 if 2 * a != n",
        "n -> [a, n - a] for a in 1..(n-1)/2",
        "n -> [a, b] for a in 1..n let b = n - a if a < b",
        "n -> [a, n - a] for a in 1..n-1 if a != n - a and n > 2",
    ];
    let shapes = unequal.map(|text| take_and_break(&rules(text), &meter()).expect(text));
    assert!(shapes.iter().all(|shape| *shape == shapes[0] && shape.reach().is_none()));
    let wythoff = [
        "(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)",
        "(a, b) -> (x, b) for x in 0..a-1; (a, b) -> (a, y) for y in 0..b-1; (a, b) -> (x, b - a + x) for x in 0..a-1",
        "(a, b) -> (a - k, b - l) for k in 0..a for l in 0..b if k + l > 0 and (k == 0 or l == 0 or k == l)",
    ];
    let shapes = wythoff.map(|text| rays(&rules(text), &meter()).expect(text));
    assert!(shapes.iter().all(|shape| *shape == shapes[0] && shape.len() == 3), "{shapes:?}");
}
