//! Sets as steps: loops over their members, and tests for one.

use super::build::{Builder, LIMIT, Manner, ONE, Value, ZERO};
use super::exact::{Function, Listed, Listing};
use super::expr::{Names, word};
use super::operand::Op;
use super::program::Step;
use super::room::Room;
use grundy_core::{Binary, Expr, GO_ON, MILLISECOND, Named, Node, STOP, Scope, Set, Unary};

/// A constant set up to this size is written out member by member.
const MAX_UNROLLED: usize = 4;
/// A constant set that has more members, or takes more work to list, is left to the definition.
const MAX_LISTED: usize = 1 << 22;
const LISTING_WORK: u64 = 100 * MILLISECOND;

/// A set whose expressions have been evaluated, as the definition does before it looks at any member.
pub(super) struct Members {
    source: Source,
    limit: Option<Value>,
    excluded: Vec<Members>,
}

enum Source {
    /// From `low` up to the limit, if there is one.
    Range { low: Value, step: Value },
    /// Each with the truth of its being there. They may repeat.
    Items(Vec<(Value, Value)>),
    /// The same in every lane.
    Constant(Set),
    /// Listed for each lane, from its argument.
    Listed(Listed, Value),
}

pub(super) type Body<'b> = dyn FnMut(&mut Builder, Value) + 'b;

/// Whether the members of a set are written out one by one, so that it has no loop to spread.
pub(super) fn is_unrolled(set: &Set) -> bool {
    match set {
        Set::Items(_) | Set::Digits(_) => true,
        Set::Sorted(members) => members.len() <= MAX_UNROLLED && members.iter().all(|x| word(x).is_some()),
        Set::Upto(set, _) | Set::Except(set, _) => is_unrolled(set),
        _ => false,
    }
}

impl Builder {
    pub(super) fn members(&mut self, set: &Set, names: &Names) -> Members {
        let mut limit = None;
        let source = match set {
            Set::Range { low, high, step } => {
                limit = high.as_ref().map(|high| self.value(high, names));
                Source::Range { low: self.value(low, names), step: self.at_least(ONE, step, names) }
            }
            Set::Items(items) => {
                Source::Items(items.iter().map(|item| (self.value(item, names), ONE)).collect())
            }
            Set::Sorted(members) if is_unrolled(set) => {
                Source::Items(members.iter().filter_map(word).map(|member| (self.int(member), ONE)).collect())
            }
            Set::Powers(base) if base.as_const().is_none_or(|base| !base.is_positive()) => {
                Source::Listed(Listed::Powers, self.at_least(ONE, base, names))
            }
            Set::Sorted(_) | Set::Named(_) | Set::Powers(_) => Source::Constant(set.clone()),
            Set::Param(_) | Set::Of(_) => Source::Items(vec![(self.give_up(), ONE)]),
            Set::Divisors(x) => {
                let x = self.at_least(ONE, x, names);
                limit = Some(x);
                Source::Listed(Listed::Divisors, x)
            }
            Set::Digits(x) => {
                let (mut rest, mut is_there, mut digits) = (self.at_least(ZERO, x, names), ONE, Vec::new());
                while is_there.high == 1 {
                    digits.push((self.with(Op::Mod, rest, 10), is_there));
                    rest = self.with(Op::Div, rest, 10);
                    is_there = self.with(Op::Ne, rest, 0);
                }
                Source::Items(digits)
            }
            Set::Upto(set, bound) => {
                let (members, bound) = (self.members(set, names), self.value(bound, names));
                return self.up_to(members, bound);
            }
            Set::Except(set, excluded) => {
                let mut members = self.members(set, names);
                members.excluded.push(self.members(excluded, names));
                return members;
            }
        };
        Members { source, limit, excluded: Vec::new() }
    }

    fn at_least(&mut self, least: Value, expr: &Expr, names: &Names) -> Value {
        let value = self.value(expr, names);
        self.doubt_if(Op::Lt, value, least);
        self.within(value, (least.low, LIMIT))
    }

    pub(super) fn up_to(&mut self, members: Members, bound: Value) -> Members {
        let limit = members.limit.map_or(bound, |limit| self.op(Op::Min, limit, bound));
        Members { limit: Some(limit), ..members }
    }

