//! Sets whose expressions have been evaluated: listing their members, and testing for one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Flow, GO_ON, STOP, primes, unary};
use crate::budget::Meter;
use crate::error::Result;
use crate::int::Int;
use crate::lang::{Named, Unary};

#[derive(Clone, Debug)]
pub enum Members {
    Range {
        low: Int,
        high: Option<Int>,
        step: Int,
    },
    /// Ascending, without repeats.
    Few(SmallVec<[Int; 4]>),
    Sorted(Arc<[Int]>),
    Named(Named),
    Powers(Int),
    Divisors(Int),
    Upto(Box<Members>, Int),
    Except(Box<Members>, Box<Members>),
}

type Visit<'v> = dyn FnMut(Int) -> Result<Flow> + 'v;

impl Members {
    pub(super) fn few(mut members: SmallVec<[Int; 4]>) -> Members {
        members.sort_unstable();
        members.dedup();
        Members::Few(members)
    }

    /// Visits the members up to `limit` in ascending order, until `visit` stops the walk.
    pub fn each(&self, limit: Option<&Int>, meter: &Meter, visit: &mut Visit) -> Result<Flow> {
        match self {
            Members::Range { low, high, step } => walk(
                std::iter::successors(Some(low.clone()), |k| Some(k + step)),
                tighter(limit, high.as_ref()),
                meter,
                visit,
            ),
            Members::Few(members) => walk(members.iter().cloned(), limit, meter, visit),
            Members::Sorted(members) => walk(members.iter().cloned(), limit, meter, visit),
            Members::Named(Named::Primes) => {
                let (small, next) = primes::sieved(limit.map_or(0, |limit| limit.to_f64() as u64));
                let large = (next..).filter(|&n| primes::is_prime_word(n));
                let cost = if limit.is_some_and(|limit| *limit < next as i64) { 0 } else { 500 };
                let all = small.iter().map(|&prime| u64::from(prime)).chain(large).map(Int::from);
                walk(all, limit, meter, &mut |prime| meter.tick(cost).and_then(|()| visit(prime)))
            }
            Members::Named(named) => walk(sequence(*named), limit, meter, visit),
            Members::Powers(base) => walk(powers(base), limit, meter, visit),
            Members::Divisors(n) => walk(primes::divisors(n, meter)?.into_iter(), limit, meter, visit),
            Members::Upto(set, bound) => set.each(tighter(limit, Some(bound)), meter, visit),
            Members::Except(set, excluded) => set.each(limit, meter, &mut |k| {
                if excluded.contains(&k, meter)? { Ok(GO_ON) } else { visit(k) }
            }),
        }
    }

    pub fn contains(&self, x: &Int, meter: &Meter) -> Result<bool> {
        let is_square = |x: &Int| Ok::<_, crate::Error>(unary(Unary::Isqrt, x, meter)?.pow(2) == *x);
        Ok(match self {
            Members::Range { low, high, step } => {
                meter.tick(x.heap_bytes() * step.heap_bytes() / 64)?;
                x >= low && high.as_ref().is_none_or(|high| x <= high) && (x - low).mod_floor(step).is_zero()
            }
            Members::Few(members) => members.binary_search(x).is_ok(),
            Members::Sorted(members) => members.binary_search(x).is_ok(),
            Members::Upto(set, bound) => x <= bound && set.contains(x, meter)?,
            Members::Except(set, excluded) => set.contains(x, meter)? && !excluded.contains(x, meter)?,
            _ if !x.is_positive() => false,
            Members::Named(Named::Primes) => primes::is_prime(x, meter)?,
            Members::Named(Named::Squares) => is_square(x)?,
            Members::Named(Named::Triangulars) => is_square(&(x * 8 + 1))?,
            Members::Divisors(n) => n.mod_floor(x).is_zero(),
            Members::Named(_) | Members::Powers(_) => {
                self.each(Some(x), meter, &mut |k| Ok(if k == *x { STOP } else { GO_ON }))?.is_break()
            }
        })
    }

    pub fn least(&self, meter: &Meter) -> Result<Option<Int>> {
        let mut least = None;
        let _ = self.each(None, meter, &mut |k| {
            least = Some(k);
            Ok(STOP)
        })?;
        Ok(least)
    }

    /// The greatest member up to `limit`.
    pub fn greatest(&self, limit: Option<&Int>, meter: &Meter) -> Result<Option<Int>> {
        let root = |x: Int| unary(Unary::Isqrt, &x, meter);
        let mut greatest = None;
        match (self, limit.filter(|limit| **limit >= 2)) {
            (Members::Upto(set, bound), _) => return set.greatest(tighter(limit, Some(bound)), meter),
            (Members::Range { low, high, step }, _) => {
                let high = tighter(limit, high.as_ref()).filter(|&high| high >= low);
                greatest = high.map(|high| high - (high - low).mod_floor(step));
            }
            (Members::Named(Named::Squares), Some(limit)) => greatest = Some(root(limit.clone())?.pow(2)),
            (Members::Named(Named::Triangulars), Some(limit)) => {
                let k = (root(limit * 8 + 1)? - 1).div_floor(&Int::small(2));
                greatest = Some((&k * (&k + 1)).div_floor(&Int::small(2)));
            }
            (Members::Named(Named::Primes), Some(limit)) => {
                let mut k = limit.clone();
                while !primes::is_prime(&k, meter)? {
                    k = k - 1;
                }
                greatest = Some(k);
            }
            _ => drop(self.each(limit, meter, &mut |k| {
                greatest = Some(k);
                Ok(GO_ON)
            })?),
        }
        Ok(greatest)
    }
}

fn tighter<'i>(a: Option<&'i Int>, b: Option<&'i Int>) -> Option<&'i Int> {
    a.into_iter().chain(b).min()
}

#[inline]
fn walk(
    members: impl Iterator<Item = Int>,
    limit: Option<&Int>,
    meter: &Meter,
    visit: &mut Visit,
) -> Result<Flow> {
    for member in members.take_while(|member| limit.is_none_or(|limit| member <= limit)) {
        meter.tick(if member.to_i64().is_some() { 5 } else { 100 + member.bits() / 16 })?;
        if visit(member)?.is_break() {
            return Ok(STOP);
        }
    }
    Ok(GO_ON)
}

fn powers(base: &Int) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(Int::ONE), move |power| (*base > 1).then(|| power * base))
}

/// Each member but the primes follows from the last one and a second number.
fn sequence(named: Named) -> impl Iterator<Item = Int> {
    let first = (Int::ONE, Int::small(if named == Named::Squares { 3 } else { 2 }));
    let next = move |(member, aid): &(Int, Int)| match named {
        Named::Squares => Some((member + aid, aid + 2)),
        Named::Triangulars => Some((member + aid, aid + 1)),
        Named::Factorials => Some((member * aid, aid + 1)),
        Named::Fibonacci => Some((aid.clone(), member + aid)),
        Named::Primes => None,
    };
    std::iter::successors(Some(first), next).map(|(member, _)| member)
}
