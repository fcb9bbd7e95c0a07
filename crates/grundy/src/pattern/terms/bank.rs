//! Bottom-up enumeration of terms, from the cheapest. Of those that are observationally equivalent, having the
//! same values on a sample of rows, only the first is kept.

use rustc_hash::FxHashSet;

use super::operators::{BINARY, LANES, Lanes, NONE, UNARY, is_linear};
use super::rows::{Chunk, Rows};
use grundy_core::{Expr, Meter, Result};

/// The limit on terms is reached before this cost, unless the rows are too few to tell terms apart.
const MAX_COST: u8 = 12;
/// A term ranges widely if it reaches three quarters of the first column's largest value, kept within these.
const WIDE: [i32; 2] = [7, 24];

/// The constants, with their costs.
const CONSTANTS: [(i32, u8); 10] =
    [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3), (7, 3), (8, 3), (9, 3), (10, 3)];

#[derive(Clone, Copy)]
enum Term {
    Column(usize),
    Constant(i32),
    Unary(u8, u32),
    Binary(u8, u32, u32),
}

/// Terms in order of cost. Column i is written as [`Expr::position`] i.
pub(super) struct Bank {
    terms: Vec<(Term, u8)>,
    /// Only the terms below this are operands of others.
    operands: usize,
    /// A term with a value this large counts as ranging widely.
    wide: i32,
}

/// A hash that is linear, so that the hash of a sum is the sum of the hashes.
pub(super) fn hash(lanes: &Lanes) -> u64 {
    static WEIGHTS: std::sync::LazyLock<[u64; LANES]> = std::sync::LazyLock::new(|| {
        let mut rng = fastrand::Rng::with_seed(1);
        std::array::from_fn(|_| rng.u64(..))
    });
    let products = lanes.iter().zip(&*WEIGHTS).map(|(&lane, weight)| (lane as u64).wrapping_mul(*weight));
    products.fold(0, u64::wrapping_add)
}

/// One bit for each lane that passes.
#[inline]
pub(super) fn mask(test: impl Fn(usize) -> bool) -> u64 {
    let bytes: [u8; LANES] = std::array::from_fn(|lane| u8::from(test(lane)));
    // The product gathers the low bits of eight bytes into the top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

struct Builder<'b> {
    bank: Bank,
    limit: usize,
    is_linear: bool,
    lanes: Vec<Lanes>,
    seen: FxHashSet<u64>,
    columns: &'b [Lanes],
    meter: &'b Meter,
}

