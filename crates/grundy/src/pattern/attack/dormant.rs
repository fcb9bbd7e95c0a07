//! Parts of the rules that the table says nothing about, because they take effect only beyond it.

use super::probes::{Prober, constants};
use super::turns::sample;
use crate::pattern::Table;
use crate::pattern::build::not;
use grundy_core::analysis::{Facts, is_condition};
use grundy_core::eval::Flow;
use grundy_core::lang::Names;
use grundy_core::text::excerpt;
use grundy_core::{
    Binary, Clause, Expr, GO_ON, Int, MILLISECOND, Meter, Mover, Node, Position, Result, Rule, Rules, STOP,
    Scope, Set, Unary, Var, attempt, excuse,
};

/// The work of watching one condition in the table, outside and inside a loop, and beyond the table.
/// Most conditions show both truth values at once; one that does not has these to show a rare one.
const NEAR: [u64; 2] = [8 * MILLISECOND, MILLISECOND];
const FAR: u64 = 2 * MILLISECOND;
/// So many conditions take two seconds at the worst.
const MAX_WATCHES: usize = 200;
/// So many of the first cells are watched in order, and the first few of them in every turn of their loops.
const FIRST_CELLS: usize = 300;
const WHOLE_CELLS: usize = 60;
/// A prime, so that stepping by it visits cells all over the box.
const STRIDE: usize = 7919;

/// A condition in a rule, within the first `depth` clauses.
struct Watch<'r> {
    rule: &'r Rule,
    depth: usize,
    condition: Expr,
}

/// The truth values and the signs of left minus right that a condition has shown, as bits.
#[derive(Clone, Copy, Default)]
struct Seen {
    truths: u8,
    signs: u8,
}

const ONLY_TRUE: u8 = 0b10;
const BOTH: u8 = 0b11;

/// Why the table is no guide to far positions, if it is not.
pub(crate) fn dormant(rules: &Rules, table: &Table, meter: &Meter) -> Result<Option<String>> {
    if table.open().is_empty() {
        return Ok(None);
    }
    let constant = largest_constant(rules);
    if constant > (table.reach() / 3).max(4) as i64 {
        let constant = excerpt(&constant.to_string());
        return Ok(Some(format!("the rules hold the number {constant}, which is too large for the table")));
    }
    let mut prober = Prober { rules, table, rng: fastrand::Rng::with_seed(2), meter };
    let mut probes = None;
    for watch in watches(rules).iter().take(MAX_WATCHES) {
        let near = watch.near(rules, table, meter)?;
        let usual =
            if near.truths == ONLY_TRUE { watch.condition.clone() } else { not(watch.condition.clone()) };
        if near.truths == BOTH || Facts::new(meter).given_all(&rules.requires).imply(&usual) {
            continue;
        }
        if probes.is_none() {
            probes = Some(prober.probes(None, &[])?);
        }
        let far = watch.far(probes.as_deref().unwrap_or_default(), meter)?;
        // Probes can miss a rare event, so it is suspect already if it never happens in the table.
        let is_rare = !watch.has_locals()
            && near.truths != 0
            && usual.any(&|node| matches!(node, Node::Binary(Binary::Ne, ..) | Node::Unary(Unary::Not, _)));
        if far.truths & !near.truths != 0 || (far.signs & !near.signs != 0 && watch.is_equality()) || is_rare
        {
            let names = Names { locals: watch.rule.locals.to_vec(), ..rules.printer() };
            let condition = excerpt(&names.show(&watch.condition));
            return Ok(Some(format!("`{condition}` may change beyond the table, and never does within it")));
        }
    }
    meter.tick(1).map(|()| None)
}

/// The largest number in the rules that a table must go beyond.
pub(crate) fn largest_constant(rules: &Rules) -> Int {
    let requires = rules.requires.iter().filter(|require| !is_ceiling(require)).cloned().collect();
    constants(&Rules { requires, ..rules.clone() }).pop().unwrap_or_default()
}

/// `n <= 10**18`: a contest's limit, which changes no value below it unless moves raise numbers.
fn is_ceiling(require: &Expr) -> bool {
    matches!(require.node(), Node::Binary(Binary::Lt | Binary::Le, x, bound) if matches!(x.node(), Node::Var(_)) && bound.as_const().is_some())
}

/// The condition on which the value of `expr` turns, if its outermost operator has one.
fn as_condition(expr: &Expr) -> Option<Expr> {
    match expr.node() {
        Node::Binary(Binary::Min | Binary::Max, a, b) => Some(a.clone().binary(Binary::Lt, b)),
        Node::Unary(..) => None,
        node => is_condition(node).then(|| expr.clone()),
    }
}

