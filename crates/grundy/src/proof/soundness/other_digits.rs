//! Laws in other digits, put to games that change late and changed in one place themselves.

use std::collections::HashSet;

use fastrand::Rng;

use super::Truth;
use super::random_games::{HEAP_TWISTS, PAIR_TWISTS, SIDES, spell};
use crate::discover::Rounds;
use crate::pattern::Aim;
use crate::proof::{Decision, decide};
use grundy_core::law::{Automaton, Form};
use grundy_core::{Claim, Formula, Int, Law, MILLISECOND, Position};
use grundy_kernels::testing::{meter, rules};

const WYTHOFF: &str = "(n, m) -> (n - k, m), (n, m - k), (n - k, m - k) for k in 1..max(n, m)";

/// Each game with its condition for a win, or with none if its automaton is to be learnt.
const GAMES: &[(&str, Option<&str>)] = &[
    (WYTHOFF, Some("min(n, m) != (abs(n - m) + isqrt(5 * (n - m) ** 2)) / 2")),
    ("(n, m) -> (n - k, 2 * k) for k in 1..min(n, m)", None),
    ("take 1, 2; n -> n / 3 if n > 0 and n % 3 == 0", None),
    (WYTHOFF, None),
    ("take 1; n -> n / 5 if n > 0", None),
    ("take powers(3)", Some("n % 2")),
    (
        "(n, m) -> (n - k, m), (n, m - k) for k in 1..max(n, m); (n, m) -> (n - k, m - l) for k in 1..n for l in max(1, k - 1)..k + 1",
        Some("(n - m) % 2 != 0 or min(n, m) != isqrt(2 * ((n - m) / 2) ** 2)"),
    ),
    (
        "(n, m) -> (n - k, m), (n, m - k) for k in 1..max(n, m); (n, m) -> (n - k, m - l) for k in 1..n for l in k..k + 1",
        None,
    ),
];

fn law_of(text: &str, condition: Option<&str>) -> Law {
    let (rules, meter) = (rules(text), meter());
    let aim = if rules.arity() == 1 { Aim::Values } else { Aim::Outcomes };
    let learnt = || {
        Rounds::new(rules.clone(), Vec::new(), &meter)
            .automaton(aim, false, &meter)
            .unwrap()
            .expect(text)
            .law()
            .clone()
    };
    condition.map_or_else(learnt, |condition| Law::outcomes(Formula::parse(condition, &rules).unwrap()))
}

fn mutated(law: &Automaton, rng: &mut Rng) -> Option<Law> {
    let (mut next, mut outputs) = (law.next().to_vec(), law.outputs().to_vec());
    let (cell, state) = (rng.usize(..next.len()), rng.usize(..outputs.len()));
    if rng.u8(..4) == 0 {
        outputs[state] ^= 1
    } else {
        next[cell] = state as u32
    }
    Automaton::new(law.numeration(), law.arity(), law.is_outcome(), &next, &outputs).map(Law::from)
}

/// A position of up to 19 digits. Half of those of pairs lose, if one near a ray of the law does.
fn far_position(law: &Law, arity: usize, rng: &mut Rng) -> Position {
    let (first, meter) = (rng.i64(1000..1 << 60) >> rng.u8(..50), meter());
    let near = |shift: i64| match law.automaton().map(Automaton::numeration) {
        Some(system) => {
            system.value(system.digits(&[first.into()], &meter).unwrap()[0].iter().copied().chain([0]))
                + shift
        }
        None => Int::from((first as f64 * 1.618_033_988_749_895) as i64 + shift),
    };
    let mut positions =
        (-2..3).map(|shift| [first.into(), near(shift)].into_iter().take(arity).collect::<Position>());
    let loser =
        positions.clone().find(|position| Claim::new(law, &[]).value(position, &meter).unwrap().is_zero());
    loser.filter(|_| rng.bool()).or(positions.next()).unwrap()
}

#[derive(Debug, Default)]
struct Counts {
    proved: usize,
    refuted: usize,
    /// Those that have one more move at a position beyond every table.
    refuted_far: usize,
    undecided: usize,
}

fn run(games: &[(&str, Option<&str>)], trials: usize, seed: u64) -> Counts {
    let laws = Vec::from_iter(games.iter().map(|&(text, condition)| law_of(text, condition)));
    let (mut rng, mut counts, mut seen) = (Rng::with_seed(seed), Counts::default(), HashSet::new());
    while seen.len() < trials {
        let index = rng.usize(..games.len());
        let (mut text, mut law, mut far) = (games[index].0.to_owned(), laws[index].clone(), None);
        let arity = rules(&text).arity();
        match (rng.u8(..3), law.automaton()) {
            (0, Some(automaton)) => law = mutated(automaton, &mut rng).unwrap_or(law.clone()),
            (1, _) => {
                text +=
                    &format!("; {}", spell(&mut rng, [HEAP_TWISTS, PAIR_TWISTS][arity - 1], SIDES[arity - 1]))
            }
            _ => {
                let at = far.insert(far_position(&law, arity, &mut rng));
                text += &match &at[..] {
                    [n] => format!("; n -> [] if n == {n}"),
                    pair => format!("; (n, m) -> [] if n == {} and m == {}", pair[0], pair[1]),
                };
            }
        }
        if !seen.insert(format!("{text} {law:?}")) {
            continue;
        }
        let (game, meter) = (rules(&text), meter());
        let decision = decide(&game, &law, &[], &meter.slice(300 * MILLISECOND)).unwrap();
        // A move to nothing changes the value of a losing position, and of no other.
        let spoilt = far.as_ref().filter(|at| Claim::new(&law, &[]).value(at, &meter).unwrap().is_zero());
        match &decision {
            Decision::Proved(_) => {
                assert_eq!(spoilt, None, "{text}");
                counts.proved += 1;
            }
            Decision::Refuted(failure) => {
                assert!(far.is_none() || spoilt == Some(&failure.position), "{text}: {failure:?}");
                counts.refuted += 1;
                counts.refuted_far += usize::from(far.is_some());
            }
            Decision::Undecided(_) => counts.undecided += 1,
        }
        if far.is_none() && !matches!(decision, Decision::Undecided(_)) {
            assert_eq!(
                Truth::of(&game, SIDES[arity - 1].1).objection(&law, &decision, &[]),
                None,
                "{text}: {law:?}"
            );
        }
    }
    counts
}

#[test]
fn no_changed_game_or_law_gets_a_false_proof() {
    let counts = run(&GAMES[..3], 60, 1);
    assert!(counts.proved > 8 && counts.refuted_far > 3 && counts.refuted > 15, "{counts:?}");
}

#[test]
#[ignore = "takes minutes; docs/performance.md has the command"]
fn long_run() {
    println!("other digits: {:?}", run(GAMES, 5000, 2));
}
