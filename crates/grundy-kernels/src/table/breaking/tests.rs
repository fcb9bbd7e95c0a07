use fastrand::Rng;

use super::guess::Guesser;
use super::mask::Mask;
use super::run::Run;
use super::*;
use crate::shape::Move;
use crate::table::bits::BLOCK;
use grundy_core::{Budget, ErrorKind, Mex};

fn game(code: &str) -> TakeAndBreak {
    TakeAndBreak::from_code(&code.chars().filter_map(|c| c.to_digit(16)).map(|d| d as u8).collect::<Vec<_>>())
}

fn naive(game: &TakeAndBreak, len: usize) -> Vec<u32> {
    naive_after(game, Vec::new(), len)
}

fn naive_after(game: &TakeAndBreak, mut g: Vec<u32>, len: usize) -> Vec<u32> {
    let mut mex = Mex::default();
    for n in g.len()..len {
        for m in game.moves().iter().filter(|m| n >= m.take && n >= m.from) {
            let rest = n - m.take;
            match m.parts {
                0 if rest == 0 => mex.insert(0),
                1 if rest >= m.least => mex.insert(g[rest]),
                2 => (m.least..=rest / 2)
                    .filter(|a| rest - a >= m.larger && rest - 2 * a >= m.gap)
                    .for_each(|a| mex.insert(g[a] ^ g[rest - a])),
                3 => (m.least..=rest / 3).for_each(|a| {
                    (a..=(rest - a) / 2).for_each(|b| mex.insert(g[a] ^ g[b] ^ g[rest - a - b]))
                }),
                _ => {}
            }
        }
        g.push(mex.take());
    }
    g
}

fn random_game(rng: &mut Rng, most_parts: usize, most_gap: usize) -> TakeAndBreak {
    let limited = rng.bool();
    let moves = (0..rng.usize(1..6)).map(|i| {
        let parts = if i == 0 { most_parts } else { rng.usize(0..=most_parts) };
        let most = if rng.u8(0..8) == 0 { 40 } else { 5 };
        let mut step = Move::plain(rng.usize(usize::from(parts < 2)..most), parts);
        if limited && parts > 0 {
            (step.least, step.from) = (rng.usize(1..4), rng.usize(0..12));
        }
        if limited && parts == 2 {
            (step.larger, step.gap) = (rng.usize(1..8), rng.usize(0..=most_gap));
        }
        step
    });
    TakeAndBreak::new(moves.collect())
}

/// Compares the kernel with `expected` on every instruction set, resuming it at awkward lengths.
fn check(game: &TakeAndBreak, expected: &[u32], rng: &mut Rng) {
    for simd in Simd::all() {
        let meter = Budget::new().threads(rng.usize(1..4)).start();
        let (mut kernel, mut values) = (Breaking::new(game.clone(), simd), Values::new(&meter).unwrap());
        while values.len() < expected.len() {
            let more = rng.choice([1, 15, 17, 255, BLOCK - 1, BLOCK + 1, expected.len() / 2]).unwrap();
            let len = expected.len().min(values.len() + more);
            kernel.extend(&mut values, len, &meter).unwrap();
            assert_eq!(values.len(), len);
        }
        assert_eq!(values.iter().zip(expected).position(|(a, &b)| a != b), None, "{simd:?} on {game:?}");
    }
}

#[test]
fn random_games_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(1);
    for (parts, len, games) in [(1, 500, 60), (2, 300, 200), (2, 2500, 25), (3, 150, 100)] {
        for _ in 0..games {
            let game = random_game(&mut rng, parts, 3);
            check(&game, &naive(&game, len), &mut rng);
        }
    }
}

#[test]
fn hard_games_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(2);
    let unequal = TakeAndBreak::new(vec![Move { gap: 1, ..Move::plain(0, 2) }]);
    for game in ["0.104", "0.106", "0.16", "0.354", "0.007"].map(game).into_iter().chain([unequal]) {
        check(&game, &naive(&game, 14_000), &mut rng);
    }
    // Their values have more columns than the fullest.
    let steep =
        TakeAndBreak::new((1..600).map(|take| Move::plain(take, 1)).chain([Move::plain(1, 3)]).collect());
    for game in [game("0.F6"), steep] {
        check(&game, &naive(&game, 900), &mut rng);
    }
    // It misses more values than the filter can watch.
    let long =
        TakeAndBreak::new((1..1100).map(|take| Move::plain(take, 1)).chain([Move::plain(1, 2)]).collect());
    check(&long, &naive(&long, 3000), &mut rng);
}

