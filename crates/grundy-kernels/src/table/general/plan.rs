//! Chooses for each rule what its lanes are, by the loops that it has at some sample positions.

use super::block::SMALL;
use super::lanes::LANES;
use super::seen::WORD;
use super::sets::is_unrolled;
use crate::table::Grid;
use crate::table::estimate::{COUNTING_WORK, size};
use grundy_core::lang::PartRule;
use grundy_core::{Binary, Clause, Expr, Int, Meter, Node, Result, Rule, Rules, Scope, Set, Unary, Var};

/// Blocks shrink so that their waiting options have about this many entries, which fit the second cache.
pub(super) const ENTRIES: usize = 1 << 16;

/// A block keeps to one row if rows are this long. Then all numbers but the last are scalars.
pub(super) const LONG_ROW: usize = 64;

/// What counting the loops of all the rules may spend, however many they are.
const PLANNING_WORK: u64 = 10 * COUNTING_WORK;

/// How to run a rule.
pub(super) struct Choice {
    /// The clause whose turns make the best lanes, if it has a loop.
    pub(super) clause: Option<usize>,
    /// Whether they make better lanes than cells do.
    pub(super) is_spread: bool,
    /// The work for a cell.
    pub(super) cost: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Planner<'p> {
    pub(super) rules: &'p Rules,
    pub(super) grid: &'p Grid,
    pub(super) tier: Tier,
}

/// How large the values are, which decides what it costs to mark one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tier {
    Word,
    Small,
    Large,
}

impl Tier {
    pub(super) fn of(ceiling: u32) -> Tier {
        match ceiling {
            ..=WORD => Tier::Word,
            _ if ceiling <= SMALL => Tier::Small,
            _ => Tier::Large,
        }
    }
}

impl Planner<'_> {
    /// The work of the first `cells` cells.
    pub(super) fn cost(&self, cells: f64, meter: &Meter) -> f64 {
        let of_cell = |share| {
            // Values mostly stay low only if options are few, and that is not known until the table is long.
            let costs = |tier| {
                Planner { tier, ..*self }.choices(cells, share, meter).iter().map(|c| c.cost).sum::<f64>()
            };
            3.0 + 0.75 * (costs(self.tier) * costs(Tier::Large)).sqrt()
        };
        20_000.0 + cells * (of_cell(0.21) + of_cell(0.79)) / 2.0
    }

    /// A choice for each rule, for the positions at a share of the way across the first `cells` cells.
    pub(super) fn choices(&self, cells: f64, share: f64, meter: &Meter) -> Vec<Choice> {
        let rows = cells / self.grid.row() as f64;
        let sides = [rows].into_iter().chain(self.grid.sides.iter().map(|&side| side as f64));
        // Two neighbours, since many rules turn on parity.
        let samples: [Vec<Int>; 2] = [0, 1].map(|offset| {
            sides.clone().map(|side| Int::from((side * share) as i64 / 2) * 2 + offset).collect()
        });
        let meter = meter.aside(PLANNING_WORK);
        self.rules.rules.iter().map(|rule| self.choose(rule, &turns(rule, &samples, &meter))).collect()
    }

    /// The figures are nanoseconds, measured with AVX-512.
    fn choose(&self, rule: &Rule, turns: &[f64]) -> Choice {
        let (work, steps) = self.weigh(rule);
        let (total, parts): (f64, f64) = (turns.iter().product(), rule.parts.len() as f64);
        let longest = turns.iter().fold(1.0, |longest: f64, &turns| longest.max(turns));
        // Such a loop's options are in earlier rows: whole vectors for a block, but far apart for one cell.
        let spans_rows = |clause: &Clause| {
            let (Clause::For(local, _) | Clause::Take(local, _)) = *clause else { return false };
            let moves = |part: &PartRule| {
                part.position[..part.position.len() - 1].iter().any(|x| x.mentions(Var::Local(local)))
            };
            rule.parts.iter().any(moves)
        };
        let width =
            self.grid.sides.last().filter(|&&side| side >= LONG_ROW).map_or(LANES, |&side| side.min(LANES));
        let waiting =
            if rule.clauses.iter().any(spans_rows) { 0.0 } else { (LANES as f64 / longest).min(1.0) };
        let marking = waiting * (0.3 + 0.4 * parts) + [0.0, 0.2, 0.9][self.tier as usize];
        // A block with many columns is short.
        let width = if self.tier != Tier::Large && waiting == 0.0 {
            width as f64
        } else {
            (ENTRIES as f64 / total).clamp(16.0, width as f64)
        };
        let in_blocks = total * (work + 0.1 * parts + marking + 5.0 * steps / width);
        let spread = |(place, clause): (usize, &Clause)| {
            let (Clause::For(_, set) | Clause::Take(_, set)) = clause else { return None };
            let batches = total / turns[place] * (turns[place] / LANES as f64).ceil();
            let waste = if turns[place + 1..].iter().all(|&turns| turns == 1.0) { 1.0 } else { 2.0 };
            let reading = if spans_rows(clause) { 0.4 } else { 0.05 };
            let each = work + reading * parts + if self.tier == Tier::Word { 0.0 } else { 0.25 };
            (!is_unrolled(set))
                .then_some((20.0 + waste * (batches * (10.0 + 3.0 * steps) + total * each), place))
        };
        let best = rule.clauses.iter().enumerate().filter_map(spread).min_by(|a, b| a.0.total_cmp(&b.0));
        let (clause, spread) = (best.map(|best| best.1), best.map_or(f64::INFINITY, |best| best.0));
        Choice { clause, is_spread: spread < in_blocks, cost: spread.min(in_blocks) }
    }

    /// The work of a turn in one lane, and about how many steps it takes.
    fn weigh(&self, rule: &Rule) -> (f64, f64) {
        let (mut work, mut steps) = (0.1, 2.0);
        let mut weigh = |expr: &Expr| {
            expr.walk(&mut |part| {
                work += weight(part);
                steps += if matches!(part.node(), Node::Const(_) | Node::Var(_)) { 0.0 } else { 0.7 };
            });
        };
        for clause in all_clauses(rule) {
            if let Clause::If(expr) | Clause::Let(_, expr) = clause {
                weigh(expr);
            }
        }
        for part in &rule.parts {
            part.position.iter().chain(&part.copies).chain(&self.rules.requires).for_each(&mut weigh);
        }
        let listing = |clause: &Clause| match clause {
            Clause::For(_, set) | Clause::Take(_, set) => set_weight(set),
            _ => 0.0,
        };
        (work + all_clauses(rule).map(listing).sum::<f64>(), steps)
    }
}

