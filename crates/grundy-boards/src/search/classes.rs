//! Finds the position that stands for all that are isomorphic to one.

use super::knowledge::Knowledge;
use super::moves::Moves;
use super::table::{Table, hash};
use crate::colouring::Colouring;
use crate::isomorphism::Matcher;
use crate::mask::Mask;

/// Vertices are paired by so many values of their colours. That fits the fastest cache, and seldom confuses two.
const SLOTS: usize = 1 << 11;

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
            pairing: Pairing { last: Box::new([0; SLOTS]), earlier: vec![0; len], images: vec![0; len] },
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

/// The first guess at an isomorphism, which is right wherever the colours tell the vertices apart.
struct Pairing {
    /// For each slot, a list of the second position's vertices. What is left over from other positions does no harm.
    last: Box<[u32; SLOTS]>,
    earlier: Vec<u32>,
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
        let (last, earlier, images) = (&mut *self.last, &mut self.earlier[..], &mut self.images[..]);
        let ((from, own), (to, theirs)) = ((from.0, from.1.colours()), (to.0, to.1.colours()));
        to.for_each(
            #[inline(always)]
            |vertex| {
                earlier[vertex] =
                    std::mem::replace(&mut last[usize::from(theirs[vertex]) % SLOTS], vertex as u32);
            },
        );
        let mut all = moves.none();
        from.for_each(
            #[inline(always)]
            |vertex| {
                let slot = &mut last[usize::from(own[vertex]) % SLOTS];
                let image = *slot as usize;
                (*slot, images[vertex]) = (earlier[image], image as u32);
                all.add(&moves.own[image]);
            },
        );
        all == *to && from.count() == to.count() && moves.keeps_arcs(from, to, images)
    }
}
