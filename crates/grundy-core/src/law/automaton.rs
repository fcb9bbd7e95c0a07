//! A law that is a finite automaton, which reads the digits of a position.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Code, Form, Law, PatternKind};
use crate::analysis::{Facts, Interval};
use crate::eval::Calls;
use crate::{Formula, Int, Meter, Numeration, Result, Scope};

/// It starts in state 0 and reads the highest digit of each number in turn, then the next digit of each, and so on.
/// Where it ends, it has the value, or 1 for a win.
#[derive(Clone, Debug)]
pub struct Automaton {
    numeration: Numeration,
    arity: usize,
    is_outcome: bool,
    /// A row for each state, with a cell for each digit.
    next: Arc<[u32]>,
    outputs: Arc<[u32]>,
    /// Those that fit a word.
    weights: Arc<[i64]>,
}

impl Automaton {
    /// `None` unless the table is whole, and leading zeros change nothing.
    pub fn new(
        numeration: Numeration,
        arity: usize,
        is_outcome: bool,
        next: &[u32],
        outputs: &[u32],
    ) -> Option<Self> {
        let is_whole = next.len() == outputs.len() * numeration.radix()
            && next.iter().all(|&state| (state as usize) < outputs.len())
            && outputs.iter().max().is_some_and(|&most| most <= 1 || !is_outcome);
        let weights = numeration.weights().map_while(|weight| weight.to_i64()).collect();
        let law =
            Automaton { numeration, arity, is_outcome, next: next.into(), outputs: outputs.into(), weights };
        (is_whole && law.read(0, &vec![0; arity]) == 0).then_some(law)
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn next(&self) -> &[u32] {
        &self.next
    }

    pub fn outputs(&self) -> &[u32] {
        &self.outputs
    }

    #[inline]
    pub fn read(&self, state: u32, digits: &[u8]) -> u32 {
        let radix = self.numeration.radix();
        digits.iter().fold(state, |state, &digit| self.next[state as usize * radix + usize::from(digit)])
    }

    /// The state in which natural numbers leave it.
    fn run(&self, numbers: &[Int], meter: &Meter) -> Result<u32> {
        let Some(mut rests) = numbers.iter().map(Int::to_i64).collect::<Option<SmallVec<[i64; 4]>>>() else {
            let words = self.numeration.digits(numbers, meter)?;
            let digits = (0..words[0].len()).flat_map(|place| words.iter().map(move |word| word[place]));
            return Ok(digits.fold(0, |state, digit| self.read(state, &[digit])));
        };
        let places = self.weights.partition_point(|weight| rests.iter().any(|rest| rest >= weight));
        meter.tick(20 + 5 * (places * rests.len()) as u64)?;
        let mut state = 0;
        for weight in self.weights[..places].iter().rev() {
            for rest in &mut rests {
                state = self.read(state, &[(*rest / weight) as u8]);
                *rest %= weight;
            }
        }
        Ok(state)
    }
}

/// Where a number that is being read stands in an interval.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Within {
    context: u8,
    /// Whether its digits so far are those of the low end, and of the high one.
    is_at: [bool; 2],
}

impl Form for Automaton {
    fn kind(&self) -> PatternKind {
        PatternKind::Automaton
    }

    fn is_outcome(&self) -> bool {
        self.is_outcome
    }

    fn definition(&self) -> Option<Formula> {
        None
    }

    fn automaton(&self) -> Option<&Automaton> {
        Some(self)
    }

    fn map(&self, _: &dyn Fn(&Formula) -> Formula) -> Law {
        self.clone().into()
    }

    fn restated(&self, _: &Formula, _: &Facts, _: &Meter) -> Option<Law> {
        None
    }

    fn value(&self, scope: Scope, _: &mut Calls) -> Result<Int> {
        if scope.position.iter().any(Int::is_negative) {
            return Err(crate::Error::input("a position has no negative numbers"));
        }
        Ok(self.outputs[self.run(scope.position, scope.meter)? as usize].into())
    }

