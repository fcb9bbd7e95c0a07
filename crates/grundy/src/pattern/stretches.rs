//! Lines that are a few periodic stretches, whose lengths grow in step with a parameter.
//!
//! `take 2, 5, k` is like `take 2, 5` up to k, then like it in another phase, and so on. For values of k
//! in one class the stretches are the same, and only their ends move.

use num_integer::Integer;

use super::build::{along_class, below, call, chain, linear, look_up};
use super::{Table, periods};
use grundy_core::{Binary, Expr, Int, Meter, Result, Var};

/// A longer period is taken to be made of stretches itself.
const MAX_PERIOD: usize = 48;
/// Each is a case of the formula.
const MAX_STRETCHES: usize = 40;
/// A shorter run is listed.
const MIN_RUN: usize = 2 * MAX_PERIOD + 4;

/// From its first heap on, `word` again and again, with `saltus` added each time.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Stretch {
    word: Vec<i64>,
    repeats: bool,
    saltus: i64,
}

/// The stretches of a line up to the end of its first long period, with the numbers that may grow: the
/// start and the first value of each, then the preperiod, the period and the saltus.
struct Outline {
    stretches: Vec<Stretch>,
    numbers: Vec<i64>,
}

fn outline(table: &Table, meter: &Meter) -> Result<Option<Outline>> {
    let Some(period) = periods::find(table, meter)? else { return Ok(None) };
    let at = |n: usize| period.at(&n.into()).to_i64().unwrap_or(0);
    // A short period is a last stretch like the others.
    let end = period.preperiod + if period.period > MAX_PERIOD { period.period } else { 2 * MIN_RUN };
    let (mut stretches, mut numbers, mut start) = (Vec::<Stretch>::new(), Vec::new(), 0);
    meter.tick(200 * end as u64)?;
    while start < end {
        let run = |p: usize| {
            let saltus = at(start + p) - at(start);
            let length = (start..end).take_while(|&n| n < start + p || at(n) == at(n - p) + saltus).count();
            (length >= MIN_RUN && saltus >= 0).then_some((p, saltus, length))
        };
        let (p, saltus, length) = (1..=MAX_PERIOD).find_map(run).unwrap_or((1, 0, 1));
        match stretches.last_mut() {
            Some(last) if !last.repeats && length == 1 => {
                last.word.push(at(start) - numbers[numbers.len() - 1])
            }
            _ => {
                let word = (start..start + p).map(|n| at(n) - at(start)).collect();
                stretches.push(Stretch { word, repeats: length > 1, saltus });
                numbers.extend([start as i64, at(start)]);
            }
        }
        if stretches.len() > MAX_STRETCHES || stretches[stretches.len() - 1].word.len() > 2 * MIN_RUN {
            return Ok(None);
        }
        start += length;
    }
    let long_period = if period.period > MAX_PERIOD { period.period as i64 } else { 0 };
    numbers.extend([period.preperiod as i64, long_period, period.saltus.into()]);
    Ok(Some(Outline { stretches, numbers }))
}

/// The least common multiple of the stretches' periods: the parameter's class modulo this is likely to matter.
pub(crate) fn modulus(table: &Table, meter: &Meter) -> Result<Option<i64>> {
    let Some(outline) = outline(table, meter)? else { return Ok(None) };
    let periods =
        outline.stretches.iter().filter(|stretch| stretch.repeats).map(|stretch| stretch.word.len());
    Ok(Some(periods.fold(1, |all: i64, next| all.lcm(&(next as i64)).min(1 << 20))))
}

/// A formula for tables whose one parameter rises in equal steps.
pub(crate) fn find(tables: &[Table], meter: &Meter) -> Result<Option<Expr>> {
    let mut outlines = Vec::new();
    for table in tables {
        outlines.extend(outline(table, meter)?);
    }
    Ok((outlines.len() == tables.len() && tables.len() > 2).then(|| generalise(tables, &outlines)).flatten())
}

fn generalise(tables: &[Table], outlines: &[Outline]) -> Option<Expr> {
    let (first, param) = (&outlines[0], Expr::from(tables[0].parameters().next()?));
    outlines.iter().all(|other| other.stretches == first.stretches).then_some(())?;
    let least = tables[0].evaluate(&param, &[])?;
    let stride = tables[1].evaluate(&param, &[])? - least;
    let number = |place: usize| {
        let rise = Some(outlines[1].numbers[place] - first.numbers[place]).filter(|&rise| rise >= 0)?;
        let start = first.numbers[place];
        let is_linear =
            outlines.iter().zip(0..).all(|(other, turn)| other.numbers[place] == start + turn * rise);
        is_linear
            .then(|| along_class(param.clone(), stride, least % stride, rise, start - least / stride * rise))
    };
    let numbers: Vec<Expr> = (0..first.numbers.len()).map(number).collect::<Option<_>>()?;
    let n = Expr::position(0);
    let body = |(Stretch { word, repeats, saltus }, numbers): (&Stretch, &[Expr])| {
        let (past, period) = (&n - &numbers[0], word.len() as i64);
        let index = if *repeats { &past % period } else { past.clone() };
        let base = numbers[1].as_const().and_then(Int::to_i64);
        let word: Vec<i64> = word.iter().map(|value| value + base.unwrap_or(0)).collect();
        let value = linear(*saltus, past / period, 0) + look_up(&word, index);
        if base.is_some() { value } else { value + &numbers[1] }
    };
    let mut bodies: Vec<Expr> = first.stretches.iter().zip(numbers.chunks(2)).map(body).collect();
    let last = bodies.pop()?;
    let cases = numbers[2..].iter().step_by(2).map(|start| below(&n, start)).zip(bodies);
    let ([.., preperiod, period, saltus], once) = (&numbers[..], chain(cases, last)) else { return None };
    if period.is(0) {
        return Some(once);
    }
    let (past, rise) = (&n - preperiod, (&n - preperiod) / period * saltus);
    if preperiod.is(0) {
        return Some(once.replace(Var::Position(0), &(&n % period)) + rise);
    }
    Some(past.clone().binary(Binary::Ge, period).select(call([past % period + preperiod]) + rise, once))
}
