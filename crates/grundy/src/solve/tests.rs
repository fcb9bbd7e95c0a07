use std::collections::{BTreeSet, HashMap};

use super::*;
use crate::{Budget, ErrorKind, Game, Graph, Int, Status, Winner};
use grundy_kernels::testing::random_take_rules;

fn sum(rules: &str, positions: &[&str]) -> Sum {
    let game = Game::parse(rules).unwrap();
    Sum::new(positions.iter().map(|position| Component::parse(&game, position).unwrap()))
}

fn spelt(made: &Move) -> String {
    format!("{} {:?}", made.component, made.to.iter().map(Component::to_string).collect::<Vec<_>>())
}

fn all_moves(sum: &Sum) -> Vec<Move> {
    (0..sum.components().len())
        .flat_map(|index| sum.moves(index, usize::MAX, &Budget::new()).unwrap())
        .collect()
}

/// Whether the player to move wins, by playing the whole sum out.
fn wins(sum: &Sum, misere: bool, memo: &mut HashMap<Vec<String>, bool>) -> bool {
    let mut key: Vec<String> =
        sum.components().iter().map(|c| format!("{:?} {c}", c.game().map(Game::text))).collect();
    key.sort();
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let moves = all_moves(sum);
    let result = if moves.is_empty() {
        misere
    } else {
        moves.iter().any(|made| !wins(&sum.after(made), misere, memo))
    };
    memo.insert(key, result);
    result
}

fn assert_exact(sum: &Sum, misere: bool, memo: &mut HashMap<Vec<String>, bool>) {
    let solution = sum.clone().misere(misere).all_moves(true).solve(&Budget::new()).unwrap();
    assert_eq!(solution.winner == Winner::First, wins(sum, misere, memo), "{sum:?}");
    let good: BTreeSet<String> =
        all_moves(sum).iter().filter(|made| !wins(&sum.after(made), misere, memo)).map(spelt).collect();
    assert_eq!(solution.moves.iter().map(spelt).collect::<BTreeSet<_>>(), good, "{sum:?}");
    assert_eq!(solution.moves.len(), good.len());
    let one = sum.clone().misere(misere).solve(&Budget::new()).unwrap().moves;
    assert!(one.len() == good.len().min(1) && one.iter().all(|made| good.contains(&spelt(made))), "{sum:?}");
}

#[test]
fn sums_agree_with_playing_them_out() {
    let mut rng = fastrand::Rng::with_seed(13);
    let graph = Graph::from_edges([
        ("a", "b"),
        ("a", "c"),
        ("b", "c"),
        ("d", "a"),
        ("e", "d"),
        ("e", "c"),
        ("e", "b"),
    ])
    .unwrap();
    let rules = [
        "take 1..n",
        "take 1..n/2",
        "take 2, 3",
        "octal 0.77",
        "octal 0.07",
        "take 1; n -> [n/2] * 2 if n > 1",
        "n -> n/2, n/3 if n > 0",
    ];
    let games = rules.map(|rules| Game::parse(rules).unwrap());
    for misere in [false, true] {
        let mut memo = HashMap::new();
        for _ in 0..120 {
            let component = |_| match rng.choice(&games).filter(|_| rng.u8(..8) > 0) {
                Some(game) => Component::new(game, rng.u8(..6)).times(rng.u8(3..8) / 3).unwrap(),
                None => Component::token(&graph, rng.choice(["a", "d", "e"]).unwrap()).unwrap(),
            };
            assert_exact(&Sum::new((0..2).map(component)), misere, &mut memo);
        }
    }
}

/// Kayles, as a program would write it.
struct Pins;

impl crate::Impartial for Pins {
    type Position = u8;

    fn options(&self, &pins: &u8, options: &mut crate::Options<u8>) {
        for rest in (1..=2).filter_map(|hit| pins.checked_sub(hit)) {
            (0..=rest / 2).for_each(|left| options.push_parts([left, rest - left]));
        }
    }
}

