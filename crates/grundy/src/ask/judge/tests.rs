use crate::{Budget, Game};

fn judge_bytes(rules: &str, input: impl std::io::Read) -> Result<String, String> {
    let (game, mut output) = (Game::named(rules).or_else(|_| Game::parse(rules)).unwrap(), Vec::new());
    game.judge(input, &mut output, false, &Budget::new()).unwrap().map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap().trim_end().replace('\n', "|"))
}

#[test]
fn every_layout_is_read() {
    let cases = [
        (
            "halving",
            "5 1 1 3 10 11 12 5 1 2 3 4 5 2 4 9 3 1 3 9",
            "Case 1: Bob|Case 2: Alice|Case 3: Alice|Case 4: Bob|Case 5: Alice",
        ),
        ("osho", "3 1 2 3 1 7 3 2 6 11 3 2", "2|1|2"),
        ("wythoff", "2 1 3 5 2 1 1 0 0", "Second|First"),
        ("param b; take powers(b); input case(G G*(n b))", "2 11 6 2 3", "Second"),
        ("param l, r; take l..r; input *case(N l r N*n)", "3 1 2 2 3 3  2 5 4 9 1", "First|Second"),
        ("param k; take 1..k; input case(N N*n k); output \"{value}\" else \"-\"", "2 7 9 4", "6"),
        (
            "take 1..n; input *case(3*n) until 0 0 0; output \"{moves}\" else \"0\"",
            "7 11 13 0 0 1 1 2 3 0 0 0",
            "3|1|0",
        ),
        (
            "param S = {1}; take S; input *(K K*S M M*case(L L*n)) until 0",
            "2 2 5 2 2 5 12 3 2 4 7 1 1 1 1 2 0",
            "Second|First|Second",
        ),
        ("param m; take 1..m; input m *case(_ n) until -1", "3 9 4 9 5 -1", "Second|First"),
        (
            "(a, b) -> (k, b) for k in 0..a-1; input case(N N*a N*b); output \"{{{value}}}\" else \"\"",
            "2 1 2 9 9",
            "{3}",
        ),
        (
            "param a, b = a + 1; take a..b; input *case(a n); output \"{value}\" else \"0\"",
            "2 9 1e9 3e9+0",
            "Err",
        ),
        (
            "param a, b = a + 1; take a..b; input *case(a n); output \"{value}\" else \"0\"",
            "2 9 1e9 4000000001",
            "2|2",
        ),
        ("param S = {1}, m = max(S); take 1..m; input *case(K K*S n)", "2 1 3 8 1 2 8", "Second|First"),
        ("misere; take 1..n", "3 2 1 1 1 1 0", "First|Second|First"),
    ];
    for (rules, input, output) in cases {
        assert_eq!(judge_bytes(rules, input.as_bytes()).unwrap_or("Err".to_owned()), output, "{rules}");
    }
}

#[test]
fn bad_input_names_its_line() {
    let cases = [
        ("", "empty"),
        ("2\n1 5\n3\n1 2", "after line 4, where case 2 still needs `n`"),
        ("1\r\n2\r\n4 nine", "line 3: `nine` is not an integer"),
        ("1\r1\r4\r\r7", "line 5: words are left over"),
        ("1\n2\n4\n-9", "line 4, case 1: `-9` is not a legal position"),
        ("-1", "line 1: `T` is a count"),
        ("1 2 4,9", "white space"),
    ];
    for (input, cause) in cases {
        let error = judge_bytes("halving", input.as_bytes()).unwrap_err();
        assert!(error.contains(cause), "{input:?}: {error}");
    }
    assert!(
        judge_bytes("osho", "1 1 0 5".as_bytes())
            .unwrap_err()
            .contains("the base of `powers` must be at least 1")
    );
}

/// Gives one byte at a time, so that every boundary falls inside a number or a character.
struct Trickle<'b>(&'b [u8]);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let text = "\u{FEFF}2\r\n\r\n 2\t+004\u{A0}9\r\n1\r\n100000000000000000000\r\n\u{1A}";
    let wide =
        |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let files = [
        text.as_bytes().to_vec(),
        wide(u16::to_le_bytes, text),
        wide(u16::to_be_bytes, text),
        wide(u16::to_le_bytes, &text[3..]),
    ];
    for file in files {
        assert_eq!(judge_bytes("halving", &file[..]).unwrap(), "Case 1: Bob|Case 2: Alice");
        assert_eq!(judge_bytes("halving", Trickle(&file)).unwrap(), "Case 1: Bob|Case 2: Alice");
    }
}

