//! Every method against solving each sum by itself.

use std::collections::HashMap;

use fastrand::Rng;

use super::counter::{Counter, Spectra};
use super::groups::Group;
use super::methods::{Job, SCHEDULE};
use super::tally::Tally;
use super::values::Values;
use crate::{Budget, Count, Counting, ErrorKind, Game, Int, Position, Status};
use grundy_core::lang::Family;
use grundy_core::{GO_ON, Mover, Part, Rules, Scope};
use grundy_kernels::search::RuleSearch;
use grundy_kernels::testing::meter;

const HEAP_GAMES: &[&str] = &[
    "take 1..n",
    "take 1, 3, 4",
    "take 2, 7, 8",
    "octal 0.77",
    "take squares",
    "require n >= 2; take 1, 2",
    "take 1, 3; n -> win if n == 5",
    "take 1; n -> n / 3 if n > 0",
    "require n >= 1; n -> n / 2 if n % 2 == 0; n -> 1 if n % 2 == 0",
];
/// `#` is a small number, and `@` a larger one. Each has a weight.
const HEAP_FAMILIES: &[(&str, &str)] = &[
    ("n for n in #..@", "3 * n - #"),
    ("n for n in -#..@@ step #", "n"),
    ("n for n in @..#", "1"),
    ("[a, b] for a in 0..@ for b in #..@", "a - 2 * (b + #)"),
    ("[a, b, #] for a in 0..# for b in 0..#", "a * b"),
    ("[a, b, c] for a in #..12 for b in a..12 for c in b..12", "a + b + c"),
    ("[a, b, c] for a in 0..9 for b in a+1..10 for c in b+1..11", "a * a + b * b + c * c"),
    ("[a, b] for a in 1..@ for b in 1..a", "a + #"),
    ("[a, b, c] for a in 0..9 for b in #..a-1 for c in 3..b-1", "a + b + c"),
    ("[a, b] for a in 1..#+5 for b in a+1..9", "a + b"),
    ("[a] + [b if b > #] for a in 1..9 for b in a..9", "a + b"),
    ("[a, 9 / b] for a in 1..3 if a > 3 for b in 0..3", "6 / b"),
    ("[a, b] for a in 1..15 for b in 1..15 if a != b", "a + b"),
    ("[2 * a, 2 * b] + [c] * # for a in 1..9 for b in 1..a-1 for c in 0..#", "a + b + c"),
    ("[n, 2 * n + #] for n in 0..@ if n % # != 1", "min(n, 9) + n % 3"),
    ("[a, m] for a in 0..@ let m = a / # - 1", "m"),
    ("n, [n, n + #] for n in 0..@", "n"),
    ("[i for i in a..a+#] for a in 0..@", "a"),
];
const PAIR_GAMES: &[&str] = &[
    "(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)",
    "(a, b) -> (a - k, b - 2 * k), (a - 3 * k, b - k), (a, b - 2 * k) for k in 1..max(a, b)",
    "(a, b) -> (a - 2 * k, b), (a - k, b - k) for k in 1..a",
    "(a, b) -> (a - k, b), (a, b - k) for k in {2, 3}",
];
const PAIR_FAMILIES: &[(&str, &str)] = &[
    ("(a, b) for a in 0..@ for b in #..@@", "a + 2 * b"),
    ("(b, a) for a in 1..@ for b in a..2*@-a if (a + b) % # != 0", "a"),
];

fn spell(form: &str, rng: &mut Rng) -> String {
    let piece = |c| match c {
        '#' => rng.u8(1..6).to_string(),
        '@' => rng.u8(8..25).to_string(),
        '~' => rng.u8(60..150).to_string(),
        _ => c.to_string(),
    };
    form.replace("@@", "~").chars().map(piece).collect()
}

