//! One thread's depth-first search for nimbers, on a stack of its own.
//!
//! To learn whether a position has the value k, it looks for an option with that value. If there is none, the value is
//! the least that no option has, so it looks for each smaller one in turn. Of an option that splits, it finds the
//! values of the smaller parts, and asks the largest only whether it makes up the difference.

use std::sync::atomic::Ordering::Relaxed;

use super::classes::Classes;
use super::knowledge::{Knowledge, SMALL, Wanted};
use super::moves::Moves;
use super::options::{Options, Place};
use super::shared::{Method, Shared};
use crate::mask::Mask;
use grundy_core::{Lease, Meter, Result};

/// The work between two looks at what the other threads have found.
const ROUND: u64 = 100_000;
/// Only so many frames at the bottom of the stack are looked at then. The others end soon anyway.
const WATCHED: usize = 16;
/// If every option has so many vertices, each takes so long that all are first looked up by class, mirrors included.
const LARGE: u32 = 30;
/// A larger value is too rare to look for among the options before the smaller ones: that visits nearly everything.
const COMMON: u32 = 4;

struct Frame<M> {
    /// The position that was asked about, and the isomorphic one that is searched.
    asked: M,
    position: M,
    invariant: Option<u64>,
    wanted: Wanted,
    known: Knowledge,
    /// The least value that no option has been seen to have in a whole pass.
    lacking: Option<u32>,
    /// The value that this pass looks for. From [`SMALL`] on, it finds the value of every option instead.
    sought: u32,
    /// Whether its one option is really the position itself, in parts.
    is_sum: bool,
    /// Where its options begin, and the candidate in hand.
    first: Place,
    next: usize,
    /// Whether this pass has left a candidate to another thread, and whether it has come back for those.
    has_skipped: bool,
    is_back: bool,
    started: u64,
}

pub(super) struct Worker<M> {
    /// Its number among the threads.
    number: usize,
    frames: Vec<Frame<M>>,
    options: Options<M>,
    classes: Classes,
    work: u64,
    /// The entries that it has made since it last told the table.
    added: usize,
    pub(super) searched: u64,
    lease: Lease,
}

/// Why a worker has stopped.
pub(super) enum Stop {
    Answer(Knowledge),
    /// Its turn is over, the table is full, or another thread has stopped.
    Pause,
}

impl<M: Mask> Worker<M> {
    pub(super) fn new(number: usize, moves: &Moves<M>, meter: &Meter) -> Result<Self> {
        let (frames, options, classes, lease) =
            (Vec::new(), Options::new(), Classes::new(moves), meter.lease(0)?);
        Ok(Worker { number, frames, options, classes, work: 0, added: 0, searched: 0, lease })
    }

    /// Drops the question in hand.
    pub(super) fn clear(&mut self) {
        self.frames.clear();
        self.options.truncate(Default::default());
    }