    pub(super) fn contains(&mut self, members: &Members, x: Value, names: &Names) -> Value {
        let test = |set: Set| Function::Expr(Node::In(Expr::position(0), Box::new(set)).into());
        let found = match &members.source {
            Source::Range { low, step } => {
                let (is_late, distance) =
                    (self.op(Op::Le, *low, x), self.binary(Binary::Sub, x, *low, names));
                let rest = self.binary(Binary::Mod, distance, *step, names);
                let is_in_step = self.with(Op::Eq, rest, 0);
                self.both(is_late, is_in_step)
            }
            Source::Items(items) => self.is_among(items, x),
            Source::Constant(Set::Named(Named::Primes)) => {
                self.call(Function::Unary(Unary::IsPrime), &[x], (0, 1))
            }
            Source::Constant(set) => self.call(test(set.clone()), &[x], (0, 1)),
            Source::Listed(Listed::Powers, base) => {
                self.call(test(Set::Powers(Expr::position(1))), &[x, *base], (0, 1))
            }
            Source::Listed(Listed::Divisors, whole) => {
                let rest = self.op(Op::Mod, *whole, x);
                let (is_positive, divides) = (self.op(Op::Lt, ZERO, x), self.op(Op::Eq, rest, ZERO));
                self.both(is_positive, divides)
            }
        };
        let is_kept = self.is_kept(members, x, true, names);
        self.both(found, is_kept)
    }

    fn is_among(&mut self, items: &[(Value, Value)], x: Value) -> Value {
        items.iter().fold(ZERO, |found, &(item, is_there)| {
            let is_equal = self.op(Op::Eq, x, item);
            let is_this = self.both(is_there, is_equal);
            self.op(Op::Or, found, is_this)
        })
    }

    /// Whether `except`, and if `limited` then `upto` too, leave `x` in.
    fn is_kept(&mut self, members: &Members, x: Value, limited: bool, names: &Names) -> Value {
        let limit = members.limit.filter(|_| limited);
        let mut is_kept = limit.map_or(ONE, |limit| self.op(Op::Le, x, limit));
        for excluded in &members.excluded {
            let is_out = self.contains(excluded, x, names);
            let is_in = self.with(Op::Eq, is_out, 0);
            is_kept = self.both(is_kept, is_in);
        }
        is_kept
    }

    /// Writes `body` for each member.
    pub(super) fn each(&mut self, members: &Members, manner: Manner, names: &Names, body: &mut Body) {
        let mut if_kept = |builder: &mut Builder, x| {
            let is_kept = builder.is_kept(members, x, false, names);
            builder.guarded(is_kept, &mut |builder| body(builder, x));
        };
        match (&members.source, members.limit) {
            (Source::Items(items), limit) => {
                self.can_clip &= items.len() <= 1;
                for (place, &(item, mut is_there)) in items.iter().enumerate() {
                    if self.is_overgrown() {
                        return self.doubt(ONE);
                    }
                    let is_small = limit.map_or(ONE, |limit| self.op(Op::Le, item, limit));
                    let is_repeat =
                        self.is_among(&items[..if manner == Manner::Exact { place } else { 0 }], item);
                    for test in [is_small, self.with(Op::Eq, is_repeat, 0)] {
                        is_there = self.both(is_there, test);
                    }
                    self.guarded(is_there, &mut |builder| if_kept(builder, item));
                }
            }
            (&Source::Range { low, step }, Some(high)) => {
                let length = self.binary(Binary::Sub, high, low, names);
                let last = self.binary(Binary::Div, length, step, names);
                let count = self.binary(Binary::Add, last, ONE, names);
                self.repeat(count, manner, &mut |builder, turn| {
                    let offset = builder.bounded(Op::Mul, turn, step, (0, length.high));
                    let most = (low.high + offset.high).min(high.high);
                    let member = builder.bounded(Op::Add, low, offset, (low.low, most));
                    if_kept(builder, member);
                });
            }
            (Source::Constant(set), limit) => {
                let Some((list, count)) = self.constant_list(set, limit, names) else {
                    return self.doubt(ONE);
                };
                self.repeat(count, manner, &mut |builder, turn| {
                    let member = builder.item(list, turn);
                    if_kept(builder, member);
                });
            }
            (&Source::Listed(set, argument), Some(limit)) => {
                let is_uniform = argument.as_uniform().and(limit.as_uniform()).is_some();
                let (count, listing) = (self.fresh(is_uniform, (0, 1 << 20)), self.program.listings.len());
                let (argument, most) = (argument.operand, limit.high.max(1));
                let ((members, starts, room), limit) = (Default::default(), limit.operand);
                self.program.listings.push(Listing { set, argument, limit, members, starts, room });
                let mask = self.as_mask(self.mask);
                self.can_clip = false;
                self.push(Step::List { to: count.register(), listing, mask });
                self.repeat(count, manner, &mut |builder, turn| {
                    let member = builder.fresh(is_uniform && turn.as_uniform().is_some(), (1, most));
                    builder.push(Step::Member { to: member.register(), listing, index: turn.operand });
                    let member = builder.within(member, (1, most));
                    if_kept(builder, member);
                });
            }
            (_, None) => self.doubt(ONE),
        }
    }

