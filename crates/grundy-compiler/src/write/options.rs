//! Rules as steps that visit every legal option of a position.

use super::names::Meaning;
use super::sets::Walk;
use super::{Builder, Names, Value};
use crate::op::{Bounds, LIMIT, Op};
use crate::program::{Label, Manner};
use grundy_core::lang::PartRule;
use grundy_core::{Clause, Rules, Set, Var};

/// What is made of options: a total that starts at 0, and takes in their parts one by one.
pub(crate) trait Tally {
    /// Those of any total.
    const BOUNDS: Bounds;

    /// Adds a legal part, which `is_odd` if its copies are.
    fn add(&self, builder: &mut Builder, total: Value, position: &[Value], is_odd: Value) -> Value;

    fn end(&self, builder: &mut Builder, total: Value);
}

type Then<'f, 'b> = dyn FnMut(&mut Builder<'b>, &Names) + 'f;

impl<'b> Builder<'b> {
    pub(crate) fn options(&mut self, rules: &Rules, position: &[Value], tally: &impl Tally) {
        let (names, walk) = (Names::at(position), Walk { manner: self.manner, is_exact: false });
        for rule in &rules.rules {
            self.block(|builder| {
                builder.clauses(&rule.clauses, walk, &names, &mut |builder, names| {
                    let total = match rule.parts.iter().all(PartRule::is_plain) {
                        true => builder.plain_parts(rules, &rule.parts, names, tally),
                        false => builder.varying_parts(rules, &rule.parts, names, tally),
                    };
                    tally.end(builder, total);
                });
            });
        }
    }

    /// Goes to `label` unless a position is legal, and gives its numbers.
    pub(crate) fn keep_legal(&mut self, rules: &Rules, position: &[Value], label: Label) -> Vec<Value> {
        let position: Vec<Value> = position.iter().map(|&number| self.keep_natural(number, label)).collect();
        rules.requires.iter().for_each(|require| self.guard(require, &Names::at(&position), label));
        position
    }

    pub(super) fn keep_natural(&mut self, number: Value, label: Label) -> Value {
        let zero = self.int(0);
        self.keep_at_most(zero, number, label);
        self.within(number, (0, LIMIT))
    }

    fn numbers(&mut self, part: &PartRule, names: &Names) -> Vec<Value> {
        part.position.iter().map(|number| self.value(number, names)).collect()
    }

    fn plain_parts(&mut self, rules: &Rules, parts: &[PartRule], names: &Names, tally: &impl Tally) -> Value {
        let parts: Vec<_> = parts.iter().map(|part| self.numbers(part, names)).collect();
        let parts: Vec<_> = parts.iter().map(|part| self.keep_legal(rules, part, self.skip)).collect();
        let (none, once) = (self.int(0), self.int(1));
        parts.iter().fold(none, |total, part| tally.add(self, total, part, once))
    }

    /// An illegal part spoils the option, and then none of the others may be looked up: play does not reach them.
    fn varying_parts<T: Tally>(
        &mut self,
        rules: &Rules,
        parts: &[PartRule],
        names: &Names,
        tally: &T,
    ) -> Value {
        let (zero, one) = (self.int(0), self.int(1));
        let (total, spoilt) = (self.variable(zero), self.variable(zero));
        let may_spoil = self.block_if(|builder| {
            let mut may_spoil = !rules.requires.is_empty();
            // The later parts may still hold an error.
            builder.each_part(parts, names, &mut |builder, position, _| {
                may_spoil |= position.iter().any(|number| number.low < 0);
                let done = builder.skip;
                builder.block(|builder| {
                    builder.keep_legal(rules, position, builder.skip);
                    builder.leave(done);
                });
                builder.set(spoilt, one);
            });
            may_spoil
        });
        if may_spoil {
            let spoilt = self.get(spoilt, (0, 1));
            self.leave_if(spoilt, self.skip);
        }
        self.each_part(parts, names, &mut |builder, position, is_odd| {
            let position: Vec<Value> =
                position.iter().map(|&number| builder.within(number, (0, LIMIT))).collect();
            let before = builder.get(total, T::BOUNDS);
            let after = tally.add(builder, before, &position, is_odd);
            builder.set(total, after);
        });
        self.get(total, T::BOUNDS)
    }

    /// Writes `visit` for the numbers of each part, and for whether its copies are odd.
    fn each_part(
        &mut self,
        parts: &[PartRule],
        names: &Names,
        visit: &mut dyn FnMut(&mut Self, &[Value], Value),
    ) {
        let walk = Walk { manner: Manner::Whole, is_exact: true };
        self.each_copy(parts, walk, names, &mut |builder, part, names, is_odd| {
            let position = builder.numbers(part, names);
            visit(builder, &position, is_odd);
        });
    }

    /// The same for each turn of each part that has copies.
    pub(super) fn each_copy(
        &mut self,
        parts: &[PartRule],
        walk: Walk,
        names: &Names,
        visit: &mut dyn FnMut(&mut Self, &PartRule, &Names, Value),
    ) {
        for part in parts {
            let one = self.int(1);
            let copies = part.copies.as_ref().map_or(one, |copies| self.value(copies, names));
            let copies = self.expect(copies, (0, LIMIT));
            let is_odd = self.with(Op::And, copies, 1);
            self.block(|builder| {
                builder.keep_ordered(one, copies, builder.skip, true);
                builder.clauses(&part.clauses, walk, names, &mut |builder, names| {
                    visit(builder, part, names, is_odd)
                });
            });
        }
    }

    /// Writes `then` for each turn of the clauses.
    pub(super) fn clauses(&mut self, clauses: &[Clause], walk: Walk, names: &Names, then: &mut Then<'_, 'b>) {
        let Some((clause, inner)) = clauses.split_first() else { return then(self, names) };
        let mut go_on = |builder: &mut Self, local: usize, meaning| {
            builder.clauses(inner, walk, &names.with(local, meaning), then);
        };
        match *clause {
            _ if self.is_overgrown() => {}
            Clause::If(ref condition) => {
                self.guard(condition, names, self.skip);
                self.clauses(inner, walk, names, then);
            }
            Clause::Let(local, ref value) => {
                let meaning = self.meaning(value, names);
                go_on(self, local, meaning);
            }
            Clause::For(local, Set::Of(ref list)) => {
                self.each_entry(list, walk, names, &mut |builder, entry| go_on(builder, local, entry));
            }
            Clause::For(local, ref set) => {
                self.each(set, None, walk, names, &mut |builder, x| {
                    go_on(builder, local, Meaning::Number(x))
                });
            }
            Clause::Take(local, ref set) => {
                self.each(set, names.number(Var::Position(0)), walk, names, &mut |builder, amount| {
                    let amount = builder.expect(amount, (1, LIMIT));
                    go_on(builder, local, Meaning::Number(amount));
                });
            }
        }
    }
}
