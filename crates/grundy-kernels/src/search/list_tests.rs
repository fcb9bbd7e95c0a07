//! Programs on lists, sets and texts against the definition, interpreted and compiled.

use fastrand::Rng;

use super::RuleSearch;
use crate::testing::{meter, pick, rules, try_rules};
use grundy_compiler::{Layout, ListMoves, Tier};
use grundy_core::{Budget, Entries, ErrorKind, GO_ON, MILLISECOND, Mover, Position, Rules};

const TIERS: [Tier; 2] = [Tier::Interpreted, Tier::Compiled];

/// Each capital stands for a number, a condition, a list, a set, a text or a list of any type. The first forms of each
/// hold no capital. `@` is a new name, and `$` the last that is in scope.
const GRAMMAR: [(char, usize, &str); 6] = [
    (
        'N',
        7,
        "#; #; i; i; $; n; len(a); -#; (N + N); (N - N); (N * N); (N / 2); (N % 3); min(N, N); len(L); len(S); sum(L); \
         sum(S); min(L + [#]); max(L); min(S); max(S | {#}); min(#.. except L); L[N]; a[i]; a[i]; (L + [N])[0]; S[0]; \
         [N, N][i % 2]; (if C then N else N); gcd(N, N); sum(~N for @ in L); (N * 2**61); len(runs(L)); \
         sum(p * 3 + q for (p, q) in runs(L)); [[1, 2], [2, 2, 0]][i % 2][N % 2]; len([[1, 1], [2]][i % 2] except N)",
    ),
    (
        'C',
        2,
        "i > #; $ != #; N < N; N == N; L == L; L != L; L < L; L >= L; S == S; N in L; N not in S; (C and C); (C or C); \
         any(L); all(~C for @ in L); any(~C for @ in S); distinct(L); all(len(b) > N for b in [L, L])",
    ),
    (
        'L',
        4,
        "a; a; a[1..]; [3, 1, 1]; [N]; [N, N]; (L + L); (L * N); L[N..N]; L[N..]; L[0.. except N]; L[N.. step 2]; L[S]; \
         L[L]; L[-10**15..N except S]; sorted(L); sorted(S); reversed(L); put(L, N, N); put(a, i, N); S[N..]; \
         [~N for @ in L]; [~N for @ in S if ~C]; [~N for @ in L for y in 0..#]; (if C then L else L); \
         (if C then L else []); [b[0] + len(b) for b in [L + [1], [N]]]",
    ),
    (
        'S',
        3,
        "s; s; {1, 3}; {N, N}; (N..N); (S | S); (S & S); (S except S); (S except N); (L except N); (S upto N); \
         {~N for @ in L}; ((N.. step 2) & S); (if C then S else S); [{1, 2}, {0}][i % 2]",
    ),
    (
        'T',
        4,
        "t; t; \"ab\"; \"\"; t[i]; T[N]; (T + T); (T * N); T[N..N]; T[0.. except N]; sorted(T); reversed(T); \
         put(T, N, T); (if T < T then T else T); (if T in T then T else T); (if t[i] == \"a\" then T else T); \
         T[sum(c == \"b\" for c in T)..]",
    ),
    (
        'A',
        2,
        "a; a[i..]; A[0.. except i]; (A + A); sorted(A); reversed(A); put(A, #, a[i]); (if A < A then A else A); \
         (if a[i] == a[#] then A else A); (if a[i] in A then A else A); A[sum(x < a[i] for x in A)..]",
    ),
];

fn expand(form: &str, depth: usize, names: [usize; 2], rng: &mut Rng) -> String {
    let ([outer, next], mut is_inner) = (names, false);
    let symbol = |symbol: char| match (symbol, GRAMMAR.iter().find(|sort| sort.0 == symbol)) {
        ('~', _) => {
            is_inner = true;
            String::new()
        }
        ('@', _) => format!("x{next}"),
        ('$', _) => format!("x{outer}"),
        (_, Some(&(_, leaves, forms))) => {
            let forms: Vec<&str> = forms.split("; ").collect();
            let is_leaf = depth == 0 || rng.u8(..4) == 0;
            let form = pick(rng, if is_leaf { &forms[..leaves] } else { &forms });
            let scope = if std::mem::take(&mut is_inner) { next } else { outer };
            expand(&form, depth.saturating_sub(1), [scope, next + 1], rng)
        }
        _ => symbol.to_string(),
    };
    form.chars().map(symbol).collect()
}

fn random_list(rng: &mut Rng) -> Position {
    let len = *rng.choice(&[0, 1, 2, 3, 4, 5, 5, 6, 15, 70]).unwrap();
    let range = rng.choice([0..2, 0..5, 0..5, -2..6, 0..300]).unwrap();
    Position::list((0..len).map(|_| rng.i64(range.clone())))
}

