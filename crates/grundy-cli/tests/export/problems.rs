//! Whole problems: lists, sets and texts in the layout, the positions and the answers.

use super::{Trial, agree, pairs};

fn problem(game: &str, input: impl Into<String>) -> Trial {
    Trial { words: vec![game.to_owned()], to: None, input: input.into(), stops: None }
}

/// Prints the expressions, which see a list `A`, a number `k` and a word `W`.
fn printing(expressions: &[&str]) -> Trial {
    let text: Vec<String> = expressions.iter().map(|e| format!("{{ {} }}", e.replace('"', "\\\""))).collect();
    let text = format!("{{k}} {{A}} {{W}}|{}", text.join("|"));
    let game = format!("take 1..n\ninput *case(N N*A k word(W) -> k)\noutput \"{text}\" else \"{text}\"");
    problem(&game, "1 4 0 a  5 3 0 -2 3 7 2 abcab  6 1 1 0 0 9 2 5 x..xx.")
}

#[test]
fn every_form_of_data() {
    agree(&[
        printing(&[
            "A[0]",
            "A[1.. step 2]",
            "A[0.. except k]",
            "A[-3..k]",
            "A[{k, 0, 9}]",
            "W[1..k]",
            "W[0]",
        ]),
        printing(&[
            "A + [k]",
            "A * k",
            "W + \"!\"",
            "W * (k - 2)",
            "A == sorted(A)",
            "W < \"b\"",
            "A < [3, 1]",
        ]),
        printing(&[
            "len(A)",
            "len(W)",
            "sum(A)",
            "min(A)",
            "max(A)",
            "distinct(A)",
            "sorted(A)",
            "reversed(A)",
        ]),
        printing(&[
            "any(x > 6 for x in A)",
            "all(A)",
            "k in A",
            "\"x\" in W",
            "put(A, 0, k)",
            "put(W, 0, \"y\")",
            "reversed(W)",
        ]),
        printing(&["{x % 3 for x in A} | {k}", "{x for x in A} & (0..3)", "{x for x in A} except 3 upto 5"]),
        printing(&["[x * y for x in A if x > 0 for y in 1..k]", "[s + l for (s, l) in runs(A)]"]),
        printing(&[
            "runs([c == \"x\" for c in W])",
            "factors(k * 12 + 1)",
            "partitions(k)",
            "nim_product(k, 14)",
        ]),
        printing(&[
            "[sum(S) for S in subsets(1..k)]",
            "join(A, \"+\")",
            "text(k) + text(A)",
            "len(text(-k))",
        ]),
        printing(&["grid(2, k + 1)", "reach(grid(2, 3), 0, 0..5 except k)", "edges(5, [0, k], [1, 3])"]),
        printing(&["arcs(5, [0, k], [1, 3])[k]", "[[x, k] for x in A]", "sorted([W[0..i] for i in {0, k}])"]),
    ]);
}

#[test]
fn parts_that_are_computed() {
    let rows = "2  3 1 2 3  4 5 0 7 7";
    agree(&[
        problem("take 1..n\ninput T T*case(N N*p -> x for x in p[1.. step 2])", rows),
        problem(
            "take 1, 3, 4\ninput T T*case(N N*c -> [i] * c[i] for i in 0..N-1)",
            "2 2 9 1000000001 2 4 4",
        ),
        problem("take 1..n\ninput *case(R C R*(C*x -> sum(x)))", "2 2 1 2 3 0  1 3 1 1 1"),
        problem("take 1..n\ninput N {N - 1}*(U V) case(k -> len(edges(N, U, V)[k]))", "3 1 2 1 3 1"),
        problem(
            "take 1..n\ninput *case(R R*word(B) -> l for row in B for (_s, l) in runs([c == \"o\" for c in row]))",
            "2 oo.o ooo  1 o.oo",
        ),
        problem(
            "param a, b, m = a + b; take 1..m\ninput \"<\" *case(a b n) \">\"\noutput \"W\" else \"L\" end \",\"",
            "1 1 3  1 2 3  2 2 1000000000000",
        ),
    ]);
}

#[test]
fn answers_that_name_the_move() {
    let rows = "3 1 2 3  3 5 7 9  2 8 6  1 0";
    let file =
        |rules: &str, text: &str| format!("{rules}\ninput *case(N N*n)\noutput \"{text}\" else \"none\"");
    agree(&[
        problem(&file("n -> n - k for k in 1..n", "{winning([part + 1, k])[0]} {moves}"), rows),
        problem(
            "A[] -> win if len(A) == 2\ninput *case(L L*A)\noutput \"{winning(A)}\" else \"-\"",
            "1 1  2 3 4",
        ),
        problem(&file("n -> n - k for k in 1..min(n, 3)", "{winning(k)}"), "2 1000000000000 5"),
        problem(&file("n -> n - k for k in 1..n", "{max(winning(k))}"), "2 1000000000000 5"),
        problem(&file("n -> n - k for k in {1, 3, 4} if k <= n", "{winning(k)} {winning(n)} {value}"), rows),
        problem(&file("n -> [a, n - 2 - a] for a in 0..n-2", "{winning(a)} {moves}"), rows),
        problem(&file("n -> win if n == 9; n -> n - k for k in 1..2 if k <= n < 9", "{winning(part)}"), rows),
    ]);
}

