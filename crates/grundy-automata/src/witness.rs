//! Reading numbers back out of a relation.

use std::collections::VecDeque;

use super::table::{NEVER, START};
use super::{Relation, Sum, Track};
use grundy_core::{Int, Meter, Result};

/// The number that a word, which is not empty, has in one bit of its letters.
pub(super) fn decode(word: impl IntoIterator<Item = usize>, place: usize) -> Int {
    let mut digits = word.into_iter().map(|letter| (letter >> place & 1) as i64);
    let sign = Int::small(-digits.next().unwrap_or(0));
    digits.fold(sign, |value, digit| &value + &value + digit)
}

impl Relation {
    /// The values of `tracks` in the member with the shortest word, and of those the first.
    pub fn example(&self, tracks: &[Track]) -> Option<Vec<Int>> {
        let mut came_from = vec![None; self.states()];
        let mut queue = VecDeque::from([START]);
        let mut state = loop {
            let state = queue.pop_front()?;
            if self.table.accepts(state) {
                break state;
            }
            for (letter, &next) in self.table.row(state).iter().enumerate() {
                if came_from[next as usize].is_none() {
                    came_from[next as usize] = Some((state, letter));
                    queue.push_back(next);
                }
            }
        };
        let mut backwards = Vec::new();
        while let Some((previous, letter)) = came_from[state as usize] {
            backwards.push(letter);
            state = previous;
        }
        let value = |track| match self.tracks.binary_search(track) {
            Ok(place) => decode(backwards.iter().rev().copied(), place),
            Err(_) => Int::ZERO,
        };
        Some(tracks.iter().map(value).collect())
    }

    /// The values that `sum` takes on the members, on a track beyond all of theirs.
    fn image(&self, sum: &Sum, meter: &Meter) -> Result<(Relation, Track)> {
        let track = self.tracks.iter().chain(sum.terms.keys()).max().map_or(0, |last| last + 1);
        let named = Relation::equal(&Sum::atom(track), sum, meter)?;
        Ok((Relation::exists(|other| other != track, vec![self.clone(), named], meter)?, track))
    }

    /// The least value of `sum`, unless there are no members or ever smaller values.
    pub fn least(&self, sum: &Sum, meter: &Meter) -> Result<Option<Int>> {
        let (values, track) = self.image(sum, meter)?;
        let first = |values: &Relation| values.example(&[track]).and_then(|mut values| values.pop());
        if values.table.row(START).last() == Some(&NEVER) {
            // Of natural numbers, the example is the least.
            return Ok(first(&values));
        }
        let below = Relation::less(&Sum::atom(track + 1), &Sum::atom(track), meter)?;
        let beaten = values.rename(|_| track + 1, meter)?.and(&below, meter)?.project(track + 1, meter)?;
        Ok(first(&values.and_not(&beaten, meter)?))
    }

    /// The members at which `sum` is least, if it has a least value.
    pub fn minimising(&self, sum: &Sum, meter: &Meter) -> Result<Option<Relation>> {
        let at = |least| self.and(&Relation::equal(sum, &Sum::int(least), meter)?, meter);
        self.least(sum, meter)?.map(at).transpose()
    }

    /// The values that `sum` takes on the members, unless they are more than `limit`.
    pub fn values(&self, sum: &Sum, limit: usize, meter: &Meter) -> Result<Option<Vec<Int>>> {
        let (image, track) = self.image(sum, meter)?;
        // An empty relation may read no track.
        let image = image
            .and(&Relation::machine(&[track], |_| Some(()), |(), _| Some(()), |()| true, meter)?, meter)?;
        let signs = image.table.row(START);
        let mut queue = VecDeque::from([(Int::ZERO, signs[0]), (Int::small(-1), signs[1])]);
        let mut values = Vec::new();
        while let Some((value, state)) = queue.pop_front() {
            meter.tick(100 + value.bits())?;
            for (digit, &next) in (0..).zip(image.table.row(state)) {
                let longer = &value + &value + Int::small(digit);
                if next != NEVER && longer != value {
                    queue.push_back((longer, next));
                }
            }
            values.extend(image.table.accepts(state).then_some(value));
            // The automaton is minimal, so each prefix that waits, but the signs, leads to a value of its own.
            if values.len() > limit || queue.len() > limit + 2 {
                return Ok(None);
            }
        }
        Ok(Some(values))
    }
}
