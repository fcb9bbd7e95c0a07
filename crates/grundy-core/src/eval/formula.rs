//! The value of a formula, with no recursion on the call stack.

use rustc_hash::FxHashSet;

use super::expr::Calls;
use super::{Argument, Scope};
use crate::{Error, Formula, Int, Meter, Node, Position, Result};

/// Calls that come no nearer to 0 cannot be told from a formula that never ends, so they are rationed.
const MAX_STRAY_CALLS: u32 = 100_000;
/// The bytes of a remembered call, with the slack of its hash table.
const CALL_BYTES: u64 = 200;

/// Evaluates one formula at many positions, remembering the values of `g(…)` that it needed.
pub struct Evaluator<'a> {
    formula: &'a Formula,
    arguments: &'a [Option<Argument>],
    calls: Calls,
}

enum Step {
    Done(Int),
    /// The value is that of another position.
    Tail(Position),
    /// The value needs that of another position first.
    Needs(Position),
}

impl Calls {
    /// Drops the values of `g(…)`, so that it can serve another formula, or many positions in bounded memory.
    #[inline]
    pub fn forget(&mut self) {
        if self.lease.is_some() {
            *self = Calls { sieve: self.sieve.take().into(), ..Calls::default() };
        }
    }

    /// Like [`Evaluator::value`], for a caller that keeps what is remembered. The formula must always be the same.
    #[inline]
    pub fn value(
        &mut self,
        formula: &Formula,
        arguments: &[Option<Argument>],
        position: &[Int],
        meter: &Meter,
    ) -> Result<Int> {
        let mut evaluator = Evaluator { formula, arguments, calls: std::mem::take(self) };
        let value = evaluator.value(position, meter);
        *self = evaluator.calls;
        value
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(formula: &'a Formula, arguments: &'a [Option<Argument>]) -> Self {
        Evaluator { formula, arguments, calls: Calls::default() }
    }

    pub fn value(&mut self, position: &[Int], meter: &Meter) -> Result<Int> {
        let mut step = self.step(position, meter);
        // Most formulas end after a few tail calls, which need no bookkeeping.
        for _ in 0..8 {
            match step {
                Ok(Step::Done(value)) => return Ok(value),
                Ok(Step::Tail(next)) => step = self.step(&next, meter),
                _ => break,
            }
        }
        let position = Position::from_iter(position);
        self.long_value(&position, meter).map_err(|error| match error.kind() {
            crate::ErrorKind::Input => {
                error.reword(|cause| format!("in g({position}), {cause}")).in_text(&self.formula.text)
            }
            _ => error,
        })
    }

    fn long_value(&mut self, start: &Position, meter: &Meter) -> Result<Int> {
        let size = |position: &Position| position.iter().fold(Int::ZERO, |sum, number| sum + number.abs());
        let (mut least_size, mut strays) = (size(start), 0);
        // Each waiting call, with the position that its tail calls had reached.
        let mut waiting: Vec<(Position, Position)> = Vec::new();
        let mut open = FxHashSet::default();
        let (mut call, mut at) = (start.clone(), start.clone());
        loop {
            let step = match self.calls.known.get(&at) {
                Some(value) => Step::Done(value.clone()),
                None => self.step(&at, meter)?,
            };
            match step {
                Step::Done(value) => {
                    let Some(caller) = waiting.pop() else { return Ok(value) };
                    open.remove(&call);
                    self.calls.heap_bytes += value.heap_bytes();
                    self.calls.known.insert(call, value);
                    (call, at) = caller;
                    (least_size, strays) = (size(&at), 0);
                    continue;
                }
                Step::Tail(next) => at = next,
                Step::Needs(next) => {
                    if !open.insert(next.clone()) {
                        return Err(never_ends(&format!("g({next}) needs its own value")));
                    }
                    meter.tick(200)?;
                    let Calls { known, heap_bytes, lease, .. } = &mut self.calls;
                    *heap_bytes += 2 * next.heap_bytes();
                    let bytes = CALL_BYTES * (3 * waiting.len() + known.len()) as u64 + *heap_bytes;
                    lease.get_or_insert(meter.lease(0)?).resize(bytes)?;
                    waiting
                        .push((std::mem::replace(&mut call, next.clone()), std::mem::replace(&mut at, next)));
                }
            }
            if size(&at) < least_size {
                (least_size, strays) = (size(&at), 0);
            } else if strays == MAX_STRAY_CALLS {
                return Err(never_ends(&format!("{MAX_STRAY_CALLS} calls in a row came no nearer to 0")));
            } else {
                strays += 1;
            }
        }
    }

    #[inline]
    fn step(&self, position: &[Int], meter: &Meter) -> Result<Step> {
        let scope = Scope { calls: Some(&self.calls), ..Scope::new(position, self.arguments, meter) };
        let mut expr = &self.formula.expr;
        let step = loop {
            match expr.node() {
                Node::If(condition, then, otherwise) => match scope.holds(condition) {
                    Ok(holds) => expr = if holds { then } else { otherwise },
                    Err(error) => break Err(error),
                },
                Node::Recur(arguments) => {
                    break arguments.iter().map(|a| scope.value(a)).collect::<Result<_>>().map(Step::Tail);
                }
                _ => break scope.value(expr).map(Step::Done),
            }
        };
        step.or_else(|error| self.calls.wanted.take().map(Step::Needs).ok_or(error))
    }
}

fn never_ends(why: &str) -> Error {
    Error::input(format!("the formula never ends: {why}"))
        .with_help("add a case that stops, such as `if n == 0 then 0 else …`")
}
