use std::collections::BTreeSet;

use fastrand::Rng;

use crate::Board;
use crate::testing::ones;
use grundy_core::testing::{meter, rules, try_rules};
use grundy_core::{Datum, Entries, GO_ON, Int, Mover, Position, Rules};

const LEN: u32 = 6;
/// A grid, a tree that is joined both ways and one way, and arcs that meet again.
const GRAPHS: &str = "param G = grid(2, 3), T = edges(5, [0,0,1,1,2], [1,2,3,4,5]), D = arcs(5, [0,0,1,1,2], [1,2,3,4,5]), \
                      P = arcs(5, [0,0,1,2,3], [1,2,3,3,5]), A = [3, 1, 4, 1, 5, 2]";

/// Whether the rules are recognised. If so, the board has the options of the definition wherever it claims to.
fn is_recognised(rules: &Rules, text: &str) -> bool {
    let (meter, all) = (meter(), Vec::from_iter((0..LEN).map(Int::from)));
    let Some(mut board) = Board::new(rules, &Position::set(0..LEN), &meter).unwrap() else { return false };
    for position in (0..1 << LEN).map(|bits| Position::set(ones(bits))) {
        if !board.covers(&position) {
            assert!(text.contains("reach"), "{text} at {position}");
            continue;
        }
        let (mut expected, mut found) = (BTreeSet::new(), BTreeSet::new());
        let walk = Mover::new(rules, &meter).for_each(&position, &mut |parts| {
            expected.insert(parts[0].position.clone());
            Ok(GO_ON)
        });
        assert!(
            walk.is_ok() && expected.iter().all(|left| board.covers(left)),
            "{text} at {position}: {walk:?}"
        );
        for wanted in 0..=LEN {
            let walk = board.options_with(&position, wanted, &meter, &mut |left| {
                found.insert(left);
                Ok(GO_ON)
            });
            assert!(walk.is_ok(), "{text} at {position}: {walk:?}");
        }
        assert_eq!(found, expected, "{text} at {position}");
        let there =
            || position.entries().1.iter().filter_map(Datum::as_several).flat_map(|set| set.numbers());
        for taking in board.takings(&position, &all, &meter).unwrap() {
            assert!(
                expected.contains(&Position::set(there().filter(|own| !taking.removed.contains(own)))),
                "{text}"
            );
        }
    }
    true
}

#[test]
fn every_spelling_of_a_removal_game_is_recognised() {
    let spellings = [
        "S except {u, v} for u in S for v in G[u] if u < v and v in S",
        "S except u except v for u in S for v in G[u] & S",
        "S except ({u} | {v}) for u in S for v in S except u if v in G[u]",
        "{x for x in S if x != u and x != v} for u in 0..5 if u in S for v in S & G[u]",
        "{x for x in 0..9 if x in S and x not in G[v] and x != v} for v in S",
        "{x for x in S let i = abs(x / 3 - p / 3) let j = abs(x % 3 - p % 3) if i != 0 and i != j} for p in S",
        "S except E for u in 0..3 let E = {u, u + 1, u + 2} if all(x in S for x in E)",
        "S except E for E in [{0, 1}, {1, 2, 4}, {5}, {7}] if E & S == E",
        "S except E for E in G if (E except S) == {}",
        "S except E for E in G if len(E except S) == 0",
        "S except E for E in G if len(S & E) == len(E)",
        "S except E for E in G if not any(x not in S for x in E)",
        "S except E for E in G if not (S | E != S)",
        "S except E for E in G if 2 <= len(S & E)",
        "S except E for E in G if len(S & E)",
        "S except E for E in subsets(S) if 1 <= len(E) <= 2 and sum(E) % 3 != 0",
        "S except v for v in S if any(u in S for u in G[v])",
        "S except v for v in S if any(u > v for u in S)",
        "S except v for v in S if v + 1 in S or v % 2 == 0",
        "S upto p - 1 for p in S",
        "S except p.. for p in S",
        "S except p..1e18 step 2 for p in S",
        "S & (0..p-1) for p in S if A[p] > 1",
        "R for v in S let Q = S except v let R = Q except G[v]",
        "(if v < 3 then S except v else S except 2..v) for v in [x for x in S if x != 4]",
        "S except v for v in S; S{} -> S except {0, 5} if 0 in S and 3 in S",
        "S except v for v in S; require all(x < 9 for x in S) and len(G) > 1",
        "reach(T, 0, S except v) for v in S except 0",
        "reach(T, 2, S except v) for v in S",
        "reach(D, 0, S except v) for u in S for v in D[u] if v in S",
        "reach(T, 0, {x for x in S if x % 3 != v % 3}) for v in S except 0",
        "reach(T, 0, S except {u, v}) for u in S except 0 for v in S if u < v",
        "S except reach(P, v, S) for v in S",
        "S except reach(D, v, 0..5) for v in S",
        "S except reach(G, v, 0..3) except v for v in S",
    ];
    for spelling in spellings {
        assert!(is_recognised(&rules(&format!("{GRAPHS}; S{{}} -> {spelling}")), spelling), "{spelling}");
    }
}

