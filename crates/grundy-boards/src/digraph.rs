//! A removal game as a directed graph. Its vertices are the moves, and a move kills those whose need it removes.
//!
//! A position is the set of moves that are still legal. Every move kills itself, and that arc is not listed.

use std::ops::Range;

use grundy_core::budget::GrowingLease;
use grundy_core::{Meter, Result};

/// Lists are padded to a multiple of this, so that on a grid the loop over each has one turn, and no branch is missed.
const GROUP: usize = 4;

/// A list of vertices for each vertex, padded with the number of vertices.
#[derive(PartialEq)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    groups: Vec<[u32; GROUP]>,
}

impl Lists {
    #[inline(always)]
    pub(crate) fn groups(&self, vertex: u32) -> &[[u32; GROUP]] {
        &self.groups[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// In ascending order.
    pub(crate) fn of(&self, vertex: u32) -> &[u32] {
        let padded = self.groups(vertex).as_flattened();
        &padded[..padded.partition_point(|&other| (other as usize) < self.starts.len() - 1)]
    }

    /// The wrapping sum of the weights in the list of `vertex`. The last weight is that of the padding.
    #[inline(always)]
    pub(crate) fn sum(&self, vertex: u32, weights: &[u64]) -> u64 {
        let mut sum = 0u64;
        for group in self.groups(vertex) {
            for &other in group {
                sum = sum.wrapping_add(weights[other as usize]);
            }
        }
        sum
    }

    fn reversed(&self) -> Lists {
        let vertices = 0..self.starts.len() as u32 - 1;
        let mut places = vec![0usize; vertices.len()];
        vertices.clone().flat_map(|vertex| self.of(vertex)).for_each(|&head| places[head as usize] += 1);
        let mut starts = vec![0];
        for (vertex, place) in places.iter_mut().enumerate() {
            starts.push(starts[vertex] + place.div_ceil(GROUP));
            *place = GROUP * starts[vertex];
        }
        let mut groups = vec![[vertices.end; GROUP]; starts[vertices.len()]];
        for tail in vertices {
            for &head in self.of(tail) {
                groups.as_flattened_mut()[places[head as usize]] = tail;
                places[head as usize] += 1;
            }
        }
        Lists { starts, groups }
    }
}

pub(crate) struct Digraph {
    /// What each vertex kills, and then what kills it, unless those are the same.
    sides: Vec<Lists>,
    /// The work of one look at the neighbours of an average vertex.
    pub(crate) work: u64,
    _lease: GrowingLease,
}

impl Digraph {
    /// `kills` appends what a vertex kills, in any order and perhaps with repeats.
    pub(crate) fn new(
        len: usize,
        meter: &Meter,
        mut kills: impl FnMut(u32, &mut Vec<u32>) -> Result<()>,
    ) -> Result<Digraph> {
        let (mut lists, mut list) = (Lists { starts: vec![0], groups: Vec::new() }, Vec::new());
        let mut lease = GrowingLease::default();
        for vertex in 0..len as u32 {
            list.clear();
            kills(vertex, &mut list)?;
            meter.tick(50 + 20 * list.len() as u64)?;
            list.sort_unstable();
            list.dedup();
            list.retain(|&other| other != vertex);
            list.resize(list.len().next_multiple_of(GROUP), len as u32);
            // Each arc is listed at both ends, and one of those vectors doubles as it grows.
            lease.grow(3 * size_of_val(&list[..]) as u64 + 64, meter)?;
            lists.groups.extend(list.as_chunks().0);
            lists.starts.push(lists.groups.len());
        }
        let killers = Some(lists.reversed()).filter(|killers| *killers != lists);
        let sides = Vec::from_iter([lists].into_iter().chain(killers));
        let work = 2 + 3 * sides.iter().map(|side| side.groups.len()).sum::<usize>() / len.max(1);
        Ok(Digraph { sides, work: work as u64, _lease: lease })
    }

    /// The graph on some vertices that no arc leaves, numbered from 0.
    pub(crate) fn induced(&self, vertices: Range<u32>, meter: &Meter) -> Result<Digraph> {
        Digraph::new(vertices.len(), meter, |own, list| {
            list.extend(self.kills().of(vertices.start + own).iter().map(|killed| killed - vertices.start));
            Ok(())
        })
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.kills().starts.len() - 1
    }

    #[inline(always)]
    pub(crate) fn sides(&self) -> &[Lists] {
        &self.sides
    }

    #[inline(always)]
    pub(crate) fn kills(&self) -> &Lists {
        &self.sides[0]
    }

    pub(crate) fn killers(&self) -> &Lists {
        &self.sides[self.sides.len() - 1]
    }

    /// The vertices that this one kills or is killed by, some of them twice.
    pub(crate) fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.sides.iter().flat_map(move |side| side.of(vertex)).copied()
    }

    /// The connected parts of a position, each in ascending order.
    pub(crate) fn components(&self, position: &[u32], meter: &Meter) -> Result<Vec<Vec<u32>>> {
        let (mut is_left, mut components) = (vec![false; self.len()], Vec::new());
        meter.tick(self.len() as u64 / 32)?;
        position.iter().for_each(|&vertex| is_left[vertex as usize] = true);
        let mut take = |vertex: &u32| std::mem::take(&mut is_left[*vertex as usize]);
        for first in position {
            let (mut component, mut next) = (Vec::from_iter(take(first).then_some(*first)), 0);
            while let Some(&vertex) = component.get(next) {
                meter.tick(20 + 2 * self.work)?;
                component.extend(self.neighbours(vertex).filter(&mut take));
                next += 1;
            }
            component.sort_unstable();
            components.extend((next > 0).then_some(component));
        }
        Ok(components)
    }
}
