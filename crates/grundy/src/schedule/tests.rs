use std::sync::{Arc, Mutex};

use super::inquiry::FEW_SETTINGS;
use super::*;
use crate::discover::Rounds;
use crate::pattern::Table;
use crate::{Budget, Check, ErrorKind, Game, Int, Status};
use grundy_core::{Arguments, Claim, Formula, MILLISECOND, Rules};
use grundy_kernels::table::Dense;
use grundy_kernels::testing::{meter, random_take_rules, rules};

fn game(text: &str, values: &[i64]) -> Game {
    let game = Game::parse(text).unwrap();
    game.parameters().zip(values).fold(game.clone(), |game, (name, &value)| game.with(name, value).unwrap())
}

/// The law that answers for a heap that is far too large to compute.
fn find(game: &Game, knowledge: &mut Knowledge, meter: &Meter) -> (Law, Arguments) {
    let (mut instance, far) = (Instance::new(game, meter).unwrap(), [10i64.pow(18).into()]);
    knowledge.ration = Some(0);
    values(&mut instance, knowledge, &far, Need::new(false, true), meter).unwrap();
    (instance.finding().unwrap().law().clone(), instance.arguments)
}

fn knowledge(game: &Game) -> Knowledge {
    Knowledge::new(game.rules.clone(), true)
}

/// The methods that a question tries, each with its outcome.
fn attempts(ask: impl FnOnce(&Budget)) -> Vec<String> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    ask(&Budget::new().on_attempt(move |attempt| {
        log.lock().unwrap().push(format!("{}: {}", attempt.method, attempt.outcome))
    }));
    seen.lock().unwrap().clone()
}

#[test]
fn every_attempt_is_told_on_a_failed_run_too() {
    let halving = attempts(|budget| drop(game("take 1..n/2", &[]).value(10u64.pow(18), budget).unwrap()));
    assert!(halving[0].starts_with("a small table: "), "{halving:?}");
    assert_eq!(halving[1..], ["a theorem on the rules' shape: it proves the values"]);
    let endless = attempts(|budget| drop(game("n -> n / 2", &[]).value(10u64.pow(18), budget).unwrap_err()));
    assert!(endless.last().unwrap().starts_with("a short search: play can go round"), "{endless:?}");
}

#[test]
fn cancelling_stops_every_question() {
    let (game, budget) = (game("take squares", &[]), Budget::new().cancel_on(Arc::new(true.into())));
    let errors = [
        game.value(10u64.pow(18), &budget).err(),
        game.pattern(&budget).err(),
        game.check("n", &budget).err(),
    ];
    assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::Cancelled); 3]);
}

#[test]
fn rules_that_fail_far_out_are_an_error_of_check() {
    let cases = [
        ("n -> n - 1 if n > 0; n -> 1/0 if n > 10**15", "n % 2"),
        ("take 1; n -> 0 if 1 / (n - 123456789012345) > 5", "n % 2"),
        ("take 1; require 1 / (n - 10**12) < 5", "n % 2"),
        ("(a, b) -> (a - 1, b); (a, b) -> (a, 1 / (a - a)) if b == 10**9 + 7", "a % 2"),
    ];
    for (text, formula) in cases {
        let error = game(text, &[]).check(formula, &Budget::new()).expect_err(text);
        assert!(error.message().contains("division by zero") && error.place().is_some(), "{text}: {error}");
    }
    // The limit on digits is no fault of the rules.
    let powers = game("n -> n - 3**e for e in 0..n if gcd(3**e, 2) == 1", &[]).check("n % 2", &Budget::new());
    assert!(matches!(powers, Ok(Check::Holds { .. })), "{powers:?}");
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
        let game = game(text, values);
        let (law, arguments) = find(&game, &mut knowledge(&game), &meter());
        let heaps = (0..4).flat_map(|times| (0..8).map(move |rest| times * large + rest));
        assert_agree(&law, known, &game.rules, &arguments, heaps);
    }
}

#[test]
fn stretches_learnt_on_short_tables_fit_a_long_one() {
    for (text, k) in [
        ("param k; take 2, 5, k", 30_011),
        ("param k; take 1, k, k + 1", 20_001),
        ("param k; take 1, 4, k", 25_000),
    ] {
        let game = game(text, &[k]);
        let (law, arguments) = find(&game, &mut knowledge(&game), &meter());
        let table = Dense::up_to(&game.bound(&meter()).unwrap(), &[(6 * k).into()], &meter()).unwrap();
        let law = law.bind(&game.rules, &arguments, &meter());
        assert_eq!(
            Table::line(table.values.iter().map(Some)).first_misfit(&law, &meter()).unwrap(),
            None,
            "{text}"
        );
    }
}

