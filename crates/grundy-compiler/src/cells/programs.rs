//! The two programs of a table: one for a run of cells with few options, and one for a cell with many.

use super::{Layout, Tools};
use crate::op::{Bounds, LIMIT, Op};
use crate::program::{EARLY, Label, Manner, Program, Register, Step};
use crate::symmetry::Reduced;
use crate::write::{Builder, Tally, Value, WORD};
use grundy_core::Meter;

/// A cell whose loops have more turns is left to the other program, which is slower to start and quicker in a turn.
const FEW_TURNS: i64 = 64;

/// The inputs of both programs, before the position.
pub(super) const NEAR: usize = 0;
pub(super) const FAR: usize = 1;
pub(super) const COUNT: usize = 2;
pub(super) const POSITION: usize = 3;

/// A cell while its program is written.
struct Here<'h> {
    layout: &'h Layout,
    position: Vec<Value>,
    offset: Value,
    /// The bytes below which the cells are ready: those with the same first number, and the others.
    limits: [Value; 2],
    /// The values of the options as bits of a variable, if they are not marked.
    seen: Option<Register>,
}

impl<'h> Here<'h> {
    fn new(builder: &mut Builder, layout: &'h Layout, inputs: &[Value], position: Vec<Value>) -> Self {
        let offset = offset(builder, layout, &position);
        let limits = [NEAR, FAR].map(|limit| builder.op(Op::Min, inputs[limit], offset));
        Here { layout, position, offset, limits, seen: None }
    }

    fn read(&self, builder: &mut Builder, position: &[Value]) -> Value {
        let inside = |(&number, &side): (&Value, &i64)| builder.expect(number, (0, side - 1));
        let position: Vec<Value> = position.iter().zip(&self.layout.sides).map(inside).collect();
        let offset = offset(builder, self.layout, &position);
        let is_near = match position[0].register == self.position[0].register {
            // A late cell would end a run of cells, so it is worth a look.
            false if self.seen.is_some() && position.len() > 1 => {
                builder.op(Op::Eq, position[0], self.position[0])
            }
            is_near => builder.int(is_near.into()),
        };
        let limit = builder.select(is_near, self.limits[0], self.limits[1]);
        let cell = builder.cell(offset, limit);
        builder.within(cell, (0, if self.seen.is_some() { self.layout.ceiling - 1 } else { LIMIT }))
    }

    /// Goes to `label` with the value in `value`, if that needs no options: the position is illegal, or has a twin.
    fn shortcut(&self, builder: &mut Builder, reduced: &Reduced, value: Register, label: Label) {
        builder.keep_legal(&reduced.split, &self.position, label);
        for &(first, second) in &reduced.swaps {
            builder.block(|builder| {
                let mut twin = self.position.clone();
                twin.swap(first, second);
                let (next, last) =
                    (builder.with(Op::Add, twin[first], 1), builder.int(self.layout.sides[second] - 1));
                builder.keep_at_most(next, twin[second], builder.skip);
                builder.keep_at_most(twin[second], last, builder.skip);
                for place in [first, second] {
                    twin[place] = builder.within(twin[place], (0, self.layout.sides[place] - 1));
                }
                let same = self.read(builder, &twin);
                builder.set(value, same);
                builder.leave(label);
            });
        }
    }
}

impl Tally for Here<'_> {
    const BOUNDS: Bounds = (0, LIMIT);

    fn add(&self, builder: &mut Builder, total: Value, position: &[Value], is_odd: Value) -> Value {
        let (cell, none) = (self.read(builder, position), builder.int(0));
        let part = builder.select(is_odd, cell, none);
        builder.op(Op::Xor, total, part)
    }

    fn end(&self, builder: &mut Builder, total: Value) {
        let Some(seen) = self.seen else { return builder.effect(Step::Mark { value: total.register }) };
        let total = builder.within(total, (0, self.layout.ceiling - 1));
        let (place, one) = (builder.with(Op::Min, total, 63), builder.int(1));
        let (bit, before) = (builder.raw(Op::Shl, one, place), builder.get(seen, WORD));
        let after = builder.raw(Op::Or, before, bit);
        builder.set(seen, after);
    }
}

