//! Primality, factoring and counting primes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use num_integer::Integer;
use smallvec::SmallVec;

use crate::{Int, Lease, Meter, Result, Unary, attempt};

/// Tables ask about small numbers again and again, so those are sieved. Each of the sieves is
/// a quarter of the next, and is made when it is first needed.
const SIEVED: u64 = 1 << 22;
const SIEVES: usize = 4;
/// One test of primality takes as long as sieving this many numbers, so a few scattered tests make no sieve.
const SIEVED_PER_TEST: u64 = 64;

/// Dividing by the primes up to this settles nine numbers in ten, for less than any other test.
const TRIAL_DIVISORS: u64 = 200;

/// It is kept small, since those of the first sizes outlast every budget.
struct Sieve {
    /// For each odd composite number, the place of its least factor among the primes, or 255 if that is later. Else 0.
    least: Vec<u8>,
    primes: Vec<u32>,
}

impl Sieve {
    /// `limit` is even.
    fn below(limit: u64) -> Sieve {
        let (mut least, mut primes) = (vec![0u8; limit as usize / 2], vec![2]);
        for n in (3..limit as usize).step_by(2) {
            if least[n / 2] == 0 {
                let place = u8::try_from(primes.len()).unwrap_or(u8::MAX);
                primes.push(n as u32);
                let multiples = least.iter_mut().skip(n.saturating_mul(n) / 2).step_by(n);
                multiples.filter(|least| **least == 0).for_each(|least| *least = place);
            }
        }
        primes.shrink_to_fit();
        Sieve { least, primes }
    }

    fn is_prime(&self, n: u64) -> bool {
        n == 2 || n > 2 && n % 2 == 1 && self.least[n as usize / 2] == 0
    }

    fn factors(&self, n: u64) -> SmallVec<[u32; 22]> {
        let twos = n.trailing_zeros();
        let (mut factors, mut n) = (SmallVec::from_elem(2, twos as usize), (n >> twos) as u32);
        while n > 1 {
            let prime = match self.least[n as usize / 2] {
                0 => n,
                u8::MAX => *self.primes[u8::MAX.into()..].iter().find(|&prime| n % prime == 0).unwrap_or(&n),
                place => self.primes[usize::from(place)],
            };
            factors.push(prime);
            n /= prime;
        }
        factors
    }

    /// The least of the shared sieves that covers `n`. It is made if `is_due`, given its limit and how often it was wanted.
    fn shared(n: u64, is_due: impl FnOnce(u64, u64) -> bool) -> Option<&'static Sieve> {
        static MADE: [(OnceLock<Sieve>, AtomicU64); SIEVES] =
            [const { (OnceLock::new(), AtomicU64::new(0)) }; SIEVES];
        let limits = (0..SIEVES).rev().map(|size| SIEVED >> (2 * size));
        let ((sieve, wanted), limit) = MADE.iter().zip(limits).find(|&(_, limit)| n < limit)?;
        sieve.get().or_else(|| {
            is_due(limit, wanted.fetch_add(1, Relaxed)).then(|| sieve.get_or_init(|| Sieve::below(limit)))
        })
    }

    fn covering(n: u64) -> Option<&'static Sieve> {
        Sieve::shared(n, |_, _| true)
    }
}

/// A sieve for a law that is asked about many larger numbers. It is made once they have taken as much work as it does.
#[derive(Default)]
pub struct GrowingSieve {
    sieve: Option<(Sieve, Lease)>,
    /// The work on numbers that a sieve could have covered, and the largest of those.
    spent: u64,
    largest: u64,
}

impl GrowingSieve {
    /// A larger sieve would take over 64 MB.
    const LIMIT: u64 = 1 << 26;
    /// The work and the bytes of each number in a sieve.
    const WORK: u64 = 4;
    const BYTES: u64 = 1;

    /// `prime_pi`, `big_omega` or `least_prime`, which `otherwise` works out without a sieve.
    pub fn apply(
        &mut self,
        op: Unary,
        n: &Int,
        meter: &Meter,
        otherwise: impl FnOnce() -> Result<Int>,
    ) -> Result<Int> {
        let Some(n) = n.to_u64().filter(|n| (SIEVED..Self::LIMIT).contains(n)) else { return otherwise() };
        if let Some((sieve, _)) = self.sieve.as_ref().filter(|sieve| n / 2 < sieve.0.least.len() as u64) {
            return Ok(match op {
                Unary::PrimePi => sieve.primes.partition_point(|&prime| u64::from(prime) <= n).into(),
                Unary::BigOmega => sieve.factors(n).len().into(),
                _ => sieve.factors(n)[0].into(),
            });
        }
        let (before, value) = (meter.spent(), otherwise());
        (self.spent, self.largest) = (self.spent + meter.spent() - before, self.largest.max(n));
        let limit = (self.largest + self.largest / 8).next_multiple_of(2).min(Self::LIMIT);
        if self.spent > Self::WORK * limit
            && let Some(lease) = attempt(meter.lease(Self::BYTES * limit))?
        {
            (self.sieve, self.spent) = (Some((Sieve::below(limit), lease)), 0);
        }
        value
    }
}

