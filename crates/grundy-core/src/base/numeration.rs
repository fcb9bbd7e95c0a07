//! Systems of digits: a base, or the terms of a recurrence, such as Fibonacci's.
//!
//! A number is written greedily, with the greatest weight first. The words that arise are those that a small automaton
//! reads to the end: each *context* has a limit, a digit below it leads back to the first context, and the limit itself
//! leads on to the next. The weight of place r is the number of such words of length r.

use std::fmt;

use crate::{Int, Meter, Result};

/// The most terms of a recurrence.
pub const MAX_ORDER: usize = 4;
/// The most digits. Automata for more have not been seen to finish.
pub const MAX_RADIX: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeration {
    order: usize,
    /// u(r) = coefficients[0] * u(r - 1) + coefficients[1] * u(r - 2) + …
    coefficients: [i64; MAX_ORDER],
    limits: [u8; MAX_ORDER],
    /// The context that follows the last.
    back: usize,
}

impl Numeration {
    pub const BINARY: Numeration =
        Numeration { order: 1, coefficients: [2, 0, 0, 0], limits: [1, 0, 0, 0], back: 0 };
    pub const FIBONACCI: Numeration =
        Numeration { order: 2, coefficients: [1, 1, 0, 0], limits: [1, 0, 0, 0], back: 0 };

    /// The system of a recurrence. A base is one of a single term. The coefficients must be natural, or else `[c, -1]`.
    pub fn new(coefficients: &[i64]) -> Option<Numeration> {
        let order = Some(coefficients.len()).filter(|order| (1..=MAX_ORDER).contains(order))?;
        let (limits, back) = match *coefficients {
            [first, -1] if first >= 3 => (vec![first - 1, first - 2], 1),
            _ => ([&coefficients[..order - 1], &[coefficients[order - 1].checked_sub(1)?]].concat(), 0),
        };
        let mut system = Numeration { order, coefficients: [0; _], limits: [0; _], back };
        system.coefficients[..order].copy_from_slice(coefficients);
        for (own, limit) in system.limits.iter_mut().zip(limits) {
            *own = u8::try_from(limit).ok().filter(|&limit| usize::from(limit) < MAX_RADIX)?;
        }
        // Parry's condition: the greatest word from any context is no greater than that from the first.
        let greatest = |context| {
            let contexts = std::iter::successors(Some(context), |&at| system.after(at, system.limits[at]));
            contexts.take(2 * order).map(|at| system.limits[at]).collect::<Vec<_>>()
        };
        (system.limits[0] >= 1 && (1..order).all(|context| greatest(context) <= greatest(0)))
            .then_some(system)
    }

    pub fn is_binary(&self) -> bool {
        *self == Numeration::BINARY
    }

    pub fn coefficients(&self) -> &[i64] {
        &self.coefficients[..self.order]
    }

    /// How many digits there are.
    pub fn radix(&self) -> usize {
        usize::from(self.limits[0]) + 1
    }

    /// The context after a digit, unless no number has that digit there. A word starts in context 0.
    #[inline]
    pub fn after(&self, context: usize, digit: u8) -> Option<usize> {
        let next = if context + 1 < self.order { context + 1 } else { self.back };
        (digit <= self.limits[context]).then_some(if digit < self.limits[context] { 0 } else { next })
    }

    /// The weights of the places, from 1 up.
    pub fn weights(&self) -> impl Iterator<Item = Int> + use<> {
        self.counts().map(|[words, ..]| words)
    }

    /// For each length from 0, how many words there are from each context.
    pub fn counts(&self) -> impl Iterator<Item = [Int; MAX_ORDER]> + use<> {
        let system = *self;
        let longer = move |words: &[Int; MAX_ORDER]| {
            Some(std::array::from_fn(|context| match system.after(context, system.limits[context]) {
                Some(next) if context < system.order => {
                    &words[0] * i64::from(system.limits[context]) + &words[next]
                }
                _ => Int::ZERO,
            }))
        };
        std::iter::successors(Some([Int::ONE; MAX_ORDER]), longer)
    }

