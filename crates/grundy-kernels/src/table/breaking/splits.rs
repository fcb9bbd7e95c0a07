//! The options of a heap, as slices of the table.

use std::ops::Range;

use crate::shape::{Move, TakeAndBreak};
use crate::table::values::Cell;

/// The mark of a value that is an option.
pub(super) const SEEN: u8 = u8::MAX;

/// The smaller parts of those splits of the heap `n` by `step` whose parts are both below `known`, and their sum.
#[inline(always)]
pub(super) fn smaller_parts(step: &Move, n: usize, known: usize) -> (Range<usize>, usize) {
    let rest = step.rest(n).unwrap_or(0);
    let smaller = step.smaller(rest);
    (smaller.start.max((rest + 1).saturating_sub(known))..smaller.end, rest)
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

    #[inline(always)]
    pub(super) fn xors(self) -> impl Iterator<Item = C> {
        self.rising.iter().zip(self.falling.iter().rev()).map(|(&a, &b)| a ^ b)
    }

    /// Marks the value of each split. The length of `seen` is a power of two above them.
    #[inline(never)]
    pub(super) fn mark(self, seen: &mut [u8]) {
        const BATCH: usize = 8;
        let Some(last) = seen.len().checked_sub(1) else { return };
        let ((rising, late), (early, falling)) =
            (self.rising.as_chunks::<BATCH>(), self.falling.as_rchunks::<BATCH>());
        // A load waits for the addresses of earlier stores, so the loads of a batch come first.
        for (a, b) in rising.iter().zip(falling.iter().rev()) {
            let xors: [C; BATCH] = std::array::from_fn(|i| a[i] ^ b[BATCH - 1 - i]);
            xors.iter().for_each(|xor| seen[xor.index() & last] = SEEN);
        }
        Splits { rising: late, falling: early }.xors().for_each(|xor| seen[xor.index() & last] = SEEN);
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
        let tail =
            Splits { rising: &self.rising[start..], falling: &self.falling[..self.falling.len() - start] };
        tail.xors().position(|xor| xor == wanted).map(|place| start + place)
    }
}

/// The values of the options of `n` that have at most one part, if it is in `g`.
#[inline(always)]
pub(super) fn unsplit<C: Cell>(game: &TakeAndBreak, g: &[C], n: usize) -> impl Iterator<Item = u32> {
    let rests = game.moves().iter().take_while(|step| step.parts < 2).filter_map(move |step| step.rest(n));
    // The empty heap has no move, so its value is that of no heap at all.
    rests.filter_map(|rest| g.get(rest)).map(|&value| value.into())
}