fn random_text(rng: &mut Rng) -> Position {
    Position::text(&String::from_iter((0..rng.u8(..12)).filter_map(|_| rng.choice(['a', 'a', 'b', 'é']))))
}

/// Each part with whether its copies are odd.
type Options = Vec<Vec<(Position, bool)>>;

/// How many options the programs have listed, which is 0 where they doubt. They must doubt every error.
fn same_options(rules: &Rules, programs: &[ListMoves; 2], layout: &Layout, position: &Position) -> usize {
    let (meter, mut expected) = (meter().slice(20 * MILLISECOND), Options::new());
    let (mover, Some(words)) = (Mover::new(rules, &meter), layout.words(position.entries().1)) else {
        return 0;
    };
    let defined = mover.for_each(position, &mut |parts| {
        expected.push(parts.iter().map(|part| (part.position.clone(), part.copies.is_odd())).collect());
        Ok(GO_ON)
    });
    if defined.as_ref().is_err_and(|error| error.kind() != ErrorKind::Input) {
        return 0;
    }
    let listed = programs.each_ref().map(|program| {
        let mut found = Options::new();
        let walk = program.for_each((rules, layout), &words, &crate::testing::meter(), |parts| {
            found.push(parts.map(|(words, is_odd)| (layout.position(words), is_odd)).collect());
            Ok(GO_ON)
        });
        let is_done = walk.unwrap().is_some();
        // It starts again where it needs more room.
        let is_right = !is_done || defined.is_ok() && found.ends_with(&expected);
        let is_sound = found.iter().all(|option| expected.contains(option));
        assert!(is_right && is_sound, "{} at {position}: {found:?}, not {expected:?}", rules.text);
        is_done
    });
    assert_eq!(listed[0], listed[1], "{} at {position}", rules.text);
    if listed[0] { expected.len() } else { 0 }
}

/// How many of so many generated rules have had options listed by programs.
fn compare_generated(count: usize, seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let has_options = |_: &usize| {
        let is_open = rng.u8(..8) == 0;
        let form = match is_open {
            true => "a[] -> [A, A] for i in 0..len(a)-1".to_owned(),
            false => {
                let part = pick(&mut rng, &["(N, L, s, t)", "(n, a, S, t)", "(n, a, s, T)", "(N, L, S, T)"]);
                let option = pick(&mut rng, &["P", "P", "[P, P]", "[P] * (i - #/4)", "[P for z in 1..i]"]);
                let clauses =
                    pick(&mut rng, &["", "", "if C", "let l = L if l != L", "for w in L", "for w in S"]);
                let require = pick(&mut rng, &["", "", "; require sum(a) % 3 != # or len(s) > #"]);
                let option = option.replace('P', &part);
                format!(
                    "(n, a[], s{{}}, t[]) -> {option} for i in 0..min(len(a)-1, 4) let x0 = n - i {clauses}{require}"
                )
            }
        };
        let text = expand(&form, rng.usize(1..=3), [0, 1], &mut rng);
        let (Ok(rules), is_text) = (try_rules(&text), rng.bool()) else { return false };
        let positions = Vec::from_iter((0..10).map(|_| match (is_open, is_text) {
            (true, true) => random_text(&mut rng),
            (true, false) => random_list(&mut rng),
            _ => {
                let set = Position::set((-1..7).filter(|_| rng.bool()));
                Position::tuple([rng.i64(0..5).into(), random_list(&mut rng), set, random_text(&mut rng)])
            }
        }));
        let (layout, programs) = (Layout::of(positions[0].entries().1), TIERS.map(ListMoves::new));
        let fitting = positions.iter().filter(|position| rules.check_form(position).is_ok());
        fitting.map(|position| same_options(&rules, &programs, &layout, position)).sum::<usize>() > 0
    };
    (0..count).filter(has_options).count()
}

#[test]
fn generated_rules_have_the_options_of_the_definition() {
    let listed = compare_generated(250, 1);
    assert!(listed > 150, "{listed}");
}

#[test]
#[ignore = "it takes minutes"]
fn five_thousand_rules_on_lists() {
    let listed = compare_generated(5000, 2);
    assert!(listed > 3000, "{listed}");
}

/// The value, and who wins in normal and in misère play, or else the error.
fn answers(search: &mut RuleSearch, position: &Position) -> Result<(bool, Option<bool>, u32), String> {
    let meter = meter();
    let mut ask = || {
        let outcomes = (search.wins(position, &meter)?, search.wins_misere(position, &meter)?);
        Ok((outcomes.0, outcomes.1, search.value(position, &meter)?))
    };
    ask().map_err(|error: grundy_core::Error| error.to_string())
}

