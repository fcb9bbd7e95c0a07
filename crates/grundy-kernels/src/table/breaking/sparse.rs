//! Values of a game with few rare heaps: guess a run of heaps, and confirm it while guessing the next.

use std::sync::atomic::AtomicUsize;

use super::confirm::{Bitmaps, Round, Witnesses};
use super::guess::{Guesser, Pass};
use super::mask::Mask;
use super::scan::{self, Scan};
use crate::table::bits::BLOCK;
use crate::table::simd::vectorised;
use crate::table::values::{Values, with_cells};
use grundy_core::{Lease, MILLISECOND, Meter, Result, threads};

/// The guesses in the first run after a wrong one. Runs double while they are right.
const SHORTEST_RUN: usize = BLOCK / 4;

/// The work of the longest run. The first and the last of a stretch leave a thread idle.
const RUN_WORK: u64 = MILLISECOND;

/// How to treat a game as sparse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) mask: Mask,
    /// A power of two from 64 to 2^16, above every value so far.
    pub(super) bound: usize,
    pub(super) pass: Pass,
    /// The work for one lag of one heap.
    pub(super) lag_cost: f64,
}

pub(super) struct Sparse {
    pub(super) plan: Plan,
    /// For the heaps whose guess is wrong or lacking.
    scan: Scan,
    guesser: Guesser,
    bitmaps: Bitmaps,
    witnesses: Vec<Witnesses>,
    run: usize,
    /// How many of the table's values are confirmed.
    certain: usize,
    /// The work of confirming one heap, lately.
    confirm_cost: f64,
    lease: Lease,
    fixed_bytes: usize,
}

enum Job<'a> {
    Guess(&'a mut Guesser, &'a mut Vec<u16>),
    Confirm(u32, &'a mut Witnesses),
}

impl Sparse {
    pub(super) fn new(scan: Scan, plan: Plan, values: &Values, meter: &Meter) -> Result<Self> {
        let fixed_bytes = Bitmaps::bytes(plan.bound, values.len());
        let lease = meter.lease((fixed_bytes + 2 * values.len()) as u64)?;
        Ok(Sparse {
            plan,
            guesser: Guesser::new(&scan.game, plan.mask, plan.pass, plan.bound, values),
            bitmaps: Bitmaps::new(&scan.game, plan.bound, values),
            scan,
            witnesses: vec![Witnesses::default(); plan.bound],
            run: SHORTEST_RUN,
            certain: 0,
            confirm_cost: 0.0,
            lease,
            fixed_bytes,
        })
    }

    pub(super) fn lags(&self) -> usize {
        self.guesser.lags()
    }

    /// The work for one heap, if no guess is wrong.
    pub(super) fn cost(&self) -> f64 {
        7.0 + self.lags() as f64 * self.plan.lag_cost + self.confirm_cost
    }

    /// Extends `values` to `len`. Returns false, perhaps sooner, after a value beyond the plan's bound.
    pub(super) fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<bool> {
        while values.len() < len {
            if self.guesser.is_ready() {
                self.certain = values.len();
                let outcome = self.guess_and_confirm(values, len, meter);
                self.bitmaps.truncate(values, self.certain);
                values.truncate(self.certain);
                outcome?;
            }
            if values.len() < len {
                let value = self.scan.next(values);
                values.push(value)?;
                meter.tick(scan::cost(&self.scan.game, values.len()))?;
                if value as usize >= self.plan.bound {
                    return Ok(false);
                }
                self.guesser.learn(&self.scan.game, values);
                self.run = SHORTEST_RUN;
            }
        }
        Ok(true)
    }

    /// Appends guesses to `values`, and confirms them, until one is wrong or lacking.
    fn guess_and_confirm(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        let (game, simd, mut guesses) = (&self.scan.game, self.scan.simd, Vec::new());
        while self.certain < len {
            if guesses.is_empty() {
                let count = (self.run - self.certain % 64).min(len - self.certain);
                self.guesser.guess(simd, count, &mut guesses);
                if guesses.is_empty() {
                    break;
                }
            }
            let count = guesses.len();
            values.append(&guesses)?;
            guesses.clear();
            let max = self.bitmaps.read(simd, values, self.certain);
            let affordable = ((RUN_WORK as f64 / self.cost()) as usize).next_multiple_of(BLOCK).max(BLOCK);
            self.run = (2 * self.run).min(affordable).min(self.bitmaps.most_guesses());

            let mut work = vec![0; threads::worth((self.confirm_cost * count as f64) as u64, meter)];
            // Guessing ahead is wasted if this run is wrong, so it is only for a spare thread.
            let ahead = (self.run - values.len() % 64).min(len - values.len());
            let guess =
                (work.len() > 1 && count >= BLOCK).then_some(Job::Guess(&mut self.guesser, &mut guesses));
            let mask = self.plan.mask;
            let is_rare = |value| !(mask.is_common(0, value) && mask.is_common(1, value));
            let rare = (0..max as u32).zip(&mut self.witnesses).filter(|&(value, _)| is_rare(value));
            let confirms = rare.map(|(value, witnesses)| Job::Confirm(value, witnesses));
            let round = Round { game, mask, bitmaps: &self.bitmaps, wrong: AtomicUsize::new(values.len()) };
            threads::share(&mut work, guess.into_iter().chain(confirms), |work, job| match job {
                Job::Guess(guesser, guesses) => guesser.guess(simd, ahead, guesses),
                Job::Confirm(value, witnesses) => {
                    *work += with_cells!(&values.cells, g => vectorised!(simd, round.confirm(g, value, witnesses)));
                }
            });
            self.certain = round.wrong.into_inner();

            let right = self.certain == values.len();
            if right {
                let weight = count as f64 / (count + BLOCK) as f64;
                self.confirm_cost +=
                    weight * (work.iter().sum::<u64>() as f64 / count as f64 - self.confirm_cost);
            }
            self.lease.resize((self.fixed_bytes + self.guesser.bytes()) as u64)?;
            meter.tick((self.cost() * count as f64) as u64)?;
            if !right {
                break;
            }
        }
        Ok(())
    }
}
