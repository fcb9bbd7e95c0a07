//! The finders, on tables alone: no theorem and no prover takes part.

use super::attack::{Attack, Tally, dormant};
use super::*;
use grundy_core::analysis::Facts;
use grundy_core::eval::Evaluator;
use grundy_core::law::Form;
use grundy_core::{Argument, Claim, Formula, Int, Period, Rules, Scope};
use grundy_kernels::testing::{meter, naive, random_expr, rules};

fn tabled(text: &str, cells: usize) -> Table {
    Tabulator::new(rules(text), Vec::new(), &meter()).table(cells, u64::MAX / 4, &meter()).unwrap()
}

fn shown(text: &str, law: &Law) -> String {
    Rules::parse(text).unwrap().printer().show(&law.formula().unwrap().expr)
}

/// The shortest formula that the finders offer, which must also fit a far larger table.
fn found(text: &str, cells: usize, aim: Aim, effort: Effort) -> String {
    let laws = propose(&[tabled(text, cells)], aim, effort, &meter()).unwrap();
    let law = laws.first().unwrap_or_else(|| panic!("nothing fits {text}"));
    assert_eq!(
        tabled(text, 4 * cells).first_misfit(law, &meter()).unwrap(),
        None,
        "{text}: {}",
        shown(text, law)
    );
    shown(text, law)
}

fn law(formula: &str, rules: &Rules) -> Law {
    Law::values(Formula::parse(formula, rules).unwrap())
}

fn line(values: impl Iterator<Item = u32>) -> Table {
    Table::line(values.map(Some))
}

#[test]
fn the_halving_formula_is_found() {
    assert_eq!(
        found("take 1..n/2", 1000, Aim::Values, Effort::Quick),
        "if n % 2 == 0 then n / 2 else g(n / 2)"
    );
}

#[test]
fn the_formula_for_powers_is_found_in_n_and_b() {
    let text = "param b; take powers(b)";
    let general = Rules::parse(text).unwrap();
    let table = |b: i64| {
        let arguments = vec![Some(Argument::Integer(b.into()))];
        Tabulator::new(general.bind(&arguments, &meter()).into(), arguments, &meter())
            .table(300, u64::MAX / 4, &meter())
            .unwrap()
    };
    let laws =
        propose(&(2..26).map(table).collect::<Vec<_>>(), Aim::Values, Effort::Quick, &meter()).unwrap();
    let known =
        law("if b % 2 == 1 then n % 2 else if n % (b + 1) == b then 2 else n % (b + 1) % 2", &general);
    for b in [1_000_000_000i64, 999_999_999, 31_622] {
        let arguments = [Some(Argument::Integer(b.into()))];
        for n in (0..6).flat_map(|times| (0..6).map(move |rest| times * b + rest)) {
            let value = |law| Claim::new(law, &arguments).value(&[n.into()], &meter()).unwrap();
            assert_eq!(value(&laws[0]), value(&known), "{}", shown(text, &laws[0]));
        }
    }
}

#[test]
fn closed_forms_are_found_as_textbooks_write_them() {
    let cases = [
        ("require n >= 1; take d for d in divisors(n) if d < n", "ctz(n)"),
        ("require n >= 1; n -> d for d in divisors(n) if d < n", "big_omega(n)"),
        (
            "require a != b; (a, b) -> (x, b) for x in 0..a-1; (a, b) -> (a, x) for x in 0..b-1",
            "(a xor b) - 1",
        ),
        (
            "(a, b) -> (x, a - 1 - x) for x in 0..a-1; (a, b) -> (x, b - 1 - x) for x in 0..b-1",
            "ctz((a | b) + 1)",
        ),
        ("require k >= 1; (n, k) -> (n - i, k) for i in 1..k", "n % (k + 1)"),
    ];
    for (text, formula) in cases {
        assert_eq!(found(text, 1600, Aim::Values, Effort::Quick), formula);
    }
}

