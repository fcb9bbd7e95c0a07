use fastrand::Rng;

use super::*;
use crate::testing::{Move, Naive, arc_kayles, both_ways, closed, edges, node_kayles, ones};
use grundy_core::Budget;

/// The vertices are `stride` apart, so that they lie in every word of a mask.
fn search<M: Mask>(moves: &[Move], len: u32, kind: Kind, stride: u32, meter: &Meter) -> Search<M> {
    let kills = |vertex: u32, list: &mut Vec<u32>| {
        let own =
            moves.iter().filter(|own| vertex.is_multiple_of(stride) && own.0 >> (vertex / stride) & 1 == 1);
        list.extend(own.flat_map(|own| ones(own.1)).map(|killed| killed * stride));
        Ok(())
    };
    Search::new(Digraph::new((len * stride) as usize, meter, kills).unwrap(), kind, meter).unwrap()
}

fn random_graph(rng: &mut Rng, len: u32) -> (Vec<Move>, Kind) {
    let edges = edges(rng, len);
    match rng.u8(..4) {
        0 => (arc_kayles(&edges), Kind::Edges),
        1 => (node_kayles(len, both_ways(&edges)), Kind::Vertices),
        2 => (node_kayles(len, both_ways(&edges).filter(|_| rng.u8(..5) > 0)), Kind::Vertices),
        _ => (closed(node_kayles(len, edges.into_iter())), Kind::Vertices),
    }
}

fn chomp(rows: u32, columns: u32) -> Vec<Move> {
    let cells = 1..rows * columns;
    let arcs = cells.flat_map(|cell| {
        [(cell, cell + columns)]
            .into_iter()
            .chain((!(cell + 1).is_multiple_of(columns)).then_some((cell, cell + 1)))
    });
    closed(node_kayles(
        rows * columns - 1,
        arcs.filter(|arc| arc.1 < rows * columns).map(|(a, b)| (a - 1, b - 1)),
    ))
}

/// Asks one search about several positions, by each method in turn.
fn agrees<M: Mask>(moves: &[Move], len: u32, kind: Kind, stride: u32, rng: &mut Rng) {
    let meter = Budget::new().threads(rng.usize(1..4)).start();
    let (mut search, mut naive) =
        (search::<M>(moves, len, kind, stride, &meter), Naive(moves, Default::default()));
    search.crew.simd = rng.choice(Vec::from_iter(Simd::all())).unwrap();
    search.crew.symmetries = if stride == 1 { search.symmetries(&meter).unwrap() } else { Vec::new() };
    for round in 0..6 {
        let some = Vec::from_iter(
            (0..len).filter(|_| round % 3 == 2 || rng.u8(..6) > 0).map(|vertex| vertex * stride),
        );
        let (all, mut bits) = (search.mask(&some), 0);
        let position = search.moves.component(&all, &all);
        position.for_each(|vertex| bits |= 1 << (vertex as u32 / stride));
        let (expected, method) =
            (naive.value(bits), if rng.u8(..3) == 0 { Method::Mex } else { Method::Pruning });
        let wanted = Some(rng.u32(..5)).filter(|_| method == Method::Pruning && rng.bool());
        let known = search.crew.ask(&search.moves, &position, wanted, method, &meter).unwrap();
        assert!(
            known.answers(wanted)
                && !known.excludes(expected)
                && known.value().is_none_or(|value| value == expected),
            "{known:?} for {expected} at {bits:b} of {moves:?}, by {method:?}"
        );
    }
}

#[test]
fn both_methods_have_the_values_of_the_definition_at_every_width() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..600 {
        let len = rng.u32(1..=if round % 10 == 0 { 20 } else { 13 });
        let (moves, kind) = random_graph(rng, len);
        match round % 7 {
            0 => agrees::<[u64; 2]>(&moves, len, kind, 128 / len, rng),
            1 => agrees::<[u64; 3]>(&moves, len, kind, 192 / len, rng),
            2 => agrees::<[u64; 8]>(&moves, len, kind, 512 / len, rng),
            3 => agrees::<Box<[u64]>>(&moves, len, kind, rng.u32(1..50), rng),
            4 => agrees::<[u64; 1]>(&moves, len, kind, 64 / len, rng),
            _ => agrees::<[u64; 1]>(&moves, len, kind, 1, rng),
        }
    }
}

/// Chomp on three rows passes the values that are excluded one by one, and a square has a symmetry.
#[test]
fn large_values_and_symmetries_agree_with_the_definition() {
    let rng = &mut Rng::with_seed(2);
    assert!(Naive(&chomp(3, 17), Default::default()).value((1 << 50) - 1) > SMALL);
    for (rows, columns) in [(3, 17), (2, 30), (5, 5), (6, 6)] {
        agrees::<[u64; 1]>(&chomp(rows, columns), rows * columns - 1, Kind::Vertices, 1, rng);
    }
    let meter = Budget::new().start();
    assert_eq!(
        search::<[u64; 1]>(&chomp(6, 6), 35, Kind::Vertices, 1, &meter).symmetries(&meter).unwrap().len(),
        1
    );
}

