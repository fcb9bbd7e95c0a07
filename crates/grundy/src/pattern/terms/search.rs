//! Counterexample-guided synthesis: fits a formula to a sample of the rows, then adds the rows that it gets
//! wrong, until there are none.

use rustc_hash::FxHashSet;

use super::bank::{Bank, mask};
use super::cases::{Bits, Cases, Fork, Leaf, Prefix, Source, WORDS, count};
use super::conditions::{Condition, conditions};
use super::operators::LANES;
use super::pairs::Pairs;
use super::rows::{Chunk, Rows};
use grundy_core::{Binary, Expr, Meter, Node, Result, Var};

/// The constants that may be a whole case. Larger values are rare enough to be exceptions.
const CONSTANT_LEAVES: i32 = 16;
/// A dearer condition is no natural border between two laws.
const MAX_SPLIT_COST: u32 = 6;
/// Two lists of cases may together cost this much more than one.
const SPLIT_ALLOWANCE: u32 = 10;

/// How hard to look.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) terms: usize,
    pub(super) conditions: usize,
    /// How many terms are tried in pairs.
    pub(super) paired: usize,
    /// The width of the beam.
    pub(super) width: usize,
    /// How many conditions may split the rows into two lists of cases.
    pub(super) splits: usize,
    /// Formulas must cost less.
    pub(super) cost: u32,
}

/// Some rows, and what the terms and conditions do there.
struct Sampled {
    chunk: Chunk,
    fits: Vec<u64>,
    sides: Vec<[u64; 2]>,
}

struct Search<'s> {
    rows: &'s Rows,
    limits: Limits,
    bank: &'s Bank,
    conditions: &'s [Condition<'s>],
    samples: Vec<Sampled>,
    /// Terms beyond the bank, with their costs.
    extras: Vec<(Expr, u32)>,
    rng: fastrand::Rng,
    meter: &'s Meter,
}

/// A cheap formula that fits every row, in the game's variables.
pub(super) fn fit(rows: &Rows, limits: Limits, meter: &Meter) -> Result<Option<Expr>> {
    let (all, mut rng) = (rows.all(), fastrand::Rng::with_seed(7));
    if all.is_empty() {
        return Ok(None);
    }
    let _lease = meter.lease(600 * (limits.terms + limits.conditions) as u64)?;
    let sample = rows.sample(&all, all.len().div_ceil(LANES).min(4) * LANES, &mut rng);
    let first = rows.chunk(&sample);
    let bank = &Bank::new(rows, &first.columns, limits.terms, meter)?;
    let lanes = bank.evaluate(limits.conditions / 4, &first.columns, meter, |_, _| {})?;
    meter.tick(200 * limits.conditions as u64)?;
    let conditions = &conditions(bank, &lanes, rows, limits.conditions);
    let mut search =
        Search { rows, limits, bank, conditions, samples: Vec::new(), extras: Vec::new(), rng, meter };
    sample.chunks(LANES).try_for_each(|rows| search.add_rows(rows))?;
    Ok(search.run(&all)?.map(|term| rows.spell(&term)))
}

impl<'s> Search<'s> {
    fn run(&mut self, all: &[usize]) -> Result<Option<Expr>> {
        let counts = [self.limits.terms, self.limits.paired];
        self.add_pair(all, counts)?;
        let hints = self.rows.columns.iter().enumerate().filter(|(_, column)| column.cost == 0);
        self.extras.extend(hints.map(|(index, _)| (Expr::position(index), 1)));
        if self.extras.is_empty() && self.rows.inner.len() < all.len() {
            self.add_pair(&self.rows.inner, counts)?;
        }
        let mut has_searched_subsets = false;
        loop {
            let cases = self.cases()?;
            let sampled: Bits = std::array::from_fn(|word| if word < self.samples.len() { !0 } else { 0 });
            let (mut found, stuck) = cases.list(&sampled, self.limits.cost, self.limits.width)?;
            let splitters = self.splitters(&cases);
            if found.is_none() && has_searched_subsets {
                found = cases.split(&sampled, &splitters, self.limits.cost + SPLIT_ALLOWANCE, 2)?;
            }
            let Some((term, _)) = found else {
                if has_searched_subsets || self.limits.splits == 0 {
                    return Ok(None);
                }
                has_searched_subsets = true;
                self.search_subsets(&cases, &splitters, &stuck)?;
                continue;
            };
            let wrong = self.select(all, &term, |row| !self.rows.fits(&term, row))?;
            if wrong.is_empty() || self.samples.len() == WORDS {
                return Ok(wrong.is_empty().then_some(term));
            }
            let mut more = self.rows.sample(&wrong, wrong.len().min(LANES / 2), &mut self.rng);
            more.extend(self.rows.sample(all, LANES - more.len(), &mut self.rng));
            self.add_rows(&more)?;
        }
    }