#[test]
fn a_game_of_ones_own_joins_a_sum() {
    let (pins, nim, budget) = (Custom::new(Pins), Game::named("nim").unwrap(), Budget::new());
    for misere in [false, true] {
        let mut memo = HashMap::new();
        for (row, heap) in (0..7).flat_map(|row| (0..4).map(move |heap| (row, heap))) {
            assert_exact(&Sum::new([pins.component(row), Component::new(&nim, heap)]), misere, &mut memo);
        }
    }
    let sum = Sum::new([pins.component(5)]);
    let made = sum.find_move(0, &["3", "1"], &budget).unwrap();
    assert_eq!(
        made.to.iter().map(|part| pins.position(part).unwrap()).collect::<BTreeSet<_>>(),
        [1, 3].into()
    );
    assert_eq!(Custom::new(Pins).position(&made.to[0]), None);
    assert!(sum.find_move(0, &["3", "3"], &budget).is_err());
}

#[test]
fn parts_and_moves_answer_to_the_memory_limit() {
    let budget = Budget::new().memory(1 << 20);
    // A set has no table, whose kernels need not hold the parts.
    let error =
        sum("S{} -> [{} for i in 1..100000] if 5 in S", &["{5}"]).certain(true).solve(&budget).unwrap_err();
    assert!(error.kind() == ErrorKind::Memory && error.message().contains("parts"), "{error}");
    let many =
        sum("n -> [a, a] for a in 0..n-1 if n == 20000", &["20000"]).all_moves(true).solve(&budget).unwrap();
    assert!(many.shortfall.unwrap().contains("memory") && (100..4000).contains(&many.moves.len()));
}

#[test]
fn misere_sums_of_wild_games_agree_with_playing_them_out() {
    for (rules, largest) in [("octal 0.77", 7), ("octal 0.07", 13)] {
        let (game, mut memo) = (Game::parse(rules).unwrap(), HashMap::new());
        for (a, b) in (0..=largest).flat_map(|a| (0..=a.min(5)).map(move |b| (a, b))) {
            assert_exact(&Sum::new([a, b].map(|heap| Component::new(&game, heap))), true, &mut memo);
        }
    }
}

#[test]
fn games_that_are_tame_by_theorem_have_their_searched_values() {
    let (mut rng, mut tried, meter) = (fastrand::Rng::with_seed(14), 0, grundy_kernels::testing::meter());
    for _ in 0..300 {
        let game = Game::parse(&random_take_rules(&mut rng)).unwrap();
        let mut solver = Solver::default();
        for heap in (7..24).map(|heap| Component::new(&game, heap)) {
            if solver.engine(&heap, &meter).unwrap().is_tame(&meter) {
                let by_theorem = Sum::new([heap.clone()]).misere(true).solve(&Budget::new()).unwrap().value;
                assert_eq!(by_theorem.unwrap().0, solver.misere_value(&heap, &meter).unwrap().0, "{heap:?}");
                tried += 1;
            }
        }
    }
    assert!(tried > 500, "{tried}");
}

#[test]
fn huge_heaps_are_proved_and_their_winning_moves_are_legal_and_win() {
    let cases: [(&str, &[&str]); 11] = [
        ("take 1..n/2", &["123456789012345678901234567890123456791", "1e18-1", "77"]),
        ("take 1..(n-1)/2", &["1e18+1", "1e9"]),
        ("take 1..n/31623", &["999999999"]),
        ("take 1..n/500000000", &["1e9", "999999999"]),
        ("take 1..isqrt(n)", &["1e9+7"]),
        ("take 1..n/10*3", &["1e18+21"]),
        ("take 1..n", &["1e30", "1e30+5:3"]),
        ("take 1234..987654321", &["999999999999", "1e18"]),
        ("take powers(6)", &["1e18+1", "1e9:2", "6"]),
        ("n -> n - 1000000**e for e in 0..n if 1000000**e <= n", &["1e18"]),
        ("take 2, 5, 7", &["1e18"]),
    ];
    for ((rules, positions), misere) in cases.into_iter().flat_map(|case| [(case, false), (case, true)]) {
        let (budget, sum) = (Budget::new(), sum(rules, positions).misere(misere));
        let solution = sum.solve(&budget).unwrap();
        assert_eq!(solution.status, Status::Proved, "{rules}");
        // From a loss any move leads to a win, so every case has a winning move to test.
        let sum = if solution.winner == Winner::First {
            sum
        } else {
            sum.after(&sum.moves(0, 1, &budget).unwrap()[0])
        };
        let made = sum.solve(&budget).unwrap().moves.pop().unwrap_or_else(|| panic!("{rules} has no move"));
        assert!(sum.find_move(made.component, &[&made.to[0].to_string()], &budget).is_ok(), "{rules}");
        assert_eq!(sum.after(&made).solve(&budget).unwrap().winner, Winner::Second, "{rules}");
    }
}

