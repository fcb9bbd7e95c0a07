//! The test of the Guy–Smith theorem, with which a kernel stops computing and starts to copy.
//!
//! Let every move take at most t and leave at most k ≥ 1 parts, with no demand that parts differ, and
//! let n0 be at least every limit on sizes. If g(n + p) = g(n) for all n ≥ n0 with
//! n + p < k (n0 + p) + t, then it holds for all n ≥ n0. The manual has the proof.

use super::values::{Cell, Values, with_cells};
use crate::shape::Reach;
use grundy_core::simd::{Simd, vectorised};
use grundy_core::{Meter, Result};

/// A period that holds for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The least heap from which it holds.
    pub preperiod: usize,
    /// The least period.
    pub period: usize,
    /// How many values the theorem needs.
    pub needs: usize,
}

impl Reach {
    /// The period of the game, if `values`, its first values, are enough to prove it.
    pub fn proved_period(self, values: &Values, meter: &Meter) -> Result<Option<Period>> {
        let Reach { taken, parts, floor } = self;
        // The largest n0 + p that the table can serve. The values from there on must repeat earlier ones.
        let start = values.len().saturating_sub(taken) / parts;
        if start <= floor {
            return Ok(None);
        }
        with_cells!(&values.cells, g => Ok(vectorised!(Simd::best(), least_shift(g, start, start - floor, meter))?.map(|period| {
            let preperiod = g.len() - period - agreement(g, period, g.len() - period);
            Period { preperiod, period, needs: parts * (preperiod.max(floor) + period) + taken }
        })))
    }
}

/// The least p up to `most` with `g[n] == g[n - p]` for all n from `start` on.
#[inline(always)]
fn least_shift<C: Cell>(g: &[C], start: usize, most: usize, meter: &Meter) -> Result<Option<usize>> {
    const STEP: usize = 128;
    const PROBES: usize = 8;
    let (tail, mut shift) = (g.len() - start, 1);
    if tail == 0 {
        return Ok(Some(1));
    }
    meter.tick(most as u64 / 8)?;
    // Where the latest shifts failed, the next is likely to fail too.
    let mut probes: [_; PROBES] = std::array::from_fn(|probe| g.len() - 1 - probe * tail / PROBES);
    while shift <= most {
        if shift + STEP <= most {
            let mut passes = [true; STEP];
            for probe in probes {
                let earlier = &g[probe + 1 - shift - STEP..][..STEP];
                (0..STEP).for_each(|i| passes[i] &= earlier[i] == g[probe]);
            }
            if !passes.iter().fold(false, |any, &pass| any | pass) {
                shift += STEP;
                continue;
            }
            shift += passes.iter().rev().take_while(|&&pass| !pass).count();
        }
        let agreed = agreement(g, shift, tail);
        if agreed == tail {
            return Ok(Some(shift));
        }
        meter.tick(10 + agreed as u64 / 16)?;
        probes.rotate_right(1);
        probes[0] = g.len() - 1 - agreed;
        // By Fine and Wilf's theorem, if a shift up to `agreed` held, then so would this one.
        shift = shift.max(agreed) + 1;
    }
    Ok(None)
}

/// How many of the last values, up to `most`, equal the one `shift` before.
fn agreement<C: Cell>(g: &[C], shift: usize, most: usize) -> usize {
    const STEP: usize = 256;
    let (late, early) = (&g[g.len() - most..], &g[g.len() - most - shift..g.len() - shift]);
    let whole: usize =
        late.rchunks(STEP).zip(early.rchunks(STEP)).take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
    let rest = late[..most - whole].iter().rev().zip(early[..most - whole].iter().rev());
    whole + rest.take_while(|(a, b)| a == b).count()
}
