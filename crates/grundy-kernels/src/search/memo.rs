//! A memoised depth-first search over numbered positions, with its own stack.

use std::ops::Range;

use super::pages::Pages;
use grundy_core::{Error, ErrorKind, Lease, Meter, Mex, Result};

/// The mark of a position on the path from the start.
const OPEN: u32 = u32::MAX - 1;

/// Memory is claimed in steps of this many bytes, since the budget is shared and slow to ask.
pub(super) const CLAIM_STEP: u64 = 1 << 12;

/// The depth at which play is first suspected not to end. Most searches never come so far.
const FIRST_ENDING_CHECK: u64 = 256;

/// More positions than this take too long to sort with no look at the clock.
const MAX_SORTED: usize = 1 << 20;

/// A game whose positions have numbers. It pays if options tend to have lower ones.
pub trait Space {
    /// Tells `sink` every option of a position.
    fn options(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<()>;

    /// The error for play that goes through `keys` and back to the first.
    fn cycle(&mut self, keys: &[u64], meter: &Meter) -> Error;

    /// The memory that numbering the positions takes.
    fn bytes(&self) -> u64;

    /// A chance to see that play never ends, offered as the path grows long.
    fn check_ending(&mut self, _key: u64, _meter: &Meter) -> Result<()> {
        Ok(())
    }
}

/// Takes the options of one position, part by part.
#[derive(Default)]
pub struct Sink {
    values: Pages,
    unknown: Vec<u64>,
    reopened: Option<u64>,
    /// How many parts of the position in hand were looked up.
    look_ups: u64,
    sum: u32,
    mex: Mex,
    /// The value of the position in hand, if its space has found that in place of its options.
    pub(super) settled: Option<u32>,
}

impl Sink {
    /// A part of the option in hand. Copies cancel in pairs, but must still end.
    #[inline]
    pub fn part(&mut self, key: u64, counts: bool) {
        self.look_ups += 1;
        match self.values.get(key) {
            Some(OPEN) => self.reopened = Some(key),
            Some(value) => self.known_part(value, counts),
            None => self.unknown.push(key),
        }
    }

    /// For a space that searches by itself, and so finds the values of other positions too.
    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        self.values.get(key).filter(|&value| value != OPEN)
    }

    #[inline]
    pub(super) fn set(&mut self, key: u64, value: u32) {
        self.values.set(key, Some(value));
    }

    pub(super) fn look_up_work(&self) -> u64 {
        if self.values.is_large() { 170 } else { 45 }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.values.bytes() as u64 + self.waiting_bytes()
    }

    #[inline]
    pub(super) fn known_part(&mut self, value: u32, counts: bool) {
        self.sum ^= if counts { value } else { 0 };
    }

    #[inline]
    pub fn end_option(&mut self) {
        self.mex.insert(std::mem::take(&mut self.sum));
    }

    /// The memory held by options that are waiting to be searched.
    pub(super) fn waiting_bytes(&self) -> u64 {
        32 * self.unknown.len() as u64
    }
}

pub struct Memo {
    sink: Sink,
    /// Positions to visit, and whether each is open.
    stack: Vec<(u64, bool)>,
    /// How many positions were still waiting when the last search stopped, for each one that it had opened.
    pub(super) backlog: f64,
    lease: Lease,
    claimed: u64,
}

impl Memo {
    pub fn new(meter: &Meter) -> Result<Memo> {
        Ok(Memo {
            sink: Sink::default(),
            stack: Vec::new(),
            backlog: 0.0,
            lease: meter.lease(0)?,
            claimed: 0,
        })
    }

    /// The same for keys that are far from their neighbours up to `scattered`.
    pub(super) fn scattered(scattered: u64, meter: &Meter) -> Result<Memo> {
        Ok(Memo { sink: Sink { values: Pages::new(scattered), ..Sink::default() }, ..Memo::new(meter)? })
    }

    /// The same memo, counted against another budget.
    pub(super) fn under(self, meter: &Meter) -> Result<Memo> {
        Ok(Memo { lease: meter.lease(0)?, claimed: 0, ..self })
    }

    pub(super) fn get(&self, key: u64) -> Option<u32> {
        self.sink.values.get(key)
    }

