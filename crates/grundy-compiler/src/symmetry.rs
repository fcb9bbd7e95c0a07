//! Symmetries of rules: loops whose second half repeats the first, and numbers that can change places.
//!
//! A symmetry is a substitution that leaves a canonical form as it was. Rules with the same canonical form have the
//! same options and fail at the same positions, since only expressions that cannot fail are rearranged.

use crate::quotients::by_quotients;
use grundy_core::analysis::{Facts, normal};
use grundy_core::lang::{Function, PartRule, Rule};
use grundy_core::{Binary, Clause, Expr, Int, MILLISECOND, Meter, Node, Rules, Set, Unary, Var};

/// The search for symmetries takes at most this much work.
const ANALYSIS_WORK: u64 = 4 * MILLISECOND;

/// A loop over parts is written out if that gives at most so many.
const MAX_PARTS: usize = 32;

/// No name is replaced in a rule that would then have more nodes: a chain of names multiplies them.
const MAX_NODES: usize = 2000;

/// Canonical forms number their names from here, beyond those of any rule.
const FIRST_NAME: usize = 1 << 20;

/// Rules with the same values as some others, and less to do.
pub struct Reduced {
    rules: Rules,
    /// The same with loops split by their quotients, whose turns are harder to count.
    pub(crate) split: Rules,
    /// Pairs of numbers, the earlier first, whose exchange leaves every value as it was.
    pub(crate) swaps: Vec<(usize, usize)>,
}

impl Reduced {
    fn plain(rules: &Rules) -> Reduced {
        Reduced { rules: rules.clone(), split: rules.clone(), swaps: Vec::new() }
    }

