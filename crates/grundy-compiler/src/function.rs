//! What a program calls, since no short run of steps computes it.

use smallvec::SmallVec;

use crate::op::LIMIT;
use grundy_core::eval::{binary_word, primes, unary, unary_word};
use grundy_core::{Binary, Expr, GO_ON, Int, Lease, MILLISECOND, Meter, STOP, Scope, Set, Unary};

/// Longer jobs are left to the definition, which also reports their errors.
const SHORT_JOB: u64 = 10 * MILLISECOND;

/// In an expression or a set, the arguments stand as the numbers of a position.
pub(crate) enum Function {
    Unary(Unary),
    Binary(Binary),
    Value(Expr),
    /// How many of the ascending data between two places are at most a number.
    Rank,
    /// Sorts the frame's numbers between two places, and gives their end. A set loses its repeats.
    Sort {
        is_set: bool,
    },
    /// This and the later ones make a list, and give its length. They take a limit last.
    Divisors {
        is_sorted: bool,
    },
    Powers,
    Members(Set),
    /// The members of a constant set. It keeps them, and gives the count of those up to the limit.
    Prefix(Set),
    /// The divisor that a number has in common with each of so many numbers, from a first one in steps of 1.
    Gcds,
}

/// Numbers that a call has listed or kept, and the claim on their memory.
#[derive(Default)]
pub(crate) struct Buffer {
    pub(crate) words: Vec<i64>,
    lease: Option<Lease>,
    /// Whether the budget has refused it more room to keep results.
    pub(crate) is_full: bool,
    sieve: Option<Box<primes::GrowingSieve>>,
}

impl Buffer {
    /// Makes room for `len` words in all.
    #[inline]
    pub(crate) fn reserve(&mut self, len: usize, meter: &Meter) -> Option<()> {
        if len > self.words.capacity() {
            let len = len.checked_next_power_of_two()?;
            self.lease.get_or_insert(meter.lease(0).ok()?).resize((len as u64).checked_mul(8)?).ok()?;
            self.words.try_reserve_exact(len - self.words.len()).ok()?;
        }
        Some(())
    }

    #[inline]
    fn push(&mut self, word: i64, meter: &Meter) -> Option<()> {
        self.reserve(self.words.len() + 1, meter).map(|()| self.words.push(word))
    }
}

/// A constant that a register can hold.
pub(crate) fn word(number: &Int) -> Option<i64> {
    number.to_i64().filter(|number| (-LIMIT..=LIMIT).contains(number))
}

impl Function {
    /// Its time in additions, besides the work that it charges.
    pub(crate) fn weight(&self) -> u64 {
        match self {
            Function::Unary(Unary::DigitSum | Unary::PrimePi) | Function::Binary(Binary::Pow) => 60,
            _ => 150,
        }
    }

    pub(crate) fn lists(&self) -> bool {
        matches!(
            self,
            Function::Divisors { .. }
                | Function::Powers
                | Function::Members(_)
                | Function::Prefix(_)
                | Function::Gcds
        )
    }

    /// `None` for an error, an overflow or a long job. The arguments may be anything.
    #[inline]
    pub(crate) fn apply(
        &self,
        arguments: &[i64],
        data: &[i64],
        slots: &mut [i64],
        list: &mut Buffer,
        meter: &Meter,
    ) -> Option<i64> {
        let numbers = || arguments.iter().map(|&number| number.into()).collect::<SmallVec<[Int; 4]>>();
        if let (Function::Prefix(set), &[limit]) = (self, arguments) {
            return prefix(set, limit, list, meter);
        }
        if self.lists() {
            list.words.clear();
        }
        match (self, arguments) {
            (&Function::Unary(op), &[a]) => {
                let exactly = || meter.within(SHORT_JOB, |meter| unary(op, &a.into(), meter));
                let slowly = || match op {
                    Unary::PrimePi | Unary::BigOmega | Unary::LeastPrime => {
                        list.sieve.get_or_insert_default().apply(op, &a.into(), meter, exactly)
                    }
                    _ => exactly(),
                };
                return unary_word(op, a).or_else(|| { slowly }().ok()?.to_i64());
            }
            (&Function::Binary(op), &[a, b]) => return binary_word(op, a, b),
            (Function::Value(expr), _) => {
                let value = meter.within(SHORT_JOB, |meter| Scope::new(&numbers(), &[], meter).value(expr));
                return value.ok()?.to_i64();
            }
            (Function::Rank, &[start, end, limit]) => {
                return Some(data.get(start as usize..end as usize)?.partition_point(|&x| x <= limit) as i64);
            }
            (&Function::Sort { is_set }, &[start, end]) => {
                return Some(
                    start + sort(slots.get_mut(start as usize..end as usize)?, is_set, meter)? as i64,
                );
            }
            (&Function::Divisors { is_sorted }, &[whole, limit]) => {
                divisors(whole, limit, list, meter)?;
                if is_sorted {
                    list.words.sort_unstable();
                }
            }
            (Function::Powers, &[base, limit]) => {
                let powers =
                    std::iter::successors(Some(1i64), |power| power.checked_mul(base).filter(|_| base > 1));
                powers.take_while(|&power| power <= limit).try_for_each(|power| list.push(power, meter))?;
            }
            (Function::Members(set), _) => members(set, &numbers(), list, meter)?,
            (Function::Gcds, &[fixed, first, count]) => gcds(fixed, first, count, list, meter)?,
            _ => return None,
        }
        meter.tick(list.words.len() as u64 / 2).ok().map(|()| list.words.len() as i64)
    }
}

