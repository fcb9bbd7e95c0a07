//! Lists, sets and texts that are known only as the program runs: reading and comparing them.
//!
//! Types may leave it open what an entry is. Here that follows from the position, and what does not fit is not written.

use super::names::{Meaning, Span};
use super::{Builder, Names, Value, WORD};
use crate::function::word;
use crate::op::{ANY, Op};
use crate::program::{Manner, Step};
use grundy_core::lang::Function;
use grundy_core::{Binary, Collection, Datum, Expr, Node, Type};

impl Builder<'_> {
    /// Whether the definition cannot evaluate an expression from numbers alone, in a program that has slots.
    pub(super) fn needs_spans(&self, expr: &Expr, names: &Names) -> bool {
        let is_list = |var| matches!(names.get(var), Some(Meaning::List(_) | Meaning::Span(_)));
        self.room.is_some() && expr.any(&|node| matches!(node, Node::Var(var) if is_list(*var)))
    }

    /// An expression whose type is not that of numbers.
    pub(super) fn datum(&mut self, expr: &Expr, names: &Names) -> Option<Meaning> {
        self.room?;
        match (expr.node(), expr.of_type()) {
            (_, Type::List(_) | Type::Set) if let Some(list) = self.held(expr, names) => {
                Some(Meaning::List(list))
            }
            (Node::Var(var), _) if let Meaning::Number(x) = names.get(*var)? => Some(Meaning::Number(x)),
            (Node::Call(Function::Entry, arguments), _) => self.entry_of(&arguments[0], &arguments[1], names),
            (Node::Call(function @ (Function::Min | Function::Max), list), _) => {
                Some(Meaning::Number(self.fold(*function, &list[0], names)))
            }
            _ => self.span(expr, names).map(Meaning::Span),
        }
    }

    /// A collection of numbers or characters. It is made only if it is not there already.
    pub(super) fn span(&mut self, expr: &Expr, names: &Names) -> Option<Span> {
        self.view(expr, names).or_else(|| {
            let out = self.slot()?;
            let kind = self.make(expr, out, names)?;
            Some(self.since(out, out.start, kind))
        })
    }

    /// The same, if it needs no copy.
    pub(super) fn view(&mut self, expr: &Expr, names: &Names) -> Option<Span> {
        self.room.filter(|_| !self.is_overgrown())?;
        match expr.node() {
            Node::Var(var) if let Meaning::Span(span) = names.get(*var)? => Some(span),
            Node::Datum(Datum::Several(list)) if !expr.of_type().is_numbers() => {
                let words: Vec<i64> =
                    list.items.iter().map(|item| word(item.as_integer()?)).collect::<Option<_>>()?;
                let (start, bounds) = self.add_data(&words);
                let (start, len) = (self.int(start), self.int(words.len() as i64));
                Some(Span { start, len, kind: list.kind, bounds, made_at: None })
            }
            _ if expr.of_type().is_numbers()
                && let Some(list) = self.held(expr, names) =>
            {
                let kind = if *expr.of_type() == Type::Set { Collection::Set } else { Collection::List };
                let (start, len) = (self.with(Op::Add, list.place, 1), self.len(list));
                Some(Span { start, len, kind, bounds: list.bounds, made_at: None })
            }
            Node::Call(Function::Entry, arguments) => {
                match self.entry_of(&arguments[0], &arguments[1], names)? {
                    Meaning::Span(character) => Some(character),
                    _ => None,
                }
            }
            Node::Call(Function::Unpack(count), list) => {
                let list = self.span(&list[0], names)?;
                Some(Span { len: self.expect(list.len, (*count as i64, *count as i64)), ..list })
            }
            Node::Call(Function::Slice, arguments)
                if let Node::Set(set) = arguments[1].node()
                    && matches!(&**set, grundy_core::Set::Range { step, .. } if step.is(1)) =>
            {
                let (list, indexes) = (self.span(&arguments[0], names)?, self.members(set, names)?);
                let (from, len) = self.stretch(&indexes, list.len)?;
                Some(Span { kind: list.kind_in_order(), ..self.piece(list, from, len) })
            }
            _ => None,
        }
    }

    pub(super) fn piece(&mut self, list: Span, from: Value, len: Value) -> Span {
        Span { start: self.op(Op::Add, list.start, from), len, ..list }
    }

    /// The item at an index that is inside.
    pub(super) fn read(&mut self, list: Span, index: Value) -> Value {
        let place = self.op(Op::Add, list.start, index);
        if list.made_at.is_none() {
            return self.item(place, list.bounds);
        }
        // A slot changes, so this is neither shared nor hoisted.
        let item = self.fresh(WORD);
        self.push(Step::Get { to: item.register, index: place.register });
        self.within(item, list.bounds)
    }

    /// An index, which is doubted outside the list.
    pub(super) fn index_in(&mut self, list: Span, index: &Expr, names: &Names) -> Value {
        let index = self.value(index, names);
        let (is_inside, no) = (self.op(Op::Below, index, list.len), self.int(0));
        self.doubt_if(Op::Eq, is_inside, no);
        self.within(index, (0, list.len.high - 1))
    }

    /// The entry of a text is a text of one character.
    pub(super) fn entry_at(&mut self, list: Span, index: Value) -> Meaning {
        let one = self.int(1);
        match list.kind {
            Collection::Text => Meaning::Span(self.piece(list, index, one)),
            _ => Meaning::Number(self.read(list, index)),
        }
    }

    fn entry_of(&mut self, list: &Expr, index: &Expr, names: &Names) -> Option<Meaning> {
        let list = self.span(list, names)?;
        let index = self.index_in(list, index, names);
        Some(self.entry_at(list, index))
    }

    /// A function of lists whose result is a number, unless it runs over their entries.
    pub(super) fn of_spans(
        &mut self,
        function: Function,
        arguments: &[Expr],
        names: &Names,
    ) -> Option<Value> {
        match (function, arguments) {
            (Function::Entry, [list, index]) => self.entry_of(list, index, names)?.number(),
            (Function::Len, [list]) => self.span(list, names).map(|list| list.len),
            (Function::Distinct, [list]) => {
                let out = self.slot()?;
                let kind = self.append(list, out, names)?;
                let all = self.since(out, out.start, kind).len;
                self.sort(out, out.start, true);
                let different = self.since(out, out.start, kind).len;
                Some(self.op(Op::Eq, all, different))
            }
            (Function::Compare(op), [a, b]) => match (self.flat(a, names)?, self.flat(b, names)?) {
                (Meaning::Number(a), Meaning::Number(b)) => Some(self.binary(op, a, b)),
                (Meaning::Span(a), Meaning::Span(b)) if a.kind == b.kind => Some(self.compare(op, a, b)),
                _ => None,
            },
            (Function::Contains, [x, list]) => match (self.flat(x, names)?, self.span(list, names)?) {
                (Meaning::Number(x), list) if list.kind != Collection::Text => Some(self.has(list, x)),
                (Meaning::Span(piece), text) if [piece.kind, text.kind] == [Collection::Text; 2] => {
                    Some(self.has_piece(text, piece))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// A number or a span.
    pub(super) fn flat(&mut self, expr: &Expr, names: &Names) -> Option<Meaning> {
        match expr.of_type() {
            Type::Number => Some(Meaning::Number(self.value(expr, names))),
            Type::Any => self.datum(expr, names),
            _ => self.span(expr, names).map(Meaning::Span),
        }
    }

    pub(super) fn has(&mut self, list: Span, x: Value) -> Value {
        self.exists(&mut |builder, found| {
            builder.repeat(list.len, Manner::Lazy, &mut |builder, index| {
                let item = builder.read(list, index);
                let is_this = builder.op(Op::Eq, item, x);
                builder.leave_if(is_this, found);
            });
        })
    }

    fn has_piece(&mut self, text: Span, piece: Span) -> Value {
        let last = self.op(Op::Sub, text.len, piece.len);
        let count = self.with(Op::Add, last, 1);
        self.exists(&mut |builder, found| {
            builder.repeat(count, Manner::Lazy, &mut |builder, from| {
                let here = builder.piece(text, from, piece.len);
                let is_here = builder.compare(Binary::Eq, here, piece);
                builder.leave_if(is_here, found);
            });
        })
    }

    /// As words in a dictionary.
    fn compare(&mut self, op: Binary, a: Span, b: Span) -> Value {
        let zero = self.int(0);
        if [a.len.as_const(), b.len.as_const()] == [Some(1); 2] {
            let (a, b) = (self.read(a, zero), self.read(b, zero));
            return self.binary(op, a, b);
        }
        let (longer, common) = (self.op(Op::Sub, a.len, b.len), self.op(Op::Min, a.len, b.len));
        let order = self.variable(longer);
        self.block(|builder| {
            let settled = builder.skip;
            if matches!(op, Binary::Eq | Binary::Ne) {
                builder.leave_if(longer, settled);
            }
            builder.repeat(common, Manner::Lazy, &mut |builder, index| {
                let (x, y) = (builder.read(a, index), builder.read(b, index));
                let is_same = builder.op(Op::Eq, x, y);
                builder.leave_if(is_same, builder.skip);
                let (is_more, is_less) = (builder.op(Op::Lt, y, x), builder.op(Op::Lt, x, y));
                let sign = builder.op(Op::Sub, is_more, is_less);
                builder.set(order, sign);
                builder.leave(settled);
            });
        });
        let order = self.get(order, ANY);
        self.binary(op, order, zero)
    }
}
