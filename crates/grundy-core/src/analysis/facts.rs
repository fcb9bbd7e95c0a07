//! Proving inequalities for all values of the variables, and that an expression never fails.
//!
//! Every method may fail to see what is true, and none claims what is false.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Linear;
use super::linear::positive;
use crate::{Binary, Expr, Int, List, MILLISECOND, Meter, Node, Set, Unary, Var};

/// The work of one analysis of a game. An ordinary game takes a thousandth of it, and a code of 10,000 digits a tenth.
const ANALYSIS: u64 = 1000 * MILLISECOND;
/// The work of visiting one node of an expression: a normal form is built and dropped for each.
const PER_NODE: u64 = 100;
/// The most facts that are kept. Each has a bit in a word, beside the assumptions.
const MAX_FACTS: usize = 48;
/// The most bounds that one argument tries, since they branch.
const MAX_STEPS: u32 = 400;
/// `x not in {…}` becomes one inequality for each member, up to this many.
const MAX_EXCLUDED: usize = 64;

/// What is known about the variables, besides that a position's numbers are not negative.
#[derive(Clone)]
pub struct Facts {
    /// Each is at least 0.
    known: Vec<Linear>,
    /// The same, for what had to be assumed of symbolic parameters. Clones share it.
    assumed: Rc<RefCell<Vec<Linear>>>,
    /// Clones share it too. Once it has stopped, nothing more is seen to be true.
    meter: Rc<Meter>,
}

/// Whether it is a comparison, a test for a member, `and`, `or` or `not`, whose values are 0 and 1.
pub fn is_condition(node: &Node) -> bool {
    match node {
        Node::Binary(op, ..) => op.is_comparison() || matches!(op, Binary::And | Binary::Or),
        _ => matches!(node, Node::Unary(Unary::Not, _) | Node::In(..)),
    }
}

/// The conditions that all hold exactly when `condition` does (or, if not `holds`, fails), in their order.
pub fn conjuncts(condition: &Expr, holds: bool) -> Vec<Expr> {
    match (condition.node(), holds) {
        (Node::Binary(Binary::And, a, b), true) | (Node::Binary(Binary::Or, a, b), false) => {
            [conjuncts(a, holds), conjuncts(b, holds)].concat()
        }
        (Node::Unary(Unary::Not, a), _) => conjuncts(a, !holds),
        (Node::In(member, set), true) => membership(member, set),
        (Node::In(member, set), false) => match &**set {
            Set::Sorted(members) if members.len() <= MAX_EXCLUDED => {
                members.iter().map(|x| member.clone().binary(Binary::Ne, Expr::int(x))).collect()
            }
            Set::Items(items) if items.len() <= MAX_EXCLUDED => {
                items.iter().map(|x| member.clone().binary(Binary::Ne, x)).collect()
            }
            _ => vec![condition.clone().unary(Unary::Not)],
        },
        (Node::Binary(op, a, b), _) if let Some(opposite) = op.opposite() => {
            vec![a.clone().binary(if holds { *op } else { opposite }, b)]
        }
        _ => vec![condition.clone().binary(if holds { Binary::Ne } else { Binary::Eq }, 0)],
    }
}

fn membership(member: &Expr, set: &Set) -> Vec<Expr> {
    let test = |set: &Set| Expr::from(Node::In(member.clone(), Box::new(set.clone())));
    let compare = |op, bound: &Expr| member.clone().binary(op, bound);
    match set {
        Set::Range { low, high, step } => {
            let stepped = (!step.is(1)).then(|| ((member - low) % step).binary(Binary::Eq, 0));
            let high = high.as_ref().map(|high| compare(Binary::Le, high));
            [compare(Binary::Ge, low)].into_iter().chain(high).chain(stepped).collect()
        }
        Set::Upto(set, bound) => [membership(member, set), vec![compare(Binary::Le, bound)]].concat(),
        Set::Except(set, excluded) => [membership(member, set), conjuncts(&test(excluded), false)].concat(),
        _ => vec![test(set)],
    }
}

impl Facts {
    pub fn new(meter: &Meter) -> Facts {
        Facts { known: Vec::new(), assumed: Rc::default(), meter: Rc::new(meter.aside(ANALYSIS)) }
    }

    /// Charges for looking at `nodes` nodes, and says whether the analysis may go on.
    pub fn afford(&self, nodes: usize) -> bool {
        self.meter.tick(PER_NODE * nodes as u64).is_ok()
    }

