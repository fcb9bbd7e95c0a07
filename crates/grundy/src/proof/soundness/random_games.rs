//! Random games that change late, and laws fitted to tables too short to show it.

use std::sync::Arc;

use fastrand::Rng;

use super::Truth;
use crate::Pattern;
use crate::proof::{Axis, Decision, Proof, Summands, by_periods, by_shape, by_table_within, compare, decide};
use grundy_core::{Formula, Int, Law, MILLISECOND, Period, Rules};
use grundy_kernels::table::{Dense, Grid};
use grundy_kernels::testing::{meter, rules};

/// The side of the table that laws are fitted to, and of the one that judges them, by arity.
pub(super) const SIDES: [(usize, usize); 2] = [(48, 400), (9, 40)];
const FAR: i64 = 1_000_000_000_000;

/// In a form, `#` is a small number, `@` a late one, and `?` a condition that is rare, or late, or an error.
const HEAP_MOVES: &[&str] = &[
    "take #",
    "take #",
    "take 1, #",
    "take #, #",
    "take 1..#",
    "take 1..n",
    "take #..",
    "take #.. step #",
    "take 1.. except {#, #}",
    "take powers(2)",
    "take powers(4)",
    "take powers(#)",
    "take 1..n/2",
    "take 1 + n % #",
    "take # if n % # != 0",
    "take k for k in 1..n if k % # == 1",
    "take k for k in 1..# if popcount(n) % 2 == 0",
    "take n & -n if n > 0",
    "n -> n / 2 if n > 0",
    "n -> n % # if n > 6",
    "n -> [] if n > #",
    "n -> [a, n - a] for a in 1..n-1",
    "n -> [a, n - # - a] for a in 0..min(n, #)",
    "n -> [n - 1] * #",
    "n -> [n / 2] * (n % #) if n > 0",
    "n -> [i for i in n-#..n-1]",
    "octal 0.#",
    "octal 0.##",
];
pub(super) const HEAP_TWISTS: &[&str] = &[
    "take # if ?",
    "take # if ?",
    "take 1 if not (?)",
    "take @",
    "take @.. step #",
    "take # - 1 if ?",
    "n -> # if ?",
    "n -> n + # if ?",
    "n -> n if ?",
    "n -> [#, n - #] if ?",
    "n -> [n - #] + [n] * (2 * (?))",
    "n -> [n - 1] * (1 - 2 * (?))",
    "n -> [n - 1] + [n - @ - 9] * 2",
    "n -> n - 1 - # * (?)",
    "require not (?)",
    "require n >= #",
];
const PAIR_MOVES: &[&str] = &[
    "(n, m) -> (n - #, m)",
    "(n, m) -> (n, m - #)",
    "(n, m) -> (n - 1, m), (n, m - 1)",
    "(n, m) -> (n - 1, m - 1)",
    "(n, m) -> (n - 1, m + #)",
    "(n, m) -> (n - 2, m + 1), (n + 1, m - 2)",
    "(n, m) -> (n - k, m), (n, m - k) for k in 1..max(n, m)",
    "(n, m) -> (n - k, m), (n, m - k) for k in 1..#",
    "(n, m) -> (m, n - 1)",
];
pub(super) const PAIR_TWISTS: &[&str] = &[
    "(n, m) -> (n - #, m) if ?",
    "(n, m) -> (n - 1, m - 1) if ? and m > #",
    "(n, m) -> (n + 1, m - 1) if ?",
    "(n, m) -> (m, n) if ?",
    "(n, m) -> [(n - 1, m), (0, #)] if ?",
    "require not (?)",
    "require m <= #",
];
const CONDITIONS: &[&str] = &[
    "n == @",
    "n == @",
    "n > @",
    "n >= @ and n % # == 0",
    "n in {@, @}",
    "n in @..@ step #",
    "n % 97 == 9#",
    "n & 240 == 240",
    "popcount(n) > 6",
    "n > 0 and ctz(n) > 5",
    "abs(n - @) < #",
    "n * n == @ * @",
    "0 / (n != @) == 1",
    "[0, 0][n >= @] + [0][n == @] == 1",
];

pub(super) fn spell(rng: &mut Rng, forms: &[&str], (short, long): (usize, usize)) -> String {
    let form = rng.choice(forms).unwrap();
    let piece = |c| match c {
        '#' => rng.u8(1..8).to_string(),
        '@' if rng.u8(..5) == 0 => (FAR + rng.i64(0..4)).to_string(),
        '@' => rng.usize(short..long * 3 / 4).to_string(),
        '?' => spell(rng, CONDITIONS, (short, long)),
        _ => c.to_string(),
    };
    form.chars().map(piece).collect()
}

