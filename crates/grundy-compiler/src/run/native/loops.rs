//! The instructions for loops, and for what they owe to the meter.
//!
//! An innermost loop that marks options has a second body, which is unrolled and has no covered checks. It runs over
//! stretches at whose two ends the slacks are natural. Slacks are linear, so they are natural between the ends too.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use rustc_hash::FxHashMap;

use super::emitter::{Emitter, Hasty, Pin};
use crate::program::sweep::LANES;
use crate::program::{DOUBT, Loop, MAX_SLOPE, MAX_TURNS, Manner, Step};

/// The meter is told of the work, and looks at the clock, when this much weight is owed: some 50 µs.
const MAX_OWED: i64 = 1 << 18;

/// A light body is unrolled so many times, or until it reads `MAX_READS` cells, for which there are registers.
/// One that weighs more than `MAX_UNROLLED` gains nothing by that.
const UNROLLED: usize = 4;
const MAX_READS: usize = 8;
const MAX_UNROLLED: u64 = 24;

/// So many turns are run with care before haste is tried again, and one more for each eight that are done.
const CAREFUL_TURNS: i64 = 4;

impl Emitter<'_, '_> {
    pub(super) fn repeat(&mut self, turns: &Loop) {
        let (from, to) = (self.read(turns.from), self.read(turns.to));
        let Some(sweep) = turns.sweep else { return self.count(turns, from, to) };
        // The turns before the sweep's are counted, and then those after them.
        let (rest, count) = (self.f.create_block(), self.f.ins().isub(to, from));
        let is_short = self.f.ins().icmp_imm_s(IntCC::SignedLessThan, count, LANES as i64);
        self.branch(is_short, rest, &[from, to, to]);
        self.spill_all(self.program.sweeps[sweep].inputs());
        let sweep = self.int(sweep as i64);
        let swept = self.help(super::sweep, sweep);
        let (start, end) =
            (self.f.ins().ushr_imm_u(swept, 32), self.f.ins().band_imm_u(swept, u32::MAX as i64));
        let (start, end) = (self.f.ins().iadd(from, start), self.f.ins().iadd(from, end));
        self.jump(rest, &[from, start, end]);
        self.f.switch_to_block(rest);
        let [first, last, next] = [(); 3].map(|()| self.f.append_block_param(rest, I64));
        self.count(turns, first, last);
        let goes_on = self.f.ins().icmp(IntCC::SignedLessThan, next, to);
        self.branch(goes_on, rest, &[next, to, to]);
        self.f.seal_block(rest);
    }