/// A poor mask makes guess after guess wrong, and must cost nothing but time.
#[test]
fn the_sparse_method_is_right_with_any_mask() {
    let mut rng = Rng::with_seed(3);
    for round in 0..150 {
        let game = random_game(&mut rng, 2, 1);
        let (expected, start) = (naive(&game, if round < 20 { 5000 } else { 700 }), rng.usize(1..300));
        let meter = Budget::new().threads(rng.usize(1..4)).start();
        let (mut values, mut census) = (Values::new(&meter).unwrap(), Census::default());
        values.append(&expected[..start]).unwrap();
        census.update(&values);
        let (mut mask, _) = census.best_mask(&game);
        if round >= 20 && rng.bool() {
            mask = Mask { bits: rng.u32(1..64), parity: mask.parity.filter(|_| rng.bool()) };
        }
        let plan =
            Plan { mask, bound: census.bound() << rng.usize(0..4), pages: rng.usize(1..8), lag_cost: 1.0 };
        let simd = rng.choice(Simd::all().collect::<Vec<_>>()).unwrap();
        let mut sparse = Sparse::new(Scan::new(&game, simd), plan, &values, &meter).unwrap();
        let within = [rng.usize(..expected.len()), expected.len()]
            .into_iter()
            .all(|pause| sparse.extend(&mut values, pause, expected.len(), &meter).unwrap());
        assert_eq!(within, expected.iter().all(|&value| (value as usize) < plan.bound));
        assert!(!within || values.len() == expected.len());
        assert_eq!(values.iter().zip(&expected).position(|(a, &b)| a != b), None, "{plan:?} on {game:?}");
    }
}

/// Values of no game, with few rare ones. The guesses follow from them all the same.
#[test]
fn guesses_are_the_least_common_values_that_no_option_has_whoever_marks_them() {
    let (mut rng, meter) = (Rng::with_seed(6), Budget::new().start());
    for (bound, rare) in [(64, 20), (64, 300), (128, 200), (512, 500), (4096, 300)] {
        let (game, mask) = (game("0.64"), Mask { bits: rng.u32(1..bound), parity: None });
        let common = |value: &u32| mask.is_common(0, *value);
        let mut draw = |heap: usize| {
            let is_rare = heap < 2000 && rng.usize(..2000) < rare || heap == 3;
            std::iter::repeat_with(|| rng.u32(..bound)).find(|value| common(value) != is_rare).unwrap()
        };
        let mut g = Vec::from_iter((0..2010).map(&mut draw));
        let mut values = Values::new(&meter).unwrap();
        values.append(&g).unwrap();
        let rares = Vec::from_iter((1..g.len()).filter(|&heap| !common(&g[heap])));
        for n in g.len()..g.len() + 1500 {
            let mut seen = vec![false; bound as usize];
            seen[g[n - 1] as usize] = true;
            rares.iter().for_each(|&part| {
                (1..=2).for_each(|take| seen[(g[part] ^ g[n - take - part]) as usize] = true)
            });
            let Some(guess) = (0..bound).filter(common).find(|&value| !seen[value as usize]) else { break };
            g.push(guess);
        }
        let guesser = Guesser::new(&game, mask, bound as usize, &values);
        for (simd, pages, count) in
            Simd::all().flat_map(|simd| [(simd, 1, 1), (simd, 3, 2), (simd, 6, 3), (simd, 99, 2)])
        {
            let guesses = Run::new(&guesser, simd, 1500, pages, count).complete().values;
            assert!(
                guesses.into_iter().map(u32::from).eq(g[2010..].iter().copied()),
                "{bound} {simd:?} {pages}"
            );
        }
    }
}

#[test]
fn work_does_not_depend_on_the_instructions() {
    let work = |simd| {
        let meter = Budget::new().threads(1).start();
        Breaking::new(game("0.161"), simd).extend(&mut Values::new(&meter).unwrap(), 30_000, &meter).unwrap();
        meter.spent()
    };
    assert!(Simd::all().all(|simd| work(simd) == work(Simd::best())));
}

fn checksum(values: &Values) -> u32 {
    let step = |(a, b): (u16, u16), value| {
        (a.wrapping_add(value as u16), b.wrapping_add(a).wrapping_add(value as u16))
    };
    let (a, b) = values.iter().fold((0, 0), step);
    u32::from(b) << 16 | u32::from(a)
}

/// The checksums are those of ogsolve 0.0.7. 0.376 has rare values all through this range.
#[test]
fn long_tables_have_the_checksums_of_another_program() {
    for (code, last, threads, sum) in
        [("0.376", 300_000, 3, 0x063E_42EF), ("0.104", 5_000_000, 1, 0xE4B0_DA3D)]
    {
        let meter = Budget::new().threads(threads).start();
        let mut values = Values::new(&meter).unwrap();
        Breaking::new(game(code), Simd::best()).extend(&mut values, last + 1, &meter).unwrap();
        assert_eq!(checksum(&values), sum, "{code}");
    }
}

