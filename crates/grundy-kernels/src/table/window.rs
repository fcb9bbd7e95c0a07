//! Sliding windows: a count for each value in view, and a bitset of the absent ones.

use std::ops::Range;

use super::{Cell, Job, Kernel, Offer, Values, options_at, reach, with_cells};
use crate::shape::Window;
use grundy_core::analysis::{Linear, rise};
use grundy_core::{Expr, Int, Lease, MILLISECOND, Meter, Result, Scope, attempt};

/// The views that are worked out at a time, which fit the first cache.
const BATCH: usize = 512;

/// The numbers of a quotient are below this, so that its steps cannot overflow in any table.
const MAX_FACTOR: i64 = 1 << 20;

/// A quotient's remainders are added as fractions that are rounded up. Over a batch, the errors stay below one over
/// the divisor, and the sum fits a word.
const FRACTION_BITS: u32 = 52;
const _: () =
    assert!((BATCH as u64 + 1) * (MAX_FACTOR as u64).pow(2) < 1 << FRACTION_BITS && BATCH < 1 << 11);

/// What a full byte of a count hands over: half, so that a count that wavers does not do so again and again.
const SPILL: u8 = 128;

/// A position takes constant time while no window's ends move back. One that does is followed step by step.
pub(crate) struct Windows {
    /// The ends of each window's amounts.
    ends: Vec<[End; 2]>,
    /// The heaps that are in view through each window.
    views: Vec<Range<usize>>,
    tally: Tally,
}

enum End {
    /// (slope * n + offset) / divisor, which is stepped along without dividing.
    Quotient { slope: i64, offset: i64, divisor: i64 },
    /// Evaluated at each heap.
    Other(Expr),
}

impl Windows {
    pub(crate) fn new(windows: &[Window], meter: &Meter) -> Result<Self> {
        let heap = Expr::position(0);
        let ends = |window: &Window| [&window.low, window.high.as_ref().unwrap_or(&heap)].map(End::new);
        let (counts, spills, absent) = Default::default();
        let tally = Tally { counts, spills, absent, floor: 0, lease: meter.lease(0)? };
        Ok(Windows { ends: windows.iter().map(ends).collect(), views: vec![0..0; windows.len()], tally })
    }

    /// How far the ends move in all, on average, from a typical heap to the next.
    fn typical_step(&self, meter: &Meter) -> Result<u64> {
        const SAMPLE: usize = 64;
        let (mut amounts, mut moved) = ([0; SAMPLE + 1], 0);
        for end in self.ends.iter().flatten() {
            end.fill(TYPICAL_HEAP as usize, &mut amounts, meter)?;
            let amounts = amounts.map(|amount| amount.clamp(0, TYPICAL_HEAP));
            moved += amounts.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<u64>();
        }
        Ok(moved / SAMPLE as u64)
    }
}

impl End {
    fn new(expr: &Expr) -> End {
        let small = |number: &Int| number.to_i64().filter(|number| number.abs() < MAX_FACTOR);
        let (dividend, divisor) = Linear::of(expr).as_quotient();
        let (slope, offset) = dividend.without(&Expr::position(0));
        match (small(&slope), offset.as_const().and_then(small), small(&divisor)) {
            (Some(slope), Some(offset), Some(divisor)) => End::Quotient { slope, offset, divisor },
            _ => End::Other(expr.clone()),
        }
    }

    /// Its values at up to a batch of heaps from `first`, saturated to machine words.
    fn fill(&self, first: usize, out: &mut [i64], meter: &Meter) -> Result<()> {
        match *self {
            End::Quotient { slope, offset, divisor } => {
                let start = slope * first as i64 + offset;
                let (mut whole, step) = (start.div_euclid(divisor), slope.div_euclid(divisor));
                let unit = (1u64 << FRACTION_BITS).div_ceil(divisor as u64);
                let fraction = |number: i64| number.rem_euclid(divisor) as u64 * unit;
                let (mut part, more) = (fraction(start), fraction(slope));
                for end in out {
                    *end = whole + (part >> FRACTION_BITS) as i64;
                    (whole, part) = (whole + step, part + more);
                }
            }
            End::Other(ref expr) => {
                for (end, n) in out.iter_mut().zip(first..) {
                    let value = Scope::new(&[n.into()], &[], meter).value(expr)?;
                    *end = value.to_i64().unwrap_or(if value.is_negative() { 0 } else { i64::MAX });
                }
            }
        }
        Ok(())
    }
}

/// Up to this many options at a typical heap, listing them beats a window that moves back and forth.
const MOST_LISTED: f64 = 100.0;
const TYPICAL_HEAP: i64 = 10_000;

/// Ends that move more than this from one heap to the next cost more than a tree of last occurrences.
const LONGEST_STEP: u64 = 24;

