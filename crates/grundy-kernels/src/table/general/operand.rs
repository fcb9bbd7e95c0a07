//! What the steps of a program read and compute, and how a run can end.

use grundy_core::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Register {
    Scalar(usize),
    Vector(usize),
}

/// What a step reads. A scalar with a slope grows by that much with each turn of the spread loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operand {
    pub(super) register: Register,
    pub(super) slope: i64,
}

/// A vector register, or `None` where every lane is live.
pub(super) type Mask = Option<usize>;

/// Arithmetic that wraps round, and gives anything outside its domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    /// The left side where the right is not 0, and 0 elsewhere.
    Keep,
    /// Of numbers below [`EXACT_IN_FLOAT`].
    Gcd,
    /// Of the left side, below [`EXACT_IN_FLOAT`].
    Isqrt,
    /// Of the left side.
    Popcount,
}

/// Below this, floats hold whole numbers with bits to spare for rounding.
pub(super) const EXACT_IN_FLOAT: i64 = 1 << 50;

/// Why a program did not run to its end.
pub(super) enum Halt {
    /// Every cell of the batch is left to the definition.
    Doubt,
    Error(Box<Error>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(Box::new(error))
    }
}

pub(super) type Run<T = ()> = Result<T, Halt>;
