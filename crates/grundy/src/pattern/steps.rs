//! Values that are constant on growing intervals.
//!
//! This finder alone reads the rules. Where their bounds are monotone, the steps that the options of a heap
//! reach change only now and then, and the next change is found by bisection, with no table.

use super::Table;
use super::build::{below, bisect, call, chain, linear};
use grundy_core::analysis::Interval;
use grundy_core::eval::Members;
use grundy_core::{
    Binary, Clause, Error, Expr, GO_ON, Int, Meter, Mex, Mover, Node, Result, Rule, Rules, Scope, Unary, Var,
    excuse,
};

/// Enough for a dozen steps in each doubling up to 10^19.
const MAX_STEPS: usize = 800;
/// More steps than this read badly in one chain of cases, and in half a table they are not growing.
const FEW_STEPS: usize = 24;
/// A loop over constants that is no longer than this is taken turn by turn.
const MAX_TURNS: i64 = 100;
/// In `g((p * n + c) / q)`, a person would write no larger p, nor a c that moves the heap by more than this.
const MAX_NUMERATOR: i64 = 9;
const MAX_SHIFT: i64 = 100;
/// With q below this, products of these numbers fit a word.
const MAX_DENOMINATOR: i64 = 1 << 30;

/// The first heap of each step, and its value, or `None` if its heaps are not legal.
type Steps = Vec<(Int, Option<u32>)>;

/// The steps below a horizon, as a formula.
pub(crate) struct Stairs {
    pub(crate) formula: Expr,
    /// The formula is claimed only below this, unless the steps showed a law of their own.
    pub(crate) end: Option<Int>,
    /// The first heap of each step, and its value.
    pub(crate) steps: Vec<(Int, i64)>,
}

pub(crate) fn find(rules: &Rules, table: &Table, horizon: &Int, meter: &Meter) -> Result<Option<Stairs>> {
    let changes =
        (table.len() / 2..table.len()).filter(|&n| n > 0 && table.value(n) != table.value(n - 1)).count();
    let mut is_monotone = rules.is_numeric();
    rules.for_each_expr(&mut |expr| is_monotone &= !expr.any(&may_oscillate));
    if table.arity() != 1 || changes > (table.len() / 16).min(FEW_STEPS) || !is_monotone {
        return Ok(None);
    }
    let steps = breakpoints(rules, horizon, meter)?;
    let known = |n: usize| steps[steps.partition_point(|step| step.0 <= n as i64) - 1].1.map(i64::from);
    if (0..table.len()).any(|n| known(n) != table.value(n)) {
        return Ok(None);
    }
    let steps: Vec<(Int, i64)> =
        steps.into_iter().filter_map(|(start, value)| Some((start, value?.into()))).collect();
    Ok((!steps.is_empty()).then(|| match self_similar(&steps) {
        Some(formula) => Stairs { formula, end: None, steps },
        None => Stairs { formula: listed(&steps), end: Some(horizon.clone()), steps },
    }))
}

/// Whether an operator can rise and fall again as its operands rise.
fn may_oscillate(node: &Node) -> bool {
    use Binary::{BitAnd, BitOr, Gcd, Lcm, Mod, Xor};
    match node {
        Node::Binary(op, ..) => matches!(op, Mod | BitAnd | BitOr | Xor | Gcd | Lcm),
        Node::Unary(op, _) => !matches!(op, Unary::Neg | Unary::Not | Unary::Isqrt),
        Node::In(..) | Node::Index(..) => true,
        _ => false,
    }
}

fn unfit() -> Error {
    Error::no_answer("the values do not go by steps")
}

/// The steps that begin below `horizon`.
fn breakpoints(rules: &Rules, horizon: &Int, meter: &Meter) -> Result<Steps> {
    let (mut steps, mut heap) = (Steps::new(), Int::ZERO);
    while heap < *horizon {
        let view = |steps: &Steps, heap: &Int| View::of(rules, steps, heap, meter);
        let value = view(&steps, &heap)?.1;
        if steps.last().is_none_or(|last| last.1 != value) {
            steps.push((heap.clone(), value));
        }
        if steps.len() > MAX_STEPS {
            return Err(unfit());
        }
        let here = view(&steps, &heap)?.0;
        let (mut same, mut other) = (heap.clone(), &heap + heap.div_floor(&Int::small(4)) + 1);
        while other < *horizon && view(&steps, &other)?.0 == here {
            (same, other) = (other.clone(), other * 2);
        }
        heap = bisect(same, other, |middle| Ok(view(&steps, middle)?.0 == here))?;
    }
    Ok(steps)
}

