//! Exported code, compiled and run in each language, against `judge`.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod generated;
mod languages;
mod problems;

use std::fmt::Write;
use std::path::Path;

use languages::{LANGUAGES, build, build_all, run};

const HUGE: [u64; 7] = [
    999_999_999,
    2_562_991_876,
    1_000_000_000_002,
    576_460_752_303_423_487,
    576_460_752_303_423_488,
    999_999_999_999_999_999,
    1_000_000_000_000_000_000,
];

fn grundy(words: &[&str], input: &str) -> common::Run {
    let words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
    common::grundy(Path::new("."), &words, input.as_bytes())
}

fn export(words: &[&str], language: &str) -> String {
    let exported = grundy(&[&["export"], words, &["--lang", language]].concat(), "");
    assert_eq!(exported.code, 0, "{words:?}\n{}", exported.err);
    exported.out
}

/// A game with its flags, and an input for it.
struct Trial {
    words: Vec<String>,
    to: Option<String>,
    input: String,
    /// What the program must print before it stops with a message. Otherwise it must print what `judge` does.
    stops: Option<(&'static str, &'static str)>,
}

impl Trial {
    fn new(game: &str, layout: &str, texts: [&str; 2], input: impl Into<String>) -> Trial {
        let words = [game, "--input", layout, "--output", texts[0], texts[1]].map(str::to_owned).into();
        Trial { words, to: None, input: input.into(), stops: None }
    }

    /// A line for each of `rows`, which hold the numbers that `names` names.
    fn values(game: &str, names: &str, rows: impl IntoIterator<Item = impl ToString>) -> Trial {
        let input: String = rows.into_iter().map(|row| row.to_string() + "\n").collect();
        Trial::new(game, &format!("*case({names})"), ["{value}", "{value}"], input)
    }

    fn heaps(game: &str) -> Trial {
        Trial::values(game, "n", (1..130).chain(HUGE))
    }

    fn table(game: &str, last: u64) -> Trial {
        Trial::values(game, "n", 1..=last).to(last)
    }

    fn to(self, corner: impl ToString) -> Trial {
        Trial { to: Some(corner.to_string()), ..self }
    }

    fn stops(self, printed: &'static str, message: &'static str) -> Trial {
        Trial { stops: Some((printed, message)), ..self }
    }
}

fn pairs(a: impl IntoIterator<Item = u64>, b: impl IntoIterator<Item = u64> + Clone) -> Vec<String> {
    a.into_iter().flat_map(|a| b.clone().into_iter().map(move |b| format!("{a} {b}"))).collect()
}

fn agree(trials: &[Trial]) {
    let judge = |trial: &Trial| match trial.stops {
        Some((printed, _)) => printed.to_owned(),
        None => {
            let words = [vec!["judge".to_owned()], trial.words.clone()].concat();
            let judged = common::grundy(Path::new("."), &words, trial.input.as_bytes());
            assert_eq!(judged.code, 0, "{words:?}\n{}", judged.err);
            judged.out
        }
    };
    let expected: Vec<String> = trials.iter().map(judge).collect();
    for language in LANGUAGES.iter() {
        let program = |trial: &Trial| {
            let to = trial.to.iter().flat_map(|to| ["--to", to]);
            export(
                &trial.words.iter().map(String::as_str).chain(to).chain(["--program"]).collect::<Vec<_>>(),
                language,
            )
        };
        let (programs, folder) =
            (trials.iter().map(program).collect::<Vec<_>>(), tempfile::tempdir().unwrap());
        for (index, command) in build_all(language, &programs, folder.path()).iter().enumerate() {
            let (output, trial) = (run(command, &trials[index].input, folder.path()), &trials[index]);
            let (context, message) = (&programs[index], String::from_utf8_lossy(&output.stderr));
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected[index], "{message}\n{context}");
            assert_eq!(output.status.success(), trial.stops.is_none(), "{message}\n{context}");
            assert!(trial.stops.is_none_or(|(_, part)| message.contains(part)), "{message}\n{context}");
        }
    }
}

