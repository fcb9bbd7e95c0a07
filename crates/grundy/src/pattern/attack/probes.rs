//! The far positions at which a law is likeliest to fail.

use crate::pattern::Table;
use crate::pattern::build::bisect;
use grundy_core::eval::Members;
use grundy_core::{
    Clause, Expr, GO_ON, Int, MILLISECOND, Meter, Mover, Named, Node, Position, Result, Rules, STOP, Scope,
    Set, Var, attempt, excuse,
};

/// Probes have up to this many bits, unless a constant or a query is larger.
const BITS: u64 = 62;
/// How many of the rules' largest numbers are tried before anything else. A long list must leave work for the rest.
const WRITTEN: usize = 16;
/// The work of bisecting for the places where one comparison changes: enough for a few on each of 32 lines.
const CROSSINGS: u64 = 2 * MILLISECOND;
/// How many of the queried positions are tried, and how many with their neighbours: a judge may ask about millions.
const QUERIED: usize = 64;
const NEIGHBOURED: usize = 8;
/// A constant up to this has its multiples and sums within any table.
const SMALL: i64 = 16;
/// How many of the larger constants, of the sparse sets and of the comparisons are probed. Each gives many positions.
const MAX_CONSTANTS: usize = 6;
const MAX_SETS: usize = 4;
const MAX_COMPARISONS: usize = 40;

pub(super) fn random_below(bound: &Int, rng: &mut fastrand::Rng) -> Int {
    let words = 0..bound.bits() / 64 + 2;
    words.fold(Int::ZERO, |high, _| high * Int::from(1u128 << 64) + Int::from(rng.u64(..))).mod_floor(bound)
}

fn power(base: i64, exponent: u64) -> Int {
    Int::small(base).pow(exponent as u32)
}

/// Visits every expression and set of the rules, however deep.
fn walk(rules: &Rules, expr: &mut dyn FnMut(&Expr), set: &mut dyn FnMut(&Set)) {
    rules.for_each_expr(&mut |outer| {
        outer.walk(&mut |inner| {
            expr(inner);
            if let Node::In(_, found) | Node::Least(found) | Node::Greatest(found) = inner.node() {
                found.for_each_simple(set);
            }
        });
    });
    for rule in &rules.rules {
        for clause in rule.clauses.iter().chain(rule.parts.iter().flat_map(|part| &part.clauses)) {
            if let Clause::For(_, found) | Clause::Take(_, found) = clause {
                found.for_each_simple(set);
            }
        }
    }
}

/// The sizes of the numbers written in the rules, ascending.
pub(crate) fn constants(rules: &Rules) -> Vec<Int> {
    let (mut written, mut listed) = (Vec::new(), Vec::new());
    walk(rules, &mut |expr| written.extend(expr.as_const().map(Int::abs)), &mut |set| {
        if let Set::Sorted(members) = set {
            listed.extend(members.iter().map(Int::abs));
        }
    });
    Set::ascending(written.into_iter().chain(listed)).to_vec()
}

pub(super) struct Prober<'p> {
    pub(super) rules: &'p Rules,
    pub(super) table: &'p Table,
    pub(super) rng: fastrand::Rng,
    pub(super) meter: &'p Meter,
}

