//! Limits on time, memory and work, and the only use of the clock.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use web_time::Instant;

use crate::error::{Error, ErrorKind, Result};

/// Work is counted in units of about a nanosecond, so that no choice of method hangs on the clock.
pub const MILLISECOND: u64 = 1_000_000;

/// The work between two looks at the clock. A look costs about 25 units, and some steps take a
/// thousand times what they are charged.
const BETWEEN_CHECKS: u64 = 1 << 14;

/// [`Meter::early`] leaves one part in this many of the time.
const SPARED: u32 = 20;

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

/// One method that was tried on a question. It displays as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// What was tried: `"a table"`.
    pub method: &'static str,
    /// The work that it took, as time on a typical machine. It is counted, so it is the same on every run.
    pub work: Duration,
    /// What it gave, or why it stopped.
    pub outcome: String,
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} ms of work: {}", self.method, self.work.as_millis(), self.outcome)
    }
}

type Observer<T> = Option<Arc<dyn Fn(T) + Send + Sync>>;

/// What one question may use. The default is no time limit, 4 GiB, and every core.
///
/// ```
/// # use grundy_core as grundy;
/// use std::time::Duration;
/// let budget = grundy::Budget::new().timeout(Duration::from_secs(10)).memory(512 << 20).threads(1);
/// ```
#[derive(Clone)]
pub struct Budget {
    timeout: Option<Duration>,
    memory: u64,
    threads: Option<usize>,
    cancelled: Option<Arc<AtomicBool>>,
    on_progress: Observer<Progress>,
    on_attempt: Observer<Attempt>,
}

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        Budget {
            timeout: None,
            memory: 4 << 30,
            threads: None,
            cancelled: None,
            on_progress: None,
            on_attempt: None,
        }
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
        self.on_progress = Some(Arc::new(observer));
        self
    }

    /// Calls `observer` as each method that is tried comes to an end, whether or not it answers the question.
    #[must_use]
    pub fn on_attempt(mut self, observer: impl Fn(Attempt) + Send + Sync + 'static) -> Self {
        self.on_attempt = Some(Arc::new(observer));
        self
    }

    /// Starts the clock.
    #[doc(hidden)]
    pub fn start(&self) -> Meter {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let shared = Arc::new(Shared { budget: self.clone(), leased: AtomicU64::new(0) });
        Meter {
            shared,
            deadline,
            allowance: u64::MAX,
            spent: Cell::new(0),
            next_check: Cell::new(BETWEEN_CHECKS),
            goal: 0,
        }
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
    leased: AtomicU64,
}

/// A running budget. Each thread needs its own: see [`Meter::slice`].
pub struct Meter {
    shared: Arc<Shared>,
    deadline: Option<Instant>,
    allowance: u64,
    spent: Cell<u64>,
    next_check: Cell<u64>,
    /// The least total that is reported: see [`Meter::toward`].
    goal: u64,
}

/// The time since it was started. It may decide when work is saved, but never which work is done.
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

impl Meter {
    /// A meter on the same clock and memory that also gives up after `work` units, or when this one would.
    /// What it spends is not charged to this one; [`Meter::within`] does that.
    pub fn slice(&self, work: u64) -> Meter {
        self.aside(work.min(self.remaining()))
    }

    /// A slice that has all of `work`, however little is left here: for an estimate or an analysis, whose result
    /// must not depend on who asks.
    pub fn aside(&self, work: u64) -> Meter {
        // It goes on with this one's countdown, or a run of short slices would never look at the clock.
        let next_check = Cell::new(self.next_check.get().saturating_sub(self.spent()).min(work));
        Meter {
            shared: self.shared.clone(),
            deadline: self.deadline,
            allowance: work,
            spent: Cell::new(0),
            next_check,
            goal: self.goal,
        }
    }

    /// An aside with no deadline, for wording an answer whose search may have used all the time.
    pub fn overtime(&self, work: u64) -> Meter {
        Meter { deadline: None, ..self.aside(work) }
    }

    /// Runs `task` on a slice of `work` units, and charges what it spends.
    pub fn within<T>(&self, work: u64, task: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let slice = self.slice(work);
        let result = task(&slice);
        self.spent.set(self.spent().saturating_add(slice.spent().min(slice.allowance)));
        result
    }

    /// Runs `task` with a deadline that leaves a little time, to make use of what it has found if it runs out.
    pub fn early<T>(&self, task: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let spare = self.shared.budget.timeout.unwrap_or_default() / SPARED;
        let own = Meter { deadline: self.deadline.map(|deadline| deadline - spare), ..self.slice(u64::MAX) };
        let result = task(&own);
        self.spent.set(self.spent().saturating_add(own.spent()));
        result
    }

    /// Runs one step of a count to `goal`, which the observer is told in place of the step's own end.
    pub fn toward<T>(&self, goal: u64, step: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let own = Meter { goal, ..self.slice(u64::MAX) };
        let result = step(&own);
        self.spent.set(self.spent().saturating_add(own.spent()));
        result
    }

