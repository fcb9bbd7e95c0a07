//! What scripts rely on: JSON fields, exit codes, and which stream gets what.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn run(line: &str, stdin: &str) -> common::Run {
    common::grundy(&common::root(), &shlex::split(line).unwrap(), stdin.as_bytes())
}

fn answer(line: &str) -> Value {
    let run = run(&format!("{line} --json"), "");
    assert_eq!(run.code, 0, "{line}: {}", run.err);
    serde_json::from_str(&run.out).unwrap()
}

#[test]
fn solve_gives_the_documented_fields() {
    let sum = answer("solve halving 10 11 12");
    assert_eq!([&sum["winner"], &sum["value"], &sum["status"]], ["first", "2", "computed"]);
    assert_eq!([&sum["components"][0]["position"], &sum["components"][0]["value"]], ["10", "5"]);
    assert_eq!(sum["moves"], json!([{"component": 1, "to": ["6"]}]));

    let mixed = answer("solve osho b=6 11 b=3 2 + wythoff 3,5 + nim 10^18+1:3 + .77 0");
    assert_eq!([&mixed["value"], &mixed["status"]], ["1000000000000000001", "proved"]);
    assert_eq!(
        [&mixed["components"][2]["position"], &mixed["components"][3]["position"]],
        ["3,5", "1000000000000000001:3"]
    );
}

#[test]
fn a_move_is_a_multiset_and_a_count_of_moves_counts_copies() {
    let kayles = answer("solve 'n -> [a, n - k - a] for k in 1..2 for a in 0..n-k' 5:3 --all-moves");
    assert_eq!(
        (&kayles["moves"], &kayles["move_count"]),
        (&json!([{"component": 0, "to": ["2:2"]}]), &json!("3"))
    );
}

#[test]
fn a_table_from_a_law_gives_its_status_and_reason() {
    let (long, short) =
        (answer("table 'take 3..7' --to 5e7 --summary"), answer("table 'take 3..7' --to 50 --summary"));
    assert_eq!([&long["status"], &long["losing"], &short["status"]], ["proved", "15000001", "computed"]);
    assert!(long["reason"].as_str().unwrap().contains("the range 3..7") && short.get("reason").is_none());
}

#[test]
fn tables_come_in_every_format() {
    let summary = answer("table 0.6 --to 300 --summary");
    let fields = ["count", "max", "argmax", "losing", "checksum"].map(|field| &summary[field]);
    assert_eq!(
        (fields, &summary["histogram"][0]),
        (["301", "15", "278", "12", "68D604B6"].map(Value::from).each_ref(), &json!("12"))
    );
    assert_eq!(
        answer("table nim --from 2 --to 3")["rows"],
        json!([{"position": "2", "value": "2"}, {"position": "3", "value": "3"}])
    );
    let cases = [
        (
            "table 'require a <= b; (a, b) -> (a - 1, b)' --to 1 --format csv",
            "a,b,value\n0,0,0\n0,1,0\n1,1,1\n",
        ),
        ("table bash m=2 --to 7 --losing --format bfile", "0 0\n3 0\n6 0\n"),
        ("table squares --to 10 --losing --format sequence", "1 0\n2 2\n3 5\n4 7\n5 10\n"),
        ("table nim --to 4 --columns 3 --misere", "0 | 1 0 2\n3 | 3 4\n"),
        (
            "table '(a, b, c) -> (a - 1, b, c)' --to 1,0,1",
            "a = 0\nb\\c | 0 1\n  0 | 0 0\n\na = 1\nb\\c | 0 1\n  0 | 1 1\n",
        ),
    ];
    for (line, printed) in cases {
        assert_eq!(run(line, "").out, printed, "{line}");
    }
}

