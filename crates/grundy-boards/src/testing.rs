//! Generated removal games, and their values by the definition.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustc_hash::FxHashMap;

/// The elements that a move needs, and those that it removes, as bits.
pub(crate) type Move = (u64, u64);

pub(crate) fn ones(bits: u64) -> impl Iterator<Item = u32> {
    (0..64).filter(move |bit| bits >> bit & 1 == 1)
}

pub(crate) fn options(moves: &[Move], position: u64) -> BTreeSet<u64> {
    moves.iter().filter(|own| own.0 & !position == 0).map(|own| position & !own.1).collect()
}

/// The plain memoised mex.
pub(crate) struct Naive<'n>(pub(crate) &'n [Move], pub(crate) FxHashMap<u64, u32>);

impl Naive<'_> {
    pub(crate) fn value(&mut self, position: u64) -> u32 {
        if let Some(&value) = self.1.get(&position) {
            return value;
        }
        let seen =
            BTreeSet::from_iter(options(self.0, position).into_iter().map(|option| self.value(option)));
        let value = (0..).find(|value| !seen.contains(value)).unwrap();
        *self.1.entry(position).or_insert(value)
    }
}

/// The edges of a random graph, or of a grid.
pub(crate) fn edges(rng: &mut Rng, len: u32) -> Vec<(u32, u32)> {
    let (width, degree) = (rng.u32(1..6), rng.u32(1..7));
    let (pairs, is_grid) = ((0..len).flat_map(|a| (a + 1..len).map(move |b| (a, b))), rng.bool());
    let is_edge = |&(a, b): &(u32, u32)| {
        if is_grid { b == a + width || b == a + 1 && b % width != 0 } else { rng.u32(..len) < degree }
    };
    pairs.filter(is_edge).collect()
}

pub(crate) fn arc_kayles(edges: &[(u32, u32)]) -> Vec<Move> {
    edges.iter().map(|(a, b)| (1 << a | 1 << b, 1 << a | 1 << b)).collect()
}

/// Each vertex removes itself and the heads of its arcs.
pub(crate) fn node_kayles(len: u32, arcs: impl Iterator<Item = (u32, u32)>) -> Vec<Move> {
    let mut moves = Vec::from_iter((0..len).map(|vertex| (1 << vertex, 1 << vertex)));
    arcs.for_each(|(tail, head)| moves[tail as usize].1 |= 1 << head);
    moves
}

pub(crate) fn both_ways(edges: &[(u32, u32)]) -> impl Iterator<Item = (u32, u32)> {
    edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)])
}

/// Each move also removes all that hangs from what it removes. The arcs must ascend.
pub(crate) fn closed(mut moves: Vec<Move>) -> Vec<Move> {
    for own in (0..moves.len()).rev() {
        moves[own].1 = ones(moves[own].1).fold(0, |all, above| all | moves[above as usize].1);
    }
    moves
}

fn some(rng: &mut Rng, len: u32, most: usize) -> u64 {
    (0..rng.usize(1..=most)).fold(0, |bits, _| bits | 1 << rng.u32(..len))
}

fn plain(rng: &mut Rng, len: u32) -> Vec<Move> {
    let edges = edges(rng, len);
    match rng.u8(..7) {
        0 => arc_kayles(&edges),
        1 => node_kayles(len, both_ways(&edges)),
        2 => node_kayles(len, both_ways(&edges).filter(|_| rng.u8(..4) > 0)),
        3 => closed(node_kayles(len, edges.into_iter())),
        4 => closed(node_kayles(
            len,
            (1..len).filter_map(|child| Some((rng.u32(..child), child)).filter(|_| rng.u8(..8) > 0)),
        )),
        5 => (0..len).map(|_| some(rng, len, 3)).map(|tile| (tile, tile)).collect(),
        _ => (0..len)
            .map(|_| 1 << rng.u32(..len))
            .collect::<Vec<u64>>()
            .into_iter()
            .map(|own| (own | some(rng, len, 2), own | some(rng, len, 2)))
            .collect(),
    }
}

/// Moves on so many elements, an even number. Many have a symmetry or a split, and many just fail to.
pub(crate) fn game(rng: &mut Rng, len: u32) -> Vec<Move> {
    let (half, mut places) = (len / 2, Vec::from_iter(0..len));
    let mut moves = plain(rng, len);
    if rng.bool() {
        moves = [plain(rng, half), moves.into_iter().filter(|_| rng.u32(..len) < 2).collect()].concat();
        let swapped = |bits: u64| (bits >> half | bits << half) & ((1 << len) - 1);
        moves.extend(moves.clone().into_iter().map(|(need, remove)| (swapped(need), swapped(remove))));
    }
    if let Some(own) = (!moves.is_empty()).then(|| rng.usize(..moves.len())) {
        match rng.u8(..8) {
            0 => moves[own].0 |= some(rng, len, 1),
            1 => moves[own].1 |= some(rng, len, 1),
            2 => drop(moves.remove(own)),
            _ => {}
        }
    }
    if rng.bool() {
        rng.shuffle(&mut places);
    }
    let moved = |bits: u64| ones(bits).fold(0, |moved, bit| moved | 1 << places[bit as usize]);
    moves.into_iter().map(|(need, remove)| (moved(need), moved(remove))).collect()
}