pub fn is_prime_word(n: u64) -> bool {
    let sieve = Sieve::shared(n, |limit, tests| tests * SIEVED_PER_TEST >= limit);
    sieve.map_or_else(|| machine_prime::is_prime(n), |sieve| sieve.is_prime(n))
}

/// Exact below 2^64. Above, it is the Baillie–PSW test, which no known composite passes.
pub fn is_prime(n: &Int, meter: &Meter) -> Result<bool> {
    if let Some(word) = n.to_u64() {
        return meter.tick(2 * n.bits()).map(|()| is_prime_word(word));
    }
    meter.tick(TRIAL_DIVISORS * n.bits() / 16)?;
    Ok(!n.is_negative() && small_factor(n).is_none() && baillie_psw(n.big().magnitude(), meter)?)
}

/// The strong test to base 2 and the extra strong Lucas test, for an odd `n` > 3 with no small factor.
/// Libraries have them, but cannot be stopped by the budget.
fn baillie_psw(n: &BigUint, meter: &Meter) -> Result<bool> {
    let step = || meter.tick(200 + (n.bits() / 32).pow(2));
    let odd_part = |even: BigUint| {
        let twos = even.trailing_zeros().unwrap_or(0);
        (even >> twos, twos)
    };
    let ((odd, twos), mut x, last) = (odd_part(n - 1u8), BigUint::from(1u8), n - 1u8);
    for bit in (0..odd.bits()).rev() {
        step()?;
        x = ((&x * &x) << u8::from(odd.bit(bit))) % n;
    }
    let mut passes = x.bits() == 1 || x == last;
    for _ in 1..twos {
        step()?;
        x = &x * &x % n;
        passes |= x == last;
    }
    // A square has no P whose discriminant P² - 4 is a non-residue.
    if !passes || n.sqrt().pow(2) == *n {
        return Ok(false);
    }
    let p = (3u64..).find(|p| jacobi(p * p - 4, n) == -1).unwrap_or(3);
    // V(2k) = V(k)² - 2 and V(2k + 1) = V(k) V(k + 1) - P.
    let next = |a: &BigUint, b: &BigUint, less: u64| step().map(|()| (a * b + n * less - less) % n);
    let ((odd, twos), mut v, mut w) = (odd_part(n + 1u8), BigUint::from(2u8), BigUint::from(p));
    for bit in (0..odd.bits()).rev() {
        let middle = next(&v, &w, p)?;
        (v, w) = if odd.bit(bit) { (middle, next(&w, &w, 2)?) } else { (next(&v, &v, 2)?, middle) };
    }
    // U(k) is 0 exactly when P V(k) = 2 V(k + 1).
    let mut passes = (v == 2u8.into() || v == n - 2u8) && &v * p % n == w * 2u8 % n;
    for _ in 1..twos {
        passes |= v.bits() == 0;
        v = next(&v, &v, 2)?;
    }
    Ok(passes)
}

/// The Jacobi symbol (a / n), for an odd `n`.
fn jacobi(a: u64, n: &BigUint) -> i8 {
    // It depends only on n modulo 4a.
    let (mut a, mut n, mut sign) = (a, n.mod_floor(&(4 * a).into()).iter_u64_digits().sum::<u64>(), 1);
    while a != 0 {
        let (twos, odd) = (a.trailing_zeros(), a >> a.trailing_zeros());
        if (twos % 2 == 1 && matches!(n % 8, 3 | 5)) != (odd % 4 == 3 && n % 4 == 3) {
            sign = -sign;
        }
        (a, n) = (n % odd, odd);
    }
    if n == 1 { sign } else { 0 }
}

fn small_factor(n: &Int) -> Option<Int> {
    sieved(TRIAL_DIVISORS).0.iter().map(|&prime| Int::from(prime)).find(|prime| n.mod_floor(prime).is_zero())
}

/// The prime factors of a small `n` ≥ 1, ascending and with repeats.
pub(super) fn factor_small(n: u64) -> Option<SmallVec<[u32; 22]>> {
    Some(Sieve::covering(n).filter(|_| n >= 1)?.factors(n))
}