fn random_game(rng: &mut Rng) -> String {
    let (moves, twists, sides) = if rng.u8(..5) == 0 {
        (PAIR_MOVES, PAIR_TWISTS, SIDES[1])
    } else {
        (HEAP_MOVES, HEAP_TWISTS, SIDES[0])
    };
    let mut statements: Vec<String> = (0..rng.usize(1..3)).map(|_| spell(rng, moves, sides)).collect();
    statements.extend((0..rng.usize(0..4).div_ceil(2)).map(|_| spell(rng, twists, sides)));
    statements.join("; ")
}

/// The simplest period that the end of the short table shows, or else a wild guess.
fn fit_heaps(short: &Truth) -> Law {
    let mut g = vec![0; SIDES[0].0];
    short.values.iter().for_each(|(position, value)| g[position[0].to_usize().unwrap()] = *value);
    let step = |n: usize| i64::from(g[n + 1]) - i64::from(g[n]);
    let fits = grundy_core::law::repeats(g.len() - 1, step).filter(|&(p, start)| g[start + p] >= g[start]);
    match fits.min_by_key(|&(p, start)| start + 2 * p) {
        Some((p, start)) => Law::from(Period::least(|n| g[n], start, p, g[start + p] - g[start])),
        None => Law::from(Period::least(|_| 0, 0, 1, 0)),
    }
}

/// The formula of a few kinds that is right for longest.
fn fit_pairs(short: &Truth, rng: &mut Rng) -> Law {
    let mut texts = vec!["n xor m".to_owned(), "min(n, m) % 2".to_owned()];
    for (p, q) in (1..8).flat_map(|p| (1..8).map(move |q| (p, q))) {
        let value = |cell: usize| {
            let found = short.values.iter().find(|(position, _)| *position == [cell / q, cell % q].into());
            found.map_or(0, |(_, value)| *value).to_string()
        };
        let cells: Vec<String> = (0..p * q).map(value).collect();
        texts.push(format!("[{}][n % {p} * {q} + m % {q}]", cells.join(", ")));
        texts.push(format!("n / {p} % 2 xor m / {q} % 2"));
    }
    let is_outcome = rng.u8(..3) == 0;
    let law = |text: &String| {
        let formula = Formula::parse(text, &short.rules).unwrap();
        if is_outcome { Law::outcomes(formula) } else { Law::values(formula) }
    };
    texts.iter().map(law).min_by_key(|law| short.first_miss(law).cloned().map(std::cmp::Reverse)).unwrap()
}

#[derive(Debug, Default)]
struct Counts {
    proved: usize,
    refuted: usize,
    /// Those that the short table did not refute itself.
    refuted_late: usize,
    undecided: usize,
    by_theorem: usize,
    false_claims: Vec<String>,
}

fn try_game(rules: &Arc<Rules>, rng: &mut Rng, counts: &mut Counts) {
    let (short, long) = SIDES[rules.arity() - 1];
    let (short, meter) = (Truth::of(rules, short), meter());
    let law = match (rules.arity(), rng.u8(..6)) {
        (1, 0) => Law::outcomes(fit_heaps(&short).formula().unwrap()),
        (1, _) => fit_heaps(&short),
        _ => fit_pairs(&short, rng),
    };
    let decision = decide(rules, &law, &[], &meter.slice(100 * MILLISECOND)).unwrap();
    let by_table = |rules: &Arc<Rules>| {
        by_table_within(&mut Dense::new(rules, Grid::default(), &meter).ok()?, 200, &meter).ok()?
    };
    // These are offered periods that may well be wrong, and any part that a theorem on its shape or its table proves.
    let axes = Vec::from_iter(
        (0..rules.arity())
            .map(|_| Axis { start: rng.usize(..8), period: rng.choice([0, 2, 4, 6, 12, 12]).unwrap() }),
    );
    let lattice = by_periods(rules, &axes, &meter.slice(100 * MILLISECOND)).ok().flatten();
    let sum = Summands::of(rules).and_then(|all| {
        all.prove(&mut |part| Ok(by_shape(part, &meter).or_else(|| by_table(part))), &meter).unwrap()
    });
    let theorems: Vec<_> =
        [by_shape(rules, &meter), by_table(rules), lattice, sum].into_iter().flatten().collect();
    counts.by_theorem += usize::from(!theorems.is_empty());
    let compared =
        theorems.first().map(|known| compare(rules, &law, known, &meter.slice(100 * MILLISECOND)).unwrap());
    let mut needs_long = !theorems.is_empty() || matches!(decision, Decision::Proved(_));
    match &decision {
        Decision::Proved(_) => counts.proved += 1,
        Decision::Undecided(_) => counts.undecided += 1,
        Decision::Refuted(failure) => {
            let within = |side: usize| failure.position.iter().all(|number| *number < side as i64);
            needs_long |= failure.is_earliest && within(long) && !within(SIDES[rules.arity() - 1].0);
            counts.refuted += 1;
            counts.refuted_late += usize::from(short.first_miss(&law).is_none());
        }
    }
    let (truth, far) = (if needs_long { Truth::of(rules, long) } else { short }, [Int::small(FAR)]);
    let objections = theorems.iter().map(|proof| truth.contradicts(proof, &far));
    let decisions = compared.iter().chain([&decision]).map(|decision| truth.objection(&law, decision, &far));
    for why in objections.chain(decisions).flatten() {
        counts.false_claims.push(format!(
            "{}: {:?}: {why}",
            rules.text,
            law.formula().map(|formula| formula.expr)
        ));
    }
}

