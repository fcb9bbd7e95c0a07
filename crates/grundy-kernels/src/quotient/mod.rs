//! The search for the misère quotient of some heaps (Plambeck and Siegel). It knows no rules, and proves nothing.
//!
//! Heaps come one at a time, each after its options. A new heap gets the element that suits it best. While some sum is
//! misjudged, `failure` finds the least, `counter` tells it from the sums below it, and `refine` reduces the result.

mod counter;
mod failure;
mod monoid;
mod presentation;
mod refine;
mod words;

pub use monoid::{Element, MAX_CAP, Monoid, Options};
pub use presentation::Presentation;

use counter::Strategy;
use failure::{Movers, unchanged};
use grundy_core::{ErrorKind, Lease, Meter, Result};
use words::{Word, Words};

/// A monoid whose elements are in the order of their least sums, with what it takes to look for a failure.
struct Candidate {
    monoid: Monoid,
    words: Words,
    movers: Movers,
    lease: Lease,
}

/// One strategy at work on a heap, and the work that it has had.
struct Runner {
    strategy: Strategy,
    /// `None` before its first step.
    monoid: Option<(Monoid, Lease)>,
    failure: Word,
    spent: u64,
}

/// A heap that no element suits.
struct Trial {
    options: Options,
    guess: Element,
    runners: Vec<Runner>,
}

pub struct Search {
    /// The options of the heaps that are settled, and their quotient.
    moves: Vec<Options>,
    settled: Candidate,
    /// What was interrupted.
    trial: Option<Trial>,
    bytes: u64,
    lease: Lease,
}

impl Candidate {
    /// With the least sum that it misjudges. It must judge rightly those without the last heap.
    fn tried(monoid: Monoid, moves: &[Options], meter: &Meter) -> Result<(Candidate, Option<Word>)> {
        let words = monoid.words(meter)?;
        let mut own = Candidate { monoid, words, movers: Movers::default(), lease: meter.lease(0)? };
        let (mut least, mut is_kept) = (None, false);
        for (heap, options) in moves.iter().enumerate() {
            least = least.into_iter().chain(unchanged(heap, options, &own.monoid, &own.words, meter)?).min();
            is_kept = own.push(heap, options, meter)?;
        }
        let least = if is_kept { own.movers.least_gap(&own.monoid, least, meter)? } else { least };
        Ok((own, least))
    }

    fn push(&mut self, heap: usize, options: &Options, meter: &Meter) -> Result<bool> {
        self.lease.resize(Monoid::bytes(self.monoid.order()) + self.movers.bytes(self.monoid.order()))?;
        self.movers.push(heap, options, &self.monoid, &self.words, meter)
    }

    /// The mex rule. Beside the least sums first, the element should have the least value that no option has.
    fn guess(&self, options: &Options, meter: &Meter) -> Result<Element> {
        let (monoid, answered) = (&self.monoid, self.monoid.answered(options, meter)?);
        let values = |element: Element| {
            let value = |(&sum, taken): (&Element, &u64)| {
                if monoid.bit(sum) & taken == 0 { monoid.values[usize::from(sum)] } else { u8::MAX }
            };
            monoid.row(element).iter().zip(&answered).map(value)
        };
        meter.tick(50 * monoid.order() as u64)?;
        let elements = (0..monoid.order() as Element).filter(|_| !options.is_empty());
        Ok(elements.min_by(|&a, &b| values(a).cmp(values(b))).unwrap_or(0))
    }

    /// The least sum that it misjudges with its last heap, which is new. It keeps that heap's mover only if there is none.
    fn failure(&mut self, options: &Options, meter: &Meter) -> Result<Option<Word>> {
        let heap = self.monoid.heaps.len() - 1;
        let least = unchanged(heap, options, &self.monoid, &self.words, meter)?;
        if !self.push(heap, options, meter)? {
            return Ok(least);
        }
        let failure = self.movers.least_gap(&self.monoid, least, meter);
        if !matches!(failure, Ok(None)) {
            self.movers.pop();
        }
        failure
    }
}

