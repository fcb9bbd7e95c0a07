//! Sets as steps: loops over their members, and tests for one.

use super::names::{Held, Span, as_arguments};
use super::{Builder, Names, Value};
use crate::function::{Buffer, Function, word};
use crate::op::{ANY, Bounds, LIMIT, Op};
use crate::program::{DOUBT, Manner};
use grundy_core::{Binary, Expr, GO_ON, Named, Node, STOP, Scope, Set, Type, Unary};

/// A constant set up to this size is written out member by member.
const MAX_UNROLLED: usize = 6;
/// An endless set is listed in the program's data if at most so many members can matter. Else it is listed as it runs.
const MAX_WRITTEN: usize = 100;
/// A loop over more listed members is left to the definition.
const MAX_LISTED: i64 = 1 << 22;

/// A set whose expressions have been evaluated, as the definition does before it looks at any member.
pub(super) struct Members {
    pub(super) source: Source,
    pub(super) limit: Option<Value>,
    pub(super) excluded: Vec<Members>,
    /// Whether a loop in order meets them ascending, and without repeats.
    pub(super) ascends: bool,
}

pub(super) enum Source {
    /// From `low` up to the limit, if there is one.
    Range {
        low: Value,
        step: Value,
    },
    /// They may repeat.
    Items(Vec<Value>),
    Constant(Set),
    Held(Held),
    Span(Span),
    Divisors(Value),
    Powers(Value),
}

/// How to loop over a set.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) manner: Manner,
    /// Whether a member must not come twice.
    pub(super) is_exact: bool,
}

/// As the definition does.
pub(super) const IN_ORDER: Walk = Walk { manner: Manner::Lazy, is_exact: true };