impl Prober<'_> {
    /// Legal positions beyond the table: first those that the queries, the rules and `formula` point to,
    /// taking turns with others of every size and sort.
    pub(super) fn probes(&mut self, formula: Option<Expr>, queried: &[Position]) -> Result<Vec<Position>> {
        let (mut pointed, landmarks) = (self.boundaries(formula)?, self.landmarks()?);
        pointed.extend(self.around(&landmarks));
        for near in queried.iter().take(NEIGHBOURED) {
            for axis in 0..near.len() {
                pointed.extend((-3..=3).map(|shift| with(near, axis, &near[axis] + shift)));
            }
        }
        let numbers = self.numbers()?;
        let mut others = self.around(&numbers);
        self.rng.shuffle(&mut pointed);
        self.rng.shuffle(&mut others);
        let turns =
            (0..pointed.len().max(others.len())).flat_map(|turn| [pointed.get(turn), others.get(turn)]);
        // The rules' own numbers come first, since a guard is likeliest to change there.
        let mut written = Vec::new();
        for number in constants(self.rules).iter().rev().take(WRITTEN) {
            for shift in [0, 1, -1] {
                for base in self.around(std::slice::from_ref(number)).iter().take(1) {
                    written.extend((0..base.len()).map(|axis| with(base, axis, number + shift)));
                }
            }
        }
        self.keep_far(queried.iter().take(QUERIED).cloned().chain(written).chain(turns.flatten().cloned()))
    }

    /// Positions a little beyond the table, whose options can still be listed.
    pub(super) fn near(&mut self) -> Result<Vec<Position>> {
        let reach = Int::from(self.table.reach());
        let numbers: Vec<Int> =
            (0..24).map(|turn| &reach + random_below(&(&reach * (1 << (turn / 4))), &mut self.rng)).collect();
        let positions = self.around(&numbers);
        self.keep_far(positions.into_iter())
    }

    /// Those beyond the table, unless they are known not to be legal.
    pub(super) fn keep_far(&self, positions: impl Iterator<Item = Position>) -> Result<Vec<Position>> {
        let (mover, mut kept) = (Mover::new(self.rules, self.meter), indexmap::IndexSet::new());
        for position in positions {
            let is_far = position.iter().zip(&self.table.sides).any(|(number, &side)| *number >= side as i64);
            if is_far && excuse(mover.is_legal(&position))? != Some(false) {
                kept.insert(position);
            }
        }
        Ok(kept.into_iter().collect())
    }

    /// Numbers of every size: random ones, and those with few bits, few factors or many.
    fn numbers(&mut self) -> Result<Vec<Int>> {
        let mut numbers = Vec::new();
        let least = u64::from(self.table.reach().ilog2()).min(BITS);
        for bits in (least..=BITS).chain([70, 100]) {
            let (two, rng) = (power(2, bits), &mut self.rng);
            let random = &two + random_below(&two, rng);
            let mut smooth = Int::ONE;
            while smooth < two {
                smooth = smooth * [2, 2, 2, 3, 3, 5, 7][rng.usize(..7)];
            }
            let odd = Int::small(2 * rng.i64(1..8) + 1);
            let two_bits = &two + power(2, rng.u64(..bits.max(1)));
            numbers.extend([&two - 1, &two * odd, two_bits, smooth, &random + 1]);
            numbers.extend([power(3, bits * 5 / 8), power(10, bits * 3 / 10), power(10, bits * 3 / 10) - 1]);
            let named = [Named::Primes, Named::Squares, Named::Fibonacci, Named::Triangulars, Named::Primes]
                [bits as usize % 5];
            let member = Members::Named(named).greatest(Some(&random), self.meter)?;
            numbers.extend(member.into_iter().flat_map(|member| [&member * 2, member]).chain([two, random]));
        }
        Ok(numbers)
    }

    /// Numbers around the rules' constants, their multiples and sums, and the members of their sparse sets.
    fn landmarks(&mut self) -> Result<Vec<Int>> {
        let descending = constants(self.rules).into_iter().rev();
        let large: Vec<Int> = descending.filter(|constant| *constant > SMALL).take(MAX_CONSTANTS).collect();
        let mut centres = Vec::new();
        for constant in &large {
            centres.extend((1..=8).chain([12, 60, self.rng.i64(9..1000)]).map(|times| constant * times));
            centres.extend((0..8).map(|times| constant * times + random_below(constant, &mut self.rng)));
            centres.extend(large.iter().flat_map(|other| {
                [constant + other, constant - other, constant * other, constant * 2 + other]
            }));
        }
        let mut sets = Vec::new();
        walk(self.rules, &mut |_| {}, &mut |set| sets.extend(set.is_sparse().then(|| set.clone())));
        let mut landmarks: Vec<Int> =
            centres.iter().flat_map(|centre| (-4..=8).map(move |shift| centre + shift)).collect();
        for set in sets.iter().take(MAX_SETS) {
            let Some(members) = excuse(Scope::new(&[], &[], self.meter).members(set))? else { continue };
            let _ = members.each(None, self.meter, &mut |member| {
                landmarks.extend((-1..=2).map(|shift| &member + shift));
                Ok(if member.bits() > BITS { STOP } else { GO_ON })
            })?;
        }
        Ok(landmarks)
    }

    /// Positions in which each number stands beside others that are small, close to it, or of its size.
    fn around(&mut self, numbers: &[Int]) -> Vec<Position> {
        let open = self.table.open();
        let count = if self.table.arity() == 1 { 1 } else { 2 };
        let (table, rng) = (self.table, &mut self.rng);
        let one = |number: &Int| {
            let (own, style) = (*rng.choice(&open)?, rng.u8(..8));
            let other = |axis: usize| match if open.len() > 2 && rng.bool() { rng.u8(..8) } else { style } {
                _ if axis == own => number.clone(),
                _ if table.closed[axis] => rng.usize(..table.sides[axis]).into(),
                0 => rng.i64(0..4).into(),
                1 => rng.i64(0..200).into(),
                2 => number + rng.i64(-3..=3),
                3 => number * rng.i64(1..=3) + rng.i64(-1..=1),
                4 => random_below(&power(2, rng.u64(..=number.bits())), rng),
                _ => random_below(&(number.abs() * 2 + 1), rng),
            };
            Some((0..table.arity()).map(other).collect())
        };
        numbers.iter().flat_map(|number| std::iter::repeat_n(number, count)).filter_map(one).collect()
    }

    /// Positions on both sides of each comparison in the rules and the formula.
    fn boundaries(&mut self, formula: Option<Expr>) -> Result<Vec<Position>> {
        let mut gaps = indexmap::IndexSet::new();
        let mut note = |expr: &Expr| {
            let is_open = |node: &Node| matches!(node, Node::Var(Var::Local(_)) | Node::Recur(_));
            if let Node::Binary(op, a, b) = expr.node()
                && op.is_comparison()
                && !expr.any(&is_open)
            {
                gaps.insert(a - b);
            }
        };
        walk(self.rules, &mut note, &mut |_| {});
        formula.iter().for_each(|formula| formula.walk(&mut note));
        let reach = u64::from(self.table.reach().ilog2()) + 1;
        let sizes =
            (0..if self.table.arity() == 1 { 1 } else { 16 }).map(|turn| (reach + turn * turn / 4).min(BITS));
        let numbers: Vec<Int> =
            sizes.map(|bits| power(2, bits) + random_below(&power(2, bits), &mut self.rng)).collect();
        let bases = self.around(&numbers);
        let mut found = Vec::new();
        for gap in gaps.iter().take(MAX_COMPARISONS) {
            let search = |meter: &Meter| {
                for base in &bases {
                    let axis = self.rng.usize(..base.len());
                    crossings(gap, base, axis, meter, &mut found)?;
                }
                Ok(())
            };
            attempt(self.meter.within(CROSSINGS, search))?;
        }
        Ok(found)
    }
}

