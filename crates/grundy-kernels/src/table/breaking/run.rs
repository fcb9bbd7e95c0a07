//! A run of guesses. One thread leads, heap after heap, and others may mark the long lags ahead of it.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::guess::{Guesser, suits_vectors};
use super::lags::{Lag, PAGE, PAGES, Ranks, Word};
use super::near::{Near, Recent};
use grundy_core::simd::{LANES, Shuffles, Simd, vectorised};
use grundy_core::threads;

/// The heaps whose long lags a thread marks at a time.
const UNIT: usize = 8 * LANES;
/// How many units may be marked at once. A long lag looks back past all of them.
const AHEAD: usize = 3;
/// The fewest pages of long lags that repay handing a unit over.
const LEAST_SHARED: usize = 256;

pub(super) struct Run<'a> {
    guesser: &'a Guesser,
    simd: Simd,
    shuffles: Option<Shuffles>,
    /// The heaps to guess, and the pages of ranks to mark for them.
    count: usize,
    pages: usize,
    /// The far lags that the leader marks, and those that any thread may.
    own: &'a [Lag],
    shared: &'a [Lag],
    /// The threads that can help, if any lags are shared.
    pub(super) helpers: usize,
    /// The ranks of each unit, once they are guessed.
    guessed: Vec<OnceLock<Ranks>>,
    /// The units that some thread has begun to mark.
    claimed: AtomicUsize,
    /// The marks of the latest units, each with one more than its number.
    marks: [(AtomicUsize, Mutex<Vec<Word>>); AHEAD],
    is_over: AtomicBool,
}

/// The guesses of a run, as values, and as the last of `ranks`.
pub(super) struct Guesses {
    pub(super) values: Vec<u16>,
    pub(super) ranks: Ranks,
}

impl<'a> Run<'a> {
    pub(super) fn new(guesser: &'a Guesser, simd: Simd, count: usize, pages: usize, threads: usize) -> Self {
        let (far, shuffles) = (&guesser.far[..], simd.shuffles().filter(|_| suits_vectors(pages)));
        let pages = if shuffles.is_some() { pages } else { usize::MAX }.min(guesser.count / PAGE);
        let short = far.partition_point(|lag| lag.back < AHEAD * UNIT);
        let is_shared = threads > 1 && (far.len() - short) * pages >= LEAST_SHARED;
        let (own, shared) = far.split_at(if is_shared { short } else { far.len() });
        let guessed =
            (0..if is_shared { count.div_ceil(UNIT) } else { 0 }).map(|_| OnceLock::new()).collect();
        let (claimed, marks, is_over) = Default::default();
        // One thread can mark each unit.
        let helpers = if is_shared { (threads - 1).min(AHEAD) } else { 0 };
        Run { guesser, simd, shuffles, count, pages, own, shared, helpers, guessed, claimed, marks, is_over }
    }

    /// Leads the run, with all its helpers.
    pub(super) fn complete(&self) -> Guesses {
        let guesses = OnceLock::new();
        threads::share(&mut vec![(); 1 + self.helpers], 0..=self.helpers, |(), job| match job {
            0 => _ = guesses.set(self.lead()),
            _ => self.help(),
        });
        guesses.into_inner().expect("the first job leads")
    }

    /// Guesses the heaps, or as many as have a rank left.
    pub(super) fn lead(&self) -> Guesses {
        let (mut ranks, mut values) = (self.start(), Vec::with_capacity(self.count + UNIT));
        let (words, near) = (self.pages.div_ceil(PAGES), self.guesser.near());
        let (mut shared, mut taken) = (vec![[0; LANES]; UNIT / LANES * words], Vec::new());
        let mut recent = Recent::after(std::array::from_fn(|lane| {
            ranks.found(&Lag::new(0, 0), lane).unwrap_or(self.guesser.count) as u16
        }));
        let (mask, first, mut end) = (self.guesser.mask, self.guesser.next(), self.count);
        for unit in 0..self.count.div_ceil(UNIT) {
            if self.helpers > 0 {
                let (ready, marks) = &self.marks[unit % AHEAD];
                threads::wait_until(|| {
                    ready.load(Acquire) > unit || self.mark_next(&ranks) && ready.load(Acquire) > unit
                });
                shared.copy_from_slice(&marks.lock().unwrap_or_else(PoisonError::into_inner));
            }
            for (shared, offset) in shared.chunks(words).zip((UNIT * unit..).step_by(LANES)) {
                vectorised!(self.simd, {
                    taken.clear();
                    taken.extend_from_slice(shared);
                    let lanes = self.fill(&near, &ranks, offset, &mut taken, &mut recent);
                    end = if lanes < LANES { end.min(offset + lanes) } else { end };
                    let (guessed, mut guesses) = (recent.advance(), [0; LANES]);
                    for lane in 0..LANES {
                        guesses[lane] = mask.common(first + offset + lane, guessed[lane]);
                    }
                    ranks.extend(&guessed);
                    values.extend_from_slice(&guesses);
                });
            }
            if end <= values.len() {
                break;
            } else if let Some(guessed) = self.guessed.get(unit) {
                guessed.get_or_init(|| ranks.part(ranks.len() - UNIT..ranks.len()));
            }
        }
        values.truncate(end);
        ranks.remove(LANES + end..ranks.len());
        self.is_over.store(true, Relaxed);
        Guesses { values, ranks }
    }

