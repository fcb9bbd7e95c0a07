//! A normal form for expressions: a sum of multiples of atoms. Equal forms have equal values wherever both have one.

use super::Combination;
use crate::eval::fold;
use crate::{Binary, Expr, Int, Node, Unary, Var};

/// An atom is a variable, or an operation that is not linear over operands in normal form.
pub type Linear = Combination<Expr>;

/// The value of `expr`, if it is a positive constant.
pub(super) fn positive(expr: &Expr) -> Option<&Int> {
    expr.as_const().filter(|value| value.is_positive())
}

/// `expr` in normal form.
pub fn normal(expr: &Expr) -> Expr {
    Linear::of(expr).expr()
}

impl Linear {
    pub fn of(expr: &Expr) -> Linear {
        let (op, a, b) = match expr.node() {
            Node::Binary(op, a, b) => (op, Linear::of(a), Linear::of(b)),
            Node::Const(value) => return Linear::int(value),
            Node::Unary(Unary::Neg, a) => return Linear::of(a).times(-1),
            Node::Unary(Unary::Invert, a) => return Linear::of(a).times(-1).plus(-1),
            _ => return Linear::other(&expr.map_children(&mut normal)),
        };
        let power_of_two =
            || b.as_const()?.to_u64().filter(|&e| e <= 256).map(|e| Int::small(2).pow(e as u32));
        match (op, a.as_const(), b.as_const()) {
            (Binary::Add, ..) => a.add(&b),
            (Binary::Sub, ..) => a.sub(&b),
            // Products of long constants would grow past the limit that evaluation keeps to.
            (Binary::Mul, Some(factor), _) if factor.bits() + b.bits() <= 4096 => b.times(factor),
            (Binary::Mul, _, Some(factor)) if factor.bits() + a.bits() <= 4096 => a.times(factor),
            (Binary::Shl, ..) if let Some(factor) = power_of_two() => a.times(factor),
            (Binary::Shl, Some(one), _) if *one == 1 => {
                Linear::other(&Expr::int(2).binary(Binary::Pow, b.expr()))
            }
            (Binary::Shr, ..) if let Some(divisor) = power_of_two() => a.over(&divisor),
            (Binary::Div, _, Some(divisor)) if divisor.is_positive() => a.over(divisor),
            (Binary::Pow, _, Some(two)) if *two == 2 && a.terms.keys().all(|atom| atom.size() < 32) => {
                Linear::other(&(a.expr() * a.expr()))
            }
            (Binary::Mul | Binary::BitAnd | Binary::BitOr | Binary::Xor | Binary::Min | Binary::Max, ..)
                if a.order() > b.order() =>
            {
                Linear::other(&b.expr().binary(*op, a.expr()))
            }
            _ => Linear::other(&a.expr().binary(*op, b.expr())),
        }
    }

    fn other(expr: &Expr) -> Linear {
        let mut is_constant = true;
        expr.for_each_child(&mut |child| is_constant &= child.as_const().is_some());
        let expr = if is_constant { fold(expr) } else { expr.clone() };
        expr.as_const().map_or_else(|| Linear::atom(expr.clone()), Linear::int)
    }

    /// Constants come last.
    fn order(&self) -> (bool, &Linear) {
        (self.terms.is_empty(), self)
    }

    fn bits(&self) -> u64 {
        self.terms.values().map(Int::bits).fold(self.constant.bits(), u64::max)
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.terms.keys().any(|atom| atom.mentions(var))
    }

