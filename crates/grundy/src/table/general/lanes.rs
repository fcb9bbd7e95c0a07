//! Arithmetic on every lane of a batch, as plain loops that the compiler turns into vector code.

use super::program::{EXACT_IN_FLOAT, Op};
use crate::int::{div_floor, mod_floor};
use crate::table::simd::Simd;

/// The most lanes in a batch: enough to hide the cost of a step, and few enough to stay in the first cache.
pub(super) const LANES: usize = 512;

/// Lanes that start on a cache line. The spare ones keep registers from sharing cache sets.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Vector<T>(pub(super) [T; LANES + 16]);

impl<T: Copy + Default> Default for Vector<T> {
    fn default() -> Self {
        Vector([T::default(); LANES + 16])
    }
}

/// The lanes to compute for a batch of `len`, so that no loop has a ragged end.
#[inline(always)]
pub(super) fn padded(len: usize) -> usize {
    (len + 15) & !15
}

/// A number for each lane.
#[derive(Clone, Copy)]
pub(super) enum Numbers<'n, T> {
    Line { first: i64, slope: i64 },
    Each(&'n [T]),
}

impl<T: Lane> Numbers<'_, T> {
    #[inline(always)]
    pub(super) fn at(self, lane: usize) -> i64 {
        match self {
            Numbers::Line { first, slope } => first.wrapping_add(slope * lane as i64),
            Numbers::Each(numbers) => numbers[lane].into(),
        }
    }

    /// Whether it is a line whose first `len` numbers are all in `0..limit`.
    #[inline(always)]
    pub(super) fn is_line_below(self, limit: usize, len: usize) -> bool {
        matches!(self, Numbers::Line { .. })
            && (self.at(0) as u64).max(self.at(len - 1) as u64) < limit as u64
    }
}

#[inline(always)]
pub(super) fn is_live<T: Lane>(mask: Option<&[T]>, lane: usize) -> bool {
    mask.is_none_or(|mask| mask[lane] != T::default())
}

/// A signed integer in a lane.
pub(super) trait Lane: Copy + Default + Ord + Into<i64> + 'static {
    /// The low bits of `number`.
    fn narrow(number: i64) -> Self;

    /// The number as an index, or `u32::MAX` or the like if it is none.
    fn index(self) -> u32;

    /// `op` on operands that are vectors or have no slope.
    fn apply(simd: Simd, op: Op, to: &mut [Self], a: Numbers<Self>, b: Numbers<Self>);

    fn ramp(simd: Simd, to: &mut [Self], first: i64, slope: i64);
}

/// Adding this rounds a small float to an integer, which then stands in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
fn nearest(x: f64) -> i64 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// The quotient rounded down, and the remainder. Floats divide in vectors, and integers do not.
#[inline(always)]
fn divide_32(a: i32, b: i32) -> (i32, i32) {
    let quotient = nearest(f64::from(a) / f64::from(b)) as i32;
    let rest = a.wrapping_sub(quotient.wrapping_mul(b));
    if rest != 0 && (rest ^ b) < 0 {
        (quotient.wrapping_sub(1), rest.wrapping_add(b))
    } else {
        (quotient, rest)
    }
}

#[inline(always)]
fn divide_64(a: i64, b: i64) -> (i64, i64) {
    let quotient = div_floor(a, b).unwrap_or(0);
    (quotient, a.wrapping_sub(quotient.wrapping_mul(b)))
}

#[inline(always)]
fn map<T: Lane>(to: &mut [T], a: Numbers<T>, b: Numbers<T>, f: impl Fn(T, T) -> T) {
    match (a, b) {
        (Numbers::Each(a), Numbers::Each(b)) => {
            for ((to, &a), &b) in to.iter_mut().zip(a).zip(b) {
                *to = f(a, b);
            }
        }
        (a, Numbers::Line { first, .. }) => {
            let b = T::narrow(first);
            map_one(to, a, |a| f(a, b));
        }
        (Numbers::Line { first, .. }, b) => {
            let a = T::narrow(first);
            map_one(to, b, |b| f(a, b));
        }
    }
}

#[inline(always)]
fn map_one<T: Lane>(to: &mut [T], a: Numbers<T>, f: impl Fn(T) -> T) {
    match a {
        Numbers::Each(a) => {
            for (to, &a) in to.iter_mut().zip(a) {
                *to = f(a);
            }
        }
        Numbers::Line { first, .. } => to.fill(f(T::narrow(first))),
    }
}