#[test]
fn every_kind_of_pattern() {
    agree(&[
        Trial::heaps("take 1..n/2"),
        Trial::heaps("kayles"),
        Trial::heaps("octal 0.156"),
        Trial::heaps("take 1.. except {3, 6}"),
        Trial::heaps("lasker"),
        Trial::heaps("mock-turtles"),
        Trial::heaps("n -> n / k for k in 2..6 if n > 0"),
        Trial::heaps("take 1; n -> [n/2] * 3 if n > 0 and n % 2 == 0"),
        Trial::heaps("take 1..n*2/3"),
        Trial::heaps("take 1..min(n/2, 10)"),
        Trial::heaps("take 1..2**ilog(n + 1, 2) - 1"),
        Trial::heaps("take 1..n/6*3"),
        Trial::heaps("take 1, 2; n -> 0 if n == 10**12 + 2"),
    ]);
}

#[test]
fn patterns_with_parameters_and_outcomes() {
    let golden = [
        "1618033988 2618033988",
        "618033988749894848 1000000000000000000",
        "61803398874989484 161803398874989484",
    ];
    let wythoff = [pairs(0..12, 0..12), golden.map(str::to_owned).into()].concat().join("\n");
    let with_huge = |parameters: &[u64]| pairs(parameters.to_vec(), (0..40).chain(HUGE));
    agree(&[
        Trial::values("param k; take 1..n/k", "k n", with_huge(&[1, 2, 3, 1000])),
        Trial::values("osho", "b n", with_huge(&[1, 2, 6, 999_999_999, HUGE[6]])),
        Trial::new("wythoff", "*case(a b)", ["1", "0"], wythoff),
        Trial::new("wythoff", "*case(2*(a b))", ["1", "0"], "1 2 3 3  1 1 2 2").stops("1\n", "two parts"),
        Trial::values("osho", "b n", ["2 2", "0 5"]).stops("2\n", "outside the range"),
        Trial::values("nim", "n", [7, HUGE[6] + 1]).stops("7\n", "outside 0..10^18"),
    ]);
}

#[test]
fn every_form_of_rule() {
    let knights = "(x, y) -> (x-2, y+1), (x-3, y-1), (x-2, y-1), (x-1, y-2), (x-1, y-3), (x+1, y-2)";
    let cutting = "require w >= 2 and h >= 2; (w, h) -> [(a, h), (w - a, h)] for a in 2..w-2
        (w, h) -> [(w, a), (w, h - a)] for a in 2..h-2";
    let piles = "n -> [i for i in a..a+k-1] for k in 2..isqrt(2*n) let rest = n - k*(k-1)/2 let a = rest / k
        if a > 0 and rest % k == 0";
    agree(&[
        Trial::table("take fibonacci, factorials except 1, triangulars upto 30", 200),
        Trial::table("take squares, primes except 2..n/2, powers(3)", 200),
        Trial::table(
            "take digits(n) except 0, divisors(n + 1) upto n / 3, 5.. step 7, {n / 2 + 1, 3, 3}",
            150,
        ),
        Trial::table(
            "take {2, 3, 5, 8, 13, 21, 22, 30, 31, 40}; take k * k for k in powers(n % 3 + 1) upto 9",
            99,
        ),
        Trial::table(
            "take max(squares upto n), max(primes upto n + 1), min(3.. step 2 except primes) if n > 0",
            99,
        ),
        Trial::table(
            "take max(digits(n)), min(fibonacci except 1..n/4), max(triangulars upto n) if n > 0",
            99,
        ),
        Trial::table("take (2000000000 >> n) % 5 + 2000000000 * (n % 3) % 7 + 1", 70),
        Trial::table("grundy", 150),
        Trial::table("octal 0.F6", 60),
        Trial::table(piles, 150),
        Trial::table("n -> [n/m + 1] * (n % m) + [n/m] * (m - n % m) for m in 2..n if n >= 3", 60),
        Trial::table("n -> [i for i in {a - 2, n / 2, n / 2}] + [a - 3] * (a % 3) for a in 0..n-1", 60),
        Trial::table("n -> n >> k | n & (1 << k - 1) - 1 for k in 1..30 if 1 << k - 1 <= n", 99),
        Trial::values(cutting, "w h", pairs(2..14, 2..10)).to("13,9"),
        Trial::values(knights, "x y", pairs(0..12, 0..12)).to(11),
        Trial::values("euclid", "a b", pairs(0..15, 0..15)).to(14),
        Trial::values(
            "param goal; require p >= 1; p -> p * k for k in 2..9 if p < goal",
            "goal p",
            pairs([162, 9999], 1..9),
        )
        .to(9),
        Trial::values("n -> n + 1 if n < 100000", "n", [0, 1]).to(1),
        Trial::values(
            "param A = [1]; take A[n % len(A)], A except 2..3",
            "K K*A n",
            ["3 4 1 4 20", "2 2 5 17"],
        )
        .to(20),
        Trial::values("take squares", "n", [2, 11]).to(10).stops("0\n", "outside the range"),
        Trial::values("param k; take k", "k n", ["1 1", "0 1"]).to(10).stops("1\n", "below 1"),
        Trial::values("param k; n -> k", "k n", ["3 1"]).to(10).stops("", "can return"),
    ]);
}