pub(super) fn offer(job @ Job { rules, heap, meter, .. }: &Job) -> Offer {
    let Some(heap) = heap.as_ref().filter(|heap| heap.slides()) else { return Ok(None) };
    let mut ends = heap.windows.iter().flat_map(|window| window.high.iter().chain([&window.low]));
    let moves_back = ends.any(|end| rise(end, &heap.facts).high.is_none_or(|most| most > 1));
    let kernel = Windows::new(&heap.windows, meter)?;
    if moves_back
        && attempt(kernel.typical_step(&meter.aside(MILLISECOND)))?.is_none_or(|step| step > LONGEST_STEP)
        && let Some(offer) = reach::offer_at_any_reach(job)?
    {
        return Ok(Some(offer));
    }
    if moves_back && options_at(rules, &[TYPICAL_HEAP.into()], meter) <= MOST_LISTED {
        return Ok(None);
    }
    let cause = "the options of a heap are a few intervals";
    Ok(Some((Box::new(kernel), "sliding-window kernel", cause.to_owned())))
}

impl Kernel for Windows {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        if self.tally.counts.is_empty() {
            // The views are empty, and their first move brings in whatever the table holds.
            self.tally.grow(values.iter().max().unwrap_or(0) as usize)?;
        }
        let windows = self.views.len();
        let batch = (BATCH / windows.max(1)).clamp(1, len.max(1));
        let (mut lows, mut highs, mut views) = (vec![0; batch], vec![0; batch], vec![0..0; batch * windows]);
        while values.len() < len {
            let (first, count) = (values.len(), batch.min(len - values.len()));
            for (window, [low, high]) in self.ends.iter().enumerate() {
                low.fill(first, &mut lows[..count], meter)?;
                high.fill(first, &mut highs[..count], meter)?;
                for (offset, n) in (first..first + count).enumerate() {
                    let start = n - highs[offset].max(0).min(n as i64) as usize;
                    let end = n + 1 - lows[offset].max(1).min(n as i64 + 1) as usize;
                    views[offset * windows + window] = start..end.max(start);
                }
            }
            let mut moved = 0;
            while values.len() < first + count {
                if let [view] = &mut self.views[..] {
                    let wanted = &views[values.len() - first..count];
                    with_cells!(&mut values.cells, cells => self.tally.glide(view, wanted, cells))?;
                    if values.len() == first + count {
                        break;
                    }
                }
                let offset = values.len() - first;
                for (view, wanted) in self.views.iter_mut().zip(&views[offset * windows..]) {
                    moved +=
                        with_cells!(&values.cells, cells => self.tally.slide(view, wanted.clone(), cells))?;
                    if moved as u64 > MILLISECOND {
                        meter.tick(2 * std::mem::take(&mut moved) as u64)?;
                    }
                }
                values.push(self.tally.mex()?)?;
            }
            meter.tick((8 * count + 2 * moved) as u64)?;
            if first / (512 * BATCH) != values.len() / (512 * BATCH) {
                meter.report("heaps", values.len() as u64, Some(len as u64));
            }
        }
        Ok(())
    }

    fn cost(&self, len: f64, _: &Meter) -> f64 {
        let ends = self.ends.iter().flatten();
        len * (4.0
            + ends
                .map(|end| if let End::Other(expr) = end { 8.0 + 2.0 * expr.size() as f64 } else { 2.0 })
                .sum::<f64>())
    }
}

/// How often each value is in view.
struct Tally {
    /// A byte for each value, which is 0 only if it is absent, and how many times [`SPILL`] that byte lacks.
    counts: Vec<u8>,
    spills: Vec<u32>,
    /// Level 0 has a bit for each absent value, and each later level one for each non-zero word below.
    absent: Vec<Vec<u64>>,
    /// No earlier word of level 0 has a bit. The mex is mostly in this one.
    floor: usize,
    lease: Lease,
}

impl Tally {
    /// Moves `view` to `wanted`, and says how many heaps came or went.
    #[inline]
    fn slide<C: Cell>(
        &mut self,
        view: &mut Range<usize>,
        wanted: Range<usize>,
        cells: &[C],
    ) -> Result<usize> {
        let old = std::mem::replace(view, wanted.clone());
        if old.start <= wanted.start && wanted.start <= old.end && old.end <= wanted.end {
            for value in &cells[old.end..wanted.end] {
                self.add(value.index())?;
            }
            for value in &cells[old.start..wanted.start] {
                self.remove(value.index());
            }
            return Ok(wanted.end - old.end + wanted.start - old.start);
        }
        self.jump(old, wanted, cells)
    }

    /// Appends a value for each of `wanted`, for as long as the only view creeps forwards and the values fit.
    /// The mex is looked for only when a value comes or goes altogether.
    fn glide<C: Cell + TryFrom<u32>>(
        &mut self,
        view: &mut Range<usize>,
        wanted: &[Range<usize>],
        cells: &mut Vec<C>,
    ) -> Result<()> {
        let (Range { mut start, mut end }, mut mex) = (view.clone(), None);
        for next in &wanted[..wanted.len().min(cells.capacity() - cells.len())] {
            if next.start.wrapping_sub(start) | next.end.wrapping_sub(end) > 3 || next.start > end {
                break;
            }
            while end < next.end {
                mex = mex.filter(|_| self.counts[cells[end].into() as usize] > 0);
                self.add(cells[end].into() as usize)?;
                end += 1;
            }
            while start < next.start {
                self.remove(cells[start].into() as usize);
                mex = mex.filter(|_| self.counts[cells[start].into() as usize] > 0);
                start += 1;
            }
            if mex.is_none() {
                mex = C::try_from(self.mex()?).ok();
            }
            let Some(value) = mex else { break };
            cells.push(value);
        }
        *view = start..end;
        Ok(())
    }

