//! Finds the options that meet a goal among more than could be listed, by bisecting the loops' ranges.

use std::cell::Cell;

use super::Interval;
use crate::eval::{Flow, Members, Parts, VisitTurn};
use crate::{
    Clause, Entries, Expr, GO_ON, Int, MILLISECOND, Meter, Mover, Part, Result, Rule, Rules, STOP, Scope,
    Set, Var,
};

/// A range this short is listed.
const FEW: i64 = 8;
/// The work of each order's first turn: a few dozen bisections, which is enough where the order suits.
const FIRST_TURN: u64 = MILLISECOND / 4;

/// What an option must be.
pub trait Goal {
    fn is_met(&self, parts: &[Part], meter: &Meter) -> Result<bool>;

    /// False only if no option with parts in these ranges meets the goal. Each part comes with its copies.
    /// It may put in `modulus` one whose residue classes it could judge better.
    fn may_be_met(
        &self,
        parts: &[(Vec<Interval>, Interval)],
        modulus: &Cell<Option<i64>>,
        meter: &Meter,
    ) -> Result<bool>;

    /// Sparse sets in whose terms the goal is stated, besides the powers of two.
    fn scales(&self) -> &[Members] {
        &[]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rising,
    Falling,
    /// Rising, but through residue classes where the goal asks for that.
    ByResidue,
    Scattered,
    /// Only the numbers that are round in one of the goal's scales, where its rare values lie.
    Round,
}

/// Visits the options of `position` that meet `goal`, some of them twice. It goes on only if there are no more.
///
/// No one rule or order suits every game, so they take turns, with allowances that grow.
pub fn find_options(
    rules: &Rules,
    position: &(impl Entries + ?Sized),
    goal: &dyn Goal,
    meter: &Meter,
    visit: &mut VisitTurn,
) -> Result<Flow> {
    if !rules.is_numeric() {
        let mover = Mover::new(rules, meter);
        return mover.for_each_candidate(position, &rules.rules, &mut |rule, scope, parts| {
            if mover.all_legal(parts)? && goal.is_met(parts, meter)? {
                visit(rule, scope, parts)
            } else {
                Ok(GO_ON)
            }
        });
    }
    let position = position.entries().0;
    let (mut open, mut allowance): (Vec<&Rule>, u64) = (rules.rules.iter().collect(), FIRST_TURN);
    while !open.is_empty() {
        for order in [Order::Rising, Order::ByResidue, Order::Round, Order::Falling, Order::Scattered] {
            for rule in std::mem::take(&mut open) {
                let mut ran_out = false;
                let walk = meter.within(allowance, |meter| {
                    let mut bisection = Bisection {
                        rules,
                        rule,
                        position,
                        goal,
                        order,
                        meter,
                        visit: &mut |a, b, c| visit(a, b, c),
                        coin: allowance,
                    };
                    let walk = bisection.follow(0, &mut vec![Int::ZERO; rule.locals.len()]);
                    ran_out = meter.remaining() == 0;
                    walk
                });
                match walk {
                    Ok(STOP) => return Ok(STOP),
                    Ok(GO_ON) if order != Order::Round => continue,
                    Ok(GO_ON) => {}
                    Err(error) if error.is_inconclusive() && ran_out && meter.remaining() > 0 => {}
                    // Far along `b**e for e in 0..n` the numbers outgrow the limit. A real fault is met in order too.
                    Err(error) if error.kind() == crate::ErrorKind::Input && order != Order::Rising => {}
                    Err(error) => return Err(error),
                }
                open.push(rule);
            }
        }
        allowance = allowance.saturating_mul(4);
    }
    Ok(GO_ON)
}

struct Bisection<'h> {
    rules: &'h Rules,
    rule: &'h Rule,
    position: &'h [Int],
    goal: &'h dyn Goal,
    order: Order,
    meter: &'h Meter,
    visit: &'h mut VisitTurn<'h>,
    /// The state of a generator for the scattered order.
    coin: u64,
}