fn run(games: usize, seed: u64) -> Counts {
    let (mut rng, mut counts, mut seen) =
        (Rng::with_seed(seed), Counts::default(), std::collections::HashSet::new());
    while seen.len() < games {
        let text = random_game(&mut rng);
        if seen.insert(text.clone()) {
            try_game(&rules(&text), &mut rng, &mut counts);
        }
    }
    counts
}

#[test]
fn no_random_game_gets_a_false_proof() {
    let counts = run(300, 1);
    assert!(counts.false_claims.is_empty(), "{counts:#?}");
    assert!(counts.proved > 40 && counts.refuted_late > 25 && counts.by_theorem > 20, "{counts:?}");
}

/// The whole way from rules to a printed formula, which is reworded after its proof.
fn printed_proofs(games: usize, seed: u64, work: u64) -> usize {
    let (mut rng, mut proved) = (Rng::with_seed(seed), 0);
    for text in (0..games).map(|_| random_game(&mut rng)) {
        let game = crate::Game::parse(&text).unwrap();
        let found =
            Pattern::of(&game, &meter().slice(work)).ok().filter(|pattern| pattern.status.is_certain());
        let (Some(pattern), parsed) = (found, game.rules) else { continue };
        let Some(formula) = pattern.formula.map(|formula| Formula::parse(&formula, &parsed).unwrap()) else {
            continue;
        };
        let law = if pattern.law.is_outcome() { Law::outcomes(formula) } else { Law::values(formula) };
        let truth = Truth::of(&rules(&text), SIDES[parsed.arity() - 1].1);
        assert_eq!(
            truth.contradicts(&Proof::new(law, pattern.reason, pattern.explanation), &[Int::small(FAR)]),
            None,
            "{text}"
        );
        proved += 1;
    }
    proved
}

/// Against the search of whole sums, which knows nothing of the game that stands for misère play.
fn misere_proofs(games: usize, seed: u64) -> usize {
    let (mut rng, mut proved, budget) = (Rng::with_seed(seed), 0, crate::Budget::new());
    for text in (0..games).map(|_| random_game(&mut rng)) {
        let game = crate::Game::parse(&text).unwrap().misere();
        let Ok(twin) = game.in_normal_play("", &meter()) else { continue };
        let side = SIDES[game.rules.arity() - 1].1 / 2;
        let truth = Truth::of(&Arc::new(twin.rules.bind(&[], &meter())), side);
        if let (None, Ok(table)) = (&truth.error, game.table(side as i64 - 1, &budget)) {
            assert!(
                truth
                    .values
                    .iter()
                    .all(|(position, value)| table.get(position.clone())
                        == Some(crate::Nimber((*value).into()))),
                "{text}"
            );
        }
        if let Ok(Pattern { status: crate::Status::Proved, law, .. }) =
            Pattern::of(&twin, &meter().slice(100 * MILLISECOND))
        {
            assert_eq!(
                truth.contradicts(&Proof::new(law, String::new(), Vec::new()), &[Int::small(FAR)]),
                None,
                "{text}"
            );
            proved += 1;
        }
    }
    proved
}

#[test]
fn a_law_of_misere_play_is_true() {
    assert!(misere_proofs(20, 5) > 3);
}

#[test]
#[ignore = "takes a minute"]
fn long_run_in_misere_play() {
    println!("{} proved", misere_proofs(400, 6));
}

#[test]
fn a_printed_proved_formula_is_true() {
    assert!(printed_proofs(8, 3, 200 * MILLISECOND) > 1);
}

#[test]
#[ignore = "takes minutes; docs/performance.md has the command"]
fn long_run() {
    let counts = run(10_000, 2);
    println!("{counts:#?}");
    assert!(counts.false_claims.is_empty());
}

#[test]
#[ignore = "takes a minute"]
fn long_run_of_printed_formulas() {
    assert!(printed_proofs(100, 4, 200 * MILLISECOND) > 30);
}