/// Euclid's algorithm with the least remainders, in floats, on many lanes at once.
#[inline(always)]
fn gcd<T: Lane>(to: &mut [T], a: Numbers<T>, b: Numbers<T>) {
    const GROUP: usize = 64;
    let float = |x: i64| {
        let size = x.unsigned_abs() % EXACT_IN_FLOAT as u64;
        f64::from_bits(ROUNDER.to_bits() + size) - ROUNDER
    };
    for (group, to) in to.chunks_mut(GROUP).enumerate() {
        let (mut x, mut y) = ([0.0; GROUP], [0.0; GROUP]);
        for lane in 0..to.len() {
            (x[lane], y[lane]) = (float(a.at(group * GROUP + lane)), float(b.at(group * GROUP + lane)));
        }
        let mut unfinished = 1;
        while unfinished != 0 {
            unfinished = 0;
            for (x, y) in x.iter_mut().zip(&mut y).take(to.len()) {
                let rest = (*x - *y * (*x / *y + ROUNDER - ROUNDER)).abs();
                (*x, *y) = if *y == 0.0 { (*x, 0.0) } else { (*y, rest) };
                unfinished |= y.to_bits();
            }
        }
        for (to, &x) in to.iter_mut().zip(&x) {
            *to = T::narrow(nearest(x));
        }
    }
}

macro_rules! lane {
    ($int:ty, $unsigned:ty, $double:ty, $divide:ident) => {
        impl Lane for $int {
            #[inline(always)]
            fn narrow(number: i64) -> Self {
                number as $int
            }

            #[inline(always)]
            fn index(self) -> u32 {
                (self as $unsigned).min(u32::MAX as $unsigned) as u32
            }

            fn apply(simd: Simd, op: Op, to: &mut [Self], a: Numbers<Self>, b: Numbers<Self>) {
                const BITS: u32 = <$int>::BITS;
                simd.run(
                    #[inline(always)]
                    move || match (op, b) {
                        // Granlund and Montgomery's division by multiplying.
                        (Op::Div | Op::Mod, Numbers::Line { first, .. }) if first as $int > 1 => {
                            let by = first as $int;
                            let shift = (by - 1).ilog2();
                            let magic =
                                ((1 as $double) << (BITS + shift)).div_ceil(by as $double) as $unsigned;
                            let quotient = |a: $int| {
                                let sign = a >> (BITS - 1);
                                let product = (a ^ sign) as $unsigned as $double * magic as $double;
                                ((product >> BITS) as $unsigned >> shift) as $int ^ sign
                            };
                            match op {
                                Op::Div => map_one(to, a, quotient),
                                _ => map_one(to, a, |a| a.wrapping_sub(quotient(a).wrapping_mul(by))),
                            }
                        }
                        (Op::Div, _) => map(to, a, b, |a, b| $divide(a, b).0),
                        (Op::Mod, _) => map(to, a, b, |a, b| $divide(a, b).1),
                        (Op::Add, _) => map(to, a, b, <$int>::wrapping_add),
                        (Op::Sub, _) => map(to, a, b, <$int>::wrapping_sub),
                        (Op::Mul, _) => map(to, a, b, <$int>::wrapping_mul),
                        (Op::Min, _) => map(to, a, b, Ord::min),
                        (Op::Max, _) => map(to, a, b, Ord::max),
                        (Op::And, _) => map(to, a, b, |a, b| a & b),
                        (Op::Or, _) => map(to, a, b, |a, b| a | b),
                        (Op::Xor, _) => map(to, a, b, |a, b| a ^ b),
                        (Op::Shl, _) => map(to, a, b, |a, b| a.wrapping_shl(b as u32)),
                        (Op::Shr, _) => map(to, a, b, |a, b| a >> (b as $unsigned).min((BITS - 1).into())),
                        (Op::Eq, _) => map(to, a, b, |a, b| (a == b).into()),
                        (Op::Ne, _) => map(to, a, b, |a, b| (a != b).into()),
                        (Op::Lt, _) => map(to, a, b, |a, b| (a < b).into()),
                        (Op::Le, _) => map(to, a, b, |a, b| (a <= b).into()),
                        (Op::Keep, _) => map(to, a, b, |a, b| if b != 0 { a } else { 0 }),
                        (Op::Gcd, _) => gcd(to, a, b),
                        (Op::Popcount, _) => map_one(to, a, |a| a.count_ones() as $int),
                        (Op::Isqrt, _) => map_one(to, a, |a| {
                            let root = nearest((a as f64).sqrt()) as $unsigned;
                            root.wrapping_sub((root.wrapping_mul(root) > a as $unsigned).into()) as $int
                        }),
                    },
                )
            }

            fn ramp(simd: Simd, to: &mut [Self], first: i64, slope: i64) {
                simd.run(
                    #[inline(always)]
                    move || {
                        let mut next = first as $int;
                        for to in to {
                            *to = next;
                            next = next.wrapping_add(slope as $int);
                        }
                    },
                )
            }
        }
    };
}
lane!(i32, u32, u64, divide_32);
lane!(i64, u64, u128, divide_64);

#[inline(always)]
pub(super) fn scalar(op: Op, a: i64, b: i64) -> i64 {
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Div => div_floor(a, b).unwrap_or(0),
        Op::Mod => mod_floor(a, b).unwrap_or(0),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a.wrapping_shl(b as u32),
        Op::Shr => a >> (b as u64).min(63),
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Lt => (a < b).into(),
        Op::Le => (a <= b).into(),
        Op::Keep => a * i64::from(b != 0),
        Op::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64,
        Op::Isqrt => a.checked_isqrt().unwrap_or(0),
        Op::Popcount => a.count_ones().into(),
    }
}