/// The range that a set is cut from, up to `limit`.
fn range_of(members: &Members, limit: Option<&Int>) -> Option<(Int, Int, Int)> {
    match members {
        Members::Range { low, high, step } => {
            Some((low.clone(), high.iter().chain(limit).min()?.clone(), step.clone()))
        }
        Members::Upto(set, bound) => range_of(set, Some(limit.map_or(bound, |limit| limit.min(bound)))),
        Members::Except(set, _) => range_of(set, limit),
        _ => None,
    }
}

/// `low`, and every `step` from there up to `high`.
fn stepped(low: Int, high: &Int, step: &Int) -> Option<Interval> {
    Interval::strided(Some(low.clone()), Some(high.clone()), low, step.clone())
}

/// The members that are a unit of a scale, lie about one from an end, or lie about a multiple of one from the other.
/// The last is tried first.
fn round_members(domain: &Interval, goal: &dyn Goal, meter: &Meter) -> Result<Vec<Interval>> {
    let (Some(low), Some(high)) = (&domain.low, &domain.high) else { return Ok(Vec::new()) };
    let (mut near, mut units) = (Vec::new(), Vec::new());
    for scale in goal.scales().iter().chain([&Members::Powers(Int::small(2))]) {
        let _ = scale.each(Some(&high.clone().max(high - low)), meter, &mut |unit| {
            meter.tick(100 * unit.heap_bytes())?;
            let rest = high.mod_floor(&unit);
            let gaps = [&unit - 1, unit.clone(), &rest - 1, rest.clone(), &rest + 1, rest + 2];
            near.extend(gaps.into_iter().flat_map(|gap| [low + &gap, high - gap]));
            units.push(unit);
            meter.lease(near.len() as u64 * (size_of::<Interval>() as u64 + high.heap_bytes())).map(|_| GO_ON)
        })?;
    }
    Ok(near.into_iter().chain(units).filter(|member| domain.contains(member)).map(Interval::point).collect())
}

