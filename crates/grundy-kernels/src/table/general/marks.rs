//! Where a program's options go: to a block if its lanes are cells, and otherwise to the cell in hand.

use super::block::{Block, DOUBTED, STRAGGLER};
use super::lanes::{Lane, Numbers, is_live};
use super::operand::{Halt, Run};
use super::room::Room;
use super::seen::Seen;
use super::sums::{Part, Sums};
use crate::table::Values;
use grundy_core::{Meter, Result};

/// A block whose waiting options need more bytes than this is given up, and the next is shorter.
const MAX_WAITING: usize = 1 << 24;

/// A loop of up to this many turns is too short for shedding cells to pay.
const SHORT_LOOP: i64 = 8;

pub(super) struct Marks {
    pub(super) seen: Seen,
    pub(super) block: Block,
    lanes_are_cells: bool,
    pub(super) sums: Sums,
    /// Whether every part of the option in hand counts wherever the option does.
    is_plain: bool,
    room: Room,
}

impl Marks {
    pub(super) fn new(meter: &Meter) -> Result<Marks> {
        let (seen, block, sums) = (Seen::new(meter)?, Block::default(), Sums::default());
        Ok(Marks { seen, block, lanes_are_cells: false, sums, is_plain: true, room: Room::default() })
    }

    /// Gives up a block whose waiting options are too many for it, or for the budget.
    #[inline(always)]
    fn make_room(&mut self, meter: &Meter) -> Run {
        let bytes = self.block.bytes();
        if bytes <= MAX_WAITING && self.room.fits(bytes, meter) { Ok(()) } else { Err(Halt::Doubt) }
    }

    /// Gets ready for a run of a program.
    #[inline(always)]
    pub(super) fn begin(&mut self, lanes_are_cells: bool) {
        (self.lanes_are_cells, self.is_plain) = (lanes_are_cells, true);
        self.sums.clear();
    }

    pub(super) fn doubt(&mut self, lane: usize) -> Run {
        self.block.flags.0[lane] |= if self.lanes_are_cells { DOUBTED } else { 0 };
        if self.lanes_are_cells { Ok(()) } else { Err(Halt::Doubt) }
    }

    /// Doubts the lanes that pass a test.
    #[inline(always)]
    fn doubt_if(&mut self, len: usize, test: impl Fn(usize) -> bool) -> Run {
        let is_any = (0..len).fold(false, |is_any, lane| is_any | test(lane));
        (0..if is_any { len } else { 0 }).filter(|&lane| test(lane)).try_for_each(|lane| self.doubt(lane))
    }

    #[inline(always)]
    pub(super) fn doubt_all<T: Lane>(&mut self, mask: Numbers<T>, len: usize) -> Run {
        match mask {
            Numbers::Line { first: 0, .. } => Ok(()),
            Numbers::Line { .. } => Err(Halt::Doubt),
            Numbers::Each(mask) => {
                let mask = &mask[..len];
                self.doubt_if(len, move |lane| mask[lane] != T::default())
            }
        }
    }

    /// Doubts the live lanes in which a number is `limit` or more.
    #[inline(always)]
    pub(super) fn doubt_from<T: Lane>(
        &mut self,
        number: Numbers<T>,
        limit: i64,
        mask: Option<&[T]>,
        len: usize,
    ) -> Run {
        if matches!(number, Numbers::Line { .. }) && number.at(0).max(number.at(len - 1)) < limit {
            return Ok(());
        }
        let mask = mask.map(|mask| &mask[..len]);
        match number {
            Numbers::Each(numbers) => {
                let numbers = &numbers[..len];
                self.doubt_if(len, move |lane| is_live(mask, lane) & (numbers[lane].into() >= limit))
            }
            line => self.doubt_if(len, move |lane| is_live(mask, lane) & (line.at(lane) >= limit)),
        }
    }

    /// How many turns a loop takes, when each lane asks for its count.
    #[inline(always)]
    pub(super) fn turns<T: Lane>(&mut self, counts: Numbers<T>, may_shed: bool, len: usize) -> i64 {
        let Numbers::Each(asked) = counts else { return counts.at(0) };
        // The count of a doubted cell may be anything.
        let heeded = if self.lanes_are_cells { DOUBTED } else { 0 };
        let count = |(&count, &flags): (&T, &u8)| if flags & heeded == 0 { count } else { T::default() };
        let counts = asked[..len].iter().zip(&self.block.flags.0).map(count);
        let most = counts.clone().fold(T::default(), T::max).into();
        if !may_shed || most <= SHORT_LOOP {
            return most;
        }
        // A turn costs the same however few lanes are live, and a cell on its own costs about 100 turns of one lane.
        let alone = |turns: i64| {
            let cost = |count: T| if count > T::narrow(turns) { 100 + count.index().min(1 << 20) } else { 0 };
            i64::from(counts.clone().map(cost).fold(0, u32::wrapping_add))
        };
        let mut best = (most.saturating_mul(len as i64 + 50), most);
        for turns in (1..20).map(|bits| 1 << bits).take_while(|&turns| turns < most) {
            best = best.min((turns * (len as i64 + 50) + alone(turns), turns));
        }
        for (flags, &count) in self.block.flags.0.iter_mut().zip(&asked[..len]) {
            *flags |= if count.into() > best.1 { STRAGGLER } else { 0 };
        }
        best.1
    }

    /// Adds a part to the option in hand, and gives the work.
    #[inline(always)]
    pub(super) fn part<T: Lane>(&mut self, part: Part<T>, values: &Values, meter: &Meter) -> Run<usize> {
        self.is_plain &= part.odd.is_none();
        if let Some(work) = self.sums.add(part, values) {
            return Ok(work);
        }
        if !self.lanes_are_cells {
            return Err(Halt::Doubt);
        }
        self.make_room(meter)?;
        self.block.hold(part);
        Ok(160 + 3 * part.len)
    }

    /// Ends the option in hand, and gives the work.
    #[inline(always)]
    pub(super) fn mark<T: Lane>(&mut self, mask: Option<&[T]>, len: usize, meter: &Meter) -> Run<usize> {
        let work = if self.lanes_are_cells {
            self.make_room(meter)?;
            self.block.close(&mut self.sums, mask, self.is_plain)
        } else {
            if let Some(mask) = mask {
                self.sums.kill(mask, false, len);
            }
            self.seen.insert(&mut self.sums, len)
        };
        self.begin(self.lanes_are_cells);
        Ok(work)
    }
}
