//! Games on pairs whose options lie on a few rays, as in Wythoff's game.
//!
//! A position's options on a ray are those of the position one step back, and one more. So each
//! line of the box keeps a bitset of values, and the mex is the first zero of their union.

mod joined;
mod lines;
mod sets;
mod sweep;

use super::{Job, Kernel, Offer, Values};
use crate::shape::{self, Ray};
use grundy_core::simd::Simd;
use grundy_core::{MILLISECOND, Meter, Result};
use sweep::Sweep;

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
            sweep.fill(self.simd, values, a, b + count)?;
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

    /// Its lines have gaps, so they are joined through more than 64 words.
    #[test]
    fn a_long_row_has_the_values_of_the_definition() {
        let rays =
            [([0, 1], [0, 2]), ([0, 2], [0, 2]), ([1, 0], [0, 1])].map(|(first, step)| Ray { first, step });
        check(&rays, [2, 4500], &mut fastrand::Rng::with_seed(3));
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
