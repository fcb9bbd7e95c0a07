//! A commutative monoid with its losing elements, and an element for each heap.

use super::words::Words;
use grundy_core::{Int, Meter, Result};

pub type Element = u16;

/// What each option of a heap leaves: earlier heaps, by their numbers.
pub type Options = Vec<Box<[u32]>>;

/// Values are told apart below this at most, so that a set of them is a word.
pub const MAX_CAP: u8 = 64;

/// A claim of the misère value of each sum of some heaps: it is that of the product of their elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    /// A row for each element. The identity is 0.
    pub products: Vec<Element>,
    pub values: Vec<u8>,
    /// This value stands for all from it on. With 1, the monoid tells who wins, and the least that does is the quotient.
    pub cap: u8,
    pub heaps: Vec<Element>,
}

impl Monoid {
    /// That of no heaps.
    pub fn trivial(cap: u8) -> Monoid {
        Monoid { products: vec![0], values: vec![1], cap, heaps: Vec::new() }
    }

    #[inline]
    pub fn order(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn loses(&self, element: Element) -> bool {
        self.values[usize::from(element)] == 0
    }

    /// The set of an element's value, which is empty at the cap.
    #[inline]
    pub(super) fn bit(&self, element: Element) -> u64 {
        let value = self.values[usize::from(element)];
        if value < self.cap { 1 << value } else { 0 }
    }

    /// The products of an element with each.
    #[inline]
    pub fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.row(a)[usize::from(b)]
    }

    pub fn power(&self, element: Element, exponent: &Int) -> Element {
        if *exponent == 1 {
            return element;
        }
        let bits = exponent.big();
        (0..bits.bits()).rev().fold(0, |power, bit| {
            self.times(self.times(power, power), if bits.bit(bit) { element } else { 0 })
        })
    }

    /// The element of a sum.
    pub fn of(&self, heaps: &[u32]) -> Element {
        heaps.iter().fold(0, |product, &heap| self.times(self.heaps[heap as usize], product))
    }

    pub(super) fn words(&self, meter: &Meter) -> Result<Words> {
        let add = |element, heap: usize| self.times(self.heaps[heap], element as Element).into();
        Words::new(self.order(), self.heaps.len(), add, meter)
    }

    /// The memory of one of this order.
    pub fn bytes(order: usize) -> u64 {
        2 * order as u64 * (order as u64 + 1)
    }

    /// For each element, the set of the values that the options have beside it.
    pub(super) fn answered(&self, options: &Options, meter: &Meter) -> Result<Vec<u64>> {
        let (mut is_option, mut answered) = (vec![false; self.order()], vec![0; self.order()]);
        meter.tick(8 * options.len() as u64)?;
        for option in options.iter().map(|option| self.of(option)) {
            if !std::mem::replace(&mut is_option[usize::from(option)], true) {
                meter.tick(self.order() as u64)?;
                let beside = answered.iter_mut().zip(self.row(option));
                beside.for_each(|(values, &sum)| *values |= self.bit(sum));
            }
        }
        Ok(answered)
    }
}