    /// Lists a constant set as far as `limit` can go, and counts its members up to `limit` itself.
    fn constant_list(&mut self, set: &Set, limit: Option<Value>, names: &Names) -> Option<(usize, Value)> {
        let (mut items, most) = (Vec::new(), limit.map(|limit| limit.high.into()));
        let (earlier, mut room) = (self.program.lists.iter().map(Vec::len).sum::<usize>(), Room::default());
        let walk = names.meter.within(LISTING_WORK, |meter| {
            Scope::new(&[], &[], meter).members(set)?.each(most.as_ref(), meter, &mut |member| {
                let fits = items.len() < MAX_LISTED && room.fits(8 * (earlier + items.len()), meter);
                let member = word(&member).filter(|_| fits);
                items.extend(member);
                Ok(if member.is_some() { GO_ON } else { STOP })
            })
        });
        walk.ok()?.continue_value()?;
        let surely = limit.map_or(items.len(), |limit| items.partition_point(|&item| item <= limit.low));
        let (list, range) = (self.program.lists.len(), (surely as i64, items.len() as i64));
        self.program.lists.push(items);
        let Some(limit) = limit.filter(|_| range.0 < range.1) else { return Some((list, self.int(range.1))) };
        let count = self.fresh(limit.as_uniform().is_some(), range);
        self.push(Step::Rank { to: count.register(), list, limit: limit.operand });
        Some((list, count))
    }

    /// The value of `expr`, which is the least or the greatest member of `set`.
    pub(super) fn extreme(&mut self, expr: &Expr, set: &Set, names: &Names) -> Value {
        let (members, is_greatest) = (self.members(set, names), matches!(expr.node(), Node::Greatest(_)));
        let least = match &members.source {
            Source::Items(items) if !items.is_empty() => {
                let op = if is_greatest { Op::Max } else { Op::Min };
                let (mut found, mut best) = (ZERO, items[0].0);
                for &(item, is_there) in items {
                    let is_kept = self.is_kept(&members, item, true, names);
                    let (is_member, better) = (self.both(is_there, is_kept), self.op(op, best, item));
                    let next = self.select(found, better, item);
                    (best, found) = (self.select(is_member, next, best), self.op(Op::Or, found, is_member));
                }
                self.doubt_if(Op::Lt, found, ONE);
                return best;
            }
            Source::Constant(set)
                if is_greatest
                    && members.excluded.is_empty()
                    && members.limit.is_none_or(|limit| limit.high < 1 << 32)
                    && let Some((list, count)) = self.constant_list(set, members.limit, names) =>
            {
                self.doubt_if(Op::Lt, count, ONE);
                let last = self.with(Op::Sub, count, 1);
                return self.item(list, last);
            }
            Source::Range { low, .. } => low.low,
            Source::Items(_) | Source::Constant(Set::Sorted(_)) => -LIMIT,
            Source::Constant(_) | Source::Listed(..) => 1,
        };
        self.defined(expr, (least, members.limit.map_or(LIMIT, |limit| limit.high)), names)
    }
}
