//! Periods and arithmetic periods, and the shortest way to write one.

use super::build::{along_class, by_class, length, linear, look_up};
use super::table::Point;
use super::{Aim, Table, early, polish, terms};
use grundy_core::law::{Form, repeats};
use grundy_core::{Binary, Expr, List, MILLISECOND, Meter, Node, Period, Result, Set, attempt};

/// Longer periods are only listed.
const MAX_SHORTENED: usize = 400;
/// The work of searching for a short form. It only pleases the eye, so it must not be noticed.
const SHORTENING: u64 = 60 * MILLISECOND;

/// The period that explains most of a line of values, if it is seen often enough to believe.
pub(super) fn find(table: &Table, meter: &Meter) -> Result<Option<Period>> {
    let len = table.len();
    meter.tick(12 * len as u64)?;
    let _lease = meter.lease(4 * len as u64)?;
    let at = |n: usize| table.value(n).unwrap_or(0);
    let Some(steps) = len.checked_sub(1) else { return Ok(None) };
    let shifts = repeats(steps, |n| at(n + 1) - at(n)).take(len / 3);
    let Some((period, start)) = shifts.min_by_key(|&(period, start)| start + period) else { return Ok(None) };
    let Ok(saltus) = u32::try_from(at(start + period) - at(start)) else { return Ok(None) };
    // It must be seen three times, and for longer than the preperiod lasts.
    if 2 * start + 3 * period + 8 > len {
        return Ok(None);
    }
    // Heaps below the first legal one may have any value, so they get the one that fits.
    let mut values: Vec<u32> = (0..start + 2 * period).map(|n| at(n) as u32).collect();
    for n in (0..start).rev().filter(|&n| table.value(n).is_none()) {
        values[n] = values[n + period].saturating_sub(saltus);
    }
    Ok(Some(Period::least(|n| values[n], start, period, saltus)))
}

/// The period of a line of outcomes, as a formula.
pub(super) fn of_outcomes(tables: &[Table], aim: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    let line = Table::only(tables).filter(|line| line.arity() == 1 && aim == Aim::Outcomes);
    let Some(period) = line.map_or(Ok(None), |line| find(line, meter))? else { return Ok(Vec::new()) };
    Ok(Vec::from_iter(shorten(&period, meter)?.or_else(|| Some(period.formula()?.expr))))
}

/// A closed form of a period, if there is one that is shorter than the list.
pub(crate) fn shorten(period: &Period, meter: &Meter) -> Result<Option<Expr>> {
    if period.is_shortened() || period.period > MAX_SHORTENED || period.preperiod > 10 * MAX_SHORTENED {
        return Ok(None);
    }
    let line = (0..period.preperiod + 2 * period.period).map(|n| period.at(&n.into()).to_u64());
    let table = Table::line(line.map(|value| u32::try_from(value?).ok()));
    let mut best = period.listed().expr;
    for late in forms(period, meter)? {
        let misfits: Vec<Point> =
            table.misfits(&late, usize::MAX, meter)?.into_iter().map(|cell| cell.0).collect();
        if misfits.iter().all(|point| point[0] < period.preperiod as i64) {
            let whole = polish(&early::with_exceptions(&late, &table, &misfits));
            best = if weight(&whole) < weight(&best) { whole } else { best };
        }
    }
    Ok((best != period.listed().expr).then_some(best))
}

/// Expressions f with f(n + period) = f(n) + saltus, that may give the repeating values.
fn forms(period: &Period, meter: &Meter) -> Result<Vec<Expr>> {
    let (n, p, saltus) = (Expr::position(0), period.period as i64, i64::from(period.saltus));
    let turns = period.preperiod.div_ceil(period.period) as i64;
    let at = |residue: i64| period.at(&(turns * p + residue).into()).to_i64().unwrap_or(0) - turns * saltus;
    let cycle: Vec<i64> = (0..p).map(at).collect();
    let by_residue = |case: &dyn Fn(i64, i64) -> Expr| {
        by_class(&Vec::from_iter((0..).zip(&cycle).map(|(r, &value)| ((p, r), case(r, value)))))
    };
    let mut within = vec![look_up(&cycle, &n % p), by_residue(&|_, value| Expr::int(value))];
    let search = |meter: &Meter| terms::of_index(&cycle, &n % p, meter);
    within.extend(attempt(meter.within(SHORTENING, search))?.flatten());
    let mut forms: Vec<Expr> = within.into_iter().map(|part| linear(saltus, &n / p, 0) + part).collect();
    if saltus > 0 {
        let common = num_integer::gcd(saltus, p);
        let (slope, divisor) = (saltus / common, p / common);
        let least = cycle.iter().zip(0..).map(|(value, residue)| value * divisor - slope * residue).max();
        forms.extend(least.map(|shift| linear(slope, n.clone(), shift) / divisor));
        forms.push(by_residue(&|residue, value| along_class(n.clone(), p, residue, saltus, value)));
    }
    if saltus == p && period.period.is_power_of_two() {
        forms.extend((0..p).contains(&cycle[0]).then(|| n.binary(Binary::Xor, cycle[0])));
    }
    Ok(forms)
}

/// How hard a formula is to read: a short list hides what the values do, and so do long sets, cases inside a
/// sum, and tricks with remainders.
fn weight(expr: &Expr) -> usize {
    let mut extra = 0;
    expr.walk(&mut |part| {
        extra += match part.node() {
            Node::Index(List::Items(items), _) => items.len().min(8) + 4,
            Node::In(_, set) if let Set::Sorted(members) = &**set => 2 * members.len().saturating_sub(2),
            Node::If(_, _, rest) if rest.any(&|node| matches!(node, Node::In(..))) => 3,
            Node::Binary(Binary::Add, _, b) if matches!(b.node(), Node::If(..)) => 8,
            Node::Binary(Binary::Mul, ..) if part.any(&is_remainder) => 8,
            Node::Binary(Binary::Add | Binary::Sub, a, b) if a.any(&is_remainder) && b.size() == 1 => 5,
            Node::Binary(Binary::Sub, _, b) if b.any(&is_remainder) => 5,
            _ => 0,
        };
    });
    length(expr) + extra
}

fn is_remainder(node: &Node) -> bool {
    matches!(node, Node::Binary(Binary::Mod, ..))
}
