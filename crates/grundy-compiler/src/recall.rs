//! Memoised recursion, for a search. Values that it has found are read from a box, with no call.
//!
//! Where the recursion would go too deep, or meets a doubt, the search is told which parts are needed instead.

use smallvec::SmallVec;

use crate::moves::{fits, most};
use crate::op::{Bounds, Op};
use crate::program::{DONE, Program, Register, Step};
use crate::run::{Frame, Marks, Neighbours, Routine, Table, Tier, World};
use crate::write::{Builder, Tally, Value, WORD};
use grundy_core::{Lease, Meter, Result, Rules};

/// A box has at most so many cells, which is more than any cache holds.
const MAX_CELLS: i64 = 1 << 26;

/// A box may have so many cells for each look-up that it would have saved: they take no longer to zero.
const CELLS_PER_MISS: u64 = 32;

/// It may also have only so many for each position that was asked about, which is less than the search keeps.
const CELLS_PER_POSITION: u64 = 16;
const FREE_CELLS: u64 = 1 << 20;

/// A larger box is considered after each so many look-ups outside.
const LOOK_EVERY: u64 = 64;

/// Values below this are bits of the program's result. The others are told one by one.
const SMALL: i64 = 63;

/// More of those others, which is 4 MiB of them, are left to the definition.
const MAX_LARGE: usize = 1 << 20;

/// After the recursion is blocked, so many positions are listed with no recursion, so that little of the work is lost.
const REST: u32 = 1 << 12;

/// The search's own memory, which has every value.
pub trait Search {
    fn get(&mut self, position: &[i64]) -> Result<Option<u32>>;

    fn set(&mut self, position: &[i64], value: u32) -> Result<()>;

    /// The position in hand must wait for this one.
    fn need(&mut self, position: &[i64]) -> Result<()>;
}

/// What has come of a position.
#[derive(Debug, PartialEq, Eq)]
pub enum Recalled {
    Value(u32),
    /// The search has been told of every part that is needed.
    Waiting,
    /// The definition must list its options.
    Doubted,
}

/// The program for one game, and the values that it has found. It is written when it is first needed.
#[derive(Default)]
pub struct Recall {
    tier: Tier,
    /// `None` inside if no program can be written.
    routine: Option<Option<Routine>>,
    spare: Vec<Frame>,
    cache: Cache,
    rest: u32,
}

type Sides = SmallVec<[i64; 4]>;

/// A value plus 1, or else 0, for each position in a box at the origin.
#[derive(Default)]
struct Cache {
    cells: Vec<u8>,
    sides: Sides,
    _lease: Option<Lease>,
    demand: Demand,
}

#[derive(Default)]
struct Demand {
    /// The sides that would hold every part so far.
    sides: Sides,
    /// How often a known part has been outside this box, and how many positions have been listed in all.
    misses: u64,
    positions: u64,
}

impl Demand {
    /// An empty box to take the place of one with these sides, if that pays.
    fn larger(&self, sides: &[i64], meter: &Meter) -> Option<Cache> {
        let side =
            |(&side, &needed): (&i64, &i64)| if needed > side { needed.max(side + side / 4) } else { side };
        let sides: Sides = sides.iter().zip(&self.sides).map(side).collect();
        let cells = sides
            .iter()
            .try_fold(1, |cells: i64, &side| cells.checked_mul(side))
            .filter(|&cells| cells <= MAX_CELLS)?;
        let most = (CELLS_PER_MISS * self.misses).min(FREE_CELLS + CELLS_PER_POSITION * self.positions);
        (cells as u64 <= most).then_some(())?;
        // The search itself must not run short for the sake of this.
        let lease = meter.lease(cells as u64).ok().filter(|_| !meter.is_memory_tight())?;
        let demand = Demand { sides: self.sides.clone(), misses: 0, ..*self };
        Some(Cache { cells: vec![0; cells as usize], sides, _lease: Some(lease), demand })
    }
}

