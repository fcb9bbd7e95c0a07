//! What all threads of a search see.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::knowledge::Knowledge;
use super::moves::Moves;
use super::table::{Table, hash};
use crate::mask::Mask;

/// A position with fewer vertices is solved sooner than another thread could hear of it.
const SHARED: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// Options are split, ordered and passed over, and isomorphic positions are solved once.
    Pruning,
    /// Every option gets its value. That suits games with large values, in which few moves split.
    Mex,
}

pub(super) struct Shared<'s, M> {
    pub(super) moves: &'s Moves<M>,
    pub(super) table: &'s Table<M>,
    pub(super) method: Method,
    /// For the plain mex, some automorphisms of the graph.
    pub(super) symmetries: &'s [Vec<u32>],
    /// The hashes of the positions on the stacks, if there are several. A thread takes those last.
    pub(super) busy: &'s [AtomicU64],
    /// The work after which a thread pauses.
    pub(super) turn: u64,
    /// Set by the first thread that stops.
    pub(super) is_over: AtomicBool,
}

impl<M: Mask> Shared<'_, M> {
    #[inline(always)]
    pub(super) fn known(&self, position: &M) -> Knowledge {
        // Only pruning keeps to connected positions.
        let mut known =
            if self.method == Method::Pruning { self.moves.by_size(position) } else { Knowledge::default() };
        if known.value().is_none() {
            known |= self.table.get(hash(position), position);
        }
        known
    }

    /// The place for a position's hash, and that hash, if it is large enough to tell the others of.
    #[inline(always)]
    pub(super) fn sign(&self, position: &M) -> Option<(&AtomicU64, u64)> {
        (!self.busy.is_empty() && position.count() >= SHARED).then(|| {
            let hash = hash(position);
            (&self.busy[hash as usize & (self.busy.len() - 1)], hash)
        })
    }
}
