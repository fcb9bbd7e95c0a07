use super::*;
use grundy_core::eval::Evaluator;
use grundy_core::law::{Code, Query};
use grundy_core::{Argument, Claim, GO_ON, Int, Scope};
use grundy_kernels::table::{Dense, Grid};
use grundy_kernels::testing::{meter, naive, random_splits, random_take_rules, rules};

/// Compares every form of a proved law with the table of the definition.
fn assert_holds(proof: &Proof, arguments: &[Option<Argument>], bound: &std::sync::Arc<Rules>, last: usize) {
    let (table, meter, text) = (naive(bound, &[last]), meter(), &bound.text);
    let quick = if let Code::Formula(expr, _) = proof.law().code() { Some(expr.into()) } else { None };
    let formulas: Vec<_> = proof.law().formula().into_iter().chain(quick).collect();
    let mut evaluators: Vec<_> = formulas.iter().map(|formula| Evaluator::new(formula, arguments)).collect();
    let mover = grundy_core::eval::Mover::new(bound, &meter);
    for (n, &value) in table.iter().enumerate().filter(|&(n, _)| mover.is_legal(&[n.into()]).unwrap()) {
        let (heap, value) = (Int::from(n), i64::from(value));
        for evaluator in &mut evaluators {
            assert_eq!(evaluator.value(&[n.into()], &meter).unwrap(), value, "{text} at {n}");
        }
        assert_eq!(
            Claim::new(proof.law(), arguments).value(&[n.into()], &meter).unwrap(),
            value,
            "{text} at {n}"
        );
        if proof.law().period().is_some() {
            continue;
        }
        let wanted = table[n * 2 / 3];
        let (mut listed, mut found) = (Vec::new(), Vec::new());
        let walk = mover.for_each(&[n.into()], &mut |parts| {
            listed.extend(parts[0].position[0].to_usize().filter(|&m| table[m] == wanted));
            Ok(GO_ON)
        });
        let backwards = proof.law().options_with(
            Query { rules: bound, scope: Scope::new(&[heap], arguments, &meter), wanted: &wanted.into() },
            &mut |parts| {
                found.extend(parts[0].position[0].to_usize());
                Ok(GO_ON)
            },
        );
        assert!(walk.is_ok() && backwards.is_ok());
        for options in [&mut listed, &mut found] {
            options.sort_unstable();
            options.dedup();
        }
        assert_eq!(found, listed, "{text}: options of {n} with the value {wanted}");
    }
}

#[test]
fn theorems_cover_their_games_and_print_readable_formulas() {
    let cases = [
        ("take 1..n/2", "if n % 2 == 0 then n / 2 else g(n / 2)"),
        ("take 1..(n-1)/2", "if n < 3 then 0 else if (n - 1) % 2 == 0 then (n - 1) / 2 else g(n / 2)"),
        ("take 1..n", "n"),
        ("take 1..isqrt(n)", "if n == 0 or isqrt(n) > isqrt(n - 1) then isqrt(n) else g(n - isqrt(n) - 1)"),
        ("param k; take 1..n/k", "if n % k == 0 then n / k else g(n - n / k - 1)"),
        ("param l, r; take l..r", "n % (l + r) / l"),
        ("param m; take 1..m", "n % (m + 1)"),
        (
            "param b; take powers(b)",
            "if b % 2 == 1 then n % 2 else if n % (b + 1) == b then 2 else n % (b + 1) % 2",
        ),
    ];
    for (text, formula) in cases {
        let rules = Rules::parse(text).unwrap().bind(&[], &meter());
        assert_eq!(
            rules.printer().show(&by_shape(&rules, &meter()).unwrap().law().formula().unwrap().expr),
            formula
        );
    }
    for falling in ["take 1..n%7", "take 1..n/2-n/3", "take 1..popcount(n)", "take 1..n/2 if n != 10**12"] {
        assert!(by_shape(&rules(falling), &meter()).is_none(), "{falling}");
    }
}

#[test]
fn proved_laws_are_the_values_of_the_definition() {
    let (mut rng, mut proved) = (fastrand::Rng::with_seed(12), 0);
    let chosen = [
        "take 1..n*n/100",
        "take 1..ilog(n, 2) if n > 0",
        "take 1..n/10*3+2",
        "take 1..n/2*2",
        "take 1..prime_pi(n)",
        "take 1..n/3 if n > 20",
        "take 1..2*isqrt(n)",
        "take 1..3*isqrt(n)+5",
        "take 1..2*isqrt(n)-7",
        "take 1..9*isqrt(n)",
        "take 1..2*iroot(n, 3)",
        "take 1..2*ilog(n + 1, 2)",
        "take 1..2**ilog(n + 1, 2)/4",
    ];
    for text in chosen {
        assert_holds(&by_shape(&rules(text), &meter()).unwrap(), &[], &rules(text), 400);
    }
    for _ in 0..1200 {
        let rules = rules(&random_take_rules(&mut rng));
        let mut table = Dense::new(&rules, Grid::default(), &meter()).unwrap();
        for proof in [by_shape(&rules, &meter()), by_table_within(&mut table, 2000, &meter()).unwrap()]
            .iter()
            .flatten()
        {
            assert_holds(proof, &[], &rules, 160);
            proved += 1;
        }
    }
    assert!(proved > 250, "{proved}");
}

