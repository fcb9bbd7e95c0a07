//! Values from every split of every heap, for games whose moves leave at most two parts.

use std::ops::Range;

use crate::shape::{Move, TakeAndBreak};
use crate::table::simd::{PAGE, Simd, vectorised};
use crate::table::values::{Cell, Values, with_cells};
use grundy_core::{Meter, Result, threads};

/// Up to this many splits, marking each is the quickest.
const FEW: usize = 512;
/// The most xors that are kept for a second look.
const KEPT: usize = 1 << 16;
/// Heaps that are shared among threads at a time.
const BLOCK: usize = 256;
/// Below this heap, too many of a block's options lie within it for threads to pay.
const FIRST_SHARED: usize = 16 * BLOCK;
/// The most work in a block, since the clock is looked at only after it.
const BLOCK_WORK: u64 = 1 << 26;
/// Xors are kept in 16 bits, so with a higher bound every split is marked.
const MAX_KEPT_BOUND: usize = 1 << u16::BITS;

/// The work for the heap `n`.
pub(super) fn cost(game: &TakeAndBreak, n: usize) -> u64 {
    let splits = game.leaving(2).len().saturating_mul(n / 2);
    (10 + 2 * game.moves().len() + splits.min(4 * FEW) / 2 + splits / 16) as u64
}

pub(super) struct Scan {
    pub(super) game: TakeAndBreak,
    pub(super) simd: Simd,
    /// One for each thread.
    scratch: Vec<Scratch>,
    /// A power of two above the first `bounded` values.
    bound: usize,
    bounded: usize,
}

#[derive(Clone, Default)]
struct Scratch {
    seen: Vec<u8>,
    xors: Vec<u16>,
}

impl Scan {
    pub(super) fn new(game: &TakeAndBreak, simd: Simd) -> Self {
        Scan { game: game.clone(), simd, scratch: vec![Scratch::default()], bound: 1, bounded: 0 }
    }

    pub(super) fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        while values.len() < len {
            let (start, each) = (values.len(), cost(&self.game, values.len()));
            let block = BLOCK.min(len - start).min((BLOCK_WORK / each) as usize + 1);
            let threads = if start < FIRST_SHARED { 1 } else { threads::worth(each * block as u64, meter) };
            let bounds = if threads > 1 { self.lower_bounds(values, block, threads) } else { Vec::new() };
            for n in start..start + block {
                let stands = |&bound: &u32| with_cells!(&values.cells, g => !vectorised!(self.simd, is_late_option(&self.game, g, start, bound)));
                let value =
                    bounds.get(n - start).copied().filter(stands).unwrap_or_else(|| self.next(values));
                values.push(value)?;
                meter.tick(each)?;
            }
        }
        Ok(())
    }

    /// The value of the first heap that `values` lacks.
    pub(super) fn next(&mut self, values: &Values) -> u32 {
        self.raise_bound(values);
        with_cells!(&values.cells, g => self.scratch[0].mex(self.simd, &self.game, g, g.len(), self.bound))
    }

    /// For each of the next heaps, the mex of the options that are known already.
    fn lower_bounds(&mut self, values: &Values, count: usize, threads: usize) -> Vec<u32> {
        const JOB: usize = 4;
        self.raise_bound(values);
        self.scratch.resize(threads, Scratch::default());
        let mut bounds = vec![0; count];
        let jobs = bounds.chunks_mut(JOB).zip((values.len()..).step_by(JOB));
        threads::share(&mut self.scratch, jobs, |scratch, (bounds, first)| {
            for (bound, n) in bounds.iter_mut().zip(first..) {
                *bound =
                    with_cells!(&values.cells, g => scratch.mex(self.simd, &self.game, g, n, self.bound));
            }
        });
        bounds
    }

    fn raise_bound(&mut self, values: &Values) {
        let max =
            with_cells!(&values.cells, g => g[self.bounded..].iter().max().map_or(0, |max| max.index()));
        (self.bound, self.bounded) = (self.bound.max((max + 1).next_power_of_two()), values.len());
    }
}