fn grid(rows: u32, columns: u32) -> Vec<(u32, u32)> {
    let around = |cell: u32| {
        [(cell, cell + columns)]
            .into_iter()
            .chain((!(cell + 1).is_multiple_of(columns)).then_some((cell, cell + 1)))
    };
    (0..rows * columns).flat_map(around).filter(|edge| edge.1 < rows * columns).collect()
}

/// Cram has the values 2 on 5×6, and 3 on 4×7 (Lemoine and Viennot).
#[test]
fn a_table_that_forgets_gives_the_same_values_on_any_threads() {
    for (rows, columns, expected) in [(5, 6, 2), (4, 7, 3)] {
        let (moves, all) = (arc_kayles(&grid(rows, columns)), Vec::from_iter(0..rows * columns));
        let searched = [(1, 1 << 30), (1, 500_000), (2, 600_000), (3, 1 << 30)].map(|(threads, memory)| {
            let meter = Budget::new().threads(threads).memory(memory).start();
            let mut search = search::<[u64; 1]>(&moves, rows * columns, Kind::Edges, 1, &meter);
            assert_eq!(search.ask(&all, None, &meter).unwrap().value(), Some(expected));
            let searched = search.searched();
            // The costliest entry outlasts the others.
            search.shrink(&meter).and_then(|()| search.shrink(&meter)).unwrap();
            assert_eq!(
                (search.ask(&all, None, &meter).unwrap().value(), search.searched()),
                (Some(expected), searched)
            );
            searched
        });
        assert!(searched[1] > searched[0], "nothing was forgotten");
    }
}

#[test]
fn the_trial_takes_the_plain_mex_for_chomp_and_pruning_where_moves_split() {
    let meter = Budget::new().start();
    let prefers_mex = |moves: &[Move], len, kind| {
        search::<[u64; 1]>(moves, len, kind, 1, &meter).prefers_mex(&Vec::from_iter(0..len), &meter).unwrap()
    };
    assert!(prefers_mex(&chomp(8, 8), 63, Kind::Vertices));
    assert!(!prefers_mex(&arc_kayles(&grid(6, 7)), 42, Kind::Edges));
    assert!(!prefers_mex(&node_kayles(63, both_ways(&grid(7, 9)).skip(1)), 63, Kind::Vertices));
}

#[test]
fn a_table_keeps_what_it_is_told_as_it_grows() {
    let (mut rng, meter) = (Rng::with_seed(3), Budget::new().start());
    let mut table = Table::<[u64; 2]>::new(128, &meter).unwrap();
    // The keys differ in one word only.
    let keys =
        Vec::from_iter((0..20_000).map(|_| if rng.bool() { [7, rng.u64(..)] } else { [rng.u64(..), 7] }));
    for (key, value) in keys.iter().zip(0..) {
        table.entries.fetch_add(table.add(key, Knowledge::exactly(value), 1).into(), Relaxed);
        table.entries.fetch_add(table.add_class(key, value.into(), 1).into(), Relaxed);
        if table.is_full() {
            table.make_room(&meter).unwrap();
        }
    }
    for (key, value) in keys.iter().zip(0..) {
        assert_eq!(table.get(table::hash(key), key).value(), Some(value));
        assert_eq!(table.find_class(value.into(), key, |_| true), Some(*key));
        assert_eq!(table.get(table::hash(key), &[key[0], key[1] ^ 1]), Knowledge::default());
    }
}

/// Colour refinement cannot tell regular graphs apart, so only the check of the arcs does.
#[test]
fn regular_graphs_of_one_size_are_not_confused() {
    let ring = |first: u32, steps: [u32; 2]| {
        (0..14).flat_map(move |own| steps.map(|step| (first + own, first + (own + step) % 14)))
    };
    let rings = Vec::from_iter(
        [[1, 2], [1, 3], [1, 4], [1, 6]]
            .into_iter()
            .zip(0..)
            .flat_map(|(steps, turn)| ring(14 * turn, steps)),
    );
    for (moves, kind) in
        [(node_kayles(56, both_ways(&rings)), Kind::Vertices), (arc_kayles(&rings), Kind::Edges)]
    {
        let meter = Budget::new().start();
        let (mut search, mut naive) =
            (search::<[u64; 1]>(&moves, 56, kind, 1, &meter), Naive(&moves, Default::default()));
        for first in [0, 14, 28, 42] {
            let (ring, before) = (Vec::from_iter(first..first + 14), search.searched());
            assert_eq!(search.ask(&ring, None, &meter).unwrap().value(), Some(naive.value(0x3FFF << first)));
            assert!(search.searched() > before || naive.value(0x3FFF << first) == 0);
        }
    }
}
