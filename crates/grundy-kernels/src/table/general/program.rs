//! Rules as steps over registers, each of which holds one number or one for every lane of a batch.
//!
//! A mask is 1 in the lanes that are live and 0 in the others. The others may hold anything,
//! so no step fails or panics on any input.

use super::exact::{Call, Listing};
use super::lanes::LANES;
use super::operand::{Mask, Op, Operand, Register};

/// A step's vector result goes to a later register than any that it reads.
#[repr(u8)] // A plain tag is quicker to read than one packed into a field.
pub(super) enum Step {
    /// An operation on two scalars.
    Scalar { op: Op, to: usize, a: usize, b: usize },
    /// An operation in every lane.
    Vector { op: Op, to: usize, a: Register, b: Register },
    /// Writes out an operand lane by lane.
    Ramp { to: usize, from: Operand },
    /// An item of a constant list.
    Item { to: Register, list: usize, index: Operand },
    /// How many items of an ascending constant list are at most `limit`.
    Rank { to: Register, list: usize, limit: Operand },
    /// One of the program's calls, in each live lane.
    Call { to: Register, call: usize, mask: Register },
    /// Makes a list for each lane, and gives its length.
    List { to: Register, listing: usize, mask: Mask },
    /// An item of each lane's own list.
    Member { to: Register, listing: usize, index: Operand },
    /// Leaves the cells of these lanes to the definition.
    Doubt { mask: Register },
    /// Doubts the lanes in which a number is `limit` or more.
    Below { number: Operand, limit: i64, mask: Mask },
    /// Skips the next `body` steps if a scalar is 0.
    If { condition: usize, body: usize },
    /// Counts a scalar up from 0 for as many turns as any lane asks for, which go in the next scalar.
    /// If it `may_shed`, cells that ask for far more than the others become stragglers.
    Loop { turn: usize, count: Register, may_shed: bool, body: usize },
    /// The last step of a loop's body.
    NextTurn { turn: usize, body: usize },
    /// Runs the body on the turns between two scalars, the second left out, with a turn in each lane.
    Spread { from: usize, to: usize, body: usize },
    /// The last step of a spread loop's body.
    NextBatch { to: usize, body: usize },
    /// Adds a cell to each lane's option. It must be in the table under `mask`, and counts under `odd`.
    Part { index: Operand, mask: Mask, odd: Mask },
    /// The options of these lanes have an illegal part.
    Spoil { mask: usize },
    /// Ends each lane's option.
    Mark { mask: Mask },
}

#[derive(Default)]
pub(super) struct Program {
    pub(super) steps: Vec<Step>,
    /// The scalars' first values, which constants keep.
    pub(super) scalars: Vec<i64>,
    pub(super) vectors: usize,
    /// Where the caller puts the numbers of the position.
    pub(super) position: Vec<Register>,
    pub(super) lists: Vec<Vec<i64>>,
    pub(super) calls: Vec<Call>,
    pub(super) listings: Vec<Listing>,
    /// Whether some vector needs more than 32 bits a lane.
    pub(super) is_wide: bool,
}

impl Program {
    /// The most memory that it takes to run.
    pub(super) fn bytes(&self) -> usize {
        let listed: usize = self.lists.iter().map(Vec::len).sum();
        let kept: usize = self.calls.iter().filter_map(|call| Some(call.kept?.1)).sum();
        self.vectors * LANES * if self.is_wide { 8 } else { 4 } + 8 * listed + 4 * kept
    }
}
