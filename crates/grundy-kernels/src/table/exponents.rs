//! Games on divisors: one value for each multiset of exponents, and a sieve that finds each heap's.

use rustc_hash::FxHashMap;

use super::{Job, Kernel, Naive, Offer, Values, options_near};
use crate::shape::sees_only_exponents;
use grundy_core::eval::primes::is_prime_word;
use grundy_core::{Meter, Result};

/// The heaps that are sieved together, whose rests and signatures fit the cache.
const BLOCK: usize = 1 << 14;
/// The work for a heap, most of it divisions.
const PER_HEAP: u64 = 20;

struct Exponents {
    naive: Naive,
    /// By signature: the product of the e-th prime for each exponent e. It is at most the heap itself, so it fits.
    known: FxHashMap<usize, u32>,
    primes: Vec<usize>,
    /// The work of one heap by the definition, in a small table.
    work: f64,
}

pub(super) fn offer(Job { rules, grid, meter, .. }: &Job) -> Offer {
    if !sees_only_exponents(rules) {
        return Ok(None);
    }
    let (naive, work) = (
        Naive::new(&(*rules).clone().into(), grid, meter)?.quick(),
        45.0 * options_near(rules, grid, 1000.0, meter),
    );
    let kernel = Exponents { naive, known: FxHashMap::default(), primes: vec![2], work };
    Ok(Some((
        Box::new(kernel),
        "exponent kernel",
        "the rules see only the exponents of a heap's primes".to_owned(),
    )))
}

impl Exponents {
    fn signatures(&mut self, heaps: std::ops::Range<usize>) -> Vec<usize> {
        while let Some(&last) = self
            .primes
            .last()
            .filter(|&&last| last <= heaps.end / last || self.primes.len() < usize::BITS as usize)
        {
            self.primes.extend((last + 1..).find(|&next| is_prime_word(next as u64)));
        }
        let mut cells = Vec::from_iter(heaps.clone().map(|_| (1, 1)));
        for &prime in self.primes.iter().take_while(|&&prime| prime <= heaps.end / prime) {
            let powers = std::iter::successors(Some(prime), |power| {
                power.checked_mul(prime).filter(|&power| power < heaps.end)
            });
            for (exponent, power) in powers.enumerate() {
                let (before, now) =
                    (exponent.checked_sub(1).map(|less| self.primes[less]), self.primes[exponent]);
                for (found, signature) in
                    cells.iter_mut().skip(heaps.start.next_multiple_of(power) - heaps.start).step_by(power)
                {
                    (*found, *signature) =
                        (*found * prime, before.map_or(*signature, |before| *signature / before) * now);
                }
            }
        }
        // What is left of a heap is one large prime.
        cells
            .into_iter()
            .zip(heaps)
            .map(|((found, signature), heap)| if found < heap { 2 * signature } else { signature })
            .collect()
    }
}

impl Kernel for Exponents {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        let mut reported = meter.spent();
        self.naive.extend(values, len.min(1), meter)?;
        while values.len() < len {
            let heaps = values.len()..len.min(values.len() + BLOCK);
            meter.tick(PER_HEAP * (heaps.len() + heaps.end.isqrt() / 8) as u64)?;
            for signature in self.signatures(heaps) {
                let value =
                    self.known.get(&signature).copied().map_or_else(|| self.naive.next(values, meter), Ok)?;
                self.known.entry(signature).or_insert(value);
                values.push(value)?;
            }
            values.report(len, &mut reported, meter);
        }
        Ok(())
    }

    fn recovers(&self) -> bool {
        true
    }

    /// There are about as many signatures as the cube root of the last heap, twice.
    fn cost(&self, len: f64, _: &Meter) -> f64 {
        len * PER_HEAP as f64 + 2.0 * len.cbrt() * self.work
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Dense, Grid};
    use super::*;
    use crate::testing::{meter, rules};

    #[test]
    fn rules_that_see_only_exponents_have_the_values_of_the_definition() {
        let loops = [
            "d in divisors(n)",
            "d in divisors(n) except {1}",
            "d in 2..n if n % d == 0",
            "d in 1..n-1 if n % d == 0",
            "d in 1..n/3 if n % d == 0",
        ];
        let guards = [
            "d > 1",
            "is_prime(d)",
            "d in squares",
            "gcd(d, n / d) == 1",
            "n % (d * d) == 0",
            "big_omega(d) % 3 != 2",
            "d >= 2",
            "n / d != d",
            "d % 3 != 0",
            "d * d <= n",
            "d > 2",
            "d <= 4",
            "n % 2 == 0",
            "n / 2 != d",
            "d in triangulars",
        ];
        let parts = [
            "n / d",
            "[d, n / d]",
            "[n / d] * big_omega(d)",
            "gcd(d * d, n / d)",
            "[e for e in divisors(d)]",
            "[d] * d",
            "n - d",
            "d / 2",
        ];
        let (mut rng, meter, mut recognised) = (fastrand::Rng::with_seed(1), meter(), 0);
        for round in 0..300 {
            let [each, guard, part] = [&loops[..], &guards, &parts].map(|forms| *rng.choice(forms).unwrap());
            let rules = rules(&format!(
                "require n >= {}; n -> {part} for {each} if 1 < d < n and {guard}",
                rng.u8(1..4)
            ));
            if !sees_only_exponents(&rules) {
                continue;
            }
            recognised += 1;
            let len = if round % 20 == 0 && each.contains("divisors") { 2 * BLOCK + 50 } else { 800 };
            let (mut table, mut plain) = (
                Dense::new(&rules, Grid::default(), &meter).unwrap(),
                Naive::new(&rules, &Grid::default(), &meter).unwrap(),
            );
            let mut expected = Dense::new(&rules, Grid::default(), &meter).unwrap().values;
            plain.extend(&mut expected, len, &meter).unwrap();
            [3, len / 2, len].into_iter().for_each(|len| table.extend(len, &meter).unwrap());
            assert!(
                table.method.contains("exponent") && table.values.iter().eq(expected.iter()),
                "{}",
                rules.text
            );
        }
        assert!(recognised > 40, "{recognised}");
    }
}