/// The value of each member, or `None` if it wins at once, and its weight.
fn members(game: &Game, family: &Family) -> Vec<(Option<u32>, i64)> {
    let (meter, mut members) = (meter(), Vec::new());
    let rules = game.bound(&meter).unwrap();
    let (with_hot, mut search) = (rules.with_hot(), RuleSearch::new(rules.clone(), &meter).unwrap());
    for rule in &family.rules {
        let mut turn = |scope: &Scope| {
            let mut parts = Vec::new();
            scope.parts(&rule.parts, &mut |part| {
                parts.push(part);
                Ok(())
            })?;
            if Mover::new(&with_hot, &meter).all_legal(&parts)? {
                let is_cold = Mover::new(&rules, &meter).all_legal(&parts)?;
                let counted = parts.iter().filter(|part| part.copies.is_odd());
                let value = is_cold.then(|| {
                    counted.fold(0, |sum, part| sum ^ search.value(&part.position, &meter).unwrap())
                });
                members.push((value, scope.value(&family.weight.as_ref().unwrap().expr)?.to_i64().unwrap()));
            }
            Ok(GO_ON)
        };
        let _ = Scope::new(&[], &[], &meter).turns(&rule.clauses, &mut turn).unwrap();
    }
    members
}

fn cases(rng: &mut Rng) -> impl Iterator<Item = (Game, Vec<(String, String)>)> {
    [(HEAP_GAMES, HEAP_FAMILIES), (PAIR_GAMES, PAIR_FAMILIES)].into_iter().flat_map(
        move |(games, families)| {
            let of = |game: &&str| {
                let spelt = families.iter().map(|(family, weight)| (spell(family, rng), spell(weight, rng)));
                (Game::parse(game).unwrap(), spelt.collect())
            };
            Vec::from_iter(games.iter().map(of))
        },
    )
}

#[test]
fn counts_are_those_of_solving_every_sum() {
    let mut rng = Rng::with_seed(1);
    for (game, families) in Vec::from_iter(cases(&mut rng)) {
        for (text, weight) in families {
            let members = members(&game, &Family::parse(&text, Some(&weight), &game.rules).unwrap());
            let times = rng.usize(
                0..if members.len() < 50 {
                    4
                } else if members.len() < 700 {
                    3
                } else {
                    2
                },
            );
            let sums = (0..times).fold(vec![(Some(0), 0)], |sums, _| {
                let longer = |&(value, sum): &(Option<u32>, i64)| {
                    members
                        .iter()
                        .map(move |(own, weight)| (value.zip(*own).map(|(a, b)| a ^ b), sum + weight))
                };
                sums.iter().flat_map(longer).collect()
            });
            let modulus = rng.choice([None, None, Some(1), Some(12), Some(i64::MAX)]).unwrap();
            let expected = [true, false].map(|loses| {
                let own = sums.iter().filter(|(value, _)| (*value == Some(0)) == loses);
                [own.clone().count() as i64, own.map(|(_, sum)| sum).sum()]
                    .map(|x| Int::from(modulus.map_or(x, |m| x.rem_euclid(m))))
            });
            let counting =
                modulus.iter().fold(Counting::new(&text).sum(&weight).times(times), |own, &m| own.modulo(m));
            let Count { losing, winning, losing_sum, winning_sum, .. } =
                game.count(&counting, &Budget::new()).unwrap();
            assert_eq!(
                [[losing, losing_sum.unwrap()], [winning, winning_sum.unwrap()]],
                expected,
                "{}: {counting:?}",
                game.text()
            );
        }
    }
}

/// Who wins each of some sums in misère play, by playing them out.
fn wins_misere(rules: &Rules, sum: Vec<Position>, known: &mut HashMap<Vec<Position>, bool>) -> bool {
    if let Some(&wins) = known.get(&sum) {
        return wins;
    }
    let mut options = Vec::new();
    for (at, position) in sum.iter().enumerate() {
        let walk = Mover::new(rules, &meter()).for_each(position, &mut |parts| {
            let mut left = [&sum[..at], &sum[at + 1..], &spread(parts)].concat();
            left.sort();
            options.push(left);
            Ok(GO_ON)
        });
        assert_eq!(walk.unwrap(), GO_ON);
    }
    let wins = options.is_empty() || options.into_iter().any(|left| !wins_misere(rules, left, known));
    *known.entry(sum).or_insert(wins)
}

