//! Runs a program.

use super::exact::{Call, Listing};
use super::lanes::{LANES, Lane, Numbers, Vector, is_live, padded, scalar};
use super::marks::Marks;
use super::operand::{Mask, Op, Operand, Register, Run};
use super::program::{Program, Step};
use super::sums::Part;
use crate::table::Values;
use crate::table::simd::{Simd, vectorised};
use grundy_core::Meter;

/// A program with its registers, whatever the width of its lanes.
pub(super) trait Runner {
    /// Tells `marks` the options of `len` cells, from the position `first` on.
    fn run(&mut self, first: &[i64], len: usize, values: &Values, marks: &mut Marks, meter: &Meter) -> Run;
}

pub(super) fn runner(program: Program, sides: &[usize], simd: Simd) -> Box<dyn Runner> {
    if program.is_wide { machine::<i64>(program, sides, simd) } else { machine::<i32>(program, sides, simd) }
}

fn machine<T: Lane>(program: Program, sides: &[usize], simd: Simd) -> Box<dyn Runner> {
    let Program { steps, scalars, vectors, position, lists, calls, listings, .. } = program;
    let vectors = vec![Vector::<T>::default(); vectors];
    let state = State { simd, scalars, vectors, lists, calls, listings, turn: 0, len: 0, work: 0 };
    Box::new(Machine { steps, position, sides: sides.to_vec(), state })
}

struct Machine<T> {
    steps: Vec<Step>,
    position: Vec<Register>,
    sides: Vec<usize>,
    state: State<T>,
}

struct State<T> {
    simd: Simd,
    scalars: Vec<i64>,
    vectors: Vec<Vector<T>>,
    lists: Vec<Vec<i64>>,
    calls: Vec<Call>,
    listings: Vec<Listing>,
    /// The turn of the spread loop that is in lane 0.
    turn: i64,
    len: usize,
    /// Sixteenths of a unit of work that the meter has not yet been told of.
    work: usize,
}

/// The registers that a step may read.
struct Reader<'r, T> {
    scalars: &'r [i64],
    vectors: &'r [Vector<T>],
    turn: i64,
}

impl<'r, T: Lane> Reader<'r, T> {
    #[inline(always)]
    fn operand(&self, Operand { register, slope }: Operand) -> Numbers<'r, T> {
        match register {
            Register::Scalar(index) => Numbers::Line {
                first: self.scalars[index].wrapping_add(slope.wrapping_mul(self.turn)),
                slope,
            },
            Register::Vector(index) => Numbers::Each(&self.vectors[index].0),
        }
    }

    #[inline(always)]
    fn register(&self, register: Register) -> Numbers<'r, T> {
        self.operand(Operand { register, slope: 0 })
    }

    #[inline(always)]
    fn mask(&self, mask: Mask) -> Option<&'r [T]> {
        mask.map(|index| &self.vectors[index].0[..])
    }
}

impl<T: Lane> Machine<T> {
    /// Writes the positions of consecutive cells into the first vectors.
    fn count_from(&mut self, position: &[i64]) {
        let (mut run, mut done, state) = (1i64, 0, &mut self.state);
        for place in (0..position.len()).rev() {
            // This number stays the same for `run` cells, of which `done` come before the first.
            let side = place.checked_sub(1).map_or(i64::MAX, |place| self.sides[place] as i64);
            let (mut number, mut left) = (position[place], run - done);
            for lane in &mut state.vectors[place].0[..state.len] {
                *lane = T::narrow(number);
                left -= 1;
                if left == 0 {
                    (number, left) = (if number + 1 == side { 0 } else { number + 1 }, run);
                }
            }
            (run, done) = (run.saturating_mul(side), done + position[place] * run);
        }
        state.work += 8 * state.len * position.len();
    }
}

impl<T: Lane> Runner for Machine<T> {
    fn run(&mut self, first: &[i64], len: usize, values: &Values, marks: &mut Marks, meter: &Meter) -> Run {
        (self.state.turn, self.state.len) = (0, len);
        if self.position[0] == Register::Vector(0) {
            self.count_from(first);
        }
        for (register, &number) in self.position.iter().zip(first) {
            if let Register::Scalar(index) = *register {
                self.state.scalars[index] = number;
            }
        }
        vectorised!(self.state.simd, self.state.steps(&self.steps, values, marks, meter))
    }
}

impl<T: Lane> State<T> {
    #[inline(always)]
    fn pay(&mut self, meter: &Meter) -> Run {
        Ok(meter.tick(1 + std::mem::take(&mut self.work) as u64 / 16)?)
    }

