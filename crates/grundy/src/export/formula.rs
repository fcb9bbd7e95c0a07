//! A formula as a function: tail calls become a loop, and other calls must be few and shallow.

use super::code::{Code, Kind, between, from};
use super::condition::{all, binary, fixed, here, negation};
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::law::Sense;
use grundy_core::{Binary, Error, Expr, Node, Var};

/// No chain of calls is longer, if each takes a quarter off a position within the range.
const MAX_DEPTH: usize = 230;
/// A heap's call may fall short of that quarter by a quarter of this, which matters only for small heaps.
const SLACK: i64 = 16;

fn is_call(node: &Node) -> bool {
    matches!(node, Node::Recur(_))
}

fn has_tail_call(expr: &Expr) -> bool {
    match expr.node() {
        Node::If(_, then, otherwise) => has_tail_call(then) || has_tail_call(otherwise),
        node => is_call(node),
    }
}

/// The condition and the branches of an `if`, with a branch that makes no tail call first.
fn branches(expr: &Expr) -> Option<(Expr, &Expr, &Expr)> {
    let Node::If(condition, then, otherwise) = expr.node() else { return None };
    let is_swapped = has_tail_call(then) && !has_tail_call(otherwise);
    Some(if is_swapped {
        (negation(condition), otherwise, then)
    } else {
        (condition.clone(), then, otherwise)
    })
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

struct Call {
    is_tail: bool,
    /// Whether its position is sure to be no larger, and whether to be a quarter smaller.
    stays: bool,
    shrinks: bool,
}

impl Writer<'_> {
    /// Writes `grundy`, or `wins`. It gives whether the function may take time in proportion to the position.
    pub(super) fn formula(&mut self, formula: &Expr, sense: Sense, conditions: &[Expr]) -> bool {
        if sense == Sense::Outcome && formula.any(&is_call) {
            // The calls give numbers.
            let is_slow = self.formula(formula, Sense::Value, conditions);
            self.function_of(&binary(Node::Recur(here(self.rules.arity())), Binary::Ne, 0), sense, &[]);
            return is_slow;
        }
        self.function_of(formula, sense, conditions)
    }

    fn function_of(&mut self, formula: &Expr, sense: Sense, conditions: &[Expr]) -> bool {
        let (name, result) =
            if sense == Sense::Outcome { ("wins", "bool") } else { ("grundy", self.lang.integer(false)) };
        let mut calls = Vec::new();
        self.function(self.lang.function, name, result, |writer| {
            writer.take_position("");
            // A call may go to a position where the others fail.
            writer.assume(&if formula.any(&is_call) { fixed(conditions) } else { all(conditions) });
            if sense == Sense::Value {
                writer.find_calls(formula, true, &mut calls);
                writer.bound_calls(formula, &calls);
            }
            writer.returns(formula, sense);
        });
        calls.iter().any(|call| !call.shrinks)
    }

    fn find_calls(&mut self, expr: &Expr, is_tail: bool, calls: &mut Vec<Call>) {
        match expr.node() {
            _ if !expr.any(&is_call) => {}
            Node::If(condition, then, otherwise) => {
                self.find_calls(condition, false, calls);
                self.given(condition, |writer| writer.find_calls(then, is_tail, calls));
                self.given(&negation(condition), |writer| writer.find_calls(otherwise, is_tail, calls));
            }
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                self.find_calls(a, false, calls);
                let goes_on = if *op == Binary::And { a.clone() } else { negation(a) };
                self.given(&goes_on, |writer| writer.find_calls(b, false, calls));
            }
            node => {
                expr.for_each_child(&mut |child| self.find_calls(child, false, calls));
                let Node::Recur(position) = node else { return };
                let sum = |numbers: &[Expr]| Expr::join(Binary::Add, numbers).unwrap_or_else(|| Expr::int(0));
                let (old, new, facts) = (sum(&here(position.len())), sum(position), &self.scope.facts);
                let shrinks =
                    facts.at_least(&(&old * 3 - &new * 4), if position.len() == 1 { -SLACK } else { 0 });
                calls.push(Call { is_tail, stays: shrinks || facts.at_least(&(old - new), 0), shrinks });
            }
        }
    }

    /// Finds what the calls that are no tail calls can give, or refuses them as too many or too deep.
    fn bound_calls(&mut self, formula: &Expr, calls: &[Call]) {
        if calls.iter().all(|call| call.is_tail) {
            return;
        }
        let is_shallow = calls.iter().all(|call| if call.is_tail { call.stays } else { call.shrinks });
        if !is_shallow || most_calls(formula, true) > 1 {
            let how = if is_shallow { "too often" } else { "too deeply" };
            self.refuse(Error::no_answer(format!("the pattern may call itself {how} to be exported")));
        }
        self.scope.calls = between(0, 0);
        for _ in 0..MAX_DEPTH {
            // A range of one number would be written as that number, and hide the call.
            let wider = self.number(formula).range.union(&self.scope.calls).union(&between(0, 1));
            if wider == self.scope.calls {
                break;
            }
            self.scope.calls = match Kind::Long.holds(&wider) {
                true => wider,
                false if wider.at_least(0) => from(0),
                false => Interval::all(),
            };
        }
    }

    /// The whole body of the function.
    fn returns(&mut self, formula: &Expr, sense: Sense) {
        if !has_tail_call(formula) {
            return self.tail(formula, sense, Place::End);
        }
        if let Some((stops, last, next)) = branches(formula)
            && !has_tail_call(last)
            && repeated_call(formula).is_none()
            && self.test(&stops).range.holds().is_none()
        {
            let (goes_on, test) = (negation(&stops), self.test(&negation(&stops)));
            self.block(self.lang.repeat_while, &test, |writer| {
                writer.given(&goes_on, |writer| writer.tail(next, sense, Place::Loop));
            });
            return self.given(&stops, |writer| writer.tail(last, sense, Place::End));
        }
        self.forever(|writer| writer.tail(formula, sense, Place::Loop));
    }

    /// Statements that return the value of `expr`, or go round the loop for it. They end their block.
    fn tail(&mut self, expr: &Expr, sense: Sense, place: Place) {
        if let Some(repeated) = repeated_call(expr) {
            let (var, value) = (self.scope.spare(), self.number(&repeated));
            let name = self.keep("value", value);
            self.scope.bind(var, name);
            self.tail(&replaced(expr, &repeated, &var.into()), sense, place);
        } else if let Some((condition, first, second)) = branches(expr) {
            if self.is_sure(&condition) {
                return self.tail(first, sense, place);
            }
            self.when(&condition, |writer| writer.tail(first, sense, Place::Branch));
            self.assume(&negation(&condition));
            self.tail(second, sense, place);
        } else if let Node::Recur(position) = expr.node() {
            self.go_to(position, sense);
            if place == Place::Branch {
                self.statement("continue");
            }
        } else {
            let value = if sense == Sense::Outcome { self.test(expr) } else { self.long(expr) };
            if place == Place::End { self.result(&value) } else { self.statement(format!("return {value}")) }
        }
    }

    /// Gives the position's variables their next values, all at once.
    fn go_to(&mut self, position: &[Expr], sense: Sense) {
        let mut numbers = match sense {
            Sense::Descent => position.iter().map(|number| self.long(number)).collect(),
            _ => self.reached(position),
        };
        let changed: Vec<usize> =
            (0..position.len()).filter(|&axis| position[axis] != Expr::position(axis)).collect();
        let Some((&last, others)) = changed.split_last() else { return self.fail("the formula never ends") };
        for &axis in others {
            let wish = format!("next_{}", self.variable_for(Var::Position(axis)));
            numbers[axis] = self.keep(&wish, numbers[axis].clone());
        }
        for &axis in [last].iter().chain(others) {
            self.update(&self.variable_for(Var::Position(axis)), &numbers[axis]);
        }
    }

    /// `n /= 2` where that says the same as `n = n / 2`.
    fn update(&mut self, name: &Code, value: &Code) {
        match value.text.split(' ').collect::<Vec<_>>()[..] {
            [first, sign, operand] if first == name.text => self.assign(name, sign, operand),
            _ => self.assign(name, "", value),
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
