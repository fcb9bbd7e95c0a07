//! Every periodicity theorem, on all small rules, at every length of table.

use crate::proof::periodic::criteria;
use crate::proof::{by_table, by_table_within};
use grundy_kernels::table::{Dense, Grid, Values};
use grundy_kernels::testing::{meter, naive, rules};

/// Shows each table of up to `longest` heaps to the theorems, and checks their proofs on `checked` heaps.
/// Returns whether any was proved.
fn is_proved_rightly(text: &str, longest: usize, checked: usize) -> bool {
    let (rules, meter) = (rules(text), meter());
    let (truth, criteria) = (naive(&rules, &[checked]), criteria(&rules, &meter).unwrap());
    let (mut values, mut seen) = (Values::new(&meter).unwrap(), Vec::new());
    for &next in &truth[..longest] {
        for proof in criteria.iter().filter_map(|criterion| (criterion.prove)(&values, &meter).unwrap()) {
            let Some(period) = proof.law().period() else { panic!("{text}") };
            let claim = (period.values.clone(), period.period, period.saltus);
            if !seen.contains(&claim) {
                let miss = (0..checked).find(|&n| period.at(&n.into()) != i64::from(truth[n]));
                assert_eq!(miss, None, "{text}, from {} heaps: {}", values.len(), proof.reason());
                seen.push(claim);
            }
        }
        values.push(next).unwrap();
    }
    !seen.is_empty()
}

/// The non-empty subsets of 1..=most.
fn subsets(most: u32) -> impl Iterator<Item = String> {
    let members =
        move |mask: u32| (1..=most).filter(move |k| mask >> (k - 1) & 1 == 1).map(|k| k.to_string());
    (1..1 << most).map(move |mask| members(mask).collect::<Vec<_>>().join(", "))
}

#[test]
fn finite_sets() {
    assert!(subsets(8).all(|set| is_proved_rightly(&format!("take {set}"), 130, 600)));
}

#[test]
fn all_but_games() {
    assert!(subsets(7).all(|set| is_proved_rightly(&format!("take 1.. except {{{set}}}"), 130, 260)));
    assert!(is_proved_rightly("take 2, 5.. except {7}; take squares", 100, 300));
    assert!(is_proved_rightly("n -> n - k for k in 1..n if k != 2 and k != 5", 100, 300));
}

#[test]
fn take_and_break_games() {
    let octal = (0..128).map(|code| format!("{}.{:02o}", code / 64 * 4, code % 64));
    let longer =
        ["0.004", "0.137", "0.161", "0.356", "0.8", "0.9", "0.C", "0.F", "0.18", "0.3F"].map(str::to_owned);
    let proved = octal.chain(longer).filter(|code| is_proved_rightly(&format!("octal {code}"), 80, 150));
    assert!(proved.count() > 50);
}

#[test]
fn sets_with_known_remainders() {
    let endless = "squares, triangulars, factorials, fibonacci, primes, powers(2), powers(3), powers(5), powers(6), \
                   primes except 2, 3.. step 2, 2.. step 3, 4.. step 5, 50.. step 7, 1..2000 step 6";
    let mut proved = 0;
    for set in endless.split(", ") {
        for small in subsets(4).chain(["90, 5001".to_owned(), "1, 121, 2001".to_owned()]) {
            proved += usize::from(is_proved_rightly(&format!("take {set}; take {small}"), 100, 800));
        }
    }
    assert!(proved > 60, "{proved}");
    // It repeats every 25 heaps until 5050.
    assert!(!is_proved_rightly("take factorials", 500, 500));
}

#[test]
fn long_and_far_periods_are_proved() {
    // The first is from Siegel (2005), Finite excluded subtraction sets and infinite modular Nim.
    let cases = [
        ("take 1.. except {4, 9, 26, 30}", (243, 13014, 4702)),
        ("take 1, primes", (0, 4, 0)),
        ("take 1, primes except 2", (0, 2, 0)),
        ("take 1, 2, 10**18", (0, 3, 0)),
        ("take 2, powers(7)", (0, 3, 0)),
        ("take 1..4, 6.. step 5", (0, 5, 0)),
    ];
    for (text, expected) in cases {
        let mut table = Dense::new(&rules(text), Grid::default(), &meter()).unwrap();
        let proof = by_table(&mut table, &meter()).unwrap().unwrap_or_else(|| panic!("{text}"));
        let Some(period) = proof.law().period() else { panic!("{text}") };
        assert_eq!((period.preperiod, period.period, period.saltus), expected, "{text}");
    }
    for text in ["take 1, 2, 3 * 10**18", "take 1, 3, factorials except 2..10**6", "take squares"] {
        let mut table = Dense::new(&rules(text), Grid::default(), &meter()).unwrap();
        assert!(by_table_within(&mut table, usize::MAX, &meter()).unwrap().is_none(), "{text}");
    }
}