#[test]
fn formulas_are_written_as_a_person_would() {
    let rules = Rules::parse("param k; (a, b) -> (a - 1, b)").unwrap();
    let rewritten = |text: &str, rewrite: fn(&Expr) -> Expr| {
        rules.printer().show(&rewrite(&Formula::parse(text, &rules).unwrap().expr))
    };
    for (ugly, plain) in [
        ("((a xor b) + k) % 2", "(a + b + k) % 2"),
        ("popcount(a) % 2 == 0", "1 - popcount(a) % 2"),
        ("k >= a", "if a <= k then 1 else 0"),
        ("(a - 1) * 2 - 1", "2 * a - 3"),
        ("min((a - 1) / 4, (b - 1) / 4)", "(min(a, b) - 1) / 4"),
        ("max(a, k) - k", "max(a - k, 0)"),
    ] {
        assert_eq!(rewritten(ugly, polish), plain);
    }
    for (ugly, plain) in [
        ("a % 5 != 3 and a % 5 != 0", "a % 5 not in {0, 3}"),
        (
            "if a == 2 then 1 else if a < b then b > 7 else a > 9",
            "a == 2 or (if a < b then b > 7 else a > 9)",
        ),
    ] {
        assert_eq!(rewritten(ugly, simplify::as_condition), plain);
    }
}

#[test]
fn functions_compose_and_bases_come_from_the_rules() {
    assert_eq!(tabled("take 2, 40, powers(7)", 100).bases, [7]);
    for (text, part) in [
        ("take k for k in 1..n if gcd(n, k) == 1", "prime_pi(least_prime(n))"),
        ("n -> n - max(squares upto n) if n > 0", "g(n - max(squares upto n))"),
    ] {
        let formula = found(text, 500, Aim::Values, Effort::Deep);
        assert!(formula.contains(part), "{text}: {formula}");
    }
}

#[test]
fn golden_outcomes_are_found() {
    let wythoff = "(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)";
    let beatty = "min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) / 2";
    assert_eq!(found(wythoff, 2500, Aim::Outcomes, Effort::Linear), beatty);
    let euclid =
        "require a > 0 and b > 0; (a, b) -> (a - k * b, b), (a, b - k * a) for k in 1..max(a / b, b / a)";
    let ratio = "max(a, b) ** 2 > a * b + min(a, b) ** 2";
    assert_eq!(found(euclid, 2500, Aim::Outcomes, Effort::Linear), ratio);
    let to_zero = "(a, b) -> (a - k * b, b), (a, b - k * a) for k in 1..max(a, b) if a > 0 and b > 0";
    let with_edges = format!("min(a, b) != 0 and (a == b or {ratio})");
    assert_eq!(found(to_zero, 2500, Aim::Outcomes, Effort::Linear), with_edges);
}

#[test]
fn lattice_periods_give_every_value() {
    for text in [
        "(x, y) -> (x - 2, y + 1), (x - 2, y - 1), (x + 1, y - 2), (x - 1, y - 2)",
        "require last <= 3; (n, last) -> (n - k, k) for k in 1..3 if k != last",
        "(a, b) -> (a - 1, b), (a - 4, b), (a, b - 2), (a, b - 3)",
    ] {
        found(text, 4000, Aim::Values, Effort::Linear);
    }
}

#[test]
fn periods_are_least_and_their_short_forms_equal_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let (start, p, saltus) = (rng.usize(0..6), rng.usize(1..9), rng.u32(0..3) * rng.u32(0..4));
        let mut values: Vec<u32> = (0..start + p).map(|_| rng.u32(0..3)).collect();
        (start..300).for_each(|n| values.push(values[n] + saltus));
        let table = line(values.iter().copied());
        let period = periods::find(&table.cropped(100), &meter()).unwrap().unwrap();
        let least = Period::least(|n| values[n], start, p, saltus);
        assert_eq!(
            (period.preperiod, period.period, period.saltus),
            (least.preperiod, least.period, least.saltus)
        );
        let short = shorten(&period, &meter()).unwrap().unwrap_or_else(|| period.listed().expr);
        let short =
            period.restated(&short.into(), &Facts::new(&meter()), &meter()).expect("the proof carries over");
        let short = Law::values(short.formula().unwrap());
        assert_eq!(table.first_misfit(&short, &meter()).unwrap(), None, "{}", shown("take 1", &short));
    }
}

