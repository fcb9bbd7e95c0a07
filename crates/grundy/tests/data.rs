//! Lists, sets and texts, through the public interface: expressions, positions, `start`, `win`, layouts and answers.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy::{Budget, Component, ErrorKind, Game, Position, Sum, Winner};

/// What is printed, with `|` between the lines, and then the error.
fn judged(rules: &str, input: &str) -> (String, Option<grundy::Error>) {
    let (game, mut output) =
        (Game::parse(rules).unwrap_or_else(|error| panic!("{rules}: {error}")), Vec::new());
    let error =
        game.judge(input.as_bytes(), &mut output, false, &Budget::new().memory(64 << 20)).unwrap().err();
    (String::from_utf8(output).unwrap().trim_end().replace('\n', "|"), error)
}

fn judge(rules: &str, input: &str) -> String {
    let (output, error) = judged(rules, input);
    assert!(error.is_none(), "{rules}: {error:?}");
    output
}

/// Rules that print an expression, which sees `A = [3, 0, -2, 3, 7]`, `k = 2` and `W = "abcab"`.
fn printing(expression: &str) -> (String, Option<grundy::Error>) {
    let text = format!("{{k + len(A) + len(W)}}:{{ {} }}", expression.replace('"', "\\\""));
    let rules = format!("take 1; input case(N N*A k word(W) -> 1); output \"{text}\" else \"\"");
    let (output, error) = judged(&rules, "5 3 0 -2 3 7 2 abcab");
    (output.trim_start_matches("12:").to_owned(), error)
}

#[test]
fn expressions_have_their_values() {
    let cases = [
        ("A[1.. step 2]", "0 3"),
        ("A[-3..1] + A[4..9]", "3 0 7"),
        ("A[0.. except k]", "3 0 3 7"),
        ("A[{4, 0, 9}]", "3 7"),
        ("W[1..k] + W[0] * k", "bcaa"),
        ("[A == sorted(A), W < \"b\", 7 in A, \"d\" in W]", "0 1 1 0"),
        ("[len(A), sum(A), min(A), max(A), distinct(A)]", "5 11 -2 7 0"),
        ("reversed(sorted(A))", "7 3 3 0 -2"),
        ("[any(10 / x > 1 for x in A), all(10 / x > 5 for x in A)]", "1 0"),
        ("put(A, k, 9)", "3 0 9 3 7"),
        ("{x % 3 for x in A} | {5}", "0 1 5"),
        ("{x for x in A} & (0..3)", "0 3"),
        ("{x for x in A} except 3 upto 5", "-2 0"),
        ("[x * y for x in A if x > 0 for y in 1..k]", "3 6 3 6 7 14"),
        ("[10 * s + l for (s, l) in runs(A)]", "1 23"),
        ("factors(360) + factors(1)", "2 2 2 3 3 5"),
        ("[join(P, \"+\") for P in partitions(4)]", "1+1+1+1 1+1+2 1+3 2+2 4"),
        ("[len(partitions(20)), len(subsets(1..6)), sum(sum(S) for S in subsets(1..4))]", "627 64 80"),
        ("any(len(P) == 99 for P in partitions(100))", "1"),
        ("[join(S, \",\") for S in grid(2, 3)]", "1,3 0,2,4 1,5 0,4 1,3,5 2,4"),
        ("[edges(3, [0, k], [1, 1])[1], arcs(3, [0, k], [1, 1])[k]] == [{0, 2}, {1}]", "1"),
        ("reach(grid(3, 3), 0, 0..8 except {1, 4, 7})", "0 3 6"),
        ("text(-k) + text(len(W))", "-25"),
    ];
    for (expression, value) in cases {
        let (output, error) = printing(expression);
        assert_eq!((&*output, error.map(|error| error.to_string())), (value, None), "{expression}");
    }
}

#[test]
fn bad_values_are_errors_with_a_place() {
    for expression in ["A[5]", "A[-1]", "put(A, 9, 0)", "max(A[9..])", "edges(1, [2], [0])", "factors(0)"] {
        let error = printing(expression).1.unwrap_or_else(|| panic!("{expression} has a value"));
        assert!(error.kind() == ErrorKind::Input && error.place().is_some(), "{expression}: {error}");
    }
    for expression in ["A * 10**15", "[x for x in 1..10**15]", "grid(10**9, 10**9)", "subsets(1..60)"] {
        let error = printing(expression).1.unwrap_or_else(|| panic!("{expression} has a value"));
        assert!(error.kind() != ErrorKind::Input, "{expression}: {error}");
    }
}