    #[inline(always)]
    fn reader(&self) -> Reader<'_, T> {
        Reader { scalars: &self.scalars, vectors: &self.vectors, turn: self.turn }
    }

    #[inline(always)]
    fn steps(&mut self, steps: &[Step], values: &Values, marks: &mut Marks, meter: &Meter) -> Run {
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            let len = self.len;
            next += 1;
            self.work += 24;
            match *step {
                Step::Scalar { op, to, a, b } => {
                    self.scalars[to] = scalar(op, self.scalars[a], self.scalars[b])
                }
                Step::Vector { op, to, a, b } => {
                    let (earlier, later) = self.vectors.split_at_mut(to);
                    let reader = Reader { scalars: &self.scalars, vectors: earlier, turn: self.turn };
                    T::apply(op, &mut later[0].0[..padded(len)], reader.register(a), reader.register(b));
                    self.work += 32 + len * weight(op) * size_of::<T>() / 8;
                }
                Step::Ramp { to, from } => {
                    let first = self.reader().operand(from).at(0);
                    T::ramp(&mut self.vectors[to].0[..padded(len)], first, from.slope);
                    self.work += 32 + len / 2;
                }
                Step::If { condition, body } => next += if self.scalars[condition] == 0 { body } else { 0 },
                Step::Loop { turn, count, may_shed, body } => {
                    let end = marks.turns(self.reader().register(count), may_shed, len);
                    (self.scalars[turn], self.scalars[turn + 1]) = (0, end);
                    next += if end <= 0 { body } else { 0 };
                }
                Step::NextTurn { turn, body } => {
                    self.scalars[turn] += 1;
                    next -= if self.scalars[turn] < self.scalars[turn + 1] { body } else { 0 };
                    self.pay(meter)?;
                }
                Step::Spread { from, to, body } => {
                    next += if self.begin_batch(self.scalars[from], self.scalars[to]) { 0 } else { body };
                }
                Step::NextBatch { to, body } => {
                    next -= if self.begin_batch(self.turn + len as i64, self.scalars[to]) { body } else { 0 };
                    self.pay(meter)?;
                }
                Step::Part { index, mask, odd } => {
                    let reader = self.reader();
                    let (index, mask, odd) = (reader.operand(index), reader.mask(mask), reader.mask(odd));
                    self.work += marks.part(Part { index, mask, odd, len }, values, meter)?;
                }
                Step::Mark { mask } => self.work += marks.mark(self.reader().mask(mask), len, meter)?,
                Step::Spoil { mask } => marks.sums.kill(&self.vectors[mask].0, true, len),
                Step::Doubt { mask } => marks.doubt_all(self.reader().register(mask), len)?,
                Step::Below { number, limit, mask } => {
                    let reader = self.reader();
                    marks.doubt_from(reader.operand(number), limit, reader.mask(mask), len)?;
                }
                Step::Item { to, list, index } => {
                    self.work += if matches!(to, Register::Vector(_)) { 2 * len } else { 0 };
                    let (items, mut number) = (&self.lists[list][..], 0);
                    let (reader, out) =
                        place(&self.scalars, &mut self.vectors, to, (self.turn, len), &mut number);
                    out.items(items, reader.operand(index));
                    self.keep(to, number);
                }
                _ => self.lane_by_lane(step, marks, meter)?,
            }
        }
        self.pay(meter)
    }

    /// Puts the next turns before `end` in the lanes, if there are any.
    #[inline(always)]
    fn begin_batch(&mut self, turn: i64, end: i64) -> bool {
        (self.turn, self.len) = (turn, end.saturating_sub(turn).clamp(1, LANES as i64) as usize);
        turn < end
    }

    #[inline(never)]
    fn lane_by_lane(&mut self, step: &Step, marks: &mut Marks, meter: &Meter) -> Run {
        let (Step::Rank { to, .. } | Step::Call { to, .. } | Step::List { to, .. } | Step::Member { to, .. }) =
            *step
        else {
            return Ok(());
        };
        let State { simd, scalars, vectors, lists, calls, listings, turn, len, work } = self;
        let (register, mut number) = (to, 0);
        let (reader, mut to) = place(scalars, vectors, to, (*turn, *len), &mut number);
        *work += 6 * to.len();
        // A scalar stands for every lane.
        let mut doubt = |to: &Out<T>, lane, mask| match to {
            Out::One(_) => marks.doubt_all(mask, *len),
            Out::Each(_) => marks.doubt(lane),
        };
        match *step {
            Step::Rank { list, limit, .. } => {
                let (items, limit, mut rank) = (&lists[list], reader.operand(limit), 0);
                for lane in 0..to.len() {
                    let limit = limit.at(lane);
                    let has_risen = items.get(rank).is_some_and(|&next| next <= limit);
                    if rank == 0 || items[rank - 1] > limit || has_risen {
                        rank = items.partition_point(|&item| item <= limit);
                    }
                    to.set(lane, rank as i64);
                }
            }
            Step::Call { call, mask, .. } => {
                let (call, mask) = (&mut calls[call], reader.register(mask));
                if let (Some((varying, _)), Out::Each(to)) = (call.kept, &mut to)
                    && let keys = reader.operand(call.arguments[varying])
                    && vectorised!(simd, call.recall(to, keys, mask))
                {
                    return Ok(());
                }
                let is_shared = matches!((&to, mask), (Out::One(_), Numbers::Each(_)));
                for lane in (0..to.len()).filter(|&lane| is_shared || mask.at(lane) != 0) {
                    match call.at(|operand| reader.operand(operand).at(lane), meter) {
                        Some(result) => to.set(lane, result),
                        None => doubt(&to, lane, mask)?,
                    }
                }
            }
            Step::List { listing, mask, .. } => {
                let (listing, mask) = (&mut listings[listing], reader.mask(mask));
                let (argument, limit) = (reader.operand(listing.argument), reader.operand(listing.limit));
                listing.members.clear();
                listing.starts.clear();
                for lane in 0..to.len() {
                    listing.starts.push(listing.members.len());
                    let is_wanted = matches!(to, Out::One(_)) || is_live(mask, lane);
                    let limit = if is_wanted { limit.at(lane) } else { 0 };
                    let count = listing.list(argument.at(lane), limit, meter);
                    to.set(lane, count.unwrap_or(0) as i64);
                    if count.is_none() {
                        doubt(&to, lane, Numbers::Line { first: 1, slope: 0 })?;
                    }
                }
            }
            Step::Member { listing, index, .. } => {
                let (Listing { members, starts, .. }, index) = (&listings[listing], reader.operand(index));
                match (&starts[..], &mut to) {
                    ([_, _, ..], Out::Each(to)) => {
                        let (turn, last) = (index.at(0) as usize, members.len().saturating_sub(1));
                        for (to, start) in to.iter_mut().zip(starts) {
                            *to = T::narrow(members.get((start + turn).min(last)).map_or(0, |&x| x));
                        }
                    }
                    _ => to.items(members, index),
                }
            }
            _ => {}
        }
        self.keep(register, number);
        Ok(())
    }

    /// Stores the result of a step, if its register is a scalar.
    #[inline(always)]
    fn keep(&mut self, to: Register, number: i64) {
        if let Register::Scalar(index) = to {
            self.scalars[index] = number;
        }
    }
}

