//! Arithmetic on every lane of a batch, as plain loops that the compiler turns into vector code.

use super::operand::{EXACT_IN_FLOAT, Op};
use grundy_core::int::{div_floor, mod_floor};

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

/// Lanes that are computed together.
pub(super) type Group<T> = [T; 16];

/// Keeps the compiler from unrolling a loop over groups, whose body it then turns into whole vectors.
/// Left alone it takes 64 lanes at a time and the rest singly, which is slow on short batches.
#[inline(always)]
pub(super) fn end_group() {
    std::hint::black_box(());
}

/// Changes each of a padded run of lanes, given the same lane of `a` and of `b`.
#[inline(always)]
pub(super) fn update<T: Copy, A: Copy, B: Copy>(to: &mut [T], a: &[A], b: &[B], f: impl Fn(T, A, B) -> T) {
    debug_assert!(to.len().is_multiple_of(16) && a.len().min(b.len()) >= to.len());
    let operands = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    for (to, (&a, &b)) in to.as_chunks_mut::<16>().0.iter_mut().zip(operands) {
        let mut group: Group<T> = *to;
        for lane in 0..16 {
            group[lane] = f(group[lane], a[lane], b[lane]);
        }
        *to = group;
        end_group();
    }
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

    /// Writes the item that each lane's number is the index of, or `missing` where there is none.
    #[inline(always)]
    pub(super) fn pick<I: Copy + Into<i64>>(self, to: &mut [T], items: &[I], missing: I) {
        match self {
            Numbers::Line { first, slope: 1 } if self.is_line_below(items.len(), to.len()) => {
                for (to, &item) in to.iter_mut().zip(&items[first as usize..]) {
                    *to = T::narrow(item.into());
                }
            }
            _ => {
                for (lane, to) in to.iter_mut().enumerate() {
                    *to = T::narrow(items.get(self.at(lane) as usize).map_or(missing, |&item| item).into());
                }
            }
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

#[inline(always)]
pub(super) fn is_any_live<T: Lane>(mask: &[T]) -> bool {
    mask.iter().fold(false, |is_any, &live| is_any | (live != T::default()))
}

/// A signed integer in a lane.
pub(super) trait Lane: Copy + Default + Ord + Into<i64> + 'static {
    /// The low bits of `number`.
    fn narrow(number: i64) -> Self;

    /// The number as an index, or `u32::MAX` or the like if it is none.
    fn index(self) -> u32;

    /// `op` on operands that are vectors or have no slope.
    fn apply(op: Op, to: &mut [Self], a: Numbers<Self>, b: Numbers<Self>);

    fn ramp(to: &mut [Self], first: i64, slope: i64);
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

/// Like [`map`], for an operation that is one instruction or two.
#[inline(always)]
fn quick<T: Lane>(to: &mut [T], a: Numbers<T>, b: Numbers<T>, f: impl Fn(T, T) -> T) {
    let (x, y) = (T::narrow(a.at(0)), T::narrow(b.at(0)));
    match (a, b) {
        (Numbers::Each(a), Numbers::Each(b)) => update(to, a, b, |_, a, b| f(a, b)),
        (Numbers::Each(a), _) => update(to, a, a, |_, a, _| f(a, y)),
        (_, Numbers::Each(b)) => update(to, b, b, |_, b, _| f(x, b)),
        _ => to.fill(f(x, y)),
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
    // By 0 it leaves the number as it is.
    let rest = |x: f64, by: f64| (x - by * (x / (if by > 1.0 { by } else { 1.0 }) + ROUNDER - ROUNDER)).abs();
    for (group, to) in to.chunks_mut(GROUP).enumerate() {
        let (mut x, mut y) = ([0.0; GROUP], [0.0; GROUP]);
        for (floats, numbers) in [(&mut x, a), (&mut y, b)] {
            match numbers {
                Numbers::Line { first, .. } => floats.fill(float(first)),
                Numbers::Each(numbers) => {
                    for (to, &number) in floats[..to.len()].iter_mut().zip(&numbers[group * GROUP..]) {
                        *to = float(number.into());
                    }
                }
            }
        }
        let mut is_unfinished = true;
        while is_unfinished {
            is_unfinished = false;
            for (x, y) in x[..to.len()].iter_mut().zip(&mut y) {
                *x = rest(*x, *y);
                *y = rest(*y, *x);
                is_unfinished |= *x * *y != 0.0;
            }
        }
        for ((to, x), y) in to.iter_mut().zip(&x).zip(&y) {
            *to = T::narrow(nearest(x + y));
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

            #[inline(always)]
            fn apply(op: Op, to: &mut [Self], a: Numbers<Self>, b: Numbers<Self>) {
                const BITS: u32 = <$int>::BITS;
                match (op, b) {
                    // Granlund and Montgomery's division by multiplying.
                    (Op::Div | Op::Mod, Numbers::Line { first, .. }) if first as $int > 1 => {
                        let by = first as $int;
                        let shift = (by - 1).ilog2();
                        let magic = ((1 as $double) << (BITS + shift)).div_ceil(by as $double) as $unsigned;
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
                    (Op::Add, _) => quick(to, a, b, <$int>::wrapping_add),
                    (Op::Sub, _) => quick(to, a, b, <$int>::wrapping_sub),
                    (Op::Mul, _) => quick(to, a, b, <$int>::wrapping_mul),
                    (Op::Min, _) => quick(to, a, b, Ord::min),
                    (Op::Max, _) => quick(to, a, b, Ord::max),
                    (Op::And, _) => quick(to, a, b, |a, b| a & b),
                    (Op::Or, _) => quick(to, a, b, |a, b| a | b),
                    (Op::Xor, _) => quick(to, a, b, |a, b| a ^ b),
                    (Op::Shl, _) => map(to, a, b, |a, b| a.wrapping_shl(b as u32)),
                    (Op::Shr, _) => map(to, a, b, |a, b| a >> (b as $unsigned).min((BITS - 1).into())),
                    (Op::Eq, _) => quick(to, a, b, |a, b| (a == b).into()),
                    (Op::Ne, _) => quick(to, a, b, |a, b| (a != b).into()),
                    (Op::Lt, _) => quick(to, a, b, |a, b| (a < b).into()),
                    (Op::Le, _) => quick(to, a, b, |a, b| (a <= b).into()),
                    (Op::Keep, _) => quick(to, a, b, |a, b| if b != 0 { a } else { 0 }),
                    (Op::Gcd, _) => gcd(to, a, b),
                    (Op::Popcount, _) => map_one(to, a, |a| a.count_ones() as $int),
                    (Op::Isqrt, _) => map_one(to, a, |a| {
                        let root = nearest((a as f64).sqrt()) as $unsigned;
                        root.wrapping_sub((root.wrapping_mul(root) > a as $unsigned).into()) as $int
                    }),
                }
            }

            #[inline(always)]
            fn ramp(to: &mut [Self], first: i64, slope: i64) {
                let (mut group, step): (Group<$int>, _) = ([0; 16], (slope as $int).wrapping_mul(16));
                for (number, lane) in group.iter_mut().zip(0..16) {
                    *number = (slope as $int).wrapping_mul(lane).wrapping_add(first as $int);
                }
                for to in to.as_chunks_mut().0 {
                    *to = group;
                    group.iter_mut().for_each(|number| *number = number.wrapping_add(step));
                    end_group();
                }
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
