//! From a monoid that misjudges a sum to one that judges it rightly, and every lesser sum too.

use rustc_hash::FxHashMap;

use super::counter::Counter;
use super::monoid::{Element, Monoid, Options};
use super::words::{Word, Words};
use grundy_core::{Error, ErrorKind, Lease, Meter, Result};

/// The product of a monoid and some counters. An element is a number with a digit for each.
struct Product<'p> {
    monoid: &'p Monoid,
    counters: &'p [Counter],
}

/// A monoid as the steps of its heaps. Its elements are in the order of their least sums.
struct Steps {
    /// For each heap, its column. Heaps of one element share one.
    column_of: Vec<usize>,
    /// For each element, its sum with a heap of each column.
    sums: Vec<u32>,
    columns: usize,
    words: Words,
}

fn too_large() -> Error {
    Error::new(ErrorKind::Memory, "the monoid outgrows its tables")
}

impl Product<'_> {
    fn order(&self) -> Option<u32> {
        self.counters.iter().try_fold(self.monoid.order() as u32, |order, own| order.checked_mul(own.size))
    }

    #[inline]
    fn add(&self, element: u32, heap: usize) -> u32 {
        let mut unit = self.monoid.order() as u32;
        let own = element % unit;
        let mut sum = element - own + u32::from(self.monoid.times(self.monoid.heaps[heap], own as Element));
        for counter in self.counters {
            if counter.weights[heap] > 0 {
                let count = element / unit % counter.size;
                sum = sum - count * unit + counter.add(count, heap) * unit;
            }
            unit *= counter.size;
        }
        sum
    }

    /// What the heaps generate, if `failure` is the least sum of its element there.
    fn generated(&self, failure: &Word, lease: &mut Lease, meter: &Meter) -> Result<Option<Steps>> {
        let (order, heaps) = (self.order().ok_or_else(too_large)?, self.monoid.heaps.len());
        lease.resize(28 * u64::from(order))?;
        meter.tick(u64::from(order) / 4 + 20 * heaps as u64)?;
        let words = Words::new(order as usize, heaps, |element, heap| self.add(element, heap), meter)?;
        let place = words.places[failure.iter().fold(0, |sum, &heap| self.add(sum, heap as usize)) as usize];
        if !words.word(place as usize).eq(failure.iter().copied()) {
            return Ok(None);
        }
        let (mut firsts, mut by_element) = (Vec::new(), FxHashMap::default());
        let column = |heap| {
            *by_element.entry(self.add(0, heap)).or_insert_with(|| {
                firsts.push(heap);
                firsts.len() - 1
            })
        };
        let column_of = Vec::from_iter((0..heaps).map(column));
        lease.resize(4 * u64::from(order) + words.len() as u64 * (100 + 4 * firsts.len() as u64))?;
        let mut sums = Vec::with_capacity(words.len() * firsts.len());
        for &element in &words.elements {
            meter.tick(6 * firsts.len() as u64)?;
            sums.extend(firsts.iter().map(|&heap| words.places[self.add(element, heap) as usize]));
        }
        Ok(Some(Steps { column_of, sums, columns: firsts.len(), words }))
    }
}

impl Steps {
    #[inline]
    fn add(&self, element: u32, heaps: &[u32]) -> u32 {
        heaps.iter().fold(element, |sum, &heap| {
            self.sums[sum as usize * self.columns + self.column_of[heap as usize]]
        })
    }

    /// Each element has the value of its least sum, by the elements of that sum's options. Those come earlier.
    fn marked(&self, moves: &[Options], cap: u8, meter: &Meter) -> Result<Vec<u8>> {
        let (mut values, mut word) = (vec![1], Word::new());
        for element in 1..self.words.len() {
            word.clear();
            word.extend(self.words.word(element));
            let mut seen = 0u128;
            for at in (0..word.len()).filter(|&at| at == 0 || word[at] != word[at - 1]) {
                let (rest, options) =
                    (self.add(self.add(0, &word[..at]), &word[at + 1..]), &moves[word[at] as usize]);
                meter.tick(10 + 3 * (word.len() + options.len()) as u64)?;
                options.iter().for_each(|option| seen |= 1 << values[self.add(rest, option) as usize]);
                if seen.trailing_ones() >= cap.into() {
                    break;
                }
            }
            values.push(cap.min(seen.trailing_ones() as u8));
        }
        Ok(values)
    }

    /// Moore's algorithm: the class of each element, among those that no sum tells apart, numbered as they come.
    /// It goes by hashes, since a monoid is verified before anything rests on it.
    fn classes(&self, values: &[u8], meter: &Meter) -> Result<Vec<usize>> {
        let (mut classes, mut count) = (Vec::from_iter(values.iter().map(|&value| usize::from(value))), 0);
        let mut numbers = FxHashMap::default();
        loop {
            numbers.clear();
            let mix = |hash: u64, &sum: &u32| {
                (hash.rotate_left(23) ^ classes[sum as usize] as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            };
            let number = |(row, &own): (&[u32], &usize)| {
                let next = numbers.len();
                meter.tick(10 + 2 * row.len() as u64)?;
                Ok(*numbers.entry((own, row.iter().fold(1, mix))).or_insert(next))
            };
            classes = self.sums.chunks(self.columns).zip(&classes).map(number).collect::<Result<_>>()?;
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                return Ok(classes);
            }
        }
    }

    fn reduced(&self, moves: &[Options], cap: u8, meter: &Meter) -> Result<(Monoid, Lease)> {
        let values = self.marked(moves, cap, meter)?;
        let (classes, mut firsts) = (self.classes(&values, meter)?, Vec::new());
        for (element, &class) in classes.iter().enumerate() {
            firsts.extend((class == firsts.len()).then_some(element));
        }
        let order = firsts.len();
        let (last, lease) =
            (Element::try_from(order).map_err(|_| too_large())?, meter.lease(Monoid::bytes(order))?);
        let column = |column| {
            Vec::from_iter(
                firsts
                    .iter()
                    .map(|first| classes[self.sums[first * self.columns + column] as usize] as Element),
            )
        };
        let (columns, mut products) =
            (Vec::from_iter((0..self.columns).map(column)), Vec::with_capacity(order * order));
        products.extend(0..last);
        for (heap, rest) in firsts[1..].iter().map(|&first| self.words.links[first]) {
            meter.tick(order as u64)?;
            let (column, row, start) =
                (&columns[self.column_of[heap as usize]], classes[rest as usize], products.len());
            products.extend_from_within(row * order..(row + 1) * order);
            products[start..].iter_mut().for_each(|product| *product = column[usize::from(*product)]);
        }
        let heaps = self.column_of.iter().map(|&column| columns[column][0]).collect();
        Ok((
            Monoid { products, values: firsts.iter().map(|&first| values[first]).collect(), cap, heaps },
            lease,
        ))
    }
}

/// The reduced product with the first set of counters that gives the least failure an element of its own.
pub(super) fn refined(
    monoid: &Monoid,
    failure: &Word,
    tries: &[Vec<Counter>],
    moves: &[Options],
    meter: &Meter,
) -> Result<(Monoid, Lease)> {
    let mut lease = meter.lease(0)?;
    for counters in tries {
        if let Some(steps) = (Product { monoid, counters }).generated(failure, &mut lease, meter)? {
            return steps.reduced(moves, monoid.cap, meter);
        }
    }
    Err(too_large())
}
