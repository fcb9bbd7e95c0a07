//! Removal games, graphs as parameters and tables over parameters, from the command line.

mod common;

use common::{Run, grundy, root};
use serde_json::{Value, json};

fn run(line: &str, stdin: &str) -> Run {
    grundy(&root(), &shlex::split(line).unwrap(), stdin.as_bytes())
}

fn answer(line: &str, stdin: &str) -> Value {
    let run = run(&format!("{line} --json"), stdin);
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {}", run.err))
}

fn sorted_moves(answer: &Value) -> Vec<String> {
    let moves = answer["moves"].as_array().unwrap().iter();
    let mut moves = Vec::from_iter(moves.map(|made| format!("{} {}", made["component"], made["to"])));
    moves.sort();
    moves
}

/// A requirement that reads the set leaves the same game to the general search.
const UNRECOGNISED: &str = "; require len(S) >= 0";

#[test]
fn sums_and_judges_have_the_answers_of_the_general_search() {
    let games = [
        "param G = grid(3, 4); S{} -> S except {u, v} for u in S for v in G[u] if v in S",
        "S{} -> {x for x in S if x / 4 < p / 4 or x % 4 < p % 4} for p in S",
        "S{} -> {x for x in S if (x + 1) % (p + 1) != 0} for p in S",
        "param G = [{2 * v + 1, 2 * v + 2} for v in 0..11]; S{} -> S except reach(G, v, S) for v in S",
    ];
    let input = "4\n2 3 0 1 2 5 0 1 4 5 6\n1 12 0 1 2 3 4 5 6 7 8 9 10 11\n2 2 0 1 2 0 1\n1 6 0 1 2 3 7 11\n";
    for rules in games {
        let both = |line: &dyn Fn(&str) -> String| {
            ["", UNRECOGNISED].map(|more| run(&line(&format!("{rules}{more}")), input))
        };
        let [own, general] = both(&|rules| {
            format!("solve '{rules}' 0..11 0..6:3 '{{0,1,2,5,6}}' + nim 2 --all-moves --json -v")
        });
        assert!(
            !own.err.contains("reachable positions") && general.err.contains("reachable positions"),
            "{rules}"
        );
        let [own, general] = [own, general].map(|run| serde_json::from_str::<Value>(&run.out).unwrap());
        assert_eq!(
            (&own["value"], &own["move_count"], sorted_moves(&own)),
            (&general["value"], &general["move_count"], sorted_moves(&general))
        );
        for output in
            ["", r#"; output "{value} by {moves}: {winning(len(S) * 9 + part)}" else "lost""#, "; misere"]
        {
            let [own, general] = both(&|rules| format!("judge '{rules}{output}'"));
            assert_eq!(
                (own.code, own.out.lines().count(), &own.out),
                (0, 4, &general.out),
                "{rules}{output}: {}",
                own.err
            );
        }
    }
}

#[test]
fn every_way_to_write_an_undirected_graph_gives_one_game() {
    let files = [
        "graph { a -- b -- c; b -- {d e}; e -- f }",
        "digraph { a -> b -> a; b -> {c d e} -> b; e -> f -> e }",
        "a -- b -- c\r\nb <-> d\r\nb<->e\r\ne - f\r\n",
        "a b\nb c\nb d\nb e\ne f\n",
        "a: b\nb: c d e\ne: f\n",
        "Source,Target,Type\na,b,Undirected\nb,c,Undirected\nb,d,Undirected\nb,e,Undirected\ne,f,Undirected\n",
        r#"{"directed": false, "links": [["a","b"], ["b","c"], ["b","d"], ["b","e"], ["e","f"]]}"#,
        r#"{"edges": [["a","b"], ["b","c"], ["b","d"], ["b","e"], ["e","f"]]}"#,
    ];
    for (game, value) in [("node-kayles", "0"), ("arc-kayles", "2"), ("hackenbush", "3")] {
        let listed = answer(&format!("solve {game} 'G=[{{1}},{{0,2,3,4}},{{1}},{{1}},{{1,5}},{{4}}]'"), "");
        assert_eq!(listed["value"], value, "{game}");
        for file in files {
            let solved = answer(&format!("solve {game} G=@-"), file);
            assert_eq!(
                (&solved["value"], &solved["components"][0]["position"]),
                (&json!(value), &json!("{a,b,c,d,e,f}")),
                "{game} on {file}"
            );
        }
    }
}

#[test]
fn names_stand_wherever_the_rules_hold_vertices() {
    let file = r#"digraph { 3 -> "x, y" -> "1..2" -> 1 -> 2; 3 -> "q\"" }"#;
    let walk = "param G, goal; (v, n, U{}) -> (w, n - 1, U | {v}) for w in G[v] except U if w != goal";
    let solved = answer(&format!(r#"solve '{walk}' G=@- goal=2 '3,9,{{1..2,"q\""}}'"#), file);
    assert_eq!(solved["components"][0]["position"], r#"3,9,{"1..2","q\""}"#);
    assert_eq!(solved["moves"][0]["to"], json!([r#""x, y",8,{3,"1..2","q\""}"#]));
    let taken = answer("solve node-kayles G=@- --undirected 1..3", "3 -> 1\n1 -> 2\n2 -> 4\n");
    assert_eq!((&taken["value"], &taken["moves"][0]["at"]), (&json!("2"), &json!(["1"])));
    assert!(run("solve 'param G; v -> w for w in G[v]' G=@- a", "a b\n").err.contains("read one way"));
}

#[test]
fn a_tree_of_many_vertices_has_the_closed_form() {
    let spine = String::from_iter((1..20_000).map(|vertex| format!("v{} v{vertex}\n", vertex - 1)));
    let solved = answer("solve hackenbush G=@- --timeout 100", &(spine + "v0 a\na b\n"));
    assert_eq!(
        (&solved["value"], &solved["moves"][0]["at"]),
        (&json!((19_999 ^ 2).to_string()), &json!(["v3"]))
    );
}

#[test]
fn refusals_name_their_cause() {
    let cases = [
        ("solve hackenbush G=@examples/ring.dot", "", 2, "ring.dot: the graph is of the wrong kind"),
        ("solve hackenbush G=@-", "graph { a -- b -- c -- a; d }", 2, "it is connected"),
        ("solve node-kayles G=@-", "digraph { a -> b }", 2, "`a` leads to `b` but not back"),
        ("solve node-kayles G=@-", "a -> b\nb -- c\n", 2, "some edges are directed"),
        ("solve node-kayles G=@examples/ring.dot a,zebra", "", 2, "no vertex `zebra`"),
        ("solve node-kayles G=@missing.dot", "", 2, "missing.dot"),
        ("solve node-kayles H=@examples/ring.dot", "", 2, "no parameter `H`"),
        ("solve cram r=@examples/ring.dot", "", 2, "`r` cannot be a graph"),
        ("solve 'param s, G; start s; v -> w for w in G[v]' s=1 G=@-", "1 2\n", 2, "give `G` first"),
        ("solve nim 3 --header yes", "", 2, "for a graph's file"),
        ("solve --graph examples/ring.dot a", "", 2, "undirected"),
        ("solve cram r=9 c=9 --timeout 0.5", "", 3, "time limit"),
        ("solve cram r=51 c=51 --memory 3M", "", 3, "memory"),
        ("table cram --to r=3", "", 2, "`c` has no value"),
        ("table cram --to r=3,3", "", 2, "names no parameter"),
        ("table cram --to r=3,G=3", "", 2, "it is no number"),
        ("table cram r=2 --to r=3,c=3", "", 2, "given a value"),
        ("table cram --to r=2,c=2 --format dot", "", 2, "two settings"),
        ("solve chomp r=2 c=3 0..5", "", 2, "not a legal position"),
        ("solve cram r=2 c=3 a1,d1", "", 2, "`d1` is no cell"),
        ("solve node-kayles G=examples/ring.dot", "", 2, "G=@examples/ring.dot"),
        ("table 'param G; v -> w for w in G[v]' G=@- --to 1", "2 1\n", 2, "`v` is a vertex"),
        ("table 'param G, s; start s; v -> w for w in G[v]' G=@- --to s=1", "2 1\n", 2, "`s` is a vertex"),
        (
            "solve 'S{} -> S except 0 if len(S & (0..3999)) >= 1 and all(y in S for y in 0..50000)' 0..50000 -v",
            "",
            0,
            "reachable positions",
        ),
        ("table osho --to b=3", "", 2, "needs a `start`"),
    ];
    for (line, stdin, code, cause) in cases {
        let run = run(line, stdin);
        assert!(
            run.code == code && run.out.is_empty() == (code != 0) && run.err.contains(cause),
            "{line} exited {}: {}",
            run.code,
            run.err
        );
    }
}

#[test]
fn a_table_over_parameters_has_each_start_that_is_legal() {
    assert_eq!(run("table cram r=1 --to c=6 --format bfile", "").out, "0 0\n1 0\n2 1\n3 1\n4 2\n5 0\n6 3\n");
    let rules = "param a, b; require a != b; start 6 / a + b; take 1, 2; n -> win if n == 5";
    assert_eq!(
        run(&format!("table '{rules}' --from b=1 --to a=2,b=2 --format csv"), "").out,
        "a,b,value\n1,2,2\n2,1,1\n"
    );
    assert_eq!(
        run("table chomp --from 1 --to r=1,c=3 --misere --format csv", "").out,
        "r,c,value\n1,1,1\n1,2,0\n1,3,2\n"
    );
    assert_eq!(answer("plot chomp --to r=3,c=3", "")["status"], "computed");
}

#[test]
fn play_answers_by_the_mirror_on_a_board_that_cannot_be_searched() {
    let out = run("play cram r=10 c=10 --timeout 100", "a1 a2\ntake C5 and d5\na1 b1\nb2\n").out;
    for line in ["I take j9 and j10.", "I take g6 and h6.", "a1 is not there", "no rule takes b2"] {
        assert!(out.contains(line), "{line} in {out}");
    }
    let rules = "S{} -> S except v except w for v in S for w in {v, v + 1}";
    let out = run(&format!("play '{rules}' 1..3 + nim 1"), "moves\n#1 1 2\n").out;
    assert!(out.contains("  #1 1\n  #1 1 2\n") && out.contains("Position: {3}  1"), "{out}");
}

#[test]
fn what_is_typed_means_what_it_shows() {
    let value = |line: &str, stdin: &str| answer(line, stdin)["value"].clone();
    assert_eq!(value("solve hackenbush G=@-", "5\n1 2\n2 3\n3 4\n3 5\n"), "2");
    assert_eq!(value("solve hackenbush G=@- --header no", "5\n1 2\n2 3\n3 4\n3 5\n"), "4");
    assert_eq!(value("solve 'param G; v -> w for w in G[v]' G=@- a:2", "a -> b\nb -> c\na:2 -> c\n"), "1");
    assert_eq!(value("solve 'param G, t; v -> w for w in G[v] if w <= t' G=@- t=1 1", "1 -> 2\n"), "0");
    assert_eq!(value("solve cram r=2 c=3 a1,b1,b2,c2", ""), "2");
    assert_eq!(
        value(
            "solve 'S{} -> S except T for T in subsets(S) if len(T) > 0' 1..11 --memory 8M --timeout 100",
            ""
        ),
        "11"
    );
    assert_eq!(
        answer("solve 'S{} -> S except {x / 10, x} for x in S if x % 10 > 0' 12,25,1234", "")["moves"][0]["at"],
        json!(["12"])
    );
    // One move needs 1 and 2 and removes 1, and another removes both.
    let rules = "S{} -> S except x for x in S if x + 1 in S; S{} -> S except {x - 1, x} for x in S if x == 2";
    assert!(run(&format!("play '{rules}' 1,2,5,6"), "hint\n").out.contains("You can win: `1`."));
    assert!(run("play 'S{} -> S except max(S) if len(S) > 0' 1..3", "3\n").out.contains("Position: {1,2}"));
}
