//! Rules on positions with lists as steps that ask the caller about every legal option.
//!
//! An option is, for each part: how many words it has, whether its copies are odd, and the words.

use super::names::{Meaning, Span};
use super::sets::IN_ORDER;
use super::slots::Out;
use super::{Builder, Names, Value};
use crate::layout::Layout;
use crate::op::{ANY, LIMIT, Op};
use crate::program::{MAX_ROOM, Register};
use grundy_core::lang::PartRule;
use grundy_core::{Collection, Rules};

/// The caller is asked about the first numbers of the frame, and writes the position after them.
const OPTION_SLOT: usize = 0;
pub(crate) const POSITION_SLOT: usize = 1;

impl Builder<'_> {
    /// For slots with this room, and a position of `count` words.
    pub(crate) fn list_options(&mut self, rules: &Rules, layout: &Layout, room: Value, count: Value) {
        (self.room, self.program.slots) = (Some(room), POSITION_SLOT + 1);
        let (start, kind) = (self.with(Op::Mul, room, POSITION_SLOT as i64), Collection::List);
        let names = self.unpack(layout, Span { start, len: count, kind, bounds: ANY, made_at: Some(0) });
        for rule in &rules.rules {
            self.block(|builder| {
                builder.clauses(&rule.clauses, IN_ORDER, &names, &mut |builder, names| {
                    let (out, zero) = (builder.slot_at(OPTION_SLOT, room), builder.int(0));
                    // The parts after an illegal one may still hold an error.
                    let spoilt = builder.variable(zero);
                    builder.each_copy(&rule.parts, IN_ORDER, names, &mut |builder, part, names, is_odd| {
                        match builder.add_part(layout, part, is_odd, out, names) {
                            Some(entries) => builder.judge(rules, &entries, spoilt),
                            None => builder.fail(),
                        }
                    });
                    let spoilt = builder.get(spoilt, (0, 1));
                    builder.leave_if(spoilt, builder.skip);
                    let count = builder.here(out);
                    builder.ask(count);
                });
            });
        }
    }

    fn unpack(&mut self, layout: &Layout, words: Span) -> Names {
        let (mut at, mut entries) = (self.int(0), Vec::new());
        for (place, &kind) in layout.0.iter().enumerate() {
            let mut first = self.op(Op::Sub, words.len, at);
            if kind.is_none() || layout.has_length(place) {
                (first, at) = (self.read(words, at), self.with(Op::Add, at, 1));
            }
            let first = self.expect(first, (0, if kind.is_some() { MAX_ROOM } else { LIMIT }));
            entries.push(kind.map_or(Meaning::Number(first), |kind| {
                let list = Span { kind, ..self.piece(words, at, first) };
                at = self.op(Op::Add, at, first);
                Meaning::Span(list)
            }));
        }
        Names::of(entries)
    }

    /// Gives the entries of the part.
    fn add_part(
        &mut self,
        layout: &Layout,
        part: &PartRule,
        is_odd: Value,
        out: Out,
        names: &Names,
    ) -> Option<Vec<Meaning>> {
        let (zero, mut entries) = (self.int(0), Vec::new());
        let header = self.add(out, &[zero, is_odd]);
        let first = self.here(out);
        for (place, (entry, &kind)) in part.position.iter().zip(&layout.0).enumerate() {
            let Some(kind) = kind else {
                let number = self.flat(entry, names)?.number()?;
                self.add(out, &[number]);
                entries.push(Meaning::Number(number));
                continue;
            };
            let length = layout.has_length(place).then(|| self.add(out, &[zero]));
            let start = self.here(out);
            self.append(entry, out, names).filter(|&found| found == kind)?;
            let list = self.since(out, start, kind);
            length.into_iter().for_each(|length| self.put_at(length, zero, list.len));
            entries.push(Meaning::Span(list));
        }
        let words = self.since(out, first, Collection::List);
        self.put_at(header, zero, words.len);
        Some(entries)
    }

    /// Sets a variable unless a position is legal.
    fn judge(&mut self, rules: &Rules, entries: &[Meaning], spoilt: Register) {
        self.block(|builder| {
            let done = builder.skip;
            builder.block(|builder| {
                let natural = |&entry: &Meaning| match entry {
                    Meaning::Number(number) => Meaning::Number(builder.keep_natural(number, builder.skip)),
                    list => list,
                };
                let names = Names::of(entries.iter().map(natural));
                rules.requires.iter().for_each(|require| builder.guard(require, &names, builder.skip));
                builder.leave(done);
            });
            let yes = builder.int(1);
            builder.set(spoilt, yes);
        });
    }
}
