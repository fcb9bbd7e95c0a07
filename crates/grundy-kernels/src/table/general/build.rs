//! Writes a program: it folds, shares and hoists steps, and knows the range of every number.

use rustc_hash::FxHashMap;

use super::exact::{Call, Function};
use super::lanes::scalar;
use super::operand::{Mask, Op, Operand, Register};
use super::program::{Program, Step};

/// No number is larger than this, so that the sum of two fits a word.
pub(super) const LIMIT: i64 = (1 << 62) - 1;

/// Guards are written and run by recursion, which must not exhaust the stack.
const MAX_NESTING: usize = 100;

/// The most results that a call keeps.
const MAX_KEPT: i64 = 1 << 22;

/// A number, and its range in the live lanes of cells that are not in doubt.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub(super) operand: Operand,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The innermost block on which its register depends.
    depth: usize,
}

/// The constants that every program has in its first scalars.
pub(super) const ZERO: Value = Value::constant(0, 0);
pub(super) const ONE: Value = Value::constant(1, 1);

impl Value {
    const fn constant(number: i64, scalar: usize) -> Value {
        let operand = Operand { register: Register::Scalar(scalar), slope: 0 };
        Value { operand, low: number, high: number, depth: 0 }
    }

    pub(super) fn as_const(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn register(self) -> Register {
        self.operand.register
    }

    /// Its register, if it is the same in every lane.
    pub(super) fn as_uniform(self) -> Option<usize> {
        self.base().filter(|_| self.operand.slope == 0)
    }

    fn base(self) -> Option<usize> {
        if let Register::Scalar(index) = self.register() { Some(index) } else { None }
    }

    pub(super) fn size(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    fn is_truth(self) -> bool {
        self.low >= 0 && self.high <= 1
    }
}

/// How a loop is to be run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// With its turns in the lanes.
    Spread,
    /// Turn by turn, and a member may come twice.
    Plain,
    /// Likewise, but it may stop early, since another program can finish a cell.
    Shedding,
    /// Turn by turn, with each member once.
    Exact,
}

/// A step with no effect but its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Scalar(Op, usize, usize),
    Vector(Op, Register, Register),
    Ramp(Operand),
}

#[derive(Default)]
struct Block {
    steps: Vec<Step>,
    known: FxHashMap<Key, Register>,
}

/// The loop whose turns are the lanes, while its body is written.
struct Spread {
    depth: usize,
    from: Value,
    to: Value,
}

pub(super) struct Builder {
    pub(super) program: Program,
    /// The lanes for which steps are now being written.
    pub(super) mask: Value,
    /// Whether a turn that fails a guard could as well be skipped: nothing before the guard has an effect.
    pub(super) can_clip: bool,
    /// How many times a guard or an effect has been written.
    pub(super) written: usize,
    blocks: Vec<Block>,
    constants: FxHashMap<i64, usize>,
    spread: Option<Spread>,
    loops: usize,
    nesting: usize,
}

impl Builder {
    pub(super) fn new() -> Builder {
        Builder {
            program: Program { scalars: vec![0, 1], ..Program::default() },
            mask: ONE,
            can_clip: false,
            written: 0,
            blocks: vec![Block::default()],
            constants: [(0, 0), (1, 1)].into_iter().collect(),
            spread: None,
            loops: 0,
            nesting: 0,
        }
    }

    pub(super) fn finish(mut self) -> Program {
        self.program.steps = self.close();
        self.program
    }

    pub(super) fn int(&mut self, number: i64) -> Value {
        let scalars = &mut self.program.scalars;
        let index = *self.constants.entry(number).or_insert_with(|| {
            scalars.push(number);
            scalars.len() - 1
        });
        Value::constant(number, index)
    }

