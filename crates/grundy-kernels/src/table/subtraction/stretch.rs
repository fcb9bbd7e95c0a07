//! Fills a stretch of heaps one value at a time. Threads take the values in turn, each a little behind the last.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use super::sweep::{Amounts, Sweep};
use crate::table::bits::{self, BLOCK, Block};
use grundy_core::simd::{Simd, vectorised};
use grundy_core::{Meter, Result, threads};

/// The legs for each thread. With fewer they wait for each other, and with more they hand over too often.
const LEGS: usize = 4;

/// Blocks that pass from one value to the next together.
#[repr(align(128))]
struct Leg {
    /// The heaps that have no value yet, with the first heap of each block.
    open: Mutex<Vec<(usize, Block)>>,
    /// The value whose turn it is.
    turn: AtomicUsize,
}

#[repr(align(128))]
struct Worker<'a> {
    sweep: Sweep<'a>,
    meter: Meter,
    /// The values that it took, with their heaps.
    done: Vec<(usize, Vec<u32>)>,
    outcome: Result<()>,
}

/// The values of the heaps of `stretch`, which are added to `heaps`, the list of those within reach for each value.
pub(super) fn fill(
    simd: Simd,
    amounts: &Amounts,
    heaps: &mut Vec<Vec<u32>>,
    stretch: Range<usize>,
    threads: usize,
    meter: &Meter,
) -> Result<Vec<u32>> {
    let blocks = Vec::from_iter(
        stretch.clone().step_by(BLOCK).map(|origin| (origin, Block::first(stretch.end - origin))),
    );
    let legs = blocks.chunks(blocks.len().div_ceil(if threads > 1 { LEGS * threads } else { 1 }));
    let legs = Vec::from_iter(
        legs.map(|blocks| Leg { open: Mutex::new(blocks.to_vec()), turn: AtomicUsize::new(0) }),
    );
    let worker = |_| Worker {
        sweep: Sweep::new(amounts, &stretch),
        meter: meter.slice(u64::MAX),
        done: Vec::new(),
        outcome: Ok(()),
    };
    let (mut workers, is_over) = (Vec::from_iter((0..threads).map(worker)), AtomicBool::new(false));
    let mut lists = heaps.iter_mut().map(std::mem::take);
    let jobs = std::iter::from_fn(|| (!is_over.load(Relaxed)).then(|| lists.next().unwrap_or_default()));
    threads::share(&mut workers, jobs.enumerate(), |worker, (value, mut heaps)| {
        match vectorised!(simd, worker.give(value, &mut heaps, &legs, &is_over)) {
            Ok(true) => {}
            outcome => {
                is_over.store(true, Relaxed);
                worker.outcome = outcome.map(drop);
            }
        }
        worker.done.push((value, heaps));
    });
    meter.tick(workers.iter().map(|worker| worker.meter.spent()).sum())?;
    let mut values = vec![0; stretch.len()];
    for worker in workers {
        worker.outcome?;
        for (value, list) in worker.done.into_iter().filter(|(_, list)| !list.is_empty()) {
            for &heap in &list[bits::below(&list, stretch.start)..] {
                values[heap as usize - stretch.start] = value as u32;
            }
            heaps.resize_with(heaps.len().max(value + 1), Vec::new);
            heaps[value] = list;
        }
    }
    Ok(values)
}

impl Worker<'_> {
    /// Gives `value` to the heaps that get it, leg by leg. Says whether any heap is left for a later value.
    #[inline(always)]
    fn give(
        &mut self,
        value: usize,
        heaps: &mut Vec<u32>,
        legs: &[Leg],
        is_over: &AtomicBool,
    ) -> Result<bool> {
        self.sweep.next_value();
        let mut is_open = false;
        for leg in legs {
            threads::wait_until(|| leg.turn.load(Acquire) == value || is_over.load(Relaxed));
            if is_over.load(Relaxed) {
                return Ok(false);
            }
            let mut blocks = leg.open.lock().unwrap_or_else(PoisonError::into_inner);
            for (origin, open) in &mut *blocks {
                self.meter.tick(self.sweep.block(heaps, *origin, open))?;
            }
            blocks.retain(|(_, open)| !open.is_empty());
            is_open |= !blocks.is_empty();
            drop(blocks);
            leg.turn.store(value + 1, Release);
        }
        Ok(is_open)
    }
}