impl Builder<'_> {
    fn add(&mut self, term: Term, cost: u8) -> Result<()> {
        if self.bank.terms.len() >= self.limit || self.is_linear && !self.bank.is_linear(term) {
            return self.meter.tick(if self.is_linear { 200 } else { 0 });
        }
        self.meter.tick(term.work() + 90)?;
        let lanes = term.lanes(self.columns, &self.lanes);
        let is_leaf = matches!(term, Term::Column(_) | Term::Constant(_));
        let is_useful = || {
            lanes.iter().filter(|&&lane| lane == NONE).count() < LANES / 2
                && lanes.iter().any(|&lane| lane != lanes[0])
        };
        let is_new = (is_leaf || is_useful()) && self.seen.insert(hash(&lanes));
        if is_new || is_leaf {
            self.bank.terms.push((term, cost));
            if self.lanes.len() < self.bank.operands {
                self.lanes.push(lanes);
            }
        }
        Ok(())
    }

    /// The operands of one cost.
    fn level(&self, cost: Option<u8>) -> std::ops::Range<u32> {
        let terms = &self.bank.terms[..self.lanes.len()];
        let end = |cost: u8| terms.partition_point(|term| term.1 <= cost) as u32;
        cost.filter(|&cost| cost > 0).map_or(0..0, |cost| end(cost - 1)..end(cost))
    }

    fn grow(&mut self, cost: u8) -> Result<()> {
        for (op, unary) in (0..).zip(UNARY) {
            for a in self.level(cost.checked_sub(unary.cost)) {
                if !self.bank.is_constant(a as usize)
                    && (!unary.needs_range || self.bank.is_wide(&self.lanes[a as usize]))
                {
                    self.add(Term::Unary(op, a), cost)?;
                }
            }
        }
        for (op, binary) in (0..).zip(BINARY) {
            for left in (1..cost.saturating_sub(binary.cost)).rev() {
                let rights = self.level(Some(cost - binary.cost - left));
                for a in self.level(Some(left)) {
                    for b in rights.clone().filter(|&b| !binary.commutes || b < a) {
                        if self.bank.terms.len() >= self.limit {
                            return Ok(());
                        }
                        let is_swapped = binary.commutes && self.bank.cost(b as usize) == u32::from(left);
                        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
                        // `3 % x` and `2 / x` fit only by chance.
                        let is_chance = self.bank.is_constant(a as usize)
                            && (binary.needs_variable || self.bank.is_constant(b as usize));
                        let needs_range = binary.cost > 1 && binary.needs_variable;
                        if !is_chance && (!needs_range || self.bank.is_wide(&self.lanes[a as usize])) {
                            self.add(Term::Binary(op, a, b), cost)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Term {
    #[inline]
    fn lanes(self, columns: &[Lanes], earlier: &[Lanes]) -> Lanes {
        match self {
            Term::Column(index) => columns[index],
            Term::Constant(value) => [value; LANES],
            Term::Unary(op, a) => (UNARY[op as usize].lanes)(&earlier[a as usize]),
            Term::Binary(op, a, b) => (BINARY[op as usize].lanes)(&earlier[a as usize], &earlier[b as usize]),
        }
    }

    fn work(self) -> u64 {
        match self {
            Term::Unary(op, _) => UNARY[op as usize].work,
            Term::Binary(op, ..) => BINARY[op as usize].work,
            _ => 20,
        }
    }
}

impl Bank {
    /// The first `limit` terms over the columns of `rows`, told apart by their values in `columns`.
    pub(super) fn new(rows: &Rows, columns: &[Lanes], limit: usize, meter: &Meter) -> Result<Bank> {
        let largest = columns.first().and_then(|first| first.iter().max()).copied().unwrap_or(0);
        let bank =
            Bank { terms: Vec::new(), operands: limit / 3, wide: (largest * 3 / 4).clamp(WIDE[0], WIDE[1]) };
        let mut builder = Builder {
            bank,
            limit,
            is_linear: rows.is_linear,
            lanes: Vec::new(),
            seen: FxHashSet::default(),
            columns,
            meter,
        };
        for cost in 1..=MAX_COST {
            for index in (0..columns.len()).filter(|&index| rows.columns[index].cost == cost) {
                builder.add(Term::Column(index), cost)?;
            }
            for (value, _) in CONSTANTS.into_iter().filter(|constant| constant.1 == cost) {
                builder.add(Term::Constant(value), cost)?;
            }
            builder.grow(cost)?;
        }
        Ok(builder.bank)
    }

    /// Whether a term's own operator is one that automata can express.
    fn is_linear(&self, term: Term) -> bool {
        let operand =
            |index: u32| if self.is_constant(index as usize) { Expr::int(2) } else { Expr::position(0) };
        match term {
            Term::Unary(op, a) => is_linear(&(UNARY[op as usize].expr)(operand(a))),
            Term::Binary(op, a, b) => is_linear(&(BINARY[op as usize].expr)(operand(a), operand(b))),
            _ => true,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn cost(&self, index: usize) -> u32 {
        self.terms[index].1.into()
    }

    pub(super) fn is_wide(&self, lanes: &Lanes) -> bool {
        lanes.iter().any(|&lane| lane >= self.wide)
    }

    /// Whether it is a call such as `ctz(n)`, whose zeros a person would describe otherwise.
    pub(super) fn is_function(&self, index: usize) -> bool {
        matches!(self.terms[index].0, Term::Unary(..))
    }

    pub(super) fn is_constant(&self, index: usize) -> bool {
        matches!(self.terms[index].0, Term::Constant(_))
    }

    /// Shows `visit` the first `count` terms on other rows, and returns those that are operands.
    pub(super) fn evaluate(
        &self,
        count: usize,
        columns: &[Lanes],
        meter: &Meter,
        mut visit: impl FnMut(usize, &Lanes),
    ) -> Result<Vec<Lanes>> {
        let mut earlier = Vec::with_capacity(self.operands.min(count));
        for (index, (term, _)) in self.terms.iter().take(count).enumerate() {
            meter.tick(term.work() + 40)?;
            let lanes = term.lanes(columns, &earlier);
            visit(index, &lanes);
            if index < self.operands {
                earlier.push(lanes);
            }
        }
        Ok(earlier)
    }

    /// For each term, the lanes of `chunk` where it gives the target; and the values of the operands.
    pub(super) fn fits(&self, chunk: &Chunk, meter: &Meter) -> Result<(Vec<u64>, Vec<Lanes>)> {
        let mut fits = Vec::with_capacity(self.len());
        let fit = |_, lanes: &Lanes| fits.push(mask(|lane| lanes[lane] == chunk.targets[lane]));
        self.evaluate(usize::MAX, &chunk.columns, meter, fit).map(|operands| (fits, operands))
    }

    pub(super) fn expr(&self, index: usize) -> Expr {
        match self.terms[index].0 {
            Term::Column(column) => Expr::position(column),
            Term::Constant(value) => Expr::int(value),
            Term::Unary(op, a) => (UNARY[op as usize].expr)(self.expr(a as usize)),
            Term::Binary(op, a, b) => {
                (BINARY[op as usize].expr)(self.expr(a as usize), self.expr(b as usize))
            }
        }
    }
}