#[test]
fn type_errors_point_at_the_place() {
    let cases = [
        ("A[] -> A + 1 if len(A) > 0", "1"),
        ("A[] -> len(A)", "len(A)"),
        ("S{} -> S except x for x in S if S < {1}", "S < {1}"),
        ("n -> n - len(n)", "n"),
        ("n -> n - \"a\"", "\"a\""),
        ("take 1 if [1, \"a\"][n] > 0", "\"a\""),
        ("misere; n -> win if n == 1", "win"),
    ];
    for (rules, place) in cases {
        let error = Game::parse(rules).err().unwrap_or_else(|| panic!("{rules} was accepted"));
        let found = error.place().map(|(text, range)| &text[range]).unwrap_or_default();
        assert!(found.contains(place) && error.help().is_some(), "{rules}: `{found}` {error}");
    }
}

#[test]
fn the_nim_product_is_the_value_of_turning_corners() {
    let corners = Game::parse("(x, y) -> [(a, y), (x, b), (a, b)] for a in 0..x-1 for b in 0..y-1").unwrap();
    let table = corners.table([17, 17], &Budget::new()).unwrap();
    let cells = || (0..=17).flat_map(|x| (0..=17).map(move |y| [x, y]));
    let input: String = cells().map(|[x, y]| format!("{x} {y} ")).collect();
    let values: Vec<String> = cells().map(|cell| table.get(cell).unwrap().to_string()).collect();
    let rules = "take 1; input *case(x y -> 1); output \"{nim_product(x, y)}\" else \"\"";
    assert_eq!(judge(rules, &input), values.join("|"));
    // A Fermat power squares to one and a half times itself.
    assert_eq!(judge(rules, "4294967296 4294967296"), "6442450944");
}

#[test]
fn layouts_compute_their_parts_and_answers_name_the_move() {
    let value = "output \"{value}\" else \"0\"";
    let cases = [
        ("take 1..n; input case(N N*p -> x for x in p[1.. step 2])", value, "4 9 1 9 6", "7"),
        (
            "take 1..n; input case(N N*c -> [i] * c[i] for i in 0..N-1)",
            value,
            "3 5 1000000001 1000000000",
            "1",
        ),
        ("take 1..n; input case(R C R*(C*x -> sum(x)))", value, "2 2 1 2 3 1", "7"),
        (
            "take 1..n; input N {N - 1}*(U V) *case(v -> len(edges(N, U, V)[v]))",
            value,
            "3 1 2 1 3 1 2",
            "2|1",
        ),
        ("take 1..n; input case(R R*word(B) -> len(row) for row in B)", value, "2 ab.c x", "5"),
        ("param a, m = 2 * a; take 1..m; input *case(a n)", value, "1 5 2 9", "2|4"),
        ("take 1..n; input \"<\" *case(_ n) \">\"", "output \"W\" else \"L\" end \",\"", "x 1 y 0", "<W,L,>"),
        ("take 1..n; input case(c -> [1] * c)", "output \"{moves}\" else \"\"", "1000000001", "1000000001"),
        (
            "n -> n - k for k in 1..n; input *case(N N*n)",
            "output \"{winning([part, k])} {moves}\" else \"-\"",
            "3 3 5 7  2 4 4  2 1 1000000000000",
            "0 1 1 1 2 1 3|-|1 999999999999 1",
        ),
    ];
    for (rules, output, input, expected) in cases {
        assert_eq!(judge(&format!("{rules}; {output}"), input), expected, "{rules}");
    }
}

#[test]
fn answers_that_are_printed_stay_printed() {
    let (output, error) = judged("take 1; input *case(N N*A i -> A[i])", "2 1 2 0\n2 1 2 2");
    assert!(output == "First" && error.unwrap().place().is_some());
    let (output, error) = judged("take 1; input *case(N N*A -> sum(A))", "1 2\n2 1");
    assert!(output == "Second" && error.unwrap().to_string().contains("`A`"));
    let (output, error) = judged("A[] -> reversed(A) if len(A) > 1; input *case(N N*A)", "1 1  2 1 2");
    assert!(output == "Second" && error.unwrap().to_string().contains("go round"));
}

#[test]
fn a_start_stands_for_the_position() {
    let cram = "param r = 2, c = 3, G = grid(r, c); start 0..r*c-1
        S{} -> S except {u, v} for u in S for v in G[u] if v in S";
    let game = Game::parse(cram).unwrap();
    let start = game.start(&Budget::new()).unwrap().unwrap();
    assert_eq!(start, Position::set(0..6));
    assert_eq!(game.value(start, &Budget::new()).unwrap().value.unwrap().to_string(), "1");
    // One row is Dawson's Kayles.
    let rows =
        judge(&format!("{cram}; input *case(r c); output \"{{value}}\" else \"0\""), "1 4 1 5 1 6 1 9 1 10");
    assert_eq!(rows, "2|0|3|0|3");
}