fn spread(parts: &[Part]) -> Vec<Position> {
    parts.iter().flat_map(|part| vec![part.position.clone(); part.copies.to_usize().unwrap()]).collect()
}

#[test]
fn misere_counts_are_those_of_playing_out_every_sum() {
    let heaps = [
        ("n for n in 0..7", "n", 2),
        ("[a, b, c] for a in 0..6 for b in a..6 for c in b..6", "a + b + c", 1),
        ("[a, b] for a in 1..7 for b in 1..7 if a != b", "a + b", 1),
        ("[n, 2 * n + 1, 1] for n in 0..6 step 2", "3 * n - 1", 1),
        ("[a] * b + [7 - a] for a in 0..4 for b in 0..2", "a * b", 1),
    ];
    let games = [
        "take 1..n",
        "take 1, 3, 4",
        "octal 0.77",
        "octal 0.123",
        "require n != 2; n -> [a, n - a - 1] for a in 0..n-1",
    ];
    let pairs = [(PAIR_GAMES[0], ("(a, b) for a in 0..3 for b in a..3", "a", 2))];
    for (text, (family, weight, times)) in
        games.iter().flat_map(|&game| heaps.map(|own| (game, own))).chain(pairs)
    {
        let (game, meter, mut known) = (Game::parse(text).unwrap().misere(), meter(), HashMap::new());
        let (parsed, rules) =
            (Family::parse(family, Some(weight), &game.rules).unwrap(), game.bound(&meter).unwrap());
        let (group, mut members) =
            (Group { rule: parsed.rules[0].clone(), weight: parsed.weight.unwrap().expr }, Vec::new());
        let visit = &mut |parts: &[Part], weight| {
            members.push((spread(parts), weight));
            Ok(())
        };
        let (scope, mover) = (Scope::new(&[], &[], &meter), Mover::new(&rules, &meter));
        super::listing::each_member(&group, scope, (&mover, &["".into(), "".into()]), visit).unwrap();
        let sums = (0..times).fold(vec![(Vec::new(), Int::ZERO)], |sums: Vec<(Vec<Position>, Int)>, _| {
            let longer = |(sum, total): (Vec<_>, Int)| {
                members.iter().map(move |(own, weight)| ([&sum[..], own].concat(), &total + weight))
            };
            sums.into_iter().flat_map(longer).collect()
        });
        let lost =
            Vec::from_iter(sums.iter().filter(|(sum, _)| !wins_misere(&rules, sum.clone(), &mut known)));
        let count = game.count(&Counting::new(family).sum(weight).times(times), &Budget::new()).unwrap();
        let expected = [
            lost.len().into(),
            (sums.len() - lost.len()).into(),
            lost.iter().fold(Int::ZERO, |sum, own| sum + &own.1),
        ];
        assert_eq!([count.losing, count.winning, count.losing_sum.unwrap()], expected, "{text}: {family}");
    }
}

#[test]
fn large_misere_counts_agree_with_listing_and_with_the_rule_for_nim() {
    let count = |game: &str, counting: Counting| {
        Game::named(game).unwrap().misere().count(&counting, &Budget::new()).unwrap()
    };
    // A guard that always holds makes it list the members.
    let [periodic, listed] = ["", " if n >= 0"].map(|guard| {
        let own = count(
            "kayles",
            Counting::new(&format!("[n] * 2 + [3 * n - 20] for n in 2..900 step 5{guard}")).sum("n").times(7),
        );
        assert_eq!(own.methods[0].contains("period"), guard.is_empty());
        (own.losing, own.losing_sum)
    });
    assert_eq!(periodic, listed);
    // Of the triples of xor 0, four have only heaps of 0 and 1, and so have four of xor 1.
    let nim =
        count("nim", Counting::new("[a, b, c] for a in 0..2**40-1 for b in 0..2**40-1 for c in 0..2**40-1"));
    assert_eq!((nim.losing, nim.status), (Int::small(2).pow(80), Status::Proved));
    let pairs = count("nim", Counting::new("[n, n] + [1] * n for n in 0..1e15").sum("n"));
    assert_eq!(pairs.losing, Int::small(5) * Int::small(10).pow(14) + 1);
}

