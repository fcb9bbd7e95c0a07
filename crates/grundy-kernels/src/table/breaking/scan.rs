//! Values from every split of every heap, for games whose moves leave at most two parts.

use super::digits::Digits;
use super::filter::Filter;
use super::sieve::{Known, Sieve};
use super::splits::{Splits, smaller_parts, unsplit};
use crate::shape::TakeAndBreak;
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::simd::{Simd, vectorised};
use grundy_core::{Meter, Result, threads};

/// Up to about this many splits of a heap are marked one by one.
const MARKED: usize = 2048;
/// The most heaps that are sifted before any of their values is known, and the heaps before them for each of those.
/// The options within a block are then few.
const BLOCK: usize = 512;
const BLOCK_SHARE: usize = 32;
/// A shorter block gains nothing from threads or the cache.
const SHORTEST_BLOCK: usize = 128;
/// The most work in a block, since the clock is looked at only after it.
const BLOCK_WORK: u64 = 1 << 26;
/// The heaps that a thread sifts together.
const JOB: usize = 8;

/// The least values that a heap's earlier options lack, and their number. The options within its block seldom have all.
type Candidates = ([u32; 7], usize);

/// The work for the heap `n`.
pub(super) fn cost(game: &TakeAndBreak, n: usize) -> u64 {
    let splits = game.leaving(2).len().saturating_mul(n / 2);
    (10 + 2 * game.moves().len() + splits.min(MARKED) / 2 + splits / 16) as u64
}

pub(super) struct Scan {
    pub(super) game: TakeAndBreak,
    pub(super) simd: Simd,
    /// For each thread.
    sieves: Vec<([Sieve; JOB], Filter)>,
    digits: Digits,
}

impl Scan {
    pub(super) fn new(game: &TakeAndBreak, simd: Simd) -> Self {
        let (sieves, digits) = (vec![Default::default()], Digits::default());
        Scan { game: game.clone(), simd, sieves, digits }
    }

    pub(super) fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        while values.len() < len {
            let (start, each) = (values.len(), cost(&self.game, values.len()));
            let block =
                (start / BLOCK_SHARE).clamp(1, BLOCK).min(len - start).min((BLOCK_WORK / each) as usize + 1);
            let candidates = if start < BLOCK_SHARE * SHORTEST_BLOCK {
                Vec::new()
            } else {
                self.candidates(values, block, meter)
            };
            for n in start..start + block {
                let stands = |&value: &u32| with_cells!(&values.cells, g => !vectorised!(self.simd, is_late_option(&self.game, g, start, value)));
                let value = candidates
                    .get(n - start)
                    .and_then(|(list, len)| list[..*len].iter().copied().find(stands));
                values.push(value.unwrap_or_else(|| self.next(values, meter)))?;
                meter.tick(each)?;
            }
        }
        Ok(())
    }

    /// The value of the first heap that `values` lacks.
    pub(super) fn next(&mut self, values: &Values, meter: &Meter) -> u32 {
        let ((sieves, filter), mut mex) = (&mut self.sieves[0], [0]);
        with_cells!(&values.cells, g => {
            self.digits.update(g, meter);
            let known = Known::new(&self.game, g, &self.digits, self.simd);
            known.sift(g.len(), &mut sieves[..1], filter);
            known.absent(&mut sieves[0], filter, &mut mex);
        });
        mex[0]
    }

    fn candidates(&mut self, values: &Values, count: usize, meter: &Meter) -> Vec<Candidates> {
        with_cells!(&values.cells, g => self.digits.update(g, meter));
        let threads = threads::worth(cost(&self.game, values.len()) * count as u64, meter);
        // Without room for the marks of all sieves, the heaps are taken one by one.
        let marks = JOB * 2 * self.digits.max + size_of::<Filter>();
        let Ok(_lease) = meter.lease((threads * marks) as u64) else { return Vec::new() };
        self.sieves.resize_with(threads, Default::default);
        let mut candidates = vec![Candidates::default(); count];
        let jobs = candidates.chunks_mut(JOB).zip((values.len()..).step_by(JOB));
        with_cells!(&values.cells, g => {
            let known = Known::new(&self.game, g, &self.digits, self.simd);
            threads::share(&mut self.sieves, jobs, |(sieves, filter), (candidates, first)| {
                known.sift(first, &mut sieves[..candidates.len()], filter);
                for (sieve, (list, len)) in sieves.iter_mut().zip(candidates) {
                    *len = known.absent(sieve, filter, list);
                }
            });
        });
        candidates
    }
}

/// Whether the first heap that `g` lacks has an option with this value and a part of at least `late`.
#[inline(always)]
fn is_late_option<C: Cell>(game: &TakeAndBreak, g: &[C], late: usize, value: u32) -> bool {
    let mut found = unsplit(game, g, g.len()).any(|option| option == value);
    for step in game.leaving(2) {
        let (parts, rest) = smaller_parts(step, g.len(), g.len());
        let end = parts.end.min(parts.start + (g.len() - late).next_multiple_of(128));
        found |= Splits::new(g, rest, parts.start..end).find(value).is_some();
    }
    found
}
