//! Values of a game with few rare heaps: guess a run of heaps, and confirm it while guessing the next.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use super::bitmaps::Bitmaps;
use super::confirm::{Round, Witnesses};
use super::guess::{Guesser, best_pages};
use super::mask::Mask;
use super::run::{Guesses, Run};
use super::scan::{self, Scan};
use crate::table::bits::BLOCK;
use crate::table::values::{Values, with_cells};
use grundy_core::simd::vectorised;
use grundy_core::{Lease, MILLISECOND, Meter, Result, threads};

/// The guesses in the first run after a wrong one.
const SHORTEST_RUN: usize = BLOCK / 2;
/// A later run is shorter by this factor than the stretch of right guesses before it, so a wrong one wastes little.
const CAUTION: usize = 3;

/// The work of the longest run. It repays starting threads many times over.
const RUN_WORK: u64 = 2 * MILLISECOND;

/// How to treat a game as sparse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) mask: Mask,
    /// A power of two from 64 to twice the most ranks, above every value so far.
    pub(super) bound: usize,
    /// The pages of ranks that are marked in vectors.
    pub(super) pages: usize,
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
    /// The latest heap whose guess was wrong or lacking.
    wrong: usize,
    /// The length of the next run. It is settled early, so that it is the same whether that is guessed ahead or not.
    run: usize,
    /// The guesses after the table, if a spare thread has made some.
    ahead: Option<Guesses>,
    /// How many of the table's values are confirmed.
    certain: usize,
    /// The work of confirming one heap, lately.
    confirm_cost: f64,
    lease: Lease,
    fixed_bytes: usize,
}

/// The work of reading a guess into the bitmaps, and of the guess itself but for its lags.
const READ_COST: f64 = 2.0;
const GUESS_COST: f64 = 4.0;

