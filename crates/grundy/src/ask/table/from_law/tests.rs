use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;

use super::{fill, is_quicker};
use crate::proof::{self, Decision, Proof};
use crate::schedule::law_to_fill;
use crate::{Budget, ErrorKind, Game, Status};
use grundy_core::{Expr, Int, Law, MILLISECOND};
use grundy_kernels::table::{Dense, Grid};
use grundy_kernels::testing::{meter, random_splits, random_take_rules};

const LASKER: &str = "take 1..n; n -> [a, n - a] for a in 1..n-1";
const MOCK_TURTLES: &str = "n -> []; n -> a for a in 0..n-1; n -> [a, b] for b in 1..n-1 for a in 0..b-1";
const CUTTING: &str =
    "(w, h) -> [(a, h), (w - a, h)] for a in 1..w-1; (w, h) -> [(w, a), (w, h - a)] for a in 1..h-1";

/// An empty table whose numbers all go up to `last`, and its number of cells.
fn empty(text: &str, last: usize) -> (Dense, usize) {
    let rules = Game::parse(text).unwrap().bound(&meter()).unwrap();
    let (grid, cells) = Grid::up_to(&vec![Int::from(last); rules.arity()]).unwrap();
    (Dense::new(&rules, grid, &meter()).unwrap(), cells)
}

fn look(text: &str, last: usize) -> Option<Proof> {
    let (mut table, cells) = empty(text, last);
    law_to_fill(&mut table, cells, &meter()).unwrap()
}

fn proved(table: &Dense, law: &Law) -> Proof {
    let Decision::Proved(proof) = proof::decide(&table.rules, law, &[], &meter()).unwrap() else {
        panic!("{law:?}")
    };
    proof
}

fn assert_fills_as_computed(text: &str, proof: &Proof, last: usize) {
    let (mut computed, cells) = empty(text, last);
    computed.extend(cells, &meter()).unwrap();
    for threads in [1, 3] {
        let ((mut filled, _), meter) = (empty(text, last), Budget::new().threads(threads).start());
        filled.extend(cells / 20, &meter).unwrap();
        assert!(fill(proof, &mut filled, cells, &meter).unwrap() && filled.values.len() == cells, "{text}");
        for cell in (0..cells).filter(|&cell| computed.is_legal(cell, &meter).unwrap()) {
            assert_eq!(filled.values.get(cell), computed.values.get(cell), "{text} at {cell}");
        }
    }
}

#[test]
fn each_sort_of_law_gives_the_computed_table() {
    let cases = [
        ("take 3..7", 1 << 30, 200_000),
        ("take 1..n/2", 1 << 30, 140_000),
        ("take 1.. except {3, 6}", 1 << 30, 140_000),
        ("octal 0.77", 1 << 30, 1000),
        ("octal 0.77", 1 << 30, 40),
        (LASKER, 10_000_000, 3000),
        (MOCK_TURTLES, 100_000, 200),
        (CUTTING, 10_000, 270),
        ("take k for k in 1..n if k % 3 != 0; require n % 3 != 1", 10_000_000, 2000),
        ("(a, b) -> (k, b) for k in 0..a-1; (a, b) -> (a, k) for k in a..b-1; require a <= b", 100_000, 100),
    ];
    for (text, long, short) in cases {
        assert_fills_as_computed(text, &look(text, long).expect(text), short);
    }
}

#[test]
fn generated_games_give_the_computed_table() {
    let (mut rng, mut compared) = (Rng::with_seed(5), 0);
    for generate in [random_take_rules, random_splits].repeat(20) {
        let text = generate(&mut rng);
        if Game::parse(&text).is_ok_and(|game| game.table(600, &Budget::new()).is_ok()) {
            let (mut table, cells) = empty(&text, 1 << 28);
            if let Ok(Some(proof)) = law_to_fill(&mut table, cells, &meter().slice(60 * MILLISECOND)) {
                assert_fills_as_computed(&text, &proof, 600);
                compared += 1;
            }
        }
    }
    assert!(compared >= 5, "{compared}");
}

#[test]
fn a_long_table_says_that_it_is_proved_and_a_short_one_is_computed() {
    let (game, budget) = (Game::parse(LASKER).unwrap(), Budget::new());
    let (long, short) = (game.table(3_000_000, &budget).unwrap(), game.table(2000, &budget).unwrap());
    assert_eq!((long.status(), short.status()), (Status::Proved, Status::Computed));
    assert!(long.method().contains("law") && long.iter().take(2001).eq(short.iter()), "{}", long.method());
    assert_eq!(long.get(2_999_999), Some(3_000_000.into()));
    let error = game.table(3_000_000, &Budget::new().memory(8 << 20)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory, "{error}");
}

#[test]
fn a_law_that_only_fits_the_start_fills_nothing() {
    let cases = [
        // The count of ones fits, and is beyond the prover.
        "take k for k in 1..n if k & n == k and is_prime(n + k) >= 0",
        "take k for k in 1..n if n != 900000; n -> [a, n - a] for a in 1..n-1",
        "take 1..n; n -> [a, n - a] for a in 1..n-1; n -> 0 if 1 / (n - 900000) > 5",
    ];
    for text in cases {
        let (mut table, cells) = empty(text, 1_000_000);
        let found = law_to_fill(&mut table, cells, &meter().slice(400 * MILLISECOND));
        assert!(found.unwrap().is_none(), "{text}");
    }
}

#[test]
fn a_proved_law_of_the_winner_fills_nothing() {
    let (mut table, cells) = empty("take 1..n", 100);
    let proof = proved(&table, &Law::outcomes(Expr::position(0)));
    assert!(!fill(&proof, &mut table, cells, &meter()).unwrap());
}

#[test]
fn the_kernel_goes_on_after_a_law_that_ran_out_of_work() {
    let (mut table, cells) = empty("take 1..n", 100_000);
    let proof = proved(&table, &Law::values(Expr::position(0)));
    table.extend(100, &meter()).unwrap();
    assert!(!fill(&proof, &mut table, cells, &meter().slice(2 * MILLISECOND)).unwrap());
    table.extend(cells, &meter()).unwrap();
    assert!(table.values.iter().eq(0..cells as u32));
}

#[test]
fn a_formula_that_is_slower_than_the_kernel_is_not_used() {
    for (text, last, expected) in [("take 1..n/3", 1 << 30, false), (MOCK_TURTLES, 100_000, true)] {
        let ((table, cells), proof) = (empty(text, last), look(text, last).unwrap());
        assert_eq!(is_quicker(proof.law(), &table, cells, &meter()).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_look_in_vain_takes_a_small_share_of_the_work() {
    let games = ["take k for k in 1..n if (n xor k) % 5 == 1", "n -> [n - 2*b, n - b] for b in 1..n/2"];
    for (text, last) in games.into_iter().flat_map(|text| [1000, 100_000, 400_000].map(|last| (text, last))) {
        let (total, (mut table, cells)) = (Arc::new(AtomicU64::new(0)), empty(text, last));
        let own = total.clone();
        let budget = Budget::new()
            .on_attempt(move |attempt| _ = own.fetch_add(attempt.work.as_nanos() as u64, Relaxed));
        assert!(law_to_fill(&mut table, cells, &budget.start()).unwrap().is_none());
        let (lost, rest) = (total.load(Relaxed), table.cost(cells as f64, &meter()).unwrap());
        assert!(
            lost as f64 <= 0.021 * rest && (lost > 0 || last < 400_000),
            "{text} to {last}: {lost} for {rest}"
        );
    }
}