#[test]
fn an_interrupted_table_holds_no_guess() {
    let (game, meter) = (game("0.161"), Budget::new().start());
    let expected = naive(&game, 20_000);
    let fill = |meter: &Meter| {
        let mut values = Values::new(meter).unwrap();
        (Breaking::new(game.clone(), Simd::best()).extend(&mut values, expected.len(), meter), values)
    };
    fill(&meter).0.unwrap();
    for tenths in 1..10 {
        let (outcome, values) = fill(&meter.slice(meter.spent() * tenths / 10));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::NoAnswer);
        assert!(values.iter().eq(expected[..values.len()].iter().copied()));
    }
}

#[test]
fn a_proved_period_is_the_least_and_holds_far_beyond_its_proof() {
    let (mut rng, meter, mut proved) = (Rng::with_seed(4), Budget::new().start(), 0);
    let edges = ["0.4", "0.04", "0.004", "4.0", "0.31", "0.0"].map(game);
    for game in (0..300).map(|i| random_game(&mut rng, i % 3 + 1, 0)).chain(edges) {
        let g = naive(&game, if game.most_parts() == 3 { 200 } else { 900 });
        let mut values = Values::new(&meter).unwrap();
        for &value in &g[..g.len() / 3] {
            values.push(value).unwrap();
            let Some(found) = game.reach().unwrap().proved_period(&values, &meter).unwrap() else { continue };
            let holds = |from: usize, period: usize| (from..g.len() - period).all(|n| g[n] == g[n + period]);
            assert!(holds(found.preperiod, found.period), "{found:?} of {game:?}");
            assert!(found.preperiod == 0 || !holds(found.preperiod - 1, found.period));
            assert!(!(1..found.period).any(|period| holds(found.preperiod, period)));
            assert_eq!(found.needs, values.len(), "{game:?}");
            proved += 1;
            break;
        }
    }
    assert!(proved > 100, "{proved}");
}

/// No game reaches such values in a quick test, so the earlier values are made up.
#[test]
fn a_scan_is_right_at_every_width() {
    let (mut rng, meter) = (Rng::with_seed(5), Budget::new().start());
    for top in [200, 255, 256, 4000, 4095, 5000, 65_535, 65_536, 70_000] {
        let takes = (1..=top as usize).map(|take| Move::plain(take, 1));
        let game = TakeAndBreak::new(takes.chain([Move::plain(1, 2)]).collect());
        // The takes give every value but one, and the splits give only some of those.
        let gap = rng.u32(top / 2..top) | 1;
        let mut g: Vec<u32> = (0..2 * top + 3000).map(|_| rng.u32(0..top) & !1).collect();
        g.extend((1..=top).map(|value| if value == gap { 0 } else { value }));
        g[..top as usize].fill(0);
        let mut mex = Mex::default();
        g.iter().rev().take(top as usize).for_each(|&value| mex.insert(value));
        (1..=(g.len() - 1) / 2).for_each(|part| mex.insert(g[part] ^ g[g.len() - 1 - part]));
        let (expected, mut values) = (mex.take(), Values::new(&meter).unwrap());
        assert!(expected >= top / 2);
        values.append(&g).unwrap();
        for simd in Simd::all() {
            assert_eq!(Scan::new(&game, simd).next(&values, &meter), expected, "{simd:?} up to {top}");
        }
    }
}

/// Made-up values, from a distribution with a long tail, leave some values with very few splits.
#[test]
fn a_sieve_finds_values_that_few_splits_have() {
    let mut rng = Rng::with_seed(7);
    for (len, bits, memory) in [
        (3000, 7, 1 << 30),
        (9000, 9, 1 << 30),
        (70_000, 10, 1 << 30),
        (70_000, 12, 1 << 30),
        (9000, 9, 50_000),
    ] {
        let game = random_game(&mut rng, 2, 3);
        let mut draw = || (0..bits).fold(0, |value, _| 2 * value + u32::from(rng.u8(..7) < 2));
        let start = Vec::from_iter((0..len).map(|heap| if heap == 0 { 0 } else { draw() }));
        let expected = naive_after(&game, start.clone(), len + 150);
        for (simd, threads) in Simd::all().zip(1..) {
            let meter = Budget::new().threads(threads).memory(memory).start();
            let mut values = Values::new(&meter).unwrap();
            values.append(&start).unwrap();
            Scan::new(&game, simd).extend(&mut values, expected.len(), &meter).unwrap();
            assert!(values.iter().eq(expected.iter().copied()), "{simd:?} on {game:?} after {len}");
        }
    }
}
