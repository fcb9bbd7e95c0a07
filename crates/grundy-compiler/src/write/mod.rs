//! Writes programs. The builder folds, shares and hoists steps, and knows the bounds of every number.
//!
//! Bounds hold where the guards and doubts that were written before have been passed. A step that is hoisted
//! above those may compute anything, which is then never used.

mod arithmetic;
mod control;
mod expr;
mod extremes;
mod list_options;
mod lists;
mod names;
mod options;
mod sets;
mod slots;
mod spans;

use rustc_hash::FxHashMap;

use crate::function::Function;
use crate::op::{ANY, Bounds, FAILED, LIMIT, Op};
use crate::program::{Call, DONE, ENDS, Label, MAX_KEY, Manner, Program, Register, Step};
use control::Turns;
use grundy_core::Meter;
pub(crate) use list_options::POSITION_SLOT;
use names::Held;
pub(crate) use names::Names;
pub(crate) use options::Tally;

/// Nested listed sets multiply the steps. A program with more registers, or deeper blocks, is not written.
const MAX_REGISTERS: usize = 1 << 14;
const MAX_DEPTH: usize = 64;

/// What a register may hold when nothing is known of it, [`FAILED`] included.
pub(crate) const WORD: Bounds = (i64::MIN, i64::MAX);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub(crate) register: Register,
    pub(crate) low: i64,
    pub(crate) high: i64,
    /// How many loops are around the step that computes it.
    level: usize,
    /// If it is the remainder of a small natural number by a constant: that number's register and level, and the
    /// constant. Like the bounds, this holds only behind the guards so far, and so not of the register.
    remainder_of: Option<(Register, usize, i64)>,
}

impl Value {
    fn new(register: Register, (low, high): Bounds, level: usize) -> Value {
        Value { register, low, high, level, remainder_of: None }
    }

    pub(crate) fn as_const(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn bounds(self) -> Bounds {
        (self.low, self.high)
    }

    fn size(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    fn is_truth(self) -> bool {
        self.low >= 0 && self.high <= 1
    }
}

/// A step that need not be written twice.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Op(Op, Register, Register),
    Select([Register; 3]),
    Item(Register),
    Unary(grundy_core::Unary, Register),
    Binary(grundy_core::Binary, Register, Register),
    Leave(Register),
}

/// A block, or the body of a loop, while it is written.
#[derive(Default)]
struct Open {
    steps: Vec<Step>,
    known: FxHashMap<Key, Register>,
    level: usize,
}

pub(crate) struct Builder<'b> {
    pub(crate) program: Program,
    pub(crate) meter: &'b Meter,
    /// Where a turn goes when it fails a guard.
    pub(crate) skip: Label,
    /// How the loops of a rule's own clauses run.
    pub(crate) manner: Manner,
    /// A variable that counts the turns of whole loops, and the count at which the program ends early.
    pub(crate) ration: Option<(Register, i64)>,
    /// Calls keep their results if their arguments are computed in so many loops or more, and so come again.
    pub(crate) keeps_from: usize,
    /// The words of each slot, in a program that can make lists.
    room: Option<Value>,
    blocks: Vec<Open>,
    loops: Vec<Turns>,
    labels: usize,
    constants: FxHashMap<i64, Register>,
    /// Registers that are linear in the turn of the loop at their level: the value at turn 0, and the slope.
    lines: FxHashMap<Register, (Value, Value)>,
    /// The index of each register that holds an item.
    indexes: FxHashMap<Register, Value>,
    /// The constant lists in the data, by their addresses.
    held: FxHashMap<usize, Held>,
    has_failed: bool,
}

impl<'b> Builder<'b> {
    /// Gives the inputs, which lie in these bounds, and the variable for the result.
    pub(crate) fn new(inputs: &[Bounds], meter: &'b Meter) -> (Self, Vec<Value>, Register) {
        let mut builder = Builder {
            program: Program { inputs: inputs.len(), data: vec![0], ..Program::default() },
            meter,
            skip: DONE,
            manner: Manner::Whole,
            ration: None,
            keeps_from: 0,
            room: None,
            blocks: vec![Open::default()],
            loops: Vec::new(),
            labels: ENDS,
            constants: FxHashMap::default(),
            lines: FxHashMap::default(),
            indexes: FxHashMap::default(),
            held: FxHashMap::default(),
            has_failed: false,
        };
        let registers: Vec<Value> = inputs.iter().map(|_| builder.fresh(WORD)).collect();
        let (result, zero) = (builder.new_variable(), builder.int(0));
        builder.set(result, zero);
        let inputs =
            registers.into_iter().zip(inputs).map(|(x, &bounds)| builder.within(x, bounds)).collect();
        (builder, inputs, result)
    }

