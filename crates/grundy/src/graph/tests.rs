use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::*;
use crate::outcome::{Value, Winner};
use grundy_core::{ErrorKind, Int, Nimber};

/// Mostly downhill edges, so that finite values occur beside cycles.
fn random_graph(rng: &mut Rng, most: usize) -> Graph {
    let count = rng.usize(1..=most);
    let (down, up) = (rng.f64() * (6.0 / count as f64).min(0.8), rng.f64() * rng.f64() * 2.0 / count as f64);
    let mut lists: Vec<(String, Vec<String>)> = (0..count)
        .map(|from| {
            let options = (0..count).filter(|&to| rng.f64() < if to < from { down } else { up });
            (from.to_string(), options.map(|to| to.to_string()).collect())
        })
        .collect();
    rng.shuffle(&mut lists);
    Graph::from_options(lists).unwrap()
}

/// Smith's rule, word for word.
fn naive_labels(graph: &Graph) -> Vec<Option<u32>> {
    let mut labels = vec![None; graph.vertex_count()];
    loop {
        let reaches = |from: usize, value| graph.options(from).any(|to| labels[to] == Some(value));
        let next = (0..labels.len()).filter(|&vertex| labels[vertex].is_none()).find_map(|vertex| {
            let mex = (0..).find(|&value| !reaches(vertex, value)).unwrap();
            let reversible = |to: usize| labels[to].is_some_and(|label| label < mex) || reaches(to, mex);
            graph.options(vertex).all(reversible).then_some((vertex, mex))
        });
        match next {
            Some((vertex, mex)) => labels[vertex] = Some(mex),
            None => return labels,
        }
    }
}

#[test]
fn labels_follow_the_definition() {
    let (mut rng, meter) = (Rng::with_seed(1), Budget::new().start());
    let mut loopy_and_high = 0;
    for _ in 0..4000 {
        let graph = random_graph(&mut rng, 30);
        let labels = graph.labels(&meter).unwrap();
        assert_eq!(graph.vertices().map(|v| labels.get(v)).collect::<Vec<_>>(), naive_labels(&graph));
        loopy_and_high += graph.vertices().filter(|&v| labels.rank(v) > 0 && labels.get(v) > Some(1)).count();
    }
    assert!(loopy_and_high > 500);
}

#[test]
fn a_vertex_has_a_cycle_or_a_topological_order() {
    let (mut rng, meter) = (Rng::with_seed(2), Budget::new().start());
    for _ in 0..500 {
        let graph = random_graph(&mut rng, 12);
        if let Some(cycle) = graph.cycle_from(0, &meter).unwrap() {
            assert!(!cycle.is_empty());
            let next = cycle.iter().cycle().skip(1);
            assert!(cycle.iter().zip(next).all(|(&from, to)| graph.successors(from).contains(to)));
        } else {
            let mut done = HashSet::new();
            let visit = |vertex| {
                assert!(graph.successors(vertex).iter().all(|option| done.contains(option)));
                done.insert(vertex);
            };
            graph.postorder([0], &meter, visit).unwrap();
            assert!(done.contains(&0));
        }
    }
}

/// Two tokens on one graph, a token on another, and a Nim heap.
struct Product([Graph; 3]);
type State = [u32; 4];

impl Product {
    fn options(&self, state: State) -> Vec<State> {
        let slides = (0..3).flat_map(|i| self.0[i].successors(state[i]).iter().map(move |&to| (i, to)));
        slides.chain((0..state[3]).map(|to| (3, to))).map(|(i, to)| moved(state, i, to)).collect()
    }

    fn retrograde(&self) -> HashMap<State, Winner> {
        let mut winners = HashMap::new();
        for a in self.0[0].vertices() {
            for b in self.0[1].vertices() {
                for c in self.0[2].vertices() {
                    winners.extend((0..4).map(|heap| ([a, b, c, heap], Winner::Draw)));
                }
            }
        }
        let states: Vec<_> = winners.keys().map(|&state| (state, self.options(state))).collect();
        loop {
            let mut changed = false;
            for (state, options) in &states {
                if options.iter().any(|option| winners[option] == Winner::Second) {
                    changed |= winners.insert(*state, Winner::First) == Some(Winner::Draw);
                } else if options.iter().all(|option| winners[option] == Winner::First) {
                    changed |= winners.insert(*state, Winner::Second) == Some(Winner::Draw);
                }
            }
            if !changed {
                return winners;
            }
        }
    }

    /// Two tokens on one vertex are given as two copies.
    fn verdict(&self, state: State) -> Verdict {
        let copies = if state[0] == state[1] { [2, 0, 1] } else { [1, 1, 1] };
        let token = |i: usize| Token { graph: &self.0[i], vertex: state[i], copies: Int::small(copies[i]) };
        solve_tokens(&[0, 1, 2].map(token), &u64::from(state[3]).into(), &Budget::new().start()).unwrap()
    }

    fn advice(&self, state: State) -> State {
        let verdict = self.verdict(state);
        if verdict.others_first {
            let target = verdict.others_target.unwrap().0.to_u64().unwrap() as u32;
            assert!(target < state[3]);
            moved(state, 3, target)
        } else {
            moved(state, verdict.moves[0].token, verdict.moves[0].to)
        }
    }

    /// Follows the advice against every defence. `ended` is false for the states of the line being played.
    fn play_out(&self, state: State, ended: &mut HashMap<State, bool>) {
        if let Some(&ended) = ended.get(&state) {
            return assert!(ended, "the advice circles at {state:?}");
        }
        ended.insert(state, false);
        self.options(self.advice(state)).into_iter().for_each(|reply| self.play_out(reply, ended));
        ended.insert(state, true);
    }
}

