//! The vocabulary of terms: what each operator costs, what it computes, and how it is written.

use grundy_core::eval::{binary_word, unary_word};
use grundy_core::lang::Binary::{
    Add, BitAnd, BitOr, Div, Gcd, Ilog, Max, Min, Mod, Mul, Pow, Shl, Shr, Sub, Xor,
};
use grundy_core::lang::Unary::{Abs, BigOmega, Ctz, DigitSum, Isqrt, LeastPrime, Neg, Popcount, PrimePi};
use grundy_core::{Binary, Expr, Node, Unary};

/// How many rows are evaluated together: one for each bit of a word.
pub(super) const LANES: usize = 64;
/// The lane of a row where a term has no value.
pub(super) const NONE: i32 = i32::MIN;
pub(super) type Lanes = [i32; LANES];

pub(super) struct Function {
    pub(super) cost: u8,
    /// The meter's charge for all the lanes.
    pub(super) work: u64,
    /// On a term with only a few small values, such a function is a list in disguise.
    pub(super) needs_range: bool,
    pub(super) lanes: fn(&Lanes) -> Lanes,
    pub(super) expr: fn(Expr) -> Expr,
}

pub(super) struct Operator {
    pub(super) cost: u8,
    pub(super) work: u64,
    pub(super) commutes: bool,
    /// Whether its left operand must not be a constant.
    pub(super) needs_variable: bool,
    pub(super) lanes: fn(&Lanes, &Lanes) -> Lanes,
    pub(super) expr: fn(Expr, Expr) -> Expr,
}

#[inline(always)]
pub(super) fn narrow(value: Option<i64>) -> i32 {
    value.and_then(|value| value.try_into().ok()).unwrap_or(NONE)
}

#[inline(always)]
fn each(a: &Lanes, apply: impl Fn(i64) -> Option<i64>) -> Lanes {
    std::array::from_fn(|lane| if a[lane] == NONE { NONE } else { narrow(apply(a[lane].into())) })
}

#[inline(always)]
fn pairwise(a: &Lanes, b: &Lanes, apply: impl Fn(i64, i64) -> Option<i64>) -> Lanes {
    std::array::from_fn(|lane| match (a[lane], b[lane]) {
        (NONE, _) | (_, NONE) => NONE,
        (a, b) => narrow(apply(a.into(), b.into())),
    })
}

/// Whether automata can express `expr` in binary, whatever its variables are.
pub(super) fn is_linear(expr: &Expr) -> bool {
    !expr.any(&|node| match node {
        Node::Binary(Mul, a, b) => a.as_const().or(b.as_const()).is_none(),
        Node::Binary(Div | Mod, _, by) => by.as_const().is_none(),
        Node::Binary(op, ..) => {
            !(op.is_comparison() || matches!(op, Add | Sub | Min | Max | Xor | BitAnd | BitOr))
        }
        Node::Unary(op, _) => !matches!(op, Abs | Neg),
        node => matches!(node, Node::Recur(_)),
    })
}

/// Factoring is kept to the small sieve.
fn sieved(op: Unary, x: i64) -> Option<i64> {
    (x < 1 << 16).then(|| unary_word(op, x))?
}

/// A negative divisor adds nothing that a person would write.
#[inline(always)]
fn divided(op: Binary, a: i64, b: i64) -> Option<i64> {
    (b > 0).then(|| binary_word(op, a, b))?
}

macro_rules! function {
    ($cost:expr, $work:expr, |$x:ident| $word:expr, $expr:expr) => {
        Function {
            cost: $cost,
            work: $work,
            needs_range: $cost > 1,
            lanes: |a| each(a, |$x| $word),
            expr: |$x| $expr,
        }
    };
}

macro_rules! operator {
    ($cost:expr, $work:expr, $commutes:expr, $op:ident) => {
        operator!($cost, $work, $commutes, |a, b| binary_word($op, a, b), a.binary($op, b))
    };
    ($cost:expr, $work:expr, $commutes:expr, |$a:ident, $b:ident| $word:expr, $expr:expr) => {
        Operator {
            cost: $cost,
            work: $work,
            commutes: $commutes,
            needs_variable: false,
            lanes: |a, b| pairwise(a, b, |$a, $b| $word),
            expr: |$a, $b| $expr,
        }
    };
}

/// The language's functions, with the lowest set bit, the odd part, and the count of triangular numbers up to x,
/// which `isqrt`, `ilog` and `prime_pi` are for the other sets. The bank composes them.
pub(super) static UNARY: &[Function] = &[
    function!(1, 50, |x| Some(x + 1), x + 1),
    function!(1, 50, |x| Some(x - 1), x - 1),
    function!(2, 60, |x| Some(x * x), x.binary(Pow, 2)),
    function!(2, 80, |x| unary_word(Ctz, x), x.unary(Ctz)),
    function!(2, 120, |x| unary_word(Popcount, x), x.unary(Popcount)),
    function!(2, 80, |x| x.checked_ilog2().map(i64::from), x.binary(Ilog, 2)),
    function!(2, 300, |x| unary_word(Isqrt, x), x.unary(Isqrt)),
    function!(2, 60, |x| Some(x & -x), x.clone().binary(BitAnd, x.unary(Neg))),
    function!(2, 1500, |x| sieved(BigOmega, x), x.unary(BigOmega)),
    function!(3, 80, |x| binary_word(Shr, x, unary_word(Ctz, x)?), x.clone().binary(Shr, x.unary(Ctz))),
    Function {
        needs_range: false,
        ..function!(3, 80, |x| binary_word(Shl, 1, x), Expr::int(2).binary(Pow, x))
    },
    function!(3, 1500, |x| sieved(LeastPrime, x), x.unary(LeastPrime)),
    function!(3, 1200, |x| sieved(PrimePi, x), x.unary(PrimePi)),
    function!(3, 300, |x| unary_word(DigitSum, x), x.unary(DigitSum)),
    function!(3, 300, |x| Some((unary_word(Isqrt, 8 * x + 1)? - 1) / 2), ((x * 8 + 1).unary(Isqrt) - 1) / 2),
    function!(4, 500, |x| binary_word(Binary::Iroot, x, 3), x.binary(Binary::Iroot, 3)),
];

pub(super) static BINARY: &[Operator] = &[
    Operator { needs_variable: true, ..operator!(1, 200, false, |a, b| divided(Mod, a, b), a % b) },
    Operator { needs_variable: true, ..operator!(1, 200, false, |a, b| divided(Div, a, b), a / b) },
    operator!(1, 70, true, Add),
    operator!(1, 70, false, Sub),
    operator!(1, 70, true, Mul),
    operator!(2, 60, true, Xor),
    operator!(2, 60, true, Min),
    operator!(2, 60, true, Max),
    operator!(2, 60, true, BitAnd),
    operator!(2, 60, true, BitOr),
    operator!(2, 70, true, |a, b| Some((a - b).abs()), (a - b).unary(Abs)),
    Operator { needs_variable: true, ..operator!(2, 400, false, Ilog) },
    operator!(3, 1200, true, Gcd),
];
