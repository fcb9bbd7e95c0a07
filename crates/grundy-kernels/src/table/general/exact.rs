//! What has no vector form, and is done lane by lane.

use super::lanes::{Lane, Numbers};
use super::operand::Operand;
use super::room::Room;
use grundy_core::eval::{binary_word, primes, unary, unary_word};
use grundy_core::{Binary, Expr, Int, MILLISECOND, Meter, Scope, Unary};

/// Longer jobs are left to the definition, which also reports their errors.
const SHORT_JOB: u64 = 10 * MILLISECOND;

/// Stands for a result that is not kept, as none is that needs more than 32 bits.
const UNKNOWN: i32 = i32::MIN;

pub(super) enum Function {
    Unary(Unary),
    Binary(Binary),
    /// Its arguments stand as the numbers of a position.
    Expr(Expr),
}

pub(super) struct Call {
    pub(super) function: Function,
    pub(super) arguments: Vec<Operand>,
    /// A result outside this range counts as a failure.
    pub(super) range: (i64, i64),
    /// If one argument alone varies, its place, and for how many of its values results are kept.
    pub(super) kept: Option<(usize, usize)>,
    pub(super) results: Vec<i32>,
}

impl Call {
    /// The result in one lane, given a way to read the operands there.
    #[inline]
    pub(super) fn at(&mut self, read: impl Fn(Operand) -> i64, meter: &Meter) -> Option<i64> {
        let key = self.kept.map_or(usize::MAX, |(place, _)| read(self.arguments[place]) as usize);
        if let Some(&result) = self.results.get(key).filter(|&&result| result != UNKNOWN) {
            return Some(result.into());
        }
        meter.tick(6).ok()?;
        let exactly =
            |task: &dyn Fn(&Meter) -> grundy_core::Result<Int>| meter.within(SHORT_JOB, task).ok()?.to_i64();
        let result = match &self.function {
            Function::Unary(op) => {
                let a = read(self.arguments[0]);
                unary_word(*op, a).or_else(|| exactly(&|meter| unary(*op, &a.into(), meter)))
            }
            Function::Binary(op) => binary_word(*op, read(self.arguments[0]), read(self.arguments[1])),
            Function::Expr(expr) => {
                let numbers: smallvec::SmallVec<[Int; 4]> =
                    self.arguments.iter().map(|&argument| read(argument).into()).collect();
                exactly(&|meter| Scope::new(&numbers, &[], meter).value(expr))
            }
        }
        .filter(|result| (self.range.0..=self.range.1).contains(result))?;
        if self.kept.is_some_and(|(_, count)| key < count) {
            self.results.resize(self.results.len().max(key + 1), UNKNOWN);
            self.results[key] = result.try_into().unwrap_or(UNKNOWN);
        }
        Some(result)
    }

    /// Fills `to` from the kept results, and says whether every live lane had one.
    #[inline(always)]
    pub(super) fn recall<T: Lane>(&self, to: &mut [T], keys: Numbers<T>, mask: Numbers<T>) -> bool {
        keys.pick(to, &self.results, UNKNOWN);
        let (unknown, zero) = (T::narrow(UNKNOWN.into()), T::default());
        match mask {
            Numbers::Each(mask) => {
                to.iter().zip(mask).fold(true, |all, (&to, &live)| all & ((to != unknown) | (live == zero)))
            }
            Numbers::Line { .. } => to.iter().fold(true, |all, &to| all & (to != unknown)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Listed {
    Divisors,
    Powers,
}

/// A set that differs from lane to lane, and is neither a range nor a few expressions.
pub(super) struct Listing {
    pub(super) set: Listed,
    pub(super) argument: Operand,
    pub(super) limit: Operand,
    /// The members for all the lanes, each lane's in any order.
    pub(super) members: Vec<i64>,
    pub(super) starts: Vec<usize>,
    pub(super) room: Room,
}

impl Listing {
    /// Lists the members up to `limit` for the next lane, and counts them.
    pub(super) fn list(&mut self, argument: i64, limit: i64, meter: &Meter) -> Option<usize> {
        let start = self.members.len();
        self.room.fits(8 * start, meter).then_some(())?;
        match self.set {
            _ if limit < 1 || argument < 1 => {}
            Listed::Powers => {
                let next = |power: &i64| power.checked_mul(argument).filter(|&p| p <= limit && argument > 1);
                self.members.extend(std::iter::successors(Some(1), next));
            }
            Listed::Divisors => {
                self.members.push(1);
                let (mut rest, mut last, mut from) = (argument, 0, start);
                // A repeat of the `last` prime extends only the divisors that it made, `from` there on.
                let mut multiply = |prime: i64| {
                    let end = self.members.len();
                    for index in if prime == last { from } else { start }..end {
                        let divisor = self.members[index] * prime;
                        if divisor <= limit {
                            self.members.push(divisor);
                        }
                    }
                    (last, from) = (prime, end);
                };
                while rest > 1
                    && let Some(prime) = unary_word(Unary::LeastPrime, rest)
                {
                    multiply(prime);
                    rest /= prime;
                }
                if rest > 1 {
                    for prime in meter.within(SHORT_JOB, |meter| primes::factor(&rest.into(), meter)).ok()? {
                        multiply(prime.to_i64()?);
                    }
                }
            }
        }
        let count = self.members.len() - start;
        meter.tick(30 + 2 * count as u64).ok().map(|()| count)
    }
}
