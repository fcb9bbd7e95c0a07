//! Terms twice as long as the bank's: two of its terms under one more operator, or a list indexed by one.

use rustc_hash::FxHashMap;

use super::bank::{Bank, hash};
use super::operators::{LANES, Lanes, NONE};
use super::rows::{Chunk, Rows};
use crate::pattern::build::{below, images, linear, look_up};
use grundy_core::eval::binary_word;
use grundy_core::{Binary, Expr, Meter, Node, Result};

/// How many terms that fit the sample are tried on all the rows.
const MAX_TRIALS: usize = 400;
/// A term may cost one for every two rows that it fits, within these: few rows are no evidence for a long term.
const COSTS: [u32; 2] = [6, 24];
/// How many terms that agree on the same rows are compared with each new one. Beyond that they are nearly constant.
const MAX_ALIKE: usize = 30;
/// How many terms that index a list on the sample are tried on all the rows.
const MAX_KEYS: usize = 24;
/// An index is below this, and a preperiod and a period together list at most [`MAX_LISTED`] values.
const MAX_INDEX: usize = 600;
const MAX_LISTED: usize = 40;

/// The search for one term that fits all of some rows.
pub(super) struct Pairs<'p> {
    bank: &'p Bank,
    rows: &'p Rows,
    /// Rows that have refuted a term are moved to the front.
    subset: Vec<usize>,
    chunk: Chunk,
    /// The terms that have a value in every lane.
    terms: Vec<(usize, Lanes)>,
    best: Option<(Expr, u32)>,
    bound: u32,
    trials: usize,
    meter: &'p Meter,
}