    pub fn new(rules: &Rules, meter: &Meter) -> Reduced {
        let aside = meter.aside(ANALYSIS_WORK);
        let (forms, mut reduced) = (Forms { facts: Facts::new(&aside) }, Reduced::plain(rules));
        reduced.rules.rules.iter_mut().for_each(|rule| forms.unroll(rule));
        let pairs = (0..rules.arity()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let own = (rules.arity() > 1).then(|| forms.of_rules(&reduced.rules, (0, 0))).flatten();
        let is_symmetry =
            |&pair: &(usize, usize)| own.is_some() && forms.of_rules(&reduced.rules, pair) == own;
        let swaps = pairs.take_while(|_| forms.facts.afford(1)).filter(is_symmetry).collect();
        reduced.rules.rules.iter_mut().for_each(|rule| forms.halve(rule));
        reduced.split.rules =
            reduced.rules.rules.iter().flat_map(|rule| by_quotients(rule, &forms.facts)).collect();
        // A meter that runs out here says so again at the first cell.
        let _ = meter.tick(aside.spent());
        if forms.facts.assumptions().is_empty() {
            Reduced { swaps, ..reduced }
        } else {
            Reduced::plain(rules)
        }
    }

    /// How many pairs of numbers can change places.
    pub fn swaps(&self) -> usize {
        self.swaps.len()
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}

/// A rule's clauses, and its parts in no order.
type Form = (Vec<Clause>, Vec<(Vec<Expr>, Vec<Clause>, Option<Expr>)>);

fn name(local: usize) -> Expr {
    Expr::from(Var::Local(local))
}

fn substituted(rule: &Rule, replacement: &dyn Fn(Var) -> Option<Expr>) -> Rule {
    let change = |expr: &Expr| expr.substitute(replacement);
    rule.map(&change, &|set| set.map(&mut |expr| change(expr)))
}

/// `None` if that would make the rule too large.
fn replaced(rule: &Rule, local: usize, with: &Expr) -> Option<Rule> {
    let rule = (nodes(rule) <= MAX_NODES)
        .then(|| substituted(rule, &|var| (var == Var::Local(local)).then(|| with.clone())))?;
    (nodes(&rule) <= MAX_NODES).then_some(rule)
}

fn nodes(rule: &Rule) -> usize {
    let nodes = std::cell::Cell::new(0usize);
    let count = |expr: &Expr| {
        nodes.set(nodes.get().saturating_add(expr.size()));
        expr.clone()
    };
    rule.map(&count, &|set| set.map(&mut |expr| count(expr)));
    nodes.get()
}

struct Forms {
    facts: Facts,
}

impl Forms {
    fn is_total(&self, expr: &Expr) -> bool {
        expr.is_numeric() && self.facts.is_total(expr)
    }

    /// The ends of a loop in steps of 1.
    fn ends<'c>(&self, clause: &'c Clause) -> Option<(usize, &'c Expr, &'c Expr)> {
        let Clause::For(local, Set::Range { low, high: Some(high), step }) = clause else { return None };
        (*step.as_const()? == 1).then_some((*local, low, high))
    }

    /// What a short loop takes, in order, if that cannot fail.
    fn turns(&self, clause: &Clause) -> Option<Vec<Expr>> {
        let turns: Vec<Expr> = match clause {
            Clause::For(_, Set::Sorted(members)) => {
                members.iter().take(MAX_PARTS + 1).cloned().map(Expr::int).collect()
            }
            Clause::For(_, Set::Of(list)) => match list.node() {
                Node::Call(Function::List, items) if items.iter().all(|item| self.is_total(item)) => {
                    items.clone()
                }
                _ => return None,
            },
            _ => {
                let (_, low, high) = self.ends(clause)?;
                let [low, high] = [low, high].map(|end| end.as_const().and_then(Int::to_i64));
                (low?..=high?).take(MAX_PARTS + 1).map(Expr::int).collect()
            }
        };
        (1..=MAX_PARTS).contains(&turns.len()).then_some(turns)
    }

    /// Writes out the short loops of a rule's parts.
    fn unroll(&self, rule: &mut Rule) {
        let mut place = 0;
        while let Some(part) = rule.parts.get(place) {
            let unrolled = part.clauses.first().and_then(|clause| {
                let (local, turns) = clause.local().zip(self.turns(clause))?;
                let inner = PartRule { clauses: part.clauses[1..].to_vec(), ..part.clone() };
                let inner = Rule { clauses: Vec::new(), parts: vec![inner], ..rule.clone() };
                (rule.parts.len() + turns.len() <= MAX_PARTS + 1 && self.facts.afford(nodes(&inner)))
                    .then_some(())?;
                turns
                    .iter()
                    .map(|turn| replaced(&inner, local, turn)?.parts.pop())
                    .collect::<Option<Vec<_>>>()
            });
            match unrolled {
                Some(parts) => drop(rule.parts.splice(place..=place, parts)),
                None => place += 1,
            }
        }
    }

    /// Ends each loop at its middle, if its turns give the same options from the other end.
    fn halve(&self, rule: &mut Rule) {
        let whole = rule.clone();
        for place in (0..rule.clauses.len()).rev() {
            // An inner loop that is halved is no longer its own mirror, so the loops as they were are compared.
            let Some((local, low, high)) = self.ends(&whole.clauses[place]) else { continue };
            let inner = Rule { clauses: whole.clauses[place + 1..].to_vec(), ..whole.clone() };
            let (sum, own) = (low.clone() + high.clone(), self.of_rule(&inner));
            let mirror = || self.of_rule(&replaced(&inner, local, &(sum.clone() - name(local)))?);
            if own.is_some() && own == mirror() {
                rule.clauses[place] = Clause::For(local, Set::range(low.clone(), sum.binary(Binary::Div, 2)));
            }
        }
    }

    fn of_expr(&self, expr: &Expr) -> Expr {
        let expr = expr.map_children(&mut |child| self.of_expr(child));
        if !self.is_total(&expr) {
            return expr;
        }
        let unsigned = |number: Expr| Ord::min(normal(&number), normal(&number.clone().unary(Unary::Neg)));
        let natural = |number: Expr| normal(&number).binary(Binary::Ge, 0);
        match expr.node().clone() {
            Node::Binary(op @ (Binary::Eq | Binary::Ne), a, b) => unsigned(a - b).binary(op, 0),
            Node::Binary(Binary::Ge, a, b) | Node::Binary(Binary::Le, b, a) => natural(a - b),
            Node::Binary(Binary::Gt, a, b) | Node::Binary(Binary::Lt, b, a) => natural(a - b - 1),
            Node::Unary(Unary::Abs, a) => unsigned(a).unary(Unary::Abs),
            Node::Binary(op, ..) if is_commutative(op) => {
                let mut operands = expr.operands(op);
                operands.sort();
                normal(Expr::join(op, &operands).as_ref().unwrap_or(&expr))
            }
            Node::If(truth, a, b) if truth.as_const().is_some() => {
                if truth == Expr::int(0) {
                    b
                } else {
                    a
                }
            }
            _ => normal(&expr),
        }
    }

    /// Conditions that must all hold.
    fn of_conditions(&self, conditions: &[Expr]) -> Vec<Expr> {
        let mut all: Vec<_> =
            conditions.iter().flat_map(|one| one.operands(Binary::And)).map(|x| self.of_expr(&x)).collect();
        if all.iter().all(|condition| self.is_total(condition)) {
            all.sort();
        }
        all
    }

    /// `None` if the rule is too large, or the analysis has run out of work.
    fn of_rule(&self, rule: &Rule) -> Option<Form> {
        let mut rule = rule.clone();
        for place in (0..rule.clauses.len()).rev() {
            if let Clause::Let(local, value) = rule.clauses[place].clone()
                && self.is_total(&value)
            {
                rule.clauses.remove(place);
                rule = replaced(&rule, local, &value).filter(|rule| self.facts.afford(nodes(rule)))?;
            }
        }
        Some(nodes(&rule)).filter(|&nodes| nodes <= MAX_NODES && self.facts.afford(nodes))?;
        let rule = rule.map(&|expr| self.of_expr(expr), &|set| set.map(&mut |expr| self.of_expr(expr)));
        let mut clauses = Vec::new();
        for run in rule.clauses.chunk_by(|a, b| matches!((a, b), (Clause::If(_), Clause::If(_)))) {
            let guard = |clause: &Clause| {
                if let Clause::If(condition) = clause { Some(condition.clone()) } else { None }
            };
            match run.iter().map(guard).collect::<Option<Vec<_>>>() {
                Some(conditions) => {
                    clauses.extend(self.of_conditions(&conditions).into_iter().map(Clause::If))
                }
                None => clauses.extend_from_slice(run),
            }
        }
        let mut parts: Vec<_> =
            rule.parts.into_iter().map(|part| (part.position, part.clauses, part.copies)).collect();
        parts.sort();
        self.facts.afford(1).then_some((clauses, parts))
    }

    /// The form of a rule whose leading independent loops are sorted, and whose locals are then numbered in order.
    fn of_renamed(&self, rule: &Rule) -> Option<Form> {
        let is_free = |clause: &&Clause| {
            let is_fixed = |end: &Expr| (0..rule.locals.len()).all(|local| !end.mentions(Var::Local(local)));
            self.ends(clause).is_some_and(|(_, low, high)| {
                [low, high].iter().all(|end| is_fixed(end) && self.is_total(end))
            })
        };
        let free = rule.clauses.iter().take_while(is_free).count();
        let mut sorted = rule.clone();
        sorted.clauses[..free]
            .sort_by_key(|clause| clause.set().map(|set| set.map(&mut |end| self.of_expr(end))));
        let locals: Vec<usize> = sorted.clauses.iter().filter_map(Clause::local).collect();
        let renamed =
            |local: usize| locals.iter().position(|&other| other == local).map(|place| FIRST_NAME + place);
        let mut sorted = substituted(&sorted, &|var| {
            if let Var::Local(local) = var { renamed(local).map(name) } else { None }
        });
        for clause in &mut sorted.clauses {
            match clause {
                Clause::For(local, _) | Clause::Let(local, _) => *local = renamed(*local)?,
                // It reads the first number without naming it.
                Clause::Take(..) => return None,
                Clause::If(_) => {}
            }
        }
        self.of_rule(&sorted)
    }

    /// The form of the game in which two numbers have changed places.
    fn of_rules(&self, rules: &Rules, (first, second): (usize, usize)) -> Option<(Vec<Expr>, Vec<Form>)> {
        let swap = |var| match var {
            Var::Position(place) if place == first => Some(Expr::position(second)),
            Var::Position(place) if place == second => Some(Expr::position(first)),
            _ => None,
        };
        let form = |rule: &Rule| {
            let mut rule = substituted(rule, &swap);
            rule.parts.iter_mut().for_each(|part| part.position.swap(first, second));
            self.of_renamed(&rule)
        };
        let mut forms = rules.rules.iter().map(form).collect::<Option<Vec<_>>>()?;
        forms.sort();
        let requires: Vec<_> = rules.requires.iter().map(|require| require.substitute(&swap)).collect();
        Some((self.of_conditions(&requires), forms))
    }
}

fn is_commutative(op: Binary) -> bool {
    use Binary::{And, BitAnd, BitOr, Gcd, Lcm, Max, Min, Mul, Or, Xor};
    matches!(op, And | Or | BitAnd | BitOr | Xor | Mul | Min | Max | Gcd | Lcm)
}