#[test]
fn every_layout_and_text() {
    let numbered = ["Case {case}: {value}", "Case {case}: none"];
    let moves = ["{moves} moves", "{moves}"];
    let keywords = "param class = 1, type = 2, EOF = 3, 石 = 4, mex = 5
        int -> int - fn for fn in {class, type, EOF, 石, mex} # ??/\n# \u{202e} coding: x \\";
    let texts = [r#"\"{{a}}\" \\u{{41}} %d ??/ $0 @1 é石\n{case} */ next_int"#, r#"{{}} \\"#];
    agree(&[
        Trial::new("param l, r; take l..r", "case(N l r N*n)", numbered, "3 2 7 10 11 12"),
        Trial::new("param l, r; take l..r", "T T*case(N N*n l r)", numbered, "2  2 10 11 2 7  0 1 1"),
        Trial::new("nim", "*case(3*n) until 0 0 0", moves, "1 2 3  0 0 5\r\n7 7 7  0 0 0"),
        Trial::new("nim", "_ *case(*n until -1 _) until -2", numbered, "-9  1 2 -1 -7  -1 0  4 -1 1 -2"),
        Trial::new("nim", "K _ *(K*case(n)) until 0", numbered, "2 9  1 2  3 4  0"),
        Trial::new("nim", "K _ *(K*case(n))", numbered, "0 9 1").stops("", "a count of 0"),
        Trial::new("nim", "T T*case(n n)", numbered, "2 1 2 3").stops("Case 1: 3\n", "another number"),
        Trial::new("osho", "T T*case(G G*(n b))", numbered, "2  2 11 6 2 3  1 2 2"),
        Trial::new("osho", "b T T*(case(n (n b) n) b)", numbered, "2 2  5 6 6 13 4  4 9 3 8 2"),
        Trial::new(
            "param k = 3, m = 2 * k; take 1..m",
            "*(k N N*case(n) M M*case(N*n))",
            numbered,
            "2 2 4 5 1 6 8",
        ),
        Trial::new(
            "param S = {1}; take S",
            "*(K K*S M M*case(L L*n)) until 0",
            moves,
            "2 5 2 2  2 5 12  3 2 4 7  3 1 1 4 1 1 99  0",
        )
        .to(99),
        Trial::new("wythoff", "T T*case(N N*a N*b)", moves, "2  2 1 2 3 4  3 5 5 5 1 2 8").to(8),
        Trial::new("kayles", "*case(N N*n)", moves, "1 9  2 10 10  3 4 11 30").to(30),
        Trial::new("take 1, 3, 4; take 1", "*case(2*n)", moves, "1000000000000000000 4  5 5  6 1"),
        Trial::new("n -> n + 1, n + 2, n * 2 if 0 < n < 20", "*case(2*n)", moves, "1 2  3 19  1 1  7 20")
            .to(20),
        Trial::new(keywords, "class type EOF 石 mex *case(int)", texts, "1 2 3 4 5  6 7").to(9),
    ]);
}

/// Inputs at the limits of the two contest problems, in programs that are compiled as a judge would.
#[test]
fn the_contest_problems() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut stones, mut powers) = ("100\n".to_owned(), "100\n".to_owned());
    for _ in 0..100 {
        (stones, powers) = (stones + "1000\n", powers + "100\n");
        (0..1000).for_each(|_| write!(stones, "{} ", random.u32(1..=1_000_000_000)).unwrap());
        for _ in 0..100 {
            let most = 10u32.pow(random.u32(1..=9));
            writeln!(powers, "{} {}", random.u32(1..=most), random.u32(1..=1_000_000_000)).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("powers.in"), &powers).unwrap();
    for (words, input, stdin) in
        [(&["halving"][..], &stones, &*stones), (&["osho", "--file", "powers.in"], &powers, "")]
    {
        let expected = grundy(&["judge", words[0]], input).out;
        assert_eq!(expected.lines().count(), 100);
        for language in LANGUAGES.iter() {
            let code = export(&[words, &["--program"]].concat(), language);
            let output = run(&build(language, &code, &["-O"], folder.path(), words[0]), stdin, folder.path());
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{code}");
        }
    }
}