#[test]
fn every_method_gives_the_census_of_the_definition() {
    let (mut used, meter) = (std::collections::BTreeMap::new(), meter());
    // Only listing applies to a game with no law, which takes long to find out.
    for (game, families) in cases(&mut Rng::with_seed(2)).filter(|(game, _)| !game.text().contains("squares"))
    {
        let (mut values, has_law) =
            (Values::new(&game, false, &meter).unwrap(), !game.text().contains("2 * k"));
        for ((text, weight), only_zero) in
            families.iter().zip([true, false].into_iter().cycle()).chain(families.iter().zip([true; 2]))
        {
            let mut family = Family::parse(text, Some(weight), &game.rules).unwrap();
            family.rules.truncate(1);
            let group = Group {
                rule: game.rules.bind_rule(&family.rules[0], &[], &meter),
                weight: family.weight.clone().unwrap().expr,
            };
            let (members, texts) = (members(&game, &family), ["".into(), "".into()]);
            for (name, method) in SCHEDULE[1..4].iter().filter(|(name, _)| has_law || name.contains("lines"))
            {
                let mut job = Job::new(&group, only_zero, &mut values, &texts, &meter);
                let Ok(Some(census)) = method(&mut job, &meter.slice(3 << 30)) else { continue };
                let tally = |test: &dyn Fn(Option<u32>) -> bool| {
                    let own = members.iter().filter(|(value, _)| test(*value));
                    (Int::from(own.clone().count()), Int::from(own.map(|(_, weight)| weight).sum::<i64>()))
                        .into()
                };
                assert_eq!(census.all, tally(&|_| true), "{name}: {}: {text}", game.text());
                for value in 0..if only_zero { 1 } else { 300 } {
                    let found = census.by_value.get(&value.into()).cloned().unwrap_or_default();
                    assert_eq!(
                        found,
                        tally(&|own| own == Some(value)),
                        "{name}: {}: {text}: {value}",
                        game.text()
                    );
                }
                *used.entry(name).or_insert(0) += 1;
            }
        }
    }
    assert!(used.len() == 3 && used.values().all(|&count| count >= 9), "{used:?}");
}

