//! Quotients against the search over whole sums, and the verifier against monoids that are slightly wrong.

use fastrand::Rng;

use super::{Found, HeapQuotient, Misere};
use crate::proof::Verified;
use crate::solve::Solver;
use crate::{Budget, Component, ErrorKind, Game, Int, Status, Sum, Winner};
use grundy_core::{GO_ON, MILLISECOND, Mover, Position};
use grundy_kernels::quotient::{Element, Monoid, Options, Search};
use grundy_kernels::testing::{meter, random_splits};

fn octal(code: &str) -> Game {
    Game::parse(&format!("octal {code}")).unwrap()
}

/// The sums of heaps from `least` up that have at most `room` tokens, each heap counting as at least one.
fn sums(least: usize, room: usize) -> Vec<Vec<usize>> {
    let longer =
        |heap: usize| sums(heap, room - heap.max(1)).into_iter().map(move |rest| [vec![heap], rest].concat());
    [Vec::new()].into_iter().chain((least..=room).filter(|_| room > 0).flat_map(longer)).collect()
}

#[test]
fn quotients_judge_all_small_sums_as_the_search_does() {
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    let others = [
        "n -> [n / 2] * 3 if n > 0; take 1",
        "require n != 3; n -> [a, n - a] for a in 1..n-1; take 2",
        "n -> [n + 1] if n % 4 == 1; n -> [n - 2, n / 4] if n % 2 == 0 and n > 0",
        "take squares",
    ];
    for round in 0..60 {
        let text = match others.get(round) {
            Some(&text) => text.to_owned(),
            None if round < 20 => random_splits(&mut rng),
            _ => format!("octal {}.{:o}{:X}", rng.choice([0, 0, 4]).unwrap(), rng.u8(1..64), rng.u8(0..16)),
        };
        let (game, meter) = (Game::parse(&text).unwrap(), meter());
        let (mut solver, mut misere) = (Solver::default(), Misere::new(&meter).unwrap());
        for heaps in sums(0, 11).into_iter().filter(|heaps| !heaps.is_empty()) {
            let components = Vec::from_iter(heaps.iter().map(|&heap| Component::new(&game, heap)));
            let Ok(seats) = solver.seat(&components, &meter) else { continue };
            let normal = vec![None; seats.len()];
            let Ok(valued) = misere.read((&seats, &normal, true), &meter.slice(50 * MILLISECOND)) else {
                break;
            };
            let searched = misere.search((&seats, &normal, true), &meter).unwrap();
            assert!(
                matches!(valued, Found::Read(_)) && valued.total() == searched.total(),
                "{text}: {heaps:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 20_000, "{compared}");
}

fn moves(game: &Game, last: u32) -> Vec<Options> {
    let (meter, rules) = (meter(), game.bound(&meter()).unwrap());
    let of = |heap: u32| {
        let mut options = Options::new();
        let walk = Mover::new(&rules, &meter).for_each(&Position::from(heap), &mut |parts| {
            options.push(parts.iter().map(|part| part.position[0].to_u64().unwrap() as u32).collect());
            Ok(GO_ON)
        });
        walk.map(|_| options).unwrap()
    };
    (0..=last).map(of).collect()
}

fn searched(moves: &[Options]) -> Monoid {
    let mut search = Search::new(1, &meter()).unwrap();
    moves.iter().for_each(|options| search.add(options.clone(), &meter()).unwrap());
    search.monoid().clone()
}

#[test]
fn the_verifier_rejects_a_monoid_with_any_one_entry_changed() {
    let meter = meter();
    for (code, last) in [("0.123", 12), ("0.77", 9), ("0.75", 6), ("4.7", 9)] {
        let moves = moves(&octal(code), last);
        let right = searched(&moves);
        let is_misjudged = |change: &dyn Fn(&mut Monoid)| {
            let mut monoid = right.clone();
            change(&mut monoid);
            Verified::new(&monoid, &moves, &meter).is_ok() != (monoid == right)
        };
        for (x, y) in (0..right.order()).flat_map(|x| (0..=right.order()).map(move |y| (x, y as Element))) {
            assert!(!is_misjudged(&|own| own.values[x] ^= 1), "{code}: {x}");
            assert!(!is_misjudged(&|own| own.heaps[x % moves.len()] = y), "{code}: heap {x} as {y}");
            for z in 0..right.order() {
                let [at, mirrored] = [x * right.order() + z, z * right.order() + x];
                assert!(!is_misjudged(&|own| own.products[at] = y), "{code}: {x} {z} = {y}");
                assert!(
                    !is_misjudged(&|own| (own.products[at], own.products[mirrored]) = (y, y)),
                    "{code}: {x} {z} = {y}"
                );
            }
        }
    }
}

#[test]
fn the_verifier_rejects_what_judges_rightly_and_is_too_large_or_what_fails_only_far_out() {
    let (meter, nim) = (meter(), Game::named("nim").unwrap());
    let fault = |monoid: &Monoid, moves: &[Options]| {
        Verified::new(monoid, moves, &meter).err().unwrap().message().to_owned()
    };
    let products = (0..16).map(|at| (at / 4 + at % 4) % 4).collect();
    let cyclic = Monoid { products, values: vec![1, 0, 1, 0], cap: 1, heaps: vec![0, 1] };
    assert!(fault(&cyclic, &moves(&nim, 1)).ends_with("apart"));
    let larger = Monoid { heaps: vec![0, 1], ..searched(&moves(&nim, 2)) };
    assert!(fault(&larger, &moves(&nim, 1)).ends_with("generate it"));
    // With heap 29 of 0.26, the best of the old elements first fails in a sum of a dozen heaps.
    let all = moves(&octal("0.26"), 29);
    let old = searched(&all[..29]);
    let faults = (0..old.order())
        .map(|x| fault(&Monoid { heaps: [&old.heaps[..], &[x as Element]].concat(), ..old.clone() }, &all));
    assert!(Vec::from_iter(faults).iter().any(|fault| fault.ends_with("a lesser value")));
}

#[test]
fn published_quotients_are_found() {
    // Plambeck and Siegel, "Misère quotients for impartial games", and the tables that go with it.
    for (code, last, order, losing) in
        [("0.123", 1000, 20, 5), ("0.15", 1000, 42, 12), ("0.07", 25, 144, 23), ("0.26", 42, 200, 46)]
    {
        let found = octal(code).quotient_to(last, &Budget::new()).unwrap();
        assert_eq!(
            (found.order, found.losing_elements.len(), found.periodicity.is_some()),
            (order, losing, last == 1000)
        );
    }
    let kayles = octal("0.77").quotient_to(120, &Budget::new()).unwrap();
    assert_eq!(kayles.periodicity.map(|own| (own.preperiod, own.period)), Some((71, 12)));
    assert!(octal("0.77").quotient_to(60, &Budget::new()).unwrap().periodicity.is_none());
    let nim = Game::named("nim").unwrap().quotient_to(3, &Budget::new()).unwrap();
    assert_eq!(
        (nim.relations, nim.losing_elements),
        (vec!["a^2 = 1".into(), "b^3 = b".into()], vec!["a".into(), "b^2".into()])
    );
}

#[test]
fn a_period_gives_the_elements_that_the_search_goes_on_to_find() {
    let (mut rng, mut compared) = (Rng::with_seed(2), 0);
    for round in 0..150 {
        let text = if round % 2 == 0 {
            random_splits(&mut rng)
        } else {
            format!("octal 0.{:o}{:X}", rng.u8(1..64), rng.u8(0..10))
        };
        let game = Game::parse(&text).unwrap();
        let Ok(found) = HeapQuotient::of(&game, Some(&100.into()), &meter().slice(10 * MILLISECOND)) else {
            continue;
        };
        if found.period.is_some() && found.last() < 50 {
            let longer = searched(&moves(&game, 2 * found.last() as u32 + 9));
            assert_eq!(longer.products, found.proved.monoid().products, "{text}");
            assert!(
                longer
                    .heaps
                    .iter()
                    .zip(0..)
                    .all(|(&own, heap)| found.element(&Int::small(heap)) == Some(own)),
                "{text}"
            );
            compared += 1;
        }
    }
    assert!(compared >= 15, "{compared}");
}

#[test]
fn far_heaps_have_legal_moves_to_losses_and_values() {
    let (mut rng, budget, mut won) = (Rng::with_seed(3), Budget::new(), 0);
    let (games, far) = ([octal("0.77"), octal("0.123"), octal("0.34")], Int::small(10).pow(30));
    for round in 0..12 {
        let mut part = |base: &Int| {
            Component::new(&games[round % 3], base + rng.i64(0..40)).times(rng.u8(1..4)).unwrap()
        };
        let other = (round % 4 == 1).then(|| Component::new(&games[2], &far));
        let sum = Sum::new([part(&far), part(&Int::ZERO), part(&far)].into_iter().chain(other))
            .misere(true)
            .hasty();
        let solution = sum.solve(&budget).unwrap();
        assert_eq!(
            (solution.status, solution.moves.is_empty()),
            (Status::Proved, solution.winner == Winner::Second)
        );
        for made in &solution.moves {
            let spelt = Vec::from_iter(made.to.iter().map(Component::to_string));
            sum.find_move(made.component, &Vec::from_iter(spelt.iter().map(String::as_str)), &budget)
                .unwrap();
            assert_eq!(sum.after(made).solve(&budget).unwrap().winner, Winner::Second, "{sum:?}");
            won += 1;
        }
    }
    assert!(won >= 6, "{won}");
    // A sum loses beside the Nim heap of its misère value.
    let heap = Component::new(&games[0], &far);
    let value = Sum::new([heap.clone()]).misere(true).solve(&budget).unwrap().value.unwrap();
    let both = Sum::new([heap, Component::new(&Game::named("nim").unwrap(), value.0)]).misere(true).hasty();
    assert_eq!(both.solve(&budget).unwrap().winner, Winner::Second);
}

#[test]
fn a_quotient_that_keeps_growing_ends_at_the_budget() {
    let (nim, budget) = (Game::named("nim").unwrap(), Budget::new().memory(1 << 20));
    let partial = nim.quotient(&budget).unwrap();
    let bits = partial.to.bits();
    assert!(
        partial.shortfall.is_some() && bits > 3 && partial.order == (1 << bits) + 2,
        "{} {}",
        partial.to,
        partial.order
    );
    let bounded = Game::parse("take 1, 2; require n <= 5").unwrap().quotient(&budget).unwrap();
    assert_eq!((bounded.to, bounded.order, bounded.shortfall), (5.into(), 6, None));
    let error = nim.quotient_to(5000, &budget).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Memory && error.message().contains("the last heap that is settled is"),
        "{error}"
    );
}
