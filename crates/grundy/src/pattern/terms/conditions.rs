//! The conditions on which a formula may split into cases.

use super::bank::{Bank, mask};
use super::operators::{Lanes, NONE};
use super::rows::Rows;
use crate::pattern::build::{below, equals, within};
use grundy_core::eval::contains_word;
use grundy_core::{Expr, Named, Set, Unary};

/// A term with no more values than this is compared with each of them, and any other with small constants.
const FEW_VALUES: usize = 12;
/// So many of the cheapest terms, which are little more than variables, are only compared with small constants.
const PLAIN_TERMS: usize = 8;
/// So many of them are compared with the constants up to 5, and the rest with those up to 2.
const CHEAP_TERMS: usize = 30;
/// The most that two terms may cost together, if one is compared with the other.
const MAX_COMPARED: u32 = 11;

#[derive(Clone, Copy)]
enum Test<'s> {
    Is(i32),
    Under(i32),
    Equals(usize),
    Below(usize),
    In(&'s Set),
}

/// A test of a term of the bank.
#[derive(Clone, Copy)]
pub(super) struct Condition<'s> {
    term: usize,
    test: Test<'s>,
    pub(super) cost: u32,
}

/// About `limit` conditions, cheapest first. `lanes` has the values of the bank's first terms on a sample.
pub(super) fn conditions<'r>(
    bank: &Bank,
    lanes: &[Lanes],
    rows: &'r Rows,
    limit: usize,
) -> Vec<Condition<'r>> {
    let terms: Vec<usize> = (0..lanes.len()).filter(|&term| !bank.is_constant(term)).collect();
    let mut all = Vec::new();
    for (rank, &term) in terms.iter().enumerate().take(limit / 8) {
        let mut add = |test, extra| all.push(Condition { term, test, cost: bank.cost(term) + extra });
        let mut values: Vec<i32> = lanes[term].iter().copied().filter(|&value| value != NONE).collect();
        values.sort_unstable();
        values.dedup();
        if values.len() > FEW_VALUES || rank < PLAIN_TERMS {
            values = (0..if rank < CHEAP_TERMS { 6 } else { 3 }).collect();
        }
        for (place, &value) in values.iter().enumerate() {
            add(Test::Is(value), if value == 0 && !bank.is_function(term) { 1 } else { 2 });
            if place >= 2 {
                add(Test::Under(value), 2);
            }
        }
        if rank < limit / 80 && bank.is_wide(&lanes[term]) {
            rows.sets.iter().for_each(|(set, cost)| add(Test::In(set), (*cost).into()));
        }
    }
    let mut pairs = 0;
    for total in 2..=MAX_COMPARED {
        for (rank, &a) in terms.iter().enumerate().take_while(|&(_, &a)| bank.cost(a) < total) {
            let cheaper = terms[..rank].iter().take_while(|&&b| bank.cost(a) + bank.cost(b) <= total);
            let matching = cheaper.filter(|&&b| bank.cost(a) + bank.cost(b) == total);
            for &b in matching.take((limit / 5).saturating_sub(pairs)) {
                let tests = [(a, Test::Equals(b)), (a, Test::Below(b)), (b, Test::Below(a))];
                all.extend(tests.map(|(term, test)| Condition { term, test, cost: total + 1 }));
                pairs += 1;
            }
        }
    }
    all.sort_by_key(|condition| condition.cost);
    all
}

impl Condition<'_> {
    /// The lanes where it holds, and those where it fails. In the rest it has no value.
    pub(super) fn lanes(&self, terms: &[Lanes]) -> [u64; 2] {
        let a = &terms[self.term];
        let (holds, other) = match self.test {
            Test::Is(value) => (mask(|lane| a[lane] == value), a),
            Test::Under(value) => (mask(|lane| a[lane] < value), a),
            Test::Equals(b) => (mask(|lane| a[lane] == terms[b][lane]), &terms[b]),
            Test::Below(b) => (mask(|lane| a[lane] < terms[b][lane]), &terms[b]),
            Test::In(set) => (mask(|lane| contains_word(set, a[lane].into()) == Some(true)), a),
        };
        let defined = mask(|lane| (a[lane] != NONE) & (other[lane] != NONE));
        [holds & defined, !holds & defined]
    }

    pub(super) fn expr(&self, bank: &Bank) -> Expr {
        let a = bank.expr(self.term);
        match self.test {
            Test::Is(value) => equals(a, Expr::int(value)),
            Test::Under(value) => below(a, Expr::int(value)),
            Test::Equals(b) => equals(a, bank.expr(b)),
            Test::Below(b) => below(a, bank.expr(b)),
            Test::In(Set::Named(Named::Primes)) => a.unary(Unary::IsPrime),
            Test::In(set) => within(a, set.clone()),
        }
    }
}
