//! The options of the positions on a stack.
//!
//! Each step is taken for all options of a position before the next, so that the table's lines are fetched meanwhile.

use super::knowledge::{Knowledge, Wanted};
use super::moves::VERTEX;
use super::shared::Shared;
use super::table::hash;
use crate::mask::Mask;
use grundy_core::Mex;

/// An option whose value was not known when it was listed.
pub(super) struct Candidate<M> {
    pub(super) largest: M,
    pub(super) known: Knowledge,
    /// The other parts whose values are lacking, and the xor of those that are not.
    pub(super) rest: M,
    pub(super) sum: u32,
    difficulty: u32,
}

impl<M: Mask> Candidate<M> {
    #[inline(always)]
    fn new(largest: M, rest: M) -> Self {
        Candidate { largest, known: Knowledge::default(), rest, sum: 0, difficulty: 0 }
    }

    #[inline(always)]
    fn value(&self) -> Option<u32> {
        self.known.value().filter(|_| self.rest.is_empty()).map(|value| value ^ self.sum)
    }
}

/// An option that is yet to be looked up.
struct Fresh<M> {
    made: [usize; 2],
    option: Candidate<M>,
    hash: u64,
}

/// Where the options of one position begin.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) candidates: usize,
    values: usize,
}

pub(super) struct Options<M> {
    pub(super) candidates: Vec<Candidate<M>>,
    /// Those of the other options.
    values: Vec<u32>,
    /// The options of the position in hand, and for a flood by shifts their words.
    fresh: Vec<Fresh<M>>,
    within: Vec<u64>,
    reached: Vec<u64>,
    /// For the plain mex: its images under the symmetries, and its options with their hashes.
    images: Vec<M>,
    whole: Vec<(M, u64)>,
    mex: Mex,
}

impl<M: Mask> Options<M> {
    pub(super) fn new() -> Self {
        let (candidates, values, fresh, within, reached, images, whole, mex) = Default::default();
        Options { candidates, values, fresh, within, reached, images, whole, mex }
    }

    pub(super) fn bytes(&self, like: &M) -> usize {
        let each = size_of::<Candidate<M>>() + 2 * size_of_val(like.as_ref());
        (self.candidates.capacity() + self.fresh.capacity() + self.whole.capacity()) * each
            + self.values.capacity() * size_of::<u32>()
    }

    #[inline(always)]
    pub(super) fn end(&self) -> Place {
        Place { candidates: self.candidates.len(), values: self.values.len() }
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, end: Place) {
        self.candidates.truncate(end.candidates);
        self.values.truncate(end.values);
    }

    /// The value of the top position, once those of its options are known. That of a sum is its one option's.
    #[inline(always)]
    pub(super) fn value(&mut self, first: Place, is_sum: bool) -> u32 {
        let found = self.candidates[first.candidates..].iter().filter_map(Candidate::value);
        if is_sum {
            return found.sum();
        }
        found.chain(self.values[first.values..].iter().copied()).for_each(|value| self.mex.insert(value));
        self.mex.take()
    }