#[test]
fn a_long_game_needs_no_stack_and_sparse_games_need_no_table() {
    let value = |rules: &str, heap: u64| Game::parse(rules).unwrap().value(heap, &Budget::new()).unwrap();
    assert_eq!(value("n -> n + 1 if n < 300001", 0).nimber().unwrap(), &1);
    let sparse = value("n -> n / k for k in 2..6 if n > 0", 3 * 12u64.pow(16));
    assert_eq!((sparse.nimber().unwrap().as_int(), sparse.status), (&Int::from(2), Status::Computed));
    // Only the odd heaps fail, and they cannot be reached.
    assert_eq!(value("take 2 if 1 / (1 - n % 2) == 1", 10).nimber().unwrap(), &1);
}

#[test]
fn faults_in_play_name_their_cause() {
    let cases = [
        ("n -> n/2", "8", "0 → 0", "if n > 0"),
        ("n -> (n + 1) % 3", "0", "0 → 1 → 2 → 0", "graph"),
        ("n -> n + 1", "0", "never ends", "guard"),
        ("(a, b) -> (a, 2 * b + 1)", "1,1", "never ends", "guard"),
        ("take digits(n)", "25", "amount to take is 0", "except 0"),
        ("take 1 if 6 / (n - 3) > 0", "9", "at n = 3, division by zero", ""),
        ("take 9**9**9", "5", "10,000 digits", ""),
        ("require n >= 1; take 1", "0", "not a legal position", ""),
        ("take 1", "3,5", "one number", "12_345"),
        ("param b; take b", "3", "no value", "b=3"),
    ];
    for (rules, position, cause, fix) in cases {
        let error = sum(rules, &[position]).solve(&Budget::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input, "{rules}: {error}");
        assert!(
            error.message().contains(cause) && error.help().unwrap_or("").contains(fix),
            "{rules}: {error}"
        );
    }
}

#[test]
fn a_described_move_is_found_among_too_many_to_list() {
    let (budget, lasker) = (Budget::new(), sum("take 1..n; n -> [a, n - a] for a in 1..n-1", &["1e18"]));
    assert_eq!(
        spelt(&lasker.find_move(0, &["7e17", "3e17"], &budget).unwrap()),
        "0 [\"300000000000000000\", \"700000000000000000\"]"
    );
    assert_eq!(spelt(&lasker.find_move(0, &[], &budget).unwrap()), "0 [\"0\"]");
    assert!(lasker.find_move(0, &["7e17", "2e17"], &budget).unwrap_err().message().contains("no rule"));
}

#[test]
fn an_automaton_gives_a_winning_move_at_any_size() {
    let (game, budget) = (Game::named("fibonacci-nim").unwrap(), Budget::new());
    for digits in [18, 400] {
        let (heap, most) = (Int::small(10).pow(digits), Int::small(10).pow(digits - 1));
        let solve =
            |position: crate::Position| Sum::new([Component::new(&game, position)]).solve(&budget).unwrap();
        let solution = solve([heap.clone(), most.clone()].into_iter().collect());
        assert_eq!((solution.winner, solution.status), (Winner::First, Status::Proved));
        let left = solution.moves[0].to[0].position().unwrap();
        let taken = &heap - &left[0];
        assert!(taken >= 1 && taken <= most && left[1] == &taken * 2);
        // The least term of what is left, in Zeckendorf's sum, is beyond reach.
        let word = &grundy_core::Numeration::FIBONACCI.digits(&left[..1], &budget.start()).unwrap()[0];
        let least = grundy_core::Numeration::FIBONACCI
            .weights()
            .zip(word.iter().rev())
            .find(|(_, digit)| **digit == 1);
        assert!(least.unwrap().0 > left[1]);
    }
}
