//! A family as independent groups of variables.

use std::collections::BTreeSet;

use crate::proof::Chain;
use crate::proof::ties::{joined, read_by, tied_by};
use grundy_core::analysis::Linear;
use grundy_core::lang::PartRule;
use grundy_core::{Clause, Expr, Int, Node, Rule, Set, Var};

/// Up to so many copies of a part are taken one by one.
const MAX_LISTED_COPIES: usize = 64;

type Locals = BTreeSet<usize>;

/// Some of a family's clauses, with the parts and the weight that depend on them.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) rule: Rule,
    pub(super) weight: Expr,
}

/// The heaps from `low` to `high`, each weighing `slope * heap + offset`.
pub(super) struct Run {
    pub(super) low: Int,
    pub(super) high: Int,
    pub(super) step: Int,
    pub(super) slope: Int,
    pub(super) offset: Int,
}

fn locals_among(vars: Vec<Var>) -> Locals {
    vars.into_iter().filter_map(|var| if let Var::Local(local) = var { Some(local) } else { None }).collect()
}

fn of_clause(clause: &Clause) -> Locals {
    locals_among(tied_by(clause))
}

fn of_expr(expr: &Expr) -> Locals {
    locals_among(read_by(expr))
}

fn of_part(part: &PartRule) -> Locals {
    let numbers = part.position.iter().chain(&part.copies).flat_map(of_expr);
    part.clauses.iter().flat_map(of_clause).chain(numbers).collect()
}

/// The slope and the offset of an expression that is linear in `variable`, and can raise no error.
fn line(expr: &Expr, variable: &Expr) -> Option<[Int; 2]> {
    use grundy_core::Binary::{Add, Mul, Sub};
    let is_other =
        |node: &Node| !matches!(node, Node::Const(_) | Node::Var(_) | Node::Binary(Add | Sub | Mul, ..));
    let (slope, rest) = (!expr.any(&is_other)).then(|| Linear::of(expr).without(variable))?;
    Some([slope, rest.as_const()?.clone()])
}

impl Group {
    /// The terms of the weight, as they are written, so that each raises the errors that it would.
    fn terms(&self) -> Vec<Expr> {
        fn terms(expr: &Expr) -> Vec<Expr> {
            use grundy_core::Binary::{Add, Mul, Sub};
            match expr.node() {
                Node::Binary(Add, a, b) => [terms(a), terms(b)].concat(),
                Node::Binary(Sub, a, b) => {
                    terms(a).into_iter().chain(terms(b).into_iter().map(|term| term * -1)).collect()
                }
                Node::Binary(Mul, by, a) | Node::Binary(Mul, a, by) if by.as_const().is_some() => {
                    terms(a).into_iter().map(|term| term * by).collect()
                }
                _ => vec![expr.clone()],
            }
        }
        terms(&self.weight)
    }

    /// The part of it that reads only `locals`. What reads none goes with it if it `is_first`.
    fn within(&self, locals: &Locals, is_first: bool) -> Group {
        let is_own = |read: Locals| if read.is_empty() { is_first } else { !read.is_disjoint(locals) };
        let clauses = self.rule.clauses.iter().filter(|clause| is_own(of_clause(clause))).cloned().collect();
        let parts = self.rule.parts.iter().filter(|part| is_own(of_part(part))).cloned().collect();
        let weight =
            self.terms().into_iter().filter(|term| is_own(of_expr(term))).reduce(|sum, term| sum + term);
        Group {
            rule: Rule { clauses, parts, ..self.rule.clone() },
            weight: weight.unwrap_or_else(|| Expr::int(0)),
        }
    }

    /// Groups whose members are chosen independently. There is at least one.
    pub(super) fn split(&self) -> Vec<Group> {
        let ties = self.rule.clauses.iter().map(of_clause).chain(self.rule.parts.iter().map(of_part));
        let groups = joined(ties.chain(self.terms().iter().map(of_expr)));
        if groups.len() < 2 {
            return vec![self.clone()];
        }
        groups.iter().enumerate().map(|(index, locals)| self.within(locals, index == 0)).collect()
    }

    /// The variables of its loops.
    pub(super) fn variables(&self) -> Vec<usize> {
        self.rule.clauses.iter().filter(|clause| clause.set().is_some()).filter_map(Clause::local).collect()
    }

    /// The parts and the weight of one variable over `range`, if all variables have the same and nothing is left over.
    pub(super) fn of_each(&self, range: Set) -> Option<Group> {
        let variables = self.variables();
        let is_single = |read: Locals| read.len() == 1 && read.iter().all(|local| variables.contains(local));
        let weighs = self.terms().iter().all(|term| term.is(0) || is_single(of_expr(term)));
        (weighs && self.rule.parts.iter().all(|part| is_single(of_part(part)))).then_some(())?;
        let renamed = |&local: &usize| {
            let Group { rule, weight } = self.within(&Locals::from([local]), false);
            let expr = |expr: &Expr| expr.replace(Var::Local(local), &Var::Local(variables[0]).into());
            let rule = Rule { clauses: Vec::new(), ..rule }.map(&expr, &Set::clone);
            Group {
                rule: Rule { clauses: vec![Clause::For(variables[0], range.clone())], ..rule },
                weight: expr(&weight),
            }
        };
        let form = |group: &Group| {
            let parts = Vec::from_iter(
                group
                    .rule
                    .parts
                    .iter()
                    .map(|part| (part.position.clone(), part.copies.clone(), part.clauses.clone())),
            );
            (parts, Linear::of(&group.weight))
        };
        let first = renamed(variables.first()?);
        variables.iter().all(|local| form(&renamed(local)) == form(&first)).then_some(first)
    }

