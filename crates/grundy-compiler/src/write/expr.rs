//! Expressions and conditions as steps.

use super::names::{Names, as_arguments};
use super::{Builder, Value};
use crate::function::{Function, word};
use crate::op::{ANY, Bounds, LIMIT, Op};
use crate::program::{Label, Step};
use grundy_core::{Binary, Expr, List, Node, Set, Var};

/// A longer list of expressions is indexed by the definition, and not by a choice for each.
const MAX_CHOICES: usize = 16;

impl Builder<'_> {
    pub(crate) fn value(&mut self, expr: &Expr, names: &Names) -> Value {
        let known = match expr.node() {
            _ if self.is_overgrown() || !expr.of_type().is_number() => Some(self.give_up()),
            Node::Const(number) => word(number).map(|number| self.int(number)),
            Node::Var(var) => names.number(*var),
            // A long constant may still give a short result.
            node if has_long_operand(expr) && !matches!(node, Node::If(..)) => None,
            Node::Unary(op, a) => {
                let a = self.value(a, names);
                Some(self.unary(*op, a))
            }
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (left, is_and) = (self.condition(a, names), *op == Binary::And);
                Some(self.choose(left, &mut |builder, holds| {
                    if holds == is_and { builder.condition(b, names) } else { builder.int(holds.into()) }
                }))
            }
            Node::Binary(op, a, b) => {
                let (a, b) = (self.value(a, names), self.value(b, names));
                Some(self.binary(*op, a, b))
            }
            Node::If(condition, then, otherwise) => {
                let truth = self.value(condition, names);
                Some(self.choose(truth, &mut |builder, holds| {
                    builder.value(if holds { then } else { otherwise }, names)
                }))
            }
            Node::In(member, set) => {
                let member = self.value(member, names);
                self.members(set, names).map(|members| self.contains(&members, member))
            }
            Node::Least(set) | Node::Greatest(set) => Some(self.extreme(expr, set, names)),
            Node::Index(List::Items(items), index) => self.index(items, index, names),
            Node::Recur(arguments) => Some(self.recur(arguments, names)),
            Node::Call(function, arguments) if self.needs_spans(expr, names) => {
                self.of_any_lists(*function, arguments, names)
            }
            Node::Call(function, arguments) => self.of_lists(*function, arguments, names),
            _ => None,
        };
        known.unwrap_or_else(|| self.defined(expr, ANY, names))
    }

    fn condition(&mut self, expr: &Expr, names: &Names) -> Value {
        let value = self.value(expr, names);
        if value.is_truth() { value } else { self.with(Op::Ne, value, 0) }
    }

    /// Goes to `label` unless the condition holds.
    pub(crate) fn guard(&mut self, condition: &Expr, names: &Names, label: Label) {
        match condition.node() {
            Node::Binary(Binary::And, a, b) => {
                [a, b].into_iter().for_each(|side| self.guard(side, names, label))
            }
            Node::Binary(op, a, b) if op.is_comparison() && !has_long_operand(condition) => {
                let (a, b) = (self.value(a, names), self.value(b, names));
                let (a, b) = if matches!(op, Binary::Ge | Binary::Gt) { (b, a) } else { (a, b) };
                match op {
                    Binary::Le | Binary::Ge => self.keep_at_most(a, b, label),
                    Binary::Lt | Binary::Gt if a.high < LIMIT => {
                        let next = self.with(Op::Add, a, 1);
                        self.keep_at_most(next, b, label);
                    }
                    Binary::Lt | Binary::Gt => {
                        let fails = self.binary(Binary::Ge, a, b);
                        self.leave_if(fails, label);
                    }
                    Binary::Eq => self.keep_equal(a, b, label),
                    _ => self.keep_apart(a, b, label),
                }
            }
            _ => {
                let value = self.value(condition, names);
                let fails = self.with(Op::Eq, value, 0);
                self.leave_if(fails, label);
            }
        }
    }

    /// An expression straight from the definition.
    pub(super) fn defined(&mut self, expr: &Expr, (least, most): Bounds, names: &Names) -> Value {
        let is_closed = expr.params().iter().all(|&param| names.get(Var::Param(param)).is_some())
            && !expr.any(&|node| matches!(node, Node::Recur(_)));
        let free = names.free(|visit| visit(expr)).filter(|_| is_closed);
        let Some((arguments, change)) = free.and_then(as_arguments) else { return self.give_up() };
        let expr = change(expr);
        let (low, high) = self.estimate(&expr, &arguments);
        let bounds = (low.max(least), high.min(most));
        self.once(&arguments, |builder| builder.call(Function::Value(expr), &arguments, bounds))
    }

    /// Whether a number is in a set that reads nothing but that number, as the first of a position, and `others`.
    pub(super) fn defined_member(&mut self, set: Set, x: Value, others: &[Value]) -> Value {
        let test = Node::In(Expr::position(0), Box::new(set)).into();
        self.call(Function::Value(test), &[&[x], others].concat(), (0, 1))
    }

    fn index(&mut self, items: &[Expr], index: &Expr, names: &Names) -> Option<Value> {
        let constants: Option<Vec<i64>> = items.iter().map(|item| word(item.as_const()?)).collect();
        (!items.is_empty() && (constants.is_some() || items.len() <= MAX_CHOICES)).then_some(())?;
        let index = self.value(index, names);
        let index = self.expect(index, (0, items.len() as i64 - 1));
        let Some(constants) = constants else { return Some(self.chosen_item(items, 0, index, names)) };
        let (start, bounds) = self.add_data(&constants);
        let place = self.with(Op::Add, index, start);
        Some(self.item(place, bounds))
    }

    fn chosen_item(&mut self, items: &[Expr], place: usize, index: Value, names: &Names) -> Value {
        let is_here =
            if place + 1 == items.len() { self.int(1) } else { self.with(Op::Eq, index, place as i64) };
        self.choose(is_here, &mut |builder, is_here| match is_here {
            true => builder.value(&items[place], names),
            false => builder.chosen_item(items, place + 1, index, names),
        })
    }

    /// `g(…)`, which the caller answers.
    fn recur(&mut self, arguments: &[Expr], names: &Names) -> Value {
        let position: Vec<Value> = arguments.iter().map(|argument| self.value(argument, names)).collect();
        let none = self.int(0);
        let count = self.put(none, &position);
        let answer = self.ask(count);
        self.doubt_failure(answer, ANY)
    }

    /// Adds to the `count` numbers for the caller, and gives their new count.
    pub(crate) fn put(&mut self, count: Value, numbers: &[Value]) -> Value {
        let count = numbers.iter().fold(count, |index, number| {
            self.effect(Step::Put { index: index.register, number: number.register });
            self.with(Op::Add, index, 1)
        });
        self.program.numbers = self.program.numbers.max(count.high as usize);
        count
    }

    pub(crate) fn ask(&mut self, count: Value) -> Value {
        let answer = self.fresh(super::WORD);
        self.effect(Step::Ask { to: answer.register, count: count.register });
        answer
    }
}

fn has_long_operand(expr: &Expr) -> bool {
    let mut found = false;
    expr.for_each_child(&mut |child| found |= child.as_const().is_some_and(|number| word(number).is_none()));
    found
}