/// What a heap sees of the steps below it.
struct View<'v> {
    steps: &'v Steps,
    heap: &'v [Int],
    locals: Vec<Int>,
    meter: &'v Meter,
    /// The side of each comparison and the step of each option. Where these stay the same, so does the value.
    marks: Vec<i64>,
    mex: Mex,
}

impl View<'_> {
    fn of(rules: &Rules, steps: &Steps, heap: &Int, meter: &Meter) -> Result<(Vec<i64>, Option<u32>)> {
        meter.tick(300)?;
        let (heap, (locals, marks, mex)) = (std::slice::from_ref(heap), Default::default());
        let mut view = View { steps, heap, locals, meter, marks, mex };
        rules.requires.iter().try_for_each(|require| view.mark(require))?;
        if !Mover::new(rules, meter).is_legal(view.heap)? {
            return Ok((view.marks, None));
        }
        for rule in &rules.rules {
            view.locals = vec![Int::ZERO; rule.locals.len()];
            view.walk(rule, &rule.clauses)?;
        }
        Ok((view.marks, Some(view.mex.take())))
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(self.heap, &[], self.meter).with_locals(&self.locals)
    }

    fn mark(&mut self, expr: &Expr) -> Result<()> {
        let (scope, mut orders) = (self.scope(), Vec::new());
        let order = |a: &Expr, b: &Expr| Ok(scope.value(a)?.cmp(&scope.value(b)?) as i64);
        expr.walk(&mut |part| match part.node() {
            Node::Binary(op, a, b) if op.is_comparison() => orders.push(excuse(order(a, b))),
            _ => {}
        });
        orders.into_iter().try_for_each(|order| order.map(|order| self.marks.push(order.unwrap_or(2))))
    }

    /// One more than the index of an option's step, and 0 for a negative heap.
    fn place(&mut self, option: &Expr) -> Result<usize> {
        let heap = self.scope().value(option)?;
        let place = self.steps.partition_point(|step| step.0 <= heap);
        self.marks.push(place as i64);
        if heap >= self.heap[0] { Err(unfit()) } else { Ok(place) }
    }

    fn value_of(&self, place: usize) -> Option<u32> {
        self.steps[place.checked_sub(1)?].1
    }

    fn walk(&mut self, rule: &Rule, clauses: &[Clause]) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            let mut sum = Some(0);
            for part in &rule.parts {
                part.is_plain().then_some(()).ok_or_else(unfit)?;
                self.mark(&part.position[0])?;
                let place = self.place(&part.position[0])?;
                sum = sum.zip(self.value_of(place)).map(|(sum, value)| sum ^ value);
            }
            sum.into_iter().for_each(|sum| self.mex.insert(sum));
            return Ok(());
        };
        match clause {
            Clause::If(guard) => {
                self.mark(guard)?;
                if self.scope().value(guard)?.is_zero() {
                    return Ok(());
                }
            }
            Clause::Let(local, value) => self.locals[*local] = self.scope().value(value)?,
            Clause::For(local, set) | Clause::Take(local, set) => {
                let members = self.scope().members(set)?;
                let limit = matches!(clause, Clause::Take(..)).then(|| &self.heap[0]);
                let is_fixed = set.all(&Expr::is_fixed) && !set.is_endless();
                match &members {
                    Members::Range { low, high, step }
                        if !is_fixed || high.as_ref().is_some_and(|high| high - low > MAX_TURNS) =>
                    {
                        let high = high.iter().chain(limit).min().filter(|_| *step == 1).ok_or_else(unfit)?;
                        return self.sweep(rule, inner, *local, [low, high]);
                    }
                    Members::Few(_) => {}
                    _ => is_fixed.then_some(()).ok_or_else(unfit)?,
                }
                let meter = self.meter;
                let turn = &mut |member| {
                    self.locals[*local] = member;
                    self.walk(rule, inner).map(|()| GO_ON)
                };
                return members.each(limit, meter, turn).map(drop);
            }
        }
        self.walk(rule, inner)
    }

    /// A long loop: it reaches every step between the options of its first and last turns.
    fn sweep(&mut self, rule: &Rule, inner: &[Clause], local: usize, range: [&Int; 2]) -> Result<()> {
        let [part] = &rule.parts[..] else { return Err(unfit()) };
        let (mut option, mut guard) = (part.position[0].clone(), Expr::int(1));
        for clause in inner.iter().rev() {
            match clause {
                Clause::If(condition) => guard = condition.clone().binary(Binary::And, guard),
                Clause::Let(name, value) => {
                    [option, guard] = [option, guard].map(|expr| expr.replace(Var::Local(*name), value))
                }
                _ => return Err(unfit()),
            }
        }
        part.is_plain().then_some(()).ok_or_else(unfit)?;
        let mut ends = [0; 2];
        for (end, is_last) in ends.iter_mut().zip([false, true]) {
            let Some(turn) = self.extreme(&guard, local, range, is_last)? else {
                self.marks.push(-1);
                return Ok(());
            };
            self.locals[local] = turn;
            *end = self.place(&option)?;
        }
        let places = ends[0].min(ends[1])..=ends[0].max(ends[1]);
        self.meter.tick(3 * places.clone().count() as u64)?;
        places.for_each(|place| self.value_of(place).into_iter().for_each(|value| self.mex.insert(value)));
        Ok(())
    }

    /// The first or last turn in which `guard` holds.
    fn extreme(&self, guard: &Expr, local: usize, range: [&Int; 2], is_last: bool) -> Result<Option<Int>> {
        let mut pending = vec![(range[0].clone(), range[1].clone())];
        while let Some((low, high)) = pending.pop().filter(|(low, high)| low <= high) {
            self.meter.tick(100 * guard.size() as u64)?;
            let range = |var| match var {
                Var::Local(index) if index == local => Interval::new(Some(low.clone()), Some(high.clone())),
                Var::Local(index) => Interval::point(self.locals[index].clone()),
                _ => Interval::point(self.heap[0].clone()),
            };
            match Interval::of(guard, &range, self.meter).holds() {
                Some(true) => return Ok(Some(if is_last { high } else { low })),
                Some(false) => {}
                None if low == high => return Err(unfit()),
                None => {
                    let middle = (&low + &high).div_floor(&Int::small(2));
                    let (lower, upper) = ((low, middle.clone()), (middle + 1, high));
                    pending.extend(if is_last { [lower, upper] } else { [upper, lower] });
                }
            }
        }
        Ok(None)
    }
}

