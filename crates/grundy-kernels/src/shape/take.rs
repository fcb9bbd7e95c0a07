//! A family of moves on one heap, seen as the amounts that it takes.

use super::{Bounds, Family};
use grundy_core::analysis::{Facts, Linear, normal};
use grundy_core::{Binary, Expr, Int, Named, Node, Set, Unary, Var};

/// The amount, in the filter of [`Amounts`].
const AMOUNT: Var = Var::Local(0);
/// The amount, while the family's own locals are still about.
const TAKEN: Var = Var::Local(usize::MAX);

/// The amounts from `low` to `high` that fit the heap. Both are total at every heap, and `low` is at least 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub low: Expr,
    /// `None` for no limit but the heap.
    pub high: Option<Expr>,
}

/// The members of a set that pass a filter on the first local, and fit the heap. Neither depends on the heap, both are total,
/// and the members are at least 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Amounts {
    pub set: Set,
    pub filter: Option<Expr>,
}

pub(super) enum Take {
    Window(Window),
    Amounts(Amounts),
}

impl Window {
    pub fn is_fixed(&self) -> bool {
        self.low.is_fixed() && self.high.as_ref().is_none_or(Expr::is_fixed)
    }
}

impl Take {
    pub(super) fn of(family: &Family, facts: &Facts) -> Option<Take> {
        let (n, taken) = (Expr::position(0), Expr::from(TAKEN));
        let fits = taken.clone().binary(Binary::Le, &n);
        let guards = [guards_on_amount(family, facts)?, vec![fits.clone()]].concat();
        let mut bounds = Bounds::of(&guards, TAKEN, facts);
        let within = bounds.facts(TAKEN, facts).given_all(&bounds.filters);
        let is_positive = within.at_least(&taken, 1) || bounds.lows.iter().any(|low| facts.demand(low, 1));
        is_positive.then_some(())?;
        bounds.others.retain(|guard| !within.imply(guard));
        // A limit that the heap itself sets is no limit, and there is a move only from a heap of 1 or more.
        let possible = facts.given(&n.clone().binary(Binary::Ge, 1));
        bounds.highs.retain(|high| !possible.at_least(&(high - &n), 0));
        let when = Expr::join(Binary::And, &bounds.others);
        let (stated, high) = (Expr::join(Binary::Max, &bounds.lows), Expr::join(Binary::Min, &bounds.highs));
        let from_one =
            || normal(&bounds.lows.iter().fold(Expr::int(1), |low, other| low.binary(Binary::Max, other)));
        let low = stated.clone().filter(|low| facts.at_least(low, 1)).unwrap_or_else(from_one);
        if bounds.filters.is_empty() {
            let (low, high) = match when {
                Some(when) if facts.is_total(&low) => (low, Some(when.select(high.unwrap_or(n), 0))),
                Some(when) => (when.clone().select(low, 1), Some(when.select(high.unwrap_or(n), 0))),
                None => (low, high),
            };
            let is_total = [&low].into_iter().chain(&high).all(|end| facts.is_total(end));
            return is_total.then_some(Take::Window(Window { low, high }));
        }
        let is_fixed = |expr: &Expr| expr.replace(TAKEN, &Expr::int(1)).is_fixed();
        (when.is_none() && stated.iter().chain(&high).chain(&bounds.filters).all(is_fixed)).then_some(())?;
        amounts(low, high, &bounds.filters, facts).map(Take::Amounts)
    }
}

/// The family's guards, restated as conditions on the amount taken.
fn guards_on_amount(family: &Family, facts: &Facts) -> Option<Vec<Expr>> {
    let ([part], taken) = (&family.parts[..], Expr::from(TAKEN)) else { return None };
    let amount = Linear::of(&(Expr::position(0) - &part[0]));
    let local = match family.locals[..] {
        [] => return Some([family.guards.clone(), vec![taken.binary(Binary::Eq, amount.expr())]].concat()),
        [local] => local,
        _ => return None,
    };
    let (slope, offset) = amount.without(&local.into());
    if offset.mentions(local) || slope.is_zero() {
        return image(family, local, &amount.expr(), facts);
    }
    let shifted = Linear::atom(taken).sub(&offset).times(if slope.is_negative() { -1 } else { 1 });
    let mut guards = family.change_variable(local, &shifted.over(&slope.abs()).expr(), TAKEN).guards;
    guards
        .extend((slope.abs() != 1).then(|| (shifted.expr() % Expr::int(slope.abs())).binary(Binary::Eq, 0)));
    Some(guards)
}

/// Amounts like `k * k` or `b ** k`, which run through a built-in set as k rises.
fn image(family: &Family, local: Var, amount: &Expr, facts: &Facts) -> Option<Vec<Expr>> {
    let (n, k, taken) = (Expr::position(0), Expr::from(local), Expr::from(TAKEN));
    let fitting = facts.given(&amount.clone().binary(Binary::Le, &n));
    let guards: Vec<Expr> = family.guards.iter().filter(|guard| !fitting.imply(guard)).cloned().collect();
    let bounds = Bounds::of(&guards, local, facts);
    let [low] = &bounds.lows[..] else { return None };
    let first = low.as_const().filter(|low| !low.is_negative())?;
    // Each set, the k of its first member, and a bound on the k of the members that fit the heap.
    let (set, start, reach) = match amount.node() {
        Node::Binary(Binary::Pow, base, exponent) if *exponent == k && base.is_fixed() => {
            facts.demand(base, if first.is_zero() { 1 } else { 2 }).then_some(())?;
            (Set::Powers(base.clone()), 0, n.clone().binary(Binary::Ilog, base))
        }
        _ if *amount == normal(&(&k * &k)) => (Set::Named(Named::Squares), 1, n.clone().unary(Unary::Isqrt)),
        _ if *amount == normal(&(&k * (&k + 1) / 2)) => {
            (Set::Named(Named::Triangulars), 1, (&n * 2).unary(Unary::Isqrt))
        }
        _ => return None,
    };
    (bounds.filters.is_empty() && *first >= start).then_some(())?;
    let at = |index: &Expr| normal(&amount.replace(local, index));
    let mut guards = bounds.others.clone();
    guards.push(Node::In(taken.clone(), Box::new(set)).into());
    guards.push(taken.clone().binary(Binary::Ge, at(&Expr::int(first))));
    let is_idle = |high: &Expr| [&n, &reach].iter().any(|&most| facts.at_least(&(high - most), 0));
    for high in bounds.highs.iter().filter(|high| !is_idle(high)) {
        (high.is_fixed() && facts.at_least(high, 0)).then_some(())?;
        guards.push(taken.clone().binary(Binary::Le, at(high)));
    }
    Some(guards)
}

