//! Linear equations, inequalities and congruences, in any system of digits.
//!
//! Let V(r) be what the digits so far add to a sum, if r more places follow. It obeys the recurrence of the weights, so
//! its first few terms are a state. `docs/proofs.md` shows when they settle a comparison.

use super::machine::{Slot, Step};
use super::table::too_large;
use super::{Logic, Relation, Sum, Track};
use grundy_core::numeration::MAX_ORDER;
use grundy_core::{Error, Int, Numeration, Result};

/// An automaton needs about a state for each unit of a factor or a modulus.
const MAX_FACTOR: i64 = 1 << 17;
/// A constant that exceeds the factors by more than this gets a track, where it costs only as much as it has digits.
const SMALL_CONSTANT: i64 = 32;
/// The longest constant. The work grows with the square of its length.
const MAX_BITS: u64 = 4096;
/// No term grows to this if the recurrence's other roots are small, and below it none can overflow.
const MAX_TERM: i64 = 1 << 40;

/// V(0), V(1), …
pub(super) type Terms = [i64; MAX_ORDER];

pub(super) fn small(factor: &Int) -> Result<i64> {
    let why = || format!("it multiplies or divides by more than {MAX_FACTOR}, which takes too many states");
    let factor = factor.to_i64().filter(|factor| (-MAX_FACTOR..=MAX_FACTOR).contains(factor));
    factor.ok_or_else(|| Error::no_answer(why()))
}

/// The arithmetic of [`Terms`].
pub(super) struct Places {
    numeration: Numeration,
    /// The first weights.
    weights: Vec<i64>,
}

impl Places {
    pub(super) fn new(numeration: Numeration) -> Places {
        let weights = numeration.weights().take(numeration.coefficients().len());
        Places { numeration, weights: weights.filter_map(|weight| weight.to_i64()).collect() }
    }

    /// With one more place after the digits.
    fn shifted(&self, terms: Terms) -> Terms {
        let (coefficients, mut shifted) = (self.numeration.coefficients(), [0; MAX_ORDER]);
        let last = coefficients.len() - 1;
        shifted[..last].copy_from_slice(&terms[1..=last]);
        shifted[last] = coefficients.iter().zip(terms[..=last].iter().rev()).map(|(c, term)| c * term).sum();
        shifted
    }

    /// With `amount` added in the last place.
    fn plus(&self, mut terms: Terms, amount: i64) -> Terms {
        terms.iter_mut().zip(&self.weights).for_each(|(term, weight)| *term += amount * weight);
        terms
    }

    /// A natural number with one more digit, unless that takes it past `most`. The number is the first term.
    pub(super) fn append(&self, terms: Terms, digit: u8, most: i64) -> Option<Terms> {
        Some(self.plus(self.shifted(terms), digit.into())).filter(|terms| terms[0] <= most)
    }

    /// Whether V(r) + `constant` is positive for every r, even after `slack` is taken from each further unit.
    fn stays_positive(&self, terms: Terms, slack: i64, constant: i64) -> bool {
        let least = &self.plus(terms, -slack)[..self.weights.len()];
        let never_falls = self.numeration.coefficients().iter().all(|&c| c >= 0) || least.is_sorted();
        never_falls && least.iter().all(|&term| term >= 0 && term + slack + constant > 0)
    }
}

/// A sum that is being read.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    terms: Terms,
    /// A bit for each track that holds -1 - x, so that its factor counts against the sum.
    negated: u16,
}

/// Reads the tracks of a sum, without its constant.
pub(super) struct Adder {
    places: Places,
    factors: Vec<i64>,
}

impl Adder {
    pub(super) fn new(factors: Vec<i64>, numeration: Numeration) -> Adder {
        Adder { places: Places::new(numeration), factors }
    }

    fn factor(&self, sum: Reading, track: usize) -> i64 {
        if sum.negated >> track & 1 == 1 { -self.factors[track] } else { self.factors[track] }
    }

    pub(super) fn read(&self, sum: Reading, Slot { track, is_sign, .. }: Slot, digit: u8) -> Reading {
        let (places, amount) = (&self.places, self.factor(sum, track) * i64::from(digit));
        match is_sign {
            true if places.numeration.is_binary() => {
                Reading { terms: places.plus(sum.terms, -amount), ..sum }
            }
            true => Reading { negated: sum.negated | u16::from(digit) << track, ..sum },
            false if track == 0 => Reading { terms: places.plus(places.shifted(sum.terms), amount), ..sum },
            false => Reading { terms: places.plus(sum.terms, amount), ..sum },
        }
    }

