//! Work runs on a thread of its own, without the GIL. The caller's thread waits, looks out for Ctrl-C, and runs all
//! Python code that the work needs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use grundy::Budget;
use pyo3::prelude::*;

use crate::convert::exception;

/// Walks over expressions recurse as deep as the language nests, which is more than some systems' stacks.
const STACK_BYTES: usize = 64 << 20;
/// Ctrl-C is felt at once within this.
const TICK: Duration = Duration::from_millis(50);

#[derive(FromPyObject)]
pub(crate) struct Limits {
    timeout: Option<f64>,
    memory: u64,
    threads: Option<usize>,
    /// Whether `tick` is to hear of the methods that are tried.
    is_verbose: bool,
    /// It is called now and then with the progress and those methods, and may raise to end the work.
    tick: Py<PyAny>,
}

type Call = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// Takes calls to the caller's thread. `None` says that the work has ended.
pub(crate) struct Bridge {
    sender: Sender<Option<Call>>,
    receiver: Mutex<Receiver<Option<Call>>>,
}

impl Bridge {
    pub(crate) fn new() -> Arc<Bridge> {
        let (sender, receiver) = mpsc::channel();
        Arc::new(Bridge { sender, receiver: receiver.into() })
    }

    /// For the work's thread. `None` if this or an earlier call has raised, and then the work's result is dropped.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.sender.send(Some(Box::new(move |py| call(py).map(|value| drop(sender.send(value)))))).ok()?;
        receiver.recv().ok()
    }
}

/// Says that the work has ended, however it ends.
struct End<'e>(&'e Bridge);

impl Drop for End<'_> {
    fn drop(&mut self) {
        // The bridge holds the receiver.
        let _ = self.0.sender.send(None);
    }
}

#[derive(Default)]
struct News {
    progress: Option<(&'static str, u64, Option<u64>)>,
    attempts: Vec<String>,
}

fn lock<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Limits {
    fn budget(&self, news: &Arc<Mutex<News>>, cancelled: &Arc<AtomicBool>) -> Budget {
        let (progress, attempts) = (news.clone(), news.clone());
        let budget = Budget::new().memory(self.memory).cancel_on(cancelled.clone());
        let budget =
            budget.on_progress(move |now| lock(&progress).progress = Some((now.unit, now.done, now.total)));
        let budget = match self.is_verbose {
            true => budget.on_attempt(move |attempt| lock(&attempts).attempts.push(attempt.to_string())),
            false => budget,
        };
        let timeout = self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        self.threads.into_iter().fold(timeout.into_iter().fold(budget, Budget::timeout), Budget::threads)
    }

    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Budget) -> grundy::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_with(py, &Bridge::new(), work)
    }

    pub(crate) fn run_with<T: Send>(
        &self,
        py: Python<'_>,
        bridge: &Bridge,
        work: impl FnOnce(&Budget) -> grundy::Result<T> + Send,
    ) -> PyResult<T> {
        let (news, cancelled) = Default::default();
        let budget = self.budget(&news, &cancelled);
        let tick = || {
            let News { progress, attempts } = std::mem::take(&mut *lock(&news));
            py.check_signals().and_then(|()| self.tick.call1(py, (progress, attempts))).map(drop)
        };
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _end = End(bridge);
                work(&budget)
            })?;
            let (mut state, mut ticked) = (Ok(()), Instant::now());
            loop {
                match py.detach(|| lock(&bridge.receiver).recv_timeout(TICK)) {
                    Ok(None) => break,
                    Ok(Some(call)) => state = state.and_then(|()| call(py)),
                    Err(_) => {}
                }
                if ticked.elapsed() >= TICK {
                    (state, ticked) = (state.and_then(|()| tick()), Instant::now());
                }
                cancelled.store(state.is_err(), Relaxed);
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            state.and_then(|()| tick()).and_then(|()| result.map_err(|error| exception(py, &error)))
        })
    }
}