    /// The order of the variables, if each plainly starts or ends at the one before. Automata tell other spellings,
    /// but they grow with a power of the number of variables.
    pub(super) fn plain_chain(&self) -> Option<Chain> {
        let mut loops = Vec::new();
        for clause in &self.rule.clauses {
            let Clause::For(local, Set::Range { low, high: Some(high), step }) = clause else { return None };
            loops.push(step.is(1).then_some((Expr::from(Var::Local(*local)), [low, high]))?);
        }
        let (first, last) = (loops.first()?.1, loops.last()?.1);
        // `near` is the end of each range that follows the variable before.
        [(0, 0), (0, 1), (1, 0), (1, -1)].into_iter().find_map(|(near, gap): (usize, i64)| {
            let (start, end) = (first[near].as_const()?, last[1 - near].as_const()?);
            for (pair, later) in loops.windows(2).zip((1..loops.len() as i64).rev()) {
                (*Linear::of(&(pair[1].1[near] - &pair[0].0)).as_const()? == gap).then_some(())?;
                let slack = pair[0].1[1 - near].as_const()? - end + gap * later;
                (slack.is_zero() || slack.is_negative() == (near == 1)).then_some(())?;
            }
            let [low, high] = if near == 0 { [start, end] } else { [end, start] }.map(Int::clone);
            Some(Chain { low, high, is_strict: gap != 0, is_shuffled: false })
        })
    }

    /// The sums of `times` of its members, as one family.
    pub(super) fn repeated(&self, times: usize) -> Group {
        let (mut all, spare) = (self.clone(), self.rule.locals.len());
        for copy in 1..times {
            let moved = |var| {
                if let Var::Local(local) = var { Some(Var::Local(local + copy * spare).into()) } else { None }
            };
            let expr = |expr: &Expr| expr.substitute(&moved);
            let mut rule = self.rule.map(&expr, &|set| set.map(&mut |bound| expr(bound)));
            for clause in
                rule.clauses.iter_mut().chain(rule.parts.iter_mut().flat_map(|part| &mut part.clauses))
            {
                if let Clause::For(local, _) | Clause::Let(local, _) = clause {
                    *local += copy * spare;
                }
            }
            all.rule.clauses.extend(rule.clauses);
            all.rule.parts.extend(rule.parts);
            all.weight = all.weight + expr(&self.weight);
        }
        all.rule.locals = self.rule.locals.iter().cycle().take(times * spare).cloned().collect();
        all
    }

    /// The heaps, if each member is one heap of a range, and its weight is linear.
    pub(super) fn run(&self) -> Option<Run> {
        let ([Clause::For(local, Set::Range { low, high: Some(high), step })], [part]) =
            (&self.rule.clauses[..], &self.rule.parts[..])
        else {
            return None;
        };
        let heap = Expr::from(Var::Local(*local));
        (part.is_plain() && part.position == [heap.clone()]).then_some(())?;
        let [slope, offset] = line(&self.weight, &heap)?;
        let (low, step) = (low.as_const()?, step.as_const().filter(|step| step.is_positive())?.clone());
        // A negative heap is not legal.
        let low = if low.is_negative() { low.mod_floor(&step) } else { low.clone() };
        Some(Run { low, high: high.as_const()?.clone(), step, slope, offset })
    }

    /// If the parts are heaps that rise evenly with the one variable, or stay: its turns, numbered from 0, and the
    /// first heap and the step of each part.
    pub(super) fn rising(&self) -> Option<(Run, Vec<[Int; 2]>)> {
        let [Clause::For(local, Set::Range { low, high: Some(high), step })] = &self.rule.clauses[..] else {
            return None;
        };
        let (low, step) = (low.as_const()?, step.as_const().filter(|step| step.is_positive())?);
        let by_turn = |expr: &Expr| {
            line(expr, &Var::Local(*local).into())
                .map(|[slope, offset]| [offset + &slope * low, slope * step])
        };
        let mut parts = Vec::new();
        for part in &self.rule.parts {
            let copies = part.copies.as_ref().map_or(Some(1), |copies| copies.as_const()?.to_usize());
            let copies = copies
                .filter(|copies| (1..=MAX_LISTED_COPIES).contains(copies) && part.clauses.is_empty())?;
            let rises =
                |[first, step]: &[Int; 2]| step.is_positive() || step.is_zero() && !first.is_negative();
            parts.extend(vec![by_turn(&part.position[0]).filter(rises)?; copies]);
        }
        // A turn with a negative heap is no member.
        let early = parts.iter().filter(|[first, _]| first.is_negative());
        let skipped = early.map(|[first, step]| (-first).div_ceil(step)).max().unwrap_or_default();
        let later = |[first, step]: [Int; 2]| [first + &step * &skipped, step];
        let ([offset, slope], high) =
            (later(by_turn(&self.weight)?), (high.as_const()? - low).div_floor(step) - &skipped);
        Some((
            Run { low: Int::ZERO, high, step: Int::ONE, slope, offset },
            parts.into_iter().map(later).collect(),
        ))
    }

    pub(super) fn is_numeric(&self) -> bool {
        let mut is_numeric = self.weight.is_numeric();
        self.rule.for_each_expr(&mut |expr| is_numeric &= expr.is_numeric());
        is_numeric
    }
}

impl Run {
    pub(super) fn len(&self) -> Int {
        ((&self.high - &self.low).div_floor(&self.step) + 1).max(Int::ZERO)
    }

    pub(super) fn heap(&self, index: &Int) -> Int {
        &self.low + index * &self.step
    }

    #[inline]
    pub(super) fn weight(&self, heap: &Int) -> Int {
        &self.slope * heap + &self.offset
    }
}