/// Gives how many are left.
fn sort(items: &mut [i64], is_set: bool, meter: &Meter) -> Option<usize> {
    meter.tick(items.len() as u64 * u64::from(items.len().max(1).ilog2())).ok()?;
    items.sort_unstable();
    if !is_set {
        return Some(items.len());
    }
    let mut len = items.len().min(1);
    for index in 1..items.len() {
        items[len] = items[index];
        len += usize::from(items[len] != items[len - 1]);
    }
    Some(len)
}

/// Visits the prime factors of a positive number, the equal ones together.
fn factors(mut rest: i64, meter: &Meter, mut visit: impl FnMut(i64) -> Option<()>) -> Option<()> {
    while rest > 1
        && let Some(prime) = unary_word(Unary::LeastPrime, rest)
    {
        meter.tick(10).ok()?;
        visit(prime)?;
        rest /= prime;
    }
    if rest > 1 {
        let large = meter.within(SHORT_JOB, |meter| primes::factor(&rest.into(), meter)).ok()?;
        large.iter().try_for_each(|prime| visit(prime.to_i64()?))?;
    }
    Some(())
}

/// In any order.
fn divisors(whole: i64, limit: i64, list: &mut Buffer, meter: &Meter) -> Option<()> {
    if limit < 1 {
        return Some(());
    }
    list.push(1, meter)?;
    // A repeat of the `last` prime extends only the divisors that it made, `from` there on.
    let (mut last, mut from) = (0, 0);
    factors(whole, meter, |prime| {
        let (start, end) = (if prime == last { from } else { 0 }, list.words.len());
        list.reserve(2 * end, meter)?;
        for index in start..end {
            let divisor = list.words[index] * prime;
            list.words.extend((divisor <= limit).then_some(divisor));
        }
        (last, from) = (prime, end);
        Some(())
    })
}

/// By a sieve, with each prime power of `fixed`.
fn gcds(fixed: i64, first: i64, count: i64, list: &mut Buffer, meter: &Meter) -> Option<()> {
    let count = usize::try_from(count.max(0)).ok()?;
    list.reserve(count, meter)?;
    if fixed == 0 {
        list.words.extend((0..count as i64).map(|place| first.wrapping_add(place).wrapping_abs()));
        return Some(());
    }
    list.words.resize(count, 1);
    let (mut last, mut power) = (0, 1);
    factors(fixed.checked_abs()?, meter, |prime| {
        (last, power) = (prime, if prime == last { power * prime } else { prime });
        let start = usize::try_from(first.checked_neg()?.rem_euclid(power)).unwrap_or(usize::MAX);
        let step = usize::try_from(power).unwrap_or(usize::MAX);
        list.words.iter_mut().skip(start).step_by(step).for_each(|gcd| *gcd *= prime);
        Some(())
    })
}

/// A list that does not reach the limit is made again, twice as far.
fn prefix(set: &Set, limit: i64, list: &mut Buffer, meter: &Meter) -> Option<i64> {
    if list.words.last().is_none_or(|&last| last < limit) {
        list.words.clear();
        let mut visit = |member: Int| {
            let member = word(&member).filter(|&member| list.push(member, meter).is_some());
            Ok(if member.is_some_and(|member| member / 2 <= limit) { GO_ON } else { STOP })
        };
        let _ = Scope::new(&[], &[], meter).members(set).ok()?.each(None, meter, &mut visit).ok()?;
    }
    list.words
        .last()
        .filter(|&&last| last >= limit)
        .map(|_| list.words.partition_point(|&x| x <= limit) as i64)
}

/// The turns of a loop over a set, up to the last of `numbers` unless that is [`LIMIT`].
fn members(set: &Set, numbers: &[Int], list: &mut Buffer, meter: &Meter) -> Option<()> {
    let limit = numbers.last().filter(|&limit| *limit != LIMIT);
    let walk = meter.within(SHORT_JOB, |meter| {
        let scope = Scope::new(numbers, &[], meter);
        let mut visit = |member: Option<&Int>| {
            Ok(member.and_then(word).and_then(|member| list.push(member, meter)).map_or(STOP, |()| GO_ON))
        };
        match set {
            Set::Of(entries) if limit.is_none() => {
                scope.each(entries, &mut |entry| visit(entry.as_integer()))
            }
            _ => scope.members(set)?.each(limit, meter, &mut |member| visit(Some(&member))),
        }
    });
    walk.ok()?.continue_value()
}
