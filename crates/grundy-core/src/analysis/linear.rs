//! A normal form for expressions: a sum of multiples of atoms. Equal forms have equal values wherever both have one.

use std::collections::BTreeMap;

use crate::eval::fold;
use crate::{Binary, Expr, Int, Node, Unary, Var};

/// An atom is a variable, or an operation that is not linear over operands in normal form.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    /// No coefficient is 0.
    pub terms: BTreeMap<Expr, Int>,
    pub constant: Int,
}

/// `expr` in normal form.
pub fn normal(expr: &Expr) -> Expr {
    Linear::of(expr).expr()
}

#[expect(clippy::should_implement_trait, reason = "they read better in a chain with `plus` and `times`")]
impl Linear {
    pub fn int(constant: impl Into<Int>) -> Linear {
        Linear { terms: BTreeMap::new(), constant: constant.into() }
    }

    pub fn atom(atom: Expr) -> Linear {
        Linear { terms: BTreeMap::from([(atom, Int::ONE)]), constant: Int::ZERO }
    }

    pub fn of(expr: &Expr) -> Linear {
        let Node::Binary(op, a, b) = expr.node() else {
            return match expr.node() {
                Node::Const(value) => Linear::int(value),
                Node::Unary(Unary::Neg, a) => Linear::of(a).times(-1),
                Node::Unary(Unary::Invert, a) => Linear::of(a).times(-1).plus(-1),
                _ => Linear::other(&expr.map_children(&mut normal)),
            };
        };
        let (a, b) = (Linear::of(a), Linear::of(b));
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

    pub fn as_const(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Linear {
        self.constant = self.constant + constant.into();
        self
    }

    pub fn add(mut self, other: &Linear) -> Linear {
        for (atom, coefficient) in &other.terms {
            let sum = self.terms.remove(atom).unwrap_or_default() + coefficient;
            self.terms.extend((!sum.is_zero()).then(|| (atom.clone(), sum)));
        }
        self.plus(&other.constant)
    }

    pub fn sub(self, other: &Linear) -> Linear {
        self.add(&other.times(-1))
    }

    pub fn times(&self, factor: impl Into<Int>) -> Linear {
        let factor = factor.into();
        self.map(|coefficient| coefficient * &factor)
    }

    fn map(&self, change: impl Fn(&Int) -> Int) -> Linear {
        let terms = self.terms.iter().map(|(atom, coefficient)| (atom.clone(), change(coefficient)));
        Linear { terms: terms.filter(|term| !term.1.is_zero()).collect(), constant: change(&self.constant) }
    }

    /// The coefficient of `atom`, and the rest.
    pub fn without(&self, atom: &Expr) -> (Int, Linear) {
        let mut rest = self.clone();
        (rest.terms.remove(atom).unwrap_or_default(), rest)
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.terms.keys().any(|atom| atom.mentions(var))
    }

    /// The quotient by a positive constant, rounded down.
    pub fn over(&self, divisor: &Int) -> Linear {
        if let Some((dividend, inner)) = self.as_quotient().filter(|quotient| quotient.1 != 1) {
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

    /// The whole as one dividend over a positive constant, which is 1 if no quotient is in it.
    pub fn as_quotient(&self) -> Option<(Linear, Int)> {
        let mut quotients = self.terms.iter().filter_map(|(atom, sign)| match atom.node() {
            Node::Binary(Binary::Div, dividend, divisor) => {
                Some((atom, sign, dividend, divisor.as_const().filter(|d| d.is_positive())?))
            }
            _ => None,
        });
        let Some((atom, sign, dividend, divisor)) = quotients.next() else {
            return Some((self.clone(), Int::ONE));
        };
        (quotients.next().is_none() && sign.abs() == 1).then(|| {
            let dividend = if *sign == 1 {
                Linear::of(dividend)
            } else {
                Linear::of(dividend).times(-1).plus(divisor - 1)
            };
            (self.without(atom).1.times(divisor).add(&dividend), divisor.clone())
        })
    }

    /// The form as an expression, with a quotient taking in the terms that it shares.
    pub fn expr(&self) -> Expr {
        let plain = self.sum();
        let merged = self
            .as_quotient()
            .filter(|quotient| quotient.1 != 1)
            .map(|(x, divisor)| x.sum() / Expr::int(divisor));
        merged.filter(|merged| merged.size() <= plain.size()).unwrap_or(plain)
    }

    fn sum(&self) -> Expr {
        let terms = self.terms.iter().map(|(atom, coefficient)| match coefficient.abs() {
            size if size == 1 => (coefficient.is_negative(), atom.clone()),
            size => (coefficient.is_negative(), Expr::int(size) * atom),
        });
        let constant =
            (!self.constant.is_zero()).then(|| (self.constant.is_negative(), Expr::int(self.constant.abs())));
        let (taken, added): (Vec<_>, Vec<_>) = terms.chain(constant).partition(|term| term.0);
        let [taken, added] =
            [taken, added].map(|terms| terms.into_iter().map(|term| term.1).collect::<Vec<_>>());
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