#[test]
fn refusals_have_their_code_and_cause_and_leave_stdout_empty() {
    let cases = [
        ("solve 'take 2^k' 5", 2, "2**k"),
        ("solve halvng 5", 2, "`halving`"),
        ("solve missing.game 5", 2, "missing.game"),
        ("solve osho 5", 2, "`b` has no value"),
        ("solve osho c=2 5", 2, "no parameter `c`"),
        ("solve osho 5 b=2", 2, "no position uses `b=2`"),
        ("solve 'param S = {1}; take S' S=1 S=3 5", 2, "braces"),
        ("solve nim", 2, "no position"),
        ("solve nim 3 +", 2, "game is missing"),
        ("solve nim -3", 2, "negative"),
        ("solve nim 10,000", 2, "leading zero"),
        ("solve nim 3x5", 2, "`3,5`"),
        ("solve wythoff 3", 2, "2 numbers"),
        ("solve nim 7:0", 2, "0 copies"),
        ("solve nim 9**9**9", 2, "10,000 digits"),
        ("solve 'n -> n + 1' 0", 2, "never ends"),
        ("solve nim 1 + 'misere; take 1' 1", 2, "misere"),
        ("solve nim 1 --memory 512", 2, "unit"),
        ("table nim --from 5 --to 3", 2, "beyond its end"),
        ("table nim --to 3 --format sequence", 2, "add `--losing`"),
        ("table wythoff --to 3 --losing --format sequence", 2, "use `--format csv`"),
        ("table --graph examples/cave.txt --losing --format sequence", 2, "not graphs"),
        ("judge osho b=2", 2, "read from the input"),
        ("table 'take squares' --to 1e18", 3, "memory"),
        ("table wythoff --to 1e18", 3, "memory"),
        ("table halving --to 1e7 --memory 1M", 3, "1 MiB"),
        ("table 'take k for k in 1..n if gcd(n, k) == 1' --to 1e7 --timeout 0.2", 3, "the table reached"),
        ("solve grundy 1e18 --misere --timeout 0.5", 3, "misère quotient"),
        ("solve kayles 1..9 --misere", 2, "normal play"),
        ("quotient wythoff", 2, "one number"),
        ("quotient kayles --to -1", 2, "no heap of -1"),
        ("quotient 0.07 --to 99 --timeout 0.2", 3, "the last heap that is settled"),
    ];
    for (line, code, cause) in cases {
        let run = run(line, "");
        assert!(
            run.code == code && run.err.contains(cause) && run.out.is_empty(),
            "{line} exited {}: {}",
            run.code,
            run.err
        );
    }
}

#[test]
fn rule_files_are_read_as_people_save_them_and_errors_name_them() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |bytes: &[u8]| {
        std::fs::write(folder.path().join("mine.game"), bytes).unwrap();
        common::grundy(folder.path(), &["solve", "mine.game", "11"].map(String::from), b"")
    };
    let wide: Vec<u8> =
        "\u{FEFF}# mine\r\n\r\ntake 1..n/2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(solve(&wide).out.contains("(11 → 7)"));
    assert!(solve(b"# caf\xE9\rtake 1..n/2\r").out.contains("(11 → 7)"));
    assert!(solve(b"take 1\ntake m\n").err.contains("mine.game:2:6"));
}