    fn count(&mut self, turns: &Loop, from: Value, to: Value) {
        let (end, is_hasty) =
            (self.f.create_block(), turns.manner == Manner::Marking && self.can_hurry(&turns.body));
        let is_empty = self.f.ins().icmp(IntCC::SignedGreaterThanOrEqual, from, to);
        self.branch(is_empty, end, &[]);
        if turns.manner.is_prepaid() {
            let count = self.f.ins().isub(to, from);
            let is_long = self.f.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, count, MAX_TURNS);
            self.branch(is_long, self.labels[&DOUBT], &[]);
            let weight = self.f.ins().imul_imm_u(count, (turns.weight >> u8::from(is_hasty)) as i64);
            self.owe(weight, true);
        }
        if is_hasty {
            self.by_stretches(turns, from, to, end);
        } else {
            self.carefully(turns, from, to);
            self.jump(end, &[]);
        }
        self.f.seal_block(end);
        self.f.switch_to_block(end);
    }

    fn owe(&mut self, weight: Value, may_pay: bool) {
        let before = self.f.use_var(self.owed);
        let owed = self.f.ins().iadd(before, weight);
        let little = |this: &mut Self, much| {
            let is_much = this.f.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, owed, MAX_OWED);
            this.branch(is_much, much, &[]);
            owed
        };
        let owed = if may_pay { self.usually(little, |this| this.insist(super::pay, owed)) } else { owed };
        self.f.def_var(self.owed, owed);
    }

    fn can_hurry(&self, steps: &[Step]) -> bool {
        steps.iter().all(|step| match step {
            Step::Block { body, .. } => self.can_hurry(body),
            Step::Call { call, .. } => self.program.calls[*call].key.is_some(),
            Step::Loop(_) | Step::Ask { .. } | Step::Put { .. } | Step::Store { .. } => false,
            _ => true,
        })
    }

    /// Starts a loop at a turn. Gives its first block, and the turn and its multiples there.
    fn enter(&mut self, turns: &Loop, from: Value) -> (Block, Vec<Value>) {
        let mut first = vec![from];
        for &(_, slope) in &turns.multiples {
            let slope = self.read(slope);
            first.push(self.f.ins().imul(from, slope));
        }
        let head = self.f.create_block();
        self.jump(head, &first);
        self.f.switch_to_block(head);
        (head, first.iter().map(|_| self.f.append_block_param(head, I64)).collect())
    }

    /// The turn and its multiples, so many turns later.
    fn advance(&mut self, turns: &Loop, state: &[Value], by: i64) -> Vec<Value> {
        let mut next = vec![self.f.ins().iadd_imm_s(state[0], by)];
        for (&(_, slope), &multiple) in turns.multiples.iter().zip(&state[1..]) {
            let slope = self.read(slope);
            let step = self.f.ins().imul_imm_s(slope, by);
            next.push(self.f.ins().iadd(multiple, step));
        }
        next
    }

    fn turn(&mut self, turns: &Loop, state: &[Value]) {
        let registers = [turns.turn].into_iter().chain(turns.multiples.iter().map(|multiple| multiple.0));
        registers.zip(state).for_each(|(register, &value)| self.values[register] = Some(value));
        self.block(&turns.body, turns.label);
    }

    /// Goes back to `head` unless the next turn is `to`.
    fn go_round(&mut self, head: Block, next: &[Value], to: Value) {
        let goes_on = self.f.ins().icmp(IntCC::SignedLessThan, next[0], to);
        self.branch(goes_on, head, next);
        self.f.seal_block(head);
    }

    /// At least one turn.
    fn carefully(&mut self, turns: &Loop, from: Value, to: Value) {
        let (head, state) = self.enter(turns, from);
        if !turns.manner.is_prepaid() {
            let weight = self.int(turns.weight as i64);
            self.owe(weight, turns.manner == Manner::Lazy);
        }
        self.turn(turns, &state);
        let next = self.advance(turns, &state, 1);
        self.go_round(head, &next, to);
    }

    /// Goes to `block` if a slack is negative at a turn.
    fn check_slacks(&mut self, turns: &Loop, turn: Value, block: Block, values: &[Value]) {
        let mut signs = self.int(0);
        for &(first, slope) in &turns.slacks {
            let (first, slope) = (self.read(first), self.read(slope));
            let rise = self.f.ins().imul(turn, slope);
            let slack = self.f.ins().iadd(first, rise);
            // This is negative unless the slope is small.
            let (size, most) = (self.f.ins().iabs(slope), self.int(MAX_SLOPE));
            let room = self.f.ins().isub(most, size);
            let both = self.f.ins().bor(slack, room);
            signs = self.f.ins().bor(signs, both);
        }
        let is_negative = self.f.ins().icmp_imm_s(IntCC::SignedLessThan, signs, 0);
        self.branch(is_negative, block, values);
    }

    fn by_stretches(&mut self, turns: &Loop, from: Value, to: Value, end: Block) {
        let reads = turns.body.iter().filter(|step| matches!(step, Step::Cell { .. })).count();
        let most = if turns.weight <= MAX_UNROLLED { UNROLLED } else { 1 };
        let unrolled = 1 << (MAX_READS / reads.max(1)).clamp(1, most).ilog2();
        let [head, measure, careful] = [(); 3].map(|()| self.f.create_block());
        let [now, length, resume] =
            [head, measure, careful].map(|block| self.f.append_block_param(block, I64));
        self.jump(head, &[from]);

        self.f.switch_to_block(head);
        let left = self.f.ins().isub(to, now);
        let is_over = self.f.ins().icmp_imm_s(IntCC::Equal, left, 0);
        self.branch(is_over, end, &[]);
        self.check_slacks(turns, now, careful, &[now]);
        self.jump(measure, &[left]);

        // The stretch is halved until its last turn passes too.
        self.f.switch_to_block(measure);
        let whole = self.f.ins().band_imm_s(length, -unrolled);
        let is_short = self.f.ins().icmp_imm_s(IntCC::Equal, whole, 0);
        self.branch(is_short, careful, &[now]);
        let (stop, half) = (self.f.ins().iadd(now, whole), self.f.ins().ushr_imm_u(length, 1));
        let last = self.f.ins().iadd_imm_s(stop, -1);
        self.check_slacks(turns, last, measure, &[half]);
        self.f.seal_block(measure);
        self.hastily(turns, now, stop, unrolled, careful);
        self.jump(head, &[stop]);

        self.f.seal_block(careful);
        self.f.switch_to_block(careful);
        let done = self.f.ins().isub(resume, from);
        let (more, stop) = (self.f.ins().ushr_imm_u(done, 3), self.f.ins().iadd_imm_s(resume, CAREFUL_TURNS));
        let stop = self.f.ins().iadd(stop, more);
        let stop = self.f.ins().smin(stop, to);
        self.carefully(turns, resume, stop);
        self.jump(head, &[stop]);
        self.f.seal_block(head);
    }

    /// A positive multiple of `unrolled` turns. Anything unusual goes to `careful`, with a turn that is not yet done.
    fn hastily(&mut self, turns: &Loop, from: Value, to: Value, unrolled: i64, careful: Block) {
        let (lobby, bail) = (self.f.create_block(), self.f.create_block());
        self.jump(lobby, &[]);
        self.f.seal_block(lobby);
        self.f.switch_to_block(lobby);
        let (head, state) = self.enter(turns, from);
        let outer = self.values.iter().map(Option::is_some).collect();
        self.hasty = Some(Hasty::new(lobby, bail, turns.label, outer));
        let mut moved = state.clone();
        for ahead in 0..unrolled {
            let (mut displacements, mut here) = (FxHashMap::default(), moved.clone());
            here[0] = self.f.ins().iadd_imm_s(state[0], ahead);
            for (place, &(multiple, slope)) in turns.multiples.iter().enumerate() {
                let bytes = self.program.registers[slope]
                    .and_then(|slope| i32::try_from(slope.checked_mul(ahead)?).ok());
                if let Some(bytes) = bytes {
                    here[place + 1] = state[place + 1];
                    displacements.insert(multiple, bytes);
                }
            }
            self.hasty.iter_mut().for_each(|hasty| hasty.displacements.clone_from(&displacements));
            self.turn(turns, &here);
            moved = self.advance(turns, &moved, 1);
        }
        self.stamp_pending();
        let mut next = self.advance(turns, &state, unrolled);
        for (place, &(_, slope)) in turns.multiples.iter().enumerate() {
            if self.program.registers[slope].is_none() {
                next[place + 1] = moved[place + 1];
            }
        }
        let to = self.pinned(Pin::End, |_| to);
        self.hasty = None;
        self.go_round(head, &next, to);
        let done = self.f.create_block();
        self.jump(done, &[]);
        self.f.seal_block(bail);
        self.f.set_cold_block(bail);
        self.f.switch_to_block(bail);
        self.jump(careful, &state[..1]);
        self.f.seal_block(done);
        self.f.switch_to_block(done);
    }
}
