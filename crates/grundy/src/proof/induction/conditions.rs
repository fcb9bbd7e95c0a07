//! Expressions as conditions, and membership in sets.

use super::numbers::exponent_of;
use super::systems::system_of_weights;
use super::translator::Translator;
use grundy_automata::{Relation, Sum, Tally};
use grundy_core::{Binary, Expr, GO_ON, Int, Node, Result, STOP, Scope, Set, Unary, excuse};

/// A constant set that has no automaton of its own is listed, up to this many members.
const MAX_LISTED: usize = 1 << 12;
/// Ones are counted up to a constant of at most this, since each count is a state.
const MAX_COUNTED: i64 = 1000;

impl Translator<'_> {
    /// Where `expr` is not 0.
    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Relation> {
        let meter = self.meter;
        match expr.node() {
            Node::Unary(Unary::Not, a) => self.condition(a)?.not(meter),
            Node::Binary(Binary::And, a, b) => {
                let holds = self.condition(a)?;
                self.assuming(&holds, |this| this.condition(b))?.and(&holds, meter)
            }
            Node::Binary(Binary::Or, a, b) => {
                let holds = self.condition(a)?;
                self.assuming(&holds.not(meter)?, |this| this.condition(b))?.or(&holds, meter)
            }
            Node::Binary(op, a, b) if op.is_comparison() => self.comparison(*op, a, b),
            Node::In(member, set) => {
                let member = self.number(member)?;
                self.membership(&member, set)
            }
            _ => self.comparison(Binary::Ne, expr, &Expr::int(0)),
        }
    }

    fn comparison(&mut self, op: Binary, a: &Expr, b: &Expr) -> Result<Relation> {
        let [a, b] = if self.is_logarithmic(a) || self.is_logarithmic(b) {
            let (a, b) = (self.logarithm(a)?, self.logarithm(b)?);
            self.comparable([&a, &b])?
        } else {
            [self.compared(a, b)?, self.compared(b, a)?]
        };
        match op {
            Binary::Lt => self.less(&a, &b),
            Binary::Le => self.at_most(&a, &b),
            Binary::Gt => self.less(&b, &a),
            Binary::Ge => self.at_most(&b, &a),
            Binary::Eq => self.equal(&a, &b),
            _ => self.equal(&a, &b)?.not(self.meter),
        }
    }

    /// A number that compares with `other` as `expr` does: ones need not be counted far past a constant.
    fn compared(&mut self, expr: &Expr, other: &Expr) -> Result<Sum> {
        match (expr.node(), other.as_const().and_then(Int::to_i64)) {
            (Node::Unary(Unary::Popcount, a), Some(bound @ 0..=MAX_COUNTED)) => {
                let a = self.number(a)?;
                self.ones(&a, Tally::UpTo(bound + 1))
            }
            _ => self.number(expr),
        }
    }

    /// Where `x` is in `set`. As in `eval`, every expression of the set is evaluated, whatever `x` is.
    pub(super) fn membership(&mut self, x: &Sum, set: &Set) -> Result<Relation> {
        let (logic, meter) = (self.logic, self.meter);
        let found = match set {
            Set::Range { low, high, step } => {
                let (low, step) = (self.number(low)?, self.number(step)?);
                self.demand_at_least(&step, 1)?;
                let mut within = self.at_most(&low, x)?;
                if let Some(high) = high {
                    let high = self.number(high)?;
                    within = within.and(&self.at_most(x, &high)?, meter)?;
                }
                let cases = self.cases(&step, &mut |this, step| {
                    let stepped = logic.divides(step.max(&Int::ONE), &x.clone().sub(&low))?;
                    this.close(vec![stepped])?.and(&within, meter)
                })?;
                let each = |(condition, holds): (Relation, Relation)| holds.and(&condition, meter);
                cases.map(|cases| self.logic.any(cases.into_iter().map(each))).transpose()?
            }
            Set::Items(items) => {
                let items = self.numbers(items)?;
                Some(self.logic.any(items.iter().map(|item| self.equal(x, item)))?)
            }
            Set::Sorted(members) => Some(self.among(x, members)?),
            Set::Powers(_) | Set::Named(_) if system_of_weights(set) == Some(logic.numeration) => {
                let x = self.name(x)?;
                Some(self.close(vec![logic.weight(x)?])?)
            }
            Set::Powers(base) if let Some(exponent) = base.as_const().and_then(exponent_of) => {
                Some(self.among_powers(x, exponent)?)
            }
            Set::Upto(..) | Set::Divisors(_) | Set::Digits(_)
                if let Some(members) = self.list_beyond_automata(set)? =>
            {
                Some(self.among(x, &members)?)
            }
            Set::Upto(inner, bound) => {
                let bound = self.number(bound)?;
                Some(self.membership(x, inner)?.and(&self.at_most(x, &bound)?, meter)?)
            }
            Set::Except(set, excluded) => {
                Some(self.membership(x, set)?.and_not(&self.membership(x, excluded)?, meter)?)
            }
            Set::Divisors(_)
            | Set::Digits(_)
            | Set::Powers(_)
            | Set::Named(_)
            | Set::Param(_)
            | Set::Of(_) => None,
        };
        found.ok_or_else(|| self.outside(&self.names.set(set)))
    }

    fn among(&mut self, x: &Sum, members: &[Int]) -> Result<Relation> {
        let x = self.name(x)?;
        self.close(vec![self.logic.among(x, members)?])
    }

    /// Where `x` is a power of `2 ** exponent`.
    pub(super) fn among_powers(&mut self, x: &Sum, exponent: i64) -> Result<Relation> {
        if exponent == 0 {
            return self.equal(x, &Sum::int(1));
        }
        let (is_positive, meter) = (self.at_least(x, 1)?, self.meter);
        self.assuming(&is_positive, |this| {
            let ones = this.ones(x, Tally::UpTo(2))?;
            let zeros = this.ones(&x.clone().plus(-1), Tally::Modulo(exponent))?;
            let conjuncts = vec![this.equal(&ones, &Sum::int(1))?, this.equal(&zeros, &Sum::int(0))?];
            this.logic.all(conjuncts)?.and(&is_positive, meter)
        })
    }

    /// The members of a short set of constants, unless it is cut from a range, which needs no listing.
    fn list_beyond_automata(&self, set: &Set) -> Result<Option<Vec<Int>>> {
        let is_range = matches!(set, Set::Upto(inner, _) if matches!(**inner, Set::Range { .. }));
        if is_range || !set.all(&|expr| expr.as_const().is_some()) {
            return Ok(None);
        }
        let mut members = Vec::new();
        let walk = Scope::new(&[], &[], self.meter).members(set).and_then(|set| {
            set.each(None, self.meter, &mut |member| {
                members.push(member);
                Ok(if members.len() > MAX_LISTED { STOP } else { GO_ON })
            })
        });
        Ok(excuse(walk)?.is_some_and(|walk| walk.is_continue()).then_some(members))
    }

    /// The least or the greatest member, which is an error if there is none.
    pub(super) fn extreme(&mut self, set: &Set, is_greatest: bool) -> Result<Sum> {
        let (member, rival, meter) = (self.fresh(), self.fresh(), self.meter);
        let members = self.membership(&Sum::atom(member), set)?;
        let moved = |relation: &Relation, to| {
            relation.rename(|track| if track == member { to } else { track }, meter)
        };
        let [low, high] = if is_greatest { [member, rival] } else { [rival, member] }.map(Sum::atom);
        let beaten = moved(&members, rival)?.and(&self.less(&low, &high)?, meter)?.project(rival, meter)?;
        let extreme = members.and_not(&beaten, meter)?;
        self.demand(&extreme.project(member, meter)?)?;
        self.define(|_, track| Ok(vec![moved(&extreme, track)?]))
    }
}