#[test]
fn transforms_of_automata_count_what_those_of_censuses_do() {
    let (mut rng, meter, mut compared) = (Rng::with_seed(3), meter(), 0);
    for rules in ["take 1..n", "take 1..n; n -> [a, n - a] for a in 1..n-1", "take 1, 3; n -> win if n == 5"]
    {
        let game = Game::parse(rules).unwrap();
        let values = Values::new(&game, false, &meter).unwrap();
        let mut counter =
            Counter { values, texts: ["".into(), "".into()], methods: [].into(), meter: &meter };
        for pair in HEAP_FAMILIES.chunks(2) {
            let groups = Vec::from_iter(pair.iter().map(|(text, weight)| {
                let family =
                    Family::parse(&spell(text, &mut rng), Some(&spell(weight, &mut rng)), &game.rules)
                        .unwrap();
                Group {
                    rule: game.rules.bind_rule(&family.rules[0], &[], &meter),
                    weight: family.weight.unwrap().expr,
                }
            }));
            let (groups, times) = (Vec::from_iter(&groups), Int::from(rng.u8(1..6)));
            let count = |(spectra, places): Spectra| {
                let both = spectra.into_iter().reduce(|a, b| a.join(&b, Tally::times, &meter).unwrap());
                both.unwrap().chosen(2, true, &meter).unwrap().power(&places, &times, None, &meter).unwrap()
            };
            if let Ok(spectra) = counter.spectra_of_automata(&groups) {
                let listed = counter.spectra_of_censuses(&groups, SCHEDULE).unwrap();
                assert_eq!(count(spectra), count(listed), "{rules}: {pair:?}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 8, "{compared}");
}

#[test]
fn lines_in_three_numbers_mark_what_a_search_finds() {
    let game = "(a, b, c) -> (a - k, b, c), (a, b - k, c - 2 * k), (a - k, b - k, c), (a - 2 * k, b, c - k), (a, b, c - 3 * k) for k in 1..a+b+c";
    let (rules, meter, mut found) = (grundy_kernels::testing::rules(game), meter(), Vec::new());
    let steps = crate::proof::steps_of_lines(&rules, &meter).unwrap().unwrap();
    super::lines::each_loser(&steps, &[6, 5, 140], &meter, |numbers| {
        found.push(Position::from_iter(numbers.iter().copied()));
        Ok(())
    })
    .unwrap();
    let (mut search, all) = (
        RuleSearch::new(rules, &meter).unwrap(),
        (0..7 * 6 * 141).map(|i| Position::from([i / 846, i / 141 % 6, i % 141])),
    );
    assert_eq!(found, Vec::from_iter(all.filter(|position| !search.wins(position, &meter).unwrap())));
    let short =
        grundy_kernels::testing::rules("(a, b) -> (a - k, b), (a, b - k) for k in 1..min(a + b, 10**9)");
    assert_eq!(crate::proof::steps_of_lines(&short, &meter).unwrap(), None);
}

#[test]
fn large_counts_rest_on_their_laws_and_say_so() {
    let count = |game: &str, counting: Counting| Game::parse(game).unwrap().count(&counting, &Budget::new());
    // Three heaps below 2^40 lose if the third is the xor of the others.
    let nim = count("take 1..n", Counting::new("n for n in 0..2**40-1").times(3)).unwrap();
    assert_eq!((nim.losing, nim.status), (Int::small(2).pow(80), Status::Proved));
    let many = count("take 1..n", Counting::new("n for n in 0..2**40-1").times(50)).unwrap();
    assert_eq!((many.losing, many.status), (Int::small(2).pow(49 * 40), Status::Proved));
    // These lose at 2^k - 1, though no automaton has their values.
    let halving = count("take 1..n/2", Counting::new("n for n in 1..2**50")).unwrap();
    assert_eq!((halving.losing, halving.status), (50.into(), Status::Proved));
    let (divisors, heaps) =
        ("require n >= 1; take d for d in divisors(n) if d < n", Counting::new("n for n in 1..1e15"));
    let odd = count(divisors, heaps.clone()).unwrap();
    assert_eq!((odd.losing, odd.status), (Int::small(5) * Int::small(10).pow(14), Status::Conjectured));
    assert_eq!(count(divisors, heaps.clone().certain()).unwrap_err().kind(), ErrorKind::NoAnswer);
    assert!(count("take 1", heaps.clone().times(1000)).unwrap_err().help().unwrap().contains("mod"));
    assert_eq!(count("take 1", heaps.clone().modulo(0)).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(count("take 1", Counting::new("n for n in 1..")).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(count("misere; take 1, 2", heaps).unwrap().losing, Int::small(333_333_333_333_334));
}

#[test]
fn a_family_of_unknown_size_is_listed() {
    // Of the 11 partitions of 6, these have the xor 0: 3 3, 3 2 1, 2 2 1 1 and six ones.
    let family = Counting::new("[x for x in P] for P in partitions(6)");
    let count = Game::named("nim").unwrap().count(&family, &Budget::new()).unwrap();
    assert_eq!((count.losing, count.winning), (4.into(), 7.into()));
}