    /// The digits of natural numbers, the highest first, with as many places for each as the greatest needs.
    pub fn digits(&self, numbers: &[Int], meter: &Meter) -> Result<Vec<Vec<u8>>> {
        let greatest = &numbers.iter().max().cloned().unwrap_or_default();
        let (mut weights, mut lease, mut bytes) = (Vec::new(), meter.lease(0)?, 0);
        for weight in self.weights().take_while(|weight| weight <= greatest) {
            meter.tick((100 + weight.bits() / 4) * (1 + numbers.len() as u64))?;
            bytes += weight.heap_bytes();
            lease.resize(bytes)?;
            weights.push(weight);
        }
        let spell = |number: &Int| {
            let mut rest = number.clone();
            let digit = |weight: &Int| {
                let digit = rest.div_floor(weight);
                rest = &rest - &digit * weight;
                digit.to_u64().unwrap_or_default() as u8
            };
            weights.iter().rev().map(digit).collect()
        };
        Ok(numbers.iter().map(spell).collect())
    }

    /// The number with these digits, the highest first.
    pub fn value(&self, digits: impl DoubleEndedIterator<Item = u8>) -> Int {
        digits
            .rev()
            .zip(self.weights())
            .fold(Int::ZERO, |sum, (digit, weight)| sum + weight * i64::from(digit))
    }
}

/// What follows "in": "base 3".
impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weights = Vec::from_iter(self.weights().take(5).map(|weight| weight.to_string())).join(", ");
        let term = |(back, &coefficient): (usize, &i64)| match coefficient {
            0 => None,
            1 | -1 => Some(format!("{}u(i - {})", if coefficient < 0 { "-" } else { "" }, back + 1)),
            _ => Some(format!("{coefficient} u(i - {})", back + 1)),
        };
        let terms = Vec::from_iter(self.coefficients().iter().enumerate().filter_map(term));
        match self.coefficients() {
            [2] => write!(f, "binary"),
            [base] => write!(f, "base {base}"),
            [1, 1] => write!(f, "Fibonacci digits (of the weights {weights}, ...)"),
            _ => {
                let recurrence = terms.join(" + ").replace("+ -", "- ");
                write!(f, "digits of the weights {weights}, ..., where u(i) = {recurrence}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::meter;

    /// Every system whose coefficients are small.
    fn small_systems() -> impl Iterator<Item = Numeration> {
        let lists = |order: u32| {
            (0..7i64.pow(order))
                .map(move |code| Vec::from_iter((0..order).map(|i| code / 7i64.pow(i) % 7 - 2)))
        };
        (1..=MAX_ORDER as u32).flat_map(lists).filter_map(|list| Numeration::new(&list))
    }

    #[test]
    fn the_weights_follow_the_recurrence_and_the_greedy_words_are_the_valid_ones() {
        let (meter, mut count) = (meter(), 0);
        for system in small_systems() {
            let weights = Vec::from_iter(system.weights().take(12));
            for run in weights.windows(system.order + 1) {
                let terms = system.coefficients().iter().zip(run.iter().rev().skip(1));
                assert_eq!(terms.fold(Int::ZERO, |sum, (&c, u)| sum + u * c), run[system.order]);
            }
            let mut words = vec![(Vec::new(), 0)];
            while words.len() < 100 {
                let longer = |(word, context): &(Vec<u8>, usize)| {
                    let each = |digit| Some(([&word[..], &[digit]].concat(), system.after(*context, digit)?));
                    Vec::from_iter((0..9).filter_map(each))
                };
                words = words.iter().flat_map(longer).collect();
            }
            let numbers = Vec::from_iter((0..words.len()).map(Int::from));
            let words = Vec::from_iter(words.into_iter().map(|(word, _)| word));
            assert_eq!(system.digits(&numbers, &meter).unwrap(), words, "{system}");
            assert!(words.iter().map(|word| system.value(word.iter().copied())).eq(numbers));
            count += 1;
        }
        assert!(count > 100);
    }

    #[test]
    fn the_named_systems_are_those_of_their_recurrences() {
        assert_eq!(Numeration::new(&[2]), Some(Numeration::BINARY));
        assert_eq!(Numeration::new(&[1, 1]), Some(Numeration::FIBONACCI));
        for refused in [&[][..], &[1], &[0, 1], &[1, 3], &[2, -1], &[3, 0], &[33], &[i64::MIN]] {
            assert_eq!(Numeration::new(refused), None);
        }
        let name = Numeration::new(&[4, -1]).unwrap().to_string();
        assert_eq!(name, "digits of the weights 1, 4, 15, 56, 209, ..., where u(i) = 4 u(i - 1) - u(i - 2)");
    }
}
