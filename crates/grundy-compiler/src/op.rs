//! The operations of a program. Each has a result on any words, so it may run before the guard that makes it right.

/// No number of a program is larger than this, so that the sum of two fits a word.
pub(crate) const LIMIT: i64 = (1 << 62) - 1;

/// Stands for a result that is an error, or is beyond [`LIMIT`].
pub(crate) const FAILED: i64 = i64::MIN;

/// Below this, a quotient or a square root in floating point rounds down to the right integer.
pub(crate) const EXACT_IN_FLOAT: i64 = 1 << 50;

/// The least and the greatest that a number can be.
pub(crate) type Bounds = (i64, i64);
pub(crate) const ANY: Bounds = (-LIMIT, LIMIT);

/// Those of one number ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    /// [`FAILED`] if it overflows.
    CheckedMul,
    /// Rounded down.
    Div,
    /// Of a natural number by a positive one, both [`EXACT_IN_FLOAT`] unless the divisor is a constant.
    Quotient,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// By fewer than 64 places.
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    /// Less, without signs.
    Below,
    Popcount,
    Ctz,
    Clz,
    /// Of a natural number that is [`EXACT_IN_FLOAT`].
    Isqrt,
}

impl Op {
    #[inline(always)]
    pub(crate) fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::CheckedMul => a.checked_mul(b).unwrap_or(FAILED),
            Op::Div | Op::Quotient => grundy_core::int::div_floor(a, b).unwrap_or(0),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Shl => a.wrapping_shl(b as u32),
            Op::Shr => a.wrapping_shr(b as u32),
            Op::Eq => (a == b).into(),
            Op::Ne => (a != b).into(),
            Op::Lt => (a < b).into(),
            Op::Below => ((a as u64) < b as u64).into(),
            Op::Popcount => a.count_ones().into(),
            Op::Ctz => a.trailing_zeros().into(),
            Op::Clz => a.leading_zeros().into(),
            Op::Isqrt => a.max(0).isqrt(),
        }
    }

    /// Its time in machine code, in additions.
    pub(crate) fn weight(self) -> u64 {
        match self {
            Op::Div => 40,
            Op::Quotient | Op::Isqrt => 10,
            _ => 1,
        }
    }

    /// The bounds of its exact result, within its domain.
    pub(crate) fn bounds(self, a: Bounds, b: Bounds) -> (i128, i128) {
        let [al, ah, bl, bh] = [a.0, a.1, b.0, b.1].map(i128::from);
        let corners = |f: fn(i128, i128) -> i128, bl: i128, bh: i128| {
            let all = [f(al, bl), f(al, bh), f(ah, bl), f(ah, bh)];
            all.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
        };
        let truth = |always: bool, never: bool| (always.into(), (!never).into());
        let (equal, apart) = (al == ah && (bl, bh) == (al, ah), ah < bl || bh < al);
        let size = al.abs().max(ah.abs());
        let bits = (size.max(bl.abs()).max(bh.abs()) as u128 + 1).next_power_of_two() as i128;
        match self {
            Op::Add => (al + bl, ah + bh),
            Op::Sub => (al - bh, ah - bl),
            Op::Mul | Op::CheckedMul => corners(|a, b| a * b, bl, bh),
            Op::Div | Op::Quotient if bl >= 0 => corners(i128::div_euclid, bl.max(1), bh.max(1)),
            Op::Div | Op::Quotient => (-size, size),
            Op::Min => (al.min(bl), ah.min(bh)),
            Op::Max => (al.max(bl), ah.max(bh)),
            Op::And if al >= 0 && bl >= 0 => (0, ah.min(bh)),
            Op::And if al >= 0 || bl >= 0 => (0, if al >= 0 { ah } else { bh }),
            Op::Or if al >= 0 && bl >= 0 => (al.max(bl), bits - 1),
            Op::Xor if al >= 0 && bl >= 0 => (0, bits - 1),
            Op::And | Op::Or | Op::Xor => (-bits, bits - 1),
            Op::Shl => corners(|a, b| a << b, bl.clamp(0, 63), bh.clamp(0, 63)),
            Op::Shr => corners(|a, b| a >> b, bl.clamp(0, 63), bh.clamp(0, 63)),
            Op::Eq => truth(equal, apart),
            Op::Ne => truth(apart, equal),
            Op::Lt => truth(ah < bl, al >= bh),
            Op::Below => truth(al >= 0 && ah < bl, bl >= 0 && al >= bh),
            Op::Popcount if al >= 0 => (0, (128 - size.leading_zeros()).into()),
            Op::Popcount | Op::Ctz | Op::Clz => (0, 64),
            Op::Isqrt => (al.max(0).isqrt(), ah.max(0).isqrt()),
        }
    }
}