    /// Works on a question about a connected position, from where it paused.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        shared: &Shared<M>,
        root: &M,
        wanted: Wanted,
        meter: &Meter,
    ) -> Result<Stop> {
        let (mut paid, mut room) = (self.work, shared.table.room() / 4);
        loop {
            if self.work - paid > ROUND || self.added > room {
                shared.table.entries.fetch_add(std::mem::take(&mut self.added), Relaxed);
                meter.tick(self.work - std::mem::replace(&mut paid, self.work))?;
                self.claim(root)?;
                room = shared.table.room() / 4;
                if shared.table.is_full() || shared.is_over.load(Relaxed) || meter.spent() > shared.turn {
                    return Ok(Stop::Pause);
                }
                self.catch_up(shared);
            }
            let question =
                if self.frames.is_empty() { Some((root.clone(), wanted)) } else { self.question(shared) };
            let (part, known) = match question {
                Some((part, wanted)) if let Some(known) = self.enter(shared, &part, wanted) => (part, known),
                Some(_) => continue,
                None => self.leave(shared),
            };
            let Some(frame) = self.frames.last() else {
                shared.table.entries.fetch_add(std::mem::take(&mut self.added), Relaxed);
                return meter.tick(self.work - paid).map(|()| Stop::Answer(known));
            };
            let candidate = &mut self.options.candidates[frame.next];
            match known.value().filter(|_| !candidate.rest.is_empty()) {
                Some(value) => {
                    (candidate.sum, candidate.rest) = (candidate.sum ^ value, candidate.rest.without(&part))
                }
                None => candidate.known |= known,
            }
        }
    }

    fn claim(&mut self, like: &M) -> Result<()> {
        let frames = self.frames.capacity() * (size_of::<Frame<M>>() + 2 * size_of_val(like.as_ref()));
        self.lease.resize((frames + self.options.bytes(like)) as u64)
    }

    /// Drops the work that another thread has made needless.
    #[inline(always)]
    fn catch_up(&mut self, shared: &Shared<M>) {
        let watched = if shared.busy.is_empty() { 0 } else { WATCHED.min(self.frames.len()) };
        for depth in 0..watched {
            let frame = &mut self.frames[depth];
            frame.known |= shared.known(&frame.position);
            if frame.known.answers(frame.wanted) || frame.known.excludes(frame.sought) {
                while self.frames.len() > depth + 1 {
                    self.leave(shared);
                }
                return;
            }
        }
    }

    /// What the top frame needs to know next, unless it has its answer.
    #[inline(always)]
    fn question(&mut self, shared: &Shared<M>) -> Option<(M, Wanted)> {
        let frame = self.frames.last_mut()?;
        while !frame.known.answers(frame.wanted) {
            if frame.known.excludes(frame.sought) || frame.lacking == Some(frame.sought) {
                if frame.lacking == Some(frame.known.least()) {
                    frame.known = Knowledge::exactly(frame.known.least());
                    break;
                }
                (frame.sought, frame.next) = (frame.known.least(), frame.first.candidates);
                (frame.has_skipped, frame.is_back) = (false, false);
                if shared.sign(&frame.position).is_some() {
                    self.added += usize::from(shared.table.add(
                        &frame.position,
                        frame.known,
                        self.work - frame.started,
                    ));
                }
            }
            let Some(candidate) = self.options.candidates.get(frame.next) else {
                if std::mem::take(&mut frame.has_skipped) {
                    (frame.next, frame.is_back) = (frame.first.candidates, true);
                } else if frame.sought < SMALL {
                    frame.lacking = Some(frame.sought);
                } else {
                    frame.known = Knowledge::exactly(self.options.value(frame.first, frame.is_sum));
                }
                continue;
            };
            let wanted = Some(frame.sought ^ candidate.sum).filter(|&value| value.max(frame.sought) < SMALL);
            self.work += 5;
            if !candidate.rest.is_empty() {
                return Some((shared.moves.component(&candidate.rest, &candidate.rest), None));
            } else if !candidate.known.answers(wanted) {
                let is_busy =
                    shared.sign(&candidate.largest).is_some_and(|(sign, hash)| sign.load(Relaxed) == hash);
                if frame.is_back || !is_busy {
                    return Some((candidate.largest.clone(), wanted));
                }
                frame.has_skipped = true;
            } else if let Some(value) = candidate.known.value().filter(|_| !frame.is_sum) {
                frame.known.exclude(value ^ candidate.sum);
            }
            frame.next += 1;
        }
        None
    }

    /// Answers a question at once, or else opens a frame for it.
    #[inline(always)]
    fn enter(&mut self, shared: &Shared<M>, asked: &M, wanted: Wanted) -> Option<Knowledge> {
        let (mut known, started) = (shared.known(asked), self.work);
        self.work += 30;
        if known.answers(wanted) {
            return Some(known);
        }
        let (position, invariant) = match shared.method {
            Method::Pruning => self.identify(shared, asked, &mut known),
            Method::Mex => (asked.clone(), None),
        };
        if known.answers(wanted) {
            return Some(known);
        }
        if let Some((sign, hash)) = shared.sign(asked) {
            sign.store(hash, Relaxed);
            self.added += usize::from(
                invariant.is_some_and(|invariant| shared.table.add_class(&position, invariant, 0)),
            );
        }
        let (first, mut is_sum, mut sought) = (self.options.end(), false, SMALL);
        if shared.method == Method::Mex {
            is_sum = self.options.list(shared, &position, &mut self.work);
            // Threads that took the same way would do the same work.
            if self.number % 2 == 1 {
                self.options.candidates[first.candidates..].reverse();
            }
        } else {
            known |= self.options.split(shared, &position, wanted, &mut self.work);
            sought = wanted.filter(|&value| value < COMMON).unwrap_or(known.least());
            if !known.answers(wanted) {
                self.order(shared, first);
            }
        }
        self.searched += 1;
        self.frames.push(Frame {
            asked: asked.clone(),
            position,
            invariant,
            wanted,
            known,
            lacking: None,
            sought,
            is_sum,
            first,
            next: first.candidates,
            has_skipped: false,
            is_back: false,
            started,
        });
        None
    }

    #[inline(always)]
    fn order(&mut self, shared: &Shared<M>, first: Place) {
        let places = first.candidates..self.options.candidates.len();
        if self.options.candidates[places.clone()].iter().all(|candidate| candidate.largest.count() >= LARGE)
        {
            for place in places {
                let (asked, mut known) =
                    (self.options.candidates[place].largest.clone(), Knowledge::default());
                let largest = self.identify(shared, &asked, &mut known).0;
                let candidate = &mut self.options.candidates[place];
                candidate.largest = largest;
                candidate.known |= known;
            }
        }
        self.options.sort(shared, first, &mut self.work);
    }

    /// Closes the top frame, and keeps what it has learnt.
    #[inline(always)]
    fn leave(&mut self, shared: &Shared<M>) -> (M, Knowledge) {
        let frame = self.frames.pop().expect("a frame is open");
        self.options.truncate(frame.first);
        let (table, work) = (shared.table, self.work - frame.started);
        self.added += usize::from(table.add(&frame.position, frame.known, work))
            + usize::from(frame.asked != frame.position && table.add(&frame.asked, frame.known, 0))
            + usize::from(
                frame.invariant.is_some_and(|invariant| table.add_class(&frame.position, invariant, work)),
            );
        shared.sign(&frame.asked).inspect(|(sign, _)| sign.store(0, Relaxed));
        (frame.asked, frame.known)
    }

    /// The position that stands for the class of `asked`, and its invariant. It adds what is known of that class.
    #[inline(always)]
    fn identify(&mut self, shared: &Shared<M>, asked: &M, known: &mut Knowledge) -> (M, Option<u64>) {
        let class =
            self.classes.of(shared.moves, shared.table, &shared.moves.without_twins(asked), &mut self.work);
        let before = *known;
        *known |= class.known;
        self.added += usize::from(*known != before && shared.table.add(asked, *known, 0));
        (class.position, Some(class.invariant))
    }
}