#[test]
fn positions_from_the_input() {
    let cram = "param r, c, G = grid(r, c); start 0..r*c-1
        S{} -> S except {u, v} for u in S for v in G[u] if v in S\ninput *case(r c)";
    let sorting = "A[] -> A[0.. except i] if A != sorted(A) for i in 0..len(A)-1\ninput *case(N N*A)";
    let word =
        "W[] -> W[1..] if len(W) > 1 and W[0] <= W[1]; W[] -> W[0..len(W)-2] if len(W) > 1 and W[0] == \"a\"
        input *case(N N*word(W))\noutput \"{value}\" else \"0\"";
    let token =
        "param N, U = [], V = [], G = arcs(N, U, V); v -> u for u in G[v]\ninput N M M*(U V) *case(v)";
    let cutting = "(w, h) -> win if w == 1 or h == 1
        (w, h) -> [(a, h), (w - a, h)] for a in 1..w-1; (w, h) -> [(w, a), (w, h - a)] for a in 1..h-1
        input *case(w h)";
    agree(&[
        problem(
            "(r, c) -> [(u, c), (r, v)] for u in 0..r-1 for v in 0..c-1; (r, c) -> (u, 0) if c == 0 for u in 0..r-1
            (r, c) -> (0, v) if r == 0 for v in 0..c-1; input *case(N N*(y x -> (y, x)))",
            "2 1 1 0 1  2 2 3 1 2  3 1 2 2 1 3 3",
        ),
        problem(cram, "1 1  2 2  2 3  3 3  1 9"),
        problem(sorting, "3 1 3 2  5 5 3 2 1 4  4 4 3 2 1  1 1"),
        problem(word, "1 aabca  2 abab aaa  1 b"),
        problem(token, "4 4 1 2 2 3 1 3 3 4  1 2 3 4"),
        problem(cutting, pairs(1..9, 1..9).join("\n")),
        problem(
            "(n, U{}) -> (n - k, U | {k}) for k in 1..n except U\ninput *case(x -> (x, {}))",
            "0 1 2 5 9 14",
        ),
    ]);
}

#[test]
fn automata_and_misere_play_of_one_position() {
    let far =
        "420196140995403969 267914295  420196140995403969 267914296  1000000000000000000 1000000000000000000";
    agree(&[
        problem(
            "(n, most) -> (n - k, 2 * k) for k in 1..min(n, most)\ninput *case(n most)",
            format!("0 0 8 7 8 8 12 1 {far}"),
        ),
        problem(
            "take 1; n -> n / 5 if n > 0\ninput *case(n)\noutput \"{value}\" else \"0\"",
            "0 1 5 26 625 999999999999999999",
        ),
        problem(
            "misere; (a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)\ninput *case(a b)",
            "0 0  0 1  2 2  1 2  3 5  161803398874989484 261803398874989484  161803398874989485 261803398874989484",
        ),
    ]);
}

#[test]
fn tame_misere_games_and_embedded_tables() {
    let rows = "1 1  2 1 1  3 1 1 1  2 2 2  3 1 2 3  2 4 1000000000000  0";
    agree(&[
        problem("misere; take 1..n\ninput *case(N N*n)", rows),
        problem("misere; take 1..3\ninput *case(N N*n)", rows),
        problem("n -> [a, n - a] for a in 1..(n-1)/2\ninput *case(n)", "1 2 3 4 1222 1223 19999").to(20_000),
    ]);
}

#[test]
fn misere_quotients() {
    let rows = "0  1 1  2 5 5  5 25 12 9 20 17  3 0 4 11  2 8 19";
    let copies = "input *case(a k b -> [a] * k + [b])";
    agree(&[
        problem("misere; octal 0.77\ninput *case(N N*n)", format!("{rows}  3 999999999999999925 805 23")),
        problem(
            &format!("misere; octal 0.123; {copies}"),
            "9 0 1  8 1 1  8 2 3  9 5 3  3 1000000000000 77777777777",
        ),
        problem("misere; n -> [a, n - a] for a in 1..(n-1)/2\ninput *case(N N*n)", rows).to(25),
    ]);
}

#[test]
fn ranges_of_heaps_and_nim_products() {
    let formats = "input *case(a b -> [i for i in a..b]); output \"{value}\" else \"0\"";
    let ranges = |rules: &str| {
        problem(&format!("{rules}; {formats}"), "0 6  9 2  5 5  3 999999999999999999  70 12345678901")
    };
    let corners = "(x, y) -> [(a, y), (x, b), (a, b)] for a in 0..x-1 for b in 0..y-1";
    agree(&[
        ranges("take 1..n"),
        ranges("octal 0.77"),
        ranges("n -> [i for i in a..n-1] for a in 1..n"),
        problem(
            &format!("{corners}; input *case(x y); output \"{{value}}\" else \"0\""),
            "0 4  6 9  1000000000 987654321",
        ),
    ]);
}