    /// The rare case of a view that moves back, or past its own end.
    #[inline(never)]
    fn jump<C: Cell>(&mut self, old: Range<usize>, new: Range<usize>, cells: &[C]) -> Result<usize> {
        let outside = |a: &Range<usize>, b: &Range<usize>| {
            (a.start..a.end.min(b.start)).chain(b.end.max(a.start)..a.end)
        };
        outside(&new, &old).try_for_each(|heap| self.add(cells[heap].index()))?;
        outside(&old, &new).for_each(|heap| self.remove(cells[heap].index()));
        Ok(outside(&new, &old).count() + outside(&old, &new).count())
    }

    #[inline(always)]
    fn add(&mut self, mut place: usize) -> Result<()> {
        let count = self.counts[place].wrapping_add(1);
        self.counts[place] = count;
        match count {
            2.. => return Ok(()),
            0 => return self.spill(place),
            1 => {}
        }
        for level in &mut self.absent {
            let word = &mut level[place / 64];
            *word &= !(1 << (place % 64));
            if *word != 0 {
                break;
            }
            place /= 64;
        }
        Ok(())
    }

    #[cold]
    fn spill(&mut self, place: usize) -> Result<()> {
        if place >= self.spills.len() {
            self.claim(self.counts.len(), place + 1)?;
            self.spills.resize(place + 1, 0);
        }
        (self.counts[place], self.spills[place]) = (SPILL, self.spills[place] + 1);
        Ok(())
    }

    fn claim(&mut self, counts: usize, spills: usize) -> Result<()> {
        self.lease.resize((counts + counts / 7 + 4 * spills) as u64)
    }

    #[inline(always)]
    fn remove(&mut self, place: usize) {
        self.counts[place] -= 1;
        if self.counts[place] == 0 {
            match self.spills.get_mut(place) {
                Some(spills @ 1..) => (self.counts[place], *spills) = (SPILL, *spills - 1),
                _ => self.mark_absent(place),
            }
        }
    }

    #[inline]
    fn mark_absent(&mut self, mut place: usize) {
        self.floor = self.floor.min(place / 64);
        for level in &mut self.absent {
            let word = level[place / 64];
            level[place / 64] = word | 1 << (place % 64);
            if word != 0 {
                break;
            }
            place /= 64;
        }
    }

    /// The least absent value. From then on there is a count for it.
    #[inline]
    fn mex(&mut self) -> Result<u32> {
        if let Some(&word @ 1..) = self.absent.first().map(|bits| &bits[self.floor]) {
            return Ok(self.floor as u32 * 64 + word.trailing_zeros());
        }
        if self.absent.last().is_none_or(|top| top[0] == 0) {
            self.grow(self.counts.len() * 9 / 8)?;
        }
        let mex = self
            .absent
            .iter()
            .rev()
            .fold(0, |place, level| place * 64 + level[place].trailing_zeros() as usize);
        self.floor = mex / 64;
        Ok(mex as u32)
    }

    /// Makes room for the values up to `most`, when all that there is room for are in view.
    #[cold]
    fn grow(&mut self, most: usize) -> Result<()> {
        let (old, new) = (self.counts.len(), (most + 1).next_multiple_of(64));
        self.claim(new, self.spills.len())?;
        self.counts.reserve_exact(new - old);
        self.counts.resize(new, 0);
        let words = std::iter::successors(Some(new / 64), |&words| (words > 1).then(|| words.div_ceil(64)));
        self.absent.clear();
        self.absent = words.map(|words| vec![0; words]).collect();
        (old..new).for_each(|value| self.mark_absent(value));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Heap;
    use crate::testing::{meter, naive, random_take_rules, rules};

    #[test]
    fn windows_give_the_values_of_the_definition() {
        let (mut rng, mut tried) = (fastrand::Rng::with_seed(11), 0);
        let long = ["take n/7+1..n/2", "take 1..n%100, n/2+1..n/2+70", "take 3..60, 200..210"]
            .map(|text| (text.to_owned(), 4300));
        let random: Vec<_> = (0..500).map(|_| (random_take_rules(&mut rng), 150)).collect();
        for (text, last) in long.into_iter().chain(random) {
            let rules = rules(&text);
            let Some(heap) =
                Heap::of(&rules, &meter()).filter(|heap| heap.sets.is_empty() && rules.requires.is_empty())
            else {
                continue;
            };
            let (mut kernel, mut values) =
                (Windows::new(&heap.windows, &meter()).unwrap(), Values::new(&meter()).unwrap());
            [rng.usize(..last), last + 1]
                .iter()
                .for_each(|&len| kernel.extend(&mut values, len, &meter()).unwrap());
            assert_eq!(values.iter().collect::<Vec<_>>(), naive(&rules, &[last]), "{text}");
            tried += 1;
        }
        assert!(tried > 100, "{tried}");
    }
}
