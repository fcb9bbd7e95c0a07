//! Counters, which tell a misjudged sum from the lesser sums that have its element.

use super::monoid::{Element, Monoid};
use super::words::{Word, Words};

/// Nearly every element of a quotient has the period 1 or 2. A failure with this many copies of a heap suggests
/// another, and those that are known divide 12.
const MANY_COPIES: u32 = 12;
const LONG_PERIOD: u32 = 12;

/// Adds up the weights of a sum's heaps: exactly below `size`, and from there on modulo `period`.
#[derive(Clone)]
pub(super) struct Counter {
    pub(super) weights: Vec<u32>,
    pub(super) size: u32,
    period: u32,
}

/// How counters are chosen. Neither is always the quicker, and only the first has been seen to end whenever it can.
#[derive(Clone, Copy)]
pub(super) enum Strategy {
    /// A counter counts the copies of one heap.
    Copies,
    /// It also counts each later heap for as many copies as that is worth. Where the order grows with every heap,
    /// this mends at once all the sums that differ only in such heaps.
    Worth,
}

impl Counter {
    #[inline]
    pub(super) fn add(&self, count: u32, heap: usize) -> u32 {
        let sum = count + self.weights[heap];
        if sum < self.size { sum } else { self.size - self.period + (sum - self.size) % self.period }
    }
}

/// What each heap is worth in copies of `unit`, by the first relation in which it is the largest.
fn worths(unit: usize, monoid: &Monoid, words: &Words) -> Vec<u32> {
    let mut weights = vec![0; monoid.heaps.len()];
    weights[unit] = 1;
    for (heap, &element) in monoid.heaps.iter().enumerate().skip(unit + 1) {
        let mut sums =
            (0..words.orders[heap]).map(|rest| [rest, monoid.times(element, rest as Element).into()]);
        let Some(sides) = sums.find(|&[rest, sum]| !words.is_link(heap, rest, sum)) else { continue };
        let [left, right] =
            sides.map(|side| words.word(side).map(|own| u64::from(weights[own as usize])).sum::<u64>());
        let [more, fewer] =
            sides.map(|side| words.word(side).filter(|&own| own as usize == heap).count() as u64);
        let (gain, copies) = (right.saturating_sub(left), (more + 1).saturating_sub(fewer).max(1));
        weights[heap] = if gain % copies == 0 { u16::try_from(gain / copies).unwrap_or(0).into() } else { 0 };
    }
    weights
}

impl Strategy {
    /// The sets of counters to try, in order. The last makes `failure` the least sum of its element. `first` is the
    /// monoid of the earlier heaps, with a guess for the last.
    pub(super) fn counters(self, failure: &Word, first: &Monoid, words: &Words) -> Vec<Vec<Counter>> {
        let heaps = || failure.chunk_by(|a, b| a == b).rev().map(|run| run[0] as usize);
        let counter = |weights: Vec<u32>| {
            let count =
                failure.iter().fold(0u32, |count, &heap| count.saturating_add(weights[heap as usize]));
            let (index, period) = match self {
                Strategy::Copies => (count - 1, if count < MANY_COPIES { 2 } else { LONG_PERIOD }),
                Strategy::Worth => (count, 2),
            };
            Counter { weights, size: index.saturating_add(period), period }
        };
        let alone = |own| counter((0..first.heaps.len()).map(|heap| u32::from(heap == own)).collect());
        let mut kinds = vec![Vec::from_iter(heaps().map(alone))];
        if let Strategy::Worth = self {
            kinds.insert(0, heaps().map(|unit| counter(worths(unit, first, words))).collect());
        }
        let tries = |all: Vec<Counter>| {
            let singles = Vec::from_iter(all.iter().filter(|_| all.len() > 1).map(|one| vec![one.clone()]));
            singles.into_iter().chain([all])
        };
        kinds.into_iter().flat_map(tries).collect()
    }
}
