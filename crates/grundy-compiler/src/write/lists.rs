//! Constant lists, which stand in a program's data, and the sums and tests that run over lists without making them.

use super::names::{Held, Meaning};
use super::sets::{IN_ORDER, Walk};
use super::{Builder, Names, Value};
use crate::function::word;
use crate::op::{ANY, Bounds, LIMIT, Op};
use crate::program::Manner;
use grundy_core::lang::Function;
use grundy_core::{Collection, Datum, Expr, Node, Set, Type};

/// A program with more data is not written: it is 64 MiB.
const MAX_DATA: usize = 1 << 23;

/// A longer list that ascends is searched by bisection.
const MAX_SCANNED: i64 = 32;

pub(super) type Entries<'f, 'b> = dyn FnMut(&mut Builder<'b>, Meaning) + 'f;

impl<'b> Builder<'b> {
    /// Gives the place of the first word, and the bounds of all.
    pub(super) fn add_data(&mut self, words: &[i64]) -> (i64, Bounds) {
        let start = self.program.data.len();
        self.program.lease = None;
        self.has_failed |= start + words.len() > MAX_DATA || self.meter.tick(words.len() as u64).is_err();
        self.program.lease = self.meter.lease(16 * (start + words.len()) as u64).ok();
        self.has_failed |= self.program.lease.is_none();
        if !self.has_failed {
            self.program.data.extend(words);
        }
        (start as i64, (*words.iter().min().unwrap_or(&0), *words.iter().max().unwrap_or(&0)))
    }

    fn lay_out(&mut self, datum: &Datum) -> Option<Held> {
        let list = datum.as_several().filter(|list| list.kind != Collection::Text && !self.has_failed)?;
        let address = std::sync::Arc::as_ptr(list).addr();
        if let Some(&held) = self.held.get(&address) {
            return Some(held);
        }
        let (mut words, (mut low, mut high)) = (vec![list.items.len() as i64], (LIMIT, -LIMIT));
        let (mut longest, mut ascends) =
            (words[0], list.items.is_sorted_by(|a, b| a.as_integer() <= b.as_integer()));
        for item in &list.items {
            let (word, bounds) = match item.as_integer() {
                Some(number) => word(number).map(|number| (number, (number, number)))?,
                None => {
                    let inner = self.lay_out(item)?;
                    (longest, ascends) = (longest.max(inner.longest), ascends && inner.ascends);
                    (inner.place.low, inner.bounds)
                }
            };
            words.push(word);
            (low, high) = (low.min(bounds.0), high.max(bounds.1));
        }
        // An inner list needs no register.
        let start = self.add_data(&words).0;
        let held = Held { place: Value::new(0, (start, start), 0), bounds: (low, high), longest, ascends };
        self.held.insert(address, held);
        Some(held)
    }

    /// A list that is constant, or is an entry of one that is.
    pub(super) fn held(&mut self, expr: &Expr, names: &Names) -> Option<Held> {
        match expr.node() {
            Node::Datum(datum) => {
                self.lay_out(datum).map(|held| Held { place: self.int(held.place.low), ..held })
            }
            Node::Var(var) if let Meaning::List(held) = names.get(*var)? => Some(held),
            Node::Call(Function::Entry, arguments) => {
                let (list, place) = self.entry(&arguments[0], &arguments[1], names)?;
                Some(self.inner(list, place))
            }
            Node::Call(Function::Unpack(count), arguments) => {
                let list = self.held(&arguments[0], names)?;
                let len = self.len(list);
                self.expect(len, (*count as i64, *count as i64));
                Some(list)
            }
            _ => None,
        }
    }

    pub(super) fn len(&mut self, list: Held) -> Value {
        self.item(list.place, (0, list.longest))
    }

    /// The list that is the entry at a place.
    fn inner(&mut self, list: Held, place: Value) -> Held {
        Held { place: self.item(place, (0, list.place.high)), ..list }
    }

    /// The list of `X[i]`, and the place of the entry.
    fn entry(&mut self, list: &Expr, index: &Expr, names: &Names) -> Option<(Held, Value)> {
        let list = self.held(list, names)?;
        let (index, len) = (self.value(index, names), self.len(list));
        let is_inside = self.op(Op::Below, index, len);
        let (no, index) = (self.int(0), self.within(index, (0, len.high - 1)));
        self.doubt_if(Op::Eq, is_inside, no);
        let first = self.with(Op::Add, list.place, 1);
        Some((list, self.op(Op::Add, first, index)))
    }

    /// Writes `body` for the place of each entry.
    pub(super) fn each_held(&mut self, list: Held, manner: Manner, body: &mut dyn FnMut(&mut Self, Value)) {
        let (len, first) = (self.len(list), self.with(Op::Add, list.place, 1));
        self.repeat(len, manner, &mut |builder, turn| {
            let place = builder.op(Op::Add, first, turn);
            body(builder, place);
        });
    }

    /// Whether a list of numbers has this one.
    pub(super) fn holds(&mut self, list: Held, x: Value) -> Value {
        if list.ascends && list.longest > MAX_SCANNED {
            let (len, start) = (self.len(list), self.with(Op::Add, list.place, 1));
            let end = self.op(Op::Add, start, len);
            let rank = self.call(crate::function::Function::Rank, &[start, end, x], (0, list.longest));
            let place = self.op(Op::Add, list.place, rank);
            let last = self.item(place, ANY);
            let (is_last, none) = (self.op(Op::Eq, last, x), self.int(0));
            return self.select(rank, is_last, none);
        }
        self.exists(&mut |builder, found| {
            builder.each_held(list, Manner::Lazy, &mut |builder, place| {
                let entry = builder.item(place, list.bounds);
                let is_this = builder.op(Op::Eq, entry, x);
                builder.leave_if(is_this, found);
            });
        })
    }

    /// Whether the steps that `search` writes go to the label that it is given.
    pub(super) fn exists(&mut self, search: &mut dyn FnMut(&mut Self, usize)) -> Value {
        let (yes, no) = (self.int(1), self.int(0));
        let answer = self.variable(yes);
        self.block(|builder| {
            let found = builder.skip;
            builder.block(|builder| search(builder, found));
            builder.set(answer, no);
        });
        self.get(answer, (0, 1))
    }

    /// Writes `body` for each entry of a list or a set, in order and with repeats.
    pub(super) fn each_entry(&mut self, list: &Expr, walk: Walk, names: &Names, body: &mut Entries<'_, 'b>) {
        let of_number = &mut |builder: &mut Self, x| body(builder, Meaning::Number(x));
        match list.node() {
            Node::Comprehension(list) => self.clauses(&list.clauses, walk, names, &mut |builder, names| {
                let head = builder.meaning(&list.head, names);
                body(builder, head);
            }),
            Node::Call(Function::List, items) if list.of_type().is_numbers() => {
                let items: Vec<Value> = items.iter().map(|item| self.value(item, names)).collect();
                self.each_item(&items, false, of_number);
            }
            _ if list.of_type().is_numbers() => {
                self.each(&Set::Of(list.clone()), None, walk, names, of_number)
            }
            Node::Call(Function::Runs, list) => self.each_run(&list[0], names, body),
            Node::Call(Function::List, items) if self.room.is_some() => {
                let items: Vec<Meaning> = items.iter().map(|item| self.meaning(item, names)).collect();
                items.into_iter().for_each(|item| self.block(|builder| body(builder, item)));
            }
            _ if self.room.is_some() && !matches!(list.of_type().item(), Type::List(_) | Type::Set) => {
                let Some(list) = self.span(list, names) else { return self.fail() };
                self.repeat(list.len, walk.manner, &mut |builder, index| {
                    let entry = builder.entry_at(list, index);
                    body(builder, entry);
                });
            }
            _ => match self.held(list, names) {
                Some(list) => self.each_held(list, walk.manner, &mut |builder, place| {
                    let inner = builder.inner(list, place);
                    body(builder, Meaning::List(inner));
                }),
                None => self.fail(),
            },
        }
    }

    pub(super) fn meaning(&mut self, expr: &Expr, names: &Names) -> Meaning {
        let other = match self.room {
            _ if expr.of_type().is_number() => None,
            Some(_) => self.datum(expr, names),
            None => self.held(expr, names).map(Meaning::List),
        };
        other.unwrap_or_else(|| Meaning::Number(self.value(expr, names)))
    }

    /// [`Self::of_lists`] for a program that can make them.
    pub(super) fn of_any_lists(
        &mut self,
        function: Function,
        arguments: &[Expr],
        names: &Names,
    ) -> Option<Value> {
        match (function, arguments) {
            (Function::Len, [list]) if let Some(list) = self.datum_len(list, names) => Some(list),
            (Function::Any | Function::All | Function::Sum | Function::Min | Function::Max, [list]) => {
                self.fold_once(function, list, names)
            }
            _ => self.of_spans(function, arguments, names),
        }
    }

    /// The length of a list that need not be made, or is one of lists.
    fn datum_len(&mut self, list: &Expr, names: &Names) -> Option<Value> {
        match (list.node(), list.of_type()) {
            (Node::Comprehension(_) | Node::Call(Function::Runs, _), _) => {
                self.fold_once(Function::Len, list, names)
            }
            (_, Type::List(_)) => self.held(list, names).map(|list| self.len(list)),
            _ => None,
        }
    }

    fn fold_once(&mut self, function: Function, list: &Expr, names: &Names) -> Option<Value> {
        let operands =
            Vec::from_iter(names.free(|visit| visit(list))?.into_iter().map(|name| name.1.operand()));
        Some(self.once(&operands, |builder| builder.fold(function, list, names)))
    }

    /// A function of lists whose result is a number.
    pub(super) fn of_lists(
        &mut self,
        function: Function,
        arguments: &[Expr],
        names: &Names,
    ) -> Option<Value> {
        match (function, arguments) {
            (Function::Entry, [list, index]) => {
                self.entry(list, index, names).map(|(list, place)| self.item(place, list.bounds))
            }
            (Function::Len, [list]) if let Some(list) = self.held(list, names) => Some(self.len(list)),
            (Function::Len, [list]) if is_set_with_repeats(list) => None,
            (
                Function::Any | Function::All | Function::Len | Function::Sum | Function::Min | Function::Max,
                [list],
            ) if list.of_type().is_numbers() && Self::can_walk(list) => self.fold_once(function, list, names),
            _ => None,
        }
    }

    /// Whether a loop over a list binds only numbers and constant lists, and has its first turn without listing the
    /// later ones. If not, the definition can still give a number.
    fn can_walk(list: &Expr) -> bool {
        match list.node() {
            Node::Comprehension(list) => list.clauses.iter().all(|clause| match clause {
                grundy_core::Clause::Let(_, value) => value.of_type().is_number() || is_held(value),
                _ => clause.set().is_none_or(Self::can_walk_set),
            }),
            Node::Call(Function::List, _) => list.of_type().is_numbers(),
            Node::Set(set) => Self::can_walk_set(set),
            _ => is_held(list),
        }
    }

    fn can_walk_set(set: &Set) -> bool {
        match set {
            Set::Of(list) => Self::can_walk(list),
            Set::Upto(set, _) => Self::can_walk_set(set),
            Set::Except(set, excluded) => {
                Self::can_walk_set(set)
                    && (matches!(**excluded, Set::Named(_)) || Self::can_walk_set(excluded))
            }
            _ => !matches!(set, Set::Named(_) | Set::Param(_)),
        }
    }

    pub(super) fn fold(&mut self, function: Function, list: &Expr, names: &Names) -> Value {
        let number = |builder: &mut Self, entry: Meaning| entry.number().unwrap_or_else(|| builder.give_up());
        let walk = IN_ORDER;
        let (op, first) = match function {
            Function::Min => (Op::Min, LIMIT + 1),
            Function::Max => (Op::Max, -LIMIT - 1),
            Function::Sum | Function::Len => (Op::Add, 0),
            _ => {
                let settles = if function == Function::Any { Op::Ne } else { Op::Eq };
                let is_settled = self.exists(&mut |builder, found| {
                    builder.each_entry(list, walk, names, &mut |builder, entry| {
                        let entry = number(builder, entry);
                        let truth = builder.with(settles, entry, 0);
                        builder.leave_if(truth, found);
                    });
                });
                return self.with(settles, is_settled, 0);
            }
        };
        let first = self.int(first);
        let result = self.variable(first);
        self.block(|builder| {
            builder.each_entry(list, walk, names, &mut |builder, entry| {
                let entry = if function == Function::Len { builder.int(1) } else { number(builder, entry) };
                let before = builder.get(result, (first.low.min(-LIMIT), first.high.max(LIMIT)));
                let after = builder.checked(op, before, entry);
                builder.set(result, after);
            });
        });
        let result = self.get(result, super::WORD);
        self.expect(result, ANY)
    }
}

/// Whether it is a set that is cut from a list. A loop over it sees the list's repeats, which its length does not count.
fn is_set_with_repeats(expr: &Expr) -> bool {
    fn has_repeats(set: &Set) -> bool {
        match set {
            Set::Upto(set, _) | Set::Except(set, _) => has_repeats(set),
            Set::Of(list) => *list.of_type() != Type::Set || is_set_with_repeats(list),
            _ => false,
        }
    }
    matches!(expr.node(), Node::Set(set) if has_repeats(set))
}

fn is_held(list: &Expr) -> bool {
    match list.node() {
        Node::Call(Function::Entry | Function::Unpack(_), arguments) => is_held(&arguments[0]),
        Node::Datum(datum) => !has_text(datum),
        node => matches!(node, Node::Var(_)),
    }
}

fn has_text(datum: &Datum) -> bool {
    datum.as_several().is_some_and(|list| list.kind == Collection::Text || list.items.iter().any(has_text))
}
