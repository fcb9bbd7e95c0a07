//! Values that repeat, perhaps with a constant added each time.

use std::sync::Arc;

use crate::int::Int;
use crate::lang::{Binary, Expr, Formula, List, Node};
use crate::status::Status;

/// The most values that a printed formula lists.
const MAX_LISTED: usize = 20_000;

/// g(n + period) = g(n) + saltus for every n from the preperiod on.
#[derive(Clone, Debug)]
pub(crate) struct Period {
    pub(crate) preperiod: usize,
    pub(crate) period: usize,
    pub(crate) saltus: u32,
    /// The values of the heaps below `preperiod + period`.
    pub(crate) values: Arc<[u32]>,
    /// The same function as a person would write it, if a shorter way than the list is known.
    pub(crate) short: Option<Formula>,
}

/// How values repeat: g(n + period) = g(n) + saltus for every n from the preperiod on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The least heap from which they repeat.
    pub preperiod: usize,
    /// The least period.
    pub period: usize,
    /// What each period adds.
    pub saltus: u32,
    /// Proved or conjectured.
    pub status: Status,
}

impl Period {
    pub(crate) fn stated(&self, status: Status) -> Periodicity {
        Periodicity { preperiod: self.preperiod, period: self.period, saltus: self.saltus, status }
    }

    /// The least period and preperiod of a sequence that repeats every `period` from `start` on.
    /// `value` is asked about the heaps below `start + period`.
    pub(crate) fn least(value: impl Fn(usize) -> u32, start: usize, period: usize, saltus: u32) -> Period {
        let at = |n: usize| match n.checked_sub(start) {
            Some(past) => {
                u64::from(value(start + past % period)) + (past / period) as u64 * u64::from(saltus)
            }
            None => value(n).into(),
        };
        // The least period divides every other.
        let divisors = (1..=period).filter(|&divisor| period.is_multiple_of(divisor));
        let with_saltus = divisors.filter_map(|divisor| {
            let times = (period / divisor) as u64;
            u64::from(saltus).is_multiple_of(times).then(|| (divisor, u64::from(saltus) / times))
        });
        let mut repeating =
            with_saltus.filter(|&(p, s)| (start..start + period).all(|n| at(n + p) == at(n) + s));
        let (least, saltus) = repeating.next().unwrap_or((period, saltus.into()));
        let preperiod = (0..start).rev().find(|&n| at(n + least) != at(n) + saltus).map_or(0, |n| n + 1);
        let values = (0..preperiod + least).map(&value).collect();
        Period { preperiod, period: least, saltus: saltus as u32, values, short: None }
    }

    pub(crate) fn value(&self, heap: &Int) -> Int {
        if let Some(&value) = heap.to_usize().and_then(|heap| self.values.get(heap)) {
            return value.into();
        }
        let (past, period) = (heap - Int::from(self.preperiod), Int::from(self.period));
        let place = self.preperiod + past.mod_floor(&period).to_usize().unwrap_or(0);
        past.div_floor(&period) * i64::from(self.saltus) + i64::from(self.values[place])
    }

    pub(crate) fn formula(&self) -> Option<Formula> {
        self.short.clone().or_else(|| (self.values.len() <= MAX_LISTED).then(|| self.listed()))
    }

    /// The formula that lists the values, however many they are.
    pub(crate) fn listed(&self) -> Formula {
        let (n, period, saltus) = (Expr::position(0), self.period as i64, i64::from(self.saltus));
        // What the periodic part would be at the heaps below the period, so that it is indexed by `n % period`.
        let turns = self.preperiod.div_ceil(self.period) as i64;
        let cycle: Vec<Int> = (0..period)
            .map(|residue| self.value(&Int::small(turns * period + residue)) - turns * saltus)
            .collect();
        let late = match (look_up(&cycle, &n % period), if period == 1 { n.clone() } else { &n / period }) {
            (within, _) if saltus == 0 => within,
            (within, turn) => {
                let rise = if saltus == 1 { turn } else { turn * saltus };
                match within.as_const() {
                    Some(offset) if offset.is_zero() => rise,
                    Some(offset) if offset.is_negative() => rise - Expr::int(-offset),
                    _ => rise + within,
                }
            }
        };
        if self.preperiod == 0 {
            return late.into();
        }
        let early: Vec<Int> = self.values[..self.preperiod].iter().map(|&value| value.into()).collect();
        let is_early = if self.preperiod == 1 {
            n.clone().binary(Binary::Eq, 0)
        } else {
            n.clone().binary(Binary::Lt, self.preperiod as i64)
        };
        is_early.select(look_up(&early, n), late).into()
    }
}

/// `values[index]`, without the list if they are all equal or count up from 0.
fn look_up(values: &[Int], index: Expr) -> Expr {
    if values.iter().all(|value| *value == values[0]) {
        return Expr::int(&values[0]);
    }
    let run = values.iter().take_while(|value| value.is_zero()).count().max(1) as i64;
    match values.iter().zip(0..).all(|(value, place)| *value == place / run) {
        true if run == 1 => index,
        true => index / run,
        false => Node::Index(List::Items(values.iter().map(Expr::int).collect()), index).into(),
    }
}
