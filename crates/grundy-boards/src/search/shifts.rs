//! A graph within one word whose neighbours lie at few distances, as on a grid. A step of a flood is then a few shifts.

use crate::digraph::Digraph;

/// With more distances, a flood by shifts is slower than one from vertex to vertex.
const MOST: usize = 6;
/// The words in a vector.
const LANES: usize = 4;

/// A distance, and the lower ends of the edges that span it.
type Shift = (u32, u64);

/// They are taken two at a time, which is all that a grid has.
pub(super) struct Shifts(Vec<[Shift; 2]>);

#[inline(always)]
fn neighbours(set: u64, (distance, lower): Shift) -> u64 {
    (set & lower).wrapping_shl(distance) | set.wrapping_shr(distance) & lower
}

impl Shifts {
    pub(super) fn of(graph: &Digraph) -> Option<Shifts> {
        let mut lower = [0u64; 64];
        for vertex in 0..Some(graph.len() as u32).filter(|&len| len <= 64)? {
            let later = graph.neighbours(vertex).filter(|&other| other > vertex);
            later.for_each(|other| lower[(other - vertex) as usize] |= 1 << vertex);
        }
        let mut shifts = Vec::from_iter((0..).zip(lower).filter(|shift| shift.1 != 0));
        shifts.resize(shifts.len().next_multiple_of(2), (0, 0));
        (shifts.len() <= MOST).then(|| Shifts(shifts.as_chunks().0.to_vec()))
    }

    #[inline(always)]
    pub(super) fn edges(&self, position: u64) -> u32 {
        let count =
            |(distance, lower): Shift| (position & position.wrapping_shr(distance) & lower).count_ones();
        self.0.iter().map(|&[a, b]| count(a) + count(b)).sum()
    }

    /// The vertices that have a neighbour in `set`, and those that have several.
    #[inline(always)]
    fn beside(&self, set: u64) -> (u64, u64) {
        let (mut once, mut twice) = (0, 0);
        for &(distance, lower) in self.0.as_flattened() {
            let (up, down) = ((set & lower).wrapping_shl(distance), set.wrapping_shr(distance) & lower);
            twice |= up & down | once & (up | down);
            once |= up | down;
        }
        (once, twice)
    }

    /// Whether two leaves hang from one vertex.
    #[inline(always)]
    pub(super) fn has_twins(&self, position: u64) -> bool {
        self.beside(position & !self.beside(position).1).1 & position != 0
    }

    /// Drops the lone vertices of each position, and finds the component of the least that is left.
    #[inline(always)]
    pub(super) fn first_components(&self, positions: &mut Vec<u64>, reached: &mut Vec<u64>) {
        positions.resize(positions.len().next_multiple_of(LANES), 0);
        reached.clear();
        reached.resize(positions.len(), 0);
        for &[a, b] in &self.0 {
            for (joined, &position) in reached.iter_mut().zip(&*positions) {
                *joined |= neighbours(position, a) | neighbours(position, b);
            }
        }
        for (own, position) in reached.iter_mut().zip(&mut *positions) {
            *position &= *own;
            *own = *position & position.wrapping_neg();
        }
        // Positions that are flooded together take as long as the slowest, which is about as long as any.
        loop {
            let mut unfinished = 0;
            for &[a, b] in &self.0 {
                for (own, &position) in reached.iter_mut().zip(&*positions) {
                    let mut grown = *own;
                    for shift in [a, b, a, b] {
                        grown |= neighbours(grown, shift) & position;
                    }
                    unfinished |= if grown == position { 0 } else { grown ^ *own };
                    *own = grown;
                }
            }
            if unfinished == 0 {
                return;
            }
        }
    }
}
