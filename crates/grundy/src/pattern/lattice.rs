//! Periods of positions of several numbers: steps along an axis or a diagonal that keep the value, or
//! add a constant to it, until every position is brought into a small box.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::Table;
use super::build::{call, linear, look_up};
use super::table::Point;
use crate::proof::Axis;
use grundy_core::law::repeats;
use grundy_core::{Binary, Expr, Meter, Node, Result, Var};

/// The most values of the small box, which the formula lists.
const MAX_LISTED: i64 = 2500;
/// The longest step along an axis or the diagonal, and along other directions, of which there are many more.
const MAX_STEP: i64 = 1200;
const MAX_SKEW_STEP: i64 = 16;

/// g(x + step) = g(x) + saltus wherever the numbers that the step changes are at least `start`.
struct PeriodVector {
    step: Point,
    start: i64,
    saltus: i64,
}

pub(super) fn find(tables: &[Table], _: super::Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let table = Table::only(tables).filter(|table| table.arity() > 1);
    table.and_then(|table| formula(table, meter).transpose()).into_iter().collect()
}

fn formula(table: &Table, meter: &Meter) -> Result<Option<Expr>> {
    meter.tick(30 * table.len() as u64)?;
    let _lease = meter.lease(56 * table.len() as u64)?;
    let mut cells: Vec<(Point, i64)> = table.cells().rev().collect();
    let (steps, mut shifts) = (steps(table), Vec::new());
    loop {
        let extent = |axis: usize| cells.iter().map(|cell| cell.0[axis] + 1).max().unwrap_or(1);
        let sides: Point = (0..table.arity()).map(extent).collect();
        if (0..table.arity()).all(|axis| table.closed[axis] || 2 * sides[axis] <= table.sides[axis] as i64) {
            let listed = (sides.iter().product::<i64>() <= MAX_LISTED).then(|| list(table, &sides));
            return Ok(listed.map(|inner| shifts.iter().rev().fold(inner, |inner, shift| wrap(shift, inner))));
        }
        let mut fitting = steps.iter().filter_map(|step| fit(table, &cells, step, meter).transpose());
        let Some(shift) = fitting.next().transpose()? else { return Ok(None) };
        cells.retain(|(point, _)| room(point, &shift.step) < shift.start);
        shifts.push(shift);
    }
}

/// The steps to try, those along an axis first.
fn steps(table: &Table) -> Vec<Point> {
    let open = table.open();
    let along = |size: &dyn Fn(usize) -> i64| (0..table.arity()).map(size).collect::<Point>();
    let longest = (table.reach() as i64 / 5).min(MAX_STEP);
    let mut steps = Vec::new();
    for axes in open.chunks(1).chain((open.len() >= 2).then_some(&open[..])) {
        steps.extend((1..=longest).map(|size| along(&|axis| size * i64::from(axes.contains(&axis)))));
    }
    let sizes = || 1..=longest.min(MAX_SKEW_STEP);
    for (index, &first) in open.iter().enumerate() {
        for &second in &open[index + 1..] {
            let skew = |(a, b)| along(&|axis| a * i64::from(axis == first) + b * i64::from(axis == second));
            steps.extend(sizes().flat_map(|a| sizes().map(move |b| (a, b))).map(skew));
        }
    }
    steps
}

/// The least number that a step back leaves, among those that it changes.
fn room(point: &[i64], step: &[i64]) -> i64 {
    point.iter().zip(step).filter(|(_, size)| **size > 0).map(|(x, size)| x - size).min().unwrap_or(-1)
}

fn fit(table: &Table, cells: &[(Point, i64)], step: &Point, meter: &Meter) -> Result<Option<PeriodVector>> {
    let latest = table.reach() as i64 / 3 - step.iter().max().unwrap_or(&0);
    let rise = |(point, value): &(Point, i64)| {
        Some(value - table.at(&point.iter().zip(step).map(|(x, size)| x - size).collect::<Point>())?)
    };
    let (mut start, mut saltus) = (0, None);
    let is_far = |cell: &&(Point, i64)| room(&cell.0, step) >= 2 * latest.max(0);
    for cell in cells.iter().filter(is_far).take(1).chain(cells) {
        meter.tick(20)?;
        let room = room(&cell.0, step);
        if saltus.is_none() && (!is_far(&cell) || rise(cell).is_none_or(i64::is_negative)) {
            return Ok(None);
        }
        if room >= start && rise(cell) != *saltus.get_or_insert(rise(cell)) {
            start = room + 1;
            if start > latest {
                return Ok(None);
            }
        }
    }
    Ok(saltus.flatten().map(|saltus| PeriodVector { step: step.clone(), start, saltus }))
}

fn list(table: &Table, sides: &[i64]) -> Expr {
    let value = |mut index: i64| {
        let mut point = Point::from_slice(sides);
        point.iter_mut().rev().for_each(|side| (*side, index) = (index % *side, index / *side));
        table.at(&point).unwrap_or(0)
    };
    let values: Vec<i64> = (0..sides.iter().product()).map(value).collect();
    let varying = sides.iter().enumerate().filter(|(_, side)| **side > 1);
    look_up(&values, varying.fold(Expr::int(0), |index, (axis, &side)| index * side + Expr::position(axis)))
}

/// Takes as many steps back at once as there is room for, and leaves the rest to `inner`.
fn wrap(PeriodVector { step, start, saltus }: &PeriodVector, inner: Expr) -> Expr {
    let moved: Vec<(usize, i64)> = step.iter().copied().enumerate().filter(|(_, size)| *size > 0).collect();
    let past = |axis: usize| linear(1, Expr::position(axis), -start);
    let turns = moved.iter().map(|&(axis, size)| past(axis) / size).reduce(|a, b| a.binary(Binary::Min, b));
    let turns = turns.unwrap_or_else(|| Expr::int(0));
    let back = |axis: usize| match moved[..] {
        _ if step[axis] == 0 => Expr::position(axis),
        [(_, size)] => past(axis) % size + *start,
        _ => Expr::position(axis) - &turns * step[axis],
    };
    let rise = linear(*saltus, turns.clone(), 0);
    if *start == 0 && moved.len() == 1 && !inner.any(&|node| matches!(node, Node::Recur(_))) {
        return inner.replace(Var::Position(moved[0].0), &back(moved[0].0)) + rise;
    }
    let has_room = moved.iter().map(|&(axis, size)| Expr::position(axis).binary(Binary::Ge, start + size));
    let has_room = has_room.reduce(|a, b| a.binary(Binary::And, b)).unwrap_or_else(|| Expr::int(0));
    has_room.select(call((0..step.len()).map(back)) + rise, inner)
}

/// The period along each number, if every line of the table has one.
pub(crate) fn axes(table: &Table, meter: &Meter) -> Result<Option<Vec<Axis>>> {
    let axis = |place: usize| {
        let (len, stride) = (table.sides[place], table.sides[place + 1..].iter().product::<usize>());
        // Two slices across the axis are taken to be equal if their hashes are.
        let mut slices = vec![FxHasher::default(); len];
        table
            .values
            .iter()
            .enumerate()
            .for_each(|(index, &value)| slices[index / stride % len].write_u32(value));
        let repeating = repeats(len, |number| slices[number].finish())
            .filter(|&(period, start)| 2 * (start + period) <= len);
        let (period, start) = if table.closed[place] {
            (0, len)
        } else {
            repeating.min_by_key(|&(period, start)| start + period)?
        };
        Some(Axis { start, period })
    };
    meter.tick((10 * table.len() * table.arity()) as u64)?;
    Ok((0..table.arity()).map(axis).collect())
}
