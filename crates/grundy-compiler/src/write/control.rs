//! Blocks, guards, choices and loops. A guard that is linear in a loop's turn becomes a bound of the loop.

use super::{Builder, Key, Open, Value, WORD};
use crate::op::{ANY, FAILED, LIMIT, Op};
use crate::program::{DOUBT, EARLY, Label, Loop, Manner, Register, Step};

/// Both sides of a choice are computed if they weigh no more than this, which is less than a branch that goes wrong.
const MAX_SPECULATED: u64 = 12;

/// A loop while its body is written.
pub(super) struct Turns {
    pub(super) manner: Manner,
    label: Label,
    /// How many blocks are open around its body.
    depth: usize,
    pub(super) turn: Value,
    /// The turns that it had before any guard bounded them.
    pub(super) count: Value,
    from: Value,
    to: Value,
    /// Whether a turn that fails a guard could as well be skipped: nothing before the guard has an effect.
    can_clip: bool,
    multiples: Vec<(Register, Register)>,
    slacks: Vec<(Register, Register)>,
}

impl Builder<'_> {
    pub(crate) fn effect(&mut self, step: Step) {
        self.loops.iter_mut().for_each(|turns| turns.can_clip = false);
        self.push(step);
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    /// The steps that `write` gives, in which a failed guard goes to `skip`.
    fn enclose<T>(&mut self, skip: Label, write: impl FnOnce(&mut Self) -> T) -> (Vec<Step>, T) {
        self.blocks.push(Open { level: self.loops.len(), ..Open::default() });
        self.program.depth = self.program.depth.max(self.blocks.len());
        let outer = std::mem::replace(&mut self.skip, skip);
        let written = write(self);
        self.skip = outer;
        (self.blocks.pop().unwrap_or_default().steps, written)
    }

    /// Steps that a failed guard leaves.
    pub(crate) fn block<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let label = self.label();
        let (body, written) = self.enclose(label, write);
        self.push(Step::Block { label, body });
        written
    }

    /// The same, if `write` then says that they are needed.
    pub(super) fn block_if(&mut self, write: impl FnOnce(&mut Self) -> bool) -> bool {
        let label = self.label();
        let (body, is_needed) = self.enclose(label, write);
        if is_needed {
            self.push(Step::Block { label, body });
        }
        is_needed
    }

    /// The innermost loop, if to go to `label` is only to skip a turn of it. A step in an inner block may not be reached.
    fn clippable(&mut self, label: Label) -> Option<&mut Turns> {
        let depth = self.blocks.len() - 1;
        self.loops.last_mut().filter(|turns| turns.label == label && turns.can_clip && turns.depth == depth)
    }

    pub(crate) fn leave(&mut self, label: Label) {
        let always = self.int(1);
        self.leave_if(always, label);
    }

    pub(crate) fn leave_if(&mut self, truth: Value, label: Label) {
        let is_fixed = truth.level < self.loops.len();
        if is_fixed && let Some(&mut Turns { to, .. }) = self.clippable(label) {
            let none = self.int(0);
            let to = self.select(truth, none, to);
            return self.loops.last_mut().into_iter().for_each(|turns| turns.to = to);
        }
        let slack = (is_fixed && label == DOUBT).then(|| {
            let zero = self.int(0);
            let is_true = self.op(Op::Ne, truth, zero);
            self.op(Op::Sub, zero, is_true)
        });
        self.push_leave(truth, label, slack);
    }

    /// `slack` is a number that is natural only where `truth` is 0.
    fn push_leave(&mut self, truth: Value, label: Label, slack: Option<Value>) {
        let key = Key::Leave(truth.register);
        if truth.as_const() == Some(0) || self.blocks.iter().any(|block| block.known.contains_key(&key)) {
            return;
        }
        let is_covered = slack.is_some_and(|slack| self.cover(&[slack]));
        let step = Step::Leave { when: truth.register, label, is_covered };
        // A label that was made in the loop's body is in it.
        if self.loops.last().is_some_and(|turns| label < turns.label) {
            self.effect(step)
        } else {
            self.push(step)
        }
        self.block_at(self.loops.len()).known.insert(key, truth.register);
    }

    /// Makes these numbers slacks of the innermost loop, if that marks options and they are linear in its turn.
    fn cover(&mut self, slacks: &[Value]) -> bool {
        let level = self.loops.len();
        let lines: Option<Vec<_>> = slacks.iter().map(|&slack| self.line(slack, level)).collect();
        let (Some(lines), Some(Turns { manner: Manner::Marking, slacks, .. })) =
            (lines, self.loops.last_mut())
        else {
            return false;
        };
        for (first, slope) in lines {
            if !slacks.contains(&(first.register, slope.register)) {
                slacks.push((first.register, slope.register));
            }
        }
        true
    }

    /// Goes to `label` unless `a <= b`.
    pub(crate) fn keep_at_most(&mut self, a: Value, b: Value, label: Label) {
        let is_rare = label == DOUBT || self.loops.last().is_some_and(|turns| turns.label == label);
        self.keep_ordered(a, b, label, is_rare);
    }

    /// A loop is quicker for knowing that it `is_rare` to go there, and slower if that is not so.
    pub(super) fn keep_ordered(&mut self, a: Value, b: Value, label: Label, is_rare: bool) {
        let fails = self.op(Op::Lt, b, a);
        if fails.level < self.loops.len() || fails.as_const().is_some() || a.size().max(b.size()) > LIMIT / 4
        {
            return self.leave_if(fails, label);
        }
        let slack = self.op(Op::Sub, b, a);
        if !self.clip(slack, label) {
            self.push_leave(fails, label, is_rare.then_some(slack));
        }
    }

    /// Goes to `label` unless `a == b`.
    pub(super) fn keep_equal(&mut self, a: Value, b: Value, label: Label) {
        let (fails, is_short) = (self.equality(Op::Ne, a, b), a.size().max(b.size()) <= LIMIT / 4);
        let is_clipped = is_short
            && [(a, b), (b, a)].into_iter().all(|(a, b)| {
                let slack = self.op(Op::Sub, b, a);
                self.clip(slack, label)
            });
        if !is_clipped {
            self.leave_if(fails, label);
        }
    }

    /// Goes to `label` if `a == b`. Lines cross once, so most turns find them on the sides that the middle one does.
    pub(super) fn keep_apart(&mut self, a: Value, b: Value, label: Label) {
        let (fails, level) = (self.equality(Op::Eq, a, b), self.loops.len());
        let is_moving = level > 0 && fails.level == level && a.size().max(b.size()) <= LIMIT / 4;
        let gap = is_moving.then(|| self.op(Op::Sub, b, a));
        let Some((gap, (first, slope))) = gap.and_then(|gap| Some((gap, self.line(gap, level)?))) else {
            return self.leave_if(fails, label);
        };
        let [zero, one, minus_one] = [0, 1, -1].map(|number| self.int(number));
        let middle = self.with(Op::Shr, self.loops[level - 1].count, 1);
        let rise = self.raw(Op::Mul, slope, middle);
        let side = self.raw(Op::Add, first, rise);
        let is_negative = self.raw(Op::Lt, side, zero);
        let sign = self.select(is_negative, minus_one, one);
        let distance = self.op(Op::Mul, gap, sign);
        let slack = self.op(Op::Sub, distance, one);
        let is_rare = self.loops.last().is_some_and(|turns| turns.label == label);
        self.push_leave(fails, label, is_rare.then_some(slack));
    }

    /// Bounds the innermost loop to the turns at which `slack` is natural, if it can.
    fn clip(&mut self, slack: Value, label: Label) -> bool {
        let Some(&mut Turns { count, mut from, mut to, .. }) = self.clippable(label) else { return false };
        let Some((first, slope)) = self.line(slack, self.loops.len()) else { return false };
        // Then the value at turn 0 is near one that is within its bounds, and has not wrapped.
        let is_near =
            |slope: &i64| *slope != 0 && slope.saturating_abs().saturating_mul(count.high) <= LIMIT / 2;
        let Some(slope) = slope.as_const().filter(is_near) else { return false };
        let reach = slack.size() + slope.abs() * count.high;
        let (first, steepness) = (self.within(first, (-reach, reach)), self.int(slope.abs()));
        let turns = self.divide(first, steepness);
        if slope > 0 {
            let start = self.with(Op::Mul, turns, -1);
            from = self.op(Op::Max, from, start);
        } else {
            let end = self.with(Op::Add, turns, 1);
            to = self.op(Op::Min, to, end);
        }
        self.loops.last_mut().into_iter().for_each(|turns| (turns.from, turns.to) = (from, to));
        true
    }

    /// Leaves it to the definition if `a op b`.
    pub(crate) fn doubt_if(&mut self, op: Op, a: Value, b: Value) {
        let truth = self.op(op, a, b);
        self.leave_if(truth, DOUBT);
    }

    /// The same number, which is doubted outside the bounds.
    pub(crate) fn expect(&mut self, value: Value, (low, high): (i64, i64)) -> Value {
        let (least, most) = (self.int(low), self.int(high));
        let narrow = |builder: &mut Self, a: Value, b: Value| {
            if a.high > b.low {
                builder.keep_at_most(a, b, DOUBT);
            }
        };
        narrow(self, least, value);
        narrow(self, value, most);
        self.within(value, (low, high))
    }

    /// What `side` gives for `true` where `truth` is not 0, and for `false` elsewhere.
    pub(super) fn choose(&mut self, truth: Value, side: &mut dyn FnMut(&mut Self, bool) -> Value) -> Value {
        if let Some(truth) = truth.as_const() {
            return side(self, truth != 0);
        }
        let (outer, inner) = (self.label(), self.label());
        let (mut then, a) = self.enclose(outer, |builder| side(builder, true));
        let (otherwise, b) = self.enclose(outer, |builder| side(builder, false));
        let weight = |step: &Step| match step {
            Step::Op { op, .. } => op.weight(),
            Step::Select { .. } | Step::Item { .. } => 1,
            _ => MAX_SPECULATED + 1,
        };
        if then.iter().chain(&otherwise).map(weight).sum::<u64>() <= MAX_SPECULATED {
            then.into_iter().chain(otherwise).for_each(|step| self.push(step));
            return self.select(truth, a, b);
        }
        let (chosen, fails, always) = (self.new_variable(), self.with(Op::Eq, truth, 0), self.int(1));
        let leave = |when: Value, label| Step::Leave { when: when.register, label, is_covered: false };
        let copy = |from: Value| Step::Copy { to: chosen, from: from.register };
        then.insert(0, leave(fails, inner));
        then.extend([copy(a), leave(always, outer)]);
        let body = [Step::Block { label: inner, body: then }].into_iter().chain(otherwise).chain([copy(b)]);
        self.push(Step::Block { label: outer, body: body.collect() });
        self.get(chosen, (a.low.min(b.low), a.high.max(b.high)))
    }

    /// What `write` gives, which depends on `operands` alone: it is computed once in the loops that keep those.
    pub(super) fn once(&mut self, operands: &[Value], write: impl FnOnce(&mut Self) -> Value) -> Value {
        let level = operands.iter().map(|operand| operand.level).max().unwrap_or(0);
        if level == self.loops.len() {
            return write(self);
        }
        let (kept, unknown) = (self.new_variable(), self.int(FAILED));
        self.block_at(level).steps.push(Step::Copy { to: kept, from: unknown.register });
        let bounds = self.block(|builder| {
            let known = builder.get(kept, WORD);
            let is_known = builder.op(Op::Ne, known, unknown);
            builder.leave_if(is_known, builder.skip);
            let value = write(builder);
            builder.push(Step::Copy { to: kept, from: value.register });
            value.bounds()
        });
        self.get(kept, bounds)
    }

    /// A loop of `count` turns, which `body` is given, counted from 0.
    pub(crate) fn repeat(&mut self, count: Value, manner: Manner, body: &mut dyn FnMut(&mut Self, Value)) {
        if count.high <= 0 || self.is_overgrown() {
            return;
        }
        let manner = if self.ration.is_some() && manner == Manner::Whole { Manner::Brief } else { manner };
        let (label, zero, one) = (self.label(), self.int(0), self.int(1));
        let turn = Value { level: self.loops.len() + 1, ..self.fresh(WORD) };
        self.lines.insert(turn.register, (zero, one));
        let (multiples, slacks) = Default::default();
        self.loops.push(Turns {
            manner,
            label,
            depth: self.blocks.len(),
            turn,
            count,
            from: zero,
            to: count,
            can_clip: true,
            multiples,
            slacks,
        });
        let (body, ()) = self.enclose(label, |builder| {
            let turn = builder.within(turn, (0, count.high - 1));
            body(builder, turn);
        });
        let Some(Turns { from, to, multiples, slacks, .. }) = self.loops.pop() else { return };
        if let Some((spent, most)) = self.ration.filter(|_| manner == Manner::Brief) {
            let (turns, before) = (self.op(Op::Sub, to, from), self.get(spent, (0, most)));
            let turns = self.with(Op::Max, turns, 0);
            let (after, most) = (self.bounded(Op::Add, before, turns, ANY), self.int(most));
            self.set(spent, after);
            self.keep_at_most(after, most, EARLY);
        }
        let [turn, from, to] = [turn, from, to].map(|value| value.register);
        self.push(Step::Loop(Box::new(Loop {
            manner,
            label,
            turn,
            from,
            to,
            multiples,
            slacks,
            body,
            sweep: None,
            weight: 0,
        })));
    }

    /// The cell at a byte of the table. One that is not below `limit` is asked of the neighbours.
    pub(crate) fn cell(&mut self, offset: Value, limit: Value) -> Value {
        let (level, to) = (self.loops.len(), self.fresh(WORD));
        let (mut fixed, mut moving) = (self.int(0).register, offset.register);
        // Cells that move at one pace then share an addition.
        if let Some((first, slope)) = self.line(offset, level).filter(|_| level > 0 && offset.level == level)
        {
            let (spare, multiples) = (self.fresh(WORD).register, &mut self.loops[level - 1].multiples);
            let known =
                multiples.iter().find(|multiple| multiple.1 == slope.register).map(|multiple| multiple.0);
            multiples.extend(known.is_none().then_some((spare, slope.register)));
            (fixed, moving) = (first.register, known.unwrap_or(spare));
        }
        let last = self.with(Op::Sub, limit, 1);
        let room = self.raw(Op::Sub, last, offset);
        let is_covered = self.cover(&[offset, room]);
        self.effect(Step::Cell { to: to.register, fixed, moving, limit: limit.register, is_covered });
        to
    }
}
