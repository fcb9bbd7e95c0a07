use grundy_core::eval::Evaluator;
use grundy_core::lang::*;
use grundy_core::{Int, Scope};
use grundy_kernels::testing::{meter, naive, random_expr, rules};

fn formula_at(text: &str, n: i64) -> crate::Result<Int> {
    let formula = Formula::parse(text, &rules("take 1"))?;
    Evaluator::new(&formula, &[]).value(&[n.into()], &meter())
}

#[test]
fn expressions_mean_what_they_do_in_python() {
    let cases = [
        ("-7 / 2", "-4"),
        ("-7 % 2", "1"),
        ("7 % -2", "-1"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("1 << n - 1", "16"),
        ("6 & 3 xor 1 | 8", "11"),
        ("n & 1 == 1", "1"),
        ("1 < n <= 5 != 4", "1"),
        ("not n == 4", "1"),
        ("(3 and n) + (0 or n)", "2"),
        ("n == 5 or 1 / 0 == 1", "1"),
        ("if n > 9 then 1 else if n > 2 then 2 else 3", "2"),
        ("2 ** 64 + ~n", "18446744073709551610"),
        ("1e30 >> 1e30", "0"),
        ("(-1) ** (1e30 + 1)", "-1"),
        ("isqrt(1e40 - 1)", "99999999999999999999"),
        ("iroot(1e30, 3) + ilog(1e30 - 1, 10)", "10000000029"),
        ("gcd(12, -18, 10) * lcm(4, 6)", "24"),
        ("ctz(0) + ctz(2 ** 70) + popcount(2 ** 70 - 1) + digit_sum(1e25 - 1)", "365"),
        ("big_omega(360) * least_prime(91) + prime_pi(100) + is_prime(2 ** 89 - 1)", "68"),
        ("distinct(1, n, 3) - distinct(n, 2, 5)", "1"),
        ("max(squares upto 99) + min(primes except {2}) + max(3, n, 4)", "89"),
        ("max(1..20 step 6) + max(fibonacci upto 100) + max(triangulars upto 20)", "123"),
        ("[n in 1.. step 2, n not in primes, 24 in factorials, 25 in powers(n)][3]", "1"),
        ("g(n) = if n == 0 then 0 else 1 + g(n - 1)", "5"),
        ("g(m) = m ≥ ５", "1"),
    ];
    for (text, value) in cases {
        assert_eq!(
            formula_at(text, 5).map(|v| v.to_string()).map_err(|e| e.to_string()),
            Ok(value.to_owned()),
            "{text}"
        );
    }
}

#[test]
fn deep_formulas_need_no_stack_and_endless_ones_are_errors() {
    assert_eq!(formula_at("if n == 0 then 0 else 1 + g(n - 1)", 300_000).unwrap(), 300_000);
    for endless in ["g(n)", "g(n + 1)", "1 + g(n)", "g(n - 1)", "1 + g(n + 1)"] {
        assert!(formula_at(endless, 5).unwrap_err().message().contains("never ends"), "{endless}");
    }
}

/// Each first try, with the text that the error points at and a part of its fix.
#[test]
fn first_tries_get_their_fix() {
    let cases = [
        ("take 2^k for k in 0..n", "^", "`2**k` for a power, or `2 xor k`"),
        ("take 1 if n > 0 && n < 5", "&&", "`and`"),
        ("take 1 if !n", "!", "`not`"),
        ("take 1..n//2", "//", "`/`"),
        ("take 1 if n = 3", "=", "`==`"),
        ("take 2n", "2n", "`2*n`"),
        ("take k for k in 1, 3, 4", "1, 3, 4", "`{1, 3, 4}`"),
        ("take 1.. except 3, 6", "3, 6", "`except {3, 6}`"),
        ("(a, b, c) -> [] if a != b != c", "a != b != c", "`distinct(a, b, c)`"),
        ("take k for k in 1..n if k == 1 or 2", "k == 1 or 2", "`k in {1, 2}`"),
        ("take 1 | 2", "1 | 2", "`take 1, 2`"),
        ("take k for k in 1..n if k | n", "k | n", "`n % k == 0`"),
        ("take sqaures", "sqaures", "`squares`"),
        ("take 1..sqrt(n)", "sqrt", "`isqrt(x)`"),
        ("tkae 1", "tkae", "`take`"),
        ("take 1..m", "m", "`param m`"),
        ("n -> n - k for k in primes", "primes", "`primes upto n`"),
        ("n -> (a, n - a) for a in 1..n", "(a,", "`[a, n - a]`"),
        ("take (1", "(", "`)`"),
        ("param n; take 1", "n", "another name"),
        ("take 1; m -> 0", "m", "same names"),
        ("octal 1.7", "1.7", "0.77"),
        ("take 1; input T case(n)", "T", "`T*…`"),
        ("take 1; input n*case(n)", "n", "another name"),
        ("take 1; input T T*case(_)", "case(_)", "`n`"),
        ("param k; take k; input case(N N*(n) k)", "k", "innermost brackets"),
        ("param k; take 1..k; input case(N N*k N*n)", "k", "`k[i]`"),
        ("take 1; output \"{winner}\" else \"\"", "winner", "`value`"),
    ];
    for (text, place, fix) in cases {
        let error = Rules::parse(text).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert_eq!(error.place().map(|(text, range)| &text[range]), Some(place), "{text}: {error}");
        assert!(error.help().is_some_and(|help| help.contains(fix)), "{text}: {error}");
    }
}

#[test]
fn doubtful_rules_get_a_warning() {
    let cases = [
        ("take 1, 3..9", Some("1..9 step 2")),
        ("take k for k in 1..n if k >= n/2", Some("2*k >= n")),
        ("take k for k in 1..n if k <= n/2", None),
        ("n -> [i - 2, n - i - 1] for i in 1..n", Some("max(0, …)")),
        ("n -> [a, n - a] for a in 1..n-1", None),
        ("n -> n - 1 | n - 2", Some("n - 1, n - 2")),
    ];
    for (text, fix) in cases {
        let warnings = crate::Game::parse(text).unwrap().warnings();
        assert_eq!(warnings.len(), usize::from(fix.is_some()), "{text}");
        assert!(fix.is_none_or(|fix| warnings[0].help().unwrap().contains(fix)), "{text}: {}", warnings[0]);
    }
}

#[test]
fn spellings_of_one_game_agree() {
    let expected = naive(&rules("take 1..n/2"), &[60]);
    let spellings = [
        "\u{FEFF}# half\r\n\r\ntake k\r\n  for k in 1..=n\r\n  # at most\r\n  if 2*k ≤ n\r\n",
        "ｎ → ｎ − ｋ for k in １..n／２",
        "take 1..n/squares; param squares = 2",
        "param two = 2, share = two; take 1..n/share",
        "x -> [x - k] * 3 + [0] * 2 + [] for k in 1.. upto x/2",
    ];
    for text in spellings {
        assert_eq!(naive(&rules(text), &[60]), expected, "{text}");
    }
}

#[test]
fn limits_are_refused_by_name_and_long_runs_are_not() {
    let nested = |depth| format!("take {}1{}", "(".repeat(depth), ")".repeat(depth));
    let chained = (0..40).fold("n".to_owned(), |inner, _| format!("(0 < {inner} < 9)"));
    let cases = [
        (nested(300), "200 deep"),
        (format!("take 1{}", "/1".repeat(1000)), "200 deep"),
        (format!("take {chained}"), "4,000,000"),
        (" ".repeat(MAX_TEXT + 1), "1 MiB"),
        ("(a,b,c,d,e,f,g,h,i) -> []".to_owned(), "1 to 8"),
        ("take 1e10000".to_owned(), "10,000 digits"),
    ];
    for (text, limit) in cases {
        assert!(Rules::parse(&text).unwrap_err().message().contains(limit), "{limit}");
    }
    assert_eq!(naive(&rules(&nested(200)), &[3]), [0, 1, 0, 1]);
    assert_eq!(formula_at(&format!("n{}", " + 2 - 1".repeat(50_000)), 1).unwrap(), 50_001);
}

#[test]
fn printed_expressions_parse_back_to_the_same_values() {
    let (mut rng, game, meter) = (fastrand::Rng::with_seed(2), rules("(a, b) -> []"), meter());
    for _ in 0..3000 {
        let expr = random_expr(&mut rng, 2, 4);
        let text = game.printer().show(&expr);
        let parsed = Formula::parse(&text, &game).unwrap_or_else(|error| panic!("{text}: {error}"));
        let position = [rng.i64(0..40).into(), rng.i64(0..40).into()];
        let [before, after] =
            [&expr, &parsed.expr].map(|expr| Scope::new(&position, &[], &meter).value(expr).ok());
        assert_eq!(before, after, "{text}");
    }
}

#[test]
fn mangled_rules_never_panic() {
    let mut rng = fastrand::Rng::with_seed(3);
    let games: Vec<Vec<char>> =
        crate::Game::catalogue().iter().map(|entry| entry.rules.chars().collect()).collect();
    let junk: Vec<char> = "()[]{},;*.-→≤\"\\#|&^!=<> \n019nke".chars().collect();
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut text = rng.choice(&games).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(text.iter().position(|&c| c == '\n').unwrap_or(0)..text.len());
            let end = text.len().min(at + rng.usize(0..3));
            text.splice(at..end, rng.choice(junk.iter().copied()));
        }
        let text: String = text.into_iter().collect();
        match Rules::parse(&text) {
            Ok(_) => accepted += 1,
            Err(error) => {
                assert!(error.place().is_some() || error.message().contains("no rule"), "{text}: {error}")
            }
        }
    }
    assert!(accepted > 500);
}

#[test]
fn rules_that_would_not_fit_the_memory_are_refused_before_they_are_parsed() {
    let (budget, amounts) = (crate::Budget::new().memory(1 << 20), "1, ".repeat(2000) + "2");
    assert!(crate::Game::parse_within(&format!("take {{{amounts}}}"), &budget).is_ok());
    let error = crate::Game::parse_within(&format!("take {amounts}"), &budget).unwrap_err();
    assert!(error.message().starts_with("the rules are too long"), "{error}");
}
