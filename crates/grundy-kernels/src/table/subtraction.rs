//! Subtraction games: the amounts that may be taken are the same for every heap.
//!
//! The heaps of value v are found greedily among those that have no smaller value: a heap gets v
//! unless it is an amount above another that has v. So a stretch of heaps is filled one value at a
//! time. A block is sifted by shifted bitmaps: that of the amounts once for each heap of value v,
//! or that of those heaps once for each amount, whichever are fewer.

use std::ops::Range;

use super::bits::{self, BLOCK, Block};
use super::period::Period;
use super::simd::Simd;
use super::{Job, Kernel, Offer, Values};
use crate::shape::Reach;
use grundy_core::{Error, ErrorKind, Lease, MILLISECOND, Meter, Result};

/// The work of sifting a block by one bitmap.
const SIFT: u64 = 4;

/// Gives the amounts up to a limit, in any order and perhaps with repeats.
pub(crate) type Source = Box<dyn Fn(usize, &Meter, &mut dyn FnMut(usize)) -> Result<()>>;

pub(crate) struct Subtraction {
    simd: Simd,
    source: Source,
    /// No amount is larger, if the set is finite.
    largest: Option<usize>,
    /// The amounts below `known`, as a list and as a bitmap with an empty block in front.
    amounts: Vec<u32>,
    amount_bits: Vec<u64>,
    known: usize,
    /// For each value, the heaps that have it and may yet be options.
    heaps: Vec<Vec<u32>>,
    /// The length of the table, and the work for one heap of the last stretch.
    done: usize,
    each: u64,
    period: Option<Period>,
    review_at: usize,
    lease: Lease,
}

impl Subtraction {
    pub(crate) fn new(source: Source, largest: Option<usize>, simd: Simd, meter: &Meter) -> Result<Self> {
        Ok(Subtraction {
            simd,
            source,
            largest,
            amounts: Vec::new(),
            amount_bits: Vec::new(),
            known: 1,
            heaps: Vec::new(),
            done: 0,
            each: u64::MAX,
            period: None,
            review_at: BLOCK,
            lease: meter.lease(0)?,
        })
    }

    /// Learns the amounts below `end`, and forgets the heaps that no amount reaches from `start` on.
    fn prepare(&mut self, start: usize, end: usize, len: usize, meter: &Meter) -> Result<()> {
        if u32::try_from(end).is_err() {
            return Err(Error::new(
                ErrorKind::Memory,
                "a table of a subtraction game holds at most 2^32 heaps",
            ));
        }
        let limit =
            self.largest.map_or(usize::MAX, |largest| largest.saturating_add(1)).min(u32::MAX as usize);
        // The source starts from 1 each time, so it is asked seldom.
        let wanted =
            if self.known < end { (4 * end).min(len.max(2 * self.known)).min(limit) } else { self.known };
        // Lists of heaps may hold twice their length.
        let bytes = 8 * end.min(limit) + wanted / 4 + 12 * (end - start) + 64 * self.heaps.len();
        self.lease.resize((bytes + 4 * self.amounts.len()) as u64)?;
        self.amount_bits.resize((wanted + 2 * BLOCK) / 64 + 2, 0);
        if self.known < wanted {
            (self.source)(wanted - 1, meter, &mut |amount| bits::set(&mut self.amount_bits, BLOCK + amount))?;
            let count: usize = self.amount_bits.iter().map(|word| word.count_ones() as usize).sum();
            self.lease.resize((bytes + 4 * count) as u64)?;
            self.amounts = Vec::with_capacity(count);
            for (word, mut bits) in self.amount_bits[BLOCK / 64..].iter().copied().enumerate() {
                while bits != 0 {
                    self.amounts.push(64 * word as u32 + bits.trailing_zeros());
                    bits &= bits - 1;
                }
            }
            self.known = wanted;
        }
        if let Some(oldest) = self.largest.and_then(|largest| start.checked_sub(largest)) {
            for heaps in &mut self.heaps {
                heaps.drain(..heaps.partition_point(|&heap| (heap as usize) < oldest));
            }
        }
        Ok(())
    }

    /// Lists the heaps within reach whose values came from elsewhere.
    fn catch_up(&mut self, values: &Values, meter: &Meter) -> Result<()> {
        let oldest = self.largest.map_or(0, |largest| values.len().saturating_sub(largest));
        for heap in self.done.max(oldest)..values.len() {
            let value = values.get(heap) as usize;
            self.heaps.resize_with(self.heaps.len().max(value + 1), Vec::new);
            self.heaps[value].push(heap as u32);
            meter.tick(4)?;
        }
        Ok(())
    }