#[test]
fn generated_digit_recurrences_are_recovered() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..25 {
        let base = rng.usize(2..5);
        let digits: Vec<[usize; 3]> =
            (0..base).map(|_| [rng.usize(0..3), rng.usize(0..3), rng.usize(0..3)]).collect();
        let mut values = vec![0];
        for n in 1..20_000 {
            let ([kind, slope, offset], earlier) = (digits[n % base], values[n / base]);
            values.push([slope * (n / base) + offset, earlier + offset, 1 + usize::from(earlier == 1)][kind]);
        }
        let table = line(values.iter().map(|&value| value as u32));
        let formulas = digits::find(&[table.cropped(3000)], Aim::Values, &meter()).unwrap();
        let fits = |expr: &Expr| table.first_misfit(&Law::values(expr.clone()), &meter()).unwrap().is_none();
        assert!(formulas.first().is_some_and(fits), "{digits:?}: {formulas:?}");
    }
}

#[test]
fn noise_has_no_pattern() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (sides, range) in
        [(vec![2000], 2), (vec![2000], 5), (vec![200], 3), (vec![40, 40], 2), (vec![30, 30], 9)]
    {
        let values = (0..sides.iter().product()).map(|_| rng.u32(0..range)).collect();
        let table = Table { closed: vec![false; sides.len()], sides, values, ..Table::default() };
        assert!(period(&table, &meter()).unwrap().is_none());
        for aim in [Aim::Values, Aim::Outcomes] {
            assert!(propose(std::slice::from_ref(&table), aim, Effort::Quick, &meter()).unwrap().is_empty());
        }
    }
}

#[test]
fn steps_are_exact_far_beyond_the_table() {
    let climb = |text: &str| {
        steps::find(&rules(text), &tabled(text, 2000), &Int::small(10).pow(12), &meter()).unwrap().unwrap()
    };
    // Codeforces 255 E
    let starts: Vec<Int> = climb("n -> y for y in 0..isqrt(n) if y < n and y ** 4 >= n")
        .steps
        .into_iter()
        .map(|step| step.0)
        .collect();
    assert_eq!(starts, [0i64, 4, 16, 82, 6724, 50_626, 2_562_991_876].map(Int::from));
    for text in [
        "n -> n / k for k in 2..6 if n > 0",
        "n -> m for m in n/3..2*n/3 if n > 1",
        "n -> [n / 2, n / 4], n / 8 if n > 0",
    ] {
        let (law, values) = (Law::values(climb(text).formula), naive(&rules(text), &[6000]));
        assert_eq!(line(values.into_iter()).first_misfit(&law, &meter()).unwrap(), None, "{text}");
    }
}

#[test]
fn simplifying_keeps_every_value() {
    let (mut rng, meter) = (fastrand::Rng::with_seed(4), meter());
    for _ in 0..6000 {
        let expr = random_expr(&mut rng, 2, 4);
        let (simple, condition) = (Formula::from(polish(&expr)), simplify::as_condition(&expr));
        for _ in 0..6 {
            let numbers = [rng.i64(0..9), rng.i64(0..40)];
            let position = numbers.map(Int::from);
            let Ok(value) = Scope::new(&position, &[], &meter).value(&expr) else { continue };
            assert_eq!(
                Evaluator::new(&simple, &[]).value(&position, &meter).ok(),
                Some(value.clone()),
                "{expr:?} to {:?}",
                simple.expr
            );
            let truth = Scope::new(&position, &[], &meter).holds(&condition);
            assert!(value != 0 && value != 1 || truth.ok() == Some(value == 1), "{expr:?} to {condition:?}");
        }
    }
}

