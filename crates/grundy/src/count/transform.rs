//! Independent choices, combined by xor. The Walsh–Hadamard transform turns that into a product at each place.

use super::tally::{Census, Tally};
use grundy_core::lang::MAX_DIGITS;
use grundy_core::{Error, Int, Lease, Meter, Result, Setting};

/// A transform of more places than 2 to this takes seconds and hundreds of megabytes.
const MAX_BITS: usize = 22;

/// It is no answer if a transform cannot take so many different values, or independent ones.
pub(super) fn need_room(bits: usize) -> Result<()> {
    let why = || Error::no_answer(format!("the parts' values span more than {MAX_BITS} bits"));
    if bits > MAX_BITS { Err(why()) } else { Ok(()) }
}

/// The values that occur, as a vector space over xor. Each vector of the basis has a top bit that no later one has.
pub(super) struct Basis(Vec<Int>);

impl Basis {
    pub(super) fn of<'v>(values: impl Iterator<Item = &'v Int>, meter: &Meter) -> Result<Basis> {
        let mut basis = Basis(Vec::new());
        for value in values {
            meter.tick(20 + 5 * basis.0.len() as u64)?;
            let (_, rest) = basis.place(value);
            basis.0.extend((!rest.is_zero()).then_some(rest));
            need_room(basis.0.len())?;
        }
        Ok(basis)
    }

    /// The coordinates of as much of `value` as it spans, and the rest.
    fn place(&self, value: &Int) -> (usize, Int) {
        self.0.iter().enumerate().fold((0, value.clone()), |(place, rest), (bit, vector)| {
            match &rest ^ vector {
                less if less < rest => (place | 1 << bit, less),
                _ => (place, rest),
            }
        })
    }
}

/// The transform of a census, and last, all its members. Sums and products of families are those of each entry.
pub(super) struct Spectrum(Vec<Tally>, Lease);