    /// What had to be assumed of the parameters, as conditions.
    pub fn assumptions(&self) -> Vec<Expr> {
        self.assumed.borrow().iter().map(Linear::as_condition).collect()
    }

    /// These facts, and that `condition` holds.
    pub fn given(&self, condition: &Expr) -> Facts {
        let mut facts = self.clone();
        if self.afford(condition.size() + self.known.len()) {
            conjuncts(condition, true).iter().for_each(|conjunct| facts.learn(conjunct));
        }
        facts
    }

    pub fn given_all<'e>(&self, conditions: impl IntoIterator<Item = &'e Expr>) -> Facts {
        conditions.into_iter().fold(self.clone(), |facts, condition| facts.given(condition))
    }

    fn learn(&mut self, conjunct: &Expr) {
        let learnt = match conjunct.node() {
            _ if self.known.len() >= MAX_FACTS => Vec::new(),
            Node::Binary(Binary::Ne, a, b) => {
                let sides = [Linear::of(&(a - b)), Linear::of(&(b - a))].into_iter();
                sides.filter(|side| self.is_natural(side)).map(|side| side.plus(-1)).take(1).collect()
            }
            Node::In(member, set) => {
                let (low, high) = match &**set {
                    Set::Sorted(members) => (members.first().map(Expr::int), members.last().map(Expr::int)),
                    Set::Named(_) | Set::Powers(_) => (Some(Expr::int(1)), None),
                    Set::Divisors(x) => (Some(Expr::int(1)), Some(x.clone())),
                    Set::Digits(x) => (Some(Expr::int(0)), Some(x.clone().binary(Binary::Min, 9))),
                    _ => (None, None),
                };
                let sides = [low.map(|low| member - low), high.map(|high| high - member)];
                sides.iter().flatten().map(Linear::of).collect()
            }
            _ => Linear::of_comparison(conjunct).unwrap_or_default(),
        };
        for form in learnt {
            // A quotient is at least 0 exactly when its dividend is, which says more about the variables.
            self.known.extend(form.quotient().map(|quotient| quotient.0));
            self.known.push(form);
        }
    }

    /// Whether `condition` is sure to hold.
    pub fn imply(&self, condition: &Expr) -> bool {
        self.afford(condition.size())
            && conjuncts(condition, true).iter().all(|conjunct| match conjunct.node() {
                Node::Binary(Binary::Ne, a, b) => self.at_least(&(a - b), 1) || self.at_least(&(b - a), 1),
                _ => Linear::of_comparison(conjunct)
                    .is_some_and(|sides| sides.iter().all(|side| self.is_natural(side))),
            })
    }

    pub fn at_least(&self, expr: &Expr, bound: i64) -> bool {
        self.afford(expr.size()) && self.is_natural(&Linear::of(expr).plus(-bound))
    }

    /// Like [`Facts::at_least`], but assumes it if it is only about symbolic parameters.
    pub fn demand(&self, expr: &Expr, bound: i64) -> bool {
        let excess = Linear::of(expr).plus(-bound);
        if self.is_natural(&excess) {
            return true;
        }
        let is_open = excess.terms.keys().all(Expr::is_fixed)
            && expr.any(&|node| matches!(node, Node::Var(Var::Param(_))))
            && !excess.terms.is_empty()
            && !self.is_natural(&excess.times(-1).plus(-1));
        self.assumed.borrow_mut().extend(is_open.then_some(excess));
        is_open
    }

    /// Whether `form` is at least 0.
    pub fn is_natural(&self, form: &Linear) -> bool {
        let assumed = self.assumed.borrow();
        let facts = self.known.iter().chain(assumed.iter()).take(u64::BITS as usize).collect();
        Prover { facts, steps: Cell::new(MAX_STEPS), meter: &self.meter }.natural(form, 0)
    }

    /// Whether evaluating `expr` can fail only by running out of budget or digits. It may make assumptions.
    pub fn is_total(&self, expr: &Expr) -> bool {
        match expr.node() {
            _ if !self.afford(1) => false,
            Node::Const(_) | Node::Var(_) => true,
            // A constant with too many digits fails at every position.
            Node::Binary(_, a, b) if a.as_const().and(b.as_const()).is_some() => {
                crate::eval::fold(expr).as_const().is_some()
            }
            Node::Unary(_, a) | Node::Binary(_, a, _) if !self.is_total(a) => false,
            Node::Unary(Unary::Neg | Unary::Invert | Unary::Not | Unary::Abs | Unary::IsPrime, _) => true,
            Node::Unary(Unary::BigOmega, a) => self.demand(a, 1),
            Node::Unary(Unary::LeastPrime, a) => self.demand(a, 2),
            Node::Unary(_, a) => self.demand(a, 0),
            Node::Binary(Binary::And, a, b) => self.given(a).is_total(b),
            Node::Binary(Binary::Or, a, b) => self.given(&a.clone().unary(Unary::Not)).is_total(b),
            Node::Binary(_, _, b) if !self.is_total(b) => false,
            Node::Binary(Binary::Div | Binary::Mod, _, b) => {
                self.at_least(&b.clone().unary(Unary::Neg), 1) || self.demand(b, 1)
            }
            Node::Binary(Binary::Shl | Binary::Shr | Binary::Pow, _, b) => self.demand(b, 0),
            Node::Binary(Binary::Iroot, a, b) => self.demand(a, 0) && self.demand(b, 1),
            Node::Binary(Binary::Ilog, a, b) => self.demand(a, 1) && self.demand(b, 2),
            Node::Binary(..) => true,
            Node::If(condition, then, otherwise) => {
                self.is_total(condition)
                    && self.given(condition).is_total(then)
                    && self.given(&condition.clone().unary(Unary::Not)).is_total(otherwise)
            }
            Node::In(member, set) => self.is_total(member) && self.is_total_set(set),
            Node::Index(List::Items(items), index) => {
                items.iter().chain([index]).all(|item| self.is_total(item))
                    && self.at_least(index, 0)
                    && self.at_least(&(Expr::int(items.len()) - index), 1)
            }
            _ => false,
        }
    }

    pub fn is_total_set(&self, set: &Set) -> bool {
        match set {
            Set::Upto(set, bound) => self.is_total_set(set) && self.is_total(bound),
            Set::Except(set, excluded) => self.is_total_set(set) && self.is_total_set(excluded),
            _ if !set.all(&|expr| self.is_total(expr)) => false,
            Set::Range { step: x, .. } | Set::Powers(x) | Set::Divisors(x) => self.demand(x, 1),
            Set::Digits(x) => self.demand(x, 0),
            Set::Param(_) | Set::Of(_) => false,
            Set::Items(_) | Set::Sorted(_) | Set::Named(_) => true,
        }
    }
}

