use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;

use super::keeper::interval;
use super::{Checkpoint, Keeper, format};
use crate::{Budget, Error, ErrorKind, Game, Nimber, Position, Result, Status, Table};
use grundy_kernels::table::Values;
use grundy_kernels::testing::{meter, random_splits, random_take_rules};

/// A checkpoint in memory, which its clones share.
#[derive(Clone, Default)]
struct Memory {
    bytes: Rc<RefCell<Option<Vec<u8>>>>,
    is_full: Rc<Cell<bool>>,
}

impl Checkpoint for Memory {
    fn name(&self) -> String {
        "memory".to_owned()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.bytes.borrow().clone().ok_or(io::ErrorKind::NotFound)?)))
    }

    fn replace(&self, contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut bytes = Vec::new();
        if self.is_full.get() { contents(&mut &mut [0; 100][..]) } else { contents(&mut bytes) }?;
        self.bytes.replace(Some(bytes));
        Ok(())
    }
}

impl Memory {
    fn holding(bytes: &[u8]) -> Memory {
        Memory { bytes: Rc::new(Some(bytes.to_vec()).into()), ..Memory::default() }
    }

    /// With the table of `game` up to `to`.
    fn of(game: &Game, to: usize) -> Memory {
        let memory = Memory::default();
        memory.table(game, to).unwrap();
        memory
    }

    fn bytes(&self) -> Vec<u8> {
        self.bytes.borrow().clone().unwrap()
    }

    fn count(&self) -> u64 {
        format::Reader::new(self.open().unwrap(), "", &meter()).unwrap().count
    }

    fn table(&self, game: &Game, to: usize) -> Result<Table> {
        game.table_with_checkpoint(0, to, self.clone(), &Budget::new())
    }

    /// The error of a run that must leave it alone.
    fn refusal(&self, game: &Game, to: usize) -> Error {
        let (before, error) = (self.bytes(), self.table(game, to).unwrap_err());
        assert!(error.kind() == ErrorKind::Input && error.help().is_some(), "{error}");
        assert!(self.bytes() == before, "{error}");
        error
    }
}

fn game(text: &str) -> Game {
    Game::parse(text).unwrap()
}

fn rows(table: Result<Table>) -> Vec<(Position, Option<Nimber>)> {
    table.unwrap().rows().collect()
}

fn assert_resumes(game: &Game, stops: [usize; 3]) {
    let memory = Memory::default();
    for to in stops {
        assert!(rows(memory.table(game, to)) == rows(game.table(to, &Budget::new())), "{game:?} to {to}");
    }
    assert_eq!(memory.count(), stops.into_iter().max().unwrap() as u64 + 1);
}

#[test]
fn every_kernel_goes_on_to_the_same_values() {
    let cases = [
        ("take squares", 20_000),
        ("take 1, 3, 4", 20_000),
        ("take 1..n/2", 140_000),
        ("octal 0.6", 12_000),
        ("octal 0.F6", 600),
        ("take k for k in 1..n if gcd(n, k) == 1 or k > n / 2", 1500),
        ("n -> [n - 2*b, n - b] for b in 1..n/2", 1500),
        ("take 1..n/3; require n % 7 != 5; n -> win if n % 100 == 99", 1500),
        ("n -> n + 1 if n % 5 < 4; n -> n - 5 - n % 5", 1500),
        ("take x for x in factors(n + 1)", 500),
        ("misere; take squares", 500),
    ];
    for (text, last) in cases {
        assert_resumes(&game(text), [last / 3, last - last / 50, last]);
    }
}

#[test]
fn generated_games_go_on_to_the_same_values() {
    let (mut rng, mut compared) = (Rng::with_seed(6), 0);
    for generate in [random_take_rules, random_splits].repeat(40) {
        if let Ok(game) = Game::parse(&generate(&mut rng))
            && game.table(150, &Budget::new()).is_ok()
        {
            assert_resumes(&game, [(); 3].map(|()| rng.usize(..150)));
            compared += 1;
        }
    }
    assert!(compared > 40);
}

