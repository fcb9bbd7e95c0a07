//! The options of a position of numbers, for a search that may stop at any of them.

use std::cell::{OnceCell, RefCell};

use crate::op::{Bounds, LIMIT};
use crate::program::{DONE, Manner};
use crate::run::{Frame, Neighbours, Routine, Tier, World};
use crate::write::{Builder, Tally, Value};
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, Meter, Result, Rules};

/// Options with more numbers are rare enough for the definition.
const MAX_NUMBERS: i64 = 1 << 10;

/// Takes the parts of an option, each as its numbers and then 1 or 0 for an odd or an even number of copies.
type Visit<'v> = dyn FnMut(&[i64]) -> Result<Flow> + 'v;

/// The program of one game's options. It is written when it is first needed.
#[derive(Default)]
pub struct Moves {
    tier: Tier,
    /// `None` inside if no program can be written.
    routine: OnceCell<Option<Routine>>,
    /// A visit may ask for the options of another position, which takes another frame.
    #[expect(clippy::vec_box, reason = "a frame is taken and put back for every position")]
    spare: RefCell<Vec<Box<Frame>>>,
}

/// Puts the numbers of an option, and counts them.
struct Numbers;

impl Tally for Numbers {
    const BOUNDS: Bounds = (0, MAX_NUMBERS);

    fn add(&self, builder: &mut Builder, count: Value, position: &[Value], is_odd: Value) -> Value {
        let count = builder.put(count, &[position, &[is_odd]].concat());
        builder.expect(count, Self::BOUNDS)
    }

    fn end(&self, builder: &mut Builder, count: Value) {
        builder.ask(count);
    }
}

pub(crate) struct Visitor<'a, 'v> {
    pub(crate) visit: &'a mut Visit<'v>,
    /// What the last visit gave.
    pub(crate) flow: Result<Flow>,
}

impl Neighbours for Visitor<'_, '_> {
    #[inline]
    fn ask(&mut self, numbers: &[i64]) -> Option<i64> {
        match (self.visit)(numbers) {
            Ok(GO_ON) => return Some(0),
            other => self.flow = other,
        }
        None
    }
}

/// The most that a number can be. Those of a position fit one word together, as a search keeps them.
pub(crate) fn most(arity: usize) -> i64 {
    (i64::MAX >> (63 - 63 / arity as u8)).min(LIMIT)
}

#[inline]
pub(crate) fn fits(position: &[i64]) -> bool {
    position.iter().fold(0, |bits, number| bits | number) as u64 <= most(position.len()) as u64
}

impl Moves {
    pub fn new(tier: Tier) -> Self {
        Moves { tier, ..Moves::default() }
    }

    fn write(&self, rules: &Rules, meter: &Meter) -> Option<Routine> {
        rules.has_tuples().then_some(())?;
        let (mut builder, position, _) = Builder::new(&vec![(0, most(rules.arity())); rules.arity()], meter);
        builder.manner = Manner::Lazy;
        // Each frame of a deep search would keep results of its own.
        builder.keeps_from = usize::MAX;
        builder.options(rules, &position, &Numbers);
        Some(Routine::new(builder.finish()?, self.tier))
    }

    /// Visits the legal options of a legal position, in any order and some of them twice. The rules must always be the
    /// same. `None`, perhaps after some of the options, leaves the position to the definition.
    #[inline]
    pub fn for_each(
        &self,
        rules: &Rules,
        position: &[i64],
        meter: &Meter,
        visit: &mut Visit,
    ) -> Result<Option<Flow>> {
        let routine = self.routine.get_or_init(|| self.write(rules, meter)).as_ref();
        let Some(routine) = routine.filter(|_| fits(position)) else {
            return Ok(None);
        };
        let mut frame = self.spare.borrow_mut().pop().unwrap_or_else(|| routine.frame().into());
        frame.registers[..position.len()].copy_from_slice(position);
        let mut visitor = Visitor { visit, flow: Ok(GO_ON) };
        let end = routine.run(&mut frame, World::new(&mut visitor, meter));
        self.spare.borrow_mut().push(frame);
        visitor.flow.map(|flow| (end == DONE || flow.is_break()).then_some(flow))
    }
}
