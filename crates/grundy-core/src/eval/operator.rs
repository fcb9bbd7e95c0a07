//! What each operator computes, on machine words and on integers of any size.

use std::sync::LazyLock;

use num_integer::{Integer, Roots};

use super::primes;
use crate::int::{div_floor, mod_floor};
use crate::lang::MAX_DIGITS;
use crate::text::excerpt;
use crate::{Binary, Error, Int, Meter, Result, Unary};

/// A number with more bits has more than [`MAX_DIGITS`] digits.
const MAX_BITS: u64 = 33_220;

/// `op` on a machine word. `None` leaves it to [`unary`]: an overflow, an error or a long job.
#[inline(always)]
pub fn unary_word(op: Unary, a: i64) -> Option<i64> {
    let natural = u64::try_from(a).ok();
    match op {
        Unary::Neg => a.checked_neg(),
        Unary::Invert => Some(!a),
        Unary::Not => Some((a == 0).into()),
        Unary::Abs => a.checked_abs(),
        Unary::IsPrime => Some(natural.is_some_and(primes::is_prime_word).into()),
        Unary::Isqrt => a.checked_isqrt(),
        Unary::Popcount => natural.map(|a| a.count_ones().into()),
        Unary::Ctz => natural.map(|a| (a.trailing_zeros() % 64).into()),
        Unary::DigitSum => natural.map(digit_sum),
        Unary::PrimePi => primes::count_small(natural?),
        Unary::BigOmega => primes::factor_small(natural?).map(|factors| factors.len() as i64),
        Unary::LeastPrime => primes::factor_small(natural?)?.first().map(|&prime| prime.into()),
    }
}

fn digit_sum(mut a: u64) -> i64 {
    let mut sum = 0;
    while a > 0 {
        (sum, a) = (sum + a % 10, a / 10);
    }
    sum as i64
}

/// `op` on machine words. `None` leaves it to [`binary`]: an overflow or an error.
#[inline(always)]
pub fn binary_word(op: Binary, a: i64, b: i64) -> Option<i64> {
    match op {
        Binary::Or => Some((a != 0 || b != 0).into()),
        Binary::And => Some((a != 0 && b != 0).into()),
        Binary::Eq => Some((a == b).into()),
        Binary::Ne => Some((a != b).into()),
        Binary::Lt => Some((a < b).into()),
        Binary::Le => Some((a <= b).into()),
        Binary::Gt => Some((a > b).into()),
        Binary::Ge => Some((a >= b).into()),
        Binary::BitOr => Some(a | b),
        Binary::Xor => Some(a ^ b),
        Binary::BitAnd => Some(a & b),
        Binary::Shl => (0..64).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a),
        Binary::Shr => (b >= 0).then(|| a >> b.min(63)),
        Binary::Add => a.checked_add(b),
        Binary::Sub => a.checked_sub(b),
        Binary::Mul => a.checked_mul(b),
        Binary::Div => div_floor(a, b),
        Binary::Mod => mod_floor(a, b),
        Binary::Pow => a.checked_pow(b.try_into().ok()?),
        Binary::Min => Some(a.min(b)),
        Binary::Max => Some(a.max(b)),
        Binary::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
        Binary::Lcm if a == 0 || b == 0 => Some(0),
        Binary::Lcm => {
            let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
            (a / a.gcd(&b)).checked_mul(b)?.try_into().ok()
        }
        Binary::Iroot => (a >= 0 && b >= 1).then(|| a.nth_root(b.min(64) as u32)),
        Binary::Ilog => a.checked_ilog(b).map(i64::from),
    }
}

/// Refuses a `value` below `least`.
pub(super) fn at_least(least: i64, value: &Int, what: impl FnOnce() -> String) -> Result<()> {
    if *value >= least {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} must be at least {least}, but it is {}",
        what(),
        excerpt(&value.to_string())
    )))
}

pub fn unary(op: Unary, a: &Int, meter: &Meter) -> Result<Int> {
    if let Some(value) = a.to_i64().and_then(|a| unary_word(op, a)) {
        return Ok(value.into());
    }
    meter.tick(50 + a.bits())?;
    let least = match op {
        Unary::Neg | Unary::Invert | Unary::Not | Unary::Abs | Unary::IsPrime => None,
        Unary::BigOmega => Some(1),
        Unary::LeastPrime => Some(2),
        _ => Some(0),
    };
    least.map_or(Ok(()), |least| at_least(least, a, || format!("the argument of `{}`", op.name())))?;
    Ok(match op {
        Unary::Neg => -a,
        Unary::Invert => -a - 1,
        Unary::Not => i64::from(a.is_zero()).into(),
        Unary::Abs => a.abs(),
        Unary::IsPrime => i64::from(primes::is_prime(a, meter)?).into(),
        Unary::Isqrt => Int::from_big(a.big().sqrt()),
        Unary::Popcount => a.big().magnitude().count_ones().into(),
        Unary::Ctz => a.big().trailing_zeros().unwrap_or(0).into(),
        Unary::DigitSum => a.big().magnitude().to_radix_le(10).into_iter().map(u64::from).sum::<u64>().into(),
        Unary::PrimePi => primes::count(a, meter)?,
        Unary::BigOmega => primes::factor(a, meter)?.len().into(),
        Unary::LeastPrime => primes::least_factor(a, meter)?,
    })
}