pub(super) fn with(position: &Position, axis: usize, number: Int) -> Position {
    let mut changed = position.clone();
    changed.numbers_mut()[axis] = number;
    changed
}

/// Adds the positions around the first few changes of the sign of `gap`, as one number of `base` grows.
fn crossings(
    gap: &Expr,
    base: &Position,
    axis: usize,
    meter: &Meter,
    found: &mut Vec<Position>,
) -> Result<()> {
    let sign = |number: &Int| {
        let value = excuse(Scope::new(&with(base, axis, number.clone()), &[], meter).value(gap))?;
        Ok::<_, crate::Error>(value.map(|value| value.cmp(&Int::ZERO)))
    };
    let last = if base.len() == 1 { 200 } else { 70 };
    let grid = (2..last).step_by(3).map(|bits| power(2, bits) - 1).chain(base.iter().cloned());
    let mut crossed = 0;
    for pair in Set::ascending(grid).windows(2) {
        let before = sign(&pair[0])?;
        if crossed == 3 || sign(&pair[1])? == before {
            continue;
        }
        let high = bisect(pair[0].clone(), pair[1].clone(), |middle| Ok(sign(middle)? == before))?;
        found.extend((-1..=2).map(|shift| with(base, axis, &high + shift)));
        crossed += 1;
    }
    Ok(())
}