#[test]
fn what_was_saved_is_not_computed_again() {
    let work = |memory: &Memory, to: usize, text: &str| {
        let total = Arc::new(AtomicU64::new(0));
        let own = total.clone();
        let budget = Budget::new()
            .on_attempt(move |attempt| _ = own.fetch_add(attempt.work.as_nanos() as u64, Relaxed));
        game(text).table_with_checkpoint(0, to, memory.clone(), &budget).unwrap();
        total.load(Relaxed)
    };
    for text in ["octal 0.007", "n -> [n - 2*b, n - b] for b in 1..n/2"] {
        let memory = Memory::default();
        let (first, second) = (work(&memory, 20_000, text), work(&memory, 20_100, text));
        assert!(4 * second < first, "{text}: {first}, then {second}");
    }
}

#[test]
fn a_shorter_table_or_a_window_leaves_it_whole() {
    let (game, budget) = (game("take 1..n/2"), Budget::new().memory(100_000));
    let memory = Memory::of(&game, 200_000);
    let before = memory.bytes();
    let window = game.table_with_checkpoint(990, 1000, memory.clone(), &budget);
    assert_eq!(rows(window), rows(game.table_between(990, 1000, &budget)));
    assert_eq!(memory.table(&game, 1000).unwrap().summary(&budget).unwrap().count, 1001);
    let error = game.table_with_checkpoint(0, 300_000, memory.clone(), &budget).unwrap_err();
    assert!(error.kind() == ErrorKind::Memory && memory.bytes() == before, "{error}");
}

#[test]
fn the_game_is_known_by_its_meaning() {
    let with = |text: &str, name: &str, value: &str| game(text).with_text(name, value).unwrap();
    let memory = Memory::of(&with("param b; take powers(b); take 5", "b", "6"), 50);
    let same = [
        game("# Osho\ntake  powers( 6 ) # and\n\ntake 5"),
        game("take 5; take powers(2 * 3)"),
        game("start 7; take 5; take powers(6)"),
        game("param base = 6; take powers(base); take 5; output \"A\" else \"B\""),
        with("param base = 2; take powers(base); take 5", "base", "6"),
    ];
    for game in same {
        assert_eq!(rows(memory.table(&game, 40)), rows(game.table(40, &Budget::new())));
    }
    let others = [
        with("param b; take powers(b); take 5", "b", "4"),
        game("take powers(6)"),
        game("take powers(6); take 5; require n != 1000"),
        game("take powers(6); take 5; n -> win if n == 1000"),
    ];
    for game in others {
        let error = memory.refusal(&game, 60);
        assert!(
            error.message().ends_with("another game: `param b; take powers(b); take 5` with b=6"),
            "{error}"
        );
    }
    Memory::of(&game("n -> [a, n - a] for a in 1..n-2"), 9)
        .table(&game("heap -> [left, heap - left] for left in 1..heap-2"), 20)
        .unwrap();
    let cases = [
        ("param S = {1}; take S", "S", ["{1,4}", "{1,5}"]),
        ("param A = []; take 1..A[n % len(A)]", "A", ["[3]", "[3,1]"]),
        ("param w = \"a\"; take 1..len(w)", "w", ["a \"b\", \\", "ab"]),
        ("param G = [{1}]; take k for k in G[n % 2]", "G", ["[{1},{}]", "[{1},{2}]"]),
    ];
    for (text, name, [value, other]) in cases {
        let (memory, commented) = (Memory::of(&with(text, name, value), 9), format!("{text} # changed"));
        memory.table(&with(&commented, name, value), 20).unwrap();
        memory.refusal(&with(text, name, other), 30);
    }
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let game = game("take 1..n");
    let bytes = Memory::of(&game, 260).bytes();
    for at in 0..bytes.len() {
        // The damage may lie beyond what is asked for.
        Memory::holding(&bytes[..at]).refusal(&game, 5);
        let mut flipped = bytes.clone();
        for bit in 0..8 {
            flipped[at] = bytes[at] ^ 1 << bit;
            Memory::holding(&flipped).refusal(&game, 5);
        }
    }
    let newer = [&bytes[..18], &[2], &bytes[19..]].concat();
    let cases: [(&[u8], &str); 6] = [
        (b"", "is empty"),
        (b"0 0\n1 1\n", "is not a checkpoint"),
        (&bytes[..100], "is damaged: it is cut short"),
        (&[&bytes[..100], &[9], &bytes[101..]].concat(), "is damaged: its checksum does not match"),
        (&[&bytes[..], b"\n"].concat(), "is damaged: it goes on after its end"),
        (&newer, "has the format version 2, and this release reads up to 1"),
    ];
    for (bytes, cause) in cases {
        let error = Memory::holding(bytes).refusal(&game, 300);
        assert!(error.message().ends_with(cause), "{error}");
    }
}

