//! The instructions for a program's steps.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::emitter::{Emitter, Hasty, Pin};
use super::{Context, ops};
use crate::op::{FAILED, Op};
use crate::program::{DOUBT, EARLY, Label, Register, Step};

/// A guard is no branch if the steps after it weigh no more than this, which is less than a branch that goes wrong.
const MAX_PREDICATED: u64 = 12;

impl Emitter<'_, '_> {
    /// Steps that may go to `label`, which is after them.
    pub(super) fn block(&mut self, body: &[Step], label: Label) {
        let end = self.f.create_block();
        self.labels.insert(label, end);
        self.steps(body, label);
        self.hasty.iter_mut().for_each(|hasty| hasty.is_void = None);
        self.jump(end, &[]);
        self.f.seal_block(end);
        self.f.switch_to_block(end);
    }

    /// The steps of the block whose label is `own`.
    pub(super) fn steps(&mut self, steps: &[Step], own: Label) {
        for (place, step) in steps.iter().enumerate() {
            match *step {
                Step::Block { label, ref body } => self.block(body, label),
                Step::Loop(ref turns) => self.repeat(turns),
                Step::Leave { is_covered: true, .. } if self.hasty.is_some() => {}
                Step::Leave { when, label, .. } => {
                    self.leave(when, label, label == own && is_light(&steps[place + 1..], own))
                }
                Step::Mark { value } => self.mark(value, own),
                Step::Store { offset, value } => self.store(offset, value),
                Step::Put { index, number } => {
                    let (address, number) = (self.number_at(index), self.read(number));
                    self.f.ins().store(MemFlagsData::trusted(), number, address, 0);
                }
                Step::Get { to, index } => {
                    let address = self.number_at(index);
                    let number = self.f.ins().load(I64, MemFlagsData::trusted(), address, 0);
                    self.write(to, number, false);
                }
                Step::Op { op, to, a, b } => {
                    let (x, y) = (self.read(a), self.read(b));
                    let value = ops::emit(self.f, op, x, y, self.program.registers[b]);
                    let [x, y] = [x, y].map(|value| self.narrow.contains(&value));
                    self.write(to, value, op == Op::Xor && x && y || op == Op::And && (x || y));
                }
                Step::Select { to, condition, a, b } => {
                    let [truth, x, y] = [condition, a, b].map(|register| self.read(register));
                    let is_narrow = self.narrow.contains(&x) && self.narrow.contains(&y);
                    let value = self.f.ins().select(truth, x, y);
                    self.write(to, value, is_narrow);
                }
                Step::Copy { to, from } => {
                    let value = self.read(from);
                    self.write(to, value, false);
                }
                Step::Item { to, index } => {
                    let (index, last) = (self.read(index), self.int(self.program.data.len() as i64 - 1));
                    let (data, index) =
                        (self.field(offset_of!(Context, data)), self.f.ins().umin(index, last));
                    let address = self.word_at(data, index);
                    let item = self.f.ins().load(I64, MemFlagsData::trusted().with_readonly(), address, 0);
                    self.write(to, item, false);
                }
                Step::Member { to, call, index } => {
                    let index = self.read(index);
                    let member =
                        self.usually(|this, outside| this.buffered(call, index, outside), |this| this.int(0));
                    self.write(to, member, false);
                }
                Step::Call { to, call } => {
                    let result = self.call(call);
                    self.write(to, result, false);
                }
                Step::Cell { to, fixed, moving, limit, is_covered } => {
                    let cell = self.cell(fixed, moving, limit, is_covered);
                    self.write(to, cell, self.hasty.is_some() && self.program.width <= 2);
                }
                Step::Ask { to, count } => {
                    let count = self.read(count);
                    let answer = self.insist(super::ask, count);
                    self.write(to, answer, false);
                }
            }
        }
    }

    /// The address of one of the frame's numbers. An index outside them is doubted.
    fn number_at(&mut self, index: Register) -> Value {
        let (index, len) = (self.read(index), self.field(offset_of!(Context, len)));
        self.unless_below(index, len, self.labels[&DOUBT]);
        let numbers = self.field(offset_of!(Context, numbers));
        self.word_at(numbers, index)
    }

    fn write(&mut self, register: Register, value: Value, is_narrow: bool) {
        self.narrow.extend(is_narrow.then_some(value));
        match self.variables.get(&register) {
            Some(&variable) => self.f.def_var(variable, value),
            None => self.values[register] = Some(value),
        }
    }

    fn leave(&mut self, when: Register, label: Label, is_light: bool) {
        let truth = self.read(when);
        match self.hasty {
            Some(ref mut hasty) if is_light => {
                hasty.is_void = Some(hasty.is_void.map_or(truth, |before| self.f.ins().bor(before, truth)));
            }
            // Labels are numbered as they are opened, so this one is outside the loop.
            Some(Hasty { bail, label: turn, .. }) if label < turn => self.branch(truth, bail, &[]),
            _ => self.branch(truth, self.labels[&label], &[]),
        }
    }

