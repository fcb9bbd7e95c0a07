use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::testing::{Move, Naive, game, ones, options};
use grundy_core::Budget;
use grundy_core::testing::{meter, rules};

fn position(bits: u64) -> Position {
    Position::set(ones(bits))
}

fn bits<'e>(elements: impl IntoIterator<Item = &'e Int>) -> u64 {
    elements.into_iter().map(|element| 1 << element.to_u64().unwrap()).sum()
}

fn board_of(moves: &[Move], all: u64) -> Board {
    let rule = |(need, remove): &Move| {
        format!("S{{}} -> S except {} if all(x in S for x in {})", position(*remove), position(*need))
    };
    let text = Vec::from_iter(moves.iter().chain(&[(1 << 63, 1 << 63)]).map(rule)).join("\n");
    Board::new(&rules(&text), &position(all), &meter()).unwrap().unwrap()
}

fn options_with(board: &mut Board, at: &Position, wanted: u32, meter: &Meter) -> Vec<Position> {
    let mut found = Vec::new();
    let walk = board.options_with(at, wanted, meter, &mut |left| {
        found.push(left);
        Ok(GO_ON)
    });
    assert!(walk.unwrap().is_continue());
    found
}

/// Compares all that a board says of a position with the definition. Gives what its components were valued by.
fn check(board: &mut Board, naive: &mut Naive, at: u64, rng: &mut Rng) -> Anatomy {
    let (meter, own, moves, value) = (meter(), position(at), naive.0, naive.value(at));
    let mut questions = [0, 1, 2];
    rng.shuffle(&mut questions);
    for question in questions {
        match question {
            0 => assert_eq!(board.value(&own, &meter).unwrap(), value, "at {at:b} of {moves:?}"),
            1 => assert_eq!(board.wins(&own, &meter).unwrap(), value != 0, "at {at:b} of {moves:?}"),
            _ => {
                let wanted = rng.u32(..4);
                let found = BTreeSet::from_iter(
                    options_with(board, &own, wanted, &meter).iter().map(|left| bits(members(left))),
                );
                let expected = options(moves, at).into_iter().filter(|&left| naive.value(left) == wanted);
                assert_eq!(found, expected.collect(), "for {wanted} at {at:b} of {moves:?}");
            }
        }
    }
    let anatomy = board.anatomy(&own, &meter).unwrap();
    assert_eq!(anatomy.pieces.iter().fold(0, |xor, piece| xor ^ piece.value.unwrap()), value);
    assert_eq!(naive.value(at & !bits(&anatomy.dead)), value);
    assert!(anatomy.mirror.is_empty() || value == 0);
    anatomy
}

