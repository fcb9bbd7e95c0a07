//! A function that is being written: its registers, branches and calls.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Helper};
use crate::op::FAILED;
use crate::program::{DONE, DOUBT, ENDS, Label, Program, Register};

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
    pub(super) pending: Vec<Value>,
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
    pub(super) variables: FxHashMap<Register, Variable>,
    /// Values that fit a cell of one or two bytes, and so have a mark.
    pub(super) narrow: FxHashSet<Value>,
    /// The blocks that a branch goes to.
    pub(super) taken: FxHashSet<Block>,
    context: Value,
    /// Those of the context. None that is read changes, so cranelift may load it where it likes.
    pub(super) fields: Vec<Value>,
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

    pub(super) fn field(&mut self, offset: usize) -> Value {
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

    pub(super) fn unless_below(&mut self, index: Value, limit: Value, block: Block) {
        let is_outside = self.f.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, limit);
        self.branch(is_outside, block, &[]);
    }

    pub(super) fn word_at(&mut self, words: Value, index: Value) -> Value {
        let offset = self.f.ins().ishl_imm_u(index, 3);
        self.f.ins().iadd(words, offset)
    }

    /// A word of a call's buffer. It goes to `outside` if there is none.
    pub(super) fn buffered(&mut self, call: usize, index: Value, outside: Block) -> Value {
        let views = self.field(offset_of!(Context, views));
        let [words, len] =
            [0, 8].map(|at| self.f.ins().load(I64, MemFlagsData::trusted(), views, 16 * call as i32 + at));
        self.unless_below(index, len, outside);
        let address = self.word_at(words, index);
        self.f.ins().load(I64, MemFlagsData::trusted(), address, 0)
    }
}
