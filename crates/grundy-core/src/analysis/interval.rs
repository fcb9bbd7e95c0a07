//! Interval arithmetic, with strides, so that remainders can be settled too.

use crate::eval;
use crate::{Binary, Expr, Int, List, Meter, Node, Set, Unary, Var};

/// The integers from `low` to `high` that differ from `anchor` by a multiple of `stride`.
/// A missing end is infinite, and an end that is present is a member. The stride of a point is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: Option<Int>,
    pub high: Option<Int>,
    pub stride: Int,
    anchor: Int,
}

/// What the variables and the calls of `g` can be.
pub trait Context {
    fn var(&self, var: Var) -> Interval;

    fn call(&self, _arguments: &[Interval]) -> Interval {
        Interval::all()
    }

    /// Told of each remainder by a constant that the stride leaves unsettled.
    fn unsettled(&self, _modulus: &Int) {}
}

impl<F: Fn(Var) -> Interval> Context for F {
    fn var(&self, var: Var) -> Interval {
        self(var)
    }
}

fn both(a: &Option<Int>, b: &Option<Int>, combine: impl FnOnce(&Int, &Int) -> Int) -> Option<Int> {
    Some(combine(a.as_ref()?, b.as_ref()?))
}

impl Interval {
    /// `None` if nothing fits.
    pub(crate) fn strided(low: Option<Int>, high: Option<Int>, anchor: Int, stride: Int) -> Option<Interval> {
        if stride.is_zero() {
            let fits = low.is_none_or(|low| low <= anchor) && high.is_none_or(|high| anchor <= high);
            return fits.then(|| Interval::point(anchor));
        }
        let low = low.map(|low| (&anchor - &low).mod_floor(&stride) + low);
        let high = high.map(|high| &high - (&high - &anchor).mod_floor(&stride));
        match (&low, &high) {
            (Some(low), Some(high)) if low >= high => (low == high).then(|| Interval::point(low.clone())),
            _ => Some(Interval { low, high, anchor: anchor.mod_floor(&stride), stride }),
        }
    }

    /// Where nothing fits, every evaluation fails, and any answer is sound.
    fn hull(low: Option<Int>, high: Option<Int>, anchor: Int, stride: Int) -> Interval {
        Interval::strided(low, high, anchor, stride).unwrap_or_else(Interval::all)
    }

    pub fn new(low: Option<Int>, high: Option<Int>) -> Interval {
        Interval::hull(low, high, Int::ZERO, Int::ONE)
    }

    pub fn all() -> Interval {
        Interval { low: None, high: None, stride: Int::ONE, anchor: Int::ZERO }
    }

    pub fn point(value: Int) -> Interval {
        Interval { low: Some(value.clone()), high: Some(value.clone()), stride: Int::ZERO, anchor: value }
    }

    fn truth(known: Option<bool>) -> Interval {
        let end = |unknown| Some(i64::from(known.unwrap_or(unknown)).into());
        Interval::new(end(false), end(true))
    }

    /// The members that are not negative.
    pub fn natural(&self) -> Option<Interval> {
        let Interval { low, high, stride, anchor } = self.clone();
        Interval::strided(low.max(Some(Int::ZERO)), high, anchor, stride)
    }

    pub fn as_point(&self) -> Option<&Int> {
        self.stride.is_zero().then_some(&self.anchor)
    }

    pub fn contains(&self, value: &Int) -> bool {
        self.meets(&Interval::point(value.clone()))
    }

    fn meets(&self, other: &Interval) -> bool {
        let (gap, stride) = (&self.anchor - &other.anchor, self.stride.gcd(&other.stride));
        let aligned = if stride.is_zero() { gap.is_zero() } else { gap.mod_floor(&stride).is_zero() };
        aligned && !self.is_below(other, 1) && !other.is_below(self, 1)
    }

    /// Whether every member is at least `margin` less than every member of `other`.
    fn is_below(&self, other: &Interval, margin: i64) -> bool {
        both(&other.low, &self.high, |low, high| low - high).is_some_and(|gap| gap >= margin)
    }