#[test]
fn generated_games_agree_with_the_definition_and_use_every_reduction() {
    let (rng, mut counts) = (&mut Rng::with_seed(1), [0; 6]);
    for round in 0..1500 {
        let len = 2 * rng.u32(1..=if round % 20 == 0 { 9 } else { 6 });
        let (moves, all) = (game(rng, len), (1 << len) - 1);
        let (mut board, mut naive) = (board_of(&moves, all), Naive(&moves, Default::default()));
        for at in [all & (rng.u64(..) | rng.u64(..)), all, all & !(1 << rng.u32(..len))] {
            let Anatomy { dead, pieces, mirror } = check(&mut board, &mut naive, at, rng);
            let large = || pieces.iter().filter(|piece| piece.elements.len() > 3);
            let by = |means| large().any(|piece| piece.means == means);
            let used = [
                !dead.is_empty(),
                !mirror.is_empty(),
                large().any(|piece| piece.like.is_some()),
                by(Means::Forest),
                by(Means::Mirror),
                by(Means::Search),
            ];
            counts.iter_mut().zip(used).for_each(|(count, is_used)| *count += usize::from(is_used));
        }
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

const CRAM: &str = "S{} -> S except {u, v} for u in S for v in G[u] if u < v and v in S";

fn cram(rows: u32, columns: u32, holes: &[u32]) -> (Board, Position) {
    let at = Position::set((0..rows * columns).filter(|cell| !holes.contains(cell)));
    (
        Board::new(&rules(&format!("param G = grid({rows}, {columns}); {CRAM}")), &at, &meter())
            .unwrap()
            .unwrap(),
        at,
    )
}

/// These have enough moves for a move to a mirror to be sought, and some have one.
#[test]
fn boards_with_a_few_holes_agree_with_the_definition() {
    let rng = &mut Rng::with_seed(2);
    for (rows, columns) in [(4, 6), (2, 13), (3, 8), (5, 5)] {
        let (mut board, cells) = (cram(rows, columns, &[]).0, rows * columns);
        let dominoes = (0..cells).flat_map(|cell| [(cell, cell + columns), (cell, cell + 1)]);
        let dominoes = dominoes.filter(|&(a, b)| b < cells && (b - a == columns || b % columns > 0));
        let moves = crate::testing::arc_kayles(&Vec::from_iter(dominoes));
        let (mut naive, all) = (Naive(&moves, Default::default()), (1 << cells) - 1);
        for at in [all, all ^ 1, all ^ 3, all ^ 1 ^ 1 << (cells - 1)] {
            check(&mut board, &mut naive, at, rng);
        }
    }
}

#[test]
fn a_mirror_answers_for_boards_that_no_search_could() {
    let meter = meter().slice(2_000_000_000);
    let (mut board, at) = cram(20, 30, &[]);
    assert_eq!(board.value(&at, &meter).unwrap(), 0);
    // The central domino, and then the image of the other player's.
    for (rows, holes, answer) in [(9, &[][..], [44, 45]), (10, &[12, 13], [86, 87])] {
        let (mut board, at) = cram(rows, 10, holes);
        assert!(board.wins(&at, &meter).unwrap());
        let left = cram(rows, 10, &[holes, &answer].concat()).1;
        assert!(
            board
                .options_with(&at, 0, &meter, &mut |first| Ok(if first == left {
                    STOP
                } else {
                    panic!("{first}")
                }))
                .unwrap()
                .is_break()
        );
    }
    // Two boards of 9×9 cancel, and leave a row of four.
    let wall = Vec::from_iter(
        (0..9).flat_map(|row| [21 * row + 9, 21 * row + 19]).chain((4..9).map(|row| 21 * row + 20)),
    );
    let (mut board, at) = cram(9, 21, &wall);
    assert_eq!(board.value(&at, &meter).unwrap(), 2);
}

#[test]
fn trees_that_are_spelt_with_reach_agree_with_the_definition() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let (len, uncut) = (rng.u32(2..14), rng.u64(..) & rng.u64(..) & 0xFFFF | u64::from(rng.bool()));
        let parents = Vec::from_iter((1..len).map(|child| rng.u32(..child)));
        let ends = format!("{}, {parents:?}, {:?}", len - 1, Vec::from_iter(1..len));
        let option = match rng.bool() {
            true => format!("param G = edges({ends}); S{{}} -> reach(G, 0, S except v)"),
            false => format!("param G = arcs({ends}); S{{}} -> S except reach(G, v, S)"),
        };
        let mut moves =
            crate::testing::closed(crate::testing::node_kayles(len, parents.into_iter().zip(1..)));
        let (all, below) = ((1 << len) - 1, moves[rng.usize(1..moves.len())].1);
        moves.retain(|own| own.0 & uncut == 0);
        let rules = rules(&format!("{option} for v in S except {}", position(uncut | 1 << 60)));
        let (mut board, mut naive) = (
            Board::new(&rules, &position(all), &meter()).unwrap().unwrap(),
            Naive(&moves, Default::default()),
        );
        assert!(matches!(board.play, Play::Cuts(_)) || moves.is_empty());
        for at in [all, all & !below] {
            check(&mut board, &mut naive, at, rng);
        }
        assert!(moves.is_empty() || !board.covers(&position(all ^ 1)));
    }
}

#[test]
fn the_first_move_does_not_depend_on_the_threads() {
    let first = |threads| {
        let ((mut board, at), meter) = (cram(5, 6, &[]), Budget::new().threads(threads).start());
        (board.value(&at, &meter).unwrap(), options_with(&mut board, &at, 0, &meter))
    };
    let expected = first(1);
    assert!(!expected.1.is_empty() && [2, 3].map(first).iter().all(|found| *found == expected));
}

#[test]
fn a_search_that_is_stopped_names_what_it_has_excluded() {
    let stop = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let (mut board, at) = cram(7, 8, &[]);
    assert!(board.value(&at, &meter().slice(50_000_000)).is_err());
    let Play::Listed(game) = &mut board.play else { panic!("Cram is no tree") };
    let components = game.components(&game.legal(&[true; 56]), &meter()).unwrap();
    assert_eq!(game.excluded(&components), [0]);
    assert_eq!(
        progress(9, &[0, 1, 3]),
        "the search reached 9 positions, and has excluded the values 0, 1 and 3"
    );
    let flag = stop.clone();
    let budget = Budget::new()
        .cancel_on(stop)
        .on_progress(move |_| flag.store(true, std::sync::atomic::Ordering::Relaxed));
    assert_eq!(board.value(&at, &budget.start()).unwrap_err().kind(), ErrorKind::Cancelled);
}
