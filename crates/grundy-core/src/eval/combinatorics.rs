//! Partitions, subsets and the product of nimbers.

use super::operator::at_least;
use super::{Flow, GO_ON, STOP, Visit};
use crate::datum::Several;
use crate::{Collection, Datum, Error, Int, Meter, Result};

/// The memory of an entry of the list in hand, which is held twice.
const ENTRY_BYTES: u64 = 32;

/// Visits the ascending lists of positive numbers with the sum `n`, in dictionary order.
pub(super) fn partitions(n: &Int, meter: &Meter, visit: &mut Visit) -> Result<Flow> {
    if n.is_negative() {
        return Ok(GO_ON);
    }
    let n = n.to_usize().unwrap_or(usize::MAX);
    let _lease = meter.lease((n as u64).saturating_mul(ENTRY_BYTES))?;
    let mut parts = vec![1; n];
    loop {
        meter.tick(80 + 6 * parts.len() as u64)?;
        if visit(Datum::of(Collection::List, parts.iter().copied()))?.is_break() {
            return Ok(STOP);
        }
        // The next raises the last part but one, and spends the rest on parts that are as small as they may be.
        let (Some(last), Some(before)) = (parts.pop(), parts.pop()) else { return Ok(GO_ON) };
        let (least, mut rest) = (before + 1, before + last);
        while rest >= 2 * least {
            parts.push(least);
            rest -= least;
        }
        parts.push(rest);
    }
}

/// Visits the sets of some of the entries: by size, and those of one size in dictionary order.
pub(super) fn subsets(Several { items, .. }: &Several, meter: &Meter, visit: &mut Visit) -> Result<Flow> {
    for size in 0..=items.len() {
        let mut chosen = Vec::from_iter(0..size);
        loop {
            meter.tick(80 + 6 * size as u64)?;
            if visit(Datum::of(Collection::Set, chosen.iter().map(|&index| items[index].clone())))?.is_break()
            {
                return Ok(STOP);
            }
            let Some(free) = (0..size).rfind(|&at| chosen[at] + size - at < items.len()) else { break };
            let next = chosen[free] + 1;
            chosen[free..].iter_mut().zip(next..).for_each(|(index, next)| *index = next);
        }
    }
    Ok(GO_ON)
}

pub(super) fn nim_product(a: &Int, b: &Int, meter: &Meter) -> Result<Int> {
    let word = |x: &Int| {
        at_least(0, x, || "an argument of `nim_product`".to_owned())?;
        x.to_u64()
            .ok_or_else(|| Error::input("an argument of `nim_product` is 2^64 or more, which is the limit"))
    };
    meter.tick(20 + a.bits() * b.bits())?;
    Ok(multiply(word(a)?, word(b)?, u64::BITS).into())
}

/// With F = 2^(bits / 2), a nimber is high·F + low, and F·F = F + F/2.
fn multiply(a: u64, b: u64, bits: u32) -> u64 {
    if a <= 1 || b <= 1 {
        return a * b;
    }
    let half = bits / 2;
    let [(a_high, a_low), (b_high, b_low)] = [a, b].map(|x| (x >> half, x & ((1 << half) - 1)));
    let low = multiply(a_low, b_low, half);
    if a_high | b_high == 0 {
        return low;
    }
    let (mixed, high) = (multiply(a_high ^ a_low, b_high ^ b_low, half), multiply(a_high, b_high, half));
    (mixed ^ low) << half ^ low ^ multiply(high, 1 << (half - 1), half)
}