impl Spectrum {
    pub(super) fn new(census: &Census, basis: &Basis, meter: &Meter) -> Result<Spectrum> {
        let (len, bits) = (1usize << basis.0.len(), census.all.count.bits() + census.all.sum.bits());
        let lease = meter.lease((size_of::<Tally>() as u64 + bits / 4) * len as u64)?;
        let mut entries = vec![Tally::default(); len];
        census.by_value.iter().for_each(|(value, tally)| entries[basis.place(value).0] = tally.clone());
        for half in (0..basis.0.len()).map(|bit| 1 << bit) {
            meter.tick(len as u64 * (6 + bits / 2))?;
            for block in entries.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (a.plus(b), a.minus(b)));
            }
        }
        entries.reserve_exact(1);
        entries.push(census.all.clone());
        Ok(Spectrum(entries, lease))
    }

    /// From the entries of a transform, of which the first is that of place 0.
    pub(super) fn of_entries(
        entries: impl Iterator<Item = Tally>,
        all: Tally,
        meter: &Meter,
    ) -> Result<Spectrum> {
        let bytes = size_of::<Tally>() as u64 + (all.count.bits() + all.sum.bits()) / 4;
        let lease = meter.lease(bytes * entries.size_hint().0 as u64)?;
        Ok(Spectrum(entries.chain([all]).collect(), lease))
    }

    pub(super) fn join(
        mut self,
        other: &Spectrum,
        by: fn(&Tally, &Tally) -> Tally,
        meter: &Meter,
    ) -> Result<Spectrum> {
        let bits: u64 = [&self, other]
            .iter()
            .flat_map(|own| own.0.last())
            .map(|all| all.count.bits() + all.sum.bits())
            .sum();
        meter.tick(self.0.len() as u64 * (30 + bits))?;
        self.1.resize((size_of::<Tally>() as u64 + bits / 4) * self.0.len() as u64)?;
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = by(own, other));
        Ok(self)
    }

    /// The sets of `size` members, or if they `may_repeat`, the multisets. This is Newton's identity for the cycle index:
    /// j copies of one member have its value if j is odd, and otherwise 0.
    pub(super) fn chosen(mut self, size: usize, may_repeat: bool, meter: &Meter) -> Result<Spectrum> {
        let (cold, last) = (self.0[0].clone(), self.0.len() - 1);
        let bits = size as u64 * self.0[last].count.bits() + self.0[last].sum.bits();
        self.1.resize((size_of::<Tally>() as u64 + bits / 4) * self.0.len() as u64)?;
        for (place, entry) in self.0.iter_mut().enumerate() {
            meter.tick((size * size) as u64 * (60 + bits))?;
            let copies = |times: usize| {
                let Tally { count, sum } = if times % 2 == 1 || place == last { &*entry } else { &cold };
                let sign = if may_repeat || times % 2 == 1 { 1 } else { -1 };
                Tally { count: count * sign, sum: sum * (sign * times as i64) }
            };
            let mut fewer = vec![Tally::one(Int::ZERO)];
            for k in 1..=size {
                let total =
                    (1..=k).fold(Tally::default(), |total, j| total.plus(&copies(j).times(&fewer[k - j])));
                fewer.push(total.map(|number| number.div_floor(&k.into())));
            }
            *entry = fewer.swap_remove(size);
        }
        Ok(self)
    }

    pub(super) fn scaled(mut self, factor: &Int) -> Spectrum {
        self.0.iter_mut().for_each(|entry| *entry = entry.map(|number| number * factor));
        self
    }

    /// Of the sums of `times` members, those of value 0 and all, exactly or else by a modulus. Each entry stands for
    /// one place, unless `places` says for how many.
    pub(super) fn power(
        mut self,
        places: &[Int],
        times: &Int,
        modulus: Option<&Int>,
        meter: &Meter,
    ) -> Result<[Tally; 2]> {
        let (all, one) = (self.0.pop().unwrap_or_default(), Int::ONE);
        let entries = || self.0.iter().zip(places.iter().chain(std::iter::repeat(&one)));
        let len = entries().fold(Int::ZERO, |len, (_, places)| len + places);
        need_few_digits(&all, times, modulus)?;
        // The inverse transform divides by the number of places.
        let modulus = modulus.map(|modulus| modulus * &len);
        let raised = |entry: &Tally| {
            if times.is_zero() {
                return Ok(Tally::one(Int::ZERO));
            }
            let others = raise(&entry.count, &(times - 1), modulus.as_ref(), meter)?;
            Ok::<_, Error>(Tally { count: &others * &entry.count, sum: others * &entry.sum * times })
        };
        let total = entries().try_fold(Tally::default(), |total, (entry, places)| {
            raised(entry).map(|own| total.plus(&own.map(|number| number * places)))
        })?;
        Ok([total.map(|number| number.div_floor(&len)), raised(&all)?])
    }
}

/// It is an error if the sums of `times` of `all` the members are too many to write, and there is no modulus.
pub(super) fn need_few_digits(all: &Tally, times: &Int, modulus: Option<&Int>) -> Result<()> {
    let digits =
        all.count.to_f64().min(f64::MAX).log10().max(all.count.bits().saturating_sub(1) as f64 * 0.3);
    if modulus.is_none() && digits * times.to_f64() > MAX_DIGITS as f64 { Err(too_long()) } else { Ok(()) }
}

pub(super) fn too_long() -> Error {
    Error::input(format!("the count has more than {MAX_DIGITS} digits"))
        .with_help(format!("ask for its remainder, with {}", Setting::Mod.to("M")))
}

fn raise(base: &Int, exponent: &Int, modulus: Option<&Int>, meter: &Meter) -> Result<Int> {
    let Some(modulus) = modulus else {
        // Only 0, 1 and -1 come with an exponent beyond a word.
        let exponent = exponent
            .to_u64()
            .and_then(|exponent| u32::try_from(exponent).ok())
            .unwrap_or(2 + u32::from(exponent.is_odd()));
        return meter.tick(50 + (base.bits() * u64::from(exponent) / 32).pow(2)).map(|()| base.pow(exponent));
    };
    meter.tick(150 + exponent.bits() * (15 + (modulus.bits() / 32).pow(2)))?;
    let (base, big) = (base.mod_floor(modulus), exponent.big());
    let Some((base, modulus)) = base.to_u64().zip(modulus.to_u64()) else {
        return Ok(Int::from_big(base.big().modpow(&big, &modulus.big())));
    };
    let product = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64;
    Ok((0..big.bits())
        .rev()
        .fold(
            1,
            |power, bit| {
                if big.bit(bit) { product(product(power, power), base) } else { product(power, power) }
            },
        )
        .into())
}
