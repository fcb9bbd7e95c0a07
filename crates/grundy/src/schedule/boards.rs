//! The boards of a removal game, and the values that they have given.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use grundy_boards::Board;
use grundy_core::budget::GrowingLease;
use grundy_core::{ErrorKind, Meter, Position, Result, Rules};

/// So many boards are kept. A sum seldom has more, and the cases of an input seldom come back to one.
const KEPT: usize = 4;

/// What a board has said of a position.
pub(crate) struct Solved {
    /// `None` for a win of unknown value.
    pub(crate) value: Option<u32>,
    pub(crate) method: Arc<str>,
    /// Why the value is unknown, if it was sought.
    pub(crate) shortfall: Option<Arc<str>>,
}

/// How much of a position is to be found out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Winner,
    /// The value, or if the budget ends first, the winner.
    Either,
    Value,
}

#[derive(Default)]
pub(crate) struct Boards {
    /// The latest last.
    kept: RefCell<Vec<Board>>,
    solved: FxHashMap<Position, Solved>,
    lease: GrowingLease,
}

impl Boards {
    #[inline]
    pub(crate) fn get(&self, position: &Position) -> Option<&Solved> {
        self.solved.get(position)
    }

    /// Runs `task` on a board that covers a legal position, if the rules are those of a removal game there.
    pub(crate) fn on<T>(
        &self,
        rules: &Rules,
        position: &Position,
        meter: &Meter,
        task: impl FnOnce(&mut Board) -> Result<T>,
    ) -> Result<Option<T>> {
        // It is taken out, since the task may ask for a board too.
        let kept = self.kept.borrow_mut().extract_if(.., |board| board.covers(position)).next();
        let Some(mut board) =
            kept.map_or_else(|| Board::new(rules, position, meter), |board| Ok(Some(board)))?
        else {
            return Ok(None);
        };
        let (result, mut kept) = (task(&mut board), self.kept.borrow_mut());
        let stale = kept.len().saturating_sub(if meter.is_memory_tight() { 0 } else { KEPT - 1 });
        kept.drain(..stale);
        kept.push(board);
        result.map(Some)
    }

    /// Solves a legal position, if the rules are those of a removal game there.
    pub(super) fn solve(
        &mut self,
        rules: &Rules,
        position: &Position,
        extent: Extent,
        meter: &Meter,
    ) -> Result<()> {
        let solved = self.on(rules, position, meter, |board| {
            let winner = |board: &mut Board| board.wins(position, meter).map(|wins| (!wins).then_some(0));
            let (value, shortfall) = match extent {
                Extent::Winner => (winner(board)?, None),
                Extent::Value => (Some(board.value(position, meter)?), None),
                Extent::Either => match meter.early(|meter| board.value(position, meter)) {
                    Err(stop) if matches!(stop.kind(), ErrorKind::Timeout | ErrorKind::Memory) => {
                        let shortfall = stop.message().replace("no answer within", "it ran past");
                        let value = winner(board).map_err(|_| stop)?;
                        (value, value.is_none().then(|| shortfall.into()))
                    }
                    value => (Some(value?), None),
                },
            };
            Ok(Solved { value, method: board.method().into(), shortfall })
        })?;
        if let Some(solved) = solved {
            self.lease.grow(256 + position.heap_bytes(), meter)?;
            self.solved.insert(position.clone(), solved);
        }
        Ok(())
    }
}