impl<'p> Pairs<'p> {
    /// The cheapest term found for `subset`, from the first `hashed` terms where the operator can be
    /// undone, and the first `scanned` where it cannot.
    pub(super) fn search(
        bank: &'p Bank,
        rows: &'p Rows,
        subset: &[usize],
        [hashed, scanned]: [usize; 2],
        meter: &'p Meter,
    ) -> Result<Option<(Expr, u32)>> {
        let mut rng = fastrand::Rng::with_seed(subset.len() as u64);
        meter.tick(30 * subset.len() as u64)?;
        let chunk = rows.chunk(&rows.sample(subset, LANES, &mut rng));
        let (mut terms, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        bank.evaluate(hashed, &chunk.columns, meter, |index, lanes| {
            if !lanes.contains(&NONE) && seen.insert(hash(lanes)) {
                terms.push((index, *lanes));
            }
        })?;
        let mut subset = subset.to_vec();
        rng.shuffle(&mut subset);
        let bound = (subset.len() as u32 / 2).clamp(COSTS[0], COSTS[1]);
        let mut pairs = Pairs { bank, rows, subset, chunk, terms, best: None, bound, trials: 0, meter };
        pairs.meet_in_the_middle()?;
        pairs.lists(scanned)?;
        if pairs.chunk.targets.iter().all(|target| (0..=1).contains(target)) {
            pairs.equal()?;
            pairs.scan(Binary::Lt, scanned, |a, b| Some((a < b).into()))?;
        } else {
            pairs.scan(Binary::Div, scanned, |a, b| (b > 0).then(|| a.div_euclid(b)))?;
            pairs.scan(Binary::Mod, scanned, |a, b| (b > 0).then(|| a.rem_euclid(b)))?;
            for op in [Binary::Mul, Binary::Min, Binary::Max] {
                pairs.scan(op, scanned / 2, |a, b| binary_word(op, a, b))?;
            }
        }
        // Cases read better than one intricate term of the same length.
        Ok(pairs.best.map(|(term, cost)| (term, cost + cost.saturating_sub(4) * 3 / 4)))
    }

    fn offer(&mut self, cost: u32, term: impl FnOnce(&Bank) -> Expr) -> Result<()> {
        if cost >= self.bound || self.trials >= MAX_TRIALS {
            return Ok(());
        }
        self.trials += 1;
        let term = term(self.bank);
        let misfit = self.subset.iter().position(|&row| !self.rows.fits(&term, row));
        self.meter.tick(500 + 60 * misfit.unwrap_or(self.subset.len()) as u64)?;
        match misfit {
            Some(place) => self.subset[..=place].rotate_right(1),
            None => (self.best, self.bound) = (Some((term, cost)), cost),
        }
        Ok(())
    }

    fn offer_pair(&mut self, op: Binary, a: usize, b: usize) -> Result<()> {
        // As in the bank, a sum is preferred to an xor that does the same.
        let cost = self.bank.cost(a) + self.bank.cost(b) + 1 + u32::from(op == Binary::Xor);
        self.offer(cost, |bank| bank.expr(a).binary(op, bank.expr(b)))
    }

    /// Sums, differences and xors, by looking up what the other operand would have to be.
    fn meet_in_the_middle(&mut self) -> Result<()> {
        self.meter.tick(250 * self.terms.len() as u64)?;
        let by_hash: FxHashMap<u64, usize> =
            self.terms.iter().map(|(index, lanes)| (hash(lanes), *index)).collect();
        let (targets, target) = (self.chunk.targets, hash(&self.chunk.targets));
        if let Some(&whole) = by_hash.get(&target) {
            self.offer(self.bank.cost(whole), |bank| bank.expr(whole))?;
        }
        for place in 0..self.terms.len() {
            let (b, lanes) = self.terms[place];
            let (own, xor) = (hash(&lanes), hash(&std::array::from_fn(|lane| lanes[lane] ^ targets[lane])));
            let wanted = [target.wrapping_sub(own), target.wrapping_add(own), xor];
            for (op, wanted) in [Binary::Add, Binary::Sub, Binary::Xor].into_iter().zip(wanted) {
                if let Some(&a) = by_hash.get(&wanted) {
                    self.offer_pair(op, a, b)?;
                }
            }
        }
        Ok(())
    }

    /// For targets of 0 and 1: two terms that agree exactly on the rows of one of them.
    fn equal(&mut self) -> Result<()> {
        let targets = self.chunk.targets;
        for (op, side) in [(Binary::Ne, 0), (Binary::Eq, 1)] {
            self.meter.tick(150 * self.terms.len() as u64)?;
            let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
            for place in 0..self.terms.len() {
                let (a, lanes) = self.terms[place];
                let apart = |other: &Lanes| {
                    (0..LANES).all(|lane| targets[lane] == side || lanes[lane] != other[lane])
                };
                let kept =
                    hash(&std::array::from_fn(|lane| if targets[lane] == side { lanes[lane] } else { 0 }));
                if kept == 0 && apart(&[0; LANES]) {
                    self.offer(self.bank.cost(a) + 1, |bank| bank.expr(a).binary(op, 0))?;
                }
                let others = alike.entry(kept).or_default();
                for &other in others.iter().take(MAX_ALIKE) {
                    if apart(&self.terms[other].1) {
                        self.offer_pair(op, self.terms[other].0, a)?;
                    }
                }
                others.push(place);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn scan(&mut self, op: Binary, count: usize, apply: impl Fn(i64, i64) -> Option<i64>) -> Result<()> {
        let targets = self.chunk.targets.map(i64::from);
        // The largest target is the hardest to hit by chance.
        let first = (0..LANES).max_by_key(|&lane| targets[lane]).unwrap_or(0);
        let firsts: Vec<i64> = self.terms.iter().take(count).map(|term| term.1[first].into()).collect();
        for (left, &x) in firsts.iter().enumerate() {
            let (a, lanes) = self.terms[left];
            if self.bank.is_constant(a) && matches!(op, Binary::Div | Binary::Mod) {
                continue;
            }
            let room = self.bound.saturating_sub(self.bank.cost(a) + 1);
            let rights = self.terms[..firsts.len()].partition_point(|term| self.bank.cost(term.0) < room);
            self.meter.tick(if op == Binary::Lt { 9 } else { 4 } * rights as u64)?;
            for right in (0..rights).filter(|&right| apply(x, firsts[right]) == Some(targets[first])) {
                let (b, other) = &self.terms[right];
                let is_linear = !matches!(op, Binary::Mul | Binary::Div | Binary::Mod)
                    || self.bank.is_constant(a)
                    || self.bank.is_constant(*b);
                if (is_linear || !self.rows.is_linear)
                    && (0..LANES)
                        .all(|lane| apply(lanes[lane].into(), other[lane].into()) == Some(targets[lane]))
                {
                    self.offer_pair(op, a, *b)?;
                }
            }
        }
        Ok(())
    }

    /// Terms whose value settles the target, by a short list or a period.
    fn lists(&mut self, count: usize) -> Result<()> {
        let mut tried = 0;
        for place in 0..self.terms.len().min(4 * count) {
            let (key, lanes) = self.terms[place];
            self.meter.tick(150)?;
            if tried == MAX_KEYS || self.bank.cost(key) + 3 >= self.bound {
                break;
            }
            let sampled = lanes.iter().zip(self.chunk.targets).map(|(&x, y)| (Some(x.into()), y.into()));
            let sampled = images(sampled, MAX_INDEX);
            if sampled.is_none_or(|images| images.iter().flatten().count() > LANES * 7 / 8) {
                continue;
            }
            tried += 1;
            self.meter.tick(30 * self.subset.len() as u64)?;
            let term = self.bank.expr(key);
            let all =
                self.subset.iter().map(|&row| (self.rows.value(&term, row), self.rows.targets[row].into()));
            if let Some((expr, listed)) = images(all, MAX_INDEX).and_then(|images| sequence(&images, term))
                && 8 * listed <= self.subset.len()
            {
                let cost = self.bank.cost(key) + 3 + (listed as u32).min(6 + listed as u32 / 4);
                self.offer(cost, |_| expr)?;
            }
        }
        Ok(())
    }
}

/// `images[key]` for every key to come, and how many values that lists.
fn sequence(images: &[Option<i64>], key: Expr) -> Option<(Expr, usize)> {
    let filled = |images: &[Option<i64>]| images.iter().map(|image| image.unwrap_or(0)).collect::<Vec<_>>();
    let is_bounded = matches!(key.node(), Node::Binary(Binary::Mod, _, by) if by.as_const().is_some());
    if is_bounded {
        return Some((look_up(&filled(images), key), images.len()));
    }
    let shapes =
        (1..=MAX_LISTED).flat_map(|listed| (1..=listed).map(move |period| (listed - period, period)));
    shapes.filter(|&(start, period)| 2 * start + 3 * period < images.len()).find_map(|(start, period)| {
        let rise = |n: usize| Some(images[n + period]? - images[n]?);
        let saltus = (start..images.len() - period).find_map(rise).filter(|&saltus| saltus >= 0)?;
        let mut cycle = vec![None; period];
        for (n, image) in images.iter().enumerate().skip(start) {
            let Some(image) = image.map(|image| image - (n / period) as i64 * saltus) else { continue };
            (*cycle[n % period].get_or_insert(image) == image).then_some(())?;
        }
        (images[start..].iter().flatten().count() >= 3 * cycle.iter().flatten().count()).then_some(())?;
        let late = linear(saltus, &key / period as i64, 0) + look_up(&filled(&cycle), &key % period as i64);
        let early =
            |late| below(&key, start as i64).select(look_up(&filled(&images[..start]), key.clone()), late);
        Some((if start == 0 { late } else { early(late) }, start + period))
    })
}
