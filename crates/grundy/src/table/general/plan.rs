//! Chooses for each rule what its lanes are, by the loops that it has at some sample positions.

use super::lanes::LANES;
use super::sets::is_unrolled;
use crate::budget::{Budget, MILLISECOND, Meter};
use crate::error::Result;
use crate::eval::Scope;
use crate::int::Int;
use crate::lang::{Binary, Clause, Expr, Node, Rule, Rules, Unary, Var};
use crate::table::Grid;
use crate::table::estimate::size;

/// How to run a rule.
pub(super) struct Choice {
    /// The clause whose turns are the lanes. With none, they are cells.
    pub(super) spread: Option<usize>,
    /// The work for a cell.
    pub(super) cost: f64,
}

/// Two neighbouring positions, since many rules turn on parity, at a share of the way across `cells` cells.
pub(super) fn samples(grid: &Grid, cells: f64, share: f64) -> [Vec<Int>; 2] {
    let sides = [cells / grid.row() as f64].into_iter().chain(grid.sides.iter().map(|&side| side as f64));
    [0, 1].map(|offset| sides.clone().map(|side| Int::from((side * share) as i64 / 2) * 2 + offset).collect())
}

pub(super) fn choose(rules: &Rules, rule: &Rule, grid: &Grid, samples: &[Vec<Int>], is_low: bool) -> Choice {
    let meter = Budget::new().start().slice(5 * MILLISECOND);
    let clauses: Vec<_> =
        rule.clauses.iter().chain(rule.parts.iter().flat_map(|part| &part.clauses)).collect();
    let mut turns = vec![1.0; clauses.len()];
    for position in samples {
        // A loop that cannot be counted is taken to be short, unless time ran out on it.
        let mut counts = Vec::new();
        if count_turns(&clauses, position, rule.locals.len(), &mut counts, &meter)
            .is_err_and(|e| e.is_setback())
        {
            counts.push(position[0].to_f64());
        }
        turns.iter_mut().zip(counts).for_each(|(turns, count)| *turns = count.max(*turns));
    }
    let (mut work, mut steps) = (0.1, 2.0);
    let mut weigh = |expr: &Expr| {
        expr.walk(&mut |part| {
            work += weight(part);
            steps += if matches!(part.node(), Node::Const(_) | Node::Var(_)) { 0.0 } else { 0.7 };
        });
    };
    for clause in &clauses {
        if let Clause::If(expr) | Clause::Let(_, expr) = clause {
            weigh(expr);
        }
    }
    for part in &rule.parts {
        part.position.iter().chain(&part.copies).chain(&rules.requires).for_each(&mut weigh);
    }
    let (total, parts): (f64, f64) = (turns.iter().product(), rule.parts.len() as f64);
    let longest = turns.iter().fold(1.0, |longest: f64, &turns| longest.max(turns));
    // Options in earlier rows are read as whole vectors, and never wait.
    let spans_rows = |clause: &Clause| {
        let moves_along = |local| {
            rule.parts.iter().any(|part| part.position[rules.arity() - 1].mentions(Var::Local(local)))
        };
        matches!(*clause, Clause::For(local, _) if rules.arity() > 1 && !moves_along(local))
    };
    let width =
        grid.sides.last().map_or(LANES, |&side| if side < super::LONG_ROW { LANES } else { side.min(LANES) });
    let waiting = if rule.clauses.iter().any(spans_rows) { 0.0 } else { (64.0 / longest).min(1.0) };
    let marking = if is_low { waiting } else { 1.5 };
    let each = work + 0.1 * parts + marking * (0.3 + 0.4 * parts) + 5.0 * steps / width as f64;
    let mut best = Choice {
        spread: None,
        cost: total * each * if longest > 256.0 && waiting > 0.0 { 3.0 } else { 1.0 },
    };
    for (place, clause) in rule.clauses.iter().enumerate() {
        let (Clause::For(_, set) | Clause::Take(_, set)) = clause else { continue };
        let batches = total / turns[place] * (turns[place] / LANES as f64).ceil();
        let is_innermost = turns[place + 1..].iter().all(|&turns| turns == 1.0);
        let reading = if spans_rows(clause) { 0.4 } else { 0.05 };
        let each =
            (work + reading * parts + if is_low { 0.0 } else { 0.2 }) * if is_innermost { 1.0 } else { 1.5 };
        let cost = 20.0 + batches * (10.0 + 4.0 * steps) + total * each;
        if cost < best.cost && !is_unrolled(set) {
            best = Choice { spread: Some(place), cost };
        }
    }
    best
}

/// The work of a node in one lane.
fn weight(expr: &Expr) -> f64 {
    match expr.node() {
        Node::Const(_) | Node::Var(_) | Node::Binary(Binary::Add | Binary::Sub, ..) => 0.0,
        Node::Binary(Binary::Gcd, ..) => 3.0,
        Node::Binary(Binary::Lcm | Binary::Iroot | Binary::Ilog, ..) | Node::Least(_) | Node::Greatest(_) => {
            5.0
        }
        Node::Binary(Binary::Div | Binary::Mod, _, by) if by.as_const().is_none() => 0.3,
        Node::Binary(..) | Node::Unary(Unary::Neg | Unary::Not | Unary::Abs | Unary::Popcount, _) => 0.05,
        _ => 0.3,
    }
}

/// Counts each loop's turns, with one from its middle standing for all.
fn count_turns(
    clauses: &[&Clause],
    position: &[Int],
    locals: usize,
    counts: &mut Vec<f64>,
    meter: &Meter,
) -> Result<()> {
    let mut locals = vec![Int::ZERO; locals];
    for clause in clauses {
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