    /// A new register, for a step of the innermost block to write.
    pub(super) fn fresh(&mut self, is_uniform: bool, (low, high): (i64, i64)) -> Value {
        let register = if is_uniform {
            self.program.scalars.push(0);
            Register::Scalar(self.program.scalars.len() - 1)
        } else {
            self.program.vectors += 1;
            Register::Vector(self.program.vectors - 1)
        };
        let value =
            Value { operand: Operand { register, slope: 0 }, low, high, depth: self.blocks.len() - 1 };
        self.program.is_wide |= !is_uniform && value.size() > i64::from(i32::MAX);
        value
    }

    /// The same number, known to lie in a range.
    pub(super) fn within(&mut self, value: Value, (low, high): (i64, i64)) -> Value {
        let (low, high) = (low.max(value.low), high.min(value.high));
        if low >= high { self.int(low) } else { Value { low, high, ..value } }
    }

    pub(super) fn push(&mut self, step: Step) {
        self.push_with(step, Vec::new());
    }

    fn push_with(&mut self, step: Step, body: Vec<Step>) {
        let depth = self.blocks.len() - 1;
        self.written += 1;
        self.blocks[depth].steps.extend([step].into_iter().chain(body));
    }

    fn close(&mut self) -> Vec<Step> {
        self.blocks.pop().unwrap_or_default().steps
    }

    /// Writes the step for `key` into block `depth`, unless it is there already.
    fn share(&mut self, key: Key, depth: usize) -> Operand {
        let register = self.blocks[depth].known.get(&key).copied().unwrap_or_else(|| {
            let is_uniform = matches!(key, Key::Scalar(..));
            let register = self.fresh(is_uniform, (0, 0)).register();
            let (Register::Scalar(to) | Register::Vector(to)) = register;
            self.blocks[depth].steps.push(match key {
                Key::Scalar(op, a, b) => Step::Scalar { op, to, a, b },
                Key::Vector(op, a, b) => Step::Vector { op, to, a, b },
                Key::Ramp(from) => Step::Ramp { to, from },
            });
            self.blocks[depth].known.insert(key, register);
            register
        });
        Operand { register, slope: 0 }
    }

    /// The number in a vector register.
    fn vector(&mut self, value: Value) -> Value {
        self.program.is_wide |= value.size() > i64::from(i32::MAX);
        if value.base().is_none() {
            return value;
        }
        let depth = value.depth.max(self.spread.as_ref().map_or(0, |spread| spread.depth));
        Value { operand: self.share(Key::Ramp(value.operand), depth), depth, ..value }
    }

    /// A truth value as a mask.
    pub(super) fn as_mask(&mut self, truth: Value) -> Mask {
        (truth.as_const() != Some(1)).then(|| self.vector_index(truth))
    }

    pub(super) fn vector_index(&mut self, value: Value) -> usize {
        let (Register::Scalar(index) | Register::Vector(index)) = self.vector(value).register();
        index
    }

    fn unsloped(&mut self, value: Value) -> Value {
        if value.operand.slope == 0 { value } else { self.vector(value) }
    }

