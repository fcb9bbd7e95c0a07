//! The instructions for a program's steps.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Helper, ops};
use crate::op::{FAILED, Op};
use crate::program::{DONE, DOUBT, EARLY, ENDS, Label, Program, Register, Step};

/// A guard is no branch if the steps after it weigh no more than this, which is less than a branch that goes wrong.
const MAX_PREDICATED: u64 = 12;

/// A turn of a loop whose slacks are natural. It calls nothing, so that its numbers stay in registers.
pub(super) struct Hasty {
    /// Where it goes for anything unusual, to be run again with care.
    pub(super) bail: Block,
    pub(super) label: Label,
    /// Whether a guard that was no branch has failed.
    pub(super) is_void: Option<Value>,
    /// What is to be added to each multiple of the turn.
    pub(super) displacements: FxHashMap<Register, i32>,
    /// The block before the loop, the registers that were written before that, and the copies that it makes.
    lobby: Block,
    outer: Vec<bool>,
    /// The marks that are put off, since a load may have to wait for every store before it to have its address.
    pending: Vec<Value>,
    pins: FxHashMap<Pin, Value>,
}

/// What a hasty loop has a copy of.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Pin {
    Field(usize),
    Register(Register),
    /// The address of the cell at the byte that a register holds.
    Cell(Register),
    End,
}

impl Hasty {
    pub(super) fn new(lobby: Block, bail: Block, label: Label, outer: Vec<bool>) -> Self {
        let (displacements, pending, pins) = Default::default();
        Hasty { bail, label, is_void: None, displacements, lobby, outer, pending, pins }
    }
}

pub(super) struct Emitter<'e, 'f> {
    pub(super) f: &'e mut FunctionBuilder<'f>,
    pub(super) program: &'e Program,
    pub(super) values: Vec<Option<Value>>,
    pub(super) labels: FxHashMap<Label, Block>,
    pub(super) hasty: Option<Hasty>,
    /// The weight that is not yet paid for.
    pub(super) owed: Variable,
    variables: FxHashMap<Register, Variable>,
    /// Values that fit a cell of one or two bytes, and so have a mark.
    narrow: FxHashSet<Value>,
    /// The blocks that a branch goes to.
    taken: FxHashSet<Block>,
    context: Value,
    /// Those of the context. None that is read changes, so cranelift may load it where it likes.
    fields: Vec<Value>,
    helper: SigRef,
}

pub(super) fn emit(program: &Program, f: &mut FunctionBuilder) {
    let entry = f.create_block();
    f.append_block_params_for_function_params(entry);
    f.switch_to_block(entry);
    let mut helper = Signature::new(f.func.signature.call_conv);
    (helper.params, helper.returns) = (vec![AbiParam::new(I64); 2], vec![AbiParam::new(I64)]);
    let (context, constant) =
        (f.block_params(entry)[0], MemFlagsData::trusted().with_readonly().with_can_move());
    let mut emitter = Emitter {
        program,
        values: vec![None; program.registers.len()],
        labels: (0..ENDS).map(|label| (label, f.create_block())).collect(),
        hasty: None,
        owed: f.declare_var(I64),
        variables: program.variables.iter().map(|&register| (register, f.declare_var(I64))).collect(),
        narrow: FxHashSet::default(),
        taken: FxHashSet::default(),
        context,
        fields: (0..size_of::<Context>() as i32)
            .step_by(8)
            .map(|at| f.ins().load(I64, constant, context, at))
            .collect(),
        helper: f.import_signature(helper),
        f,
    };
    emitter.whole();
    f.seal_all_blocks();
}

impl Emitter<'_, '_> {
    fn whole(&mut self) {
        let (program, registers) = (self.program, self.field(offset_of!(Context, registers)));
        for input in 0..program.inputs {
            self.values[input] =
                Some(self.f.ins().load(I64, MemFlagsData::trusted(), registers, 8 * input as i32));
        }
        let weight = self.int(program.weight as i64);
        self.f.def_var(self.owed, weight);
        self.steps(&program.steps, DONE);
        self.jump(self.labels[&DONE], &[]);
        self.f.set_cold_block(self.labels[&DOUBT]);
        for label in 0..ENDS {
            self.f.switch_to_block(self.labels[&label]);
            let (owed, end) = (self.f.use_var(self.owed), self.int(label as i64));
            self.spill_all([program.inputs]);
            self.f.ins().store(MemFlagsData::trusted(), owed, self.context, offset_of!(Context, owed) as i32);
            self.f.ins().return_(&[end]);
        }
    }

    pub(super) fn int(&mut self, number: i64) -> Value {
        let value = self.f.ins().iconst(I64, number);
        self.narrow.extend((number == 0).then_some(value));
        value
    }

    /// What `make` gives before a hasty loop, as a value that lives in that loop alone. The register allocator would
    /// otherwise spill it in the loop, for the sake of calls outside. Only a store and a load hide that it is a copy.
    pub(super) fn pinned(&mut self, key: Pin, make: impl FnOnce(&mut FuncCursor) -> Value) -> Value {
        let Some(hasty) = &mut self.hasty else { return make(&mut self.f.cursor()) };
        *hasty.pins.entry(key).or_insert_with(|| {
            let mut cursor = self.f.cursor().at_last_inst(hasty.lobby);
            let (value, flags, at) =
                (make(&mut cursor), MemFlagsData::trusted(), offset_of!(Context, owed) as i32);
            let kind = cursor.func.dfg.value_type(value);
            cursor.ins().store(flags, value, self.context, at);
            cursor.ins().load(kind, flags, self.fields[offset_of!(Context, mirror) / 8], 0)
        })
    }

