//! The losing positions of a game whose moves go any distance along some lines.
//!
//! A position loses if no earlier one on a line through it does. So a bit for each line is all that need be kept.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use grundy_core::{Meter, Result};

/// A row is looked through so many words at a time, since its one losing position may come early.
const CHUNK: usize = 32;

/// All numbers of a position but the last.
type Row = SmallVec<[i64; 4]>;

/// The lines of one step that leave their row. Each is named by the first row that it crosses, and by its last number there.
struct Lines<'s> {
    step: &'s [i64],
    /// That number can be negative, so its bit is this much later.
    margin: i64,
    marks: FxHashMap<Row, Vec<u64>>,
}

impl Lines<'_> {
    /// The marks of the lines through a row, and the bit of its first position.
    fn through(&mut self, row: &[i64], words: usize) -> (&mut [u64], usize) {
        let times = row
            .iter()
            .zip(self.step)
            .filter(|(_, size)| **size > 0)
            .map(|(x, size)| x / size)
            .min()
            .unwrap_or(0);
        let first = row.iter().zip(self.step).map(|(x, size)| x - times * size).collect();
        let len = self.margin as usize / 64 + words + CHUNK + 2;
        (
            self.marks.entry(first).or_insert_with(|| vec![0; len]),
            (self.margin - times * self.step[row.len()]) as usize,
        )
    }
}

/// The work for a box, at most.
pub(super) fn cost(steps: &[Vec<i64>], corner: &[i64]) -> f64 {
    let (last, others) = corner.split_last().unwrap_or((&0, &[]));
    others.iter().map(|&high| high as f64 + 1.0).product::<f64>()
        * steps.len() as f64
        * (40.0 + *last as f64 / 128.0)
}

/// Visits the losing positions up to `corner`, whose [`cost`] must be within reach.
pub(super) fn each_loser(
    steps: &[Vec<i64>],
    corner: &[i64],
    meter: &Meter,
    mut visit: impl FnMut(&[i64]) -> Result<()>,
) -> Result<()> {
    let (last, mut position) = (corner.len() - 1, vec![0; corner.len()]);
    let (within, across): (Vec<_>, Vec<_>) =
        steps.iter().partition(|step| step[..last].iter().all(|&size| size == 0));
    let lines = |step: &'_ Vec<i64>| {
        let times = corner[..last]
            .iter()
            .zip(step)
            .filter(|(_, size)| **size > 0)
            .map(|(x, size)| x / size)
            .min()
            .unwrap_or(0);
        times.saturating_mul(step[last])
    };
    let mut across = Vec::from_iter(across.into_iter().map(|step| Lines {
        step,
        margin: lines(step),
        marks: FxHashMap::default(),
    }));
    let (words, mut lease) = (corner[last] as usize / 64 + 1, meter.lease(0)?);
    let is_single = within.iter().any(|step| step[last] == 1);
    loop {
        let bytes = |lines: &Lines| {
            (lines.marks.len() as u64 + 1)
                .saturating_mul(lines.margin as u64 / 8 + 8 * (words + CHUNK) as u64 + 100)
        };
        lease.resize(across.iter().map(bytes).fold(0, u64::saturating_add))?;
        let mut marks: SmallVec<[_; 8]> =
            across.iter_mut().map(|lines| lines.through(&position[..last], words)).collect();
        let mut losers = SmallVec::<[i64; 4]>::new();
        'row: for start in (0..words).step_by(CHUNK) {
            meter.tick((40 + CHUNK as u64 / 2) * steps.len() as u64)?;
            let (mut marked, len) = ([0u64; CHUNK], CHUNK.min(words - start));
            for (bits, first) in &marks {
                let (bits, shift) = (&bits[start + first / 64..][..=len], first % 64);
                for (word, (low, high)) in marked.iter_mut().zip(bits.iter().zip(&bits[1..])) {
                    *word |= low >> shift | high << 1 << (63 - shift);
                }
            }
            for (place, word) in marked[..len].iter().enumerate().filter(|(_, word)| **word != u64::MAX) {
                let free = std::iter::successors(Some(!word), |free| {
                    Some(free & (free - 1)).filter(|&rest| rest != 0)
                });
                for number in
                    free.map(|free| (64 * (start + place)) as i64 + i64::from(free.trailing_zeros()))
                {
                    if number > corner[last] {
                        break 'row;
                    }
                    meter.tick(10 + (losers.len() * within.len()) as u64)?;
                    if within
                        .iter()
                        .any(|step| losers.iter().any(|earlier| (number - earlier) % step[last] == 0))
                    {
                        continue;
                    }
                    losers.extend((!within.is_empty()).then_some(number));
                    for (bits, first) in &mut marks {
                        let bit = *first + number as usize;
                        bits[bit / 64] |= 1 << (bit % 64);
                    }
                    position[last] = number;
                    visit(&position)?;
                    if is_single {
                        break 'row;
                    }
                }
            }
        }
        let Some(axis) = (0..last).rfind(|&axis| position[axis] < corner[axis]) else { return Ok(()) };
        position[axis] += 1;
        position[axis + 1..].fill(0);
    }
}
