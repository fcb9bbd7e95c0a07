//! Puts terms and conditions together into a decision list, `if … then … else …`, by a beam search over the rows left.

use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::conditions::Condition;
use crate::pattern::build::{chain, not};
use grundy_core::{Expr, Meter, Result};

/// The most chunks of rows that the search looks at.
pub(super) const WORDS: usize = 10;
/// One bit for each row.
pub(super) type Bits = [u64; WORDS];

/// With more cases, anything fits a sample.
const MAX_CASES: usize = 6;
/// What one more case costs, beyond its condition and its term.
const CASE_COST: u32 = 2;
/// Ending a list is far cheaper than extending it, so this many times the beam's width are ended.
const ENDED: usize = 12;
/// How many leaves of one cost may begin a case: of constants and variables, and of dearer terms.
const TRIED_LEAVES: [usize; 2] = [12, 4];
/// How many forks are tried with each leaf.
const TRIED_FORKS: usize = 4;
/// What a list is expected to cost yet, in tenths, while none of the rows is explained.
const UNEXPLAINED_COST: f64 = 500.0;

/// What a leaf or a fork stands for: a term of the bank, one side of a condition, or any other expression.
pub(super) enum Source {
    Term(usize),
    Condition(usize, usize),
    Other(Expr),
}

/// A term, and the rows where it gives the target.
pub(super) struct Leaf {
    pub(super) source: Source,
    pub(super) cost: u32,
    pub(super) fits: Bits,
}

/// A condition, and the rows where it holds and where it fails.
pub(super) struct Fork {
    pub(super) source: Source,
    pub(super) cost: u32,
    pub(super) sides: [Bits; 2],
}

/// A formula, and its cost.
type Found = Option<(Expr, u32)>;

/// Leaves and forks, both in order of cost, and what their sources refer to.
pub(super) struct Cases<'c> {
    pub(super) leaves: Vec<Leaf>,
    pub(super) forks: Vec<Fork>,
    pub(super) bank: &'c Bank,
    pub(super) conditions: &'c [Condition<'c>],
    pub(super) meter: &'c Meter,
}

/// A list of cases (fork, side, leaf), and the rows that none of them takes.
#[derive(Clone)]
pub(super) struct Prefix {
    pub(super) cases: Vec<(usize, usize, usize)>,
    cost: u32,
    left: Bits,
}

pub(super) fn count(bits: &Bits) -> u32 {
    bits.iter().map(|word| word.count_ones()).sum()
}

pub(super) fn both(a: &Bits, b: &Bits) -> Bits {
    std::array::from_fn(|word| a[word] & b[word])
}

fn without(a: &Bits, b: &Bits) -> Bits {
    std::array::from_fn(|word| a[word] & !b[word])
}

#[inline]
fn disjoint(a: &Bits, b: &Bits) -> bool {
    a.iter().zip(b).all(|(a, b)| a & b == 0)
}