#[test]
fn a_symbolic_law_holds_for_every_value_that_meets_its_conditions() {
    let games = [
        "take 1..n/a",
        "take a..b",
        "take powers(a)",
        "take a..",
        "take 1..(n+1)/a",
        "take 1..n-a",
        "take 1..min(n/2, a)",
        "take 1..a*n/3+b",
    ];
    for text in games {
        let rules = Rules::parse(&format!("param a, b; {text}")).unwrap();
        let Some(proof) = by_shape(&rules.bind(&[], &meter()), &meter()) else {
            assert!(text.contains("a*n"), "{text}");
            continue;
        };
        for (a, b) in (-2..7).flat_map(|a| (0..6).map(move |b| (a, b))) {
            let arguments = [a, b].map(|value| Some(Argument::Integer(Int::small(value))));
            if proof.conditions().iter().all(|c| Scope::new(&[], &arguments, &meter()).holds(c).unwrap()) {
                assert_holds(&proof, &arguments, &rules.bind(&arguments, &meter()).into(), 60);
            }
        }
    }
}

/// The period that a theorem proves within `most` heaps.
fn proved(text: &str, most: usize) -> Option<grundy_core::law::Period> {
    let mut table = Dense::new(&rules(text), Grid::default(), &meter()).unwrap();
    Some(by_table_within(&mut table, most, &meter()).unwrap()?.law().period().unwrap().clone())
}

/// The figures are from tczajka/octal-games, the tests of CGSuite and the OEIS, counting the heap 0.
#[test]
fn the_guy_smith_theorem_proves_the_known_periods() {
    let known = [
        ("0.77", 71, 12),
        ("0.07", 53, 34),
        ("0.4", 54, 34),
        ("4.0", 1, 2),
        ("0.31", 3, 2),
        ("0.156", 3479, 349),
        ("0.127", 46578, 4),
        ("0.16", 105_351, 149_459),
        ("0.56", 326_640, 144),
    ];
    for (code, preperiod, period) in known {
        let found = proved(&format!("octal {code}"), 1 << 21).expect(code);
        assert_eq!((found.preperiod, found.period), (preperiod, period), "{code}");
    }
    for text in ["octal 0.04", "octal 0.004", "octal 0.F6", "n -> [a, n - a] for a in 1..n-1 if 2 * a != n"] {
        assert!(proved(text, 3000).is_none(), "{text}");
    }
}

#[test]
fn a_proved_period_holds_beyond_its_table() {
    let (mut rng, mut count) = (fastrand::Rng::with_seed(3), 0);
    for text in (0..400).map(|_| random_splits(&mut rng)).filter(|text| !text.contains("for b")) {
        let Some(period) = proved(&text, 65) else { continue };
        for (n, value) in naive(&rules(&text), &[200]).into_iter().enumerate() {
            assert_eq!(period.at(&n.into()), i64::from(value), "{text} at {n}");
        }
        count += 1;
    }
    assert!(count > 20, "{count}");
}

#[test]
fn a_product_has_every_pair_of_coins_and_of_rules() {
    let is_product = |text: &str| Factors::of(&rules(text)).is_some();
    let (corners, loops) = ("(x, y) -> [(a, y), (x, b), (a, b)]", "for a in 0..x-1 for b in 0..y-1");
    assert!(is_product(&format!("{corners} {loops}")));
    let others = [
        format!("(x, y) -> [(a, y), (x, b)] {loops}"),
        format!("(x, y) -> [(a, y), (x, b), (a, b), (a, b)] {loops}"),
        format!("(x, y) -> [(a, y), (x, b), (b, a)] {loops}"),
        format!("{corners} {loops} if x - a == y - b"),
        format!("{corners} {loops} if a != 3 or b != 3"),
        format!("require x + y != 5; {corners} {loops}"),
        format!("{corners} {loops}; (x, y) -> [] if x > 0 and y > 0"),
        "(x, y) -> (a, y) for a in 0..x-1; (x, y) -> (x, b) for b in 0..y-1".to_owned(),
    ];
    others.iter().for_each(|text| assert!(!is_product(text), "{text}"));
}