    /// `None` if the rules hold something that no program can.
    pub(crate) fn finish(mut self) -> Option<Program> {
        (!self.is_overgrown()).then_some(())?;
        self.program.steps = self.blocks.pop()?.steps;
        self.program.prune();
        Some(self.program)
    }

    fn fail(&mut self) {
        self.has_failed = true;
    }

    fn give_up(&mut self) -> Value {
        self.fail();
        self.int(1)
    }

    fn is_overgrown(&mut self) -> bool {
        self.has_failed |=
            self.program.registers.len() + self.labels > MAX_REGISTERS || self.blocks.len() > MAX_DEPTH;
        self.has_failed
    }

    pub(crate) fn int(&mut self, number: i64) -> Value {
        let registers = &mut self.program.registers;
        let register = *self.constants.entry(number).or_insert_with(|| {
            registers.push(Some(number));
            registers.len() - 1
        });
        Value::new(register, (number, number), 0)
    }

    /// A new register, for a step of the innermost block to write.
    pub(crate) fn fresh(&mut self, bounds: Bounds) -> Value {
        self.program.registers.push(None);
        Value::new(self.program.registers.len() - 1, bounds, self.loops.len())
    }

    /// The same number, known to lie within bounds.
    pub(crate) fn within(&mut self, value: Value, (low, high): Bounds) -> Value {
        let (low, high) = (low.max(value.low), high.min(value.high));
        if low >= high { self.int(low) } else { Value { low, high, ..value } }
    }

    /// The innermost open block that is in so many loops.
    fn block_at(&mut self, level: usize) -> &mut Open {
        self.blocks.iter_mut().rfind(|block| block.level == level).expect("every open loop has a block")
    }

    fn push(&mut self, step: Step) {
        self.block_at(self.loops.len()).steps.push(step);
    }

    /// Writes a step with no effect but its result outside the loops that do not change it, unless it is there already.
    fn share(
        &mut self,
        key: Key,
        operands: &[Value],
        step: impl FnOnce(&mut Self, Register) -> Step,
    ) -> Value {
        let level = operands.iter().map(|operand| operand.level).max().unwrap_or(0);
        let known = self.blocks.iter().find_map(|block| block.known.get(&key).copied());
        let register = known.unwrap_or_else(|| {
            let register = self.fresh(WORD).register;
            let (step, block) = (step(self, register), self.block_at(level));
            block.steps.push(step);
            block.known.insert(key, register);
            register
        });
        Value::new(register, WORD, level)
    }