    /// Those of `rows` that pass `test`, which evaluates `term`.
    fn select(&self, rows: &[usize], term: &Expr, test: impl Fn(usize) -> bool) -> Result<Vec<usize>> {
        self.meter.tick(rows.len() as u64 * (10 + 4 * term.size().min(30) as u64))?;
        Ok(rows.iter().copied().filter(|&row| test(row)).collect())
    }

    fn add_rows(&mut self, rows: &[usize]) -> Result<()> {
        let chunk = self.rows.chunk(rows);
        let (fits, lanes) = self.bank.fits(&chunk, self.meter)?;
        self.meter.tick(90 * self.conditions.len() as u64)?;
        let sides = self.conditions.iter().map(|condition| condition.lanes(&lanes)).collect();
        self.samples.push(Sampled { chunk, fits, sides });
        Ok(())
    }

    fn add_pair(&mut self, subset: &[usize], counts: [usize; 2]) -> Result<()> {
        if !subset.is_empty() {
            self.extras.extend(Pairs::search(self.bank, self.rows, subset, counts, self.meter)?);
        }
        Ok(())
    }

    /// Looks for longer terms on the parts of the rows that a case might be about.
    fn search_subsets(&mut self, cases: &Cases, splitters: &[usize], stuck: &[Prefix]) -> Result<()> {
        let (all, counts) = (&self.rows.all(), [self.limits.terms / 6, self.limits.paired / 4]);
        for prefix in stuck {
            let taken = Vec::from_iter(prefix.cases.iter().map(|&(fork, side, _)| cases.side(fork, side)));
            let Some(taken) = Expr::join(Binary::Or, &taken) else { continue };
            let left = self.select(all, &taken, |row| self.rows.value(&taken, row) == Some(0))?;
            self.add_pair(&left, counts)?;
        }
        for &fork in splitters {
            let condition = cases.side(fork, 0);
            for truth in [1, 0] {
                let is_on_side = |row| self.rows.value(&condition, row) == Some(truth);
                let side = self.select(&self.rows.inner, &condition, is_on_side)?;
                self.add_pair(&side, counts)?;
            }
        }
        Ok(())
    }

