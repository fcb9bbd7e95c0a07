//! Ranges of heaps and products of coin games, against the tables of the definition.

use grundy::{Budget, Component, Game, Status, Sum, Winner};

const RULER: &str = "n -> [i for i in a..n-1] for a in 1..n";

fn game(rules: &str) -> Game {
    Game::named(rules).or_else(|_| Game::parse(rules)).unwrap()
}

fn sum(game: &Game, positions: &[&str]) -> Sum {
    Sum::new(positions.iter().map(|text| Component::parse(game, text).unwrap()))
}

#[test]
fn a_range_has_the_xor_of_its_heaps() {
    // The first ranges are listed. The long one calls for a law, which then adds up the same ones again.
    let ranges = [(3, 3), (7, 2), (0, 90), (5, 599), (71, 302), (9, 14)];
    for rules in ["nim", "kayles", "take 3..n", "lasker", RULER, "halving"] {
        let (game, budget) = (game(rules), Budget::new());
        let table = game.table(600, &budget).unwrap();
        let value = |heap: u64| table.get(heap).unwrap().as_int().to_u64().unwrap();
        let xor = |(low, high)| (low..=high).map(value).fold(0, |sum, value| sum ^ value);
        let layout = "*case(a b -> [b - i for i in 0..b-a])";
        let judged = game.with_input(layout).unwrap().with_output("{value}", "0").unwrap();
        let short = ranges.map(|(low, high)| format!("{low} {high} ")).concat();
        let (input, mut output) = (format!("{short} 0 250000 {short}"), Vec::new());
        judged.judge(input.as_bytes(), &mut output, true, &budget).unwrap().unwrap();
        let (output, wanted) =
            (String::from_utf8(output).unwrap(), ranges.map(|range| format!("{}\n", xor(range))).concat());
        assert!(output.starts_with(&wanted) && output.ends_with(&wanted), "{rules}: {output}");
        let value = |ranges: &[&str]| sum(&game, ranges).solve(&budget).unwrap().value.unwrap().to_string();
        assert_eq!(value(&["5..599"]), xor((5, 599)).to_string(), "{rules}");
        assert_eq!(value(&["5..250000", "600..250000", "5..599"]), "0", "{rules}");
    }
}

#[test]
fn the_move_in_a_range_leaves_a_loss() {
    let cases: [(&str, &[&str]); 4] = [
        ("nim", &["1..1e18"]),
        ("kayles", &["1..1e15", "7..9:3"]),
        ("squares", &["10..5000", "1..40:2"]),
        ("lasker", &["4..1e12", "3"]),
    ];
    for (rules, positions) in cases {
        let (sum, budget) = (sum(&game(rules), positions), Budget::new());
        let solution = sum.solve(&budget).unwrap();
        assert!(solution.status.is_certain(), "{rules}");
        assert_eq!(sum.after(&solution.moves[0]).solve(&budget).unwrap().winner, Winner::Second, "{rules}");
    }
}

#[test]
fn a_range_is_refused_where_it_cannot_be_played() {
    let (nim, budget) = (game("nim"), Budget::new());
    assert!(Component::parse(&nim, "5..4").is_err() && Component::parse(&game("wythoff"), "1..4").is_err());
    assert!(sum(&nim, &["-1..4"]).solve(&budget).is_err());
    assert!(sum(&nim, &["1..4"]).misere(true).solve(&budget).is_err());
    assert!(sum(&game("n -> win if n == 4; take 1, 2"), &["1..9"]).solve(&budget).is_err());
    assert!(sum(&nim, &["4"]).find_move(0, &["1..3"], &budget).is_err());
    assert!(sum(&game("halving"), &["1..1e18"]).solve(&budget).is_err_and(|error| error.help().is_some()));
}

/// The law, which is compared with the table if it is one of values.
fn law(rules: &str) -> (String, Status) {
    let (game, budget) = (game(rules), Budget::new());
    let (pattern, table) = (game.pattern(&budget).unwrap(), game.table([18, 18], &budget).unwrap());
    let formula = pattern.formula.unwrap();
    let cells = || (0..=18).flat_map(|x| (0..=18).map(move |y| [x, y]));
    let printer = Game::parse(&format!("take 1; input *case(x y -> 1); output \"{{{formula}}}\" else \"\""));
    let (input, mut output) = (String::from_iter(cells().map(|[x, y]| format!("{x} {y} "))), Vec::new());
    printer.unwrap().judge(input.as_bytes(), &mut output, false, &budget).unwrap().unwrap();
    let wanted = String::from_iter(cells().map(|cell| format!("{}\n", table.get(cell).unwrap())));
    assert_eq!(String::from_utf8(output).unwrap(), wanted, "{rules}");
    (formula, pattern.status)
}

#[test]
fn products_of_coin_games_get_their_law() {
    let corners = "(x, y) -> [(a, y), (x, b), (a, b)]";
    let proved = [
        "turning-corners".to_owned(),
        format!("{corners} for b in 0..y-1 for a in 0..x-1 if x - a <= 2 and y - b <= 4"),
        format!("{corners} for a in 1..x-1 for b in 0..y-1; (x, y) -> (x, c) for c in 0..y-1 if x > 0"),
        "(x, y) -> [(i, y) for i in a..x-1] + [(x, j) for j in b..y-1] + [(i, j) for i in a..x-1 for j in b..y-1] \
         for a in 1..x for b in 1..y"
            .to_owned(),
    ];
    for rules in proved {
        assert!(
            matches!(law(&rules), (formula, Status::Proved) if formula.starts_with("nim_product")),
            "{rules}"
        );
    }
    // A guard on both numbers hides the product from the theorem, though not from the finder.
    let rugs = "(x, y) -> [(i, j) for i in a..x for j in b..y if i < x or j < y] for a in 1..x for b in 1..y";
    assert_eq!(law(rugs), ("nim_product(x & -x, y & -y)".to_owned(), Status::Conjectured));
}