    /// Adds the options of a connected position, in components. Returns what the known ones say of its value,
    /// and adds none if that answers the question.
    #[inline(always)]
    pub(super) fn split(
        &mut self,
        shared: &Shared<M>,
        position: &M,
        wanted: Wanted,
        work: &mut u64,
    ) -> Knowledge {
        let (Options { candidates, values, fresh, within, reached, .. }, Shared { moves, table, .. }) =
            (self, shared);
        moves.for_each(
            position,
            #[inline(always)]
            |made| {
                fresh.push(Fresh {
                    made,
                    option: Candidate::new(moves.none(), moves.after(position, made)),
                    hash: 0,
                })
            },
        );
        *work += 100 + fresh.len() as u64 * moves.work(position.count());
        if let Some(shifts) = moves.shifts() {
            within.clear();
            within.extend(fresh.iter().map(|fresh| fresh.option.rest.as_ref()[0]));
            shifts.first_components(within, reached);
            for ((Fresh { option, .. }, &within), &reached) in fresh.iter_mut().zip(&*within).zip(&*reached) {
                option.sum = moves.of_lone((option.rest.as_ref()[0] ^ within).count_ones());
                (option.largest.as_mut()[0], option.rest.as_mut()[0]) = (reached, within ^ reached);
            }
        }
        for Fresh { made, option, hash: own } in &mut *fresh {
            let mut left = std::mem::replace(&mut option.rest, moves.none());
            while !left.is_empty() {
                let mut part = moves.component(&left, &moves.rim(*made).and(&left));
                left = left.without(&part);
                if part.count() > option.largest.count() {
                    std::mem::swap(&mut part, &mut option.largest);
                }
                match shared.known(&part).value() {
                    Some(value) => option.sum ^= value,
                    None => option.rest.add(&part),
                }
            }
            *own = hash(&option.largest);
            table.prefetch(*own, position);
        }
        let mut known = Knowledge::default();
        for Fresh { option, hash, .. } in &mut *fresh {
            option.known = table.get(*hash, &option.largest);
            option.value().into_iter().for_each(|value| known.exclude(value));
        }
        for Fresh { mut option, .. } in
            fresh.drain(..).take(if known.answers(wanted) { 0 } else { usize::MAX })
        {
            option.known |= moves.by_size(&option.largest);
            if let Some(value) = option.value() {
                values.push(value);
                known.exclude(value);
            } else {
                candidates.push(option);
            }
        }
        known
    }

    /// Puts the easiest candidates first. One that has been searched before is easier.
    #[inline(always)]
    pub(super) fn sort(&mut self, shared: &Shared<M>, first: Place, work: &mut u64) {
        let candidates = &mut self.candidates[first.candidates..];
        for candidate in candidates.iter_mut().filter(|candidate| candidate.known.value().is_none()) {
            let known = VERTEX * candidate.known.open() * 3 / 4;
            candidate.difficulty = shared.moves.difficulty(&candidate.largest).saturating_add(known);
            *work += shared.moves.work(candidate.largest.count()) / 2;
        }
        candidates.sort_by_key(|candidate| candidate.difficulty);
    }

    /// Adds the options whole, each as the least of its images.
    /// A position that is not connected gets its parts as its one option, and says so.
    #[inline(always)]
    pub(super) fn list(&mut self, shared: &Shared<M>, position: &M, work: &mut u64) -> bool {
        let (Options { candidates, values, whole, images, .. }, Shared { moves, table, symmetries, .. }) =
            (self, shared);
        let part = moves.component(position, position);
        *work += 100 + moves.work(position.count());
        if part != *position {
            candidates.push(Candidate::new(part.clone(), position.without(&part)));
            return true;
        }
        images.clear();
        images.extend(symmetries.iter().map(|symmetry| moves.image(position, symmetry)));
        moves.for_each(
            position,
            #[inline(always)]
            |made| {
                let mut least = moves.after(position, made);
                for (symmetry, image) in symmetries.iter().zip(&*images) {
                    let other = moves.after(image, [symmetry[made[0]] as usize, symmetry[made[1]] as usize]);
                    // Which is less cannot be foreseen, so this is no branch.
                    let if_less = u64::from(rank(&other) < rank(&least)).wrapping_neg();
                    least = least.join(&other, |own, other| own ^ (own ^ other) & if_less);
                }
                let hash = hash(&least);
                table.prefetch(hash, position);
                whole.push((least, hash));
            },
        );
        *work += (whole.len() * (12 + (2 + symmetries.len()) * position.as_ref().len())) as u64;
        for (option, hash) in whole.drain(..) {
            match table.get(hash, &option).value() {
                Some(value) => values.push(value),
                None => candidates.push(Candidate::new(option, moves.none())),
            }
        }
        false
    }
}

/// An order among the images of a position. If two tie, both may be searched.
#[inline(always)]
fn rank(position: &impl Mask) -> u64 {
    position.as_ref().iter().fold(0, |rank, &word| rank.rotate_left(17).wrapping_add(word))
}