    /// The value of `start`, which is not remembered unless `keep`. After an error, the values found so far stay.
    pub fn value(&mut self, space: &mut dyn Space, start: u64, keep: bool, meter: &Meter) -> Result<u32> {
        if let Some(value) = self.get(start) {
            return Ok(value);
        }
        let known = self.sink.values.len();
        let result = match if keep { Ok(None) } else { self.mex(space, start, meter) } {
            Ok(Some(value)) => Ok(value),
            Ok(None) => {
                self.stack.push((start, false));
                self.descend(space, meter)
            }
            Err(error) if self.sink.values.len() == known => return Err(error),
            Err(error) => Err(error),
        };
        // A space that searches by itself may have found many values since the last claim.
        let result = result.and_then(|value| self.claim_memory(space).map(|()| value));
        let reached = self.sink.values.len();
        self.backlog = self.stack.len() as f64 / (reached - known).max(1) as f64;
        for (key, _) in std::mem::take(&mut self.stack).into_iter().filter(|&(_, open)| open) {
            self.sink.values.set(key, None);
        }
        result.map_err(|error| match error.kind() {
            ErrorKind::Timeout | ErrorKind::Memory => {
                error.reword(|cause| format!("{cause}; the search reached {reached} positions"))
            }
            _ => error,
        })
    }

    /// The value of a position if those of all its options are known. Otherwise the sink has the others.
    fn mex(&mut self, space: &mut dyn Space, key: u64, meter: &Meter) -> Result<Option<u32>> {
        let sink = &mut self.sink;
        sink.unknown.clear();
        sink.mex.clear();
        (sink.reopened, sink.settled, sink.sum, sink.look_ups) = (None, None, 0, 0);
        space.options(key, sink, meter)?;
        Ok(sink
            .settled
            .or_else(|| (sink.unknown.is_empty() && sink.reopened.is_none()).then(|| sink.mex.take())))
    }

    /// The value of the position at the bottom of the stack.
    fn descend(&mut self, space: &mut dyn Space, meter: &Meter) -> Result<u32> {
        let (mut last, mut depth, mut next_ending_check, mut steps) = (0, 0, FIRST_ENDING_CHECK, 0u32);
        while let Some(&(key, open)) = self.stack.last() {
            if !open && self.get(key).is_some() {
                self.stack.pop();
                continue;
            }
            // The look-ups of the step before are paid for here, with this step's own.
            meter.tick((2 + self.sink.look_ups) * self.sink.look_up_work())?;
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(1 << 12) {
                meter.report("positions", self.sink.values.len() as u64, None);
            }
            if !open {
                self.claim_memory(space)?;
                self.sink.values.set(key, Some(OPEN));
                self.stack.last_mut().into_iter().for_each(|top| top.1 = true);
                depth += 1;
            }
            if let Some(value) = self.mex(space, key, meter)? {
                self.sink.values.set(key, Some(value));
                last = value;
                self.stack.pop();
                depth -= 1;
            } else if let Some(first) = self.sink.reopened {
                let path = self.stack.iter().filter(|&&(_, open)| open).map(|&(key, _)| key);
                return Err(space.cycle(&path.skip_while(|&key| key != first).collect::<Vec<_>>(), meter));
            } else {
                if depth == next_ending_check {
                    next_ending_check *= 4;
                    space.check_ending(key, meter)?;
                }
                // Low positions first: then each finds its own options known, and the stack stays short.
                sort(&mut self.sink.unknown, meter)?;
                self.sink.unknown.dedup();
                self.stack.extend(self.sink.unknown.iter().rev().map(|&key| (key, false)));
            }
        }
        Ok(last)
    }

    fn claim_memory(&mut self, space: &dyn Space) -> Result<()> {
        let own = self.sink.values.bytes() + self.stack.capacity() * 16 + self.sink.unknown.capacity() * 8;
        let bytes = own as u64 + space.bytes();
        if bytes.abs_diff(self.claimed) > CLAIM_STEP {
            self.lease.resize(bytes)?;
            self.claimed = bytes;
        }
        Ok(())
    }
}

fn sort(keys: &mut [u64], meter: &Meter) -> Result<()> {
    if keys.len() <= MAX_SORTED {
        keys.sort_unstable();
        return Ok(());
    }
    let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
    [low, high].into_iter().try_for_each(|half| meter.check().and_then(|()| sort(half, meter)))
}

/// `a → b → a`, shortened in the middle if it is long.
pub fn spell_cycle(length: usize, name: impl Fn(usize) -> String) -> String {
    let names = |range: Range<usize>| range.map(|index| name(index % length)).collect::<Vec<_>>().join(" → ");
    match length {
        ..=12 => names(0..length + 1),
        _ => format!("{} → … → {} ({length} moves)", names(0..6), names(length - 3..length + 1)),
    }
}