    fn call(&mut self, index: usize) -> Value {
        let call = &self.program.calls[index];
        let afresh = |this: &mut Self| {
            this.spill_all(call.arguments.iter().chain(&call.key).copied());
            let index = this.int(index as i64);
            this.help(super::call, index)
        };
        let Some(key) = call.key else { return afresh(self) };
        let kept = |this: &mut Self, unknown| {
            let (key, failed) = (this.read(key), this.int(FAILED));
            let kept = this.buffered(index, key, unknown);
            let is_unknown = this.f.ins().icmp_imm_s(IntCC::Equal, kept, 0);
            this.branch(is_unknown, unknown, &[]);
            this.f.ins().bxor(kept, failed)
        };
        self.usually(kept, afresh)
    }

    fn cell(&mut self, fixed: Register, moving: Register, limit: Register, is_covered: bool) -> Value {
        let displacement =
            self.hasty.as_ref().and_then(|hasty| hasty.displacements.get(&moving)).copied().unwrap_or(0);
        let load = |this: &mut Self, base, offset, displacement| {
            let (address, flags) = (this.f.ins().iadd(base, offset), MemFlagsData::trusted());
            match this.program.width {
                1 => this.f.ins().uload8(I64, flags, address, displacement),
                2 => this.f.ins().uload16(I64, flags, address, displacement),
                _ => this.f.ins().uload32(flags, address, displacement),
            }
        };
        if is_covered && self.hasty.is_some() {
            let (table, moving) = (self.fields[offset_of!(Context, table) / 8], self.read(moving));
            let base = match (self.values[fixed], self.program.registers[fixed].unwrap_or(0)) {
                (Some(offset), _) => self.pinned(Pin::Cell(fixed), |cursor| cursor.ins().iadd(table, offset)),
                (None, constant) => {
                    let table = self.field(offset_of!(Context, table));
                    self.f.ins().iadd_imm_s(table, constant)
                }
            };
            return load(self, base, moving, displacement);
        }
        let [fixed, moving, limit] = [fixed, moving, limit].map(|register| self.read(register));
        let offset = self.f.ins().iadd(fixed, moving);
        let offset = self.f.ins().iadd_imm_s(offset, i64::from(displacement));
        let ready = |this: &mut Self, late| {
            this.unless_below(offset, limit, late);
            let table = this.field(offset_of!(Context, table));
            load(this, table, offset, 0)
        };
        match self.program.waits {
            true => self.usually(ready, |this| this.insist(super::late, offset)),
            false => ready(self, self.labels[&EARLY]),
        }
    }

    fn store(&mut self, offset: Register, value: Register) {
        let (table, offset, value) =
            (self.field(offset_of!(Context, table)), self.read(offset), self.read(value));
        let (address, flags) = (self.f.ins().iadd(table, offset), MemFlagsData::trusted());
        match self.program.width {
            1 => self.f.ins().istore8(flags, value, address, 0),
            2 => self.f.ins().istore16(flags, value, address, 0),
            _ => self.f.ins().istore32(flags, value, address, 0),
        };
    }

    fn mark(&mut self, value: Register, own: Label) {
        let value = self.read(value);
        let usual = |this: &mut Self, beyond| {
            if !this.narrow.contains(&value) {
                let room = this.field(offset_of!(Context, room));
                this.unless_below(value, room, beyond);
            }
            let index = this.hasty.as_ref().and_then(|hasty| hasty.is_void).map_or(value, |is_void| {
                let room = this.field(offset_of!(Context, room));
                this.f.ins().select(is_void, room, value)
            });
            match &mut this.hasty {
                Some(hasty) if own == hasty.label && !this.taken.contains(&this.labels[&own]) => {
                    hasty.pending.push(index)
                }
                _ => this.stamp(index),
            }
            value
        };
        self.usually(usual, |this| this.insist(super::defer, value));
    }

    fn stamp(&mut self, index: Value) {
        let (marks, stamp) = (self.field(offset_of!(Context, marks)), self.field(offset_of!(Context, stamp)));
        let address = self.f.ins().iadd(marks, index);
        self.f.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
    }

    /// Makes the marks that a hasty loop has put off.
    pub(super) fn stamp_pending(&mut self) {
        let pending = self.hasty.as_mut().map(|hasty| std::mem::take(&mut hasty.pending));
        pending.into_iter().flatten().for_each(|index| self.stamp(index));
    }
}

/// Whether the rest of a block may as well run after a failed guard, for all but the mark that it ends in.
fn is_light(rest: &[Step], own: Label) -> bool {
    let weight = |step: &Step| match *step {
        Step::Op { op, .. } => op.weight(),
        Step::Leave { label, is_covered, .. } if is_covered || label == own => (!is_covered).into(),
        Step::Select { .. } | Step::Item { .. } | Step::Mark { .. } | Step::Cell { is_covered: true, .. } => {
            1
        }
        _ => MAX_PREDICATED + 1,
    };
    matches!(rest.last(), Some(Step::Mark { .. })) && rest.iter().map(weight).sum::<u64>() <= MAX_PREDICATED
}
