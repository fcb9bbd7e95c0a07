//! The automaton of a sample, by Trakhtenbrot and Barzdin's method.
//!
//! The words that go on from a prefix for r more places are a box of positions. Two prefixes get one state if their
//! boxes look alike for every r, as far as the sample shows.

use std::cell::OnceCell;

use super::draft::Draft;
use crate::pattern::Sample;
use crate::pattern::table::{ILLEGAL, Point};
use grundy_core::{Meter, Numeration, Result};

/// A state for each letter may be needed to remember it, and some more. With too many, any sample would fit.
const MAX_STATES: (usize, usize) = (16, 400);

/// A position of the sample that has no usual value, with its own.
type Marked = (Point, u32);

struct Prefix<'s> {
    contexts: Vec<usize>,
    /// For each r, where its box starts, and the marked positions in it.
    boxes: Vec<(Point, OnceCell<Vec<&'s Marked>>)>,
}

struct Learner<'s> {
    sample: &'s Sample,
    numeration: Numeration,
    /// For each r, how many words of r places there are from each context. The first is the weight.
    sizes: Vec<Vec<i64>>,
    meter: &'s Meter,
}

impl<'s> Learner<'s> {
    fn longer(&self, prefix: &Prefix, digits: &[u8]) -> Option<Prefix<'s>> {
        let contexts = prefix
            .contexts
            .iter()
            .zip(digits)
            .map(|(&context, &digit)| self.numeration.after(context, digit));
        let boxes = prefix.boxes.iter().skip(1).zip(&self.sizes).map(|((corner, _), sizes)| {
            let corner =
                corner.iter().zip(digits).map(|(number, &digit)| number + sizes[0] * i64::from(digit));
            (corner.collect(), OnceCell::new())
        });
        Some(Prefix { contexts: contexts.collect::<Option<_>>()?, boxes: boxes.collect() })
    }

    /// Whether the marked positions of the r-th box of `own` have their like in that of `other`.
    fn is_shown_by(&self, own: &Prefix<'s>, other: &Prefix, r: usize) -> Result<bool> {
        let ((corner, marked), size) = (&own.boxes[r], |axis: usize| self.sizes[r][own.contexts[axis]]);
        let mut work = 20;
        let marked = marked.get_or_init(|| {
            let rows = self.sample.rows(corner[0]..corner[0] + size(0));
            work += 100 + 4 * rows.len();
            let is_within =
                |point: &Point| (1..point.len()).all(|i| (0..size(i)).contains(&(point[i] - corner[i])));
            rows.iter().filter(|(point, _)| is_within(point)).collect()
        });
        let is_shown = marked.iter().all(|(point, value)| {
            let moved: Point = (0..point.len()).map(|i| point[i] - corner[i] + other.boxes[r].0[i]).collect();
            work += 25;
            self.sample.get(&moved).is_none_or(|there| there == *value)
        });
        self.meter.tick(work as u64).map(|()| is_shown)
    }

    fn are_alike(&self, a: &Prefix<'s>, b: &Prefix<'s>) -> Result<bool> {
        for r in (0..a.boxes.len().min(b.boxes.len())).take_while(|_| a.contexts == b.contexts) {
            if !self.is_shown_by(a, b, r)? || !self.is_shown_by(b, a, r)? {
                return Ok(false);
            }
        }
        Ok(a.contexts == b.contexts)
    }
}

/// A small automaton that may fit. Each state is for one context of each number.
pub(super) fn learn(sample: &Sample, numeration: Numeration, meter: &Meter) -> Result<Option<Draft>> {
    let places = numeration.weights().take_while(|weight| *weight <= sample.extent).count();
    let sizes =
        numeration.counts().take(places + 1).map(|row| row.iter().filter_map(|size| size.to_i64()).collect());
    let learner = Learner { sample, numeration, sizes: sizes.collect(), meter };
    let most = (MAX_STATES.0 * numeration.radix() + MAX_STATES.1).min(sample.marked.len());
    let boxes = vec![(Point::from_elem(0, sample.arity), OnceCell::new()); places + 1];
    let mut states = vec![Prefix { contexts: vec![0; sample.arity], boxes }];
    let mut draft = Draft { numeration, arity: sample.arity, rows: Vec::new(), outputs: Vec::new() };
    while let Some(state) = Some(draft.rows.len()).filter(|&state| state < states.len()) {
        let mut row = Vec::new();
        for digits in draft.letters() {
            meter.tick(100 + 30 * places as u64)?;
            let Some(next) = learner.longer(&states[state], &digits) else {
                row.push(None);
                continue;
            };
            if next.boxes.is_empty() || states.len() > most {
                return Ok(None);
            }
            let mut alike = states.iter().map(|known| learner.are_alike(&next, known)).zip(0..);
            match alike.find(|(is_alike, _)| !matches!(is_alike, Ok(false))) {
                Some((is_alike, known)) => row.push(is_alike?.then_some(known)),
                None => {
                    row.push(Some(states.len()));
                    states.push(next);
                }
            }
        }
        draft.rows.push(row);
        draft.outputs.push(sample.get(&states[state].boxes[0].0).filter(|&value| value != ILLEGAL));
    }
    Ok(Some(draft))
}