impl Cache {
    fn copy_from(&mut self, smaller: &Cache) {
        let Some((&width, outer)) = smaller.sides.split_last().filter(|_| !smaller.cells.is_empty()) else {
            return;
        };
        for (row, cells) in smaller.cells.chunks(width as usize).enumerate() {
            let (mut rest, mut stride, mut start) = (row as i64, 1, 0);
            for (&side, &next) in outer.iter().zip(&self.sides[1..]).rev() {
                stride *= next;
                (rest, start) = (rest / side, start + rest % side * stride);
            }
            self.cells[start as usize..][..cells.len()].copy_from_slice(cells);
        }
    }
}

/// Looks each part up in the box, or else asks for it.
struct Lookup<'l> {
    sides: &'l [Value],
    cells: Value,
    seen: Register,
}

impl Tally for Lookup<'_> {
    const BOUNDS: Bounds = (0, u32::MAX as i64);

    fn add(&self, builder: &mut Builder, total: Value, position: &[Value], is_odd: Value) -> Value {
        let zero = builder.int(0);
        let value = builder.variable(zero);
        builder.block(|builder| {
            let found = builder.skip;
            builder.block(|builder| {
                let mut offset = zero;
                for (&number, &side) in position.iter().zip(self.sides) {
                    let is_inside = builder.op(Op::Lt, number, side);
                    let (is_outside, rows) =
                        (builder.with(Op::Eq, is_inside, 0), builder.raw(Op::Mul, offset, side));
                    builder.leave_if(is_outside, builder.skip);
                    offset = builder.raw(Op::Add, rows, number);
                }
                let cell = builder.cell(offset, self.cells);
                let cell = builder.within(cell, (0, u8::MAX.into()));
                let kept = builder.with(Op::Sub, cell, 1);
                builder.set(value, kept);
                builder.leave_if(cell, found);
            });
            let count = builder.put(zero, position);
            let answer = builder.ask(count);
            builder.set(value, answer);
        });
        let value = builder.get(value, Self::BOUNDS);
        let part = builder.select(is_odd, value, zero);
        builder.op(Op::Xor, total, part)
    }

    fn end(&self, builder: &mut Builder, total: Value) {
        let (place, one, small) = (builder.with(Op::Min, total, SMALL), builder.int(1), builder.int(SMALL));
        let (bit, before) = (builder.raw(Op::Shl, one, place), builder.get(self.seen, WORD));
        let after = builder.raw(Op::Or, before, bit);
        builder.set(self.seen, after);
        builder.block(|builder| {
            builder.keep_at_most(small, total, builder.skip);
            builder.effect(Step::Mark { value: total.register });
        });
    }
}

/// Its inputs are the position, the sides of the box and its cells.
fn write(rules: &Rules, meter: &Meter) -> Option<Program> {
    let arity = Some(rules.arity()).filter(|_| rules.has_tuples())?;
    let bounds = [vec![(0, most(arity)); arity], vec![(0, MAX_CELLS); arity + 1]].concat();
    let (mut builder, inputs, seen) = Builder::new(&bounds, meter);
    // Each frame of the recursion would keep results of its own.
    (builder.program.width, builder.keeps_from) = (1, usize::MAX);
    builder.options(
        rules,
        &inputs[..arity],
        &Lookup { sides: &inputs[arity..2 * arity], cells: inputs[2 * arity], seen },
    );
    builder.finish()
}

/// The recursion from one position.
struct Descent<'d> {
    routine: &'d Routine,
    spare: &'d mut Vec<Frame>,
    search: &'d mut dyn Search,
    meter: &'d Meter,
    table: Table<'d>,
    sides: &'d [i64],
    demand: &'d mut Demand,
    depth: usize,
    /// The values from [`SMALL`] on of the options of the open positions.
    large: Vec<u32>,
    may_recur: bool,
    is_waiting: bool,
    /// Why it has stopped, if not for a doubt: an error, or a larger box that it is to start again with.
    stop: Result<Option<Cache>>,
}