/// The set that a filter on amounts from 1 describes, if it is a built-in one.
fn described_set(filter: &Expr) -> Option<Set> {
    let (k, two) = (Expr::from(TAKEN), Set::Powers(Expr::int(2)));
    let (op, a, b) = match filter.node() {
        Node::In(member, set) if *member == k && set.all(&Expr::is_fixed) => return Some((**set).clone()),
        Node::Binary(op, a, b) => (*op, a, b),
        _ => return None,
    };
    let root = k.clone().unary(Unary::Isqrt);
    let forms = [
        (Binary::Eq, k.clone().unary(Unary::Popcount) - 1, two.clone()),
        (Binary::Eq, k.clone().binary(Binary::BitAnd, &k - 1), two.clone()),
        (Binary::Eq, k.clone().binary(Binary::BitAnd, Expr::int(0) - &k) - &k, two),
        (Binary::Eq, &root * &root - &k, Set::Named(Named::Squares)),
        (Binary::Eq, k.clone().unary(Unary::IsPrime) - 1, Set::Named(Named::Primes)),
        (Binary::Ne, k.unary(Unary::IsPrime), Set::Named(Named::Primes)),
    ];
    let differences = [a - b, b - a].map(|difference| Linear::of(&difference));
    let fits =
        |(wanted, form, set)| (op == wanted && differences.contains(&Linear::of(&form))).then_some(set);
    forms.into_iter().find_map(fits)
}

/// The least member from `low` and the step, if the filter keeps one residue class.
fn progression(filter: &Expr, low: &Expr) -> Option<(Int, Int)> {
    let Node::Binary(op @ (Binary::Eq | Binary::Ne), remainder, residue) = filter.node() else { return None };
    let Node::Binary(Binary::Mod, dividend, step) = remainder.node() else { return None };
    let (sign, offset) = Linear::of(dividend).without(&TAKEN.into());
    let (step, low) = (step.as_const()?, low.as_const()?);
    let residue = residue.as_const().filter(|&residue| !residue.is_negative() && residue < step)?;
    (sign.abs() == 1 && (*op == Binary::Eq || *step == 2)).then_some(())?;
    let member = (residue + i64::from(*op == Binary::Ne) - offset.as_const()?) * sign;
    Some((low + (member - low).mod_floor(step), step.clone()))
}

/// Removes the first filter that `read` understands.
fn extract<T>(filters: &mut Vec<Expr>, read: impl Fn(&Expr) -> Option<T>) -> Option<T> {
    let (index, meaning) = filters.iter().enumerate().find_map(|(i, filter)| Some((i, read(filter)?)))?;
    filters.remove(index);
    Some(meaning)
}

fn amounts(low: Expr, high: Option<Expr>, filters: &[Expr], facts: &Facts) -> Option<Amounts> {
    let (taken, mut filters) = (Expr::from(TAKEN), filters.to_vec());
    let mut set = Set::Range { low: low.clone(), high: high.clone(), step: Expr::int(1) };
    if let Some(members) = extract(&mut filters, described_set) {
        let first = Expr::int(if members == Set::Named(Named::Primes) { 2 } else { 1 });
        let is_all_positive =
            facts.given(&Node::In(taken.clone(), Box::new(members.clone())).into()).at_least(&taken, 1);
        set = high.map_or(members.clone(), |high| Set::Upto(Box::new(members), high));
        is_all_positive.then_some(())?;
        if !facts.at_least(&(first - &low), 0) {
            filters.insert(0, taken.clone().binary(Binary::Ge, low));
        }
    } else if let Some((first, step)) = extract(&mut filters, |filter| progression(filter, &low)) {
        set = Set::Range { low: Expr::int(first), high, step: Expr::int(step) };
    }
    let mut excluded = Vec::new();
    filters.retain(|filter| match filter.node() {
        Node::Binary(Binary::Ne, a, b)
            if let (sign, rest) = Linear::of(&(a - b)).without(&taken)
                && sign.abs() == 1
                && rest.terms.is_empty() =>
        {
            excluded.push(-(rest.constant * sign));
            false
        }
        Node::Unary(Unary::Not, test) if let Some(other) = described_set(test) => {
            set = Set::Except(Box::new(set.clone()), Box::new(other));
            false
        }
        _ => true,
    });
    if !excluded.is_empty() {
        set = Set::Except(Box::new(set), Box::new(Set::sorted(excluded)));
    }
    let filter = Expr::join(Binary::And, &filters).map(|filter| filter.replace(TAKEN, &AMOUNT.into()));
    let among = facts.given(&Node::In(AMOUNT.into(), Box::new(set.clone())).into());
    (facts.is_total_set(&set) && filter.iter().all(|filter| among.is_total(filter)))
        .then_some(Amounts { set, filter })
}
