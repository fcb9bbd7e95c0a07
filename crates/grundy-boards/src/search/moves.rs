//! The moves of a graph, as masks.

use super::knowledge::Knowledge;
use super::shifts::Shifts;
use crate::colouring::Diagonals;
use crate::digraph::Digraph;
use crate::mask::Mask;
use grundy_core::{Lease, Meter, Result};

/// In the difficulty of a position, a vertex counts as so many ends of arcs. That searched the fewest boards.
pub(super) const VERTEX: u32 = 10;

/// What a move on a graph takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A vertex, and those that it kills. Every removal game is of this kind on the graph of its moves.
    Vertices,
    /// The two ends of an edge. That is the first kind on the line graph, but this graph is smaller.
    Edges,
}

pub(super) struct Moves<M> {
    pub(super) graph: Digraph,
    pub(super) diagonals: Diagonals,
    kind: Kind,
    /// For each vertex: itself, its neighbours, and what it kills with itself.
    pub(super) own: Vec<M>,
    pub(super) near: Vec<M>,
    kills: Vec<M>,
    /// The neighbours of all that it kills, or for edges its later neighbours.
    further: Vec<M>,
    shifts: Option<Shifts>,
    _lease: Lease,
}

impl<M: Mask> Moves<M> {
    pub(super) fn new(graph: Digraph, kind: Kind, meter: &Meter) -> Result<Self> {
        let (len, words) = (graph.len(), M::empty(graph.len()).as_ref().len() as u64);
        let _lease = meter.lease(4 * len as u64 * (8 * words + 32))?;
        let each = |make: &dyn Fn(u32) -> M| {
            let work = 20 + graph.work * (2 + words);
            (0..len as u32).map(|vertex| meter.tick(work).map(|()| make(vertex))).collect::<Result<Vec<M>>>()
        };
        let own = each(&|vertex| M::of(len, [vertex]))?;
        let near = each(&|vertex| M::of(len, graph.neighbours(vertex)))?;
        let kills = each(&|vertex| M::of(len, graph.kills().of(vertex).iter().copied().chain([vertex])))?;
        let further = each(&|vertex| match kind {
            Kind::Edges => M::of(len, graph.neighbours(vertex).filter(|&other| other > vertex)),
            Kind::Vertices => {
                let mut rim = near[vertex as usize].clone();
                kills[vertex as usize].for_each(|killed| rim.add(&near[killed]));
                rim
            }
        })?;
        let (diagonals, shifts) = (Diagonals::new(&graph, meter)?, Shifts::of(&graph));
        Ok(Moves { diagonals, graph, kind, own, near, kills, further, shifts, _lease })
    }

    #[inline(always)]
    pub(super) fn none(&self) -> M {
        M::empty(self.own.len())
    }

    /// What the size of a connected position says.
    #[inline(always)]
    pub(super) fn by_size(&self, position: &M) -> Knowledge {
        Knowledge::of_length(position.count() >> u32::from(self.kind == Kind::Edges))
    }

    /// Visits each move, as its two ends or else its vertex twice.
    #[inline(always)]
    pub(super) fn for_each(&self, position: &M, mut visit: impl FnMut([usize; 2])) {
        match self.kind {
            Kind::Vertices => position.for_each(
                #[inline(always)]
                |vertex| visit([vertex; 2]),
            ),
            Kind::Edges => position.for_each(
                #[inline(always)]
                |vertex| {
                    self.further[vertex].and(position).for_each(
                        #[inline(always)]
                        |other| visit([vertex, other]),
                    )
                },
            ),
        }
    }

    /// What a move leaves.
    #[inline(always)]
    pub(super) fn after(&self, position: &M, [vertex, other]: [usize; 2]) -> M {
        match self.kind {
            Kind::Vertices => position.without(&self.kills[vertex]),
            Kind::Edges => position.without(&self.own[vertex]).join(&self.own[other], |a, b| a & !b),
        }
    }

    #[inline(always)]
    pub(super) fn image(&self, position: &M, symmetry: &[u32]) -> M {
        let mut image = self.none();
        position.for_each(|vertex| image.add(&self.own[symmetry[vertex] as usize]));
        image
    }

    /// The neighbours of what it takes.
    #[inline(always)]
    pub(super) fn rim(&self, [vertex, other]: [usize; 2]) -> M {
        match self.kind {
            Kind::Vertices => self.further[vertex].clone(),
            Kind::Edges => self.near[vertex].clone().join(&self.near[other], |a, b| a | b),
        }
    }