    /// Finds the ranks of the vector at `offset`, to which the shared lags give `taken`. Returns how many have one.
    #[inline(always)]
    fn fill(
        &self,
        near: &Near,
        ranks: &Ranks,
        offset: usize,
        taken: &mut Vec<Word>,
        recent: &mut Recent,
    ) -> usize {
        let (mut lags, mut pages, mut lane) = (self.own, 0..self.pages, 0);
        loop {
            self.mark(ranks, lags, offset, pages.clone(), taken);
            lane = near.fill(self.simd, taken, PAGE * pages.end, lane, recent);
            if lane == LANES || PAGE * pages.end == self.guesser.count {
                return lane;
            }
            (lags, pages) = (&self.guesser.far, pages.end..pages.end + 1);
            taken.resize(pages.end.div_ceil(PAGES), [0; LANES]);
        }
    }

    /// Marks long lags for the leader, who must have begun.
    pub(super) fn help(&self) {
        let mut ranks = self.start();
        threads::wait_until(|| {
            loop {
                while let Some(more) = self.guessed.get(ranks.len() / UNIT).and_then(OnceLock::get) {
                    ranks.append(more, 0..UNIT);
                }
                if !self.mark_next(&ranks) {
                    return self.claimed.load(Relaxed) == self.guessed.len() || self.is_over.load(Relaxed);
                }
            }
        });
    }

    /// Each thread keeps the ranks of the run for itself, after one vector of earlier ones.
    fn start(&self) -> Ranks {
        let earlier = &self.guesser.ranks;
        let mut ranks = earlier.part(earlier.len() - LANES..earlier.len());
        ranks.reserve(self.count + UNIT);
        ranks
    }

    /// Adds to `words` what `lags` give the vector of heaps at `offset` in the run.
    #[inline(always)]
    fn mark(&self, ranks: &Ranks, lags: &[Lag], offset: usize, pages: Range<usize>, words: &mut [Word]) {
        for (ranks, lags, place) in self.sources(ranks, lags, offset) {
            ranks.mark(self.shuffles, lags, place, pages.clone(), words);
        }
    }

    /// The lags that find a rank of the run from the vector at `offset`, and those that find an earlier one.
    #[inline(always)]
    fn sources<'s>(
        &'s self,
        ranks: &'s Ranks,
        lags: &'s [Lag],
        offset: usize,
    ) -> [(&'s Ranks, &'s [Lag], usize); 2] {
        let is_within = |lag: &Lag| lag.back <= LANES + offset;
        let count =
            if lags.last().is_none_or(is_within) { lags.len() } else { lags.partition_point(is_within) };
        let earlier = &self.guesser.ranks;
        [(ranks, &lags[..count], LANES + offset), (earlier, &lags[count..], earlier.len() + offset)]
    }

    /// Marks the long lags of the first unit that nobody has claimed, if `ranks` are enough for that.
    fn mark_next(&self, ranks: &Ranks) -> bool {
        let end = self.guessed.len().min(ranks.len() / UNIT + AHEAD);
        let Ok(unit) = self.claimed.fetch_update(Relaxed, Relaxed, |unit| (unit < end).then_some(unit + 1))
        else {
            return false;
        };
        let (ready, marks) = &self.marks[unit % AHEAD];
        let (mut marks, words) =
            (marks.lock().unwrap_or_else(PoisonError::into_inner), self.pages.div_ceil(PAGES));
        marks.clear();
        marks.resize(UNIT / LANES * words, [0; LANES]);
        vectorised!(self.simd, {
            for (words, offset) in marks.chunks_mut(words).zip((UNIT * unit..).step_by(LANES)) {
                self.mark(ranks, self.shared, offset, 0..self.pages, words);
            }
        });
        drop(marks);
        ready.store(unit + 1, Release);
        true
    }
}
