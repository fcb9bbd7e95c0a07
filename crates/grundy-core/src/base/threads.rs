//! The only use of threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::budget::Meter;

/// The least work that repays starting a thread.
const WORTH_A_THREAD: u64 = 100_000;

/// A wait of more spins than this suggests that the other thread needs this one's core.
const PATIENCE: u64 = 256;

/// How many threads to put on `work` units: at least one, and within the budget.
pub fn worth(work: u64, meter: &Meter) -> usize {
    match usize::try_from(work / WORTH_A_THREAD).unwrap_or(usize::MAX) {
        0 | 1 => 1,
        useful => useful.min(meter.threads()),
    }
}

/// Waits for a step of another thread that is only moments away. A job of [`share`] may wait for an earlier one.
#[inline]
pub fn wait_until(mut is_ready: impl FnMut() -> bool) {
    let mut spins = 0;
    while !is_ready() {
        spins += 1;
        if spins < PATIENCE { std::hint::spin_loop() } else { thread::yield_now() }
    }
}

/// Runs `task` on every job, with one thread for each worker. Jobs are begun in order.
/// The first worker is the calling thread, so all is done even if no thread can be started.
pub fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    task: impl Fn(&mut W, J) + Sync,
) {
    let (first, others) = workers.split_first_mut().expect("there is a worker");
    if others.is_empty() {
        return jobs.for_each(|job| task(first, job));
    }
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |worker: &mut W| std::iter::from_fn(next).for_each(|job| task(worker, job));
    // The first job stays on this thread, where its data is in the cache.
    let own = next();
    thread::scope(|scope| {
        for worker in others {
            if thread::Builder::new().spawn_scoped(scope, || work(worker)).is_err() {
                break;
            }
        }
        own.into_iter().for_each(|job| task(first, job));
        work(first);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_is_done_once() {
        for threads in 1..5 {
            let mut done = vec![Vec::new(); threads];
            share(&mut done, 0..1000, Vec::push);
            let mut done = done.concat();
            done.sort_unstable();
            assert!(done.into_iter().eq(0..1000));
        }
    }
}
