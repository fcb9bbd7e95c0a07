//! The thread that draws the progress bar, and ends a run that outlasts its `--timeout`.
//!
//! The library stops by itself, but a read or a write can block, and a huge table takes long to print.

use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use crate::failure::{self, NO_ANSWER};
use crate::{lock, output, progress};

/// Walks over expressions recurse as deep as the language nests, which is more than some systems' main stack.
const STACK_BYTES: usize = 64 << 20;
/// The time that the library has to stop and say how far it got. With three ticks it stays under a second.
const GRACE: Duration = Duration::from_millis(600);
const TICK: Duration = Duration::from_millis(100);

/// When the time started, and how much there is.
static CLOCK: Mutex<Option<(Instant, Duration)>> = Mutex::new(None);

/// Starts the clock anew, or stops it.
pub(crate) fn allow(timeout: Option<Duration>) {
    *lock(&CLOCK) = timeout.map(|timeout| (Instant::now(), timeout));
}

/// Does a task that a timeout must not cut in two. If the time runs out meanwhile, the grace starts when it ends.
pub(crate) fn whole<T>(task: impl FnOnce() -> T) -> T {
    let mut clock = lock(&CLOCK);
    let result = task();
    if let Some((start, time)) = &mut *clock {
        *start += start.elapsed().saturating_sub(*time);
    }
    result
}

pub(crate) fn watch(work: impl Fn() -> ExitCode + Clone + Send + 'static) -> ExitCode {
    let Some((worker, ended)) = spawn(work.clone()) else { return work() };
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        progress::draw();
        let clock = lock(&CLOCK);
        if let Some((_, timeout)) = clock.filter(|(start, time)| start.elapsed() > time.saturating_add(GRACE))
        {
            // Nobody may be reading, so each write gets a tick at most.
            spawn(output::close).map(|(_, ended)| ended.recv_timeout(TICK));
            spawn(move || failure::timed_out(timeout)).map(|(_, ended)| ended.recv_timeout(TICK));
            std::process::exit(NO_ANSWER.into());
        }
    }
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A thread, and a channel that closes when it ends, however it ends.
fn spawn<T: Send + 'static>(
    task: impl FnOnce() -> T + Send + 'static,
) -> Option<(JoinHandle<T>, Receiver<()>)> {
    let (working, ended) = mpsc::channel();
    Some((Builder::new().stack_size(STACK_BYTES).spawn(move || (task(), working).0).ok()?, ended))
}
