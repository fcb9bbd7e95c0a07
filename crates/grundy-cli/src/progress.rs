//! A progress bar on stderr, for work that lasts over a second.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Instant;

use grundy::{Budget, Progress};

use crate::lock;

/// It leaves room for the words on a screen of 80 columns.
const BAR_WIDTH: usize = 16;

struct Bar {
    /// When the work in hand started.
    started: Option<Instant>,
    /// The latest count, and when and where it was first seen, which give its rate.
    count: Option<(Progress, Instant, u64)>,
    /// The length of the line on the screen.
    drawn: usize,
}

static BAR: Mutex<Bar> = Mutex::new(Bar { started: None, count: None, drawn: 0 });

pub(crate) fn watch<T>(budget: Budget, work: impl FnOnce(&Budget) -> T) -> T {
    *lock(&BAR) = Bar { started: io::stderr().is_terminal().then(Instant::now), count: None, drawn: 0 };
    let result = work(&budget.on_progress(|now| {
        let count = &mut lock(&BAR).count;
        let same = count.filter(|(last, ..)| last.unit == now.unit && last.done <= now.done);
        *count = Some(same.map_or((now, Instant::now(), now.done), |(_, since, first)| (now, since, first)));
    }));
    lock(&BAR).started = None;
    erase();
    result
}

pub(crate) fn draw() {
    let mut bar = lock(&BAR);
    let Some(seconds @ 1..) = bar.started.map(|started| started.elapsed().as_secs()) else { return };
    let Some((Progress { unit, done, total, .. }, since, first)) = bar.count else {
        return bar.show(&format!("working, {seconds} s"));
    };
    let rate = ((done - first) as f64 / since.elapsed().as_secs_f64()) as u64;
    let Some(total) = total.filter(|&total| total > done && rate > 0) else {
        return bar.show(&format!("{done} {unit}, {rate} a second, {seconds} s"));
    };
    let (filled, left) = ((done as f64 / total as f64 * BAR_WIDTH as f64) as usize, (total - done) / rate);
    bar.show(&format!("{:░<BAR_WIDTH$} {done} of {total} {unit}, {left} s left", "█".repeat(filled)));
}

/// Makes way for a message.
pub(crate) fn erase() {
    lock(&BAR).show("");
}

impl Bar {
    fn show(&mut self, line: &str) {
        if self.drawn > 0 || !line.is_empty() {
            // A line that wraps could not be written over.
            let room = terminal_size::terminal_size_of(io::stderr()).map_or(79, |size| size.0.0.max(1) - 1);
            let (room, old) = (usize::from(room), std::mem::replace(&mut self.drawn, line.chars().count()));
            let _ = write!(io::stderr(), "\r{line:0$.room$}\r", old.min(room));
        }
    }
}
