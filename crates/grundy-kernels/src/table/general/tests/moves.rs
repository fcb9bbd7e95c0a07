//! The options that a search is given, against the definition. The rules are those that the tables are tested on.

use std::collections::BTreeSet;

use super::writer::Writer;
use crate::search::RuleSearch;
use crate::testing::{meter, naive, try_rules};
use grundy_compiler::{Moves, Recall, Recalled, Search, Tier};
use grundy_core::{GO_ON, Int, MILLISECOND, Mover, Position, Result};

/// Each part of an option, and whether its copies are odd.
type Parts = Vec<(Vec<Int>, bool)>;

#[test]
fn listed_options_are_those_of_the_definition() {
    let (mut listed, mut doubted, mut recalled) = (0, 0, 0);
    for seed in 0..400 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let arity = rng.usize(1..4);
        let text = Writer::new(rng).game(arity);
        let Ok(rules) = try_rules(&text) else { continue };
        let tiers = [Tier::Interpreted, Tier::Compiled].map(Moves::new);
        let mut recalls = [Tier::Interpreted, Tier::Compiled].map(Recall::new);
        for _ in 0..16 {
            let bits = rng.choice([3, 3, 5, 8, 20, 63 / arity as u32]).unwrap().min(if seed % 2 == 0 {
                4
            } else {
                63
            });
            let words: Vec<i64> = (0..arity).map(|_| rng.i64(0..=i64::MAX >> (63 - bits))).collect();
            let (position, trial) =
                (Position::from_iter(words.iter().copied()), meter().slice(MILLISECOND / 2));
            let (mover, mut expected) = (Mover::new(&rules, &trial), BTreeSet::new());
            if !mover.is_legal(&position).unwrap_or(false) {
                continue;
            }
            let walk = mover.for_each(&position, &mut |parts| {
                let part = |part: &grundy_core::Part| (part.position.to_vec(), part.copies.is_odd());
                expected.insert(sorted(parts.iter().map(part).collect()));
                Ok(GO_ON)
            });
            if walk.as_ref().is_err_and(|error| error.is_inconclusive()) {
                continue;
            }
            for recall in &mut recalls {
                if let Recalled::Value(found) = recall
                    .value(&rules, &words, &mut MadeUp(walk.is_ok().then_some(&expected)), &meter())
                    .unwrap()
                {
                    let odd = |parts: &Parts| {
                        parts.iter().filter(|part| part.1).fold(0, |sum, part| sum ^ made_up(&part.0))
                    };
                    let values: BTreeSet<u32> = expected.iter().map(odd).collect();
                    assert!(
                        walk.is_ok() && Some(found) == (0..).find(|value| !values.contains(value)),
                        "{text} at {position}"
                    );
                    recalled += 1;
                }
            }
            for moves in &tiers {
                let mut found = BTreeSet::new();
                let flow = moves.for_each(&rules, &words, &meter(), &mut |numbers| {
                    let part = |part: &[i64]| {
                        (part[..arity].iter().map(|&x| Int::from(x)).collect(), part[arity] == 1)
                    };
                    found.insert(sorted(numbers.chunks(arity + 1).map(part).collect()));
                    Ok(GO_ON)
                });
                match (flow.unwrap(), &walk) {
                    (Some(_), Ok(_)) => assert_eq!(found, expected, "{text} at {position}"),
                    (Some(_), Err(error)) => panic!("{text} at {position} has no error, for {error}"),
                    (None, Ok(_)) => doubted += 1,
                    (None, Err(_)) => continue,
                }
                listed += 1;
            }
        }
    }
    assert!(
        listed > 2000 && doubted < listed / 8 && recalled > listed * 3 / 4,
        "{doubted} of {listed} were doubted"
    );
}

/// Values on both sides of what a word of marks, and a byte of the box, can hold.
fn made_up(position: &[Int]) -> u32 {
    let hash = position
        .iter()
        .fold(7u64, |hash, number| (hash ^ number.to_u64().unwrap()).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    [0, 0, 1, 1, 2, 3, 63, 64, 254, 255, 256, 70_000][(hash >> 40) as usize % 12]
}

/// A search that knows every value already. It may be asked only for the parts of these options.
struct MadeUp<'m>(Option<&'m BTreeSet<Parts>>);

impl Search for MadeUp<'_> {
    fn get(&mut self, position: &[i64]) -> Result<Option<u32>> {
        let position = Position::from_iter(position.iter().copied());
        let is_part =
            |options: &BTreeSet<Parts>| options.iter().flatten().any(|part| part.0[..] == position[..]);
        assert!(self.0.is_none_or(is_part), "{position} is in no legal option");
        Ok(Some(made_up(&position)))
    }

    fn set(&mut self, position: &[i64], _: u32) -> Result<()> {
        panic!("{position:?} was known")
    }

    fn need(&mut self, position: &[i64]) -> Result<()> {
        panic!("{position:?} was known")
    }
}

/// The recursion, its box as it grows, large values, and play that is too deep for it.
#[test]
fn searches_find_the_values_of_the_tables() {
    let games: &[(&str, &[usize])] = &[
        ("take 1..n", &[300]),
        // The options that would hold the position itself have an illegal part.
        ("n -> [a] * k + [n - k * a - 1] for a in 1..n for k in 1..3", &[60]),
        ("take 1, 3, 4; n -> [n / 2, n / 3] if n % 50 == 7", &[9000]),
        ("(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)", &[70, 90]),
        (
            "(a, b, c) -> [(a - 1, b, k), (a / 2, b - 1, c)] for k in 0..c if a > 0; (a, b, c) -> (a, b, c - 2)",
            &[14, 9, 20],
        ),
    ];
    for (text, corner) in games {
        let (rules, meter) = (try_rules(text).unwrap(), meter());
        let (mut search, grid) = (RuleSearch::new(rules.clone(), &meter).unwrap(), super::grid(corner).0);
        let expected = naive(&rules, corner);
        for cell in [expected.len() / 9, expected.len() / 2].into_iter().chain((0..expected.len()).rev()) {
            assert_eq!(
                search.value(&grid.position(cell), &meter).unwrap(),
                expected[cell],
                "{text} at {cell}"
            );
        }
    }
}

fn sorted(mut parts: Parts) -> Parts {
    parts.sort();
    parts
}
