//! Values that repeat, perhaps with a constant added each time.

use std::cell::Cell;
use std::sync::Arc;

use super::{Code, Form, Law, PatternKind, Sense, invert};
use crate::analysis::{Facts, Interval, shift};
use crate::eval::Calls;
use crate::{Binary, Expr, Formula, Int, List, Meter, Node, Result, Scope, Status};

/// The most values that a printed formula lists.
const MAX_LISTED: usize = 20_000;

/// g(n + period) = g(n) + saltus for every n from the preperiod on.
#[derive(Clone, Debug)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    pub saltus: u32,
    /// The values of the heaps below `preperiod + period`.
    pub values: Arc<[u32]>,
    /// The least and the greatest value of the first period.
    extremes: [u32; 2],
    /// The same function as a person would write it. Only [`Form::restated`] sets it.
    short: Option<Formula>,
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

impl Periodicity {
    #[doc(hidden)]
    pub fn new(preperiod: usize, period: usize, saltus: u32, status: Status) -> Periodicity {
        Periodicity { preperiod, period, saltus, status }
    }
}

impl Period {
    pub fn stated(&self, status: Status) -> Periodicity {
        Periodicity::new(self.preperiod, self.period, self.saltus, status)
    }

    /// The least period and preperiod of a sequence that repeats every `period` from `start` on.
    /// `value` is asked about the heaps below `start + period`.
    pub fn least(value: impl Fn(usize) -> u32, start: usize, period: usize, saltus: u32) -> Period {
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
        let values: Arc<[u32]> = (0..preperiod + least).map(&value).collect();
        let cycle = values[preperiod..].iter().copied();
        let extremes = [cycle.clone().min(), cycle.max()].map(Option::unwrap_or_default);
        Period { preperiod, period: least, saltus: saltus as u32, values, extremes, short: None }
    }

    pub fn at(&self, heap: &Int) -> Int {
        if let Some(&value) = heap.to_usize().and_then(|heap| self.values.get(heap)) {
            return value.into();
        }
        let (past, period) = (heap - Int::from(self.preperiod), Int::from(self.period));
        let place = self.preperiod + past.mod_floor(&period).to_usize().unwrap_or(0);
        past.div_floor(&period) * i64::from(self.saltus) + i64::from(self.values[place])
    }

    pub fn is_shortened(&self) -> bool {
        self.short.is_some()
    }
}

impl Form for Period {
    fn kind(&self) -> PatternKind {
        if self.saltus == 0 { PatternKind::Periodic } else { PatternKind::ArithmeticPeriodic }
    }

    fn formula(&self) -> Option<Formula> {
        self.short.clone().or_else(|| (self.values.len() <= MAX_LISTED).then(|| self.listed()))
    }

    fn map(&self, _: &dyn Fn(&Formula) -> Formula) -> Law {
        self.clone().into()
    }

    /// A formula that repeats as the values do, and gives them for one period, gives them for ever.
    fn restated(&self, formula: &Formula, _: &Facts, meter: &Meter) -> Option<Law> {
        let (start, end) = ([Int::from(self.preperiod + 1)], self.values.len() + 1);
        let saltus = shift(&formula.expr, &self.period.into(), Scope::new(&start, &[], meter))?;
        let agrees = |n: Int| {
            Scope::new(std::slice::from_ref(&n), &[], meter)
                .value(&formula.expr)
                .is_ok_and(|own| own == self.at(&n))
        };
        (saltus == i64::from(self.saltus) && (0..end).map(Int::from).all(agrees))
            .then(|| Period { short: Some(formula.clone()), ..self.clone() }.into())
    }

    fn value(&self, scope: Scope, _: &mut Calls) -> Result<Int> {
        scope.meter.tick(30).map(|()| self.at(&scope.position[0]))
    }

    fn bounds(&self, positions: &[Interval], scope: Scope, modulus: &Cell<Option<i64>>) -> Result<Interval> {
        let rise = |heap: &Int| {
            (heap - Int::from(self.preperiod)).div_floor(&self.period.into()) * i64::from(self.saltus)
        };
        let [least, greatest] = self.extremes.map(i64::from);
        match (&self.short, &positions[0]) {
            (Some(formula), _) => invert::bounds(formula, positions, scope, modulus),
            (_, Interval { low: Some(low), high, .. }) if *low >= self.preperiod as i64 => {
                Ok(Interval::new(Some(rise(low) + least), high.as_ref().map(|high| rise(high) + greatest)))
            }
            _ => Ok(Interval::new(Some(Int::ZERO), None)),
        }
    }

    fn code(&self) -> Code<'_> {
        Code::Formula(self.short.clone().unwrap_or_else(|| self.listed()).expr, Sense::Value)
    }

    fn period(&self) -> Option<&Period> {
        Some(self)
    }

    fn definition(&self) -> Option<Formula> {
        Some(self.listed())
    }
}

impl Period {
    /// The formula that lists the values, however many they are.
    pub fn listed(&self) -> Formula {
        let (n, period, saltus) = (Expr::position(0), self.period as i64, i64::from(self.saltus));
        // What the periodic part would be at the heaps below the period, so that it is indexed by `n % period`.
        let turns = self.preperiod.div_ceil(self.period) as i64;
        let cycle: Vec<Int> = (0..period)
            .map(|residue| self.at(&Int::small(turns * period + residue)) - turns * saltus)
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
pub fn look_up(values: &[Int], index: Expr) -> Expr {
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
