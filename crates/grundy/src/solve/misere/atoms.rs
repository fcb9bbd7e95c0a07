//! Numbers for the positions of all the games and graphs in a sum.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::solve::engine::{Engine, Seat};
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, Int, Lease, Meter, Part, Position, Result};

/// The memory of an atom, here and in the tables that are keyed by it.
const ATOM_BYTES: u64 = 300;

/// Numbered positions, each with its number of copies.
pub(super) type Parts = Vec<(u32, Int)>;

pub(super) struct Atoms {
    /// By their addresses.
    engines: IndexMap<*const (), Rc<dyn Engine>, FxBuildHasher>,
    atoms: IndexSet<(usize, Position), FxBuildHasher>,
    bytes: u64,
    lease: Lease,
}

impl Atoms {
    pub(super) fn new(meter: &Meter) -> Result<Atoms> {
        Ok(Atoms {
            engines: IndexMap::default(),
            atoms: IndexSet::default(),
            bytes: 0,
            lease: meter.lease(0)?,
        })
    }

    /// The number of a board.
    pub(super) fn board(&mut self, engine: &Rc<dyn Engine>) -> usize {
        self.engines.insert_full(Rc::as_ptr(engine).cast(), engine.clone()).0
    }

    pub(super) fn engine(&self, board: usize) -> &Rc<dyn Engine> {
        &self.engines[board]
    }

    /// Its board and its position.
    pub(super) fn get(&self, atom: u32) -> &(usize, Position) {
        &self.atoms[atom as usize]
    }

    pub(super) fn find(&self, board: usize, position: &Position) -> Option<u32> {
        self.atoms.get_index_of(&(board, position.clone())).map(|atom| atom as u32)
    }

    /// The numbers of parts on the board of `seat`.
    pub(super) fn of(&mut self, seat: &Seat, parts: &[Part]) -> Result<Parts> {
        let board = self.board(&seat.engine);
        self.number(board, parts)
    }

    pub(super) fn number(&mut self, board: usize, parts: &[Part]) -> Result<Parts> {
        let number = |part: &Part| {
            let (atom, is_new) = self.atoms.insert_full((board, part.position.clone()));
            if is_new {
                self.bytes += ATOM_BYTES + part.position.heap_bytes();
                self.lease.resize(self.bytes)?;
            }
            Ok((atom as u32, part.copies.clone()))
        };
        parts.iter().map(number).collect()
    }

    pub(super) fn for_each_option(
        &mut self,
        atom: u32,
        meter: &Meter,
        visit: &mut dyn FnMut(Parts) -> Result<Flow>,
    ) -> Result<()> {
        let (board, position) = self.atoms[atom as usize].clone();
        let engine = self.engines[board].clone();
        let visit_parts = &mut |parts: &[Part]| {
            meter.tick(30 + 30 * parts.len() as u64).and_then(|()| visit(self.number(board, parts)?))
        };
        engine.for_each_option(&position, meter, visit_parts).map(drop)
    }

    pub(super) fn options(&mut self, atom: u32, meter: &Meter) -> Result<Vec<Parts>> {
        let (mut options, mut bytes, mut lease) = (Vec::new(), 0, meter.lease(0)?);
        self.for_each_option(atom, meter, &mut |parts| {
            bytes += 128 + 2 * size_of_val(&parts[..]) as u64;
            options.push(parts);
            lease.resize(bytes).map(|()| GO_ON)
        })?;
        Ok(options)
    }
}
