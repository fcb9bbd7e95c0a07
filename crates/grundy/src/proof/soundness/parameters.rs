//! Laws for every value of a parameter, put to games that change late and changed in one place themselves.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use super::Truth;
use super::random_games::{HEAP_TWISTS, SIDES, spell};
use crate::proof::{Decision, Proof, decide};
use grundy_core::{Argument, Formula, Int, Law, MILLISECOND, Rules, Scope};
use grundy_kernels::testing::meter;

/// Games in k, with their values.
const GAMES: &[(&str, &str)] = &[
    (
        "require k >= 3; take 1, 2, k",
        "if k % 3 != 0 then n % 3 else if n % (k + 1) == k then 3 else n % (k + 1) % 3",
    ),
    (
        "require k >= 2; take 1, k",
        "if k % 2 == 1 then n % 2 else if n % (k + 1) == k then 2 else n % (k + 1) % 2",
    ),
    ("require k >= 1; take 1.. except {k}", "n / (2 * k) * k + n % k"),
    ("require k >= 1; take 1..k", "n % (k + 1)"),
    ("require k >= 1; take k", "n / k % 2"),
    ("require k >= 1; take k..3 * k", "n % (4 * k) / k"),
    ("require k >= 1; take 1..k if n > 2 * k", "if n < 2 * k then 0 else (n - 2 * k) % (k + 1)"),
    ("require k >= 1; take k..", "n / k"),
    (
        "require k >= 2; take 1, k, k + 1",
        "if k % 2 == 0 then n % (2 * k) % 2 + 2 * (n % (2 * k) >= k) else n % (2 * k + 1) % 2 + 2 * (n % (2 * k + 1) > k)",
    ),
];
/// `#` is a small number, and `@` one that the heap reaches only after some periods, or never in a table.
const TWISTS: &[&str] = &[
    "take # if k == 1#",
    "take # if k == @",
    "take # if n == # * k + #",
    "take # if n == 1# * k",
    "take # if n > 2# * k",
    "take # * k + #",
    "take 1# * k",
    "take n - # if n > 1# * k",
    "take # if n % 1# == 0 and n > # * k",
    "n -> [] if n == 1# * k + #",
    "n -> n + # if n == 1# * k",
    "require n != 1# * k + #",
    "require n < 2# * k",
    "take 1 / (n != 1# * k)",
    "take # if k % # == 0",
];
/// The values of k at which a proof is tried. The heaps go to some tens of times that.
const TRIED: [i64; 10] = [1, 2, 3, 4, 5, 6, 12, 13, 14, 15];

/// The formula with one digit, or one operator, changed.
fn mutated(formula: &str, rng: &mut Rng) -> String {
    let places = formula.char_indices().filter(|(_, c)| c.is_ascii_digit() || "+-%/k".contains(*c));
    let (place, old) = rng.choice(Vec::from_iter(places)).unwrap();
    let new = match old {
        'k' => rng
            .choice(["(k + 1)", "min(k, 14)", "(k + (k == 13))", "(k + (n > 20 * k))", "(k + (n == 99))"])
            .unwrap()
            .to_owned(),
        '+' | '-' | '%' | '/' => rng.choice(["+", "-", "%", "/", "*"]).unwrap().to_owned(),
        _ => rng.u8(..7).to_string(),
    };
    format!("{}{new}{}", &formula[..place], &formula[place + 1..])
}

/// Proved, refuted and undecided.
fn run(trials: usize, seed: u64) -> [usize; 3] {
    let (mut rng, mut counts, mut seen) = (Rng::with_seed(seed), [0; 3], HashSet::new());
    while seen.len() < trials {
        let (text, formula) = *rng.choice(GAMES).unwrap();
        let twist = |forms, rng: &mut Rng| format!("param k; {text}; {}", spell(rng, forms, SIDES[0]));
        let (text, formula) = match rng.u8(..4) {
            0 => (format!("param k; {text}"), mutated(formula, &mut rng)),
            1 => (twist(HEAP_TWISTS, &mut rng), formula.to_owned()),
            _ => (twist(TWISTS, &mut rng), formula.to_owned()),
        };
        if !seen.insert((text.clone(), formula.clone())) {
            continue;
        }
        let (meter, general) = (meter(), Rules::parse(&text).unwrap());
        let formula = Formula::parse(&formula, &general).unwrap();
        let law = if rng.u8(..5) == 0 { Law::outcomes(formula) } else { Law::values(formula) };
        let decision =
            decide(&general.bind(&[None], &meter), &law, &[], &meter.slice(300 * MILLISECOND)).unwrap();
        let at = |arguments: &[Option<Argument>]| {
            (
                Truth::of(&Arc::new(general.bind(arguments, &meter)), SIDES[0].1),
                law.bind(&general, arguments, &meter),
            )
        };
        match &decision {
            Decision::Proved(proof) => {
                let written =
                    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
                let far = Vec::from_iter(written.filter(|&number: &i64| number > 15).map(Int::from));
                for k in TRIED.map(Int::from).into_iter().chain(far.clone()) {
                    let arguments = [Some(Argument::Integer(k.clone()))];
                    if Scope::new(&[], &arguments, &meter).all_hold(proof.conditions()).unwrap() {
                        let (truth, law) = at(&arguments);
                        assert_eq!(
                            truth.contradicts(&Proof::new(law.clone(), String::new(), Vec::new()), &far),
                            None,
                            "{text}, k = {k}: {law:?}"
                        );
                    }
                }
                counts[0] += 1;
            }
            Decision::Refuted(failure) => {
                let (truth, law) = at(&failure.arguments);
                assert_eq!(truth.objection(&law, &decision, &[]), None, "{text}: {law:?}");
                counts[1] += 1;
            }
            Decision::Undecided(_) => counts[2] += 1,
        }
    }
    counts
}

#[test]
fn the_laws_of_the_unchanged_games_are_proved() {
    for (text, formula) in GAMES {
        let rules = Rules::parse(&format!("param k; {text}")).unwrap();
        let law = Law::values(Formula::parse(formula, &rules).unwrap());
        let decision = decide(&rules.bind(&[None], &meter()), &law, &[], &meter()).unwrap();
        assert!(
            matches!(&decision, Decision::Proved(proof) if proof.conditions().is_empty()),
            "{text}: {decision:?}"
        );
    }
}

#[test]
fn no_changed_game_or_law_gets_a_false_proof() {
    let counts = run(60, 1);
    assert!(counts[0] > 3 && counts[1] > 3, "{counts:?}");
}

#[test]
#[ignore = "takes minutes; docs/performance.md has the command"]
fn long_run() {
    println!("parameters: proved, refuted and undecided: {:?}", run(5000, 2));
}