/// The sixteenths of a unit of work that `op` takes on eight bytes of lanes.
fn weight(op: Op) -> usize {
    match op {
        Op::Gcd => 250,
        Op::Isqrt => 10,
        Op::Div | Op::Mod => 4,
        _ => 1,
    }
}

/// Where a step's result goes.
enum Out<'o, T> {
    One(&'o mut i64),
    Each(&'o mut [T]),
}

impl<T: Lane> Out<'_, T> {
    fn len(&self) -> usize {
        if let Out::Each(lanes) = self { lanes.len() } else { 1 }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, number: i64) {
        match self {
            Out::One(one) => **one = number,
            Out::Each(lanes) => lanes[lane] = T::narrow(number),
        }
    }

    #[inline(always)]
    fn items(self, items: &[i64], index: Numbers<T>) {
        match self {
            Out::One(one) => *one = items.get(index.at(0) as usize).map_or(0, |&item| item),
            Out::Each(lanes) => index.pick(lanes, items, 0),
        }
    }
}

/// The registers that a step may read, and where its result goes: to the vector `to`, or else to `number`.
#[inline(always)]
fn place<'r, T>(
    scalars: &'r [i64],
    vectors: &'r mut [Vector<T>],
    to: Register,
    (turn, len): (i64, usize),
    number: &'r mut i64,
) -> (Reader<'r, T>, Out<'r, T>) {
    let Register::Vector(index) = to else { return (Reader { scalars, vectors, turn }, Out::One(number)) };
    let (earlier, later) = vectors.split_at_mut(index);
    (Reader { scalars, vectors: earlier, turn }, Out::Each(&mut later[0].0[..len]))
}