#[test]
fn the_attack_refutes_what_only_fits_the_table() {
    let cases = [
        ("take 1, 2; n -> 0 if n == 10**12 + 2", "n % 3", true),
        ("take 1, 2; take 3 if n * n > 10**30", "n % 3", true),
        ("take 1, 2; n -> 0 if n % 1000003 == 0 and n > 0", "n % 3", true),
        ("take 1..min(n, 10**12)", "n", true),
        ("take 1..n/2", "if n > 10**9 then n / 2 else if n % 2 == 0 then n / 2 else g(n / 2)", true),
        ("take 1..n/2", "if n % 2 == 0 then n / 2 else g(n / 2)", false),
        ("take powers(2)", "n % 3", false),
    ];
    for (text, formula, fails) in cases {
        let (rules, table) = (rules(text), tabled(text, 500));
        let law = law(formula, &rules);
        assert_eq!(table.first_misfit(&law, &meter()).unwrap(), None);
        let (tally, meter) = (&mut Tally::default(), &meter());
        let mut attack = Attack { rules: &rules, law: &law, conditions: &[], tally, meter };
        let failure = attack.run(&table, &[], 60 * MILLISECOND).unwrap();
        assert_eq!(failure.is_some(), fails, "{text}: {failure:?}");
    }
}

#[test]
fn rules_that_wake_beyond_the_table_are_noticed() {
    let wakes = |text: &str| dormant(&rules(text), &tabled(text, 2000), &meter()).unwrap().is_some();
    for guard in [
        "n == 10**12",
        "popcount(n) == 35",
        "ctz(n) >= 30",
        "digit_sum(n) > 99",
        "n % 97 == 5 and n % 89 == 7 and n % 83 == 1",
    ] {
        assert!(wakes(&format!("take 1, 2; n -> 0 if {guard}")), "{guard}");
    }
    assert!(wakes("take 1, 2; take k for k in 40..ilog(n + 1, 2)") && wakes("take 1, 2; take 3 ** 4 ** 3"));
    for text in [
        "take 1, 2; n -> 0 if n % 7 == 3",
        "require n <= 10**18; take 1, 2",
        "take k for k in 1..n if k <= n and k % 2 == 1",
    ] {
        assert!(!wakes(text), "{text}");
    }
}

/// The laws that fit the outcomes of a game of pairs, as far as `side` or else along its rays.
fn decidable_laws(rules: &str, is_long: bool) -> Vec<grundy_core::Law> {
    let (rules, meter) = (grundy_kernels::testing::rules(rules), meter());
    let moves = crate::proof::MoveTest::new(&rules, &meter).unwrap().unwrap();
    let sample = if is_long { losers::along_rays(&moves, &meter) } else { losers::in_square(&moves, &meter) }
        .unwrap()
        .unwrap();
    let table = Tabulator::new(rules, Vec::new(), &meter).table(1 << 12, u64::MAX / 4, &meter).unwrap();
    assert!(table.cells().all(|(point, value)| sample.get(&point) == Some(value.min(1) as u32)));
    let laws = Vec::from_iter(decidable(&sample, &meter).take(1).map(Result::unwrap));
    assert!(laws.iter().all(|law| table.first_misfit(law, &meter).unwrap().is_none()));
    laws
}

#[test]
fn the_system_of_digits_is_read_from_the_losing_pairs() {
    let wide = "(a, b) -> (a - k, b), (a, b - k) for k in 1..max(a, b); \
                (a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if k < 3 * l + 4 and l < 3 * k + 4";
    assert_eq!(decidable_laws(wide, true)[0].automaton().unwrap().numeration().coefficients(), [6, 3]);
}

#[test]
fn losing_pairs_on_lines_get_a_formula() {
    let rules = "(a, b) -> (a - k, b) for k in 1..a step 2; (a, b) -> (a, b - k) for k in 2..b step 2; \
                 (a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if abs(k - l) < 4";
    assert!(decidable_laws(rules, false)[0].formula().unwrap().expr.size() < 100);
}
