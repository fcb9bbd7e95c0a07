//! Reading numbers back out of a relation.

use std::collections::VecDeque;

use super::table::{ALWAYS, NEVER, VOID};
use super::{Relation, Sum, Track, padding};
use grundy_core::{Int, Meter, Numeration, Result};

/// The number with this sign and these digits.
pub(super) fn decode(numeration: &Numeration, sign: u8, digits: impl DoubleEndedIterator<Item = u8>) -> Int {
    let natural = numeration.value(digits.map(|digit| digit ^ padding(numeration, sign)));
    if sign == 0 { natural } else { -natural - 1 }
}

impl Relation {
    /// Whether it holds where each track has the natural number at its place in `numbers`, for some choice of their
    /// `ignored` lowest bits. It must read binary. With bits ignored, it may say yes too often.
    #[inline]
    pub fn may_hold_at(&self, numbers: &[i64], ignored: u32) -> bool {
        let (table, mut state) = (&*self.table, self.table.start);
        let top = 64 - numbers.iter().fold(0, |all, number| all | number).leading_zeros();
        for bit in (ignored..=top.max(ignored)).rev() {
            for &track in &self.tracks {
                state = table.row(state)[(numbers[track] >> bit & 1) as usize];
            }
            if state <= VOID {
                break;
            }
        }
        table.accepts(state) || ignored > 0 && state != NEVER
    }