#[test]
fn nonsense_under_right_checksums_is_refused() {
    let (game, mut rng) = (game("take 1..n"), Rng::with_seed(7));
    let section = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let identities: [&[u8]; 7] = [
        br#"["take 1..n",{}]"#,
        br#"["take 1..n",{"b":"1"}]"#,
        br#"["param b; take 1..b",{}]"#,
        br#"["(a, b) -> (a, b)",{}]"#,
        br#"["take (",{}]"#,
        b"\xff[[[",
        b"",
    ];
    let mut accepted = 0;
    for _ in 0..3000 {
        let identity = rng.choice(identities).unwrap();
        let right = [identity.len() as u64, 4, 1];
        let sizes =
            right.map(|size| rng.choice([size, size, size, 0, 3, 1 << 31, 1 << 62, u64::MAX]).unwrap());
        let sections = [sizes.map(u64::to_le_bytes).as_flattened(), identity, &[0, 1, 2, 3]].map(section);
        let memory = Memory::holding(&[b"grundy checkpoint\n\x01\0\0\0", &sections.concat()[..]].concat());
        let is_accepted = memory.table(&game, 9).is_ok();
        assert_eq!(is_accepted, sizes == right && identity == identities[0], "{sizes:?}");
        accepted += usize::from(is_accepted);
    }
    assert!(accepted > 0);
}

#[test]
fn it_is_saved_when_a_limit_ends_the_run() {
    // The values need four bytes from 131,072 on.
    let (halving, memory) = (game("take 1..n/2"), Memory::default());
    let error = halving.table_with_checkpoint(0, 1_000_000, memory.clone(), &Budget::new().memory(3 << 20));
    let (error, saved) = (error.unwrap_err(), memory.count());
    assert!(error.kind() == ErrorKind::Memory && saved > 100_000, "{error}");
    assert!(error.message().ends_with(&format!("`memory` holds the first {saved} values")), "{error}");
    assert!(rows(memory.table(&halving, 150_000)) == rows(halving.table(150_000, &Budget::new())));

    let (officers, memory, stop) = (game("octal 0.6"), Memory::default(), Arc::new(AtomicBool::new(false)));
    let budget = Budget::new().cancel_on(stop.clone()).on_progress(move |progress| {
        assert_eq!(progress.total, Some(100_000_001));
        stop.store(progress.done > 10_000, Relaxed)
    });
    let error = officers.table_with_checkpoint(0, 100_000_000, memory.clone(), &budget).unwrap_err();
    assert!(error.kind() == ErrorKind::Cancelled && memory.count() > 10_000, "{error}");
    let to = memory.count() as usize + 1000;
    assert!(rows(memory.table(&officers, to)) == rows(officers.table(to, &Budget::new())));
}

#[test]
fn a_failed_save_is_an_error_that_loses_nothing_else() {
    let game = game("octal 0.6");
    let memory = Memory::of(&game, 1000);
    memory.is_full.set(true);
    assert!(memory.refusal(&game, 2000).message().contains("cannot be written"));
    assert_eq!(rows(memory.table(&game, 1000)).len(), 1001);
}