    /// The least and the greatest value in the box, by reading all its positions at once.
    fn bounds(&self, positions: &[Interval], scope: Scope, _: &Cell<Option<i64>>) -> Result<Interval> {
        let ends = |side: &Interval| side.natural().and_then(|side| Some([side.low?, side.high?]));
        let Some(ends) = positions.iter().map(ends).collect::<Option<Vec<_>>>() else {
            return Ok(Interval::new(Some(Int::ZERO), self.outputs.iter().max().map(|&most| most.into())));
        };
        let words = self.numeration.digits(&ends.concat(), scope.meter)?;
        let start = SmallVec::<[Within; 4]>::from_elem(Within { context: 0, is_at: [true; 2] }, self.arity);
        let mut reached = FxHashSet::from_iter([(0, start)]);
        for (place, axis) in
            (0..words[0].len()).flat_map(|place| (0..self.arity).map(move |axis| (place, axis)))
        {
            scope.meter.tick(50 + 25 * (reached.len() * self.numeration.radix()) as u64)?;
            let (low, high) = (words[2 * axis][place], words[2 * axis + 1][place]);
            for (state, numbers) in std::mem::take(&mut reached) {
                let Within { context, is_at: [is_low, is_high] } = numbers[axis];
                for digit in if is_low { low } else { 0 }..=if is_high { high } else { u8::MAX } {
                    let Some(context) = self.numeration.after(context.into(), digit) else { break };
                    let (mut numbers, is_at) =
                        (numbers.clone(), [is_low && digit == low, is_high && digit == high]);
                    numbers[axis] = Within { context: context as u8, is_at };
                    reached.insert((self.read(state, &[digit]), numbers));
                }
            }
        }
        let values = reached.iter().map(|&(state, _)| Int::from(self.outputs[state as usize]));
        Ok(Interval::new(values.clone().min(), values.max()))
    }

    fn code(&self) -> Code<'_> {
        Code::Automaton(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::meter;

    #[test]
    fn values_are_those_of_the_digits_and_bounds_are_exact() {
        let (mut rng, meter) = (fastrand::Rng::with_seed(1), meter());
        for recurrence in [&[3][..], &[1, 1], &[3, 2], &[4, -1], &[1, 1, 1]].repeat(20) {
            let numeration = Numeration::new(recurrence).unwrap();
            let mut next = Vec::from_iter((0..6 * numeration.radix()).map(|_| rng.u32(..6)));
            next[0] = 0;
            let law = Automaton::new(numeration, 2, false, &next, &[3, 1, 4, 0, 5, 2]).unwrap();
            let value = |position: &[Int]| {
                law.value(Scope::new(position, &[], &meter), &mut Calls::default()).unwrap()
            };
            // The box may lie across the end of a word.
            let low = [(); 2].map(|()| Int::from(rng.choice([0, 50, i64::MAX - 9]).unwrap()) + rng.i64(0..9));
            let sides = [rng.i64(0..4), rng.i64(0..3)];
            let cells = (0..=sides[0]).flat_map(|x| (0..=sides[1]).map(move |y| (x, y)));
            let values = Vec::from_iter(cells.map(|(x, y)| value(&[&low[0] + x, &low[1] + y])));
            let words = numeration.digits(&low, &meter).unwrap();
            let digits = Vec::from_iter(words[0].iter().zip(&words[1]).flat_map(|(&x, &y)| [x, y]));
            assert_eq!(values[0], i64::from(law.outputs[law.read(0, &digits) as usize]));
            let sides = [0, 1].map(|i| Interval::new(Some(low[i].clone()), Some(&low[i] + sides[i])));
            let bounds = law.bounds(&sides, Scope::new(&[], &[], &meter), &Cell::default()).unwrap();
            assert_eq!(
                (bounds.low.as_ref(), bounds.high.as_ref()),
                (values.iter().min(), values.iter().max())
            );
        }
    }

    #[test]
    fn a_table_in_which_leading_zeros_matter_is_refused() {
        assert!(Automaton::new(Numeration::BINARY, 1, false, &[1, 0, 0, 0], &[0, 1]).is_none());
        assert!(Automaton::new(Numeration::BINARY, 1, false, &[0, 2, 0, 0], &[0, 1]).is_none());
        assert!(Automaton::new(Numeration::BINARY, 1, false, &[0, 1, 0, 0], &[0, 1]).is_some());
    }
}
