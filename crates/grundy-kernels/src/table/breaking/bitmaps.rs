//! Which of the latest heaps have each frequent value, and the splits that look for those values.

use std::ops::Range;

use crate::shape::TakeAndBreak;
use crate::table::bits::{BLOCK, Block, Distances};
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::simd::{Simd, vectorised};

/// The most witnesses, over all values.
pub(super) const MOST_WITNESSES: usize = 1 << 21;

/// How far back a witness looks, in bits, from the block's place in a bitmap that would follow the last.
type Witness = usize;

#[derive(Default)]
pub(super) struct Bitmaps {
    /// `stride` bytes for each value, from the heap `first` on. Those of a value that is not `frequent` stay empty.
    bytes: Vec<u8>,
    stride: usize,
    first: usize,
    /// How far back a witness may look.
    pub(super) reach: usize,
    /// The share of the heaps that has each value.
    pub(super) share: Vec<f32>,
    /// The values, the most frequent first.
    frequent: Vec<u32>,
    /// For each value, how far back the splits look whose small part has it.
    backs: Vec<Vec<u32>>,
    /// The heaps that are being confirmed, and for each block of them the heaps that have each bit of a value.
    pub(super) guessed: Range<usize>,
    planes: Vec<Block>,
}

impl Bitmaps {
    fn reach(bound: usize, len: usize) -> usize {
        ((1 << 26) / bound).min(1 << 17).min(len.next_power_of_two() * 2).max(2 * BLOCK)
    }

    /// The most memory that the bitmaps, the witnesses and two runs of guesses take.
    pub(super) fn bytes(bound: usize, len: usize) -> usize {
        let reach = Bitmaps::reach(bound, len);
        bound * (2 * reach + 4 * BLOCK) / 8 + 12 * reach + (8 * MOST_WITNESSES).min(bound * len)
    }

    pub(super) fn new(game: &TakeAndBreak, bound: usize, values: &Values) -> Self {
        let reach = Bitmaps::reach(bound, values.len());
        // An odd number of cache lines, so that the bitmaps do not compete for the same few.
        let stride = (2 * reach + BLOCK) / 8 + 64;
        let first = values.len().saturating_sub(reach + 64) / 64 * 64;
        let mut share = vec![0.0; bound];
        let sample = values.len().min(64 * bound);
        values.iter().rev().take(sample).for_each(|value| share[value as usize] += 1.0 / sample as f32);
        let mut frequent: Vec<u32> = (0..bound as u32).filter(|&value| share[value as usize] > 0.0).collect();
        frequent.sort_by(|&a, &b| f32::total_cmp(&share[b as usize], &share[a as usize]));
        let mut backs = vec![Vec::new(); bound];
        let farthest = reach.min(values.len().saturating_sub(64)).min(64 * bound);
        for step in game.leaving(2) {
            let parts = step.smaller(step.rest(values.len()).unwrap_or(0));
            let near = parts.take_while(|part| part + step.take <= farthest);
            for part in near.take((1 << 20) / game.leaving(2).len()) {
                backs[values.get(part) as usize].push((part + step.take) as u32);
            }
        }
        let bytes = vec![0; bound * stride];
        Bitmaps { bytes, stride, first, reach, share, frequent, backs, ..Bitmaps::default() }
    }

    /// The most guesses to confirm at once.
    pub(super) fn most_guesses(&self) -> usize {
        self.reach - BLOCK
    }

    /// Forgets the guesses from `len` on.
    pub(super) fn truncate(&mut self, len: usize) {
        self.guessed.end = self.guessed.end.min(len);
    }

    /// Reads `values`, which are guesses from `start` on.
    pub(super) fn read(&mut self, simd: Simd, values: &Values, start: usize) {
        if values.len() > self.first + 2 * self.reach {
            let stale = (start - self.reach - 64 - self.first) / 64 * 8;
            for &value in &self.frequent {
                self.bytes[value as usize * self.stride..][..self.stride]
                    .copy_within(stale.min(self.stride).., 0);
            }
            self.first += 8 * stale;
        }
        let unread = self.guessed.end.max(self.first) / 64 * 64;
        self.guessed = start..values.len();
        with_cells!(&values.cells, g => vectorised!(simd, {
            for origin in (unread..start / 64 * 64).step_by(BLOCK) {
                self.planes.clear();
                self.read_block(simd, g, origin);
            }
            self.planes.clear();
            for origin in self.origins() {
                self.read_block(simd, g, origin);
            }
        }));
    }

