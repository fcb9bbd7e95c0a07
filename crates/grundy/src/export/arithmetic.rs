//! Operators, each in the narrowest type that is sure to hold its result.

use super::code::{Code, Kind, Level, around, atom, between, call, fill, from, magnitude, meet};
use super::condition::binary;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::eval;
use grundy_core::lang::Binary::*;
use grundy_core::text::excerpt;
use grundy_core::{Binary, Error, Expr, Int, Node, Unary, Var};

/// The square of an expression of up to this many nodes is written as a product.
const MAX_SQUARED: usize = 4;

impl Writer<'_> {
    pub(super) fn literal(&self, value: &Int) -> Code {
        let range = Interval::point(value.clone());
        let plain = Code::new(value.to_string(), if value.is_negative() { Level::Sign } else { Level::Atom });
        let Some(widths) = &self.lang.widths else { return plain.of(Kind::Short, range) };
        match self.width(&range) {
            Some(Kind::Wide) => {
                let unit = Int::small(1 << 62);
                let (high, low) = (value.div_floor(&unit), value.mod_floor(&unit));
                let (high, middle) = (high.div_floor(&unit), high.mod_floor(&unit));
                let term = |digit: &Int| fill(widths.literal[1], &[&atom(digit)]).text;
                // C++ has no literal as long as this.
                let upper = if high.is_zero() {
                    term(&middle)
                } else {
                    format!("({} * {unit} + {middle})", term(&high))
                };
                Code::new(format!("{upper} * {unit} + {low}"), Level::Sum).of(Kind::Wide, range)
            }
            // C++ gives a literal 32 bits if it fits in them.
            Some(Kind::Long) if self.lang.promotes && value.bits() > 31 => plain.of(Kind::Long, range),
            Some(Kind::Long) => self.widened(plain.of(Kind::Short, range), Kind::Long),
            Some(_) => plain.of(Kind::Short, range),
            None => {
                let message = format!("the number {} needs more than 128 bits", excerpt(&plain.text));
                self.refuse(
                    Error::no_answer(message).with_help("export to Python, whose integers have any size"),
                )
            }
        }
    }

    /// The narrowest kind that holds `range`.
    fn width(&self, range: &Interval) -> Option<Kind> {
        let holds = |kind: &Kind| self.lang.widths.is_none() || kind.holds(range);
        [Kind::Short, Kind::Long, Kind::Wide].into_iter().find(holds)
    }

    pub(super) fn widened(&self, code: Code, kind: Kind) -> Code {
        let Some(widths) = self.lang.widths.as_ref().filter(|_| code.kind < kind && kind > Kind::Short)
        else {
            return code;
        };
        let is_literal = code.kind == Kind::Short && code.text.parse::<i64>().is_ok();
        let template =
            if is_literal { widths.literal } else { widths.widen }[usize::from(kind == Kind::Wide)];
        let level = if is_literal { code.level } else { Level::Atom };
        Code { level, ..fill(template, &[&code]).of(kind, code.range) }
    }

    /// In 64 bits, and checked as the code runs if it may not fit.
    pub(super) fn narrowed(&self, code: Code) -> Code {
        match &self.lang.widths {
            Some(widths) if code.kind == Kind::Wide => {
                let fits = Kind::Long.holds(&code.range);
                let range = code.range.clone();
                if fits { fill(widths.narrow, &[&code]) } else { call("fit", &[code]) }.of(Kind::Long, range)
            }
            _ => code,
        }
    }

    /// Where a number of `kind` is expected.
    fn passed_as(&self, code: Code, kind: Kind) -> Code {
        if self.lang.promotes || code.kind == Kind::Short { code } else { self.widened(code, kind) }
    }

    /// The operands of an operator that is to work in `least` or more. The wider of the two has that kind.
    pub(super) fn alike(&self, a: Code, b: Code, least: Kind) -> (Code, Code) {
        let kind = least.max(a.kind).max(b.kind);
        if b.kind == kind {
            (self.passed_as(a, kind), b)
        } else if a.kind >= b.kind {
            (self.widened(a, kind), self.passed_as(b, kind))
        } else {
            (self.passed_as(a, kind), self.widened(b, kind))
        }
    }

    /// Calls a helper that takes `operands` of `kind`, and then `extra` of 64 bits.
    fn call_in(&self, kind: Kind, name: &str, operands: &[&Code], extra: &[Code]) -> Code {
        let operands = operands.iter().map(|&operand| self.passed_as(operand.clone(), kind));
        Code { kind, ..call(name, &operands.chain(extra.iter().cloned()).collect::<Vec<_>>()) }
    }

    /// Calls the helper `name` in the width of `operands`.
    fn helper(&self, name: &str, operands: &[&Code], extra: &[Code]) -> Code {
        match operands.iter().any(|operand| operand.kind == Kind::Wide) {
            true => self.call_in(Kind::Wide, &format!("{name}128"), operands, extra),
            false => self.call_in(Kind::Long, name, operands, extra),
        }
    }

    pub(super) fn unary(&mut self, op: Unary, operand: &Expr) -> Code {
        let mut a = self.number(operand);
        if !matches!(op, Unary::Neg | Unary::Invert | Unary::Abs | Unary::IsPrime) {
            // Elsewhere the rules themselves have no value.
            a.range = meet(&a.range, &from(0));
        }
        let range = match op {
            Unary::PrimePi => Interval::new(Some(Int::ZERO), a.range.high.clone()),
            _ => Interval::of(&Expr::position(0).unary(op), &|_: Var| a.range.clone(), self.meter),
        };
        let code = match op {
            Unary::Neg => Code { kind: a.kind, ..Code::new(format!("-{}", a.at(Level::Atom)), Level::Sign) },
            Unary::Invert if a.kind.holds(&range) => Code { kind: a.kind, ..fill(self.lang.invert, &[&a]) },
            Unary::Invert => return self.binary(Sub, &Expr::int(-1), operand),
            Unary::Abs if a.range.at_least(0) => a,
            Unary::Abs if a.kind == Kind::Wide => {
                self.binary(Max, operand, &operand.clone().unary(Unary::Neg))
            }
            Unary::Abs => fill(self.lang.abs, &[&a]),
            Unary::Isqrt => self.helper("isqrt", &[&a], &[]),
            Unary::Popcount | Unary::Ctz | Unary::DigitSum => {
                // A digit of at most 9 takes over 3 bits.
                let most = a.range.high.as_ref().map(|high| Int::from(4 * high.bits() + 9));
                let range = meet(&range, &Interval::new(None, most));
                return self.helper(op.name(), &[&a], &[]).of(Kind::Long, range);
            }
            Unary::IsPrime => return call(op.name(), &[self.narrowed(a)]).truth(),
            _ => return call(op.name(), &[self.narrowed(a)]).of(Kind::Long, range),
        };
        Code { range, ..code }
    }

    pub(super) fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Code {
        let is_fixed_width = self.lang.widths.is_some();
        match op {
            Lcm => {
                let divisor = binary(left, Gcd, right).binary(Max, 1);
                return self.number(&(left / divisor * right).unary(Unary::Abs));
            }
            Pow if is_fixed_width && right.is(2) && left.size() <= MAX_SQUARED => {
                return self.number(&(left * left));
            }
            Pow if left.is(2) => return self.binary(Shl, &Expr::int(1), right),
            _ => {}
        }
        let (mut a, mut b) = (self.number(left), self.number(right));
        // Outside these domains the rules themselves have no value.
        let domain = match op {
            Shl | Shr | Pow => [None, Some(0)],
            Div | Mod => [None, b.range.at_least(0).then_some(1)],
            Iroot => [Some(0), Some(1)],
            Ilog => [Some(1), Some(2)],
            _ => [None; 2],
        };
        for (code, least) in [&mut a, &mut b].into_iter().zip(domain) {
            let Some(least) = least else { continue };
            if code.range.high.as_ref().is_some_and(|high| *high < least) {
                let error = Error::input(format!("`{}` never has a value here", op.name()));
                return self.refuse(error.at(left.span().to(right.span())).in_text(&self.rules.text));
            }
            code.range = meet(&code.range, &from(least));
        }
        let mut range = self.range(op, &a.range, &b.range);
        // A number that is rounded down to a multiple does not grow.
        if let (Mul, Node::Binary(Div, whole, divisor)) = (op, left.node())
            && divisor == right
            && b.range.at_least(0)
            && let whole = self.number(whole).range
            && whole.at_least(0)
        {
            range = meet(&range, &Interval::new(Some(Int::ZERO), whole.high));
        }
        if let Some(value) = range.as_point() {
            return self.literal(value);
        }
        let code = match op {
            Shl | Shr | Pow => self.scaled(op, a, b, &range),
            Gcd => self.helper("gcd", &[&a, &b], &[]),
            Iroot => self.helper("iroot", &[&a], &[self.narrowed(b)]),
            Ilog => Code { kind: Kind::Long, ..self.helper("ilog", &[&a, &b], &[]) },
            Min | Max => self.min_or_max(op, a, b),
            Div | Mod if is_fixed_width && !(a.range.at_least(0) && b.range.at_least(0)) => {
                self.helper(if op == Div { "floor_div" } else { "floor_mod" }, &[&a, &b], &[])
            }
            _ => self.operator(op, a, b, &range),
        };
        Code { range, ..code }
    }

    fn min_or_max(&self, op: Binary, a: Code, b: Code) -> Code {
        let kind = a.kind.max(b.kind).max(Kind::Long);
        let template = if op == Min { self.lang.min } else { self.lang.max };
        let of_type = atom(self.lang.integer(kind == Kind::Wide));
        Code { kind, ..fill(template, &[&self.passed_as(a, kind), &self.passed_as(b, kind), &of_type]) }
    }

    /// An operator that every language has.
    fn operator(&self, op: Binary, a: Code, b: Code, range: &Interval) -> Code {
        let (sign, level) = match op {
            Add | Sub => (op.name(), Level::Sum),
            Div => (self.lang.divide, Level::Product),
            Mul | Mod => (op.name(), Level::Product),
            Xor => ("^", Level::Bits),
            _ => (op.name(), Level::Bits),
        };
        let width = self.width(range);
        if width.is_none() && op == Mul {
            return self.call_in(Kind::Wide, "mul", &[&a, &b], &[]);
        }
        let (a, b) = self.alike(a, b, width.unwrap_or(Kind::Wide));
        let code = Code { kind: a.kind.max(b.kind), ..a.infix(sign, &b, level) };
        if width.is_some() { code } else { self.call_in(Kind::Wide, "fit128", &[&code], &[]) }
    }

    /// A shift or a power.
    fn scaled(&self, op: Binary, a: Code, b: Code, range: &Interval) -> Code {
        if self.lang.widths.is_none() {
            let power =
                || Code::new(format!("{} ** {}", a.at(Level::Atom), b.at(Level::Atom)), Level::Product);
            return if op == Pow { power() } else { a.infix(op.name(), &b, Level::Bits) };
        }
        let kind = if op == Shr { Some(a.kind) } else { self.width(range) };
        let kind = kind.map(|kind| kind.max(a.kind).max(Kind::Long));
        let is_short = |kind: Kind| b.range.high.as_ref().is_some_and(|high| *high <= kind.bits() as i64);
        match (op, kind) {
            (Shr, Some(kind)) if !is_short(kind) => {
                let most = atom(kind.bits()).of(Kind::Short, between(0, kind.bits()));
                let places = Code { range: most.range.clone(), ..self.min_or_max(Min, b, most) };
                self.scaled(op, a, places, range)
            }
            // C++17 leaves the left shift of a negative number undefined.
            (Shl | Shr, Some(kind)) if is_short(kind) && (op == Shr || a.range.at_least(0)) => {
                Code { kind, ..self.widened(a, kind).infix(op.name(), &self.narrowed(b), Level::Bits) }
            }
            (Pow, Some(kind)) => self.call_in(
                kind,
                if kind == Kind::Wide { "power128" } else { "power" },
                &[&a],
                &[self.narrowed(b)],
            ),
            (Pow, None) => self.call_in(Kind::Wide, "checked_power", &[&a], &[self.narrowed(b)]),
            _ => {
                let two = atom(2).of(Kind::Short, between(2, 2));
                let factors = self.range(Pow, &two.range, &b.range);
                let factor = self.scaled(Pow, two, b, &factors);
                if a.text == "1" { factor } else { self.operator(Mul, a, factor, range) }
            }
        }
    }

    /// The values of `a op b`. [`Interval`] is exact for natural numbers, and the rest is bounded by size.
    fn range(&self, op: Binary, a: &Interval, b: &Interval) -> Interval {
        let known = a.binary(op, b, &|_| Interval::all(), self.meter);
        let is_natural = match op {
            BitAnd => a.at_least(0) || b.at_least(0),
            Pow => a.at_least(0) || b.as_point().is_some_and(|exponent| !exponent.is_odd()),
            Shl | Shr => a.at_least(0),
            _ => false,
        };
        let size = magnitude(a).zip(magnitude(b)).and_then(|(x, y)| match op {
            Div | Shr => Some(x),
            Mod => Some(y),
            Gcd => Some(x.max(y)),
            BitAnd if a.at_least(0) => Some(x),
            BitAnd if b.at_least(0) => Some(y),
            BitAnd | BitOr | Xor => Some(Int::small(2).pow(x.max(y).bits() as u32)),
            Shl | Pow => eval::binary(op, &x.max(Int::ONE), &y, self.meter).ok(),
            _ => None,
        });
        let known = meet(&known, &around(size));
        if is_natural { meet(&known, &from(0)) } else { known }
    }
}