    /// `op`, whose result the caller knows to lie in a range.
    pub(super) fn bounded(&mut self, op: Op, a: Value, b: Value, (low, high): (i64, i64)) -> Value {
        let same = match (op, a.as_const(), b.as_const()) {
            _ if low >= high => Some(self.int(low)),
            (_, Some(a), Some(b)) => Some(self.int(scalar(op, a, b).clamp(low, high))),
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, _, Some(0)) => Some(a),
            (Op::Mul | Op::Div | Op::Keep, _, Some(1)) => Some(a),
            (Op::Keep, _, Some(0)) => Some(b),
            (Op::Add | Op::Or | Op::Xor, Some(0), _) | (Op::Mul, Some(1), _) => Some(b),
            (Op::And, _, Some(1)) if a.is_truth() => Some(a),
            (Op::And, Some(1), _) if b.is_truth() => Some(b),
            (Op::Min | Op::Max, ..) if a.high <= b.low => Some(if op == Op::Min { a } else { b }),
            (Op::Min | Op::Max, ..) if b.high <= a.low => Some(if op == Op::Min { b } else { a }),
            _ => None,
        };
        if let Some(same) = same {
            return self.within(same, (low, high));
        }
        let slopes = (a.operand.slope, b.operand.slope);
        let slope = match (op, a.as_const(), b.as_const()) {
            _ if slopes == (0, 0) => Some(0),
            (Op::Add, ..) => Some(slopes.0 + slopes.1),
            (Op::Sub, ..) => Some(slopes.0 - slopes.1),
            (Op::Mul, Some(factor), _) | (Op::Mul, _, Some(factor)) => {
                factor.checked_mul(slopes.0 + slopes.1)
            }
            _ => None,
        };
        let slope = slope.filter(|slope| slope.unsigned_abs() < 1 << 32);
        if let (Some(x), Some(y), Some(slope)) = (a.base(), b.base(), slope) {
            let depth = a.depth.max(b.depth);
            let operand = Operand { slope, ..self.share(Key::Scalar(op, x, y), depth) };
            return Value { operand, low, high, depth };
        }
        let (a, b) = (self.unsloped(a), self.unsloped(b));
        let (depth, x, y) = (a.depth.max(b.depth), a.register(), b.register());
        let result = Value { operand: self.share(Key::Vector(op, x, y), depth), low, high, depth };
        self.program.is_wide |= a.size().max(b.size()).max(result.size()) > i64::from(i32::MAX);
        result
    }

    /// `op`, unless its result might pass [`LIMIT`]. The caller doubts the lanes outside its domain.
    pub(super) fn checked(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let (low, high) = range(op, a, b);
        let fits = low >= (-LIMIT).into() && high <= LIMIT.into();
        fits.then(|| self.bounded(op, a, b, (low as i64, high as i64)))
    }

    /// `op`, whose result cannot pass [`LIMIT`].
    pub(super) fn op(&mut self, op: Op, a: Value, b: Value) -> Value {
        let (low, high) = range(op, a, b);
        self.bounded(op, a, b, (clamp(low), clamp(high)))
    }

    pub(super) fn with(&mut self, op: Op, a: Value, b: i64) -> Value {
        let b = self.int(b);
        self.op(op, a, b)
    }

    /// 1 where it is not 0.
    pub(super) fn truth(&mut self, value: Value) -> Value {
        if value.is_truth() { value } else { self.with(Op::Ne, value, 0) }
    }

    /// `a` where `truth` is 1, and `b` elsewhere. Each need be right only where it is chosen.
    pub(super) fn select(&mut self, truth: Value, a: Value, b: Value) -> Value {
        if let Some(truth) = truth.as_const() {
            return if truth == 1 { a } else { b };
        }
        let untruth = self.with(Op::Eq, truth, 0);
        let (x, y) = (self.op(Op::Keep, a, truth), self.op(Op::Keep, b, untruth));
        let either = self.op(Op::Add, x, y);
        self.within(either, (a.low.min(b.low), a.high.max(b.high)))
    }

    /// Writes steps for the live lanes in which `truth` is 1.
    pub(super) fn masked<T>(&mut self, truth: Value, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.mask;
        self.mask = self.both(outer, truth);
        let written = write(self);
        self.mask = outer;
        written
    }

    /// 1 where both are. The second need be right only where the first is 1.
    pub(super) fn both(&mut self, first: Value, second: Value) -> Value {
        self.op(Op::And, first, second)
    }

    /// Leaves the live lanes in which `truth` is 1 to the definition.
    pub(super) fn doubt(&mut self, truth: Value) {
        let mask = self.both(self.mask, truth);
        if mask.as_const() != Some(0) {
            let mask = self.unsloped(mask).register();
            self.can_clip = false;
            self.push(Step::Doubt { mask });
        }
    }

    /// Doubts the live lanes in which `a op b` is 1.
    pub(super) fn doubt_if(&mut self, op: Op, a: Value, b: Value) {
        let truth = self.op(op, a, b);
        self.doubt(truth);
    }

    /// Calls a function lane by lane, and doubts the lanes in which it fails or leaves `range`.
    pub(super) fn call(&mut self, function: Function, arguments: &[Value], range: (i64, i64)) -> Value {
        let varying: Vec<_> = arguments.iter().enumerate().filter(|(_, a)| a.as_const().is_none()).collect();
        let kept = match varying[..] {
            [(place, a)] if self.loops > 0 && a.high < MAX_KEPT => Some((place, a.high.max(0) as usize + 1)),
            _ => None,
        };
        let result = self.fresh(arguments.iter().all(|a| a.as_uniform().is_some()), range);
        let (call, mask) = (self.program.calls.len(), self.unsloped(self.mask).register());
        let arguments = arguments.iter().map(|argument| argument.operand).collect();
        self.program.calls.push(Call { function, arguments, range, kept, results: Vec::new() });
        self.can_clip = false;
        self.push(Step::Call { to: result.register(), call, mask });
        self.within(result, range)
    }

    /// Makes `a <= b` a bound of the spread loop, if it is linear in the turn.
    pub(super) fn clip(&mut self, a: Value, b: Value) -> bool {
        let slope = b.operand.slope - a.operand.slope;
        let Some(Spread { depth, mut from, mut to }) = self.spread else { return false };
        let is_line = |x: Value| x.base().is_some() && x.depth < depth && x.size() < LIMIT / 2;
        if !self.can_clip || slope == 0 || !is_line(a) || !is_line(b) {
            return false;
        }
        let any = (-LIMIT, LIMIT);
        let [a, b] = [a, b].map(|x| Value { operand: Operand { slope: 0, ..x.operand }, ..x });
        let (slack, steepness) = (self.bounded(Op::Sub, b, a, any), self.int(slope.abs()));
        let turns = self.bounded(Op::Div, slack, steepness, any);
        if slope > 0 {
            let first = self.bounded(Op::Sub, ZERO, turns, any);
            from = self.op(Op::Max, from, first);
        } else {
            let end = self.with(Op::Add, turns, 1);
            to = self.op(Op::Min, to, end);
        }
        self.spread = Some(Spread { depth, from, to });
        true
    }

    /// Writes steps for the lanes in which `truth` is 1, and has them skipped if that is none for sure.
    pub(super) fn guarded(&mut self, truth: Value, body: &mut dyn FnMut(&mut Self)) {
        self.written += 1;
        self.nesting += 1;
        match (truth.as_const(), truth.as_uniform()) {
            (Some(0), _) => {}
            _ if self.nesting > MAX_NESTING => self.doubt(truth),
            (None, Some(condition)) => {
                self.blocks.push(Block::default());
                body(self);
                let body = self.close();
                self.push_with(Step::If { condition, body: body.len() }, body);
            }
            _ => self.masked(truth, body),
        }
        self.nesting -= 1;
    }

    /// A loop of `count` turns, which `body` is given, counted from 0.
    pub(super) fn repeat(&mut self, count: Value, manner: Manner, body: &mut dyn FnMut(&mut Self, Value)) {
        if count.high <= 0 {
            return;
        }
        let range = (0, count.high - 1);
        self.loops += 1;
        if manner == Manner::Spread {
            // The register 0 stands for the turn, though not as a constant.
            let turn = Value { operand: Operand { slope: 1, ..ZERO.operand }, high: range.1, ..ZERO };
            self.spread = Some(Spread { depth: self.blocks.len(), from: ZERO, to: count });
            self.can_clip = true;
            self.blocks.push(Block::default());
            let turn = self.within(turn, range);
            body(self, turn);
            let mut body = self.close();
            let ends = self.spread.take().and_then(|spread| spread.from.base().zip(spread.to.base()));
            let (from, to) = ends.expect("the ends of a spread loop are scalars");
            body.push(Step::NextBatch { to, body: body.len() + 1 });
            self.push_with(Step::Spread { from, to, body: body.len() }, body);
        } else {
            let asked = self.op(Op::Keep, count, self.mask);
            let asked = self.unsloped(asked);
            self.blocks.push(Block::default());
            let [turn, _end] = [(); 2].map(|()| self.fresh(true, range));
            let (Register::Scalar(index) | Register::Vector(index)) = turn.register();
            let turn = self.within(turn, range);
            if count.as_uniform().is_some() {
                body(self, turn);
            } else {
                // Where a lane's turns have run out, numbers leave their ranges, so no bound follows from them.
                self.can_clip = false;
                let is_running = self.op(Op::Lt, turn, count);
                self.masked(is_running, |builder| body(builder, turn));
            }
            let mut body = self.close();
            body.push(Step::NextTurn { turn: index, body: body.len() + 1 });
            let may_shed = manner == Manner::Shedding && count.as_uniform().is_none();
            let step = Step::Loop { turn: index, count: asked.register(), may_shed, body: body.len() };
            self.push_with(step, body);
        }
        self.loops -= 1;
    }
}