impl Descent<'_> {
    /// The mex of a position's options. It means nothing if a part is waited for.
    fn mex(&mut self, position: &[i64]) -> Option<u32> {
        let (routine, table, meter, first) = (self.routine, self.table, self.meter, self.large.len());
        (fits(position) && self.depth < routine.max_depth()).then_some(())?;
        let mut frame = self.spare.pop().unwrap_or_else(|| routine.frame());
        let inputs = position.iter().chain(self.sides).copied().chain([table.bytes as i64]);
        frame.registers.iter_mut().zip(inputs).for_each(|(register, input)| *register = input);
        (self.depth, self.demand.positions) = (self.depth + 1, self.demand.positions + 1);
        let marks = Marks { bytes: &mut [0], stamp: 0 };
        let end = routine.run(&mut frame, World { table, marks, neighbours: self, meter });
        self.depth -= 1;
        let least = (frame.registers[routine.program.inputs] & i64::MAX).trailing_ones();
        self.spare.push(frame);
        self.large[first..].sort_unstable();
        let mex = self.large.drain(first..).fold(least, |mex, value| mex + u32::from(value == mex));
        (end == DONE).then_some(mex)
    }

    /// The value of a part, or `None` if the descent must stop.
    fn part(&mut self, position: &[i64]) -> Result<Option<u32>> {
        let mut offset = Some(0);
        for ((&number, &side), needed) in position.iter().zip(self.sides).zip(&mut self.demand.sides) {
            (*needed, offset) = (
                (number + 1).max(*needed),
                offset.filter(|_| number < side).map(|rows| rows * side + number),
            );
        }
        let mut value = self.search.get(position)?;
        let is_miss = offset.is_none() && value.is_some();
        self.demand.misses += u64::from(is_miss);
        if is_miss
            && self.demand.misses.is_multiple_of(LOOK_EVERY)
            && let Some(larger) = self.demand.larger(self.sides, self.meter)
        {
            self.stop = Ok(Some(larger));
            return Ok(None);
        }
        if value.is_none() && self.may_recur {
            value = self.mex(position);
            value.map_or(Ok(()), |value| self.search.set(position, value))?;
            self.may_recur = value.is_some();
        }
        if let Some((offset, value @ ..255)) = offset.zip(value) {
            self.table.store(offset as usize, i64::from(value) + 1);
        }
        if value.is_none() && self.depth == 1 && matches!(self.stop, Ok(None)) {
            self.is_waiting = true;
            return self.search.need(position).map(|()| Some(0));
        }
        Ok(value)
    }
}

impl Neighbours for Descent<'_> {
    fn ask(&mut self, position: &[i64]) -> Option<i64> {
        self.part(position).map_err(|error| self.stop = Err(error)).ok()?.map(i64::from)
    }

    fn defer(&mut self, value: i64) -> Option<()> {
        (self.large.len() < MAX_LARGE).then(|| self.large.push(value as u32))
    }
}

impl Recall {
    pub fn new(tier: Tier) -> Self {
        Recall { tier, ..Recall::default() }
    }

    /// The value of a legal position, which the search is not told. The rules and the search must always be the same.
    pub fn value(
        &mut self,
        rules: &Rules,
        position: &[i64],
        search: &mut dyn Search,
        meter: &Meter,
    ) -> Result<Recalled> {
        let Recall { tier, routine, spare, cache, rest } = self;
        let routine = routine.get_or_insert_with(|| {
            (cache.sides, cache.demand.sides) =
                (position.iter().map(|_| 0).collect(), position.iter().map(|_| 0).collect());
            write(rules, meter).map(|program| Routine::new(program, *tier))
        });
        let Some(routine) = routine else { return Ok(Recalled::Doubted) };
        loop {
            let Cache { cells, sides, demand, .. } = cache;
            let (table, large, may_recur) = (Table::new(cells), Vec::new(), *rest == 0);
            let mut descent = Descent {
                routine,
                spare,
                search,
                meter,
                table,
                sides,
                demand,
                depth: 0,
                large,
                may_recur,
                is_waiting: false,
                stop: Ok(None),
            };
            let mex = descent.mex(position);
            let Descent { is_waiting, stop, .. } = descent;
            let Some(mut larger) = stop? else {
                *rest = if may_recur && is_waiting { REST } else { rest.saturating_sub(1) };
                return Ok(mex.map_or(Recalled::Doubted, |mex| {
                    if is_waiting { Recalled::Waiting } else { Recalled::Value(mex) }
                }));
            };
            larger.copy_from(cache);
            *cache = larger;
        }
    }
}