    /// `op`, whose result the caller knows to lie within bounds.
    pub(crate) fn bounded(&mut self, op: Op, a: Value, b: Value, bounds: Bounds) -> Value {
        let result = match (op, a.as_const(), b.as_const()) {
            _ if bounds.0 >= bounds.1 => self.int(bounds.0),
            (_, Some(a), Some(b)) => self.int(op.apply(a, b)),
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, _, Some(0)) => a,
            (Op::Add | Op::Or | Op::Xor, Some(0), _) | (Op::Mul, Some(1), _) => b,
            (Op::Mul, _, Some(1)) | (Op::And, _, Some(-1)) => a,
            (Op::Mul, Some(0), _) | (Op::Mul, _, Some(0)) => self.int(0),
            (Op::Sub | Op::Xor | Op::Ne | Op::Lt, ..) if a.register == b.register => self.int(0),
            (Op::Min | Op::Max, ..) if a.register == b.register => a,
            (Op::Min, ..) if a.high <= b.low => a,
            (Op::Min, ..) if b.high <= a.low => b,
            (Op::Max, ..) if b.high <= a.low => a,
            (Op::Max, ..) if a.high <= b.low => b,
            _ => {
                let (x, y) = (a.register, b.register);
                let result = self.share(Key::Op(op, x, y), &[a, b], |_, to| Step::Op { op, to, a: x, b: y });
                self.note_line(op, a, b, result);
                result
            }
        };
        self.within(result, bounds)
    }

    /// `op` as the machine does it, with nothing known of the result.
    pub(crate) fn raw(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.bounded(op, a, b, WORD)
    }

    /// `op`, whose result cannot pass [`LIMIT`].
    pub(crate) fn op(&mut self, op: Op, a: Value, b: Value) -> Value {
        let (low, high) = op.bounds(a.bounds(), b.bounds());
        self.bounded(op, a, b, (clamp(low), clamp(high)))
    }

    pub(crate) fn with(&mut self, op: Op, a: Value, b: i64) -> Value {
        let b = self.int(b);
        self.op(op, a, b)
    }

    /// A number as a line in the turn of the loop at `level`, if it is one. It is exact but for whole words.
    fn line(&mut self, value: Value, level: usize) -> Option<(Value, Value)> {
        if value.level < level {
            Some((value, self.int(0)))
        } else {
            self.lines.get(&value.register).copied()
        }
    }

    fn note_line(&mut self, op: Op, a: Value, b: Value, result: Value) {
        if !matches!(op, Op::Add | Op::Sub | Op::Mul) || result.level == 0 {
            return;
        }
        let Some((x, y)) = self.line(a, result.level).zip(self.line(b, result.level)) else { return };
        let slope = match op {
            Op::Mul if a.level < result.level => self.raw(op, a, y.1),
            Op::Mul if b.level < result.level => self.raw(op, x.1, b),
            Op::Mul => return,
            _ => self.raw(op, x.1, y.1),
        };
        let first = self.raw(op, x.0, y.0);
        self.lines.insert(result.register, (first, slope));
    }

    /// `a` where `truth` is not 0, and `b` elsewhere. Each need be right only where it is chosen.
    pub(crate) fn select(&mut self, truth: Value, a: Value, b: Value) -> Value {
        let bounds = (a.low.min(b.low), a.high.max(b.high));
        let chosen = match truth.as_const() {
            Some(truth) => return if truth != 0 { a } else { b },
            None if a.register == b.register => Value::new(a.register, bounds, a.level),
            None => {
                let registers @ [condition, x, y] = [truth, a, b].map(|value| value.register);
                self.share(Key::Select(registers), &[truth, a, b], |_, to| Step::Select {
                    to,
                    condition,
                    a: x,
                    b: y,
                })
            }
        };
        self.within(chosen, bounds)
    }

    /// A word of the data.
    fn item(&mut self, index: Value, bounds: Bounds) -> Value {
        if let Some(&item) = index.as_const().and_then(|index| self.program.data.get(index as usize)) {
            return self.int(item);
        }
        let item =
            self.share(Key::Item(index.register), &[index], |_, to| Step::Item { to, index: index.register });
        self.indexes.insert(item.register, index);
        self.within(item, bounds)
    }

    /// Calls a function, and doubts a failure or a result outside the bounds.
    fn call(&mut self, function: Function, arguments: &[Value], bounds: Bounds) -> Value {
        let shared = match (&function, arguments) {
            (&Function::Unary(op), [a]) => Some(Key::Unary(op, a.register)),
            (&Function::Binary(op), [a, b]) => Some(Key::Binary(op, a.register, b.register)),
            _ => None,
        };
        let key =
            self.key(arguments).filter(|_| !function.lists() && !matches!(function, Function::Sort { .. }));
        let registers = arguments.iter().map(|argument| argument.register).collect();
        let call = Call { function, arguments: registers, bounds, key };
        let step = |builder: &mut Self, to| {
            builder.program.calls.push(call);
            Step::Call { to, call: builder.program.calls.len() - 1 }
        };
        let result = match shared {
            Some(shared) => self.share(shared, arguments, step),
            // These may take long, so they stay behind their guards.
            None => {
                let result = self.fresh(WORD);
                let step = step(self, result.register);
                self.push(step);
                result
            }
        };
        self.doubt_failure(result, bounds)
    }

    /// The register under which the results for these arguments can be kept, if they come again.
    fn key(&self, arguments: &[Value]) -> Option<Register> {
        let mut varying = arguments.iter().filter(|argument| argument.as_const().is_none());
        let only = varying.next().filter(|only| varying.next().is_none() && only.level >= self.keeps_from)?;
        let key = self.indexes.get(&only.register).unwrap_or(only);
        (key.high < MAX_KEY).then_some(key.register)
    }

    pub(crate) fn doubt_failure(&mut self, result: Value, bounds: Bounds) -> Value {
        let failed = self.int(FAILED);
        self.doubt_if(Op::Eq, result, failed);
        self.within(result, (bounds.0.max(ANY.0), bounds.1))
    }

    fn new_variable(&mut self) -> Register {
        let variable = self.fresh(WORD).register;
        self.program.variables.push(variable);
        variable
    }

    pub(crate) fn variable(&mut self, first: Value) -> Register {
        let variable = self.new_variable();
        self.push(Step::Copy { to: variable, from: first.register });
        variable
    }

    pub(crate) fn set(&mut self, variable: Register, value: Value) {
        self.effect(Step::Copy { to: variable, from: value.register });
    }

    pub(crate) fn get(&mut self, variable: Register, bounds: Bounds) -> Value {
        let value = self.fresh(WORD);
        self.push(Step::Copy { to: value.register, from: variable });
        self.within(value, bounds)
    }
}

fn clamp(number: i128) -> i64 {
    number.clamp((-LIMIT).into(), LIMIT.into()) as i64
}
