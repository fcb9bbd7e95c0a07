//! The relations that everything else is built from.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::table::{Frontier, NEVER, START, State, Table, too_large};
use super::{Relation, Sum, Track, ascending, restrictions};
use grundy_core::{Error, Int, Meter, Result};

/// An automaton needs about a state for each unit of a factor or a modulus.
const MAX_FACTOR: i64 = 1 << 17;

/// The longest constant. Each of its digits takes states that are as long.
const MAX_BITS: u64 = 4096;

/// A count that a finite automaton can keep.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    /// Its remainder.
    Modulo(i64),
    /// The count, or this if it is more.
    UpTo(i64),
}

impl Tally {
    fn add(self, count: i64, more: i64) -> i64 {
        match self {
            Tally::Modulo(modulus) => (count + more) % modulus,
            Tally::UpTo(cap) => (count + more).min(cap),
        }
    }

    fn most(self) -> i64 {
        match self {
            Tally::Modulo(modulus) => modulus - 1,
            Tally::UpTo(cap) => cap,
        }
    }
}

fn digit(letter: usize, place: usize) -> i64 {
    (letter >> place & 1) as i64
}

/// A natural number with one more digit, unless that takes it past `most`.
fn append(number: i64, digit: i64, most: i64) -> Option<i64> {
    Some(2 * number + digit).filter(|&number| number <= most)
}

fn small(factor: &Int) -> Result<i64> {
    let why = || format!("it multiplies or divides by more than {MAX_FACTOR}, which takes too many states");
    let factor = factor.to_i64().filter(|factor| (-MAX_FACTOR..=MAX_FACTOR).contains(factor));
    factor.ok_or_else(|| Error::no_answer(why()))
}

/// The tracks of a sum, and what each letter over them adds to it, once its coefficients are reduced.
fn weights(sum: &Sum, reduce: impl Fn(&Int) -> Int) -> Result<(Vec<Track>, Vec<i64>)> {
    let coefficients = sum.terms.values().map(|a| small(&reduce(a))).collect::<Result<Vec<_>>>()?;
    if coefficients.len() > 16 {
        return Err(too_large());
    }
    let weight = |letter| coefficients.iter().enumerate().map(|(i, a)| a * digit(letter, i)).sum();
    Ok((sum.terms.keys().copied().collect(), (0..1 << coefficients.len()).map(weight).collect()))
}