#[test]
fn what_another_run_saved_meanwhile_is_kept() {
    let (nim, meter) = (game("take 1..n"), meter());
    for (other, is_refused) in [("take 1..n", false), ("take 1", true)] {
        let memory = Memory::default();
        let (keeper, mut table) = Keeper::open(Box::new(memory.clone()), &nim, usize::MAX, &meter).unwrap();
        table.extend(10, &meter).unwrap();
        memory.table(&game(other), 99).unwrap();
        assert_eq!((keeper.close(&table.values, Ok(()), &meter).is_err(), memory.count()), (is_refused, 100));
    }
}

#[test]
fn a_pattern_and_a_table_share_it() {
    let (game, budget) = (game("octal 0.127"), Budget::new());
    let memory = Memory::of(&game, 20_000);
    for _ in 0..2 {
        let found = game.pattern_with_checkpoint(memory.clone(), &budget).unwrap().periodicity.unwrap();
        assert_eq!((found.preperiod, found.period, found.status), (46_578, 4, Status::Proved));
    }
    assert!(memory.count() > 2 * 46_578);
    assert!(rows(memory.table(&game, 90_000)) == rows(game.table(90_000, &budget)));
}

#[test]
fn only_tables_of_one_heap_have_one() {
    let (memory, budget) = (Memory::default(), Budget::new());
    let cases = [
        ("(a, b) -> (a - 1, b)", "has 2 numbers"),
        ("S{} -> S except x for x in S", "has a list"),
        ("param b; take 1..b", "`b` has no value"),
        ("misere; octal 0.77", "misère"),
    ];
    for (text, cause) in cases {
        let pattern = game(text).pattern_with_checkpoint(memory.clone(), &budget);
        for error in [memory.table(&game(text), 5).unwrap_err(), pattern.unwrap_err()] {
            assert!(error.kind() == ErrorKind::Input && error.message().contains(cause), "{error}");
        }
    }
    assert!(memory.bytes.borrow().is_none());
}

#[test]
fn saves_are_frequent_but_a_small_share_of_the_time() {
    let seconds = |run: f64, save: f64| {
        interval(Duration::from_secs_f64(run), Duration::from_secs_f64(save)).as_secs_f64()
    };
    assert_eq!(
        [seconds(0.0, 0.0), seconds(160.0, 0.125), seconds(1e6, 1.0), seconds(1e6, 20.0)],
        [0.5, 10.0, 300.0, 1000.0]
    );
}

#[test]
fn wrong_values_under_right_checksums_break_no_kernel() {
    let mut rng = Rng::with_seed(8);
    let games = [
        "take squares",
        "take 2, 5, 7",
        "take n/7+1..n/2",
        "octal 0.6",
        "octal 0.F6",
        "take 1..n * n % 71",
        "n -> [n / 2, n / 3] if n > 0",
    ];
    let read = |text: &str, cells: &[u32]| {
        let (mut values, mut bytes) = (Values::new(&meter()).unwrap(), Vec::new());
        values.append(cells).unwrap();
        format::write(&mut bytes, format!("[\"{text}\",{{}}]").as_bytes(), &values).unwrap();
        game(text).table_with_checkpoint(0, 4300, Memory::holding(&bytes), &Budget::new().memory(16 << 20))
    };
    for text in games {
        for most in [0, 3, 300, 4200] {
            let cells = [(); 4200].map(|()| rng.u32(..=most));
            match read(text, &cells) {
                Ok(table) => assert_eq!(table.get(7), Some(u64::from(cells[7]).into())),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Memory, "{text}: {error}"),
            }
        }
        let error = read(text, &[0, 1, u32::MAX, 0]).unwrap_err();
        assert!(error.message().ends_with("its value of the heap 2 is impossible"), "{error}");
    }
}