    /// The quotient by a positive constant, rounded down.
    pub fn over(&self, divisor: &Int) -> Linear {
        if let Some((dividend, inner)) = self.quotient() {
            return dividend.over(&(inner * divisor));
        }
        let common = self.terms.values().fold(divisor.clone(), |common, coefficient| common.gcd(coefficient));
        let (dividend, divisor) = (self.map(|number| number.div_floor(&common)), divisor.div_floor(&common));
        if divisor == 1 {
            return dividend;
        }
        let split = |x: &Linear| (x.map(|c| c.div_floor(&divisor)), x.map(|c| c.mod_floor(&divisor)));
        // x / d = -((d - 1 - x) / d). Taking the lesser remainder makes `n - (n + 1) / 2` and `n / 2` one form.
        let (direct, mirrored) = (split(&dividend), split(&dividend.times(-1).plus(&divisor - 1)));
        let (sign, (whole, remainder)) = if direct.1 <= mirrored.1 { (1, direct) } else { (-1, mirrored) };
        whole.add(&Linear::atom(remainder.sum() / Expr::int(divisor))).times(sign)
    }

    /// The whole as one dividend over a constant above 1, if just one quotient is in it, added or taken away.
    pub fn quotient(&self) -> Option<(Linear, Int)> {
        let mut quotients = self.terms.iter().filter_map(|(atom, sign)| {
            let Node::Binary(Binary::Div, dividend, divisor) = atom.node() else { return None };
            Some((atom, sign, dividend, divisor.as_const().filter(|&divisor| *divisor > 1)?))
        });
        let (atom, sign, dividend, divisor) = quotients.next()?;
        (quotients.next().is_none() && sign.abs() == 1).then(|| {
            let dividend = Linear::of(dividend);
            let dividend = if *sign == 1 { dividend } else { dividend.times(-1).plus(divisor - 1) };
            (self.without(atom).1.times(divisor).add(&dividend), divisor.clone())
        })
    }

    /// The same, or else the whole over 1.
    pub fn as_quotient(&self) -> (Linear, Int) {
        self.quotient().unwrap_or_else(|| (self.clone(), Int::ONE))
    }

    /// The form as an expression, with a quotient taking in the terms that it shares.
    pub fn expr(&self) -> Expr {
        let plain = self.sum();
        let merged = self.quotient().map(|(x, divisor)| x.sum() / Expr::int(divisor));
        merged.filter(|merged| merged.size() <= plain.size()).unwrap_or(plain)
    }

    fn sum(&self) -> Expr {
        let (mut added, mut taken) = (Vec::new(), Vec::new());
        let mut put = |sign: &Int, term| if sign.is_negative() { taken.push(term) } else { added.push(term) };
        for (atom, factor) in &self.terms {
            put(factor, if factor.abs() == 1 { atom.clone() } else { Expr::int(factor.abs()) * atom });
        }
        if !self.constant.is_zero() {
            put(&self.constant, Expr::int(self.constant.abs()));
        }
        match (Expr::join(Binary::Add, &added), Expr::join(Binary::Add, &taken)) {
            _ if self.terms.is_empty() => Expr::int(&self.constant),
            (Some(added), _) if taken.len() <= 16 => taken.iter().fold(added, |sum, term| sum - term),
            (Some(added), Some(taken)) => added - taken,
            (_, taken) => taken.unwrap_or(Expr::int(0)).unary(Unary::Neg),
        }
    }

    /// The forms that are all at least 0 exactly when a comparison other than `!=` holds.
    pub fn of_comparison(condition: &Expr) -> Option<Vec<Linear>> {
        let Node::Binary(op, a, b) = condition.node() else { return None };
        let excess = || Linear::of(a).sub(&Linear::of(b));
        match op {
            Binary::Ge => Some(vec![excess()]),
            Binary::Gt => Some(vec![excess().plus(-1)]),
            Binary::Le => Some(vec![excess().times(-1)]),
            Binary::Lt => Some(vec![excess().times(-1).plus(-1)]),
            Binary::Eq => Some(vec![excess(), excess().times(-1)]),
            _ => None,
        }
    }

    /// `self >= 0`, as a person would write it.
    pub fn as_condition(&self) -> Expr {
        let mut left = self.map(|number| number.max(&Int::ZERO).clone());
        left.constant = Int::ZERO;
        match left.terms.is_empty() {
            true => self.times(-1).plus(&self.constant).expr().binary(Binary::Le, Expr::int(&self.constant)),
            false => left.expr().binary(Binary::Ge, left.clone().sub(self).expr()),
        }
    }
}