fn all_clauses(rule: &Rule) -> impl Iterator<Item = &Clause> {
    rule.clauses.iter().chain(rule.parts.iter().flat_map(|part| &part.clauses))
}

/// The most turns of each clause at any of the positions.
fn turns(rule: &Rule, samples: &[Vec<Int>], meter: &Meter) -> Vec<f64> {
    let mut turns = vec![1.0; all_clauses(rule).count()];
    for position in samples {
        // A loop that cannot be counted is taken to be short, unless time ran out on it.
        let mut counts = Vec::new();
        let count = |meter: &Meter| count_turns(rule, position, &mut counts, meter);
        if meter.within(COUNTING_WORK / 2, count).is_err_and(|error| error.is_inconclusive()) {
            counts.push(position[0].to_f64());
        }
        turns.iter_mut().zip(counts).for_each(|(turns, count)| *turns = count.max(*turns));
    }
    turns
}

/// The work of finding a member, and of reading at a place that is not on a line.
fn set_weight(set: &Set) -> f64 {
    match set {
        Set::Range { .. } => 0.0,
        Set::Divisors(_) => 6.0,
        Set::Digits(_) => 1.0,
        Set::Upto(set, _) | Set::Except(set, _) => set_weight(set),
        _ => 0.4,
    }
}

/// The work of a node in one lane.
fn weight(expr: &Expr) -> f64 {
    match expr.node() {
        Node::Const(_) | Node::Var(_) | Node::Binary(Binary::Add | Binary::Sub, ..) => 0.0,
        Node::Binary(Binary::Gcd, ..) => 8.0,
        Node::Binary(Binary::Lcm | Binary::Iroot | Binary::Ilog, ..) | Node::Least(_) | Node::Greatest(_) => {
            5.0
        }
        Node::Binary(Binary::Div | Binary::Mod, _, by) if by.as_const().is_none() => 0.3,
        Node::Binary(..) | Node::Unary(Unary::Neg | Unary::Not | Unary::Abs | Unary::Popcount, _) => 0.05,
        _ => 0.3,
    }
}

/// Counts each loop's turns, with one from its middle standing for all.
fn count_turns(rule: &Rule, position: &[Int], counts: &mut Vec<f64>, meter: &Meter) -> Result<()> {
    let mut locals = vec![Int::ZERO; rule.locals.len()];
    for clause in all_clauses(rule) {
        let scope = Scope::new(position, &[], meter).with_locals(&locals);
        let (local, (count, middle)) = match clause {
            Clause::If(_) => {
                counts.push(1.0);
                continue;
            }
            Clause::Let(local, value) => (local, (1.0, scope.value(value)?)),
            Clause::For(local, set) => (local, size(&scope.members(set)?, None, meter)?),
            Clause::Take(local, set) => (local, size(&scope.members(set)?, Some(&position[0]), meter)?),
        };
        locals[*local] = middle;
        counts.push(count);
    }
    Ok(())
}
