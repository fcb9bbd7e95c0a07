//! Games on pairs whose options lie on a few rays, as in Wythoff's game.
//!
//! A position's options on a ray are those of the position one step back, and one more. So each
//! line of the box keeps a bitset of values, and the mex is the first zero of their union.

use super::bits;
use super::simd::Simd;
use super::{Job, Kernel, Offer, Values};
use crate::shape::{self, Ray};
use grundy_core::{Lease, MILLISECOND, Meter, Result};

/// Words that are joined at a time.
const CHUNK: usize = 8;

/// A ray with no more than one in this many of the options is quicker to read again than to keep.
const SHORT_SHARE: usize = 256;

impl Ray {
    /// How many of its moves fit the box.
    fn length(&self, size: [usize; 2]) -> usize {
        let along = |axis: usize| match size[axis].checked_sub(self.first[axis].saturating_add(1)) {
            Some(room) => room.checked_div(self.step[axis]).map_or(usize::MAX, |steps| steps + 1),
            None => 0,
        };
        along(0).min(along(1)).min(if self.step == [0, 0] { 1 } else { usize::MAX })
    }

    /// How many of its lines are in use at once.
    fn lines(&self, width: usize) -> usize {
        if self.step[0] == 0 { self.step[1] } else { self.step[0].saturating_mul(width) }
    }
}

/// A ray whose lines keep bitsets.
struct Lines {
    ray: Ray,
    /// The number of its first line among those of all rays.
    first: usize,
    /// The lines that the present row runs through, again and again, and the present one.
    cycle: std::ops::Range<usize>,
    line: usize,
}

/// Fills a box row by row.
pub(crate) struct Rays {
    simd: Simd,
    rays: Vec<Ray>,
    width: usize,
    /// Made afresh when the table outgrows its rows.
    sweep: Option<Sweep>,
}

impl Rays {
    pub(crate) fn new(rays: Vec<Ray>, width: usize, simd: Simd) -> Self {
        Rays { simd, rays, width, sweep: None }
    }
}

/// The bitsets for a box of a fixed size.
struct Sweep {
    /// The number of rows, and of columns.
    size: [usize; 2],
    long: Vec<Lines>,
    short: Vec<Ray>,
    /// Of a bitset, which can hold every value.
    chunks: usize,
    /// A bitset for the short rays, then one for each line.
    sets: Vec<[u64; CHUNK]>,
    /// For each of those, how many of its first chunks are full.
    full: Vec<usize>,
    lines: usize,
    lease: Option<Lease>,
    /// The positions that the bitsets have passed.
    done: usize,
}

impl Sweep {
    /// Allocates nothing large: see [`Sweep::allocate`].
    fn new(rays: &[Ray], size: [usize; 2]) -> Self {
        let options = rays.iter().fold(0usize, |sum, ray| sum.saturating_add(ray.length(size)));
        let (mut long, mut short, mut lines) = (Vec::new(), Vec::new(), 1usize);
        for &ray in rays {
            if ray.length(size) <= (options / SHORT_SHARE).max(2) {
                short.push(ray);
            } else {
                long.push(Lines { ray, first: lines, cycle: 0..0, line: 0 });
                lines = lines.saturating_add(ray.lines(size[1]));
            }
        }
        let chunks = options / (64 * CHUNK) + 1;
        Sweep { size, long, short, chunks, sets: Vec::new(), full: Vec::new(), lines, lease: None, done: 0 }
    }

    fn allocate(mut self, meter: &Meter) -> Result<Self> {
        self.lease =
            Some(meter.lease((self.lines as u64).saturating_mul((8 * CHUNK * self.chunks + 8) as u64))?);
        self.sets = vec![[0; CHUNK]; self.lines * self.chunks];
        self.full = vec![0; self.lines];
        Ok(self)
    }

    /// The work for one position.
    fn each(&self) -> f64 {
        let short: f64 = self.short.iter().map(|ray| ray.length(self.size) as f64).sum();
        let chunks = self.chunks.min(self.size[0].min(self.size[1]) / 256 + 1);
        6.0 + 3.0 * short + self.long.len() as f64 * (6.0 + chunks as f64 / 2.0)
    }