pub(super) fn clamp(number: i128) -> i64 {
    number.clamp((-LIMIT).into(), LIMIT.into()) as i64
}

/// The range of `op` within its domain.
fn range(op: Op, a: Value, b: Value) -> (i128, i128) {
    let [al, ah, bl, bh, size] = [a.low, a.high, b.low, b.high, a.size()].map(i128::from);
    let corners = |f: fn(i128, i128) -> i128, bl: i128, bh: i128| {
        let all = [f(al, bl), f(al, bh), f(ah, bl), f(ah, bh)];
        all.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
    };
    let truth = |always: bool, never: bool| (always.into(), (!never).into());
    let (equal, apart) = (al == ah && (bl, bh) == (al, ah), ah < bl || bh < al);
    let bits = (a.size().max(b.size()) as u128 + 1).next_power_of_two() as i128;
    match op {
        Op::Add => (al + bl, ah + bh),
        Op::Sub => (al - bh, ah - bl),
        Op::Mul => corners(|a, b| a * b, bl, bh),
        Op::Div if bl >= 0 => corners(i128::div_euclid, bl.max(1), bh.max(1)),
        Op::Div => (-size, size),
        Op::Mod if bl >= 0 && al >= 0 => (0, ah.min(bh - 1).max(0)),
        Op::Mod => ((bl + 1).min(0), (bh - 1).max(0)),
        Op::Min => (al.min(bl), ah.min(bh)),
        Op::Max => (al.max(bl), ah.max(bh)),
        Op::And if al >= 0 && bl >= 0 => (0, ah.min(bh)),
        Op::And if al >= 0 || bl >= 0 => (0, if al >= 0 { ah } else { bh }),
        Op::Or if al >= 0 && bl >= 0 => (al.max(bl), bits - 1),
        Op::Xor if al >= 0 && bl >= 0 => (0, bits - 1),
        Op::And | Op::Or | Op::Xor => (-bits, bits - 1),
        Op::Shl => corners(|a, b| a << b, bl.clamp(0, 63), bh.clamp(0, 63)),
        Op::Shr => corners(|a, b| a >> b, bl.clamp(0, 63), bh.clamp(0, 63)),
        Op::Eq => truth(equal, apart),
        Op::Ne => truth(apart, equal),
        Op::Lt => truth(ah < bl, al >= bh),
        Op::Le => truth(ah <= bl, al > bh),
        Op::Keep => (al.min(0), ah.max(0)),
        Op::Gcd => (0, size.max(b.size().into())),
        Op::Isqrt => (al.max(0).isqrt(), ah.max(0).isqrt()),
        Op::Popcount => (0, (128 - size.leading_zeros()).into()),
    }
}