    /// What the -1 of each negated track adds.
    fn offset(&self, sum: Reading) -> i64 {
        (0..self.factors.len()).filter(|track| sum.negated >> track & 1 == 1).map(|i| -self.factors[i]).sum()
    }

    /// The sum, if the word ends here.
    pub(super) fn value(&self, sum: Reading) -> i64 {
        sum.terms[0] + self.offset(sum)
    }

    /// Whether `sign` times the sum with `constant` is positive, whatever places follow.
    fn is_surely(&self, sign: i64, sum: Reading, constant: i64) -> bool {
        let against = (0..self.factors.len()).map(|track| (-sign * self.factor(sum, track)).max(0)).sum();
        let terms = sum.terms.map(|term| sign * term);
        self.places.stays_positive(terms, against, sign * (constant + self.offset(sum)))
    }
}

impl Reading {
    pub(super) fn modulo(self, modulus: i64) -> Reading {
        Reading { terms: self.terms.map(|term| term.rem_euclid(modulus)), ..self }
    }
}

impl Logic<'_> {
    pub fn equal(self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.linear(&a.clone().sub(b), true)
    }

    /// `a <= b`
    pub fn at_most(self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.linear(&a.clone().sub(b), false)
    }

    /// `a < b`
    pub fn less(self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.at_most(&a.clone().plus(1), b)
    }

    /// `sum == 0`, or else `sum <= 0`.
    fn linear(self, sum: &Sum, is_equation: bool) -> Result<Relation> {
        let common = sum.terms.values().fold(Int::ZERO, |common, a| common.gcd(a));
        if common.is_zero() {
            return self.constant(sum.constant.is_zero() || !is_equation && sum.constant.is_negative());
        }
        if is_equation && !sum.constant.mod_floor(&common).is_zero() {
            return self.constant(false);
        }
        let (mut tracks, constant) =
            (Vec::from_iter(sum.terms.keys().copied()), sum.constant.div_ceil(&common));
        let mut factors =
            sum.terms.values().map(|a| small(&a.div_floor(&common))).collect::<Result<Vec<_>>>()?;
        let reach = SMALL_CONSTANT + factors.iter().map(|factor| factor.abs()).sum::<i64>();
        if let Some(constant) = constant.to_i64().filter(|constant| (-reach..=reach).contains(constant)) {
            return self.compare(tracks, factors, constant, is_equation);
        }
        if constant.bits() > MAX_BITS {
            return Err(too_large());
        }
        let spare = tracks.last().map_or(0, |last| last + 1);
        tracks.push(spare);
        factors.push(1);
        let open = self.compare(tracks, factors, 0, is_equation)?;
        open.and(&self.among(spare, &[constant])?, self.meter)?.project(spare, self.meter)
    }

    fn compare(
        self,
        tracks: Vec<Track>,
        factors: Vec<i64>,
        constant: i64,
        is_equation: bool,
    ) -> Result<Relation> {
        let (adder, has_overflowed) = (Adder::new(factors, self.numeration), std::cell::Cell::new(false));
        let read = |&sum: &Reading, slot: Slot, digit| match adder.read(sum, slot, digit) {
            sum if !slot.is_last => Step::To(sum),
            sum if adder.is_surely(1, sum, constant) => Step::Verdict(false),
            sum if adder.is_surely(-1, sum, constant) => Step::Verdict(!is_equation),
            sum if sum.terms.iter().all(|term| term.abs() < MAX_TERM) => Step::To(sum),
            _ => Step::Verdict(has_overflowed.replace(true)),
        };
        let accepts = |&sum: &Reading| match adder.value(sum) + constant {
            0 => true,
            value => value < 0 && !is_equation,
        };
        let relation = self.by_digits(tracks, Reading::default(), read, accepts)?;
        if has_overflowed.get() { Err(too_large()) } else { Ok(relation) }
    }

    /// `modulus`, which is positive, divides `sum`.
    pub fn divides(self, modulus: &Int, sum: &Sum) -> Result<Relation> {
        let (m, constant) = (small(modulus)?, small(&sum.constant.mod_floor(modulus))?);
        if sum.terms.is_empty() {
            return self.constant(constant == 0);
        }
        let factors = sum.terms.values().map(|a| small(&a.mod_floor(modulus))).collect::<Result<_>>()?;
        let adder = Adder::new(factors, self.numeration);
        let read = |&sum: &Reading, slot, digit| Step::To(adder.read(sum, slot, digit).modulo(m));
        let accepts = |&sum: &Reading| (adder.value(sum) + constant) % m == 0;
        self.by_digits(sum.terms.keys().copied().collect(), Reading::default(), read, accepts)
    }
}