impl Cases<'_> {
    /// What `source` stands for, or for side 1 its negation.
    fn spell(&self, source: &Source, side: usize) -> Expr {
        let (expr, own) = match source {
            Source::Term(index) => (self.bank.expr(*index), 0),
            Source::Condition(index, own) => (self.conditions[*index].expr(self.bank), *own),
            Source::Other(expr) => (expr.clone(), 0),
        };
        if own == side { expr } else { not(expr) }
    }

    pub(super) fn side(&self, fork: usize, side: usize) -> Expr {
        self.spell(&self.forks[fork].source, side)
    }

    /// The cheapest list of cases for `rows` that costs less than `bound`, and the most promising beginnings.
    pub(super) fn list(&self, rows: &Bits, mut bound: u32, width: usize) -> Result<(Found, Vec<Prefix>)> {
        let start = Prefix { cases: Vec::new(), cost: 0, left: *rows };
        let mut best = self.finish(&start, &mut bound)?;
        let (mut beam, mut stuck, mut seen) = (vec![start], Vec::new(), FxHashSet::default());
        for depth in 0..MAX_CASES {
            let mut next = Vec::new();
            for prefix in &beam {
                next.extend(self.extend(prefix, bound, count(rows))?);
            }
            next.sort_by_key(|(score, _)| *score);
            next.retain(|(_, prefix)| seen.insert(prefix.left));
            for (_, prefix) in next.iter().take(ENDED * width) {
                best = self.finish(prefix, &mut bound)?.or(best);
            }
            beam = next.into_iter().map(|(_, prefix)| prefix).take(width).collect();
            stuck.extend(beam.iter().take(if depth < 3 { 1 } else { 0 }).cloned());
        }
        Ok((best.map(|formula| (formula, bound)), stuck))
    }

    /// Ends the list with one term, if that beats `bound`, which then becomes its cost.
    fn finish(&self, prefix: &Prefix, bound: &mut u32) -> Result<Option<Expr>> {
        let cheap = &self.leaves[..self.leaves.partition_point(|leaf| prefix.cost + leaf.cost < *bound)];
        self.meter.tick(3 * cheap.len() as u64)?;
        let covers = |leaf: &Leaf| prefix.left.iter().zip(&leaf.fits).all(|(left, fits)| left & !fits == 0);
        let Some(last) = cheap.iter().position(covers) else { return Ok(None) };
        *bound = prefix.cost + cheap[last].cost;
        let term = |leaf: usize| self.spell(&self.leaves[leaf].source, 0);
        let cases = prefix.cases.iter().map(|&(fork, side, leaf)| (self.side(fork, side), term(leaf)));
        Ok(Some(chain(cases, term(last))))
    }

    /// The leaves worth a case: the very cheap ones, and those that fit more rows than any cheaper.
    fn promising(&self, left: &Bits) -> Result<Vec<usize>> {
        self.meter.tick(16 * self.leaves.len() as u64)?;
        let (mut chosen, mut seen, mut record, mut first) = (Vec::new(), FxHashSet::default(), 0, 0);
        for level in self.leaves.chunk_by(|a, b| a.cost == b.cost) {
            let is_cheap = level[0].cost <= 2;
            let fitting =
                level.iter().zip(first..).map(|(leaf, index)| (count(&both(&leaf.fits, left)), index));
            let least = if is_cheap { 0 } else { record * 3 / 4 };
            let mut fitting: Vec<(u32, usize)> = fitting.filter(|&(rows, _)| rows > least).collect();
            fitting.sort_by_key(|&(rows, index)| (std::cmp::Reverse(rows), index));
            record = record.max(fitting.first().map_or(0, |top| top.0));
            let indices = fitting.iter().map(|pair| pair.1);
            let new = indices.filter(|&index| seen.insert(both(&self.leaves[index].fits, left)));
            chosen.extend(new.take(TRIED_LEAVES[usize::from(!is_cheap)]));
            first += level.len();
        }
        Ok(chosen)
    }

    /// The lists that are one case longer, each with a guess at its final cost.
    fn extend(&self, prefix: &Prefix, bound: u32, total: u32) -> Result<Vec<(u32, Prefix)>> {
        if prefix.cost + CASE_COST + 4 >= bound {
            return Ok(Vec::new());
        }
        let (left, mut longer) = (&prefix.left, Vec::new());
        let leaves = self.promising(left)?;
        for &leaf in &leaves {
            let (wrong, cost) =
                (without(left, &self.leaves[leaf].fits), prefix.cost + CASE_COST + self.leaves[leaf].cost);
            let forks = &self.forks[..self.forks.partition_point(|fork| cost + fork.cost + 1 < bound)];
            self.meter.tick(6 * forks.len() as u64)?;
            // Forks come cheapest first, so each of these takes more rows than any cheaper one.
            let mut records: Vec<(u32, usize, usize)> = Vec::new();
            for (index, fork) in forks.iter().enumerate() {
                for side in (0..2).filter(|&side| disjoint(&wrong, &fork.sides[side])) {
                    self.meter.tick(20)?;
                    let taken = count(&both(left, &fork.sides[side]));
                    if taken > records.last().map_or(0, |record| record.0)
                        && taken + count(&both(left, &fork.sides[1 - side])) == count(left)
                    {
                        records.push((taken, index, side));
                    }
                }
            }
            for &(_, fork, side) in records.iter().rev().take(TRIED_FORKS) {
                let left = without(left, &forks[fork].sides[side]);
                let unexplained =
                    leaves.iter().map(|&other| count(&without(&left, &self.leaves[other].fits))).min();
                let share = f64::from(3 * unexplained.unwrap_or(0) + count(&left)) / f64::from(4 * total);
                let cases = [&prefix.cases[..], &[(fork, side, leaf)]].concat();
                let cost = cost + forks[fork].cost;
                let guess = 10 * cost + (UNEXPLAINED_COST * share.sqrt()) as u32;
                longer.push((guess, Prefix { cases, cost, left }));
            }
        }
        Ok(longer)
    }

    /// Splits the rows by one of `forks` and finds a list for each side, or splits one side again.
    pub(super) fn split(&self, rows: &Bits, forks: &[usize], bound: u32, depth: usize) -> Result<Found> {
        let join = |fork: usize, side, first: (Expr, u32), second: (Expr, u32)| {
            let cost = self.forks[fork].cost + CASE_COST + first.1 + second.1;
            (self.side(fork, side).select(first.0, second.0), cost)
        };
        let mut halves = Vec::new();
        for &index in forks {
            let fork = &self.forks[index];
            let sides = fork.sides.map(|side| both(&side, rows));
            if sides.iter().any(|side| count(side) == 0) || count(&sides[0]) + count(&sides[1]) < count(rows)
            {
                continue;
            }
            let bound = bound.saturating_sub(fork.cost + CASE_COST);
            let solve = |side: usize| self.list(&sides[side], bound * 2 / 3, 2);
            match [solve(0)?.0, solve(1)?.0] {
                [Some(a), Some(b)] => return Ok(Some(join(index, 0, a, b))),
                [Some(solved), None] => halves.push((index, 0, solved, sides[1])),
                [None, Some(solved)] => halves.push((index, 1, solved, sides[0])),
                [None, None] => {}
            }
        }
        halves.sort_by_key(|half| count(&half.3));
        let Some((index, side, solved, rest)) = halves.into_iter().next().filter(|_| depth > 1) else {
            return Ok(None);
        };
        let other = self.split(&rest, forks, bound.saturating_sub(solved.1 / 2), depth - 1)?;
        Ok(other.map(|other| join(index, side, solved, other)))
    }
}
