//! Uses every public item of version 0.1.0, as a program written against it would. A change that needs an edit
//! here breaks such programs. Wording is free to change, so texts are only checked for their key facts.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy::{
    Budget, CatalogueEntry, Check, Component, Counterexample, Diagnostic, Error, ErrorKind, Evaluation,
    Export, Exported, Game, Graph, GraphFormat, GraphReader, GraphValues, Impartial, Int, Judgement,
    Language, Move, Nimber, Options, Pattern, PatternKind, Periodicity, Position, Progress, Result, Search,
    Solution, Status, Sum, Summary, Table, Value, Winner,
};

/// Fails to compile unless each type has all the traits.
macro_rules! implement {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn has<T: $($bounds)+>() {}
            $(has::<$type>();)+
        };
    };
}

implement!(Budget => Clone + Debug + Default + Send + Sync + Unpin);
implement!(
    CatalogueEntry, Check, Component, Counterexample, Diagnostic, Error, ErrorKind, Evaluation, Export, Exported,
    Game, Graph, GraphFormat, GraphReader, GraphValues<'static>, Int, Judgement, Language, Move, Nimber, Pattern,
    PatternKind, Periodicity, Position, Progress, Solution, Status, Sum, Summary, Value, Winner
    => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe
);
implement!(Search<Kayles>, Table => Debug + Send + Sync + Unpin);
implement!(Options<u32> => Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
#[cfg(feature = "plot")]
implement!(grundy::Plot => Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implement!(CatalogueEntry, GraphValues<'static>, Progress => Copy);
implement!(ErrorKind, GraphFormat, Language, PatternKind, Periodicity, Status, Winner => Copy + Eq);
implement!(Int, Nimber, Position, Status => Ord + Hash);
implement!(Value, Winner => Eq + Hash);
implement!(Error => std::error::Error);

fn texts(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn finite(value: u64) -> Value {
    Value::Finite(Nimber::from(value))
}

#[test]
fn integers() -> Result<()> {
    let (twelve, ten) = (Int::from(12), Int::from(10));
    macro_rules! operators {
        ($($sign:tt $result:literal),+) => {$(
            let results: [Int; 6] = [
                &twelve $sign &ten,
                &twelve $sign ten.clone(),
                &twelve $sign 10i64,
                twelve.clone() $sign &ten,
                twelve.clone() $sign ten.clone(),
                twelve.clone() $sign 10i64,
            ];
            assert_eq!(results, [$result; 6]);
        )+};
    }
    operators!(+ 22i64, - 2i64, * 120i64, & 8i64, | 14i64, ^ 6i64);
    assert_eq!([-&ten, -ten.clone()], [-10i64; 2]);
    let tens: [Int; 5] = [10u8.into(), 10u16.into(), 10u32.into(), 10u64.into(), 10u128.into()];
    assert_eq!(tens, [10usize.into(), 10i32.into(), 10i64.into(), 10i128.into(), Int::from(&ten)]);
    assert!(ten < twelve && ten > 9i64 && Int::default() == 0i64);
    let huge: Int = "10^20+7".parse::<Int>()?;
    assert_eq!(huge.to_string(), "100000000000000000007");
    assert_eq!((huge.to_i64(), huge.to_u64()), (None, None));
    assert_eq!(((-&ten).to_i64(), ten.to_u64()), (Some(-10i64), Some(10u64)));
    Ok(())
}

#[test]
fn nimbers() {
    let six: Nimber = Nimber::from(5) + Nimber::from(3);
    assert_eq!(six, 6u64);
    assert_eq!(six.as_int(), &Int::from(6));
    assert_eq!(six.to_string(), "6");
    assert!([1, 2, 3].map(Nimber::from).into_iter().sum::<Nimber>().is_zero());
    assert!(Nimber::default().is_zero() && Nimber::default() < six);
}

#[test]
fn positions() -> Result<()> {
    let pair: Position = "3,5".parse()?;
    assert_eq!([Position::from([3, 5]), Position::from(&pair)], [pair.clone(), [3, 5].into_iter().collect()]);
    let numbers: &[Int] = &pair;
    assert_eq!(numbers, [3i64, 5]);
    assert_eq!(texts([&pair, &Position::from(7)]), ["3,5", "7"]);
    assert!(Position::default().is_empty() && pair < Position::from([4, 0]));
    assert_eq!(HashSet::from([Position::from(7u8), Position::from(Int::from(7))]).len(), 1);
    Ok(())
}

#[test]
fn words() {
    let statuses = [Status::Conjectured, Status::Proved, Status::Computed];
    assert!(statuses.is_sorted());
    assert_eq!(statuses.map(Status::is_certain), [false, true, true]);
    assert_eq!(texts(statuses), ["conjectured", "proved", "computed"]);
    assert_eq!(texts([Winner::First, Winner::Second, Winner::Draw]), ["first", "second", "draw"]);
    assert_eq!(texts([finite(2), Value::Infinite(vec![Nimber::from(0)])]), ["2", "inf{0}"]);
    use PatternKind::{ArithmeticPeriodic, Formula, Outcome, Periodic, Recurrence, Steps};
    assert_eq!(
        texts([Periodic, ArithmeticPeriodic, Recurrence, Steps, Formula, Outcome]),
        ["periodic", "arithmetic-periodic", "recurrence", "steps", "formula", "outcome"]
    );
    let decoded: [Cow<str>; 3] =
        [&b"caf\xC3\xA9"[..], b"caf\xE9", b"\xFF\xFEc\0a\0f\0\xE9\0"].map(grundy::decode);
    assert_eq!(decoded, ["café"; 3]);
}

#[test]
fn errors_and_warnings() -> Result<()> {
    let error: Error = Game::parse("take 2^k").unwrap_err();
    let diagnostic: &Diagnostic = &error;
    let place: Option<(&str, Range<usize>)> = diagnostic.place();
    assert_eq!((error.kind(), place), (ErrorKind::Input, Some(("take 2^k", 6..7))));
    assert!(error.message().contains('^') && error.help().is_some_and(|help| help.contains("**")));
    assert!(error.to_string().contains(error.message()) && diagnostic.to_string().contains(error.message()));
    let warnings: Vec<Diagnostic> = Game::parse("take k for k in 1..n if k < n/2")?.warnings();
    assert_eq!(warnings.len(), 1);
    let own: Result<u8, std::num::ParseIntError> = "7".parse();
    assert_eq!(own, Ok(7));
    Ok(())
}

#[test]
fn budgets() -> Result<()> {
    let squares = Game::named("squares")?;
    let stop = |budget: Budget| squares.table(10_000_000, &budget).unwrap_err().kind();
    assert_eq!(stop(Budget::new().timeout(Duration::ZERO)), ErrorKind::Timeout);
    assert_eq!(stop(Budget::default().memory(1 << 10)), ErrorKind::Memory);
    assert_eq!(stop(Budget::new().cancel_on(Arc::new(AtomicBool::new(true)))), ErrorKind::Cancelled);

    // The table is too large to be filled before the first report, which ends the work.
    let (seen, flag) = (Arc::new(Mutex::new(None)), Arc::new(AtomicBool::new(false)));
    let (report, cancel) = (seen.clone(), flag.clone());
    let observed = Budget::new().threads(1).cancel_on(flag).on_progress(move |progress: Progress| {
        *report.lock().unwrap() = Some(progress);
        cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    });
    assert_eq!(stop(observed), ErrorKind::Cancelled);
    let Progress { unit, done, total, .. } = seen.lock().unwrap().unwrap();
    let (unit, total): (&'static str, Option<u64>) = (unit, total);
    assert!(unit == "positions" && total.is_some_and(|total| done <= total));
    Ok(())
}

#[test]
fn games_and_their_parameters() -> Result<()> {
    let rules = "param k, S = {1}; take S, k";
    let game: Game = rules.parse()?;
    let names: &[String] = game.position_names();
    assert_eq!((game.text(), names), (rules, &["n".to_owned()][..]));
    assert_eq!(game.parameters().collect::<Vec<&str>>(), ["k", "S"]);
    for game in
        [game.with("k", 4)?.with_all("S", [1, 3])?, game.with_text("k", "2^2")?.with_text("S", "1,3")?]
    {
        assert_eq!(game.value(6, &Budget::new())?.value, Some(finite(2)));
    }
    let catalogue: &'static [CatalogueEntry] = Game::catalogue();
    let nim = catalogue.iter().find(|entry| entry.name == "nim").unwrap();
    let (rules, description): (&'static str, &'static str) = (nim.rules, nim.description());
    assert_eq!(Game::named("nim")?.text(), rules);
    assert!(description.starts_with("Nim"));
    Ok(())
}

#[test]
fn tables() -> Result<()> {
    let (budget, game) = (Budget::new(), Game::parse("take 1, 3, 4")?);
    let table: Table = game.table(100, &budget)?;
    assert_eq!((table.get(4), table.get(101)), (Some(Nimber::from(2)), None));
    assert_eq!(table.status(), Status::Computed);
    assert!(!table.method().is_empty());
    let Periodicity { preperiod, period, saltus, status, .. } = table.periodicity().unwrap();
    assert_eq!((preperiod, period, saltus, status), (0usize, 7usize, 0u32, Status::Proved));

    let window = game.table_between(4, 6, &budget)?;
    assert_eq!(window.corners(), (&Position::from(4), &Position::from(6)));
    let cells = [(4, 2), (5, 3), (6, 2)].map(|(heap, value)| (Position::from(heap), Nimber::from(value)));
    assert_eq!(window.iter().collect::<Vec<_>>(), cells);
    let Summary { count, max, losing, checksum, histogram, .. } = window.summary(&budget)?;
    assert_eq!((count, losing, checksum, histogram), (3u64, 0u64, 0x000E_0007u32, vec![0u64, 0, 2, 1]));
    assert_eq!(max, Some((Nimber::from(3), Position::from(5))));
    let dot: String = game.table(2, &budget)?.dot(&budget)?;
    assert!(dot.starts_with("digraph") && dot.contains(r#""2" -> "1""#));
    Ok(())
}

#[test]
fn answers() -> Result<()> {
    let (budget, halving) = (Budget::new(), Game::named("halving")?);
    let far: Evaluation = halving.value(10u64.pow(18), &budget)?;
    assert_eq!((far.winner, far.status), (Winner::First, Status::Proved));
    assert_eq!(far.nimber(), Some(&Nimber::from(10u64.pow(18) / 2)));
    assert!(!far.reason().is_empty() && !far.method().is_empty());

    let Solution { winner, value, status, components, moves, shortfall, is_misere, .. } =
        halving.solve([10, 11], &budget)?;
    assert_eq!((winner, value, status), (Winner::First, Some(Nimber::from(4)), Status::Computed));
    assert_eq!((components.len(), shortfall, is_misere), (2, None::<String>, false));
    let Move { component, to, .. } = &moves[0];
    assert_eq!((*component, texts(to)), (0usize, texts([5])));
    Ok(())
}

#[test]
fn sums() -> Result<()> {
    let (budget, nim, kayles) = (Budget::new(), Game::named("nim")?, Game::named("kayles")?);
    let sum = Sum::new([Component::new(&kayles, 9), Component::parse(&kayles, "4")?]);
    let solution = sum.clone().certain(true).all_moves(true).explain(true).solve(&budget)?;
    assert_eq!(solution.moves.len(), 2);
    assert_eq!(sum.after(&solution.moves[0]).solve(&budget)?.winner, Winner::Second);
    let four = &solution.components[1];
    let options: &Vec<(Move, Option<Value>)> = &four.options;
    assert!(four.lists_all_options && options.len() == 4);
    assert!(options.iter().any(|(_, value)| *value == Some(finite(0))));

    let first: Vec<Move> = sum.moves(1, 3, &budget)?;
    assert_eq!(first.len(), 3);
    let split: Move = sum.find_move(0, &["2", "6"], &budget)?;
    assert_eq!(texts(sum.after(&split).components()), ["2", "6", "4"]);

    let ones = Component::new(&nim, 1).times(3)?;
    assert_eq!((ones.copies(), ones.position()), (&Int::from(3), Some(&Position::from(1))));
    assert_eq!((ones.game().map(Game::text), ones.to_string()), (Some(nim.text()), "1:3".to_owned()));
    for solution in [Sum::new([ones]).misere(true).solve(&budget)?, nim.misere().solve([1], &budget)?] {
        assert_eq!((solution.winner, solution.is_misere), (Winner::Second, true));
    }
    Ok(())
}

#[test]
fn patterns() -> Result<()> {
    let budget = Budget::new();
    let Pattern { kind, status, formula, condition, reason, explanation, periodicity, .. } =
        Game::parse("param l, r; take l..r")?.pattern(&budget)?;
    assert_eq!((kind, status, periodicity), (PatternKind::Formula, Status::Proved, None::<Periodicity>));
    let (formula, condition, explanation): (Option<String>, Option<String>, Vec<String>) =
        (formula, condition, explanation);
    assert!(formula.unwrap().contains('%') && condition.unwrap().contains("l >= 1"));
    assert!(reason != String::new() && !explanation.is_empty());
    assert_eq!(Game::named("squares")?.pattern(&budget).unwrap_err().kind(), ErrorKind::NoAnswer);
    Ok(())
}

#[test]
fn checks() -> Result<()> {
    let (budget, game) = (Budget::new(), Game::parse("param k = 2; take 1..k")?);
    // No wildcard: programs may rely on there being two cases.
    match game.check_wins("n % 3 != 0", &budget)? {
        Check::Holds { status, condition, reason, explanation, .. } => {
            assert_eq!((status, condition), (Status::Proved, None::<String>));
            assert!(reason != String::new() && explanation != Vec::<String>::new());
        }
        Check::Fails(wrong) => panic!("{wrong:?}"),
    }
    let Check::Fails(wrong) =
        Game::parse("param k; require k >= 3; take 1, 2, k")?.check("n % 3", &budget)?
    else {
        panic!("the formula is wrong");
    };
    let Counterexample {
        position, parameters, claimed, value, message, mut options, has_more_options, ..
    } = wrong;
    assert_eq!((position, parameters), (Position::from(3), vec![("k".to_owned(), Int::from(3))]));
    assert_eq!((claimed, value, has_more_options), (Int::from(0), Some(Int::from(3)), false));
    assert!(message.contains("n = 3"));
    options.sort();
    assert_eq!(options, [0, 1, 2].map(|heap| (texts([heap]), Int::from(heap))));
    Ok(())
}

#[test]
fn judging() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::named("nim")?.with_input("*case(2*n)")?.with_output("{case}: {value}", "lost")?;
    let mut output = Vec::new();
    let written: std::io::Result<Result<Judgement>> =
        game.judge(&b"1 2  3 3"[..], &mut output, true, &Budget::new());
    let Judgement { cases, status, conjecture, .. } = written??;
    assert_eq!((cases, status.is_certain(), conjecture), (2u64, true, None::<String>));
    assert_eq!(output, b"1: 3\nlost\n");
    Ok(())
}

#[test]
fn exports() -> Result<()> {
    let (budget, halving) = (Budget::new(), Game::named("halving")?);
    for (request, expected, text) in [
        (Export::new(Language::Cpp).program().certain(), Status::Proved, "int main("),
        (Export::new(Language::Rust).program_reading("stones.in"), Status::Proved, "stones.in"),
        (Export::new(Language::Python).table(100), Status::Computed, "def grundy_table("),
    ] {
        let Exported { code, status, warnings, .. } = halving.export(&request, &budget)?;
        let (code, warnings): (String, Vec<Diagnostic>) = (code, warnings);
        assert!(status == expected && code.contains(text) && warnings.is_empty(), "{code}");
    }
    Ok(())
}

#[test]
fn graphs() -> Result<(), Box<dyn std::error::Error>> {
    let (budget, graph) = (Budget::new(), Graph::from_edges([("a", "b"), ("a", "c"), ("b", "c")])?);
    assert_eq!((graph.vertex_count(), graph.edge_count(), graph.name(1), graph.vertex("c")?), (3, 3, "b", 2));
    assert_eq!((graph.options(0).len(), graph.options(1).next()), (2, Some(2usize)));
    let values: GraphValues = graph.values(&budget)?;
    assert!(values.is_acyclic() && values.graph().vertex_count() == 3);
    assert_eq!((values.value(0), values.winner(2)), (finite(2), Winner::Second));
    assert_eq!(values.winning_options(0).collect::<Vec<usize>>(), [2]);
    assert_eq!(graph.misere_values(&budget)?.winner(2), Winner::First);
    let (mut csv, mut dot) = (Vec::new(), Vec::new());
    values.write_csv([0, 2], &mut csv)?;
    values.write_dot(&mut dot)?;
    assert_eq!(csv, b"vertex,value\na,2\nc,0\n");
    assert!(dot.starts_with(b"digraph"));

    let ring = Graph::from_options([("ring", vec!["ring", "out"]), ("out", vec![])])?;
    assert_eq!(ring.values(&budget)?.value(0), Value::Infinite(vec![Nimber::from(0)]));
    let token = Component::token(&ring, "ring")?;
    assert!(token.game().is_none() && token.position().is_none());
    assert_eq!(Sum::new([token, Component::token(&graph, "b")?]).solve(&budget)?.winner, Winner::Draw);
    Ok(())
}

#[test]
fn graph_files() -> Result<()> {
    for (reader, text) in [
        (GraphReader::new().format(GraphFormat::Edges).header(false), "a b\nb c\n"),
        (GraphReader::new().format(GraphFormat::Adjacency), "a: b\nb: c\n"),
        (GraphReader::new().format(GraphFormat::Csv).header(true), "x,y\na,b\nb,c\n"),
        (GraphReader::new().format(GraphFormat::Dot), "digraph { a -> b -> c }"),
        (GraphReader::default().ending("csv"), "a,b\nb,c\n"),
    ] {
        let (graph, _): (Graph, Vec<Diagnostic>) = reader.read(text.as_bytes(), &Budget::new())?;
        assert_eq!((graph.vertex_count(), graph.edge_count(), graph.name(0)), (3, 2, "a"), "{text}");
    }
    Ok(())
}

#[cfg(feature = "plot")]
#[test]
fn plots() -> Result<()> {
    let budget = Budget::new();
    let plot: grundy::Plot = Game::named("nim")?.table(9, &budget)?.plot()?.title("Nine heaps");
    let (svg, png, text): (String, Vec<u8>, String) = (plot.svg(), plot.png(), plot.text(80, 24, false));
    assert!(svg.contains("<svg") && png.starts_with(b"\x89PNG") && text.contains("Nine heaps"));
    let graph = Graph::from_edges([("top", "middle"), ("middle", "bottom")])?;
    let text = graph.values(&budget)?.plot(&[1], &budget)?.text(80, 24, false);
    assert!(text.contains("bottom") && !text.contains("top"));
    Ok(())
}

struct Kayles;

impl Impartial for Kayles {
    type Position = u32;

    fn options(&self, &pins: &u32, options: &mut Options<u32>) {
        for left in [1, 2].into_iter().filter_map(|taken| pins.checked_sub(taken)) {
            options.push(left);
            (1..left).for_each(|part| options.push_parts([part, left - part]));
        }
    }
}

#[test]
fn own_games() -> Result<()> {
    let (budget, mut search) = (Budget::new(), Search::new(Kayles));
    assert_eq!(search.value(&9, &budget)?, Nimber::from(4));
    assert_eq!(search.winning_move(&3, &budget)?, Some(vec![1, 1]));
    assert_eq!(search.move_to(&3, &Nimber::from(2), &budget)?, Some(vec![2]));
    assert_eq!(search.winning_move(&0, &budget)?, None);
    Ok(())
}

/// Compiles only while a search asks no more of a game than `Impartial` does: neither `Send` nor `'static`.
#[test]
fn own_games_may_borrow() -> Result<()> {
    struct Borrowed<'a>(&'a std::cell::Cell<u32>);
    impl<'a> Impartial for Borrowed<'a> {
        type Position = std::rc::Rc<&'a str>;

        fn options(&self, word: &Self::Position, options: &mut Options<Self::Position>) {
            self.0.set(self.0.get() + 1);
            (0..word.len()).for_each(|end| options.push(word[..end].into()));
        }
    }
    let (calls, word) = (0.into(), "nim".to_owned());
    assert_eq!(Search::new(Borrowed(&calls)).value(&word.as_str().into(), &Budget::new())?, 3);
    assert!(calls.get() >= 4);
    Ok(())
}
