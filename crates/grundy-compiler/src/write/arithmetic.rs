//! Operators as steps. Wherever the definition might fail or outgrow a word, the result is doubted.

use super::{Builder, Value, WORD, clamp};
use crate::function::{Function, word};
use crate::op::{ANY, Bounds, EXACT_IN_FLOAT, LIMIT, Op};
use crate::program::{MAX_KEY, Manner, Step};
use grundy_core::analysis::Interval;
use grundy_core::eval::unary_word;
use grundy_core::{Binary, Expr, MILLISECOND, Unary};

/// Below this, a quotient by a constant is the high part of one product of words.
const SMALL: i64 = 1 << 31;

/// So few results of a function take no longer to list than the rest of a program does to write.
const MAX_LISTED: i64 = 128;

/// A loop that can have so many turns has its common divisors sieved: that costs about as much as two of them.
const WORTH_A_SIEVE: i64 = 8;

impl Builder<'_> {
    pub(super) fn unary(&mut self, op: Unary, a: Value) -> Value {
        match op {
            Unary::Not => self.with(Op::Eq, a, 0),
            Unary::Neg => self.with(Op::Mul, a, -1),
            Unary::Invert => {
                let minus_one = self.int(-1);
                self.checked(Op::Sub, minus_one, a)
            }
            Unary::Abs => {
                let negated = self.with(Op::Mul, a, -1);
                let size = self.op(Op::Max, a, negated);
                self.within(size, (0, LIMIT))
            }
            Unary::Popcount | Unary::Ctz => {
                let a = self.expect(a, (0, LIMIT));
                let count = self.with(if op == Unary::Ctz { Op::Ctz } else { Op::Popcount }, a, 0);
                if op == Unary::Ctz { self.with(Op::And, count, 63) } else { count }
            }
            Unary::Isqrt if a.high < EXACT_IN_FLOAT => {
                let a = self.expect(a, (0, LIMIT));
                self.with(Op::Isqrt, a, 0)
            }
            _ if let Some(listed) = self.listed(op, a) => listed,
            _ => {
                let bounds = self.estimate(&Expr::position(0).unary(op), &[a]);
                self.call(Function::Unary(op), &[a], bounds)
            }
        }
    }

    /// A function of a number that can be only a few, from a list of its results.
    fn listed(&mut self, op: Unary, a: Value) -> Option<Value> {
        (a.high.checked_sub(a.low)? < MAX_LISTED).then_some(())?;
        let results = (a.low..=a.high)
            .map(|x| unary_word(op, x).and_then(|y| word(&y.into())))
            .collect::<Option<Vec<_>>>()?;
        let (start, bounds) = self.add_data(&results);
        let low = self.int(a.low);
        let place = self.bounded(Op::Sub, a, low, (0, a.high - a.low));
        let place = self.with(Op::Add, place, start);
        Some(self.item(place, bounds))
    }

    pub(super) fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let plain = match (op, b.as_const()) {
            (Binary::Add, _) => Op::Add,
            (Binary::Sub, _) => Op::Sub,
            (Binary::Mul, _) => Op::Mul,
            (Binary::Min, _) => Op::Min,
            (Binary::Max, _) => Op::Max,
            (Binary::BitAnd, _) => Op::And,
            (Binary::BitOr, _) => Op::Or,
            (Binary::Xor, _) => Op::Xor,
            (Binary::Eq, _) => return self.equality(Op::Eq, a, b),
            (Binary::Ne, _) => return self.equality(Op::Ne, a, b),
            (Binary::Lt, _) => Op::Lt,
            (Binary::Gt, _) => return self.op(Op::Lt, b, a),
            (Binary::Le | Binary::Ge, _) => {
                let opposite = if op == Binary::Le { self.op(Op::Lt, b, a) } else { self.op(Op::Lt, a, b) };
                return self.with(Op::Eq, opposite, 0);
            }
            (Binary::Div | Binary::Mod, _) => {
                let zero = self.int(0);
                self.doubt_if(Op::Eq, b, zero);
                let b = if b.low == 0 { self.within(b, (1, LIMIT)) } else { b };
                return if op == Binary::Div { self.divide(a, b) } else { self.remainder(a, b) };
            }
            (Binary::Shr, _) => {
                let places = self.expect(b, (0, LIMIT));
                let places = self.with(Op::Min, places, 63);
                return self.op(Op::Shr, a, places);
            }
            (Binary::Shl, _) => {
                let (one, places) = (self.int(1), self.expect(b, (0, 61)));
                let factor = self.op(Op::Shl, one, places);
                return self.checked(Op::Mul, a, factor);
            }
            (Binary::Pow, Some(exponent @ 0..=8)) => {
                return (0..exponent).fold(self.int(1), |power, _| self.checked(Op::Mul, power, a));
            }
            (Binary::Pow, _) if a.as_const() == Some(2) => {
                let one = self.int(1);
                return self.binary(Binary::Shl, one, b);
            }
            (Binary::Ilog, Some(2)) => {
                let (a, last) = (self.expect(a, (1, LIMIT)), self.int(63));
                let zeros = self.with(Op::Clz, a, 0);
                return self.bounded(Op::Sub, last, zeros, (0, a.high.max(1).ilog2().into()));
            }
            (Binary::Gcd, _) if let Some(gcd) = self.sieved_gcd(a, b).or_else(|| self.sieved_gcd(b, a)) => {
                return gcd;
            }
            _ => return self.called(op, a, b),
        };
        self.checked(plain, a, b)
    }

    fn called(&mut self, op: Binary, a: Value, b: Value) -> Value {
        // Each of these fails on a smaller number, so that the estimate need not allow for it.
        let least = match op {
            Binary::Ilog | Binary::Iroot => (0, 1),
            Binary::Pow => (-LIMIT, 0),
            _ => (-LIMIT, -LIMIT),
        };
        let domain = [self.within(a, (least.0, LIMIT)), self.within(b, (least.1, LIMIT))];
        let (low, high) = self.estimate(&Expr::position(0).binary(op, Expr::position(1)), &domain);
        let most = match op {
            Binary::Ilog => 63,
            Binary::Gcd => a.size().max(b.size()),
            Binary::Lcm => a.size().saturating_mul(b.size()),
            _ => LIMIT,
        };
        self.call(Function::Binary(op), &[a, b], (low, high.min(most)))
    }

    /// `op`, which is doubted beyond [`LIMIT`].
    pub(super) fn checked(&mut self, op: Op, a: Value, b: Value) -> Value {
        let (low, high) = op.bounds(a.bounds(), b.bounds());
        let (op, bounds) = match (i64::try_from(low), i64::try_from(high)) {
            (Ok(low), Ok(high)) => (op, (low, high)),
            _ => (Op::CheckedMul, WORD),
        };
        let result = self.bounded(op, a, b, bounds);
        let result = self.expect(result, ANY);
        self.within(result, (clamp(low), clamp(high)))
    }

    /// By a number that is not 0.
    pub(super) fn divide(&mut self, a: Value, b: Value) -> Value {
        let (low, high) = Op::Div.bounds(a.bounds(), b.bounds());
        let quotient = match b.as_const().filter(|&by| by > 0) {
            Some(by) if by & (by - 1) == 0 => self.with(Op::Shr, a, by.ilog2().into()),
            Some(by) if a.low < 0 && a.size().max(by) < LIMIT / 4 => {
                let raised = self.with(Op::Add, a, -(low as i64) * by);
                let quotient = self.divide(raised, b);
                self.with(Op::Add, quotient, low as i64)
            }
            Some(by) if a.low >= 0 && a.high.max(by) < SMALL => {
                let places = SMALL.ilog2() + by.ilog2() + 1;
                let (inverse, places) = (self.int((1 << places) / by + 1), self.int(places.into()));
                let product = self.raw(Op::Mul, a, inverse);
                self.raw(Op::Shr, product, places)
            }
            Some(_) if a.low >= 0 => self.op(Op::Quotient, a, b),
            _ if a.low >= 0 && b.low > 0 && a.high.max(b.high) < EXACT_IN_FLOAT => {
                self.op(Op::Quotient, a, b)
            }
            _ => self.op(Op::Div, a, b),
        };
        self.within(quotient, (clamp(low), clamp(high)))
    }

    /// By a number that is not 0.
    pub(super) fn remainder(&mut self, a: Value, b: Value) -> Value {
        if let Some(by) = b.as_const().filter(|&by| by > 0 && by & (by - 1) == 0) {
            return self.with(Op::And, a, by - 1);
        }
        let quotient = self.divide(a, b);
        let whole = self.raw(Op::Mul, quotient, b);
        let most = if a.low >= 0 { a.high.min(b.high - 1) } else { b.high - 1 };
        let remainder = self.bounded(Op::Sub, a, whole, ((b.low + 1).min(0), most.max(0)));
        let by = b
            .as_const()
            .filter(|&by| a.low >= 0 && by > 0 && a.high < SMALL && quotient.as_const().is_none());
        Value { remainder_of: by.map(|by| (a.register, a.level, by)), ..remainder }
    }

    /// `a == b` or `a != b`. A remainder is compared by one product: the inverse of the modulus, rounded up to a
    /// fraction of a word, takes its small multiples to numbers no larger, and all others beyond [`SMALL`].
    pub(super) fn equality(&mut self, op: Op, a: Value, b: Value) -> Value {
        let remainder =
            a.remainder_of.zip(b.as_const()).filter(|&((.., by), wanted)| (0..by).contains(&wanted));
        let Some(((whole, level, by), wanted)) = remainder else { return self.op(op, a, b) };
        let rest = self.with(Op::Sub, Value::new(whole, (0, SMALL - 1), level), wanted);
        let inverse = self.int((u64::MAX / by as u64 + 1) as i64);
        let (fraction, most) = (self.raw(Op::Mul, rest, inverse), SMALL - 1);
        let bound = self.int(if op == Op::Eq { most + 1 } else { most });
        let (less, more) = if op == Op::Eq { (fraction, bound) } else { (bound, fraction) };
        self.bounded(Op::Below, less, more, (0, 1))
    }

    /// The divisor that a number which the innermost loop keeps has in common with one that it counts up or down.
    fn sieved_gcd(&mut self, fixed: Value, moving: Value) -> Option<Value> {
        let level = self.loops.len();
        let (turn, count) = self
            .loops
            .last()
            .filter(|turns| turns.manner != Manner::Lazy)
            .map(|turns| (turns.turn, turns.count))?;
        let is_worth = (WORTH_A_SIEVE..MAX_KEY).contains(&count.high) && fixed.size() < SMALL;
        let (first, slope) = self.line(moving, level).filter(|_| is_worth && fixed.level < level)?;
        let sign = self.int(slope.as_const().filter(|slope| slope.abs() == 1 && level >= self.keeps_from)?);
        let arguments = [fixed, self.raw(Op::Mul, first, sign), count].map(|argument| argument.register);
        let (listed, call) = (Value { level: level - 1, ..self.fresh(WORD) }, self.program.calls.len());
        let (function, arguments) = (Function::Gcds, arguments.into());
        self.program.calls.push(crate::program::Call { function, arguments, bounds: ANY, key: None });
        self.block_at(level - 1).steps.push(Step::Call { to: listed.register, call });
        self.doubt_failure(listed, ANY);
        Some(self.member(call, turn, (0, fixed.size().max(moving.size()))))
    }

    pub(super) fn member(&mut self, call: usize, index: Value, bounds: Bounds) -> Value {
        let member = self.fresh(WORD);
        self.push(Step::Member { to: member.register, call, index: index.register });
        self.within(member, bounds)
    }

    /// The bounds of an expression whose position is `arguments`, cut to what a register holds.
    pub(super) fn estimate(&self, expr: &Expr, arguments: &[Value]) -> Bounds {
        if !expr.is_numeric() {
            return ANY;
        }
        let ranges =
            Vec::from_iter(arguments.iter().map(|a| Interval::new(Some(a.low.into()), Some(a.high.into()))));
        let Interval { low, high, .. } =
            Interval::over(expr, &ranges, &[], &self.meter.aside(MILLISECOND / 10));
        (low.as_ref().and_then(word).unwrap_or(-LIMIT), high.as_ref().and_then(word).unwrap_or(LIMIT))
    }
}