#[test]
fn many_settings_share_one_formula() {
    let game = game("param k; require k >= 3; take 1, 2, k", &[]);
    let mut knowledge = knowledge(&game);
    for turn in 0..40i64 {
        let (k, meter) = (1_000_000 + 7 * turn, meter());
        let (law, arguments) = find(&game.with("k", k).unwrap(), &mut knowledge, &meter);
        assert_agree(&law, ONE_TWO_K, &game.rules, &arguments, k - 2..k + 5);
        assert!(turn <= FEW_SETTINGS as i64 || meter.spent() < MILLISECOND, "{turn}: {}", meter.spent());
    }
}

#[test]
fn a_rule_that_changes_far_out_gives_no_guess() {
    let rules = rules("take 1, 2; n -> 0 if digit_sum(n) == 100");
    let mut rounds = Rounds::new(rules, Vec::new(), &meter());
    assert!(rounds.round(Values, Quick, Small, &meter()).unwrap().is_none());
    assert!(rounds.seen().unwrap().contains("the largest value is 2"));
}

#[test]
fn laws_of_generated_games_fit_a_table_that_the_finders_never_saw() {
    let (mut rng, mut laws) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..8 {
        let text = random_take_rules(&mut rng);
        let Ok(rules) = Rules::parse(&text).map(|rules| Arc::new(rules.bind(&[], &meter()))) else {
            continue;
        };
        let Ok(table) =
            meter().within(30 * MILLISECOND, |meter| Dense::up_to(&rules, &[200_000.into()], meter))
        else {
            continue;
        };
        let finding = meter().within(250 * MILLISECOND, |meter| {
            Rounds::new(rules.clone(), Vec::new(), meter).round(Values, Quick, Small, meter)
        });
        if let Some(law) = finding.ok().flatten().as_ref().map(Finding::law) {
            assert_eq!(
                Table::line(table.values.iter().map(Some)).first_misfit(law, &meter()).unwrap(),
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

#[test]
fn a_law_whose_losing_positions_move_to_each_other_is_dropped() {
    let diagonal = "(a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if k >= l and k < 3 * l + 5 or l >= k and l < 3 * k + 5";
    let rules = rules(&format!("(a, b) -> (a - k, b), (a, b - k) for k in 1..max(a, b); {diagonal}"));
    let mut rounds = Rounds::new(rules, Vec::new(), &meter());
    assert!(rounds.round(Outcomes, Quick, Small, &meter()).unwrap().is_none());
    assert!(rounds.seen().unwrap().contains("the last candidate failed"), "{:?}", rounds.seen());
}

#[test]
fn limits_that_jump_get_formulas_in_natural_numbers() {
    let pattern = game("take 1..2*isqrt(n)", &[]).pattern(&Budget::new()).unwrap();
    let formula = "if n < 2 then n else if 2 * isqrt(n) > min(2 * isqrt(n - 1), 2 * isqrt(n - 2) + 1) \
                   then min(2 * isqrt(n), 2 * isqrt(n - 1) + 1) else g(n - 2 * isqrt(n) - 1)";
    assert_eq!((pattern.formula.as_deref(), pattern.status), (Some(formula), Status::Proved));
}

#[test]
fn a_counterexample_in_misere_play_has_the_options_of_the_rules() {
    let game = Game::parse("misere; require n != 0; n -> n - 1 if n > 1; n -> [] if n == 5").unwrap();
    let Ok(crate::Check::Fails(wrong)) = game.check("n % 2 * (n != 5)", &Budget::new()) else { panic!() };
    assert_eq!(wrong.options, [(vec!["4".to_owned()], 0.into()), (vec![], 1.into())]);
}

#[test]
fn periods_along_each_number_and_independent_numbers_are_proved() {
    let slow_nim = "require c <= 2; (a, b, c) -> (a - k, b, c), (a, b - k, c), (a, b, c - k) for k in 1..13";
    for (game, reason) in [
        (Game::parse(slow_nim).unwrap(), "independent"),
        (Game::parse(slow_nim).unwrap().misere(), "periods"),
    ] {
        let pattern = game.pattern(&Budget::new()).unwrap();
        assert!(pattern.status.is_certain() && pattern.reason.contains(reason), "{pattern:?}");
        let (table, meter) = (game.table([45, 45, 2], &Budget::new()).unwrap(), Budget::new().start());
        let mut claim = grundy_core::Claim::new(&pattern.law, &[]);
        assert!(table.iter().all(|(position, value)| claim.value(&position, &meter).unwrap() == value.0));
    }
}