/// The steps as cases: one after another if they are few, and otherwise by halves.
fn listed(steps: &[(Int, i64)]) -> Expr {
    let is_before = |start: &Int| below(Expr::position(0), Expr::int(start));
    if steps.len() > FEW_STEPS {
        let (first, second) = steps.split_at(steps.len() / 2);
        return is_before(&second[0].0).select(listed(first), listed(second));
    }
    let cases = steps.windows(2).map(|two| (is_before(&two[1].0), Expr::int(two[0].1)));
    chain(cases, Expr::int(steps.last().map_or(0, |last| last.1)))
}

/// `g((p * n + c) / q) + rise` from some heap on, if the later steps are the earlier ones scaled.
fn self_similar(steps: &[(Int, i64)]) -> Option<Expr> {
    let last = steps.len() - 1;
    let shapes = (1..=last / 3).flat_map(|lag| (1..=MAX_NUMERATOR).map(move |p| (lag, p)));
    shapes.into_iter().find_map(|(lag, p)| {
        let (high, low) = (&steps[last], &steps[last - lag]);
        let q = Some((high.0.to_f64() / low.0.to_f64() * p as f64).round() as i64)
            .filter(|&q| q > p && q < MAX_DENOMINATOR)?;
        let (least, rise) =
            ((&low.0 * q - &high.0 * p).to_i64().filter(|c| c.abs() <= MAX_SHIFT * q)?, high.1 - low.1);
        (least..least + p).find_map(|c| {
            let is_scaled = |index: usize| {
                let (high, low) = (&steps[index + lag], &steps[index]);
                let start = (&low.0 * q - c).div_ceil(&Int::small(p));
                high.0 == start && high.1 == low.1 + rise && high.0 > low.0
            };
            let first = (0..=last - lag).rev().take_while(|&index| is_scaled(index)).last()? + lag;
            let earlier = call([linear(p, Expr::position(0), c) / q]) + rise;
            let is_late = Expr::position(0).binary(Binary::Ge, Expr::int(&steps[first].0));
            (2 * first <= last).then(|| is_late.select(earlier, listed(&steps[..first])))
        })
    })
}