    /// Passes the next positions, those of row `a` before column `end`, and appends what `values` lacks.
    #[inline(always)]
    fn fill(&mut self, values: &mut Values, a: usize, end: usize) -> Result<()> {
        let (width, chunks) = (self.size[1], self.chunks);
        let (sets, full, mut marked) = (&mut self.sets[..], &mut self.full[..], Vec::new());
        for b in self.done - a * width..end {
            let option =
                |[x, y]: [usize; 2]| Some(values.get(a.checked_sub(x)? * width + b.checked_sub(y)?) as usize);
            let mut chunk = 0;
            for lines in &mut self.long {
                let [down, across] = lines.ray.step;
                lines.line += 1;
                if b == 0 {
                    // A line that leaves the box on the right hands its bitset to one that enters on the left.
                    let (ring, turn) =
                        a.checked_div(down).map_or((0, 0), |rows| (a % down, rows % width * across % width));
                    let first = lines.first + ring * width;
                    lines.cycle = first..first + if down == 0 { across } else { width };
                    lines.line = lines.cycle.end - turn;
                }
                if lines.line == lines.cycle.end {
                    lines.line = lines.cycle.start;
                }
                let (set, full) = (&mut sets[lines.line * chunks..][..chunks], &mut full[lines.line]);
                if b < across {
                    set.fill([0; CHUNK]);
                    *full = 0;
                }
                if let Some(value) = option(lines.ray.first) {
                    let words = set.as_flattened_mut();
                    bits::set(words, value);
                    if words[value / 64] == u64::MAX {
                        *full += set[*full..].iter().take_while(|&&chunk| chunk == [u64::MAX; CHUNK]).count();
                    }
                }
                chunk = chunk.max(*full);
            }
            if a * width + b < values.len() {
                continue;
            }
            for ray in &self.short {
                let mut taken = ray.first;
                while let Some(value) = option(taken) {
                    bits::set(sets.as_flattened_mut(), value);
                    marked.push(value);
                    if ray.step == [0, 0] {
                        break;
                    }
                    taken = [taken[0].saturating_add(ray.step[0]), taken[1].saturating_add(ray.step[1])];
                }
            }
            let value = loop {
                let mut union = sets[chunk];
                for lines in &self.long {
                    let words = &sets[lines.line * chunks + chunk];
                    (0..CHUNK).for_each(|word| union[word] |= words[word]);
                }
                let open =
                    (0..CHUNK).fold(0u8, |open, word| open | u8::from(union[word] != u64::MAX) << word);
                if open != 0 {
                    let word = open.trailing_zeros() as usize;
                    break 64 * (CHUNK * chunk + word) + union[word].trailing_ones() as usize;
                }
                chunk += 1;
            };
            while let Some(value) = marked.pop() {
                sets.as_flattened_mut()[value / 64] = 0;
            }
            values.push(value as u32)?;
        }
        self.done = a * width + end;
        Ok(())
    }
}

pub(super) fn offer(job: &Job) -> Offer {
    let rays = shape::rays(job.rules, job.meter).filter(|rays| rays.iter().any(|ray| ray.step != [0, 0]));
    let cause = "the options of a position lie on a few straight lines";
    Ok(rays.map(|rays| {
        (Box::new(Rays::new(rays, job.grid.row(), job.simd)) as _, "ray kernel", cause.to_owned())
    }))
}

impl Kernel for Rays {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        let (width, rows) = (self.width, len.div_ceil(self.width));
        let sweep = match &mut self.sweep {
            Some(sweep) if sweep.size[0] >= rows => sweep,
            outgrown => {
                let rows = rows.max(outgrown.take().map_or(0, |sweep| 2 * sweep.size[0]));
                outgrown.insert(Sweep::new(&self.rays, [rows, width]).allocate(meter)?)
            }
        };
        let (each, mut reported) = (sweep.each() as u64, meter.spent());
        while values.len() < len {
            let (a, b) = (sweep.done / width, sweep.done % width);
            let count = (width - b).min(len - sweep.done).min((MILLISECOND / each) as usize + 1);
            self.simd.run(
                #[inline(always)]
                || sweep.fill(values, a, b + count),
            )?;
            meter.tick(each * count as u64)?;
            values.report(len, &mut reported, meter);
        }
        Ok(())
    }

    fn cost(&self, len: f64, _: &Meter) -> f64 {
        len * Sweep::new(&self.rays, [(len / self.width as f64).ceil() as usize, self.width]).each()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grundy_core::budget::Budget;
    use grundy_core::nimber::Mex;

    fn check(rays: &[Ray], size: [usize; 2], rng: &mut fastrand::Rng) {
        let (mut expected, mut mex) = (Vec::new(), Mex::default());
        for (a, b) in (0..size[0]).flat_map(|a| (0..size[1]).map(move |b| (a, b))) {
            for Ray { first, step } in rays {
                let moves = (0..if *step == [0, 0] { 1 } else { usize::MAX })
                    .map(|k| [0, 1].map(|i| first[i] + k * step[i]));
                for [x, y] in moves.take_while(|&[x, y]| x <= a && y <= b) {
                    mex.insert(expected[(a - x) * size[1] + b - y]);
                }
            }
            expected.push(mex.take());
        }
        for simd in Simd::all() {
            let meter = Budget::new().start();
            let (mut kernel, mut values) =
                (Rays::new(rays.to_vec(), size[1], simd), Values::new(&meter).unwrap());
            while values.len() < expected.len() {
                let end = rng.usize(values.len()..=expected.len());
                kernel.extend(&mut values, end, &meter).unwrap();
            }
            assert!(values.iter().eq(expected.iter().copied()), "{simd:?} on {rays:?} in {size:?}");
        }
    }

    #[test]
    fn wythoff_has_the_values_of_the_definition_in_boxes_of_every_shape() {
        let wythoff = [[1, 0], [0, 1], [1, 1]].map(|step| Ray { first: step, step });
        for size in [[1, 1], [1, 1500], [1500, 1], [3, 1500], [1500, 4], [30, 700], [700, 30], [290, 290]] {
            check(&wythoff, size, &mut fastrand::Rng::with_seed(1));
        }
    }

    #[test]
    fn random_rays_have_the_values_of_the_definition() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..400 {
            let mut pair = || [rng.usize(0..4), rng.usize(0..4)];
            let mut rays: Vec<_> = (0..5).map(|_| Ray { first: pair(), step: pair() }).collect();
            rays.retain(|ray| ray.first != [0, 0] && rng.u8(0..4) > 0);
            check(&rays, [rng.usize(1..40), rng.usize(1..40)], &mut rng);
        }
    }
}