    /// The forks that are likeliest to part two laws: remainders, and comparisons of plain variables.
    fn splitters(&self, cases: &Cases) -> Vec<usize> {
        let rank = |(index, fork): (usize, &Fork)| {
            let condition = self.rows.spell(&cases.side(index, 0));
            let Node::Binary(op, a, b) = condition.node() else { return None };
            let is_plain = |x: &Expr| matches!(x.node(), Node::Var(_) | Node::Const(_));
            let fits = match a.node() {
                Node::Binary(Binary::Mod, x, by) => {
                    *op == Binary::Eq && is_plain(x) && by.as_const().is_some() && b.as_const().is_some()
                }
                _ => is_plain(a) && is_plain(b),
            };
            let is_even =
                fork.sides.iter().all(|side| count(side) as usize * 8 >= self.samples.len() * LANES);
            let mentions_position = condition.any(&|node| matches!(node, Node::Var(Var::Position(_))));
            (fits && is_even).then_some((fork.cost + 2 * u32::from(mentions_position), index))
        };
        let is_cheap = |fork: &&Fork| fork.cost <= MAX_SPLIT_COST && self.limits.splits > 0;
        let mut ranked = Vec::from_iter(cases.forks.iter().take_while(is_cheap).enumerate().filter_map(rank));
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).take(self.limits.splits).collect()
    }

    fn gather(&self, word: impl Fn(&Sampled) -> u64) -> Bits {
        std::array::from_fn(|index| self.samples.get(index).map_or(0, &word))
    }

    /// The leaves and forks that differ on the sampled rows.
    fn cases(&self) -> Result<Cases<'s>> {
        self.meter.tick(60 * self.bank.len() as u64 + 300 * self.conditions.len() as u64)?;
        let valued = |term: &Expr, value: i64| {
            self.gather(|sampled| mask(|lane| self.rows.value(term, sampled.chunk.rows[lane]) == Some(value)))
        };
        let mut forks: Vec<Fork> = Vec::new();
        for (index, condition) in self.conditions.iter().enumerate() {
            let sides = [0, 1].map(|side| self.gather(|sampled| sampled.sides[index][side]));
            forks.push(Fork { source: Source::Condition(index, 0), cost: condition.cost, sides });
        }
        for (term, cost) in &self.extras {
            if matches!(term.node(), Node::Binary(op, ..) if op.is_comparison()) {
                let sides = [valued(term, 1), valued(term, 0)];
                forks.push(Fork { source: Source::Other(term.clone()), cost: *cost, sides });
            }
        }
        forks.sort_by_key(|fork| fork.cost);
        let mut seen = FxHashSet::default();
        forks.retain(|Fork { sides: [a, b], .. }| {
            *a != [0; WORDS] && *b != [0; WORDS] && seen.insert([*a.min(b), *a.max(b)])
        });

        let having = |value: i32| self.gather(|sampled| mask(|lane| sampled.chunk.targets[lane] == value));
        let mut leaves = Vec::new();
        let mut offer = |source, cost: u32, fits: Bits| {
            // A costly term that fits only a few rows does so by chance.
            if count(&fits) > if cost <= 3 { 0 } else { 2 * cost } {
                leaves.push(Leaf { source, cost, fits });
            }
        };
        for value in 0..CONSTANT_LEAVES {
            offer(Source::Other(Expr::int(value)), 1 + u32::from(value > 4), having(value));
        }
        // Where all the targets are 0 or 1, a condition is a term too.
        let (zeros, ones) = (having(0), having(1));
        let is_truth = (count(&zeros) + count(&ones)) as usize == self.samples.len() * LANES;
        for (fork, side) in forks.iter().filter(|_| is_truth).flat_map(|fork| [(fork, 0), (fork, 1)]) {
            let Source::Condition(index, _) = fork.source else { continue };
            let fit =
                |word: usize| fork.sides[side][word] & ones[word] | fork.sides[1 - side][word] & zeros[word];
            offer(Source::Condition(index, side), fork.cost, std::array::from_fn(fit));
        }
        for index in 0..self.bank.len() {
            offer(Source::Term(index), self.bank.cost(index), self.gather(|sampled| sampled.fits[index]));
        }
        for (term, cost) in &self.extras {
            let fits = self.gather(|sampled| mask(|lane| self.rows.fits(term, sampled.chunk.rows[lane])));
            offer(Source::Other(term.clone()), *cost, fits);
        }
        leaves.sort_by_key(|leaf| leaf.cost);
        let mut seen = FxHashSet::default();
        leaves.retain(|leaf| seen.insert(leaf.fits));
        Ok(Cases { leaves, forks, bank: self.bank, conditions: self.conditions, meter: self.meter })
    }
}

/// Up to three terms that each give the target on many rows that the others miss.
pub(super) fn common_terms(rows: &Rows, limits: Limits, meter: &Meter) -> Result<Vec<Expr>> {
    let all = rows.all();
    let chunk = rows.chunk(&rows.sample(&all, LANES, &mut fastrand::Rng::with_seed(7)));
    let bank = Bank::new(rows, &chunk.columns, limits.terms, meter)?;
    let (fits, _) = bank.fits(&chunk, meter)?;
    // With few rows the lanes repeat them, and only the first of each counts.
    let (mut left, mut terms) = (mask(|lane| lane < all.len()), Vec::new());
    while terms.len() < 3 {
        let gain = |index: usize| 2 * (fits[index] & left).count_ones() as i32 - bank.cost(index) as i32;
        let best = (0..bank.len()).rev().max_by_key(|&index| gain(index));
        let Some(best) = best.filter(|&index| gain(index) >= 3) else { break };
        left &= !fits[best];
        terms.push(rows.spell(&bank.expr(best)));
    }
    Ok(terms)
}
