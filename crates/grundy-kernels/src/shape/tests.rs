use std::collections::BTreeSet;

use super::*;
use crate::testing::{meter, random_take_rules, rules};
use grundy_core::{GO_ON, Int, Mover, Rules, Scope};

/// The heaps that the shape says are options of `n`.
fn options(heap: &Heap, n: usize) -> BTreeSet<usize> {
    let (position, meter) = ([Int::from(n)], meter());
    let end = |expr| {
        Scope::new(&position, &[], &meter).value(expr).unwrap().min(Int::from(n + 1)).to_usize().unwrap_or(0)
    };
    let windows =
        heap.windows.iter().flat_map(|window| end(&window.low)..=window.high.as_ref().map_or(n, end).min(n));
    windows
        .chain(heap.sets.iter().flat_map(|set| set.up_to(n, &meter).unwrap()))
        .map(|amount| n - amount)
        .collect()
}

#[test]
fn spellings_of_one_game_have_one_shape() {
    let games: [&[&str]; 8] = [
        &[
            "take 1..n/3",
            "n -> m for m in n - n/3..n - 1",
            "take k for k in 1..n if 3*k <= n",
            "x -> y for y in 0..x-1 if 3*y >= 2*x",
            "take 0..n except 0 upto n/3 if n > 1",
            "n -> n - k - 1 let most = n/3 for k in 0..most-1",
            "n -> m for m in 0..n if m != n and not (n - m) * 3 > n",
        ],
        &["take 1..(n-1)/2", "take k for k in 1..n if 2*k < n", "n -> m for m in n/2+1..n-1"],
        &["take 1..", "take 1..n", "n -> m for m in 0..n-1", "take 1, 2..2*n"],
        &[
            "take 2..5",
            "take 5, 2, 3, 4",
            "n -> m for m in max(0, n-5)..n-2",
            "take 2..min(n, 5)",
            "n -> n - 2 if n > 1; take 3..5",
        ],
        &["take 1..isqrt(n)", "take k for k in 1..n if k*k <= n", "take k for k in 1..n if k**2 <= n"],
        &[
            "take powers(2)",
            "take k for k in 1..n if popcount(k) == 1",
            "take 1 << e for e in 0..n",
            "n -> n - 2**e if n > 0 for e in 0..ilog(n, 2)",
            "n -> m for m in 0..n-1 if n - m in powers(2)",
            "n -> n - k for k in powers(2) upto n",
        ],
        &["take squares", "take k*k for k in 1..isqrt(n)", "n -> n - k**2 for k in 1..n"],
        &["take 1.. step 2", "take 2*k + 1 for k in 0..n", "take k for k in 1..n if k % 2 == 1"],
    ];
    for spellings in games {
        let shape = |text: &str| Heap::of(&rules(text), &meter()).map(|heap| (heap.windows, heap.sets));
        assert!(shape(spellings[0]).is_some(), "{}", spellings[0]);
        spellings.iter().for_each(|text| assert_eq!(shape(text), shape(spellings[0]), "{text}"));
    }
}

#[test]
fn symbolic_parameters_come_with_their_conditions() {
    let cases = [
        ("param k; take 1..n/k", "k >= 1"),
        ("param k; take j for j in 1..n if j * k <= n", "k >= 1"),
        ("param l, r; take l..r", "l >= 1"),
        ("param b; require b >= 2; take powers(b)", ""),
    ];
    for (text, conditions) in cases {
        let rules = Rules::parse(text).unwrap().bind(&[], &meter());
        let assumed = Heap::of(&rules, &meter()).unwrap().facts.assumptions();
        assert_eq!(
            assumed.iter().map(|c| rules.printer().show(c)).collect::<Vec<_>>().join(", "),
            conditions
        );
    }
}

#[test]
fn a_shape_has_exactly_the_options_of_its_rules() {
    let (mut rng, mut recognised, meter) = (fastrand::Rng::with_seed(10), 0, meter());
    for _ in 0..2500 {
        let text = random_take_rules(&mut rng);
        let rules = rules(&text);
        let Some(heap) = Heap::of(&rules, &meter) else { continue };
        recognised += 1;
        let mover = Mover::new(&rules, &meter);
        for n in (0..24).chain([63, 100]).filter(|&n| mover.is_legal(&[n.into()]).unwrap()) {
            let mut listed = BTreeSet::new();
            let walk = mover.for_each(&[n.into()], &mut |parts| {
                listed.extend(parts[0].position[0].to_usize());
                Ok(GO_ON)
            });
            assert!(walk.is_ok(), "{text} fails at {n}");
            assert_eq!(options(&heap, n), listed, "{text} at {n}");
        }
    }
    assert!(recognised > 600, "{recognised}");
}

#[test]
fn nested_sets_that_give_no_move_are_not_unrolled_for_ever() {
    let loops: String =
        ('a'..='g').map(|name| format!(" for {name} in {{n, 2, 3, 4, 5, 6, 7, 8, 9, 10}}")).collect();
    assert!(Heap::of(&rules(&format!("n -> n - 1{loops} if 1 > 2")), &meter()).is_none());
}

#[test]
fn a_game_of_two_numbers_is_no_take_and_break_game() {
    for text in ["(n, m) -> (n - k, k) for k in 1..min(n, m)", "(n, m) -> (n - 1, 0)"] {
        assert_eq!(take_and_break(&rules(text), &meter()), None, "{text}");
    }
}
