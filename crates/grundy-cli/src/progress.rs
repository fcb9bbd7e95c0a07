//! A progress bar on stderr, for work that lasts over a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grundy::{Budget, Progress};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

pub(crate) fn watch<T>(budget: Budget, work: impl FnOnce(&Budget) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&budget);
    }
    let latest: Arc<Mutex<Option<Progress>>> = Arc::default();
    let slot = latest.clone();
    let budget = budget
        .on_progress(move |progress| *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress));
    std::thread::scope(|scope| {
        // The channel closes when the work ends, however it ends.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on =
                |wait| ended.recv_timeout(Duration::from_millis(wait)) == Err(RecvTimeoutError::Timeout);
            if goes_on(1000) {
                let (bar, mut shown) = (ProgressBar::no_length().with_elapsed(Duration::from_secs(1)), None);
                while goes_on(100) {
                    let progress = *latest.lock().unwrap_or_else(PoisonError::into_inner);
                    draw(&bar, progress, std::mem::replace(&mut shown, progress));
                }
                bar.finish_and_clear();
            }
        });
        work(&budget)
    })
}

fn draw(bar: &ProgressBar, progress: Option<Progress>, before: Option<Progress>) {
    let template = match progress.map(|progress| progress.total) {
        None => "{spinner} working, {elapsed}",
        Some(None) => "{spinner} {human_pos} {msg}, {rate} a second, {elapsed}",
        Some(Some(_)) => "{wide_bar} {human_pos} of {human_len} {msg}, {rate} a second, {eta} left",
    };
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", indicatif::HumanCount(state.per_sec() as u64));
    };
    bar.set_style(
        ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_spinner())
            .with_key("rate", rate),
    );
    if let Some(Progress { unit, done, total, .. }) = progress {
        bar.set_message(unit);
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
        // What was done before this count was first seen says nothing of the rate.
        if before.is_none_or(|before| before.unit != unit || before.done > done) {
            bar.reset_eta();
        }
    }
    bar.tick();
}
