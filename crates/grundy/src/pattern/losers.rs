//! The losing pairs of a game in which they are few, found far beyond any table of values.

use std::cell::Cell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sample::{Area, Sample};
use crate::proof::MoveTest;
use grundy_core::{MILLISECOND, Meter, Result, attempt};

/// A ray's next pair is within this of its last, in both numbers, if the digits of its system are few.
const GAP: i64 = 32;
/// With more losing pairs than this for each row, they are not rays.
const MAX_DENSITY: usize = 6;
/// The side of the square that is searched whole.
const SIDE: i64 = 768;
/// The rows that give five places in the systems of most digits, and the most work for one search.
const ROWS: i64 = 12_000;
const WORK: u64 = 600 * MILLISECOND;

/// How many rows up and columns to the left lie the pairs whose answers are tried first.
const NEIGHBOURS: [(usize, i64); 6] = [(0, 1), (0, 2), (1, 0), (1, 1), (2, 0), (2, 2)];
/// Losing pairs are filed in squares whose sides have so many bits, since most squares hold no option at all.
const SQUARE: u32 = 6;

/// The losing pairs of the first `rows` rows. A row is a value of the number at some axis.
#[derive(Default)]
struct Run {
    losers: Vec<[i64; 2]>,
    squares: IndexMap<[i64; 2], Vec<[i64; 2]>, FxBuildHasher>,
    rows: i64,
}

impl Run {
    /// A losing option of `pair`. What beat its neighbours is the likeliest.
    fn answer(
        &self,
        pair: &[i64; 2],
        likely: impl Iterator<Item = [i64; 2]>,
        moves: &MoveTest,
        meter: &Meter,
    ) -> Result<Option<[i64; 2]>> {
        let tried = Cell::new(0);
        let leads = |to: &[i64; 2], ignored| {
            tried.set(tried.get() + 1);
            moves.leads(pair, to, ignored)
        };
        let near = self
            .squares
            .values()
            .rev()
            .filter(|losers| leads(&losers[0], SQUARE))
            .flat_map(|losers| losers.iter().rev());
        let found = likely.chain(near.copied()).find(|to| leads(to, 0));
        meter.tick(40 + 40 * tried.get()).map(|()| found)
    }

    /// Takes row after row, and in each the ascending `columns`, until there are `rows` or the work ends.
    fn new(
        axis: usize,
        rows: i64,
        columns: fn(&Run, usize) -> Vec<i64>,
        moves: &MoveTest,
        meter: &Meter,
    ) -> Result<Run> {
        // The answers in this row and the two before, by column.
        let (mut run, mut answers) = (Run::default(), <[FxHashMap<i64, [i64; 2]>; 3]>::default());
        attempt(meter.within(WORK, |meter| {
            while run.rows < rows && run.is_sparse() {
                answers.rotate_right(1);
                answers[0].clear();
                for column in columns(&run, axis) {
                    let pair = if axis == 0 { [run.rows, column] } else { [column, run.rows] };
                    if meter.tick(20).map(|()| !moves.may_lose(&pair))? {
                        continue;
                    }
                    let likely = NEIGHBOURS
                        .iter()
                        .filter_map(|&(up, left)| answers[up].get(&(column - left)).copied());
                    match run.answer(&pair, likely, moves, meter)? {
                        Some(answer) => drop(answers[0].insert(column, answer)),
                        None => {
                            run.losers.push(pair);
                            run.squares.entry(pair.map(|number| number >> SQUARE)).or_default().push(pair);
                        }
                    }
                }
                run.rows += 1;
            }
            Ok(())
        }))?;
        Ok(run)
    }

    fn is_sparse(&self) -> bool {
        self.losers.len() <= MAX_DENSITY * self.rows.max(SIDE) as usize
    }

    /// The columns near those of the latest losing pairs.
    fn near_tips(&self, axis: usize) -> Vec<i64> {
        let recent = self.losers.iter().rev().take_while(|pair| pair[axis] + GAP >= self.rows);
        let mut tips = Vec::from_iter(recent.take(4 * GAP as usize).map(|pair| pair[1 - axis]).chain([0]));
        tips.sort_unstable();
        let starts = [0].into_iter().chain(tips.iter().map(|tip| tip + GAP));
        starts.zip(&tips).flat_map(|(start, tip)| start.max(tip - GAP / 4)..tip + GAP).collect()
    }
}

/// The outcomes in a square.
pub(crate) fn in_square(moves: &MoveTest, meter: &Meter) -> Result<Option<Sample>> {
    let run = Run::new(0, SIDE, |_, _| (0..SIDE).collect(), moves, meter)?;
    Ok(run.is_sparse().then(|| Sample::of_losers(run.losers.into_iter(), Area::Square(run.rows))))
}

/// The outcomes of the first rows and columns, if the losing pairs lie along rays. Only the pairs near the latest are
/// looked at, so this is a guess.
pub(crate) fn along_rays(moves: &MoveTest, meter: &Meter) -> Result<Option<Sample>> {
    let by_rows = Run::new(0, ROWS, Run::near_tips, moves, meter)?;
    if !by_rows.is_sparse() {
        return Ok(None);
    }
    let (all, mirrored) = (FxHashSet::from_iter(&by_rows.losers), |&[a, b]: &[i64; 2]| [b, a]);
    let is_symmetric = by_rows
        .losers
        .iter()
        .all(|pair| pair.iter().any(|&x| x >= by_rows.rows) || all.contains(&mirrored(pair)));
    let by_columns = match is_symmetric {
        true => Run {
            losers: by_rows.losers.iter().map(mirrored).collect(),
            rows: by_rows.rows,
            ..Run::default()
        },
        false => Run::new(1, ROWS, Run::near_tips, moves, meter)?,
    };
    let losers = by_rows.losers.iter().chain(&by_columns.losers).copied();
    Ok(Some(Sample::of_losers(losers, Area::Cross([by_rows.rows, by_columns.rows]))))
}
