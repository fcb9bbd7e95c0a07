//! The one walk over expressions.

use super::code::{Code, Kind, Level, MAX_INPUT, MAX_LENGTH, atom, between, call, fill, from, meet};
use super::condition::{binary, negation};
use super::data::is_list;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::lang::Binary::*;
use grundy_core::{Binary, Error, Expr, Int, List, Node, Unary, Var};

/// The facts are not asked about a larger expression: it would take long, and seldom help.
const MAX_PROVED: usize = 60;
/// Text, ranges and facts make a node this much dearer to translate than to evaluate.
const WORK_OF_A_NODE: u64 = 1000;

impl Writer<'_> {
    /// `expr` as a number.
    pub(super) fn number(&mut self, expr: &Expr) -> Code {
        let code = self.code(expr);
        match (code.kind, code.range.as_point()) {
            (Kind::Truth, Some(value)) => self.literal(value),
            (Kind::Truth, None) => fill(self.lang.count_truth, &[&code]).of(Kind::Long, code.range),
            _ => code,
        }
    }

    /// `expr` as a number of 64 bits.
    pub(super) fn long(&mut self, expr: &Expr) -> Code {
        let code = self.number(expr);
        self.narrowed(code)
    }

    /// `expr` as a condition.
    pub(super) fn test(&mut self, expr: &Expr) -> Code {
        let code = self.code(expr);
        match code.range.holds() {
            Some(holds) => self.truth(holds),
            None if code.kind == Kind::Truth => code,
            None => code.infix("!=", &atom(0), Level::Compare).truth(),
        }
    }

    pub(super) fn truth(&self, holds: bool) -> Code {
        atom(self.lang.truths[usize::from(holds)]).of(Kind::Truth, Interval::point(i64::from(holds).into()))
    }

    pub(super) fn is_sure(&mut self, condition: &Expr) -> bool {
        condition.is_numeric() && self.test(condition).range.holds() == Some(true)
    }

    /// `expr` as whatever it is.
    pub(super) fn code(&mut self, expr: &Expr) -> Code {
        if !self.affords(WORK_OF_A_NODE) {
            return atom(0);
        }
        if is_list(expr.of_type()) {
            return self.data(expr);
        }
        let mut code = self.translate(expr);
        if code.kind == Kind::Truth {
            return code;
        }
        if let Some(value) = code.range.as_point() {
            return self.literal(value);
        }
        if !code.range.at_least(0) && expr.size() <= MAX_PROVED && self.scope.facts.at_least(expr, 0) {
            code.range = meet(&code.range, &from(0));
        }
        if Kind::Long.holds(&code.range) { self.narrowed(code) } else { code }
    }

    fn translate(&mut self, expr: &Expr) -> Code {
        match expr.node() {
            Node::Const(value) => self.literal(value),
            Node::Var(var) => self.variable_for(*var),
            Node::Unary(Unary::Not, a)
                if !matches!(a.node(), Node::In(..) | Node::Unary(Unary::IsPrime, _)) =>
            {
                self.test(&negation(a))
            }
            Node::Unary(Unary::Not, a) => {
                let test = self.test(a);
                let opposite = || fill(self.lang.not, &[&test]).truth();
                test.range.holds().map_or_else(opposite, |holds| self.truth(!holds))
            }
            Node::Unary(op, a) => self.unary(*op, a),
            Node::Binary(op @ (And | Or), a, b) => self.logic(*op, a, b),
            Node::Binary(op, a, b) if op.is_comparison() => self.compare(*op, a, b),
            Node::Binary(op, a, b) => self.binary(*op, a, b),
            Node::If(condition, then, otherwise) => self.select(condition, then, otherwise),
            Node::In(member, set) => self.membership(member, set),
            Node::Least(_) | Node::Greatest(_) if !expr.is_numeric() => self.data(expr),
            Node::Least(set) => self.extreme(Min, set),
            Node::Greatest(set) => self.extreme(Max, set),
            Node::Index(List::Items(items), index) => self.look_up(items, index),
            Node::Index(List::Param(param), index) => {
                let (list, index) = (self.variable_for(Var::Param(*param)), self.long(index));
                fill(self.lang.lists.entry, &[&list, &index]).of(Kind::Long, list.range)
            }
            Node::Len(param) => {
                let list = self.variable_for(Var::Param(*param));
                fill(self.lang.length, &[&list]).of(Kind::Long, between(0, MAX_LENGTH))
            }
            Node::Recur(position) => {
                let position = self.reached(position);
                self.call_on("grundy", &position, &[]).of(Kind::Long, self.scope.calls.clone())
            }
            Node::Datum(_) | Node::Set(_) | Node::Comprehension(_) | Node::Call(..) => self.data(expr),
        }
    }

    pub(super) fn variable_for(&self, var: Var) -> Code {
        self.scope.variables.get(&var).cloned().unwrap_or_else(|| {
            let name = self.rules.printer().var(var);
            let cause =
                format!("the default of `{name}` cannot be exported, since it needs another parameter");
            let help = format!("give `{name}` a value, or write its default in its place");
            self.refuse(Error::no_answer(cause).with_help(help))
        })
    }

    /// The numbers of a position to go on with. Each is checked as the code runs, unless it is sure to be in range.
    pub(super) fn reached(&mut self, position: &[Expr]) -> Vec<Code> {
        let mut numbers = Vec::new();
        for number in position {
            if !number.of_type().is_number() {
                numbers.push(self.owned(number));
                continue;
            }
            let code = self.long(number);
            let is_below = |axis| self.scope.facts.at_least(&(Expr::position(axis) - number), 0);
            let is_low = code.range.high.as_ref().is_some_and(|high| *high <= MAX_INPUT)
                || (0..position.len()).any(|axis| position[axis].of_type().is_number() && is_below(axis));
            numbers.push(if is_low && code.range.at_least(0) { code } else { call("in_range", &[code]) });
        }
        numbers
    }

    fn logic(&mut self, op: Binary, a: &Expr, b: &Expr) -> Code {
        let (left, decisive) = (self.test(a), op == Or);
        if left.range.holds() == Some(decisive) {
            return left;
        }
        let right = self.given(&if decisive { negation(a) } else { a.clone() }, |writer| writer.test(b));
        match (left.range.holds(), right.range.holds()) {
            (Some(_), _) => right,
            (_, Some(holds)) if holds == decisive => right,
            (_, Some(_)) => left,
            _ if decisive => left.infix(self.lang.or, &right, Level::Or).truth(),
            _ => left.infix(self.lang.and, &right, Level::And).truth(),
        }
    }

    fn compare(&mut self, op: Binary, a: &Expr, b: &Expr) -> Code {
        // A constant may be too long for the language, and yet settle the comparison.
        let [left, right] = [a, b].map(|side| side.as_const().is_none().then(|| self.number(side)));
        let range = |side: &Expr, code: &Option<Code>| match code {
            Some(code) => code.range.clone(),
            None => Interval::of(side, &|_| Interval::all(), self.meter),
        };
        let known = range(a, &left).binary(op, &range(b, &right), &|_| Interval::all(), self.meter).holds();
        let comparison = binary(a, op, b);
        let is_implied = |claim: &Expr| claim.size() <= MAX_PROVED && self.scope.facts.imply(claim);
        match known {
            Some(holds) => return self.truth(holds),
            None if is_implied(&comparison) => return self.truth(true),
            None if is_implied(&negation(&comparison)) => return self.truth(false),
            None => {}
        }
        let (left, right) = (left.unwrap_or_else(|| self.number(a)), right.unwrap_or_else(|| self.number(b)));
        let (left, right) = self.alike(left, right, Kind::Short);
        left.infix(op.name(), &right, Level::Compare).truth()
    }

    fn select(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Code {
        let test = self.test(condition);
        if let Some(holds) = test.range.holds() {
            return self.code(if holds { then } else { otherwise });
        }
        let then = self.given(condition, |writer| writer.number(then));
        let otherwise = self.given(&negation(condition), |writer| writer.number(otherwise));
        let (then, otherwise) = self.alike(then, otherwise, Kind::Short);
        let code = fill(self.lang.select, &[&test, &then, &otherwise]);
        code.of(then.kind.max(otherwise.kind), then.range.union(&otherwise.range))
    }

    fn look_up(&mut self, items: &[Expr], index: &Expr) -> Code {
        let is_word =
            |item: &Expr| item.as_const().filter(|value| value.bits() <= Kind::Long.bits())?.to_i64();
        if let Some(values) = items.iter().map(is_word).collect::<Option<Vec<i64>>>() {
            return self.item_of(&values, index);
        }
        fn halves(items: &[Expr], start: usize, index: &Expr) -> Expr {
            let (low, high) = items.split_at(items.len() / 2);
            if low.is_empty() {
                return high[0].clone();
            }
            let is_low = binary(index, Lt, Expr::int(Int::from(start + low.len())));
            is_low.select(halves(low, start, index), halves(high, start + low.len(), index))
        }
        self.code(&halves(items, 0, index))
    }
}
