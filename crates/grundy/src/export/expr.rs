//! The one walk over expressions.

use super::code::{Code, Kind, Level, MAX_INPUT, atom, between, call, fill, from, meet};
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::error::{Error, Result};
use grundy_core::int::Int;
use grundy_core::lang::{Binary, Expr, List, Node, Unary, Var};

/// The facts are not asked about a larger expression: it would take long, and seldom help.
const MAX_PROVED: usize = 60;

/// The condition that holds exactly when `condition` fails.
pub(super) fn negation(condition: &Expr) -> Expr {
    match condition.node() {
        Node::Binary(Binary::And, a, b) => negation(a).binary(Binary::Or, negation(b)),
        Node::Binary(Binary::Or, a, b) => negation(a).binary(Binary::And, negation(b)),
        Node::Binary(op, a, b) if let Some(opposite) = op.opposite() => a.clone().binary(opposite, b),
        Node::Unary(Unary::Not, a) => a.clone(),
        Node::In(..) | Node::Unary(Unary::IsPrime, _) => condition.clone().unary(Unary::Not),
        _ => condition.clone().binary(Binary::Eq, 0),
    }
}

pub(super) fn all(conditions: &[Expr]) -> Expr {
    Expr::join(Binary::And, conditions).unwrap_or_else(|| Expr::int(1))
}