    /// The values of its other tracks in a member that has the `given` ones, of which there is at least one. It looks only at
    /// those with at most `spare` more places, and takes time in proportion to the places.
    pub fn completing(
        &self,
        given: &[(Track, Int)],
        spare: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Int>>> {
        let (table, numeration, width) = (&self.table, &self.numeration, self.tracks.len());
        let mut words =
            self.logic(meter).words(&Vec::from_iter(given.iter().map(|(_, number)| number.clone())))?;
        words.iter_mut().for_each(|word| drop(word.splice(1..1, vec![padding(numeration, word[0]); spare])));
        // Each state that is reached, with the entry before it and the digit between them.
        let (mut reached, mut layer, mut lease) = (vec![(table.start, 0, 0)], 0, meter.lease(0)?);
        let mut seen_at = vec![usize::MAX; self.states()];
        for slot in 0..words[0].len() * width {
            let known = given
                .iter()
                .position(|(track, _)| *track == self.tracks[slot % width])
                .map(|at| words[at][slot / width]);
            let entries = layer..reached.len();
            meter.tick(20 + (entries.len() * (5 + 2 * table.radix)) as u64)?;
            lease.resize(32 * reached.len() as u64)?;
            layer = entries.end;
            for entry in entries {
                for (digit, &next) in (0..).zip(table.row(reached[entry].0)) {
                    if known.is_none_or(|known| known == digit)
                        && ![NEVER, VOID].contains(&next)
                        && std::mem::replace(&mut seen_at[next as usize], slot) != slot
                    {
                        reached.push((next, entry, digit));
                    }
                }
            }
        }
        let Some(end) = (layer..reached.len()).find(|&entry| table.accepts(reached[entry].0)) else {
            return Ok(None);
        };
        let path =
            std::iter::successors(Some(end), |&entry| Some(reached[entry].1)).take_while(|&entry| entry > 0);
        let mut word = Vec::from_iter(path.map(|entry| reached[entry].2));
        word.reverse();
        let others = (0..width).filter(|&place| given.iter().all(|(track, _)| *track != self.tracks[place]));
        Ok(Some(
            others
                .map(|place| {
                    decode(numeration, word[place], word[place..].iter().copied().step_by(width).skip(1))
                })
                .collect(),
        ))
    }

    /// The values of `tracks` in a member with a shortest word. For one natural track, that is the least.
    pub fn example(&self, tracks: &[Track]) -> Option<Vec<Int>> {
        let mut came_from = vec![None; self.states()];
        let mut queue = VecDeque::from([self.table.start]);
        let mut state = loop {
            let state = queue.pop_front()?;
            if self.table.accepts(state) {
                break state;
            }
            // Where a track no longer matters it gets a 0, which can stand anywhere.
            for (digit, &next) in (0..).zip(self.table.row(state)) {
                if came_from[next as usize].is_none() && next != state {
                    came_from[next as usize] = Some((state, digit));
                    queue.push_back(next);
                }
            }
        };
        let mut word = Vec::new();
        while let Some((previous, digit)) = came_from[state as usize] {
            word.push(digit);
            state = previous;
        }
        word.reverse();
        let width = self.tracks.len().max(1);
        word.resize(word.len().max(1).next_multiple_of(width), 0);
        let value = |track| match self.tracks.binary_search(track) {
            Ok(place) => {
                decode(&self.numeration, word[place], word[place..].iter().copied().step_by(width).skip(1))
            }
            Err(_) => Int::ZERO,
        };
        Some(tracks.iter().map(value).collect())
    }

    /// The values that `sum` takes on the members, on a track beyond all of theirs.
    fn image(&self, sum: &Sum, meter: &Meter) -> Result<(Relation, Track)> {
        let track = self.tracks.iter().chain(sum.terms.keys()).max().map_or(0, |last| last + 1);
        let logic = self.logic(meter);
        let named = logic.equal(&Sum::atom(track), sum)?;
        Ok((logic.exists(|other| other != track, vec![self.clone(), named])?, track))
    }

    /// The least value of `sum`, unless there are no members or ever smaller values.
    pub fn least(&self, sum: &Sum, meter: &Meter) -> Result<Option<Int>> {
        let (values, track) = self.image(sum, meter)?;
        let first = |values: &Relation| values.example(&[track]).and_then(|mut values| values.pop());
        if values.table.row(values.table.start)[1] == NEVER {
            return Ok(first(&values));
        }
        let below = self.logic(meter).less(&Sum::atom(track + 1), &Sum::atom(track))?;
        let beaten = values.rename(|_| track + 1, meter)?.and(&below, meter)?.project(track + 1, meter)?;
        Ok(first(&values.and_not(&beaten, meter)?))
    }

    /// The members at which `sum` is least, if it has a least value.
    pub fn minimising(&self, sum: &Sum, meter: &Meter) -> Result<Option<Relation>> {
        let at = |least| self.and(&self.logic(meter).equal(sum, &Sum::int(least))?, meter);
        self.least(sum, meter)?.map(at).transpose()
    }

    /// The values that `sum` takes on the members, unless they are more than `limit`.
    pub fn values(&self, sum: &Sum, limit: usize, meter: &Meter) -> Result<Option<Vec<Int>>> {
        let (image, track) = self.image(sum, meter)?;
        Ok(image.members(&[track], limit, meter)?.map(|members| members.concat()))
    }

    /// The members, shortest words first, unless they are more than `limit`. It must read no track but `tracks`, which ascend.
    pub fn members(&self, tracks: &[Track], limit: usize, meter: &Meter) -> Result<Option<Vec<Vec<Int>>>> {
        if self.is_empty() || self.tracks != tracks {
            return Ok(self.is_empty().then(Vec::new));
        }
        let (table, width, mut members) = (&self.table, tracks.len(), Vec::new());
        let mut queue = VecDeque::from([(table.start, Vec::<u8>::new(), vec![0; width])]);
        while let Some((state, word, contexts)) = queue.pop_front() {
            meter.tick(100 + word.len() as u64)?;
            // Each prefix that waits leads to a member of its own, unless it is padding so far.
            if state == ALWAYS || members.len() > limit || queue.len() > limit + (1 << width) {
                return Ok(None);
            }
            if table.accepts(state) {
                let digits = |place: usize| word[place..].iter().copied().step_by(width).skip(1);
                members.push(
                    (0..width).map(|place| decode(&self.numeration, word[place], digits(place))).collect(),
                );
            }
            for (digit, &next) in
                (0..).zip(table.row(state)).filter(|(_, next)| ![NEVER, VOID].contains(next))
            {
                let (word, mut contexts, place) =
                    ([&word[..], &[digit]].concat(), contexts.clone(), word.len() % width);
                match self.numeration.after(contexts[place], digit) {
                    _ if word.len() <= width && digit < 2 => {}
                    Some(context) if word.len() > width => contexts[place] = context,
                    _ => continue,
                }
                let is_padding = |place| word[width + place] == padding(&self.numeration, word[place]);
                if word.len() != 2 * width || !(0..width).all(is_padding) {
                    queue.push_back((next, word, contexts));
                }
            }
        }
        Ok((members.len() <= limit).then_some(members))
    }
}
