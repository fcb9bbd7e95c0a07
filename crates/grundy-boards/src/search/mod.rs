//! The search for the values of connected positions, on all threads.

mod classes;
mod knowledge;
mod moves;
mod options;
mod shared;
mod shifts;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::colouring::Colouring;
use crate::digraph::Digraph;
use crate::isomorphism::Matcher;
use crate::mask::Mask;
use grundy_core::simd::Simd;
use grundy_core::{Error, MILLISECOND, Meter, Result, attempt, threads};
pub(crate) use knowledge::{Knowledge, SMALL, Wanted};
pub(crate) use moves::Kind;
use moves::Moves;
use shared::{Method, Shared};
use table::Table;
use worker::{Stop, Worker};

/// The work that one thread does alone, since most questions take less than it takes to start another.
const FIRST_TURN: u64 = MILLISECOND;
/// The work of each thread between two reports of progress.
const TURN: u64 = 100 * MILLISECOND;
/// The places for the positions that threads are busy with, which are far more than their stacks hold.
const SIGNS: usize = 1 << 12;
/// The work of the plain mex in the trial of the two methods.
const TRIAL: u64 = 2 * MILLISECOND;
/// Pruning gains with size, so it is chosen unless it takes this many times as long in the trial.
const HANDICAP: u64 = 4;
/// The plain mex tries each symmetry on each option, so it takes only as many as a square has.
const MOST_SYMMETRIES: usize = 8;

/// A search on one graph, whatever the width of its masks. Positions are connected, and are given by their vertices.
pub(crate) trait Nimbers {
    /// What is known of a position, which then answers the question.
    fn ask(&mut self, position: &[u32], wanted: Wanted, meter: &Meter) -> Result<Knowledge>;

    /// Whether a value is found sooner by the plain mex than by excluding one value after another.
    fn prefers_mex(&mut self, position: &[u32], meter: &Meter) -> Result<bool>;

    /// Options are tried in ascending order of this.
    fn difficulty(&self, position: &[u32]) -> u32;

    /// How many times it has listed the options of a position.
    fn searched(&self) -> u64;

    /// Gives back most of its memory.
    fn shrink(&mut self, meter: &Meter) -> Result<()>;
}

pub(crate) fn on(graph: Digraph, kind: Kind, meter: &Meter) -> Result<Box<dyn Nimbers>> {
    fn boxed<M: Mask>(graph: Digraph, kind: Kind, meter: &Meter) -> Result<Box<dyn Nimbers>> {
        Ok(Box::new(Search::<M>::new(graph, kind, meter)?))
    }
    match graph.len().div_ceil(64) {
        _ if graph.len() > Knowledge::MOST_MOVES => {
            Err(Error::no_answer("the board has too many moves to search"))
        }
        ..=1 => boxed::<[u64; 1]>(graph, kind, meter),
        2 => boxed::<[u64; 2]>(graph, kind, meter),
        3 => boxed::<[u64; 3]>(graph, kind, meter),
        4..=8 => boxed::<[u64; 8]>(graph, kind, meter),
        _ => boxed::<Box<[u64]>>(graph, kind, meter),
    }
}

struct Search<M> {
    moves: Moves<M>,
    crew: Crew<M>,
    /// The method for a whole value, once they have had their trial.
    method: Option<Method>,
}

/// A table, and the workers on it.
struct Crew<M> {
    table: Table<M>,
    workers: Vec<Worker<M>>,
    symmetries: Vec<Vec<u32>>,
    simd: Simd,
}

impl<M: Mask> Search<M> {
    fn new(graph: Digraph, kind: Kind, meter: &Meter) -> Result<Self> {
        let moves = Moves::new(graph, kind, meter)?;
        // Where moves kill each other, a long game splits, and so it needs no trial.
        let method = (moves.graph.sides().len() == 1).then_some(Method::Pruning);
        Ok(Search { crew: Crew::new(&moves, meter)?, moves, method })
    }

    fn mask(&self, position: &[u32]) -> M {
        M::of(self.moves.graph.len(), position.iter().copied())
    }

    fn symmetries(&self, meter: &Meter) -> Result<Vec<Vec<u32>>> {
        let Moves { graph, diagonals, .. } = &self.moves;
        let (mut colouring, mut matcher) = (Colouring::new(diagonals), Matcher::new(graph));
        let work = colouring.refine(diagonals, M::of(graph.len(), 0..graph.len() as u32).as_ref());
        let mut symmetries = matcher.automorphisms(graph, &colouring, MOST_SYMMETRIES);
        symmetries.retain(|images| !images.is_sorted());
        meter.tick(work + matcher.take_work(graph)).map(|()| symmetries)
    }

