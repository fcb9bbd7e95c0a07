//! Finds the position that stands for all that are isomorphic to one.

use super::knowledge::Knowledge;
use super::moves::Moves;
use super::table::{Table, hash};
use crate::colouring::Colouring;
use crate::isomorphism::Matcher;
use crate::mask::Mask;

pub(super) struct Class<M> {
    pub(super) position: M,
    pub(super) invariant: u64,
    pub(super) known: Knowledge,
}

pub(super) struct Classes {
    colourings: [Colouring; 2],
    pairing: Pairing,
    matcher: Matcher,
}

impl Classes {
    pub(super) fn new<M: Mask>(moves: &Moves<M>) -> Self {
        let len = moves.graph.len();
        Classes {
            colourings: [Colouring::new(&moves.diagonals), Colouring::new(&moves.diagonals)],
            pairing: Pairing { images: vec![0; len] },
            matcher: Matcher::new(&moves.graph),
        }
    }

    /// The class of a connected position. If the table has none, the position stands for it.
    #[inline(always)]
    pub(super) fn of<M: Mask>(
        &mut self,
        moves: &Moves<M>,
        table: &Table<M>,
        asked: &M,
        work: &mut u64,
    ) -> Class<M> {
        let Classes { colourings: [own, other], pairing, matcher } = self;
        *work += 50 + own.refine(&moves.diagonals, asked.as_ref());
        let (invariant, pairs_off) = own.invariant();
        let position = table.find_class(
            invariant,
            asked,
            #[inline(always)]
            |position| {
                position == asked || {
                    table.prefetch(hash(position), position);
                    *work += other.refine(&moves.diagonals, position.as_ref());
                    *work += u64::from(asked.count()) * moves.graph.work * asked.as_ref().len() as u64;
                    pairing.is_isomorphism(moves, (asked, own), (position, other))
                        || matcher.are_isomorphic(&moves.graph, own, other)
                }
            },
        );
        let known = match &position {
            Some(position) => table.get(hash(position), position),
            None if pairs_off && matcher.has_mirror(&moves.graph, own) => Knowledge::exactly(0),
            None => Knowledge::default(),
        };
        *work += matcher.take_work(&moves.graph);
        Class { position: position.unwrap_or_else(|| asked.clone()), invariant, known }
    }
}

/// The first guess at an isomorphism: each vertex goes to the first of its colour that is free beside its parent's
/// image. That is right wherever the colours tell the vertices apart, or it does not matter which is which.
struct Pairing {
    images: Vec<u32>,
}

impl Pairing {
    #[inline(always)]
    fn is_isomorphism<M: Mask>(
        &mut self,
        moves: &Moves<M>,
        from: (&M, &Colouring),
        to: (&M, &Colouring),
    ) -> bool {
        let ((from, own), (to, theirs), images) =
            ((from.0, from.1.colours()), (to.0, to.1.colours()), &mut self.images[..]);
        let (mut unmapped, mut free, mut pending) = (from.clone(), to.clone(), moves.none());
        let (mut vertices, mut candidates) = (from.least(), to.clone());
        loop {
            unmapped = unmapped.without(&vertices);
            pending.add(&vertices);
            while let Some(vertex) = vertices.pop() {
                let Some(image) = candidates.find(
                    #[inline(always)]
                    |image| theirs[image] == own[vertex],
                ) else {
                    return false;
                };
                images[vertex] = image as u32;
                (candidates, free) = (candidates.without(&moves.own[image]), free.without(&moves.own[image]));
            }
            let Some(parent) = pending.pop().filter(|_| !unmapped.is_empty()) else { break };
            (vertices, candidates) =
                (moves.near[parent].and(&unmapped), moves.near[images[parent] as usize].and(&free));
        }
        unmapped.is_empty() && free.is_empty() && moves.keeps_arcs(from, to, images)
    }
}