/// The values of the smaller parts of some splits, and of the larger parts, which pair off in reverse.
#[derive(Clone, Copy)]
pub(super) struct Splits<'a, C> {
    rising: &'a [C],
    falling: &'a [C],
}

impl<'a, C: Cell> Splits<'a, C> {
    /// The splits of `rest` whose smaller part is in `smaller`.
    #[inline(always)]
    pub(super) fn new(g: &'a [C], rest: usize, smaller: Range<usize>) -> Self {
        if smaller.is_empty() {
            return Splits { rising: &[], falling: &[] };
        }
        Splits { falling: &g[rest + 1 - smaller.end..=rest - smaller.start], rising: &g[smaller] }
    }

    /// The splits of the heap `n` by `step` whose parts are both in `g`.
    #[inline(always)]
    fn known(g: &'a [C], step: &Move, n: usize) -> Self {
        let rest = step.rest(n).unwrap_or(0);
        let smaller = step.smaller(rest);
        Splits::new(g, rest, smaller.start.max((rest + 1).saturating_sub(g.len()))..smaller.end)
    }

    /// Those of these splits that have a place in `range`.
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        let len = self.rising.len();
        let (start, end) = (range.start.min(len), range.end.min(len));
        Splits { rising: &self.rising[start..end], falling: &self.falling[len - end..len - start] }
    }

    #[inline(always)]
    pub(super) fn xors(self) -> impl Iterator<Item = C> {
        self.rising.iter().zip(self.falling.iter().rev()).map(|(&a, &b)| a ^ b)
    }

    /// The place of the first split with this value.
    #[inline(always)]
    pub(super) fn find(self, value: u32) -> Option<usize> {
        const STEP: usize = 128;
        let wanted = Some(C::narrow(value)).filter(|&wanted| wanted.into() == value)?;
        let steps =
            self.rising.as_chunks::<STEP>().0.iter().zip(self.falling.as_rchunks::<STEP>().1.iter().rev());
        let mut start = 0;
        for (a, b) in steps {
            let mut any = false;
            for i in 0..STEP {
                any |= a[i] ^ b[STEP - 1 - i] == wanted;
            }
            if any {
                let mut first = u8::MAX;
                for i in 0..STEP {
                    first = first.min(if a[i] ^ b[STEP - 1 - i] == wanted { i as u8 } else { u8::MAX });
                }
                return Some(start + usize::from(first));
            }
            start += STEP;
        }
        self.part(start..usize::MAX).xors().position(|xor| xor == wanted).map(|place| start + place)
    }
}

/// The values of the options of `n` that have at most one part, if it is in `g`.
#[inline(always)]
pub(super) fn unsplit<C: Cell>(game: &TakeAndBreak, g: &[C], n: usize) -> impl Iterator<Item = u32> {
    let rests = game.moves().iter().take_while(|step| step.parts < 2).filter_map(move |step| step.rest(n));
    // The empty heap has no move, so its value is that of no heap at all.
    rests.filter_map(|rest| g.get(rest)).map(|&value| value.into())
}

/// Whether the first heap that `g` lacks has an option with this value and a part of at least `late`.
#[inline(always)]
fn is_late_option<C: Cell>(game: &TakeAndBreak, g: &[C], late: usize, value: u32) -> bool {
    let mut found = unsplit(game, g, g.len()).any(|option| option == value);
    for step in game.leaving(2) {
        let splits = Splits::known(g, step, g.len()).part(0..(g.len() - late).next_multiple_of(128));
        found |= splits.find(value).is_some();
    }
    found
}

impl Scratch {
    /// The mex of those options of `n` whose parts are all in `g`. `bound` is a power of two above `g`.
    fn mex<C: Cell>(&mut self, simd: Simd, game: &TakeAndBreak, g: &[C], n: usize, bound: usize) -> u32 {
        if simd.sieves::<C>() && n > 2 * FEW && game.most_parts() == 2 {
            return sieve(simd, game, g, n);
        }
        self.seen.clear();
        self.seen.resize(bound, 0);
        vectorised!(simd, self.mark_and_hunt(simd, game, g, n))
    }