impl Bisection<'_> {
    /// Goes on from the clause at `index`, with the earlier ones' locals set.
    fn follow(&mut self, index: usize, locals: &mut [Int]) -> Result<Flow> {
        let (mover, rule, position) = (Mover::new(self.rules, self.meter), self.rule, self.position);
        let scope = Scope::new(position, &[], self.meter).with_locals(locals);
        let Some(clause) = rule.clauses.get(index) else {
            let mut parts = Parts::default();
            mover.parts(rule, &scope, &mut parts)?;
            let is_met = mover.all_legal(&parts)? && self.goal.is_met(&parts, self.meter)?;
            return if is_met { (self.visit)(rule, &scope, &parts) } else { Ok(GO_ON) };
        };
        let limit = matches!(clause, Clause::Take(..)).then(|| &position[0]);
        if let Clause::For(local, set) | Clause::Take(local, set) = clause
            && let Ok(members) = scope.members(set)
            && let Some((low, high, step)) = range_of(&members, limit)
            && &high - &low > &step * FEW
        {
            let low = if limit.is_some() && low < 1 { &step - (-low).mod_floor(&step) } else { low };
            return self.bisect(index, *local, &members, stepped(low, &high, &step), locals);
        }
        let mut inner = locals.to_vec();
        mover.turns(rule, &rule.clauses[index..=index], &scope, &mut |scope| {
            if let Some(local) = clause.local() {
                inner[local] = scope.value(&Var::Local(local).into())?;
            }
            self.follow(index + 1, &mut inner)
        })
    }

    fn bisect(
        &mut self,
        index: usize,
        local: usize,
        members: &Members,
        domain: Option<Interval>,
        locals: &mut [Int],
    ) -> Result<Flow> {
        let mut pending = match domain {
            Some(domain) if self.order == Order::Round => round_members(&domain, self.goal, self.meter)?,
            _ => Vec::from_iter(domain),
        };
        while let Some(domain) = pending.pop() {
            let (Some(low), Some(high), stride) = (&domain.low, &domain.high, &domain.stride) else {
                continue;
            };
            if low == high {
                locals[local] = low.clone();
                if members.contains(low, self.meter)? && self.follow(index + 1, locals)?.is_break() {
                    return Ok(STOP);
                }
                continue;
            }
            let (modulus, is_short) = (Cell::new(None), high - low <= stride * FEW);
            if !is_short && !self.may_be_met(index, local, &domain, locals, &modulus)? {
                continue;
            }
            let wanted = modulus.get().filter(|_| self.order == Order::ByResidue);
            let mut parts: Vec<Interval> = if let Some(classes) = wanted.or(is_short.then_some(FEW + 1)) {
                let class = |class| stepped(low + stride * class, high, &(stride * classes));
                (0..classes).filter_map(class).collect()
            } else {
                let middle = low + (high - low).div_floor(&(stride * 2)) * stride;
                let halves = [stepped(low.clone(), &middle, stride), stepped(&middle + stride, high, stride)];
                halves.into_iter().flatten().collect()
            };
            self.coin = self.coin.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            if self.order != Order::Falling && (self.order != Order::Scattered || self.coin >> 63 == 0) {
                parts.reverse();
            }
            self.meter.tick(150 * parts.len() as u64)?;
            pending.extend(parts);
        }
        Ok(GO_ON)
    }

    /// Runs the rest of the rule on intervals, with `domain` for the loop at `index`.
    fn may_be_met(
        &self,
        index: usize,
        local: usize,
        domain: &Interval,
        locals: &[Int],
        modulus: &Cell<Option<i64>>,
    ) -> Result<bool> {
        let mut ranges: Vec<Interval> = locals.iter().cloned().map(Interval::point).collect();
        ranges[local] = domain.clone();
        let here: Vec<Interval> = self.position.iter().cloned().map(Interval::point).collect();
        let range = |expr: &Expr, position: &[Interval], locals: &[Interval]| {
            self.meter.tick(60 * expr.size() as u64)?;
            Result::Ok(Interval::over(expr, position, locals, self.meter))
        };
        for clause in &self.rule.clauses[index + 1..] {
            let range = |expr: &Expr| range(expr, &here, &ranges);
            let (local, values) = match clause {
                Clause::If(condition) if range(condition)?.holds() == Some(false) => return Ok(false),
                Clause::If(_) => continue,
                Clause::Let(local, value) => (local, Some(range(value)?)),
                Clause::For(local, set) | Clause::Take(local, set) => match set {
                    Set::Range { low, high: Some(high), .. } => {
                        (local, Interval::strided(range(low)?.low, range(high)?.high, Int::ZERO, Int::ONE))
                    }
                    _ => (local, Some(Interval::all())),
                },
            };
            let Some(values) = values else { return Ok(false) };
            ranges[*local] = values;
        }
        if self.rule.parts.iter().any(|part| !part.clauses.is_empty()) {
            return Ok(true);
        }
        let mut parts = Vec::new();
        for part in &self.rule.parts {
            let copies = part.copies.as_ref().map(|copies| range(copies, &here, &ranges)).transpose()?;
            let copies = copies.unwrap_or(Interval::point(Int::ONE));
            let numbers = part.position.iter().map(|number| Ok(range(number, &here, &ranges)?.natural()));
            let numbers: Option<Vec<Interval>> = numbers.collect::<Result<_>>()?;
            let fails = |numbers: &Vec<Interval>| {
                let mut truths = self.rules.requires.iter().flat_map(|require| range(require, numbers, &[]));
                truths.any(|truth| truth.holds() == Some(false))
            };
            match numbers.filter(|numbers| !fails(numbers)) {
                Some(numbers) => parts.push((numbers, copies)),
                None if copies.at_least(1) => return Ok(false),
                None => {}
            }
        }
        self.goal.may_be_met(&parts, modulus, self.meter)
    }
}