    /// Adds the planes of a block, and writes its bitmaps.
    #[inline(always)]
    fn read_block<C: Cell>(&mut self, simd: Simd, g: &[C], origin: usize) {
        let (mut bytes, bits) = ([0; BLOCK], self.bits());
        for bit in 0..bits as u32 {
            if bit % 8 == 0 {
                bytes
                    .iter_mut()
                    .zip(&g[origin..])
                    .for_each(|(byte, &value)| *byte = (value.into() >> bit) as u8);
            }
            let mut plane = Block::first(0);
            for (word, bytes) in plane.0.iter_mut().zip(bytes.as_chunks().0) {
                *word = simd.gather_bits(bytes, bit % 8);
            }
            self.planes.push(plane);
        }
        for &value in &self.frequent {
            let mut equal = Block([u64::MAX; _]);
            for (bit, plane) in self.planes[self.planes.len() - bits..].iter().enumerate() {
                let flip = u64::from(value >> bit & 1).wrapping_sub(1);
                equal.0.iter_mut().zip(&plane.0).for_each(|(equal, word)| *equal &= word ^ flip);
            }
            let bitmap =
                &mut self.bytes[value as usize * self.stride + (origin - self.first) / 8..][..BLOCK / 8];
            bitmap
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(equal.0)
                .for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        }
    }

    /// The bits of a value.
    #[inline(always)]
    fn bits(&self) -> usize {
        self.share.len().ilog2() as usize
    }

    /// The first heap of each block of guesses.
    #[inline(always)]
    pub(super) fn origins(&self) -> impl Iterator<Item = usize> + use<> {
        (self.guessed.start / 64 * 64..self.guessed.end).step_by(BLOCK)
    }

    /// The guesses of the block at `origin` that exceed `value`.
    #[inline(always)]
    pub(super) fn above(&self, value: u32, origin: usize) -> Block {
        let planes =
            &self.planes[(origin - self.guessed.start / 64 * 64) / BLOCK * self.bits()..][..self.bits()];
        let mut above = Block([0; _]);
        for (bit, plane) in planes.iter().enumerate() {
            // Where the value has a 0, a 1 decides; where it has a 1, a 0 decides.
            let lacks = u64::from(value >> bit & 1).wrapping_sub(1);
            above
                .0
                .iter_mut()
                .zip(&plane.0)
                .for_each(|(above, word)| *above = *above & word | (*above | word) & lacks);
        }
        if origin + BLOCK > self.guessed.end {
            above
                .0
                .iter_mut()
                .zip(Block::first(self.guessed.end - origin).0)
                .for_each(|(above, word)| *above &= word);
        }
        above.0[0] &= u64::MAX << self.guessed.start.saturating_sub(origin);
        above
    }

    pub(super) fn witness(&self, sought: usize, back: usize) -> Witness {
        8 * (self.bytes.len() - sought * self.stride) + back
    }

    /// From where the witnesses look back for the block at the heap `origin`.
    #[inline(always)]
    fn offset(&self, origin: usize) -> usize {
        8 * self.bytes.len() + origin - self.first
    }

    /// The next untried witness for `value`, if it looks for a value of more than this share, and that share.
    pub(super) fn untried(
        &self,
        value: u32,
        next: &mut (usize, usize),
        least_share: f32,
    ) -> Option<(Witness, f32)> {
        loop {
            let sought = *self.frequent.get(next.0)? as usize;
            let share = Some(self.share[sought]).filter(|&share| share > least_share)?;
            if let Some(&back) = self.backs[sought ^ value as usize].get(next.1) {
                next.1 += 1;
                return Some((self.witness(sought, back as usize), share));
            }
            *next = (next.0 + 1, 0);
        }
    }

    /// Removes from `open`, the block at the heap `origin`, the heaps that `witnesses` settle. Says how many it took.
    #[inline(always)]
    pub(super) fn sift(&self, witnesses: &Distances, origin: usize, open: &mut Block) -> usize {
        open.sift(&self.bytes, self.offset(origin), witnesses.all())
    }

    /// Removes from `open`, the block at the heap `origin`, the heaps that `witness` settles.
    #[inline(always)]
    pub(super) fn settle(&self, witness: Witness, origin: usize, open: &mut Block) {
        open.remove(&self.bytes, self.offset(origin) - witness);
    }
}