fn moved(mut state: State, component: usize, to: u32) -> State {
    state[component] = to;
    state
}

#[test]
fn sums_agree_with_retrograde_analysis_and_the_advice_wins() {
    let mut rng = Rng::with_seed(3);
    let mut seen = HashSet::new();
    for _ in 0..400 {
        let graph = random_graph(&mut rng, 7);
        let product = Product([graph.clone(), graph, random_graph(&mut rng, 4)]);
        let winners = product.retrograde();
        let mut ended = HashMap::new();
        for (&state, &winner) in &winners {
            let verdict = product.verdict(state);
            assert_eq!(verdict.winner, winner);
            seen.insert((winner, verdict.others_first));
            let kept = if winner == Winner::Draw { Winner::Draw } else { Winner::Second };
            let mut good = product.options(state);
            good.retain(|option| winners[option] == kept && (state[0] != state[1] || option[1] == state[1]));
            let heaps = (0..state[3]).filter(|&to| match (winner, Nimber::from(u64::from(to))) {
                (Winner::Draw, to) => !verdict.others_avoid.contains(&to),
                (_, to) => verdict.others_target == Some(to),
            });
            let slides = verdict.moves.iter().map(|slide| moved(state, slide.token, slide.to));
            let listed: HashSet<State> = slides.chain(heaps.map(|to| moved(state, 3, to))).collect();
            assert_eq!(listed, good.into_iter().collect());
            if winner != Winner::Second {
                assert_eq!(winners[&product.advice(state)], kept);
            }
            if winner == Winner::First {
                product.play_out(state, &mut ended);
            }
        }
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn huge_heaps_and_counts_add_to_tokens() {
    let graph = Graph::from_edges([("a", "z"), ("e", "e"), ("e", "z")]).unwrap();
    let (huge, meter) = (Int::small(10).pow(30), Budget::new().start());
    let token = |name, copies| Token { graph: &graph, vertex: graph.vertex(name).unwrap() as u32, copies };
    let verdict = solve_tokens(&[token("a", Int::ONE)], &Nimber(huge.clone()), &meter).unwrap();
    assert_eq!((verdict.others_first, verdict.others_target), (true, Some(1.into())));
    let verdict = solve_tokens(&[token("e", huge)], &0.into(), &meter).unwrap();
    assert_eq!((verdict.winner, verdict.moves.len()), (Winner::Draw, 2));
}

#[test]
fn fergusons_figure_has_his_values() {
    // Ferguson, Game Theory, part I, figure 3.4.
    let graph = Graph::from_edges([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d"), ("d", "e")]).unwrap();
    let values = graph.values(&Budget::new()).unwrap();
    let shown: Vec<String> = (0..5).map(|v| format!("{} {}", values.value(v), values.winner(v))).collect();
    assert_eq!(shown, ["inf{} draw", "inf{} draw", "inf{1} draw", "1 first", "0 second"]);
}

#[test]
fn misere_values_start_from_one_and_need_an_end() {
    let nim = Graph::from_edges([("2", "1"), ("2", "0"), ("1", "0")]).unwrap();
    let values = nim.misere_values(&Budget::new()).unwrap();
    assert_eq!([0, 1, 2].map(|vertex| values.value(vertex).to_string()), ["2", "0", "1"]);
    assert_eq!(nim.values(&Budget::new()).unwrap().value(1).to_string(), "1");
    let round = Graph::from_edges([("a", "b"), ("b", "a")]).unwrap();
    assert!(round.misere_values(&Budget::new()).unwrap_err().message().ends_with("a → b → a"));
}

#[test]
fn names_keep_their_order_and_repeats_are_dropped() {
    let mut rng = Rng::with_seed(4);
    let mut name = || match rng.u32(..200_000) >> rng.u32(..12) {
        n if n % 5 == 0 => format!("a long name {n}"),
        n if n % 7 == 0 => format!("0{n}"),
        n => n.to_string(),
    };
    let edges: Vec<(String, String)> = (0..30_000).map(|_| (name(), name())).collect();
    let graph = Graph::from_edges(edges.iter().cloned()).unwrap();
    let mut numbers = HashMap::new();
    for name in edges.iter().flat_map(|(from, to)| [from, to]) {
        let next = numbers.len();
        let number = *numbers.entry(name).or_insert(next);
        assert_eq!((graph.vertex(name).unwrap(), graph.name(number)), (number, name.as_str()));
    }
    assert_eq!(graph.edge_count(), edges.iter().collect::<HashSet<_>>().len());
    assert!(edges.iter().all(|(from, to)| graph.options(numbers[from]).any(|option| option == numbers[to])));
}

#[test]
fn an_unknown_vertex_gets_the_nearest_names() {
    let graph = Graph::from_edges([("start", "finish")]).unwrap();
    assert_eq!(graph.vertex("strat").unwrap_err().help(), Some("the nearest name is `start`"));
    assert_eq!(graph.vertex("q").unwrap_err().help(), Some("its vertices are `start`, `finish`"));
}

#[test]
fn a_long_path_needs_no_stack_but_keeps_to_the_budget() {
    let graph = Graph::from_edges((0..300_001).map(|n| (n.to_string(), (n + 1).to_string()))).unwrap();
    assert_eq!(graph.values(&Budget::new().memory(1 << 20)).unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(graph.values(&Budget::new()).unwrap().value(0), Value::Finite(1.into()));
}