/// The prime factors of `n` ≥ 1, ascending and with repeats.
pub fn factor(n: &Int, meter: &Meter) -> Result<Vec<Int>> {
    let (mut factors, mut pending) = (Vec::new(), vec![n.clone()]);
    while let Some(n) = pending.pop() {
        if let Some(small) = n.to_u64().and_then(factor_small) {
            factors.extend(small.into_iter().map(Int::from));
        } else if is_prime(&n, meter)? {
            factors.push(n);
        } else {
            meter.tick(500)?;
            let divisor = small_factor(&n).map_or_else(|| rho(&n, meter), Ok)?;
            pending.extend([n.div_floor(&divisor), divisor]);
        }
    }
    factors.sort_unstable();
    Ok(factors)
}

/// The least prime factor of `n` ≥ 2.
pub(super) fn least_factor(n: &Int, meter: &Meter) -> Result<Int> {
    small_factor(n).map_or_else(|| Ok(factor(n, meter)?.swap_remove(0)), Ok)
}

/// A proper divisor of a composite, by Pollard's rho.
fn rho(n: &Int, meter: &Meter) -> Result<Int> {
    let times = |a: &Int, b: &Int| match (a.to_u64(), b.to_u64(), n.to_u64()) {
        (Some(a), Some(b), Some(n)) => Int::from((u128::from(a) * u128::from(b) % u128::from(n)) as u64),
        _ => (a * b).mod_floor(n),
    };
    let mut shift = 0;
    loop {
        shift += 1;
        let step = |x: &Int| times(x, x) + shift;
        let (mut slow, mut fast, mut divisor) = (Int::small(2), Int::small(2), Int::ONE);
        while divisor == 1 {
            meter.tick(if n.bits() < 64 { 1000 } else { 10_000 + (n.bits() / 4).pow(2) })?;
            let mut product = Int::ONE;
            for _ in 0..16 {
                (slow, fast) = (step(&slow), step(&step(&fast)));
                let next = times(&product, &(&slow - &fast).abs());
                product = if next.is_zero() { product } else { next };
            }
            divisor = Some(product.gcd(n)).filter(|gcd| *gcd != 1 || slow != fast).unwrap_or(n.clone());
        }
        if divisor != *n {
            return Ok(divisor);
        }
    }
}

/// The divisors of `n` ≥ 1, ascending.
pub fn divisors(n: &Int, meter: &Meter) -> Result<Vec<Int>> {
    let (mut divisors, mut lease) = (vec![Int::ONE], meter.lease(0)?);
    for powers in factor(n, meter)?.chunk_by(|a, b| a == b) {
        let (known, total) = (divisors.len(), divisors.len() * (powers.len() + 1));
        meter.tick(20 * total as u64)?;
        lease.resize(total as u64 * (64 + n.bits() / 8))?;
        for index in 0..total - known {
            divisors.push(&divisors[index] * &powers[0]);
        }
    }
    divisors.sort_unstable();
    Ok(divisors)
}

/// The sieved primes up to `limit`, and the first number that they say nothing about.
pub(super) fn sieved(limit: u64) -> (&'static [u32], u64) {
    let limit = limit.min(SIEVED - 1);
    let primes = Sieve::covering(limit).map_or(&[][..], |sieve| &sieve.primes);
    (&primes[..primes.partition_point(|&prime| u64::from(prime) <= limit)], limit + 1)
}

pub(super) fn count_small(n: u64) -> Option<i64> {
    (n < SIEVED).then(|| sieved(n).0.len() as i64)
}