impl Runner {
    /// Mends one failure, and gives the quotient if that was the last.
    fn step(&mut self, first: &Candidate, moves: &[Options], meter: &Meter) -> Result<Option<Candidate>> {
        meter.tick(200 * (self.failure.len() * moves.len()) as u64)?;
        let tries = self.strategy.counters(&self.failure, &first.monoid, &first.words);
        let monoid = self.monoid.as_ref().map_or(&first.monoid, |own| &own.0);
        let (monoid, lease) = refine::refined(monoid, &self.failure, &tries, moves, meter)?;
        let (candidate, failure) = Candidate::tried(monoid, moves, meter)?;
        let Some(failure) = failure else { return Ok(Some(candidate)) };
        (self.monoid, self.failure) = (Some((candidate.monoid, lease)), failure);
        Ok(None)
    }
}

impl Search {
    /// For the values below `cap`.
    pub fn new(cap: u8, meter: &Meter) -> Result<Search> {
        let (settled, _) = Candidate::tried(Monoid::trivial(cap), &[], meter)?;
        Ok(Search { moves: Vec::new(), settled, trial: None, bytes: 0, lease: meter.lease(0)? })
    }

    /// The quotient of the heaps so far, if the search is right. Its elements change whenever its order does.
    pub fn monoid(&self) -> &Monoid {
        &self.settled.monoid
    }

    /// Whether a heap that no element suits has been interrupted.
    pub fn is_growing(&self) -> bool {
        self.trial.is_some()
    }

    pub fn moves(&self) -> &[Options] {
        &self.moves
    }

    /// Adds a heap. If the quotient becomes infinite, only the budget ends this. After an error the heap is not added,
    /// but another call for the same goes on with the work.
    pub fn add(&mut self, options: Options, meter: &Meter) -> Result<()> {
        let bytes = 64 + options.iter().map(|option| 48 + size_of_val(&**option) as u64).sum::<u64>();
        self.lease.resize(self.bytes + 2 * bytes)?;
        self.trial.take_if(|trial| trial.options != options);
        let guess =
            self.trial.as_ref().map_or_else(|| self.settled.guess(&options, meter), |own| Ok(own.guess))?;
        self.settled.words.orders.push(self.settled.monoid.order());
        self.settled.monoid.heaps.push(guess);
        self.moves.push(options);
        let result = self.settle(guess, meter);
        if result.is_ok() {
            (self.trial, self.bytes) = (None, self.bytes + bytes);
        } else {
            self.settled.words.orders.pop();
            self.settled.monoid.heaps.pop();
            self.moves.pop();
        }
        result
    }

    /// The strategies take turns, so that each has had about as much work.
    fn settle(&mut self, guess: Element, meter: &Meter) -> Result<()> {
        let (moves, options) = (&self.moves, &self.moves[self.moves.len() - 1]);
        let trial = match &mut self.trial {
            Some(trial) => trial,
            none => {
                let Some(failure) = self.settled.failure(options, meter)? else { return Ok(()) };
                let runner = |strategy| Runner { strategy, monoid: None, failure: failure.clone(), spent: 0 };
                let runners = [Strategy::Copies, Strategy::Worth].map(runner).into();
                none.insert(Trial { options: options.clone(), guess, runners })
            }
        };
        loop {
            trial.runners.sort_by_key(|runner| runner.spent);
            let (before, step) = (meter.spent(), trial.runners[0].step(&self.settled, moves, meter));
            trial.runners[0].spent += meter.spent() - before;
            match step {
                Ok(None) => {}
                Ok(Some(quotient)) => {
                    self.settled = quotient;
                    return Ok(());
                }
                Err(error) if error.kind() == ErrorKind::Memory && trial.runners.len() > 1 => {
                    drop(trial.runners.remove(0))
                }
                Err(error) => return Err(error),
            }
        }
    }
}