    /// The values of the heaps of `stretch`.
    #[inline(always)]
    fn fill(&mut self, stretch: Range<usize>, meter: &Meter) -> Result<Vec<u32>> {
        let mut values = vec![0; stretch.len()];
        // The heaps that have no value yet, by block.
        let mut blocks: Vec<_> = stretch
            .clone()
            .step_by(BLOCK)
            .map(|origin| (origin, Block::first(stretch.end - origin)))
            .collect();
        let reach = self.amounts.last().map_or(0, |&amount| amount as usize);
        // The heaps of one value from `oldest` on, after an empty block, once there are `mapped` of them.
        let (oldest, mut heap_bits) = (stretch.start.saturating_sub(reach), Vec::new());
        let below =
            |end: usize| &self.amounts[..self.amounts.partition_point(|&amount| (amount as usize) < end)];
        let short = below(BLOCK);
        let small_amounts = self.amount_bits[BLOCK / 64] | 1;
        for value in 0.. {
            if value == self.heaps.len() {
                self.heaps.push(Vec::new());
            }
            let (heaps, mut mapped) = (&mut self.heaps[value], None);
            for (origin, open) in &mut blocks {
                let origin = *origin;
                let within = |from: usize| heaps.partition_point(|&heap| (heap as usize) < from);
                let near = &heaps[within(origin.saturating_sub(reach))..];
                let amounts = below(origin + BLOCK);
                let few = near.len() <= amounts.len() + (stretch.end - oldest) / BLOCK;
                let (mut free, sifted) = if few {
                    sift(*open, &self.amount_bits, BLOCK + origin, near)
                } else {
                    let from = mapped.unwrap_or_else(|| {
                        heap_bits.clear();
                        heap_bits.resize((stretch.end - oldest + 2 * BLOCK) / 64 + 2, 0);
                        within(oldest)
                    });
                    heaps[from..]
                        .iter()
                        .for_each(|&heap| bits::set(&mut heap_bits, BLOCK + heap as usize - oldest));
                    mapped = Some(heaps.len());
                    sift(*open, &heap_bits, BLOCK + origin - oldest, amounts)
                };
                let mut work = SIFT * (4 + sifted as u64);
                for word in 0..if free.is_empty() { 0 } else { BLOCK / 64 } {
                    let (mut bits, mut chosen) = (free.0[word], 0u64);
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as usize;
                        bits &= !(small_amounts << bit);
                        chosen |= 1 << bit;
                        values[origin - stretch.start + 64 * word + bit] = value as u32;
                        heaps.push((origin + 64 * word + bit) as u32);
                    }
                    open.0[word] &= !chosen;
                    let count = chosen.count_ones() as usize;
                    if short.len() < 4 * count {
                        short
                            .iter()
                            .for_each(|&amount| free.remove_word(chosen, 64 * word + amount as usize));
                    } else {
                        for &heap in &heaps[heaps.len() - count..] {
                            free.remove(&self.amount_bits, BLOCK + origin - heap as usize);
                        }
                    }
                    work += (4 * count + 2 * short.len().min(4 * count)) as u64;
                }
                meter.tick(work)?;
            }
            blocks.retain(|(_, open)| !open.is_empty());
            if blocks.is_empty() {
                break;
            }
        }
        Ok(values)
    }
}

/// What is left of `open` without `bitmap` as read from `offset - back`, for each of `backs`, and how many it took.
#[inline(always)]
fn sift(mut open: Block, bitmap: &[u64], offset: usize, backs: &[u32]) -> (Block, usize) {
    let mut sifted = 0;
    for some in backs.chunks(16) {
        for &back in some {
            open.remove(bitmap, offset - back as usize);
        }
        sifted += some.len();
        if open.is_empty() {
            break;
        }
    }
    (open, sifted)
}

/// Past this many windows of fixed amounts, sifting by bitmaps beats sliding them.
const MOST_FIXED_WINDOWS: usize = 4;

pub(super) fn offer(Job { heap, simd, meter, .. }: &Job) -> Offer {
    let heap = heap.as_ref().filter(|heap| !heap.slides() || heap.windows.len() > MOST_FIXED_WINDOWS);
    let Some((heap, sets)) = heap.and_then(|heap| Some((heap, heap.subtraction_sets()?))) else {
        return Ok(None);
    };
    let largest = heap.largest_amount(meter)?.and_then(|largest| largest.to_usize());
    let source = move |limit: usize, meter: &Meter, visit: &mut dyn FnMut(usize)| {
        sets.iter().try_for_each(|set| set.each(limit, meter, visit))
    };
    let kernel = Subtraction::new(Box::new(source), largest, *simd, meter)?;
    let cause = "the amounts that may be taken do not depend on the heap";
    Ok(Some((Box::new(kernel), "subtraction kernel", cause.to_owned())))
}