    fn field(&mut self, offset: usize) -> Value {
        let field = self.fields[offset / 8];
        self.pinned(Pin::Field(offset), |_| field)
    }

    pub(super) fn read(&mut self, register: Register) -> Value {
        let value = match (self.program.registers[register], self.variables.get(&register)) {
            (Some(constant), _) if i32::try_from(constant).is_ok() => return self.int(constant),
            // It would be loaded in every turn.
            (Some(constant), _) => {
                return self.pinned(Pin::Register(register), |cursor| cursor.ins().iconst(I64, constant));
            }
            (_, Some(&variable)) => return self.f.use_var(variable),
            _ => self.values[register].expect("a register is written before it is read"),
        };
        if self.hasty.as_ref().is_some_and(|hasty| hasty.outer[register]) {
            self.pinned(Pin::Register(register), |_| value)
        } else {
            value
        }
    }

    /// Writes registers of the frame, for Rust to read.
    pub(super) fn spill_all(&mut self, registers: impl IntoIterator<Item = Register>) {
        for register in registers.into_iter().filter(|&register| self.program.registers[register].is_none()) {
            let (frame, value) = (self.field(offset_of!(Context, registers)), self.read(register));
            self.f.ins().store(MemFlagsData::trusted(), value, frame, 8 * register as i32);
        }
    }

    pub(super) fn jump(&mut self, block: Block, values: &[Value]) {
        let values: Vec<_> = values.iter().map(|&value| BlockArg::Value(value)).collect();
        self.f.ins().jump(block, &values);
    }

    /// Goes to `block` if `truth` is not 0, and on in a new block otherwise.
    pub(super) fn branch(&mut self, truth: Value, block: Block, values: &[Value]) {
        let (next, values): (_, Vec<_>) =
            (self.f.create_block(), values.iter().map(|&x| BlockArg::Value(x)).collect());
        self.f.ins().brif(truth, block, &values, next, &[]);
        self.taken.insert(block);
        self.f.seal_block(next);
        self.f.switch_to_block(next);
    }

    pub(super) fn help(&mut self, helper: Helper, number: Value) -> Value {
        let (address, run) = (self.int(helper as usize as i64), self.field(offset_of!(Context, run)));
        let call = self.f.ins().call_indirect(self.helper, address, &[run, number]);
        self.f.inst_results(call)[0]
    }

    /// The helper's answer. If it has none, the program is in doubt.
    pub(super) fn insist(&mut self, helper: Helper, number: Value) -> Value {
        let answer = self.help(helper, number);
        let has_failed = self.f.ins().icmp_imm_s(IntCC::Equal, answer, FAILED);
        self.branch(has_failed, self.labels[&DOUBT], &[]);
        answer
    }

    /// What `usual` gives, unless it goes to the block that it is given. Then it is what `rare` gives.
    pub(super) fn usually(
        &mut self,
        usual: impl FnOnce(&mut Self, Block) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if let Some(Hasty { bail, .. }) = self.hasty {
            return usual(self, bail);
        }
        let (aside, join) = (self.f.create_block(), self.f.create_block());
        let value = usual(self, aside);
        self.jump(join, &[value]);
        self.f.switch_to_block(aside);
        let value = rare(self);
        self.jump(join, &[value]);
        for block in [Some(aside), self.f.current_block()].into_iter().flatten() {
            self.f.set_cold_block(block);
        }
        self.f.switch_to_block(join);
        self.f.append_block_param(join, I64)
    }

    fn unless_below(&mut self, index: Value, limit: Value, block: Block) {
        let is_outside = self.f.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, limit);
        self.branch(is_outside, block, &[]);
    }

    fn word_at(&mut self, words: Value, index: Value) -> Value {
        let offset = self.f.ins().ishl_imm_u(index, 3);
        self.f.ins().iadd(words, offset)
    }

    /// A word of a call's buffer. It goes to `outside` if there is none.
    fn buffered(&mut self, call: usize, index: Value, outside: Block) -> Value {
        let views = self.field(offset_of!(Context, views));
        let [words, len] =
            [0, 8].map(|at| self.f.ins().load(I64, MemFlagsData::trusted(), views, 16 * call as i32 + at));
        self.unless_below(index, len, outside);
        let address = self.word_at(words, index);
        self.f.ins().load(I64, MemFlagsData::trusted(), address, 0)
    }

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
    fn steps(&mut self, steps: &[Step], own: Label) {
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
                    let (index, number) = (self.read(index), self.read(number));
                    let (numbers, len) =
                        (self.field(offset_of!(Context, numbers)), self.int(self.program.numbers as i64));
                    self.unless_below(index, len, self.labels[&DOUBT]);
                    let address = self.word_at(numbers, index);
                    self.f.ins().store(MemFlagsData::trusted(), number, address, 0);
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
