//! Subtraction games: the amounts that may be taken are the same for every heap.
//!
//! The heaps of value v are found greedily among those that have no smaller value: a heap gets v
//! unless it is an amount above another that has v.

mod stretch;
mod sweep;

use std::ops::Range;

use super::bits::{self, BLOCK};
use super::period::Period;
use super::{Job, Kernel, Offer, Values};
use crate::shape::Reach;
use grundy_core::simd::Simd;
use grundy_core::{Error, ErrorKind, Lease, MILLISECOND, Meter, Result, attempt, threads};
use sweep::{Amounts, SIFT};

/// The least work in a stretch, which repays starting threads.
const STRETCH_WORK: u64 = 2 * MILLISECOND;

/// Gives the amounts up to a limit, in any order and perhaps with repeats.
pub(crate) type Source = Box<dyn Fn(usize, &Meter, &mut dyn FnMut(usize)) -> Result<()>>;

pub(crate) struct Subtraction {
    simd: Simd,
    source: Source,
    /// No amount is larger, if the set is finite.
    largest: Option<usize>,
    /// The amounts below `known`.
    amounts: Amounts,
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
            amounts: Amounts::default(),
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
        // Lists may hold twice their length.
        let bytes = 8 * end.min(limit) + wanted / 8 + 12 * (end - start) + 128 * self.heaps.len();
        self.lease.resize((bytes + 8 * self.amounts.len()) as u64)?;
        let bitmap = &mut self.amounts.bitmap;
        bitmap.resize((wanted + 2 * BLOCK) / 8 + 16, 0);
        if self.known < wanted {
            (self.source)(wanted - 1, meter, &mut |amount| bits::set(bitmap, BLOCK + amount))?;
            let count: usize = bitmap.iter().map(|byte| byte.count_ones() as usize).sum();
            self.lease.resize((bytes + 8 * count) as u64)?;
            self.amounts.list();
            self.known = wanted;
        }
        if let Some(oldest) = self.largest.and_then(|largest| start.checked_sub(largest)) {
            for heaps in &mut self.heaps {
                heaps.drain(..bits::below(heaps, oldest));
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

    /// How many threads to put on `stretch`, and the memory for what each keeps of one value's heaps.
    fn threads(&self, stretch: &Range<usize>, meter: &Meter) -> Result<(usize, Lease)> {
        let work = self.each.saturating_mul(stretch.len() as u64);
        let threads = threads::worth(work, meter).min(stretch.len() / BLOCK / 2).max(1);
        let span = self.known.min(stretch.start) + stretch.len();
        let each = (span / 4 + 8 * (self.amounts.len() + span / BLOCK)) as u64;
        let shared = attempt(meter.lease(threads as u64 * each))?.map(|lease| (threads, lease));
        shared.map_or_else(|| meter.lease(each).map(|lease| (1, lease)), Ok)
    }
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
            let blocks = (STRETCH_WORK + 32 * self.known.min(start) as u64) / self.each / BLOCK as u64;
            let end = len.min(start + BLOCK * (blocks as usize).clamp(1, 1 + start / BLOCK / 2));
            self.prepare(start, end, len, meter)?;
            self.catch_up(values, meter)?;
            let ((threads, _lease), spent) = (self.threads(&(start..end), meter)?, meter.spent());
            values.append(&stretch::fill(
                self.simd,
                &self.amounts,
                &mut self.heaps,
                start..end,
                threads,
                meter,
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
            let meter = Budget::new().threads(rng.usize(1..4)).start();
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