pub(super) type Body<'f, 'b> = dyn FnMut(&mut Builder<'b>, Value) + 'f;

impl<'b> Builder<'b> {
    /// `None` if only the definition can list it.
    pub(super) fn members(&mut self, set: &Set, names: &Names) -> Option<Members> {
        let mut limit = None;
        let mut at_least = |least, expr: &Expr| {
            let value = self.value(expr, names);
            self.expect(value, (least, LIMIT))
        };
        let source = match set {
            Set::Range { low, high, step } => {
                let (low, step) = (at_least(-LIMIT, low), at_least(1, step));
                // No table comes near a longer bound.
                let is_far = |high: &&Expr| high.as_const().is_some_and(|high| *high > LIMIT);
                limit = high.as_ref().filter(|high| !is_far(high)).map(|high| at_least(-LIMIT, high));
                Source::Range { low, step }
            }
            Set::Items(items) => Source::Items(items.iter().map(|item| at_least(-LIMIT, item)).collect()),
            Set::Sorted(members)
                if members.len() <= MAX_UNROLLED && members.iter().all(|x| word(x).is_some()) =>
            {
                Source::Items(members.iter().filter_map(word).map(|member| self.int(member)).collect())
            }
            Set::Powers(base) if base.as_const().is_none_or(|base| !base.is_positive()) => {
                Source::Powers(at_least(1, base))
            }
            Set::Sorted(_) | Set::Named(_) | Set::Powers(_) => Source::Constant(set.clone()),
            Set::Param(_) => return None,
            Set::Of(list) => match list.node() {
                Node::Set(set) if !set.is_endless() => return self.members(set, names),
                _ if !list.of_type().is_numbers() => return None,
                _ if let Some(list) = self.held(list, names) => Source::Held(list),
                _ => Source::Span(self.span(list, names)?),
            },
            Set::Divisors(whole) => Source::Divisors(*limit.insert(at_least(1, whole))),
            Set::Digits(x) => {
                let (mut rest, ten, mut digits) = (at_least(0, x), self.int(10), Vec::new());
                while digits.is_empty() || rest.high > 0 {
                    // The last digit stands in for those that a short number lacks.
                    let digit = self.remainder(rest, ten);
                    digits.push(digits.first().map_or(digit, |&last| self.select(rest, digit, last)));
                    rest = self.divide(rest, ten);
                }
                Source::Items(digits)
            }
            Set::Upto(set, bound) => {
                let bound = at_least(-LIMIT, bound);
                return self.members(set, names).map(|members| self.up_to(members, bound));
            }
            Set::Except(set, excluded) => {
                let mut members = self.members(set, names)?;
                members.excluded.push(self.members(excluded, names)?);
                return Some(members);
            }
        };
        let ascends = !matches!(set, Set::Of(list) if *list.of_type() != Type::Set);
        Some(Members { source, limit, excluded: Vec::new(), ascends })
    }

    pub(super) fn up_to(&mut self, members: Members, bound: Value) -> Members {
        Members {
            limit: Some(members.limit.map_or(bound, |limit| self.op(Op::Min, limit, bound))),
            ..members
        }
    }

    pub(super) fn contains(&mut self, members: &Members, x: Value) -> Value {
        let found = match &members.source {
            &Source::Range { low, step } => {
                let (is_late, distance) = (self.binary(Binary::Le, low, x), self.checked(Op::Sub, x, low));
                let rest = self.remainder(distance, step);
                let is_in_step = self.with(Op::Eq, rest, 0);
                self.op(Op::And, is_late, is_in_step)
            }
            Source::Items(items) => self.is_among(items, x),
            Source::Constant(Set::Named(Named::Primes)) => self.unary(Unary::IsPrime, x),
            Source::Constant(set) => self.defined_member(set.clone(), x, &[]),
            &Source::Held(list) => self.holds(list, x),
            &Source::Span(list) => self.has(list, x),
            &Source::Powers(base) => self.defined_member(Set::Powers(Expr::position(1)), x, &[base]),
            &Source::Divisors(whole) => {
                let divisor = self.with(Op::Max, x, 1);
                let (rest, is_positive) = (self.remainder(whole, divisor), self.op(Op::Eq, divisor, x));
                let divides = self.with(Op::Eq, rest, 0);
                self.op(Op::And, is_positive, divides)
            }
        };
        let is_kept = self.is_kept(members, x);
        self.op(Op::And, found, is_kept)
    }

    fn is_among(&mut self, items: &[Value], x: Value) -> Value {
        items.iter().fold(self.int(0), |found, &item| {
            let is_this = self.op(Op::Eq, x, item);
            self.op(Op::Or, found, is_this)
        })
    }

    /// Whether `upto` and `except` leave `x` in.
    pub(super) fn is_kept(&mut self, members: &Members, x: Value) -> Value {
        let is_small =
            if let Some(limit) = members.limit { self.binary(Binary::Le, x, limit) } else { self.int(1) };
        members.excluded.iter().fold(is_small, |is_kept, excluded| {
            let is_out = self.contains(excluded, x);
            self.op(Op::Lt, is_out, is_kept)
        })
    }

    /// Writes `body` for each member of a set, up to `limit`.
    pub(super) fn each(
        &mut self,
        set: &Set,
        limit: Option<Value>,
        walk: Walk,
        names: &Names,
        body: &mut Body<'_, 'b>,
    ) {
        let Some(members) = self.members(set, names) else {
            return self.each_defined(set, limit, walk.manner, names, body);
        };
        let members = limit.into_iter().fold(members, |members, limit| self.up_to(members, limit));
        self.each_member(&members, walk, body);
    }

    /// The first and the number of the indexes below `len` that a range with the step 1 has, or has but for `except`.
    pub(super) fn stretch(&mut self, indexes: &Members, len: Value) -> Option<(Value, Value)> {
        let Source::Range { low, step } = indexes.source else { return None };
        step.as_const().filter(|&step| step == 1)?;
        let (low, last) = (self.with(Op::Max, low, 0), self.with(Op::Sub, len, 1));
        let last = indexes.limit.map_or(last, |limit| self.op(Op::Min, limit, last));
        let (from, end) = (self.op(Op::Min, low, len), self.with(Op::Add, last, 1));
        let end = self.op(Op::Max, end, from);
        Some((from, self.bounded(Op::Sub, end, from, (0, len.high))))
    }

    /// Writes `body` for each member that is an index below `len`.
    pub(super) fn each_index(&mut self, indexes: Members, len: Value, body: &mut Body<'_, 'b>) {
        let last = self.with(Op::Sub, len, 1);
        let mut indexes = self.up_to(indexes, last);
        if let (Some((low, _)), Source::Range { step, .. }) = (self.stretch(&indexes, len), &indexes.source) {
            indexes.source = Source::Range { low, step: *step };
        }
        self.each_member(&indexes, IN_ORDER, &mut |builder, index| {
            let index = builder.keep_natural(index, builder.skip);
            body(builder, index);
        });
    }

    pub(super) fn each_member(&mut self, members: &Members, walk: Walk, body: &mut Body<'_, 'b>) {
        let mut if_kept = |builder: &mut Self, x: Value, is_small: bool| {
            let mut x = x;
            if let Some(limit) = members.limit {
                if !is_small {
                    builder.keep_at_most(x, limit, builder.skip);
                }
                x = builder.within(x, (-LIMIT, limit.high));
            }
            for excluded in &members.excluded {
                let is_out = builder.contains(excluded, x);
                builder.leave_if(is_out, builder.skip);
            }
            body(builder, x);
        };
        // A loop that may end early meets an error or not by the order of its turns.
        let is_sorted = walk.is_exact && walk.manner == Manner::Lazy;
        match (&members.source, members.limit) {
            (Source::Items(items), _) => {
                let items = if is_sorted { self.sorted(items.clone()) } else { items.clone() };
                self.each_item(&items, walk.is_exact, &mut |builder, x| if_kept(builder, x, false));
            }
            (&Source::Held(list), _) => self.each_held(list, walk.manner, &mut |builder, place| {
                let member = builder.item(place, list.bounds);
                if_kept(builder, member, false);
            }),
            (&Source::Span(list), _) => self.repeat(list.len, walk.manner, &mut |builder, index| {
                let member = builder.read(list, index);
                if_kept(builder, member, false);
            }),
            (&Source::Range { low, step }, Some(high)) => {
                let length = self.checked(Op::Sub, high, low);
                let (last, one) = (self.divide(length, step), self.int(1));
                let count = self.checked(Op::Add, last, one);
                self.repeat(count, walk.manner, &mut |builder, turn| {
                    let offset = builder.bounded(Op::Mul, turn, step, (0, length.high));
                    let member = builder.op(Op::Add, low, offset);
                    if_kept(builder, member, true);
                });
            }
            (Source::Constant(set), limit) => {
                let Some((start, count, bounds)) = self.constant_list(set, limit) else {
                    let Some(limit) = limit.filter(|_| walk.manner != Manner::Lazy) else {
                        return self.fail();
                    };
                    let (prefix, body) = (Function::Prefix(set.clone()), &mut |builder: &mut Self, x| {
                        if_kept(builder, x, true)
                    });
                    return self.each_listed(prefix, &[limit], ANY, walk.manner, body);
                };
                self.repeat(count, walk.manner, &mut |builder, turn| {
                    let place = builder.with(Op::Add, turn, start);
                    let member = builder.item(place, bounds);
                    if_kept(builder, member, true);
                });
            }
            (source @ (&Source::Divisors(x) | &Source::Powers(x)), Some(limit)) => {
                let function = if matches!(source, Source::Divisors(_)) {
                    Function::Divisors { is_sorted }
                } else {
                    Function::Powers
                };
                let body = &mut |builder: &mut Self, x| if_kept(builder, x, true);
                self.each_listed(function, &[x, limit], (1, LIMIT), walk.manner, body);
            }
            (_, None) => self.leave(DOUBT),
        }
    }

    fn sorted(&mut self, mut items: Vec<Value>) -> Vec<Value> {
        for last in 1..items.len() {
            for place in (0..last).rev() {
                if self.is_overgrown() {
                    return items;
                }
                let (a, b) = (items[place], items[place + 1]);
                (items[place], items[place + 1]) = (self.op(Op::Min, a, b), self.op(Op::Max, a, b));
            }
        }
        items
    }

    pub(super) fn each_item(&mut self, items: &[Value], is_exact: bool, body: &mut Body<'_, 'b>) {
        if let [only] = *items {
            return body(self, only);
        }
        for (place, &item) in items.iter().enumerate() {
            if self.is_overgrown() {
                return;
            }
            self.block(|builder| {
                let is_repeat = builder.is_among(&items[..if is_exact { place } else { 0 }], item);
                builder.leave_if(is_repeat, builder.skip);
                body(builder, item);
            });
        }
    }

    fn each_defined(
        &mut self,
        set: &Set,
        limit: Option<Value>,
        manner: Manner,
        names: &Names,
        body: &mut Body<'_, 'b>,
    ) {
        let free = names.free(|visit| set.for_each_expr(visit)).filter(|_| set.params().is_empty());
        // A loop that may end at its first turn must not wait for a list of all.
        let Some((mut arguments, change)) = free.filter(|_| manner != Manner::Lazy).and_then(as_arguments)
        else {
            return self.fail();
        };
        arguments.push(match limit {
            Some(limit) => self.expect(limit, (-LIMIT, LIMIT - 1)),
            None => self.int(LIMIT),
        });
        self.each_listed(Function::Members(set.map(&mut |expr| change(expr))), &arguments, ANY, manner, body);
    }

    fn each_listed(
        &mut self,
        function: Function,
        arguments: &[Value],
        bounds: Bounds,
        manner: Manner,
        body: &mut Body<'_, 'b>,
    ) {
        let call = self.program.calls.len();
        let count = self.call(function, arguments, (0, MAX_LISTED));
        self.repeat(count, manner, &mut |builder, turn| {
            let member = builder.member(call, turn, bounds);
            body(builder, member);
        });
    }

    /// Lists a constant set as far as `limit` can go. Gives its start in the data, and its members up to `limit` itself.
    pub(super) fn constant_list(&mut self, set: &Set, limit: Option<Value>) -> Option<(i64, Value, Bounds)> {
        let (mut list, most) = (Buffer::default(), limit.map(|limit| limit.high.into()));
        let (meter, longest) =
            (self.meter, if matches!(set, Set::Sorted(_)) { usize::MAX } else { MAX_WRITTEN });
        let walk = Scope::new(&[], &[], meter).members(set).ok()?.each(most.as_ref(), meter, &mut |member| {
            let fits = list.words.len() < longest && list.reserve(list.words.len() + 1, meter).is_some();
            Ok(word(&member).filter(|_| fits).map(|member| list.words.push(member)).map_or(STOP, |()| GO_ON))
        });
        walk.ok()?.continue_value()?;
        let (len, (start, bounds)) = (list.words.len() as i64, self.add_data(&list.words));
        let surely = limit.map_or(len, |limit| list.words.partition_point(|&item| item <= limit.low) as i64);
        let count = match limit.filter(|_| surely < len) {
            Some(limit) => {
                let arguments = [self.int(start), self.int(start + len), limit];
                self.call(Function::Rank, &arguments, (surely, len))
            }
            None => self.int(len),
        };
        Some((start, count, bounds))
    }
}
