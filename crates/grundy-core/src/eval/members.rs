//! Sets whose expressions have been evaluated: listing their members, and testing for one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Flow, GO_ON, STOP, primes, unary};
use crate::budget::GrowingLease;
use crate::datum::Several;
use crate::{Collection, Error, Int, Meter, Named, Result, Set, Unary};

#[derive(Clone)]
pub enum Members {
    Range {
        low: Int,
        high: Option<Int>,
        step: Int,
    },
    /// Ascending, without repeats.
    Few(SmallVec<[Int; 4]>),
    Sorted(Arc<[Int]>),
    /// A set, or a list of numbers.
    Held(Arc<Several>),
    Named(Named),
    Powers(Int),
    Divisors(Int),
    Upto(Box<Members>, Int),
    Except(Box<Members>, Box<Members>),
    Union(Box<Members>, Box<Members>),
    /// The first is endless only if both are.
    Both(Box<Members>, Box<Members>),
}

/// Beyond this, a test for a prime takes too long to go unmetered.
const SMALL_PRIMES: i64 = 1 << 21;

type Visit<'v> = dyn FnMut(Int) -> Result<Flow> + 'v;

impl Members {
    pub(super) fn few(mut members: SmallVec<[Int; 4]>) -> Members {
        members.sort_unstable();
        members.dedup();
        Members::Few(members)
    }

    /// Refuses a set that nothing in the way it is written bounds.
    pub(super) fn need_an_end(&self) -> Result<()> {
        match self {
            Members::Range { high: None, .. } | Members::Named(_) | Members::Powers(_) => {
                Err(Error::input("this set is endless, so it cannot be listed")
                    .with_help("cut it off with `upto`"))
            }
            Members::Except(set, _) | Members::Both(set, _) => set.need_an_end(),
            Members::Union(a, b) => a.need_an_end().and_then(|()| b.need_an_end()),
            _ => Ok(()),
        }
    }

    fn is_ascending(&self) -> bool {
        match self {
            Members::Held(list) => list.kind == Collection::Set,
            Members::Upto(set, _) | Members::Except(set, _) | Members::Both(set, _) => set.is_ascending(),
            _ => true,
        }
    }

    /// Visits the members up to `limit`, until `visit` stops the walk. They ascend, but a list keeps its order.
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
            Members::Held(set) if set.kind == Collection::Set => {
                walk(set.numbers().cloned(), limit, meter, visit)
            }
            Members::Held(list) => walk(list.numbers().cloned(), None, meter, &mut |k| {
                if limit.is_none_or(|limit| k <= *limit) { visit(k) } else { Ok(GO_ON) }
            }),
            Members::Union(a, b) => {
                limit.map_or_else(|| self.need_an_end(), |_| Ok(()))?;
                let (mut later, mut lease) = (SmallVec::<[Int; 4]>::new(), GrowingLease::default());
                let _ = b.each(limit, meter, &mut |k| {
                    lease
                        .grow(2 * size_of::<Int>() as u64 + k.heap_bytes(), meter)
                        .map(|()| later.push(k))
                        .map(|()| GO_ON)
                })?;
                let mut later = later.into_iter().peekable();
                let first = a.each(limit, meter, &mut |k| {
                    while let Some(other) = later.next_if(|other| *other <= k) {
                        if other < k && visit(other)?.is_break() {
                            return Ok(STOP);
                        }
                    }
                    visit(k)
                })?;
                if first.is_break() { Ok(STOP) } else { walk(later, None, meter, visit) }
            }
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
            Members::Except(set, other) | Members::Both(set, other) => set.each(limit, meter, &mut |k| {
                if other.contains(&k, meter)? == matches!(self, Members::Both(..)) {
                    visit(k)
                } else {
                    Ok(GO_ON)
                }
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
            Members::Held(set) if set.kind == Collection::Set => set.items.binary_search(&x.into()).is_ok(),
            Members::Held(list) => {
                meter.tick(2 * list.items.len() as u64).map(|()| list.numbers().any(|k| k == x))?
            }
            Members::Union(a, b) => a.contains(x, meter)? || b.contains(x, meter)?,
            Members::Both(a, b) => a.contains(x, meter)? && b.contains(x, meter)?,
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
        let mut least: Option<Int> = None;
        let _ = self.each(None, meter, &mut |k| {
            least = least.take().into_iter().chain([k]).min();
            Ok(if self.is_ascending() { STOP } else { GO_ON })
        })?;
        Ok(least)
    }

    /// The greatest member up to `limit`.
    pub fn greatest(&self, limit: Option<&Int>, meter: &Meter) -> Result<Option<Int>> {
        let root = |x: Int| unary(Unary::Isqrt, &x, meter);
        let mut greatest = None;
        limit.map_or_else(|| self.need_an_end(), |_| Ok(()))?;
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
                greatest = greatest.take().max(Some(k));
                Ok(GO_ON)
            })?),
        }
        Ok(greatest)
    }
}

