//! Take-and-break games: octal and hexadecimal codes, and their kin with limits on the parts.
//!
//! The kernel reviews its table each time that has grown by a fraction. Once a period is proved it
//! copies. Until then it takes the cheaper of [`scan`] and [`sparse`], or [`triple`] if it must.

mod bitmaps;
mod confirm;
mod digits;
mod filter;
mod guess;
mod lags;
mod mask;
mod near;
mod run;
mod scan;
mod sieve;
mod sparse;
mod splits;
#[cfg(test)]
mod tests;
mod triple;

use super::period::Period;
use super::{Job, Kernel, Offer, Values};
use crate::shape::{TakeAndBreak, take_and_break};
use grundy_core::simd::Simd;
use grundy_core::{MILLISECOND, Meter, Result, attempt};
use lags::{Lag, MOST_RANKS};
use mask::Census;
use scan::Scan;
use sparse::{Plan, Sparse};
use triple::Triple;

/// Below this heap, scanning costs less than setting up anything else.
const FIRST_SPARSE: usize = 4096;
/// Half of the values are common, and each of those needs a rank.
const MAX_SPARSE_BOUND: usize = 2 * MOST_RANKS;
/// The guesses whose work a wrong one wastes.
const WASTED: f64 = 1500.0;
/// The work between two reports of progress.
const STEP_WORK: u64 = 50 * MILLISECOND;

pub(crate) struct Breaking {
    game: TakeAndBreak,
    simd: Simd,
    scan: Scan,
    census: Census,
    /// With the length of the table when it was set up.
    sparse: Option<(Sparse, usize)>,
    triple: Option<Triple>,
    period: Option<Period>,
    /// The length of the table at the next review, and the sparse method's lags at the last.
    review_at: usize,
    lags: usize,
    /// The sparse method is not tried again before this heap.
    sparse_from: usize,
    /// The work for a heap once rare values stop, if they are dying out.
    prospect: Option<f64>,
}

impl Breaking {
    pub(crate) fn new(game: TakeAndBreak, simd: Simd) -> Self {
        // A gap above 1 would forbid some splits into a rare and a common part.
        let fits = game.most_parts() == 2 && game.gap() <= 1;
        Breaking {
            sparse_from: if fits { FIRST_SPARSE } else { usize::MAX },
            scan: Scan::new(&game, simd),
            game,
            simd,
            census: Census::default(),
            sparse: None,
            triple: None,
            period: None,
            review_at: 64,
            lags: 0,
            prospect: None,
        }
    }

    /// The work for the heap `n`, by the present method.
    fn each(&self, n: usize) -> f64 {
        match &self.sparse {
            _ if self.period.is_some() => 0.25,
            Some((sparse, _)) => sparse.cost(),
            None if self.game.most_parts() < 3 => scan::cost(&self.game, n) as f64,
            None => self.triple.as_ref().map_or(2.0 * (n + 1) as f64, |triple| triple.cost(n)),
        }
    }

    fn review(&mut self, values: &Values, meter: &Meter) -> Result<()> {
        let n = values.len();
        if let Some(reach) = self.game.reach() {
            self.period = reach.proved_period(values, meter)?;
        }
        if self.period.is_some() {
            (self.sparse, self.triple) = (None, None);
        } else if n >= self.sparse_from {
            self.choose_method(values, meter)?;
        }
        self.lags = self.sparse.as_ref().map_or(0, |(sparse, _)| sparse.lags());
        let cheap = self.game.most_parts() < 2 || self.sparse.as_ref().is_some_and(|(s, _)| s.cost() < 50.0);
        self.review_at = n + (n / if cheap { 2 } else { 8 }).max(64);
        Ok(())
    }

    fn choose_method(&mut self, values: &Values, meter: &Meter) -> Result<()> {
        let n = values.len();
        let scan_cost = scan::cost(&self.game, n) as f64;
        // Witnesses go stale, and better ones come within reach.
        if let Some((sparse, _)) = self.sparse.take_if(|(_, since)| n >= *since * 8) {
            self.sparse = attempt(sparse.renewed(values))?.map(|sparse| (sparse, n));
        }
        match &self.sparse {
            Some((sparse, _)) if sparse.cost() > 2.0 * scan_cost => {
                (self.sparse, self.sparse_from, self.prospect) = (None, 2 * n, None);
                return Ok(());
            }
            Some((sparse, _)) if sparse.lags() == self.lags => return Ok(()),
            _ => {}
        }
        self.census.update(values);
        let (bound, (mask, rare)) = (self.census.bound(), self.census.best_mask(&self.game));
        let (pages, lag_cost) = guess::best_pages(mask, values);
        let lately = (n / 8).min(1 << 16);
        let wrong = (n - lately..n).filter(|&heap| !mask.is_common(heap, values.get(heap))).count();
        let each = (rare * self.game.leaving(2).len()) as f64 * lag_cost + bound as f64 / 16.0;
        let cost = each * (1.0 + WASTED * wrong as f64 / lately as f64);
        self.prospect = (16 * wrong < lately).then_some(2.0 * each);
        if cost > scan_cost || bound > MAX_SPARSE_BOUND {
            self.sparse = None;
        } else if !self.sparse.as_ref().is_some_and(|(s, _)| s.plan.mask == mask && s.plan.bound == bound) {
            self.sparse = None;
            let plan = Plan { mask, bound, pages, lag_cost };
            let lags = meter.lease((size_of::<Lag>() * rare * self.game.leaving(2).len()) as u64);
            let sparse =
                lags.and_then(|_lags| Sparse::new(Scan::new(&self.game, self.simd), plan, values, meter));
            self.sparse = attempt(sparse)?.map(|sparse| (sparse, n));
        }
        Ok(())
    }
}

pub(super) fn offer(job: &Job) -> Offer {
    let Some(game) = take_and_break(job.rules, job.meter) else { return Ok(None) };
    let cause = match game.code() {
        Some(code) => format!("the rules are those of the code {code}"),
        None => "a move takes a bounded amount, and splits the rest with only fixed limits on the parts"
            .to_owned(),
    };
    Ok(Some((Box::new(Breaking::new(game, job.simd)), "take-and-break kernel", cause)))
}

impl Kernel for Breaking {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        values.reserve(len)?;
        let mut reported = meter.spent();
        while values.len() < len {
            if self.period.is_none() && values.len() >= self.review_at {
                self.review(values, meter)?;
            }
            values.report(len, &mut reported, meter);
            let step = (STEP_WORK as f64 / self.each(values.len())) as usize;
            let end = len.min(self.review_at).min(values.len() + step + 1);
            if let Some(Period { period, .. }) = self.period {
                values.repeat(period, len, meter)?;
            } else if let Some((sparse, _)) = &mut self.sparse {
                if !sparse.extend(values, end, len, meter)? {
                    (self.sparse, self.review_at) = (None, 0);
                }
            } else if self.game.most_parts() < 3 {
                self.scan.extend(values, end, meter)?;
            } else if let Some(triple) = &mut self.triple {
                triple.extend(values, end, meter)?;
            } else {
                self.triple = Some(Triple::new(&self.game, self.simd, meter)?);
            }
        }
        Ok(())
    }

    fn cost(&self, len: f64, _: &Meter) -> f64 {
        let each = self.each((len / 2.0).min(1e12) as usize);
        len * self.prospect.filter(|_| self.sparse.is_none()).map_or(each, |prospect| prospect.min(each))
    }
}
