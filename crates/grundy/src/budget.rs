//! Limits on time, memory and work, and the only use of the clock.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};

/// Work is counted in units of about a nanosecond, so that no choice of method hangs on the clock.
pub(crate) const MILLISECOND: u64 = 1_000_000;

/// How far a long computation has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, in the plural: `"positions"`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
}

type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// What one question may use. The default is no time limit, 4 GiB, and every core.
///
/// ```
/// use std::time::Duration;
/// let budget = grundy::Budget::new().timeout(Duration::from_secs(10)).memory(512 << 20).threads(1);
/// ```
#[derive(Clone)]
pub struct Budget {
    timeout: Option<Duration>,
    memory: u64,
    threads: Option<usize>,
    cancelled: Option<Arc<AtomicBool>>,
    observer: Option<Observer>,
}

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        Budget { timeout: None, memory: 4 << 30, threads: None, cancelled: None, observer: None }
    }

    /// Gives up this long after a question is asked.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Keeps tables and searches within this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Uses at most this many threads. No answer depends on the number.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Gives up soon after `flag` becomes true.
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancelled = Some(flag);
        self
    }

    /// Calls `observer` many times a second during long computations.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Starts the clock.
    pub(crate) fn start(&self) -> Meter {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Meter::new(Arc::new(Shared { budget: self.clone(), deadline, leased: AtomicU64::new(0) }), u64::MAX)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Budget::new()
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("timeout", &self.timeout)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

struct Shared {
    budget: Budget,
    deadline: Option<Instant>,
    leased: AtomicU64,
}

/// A running budget. Each thread needs its own: see [`Meter::slice`].
pub(crate) struct Meter {
    shared: Arc<Shared>,
    allowance: u64,
    spent: Cell<u64>,
    next_check: Cell<u64>,
}

impl Meter {
    fn new(shared: Arc<Shared>, allowance: u64) -> Self {
        Meter { shared, allowance, spent: Cell::new(0), next_check: Cell::new(allowance.min(MILLISECOND)) }
    }

    /// A meter on the same clock and memory that also stops, with a setback, after `work` units.
    /// What it spends is not charged to this one; [`Meter::within`] does that.
    pub(crate) fn slice(&self, work: u64) -> Meter {
        Meter::new(self.shared.clone(), work.min(self.remaining()))
    }

    /// Runs `task` on a slice of `work` units, and charges what it spends.
    pub(crate) fn within<T>(&self, work: u64, task: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let slice = self.slice(work);
        let result = task(&slice);
        self.spent.set(self.spent().saturating_add(slice.spent().min(slice.allowance)));
        result
    }

    /// Charges `work` units. Cheap enough for an inner loop.
    #[inline]
    pub(crate) fn tick(&self, work: u64) -> Result<()> {
        let spent = self.spent.get().saturating_add(work);
        self.spent.set(spent);
        if spent > self.next_check.get() { self.check() } else { Ok(()) }
    }

    /// Looks at the clock now.
    #[cold]
    pub(crate) fn check(&self) -> Result<()> {
        let Shared { budget, deadline, .. } = &*self.shared;
        if budget.cancelled.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        if let (Some(deadline), Some(timeout)) = (deadline, budget.timeout)
            && Instant::now() >= *deadline
        {
            let message = format!("no answer within the time limit of {} s", timeout.as_secs_f64());
            return Err(Error::new(ErrorKind::Timeout, message));
        }
        if self.spent() > self.allowance {
            return Err(Error::no_answer("the work allowed for this step ran out"));
        }
        self.next_check.set(self.spent().saturating_add(MILLISECOND).min(self.allowance));
        Ok(())
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub(crate) fn remaining(&self) -> u64 {
        self.allowance.saturating_sub(self.spent())
    }

    /// Tells the observer how far the work has come. Call it about once a millisecond at most.
    pub(crate) fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        if let Some(observer) = &self.shared.budget.observer {
            observer(Progress { unit, done, total });
        }
    }

    pub(crate) fn threads(&self) -> usize {
        // Asking the system reads files.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.shared.budget.threads.unwrap_or_else(|| *CORES)
    }

    /// Whether more than a quarter of the memory is leased.
    pub(crate) fn is_memory_tight(&self) -> bool {
        self.shared.leased.load(Relaxed) > self.shared.budget.memory / 4
    }

    /// Claims memory, before it is allocated, until the lease is dropped.
    pub(crate) fn lease(&self, bytes: u64) -> Result<Lease> {
        let mut lease = Lease { shared: self.shared.clone(), bytes: 0 };
        lease.resize(bytes)?;
        Ok(lease)
    }
}

/// A claim on part of the memory budget.
pub(crate) struct Lease {
    shared: Arc<Shared>,
    bytes: u64,
}

impl Lease {
    /// Changes the claim to `bytes` in all, or leaves it as it was.
    pub(crate) fn resize(&mut self, bytes: u64) -> Result<()> {
        let limit = self.shared.budget.memory;
        let total = |leased: u64| (leased - self.bytes).saturating_add(bytes);
        match self.shared.leased.fetch_update(Relaxed, Relaxed, |l| Some(total(l)).filter(|&t| t <= limit)) {
            Ok(_) => {
                self.bytes = bytes;
                Ok(())
            }
            Err(leased) => {
                let (needed, limit) = (size(total(leased)), size(limit));
                let message = format!("this needs at least {needed} of memory, and the limit is {limit}");
                Err(Error::new(ErrorKind::Memory, message))
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shared.leased.fetch_sub(self.bytes, Relaxed);
    }
}

fn size(bytes: u64) -> String {
    let step = bytes.max(1).ilog2() / 10;
    let unit = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][step as usize];
    format!("{} {unit}", (bytes as f64 / (1u64 << (10 * step)) as f64 * 10.0).ceil() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_stops_with_a_setback_and_is_charged() {
        let meter = Budget::new().start();
        let error = meter.within(100, |slice| (0..101).try_for_each(|_| slice.tick(1))).unwrap_err();
        assert!(error.is_setback());
        assert_eq!(meter.spent(), 100);
    }

    #[test]
    fn leases_share_the_limit_and_give_it_back() {
        let meter = Budget::new().memory(1000).start();
        let first = meter.lease(600).unwrap();
        assert_eq!(meter.lease(600).err().map(|e| e.kind()), Some(ErrorKind::Memory));
        drop(first);
        assert!(meter.lease(1000).is_ok());
    }

    #[test]
    fn the_clock_and_the_flag_stop_the_work() {
        let late = Budget::new().timeout(Duration::ZERO).start();
        assert_eq!(late.tick(2 * MILLISECOND).unwrap_err().kind(), ErrorKind::Timeout);
        let cancelled = Budget::new().cancel_on(Arc::new(AtomicBool::new(true))).start();
        assert_eq!(cancelled.check().unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
