use super::*;
use crate::game::{Check, Game};
use crate::int::Int;
use crate::lang::Formula;
use crate::pattern::{Claim, Sheet};
use crate::table::Dense;
use crate::testing::{meter, random_take_rules, rules};
use crate::{Budget, ErrorKind, Status};

fn find(text: &str, values: &[i64], queried: &[Position]) -> (Arc<Rules>, Arguments, Finding) {
    let rules = Arc::new(Rules::parse(text).unwrap());
    let arguments: Arguments = values.iter().map(|&value| Some(Argument::Integer(value.into()))).collect();
    let finding = Discoverer::new(rules.clone()).find(&arguments, queried, &meter()).unwrap();
    (rules, arguments, finding)
}

fn law_of(finding: &Finding) -> Option<&Law> {
    match finding {
        Finding::Proved(proof) => Some(proof.law()),
        Finding::Conjectured(conjecture) => Some(&conjecture.law),
        Finding::Nothing(_) => None,
    }
}

fn assert_agree(
    found: &Law,
    known: &str,
    rules: &Rules,
    arguments: &Arguments,
    heaps: impl Iterator<Item = i64>,
) {
    let known = Law::values(Formula::parse(known, rules).unwrap());
    for heap in heaps {
        let value = |law| Claim::new(law, arguments).value(&[heap.into()], &meter()).unwrap();
        assert_eq!(value(found), value(&known), "{} at {heap}: {found:?}", rules.text);
    }
}

const ONE_TWO_K: &str = "if k % 3 != 0 then n % 3 else if n % (k + 1) == k then 3 else n % (k + 1) % 3";

#[test]
fn huge_parameters_and_constants_need_no_table() {
    let late = "if n < 10**12 + 2 then n % 3 else if n == 10**12 + 2 then 3 else (n - 10**12 - 3) % 3";
    let cases: [(&str, &[i64], i64, &str); 3] = [
        ("param k; require k >= 3; take 1, 2, k", &[999_999_999], 999_999_999, ONE_TWO_K),
        ("take 1, 2, 999999999", &[], 999_999_999, "if n % 10**9 == 999999999 then 3 else n % 10**9 % 3"),
        ("take 1, 2; n -> 0 if n == 10**12 + 2", &[], 1_000_000_000_000, late),
    ];
    for (text, values, large, known) in cases {
        let (rules, arguments, finding) = find(text, values, &[]);
        let heaps = (0..4).flat_map(|times| (0..8).map(move |rest| times * large + rest));
        assert_agree(law_of(&finding).unwrap(), known, &rules, &arguments, heaps);
    }
}

#[test]
fn stretches_learnt_on_short_tables_fit_a_long_one() {
    for (text, k) in [
        ("param k; take 2, 5, k", 30_011),
        ("param k; take 1, k, k + 1", 20_001),
        ("param k; take 1, 4, k", 25_000),
    ] {
        let (rules, arguments) = (Rules::parse(text).unwrap(), vec![Some(Argument::Integer(k.into()))]);
        let conjecture = stretched::learn(&rules, &arguments, (0, &k.into()), &meter()).unwrap().expect(text);
        let table = Dense::up_to(&rules.bind(&arguments).into(), &[(6 * k).into()], &meter()).unwrap();
        let law = bind_law(&rules, &conjecture.law, &arguments);
        assert_eq!(
            Sheet::line(table.values.iter().map(Some)).first_misfit(&law, &meter()).unwrap(),
            None,
            "{text}"
        );
    }
}

#[test]
fn many_settings_share_one_formula() {
    let rules = Arc::new(Rules::parse("param k; require k >= 3; take 1, 2, k").unwrap());
    let mut discoverer = Discoverer::new(rules.clone());
    for turn in 0..40i64 {
        let (k, meter) = (1_000_000 + 7 * turn, meter());
        let arguments = vec![Some(Argument::Integer(k.into()))];
        let finding = discoverer.find(&arguments, &[(2 * k + 1).into()], &meter).unwrap();
        assert_agree(law_of(&finding).unwrap(), ONE_TWO_K, &rules, &arguments, k - 2..k + 5);
        assert!(turn <= FEW_SETTINGS as i64 || meter.spent() < MILLISECOND);
    }
}