    /// The same game with fewer vertices, if some leaves hang from one vertex: only one of those can ever be taken.
    #[inline(always)]
    pub(super) fn without_twins(&self, position: &M) -> M {
        let (mut kept, mut parents) = (position.clone(), self.none());
        if self.kind == Kind::Edges
            && self.shifts().is_none_or(|shifts| shifts.has_twins(position.as_ref()[0]))
        {
            position.for_each(
                #[inline(always)]
                |vertex| {
                    let around = self.near[vertex].and(position);
                    let if_leaf = u64::from(around.count() == 1).wrapping_neg();
                    let parent = around.join(position, |word, _| word & if_leaf);
                    if !parent.and(&parents).is_empty() {
                        kept = kept.without(&self.own[vertex]);
                    }
                    parents.add(&parent);
                },
            );
        }
        kept
    }

    /// The value of so many vertices with no neighbour.
    #[inline(always)]
    pub(super) fn of_lone(&self, count: u32) -> u32 {
        count & u32::from(self.kind == Kind::Vertices)
    }

    #[inline(always)]
    pub(super) fn shifts(&self) -> Option<&Shifts> {
        // No wider mask has any, and the compiler should know.
        self.shifts.as_ref().filter(|_| size_of::<M>() == size_of::<u64>())
    }

    /// The component of `position` that holds the least of `seeds`. If it holds all of them, it is the whole position,
    /// so every component must have a seed.
    #[inline(always)]
    pub(super) fn component(&self, position: &M, seeds: &M) -> M {
        let mut front = seeds.least();
        let mut left = position.without(&front);
        loop {
            let mut reached = self.none();
            front.for_each(|vertex| reached.add(&self.near[vertex]));
            front = reached.and(&left);
            left = left.join(&front, |a, b| a ^ b);
            if seeds.and(&left).is_empty() {
                return position.clone();
            } else if front.is_empty() {
                return position.without(&left);
            }
        }
    }

    /// The work of finding what a move leaves of a position with so many vertices.
    #[inline(always)]
    pub(super) fn work(&self, vertices: u32) -> u64 {
        let words = self.none().as_ref().len() as u64;
        if self.shifts.is_some() {
            40
        } else {
            40 + words
                * (10 + u64::from(vertices.min(8 * words as u32)) + u64::from(vertices) / self.graph.work * 4)
        }
    }

    /// How hard a position is likely to be. Each vertex costs a factor, and each arc puts off the splits.
    #[inline(always)]
    pub(super) fn difficulty(&self, position: &M) -> u32 {
        let arcs = self.shifts().map_or_else(
            #[inline(always)]
            || self.arcs(position),
            |shifts| 2 * shifts.edges(position.as_ref()[0]),
        );
        arcs.saturating_add(VERTEX * position.count())
    }

    /// The sum of the degrees in a position, if that fits.
    #[inline(always)]
    fn arcs(&self, position: &M) -> u32 {
        let mut sum = 0u64;
        position.for_each(|vertex| sum += u64::from(self.near[vertex].and(position).count()));
        u32::try_from(sum).unwrap_or(u32::MAX)
    }

    /// Whether a map from one position onto another takes each arc to an arc, and leaves none of the other's out.
    #[inline(always)]
    pub(super) fn keeps_arcs(&self, from: &M, to: &M, images: &[u32]) -> bool {
        let (mut holds, mut surplus) = (1, 0i64);
        // An edge need be looked at from one end only, and by shifts all are counted at once.
        let (own, shifts) =
            if self.kind == Kind::Edges { (&self.further, self.shifts()) } else { (&self.kills, None) };
        from.for_each(
            #[inline(always)]
            |vertex| {
                let theirs = &self.kills[images[vertex] as usize];
                own[vertex].and(from).for_each(
                    #[inline(always)]
                    |other| holds &= theirs.bit(images[other] as usize),
                );
            },
        );
        if let Some(shifts) = shifts {
            return holds == 1 && shifts.edges(from.as_ref()[0]) == shifts.edges(to.as_ref()[0]);
        }
        from.for_each(
            #[inline(always)]
            |vertex| surplus += i64::from(self.kills[vertex].and(from).count()),
        );
        to.for_each(
            #[inline(always)]
            |vertex| surplus -= i64::from(self.kills[vertex].and(to).count()),
        );
        holds == 1 && surplus == 0
    }
}
