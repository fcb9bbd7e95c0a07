//! Expressions as numbers. Each arm mirrors one of `eval`, errors included.

use super::translator::Translator;
use grundy_automata::{Relation, Sum, Tally};
use grundy_core::analysis::is_condition;
use grundy_core::{Binary, Expr, Int, List, Node, Result, Unary, Var, eval, excuse};

/// The longest shift that is turned into a factor.
const MAX_SHIFT: usize = 4096;
/// A list of constants that lie within this of each other becomes one automaton.
const MAX_SPREAD: u32 = 1 << 16;

/// From this on, a division is cheaper by its few quotients than by an automaton for the remainders.
const LONG_DIVISOR: i64 = 1 << 13;
/// Each quotient is a case, with an automaton about as large as it is.
const MAX_QUOTIENT: i64 = 64;

/// Whether a divisor may be too large for an automaton of its remainders.
pub(super) fn is_long(divisor: &Expr) -> bool {
    divisor.as_const().is_none_or(|divisor| *divisor >= LONG_DIVISOR)
}

/// e, if `number` is 2 to the power of e.
pub(super) fn exponent_of(number: &Int) -> Option<i64> {
    (number.is_positive() && (number & (number - 1)).is_zero()).then(|| number.bits() as i64 - 1)
}

/// 2 to the power of a natural number that is not too large.
pub(super) fn power_of_two(exponent: &Int) -> Option<Int> {
    exponent.to_usize().filter(|&exponent| exponent <= MAX_SHIFT).map(|e| Int::small(2).pow(e as u32))
}