#[test]
fn a_rule_that_changes_far_out_gives_no_guess() {
    let rules = rules("take 1, 2; n -> 0 if digit_sum(n) == 100");
    let finding = Direct::new(rules, &[], &meter()).find(Effort::Quick, &meter()).unwrap();
    assert!(matches!(finding, Finding::Nothing(seen) if seen.contains("the largest value is 2")));
}

#[test]
fn laws_of_generated_games_fit_a_table_that_the_finders_never_saw() {
    let (mut rng, mut laws) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..8 {
        let text = random_take_rules(&mut rng);
        let Ok(rules) = Rules::parse(&text).map(|rules| Arc::new(rules.bind(&[]))) else { continue };
        let Ok(table) =
            meter().within(30 * MILLISECOND, |meter| Dense::up_to(&rules, &[200_000.into()], meter))
        else {
            continue;
        };
        let finding = meter().within(250 * MILLISECOND, |meter| {
            Direct::new(rules.clone(), &[], meter).find(Effort::Quick, meter)
        });
        if let Some(law) = finding.as_ref().ok().and_then(law_of) {
            assert_eq!(
                Sheet::line(table.values.iter().map(Some)).first_misfit(law, &meter()).unwrap(),
                None,
                "{text}"
            );
            laws += 1;
        }
    }
    assert!(laws >= 1);
}

#[test]
fn a_pattern_pasted_into_check_keeps_its_status() {
    for text in [
        "take 1..n/2",
        "take 1, 3, 4",
        "take 1..n; n -> [a, n - a] for a in 1..n-1",
        "octal 0.77",
        "param b; take powers(b)",
    ] {
        let game = Game::parse(text).unwrap();
        let formula = game.pattern(&Budget::new()).unwrap().formula.unwrap();
        let check = game.check(&formula, &Budget::new()).unwrap();
        assert!(matches!(check, Check::Holds { status: Status::Proved, .. }), "{formula}: {check:?}");
    }
}

#[test]
fn check_finds_near_and_far_counterexamples() {
    let wrong = |text: &str, formula: &str| match Game::parse(text)
        .unwrap()
        .check(formula, &Budget::new())
        .unwrap()
    {
        Check::Fails(wrong) => wrong,
        holds => panic!("{text}: {holds:?}"),
    };
    let near = wrong("take 1..n/2", "if n % 2 == 0 then n/2 else (n-1)/4");
    let options =
        [("6", 3), ("5", 1), ("4", 2)].map(|(heap, value)| (vec![heap.to_owned()], Int::from(value)));
    assert_eq!((near.position, near.value, near.options), (7.into(), Some(0.into()), options.to_vec()));
    let late = wrong("take 1, 2; n -> 0 if n == 10**12 + 2", "n % 3");
    assert_eq!((late.position, late.value), (1_000_000_000_002i64.into(), Some(3.into())));
    let far = wrong("take 1, 2; take 3 if isqrt(n) > 10**7", "n % 3");
    assert!(far.position[0] > 10i64.pow(14) && far.value.is_none(), "{far:?}");
    assert_eq!(
        wrong("param k; require k >= 3; take 1, 2, k", "n % 3").parameters,
        [("k".to_owned(), 3.into())]
    );
}

#[test]
fn a_formula_that_never_ends_is_an_error() {
    let error = Game::parse("take 1").unwrap().check("g(n + 1)", &Budget::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.message().contains("never ends"), "{error}");
}

#[test]
fn periods_are_least_and_read_as_textbooks_write_them() {
    let lasker = "if n % 4 == 3 then n + 1 else if n % 4 == 0 and n > 0 then n - 1 else n";
    // Winning Ways, chapter 4, and Siegel 2005 for the excluded amounts.
    let cases = [
        ("take 1..n; n -> [a, n - a] for a in 1..n-1", lasker, (1, 4, 4)),
        ("take 2, 3, 7", "n % 5 / 2", (0, 5, 0)),
        ("take 1.. except {3, 6}", "n / 9 * 3 + n % 3", (0, 9, 3)),
        ("take 1.. except {1, 2}", "n / 3", (0, 3, 1)),
    ];
    for (text, formula, numbers) in cases {
        let pattern = Game::parse(text).unwrap().pattern(&Budget::new()).unwrap();
        let found = pattern.periodicity.map(|found| (found.preperiod, found.period, found.saltus));
        assert_eq!((pattern.formula.as_deref(), found), (Some(formula), Some(numbers)));
    }
}