    /// Marks splits until few values are missing, then looks for those one at a time, the least first.
    #[inline(always)]
    fn mark_and_hunt<C: Cell>(&mut self, simd: Simd, game: &TakeAndBreak, g: &[C], n: usize) -> u32 {
        let bound = self.seen.len();
        let (steps, last) = (game.leaving(2), bound - 1);
        let seen = &mut self.seen[..=last];
        unsplit(game, g, n).for_each(|value| seen[value as usize] = 1);
        let (mut marked, most) = (0, if steps.is_empty() { 0 } else { n / 2 });
        while marked < most {
            let end = if bound > MAX_KEPT_BOUND { most } else { marked + FEW.max(marked / 2) };
            for step in steps {
                let splits = Splits::known(g, step, n).part(marked..end);
                splits.xors().for_each(|xor| seen[xor.index() & last] = 1);
            }
            marked = end;
            if marked < most {
                let usual = g.iter().rev().take(16).map(|value| value.index()).sum::<usize>() / 16;
                let unseen = seen[..usual].iter().map(|&mark| u32::from(1 - mark)).sum::<u32>();
                if unseen as usize <= simd.bytes() {
                    break;
                }
            }
        }
        let kept = marked..if marked < most { marked + KEPT / steps.len() } else { marked };
        let mut filled = 0;
        if marked < most {
            self.xors.resize(self.xors.len().max(KEPT.min(most * steps.len())), 0);
            for step in steps {
                let splits = Splits::known(g, step, n).part(kept.clone());
                for (slot, xor) in self.xors[filled..].iter_mut().zip(splits.xors()) {
                    *slot = xor.into() as u16;
                }
                filled += splits.rising.len();
            }
        }
        'values: for value in missing(seen) {
            if marked >= most {
                return value;
            }
            if contains(&self.xors[..filled], value as u16) {
                continue;
            }
            for step in steps {
                if Splits::known(g, step, n).part(kept.end..usize::MAX).find(value).is_some() {
                    continue 'values;
                }
            }
            return value;
        }
        bound as u32
    }
}

/// The places of the zeros among marks that are 0 or 1.
#[inline(always)]
fn missing(seen: &[u8]) -> impl Iterator<Item = u32> {
    let mut next = 0;
    std::iter::from_fn(move || {
        while seen[next..].starts_with(&[1; 16]) {
            next += 16;
        }
        next += seen[next..].iter().position(|&mark| mark == 0)? + 1;
        Some(next as u32 - 1)
    })
}

#[inline(always)]
fn contains(xors: &[u16], wanted: u16) -> bool {
    let (steps, tail) = xors.as_chunks::<256>();
    for step in steps {
        if step.iter().fold(false, |any, &xor| any | (xor == wanted)) {
            return true;
        }
    }
    tail.iter().fold(false, |any, &xor| any | (xor == wanted))
}

/// The mex by sieving one page of values after another, each until it is empty.
fn sieve<C: Cell>(simd: Simd, game: &TakeAndBreak, g: &[C], n: usize) -> u32 {
    const STRETCH: usize = 1 << 14;
    let mut base = 0;
    loop {
        let (mut seen, mut least) = ([0; PAGE], Some(0));
        let in_page = unsplit(game, g, n).filter(|value| value ^ base < PAGE as u32);
        in_page.for_each(|value| seen[value as usize % PAGE] = 1);
        for start in (0..n / 2).step_by(STRETCH) {
            for step in game.leaving(2) {
                let Splits { rising, falling } = Splits::known(g, step, n).part(start..start + STRETCH);
                simd.sieve(rising, falling, base, &mut seen);
            }
            least = missing(&seen).next();
            if least.is_none() {
                break;
            }
        }
        match least {
            Some(least) => return base + least,
            None => base += PAGE as u32,
        }
    }
}