fn watches(rules: &Rules) -> Vec<Watch<'_>> {
    let mut watches = Vec::new();
    for rule in &rules.rules {
        let mut conditions: Vec<(usize, Expr)> = Vec::new();
        let mut inside = |depth: usize, expr: &Expr| {
            expr.walk(&mut |part| conditions.extend(as_condition(part).map(|condition| (depth, condition))));
        };
        for (depth, clause) in rule.clauses.iter().enumerate() {
            clause.for_each_expr(&mut |expr| inside(depth, expr));
            match clause {
                Clause::If(guard) if !matches!(guard.node(), Node::Binary(op, ..) if op.is_comparison()) => {
                    inside(depth, &guard.clone().binary(Binary::Ne, 0));
                }
                Clause::For(_, Set::Range { low, high: Some(high), .. })
                | Clause::Take(_, Set::Range { low, high: Some(high), .. }) => {
                    inside(depth, &low.clone().binary(Binary::Le, high));
                }
                _ => {}
            }
        }
        for part in rule.parts.iter().filter(|part| part.clauses.is_empty()) {
            part.position.iter().chain(&part.copies).for_each(|expr| inside(rule.clauses.len(), expr));
            // A move whose part is always negative in the table has not been seen at all.
            let signs = part.position.iter().map(|number| number.clone().binary(Binary::Ge, 0));
            signs.for_each(|sign| inside(rule.clauses.len(), &sign));
        }
        conditions.sort();
        conditions.dedup();
        let varying = conditions.into_iter().filter(|(_, condition)| !condition.is_fixed());
        watches.extend(varying.map(|(depth, condition)| Watch { rule, depth, condition }));
    }
    watches
}

impl Watch<'_> {
    fn has_locals(&self) -> bool {
        self.condition.any(&|node| matches!(node, Node::Var(Var::Local(_))))
    }

    /// The clauses that bind its names.
    fn clauses(&self) -> &[Clause] {
        &self.rule.clauses[..if self.has_locals() { self.depth } else { 0 }]
    }

    fn is_equality(&self) -> bool {
        matches!(self.condition.node(), Node::Binary(Binary::Eq | Binary::Ne, ..))
    }

    fn note(&self, scope: Scope, seen: &mut Seen) -> Result<Flow> {
        seen.truths |= 1 << u8::from(scope.holds(&self.condition)?);
        if let (true, Node::Binary(_, a, b)) = (self.is_equality(), self.condition.node()) {
            seen.signs |= 1 << (scope.value(a)?.cmp(&scope.value(b)?) as i8 + 1);
        }
        Ok(if seen.truths == BOTH { STOP } else { GO_ON })
    }

    /// What it shows in the table, as far as a little work goes, until it has both held and failed.
    fn near(&self, rules: &Rules, table: &Table, meter: &Meter) -> Result<Seen> {
        let (mut seen, clauses) = (Seen::default(), self.clauses());
        // The first cells, then cells from all over the box.
        let spread = (0..table.len()).map(|turn| turn * STRIDE % table.len());
        let cells =
            (0..table.len().min(FIRST_CELLS)).chain(spread).filter(|&index| table.value(index).is_some());
        let look = |meter: &Meter| {
            for (turn, index) in cells.enumerate() {
                let (position, mover) = (table.position(index), Mover::new(rules, meter));
                let scope = Scope::new(&position, &[], meter);
                let note = &mut |scope: &Scope| self.note(*scope, &mut seen);
                if turn < WHOLE_CELLS {
                    excuse(mover.turns(self.rule, clauses, &scope, note))?;
                } else {
                    let rng = &mut fastrand::Rng::with_seed(turn as u64);
                    excuse(sample(clauses, &scope, 12, rng, note))?;
                }
                if seen.truths == BOTH {
                    break;
                }
            }
            Ok(())
        };
        attempt(meter.within(if clauses.is_empty() { NEAR[0] } else { NEAR[1] }, look))?;
        Ok(seen)
    }

    fn far(&self, probes: &[Position], meter: &Meter) -> Result<Seen> {
        let (mut seen, clauses) = (Seen::default(), self.clauses());
        let rng = &mut fastrand::Rng::with_seed(3);
        let look = |meter: &Meter| {
            for position in probes {
                attempt(meter.within(FAR / 40, |meter| {
                    let scope = Scope::new(position, &[], meter);
                    excuse(sample(clauses, &scope, 6, rng, &mut |scope| self.note(*scope, &mut seen)))
                }))?;
                meter.tick(100)?;
            }
            Ok(())
        };
        attempt(meter.within(FAR, look))?;
        Ok(seen)
    }
}
