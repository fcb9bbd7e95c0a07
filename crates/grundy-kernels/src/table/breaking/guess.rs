//! The least common value that no option has: the value of a heap, unless that is rare.
//!
//! Only a split into a rare and a common part has a common value. So each rare heap is a fixed
//! distance to look back, and a fixed xor to apply to the rank that is found there.

use super::lags::{Lag, PAGE, PAGES, Ranks};
use super::mask::Mask;
use super::near::Near;
use crate::shape::TakeAndBreak;
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::simd::LANES;

/// The work for one lag of one heap: for a page, for a word, and for all pages without vectors.
const PAGE_COST: f64 = 0.02;
const WORD_COST: f64 = 0.02;
const SCALAR_COST: f64 = 1.5;
/// The latest heaps, which stand for the next.
const SAMPLE: usize = 256 * LANES;

/// How many pages of ranks to mark at once, for heaps like the latest, and the work for one lag of one heap.
/// Further pages are marked one by one, for the vectors of heaps that need them.
pub(super) fn best_pages(mask: Mask, values: &Values) -> (usize, f64) {
    let pages =
        Vec::from_iter(values.iter().rev().take(SAMPLE).map(|value| mask.rank(value) as usize / PAGE + 1));
    let needs = Vec::from_iter(pages.chunks(LANES).flat_map(|vector| vector.iter().max()));
    let cost = |&&pages: &&usize| {
        let further =
            needs.iter().map(|need| need.saturating_sub(pages)).sum::<usize>() as f64 / needs.len() as f64;
        let cost =
            PAGE_COST * (pages as f64 + further) + WORD_COST * (pages.div_ceil(PAGES) as f64 + further);
        (pages, cost.min(SCALAR_COST))
    };
    needs.iter().map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((1, SCALAR_COST))
}

/// Whether so many pages are marked sooner in vectors than one lag of one heap at a time.
pub(super) fn suits_vectors(pages: usize) -> bool {
    (PAGE_COST + WORD_COST / PAGES as f64) * (pages as f64) < SCALAR_COST
}

/// What is needed to guess the next heaps.
pub(super) struct Guesser {
    pub(super) mask: Mask,
    /// How many ranks there are, a power of two.
    pub(super) count: usize,
    /// The ranks of the heaps from `first` on.
    pub(super) ranks: Ranks,
    first: usize,
    /// The lags shorter than a vector, as distances and xors, and the others, the shortest first.
    near: Vec<(usize, u32)>,
    pub(super) far: Vec<Lag>,
    /// The first heap at which the lags are exactly the splits with a rare part, and a vector of heaps is known.
    ready: usize,
}

impl Guesser {
    /// `bound` is a power of two above every value, from 64 to twice the most ranks.
    pub(super) fn new(game: &TakeAndBreak, mask: Mask, bound: usize, values: &Values) -> Self {
        let mut guesser = Guesser {
            mask,
            ranks: Ranks::default(),
            first: 0,
            near: Vec::new(),
            far: Vec::new(),
            ready: (game.most_taken() + 2 * game.floor()).max(LANES),
            count: bound / 2,
        };
        // Where the heap's parity counts, taking an odd number turns a common value into a rare one.
        for step in game.leaving(1).iter().filter(|step| mask.parity.is_none() || step.take % 2 == 0) {
            guesser.add(step.take, 0);
        }
        with_cells!(&values.cells, g => for (heap, value) in g.iter().enumerate() {
            if !mask.is_common(heap, value.index() as u32) {
                guesser.add_rare(game, heap, value.index() as u32);
            }
        });
        guesser.recall(values);
        guesser
    }

    fn add(&mut self, back: usize, xor: u32) {
        if back < LANES { self.near.push((back, xor)) } else { self.far.push(Lag::new(back, xor)) }
    }

    fn add_rare(&mut self, game: &TakeAndBreak, heap: usize, value: u32) {
        self.ready = self.ready.max(heap + game.most_taken() + game.floor());
        for step in game.leaving(2).iter().filter(|step| heap >= step.least) {
            self.add(heap + step.take, self.mask.rank(value));
        }
    }

    fn rank(&self, heap: usize, value: u32) -> Option<u32> {
        self.mask.is_common(heap, value).then(|| self.mask.rank(value))
    }

    /// How many ranks must be kept.
    fn reach(&self) -> usize {
        self.far.last().map_or(LANES, |lag| lag.back)
    }

    /// Sorts the lags, and reads the ranks as far back as they reach.
    fn recall(&mut self, values: &Values) {
        self.far.sort_by_key(|lag| lag.back);
        let first = values.len().saturating_sub(self.reach());
        if first < self.first || first > self.next() {
            (self.first, self.ranks) = (first, Ranks::default());
        }
        for heap in self.next()..values.len() {
            self.ranks.push(self.rank(heap, values.get(heap)));
        }
    }

    /// The heap that is to be guessed next.
    pub(super) fn next(&self) -> usize {
        self.first + self.ranks.len()
    }

    pub(super) fn near(&self) -> Near {
        Near::new(&self.near)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.next() >= self.ready
    }

    pub(super) fn lags(&self) -> usize {
        self.near.len() + self.far.len()
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.ranks.len() + size_of::<Lag>() * self.lags()
    }

    /// Forgets its guesses from the last of `values` on, and learns that one, which is certain.
    pub(super) fn learn(&mut self, game: &TakeAndBreak, values: &Values) {
        let (heap, value) = (values.len() - 1, values.get(values.len() - 1));
        if !self.mask.is_common(heap, value) {
            self.add_rare(game, heap, value);
        }
        self.ranks.remove(heap.saturating_sub(self.first)..self.ranks.len());
        self.recall(values);
    }

    /// Goes on after the last `count` of `ranks`, which are guesses.
    pub(super) fn advance(&mut self, ranks: &Ranks, count: usize) {
        let (kept, next) = (count.min(self.reach()), self.next() + count);
        // Old ranks are dropped once they are as many as those that must be kept.
        let stale = self.ranks.len().saturating_sub(self.reach() - kept);
        if kept < count || stale > self.reach() {
            self.ranks.remove(0..stale);
        }
        self.ranks.append(ranks, ranks.len() - kept..ranks.len());
        self.first = next - self.ranks.len();
    }
}
