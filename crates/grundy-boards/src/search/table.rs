//! The positions that a search has met, with whole keys, shared by its threads.
//!
//! While threads work, entries are only added and only gain knowledge, so none needs a lock. The table grows, or
//! forgets its cheapest entries, while they pause.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::knowledge::Knowledge;
use crate::mask::{Mask, mix};
use grundy_core::{Lease, Meter, Result, simd, threads};

/// An entry is a head and then a position. The head is 0 while the entry is free, and this while it is being written.
const CLAIMED: u64 = 1;
const READY: u64 = 1 << 63;
/// The position stands for a class, and is filed under its invariant, which the head holds in place of knowledge.
const CLASS: u64 = 1 << 62;
/// Then come the bits of the work that the entry saves, and its contents.
const COSTS: usize = 64;
const CONTENTS: u64 = (1 << Knowledge::BITS) - 1;

/// The first table fits the fastest cache.
const FIRST_HOMES: usize = 1 << 8;
/// The most entries in a hundred places. Beyond this, the look for a missing key passes several lines of the cache.
const FULL: usize = 68;
/// So many in a hundred stay when it forgets.
const KEPT: usize = 40;
/// A look does not wrap round, so these places follow the last home. An entry that finds none is lost.
const SPARE: usize = 64;
/// The words in a line of the cache, and in a page.
const LINE: usize = 8;
const PAGE: usize = 512;
/// The most classes with one invariant, since a look tries them all.
const MOST_CLASSES: usize = 4;

pub(super) struct Table<M> {
    /// The entries begin at `skew`, with a line of the cache.
    words: Vec<AtomicU64>,
    skew: usize,
    /// The vertices of the graph, and the places at which a look may begin.
    len: usize,
    homes: usize,
    /// The entries that have been told of.
    pub(super) entries: AtomicUsize,
    lease: Lease,
    mask: PhantomData<M>,
}

#[inline(always)]
pub(super) fn hash(position: &impl Mask) -> u64 {
    position.as_ref().iter().fold(0, |hash, word| mix(hash ^ word))
}

fn cost(head: u64) -> usize {
    (head >> Knowledge::BITS) as usize % COSTS
}

#[inline(always)]
fn holds(entry: &[AtomicU64], position: &impl Mask) -> bool {
    entry[1..].iter().zip(position.as_ref()).fold(0, |any, (held, word)| any | held.load(Relaxed) ^ word) == 0
}

impl<M: Mask> Table<M> {
    pub(super) fn new(len: usize, meter: &Meter) -> Result<Self> {
        let (words, entries, mask) = Default::default();
        let mut table = Table { words, skew: 0, len, homes: 0, entries, lease: meter.lease(0)?, mask };
        table.allocate(FIRST_HOMES, meter).map(|()| table)
    }

    fn stride(&self) -> usize {
        1 + M::empty(self.len).as_ref().len()
    }