#[test]
fn games_that_only_look_like_one_are_not() {
    let others = [
        "S except v for v in S; require len(S) != 2",
        "S except v for v in S; S{} -> win if len(S) == 1",
        "S except v for v in S if v + 1 not in S",
        "S except v for v in S if len(S) % 2 == 0",
        "S except v for v in S if len(S) <= 4",
        "S except v for v in S if all(x <= v for x in S)",
        "S except min(S) if 0 in S",
        "S except v + 1 for v in S if v < 5",
        "S except v for v in 0..5",
        "(S except v) | {v - 1} for v in S if v > 0",
        "{x for x in S if x + 1 in S} for v in S",
        "{x / 2 for x in S except v} for v in S",
        "[S upto v - 1, S except 0..v] for v in S",
        "S except v for v in S if 6 / (v - 3) > 0",
        "S except v for v in S let R = {x for x in S if 6 / (x - 3) > 0}",
        "S except v for v in 0..5 except S",
        "reach(G, 0, S except v) for v in S except 0",
        "reach(T, 0, S except v) except 1 for v in S except 0",
        "reach(T, 0, S except v) for v in S except 0; S{} -> S except 1 if 1 in S",
        "reach(T, v, S except 0) for v in S if 0 in S",
        "S except reach(P, v, S) for v in S; S{} -> S except v for v in S",
        "S except reach(G, v, S except 1) except v for v in S",
    ];
    for other in others {
        assert!(!is_recognised(&rules(&format!("{GRAPHS}; S{{}} -> {other}")), other), "{other}");
    }
}

struct Writer(Rng);

impl Writer {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_owned()
    }

    /// A text in which `N`, `E` and `C` become a number, a set and a condition.
    fn fill(&mut self, text: &str, depth: u32) -> String {
        let (numbers, leaves) = (
            ["u", "v", "v", "v + 1", "3", "5 - u", "A[v]", "6 / (u + 1)"],
            ["S", "S", "G[v]", "{N}", "{u, v}", "(N..N)"],
        );
        let sets = [
            "(E except E)",
            "(E | E)",
            "(E & E)",
            "(E upto N)",
            "{x for x in E if x != N}",
            "{x for x in E if x in E}",
            "{x for x in E if x not in E or x < N}",
            "{x for x in E if C}",
            "(if C then E else E)",
            "reach(D, N, E)",
            "reach(T, 0, E)",
        ];
        let conditions = [
            "(C and C)",
            "(C or C)",
            "(not C)",
            "E == E",
            "E != E",
            "len(E) > N",
            "N == len(E)",
            "len(E) < 2",
            "all(y in E for y in E)",
            "any(y in E for y in E)",
            "any(y != N for y in E if C)",
            "(if C then C else C)",
        ];
        let hole = |c: char| match c {
            'N' => self.pick(&numbers),
            'E' | 'C' => {
                let is_leaf = depth == 0 || self.0.bool();
                let text = self.pick(match (c, is_leaf) {
                    ('E', true) => &leaves,
                    ('E', false) => &sets,
                    (_, true) => &["N in E", "N in S", "N not in E", "N < N"],
                    _ => &conditions,
                });
                self.fill(&text, depth.saturating_sub(1))
            }
            _ => c.to_string(),
        };
        text.chars().map(hole).collect()
    }
}

#[test]
fn generated_rules_that_are_recognised_have_the_options_of_the_definition() {
    let (mut writer, mut counts) = (Writer(Rng::with_seed(1)), [0; 2]);
    for _ in 0..6000 {
        let option = writer.pick(&[
            "S except v except E",
            "(E & S) except v",
            "E except v",
            "E",
            "reach(T, 0, S except v)",
            "S except reach(D, v, S)",
        ]);
        let clauses = writer.pick(&["", "", "if C", "if C", "for w in E if w != v", "let R = E if u in R"]);
        let outer = writer.pick(&["S", "{1}", "0..5"]);
        let text = writer.fill(&format!("{option} for u in {outer} for v in S {clauses}"), 2);
        if let Ok(rules) = try_rules(&format!("{GRAPHS}; S{{}} -> {text}")) {
            counts[usize::from(is_recognised(&rules, &text))] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