/// [`Members::contains`] on a machine word, for a set of constants. `None` leaves it to that.
pub fn contains_word(set: &Set, x: i64) -> Option<bool> {
    match set {
        Set::Sorted(members) => Some(members.binary_search(&x.into()).is_ok()),
        Set::Named(_) if x < 2 => Some(x == 1 && *set != Set::Named(Named::Primes)),
        Set::Named(Named::Primes) => (x < SMALL_PRIMES).then(|| primes::is_prime_word(x as u64)),
        _ => Some(greatest_word(set, x.max(1))? == x),
    }
}

/// [`Members::greatest`] on a machine word, for a named set or the powers of a constant. `None` leaves it to that.
pub(super) fn greatest_word(set: &Set, limit: i64) -> Option<i64> {
    // Neither 8 * limit nor the member after the limit overflows.
    (1..1 << 56).contains(&limit).then_some(())?;
    match set {
        Set::Powers(base) => {
            let base = base.as_const()?.to_i64()?;
            Some(base.pow(limit.checked_ilog(base)?))
        }
        Set::Named(Named::Squares) => Some(limit.isqrt().pow(2)),
        Set::Named(Named::Triangulars) => Some(((8 * limit + 1).isqrt() - 1) / 2).map(|k| k * (k + 1) / 2),
        Set::Named(Named::Primes) if limit < SMALL_PRIMES => {
            (2..=limit).rev().find(|&k| primes::is_prime_word(k as u64))
        }
        Set::Named(named @ (Named::Fibonacci | Named::Factorials)) => {
            let next = |&(member, aid): &(i64, i64)| match named {
                Named::Fibonacci => Some((aid, member + aid)),
                _ => Some((member.checked_mul(aid)?, aid + 1)),
            };
            std::iter::successors(Some((1, 2)), next).map(|pair| pair.0).take_while(|&k| k <= limit).last()
        }
        _ => None,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Scope;
    use crate::lang::Expr;
    use crate::testing::meter;

    #[test]
    fn sets_on_machine_words_are_the_same_sets() {
        use Named::*;
        let named = [Squares, Triangulars, Factorials, Fibonacci, Primes].map(Set::Named);
        let (meter, listed) = (meter(), Set::sorted([-2i64, 0, 7].map(Int::from)));
        for set in named
            .into_iter()
            .chain([1, 2, 3, 10, i64::MAX].map(|base| Set::Powers(Expr::int(base))))
            .chain([listed])
        {
            let members = Scope::new(&[], &[], &meter).members(&set).unwrap();
            let far = (8..63)
                .filter_map(|bits| members.greatest(Some(&Int::small(1 << bits)), &meter).unwrap()?.to_i64());
            for x in
                (-3..800).chain(far.flat_map(|member| member - 1..member + 2)).chain([i64::MIN, i64::MAX])
            {
                let exact = members.contains(&x.into(), &meter).unwrap();
                assert!(contains_word(&set, x).is_none_or(|word| word == exact), "{x} in {set:?}");
                let exact = members.greatest(Some(&x.into()), &meter).unwrap();
                assert!(
                    greatest_word(&set, x).is_none_or(|word| exact == Some(word.into())),
                    "{set:?} upto {x}"
                );
            }
            assert!(contains_word(&set, 55).is_some() || set == Set::Powers(Expr::int(1)));
        }
    }
}