impl Writer<'_> {
    /// `expr` as a number.
    pub(super) fn number(&mut self, expr: &Expr, scope: &Scope) -> Result<Code> {
        let code = self.code(expr, scope)?;
        match (code.kind, code.range.as_point()) {
            (Kind::Truth, Some(value)) => self.literal(value),
            (Kind::Truth, None) => Ok(fill(self.lang.count_truth, &[&code]).of(Kind::Long, code.range)),
            _ => Ok(code),
        }
    }

    /// `expr` as a number of 64 bits.
    pub(super) fn long(&mut self, expr: &Expr, scope: &Scope) -> Result<Code> {
        let code = self.number(expr, scope)?;
        Ok(self.narrowed(code))
    }

    /// `expr` as a condition.
    pub(super) fn test(&mut self, expr: &Expr, scope: &Scope) -> Result<Code> {
        let code = self.code(expr, scope)?;
        Ok(match code.range.holds() {
            Some(holds) => self.truth(holds),
            None if code.kind == Kind::Truth => code,
            None => code.infix("!=", &atom(0), Level::Compare).truth(),
        })
    }

    fn truth(&self, holds: bool) -> Code {
        atom(self.lang.truths[usize::from(holds)]).of(Kind::Truth, Interval::point(i64::from(holds).into()))
    }

    pub(super) fn is_sure(&mut self, condition: &Expr, scope: &Scope) -> Result<bool> {
        Ok(self.test(condition, scope)?.range.holds() == Some(true))
    }

    fn code(&mut self, expr: &Expr, scope: &Scope) -> Result<Code> {
        self.meter.tick(1000)?;
        let mut code = self.translate(expr, scope)?;
        if code.kind == Kind::Truth {
            return Ok(code);
        }
        if let Some(value) = code.range.as_point() {
            return self.literal(value);
        }
        if !code.range.at_least(0) && expr.size() <= MAX_PROVED && scope.facts.at_least(expr, 0) {
            code.range = meet(&code.range, &from(0));
        }
        Ok(if Kind::Long.holds(&code.range) { self.narrowed(code) } else { code })
    }

    fn translate(&mut self, expr: &Expr, scope: &Scope) -> Result<Code> {
        match expr.node() {
            Node::Const(value) => self.literal(value),
            Node::Var(var) => scope.numbers.get(var).cloned().ok_or_else(|| self.unknown(*var)),
            Node::Unary(Unary::Not, a)
                if !matches!(a.node(), Node::In(..) | Node::Unary(Unary::IsPrime, _)) =>
            {
                self.test(&negation(a), scope)
            }
            Node::Unary(Unary::Not, a) => {
                let test = self.test(a, scope)?;
                let opposite = || fill(self.lang.not, &[&test]).truth();
                Ok(test.range.holds().map_or_else(opposite, |holds| self.truth(!holds)))
            }
            Node::Unary(op, a) => self.unary(*op, a, scope),
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => self.logic(*op, a, b, scope),
            Node::Binary(op, a, b) if op.is_comparison() => self.compare(*op, a, b, scope),
            Node::Binary(op, a, b) => self.binary(*op, a, b, scope),
            Node::If(condition, then, otherwise) => self.select(condition, then, otherwise, scope),
            Node::In(member, set) => self.membership(member, set, scope),
            Node::Least(set) => self.extreme(Binary::Min, set, scope),
            Node::Greatest(set) => self.extreme(Binary::Max, set, scope),
            Node::Index(List::Items(items), index) => self.look_up(items, index, scope),
            Node::Index(List::Param(param), index) => {
                let (list, index) = (self.list_parameter(*param, scope)?, self.long(index, scope)?);
                Ok(fill(self.lang.item, &[&list, &index]).of(Kind::Long, between(0, MAX_INPUT)))
            }
            Node::Len(param) => {
                let list = self.list_parameter(*param, scope)?;
                Ok(fill(self.lang.length, &[&list]).of(Kind::Long, between(0, 1i64 << 40)))
            }
            Node::Recur(position) => {
                let arguments = [self.reached(position, scope)?, self.passed(scope)].concat();
                Ok(call("grundy", &arguments).of(Kind::Long, scope.calls.clone()))
            }
        }
    }

    fn unknown(&self, var: Var) -> Error {
        let name = self.rules.printer().var(var);
        Error::no_answer(format!(
            "the default of `{name}` cannot be exported, since it needs another parameter"
        ))
        .with_help(format!("give `{name}` a value, or write its default in its place"))
    }

    pub(super) fn list_parameter(&self, param: usize, scope: &Scope) -> Result<Code> {
        scope.lists.get(&param).map(atom).ok_or_else(|| self.unknown(Var::Param(param)))
    }

    /// The numbers of a position to go on with. Each is checked as the code runs, unless it is sure to be in range.
    pub(super) fn reached(&mut self, position: &[Expr], scope: &Scope) -> Result<Vec<Code>> {
        let mut numbers = Vec::new();
        for number in position {
            let code = self.long(number, scope)?;
            let is_below = |axis| scope.facts.at_least(&(Expr::position(axis) - number), 0);
            let is_low = code.range.high.as_ref().is_some_and(|high| *high <= MAX_INPUT)
                || (0..position.len()).any(is_below);
            numbers.push(if is_low && code.range.at_least(0) { code } else { call("in_range", &[code]) });
        }
        Ok(numbers)
    }

    fn logic(&mut self, op: Binary, a: &Expr, b: &Expr, scope: &Scope) -> Result<Code> {
        let (left, decisive) = (self.test(a, scope)?, op == Binary::Or);
        if left.range.holds() == Some(decisive) {
            return Ok(left);
        }
        let right =
            self.test(b, &scope.given(&if decisive { negation(a) } else { a.clone() }, self.meter))?;
        Ok(match (left.range.holds(), right.range.holds()) {
            (Some(_), _) => right,
            (_, Some(holds)) if holds == decisive => right,
            (_, Some(_)) => left,
            _ if decisive => left.infix(self.lang.or, &right, Level::Or).truth(),
            _ => left.infix(self.lang.and, &right, Level::And).truth(),
        })
    }

    fn compare(&mut self, op: Binary, a: &Expr, b: &Expr, scope: &Scope) -> Result<Code> {
        // A constant may be too long for the language, and yet settle the comparison.
        let mut range = |side: &Expr| match side.as_const() {
            Some(value) => Ok((None, Interval::point(value.clone()))),
            None => self.number(side, scope).map(|code| (Some(code.clone()), code.range)),
        };
        let (left, right) = (range(a)?, range(b)?);
        let comparison = a.clone().binary(op, b);
        let by_facts = || {
            let mut claims = [(true, comparison.clone()), (false, negation(&comparison))].into_iter();
            claims
                .find(|(_, claim)| claim.size() <= MAX_PROVED && scope.facts.imply(claim))
                .map(|claim| claim.0)
        };
        if let Some(holds) =
            left.1.binary(op, &right.1, &|_| Interval::all(), self.meter).holds().or_else(by_facts)
        {
            return Ok(self.truth(holds));
        }
        let left = left.0.map_or_else(|| self.number(a, scope), Ok)?;
        let right = right.0.map_or_else(|| self.number(b, scope), Ok)?;
        let (left, right) = self.alike(left, right, Kind::Short);
        Ok(left.infix(op.name(), &right, Level::Compare).truth())
    }

    fn select(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, scope: &Scope) -> Result<Code> {
        let test = self.test(condition, scope)?;
        if let Some(holds) = test.range.holds() {
            return self.code(if holds { then } else { otherwise }, scope);
        }
        let then = self.number(then, &scope.given(condition, self.meter))?;
        let otherwise = self.number(otherwise, &scope.given(&negation(condition), self.meter))?;
        let (then, otherwise) = self.alike(then, otherwise, Kind::Short);
        let code = fill(self.lang.select, &[&test, &then, &otherwise]);
        Ok(code.of(then.kind.max(otherwise.kind), then.range.union(&otherwise.range)))
    }

    fn look_up(&mut self, items: &[Expr], index: &Expr, scope: &Scope) -> Result<Code> {
        let is_word =
            |item: &Expr| item.as_const().filter(|value| value.bits() <= Kind::Long.bits())?.to_i64();
        if let Some(values) = items.iter().map(is_word).collect::<Option<Vec<i64>>>() {
            return self.item_of(&values, index, scope);
        }
        fn halves(items: &[Expr], start: usize, index: &Expr) -> Expr {
            let (low, high) = items.split_at(items.len() / 2);
            if low.is_empty() {
                return high[0].clone();
            }
            let is_low = index.clone().binary(Binary::Lt, Expr::int(Int::from(start + low.len())));
            is_low.select(halves(low, start, index), halves(high, start + low.len(), index))
        }
        self.code(&halves(items, 0, index), scope)
    }
}