/// Replaces the atoms of a form one by one with bounds on them, until a constant is left.
struct Prover<'f> {
    facts: Vec<&'f Linear>,
    steps: Cell<u32>,
    meter: &'f Meter,
}

impl Prover<'_> {
    /// `used` has a bit for each fact that the argument so far has spent.
    fn natural(&self, form: &Linear, used: u64) -> bool {
        // Inner loops' variables go first, since their bounds are in terms of the others.
        let rank = |atom: &&Expr| {
            let mut latest = None;
            atom.walk(&mut |inner| match inner.node() {
                Node::Var(Var::Local(local)) => latest = latest.max(Some((2, *local))),
                Node::Var(Var::Position(index)) => latest = latest.max(Some((1, *index))),
                _ => {}
            });
            (latest, atom.size())
        };
        let Some(atom) = form.terms.keys().max_by_key(rank) else { return !form.constant.is_negative() };
        let work = PER_NODE * form.terms.keys().map(Expr::size).sum::<usize>() as u64;
        if self.steps.replace(self.steps.get().saturating_sub(1)) == 0 || self.meter.tick(work).is_err() {
            return false;
        }
        let (coefficient, rest) = form.without(atom);
        let needs_floor = coefficient.is_positive();
        // With `scale * atom` bounded by `bound`. An integer is at least 0 as soon as it is above -1.
        let suffices = |scale: &Int, bound: &Linear, used| {
            self.natural(&rest.times(scale).add(&bound.times(&coefficient)).plus(scale - 1), used)
        };
        let by_fact = |(index, fact): (usize, &&Linear)| {
            let bound = || fact.without(atom).1.times(if needs_floor { -1 } else { 1 });
            let is_of_use = |scale: &&Int| used >> index & 1 == 0 && scale.is_positive() == needs_floor;
            let scale = fact.terms.get(atom).filter(is_of_use);
            scale.is_some_and(|scale| suffices(&scale.abs(), &bound(), used | 1 << index))
        };
        let plainly = |bound: &Expr| suffices(&Int::ONE, &Linear::of(bound), used);
        self.facts.iter().enumerate().any(by_fact)
            || match atom.node() {
                Node::Binary(Binary::Div, x, by) if let Some(by) = positive(by) => {
                    let slack = if needs_floor { Int::ONE - by } else { Int::ZERO };
                    suffices(by, &Linear::of(x).plus(slack), used)
                }
                Node::Binary(op @ (Binary::Min | Binary::Max), a, b)
                    if (*op == Binary::Max) == needs_floor =>
                {
                    plainly(a) || plainly(b)
                }
                Node::Binary(Binary::Min | Binary::Max, a, b) | Node::If(_, a, b) => plainly(a) && plainly(b),
                node if needs_floor => self.floors(node).iter().any(plainly),
                node => self.ceilings(node).iter().any(plainly),
            }
    }

    fn at_least(&self, expr: &Expr, bound: i64) -> bool {
        self.natural(&Linear::of(expr).plus(-bound), 0)
    }

    /// Lower bounds on an atom, wherever it has a value.
    fn floors(&self, atom: &Node) -> Vec<Expr> {
        use Binary::{BitAnd, BitOr, Div, Gcd, Ilog, Iroot, Lcm, Shl, Shr, Xor};
        let only = |bounds: &[(bool, Expr)]| {
            bounds.iter().filter(|bound| bound.0).map(|bound| bound.1.clone()).collect()
        };
        let zero = Expr::int(0);
        match atom {
            Node::Var(Var::Position(_)) => vec![zero],
            Node::Unary(Unary::Abs, x) => vec![zero, x.clone(), Expr::int(0) - x],
            Node::Unary(Unary::Isqrt | Unary::Popcount | Unary::DigitSum, x) => {
                vec![Expr::int(i64::from(self.at_least(x, 1)))]
            }
            Node::Unary(Unary::LeastPrime, _) => vec![Expr::int(2)],
            Node::Unary(Unary::Neg | Unary::Invert, _) => Vec::new(),
            Node::Unary(..) | Node::Binary(Gcd | Lcm | Iroot | Ilog, ..) => vec![zero],
            _ if is_condition(atom) => vec![zero],
            Node::Binary(Binary::Mod, _, by) => only(&[(self.at_least(by, 1), zero)]),
            Node::Binary(Binary::Pow, a, b) if self.at_least(a, 0) => only(&[
                (self.at_least(a, 2), b + 1),
                (self.at_least(a, 1), Expr::int(1)),
                (self.at_least(b, 1), a.clone()),
                (true, zero),
            ]),
            Node::Binary(Binary::Mul, a, b) if self.at_least(a, 0) && self.at_least(b, 0) => only(&[
                (self.at_least(a, 1), b.clone()),
                (self.at_least(b, 1), a.clone()),
                (a == b, a.clone()),
                (true, zero),
            ]),
            Node::Binary(Binary::Mul, a, b) => only(&[(a == b, zero)]),
            Node::Binary(Div | Shl | Shr | BitAnd | BitOr | Xor, a, b) => {
                only(&[(self.at_least(a, 0) && self.at_least(b, 0), zero)])
            }
            _ => Vec::new(),
        }
    }

    /// Upper bounds on an atom, wherever it has a value.
    fn ceilings(&self, atom: &Node) -> Vec<Expr> {
        let if_natural = |x: &Expr| self.at_least(x, 0).then(|| x.clone());
        match atom {
            _ if is_condition(atom) || matches!(atom, Node::Unary(Unary::IsPrime, _)) => vec![Expr::int(1)],
            Node::Unary(Unary::Neg | Unary::Invert, _) => Vec::new(),
            Node::Unary(Unary::Abs, x) => if_natural(x).into_iter().collect(),
            Node::Unary(_, x) | Node::Binary(Binary::Iroot | Binary::Ilog, x, _) => vec![x.clone()],
            Node::Binary(Binary::Mod, x, by) if self.at_least(by, 1) => {
                if_natural(x).into_iter().chain([by - 1]).collect()
            }
            Node::Binary(Binary::Div | Binary::Shr, x, by) if self.at_least(by, 0) => {
                if_natural(x).into_iter().collect()
            }
            Node::Binary(Binary::BitAnd, a, b) => if_natural(a).into_iter().chain(if_natural(b)).collect(),
            _ => Vec::new(),
        }
    }
}