impl Kernel for Subtraction {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        let mut reported = meter.spent();
        while values.len() < len {
            values.report(len, &mut reported, meter);
            let start = values.len();
            if let Some(taken) = self.largest.filter(|_| self.period.is_none() && start >= self.review_at) {
                self.period = Reach { taken, parts: 1, floor: 0 }.proved_period(values, meter)?;
                self.review_at = start + start / 2;
            }
            if let Some(Period { period, .. }) = self.period {
                return values.repeat(period, len, meter);
            }
            // A stretch must outweigh the bitmaps that are made for it.
            let blocks = (MILLISECOND + 32 * self.known.min(start) as u64) / self.each / BLOCK as u64;
            let end = len.min(start + BLOCK * (blocks as usize).clamp(1, 1 + start / BLOCK / 2));
            self.prepare(start, end, len, meter)?;
            self.catch_up(values, meter)?;
            let (simd, spent) = (self.simd, meter.spent());
            values.append(&simd.run(
                #[inline(always)]
                || self.fill(start..end, meter),
            )?)?;
            (self.done, self.each) = (end, 1 + (meter.spent() - spent) / (end - start).max(BLOCK) as u64);
        }
        Ok(())
    }

    fn cost(&self, len: f64, _: &Meter) -> f64 {
        if self.period.is_some() {
            return len / 4.0;
        }
        let reach = self.largest.map_or(len, |largest| len.min(largest as f64));
        // At worst, every heap within reach sifts every block.
        let worst = 8.0 + reach * SIFT as f64 / BLOCK as f64;
        let seen = self.each as f64 * (reach / self.done.max(1) as f64).max(1.0);
        len * worst.min(seen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grundy_core::budget::Budget;
    use grundy_core::nimber::Mex;

    fn check(amounts: &[usize], finite: bool, len: usize, rng: &mut fastrand::Rng) {
        let (mut expected, mut mex) = (Vec::new(), Mex::default());
        for n in 0..len {
            amounts.iter().take_while(|&&k| k <= n).for_each(|k| mex.insert(expected[n - k]));
            expected.push(mex.take());
        }
        for simd in Simd::all() {
            let meter = Budget::new().start();
            let all = amounts.to_vec();
            let source = move |limit: usize, _: &Meter, visit: &mut dyn FnMut(usize)| {
                all.iter().copied().filter(|&k| k <= limit).for_each(visit);
                Ok(())
            };
            let largest = finite.then(|| amounts.last().copied().unwrap_or(0));
            let mut kernel = Subtraction::new(Box::new(source), largest, simd, &meter).unwrap();
            let mut values = Values::new(&meter).unwrap();
            while values.len() < len {
                let more = rng.choice([1, 63, BLOCK - 1, BLOCK, BLOCK + 1, len]).unwrap();
                let end = len.min(values.len() + more);
                kernel.extend(&mut values, end, &meter).unwrap();
                assert_eq!(values.len(), end);
            }
            assert!(
                values.iter().eq(expected.iter().copied()),
                "{simd:?} on {:?}",
                &amounts[..amounts.len().min(20)]
            );
        }
    }

    #[test]
    fn finite_sets_have_the_values_of_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..120 {
            let most = rng.choice([5, 63, 65, 300, BLOCK + 2, 9000]).unwrap();
            let mut amounts: Vec<_> = (0..rng.usize(0..12)).map(|_| rng.usize(1..=most)).collect();
            amounts.sort_unstable();
            amounts.dedup();
            check(&amounts, true, 20_000, &mut rng);
        }
    }

    #[test]
    fn endless_sets_have_the_values_of_the_definition() {
        let mut rng = fastrand::Rng::with_seed(2);
        check(&(1..200).map(|k| k * k).collect::<Vec<_>>(), false, 40_000, &mut rng);
        check(&(0..20).map(|k| 1 << k).collect::<Vec<_>>(), false, 40_000, &mut rng);
        for percent in [1, 10, 50, 99, 100] {
            let amounts: Vec<_> = (1..7000).filter(|_| rng.u8(0..100) < percent).collect();
            check(&amounts, false, 7000, &mut rng);
        }
    }
}