fn spawn(words: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn judge_answers_a_case_before_the_next_one_comes() {
    let mut child = spawn(&["judge", "halving"]);
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (case, line) in [("2\n1\n1\n", "Case 1: Bob"), ("1\n2\n", "Case 2: Alice")] {
        input.write_all(case.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), line);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = spawn(&["table", "nim", "--to", "1e6", "--format", "csv"]);
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_refuted_check_exits_1_though_nobody_reads() {
    // The second report is longer than the buffer, so it fails while it is written.
    for (rules, formula) in [("take 1..3", "n % 2"), ("n -> [m for m in 0..n-1] if n == 15000", "0")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        assert_eq!(command.args(["check", rules, formula]).stdout(writer).status().unwrap().code(), Some(1));
    }
}

#[test]
fn a_timeout_ends_a_stalled_read_and_keeps_the_answers() {
    let mut child = spawn(&["judge", "halving", "--timeout", "1"]);
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"2\n1\n1\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"Case 1: Bob\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("time limit of 1 s"));
}

#[test]
fn a_timeout_ends_a_table_that_nobody_reads() {
    let mut child = spawn(&["table", "nim", "--to", "1e6", "--format", "csv", "--timeout", "0.2"]);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn judge_prints_json_only_when_every_case_is_answered() {
    // These answers are more than the spool keeps in memory.
    let cases = "1 5\n".repeat(200_000);
    let whole: Value =
        serde_json::from_str(&run("judge nim --json", &format!("200000\n{cases}")).out).unwrap();
    assert_eq!(whole["lines"], json!(vec!["First"; 200_000]));
    let cut = run("judge nim --json", &format!("200001\n{cases}"));
    assert_eq!((cut.code, &*cut.out), (2, ""));
}

#[test]
fn copies_are_written_out_or_counted_in_words() {
    let cases = [
        ("solve kayles 4", "(4 → 1 + 1)"),
        ("solve kayles 4 --explain", "  1 + 1  of value 0"),
        ("solve 'n -> [1 for i in 1..n] if n > 1' 9", "(9 → 9 copies of 1)"),
        ("solve 'n -> [if i < n then 1 else 0 for i in 1..n] if n > 1' 9", "(9 → 0 + (8 copies of 1))"),
        ("check 'n -> [1, 1] if n == 2' 0", "1 + 1      0"),
        ("play kayles 4 5:2 --first computer", "Position: (1 + 1)  (5 + 5)"),
    ];
    for (line, words) in cases {
        assert!(run(line, "").out.contains(words), "{line}: {}", run(line, "").out);
    }
}

#[test]
fn a_column_can_be_wider_than_a_format_can_pad() {
    let explained = run("solve 'n -> [i for i in 0..20000], [1] if n == 1e9' 1e9 --explain", "").out;
    let rows = explained.lines().filter(|line| line.contains("of value"));
    assert!(matches!(rows.map(str::len).collect::<Vec<_>>()[..], [a, b] if a == b && a > 65_535));
}

#[test]
fn every_move_that_play_lists_can_be_typed() {
    let folder = tempfile::tempdir().unwrap();
    let dot = "digraph { \"a->b\" -> nothing; \"a->b\" -> \"x\ty\"; \"a->b\" -> \"2 copies of +\" }";
    std::fs::write(folder.path().join("odd.dot"), dot).unwrap();
    let games = [
        "kayles 4 4",
        "'n -> [1 for i in 1..n], [if i < n then 1 else 0 for i in 1..n], [0, 0] if n > 1' 9",
        "'(a, b) -> [(1, 0) for i in 1..a] if a > 1' 5,0",
        "--graph odd.dot -- 'a->b'",
    ];
    for game in games {
        let words = shlex::split(&format!("play {game}")).unwrap();
        let play = |typed: &str| common::grundy(folder.path(), &words, typed.as_bytes()).out;
        let listed = play("moves\n");
        let moves: Vec<&str> = listed.lines().filter(|line| line.starts_with("  ")).collect();
        assert!(!moves.is_empty(), "{game}");
        for typed in moves {
            assert!(play(typed).matches("Position:").count() > 1, "{}", play(typed));
        }
    }
}

#[test]
fn play_refuses_a_line_that_does_not_end() {
    let run = run("play nim 3 --memory 1M", &"7".repeat(100_000));
    assert!(run.code == 2 && run.err.contains("a line of stdin is longer"), "{}", run.err);
}

#[test]
fn exported_code_says_when_it_needs_wide_integers() {
    for (rules, is_wide) in [("'take 1..n/2'", false), ("wythoff", true)] {
        let code = run(&format!("export {rules} --lang cpp --timeout 600"), "").out;
        let (comment, rest) = code.split_at(code.find("using").unwrap());
        assert_eq!([comment, rest].map(|text| text.contains("__int128")), [is_wide; 2], "{code}");
    }
}

#[test]
fn play_takes_moves_hints_and_undo_from_a_pipe() {
    let game = run("play nim 1e18 5", "take 9 from 5\n5 -> 7\n5 -> 4\nundo\nhint\n1e18 -> 5\nquit\n").out;
    let said = [
        "the heap has only 5",
        "no rule turns 5 into 7",
        "(1000000000000000000 → 4)",
        "`1000000000000000000 -> 5`",
        "unfinished",
    ];
    assert!(said.iter().all(|words| game.contains(words)), "{game}");
    assert!(run("play nim 2 --misere", "take 1\n").out.ends_with("You have no move. You win.\n"));
    assert!(
        run("play kayles 3 --first computer", "1 -> nothing\n").out.ends_with("You have no move. I win.\n")
    );
}

#[test]
fn every_command_has_help_with_an_example() {
    let help = run("--help", "").out;
    let commands =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(names.len() >= 6);
    for name in names {
        assert!(run(&format!("{name} --help"), "").out.contains(&format!("  grundy {name} ")), "{name}");
        assert!(run("completions bash", "").out.contains(name));
    }
}

#[test]
fn what_is_not_true_everywhere_is_not_proved() {
    let checks = [
        "'take 1..3' 'n % 4 + 0 * (1 / (n - 1000000007))'",
        "'take 1..3' 'if n > 10000000 and g(n) > 0 then n % 4 else n % 4'",
        "'param a, b; require a == 0 or b == 0; take 1..a+b+1' 7",
        "'param a; require a <= 0; take 1' n",
    ];
    for words in checks {
        let run = run(&format!("check {words} --json"), "");
        assert!(run.code <= 3 && !run.out.contains("\"proved\""), "{words}: {}", run.out);
    }
    let settings = "a=1 b=1e9 1e18 a=2 b=1e9 1e18 a=3 b=1e9 1e18 a=1 b=999999998 999999998";
    assert_eq!(
        answer(&format!("solve 'param a, b = a; take a, b' {settings} --timeout 600"))["components"][3]["value"],
        "2"
    );
}

#[test]
fn the_formula_that_pattern_proves_is_proved_by_check() {
    for rules in ["take 1..n/2", "take 1..2*isqrt(n)", "param k; take 1..n/k", "param b; take powers(b)"] {
        let formula = answer(&format!("pattern '{rules}'"))["formula"].clone();
        assert_eq!(
            answer(&format!("check '{rules}' {formula} --timeout 600"))["status"],
            "proved",
            "{rules}"
        );
    }
}
