//! The conditions on which a formula may split into cases.

use super::bank::{Bank, Lanes, NONE, mask};
use crate::pattern::build::{below, equals, within};
use crate::pattern::word::{is_member, is_power};
use grundy_core::eval::primes::is_prime_word;
use grundy_core::lang::{Expr, Named, Set, Unary};

#[derive(Clone, Copy)]
enum Test {
    Is(i32),
    Under(i32),
    Equals(usize),
    Below(usize),
    Prime,
    In(Named),
    PowerOf(i32),
}

/// A test of a term of the bank.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    term: usize,
    test: Test,
    pub(super) cost: u32,
}

/// About `limit` conditions, cheapest first. `lanes` has the values of the bank's first terms on a sample.
pub(super) fn conditions(bank: &Bank, lanes: &[Lanes], limit: usize) -> Vec<Condition> {
    let terms: Vec<usize> = (0..lanes.len()).filter(|&term| !bank.is_constant(term)).collect();
    let mut all = Vec::new();
    for (rank, &term) in terms.iter().enumerate().take(limit / 8) {
        let mut add = |test, extra| all.push(Condition { term, test, cost: bank.cost(term) + extra });
        let mut values: Vec<i32> = lanes[term].iter().copied().filter(|&value| value != NONE).collect();
        values.sort_unstable();
        values.dedup();
        if values.len() > 12 || rank < 8 {
            values = (0..if rank < 30 { 6 } else { 3 }).collect();
        }
        for (place, &value) in values.iter().enumerate() {
            add(Test::Is(value), if value == 0 && !bank.is_function(term) { 1 } else { 2 });
            if place >= 2 {
                add(Test::Under(value), 2);
            }
        }
        if rank < limit / 80 && bank.is_wide(&lanes[term]) {
            add(Test::Prime, 2);
            add(Test::PowerOf(2), 2);
            [Named::Fibonacci, Named::Squares, Named::Triangulars]
                .into_iter()
                .for_each(|set| add(Test::In(set), 3));
            add(Test::PowerOf(3), 4);
        }
    }
    let mut pairs = 0;
    for total in 2..12 {
        for (rank, &a) in terms.iter().enumerate().take_while(|&(_, &a)| bank.cost(a) < total) {
            let cheaper = terms[..rank].iter().take_while(|&&b| bank.cost(a) + bank.cost(b) <= total);
            for &b in cheaper
                .filter(|&&b| bank.cost(a) + bank.cost(b) == total)
                .take((limit / 5).saturating_sub(pairs))
            {
                let tests = [(a, Test::Equals(b)), (a, Test::Below(b)), (b, Test::Below(a))];
                all.extend(tests.map(|(term, test)| Condition { term, test, cost: total + 1 }));
                pairs += 1;
            }
        }
    }
    all.sort_by_key(|condition| condition.cost);
    all
}

impl Condition {
    /// The lanes where it holds, and those where it fails. In the rest it has no value.
    pub(super) fn lanes(&self, terms: &[Lanes]) -> [u64; 2] {
        let a = &terms[self.term];
        let slow = |test: &dyn Fn(i64) -> Option<bool>| mask(|lane| test(a[lane].into()) == Some(true));
        let (holds, other) = match self.test {
            Test::Is(value) => (mask(|lane| a[lane] == value), a),
            Test::Under(value) => (mask(|lane| a[lane] < value), a),
            Test::Equals(b) => (mask(|lane| a[lane] == terms[b][lane]), &terms[b]),
            Test::Below(b) => (mask(|lane| a[lane] < terms[b][lane]), &terms[b]),
            Test::Prime => (slow(&|x| Some(is_prime_word(x.try_into().ok()?))), a),
            Test::In(set) => (slow(&|x| is_member(x, set)), a),
            Test::PowerOf(base) => (slow(&|x| is_power(x, base.into())), a),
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
            Test::Prime => a.unary(Unary::IsPrime),
            Test::In(set) => within(a, Set::Named(set)),
            Test::PowerOf(base) => within(a, Set::Powers(Expr::int(base))),
        }
    }
}
