//! The least sum that a monoid misjudges.
//!
//! Whether a move in one heap of a sum leaves some value depends only on the element of the heaps before it, and that of
//! the heaps after it. So the sums in which none does are paths through pairs of elements, and no pair is followed twice.

use super::monoid::{Element, Monoid, Options};
use super::words::{Word, Words};
use grundy_core::{Meter, Result};

/// What the search needs of a heap that has a move.
struct Mover {
    heap: u32,
    element: Element,
    /// For each element, the set of the values that the heap's options have beside it.
    answered: Vec<u64>,
    /// The elements of this and earlier heaps, sorted by their products with its own, and where each product starts.
    factors: Vec<Element>,
    starts: Vec<u32>,
}

/// The movers of some heaps, but for those that an earlier one could replace in any failure.
#[derive(Default)]
pub(super) struct Movers(Vec<Mover>);

/// The start of a sum, in which no move leaves the value if the rest has one of the elements `rests`.
struct Prefix {
    element: Element,
    rests: Vec<Element>,
    /// How many movers have been tried next, and how many may be.
    tried: usize,
    most: usize,
}

impl Movers {
    /// Takes in a heap. The monoid's elements are in the order of their least sums. It says whether the heap is kept.
    pub(super) fn push(
        &mut self,
        heap: usize,
        options: &Options,
        monoid: &Monoid,
        words: &Words,
        meter: &Meter,
    ) -> Result<bool> {
        let (element, answered) = (monoid.heaps[heap], monoid.answered(options, meter)?);
        meter.tick((self.0.len() + 6 * monoid.order()) as u64)?;
        let is_as_good = |earlier: &Mover| {
            earlier.element == element
                && earlier.answered.iter().zip(&answered).all(|(theirs, own)| theirs & !own == 0)
        };
        let is_kept = !options.is_empty() && !self.0.iter().any(is_as_good);
        if is_kept {
            let row = &monoid.row(element)[..words.orders[heap]];
            let (mut factors, mut starts) = (vec![0; row.len()], vec![0; row.len() + 1]);
            row.iter().for_each(|&product| starts[usize::from(product)] += 1);
            (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
            for (factor, &product) in row.iter().enumerate() {
                starts[usize::from(product)] -= 1;
                factors[starts[usize::from(product)] as usize] = factor as Element;
            }
            self.0.push(Mover { heap: heap as u32, element, answered, factors, starts });
        }
        Ok(is_kept)
    }

    pub(super) fn pop(&mut self) {
        self.0.pop();
    }

    pub(super) fn bytes(&self, order: usize) -> u64 {
        (self.0.len() as u64 + 1) * (100 + 14 * order as u64)
    }

    /// The least of `other` and the sums with the last mover that have no option of some value below their own.
    pub(super) fn least_gap(
        &self,
        monoid: &Monoid,
        other: Option<Word>,
        meter: &Meter,
    ) -> Result<Option<Word>> {
        let values = 0..monoid.values.iter().copied().max().unwrap_or(0);
        values
            .into_iter()
            .try_fold(other, |least, value| Ok(self.lacking(value, monoid, least.as_ref(), meter)?.or(least)))
    }

    /// The same for one value, if that sum is below `bound`.
    fn lacking(
        &self,
        value: u8,
        monoid: &Monoid,
        bound: Option<&Word>,
        meter: &Meter,
    ) -> Result<Option<Word>> {
        let (order, most) = (monoid.order(), self.0.len());
        // How many movers have been tried after a prefix of one element, before a rest of another.
        let (mut tried, mut lease, mut rows) = (vec![Vec::<u32>::new(); order], meter.lease(0)?, 0);
        let greater =
            (0..order).filter(|&element| monoid.values[element] > value).map(|element| element as Element);
        let mut path = vec![Prefix { element: 0, rests: greater.collect(), tried: most - 1, most }];
        let mut word = Word::new();
        while let Some(prefix) = path.last_mut() {
            let Some(mover) = self.0[..prefix.most].get(prefix.tried) else {
                path.pop();
                word.pop();
                continue;
            };
            prefix.tried += 1;
            let (marks, beside) = (&mut tried[usize::from(prefix.element)], monoid.row(prefix.element));
            if marks.is_empty() {
                rows += 1;
                lease.resize(rows * 6 * order as u64)?;
                meter.tick(order as u64 / 4)?;
                marks.resize(order, 0);
            }
            let (mut rests, mut work) = (Vec::new(), 20 + prefix.rests.len());
            for rest in
                prefix.rests.iter().map(|&rest| usize::from(rest)).filter(|&rest| rest < mover.factors.len())
            {
                if marks[rest] < prefix.tried as u32 {
                    // The first prefix has skipped the earlier movers.
                    marks[rest] = if word.is_empty() { 0 } else { prefix.tried as u32 };
                    let factors =
                        &mover.factors[mover.starts[rest] as usize..mover.starts[rest + 1] as usize];
                    work += 4 + 2 * factors.len();
                    rests.extend(factors.iter().filter(|&&own| {
                        mover.answered[usize::from(beside[usize::from(own)])] >> value & 1 == 0
                    }));
                }
            }
            meter.tick(work as u64)?;
            if !rests.is_empty() {
                word.push(mover.heap);
                if bound.is_some_and(|bound| word >= *bound) {
                    return Ok(None);
                }
                if rests.contains(&0) {
                    return Ok(Some(word));
                }
                let (element, most) = (beside[usize::from(mover.element)], prefix.tried);
                path.push(Prefix { element, rests, tried: 0, most });
            }
        }
        Ok(None)
    }
}

/// The least sum with this heap whose value is said to stay after a move in the heap.
pub(super) fn unchanged(
    heap: usize,
    options: &Options,
    monoid: &Monoid,
    words: &Words,
    meter: &Meter,
) -> Result<Option<Word>> {
    let (answered, row) = (monoid.answered(options, meter)?, monoid.row(monoid.heaps[heap]));
    let rest = (0..monoid.order()).find(|&rest| answered[rest] & monoid.bit(row[rest]) != 0);
    Ok(rest.map(|rest| {
        let mut word = Word::from_iter(words.word(rest).chain([heap as u32]));
        word.sort_unstable_by(|a, b| b.cmp(a));
        word
    }))
}