impl Translator<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Result<Sum> {
        self.meter.tick(300)?;
        self.try_number(expr)?.ok_or_else(|| self.outside(&self.names.show(expr)))
    }

    pub(super) fn numbers(&mut self, exprs: &[Expr]) -> Result<Vec<Sum>> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    fn try_number(&mut self, expr: &Expr) -> Result<Option<Sum>> {
        if self.is_logarithmic(expr) {
            let log = self.logarithm(expr)?;
            return self.bounded(&log);
        }
        Ok(Some(match expr.node() {
            Node::Const(value) => Sum::int(value),
            Node::Var(Var::Position(index)) => Sum::atom(*index),
            Node::Var(Var::Param(index)) => Sum::atom(self.param(*index)),
            Node::Var(Var::Local(index)) => return Ok(self.locals.get(*index).cloned()),
            _ if is_condition(expr.node()) => {
                let holds = self.condition(expr)?;
                self.choose(holds, Sum::int(1), Sum::int(0))?
            }
            Node::Unary(Unary::Isqrt, a) if let Some(root) = self.root(a)? => root,
            Node::Unary(op, a) => {
                let a = self.number(a)?;
                return self.unary(*op, &a);
            }
            Node::Binary(op, a, b) => return self.binary(*op, a, b),
            Node::If(condition, then, otherwise) => {
                let pieces = self.branches(condition, [then, otherwise], Self::number)?;
                self.piecewise(&pieces)?
            }
            Node::Least(set) => self.extreme(set, false)?,
            Node::Greatest(set) => self.extreme(set, true)?,
            Node::Index(List::Items(items), index) => return self.item(items, index),
            Node::Recur(arguments) => self.call(arguments)?,
            _ => return Ok(None),
        }))
    }

    /// The two sides of an `if`, each with its condition. One that is never taken is left out.
    pub(super) fn branches<T>(
        &mut self,
        condition: &Expr,
        sides: [&Expr; 2],
        translate: fn(&mut Self, &Expr) -> Result<T>,
    ) -> Result<Vec<(Relation, T)>> {
        let holds = self.condition(condition)?;
        let fails = holds.not(self.meter)?;
        let taken = [holds, fails].into_iter().zip(sides).filter(|(condition, _)| !condition.is_empty());
        taken
            .map(|(when, side)| self.assuming(&when, |this| translate(this, side)).map(|side| (when, side)))
            .collect()
    }

    /// What the value track holds at `g(arguments)`.
    pub(super) fn call(&mut self, arguments: &[Expr]) -> Result<Sum> {
        let (arguments, value) = (self.numbers(arguments)?, self.value());
        let calls = self.calls.clone().ok_or_else(|| self.outside("g(…)"))?;
        let is_defined = self.apply(&calls.project(value, self.meter)?, &arguments, value)?;
        self.demand(&is_defined)?;
        self.define(|this, track| Ok(vec![this.apply(&calls, &arguments, track)?]))
    }

    /// The result of evaluating constants, or a fault.
    fn evaluated(&mut self, result: Result<Int>) -> Result<Sum> {
        excuse(result)?.map_or_else(|| self.fail(), |value| Ok(Sum::int(value)))
    }

    fn unary(&mut self, op: Unary, a: &Sum) -> Result<Option<Sum>> {
        match op {
            Unary::Neg => Ok(Some(a.times(-1))),
            Unary::Invert => Ok(Some(a.times(-1).plus(-1))),
            Unary::Abs => self.choose(self.at_least(a, 0)?, a.clone(), a.times(-1)).map(Some),
            _ => self.by_cases(a, &mut |this, a| this.evaluated(eval::unary(op, a, this.meter))),
        }
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Result<Option<Sum>> {
        // Counts of bits have no automaton, but their remainders and their powers of two have.
        if let Some(modulus) = modulus(op, right).filter(|_| self.counts_bits(left)) {
            let congruent = self.congruent(left, modulus)?;
            return self.remainder(&congruent, &modulus.into()).map(Some);
        }
        if self.is_logarithmic(right) {
            match (op, left.as_const()) {
                (Binary::Shl, Some(factor)) => return Ok(Some(self.power(right)?.times(factor))),
                (Binary::Pow, Some(base)) if *base == 2 => return self.power(right).map(Some),
                _ => {}
            }
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        if let (Some(a), Some(b)) = (a.as_const(), b.as_const()) {
            return self.evaluated(eval::binary(op, a, b, self.meter)).map(Some);
        }
        let is_binary = self.logic.numeration.is_binary();
        let outside = |this: &Self| this.outside(&this.names.show(&left.clone().binary(op, right)));
        Ok(Some(match op {
            Binary::Add => a.add(&b),
            Binary::Sub => a.sub(&b),
            Binary::Min => self.choose(self.at_most(&a, &b)?, a, b)?,
            Binary::Max => self.choose(self.at_most(&a, &b)?, b, a)?,
            Binary::BitAnd if is_binary => self.bitwise(|x, y| x & y, &a, &b)?,
            Binary::BitOr if is_binary => self.bitwise(|x, y| x | y, &a, &b)?,
            Binary::Xor if is_binary => self.bitwise(|x, y| x ^ y, &a, &b)?,
            Binary::Div | Binary::Mod
                if is_long(right)
                    && let Some(number) = self.long_division(op, &a, &b)? =>
            {
                number
            }
            Binary::Mul => {
                let (a, b) = if a.as_const().is_some() { (b, a) } else { (a, b) };
                return match self.by_cases(&b, &mut |_, b| Ok(a.times(b)))? {
                    None => self.by_cases(&a, &mut |_, a| Ok(b.times(a))),
                    product => Ok(product),
                };
            }
            _ => {
                let mut case =
                    |this: &mut Self, b: &Int| this.by_constant(op, &a, b)?.ok_or_else(|| outside(this));
                return self.by_cases(&b, &mut case);
            }
        }))
    }

    fn by_constant(&mut self, op: Binary, a: &Sum, b: &Int) -> Result<Option<Sum>> {
        match op {
            Binary::Div | Binary::Mod if b.is_zero() => self.fail().map(Some),
            Binary::Shl | Binary::Shr if b.is_negative() => self.fail().map(Some),
            Binary::Div if b.is_negative() => self.quotient(&a.times(-1), &-b).map(Some),
            Binary::Mod if b.is_negative() => Ok(Some(self.remainder(&a.times(-1), &-b)?.times(-1))),
            Binary::Div => self.quotient(a, b).map(Some),
            Binary::Mod => self.remainder(a, b).map(Some),
            Binary::Shl => Ok(power_of_two(b).map(|power| a.times(power))),
            Binary::Shr => power_of_two(b).map(|power| self.quotient(a, &power)).transpose(),
            Binary::BitAnd if exponent_of(&(b + 1)).is_some() => self.remainder(a, &(b + 1)).map(Some),
            _ => self.by_cases(a, &mut |this, a| this.evaluated(eval::binary(op, a, b, this.meter))),
        }
    }

    pub(super) fn bitwise(&mut self, op: fn(i64, i64) -> i64, a: &Sum, b: &Sum) -> Result<Sum> {
        let (a, b) = (self.name(a)?, self.name(b)?);
        self.define(|this, result| Ok(vec![this.logic.bitwise(op, [a, b, result])?]))
    }

    /// The quotient or the remainder, if the divisor is positive and goes into `a` only a few times.
    fn long_division(&mut self, op: Binary, a: &Sum, b: &Sum) -> Result<Option<Sum>> {
        if self.few_values(b)?.is_some_and(|values| values.iter().all(|value| value.abs() < LONG_DIVISOR))
            || !self.is_sure(&self.at_least(b, 1)?)?
        {
            return Ok(None);
        }
        // A number of times that bounds `sign * a`.
        let times = |sign: i64| {
            for times in [0, 1, 2, 4, 8, 16, 32, MAX_QUOTIENT] {
                if self.is_sure(&self.at_most(&a.times(sign), &b.times(times).plus(-i64::from(sign > 0)))?)? {
                    return Ok(Some(times));
                }
            }
            Ok::<_, grundy_core::Error>(None)
        };
        let Some(above) = times(1)? else { return Ok(None) };
        let Some(below) = times(-1)? else { return Ok(None) };
        let piece = |quotient: i64| {
            let rest = a.clone().sub(&b.times(quotient));
            let holds = self.at_least(&rest, 0)?.and(&self.less(&rest, b)?, self.meter)?;
            Ok((holds, if op == Binary::Div { Sum::int(quotient) } else { rest }))
        };
        let pieces = (-below..above).map(piece).collect::<Result<Vec<_>>>()?;
        self.piecewise(&pieces).map(Some)
    }

    /// `divisor` is positive.
    pub(super) fn quotient(&mut self, a: &Sum, divisor: &Int) -> Result<Sum> {
        if let Some(a) = a.as_const() {
            return Ok(Sum::int(a.div_floor(divisor)));
        }
        self.define(|this, quotient| {
            let multiple = Sum::atom(quotient).times(divisor);
            let below = this.logic.at_most(&multiple, a)?;
            Ok(vec![below.and(&this.logic.less(a, &multiple.plus(divisor))?, this.meter)?])
        })
    }

    /// `modulus` is positive.
    fn remainder(&mut self, a: &Sum, modulus: &Int) -> Result<Sum> {
        if let Some(a) = a.as_const() {
            return Ok(Sum::int(a.mod_floor(modulus)));
        }
        if exponent_of(modulus).is_some() && self.logic.numeration.is_binary() {
            return self.bitwise(|x, y| x & y, a, &Sum::int(modulus - 1));
        }
        self.define(|this, rest| {
            let rest = Sum::atom(rest);
            let divides = this.logic.divides(modulus, &a.clone().sub(&rest))?;
            Ok(vec![divides, this.at_least(&rest, 0)?, this.less(&rest, &Sum::int(modulus))?])
        })
    }

    /// The ones of a natural number, tallied.
    pub(super) fn ones(&mut self, a: &Sum, tally: Tally) -> Result<Sum> {
        self.demand_at_least(a, 0)?;
        let a = self.name(a)?;
        self.define(|this, count| Ok(vec![this.logic.ones(a, tally, count)?]))
    }

    fn item(&mut self, items: &[Expr], index: &Expr) -> Result<Option<Sum>> {
        let Some((least, values)) = close_constants(items) else {
            let index = self.number(index)?;
            return self.by_cases(&index, &mut |this, index| {
                let Some(item) = index.to_usize().and_then(|index| items.get(index)) else {
                    return this.fail();
                };
                this.number(item)
            });
        };
        let len = values.len() as i64;
        let (index, is_cyclic) = match index.node() {
            Node::Binary(Binary::Mod, a, b) if b.is(len) => (self.congruent(a, len)?, true),
            _ => (self.number(index)?, false),
        };
        if !is_cyclic {
            self.demand_at_least(&index, 0)?;
            self.demand(&self.less(&index, &Sum::int(len))?)?;
        }
        let index = self.name(&index)?;
        let item =
            self.define(|this, item| Ok(vec![this.logic.look_up(&values, is_cyclic, [index, item])?]))?;
        Ok(Some(item.plus(least)))
    }
}

/// m, if `… op right` is the remainder modulo m.
fn modulus(op: Binary, right: &Expr) -> Option<i64> {
    let constant = right.as_const()?.to_i64()?;
    match op {
        Binary::Mod => Some(constant).filter(|&modulus| modulus >= 1),
        Binary::BitAnd => constant.checked_add(1).filter(|&modulus| exponent_of(&modulus.into()).is_some()),
        _ => None,
    }
}

/// The least of some constants, and how far above it each one is.
fn close_constants(items: &[Expr]) -> Option<(&Int, Vec<u32>)> {
    let constants = items.iter().map(Expr::as_const).collect::<Option<Vec<_>>>()?;
    let least = *constants.iter().min()?;
    let above =
        |&constant: &&Int| u32::try_from((constant - least).to_u64()?).ok().filter(|&d| d <= MAX_SPREAD);
    Some((least, constants.iter().map(above).collect::<Option<_>>()?))
}
