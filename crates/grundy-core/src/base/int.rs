//! Exact integers that cost a machine word while they fit one.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// An integer of any size.
///
/// It parses from the ways that problem statements write numbers:
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Int;
/// assert_eq!("10^9+7".parse::<Int>()?, Int::from(1_000_000_007));
/// assert_eq!("1e30".parse::<Int>()?.to_u64(), None);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` never holds what fits `Small`, so the derived equality is right.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    #[doc(hidden)]
    pub const ZERO: Int = Int::small(0);
    #[doc(hidden)]
    pub const ONE: Int = Int::small(1);

    #[doc(hidden)]
    pub const fn small(value: i64) -> Int {
        Int(Repr::Small(value))
    }

    #[doc(hidden)]
    pub fn from_big(value: BigInt) -> Int {
        value.to_i64().map_or_else(|| Int(Repr::Big(Arc::new(value))), Int::small)
    }

    #[doc(hidden)]
    pub fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Small(value) => Cow::Owned(BigInt::from(*value)),
            Repr::Big(value) => Cow::Borrowed(value),
        }
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Small(value) => u64::try_from(*value).ok(),
            Repr::Big(value) => value.to_u64(),
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn to_usize(&self) -> Option<usize> {
        usize::try_from(self.to_i64()?).ok()
    }

    /// The nearest float, for estimates.
    #[doc(hidden)]
    pub fn to_f64(&self) -> f64 {
        self.to_i64().map_or_else(|| self.big().to_f64().unwrap_or(f64::INFINITY), |value| value as f64)
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0))
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => *value < 0,
            Repr::Big(value) => value.is_negative(),
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_odd(&self) -> bool {
        self.to_i64().map_or_else(|| self.big().is_odd(), |value| value & 1 == 1)
    }

    /// The number of binary digits of the magnitude.
    #[doc(hidden)]
    pub fn bits(&self) -> u64 {
        self.to_i64().map_or_else(|| self.big().bits(), |v| u64::from(64 - v.unsigned_abs().leading_zeros()))
    }

    /// The memory that it holds outside itself.
    #[inline]
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> u64 {
        // A shared header and a list of words, each with the allocator's overhead.
        if let Repr::Big(value) = &self.0 { 96 + value.bits() / 8 } else { 0 }
    }

    #[doc(hidden)]
    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    #[inline]
    fn combine(
        &self,
        other: &Int,
        small: impl FnOnce(i64, i64) -> Option<i64>,
        big: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Int {
        if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
            && let Some(value) = small(*a, *b)
        {
            return Int::small(value);
        }
        self.combine_big(other, big)
    }

    /// Apart, so that it is compiled once and not at every operator.
    #[cold]
    fn combine_big(&self, other: &Int, big: fn(&BigInt, &BigInt) -> BigInt) -> Int {
        Int::from_big(big(&self.big(), &other.big()))
    }

    /// The quotient, rounded down. The divisor must not be 0.
    #[doc(hidden)]
    pub fn div_floor(&self, divisor: &Int) -> Int {
        self.combine(divisor, div_floor, Integer::div_floor)
    }

    /// The quotient, rounded up. The divisor must not be 0.
    #[doc(hidden)]
    pub fn div_ceil(&self, divisor: &Int) -> Int {
        -(-self).div_floor(divisor)
    }

    /// The remainder, with the sign of the divisor, which must not be 0.
    #[doc(hidden)]
    pub fn mod_floor(&self, divisor: &Int) -> Int {
        self.combine(divisor, mod_floor, Integer::mod_floor)
    }

    #[doc(hidden)]
    pub fn gcd(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(), Integer::gcd)
    }

    #[doc(hidden)]
    pub fn pow(&self, exponent: u32) -> Int {
        let small = self.to_i64().and_then(|base| base.checked_pow(exponent));
        small.map_or_else(|| Int::from_big(self.big().pow(exponent)), Int::small)
    }
}

/// The quotient of machine words, rounded down; `None` on overflow or a zero divisor.
#[inline]
pub fn div_floor(a: i64, b: i64) -> Option<i64> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i64::from((a ^ b) < 0 && a % b != 0))
}

/// The remainder that goes with [`div_floor`].
#[inline]
pub fn mod_floor(a: i64, b: i64) -> Option<i64> {
    let remainder = a.checked_rem(b)?;
    Some(if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder })
}

macro_rules! operators {
    ($($trait:ident $method:ident $small:expr;)*) => {$(
        impl $trait<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                self.combine(other, $small, |a, b| a.$method(b))
            }
        }
        operators!(@owned $trait $method: Int, Int; Int, &Int; &Int, Int; Int, i64; &Int, i64);
    )*};
    (@owned $trait:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl $trait<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: $right) -> Int {
                let left: &Int = &self;
                left.$method(&Int::from(other))
            }
        }
    )*};
}

operators! {
    Add add i64::checked_add;
    Sub sub i64::checked_sub;
    Mul mul i64::checked_mul;
    BitAnd bitand |a, b| Some(a & b);
    BitOr bitor |a, b| Some(a | b);
    BitXor bitxor |a, b| Some(a ^ b);
}

impl Neg for &Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        -&self
    }
}

macro_rules! conversions {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Int {
                value.to_i64().map_or_else(|| Int::from_big(value.into()), Int::small)
            }
        }
    )*};
}

conversions!(u8 u16 u32 u64 u128 usize i32 i64 i128);

impl From<&Int> for Int {
    #[inline]
    fn from(value: &Int) -> Int {
        value.clone()
    }
}

impl Default for Int {
    fn default() -> Int {
        Int::ZERO
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Int::small(*other)))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => fmt::Display::fmt(value, f),
            Repr::Big(value) => fmt::Display::fmt(value, f),
        }
    }
}

impl fmt::Binary for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Binary::fmt(&*self.big(), f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_is_exact_across_the_word_boundary() {
        let edges = [0, 1, -1, 7, -7, 1 << 62, i64::MAX, i64::MIN].map(i128::from);
        let edges: Vec<i128> = edges.iter().flat_map(|&e| [e - 1, e, e + 1]).collect();
        for (&a, &b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let (x, y) = (Int::from(a), Int::from(b));
            assert_eq!([&x + &y, &x - &y, &x * &y, &x ^ &y], [a + b, a - b, a * b, a ^ b].map(Int::from));
            assert_eq!(x.cmp(&y), a.cmp(&b));
            if b != 0 {
                let (quotient, remainder) = a.div_mod_floor(&b);
                assert_eq!([x.div_floor(&y), x.mod_floor(&y)], [quotient, remainder].map(Int::from));
            }
        }
    }
}