    fn allocate(&mut self, homes: usize, meter: &Meter) -> Result<()> {
        let words = (homes + SPARE).saturating_mul(self.stride()).saturating_add(LINE);
        self.lease.resize((words as u64).saturating_mul(8))?;
        self.words.reserve_exact(words.saturating_sub(self.words.len()));
        // The first touch of a page takes longer than filing its entries, and the other threads are idle.
        let fresh = self.words.spare_capacity_mut();
        let mut threads = vec![(); threads::worth(fresh.len() as u64, meter)];
        threads::share(&mut threads, fresh.chunks_mut(PAGE * PAGE), |(), pages| {
            pages.iter_mut().step_by(PAGE).for_each(|word| _ = word.write(AtomicU64::default()));
        });
        self.words.resize_with(words, AtomicU64::default);
        self.words.shrink_to_fit();
        let skew = self.words.as_ptr().addr().wrapping_neg() / 8 % LINE;
        self.words.rotate_right((words + skew - self.skew) % words);
        (self.homes, self.skew) = (homes, skew);
        Ok(())
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.homes as u128) >> 64) as usize
    }

    /// The entries from the home of `hash` on. `like` gives their width, which is mostly a constant.
    #[inline(always)]
    fn from(&self, hash: u64, like: &M) -> std::slice::ChunksExact<'_, AtomicU64> {
        let stride = 1 + like.as_ref().len();
        self.words[self.skew + self.home(hash) * stride..self.skew + (self.homes + SPARE) * stride]
            .chunks_exact(stride)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64, like: &M) {
        let stride = 1 + like.as_ref().len();
        let entry = self.words.as_ptr().wrapping_add(self.skew + self.home(hash) * stride);
        simd::prefetch(entry);
        simd::prefetch(entry.wrapping_add(stride - 1));
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, position: &M) -> Knowledge {
        for entry in self.from(hash, position) {
            let head = entry[0].load(Acquire);
            if (head & (READY | CLASS) == READY) & holds(entry, position) {
                return Knowledge(head & CONTENTS);
            } else if head == 0 {
                break;
            }
        }
        Knowledge::default()
    }

    /// The first position with this invariant that `is_it` accepts.
    #[inline(always)]
    pub(super) fn find_class(
        &self,
        invariant: u64,
        like: &M,
        mut is_it: impl FnMut(&M) -> bool,
    ) -> Option<M> {
        for entry in self.from(mix(invariant & CONTENTS), like) {
            let head = entry[0].load(Acquire);
            if head & (CLASS | CONTENTS) == CLASS | invariant & CONTENTS {
                let mut position = like.clone();
                position
                    .as_mut()
                    .iter_mut()
                    .zip(&entry[1..])
                    .for_each(|(word, held)| *word = held.load(Relaxed));
                if is_it(&position) {
                    return Some(position);
                }
            } else if head == 0 {
                break;
            }
        }
        None
    }

    /// Adds knowledge that took `work` to gain. Says whether that made a new entry.
    #[inline(always)]
    pub(super) fn add(&self, position: &M, knowledge: Knowledge, work: u64) -> bool {
        self.merge(hash(position), position, knowledge.0, work)
    }

    /// Makes a position stand for its class. Says whether that made a new entry.
    #[inline(always)]
    pub(super) fn add_class(&self, position: &M, invariant: u64, work: u64) -> bool {
        self.merge(mix(invariant & CONTENTS), position, CLASS | invariant & CONTENTS, work)
    }

    #[inline(always)]
    fn merge(&self, hash: u64, position: &M, contents: u64, work: u64) -> bool {
        let (new, mut alike) = (READY | u64::from((work | 1).ilog2()) << Knowledge::BITS | contents, 0);
        for entry in self.from(hash, position) {
            let head = entry[0].load(Acquire);
            if head == 0 && entry[0].compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok() {
                entry[1..].iter().zip(position.as_ref()).for_each(|(held, &word)| held.store(word, Relaxed));
                entry[0].store(new, Release);
                return true;
            } else if (head ^ new) & (READY | CLASS) == 0 && holds(entry, position) {
                let merged =
                    |head: u64| Some(head.max(new) | (head | new) & CONTENTS).filter(|&all| all != head);
                let _ = entry[0].fetch_update(Relaxed, Relaxed, merged);
                break;
            }
            alike += usize::from(head & (CLASS | CONTENTS) == contents | CLASS);
            if alike == MOST_CLASSES {
                break;
            }
        }
        false
    }

    /// How many more entries it takes before it must make room.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        (self.homes / 100 * FULL).saturating_sub(self.entries.load(Relaxed))
    }

    /// Whether it has too little room for every thread to go on.
    pub(super) fn is_full(&self) -> bool {
        self.room() < self.homes / 64
    }

    /// Doubles, or grows as far as the budget lets it, or else forgets.
    pub(super) fn make_room(&mut self, meter: &Meter) -> Result<()> {
        let before = self.homes;
        // A small table grows faster, since moving its entries would take longer than using them.
        let most = if before < 1 << 18 { 3 * before } else { before };
        // The stacks must have room to grow too.
        let reserve = meter.lease(size_of_val(&self.words[..]) as u64 / 8);
        if reserve.is_ok()
            && [1, 2, 4, 8].into_iter().any(|share| self.allocate(before + most / share, meter).is_ok())
        {
            let stranded = self.refile((0..before + SPARE).rev(), |_| true, meter);
            return stranded
                .map(|stranded| stranded.chunks(self.stride()).for_each(|entry| self.file(entry)));
        }
        self.forget(self.homes / 100 * KEPT, meter)
    }

    /// Gives back all but one part in `share` of its memory.
    pub(super) fn shrink(&mut self, share: usize, meter: &Meter) -> Result<()> {
        let (before, homes) = (self.homes, (self.homes / share).max(FIRST_HOMES));
        self.forget(homes / 100 * KEPT, meter)?;
        self.homes = homes;
        let moved = self.refile(0..before + SPARE, |_| true, meter);
        self.words.truncate(self.skew + (homes + SPARE) * self.stride());
        self.allocate(homes, meter).and(moved.map(drop))
    }

    /// Keeps about so many entries, the most costly.
    fn forget(&mut self, kept: usize, meter: &Meter) -> Result<()> {
        /// One entry in so many stands for the others.
        const SAMPLE: usize = 4;
        let mut counts = [0; COSTS];
        let heads =
            self.words[self.skew..].iter().step_by(SAMPLE * self.stride()).map(|head| head.load(Relaxed));
        heads.filter(|&head| head != 0).for_each(|head| counts[cost(head)] += SAMPLE);
        let (mut least, mut left, mut credit) = (COSTS - 1, kept, 0);
        while least > 0 && counts[least] <= left {
            (left, least) = (left - counts[least], least - 1);
        }
        // Those of the least cost that stays are thinned out evenly.
        let stays = |head: u64| {
            credit += if cost(head) == least { left } else { 0 };
            let is_lucky = cost(head) == least && credit >= counts[least];
            credit -= if is_lucky { counts[least] } else { 0 };
            cost(head) > least || is_lucky
        };
        self.refile(0..self.homes + SPARE, stays, meter).map(drop)
    }

    /// Takes out the entries at `places`, and files those that stay anew. If it goes backwards, it returns those whose
    /// home it has yet to pass. After an error some entries cannot be found, which loses only work.
    fn refile(
        &mut self,
        places: impl Iterator<Item = usize>,
        mut stays: impl FnMut(u64) -> bool,
        meter: &Meter,
    ) -> Result<Vec<u64>> {
        let (stride, mut stranded, mut previous) = (self.stride(), Vec::new(), 0);
        let mut entry = vec![0; stride];
        *self.entries.get_mut() = 0;
        for place in places {
            meter.tick(2 * stride as u64)?;
            let (held, is_backwards) =
                (&mut self.words[self.skew + place * stride..][..stride], place < previous);
            previous = place;
            entry.iter_mut().zip(&mut *held).for_each(|(word, held)| *word = *held.get_mut());
            if std::mem::take(held[0].get_mut()) == 0 || !stays(entry[0]) {
            } else if is_backwards && self.home_of(&entry) < place {
                stranded.extend(&entry);
            } else {
                self.file(&entry);
            }
        }
        Ok(stranded)
    }

    fn home_of(&self, entry: &[u64]) -> usize {
        let key = if entry[0] & CLASS == 0 { &entry[1..] } else { &[entry[0] & CONTENTS] };
        self.home(key.iter().fold(0, |hash, word| mix(hash ^ word)))
    }

    fn file(&mut self, entry: &[u64]) {
        let places = self.home_of(entry) * entry.len()..(self.homes + SPARE) * entry.len();
        if let Some(free) = self.words[self.skew..][places]
            .chunks_exact_mut(entry.len())
            .find(|held| held[0].load(Relaxed) == 0)
        {
            free.iter_mut().zip(entry).for_each(|(held, &word)| *held.get_mut() = word);
            *self.entries.get_mut() += 1;
        }
    }
}
