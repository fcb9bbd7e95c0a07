//! The least and the greatest member of a set.

use super::sets::{IN_ORDER, Members, Source};
use super::{Builder, Names, Value, WORD};
use crate::op::{ANY, Bounds, LIMIT, Op};
use grundy_core::{Expr, Node, Set};

impl Builder<'_> {
    /// The least member of an ascending set is its first, so that it may be endless.
    fn extreme_by_loop(&mut self, members: Members, is_greatest: bool) -> Value {
        let (op, none) = if is_greatest { (Op::Max, -LIMIT - 1) } else { (Op::Min, LIMIT + 1) };
        let (is_first, none, far) = (members.ascends && !is_greatest, self.int(none), self.int(LIMIT / 2));
        let members = if is_first { self.up_to(members, far) } else { members };
        let best = self.variable(none);
        self.block(|builder| {
            let found = builder.skip;
            builder.each_member(&members, IN_ORDER, &mut |builder, member| {
                let before = builder.get(best, WORD);
                let after = builder.raw(op, before, member);
                builder.set(best, after);
                if is_first {
                    builder.leave(found);
                }
            });
        });
        let best = self.get(best, WORD);
        self.expect(best, ANY)
    }

    /// The value of `expr`, which is the least or the greatest member of `set`.
    pub(super) fn extreme(&mut self, expr: &Expr, set: &Set, names: &Names) -> Value {
        let Some(members) = self.members(set, names) else { return self.defined(expr, ANY, names) };
        let is_greatest = matches!(expr.node(), Node::Greatest(_));
        let least = match &members.source {
            Source::Items(items) => {
                let (op, none) = if is_greatest { (Op::Max, -LIMIT - 1) } else { (Op::Min, LIMIT + 1) };
                let none = self.int(none);
                let best = items.iter().fold(none, |best, &item| {
                    let is_kept = self.is_kept(&members, item);
                    let candidate = self.select(is_kept, item, none);
                    self.raw(op, best, candidate)
                });
                self.doubt_if(Op::Eq, best, none);
                let hull = |(low, high): Bounds, item: &Value| (low.min(item.low), high.max(item.high));
                return self.within(best, items.iter().fold((LIMIT, -LIMIT), hull));
            }
            Source::Constant(set)
                if is_greatest
                    && members.excluded.is_empty()
                    && members.limit.is_none_or(|limit| limit.high < 1 << 32)
                    && let Some((start, count, bounds)) = self.constant_list(set, members.limit) =>
            {
                let count = self.expect(count, (1, LIMIT));
                let last = self.with(Op::Add, count, start - 1);
                return self.item(last, bounds);
            }
            source
                if self.needs_spans(expr, names)
                    && (!members.excluded.is_empty() || matches!(source, Source::Span(_))) =>
            {
                return self.extreme_by_loop(members, is_greatest);
            }
            Source::Range { low, .. } => low.low,
            Source::Held(_) | Source::Span(_) | Source::Constant(Set::Sorted(_)) => -LIMIT,
            Source::Constant(_) | Source::Divisors(_) | Source::Powers(_) => 1,
        };
        self.defined(expr, (least, members.limit.map_or(LIMIT, |limit| limit.high)), names)
    }
}