#[test]
fn a_word_is_one_number_or_an_error_however_long() {
    for zeros in [19_990, 20_010, 70_000, 200_000] {
        let answer = judge_bytes("take 1..n; input *case(n)", ("0".repeat(zeros) + "1").as_bytes());
        assert!(if zeros < 20_000 {
            answer == Ok("First".to_owned())
        } else {
            answer.unwrap_err().contains("limit")
        });
    }
    let spaced = "123456789\u{A0}".repeat(20_000);
    assert_eq!(judge_bytes("take 1..n; input case(*n)", spaced.as_bytes()).unwrap(), "Second");
}

#[test]
fn endless_input_and_endless_layouts_answer_to_the_clock() {
    let budget = Budget::new().timeout(std::time::Duration::ZERO);
    let kind = |input: &mut dyn std::io::Read, budget: &Budget| {
        let game = Game::parse("take 1..n; input N K K*case(N*n)").unwrap();
        game.judge(input, std::io::sink(), false, budget).unwrap().unwrap_err().kind()
    };
    assert_eq!(kind(&mut std::io::repeat(b' '), &budget), crate::ErrorKind::Timeout);
    let flag = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let setter = flag.clone();
    let budget = Budget::new()
        .cancel_on(flag)
        .on_progress(move |_| setter.store(true, std::sync::atomic::Ordering::Relaxed));
    assert_eq!(kind(&mut "0 1000000000000000000 ".as_bytes(), &budget), crate::ErrorKind::Cancelled);
}

#[test]
fn long_cases_keep_only_their_sum() {
    let mut rng = fastrand::Rng::with_seed(7);
    let games = [
        ("octal 0.77", 500),
        ("take squares", 9000),
        ("misere; take 1..n", 2),
        ("misere; take 1..n", 4),
        ("misere; take 2, 3", 50),
    ];
    for ((rules, limit), length) in
        games.into_iter().flat_map(|game| [4095, 4096, 4097, 30_000].map(|length| (game, length)))
    {
        let game =
            Game::parse(&format!("{rules}; input *case(N N*n); output \"{{value}}\" else \"{{value}}\""))
                .unwrap();
        let heaps: Vec<u32> = (0..length).map(|_| rng.u32(..limit)).collect();
        let case = heaps.iter().fold(format!("{length}"), |line, heap| line + &format!(" {heap}")) + "\n";
        let mut output = Vec::new();
        game.judge(case.repeat(2).as_bytes(), &mut output, true, &Budget::new().memory(4 << 20))
            .unwrap()
            .unwrap();
        let value = game.solve(heaps, &Budget::new()).unwrap().value.unwrap();
        assert_eq!(
            String::from_utf8(output).unwrap(),
            format!("{value}\n").repeat(2),
            "{rules} with {length}"
        );
    }
    // A parameter after the heaps still holds for all of them.
    let late = format!("5000 {}7 4", "5 ".repeat(4999));
    assert_eq!(
        judge_bytes(
            "param k = 1; take 1..k; input case(N N*n k); output \"{value}\" else \"-\"",
            late.as_bytes()
        )
        .unwrap(),
        "2"
    );
}

#[test]
fn values_that_are_summed_early_lose_no_answer() {
    let judge = |rules, input: String| judge_bytes(rules, input.as_bytes());
    // A law for the winner alone settles a sum whose other values are known.
    let wythoff = judge("wythoff", "2  1 1 1  2 1 1 1000000000 1618033989".to_owned());
    assert_eq!(wythoff.as_deref(), Ok("First|First"));
    // The last setting is tame only by a search.
    let mixed = "misere; param b; take 1..2; n -> n/2 if b > 3 and n > 0; input case(N N*(b n))";
    assert_eq!(judge(mixed, format!("4096 {} 4 1", "1 0 ".repeat(4095))).as_deref(), Ok("Second"));
    let uneven =
        judge("(a, b) -> (a - 1, b); input case(N M N*a M*b)", format!("5000 4999 {}", "1 ".repeat(9999)));
    assert!(uneven.unwrap_err().contains("5000 of `a` and 4999 of `b`"));
}