/// The number of primes up to `n` ≥ 2, by sieving only the counts at the values n / k.
pub(super) fn count(n: &Int, meter: &Meter) -> Result<Int> {
    let _lease = meter.lease((n.to_f64().sqrt() * 16.0) as u64)?;
    let n = n.to_u64().ok_or_else(|| crate::Error::no_answer("primes are not counted beyond 2^64"))?;
    let root = n.isqrt();
    // Paid at once, so that a step with a small allowance gives up before the work and not in it.
    meter.tick(2 * root * root.isqrt())?;
    let mut small: Vec<u64> = (0..=root).map(|v| v.saturating_sub(1)).collect();
    let mut large: Vec<u64> = (0..=root).map(|k| n / k.max(1) - 1).collect();
    for p in (2..=root).filter(|&p| is_prime_word(p)) {
        let (below, reach) = (small[p as usize - 1], root.min(n / (p * p)));
        for k in 1..=reach {
            // The work is paid for, but the clock still runs.
            if k % (1 << 16) == 1 {
                meter.check()?;
            }
            let inner = if k * p <= root { large[(k * p) as usize] } else { small[(n / (k * p)) as usize] };
            large[k as usize] -= inner - below;
        }
        for v in (p * p..=root).rev() {
            small[v as usize] -= small[(v / p) as usize] - below;
        }
    }
    Ok(large[1].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_factors_products_of_primes_on_both_sides_of_its_last_place() {
        let primes = &sieved(2047).0;
        for pair in primes.windows(2) {
            for factors in [[pair[0], pair[0]], [pair[0], pair[1]], [2, pair[1]]] {
                assert_eq!(factor_small(u64::from(factors[0] * factors[1])).unwrap()[..], factors);
            }
        }
        assert!((0..70_000).all(|n| machine_prime::is_prime(n) == Sieve::covering(n).unwrap().is_prime(n)));
        assert!((0..70_000).all(|n| is_prime_word(n) == machine_prime::is_prime(n)));
    }
    use crate::Budget;

    #[test]
    fn counting_agrees_with_the_sieve_and_with_published_figures() {
        let meter = Budget::new().start();
        for n in (2..300).chain([65_535, 65_537, 1_000_000]) {
            assert_eq!(count(&Int::from(n), &meter).unwrap(), count_small(n).unwrap(), "{n}");
        }
        // OEIS A006880
        assert_eq!(count(&Int::from(1_000_000_000), &meter).unwrap(), 50_847_534);
    }

    #[test]
    fn the_test_for_large_numbers_agrees_with_the_exact_one() {
        let meter = Budget::new().start();
        // Strong pseudoprimes to base 2 (OEIS A001262, A014233), and extra strong Lucas pseudoprimes (A217719).
        let liars =
            [2047, 3277, 1_194_649, 3_215_031_751, 3_825_123_056_546_413_051, 989, 3239, 5777, 10_877];
        for n in (201..20_000).chain((1 << 61) - 2000..1 << 61).chain(liars).filter(|n: &u64| n % 2 == 1) {
            assert_eq!(baillie_psw(&n.into(), &meter).unwrap(), is_prime_word(n), "{n}");
        }
        // Every composite Mersenne number of prime exponent passes the test to base 2.
        let mersenne = (64..530).filter(|&e| is_prime(&(Int::small(2).pow(e) - 1), &meter).unwrap());
        assert_eq!(mersenne.collect::<Vec<_>>(), [89, 107, 127, 521]);
    }

    #[test]
    fn a_sieve_that_grows_changes_no_value() {
        let (meter, mut rng, mut sieve) =
            (Budget::new().start(), fastrand::Rng::with_seed(2), GrowingSieve::default());
        for (round, op) in
            [Unary::PrimePi, Unary::BigOmega, Unary::LeastPrime].into_iter().cycle().take(3000).enumerate()
        {
            let n = Int::from(rng.u64(SIEVED - 9..SIEVED + 999 * round as u64));
            let plain = || crate::eval::unary(op, &n, &meter);
            assert_eq!(sieve.apply(op, &n, &meter, plain).unwrap(), plain().unwrap(), "{op:?} of {n}");
        }
        assert!(sieve.sieve.is_some());
    }

    #[test]
    fn a_long_test_stops_with_the_budget() {
        let (n, meter) = (Int::small(2).pow(4423) - 1, Budget::new().timeout(Default::default()).start());
        assert_eq!(
            baillie_psw(n.big().magnitude(), &meter).unwrap_err().kind(),
            crate::error::ErrorKind::Timeout
        );
        assert!(meter.spent() < crate::budget::MILLISECOND);
    }

    #[test]
    fn factors_are_prime_and_multiply_back() {
        let (meter, mut rng) = (Budget::new().start(), fastrand::Rng::with_seed(1));
        let products =
            (0..200).map(|round| (0..=round % 5).fold(Int::ONE, |n, _| n * Int::from(rng.u32(1..1 << 21))));
        let powers = [(211, 3), (2053, 2), (65_537, 3), (1_000_000_007, 2)]
            .map(|(prime, times)| Int::small(prime).pow(times));
        for n in products.chain(powers).chain([Int::from(u64::MAX)]) {
            let factors = factor(&n, &meter).unwrap();
            assert_eq!(factors.iter().fold(Int::ONE, |product, p| product * p), n);
            let has_divisor = |p: u64| (2..=p.isqrt()).any(|d| p.is_multiple_of(d));
            assert!(!factors.iter().any(|p| has_divisor(p.to_u64().unwrap())), "{n}");
        }
    }
}
