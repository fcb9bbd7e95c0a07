//! Making lists, sets and texts. Each place in a program that makes one has a slot of the frame's numbers to itself.
//!
//! All slots have the same room, which is an input. A list that outgrows it ends the program early.

use super::lists::Entries;
use super::names::{Meaning, Span};
use super::sets::{IN_ORDER, Members};
use super::{Builder, Names, Value};
use crate::op::{ANY, Bounds, Op};
use crate::program::{EARLY, MAX_ROOM, Manner, Register, Step};
use grundy_core::lang::Function;
use grundy_core::{Collection, Expr, Node, Set};

/// Those of a place in the slots, of which there are fewer than registers.
const PLACE: Bounds = (0, MAX_ROOM * super::MAX_REGISTERS as i64);

/// A slot that is being filled.
#[derive(Clone, Copy)]
pub(super) struct Out {
    pub(super) start: Value,
    end: Value,
    /// The variable for the place of the next word.
    next: Register,
}

impl<'b> Builder<'b> {
    /// An empty one. `None` if the program has no slots.
    pub(super) fn slot(&mut self) -> Option<Out> {
        let (room, number) = (self.room?, self.program.slots);
        self.program.slots += 1;
        Some(self.slot_at(number, room))
    }

    pub(super) fn slot_at(&mut self, number: usize, room: Value) -> Out {
        let [start, end] = [number, number + 1].map(|number| self.with(Op::Mul, room, number as i64));
        Out { start, end, next: self.variable(start) }
    }

    /// The place of the next word.
    pub(super) fn here(&mut self, out: Out) -> Value {
        self.get(out.next, PLACE)
    }

    /// What has been added from a place on.
    pub(super) fn since(&mut self, out: Out, start: Value, kind: Collection) -> Span {
        let end = self.here(out);
        let len = self.bounded(Op::Sub, end, start, (0, MAX_ROOM));
        Span { start, len, kind, bounds: ANY, made_at: Some(self.loops.len()) }
    }

    /// Gives the place of so many more words.
    pub(super) fn reserve(&mut self, out: Out, count: Value) -> Value {
        let start = self.here(out);
        let end = self.op(Op::Add, start, count);
        let is_full = self.op(Op::Lt, out.end, end);
        self.leave_if(is_full, EARLY);
        self.set(out.next, end);
        start
    }

    pub(super) fn put_at(&mut self, start: Value, index: Value, number: Value) {
        let place = self.op(Op::Add, start, index);
        self.effect(Step::Put { index: place.register, number: number.register });
    }

    /// Gives the place of the first.
    pub(super) fn add(&mut self, out: Out, numbers: &[Value]) -> Value {
        let count = self.int(numbers.len() as i64);
        let start = self.reserve(out, count);
        for (&number, index) in numbers.iter().zip(0..) {
            let index = self.int(index);
            self.put_at(start, index, number);
        }
        start
    }

    /// Gives the place of the first item.
    fn copy(&mut self, list: Span, out: Out, is_reversed: bool) -> Value {
        let (start, last) = (self.reserve(out, list.len), self.with(Op::Sub, list.len, 1));
        self.repeat(list.len, Manner::Brief, &mut |builder, index| {
            let source = if is_reversed { builder.op(Op::Sub, last, index) } else { index };
            let item = builder.read(list, source);
            builder.put_at(start, index, item);
        });
        start
    }

    /// Sorts what has been added from a place on. A set also loses its repeats.
    pub(super) fn sort(&mut self, out: Out, start: Value, is_set: bool) {
        let end = self.here(out);
        let end = self.call(crate::function::Function::Sort { is_set }, &[start, end], PLACE);
        self.set(out.next, end);
    }

    /// Adds the items of a collection, and gives its kind.
    pub(super) fn append(&mut self, list: &Expr, out: Out, names: &Names) -> Option<Collection> {
        let Some(list) = self.view(list, names) else { return self.make(list, out, names) };
        self.copy(list, out, false);
        Some(list.kind)
    }

    /// The same for one that is not there already.
    pub(super) fn make(&mut self, list: &Expr, out: Out, names: &Names) -> Option<Collection> {
        (!self.is_overgrown()).then_some(())?;
        match list.node() {
            Node::Call(function, arguments) => self.make_by(*function, arguments, out, names),
            Node::Comprehension(_) => {
                self.add_entries(list, out, names);
                Some(Collection::List)
            }
            Node::Set(set) => {
                let (members, start) = (self.members(set, names)?, self.here(out));
                self.add_members(&members, None, out);
                if !members.ascends {
                    self.sort(out, start, true);
                }
                Some(Collection::Set)
            }
            Node::If(condition, then, otherwise) => {
                let (truth, mut kinds) = (self.value(condition, names), Vec::new());
                self.choose(truth, &mut |builder, holds| {
                    kinds.push(builder.append(if holds { then } else { otherwise }, out, names));
                    builder.int(0)
                });
                kinds.into_iter().reduce(|a, b| a.filter(|_| a == b))?
            }
            _ => None,
        }
    }