/// Whether the player to move wins, by playing the whole sum out.
fn wins(sum: &Sum, memo: &mut HashMap<Vec<String>, bool>) -> bool {
    let mut key: Vec<String> = sum.components().iter().map(Component::to_string).collect();
    key.sort();
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let mut moves = (0..key.len()).flat_map(|index| sum.moves(index, usize::MAX, &Budget::new()).unwrap());
    let result = moves.any(|made| made.wins_at_once || !wins(&sum.after(&made), memo));
    *memo.entry(key).or_insert(result)
}

fn pick(rng: &mut Rng, forms: &[&str]) -> String {
    let form = rng.choice(forms).unwrap();
    form.chars().map(|c| if c == '#' { rng.u8(0..4).to_string() } else { c.to_string() }).collect()
}

#[test]
fn generated_games_on_lists_and_sets_agree_with_playing_them_out() {
    let lists = [
        "A[0.. except i] for i in 0..len(A)-1 if A[i] >= #",
        "A[1..] if len(A) > # and A != sorted(A)",
        "[A[0..i-1], A[i+1..]] for i in 0..len(A)-1 if A[i] != #",
        "put(A, i, x) for i in 0..len(A)-1 for x in 0..A[i]-1 if x >= A[i] - #",
        "reversed(A[1.. step 2]) if len(A) > #",
        "sorted(x - 1 for x in A if x > #) if len(A) > 0",
        "win if sum(A) == # + 1",
    ];
    let sets = [
        "S except x for x in S if x % 2 == # % 2",
        "S except {x, x + 1} for x in S if x + 1 in S",
        "[S upto x - 1, S except (0..x)] for x in S if x > #",
        "{x - 1 for x in S if x > #} if len(S) > 0",
        "T for T in subsets(S) if sum(S) - sum(T) == # + 1",
        "(S except x) | {x - 1} for x in S if x > #",
        "win if len(S) == 1 and # in S",
    ];
    let mut rng = Rng::with_seed(13);
    for round in 0..200 {
        let (head, forms) = if round % 2 == 0 { ("A[]", &lists) } else { ("S{}", &sets) };
        let rules: Vec<_> =
            (0..rng.usize(1..4)).map(|_| format!("{head} -> {}", pick(&mut rng, forms))).collect();
        let rules = rules.join("; ");
        let (game, mut memo) =
            (Game::parse(&rules).unwrap_or_else(|error| panic!("{rules}: {error}")), HashMap::new());
        for _ in 0..3 {
            let sum = Sum::new((0..rng.usize(1..3)).map(|_| {
                let entries: Vec<i64> = (0..rng.usize(0..4)).map(|_| rng.i64(0..4)).collect();
                Component::new(
                    &game,
                    if round % 2 == 0 { Position::list(entries) } else { Position::set(entries) },
                )
            }));
            let solution = sum.solve(&Budget::new()).unwrap_or_else(|error| panic!("{rules}: {error}"));
            assert_eq!(solution.winner == Winner::First, wins(&sum, &mut memo), "{rules} {sum:?}");
            assert_eq!(solution.winner == Winner::First, !solution.moves.is_empty());
            let is_good = |made: &grundy::Move| made.wins_at_once || !wins(&sum.after(made), &mut memo);
            assert!(solution.moves.iter().all(is_good), "{rules} {sum:?}");
            for component in sum.components() {
                let read = Component::parse(&game, &component.to_string()).unwrap();
                assert_eq!(read.position(), component.position());
            }
        }
    }
}

/// The game is written out here, so that nothing rests on how the rules treat `win`.
#[test]
fn whoever_plays_win_wins_the_whole_sum() {
    fn wins(heaps: &[u8], takes: &[u8], hot: &BTreeSet<u8>) -> bool {
        let after =
            |index: usize, take: u8| [&heaps[..index], &[heaps[index] - take], &heaps[index + 1..]].concat();
        heaps.iter().any(|heap| hot.contains(heap))
            || (0..heaps.len())
                .any(|i| takes.iter().any(|&k| k <= heaps[i] && !wins(&after(i, k), takes, hot)))
    }
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let (takes, hot) = ([rng.u8(1..3), rng.u8(3..5)], BTreeSet::from([rng.u8(0..4), rng.u8(0..9)]));
        let rules = format!("take {}, {}; n -> win if n in {hot:?}; input *case(2*n)", takes[0], takes[1]);
        let sums = || (0..9).flat_map(|a| (0..=a).map(move |b| [a, b]));
        let expected: Vec<_> =
            sums().map(|sum| if wins(&sum, &takes, &hot) { "First" } else { "Second" }).collect();
        let input: String = sums().map(|[a, b]| format!("{a} {b} ")).collect();
        assert_eq!(judge(&rules, &input), expected.join("|"), "{rules}");
        let table = Game::parse(&rules).unwrap().table(8, &Budget::new()).unwrap();
        assert!(
            (0..9)
                .all(|n| table.wins_at_once(n) == hot.contains(&n)
                    && table.get(n).is_none() == hot.contains(&n))
        );
    }
}

