//! `ctz`, `ilog(x, 2)` and `popcount`. No automaton relates a number to a count of its bits, but one does
//! relate it to that count's remainders, and to the powers of two `2 ** ctz(x)` and `2 ** ilog(x, 2)`.

use super::numbers::{exponent_of, power_of_two};
use super::translator::Translator;
use grundy_automata::{Relation, Sum, Tally};
use grundy_core::{Binary, Expr, Int, Node, Result, Unary};

/// The number `e + offset`, where `power` is 2 to the power of e, and e is natural.
pub(super) struct Logarithm {
    power: Sum,
    offset: Int,
}

impl Translator<'_> {
    /// Whether `expr` is a place of a bit, give or take a constant.
    pub(super) fn is_logarithmic(&self, expr: &Expr) -> bool {
        match expr.node() {
            Node::Unary(Unary::Ctz, _) => true,
            Node::Binary(Binary::Ilog, _, base) => base.is(2),
            Node::Binary(Binary::Add | Binary::Sub, a, b) if b.as_const().is_some() => self.is_logarithmic(a),
            Node::Binary(Binary::Add, a, b) if a.as_const().is_some() => self.is_logarithmic(b),
            Node::Binary(Binary::Min | Binary::Max, a, b) | Node::If(_, a, b) => {
                self.is_logarithmic(a) || self.is_logarithmic(b)
            }
            Node::Recur(_) => self.in_exponents,
            _ => false,
        }
    }

    pub(super) fn counts_bits(&self, expr: &Expr) -> bool {
        expr.any(&|node| match node {
            Node::Unary(Unary::Ctz | Unary::Popcount, _) | Node::Binary(Binary::Ilog, ..) => true,
            Node::Recur(_) => self.in_exponents,
            _ => false,
        })
    }

    pub(super) fn logarithm(&mut self, expr: &Expr) -> Result<Logarithm> {
        self.meter.tick(300 + 10 * expr.size() as u64)?;
        let of = |power| Logarithm { power, offset: Int::ZERO };
        let shifted = |log: Logarithm, by: &Int| Logarithm { offset: log.offset + by, ..log };
        let constant = |value: &Int| match power_of_two(value) {
            Some(power) => of(Sum::int(power)),
            None => shifted(of(Sum::int(1)), value),
        };
        let pieces = match expr.node() {
            _ if !self.is_logarithmic(expr) => {
                let number = self.number(expr)?;
                let cases = self.cases(&number, &mut |_, value| Ok(constant(value)))?;
                cases.ok_or_else(|| self.outside(&format!("2 ** ({})", self.names.show(expr))))?
            }
            Node::Unary(_, a) => {
                let a = self.number(a)?;
                self.demand_at_least(&a, 0)?;
                let lowest = self.bitwise(|x, y| x & y, &a, &a.times(-1))?;
                return self.choose(self.at_least(&a, 1)?, lowest, Sum::int(1)).map(of);
            }
            Node::Binary(Binary::Ilog, a, _) => {
                let a = self.number(a)?;
                self.demand_at_least(&a, 1)?;
                let a = self.name(&a)?;
                let power = self.define(|this, power| Ok(vec![this.logic.highest_bit(a, power)?]));
                return power.map(of);
            }
            Node::Binary(op, a, b) => match (op, a.as_const(), b.as_const()) {
                (Binary::Add, _, Some(by)) => return Ok(shifted(self.logarithm(a)?, by)),
                (Binary::Sub, _, Some(by)) => return Ok(shifted(self.logarithm(a)?, &-by)),
                (Binary::Add, Some(by), _) => return Ok(shifted(self.logarithm(b)?, by)),
                _ => {
                    let (a, b) = (self.logarithm(a)?, self.logarithm(b)?);
                    let [x, y] = self.comparable([&a, &b])?;
                    let is_first =
                        if *op == Binary::Min { self.at_most(&x, &y) } else { self.at_most(&y, &x) }?;
                    vec![(is_first.not(self.meter)?, b), (is_first, a)]
                }
            },
            Node::If(condition, then, otherwise) => {
                self.branches(condition, [then, otherwise], Self::logarithm)?
            }
            Node::Recur(arguments) => return self.call(arguments).map(of),
            _ => return Err(self.outside(&self.names.show(expr))),
        };
        let offset = pieces.iter().map(|(_, log)| log.offset.clone()).min().unwrap_or_default();
        let lowered =
            |(condition, log): (Relation, Logarithm)| Ok((condition, self.power_above(&log, &offset)?));
        let power = match &pieces.into_iter().map(lowered).collect::<Result<Vec<_>>>()?[..] {
            [(_, only)] => only.clone(),
            pieces => self.piecewise(pieces)?,
        };
        Ok(Logarithm { power, offset })
    }

    /// 2 to the power of `log - floor`, where `floor` is at most the offset.
    fn power_above(&self, log: &Logarithm, floor: &Int) -> Result<Sum> {
        let exponent = &log.offset - floor;
        let factor = power_of_two(&exponent).ok_or_else(|| self.outside(&format!("2 ** {exponent}")))?;
        Ok(log.power.times(factor))
    }

    /// Two numbers that compare as these do.
    pub(super) fn comparable(&self, [a, b]: [&Logarithm; 2]) -> Result<[Sum; 2]> {
        let floor = (&a.offset).min(&b.offset);
        Ok([self.power_above(a, floor)?, self.power_above(b, floor)?])
    }

    /// `2 ** expr`, which is an error where `expr` is negative.
    pub(super) fn power(&mut self, expr: &Expr) -> Result<Sum> {
        let log = self.logarithm(expr)?;
        if !log.offset.is_negative() {
            return self.power_above(&log, &Int::ZERO);
        }
        let divisor = power_of_two(&-&log.offset).ok_or_else(|| self.outside(&self.names.show(expr)))?;
        self.demand(&self.at_most(&Sum::int(&divisor), &log.power)?)?;
        self.quotient(&log.power, &divisor)
    }

    /// The logarithm as an ordinary number, if it has few values.
    pub(super) fn bounded(&mut self, log: &Logarithm) -> Result<Option<Sum>> {
        // Anything but a power of two comes from a fault, after which any number will do.
        self.by_cases(&log.power, &mut |_, power| Ok(Sum::int(&log.offset + exponent_of(power).unwrap_or(0))))
    }

    /// A number with the same remainder as `expr` modulo `modulus`, which is positive.
    pub(super) fn congruent(&mut self, expr: &Expr, modulus: i64) -> Result<Sum> {
        self.meter.tick(300 + 10 * expr.size() as u64)?;
        if self.is_logarithmic(expr) {
            let log = self.logarithm(expr)?;
            // One less than 2 to the power of e has e ones.
            return Ok(self.ones(&log.power.plus(-1), Tally::Modulo(modulus))?.plus(log.offset));
        }
        match expr.node() {
            _ if !self.counts_bits(expr) => self.number(expr),
            Node::Unary(Unary::Popcount, a) => {
                let a = self.number(a)?;
                self.ones(&a, Tally::Modulo(modulus))
            }
            Node::Unary(Unary::Neg, a) => Ok(self.congruent(a, modulus)?.times(-1)),
            Node::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                let (a, b) = (self.congruent(a, modulus)?, self.congruent(b, modulus)?);
                Ok(if *op == Binary::Add { a.add(&b) } else { a.sub(&b) })
            }
            Node::Binary(Binary::Xor, a, b) if exponent_of(&modulus.into()).is_some() => {
                let (a, b) = (self.congruent(a, modulus)?, self.congruent(b, modulus)?);
                self.bitwise(|x, y| x ^ y, &a, &b)
            }
            Node::Binary(Binary::Mul, by, x) | Node::Binary(Binary::Mul, x, by)
                if let Some(by) = by.as_const() =>
            {
                Ok(self.congruent(x, modulus)?.times(by))
            }
            _ => self.number(expr),
        }
    }
}
