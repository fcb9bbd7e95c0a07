//! Independent choices, combined by the product of a misère quotient.

use super::tally::Tally;
use super::transform::need_few_digits;
use grundy_core::{Int, Meter, Result};
use grundy_kernels::quotient::{Element, Monoid};

/// The members of a family that have each element.
#[derive(Clone)]
pub(super) struct ByElement<'m> {
    monoid: &'m Monoid,
    tallies: Vec<Tally>,
}

impl<'m> ByElement<'m> {
    pub(super) fn none(monoid: &'m Monoid) -> Self {
        ByElement { monoid, tallies: vec![Tally::default(); monoid.order()] }
    }

    /// The family of the empty sum.
    pub(super) fn one(monoid: &'m Monoid) -> Self {
        let mut one = ByElement::none(monoid);
        one.add(0, &Tally::one(Int::ZERO));
        one
    }

    pub(super) fn add(&mut self, element: Element, members: &Tally) {
        self.tallies[usize::from(element)] = self.tallies[usize::from(element)].plus(members);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Element, &Tally)> {
        (0..).zip(&self.tallies).filter(|(_, own)| **own != Tally::default())
    }

    pub(super) fn map(mut self, change: impl Fn(&Int) -> Int) -> Self {
        self.tallies.iter_mut().for_each(|own| *own = own.map(&change));
        self
    }

    /// Those that lose, and all.
    pub(super) fn totals(&self) -> [Tally; 2] {
        [true, false].map(|only_losing| {
            let own = self.iter().filter(|&(element, _)| self.monoid.loses(element) || !only_losing);
            own.fold(Tally::default(), |all, (_, own)| all.plus(own))
        })
    }

    /// The sums of a member of each.
    pub(super) fn times(&self, other: &Self, meter: &Meter) -> Result<Self> {
        let (mut product, others) = (ByElement::none(self.monoid), Vec::from_iter(other.iter()));
        let words =
            1 + others.iter().map(|own| own.1.count.bits() + own.1.sum.bits()).max().unwrap_or(0) / 64;
        let _lease = meter.lease(self.tallies.len() as u64 * (100 + 50 * words))?;
        for (element, own) in self.iter() {
            meter.tick(others.len() as u64 * (20 + 5 * words * words))?;
            others.iter().for_each(|(second, other)| {
                product.add(self.monoid.times(element, *second), &own.times(other))
            });
        }
        Ok(product)
    }

    /// The sets of `size` members, or if they `may_repeat`, the multisets, by Newton's identity for the cycle index.
    pub(super) fn chosen(&self, size: usize, may_repeat: bool, meter: &Meter) -> Result<Self> {
        let copies = |times: usize| {
            let (mut copies, sign) =
                (ByElement::none(self.monoid), if may_repeat || times % 2 == 1 { 1 } else { -1 });
            for (element, Tally { count, sum }) in self.iter() {
                let own = Tally { count: count * sign, sum: sum * (sign * times as i64) };
                copies.add(self.monoid.power(element, &times.into()), &own);
            }
            copies
        };
        let mut fewer = vec![ByElement::one(self.monoid)];
        for k in 1..=size {
            let mut total = ByElement::none(self.monoid);
            for j in 1..=k {
                copies(j)
                    .times(&fewer[k - j], meter)?
                    .iter()
                    .for_each(|(element, own)| total.add(element, own));
            }
            fewer.push(total.map(|number| number.div_floor(&k.into())));
        }
        Ok(fewer.swap_remove(size))
    }

    /// The sums of `times` members, exactly or else by a modulus.
    pub(super) fn power(self, times: &Int, modulus: Option<&Int>, meter: &Meter) -> Result<Self> {
        need_few_digits(&self.totals()[1], times, modulus)?;
        let reduced =
            |all: Self| all.map(|number| modulus.map_or(number.clone(), |modulus| number.mod_floor(modulus)));
        let (base, bits) = (reduced(self), times.big());
        (0..bits.bits()).rev().try_fold(ByElement::one(base.monoid), |power, bit| {
            let square = reduced(power.times(&power, meter)?);
            if bits.bit(bit) { square.times(&base, meter).map(reduced) } else { Ok(square) }
        })
    }
}