fn offset(builder: &mut Builder, layout: &Layout, position: &[Value]) -> Value {
    let (mut offset, mut stride) =
        (builder.int(0), layout.width as i64 * layout.sides.iter().product::<i64>());
    for (&number, side) in position.iter().zip(&layout.sides) {
        stride /= side;
        let bytes = builder.with(Op::Mul, number, stride);
        offset = builder.op(Op::Add, offset, bytes);
    }
    offset
}

fn builder<'b>(layout: &Layout, meter: &'b Meter) -> (Builder<'b>, Vec<Value>, Register) {
    let numbers = layout.sides.iter().map(|side| (0, side - 1));
    let bounds: Vec<Bounds> = [(0, LIMIT); POSITION].into_iter().chain(numbers).collect();
    let (mut builder, inputs, result) = Builder::new(&bounds, meter);
    builder.program.width = layout.width;
    (builder, inputs, result)
}

/// Fills [`COUNT`] cells that differ in their last number. Its result is how many it has filled, if it stops before.
/// It ends early at a cell that has many options, a late one, or a value that one word of marks cannot tell.
pub(super) fn few(reduced: &Reduced, layout: &Layout, meter: &Meter) -> Option<Program> {
    let (mut builder, mut inputs, filled) = builder(layout, meter);
    // With one number, no cell's own number comes again.
    builder.keeps_from = 1 + usize::from(layout.sides.len() == 1);
    let last = layout.sides.len() - 1;
    // A run is begun only if all the cells before it in its row are ready, or all, where rows are single cells.
    inputs[NEAR] = builder.int(LIMIT);
    inputs[FAR] = inputs[if last == 0 { NEAR } else { FAR }];
    builder.repeat(inputs[COUNT], Manner::Brief, &mut |builder, turn| {
        builder.set(filled, turn);
        let (mut position, zero) = (inputs[POSITION..].to_vec(), builder.int(0));
        position[last] = builder.bounded(Op::Add, position[last], turn, (0, layout.sides[last] - 1));
        let [value, seen, turns] = [zero; 3].map(|zero| builder.variable(zero));
        let here = Here { seen: Some(seen), ..Here::new(builder, layout, &inputs, position) };
        builder.block(|builder| {
            here.shortcut(builder, reduced, value, builder.skip);
            builder.ration = Some((turns, FEW_TURNS));
            builder.options(&reduced.split, &here.position, &here);
            builder.ration = None;
            let (seen, all) = (builder.get(seen, WORD), builder.int(-1));
            let (unseen, most) = (builder.raw(Op::Xor, seen, all), builder.int(62));
            let mex = builder.bounded(Op::Ctz, unseen, zero, (0, 64));
            builder.keep_at_most(mex, most, EARLY);
            builder.set(value, mex);
        });
        let value = builder.get(value, (0, LIMIT));
        builder.effect(Step::Store { offset: here.offset.register, value: value.register });
    });
    builder.finish()
}

/// Marks the options of one cell. If it ends early, its result is the cell's value.
pub(super) fn many(reduced: &Reduced, layout: &Layout, tools: &Tools, meter: &Meter) -> Option<Program> {
    let (mut builder, inputs, value) = builder(layout, meter);
    (builder.manner, builder.keeps_from) = (Manner::Marking, usize::from(layout.sides.len() == 1));
    builder.program.waits = true;
    builder.program.sifter = tools.sifter.clone().filter(|_| layout.width == 1 && layout.ceiling <= 64);
    let here = Here::new(&mut builder, layout, &inputs, inputs[POSITION..].to_vec());
    here.shortcut(&mut builder, reduced, value, EARLY);
    builder.options(&reduced.split, &here.position, &here);
    builder.finish()
}