/// In the order in which threads take them.
enum Job<'a> {
    Lead(&'a Run<'a>, &'a mut Option<Guesses>),
    Read(&'a mut Values, &'a mut Bitmaps),
    Confirm(u32, &'a mut Witnesses),
    Help(&'a Run<'a>),
}

impl Sparse {
    pub(super) fn new(scan: Scan, plan: Plan, values: &Values, meter: &Meter) -> Result<Self> {
        let fixed_bytes = Bitmaps::bytes(plan.bound, values.len());
        let lease = meter.lease((fixed_bytes + 2 * values.len()) as u64)?;
        Ok(Sparse {
            plan,
            guesser: Guesser::new(&scan.game, plan.mask, plan.bound, values),
            bitmaps: Bitmaps::new(&scan.game, plan.bound, values),
            scan,
            witnesses: vec![Witnesses::default(); plan.bound],
            wrong: values.len(),
            run: SHORTEST_RUN,
            ahead: None,
            certain: 0,
            confirm_cost: 0.0,
            lease,
            fixed_bytes,
        })
    }

    /// The same, with witnesses and pages that suit the latest heaps.
    pub(super) fn renewed(mut self, values: &Values) -> Result<Self> {
        self.fixed_bytes = Bitmaps::bytes(self.plan.bound, values.len());
        self.lease.resize((self.fixed_bytes + self.guesser.bytes()) as u64)?;
        (self.plan.pages, self.plan.lag_cost) = best_pages(self.plan.mask, values);
        self.bitmaps = Bitmaps::default();
        self.bitmaps = Bitmaps::new(&self.scan.game, self.plan.bound, values);
        self.witnesses.fill(Witnesses::default());
        Ok(self)
    }

    pub(super) fn lags(&self) -> usize {
        self.guesser.lags()
    }

    /// The work for one heap, if no guess is wrong.
    pub(super) fn cost(&self) -> f64 {
        READ_COST + GUESS_COST + self.lags() as f64 * self.plan.lag_cost + self.confirm_cost
    }

    /// Extends `values` to at least `pause`, and at most `len`. Returns false, perhaps sooner, after a value beyond
    /// the plan's bound.
    pub(super) fn extend(
        &mut self,
        values: &mut Values,
        pause: usize,
        len: usize,
        meter: &Meter,
    ) -> Result<bool> {
        while values.len() < pause {
            let is_right = self.guesser.is_ready() && {
                self.certain = values.len();
                let outcome = self.guess_and_confirm(values, pause, len, meter);
                self.bitmaps.truncate(self.certain);
                values.truncate(self.certain);
                outcome?
            };
            if !is_right {
                self.ahead = None;
                let value = self.scan.next(values, meter);
                values.push(value)?;
                meter.tick(scan::cost(&self.scan.game, values.len()))?;
                if value as usize >= self.plan.bound {
                    return Ok(false);
                }
                self.guesser.learn(&self.scan.game, values);
                self.wrong = values.len();
                self.run = self.next_run();
            }
        }
        Ok(true)
    }

    /// How many heaps to guess next.
    fn next_run(&self) -> usize {
        let (next, affordable) = (self.guesser.next(), (RUN_WORK as f64 / self.cost()) as usize);
        let wanted = ((next - self.wrong) / CAUTION).min(affordable);
        // A block is confirmed as quickly as a part of one.
        let whole = if wanted < SHORTEST_RUN { wanted } else { wanted.next_multiple_of(BLOCK) };
        whole.clamp(SHORTEST_RUN, self.bitmaps.most_guesses()) - next % 64
    }

    /// The next run, with nothing to confirm meanwhile.
    fn guess(&self, len: usize, meter: &Meter) -> Guesses {
        let count = self.run.min(len - self.certain);
        let threads = threads::worth((self.cost() * count as f64) as u64, meter);
        Run::new(&self.guesser, self.scan.simd, count, self.plan.pages, threads).complete()
    }

    /// Appends guesses to `values`, and confirms them, until one is wrong or lacking. Says whether none was.
    fn guess_and_confirm(
        &mut self,
        values: &mut Values,
        pause: usize,
        len: usize,
        meter: &Meter,
    ) -> Result<bool> {
        let (game, simd, Plan { mask, pages, .. }) = (&self.scan.game, self.scan.simd, self.plan);
        values.reserve(len)?;
        while self.certain < pause {
            let guesses = self.ahead.take().unwrap_or_else(|| self.guess(len, meter));
            let (start, count) = (self.certain, guesses.values.len());
            if count == 0 {
                return Ok(false);
            }
            let max = vectorised!(simd, guesses.values.iter().fold(0, |max, &value| value.max(max)));
            values.widen_for(max.into())?;
            self.guesser.advance(&guesses.ranks, count);
            self.run = self.next_run();

            let mut work = vec![0; threads::worth((self.cost() * count as f64) as u64, meter)];
            // Guessing ahead is wasted if this run is wrong, so it is only for a spare thread.
            let run = (work.len() > 1 && count > SHORTEST_RUN && start + count < len)
                .then(|| Run::new(&self.guesser, simd, self.run.min(len - start - count), pages, work.len()));
            let is_rare = |value| !(mask.is_common(0, value) && mask.is_common(1, value));
            let rare = (0..u32::from(max)).zip(&mut self.witnesses).filter(|&(value, _)| is_rare(value));
            let jobs = (run.as_ref().map(|run| Job::Lead(run, &mut self.ahead)).into_iter())
                .chain([Job::Read(values, &mut self.bitmaps)])
                .chain(rare.map(|(value, witnesses)| Job::Confirm(value, witnesses)))
                .chain(run.iter().flat_map(|run| std::iter::repeat_n(run, run.helpers)).map(Job::Help));
            let round = OnceLock::new();
            threads::share(&mut work, jobs, |work, job| match job {
                Job::Lead(run, guesses) => *guesses = Some(run.lead()),
                Job::Read(values, bitmaps) => {
                    values.append(&guesses.values).expect("there is room for the guesses");
                    bitmaps.read(simd, values, start);
                    let wrong = AtomicUsize::new(values.len());
                    round.get_or_init(|| (&*values, Round { game, mask, bitmaps, wrong }));
                }
                Job::Confirm(value, witnesses) => {
                    let (values, round) = round.wait();
                    *work += with_cells!(&values.cells, g => vectorised!(simd, round.confirm(g, value, witnesses)));
                }
                Job::Help(run) => run.help(),
            });
            self.certain = round.into_inner().map_or(start, |(_, round)| round.wrong.into_inner());

            let right = self.certain == values.len();
            if right {
                let weight = count as f64 / (count + BLOCK) as f64;
                self.confirm_cost +=
                    weight * (work.iter().sum::<u64>() as f64 / count as f64 - self.confirm_cost);
            }
            self.lease.resize((self.fixed_bytes + self.guesser.bytes()) as u64)?;
            meter.tick((self.cost() * count as f64) as u64)?;
            if !right {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