#[test]
fn searches_have_the_answers_of_the_definition() {
    let chomp =
        "A[] -> [A[0..i-1] + [min(x, k) for x in A[i..]]] for i in 0..len(A)-1 for k in (i == 0)..A[i]-1";
    let drop = "A[] -> A[0.. except i] if A != sorted(A) for i in 0..len(A)-1";
    let games: [(&str, &[&str]); 12] = [
        (chomp, &["[5,5,5,5]", "[2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2]", "[17,3]"]),
        (
            drop,
            &[
                "[]",
                "[5,-3,2^61,4,2^62,1,2^70]",
                "\"badce\"",
                "[[2],[1,1],[1],[]]",
                "[9,300,7,70000,5,4,3,2]",
            ],
        ),
        (drop, &["\"badce\"", "[2,1,3]", "\"zyxwvutsrq\""]),
        (
            "W[] -> [W[0..i-1], W[i+2..]] for i in 0..len(W)-2 if W[i] == W[i + 1]",
            &["\"aabbbaaaabbabbbbaa\""],
        ),
        ("(n, U{}) -> (n - k, (U | {k}) upto n - k) for k in 1..n except U", &["20,{}"]),
        ("(k, A[]) -> (k - 1, A * j) for j in 1..5; (k, A[]) -> (k - 2, A[1..])", &["4,[1,2]", "1,[0,0,1]"]),
        ("(k, A[]) -> (k - 1, A * 300), (k - 2, A + [k]) if k > 0", &["2,[1,2]"]),
        ("(k, A[]) -> (k - 1, [x * j for x in A]) for j in {1, 2**20}; require sum(A) % 7 > 0", &["6,[1,2]"]),
        (
            "A[] -> win if A == [1, 2]; A[] -> put(A, i, A[i] - 1) for i in 0..len(A)-1 if A[i] > 0",
            &["[4,5]"],
        ),
        ("A[] -> A[1..] if A[1] > 0", &["[1,2,3]"]),
        ("A[] -> A[k..] for k in 1..len(A) if sum(j % A[0] for j in 1..50000) % 3 > 0", &["[7,3,9,4,11,5]"]),
        ("A[] -> reversed(A)", &["[1,2]"]),
    ];
    for (text, positions) in games {
        let rules = rules(text);
        let tiers = [Tier::Interpreted, Tier::Compiled, Tier::CompiledWhenHot];
        let mut searches = tiers.map(|tier| RuleSearch::with_tier(rules.clone(), tier, &meter()).unwrap());
        for position in positions.iter().map(|position| position.parse::<Position>().unwrap()) {
            let mut naive = RuleSearch::new(rules.clone(), &meter()).unwrap();
            let value = naive.next_value(&position, &|_| None, false, &meter());
            let misere = value.is_ok() && !rules.splits();
            let misere = misere.then(|| wins_misere(&rules, &position, &mut Default::default()));
            let expected = value.map(|value| (value != 0, misere, value)).map_err(|error| error.to_string());
            for search in &mut searches {
                assert_eq!(answers(search, &position), expected, "{text} at {position}");
            }
        }
    }
}

fn wins_misere(
    rules: &Rules,
    position: &Position,
    known: &mut rustc_hash::FxHashMap<Position, bool>,
) -> bool {
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let mut options = Vec::new();
    let visit = &mut |parts: &[grundy_core::Part]| {
        options.push(parts[0].position.clone());
        Ok(GO_ON)
    };
    let _ = Mover::new(rules, &meter()).for_each(position, visit).unwrap();
    let wins = options.is_empty() || options.iter().any(|option| !wins_misere(rules, option, known));
    known.insert(position.clone(), wins);
    wins
}

#[test]
fn programs_on_lists_answer_to_the_budget() {
    let start = Position::list([1, 2]);
    for tier in TIERS {
        let stop = |text: &str, meter: &grundy_core::Meter| {
            let mut search = RuleSearch::with_tier(rules(text), tier, meter).unwrap();
            search.value(&start, meter).unwrap_err().kind()
        };
        let long = "A[] -> A[1..] if any(A[0] * k < 0 for k in 1..10**15)";
        assert_eq!(stop(long, &meter().slice(5 * MILLISECOND)), ErrorKind::NoAnswer);
        for large in
            ["A[] -> A * 10**12", "A[] -> A + [k] for k in 1..10**15", "A[] -> A + [1] if len(A) < 10**9"]
        {
            assert_eq!(stop(large, &Budget::new().memory(1 << 21).start()), ErrorKind::Memory, "{large}");
        }
    }
}