    /// How many of a position's first vertices a method can solve with so much work.
    fn reach(&self, position: &[u32], method: Method, work: u64, meter: &Meter) -> Result<usize> {
        let mut reached = 0;
        attempt(meter.within(work, |meter| {
            let mut crew = Crew::new(&self.moves, meter)?;
            while reached < position.len() {
                let len = position.len().min(reached + reached / 16 + 1);
                let start = self.mask(&position[..len]);
                crew.ask(&self.moves, &self.moves.component(&start, &start), None, method, meter)?;
                reached = len;
            }
            Ok(())
        }))?;
        Ok(reached)
    }
}

impl<M: Mask> Nimbers for Search<M> {
    fn ask(&mut self, position: &[u32], wanted: Wanted, meter: &Meter) -> Result<Knowledge> {
        let wanted = wanted.filter(|&value| value < SMALL);
        let method = self.method.filter(|_| wanted.is_none()).unwrap_or(Method::Pruning);
        self.crew.ask(&self.moves, &self.mask(position), wanted, method, meter)
    }

    fn prefers_mex(&mut self, position: &[u32], meter: &Meter) -> Result<bool> {
        if self.method.is_none() {
            let by_mex = self.reach(position, Method::Mex, TRIAL, meter)?;
            let by_pruning = self.reach(&position[..by_mex], Method::Pruning, HANDICAP * TRIAL, meter)?;
            meter.check()?;
            self.method = Some(if by_pruning < by_mex { Method::Mex } else { Method::Pruning });
            if self.method == Some(Method::Mex) {
                self.crew.symmetries = self.symmetries(meter)?;
            }
        }
        Ok(self.method == Some(Method::Mex))
    }

    fn difficulty(&self, position: &[u32]) -> u32 {
        self.moves.difficulty(&self.mask(position))
    }

    fn searched(&self) -> u64 {
        self.crew.searched()
    }

    fn shrink(&mut self, meter: &Meter) -> Result<()> {
        self.crew.table.shrink(4, meter)
    }
}

impl<M: Mask> Crew<M> {
    fn new(moves: &Moves<M>, meter: &Meter) -> Result<Self> {
        Ok(Crew {
            table: Table::new(moves.graph.len(), meter)?,
            workers: Vec::new(),
            symmetries: Vec::new(),
            simd: Simd::best(),
        })
    }

    fn searched(&self) -> u64 {
        self.workers.iter().map(|worker| worker.searched).sum()
    }

    /// All threads search the same position, and each leaves till last the options that another is busy with.
    fn ask(
        &mut self,
        moves: &Moves<M>,
        position: &M,
        wanted: Wanted,
        method: Method,
        meter: &Meter,
    ) -> Result<Knowledge> {
        // Threads make the work vary, so they take no part where that could decide whether there is an answer.
        let most = if meter.is_rationed() { 1 } else { meter.threads() };
        let (before, mut busy) = (meter.spent(), Vec::new());
        self.workers.iter_mut().for_each(Worker::clear);
        loop {
            let (threads, turn) =
                if meter.spent() - before < FIRST_TURN { (1, FIRST_TURN) } else { (most, TURN) };
            busy.resize_with(if threads > 1 { SIGNS } else { 0 }, AtomicU64::default);
            while self.workers.len() < threads {
                self.workers.push(Worker::new(self.workers.len(), moves, meter)?);
            }
            let (Crew { table, workers, symmetries, simd }, is_over) = (&mut *self, false.into());
            let shared = Shared { moves, table, method, symmetries, busy: &busy, turn, is_over };
            let seat = |worker| (worker, meter.slice(u64::MAX), Ok(Stop::Pause));
            let mut seats = Vec::from_iter(workers[..threads].iter_mut().map(seat));
            threads::share(&mut vec![(); threads], seats.iter_mut(), |(), (worker, meter, stop)| {
                *stop = simd.run_narrow(
                    #[inline(always)]
                    || Worker::run(worker, &shared, position, wanted, meter),
                );
                shared.is_over.store(true, Relaxed);
            });
            let (paid, mut fault) = (meter.tick(seats.iter().map(|seat| seat.1.spent()).sum()), Ok(()));
            for (.., stop) in seats {
                match stop {
                    Ok(Stop::Answer(known)) => return Ok(known),
                    Ok(Stop::Pause) => {}
                    Err(error) => fault = Err(error),
                }
            }
            fault.and(paid)?;
            if self.table.is_full() {
                self.table.make_room(meter)?;
            }
            if turn == TURN {
                meter.report("positions", self.searched(), None);
            }
        }
    }
}