impl Relation {
    /// The relation that a machine accepts; `None` rejects for good. Bit i of a letter is the digit of
    /// the i-th argument. Reading the signs twice must not change what the machine accepts.
    pub(super) fn machine<S: Hash + Eq + Clone>(
        arguments: &[Track],
        start: impl Fn(usize) -> Option<S>,
        step: impl Fn(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &Meter,
    ) -> Result<Relation> {
        let tracks = ascending(arguments.iter().copied());
        let mut table = Table::new(tracks.len(), meter)?;
        let letters = restrictions(&tracks, arguments);
        let mut states = Frontier::new();
        table.push(false, letters.iter().map(|&signs| start(signs).map_or(NEVER, |to| states.number(to))));
        while let Some(state) = states.next(&mut table, 0)?.cloned() {
            meter.tick(50 + 45 * letters.len() as u64)?;
            let row =
                letters.iter().map(|&letter| step(&state, letter).map_or(NEVER, |to| states.number(to)));
            table.push(accepts(&state), row);
        }
        Relation::minimal(tracks, table, meter)
    }

    /// The relation that `table` accepts, without the states that cannot be reached.
    pub(super) fn of_table(arguments: &[Track], table: &Table, meter: &Meter) -> Result<Relation> {
        let step = |&state: &State, letter: usize| Some(table.row(state)[letter]);
        Relation::machine(arguments, |signs| step(&START, signs), step, |&state| table.accepts(state), meter)
    }

    pub fn equal(a: &Sum, b: &Sum, meter: &Meter) -> Result<Relation> {
        Relation::linear(&a.clone().sub(b), true, meter)
    }

    /// `a <= b`
    pub fn at_most(a: &Sum, b: &Sum, meter: &Meter) -> Result<Relation> {
        Relation::linear(&a.clone().sub(b), false, meter)
    }

    /// `a < b`
    pub fn less(a: &Sum, b: &Sum, meter: &Meter) -> Result<Relation> {
        Relation::at_most(&a.clone().plus(1), b, meter)
    }

    /// `sum == 0`, or else `sum <= 0`. The state is the value of the terms on the digits so far.
    fn linear(sum: &Sum, is_equation: bool, meter: &Meter) -> Result<Relation> {
        let common = sum.terms.values().fold(Int::ZERO, |common, a| common.gcd(a));
        let compare = |value: &Int, bound: &Int| if is_equation { value == bound } else { value <= bound };
        if common.is_zero() {
            return Relation::constant(compare(&sum.constant, &Int::ZERO), meter);
        }
        if is_equation && !sum.constant.mod_floor(&common).is_zero() {
            return Relation::constant(false, meter);
        }
        let bound = (-&sum.constant).div_floor(&common);
        let (tracks, weights) = weights(sum, |a| a.div_floor(&common))?;
        let reach = weights.iter().max().unwrap_or(&0) - weights.iter().min().unwrap_or(&0);
        // With j digits to come, those digits matter only to a state within `reach` of `bound >> j`. So the
        // states between two such windows are alike, and a constant costs only as much as it has digits.
        if bound.bits() > MAX_BITS {
            return Err(too_large());
        }
        meter.tick(bound.bits() * (200 + bound.bits() / 8))?;
        let halves = std::iter::successors(Some(bound.clone()), |c| Some(c.div_floor(&Int::small(2))));
        let mut windows: Vec<_> =
            halves.take(bound.bits() as usize + 1).map(|c| (&c - reach, c + reach)).collect();
        windows.sort_unstable();
        let settle = |value: Int| match windows.get(windows.partition_point(|window| window.1 < value)) {
            Some(window) if window.0 <= value => Some(value),
            _ if is_equation => None,
            Some(window) => Some(&window.0 - 1),
            None => windows.last().map(|window| &window.1 + 1),
        };
        let long = if bound.bits() < 62 { 30 } else { 200 + bound.bits() / 8 };
        let step = |value: &Int, letter: usize| {
            // The machine's own next tick reports an overrun.
            let _ = meter.tick(long);
            settle(value + value + weights[letter])
        };
        let start = |signs: usize| settle(Int::small(-weights[signs]));
        Relation::machine(&tracks, start, step, |value| compare(value, &bound), meter)
    }

    /// `modulus`, which is positive, divides `sum`.
    pub fn divides(modulus: &Int, sum: &Sum, meter: &Meter) -> Result<Relation> {
        let m = small(modulus)?;
        let (tracks, weights) = weights(sum, |a| a.mod_floor(modulus))?;
        let wanted = small(&(-&sum.constant).mod_floor(modulus))?;
        let start = |signs: usize| Some((-weights[signs]).rem_euclid(m));
        let step = |residue: &i64, letter: usize| Some((2 * residue + weights[letter]) % m);
        Relation::machine(&tracks, start, step, |&residue| residue == wanted, meter)
    }

    /// Each digit of z is `op` of those of x and y.
    pub fn bitwise(op: fn(i64, i64) -> i64, [x, y, z]: [Track; 3], meter: &Meter) -> Result<Relation> {
        let check = |letter| (op(digit(letter, 0), digit(letter, 1)) == digit(letter, 2)).then_some(());
        Relation::machine(&[x, y, z], check, |(), letter| check(letter), |()| true, meter)
    }

    /// x is natural, and `count` tallies its ones.
    pub fn ones(x: Track, tally: Tally, count: Track, meter: &Meter) -> Result<Relation> {
        small(&tally.most().into())?;
        let start = |signs| (signs == 0).then_some((0, 0));
        let step = |&(ones, count): &_, letter| {
            Some((tally.add(ones, digit(letter, 0)), append(count, digit(letter, 1), tally.most())?))
        };
        Relation::machine(&[x, count], start, step, |(ones, count)| ones == count, meter)
    }

    /// x is positive, and `power` is the greatest power of two up to it.
    pub fn highest_bit(x: Track, power: Track, meter: &Meter) -> Result<Relation> {
        let step = |&begun: &bool, letter| match (begun, letter) {
            (false, 0b00) => Some(false),
            (false, 0b11) | (true, 0b00 | 0b01) => Some(true),
            _ => None,
        };
        Relation::machine(&[x, power], |signs| (signs == 0).then_some(false), step, |&begun| begun, meter)
    }

    /// x is one of `members`.
    pub fn among(x: Track, members: &[Int], meter: &Meter) -> Result<Relation> {
        let (mut prefixes, mut lease, mut bytes) = (FxHashSet::default(), meter.lease(0)?, 0);
        for member in members {
            let mut prefix = member.clone();
            while prefixes.insert(prefix.clone()) {
                meter.tick(100 + prefix.bits())?;
                bytes += 100 + prefix.bits() / 4;
                prefix = prefix.div_floor(&Int::small(2));
            }
            lease.resize(bytes)?;
        }
        let members: FxHashSet<&Int> = members.iter().collect();
        let viable = |value: Int| prefixes.contains(&value).then_some(value);
        let start = |sign| viable(Int::small(-digit(sign, 0)));
        let step = |value: &Int, letter| viable(value + value + digit(letter, 0));
        Relation::machine(&[x], start, step, |value| members.contains(value), meter)
    }

    /// `y == values[x]`, or if `is_cyclic`, `y == values[x % values.len()]`. There must be some values.
    pub fn look_up(values: &[u32], is_cyclic: bool, [x, y]: [Track; 2], meter: &Meter) -> Result<Relation> {
        let (len, most) = (values.len() as i64, values.iter().max().map_or(0, |&most| most.into()));
        let place =
            |x: i64| if is_cyclic { Some(x.rem_euclid(len)) } else { (0..len).contains(&x).then_some(x) };
        let start = |signs| Some((place(-digit(signs, 0)).filter(|_| digit(signs, 1) == 0)?, 0));
        let step = |&(x, y): &(i64, i64), letter| {
            place(2 * x + digit(letter, 0)).zip(append(y, digit(letter, 1), most))
        };
        Relation::machine(&[x, y], start, step, |&(x, y)| i64::from(values[x as usize]) == y, meter)
    }
}