pub fn binary(op: Binary, a: &Int, b: &Int, meter: &Meter) -> Result<Int> {
    if let Some(value) = a.to_i64().zip(b.to_i64()).and_then(|(a, b)| binary_word(op, a, b)) {
        return Ok(value.into());
    }
    let words = |x: &Int| x.bits() / 64 + 1;
    meter.tick(60 + words(a) * words(b) * if matches!(op, Binary::Gcd | Binary::Lcm) { 200 } else { 1 })?;
    let truth = |holds: bool| Int::from(i64::from(holds));
    let value = match op {
        Binary::Or => truth(!a.is_zero() || !b.is_zero()),
        Binary::And => truth(!a.is_zero() && !b.is_zero()),
        Binary::Eq => truth(a == b),
        Binary::Ne => truth(a != b),
        Binary::Lt => truth(a < b),
        Binary::Le => truth(a <= b),
        Binary::Gt => truth(a > b),
        Binary::Ge => truth(a >= b),
        Binary::BitOr => a | b,
        Binary::Xor => a ^ b,
        Binary::BitAnd => a & b,
        Binary::Shl | Binary::Shr => shift(op, a, b)?,
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div | Binary::Mod if b.is_zero() => return Err(Error::input("division by zero")),
        Binary::Div => a.div_floor(b),
        Binary::Mod => a.mod_floor(b),
        Binary::Pow => power(a, b, meter)?,
        Binary::Min => a.min(b).clone(),
        Binary::Max => a.max(b).clone(),
        Binary::Gcd => a.gcd(b),
        Binary::Lcm => Int::from_big(a.big().lcm(&b.big())),
        Binary::Iroot => {
            at_least(0, a, || "the first argument of `iroot`".to_owned())?;
            at_least(1, b, || "the degree of a root".to_owned())?;
            meter.tick(100 * words(a).pow(2))?;
            Int::from_big(a.big().nth_root(b.to_u64().unwrap_or(u64::MAX).min(a.bits() + 1) as u32))
        }
        Binary::Ilog => logarithm(a, b, meter)?,
    };
    static BOUND: LazyLock<Int> = LazyLock::new(|| Int::small(10).pow(MAX_DIGITS as u32));
    if value.bits() >= MAX_BITS && value.abs() >= *BOUND { Err(Error::overflow()) } else { Ok(value) }
}

fn shift(op: Binary, a: &Int, places: &Int) -> Result<Int> {
    at_least(0, places, || "a shift".to_owned())?;
    let places = places.to_u64().unwrap_or(u64::MAX).min(2 * MAX_BITS);
    Ok(Int::from_big(if op == Binary::Shl { &*a.big() << places } else { &*a.big() >> places }))
}

fn power(base: &Int, exponent: &Int, meter: &Meter) -> Result<Int> {
    at_least(0, exponent, || "an exponent".to_owned())?;
    if base.bits() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.is_odd() { base.clone() } else { base.abs() });
    }
    let least_bits =
        exponent.to_u64().and_then(|exponent| exponent.checked_mul(base.bits().saturating_sub(1)));
    let bits = least_bits.filter(|&bits| bits <= MAX_BITS).ok_or_else(Error::overflow)?;
    meter.tick((bits / 64).pow(2))?;
    Ok(base.pow(exponent.to_u64().unwrap_or(0) as u32))
}

fn logarithm(a: &Int, base: &Int, meter: &Meter) -> Result<Int> {
    at_least(1, a, || "the first argument of `ilog`".to_owned())?;
    at_least(2, base, || "the base of a logarithm".to_owned())?;
    if *base == 2 {
        return Ok((a.bits() - 1).into());
    }
    let (mut exponent, mut power) = (0, base.clone());
    while power <= *a {
        meter.tick(60 + power.bits() / 16)?;
        (exponent, power) = (exponent + 1, power * base);
    }
    Ok(Int::small(exponent))
}