    pub fn at_least(&self, bound: i64) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= bound)
    }

    /// Whether it is true as a condition, if that is settled.
    pub fn holds(&self) -> Option<bool> {
        if self.contains(&Int::ZERO) { self.as_point().map(|_| false) } else { Some(true) }
    }

    pub fn union(&self, other: &Interval) -> Interval {
        let stride = self.stride.gcd(&other.stride).gcd(&(&self.anchor - &other.anchor));
        let low = both(&self.low, &other.low, |a, b| a.min(b).clone());
        let high = both(&self.high, &other.high, |a, b| a.max(b).clone());
        Interval::hull(low, high, self.anchor.clone(), stride)
    }

    pub fn add(&self, other: &Interval) -> Interval {
        let (low, high) =
            (both(&self.low, &other.low, |a, b| a + b), both(&self.high, &other.high, |a, b| a + b));
        Interval::hull(low, high, &self.anchor + &other.anchor, self.stride.gcd(&other.stride))
    }

    pub fn scale(&self, factor: &Int) -> Interval {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end * factor));
        let (low, high) = if factor.is_negative() { (high, low) } else { (low, high) };
        Interval::hull(low, high, &self.anchor * factor, &self.stride * factor.abs())
    }

    fn neg(&self) -> Interval {
        self.scale(&Int::small(-1))
    }

    /// The same as [`Interval::of`], for an interval for each number of the position and each local.
    pub fn over(expr: &Expr, position: &[Interval], locals: &[Interval], meter: &Meter) -> Interval {
        let of_var = |var| match var {
            Var::Position(index) => position[index].clone(),
            Var::Local(index) => locals[index].clone(),
            Var::Param(_) => Interval::all(),
        };
        Interval::of(expr, &of_var, meter)
    }

    /// The values of `expr`, wherever it has one.
    pub fn of(expr: &Expr, context: &dyn Context, meter: &Meter) -> Interval {
        let of = |expr| Interval::of(expr, context, meter);
        match expr.node() {
            Node::Const(value) => Interval::point(value.clone()),
            Node::Var(var) => context.var(*var),
            Node::Unary(op, a) => of(a).unary(*op, context, meter),
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (decisive, left) = (Some(*op == Binary::Or), of(a).holds());
                let right = if left == decisive { decisive } else { of(b).holds() };
                Interval::truth(if right == decisive { right } else { left.and(right) })
            }
            Node::Binary(op, a, b) => of(a).binary(*op, &of(b), context, meter),
            Node::If(condition, then, otherwise) => match of(condition).holds() {
                Some(holds) => of(if holds { then } else { otherwise }),
                None => of(then).union(&of(otherwise)),
            },
            Node::In(x, set) if let Set::Sorted(members) = &**set => {
                let x = of(x);
                let first = members.partition_point(|member| x.low.as_ref().is_some_and(|low| member < low));
                let next = members.get(first).filter(|&next| x.high.as_ref().is_none_or(|high| next <= high));
                Interval::truth(if next.is_some() { x.as_point().map(|_| true) } else { Some(false) })
            }
            Node::In(..) => Interval::truth(None),
            Node::Index(List::Items(items), index) => {
                let index = of(index);
                let last = index.high.as_ref().map_or(usize::MAX, |high| high.to_f64() as usize);
                let first = index.low.as_ref().map_or(0, |low| low.to_f64() as usize);
                let reached = items.iter().enumerate().take(last.saturating_add(1)).skip(first);
                let values =
                    reached.filter(|(i, _)| index.contains(&Int::from(*i))).map(|(_, item)| of(item));
                values.reduce(|a, b| a.union(&b)).unwrap_or_else(Interval::all)
            }
            Node::Recur(arguments) => context.call(&arguments.iter().map(of).collect::<Vec<_>>()),
            _ => Interval::all(),
        }
    }

    fn unary(&self, op: Unary, context: &dyn Context, meter: &Meter) -> Interval {
        let at = |end: &Option<Int>| eval::unary(op, end.as_ref()?, meter).ok();
        if let Some(value) = at(&self.as_point().cloned()) {
            return Interval::point(value);
        }
        let up_to = |high| Interval::new(Some(Int::ZERO), high);
        let bits = self.high.as_ref().map(|high| Int::from(high.bits()));
        match op {
            Unary::Neg => self.neg(),
            Unary::Invert => self.neg().add(&Interval::point(Int::small(-1))),
            Unary::Not => Interval::truth(self.holds().map(|holds| !holds)),
            Unary::IsPrime => Interval::truth(None),
            Unary::Abs if self.at_least(0) => self.clone(),
            Unary::Abs if self.neg().at_least(0) => self.neg(),
            Unary::Abs => up_to(both(&self.low, &self.high, |low, high| low.abs().max(high.abs()))),
            Unary::Isqrt | Unary::PrimePi => Interval::new(at(&self.low).or(Some(Int::ZERO)), at(&self.high)),
            Unary::Ctz
                if !self.anchor.is_zero()
                    && self.anchor.big().trailing_zeros() < self.stride.big().trailing_zeros() =>
            {
                Interval::point(self.anchor.big().trailing_zeros().unwrap_or(0).into())
            }
            Unary::Ctz => {
                context.unsettled(&Int::small(2));
                up_to(bits)
            }
            Unary::Popcount | Unary::BigOmega => up_to(bits),
            Unary::DigitSum | Unary::LeastPrime => up_to(self.high.clone()),
        }
    }

    pub fn binary(&self, op: Binary, other: &Interval, context: &dyn Context, meter: &Meter) -> Interval {
        let at = |a: &Option<Int>, b: &Option<Int>| eval::binary(op, a.as_ref()?, b.as_ref()?, meter).ok();
        if let Some(value) = at(&self.as_point().cloned(), &other.as_point().cloned()) {
            return Interval::point(value);
        }
        let natural = self.at_least(0) && other.at_least(0);
        let less = |a: &Interval, b: &Interval, margin| match a.is_below(b, margin) {
            true => Interval::truth(Some(true)),
            false => Interval::truth(b.is_below(a, 1 - margin).then_some(false)),
        };
        let extreme = |low: &Interval, high: &Interval| if op == Binary::Min { low } else { high }.clone();
        let power_of_two =
            || eval::binary(Binary::Shl, &Int::ONE, other.as_point()?, meter).ok().map(Interval::point);
        match op {
            Binary::Eq | Binary::Ne => Interval::truth((!self.meets(other)).then_some(op == Binary::Ne)),
            Binary::Lt => less(self, other, 1),
            Binary::Le => less(self, other, 0),
            Binary::Gt => less(other, self, 1),
            Binary::Ge => less(other, self, 0),
            Binary::Add => self.add(other),
            Binary::Sub => self.add(&other.neg()),
            Binary::Mul => self.times(other),
            Binary::Div | Binary::Mod if other.at_least(1) => self.divided(op, other, context),
            Binary::Shl if let Some(factor) = power_of_two() => self.times(&factor),
            Binary::Shr if let Some(divisor) = power_of_two() => self.divided(Binary::Div, &divisor, context),
            Binary::BitAnd
                if let Some(mask) =
                    other.as_point().filter(|&mask| natural && (mask & (mask + 1)).is_zero()) =>
            {
                self.divided(Binary::Mod, &Interval::point(mask + 1), context)
            }
            Binary::Min | Binary::Max if self.is_below(other, 0) => extreme(self, other),
            Binary::Min | Binary::Max if other.is_below(self, 0) => extreme(other, self),
            Binary::Min => {
                Interval::new(at(&self.low, &other.low), self.high.iter().chain(&other.high).min().cloned())
            }
            Binary::Max => {
                Interval::new(self.low.iter().chain(&other.low).max().cloned(), at(&self.high, &other.high))
            }
            Binary::BitAnd | Binary::BitOr | Binary::Xor if natural => self.bitwise(op, other, meter),
            Binary::Shl | Binary::Pow if natural && self.at_least(1) => {
                Interval::new(at(&self.low, &other.low).or(Some(Int::ONE)), at(&self.high, &other.high))
            }
            Binary::Pow if natural && other.at_least(1) => {
                Interval::new(Some(Int::ZERO), at(&self.high, &other.high))
            }
            Binary::Shr | Binary::Iroot | Binary::Ilog if natural => {
                Interval::new(at(&self.low, &other.high).or(Some(Int::ZERO)), at(&self.high, &other.low))
            }
            Binary::Gcd | Binary::Lcm => Interval::new(Some(Int::ZERO), None),
            _ => Interval::all(),
        }
    }

    fn times(&self, other: &Interval) -> Interval {
        match (self.as_point(), other.as_point()) {
            (Some(factor), _) => other.scale(factor),
            (_, Some(factor)) => self.scale(factor),
            _ if self.at_least(0) && other.at_least(0) => {
                // Long products would grow without limit, and say nothing more.
                let product = |a, b| both(a, b, |a, b| a * b).filter(|product| product.bits() < 1 << 16);
                Interval::new(product(&self.low, &other.low), product(&self.high, &other.high))
            }
            _ => match (&self.low, &self.high, &other.low, &other.high) {
                (Some(a), Some(b), Some(_), Some(_)) if a.bits().max(b.bits()) < 1 << 16 => {
                    let ends = other.scale(a).union(&other.scale(b));
                    Interval::new(ends.low, ends.high)
                }
                _ => Interval::all(),
            },
        }
    }

    /// The quotient or the remainder by a positive divisor.
    fn divided(&self, op: Binary, divisor: &Interval, context: &dyn Context) -> Interval {
        let Some(by) = divisor.as_point() else {
            return match op {
                Binary::Mod if self.at_least(0) && self.is_below(divisor, 1) => self.clone(),
                Binary::Mod => Interval::new(Some(Int::ZERO), divisor.high.as_ref().map(|high| high - 1)),
                _ if self.at_least(0) => {
                    let low = both(&self.low, &divisor.high, Int::div_floor).or(Some(Int::ZERO));
                    Interval::new(low, both(&self.high, &divisor.low, Int::div_floor))
                }
                _ => Interval::all(),
            };
        };
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end.div_floor(by)));
        let (common, block) = (self.stride.gcd(by), low.clone().filter(|_| low == high));
        if common != *by && block.is_none() && op == Binary::Mod {
            context.unsettled(by);
        }
        match (op, block) {
            (Binary::Div, _) if common == *by => {
                Interval::hull(low, high, self.anchor.div_floor(by), self.stride.div_floor(by))
            }
            (Binary::Div, _) => Interval::new(low, high),
            (_, Some(quotient)) => self.add(&Interval::point(-(quotient * by))),
            _ => Interval::hull(Some(Int::ZERO), Some(by - 1), self.anchor.clone(), common),
        }
    }

    /// Above the bits in which either operand varies, the result is known.
    fn bitwise(&self, op: Binary, other: &Interval, meter: &Meter) -> Interval {
        let varying = |x: &Interval| both(&x.low, &x.high, |low, high| low ^ high).map(|bits| bits.bits());
        let Some(bits) = varying(self).zip(varying(other)).map(|(a, b)| a.max(b)) else {
            let high = self.high.iter().chain(&other.high).min().filter(|_| op == Binary::BitAnd);
            return Interval::new(Some(Int::ZERO), high.cloned());
        };
        let block = Int::small(2).pow(bits as u32);
        let lows = self.low.as_ref().zip(other.low.as_ref());
        let Some(sample) = lows.and_then(|(a, b)| eval::binary(op, a, b, meter).ok()) else {
            return Interval::all();
        };
        let low = &sample - sample.mod_floor(&block);
        // So are the bits below both strides.
        let stride = self.stride.gcd(&other.stride).gcd(&block);
        Interval::hull(Some(low.clone()), Some(low + block - 1), sample, stride)
    }
}
