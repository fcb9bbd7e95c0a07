//! A formula as a function: tail calls become a loop, and other calls must be few and shallow.

use super::code::{Code, Kind, atom, between, call, from};
use super::expr::negation;
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::error::{Error, Result};
use grundy_core::lang::{Binary, Expr, Node, Var};
use grundy_core::law::Sense;

/// No chain of calls is longer, if each takes a quarter off a position within the range.
const MAX_DEPTH: usize = 230;

fn is_call(node: &Node) -> bool {
    matches!(node, Node::Recur(_))
}

fn has_tail_call(expr: &Expr) -> bool {
    match expr.node() {
        Node::If(_, then, otherwise) => has_tail_call(then) || has_tail_call(otherwise),
        node => is_call(node),
    }
}

/// A call that is made whenever `expr` is evaluated, the innermost first.
fn sure_call(expr: &Expr) -> Option<Expr> {
    match expr.node() {
        Node::If(first, ..) | Node::Binary(Binary::And | Binary::Or, first, _) | Node::Index(_, first) => {
            sure_call(first)
        }
        Node::Unary(_, a) | Node::In(a, _) => sure_call(a),
        Node::Binary(_, a, b) => sure_call(a).or_else(|| sure_call(b)),
        Node::Recur(position) => position.iter().find_map(sure_call).or_else(|| Some(expr.clone())),
        _ => None,
    }
}

fn replaced(expr: &Expr, old: &Expr, new: &Expr) -> Expr {
    if expr == old { new.clone() } else { expr.map_children(&mut |child| replaced(child, old, new)) }
}

/// A call that `expr` is sure to make, and may make again.
fn repeated_call(expr: &Expr) -> Option<Expr> {
    let (first, mut count) = (sure_call(expr)?, 0);
    expr.walk(&mut |inner| count += usize::from(*inner == first));
    (count > 1).then_some(first)
}

/// The most calls that one evaluation makes, once repeated ones are kept in variables.
fn most_calls(expr: &Expr, is_tail: bool) -> usize {
    if let Some(call) = repeated_call(expr).filter(|_| is_tail) {
        return most_calls(&call, false) + most_calls(&replaced(expr, &call, &Expr::int(0)), true);
    }
    let mut inner = Vec::new();
    expr.for_each_child(&mut |child| inner.push(child.clone()));
    match expr.node() {
        Node::If(condition, then, otherwise) => {
            most_calls(condition, false) + most_calls(then, is_tail).max(most_calls(otherwise, is_tail))
        }
        node => {
            usize::from(is_call(node)) + inner.iter().map(|child| most_calls(child, false)).sum::<usize>()
        }
    }
}

/// A call: whether it is a tail call, whether its position is sure to be no larger, and whether much smaller.
type Call = (bool, bool, bool);