    fn make_by(
        &mut self,
        function: Function,
        arguments: &[Expr],
        out: Out,
        names: &Names,
    ) -> Option<Collection> {
        let start = self.here(out);
        match (function, arguments) {
            (Function::List, items) => {
                let items: Option<Vec<_>> =
                    items.iter().map(|item| self.flat(item, names)?.number()).collect();
                self.add(out, &items?);
                Some(Collection::List)
            }
            (Function::Set, [list]) => {
                self.add_entries(list, out, names);
                self.sort(out, start, true);
                Some(Collection::Set)
            }
            (Function::Concat, [a, b]) => {
                let kind = self.append(a, out, names)?;
                self.append(b, out, names).filter(|&other| other == kind)
            }
            (Function::Repeat, [list, times]) => {
                let (list, times, never) = (self.span(list, names)?, self.value(times, names), self.int(0));
                let times = self.select(list.len, times, never);
                self.repeat(times, Manner::Lazy, &mut |builder, _| _ = builder.copy(list, out, false));
                Some(list.kind)
            }
            (Function::Sorted, [list]) => {
                let kind = self.append(list, out, names)?;
                self.sort(out, start, false);
                Some(self.since(out, start, kind).kind_in_order())
            }
            (Function::Reversed, [list]) => {
                let list = self.span(list, names)?;
                self.copy(list, out, true);
                Some(list.kind_in_order())
            }
            (Function::Put, [list, index, entry]) => {
                let list = self.span(list, names)?;
                let (index, entry) = (self.index_in(list, index, names), self.flat(entry, names)?);
                self.replace(list, index, entry, out).map(|()| list.kind)
            }
            (Function::Slice, [list, indexes]) => {
                let list = self.span(list, names)?;
                let indexes = match indexes.node() {
                    Node::Set(set) => self.members(set, names)?,
                    _ => self.members(&Set::Of(indexes.clone()), names)?,
                };
                self.block(|builder| {
                    builder.each_index(indexes, list.len, &mut |builder, index| {
                        let item = builder.read(list, index);
                        builder.add(out, &[item]);
                    });
                });
                Some(list.kind_in_order())
            }
            (Function::Union | Function::Intersection, [a, b]) => {
                let is_endless = matches!(a.node(), Node::Set(set) if set.is_endless());
                let [a, b] = if is_endless { [b, a] } else { [a, b] }.map(|set| match set.node() {
                    Node::Set(set) => self.members(set, names),
                    _ => self.members(&Set::Of(set.clone()), names),
                });
                // A loop over the others sees their repeats.
                let (a, b) = a.zip(b).filter(|(a, b)| a.ascends && b.ascends)?;
                self.add_members(&a, Some(&b).filter(|_| function == Function::Intersection), out);
                if function == Function::Union {
                    self.add_members(&b, None, out);
                    self.sort(out, start, true);
                }
                Some(Collection::Set)
            }
            _ => None,
        }
    }

    /// `put`, where a text takes a text of any length.
    fn replace(&mut self, list: Span, index: Value, entry: Meaning, out: Out) -> Option<()> {
        match (list.kind, entry) {
            (Collection::List, Meaning::Number(entry)) => {
                let start = self.copy(list, out, false);
                self.put_at(start, index, entry);
            }
            (Collection::Text, Meaning::Span(entry)) if entry.kind == Collection::Text => {
                let next = self.with(Op::Add, index, 1);
                let rest = self.bounded(Op::Sub, list.len, next, (0, list.len.high));
                for piece in [Span { len: index, ..list }, entry, self.piece(list, next, rest)] {
                    self.copy(piece, out, false);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Adds what a loop over a list sees, which must be numbers.
    fn add_entries(&mut self, list: &Expr, out: Out, names: &Names) {
        self.block(|builder| {
            builder.each_entry(list, IN_ORDER, names, &mut |builder, entry| match entry.number() {
                Some(number) => _ = builder.add(out, &[number]),
                None => builder.fail(),
            });
        });
    }

    fn add_members(&mut self, members: &Members, within: Option<&Members>, out: Out) {
        self.block(|builder| {
            builder.each_member(members, IN_ORDER, &mut |builder, member| {
                if let Some(within) = within {
                    let is_in = builder.contains(within, member);
                    let is_out = builder.with(Op::Eq, is_in, 0);
                    builder.leave_if(is_out, builder.skip);
                }
                builder.add(out, &[member]);
            });
        });
    }

    /// Writes `body` for the `[start, length]` of each run of true entries.
    pub(super) fn each_run(&mut self, list: &Expr, names: &Names, body: &mut Entries<'_, 'b>) {
        let (Some(out), zero) = (self.slot(), self.int(0)) else { return self.fail() };
        self.add_entries(list, out, names);
        // A false entry ends the last run.
        self.add(out, &[zero]);
        let (list, next) = (self.since(out, out.start, Collection::List), self.variable(zero));
        self.repeat(list.len, Manner::Lazy, &mut |builder, index| {
            let entry = builder.read(list, index);
            builder.leave_if(entry, builder.skip);
            let (start, after) = (builder.get(next, (0, MAX_ROOM)), builder.with(Op::Add, index, 1));
            builder.set(next, after);
            let (is_empty, len) = (builder.op(Op::Eq, start, index), builder.op(Op::Sub, index, start));
            builder.leave_if(is_empty, builder.skip);
            let Some(pair) = builder.slot() else { return };
            builder.add(pair, &[start, len]);
            let pair = builder.since(pair, pair.start, Collection::List);
            let len = builder.int(2);
            body(builder, Meaning::Span(Span { len, bounds: (0, MAX_ROOM), ..pair }));
        });
    }
}