#[test]
fn a_number_that_outgrows_its_type_stops_the_program() {
    let (words, folder) = (
        ["param k; take 1, 2 if k**k < 10**37", "--to", "5", "--program", "--input", "*case(k n)"],
        tempfile::tempdir().unwrap(),
    );
    for language in LANGUAGES.iter() {
        let output = run(
            &build(language, &export(&words, language), &[], folder.path(), "f"),
            "2 5 99 5",
            folder.path(),
        );
        let is_exact = *language == "python";
        assert_eq!(output.stdout, if is_exact { &b"First\nSecond\n"[..] } else { b"First\n" });
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("too large"), !is_exact);
    }
}

#[test]
fn a_function_stands_alone() {
    let folder = tempfile::tempdir().unwrap();
    for language in LANGUAGES.iter() {
        let callers = match *language {
            "cpp" => [
                "int main() { return grundy(12) != 6; }",
                "int main() { return grundy_table({2, 5})[5] != 2; }",
            ],
            "rust" => [
                "fn main() { assert!(grundy(12) == 6) }",
                "fn main() { assert!(grundy_table(&[2, 5])[5] == 2) }",
            ],
            _ => ["assert grundy(12) == 6", "assert grundy_table([2, 5])[5] == 2"],
        };
        for (words, caller) in [&["halving"][..], &["param S = {1}; take S", "--to", "9"]].iter().zip(callers)
        {
            let code = export(words, language) + caller;
            assert!(
                run(&build(language, &code, &[], folder.path(), "f"), "", folder.path()).status.success(),
                "{code}"
            );
        }
    }
}

#[test]
fn refusals_and_warnings() {
    let moves = ["--program", "--output", "{moves}", "0"];
    let outcomes: [(&[&str], i32, &str); 18] = [
        (&["take fibonacci", "--timeout", "1"], 3, "--to N"),
        (&["take fibonacci", "--program", "--timeout", "1"], 0, "the program searches"),
        (&["euclid"], 0, "conjectured"),
        (&["euclid", "--certain"], 3, "only conjectured"),
        (&["wythoff", "--program", "--output", "{value}", "0"], 0, "only who wins"),
        (&[&["halving"][..], &moves].concat(), 0, "too many options"),
        (&[&["osho"][..], &moves].concat(), 3, "change within a case"),
        (&["misere; (a, b) -> [(a - 1, b), (0, 1)] if a > 0"], 2, "no misère form"),
        (
            &["misere; param k; n -> [a, n - a - k] for a in 1..n; input *case(k n n)", "--program"],
            3,
            "every parameter",
        ),
        (&["misere; octal 0.07", "--program", "--timeout", "0.3"], 3, "the last heap that is settled"),
        (&["misere; octal 0.77", "--program", "--output", "{value}", "0"], 3, "only who wins"),
        (&["take primes", "--to", "1e8"], 0, "too large to write out"),
        (&["bash", "--program"], 2, "`m` has no value"),
        (&["osho", "b=2", "--program"], 2, "read from the input"),
        (&["nim", "--file", "a.in"], 2, "--program"),
        (&["n -> n / 2", "--to", "9"], 2, "n > 0"),
        (&["nim", "--to", "1e12"], 2, "10^9 cells"),
        (&["octal 0.16"], 0, "64 KB"),
    ];
    for (words, code, message) in outcomes {
        let run = grundy(&[&["export", "--lang", "cpp"], words].concat(), "");
        assert!(run.code == code && run.err.contains(message), "{words:?}: {} {}", run.code, run.err);
        assert_eq!(run.out.is_empty(), code != 0);
    }
}