/// `judge` asks only who wins here, and picks a method for each case.
#[test]
fn cases_with_parameters_of_their_own_agree_with_their_values() {
    let mut rng = Rng::with_seed(5);
    for rules in
        ["param a, b; take a, b", "param a, b; take 1, a, a + b", "param a, b; n -> n / a, n - b if n >= b"]
    {
        let cases: Vec<[u32; 3]> =
            (0..300).map(|_| [rng.u32(2..9), rng.u32(1..30), rng.u32(..2000)]).collect();
        let winner = |&[a, b, n]: &[u32; 3]| {
            let game = Game::parse(rules).unwrap().with("a", a).unwrap().with("b", b).unwrap();
            let value = game.table(n, &Budget::new()).unwrap().get(n).unwrap();
            if value.to_string() == "0" { "Second" } else { "First" }
        };
        let input: String = cases.iter().map(|[a, b, n]| format!("{a} {b} {n} ")).collect();
        let expected: Vec<_> = cases.iter().map(winner).collect();
        assert_eq!(judge(&format!("{rules}; input *case(a b n)"), &input), expected.join("|"), "{rules}");
    }
}

#[test]
fn mangled_problems_never_panic() {
    let problems = [
        "param r , c , G = grid ( r , c ) ; start 0 .. r * c - 1 ; S {} -> S except { u , v } for u in S for v in G [ u ] \
         if v in S ; input * case ( r c ) ; output \"{ winning ( [ u , v ] ) }\" else \"{ case }\" end \" \"",
        "A [] -> A [ 0 .. except i ] if A != sorted ( A ) for i in 0 .. len ( A ) - 1 ; A [] -> win if sum ( A ) == 9 ; \
         input T T * case ( N N * A ) ; output \"{ value } { moves }\" else \"\"",
        "take 1 .. n ; input * case ( N { N - 1 } * x word ( W ) -> [ l + s ] * len ( W ) for ( s , l ) in runs ( x ) ) \"-\"",
        "( n , U {} ) -> ( n - k , U | { k } ) for k in 1 .. n except U ; input * ( case ( x -> ( x , {} ) ) _ ) until 0",
    ]
    .map(|text| text.split(' ').collect::<Vec<_>>());
    let (mut rng, words, mut accepted) = (Rng::with_seed(9), problems.concat(), 0);
    let budget = Budget::new().timeout(std::time::Duration::from_millis(50)).memory(16 << 20);
    for _ in 0..20_000 {
        let mut text = rng.choice(&problems).unwrap().clone();
        for _ in 0..rng.usize(1..3) {
            let (at, from) = (rng.usize(..text.len() - 2), rng.usize(..words.len() - 4));
            text.splice(at..at + rng.usize(..3), words[from..from + rng.usize(..4)].iter().copied());
        }
        let text = text.join(" ");
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match Game::parse(&text) {
            Ok(game) => game.judge(&b"2 2 1 3 3 2 1 0 2 1"[..], std::io::sink(), false, &budget).is_ok(),
            Err(error) => {
                assert!(error.place().is_some() || error.message().contains("no rule"), "{error}");
                false
            }
        }));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{text}")));
    }
    assert!(accepted > 500, "{accepted}");
}

/// With `{value}` in the output, `judge` takes the search of whole sums.
#[test]
fn the_winner_of_one_part_in_misere_play_agrees_with_its_value() {
    let mut rng = Rng::with_seed(8);
    let forms = [
        "n -> n - 1 - #",
        "n -> n / (2 + #) if n > #",
        "n -> [] if n % 5 == #",
        "take squares except 1 + #",
        "n -> n - k for k in [2, 5 + #] if sum([n, k]) % 4 != #",
        "require n != 4# + 1",
    ];
    let input: String = (0..40).map(|n| format!("{} ", n * 7 % 40)).collect();
    for _ in 0..100 {
        let [first, second] = [&forms[..5], &forms].map(|forms| pick(&mut rng, forms));
        let rules = format!("misere; {first}; {second}; input *case(n)");
        let values = judge(&format!("{rules}; output \"{{value}}\" else \"0\""), &input);
        let winners =
            Vec::from_iter(values.split('|').map(|value| if value == "0" { "Second" } else { "First" }));
        assert_eq!(judge(&rules, &input), winners.join("|"), "{rules}");
    }
}