impl Writer<'_> {
    /// Writes `grundy`, or `wins`. It gives whether the function may take time in proportion to the position.
    pub(super) fn formula(&mut self, formula: &Expr, sense: Sense, conditions: &[Expr]) -> Result<bool> {
        let is_outcome = sense == Sense::Outcome;
        if is_outcome && formula.any(&is_call) {
            // The calls give numbers.
            let is_slow = self.formula(formula, Sense::Value, conditions)?;
            let call = Node::Recur((0..self.rules.arity()).map(Expr::position).collect());
            return self.function_of(&Expr::from(call).binary(Binary::Ne, 0), sense, &[]).map(|_| is_slow);
        }
        self.function_of(formula, sense, conditions)
    }

    fn function_of(&mut self, formula: &Expr, sense: Sense, conditions: &[Expr]) -> Result<bool> {
        let (name, result) = match sense {
            Sense::Outcome => ("wins", self.lang.types.truth),
            _ => ("grundy", self.lang.integer(false)),
        };
        let mut is_slow = false;
        self.function(self.lang.function, name, result, |writer| {
            let mut scope = Scope::new(writer.meter);
            let parameters =
                [writer.name_position(&[], &mut scope), writer.name_parameters(&mut scope)].concat();
            // A call may go to a position where the others fail.
            let holds = |condition: &&Expr| condition.is_fixed() || !formula.any(&is_call);
            let known: Vec<Expr> = conditions.iter().filter(holds).cloned().collect();
            scope = scope.given_all(&known, writer.meter);
            if sense == Sense::Value {
                let mut calls = Vec::new();
                writer.find_calls(formula, true, &scope, &mut calls);
                is_slow = calls.iter().any(|call| !call.2);
                scope.calls = writer.range_of_calls(formula, &calls, &scope)?;
            }
            writer.returns(formula, sense, &scope).map(|()| parameters)
        })?;
        Ok(is_slow)
    }

    fn find_calls(&self, expr: &Expr, is_tail: bool, scope: &Scope, calls: &mut Vec<Call>) {
        let mut under = |condition: Expr, expr: &Expr, is_tail| {
            self.find_calls(expr, is_tail, &scope.given(&condition, self.meter), calls);
        };
        match expr.node() {
            _ if !expr.any(&is_call) => {}
            Node::If(condition, then, otherwise) => {
                under(Expr::int(1), condition, false);
                under(condition.clone(), then, is_tail);
                under(negation(condition), otherwise, is_tail);
            }
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                under(Expr::int(1), a, false);
                under(if *op == Binary::And { a.clone() } else { negation(a) }, b, false);
            }
            node => {
                expr.for_each_child(&mut |child| under(Expr::int(1), child, false));
                let Node::Recur(position) = node else { return };
                let sum = |numbers: &[Expr]| Expr::join(Binary::Add, numbers).unwrap_or_else(|| Expr::int(0));
                let (old, new) =
                    (sum(&(0..position.len()).map(Expr::position).collect::<Vec<_>>()), sum(position));
                let slack = if position.len() == 1 { -16 } else { 0 };
                let shrinks = scope.facts.at_least(&(&old * 3 - &new * 4), slack);
                calls.push((is_tail, shrinks || scope.facts.at_least(&(old - new), 0), shrinks));
            }
        }
    }

    /// What the calls that are no tail calls can give. It is an error if they could be too many or too deep.
    fn range_of_calls(&mut self, formula: &Expr, calls: &[Call], scope: &Scope) -> Result<Interval> {
        if calls.iter().all(|call| call.0) {
            return Ok(Interval::all());
        }
        let is_shallow = calls.iter().all(|&(is_tail, stays, shrinks)| if is_tail { stays } else { shrinks });
        if !is_shallow || most_calls(formula, true) > 1 {
            let how = if is_shallow { "too often" } else { "too deeply" };
            return Err(Error::no_answer(format!("the pattern may call itself {how} to be exported")));
        }
        let mut scope = Scope { calls: between(0, 0), ..scope.clone() };
        for _ in 0..MAX_DEPTH {
            // A range of one number would be written as that number, and hide the call.
            let wider = self.number(formula, &scope)?.range.union(&scope.calls).union(&between(0, 1));
            if wider == scope.calls {
                break;
            }
            scope.calls = match Kind::Long.holds(&wider) {
                true => wider,
                false if wider.at_least(0) => from(0),
                false => Interval::all(),
            };
        }
        Ok(scope.calls)
    }

    /// The whole body of the function.
    fn returns(&mut self, formula: &Expr, sense: Sense, scope: &Scope) -> Result<()> {
        if !has_tail_call(formula) {
            return self.tail(formula, sense, Place::End, scope);
        }
        if let Node::If(condition, then, otherwise) = formula.node()
            && !(has_tail_call(then) && has_tail_call(otherwise))
            && repeated_call(formula).is_none()
            && self.test(condition, scope)?.range.holds().is_none()
        {
            let (goes_on, next, last) = match has_tail_call(then) {
                true => (condition.clone(), then, otherwise),
                false => (negation(condition), otherwise, then),
            };
            let (test, inner) = (self.test(&goes_on, scope)?, scope.given(&goes_on, self.meter));
            self.block(self.lang.repeat_while, &[&test], |writer| {
                writer.tail(next, sense, Place::Loop, &inner)
            })?;
            return self.tail(last, sense, Place::End, &scope.given(&negation(&goes_on), self.meter));
        }
        let body = self.body(|writer| writer.tail(formula, sense, Place::Loop, scope))?;
        self.braced(self.lang.forever, body);
        Ok(())
    }

    /// Statements that return the value of `expr`, or go round the loop for it.
    fn tail(&mut self, expr: &Expr, sense: Sense, place: Place, scope: &Scope) -> Result<()> {
        if let Some(repeated) = repeated_call(expr) {
            let (var, value) = (scope.spare(), self.number(&repeated, scope)?);
            let scope = scope.with(var, self.keep("value", value));
            return self.tail(&replaced(expr, &repeated, &var.into()), sense, place, &scope);
        }
        match expr.node() {
            Node::If(condition, then, otherwise) => {
                let (condition, first, second) = match has_tail_call(then) && !has_tail_call(otherwise) {
                    true => (negation(condition), otherwise, then),
                    false => (condition.clone(), then, otherwise),
                };
                if self.is_sure(&condition, scope)? {
                    return self.tail(first, sense, place, scope);
                }
                self.when(&condition, scope, |writer, scope| {
                    writer.tail(first, sense, Place::Branch, scope)
                })?;
                self.tail(second, sense, place, &scope.given(&negation(&condition), self.meter))
            }
            Node::Recur(position) => {
                self.go_to(position, sense, scope)?;
                if place == Place::Branch {
                    self.statement("continue");
                }
                Ok(())
            }
            _ => {
                let value =
                    if sense == Sense::Outcome { self.test(expr, scope) } else { self.long(expr, scope) }?;
                match place {
                    Place::End => self.result(&value),
                    _ => self.statement(&format!("return {}", value.text)),
                }
                Ok(())
            }
        }
    }

    /// Gives the position's variables their next values, all at once.
    fn go_to(&mut self, position: &[Expr], sense: Sense, scope: &Scope) -> Result<()> {
        let mut numbers = match sense {
            Sense::Descent => position.iter().map(|number| self.long(number, scope)).collect(),
            _ => self.reached(position, scope),
        }?;
        let changed: Vec<usize> =
            (0..position.len()).filter(|&axis| position[axis] != Expr::position(axis)).collect();
        let name = |axis: usize| scope.numbers[&Var::Position(axis)].text.as_str();
        let Some((&last, others)) = changed.split_last() else {
            self.statement(&call("fail", &[atom(self.lang.quoted("the formula never ends"))]).text);
            return Ok(());
        };
        for &axis in others {
            numbers[axis] = self.keep(&format!("next_{}", name(axis)), numbers[axis].clone());
        }
        for &axis in [last].iter().chain(others) {
            self.update(name(axis), &numbers[axis]);
        }
        Ok(())
    }

    /// `n /= 2` where that says the same as `n = n / 2`.
    fn update(&mut self, name: &str, value: &Code) {
        match value.text.split(' ').collect::<Vec<_>>()[..] {
            [first, sign, operand] if first == name => self.assign(name, sign, operand),
            _ => self.assign(name, "", &value.text),
        }
    }
}

/// Where statements stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// At the end of the function.
    End,
    /// At the end of its loop.
    Loop,
    /// In a branch that more code follows.
    Branch,
}