    /// Charges `work` units. Cheap enough for an inner loop.
    #[inline]
    pub fn tick(&self, work: u64) -> Result<()> {
        let spent = self.spent.get().saturating_add(work);
        self.spent.set(spent);
        if spent > self.next_check.get() { self.check() } else { Ok(()) }
    }

    /// Looks at the clock now.
    #[cold]
    pub fn check(&self) -> Result<()> {
        let budget = &self.shared.budget;
        if budget.cancelled.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        if let (Some(deadline), Some(timeout)) = (self.deadline, budget.timeout)
            && Instant::now() >= deadline
        {
            let message = format!("no answer within the time limit of {} s", timeout.as_secs_f64());
            return Err(Error::new(ErrorKind::Timeout, message));
        }
        if self.spent() > self.allowance {
            return Err(Error::no_answer("the work allowed for this step ran out"));
        }
        self.next_check.set(self.spent().saturating_add(BETWEEN_CHECKS).min(self.allowance));
        Ok(())
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn remaining(&self) -> u64 {
        self.allowance.saturating_sub(self.spent())
    }

    /// Whether its work has a limit of its own, besides the clock.
    pub fn is_rationed(&self) -> bool {
        self.allowance < u64::MAX / 2
    }

    /// Tells the observer how far the work has come. Call it about once a millisecond at most.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        if let Some(observer) = &self.shared.budget.on_progress {
            observer(Progress { unit, done, total: total.map(|total| total.max(self.goal)) });
        }
    }

    /// Tells the observer of a method that has ended, after `work` units.
    pub fn attempted(&self, method: &'static str, work: u64, outcome: impl FnOnce() -> String) {
        if let Some(observer) = &self.shared.budget.on_attempt {
            observer(Attempt { method, work: Duration::from_nanos(work), outcome: outcome() });
        }
    }

    /// How many threads may work. WebAssembly cannot start any.
    pub fn threads(&self) -> usize {
        // Asking the system reads files.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if cfg!(target_family = "wasm") { 1 } else { self.shared.budget.threads.unwrap_or_else(|| *CORES) }
    }

    /// Whether more than a quarter of the memory is leased.
    pub fn is_memory_tight(&self) -> bool {
        self.leased() > self.shared.budget.memory / 4
    }

    pub fn leased(&self) -> u64 {
        self.shared.leased.load(Relaxed)
    }

    /// Claims memory, before it is allocated, until the lease is dropped.
    pub fn lease(&self, bytes: u64) -> Result<Lease> {
        let mut lease = Lease { shared: self.shared.clone(), bytes: 0 };
        lease.resize(bytes)?;
        Ok(lease)
    }
}

/// A claim on part of the memory budget.
pub struct Lease {
    shared: Arc<Shared>,
    bytes: u64,
}

impl Lease {
    /// Changes the claim to `bytes` in all, or leaves it as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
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

/// A claim that grows by many small amounts. It asks the budget in steps, so a small one asks nothing.
#[derive(Default)]
pub struct GrowingLease {
    bytes: u64,
    /// Boxed, since every list has room for one.
    lease: Option<Box<Lease>>,
}

impl GrowingLease {
    const STEP: u64 = 1 << 16;

    #[inline]
    pub fn grow(&mut self, bytes: u64, meter: &Meter) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.lease.as_ref().map_or(Self::STEP, |lease| lease.bytes) {
            self.claim(meter)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn claim(&mut self, meter: &Meter) -> Result<()> {
        self.lease.get_or_insert(Box::new(meter.lease(0)?)).resize(self.bytes.saturating_add(Self::STEP))
    }

    /// What it has asked of the budget, if anything.
    #[inline]
    pub(crate) fn into_claim(self) -> Option<Box<Lease>> {
        self.lease
    }

    /// Starts again from nothing, within what is claimed already.
    #[inline]
    pub fn reuse(&mut self) {
        self.bytes = 0;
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
    fn a_slice_gives_up_and_is_charged() {
        let meter = Budget::new().start();
        let error = meter.within(100, |slice| (0..101).try_for_each(|_| slice.tick(1))).unwrap_err();
        assert!(error.is_inconclusive());
        assert_eq!(meter.spent(), 100);
    }

    #[test]
    fn every_child_stops_when_cancelled_however_short_it_is() {
        let meter = Budget::new().cancel_on(Arc::new(AtomicBool::new(true))).start();
        let mut turns = (0..BETWEEN_CHECKS).map(|_| meter.within(10, |slice| slice.tick(5)));
        assert_eq!(turns.find_map(Result::err).unwrap().kind(), ErrorKind::Cancelled);
        for child in [meter.aside(10), meter.overtime(10)] {
            assert_eq!(child.tick(1).unwrap_err().kind(), ErrorKind::Cancelled);
        }
        assert!(Budget::new().timeout(Duration::ZERO).start().overtime(10).check().is_ok());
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
