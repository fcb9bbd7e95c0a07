//! The operators and built-in functions, by name. What they compute is in `eval`.

/// An operator or function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unary {
    Neg,
    Invert,
    Not,
    Abs,
    IsPrime,
    Isqrt,
    Popcount,
    Ctz,
    DigitSum,
    PrimePi,
    BigOmega,
    LeastPrime,
}

/// An operator or function of two numbers. `And` and `Or` skip their right side when they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binary {
    Or,
    And,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    BitOr,
    Xor,
    BitAnd,
    Shl,
    Shr,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    Gcd,
    Lcm,
    Iroot,
    Ilog,
}

/// How tightly each kind of expression binds.
pub(super) mod level {
    pub(in crate::lang) const IF: u8 = 0;
    pub(in crate::lang) const OR: u8 = 1;
    pub(in crate::lang) const AND: u8 = 2;
    pub(in crate::lang) const NOT: u8 = 3;
    pub(in crate::lang) const COMPARE: u8 = 4;
    pub(in crate::lang) const BIT_OR: u8 = 5;
    pub(in crate::lang) const SHIFT: u8 = 8;
    pub(in crate::lang) const SUM: u8 = 9;
    pub(in crate::lang) const PRODUCT: u8 = 10;
    pub(in crate::lang) const SIGN: u8 = 11;
    pub(in crate::lang) const POWER: u8 = 12;
    pub(in crate::lang) const ATOM: u8 = 13;
}

pub(super) const UNARY: [(Unary, &str, u8); 12] = [
    (Unary::Neg, "-", level::SIGN),
    (Unary::Invert, "~", level::SIGN),
    (Unary::Not, "not", level::NOT),
    (Unary::Abs, "abs", level::ATOM),
    (Unary::IsPrime, "is_prime", level::ATOM),
    (Unary::Isqrt, "isqrt", level::ATOM),
    (Unary::Popcount, "popcount", level::ATOM),
    (Unary::Ctz, "ctz", level::ATOM),
    (Unary::DigitSum, "digit_sum", level::ATOM),
    (Unary::PrimePi, "prime_pi", level::ATOM),
    (Unary::BigOmega, "big_omega", level::ATOM),
    (Unary::LeastPrime, "least_prime", level::ATOM),
];

pub(super) const BINARY: [(Binary, &str, u8); 25] = [
    (Binary::Or, "or", level::OR),
    (Binary::And, "and", level::AND),
    (Binary::Eq, "==", level::COMPARE),
    (Binary::Ne, "!=", level::COMPARE),
    (Binary::Lt, "<", level::COMPARE),
    (Binary::Le, "<=", level::COMPARE),
    (Binary::Gt, ">", level::COMPARE),
    (Binary::Ge, ">=", level::COMPARE),
    (Binary::BitOr, "|", level::BIT_OR),
    (Binary::Xor, "xor", level::BIT_OR + 1),
    (Binary::BitAnd, "&", level::BIT_OR + 2),
    (Binary::Shl, "<<", level::SHIFT),
    (Binary::Shr, ">>", level::SHIFT),
    (Binary::Add, "+", level::SUM),
    (Binary::Sub, "-", level::SUM),
    (Binary::Mul, "*", level::PRODUCT),
    (Binary::Div, "/", level::PRODUCT),
    (Binary::Mod, "%", level::PRODUCT),
    (Binary::Pow, "**", level::POWER),
    (Binary::Min, "min", level::ATOM),
    (Binary::Max, "max", level::ATOM),
    (Binary::Gcd, "gcd", level::ATOM),
    (Binary::Lcm, "lcm", level::ATOM),
    (Binary::Iroot, "iroot", level::ATOM),
    (Binary::Ilog, "ilog", level::ATOM),
];

impl Unary {
    /// How it is spelt.
    pub fn name(self) -> &'static str {
        UNARY[self as usize].1
    }

    pub(super) fn level(self) -> u8 {
        UNARY[self as usize].2
    }
}

impl Binary {
    /// How it is spelt.
    pub fn name(self) -> &'static str {
        BINARY[self as usize].1
    }

    pub(super) fn level(self) -> u8 {
        BINARY[self as usize].2
    }

    pub fn is_comparison(self) -> bool {
        self.level() == level::COMPARE
    }

    /// The comparison that holds exactly when this one fails.
    pub fn opposite(self) -> Option<Binary> {
        use Binary::{Eq, Ge, Gt, Le, Lt, Ne};
        let pairs = [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Le, Gt), (Gt, Le)];
        pairs.into_iter().find(|&(op, _)| op == self).map(|(_, opposite)| opposite)
    }

    pub(super) fn is_associative(self) -> bool {
        use Binary::{Add, And, BitAnd, BitOr, Gcd, Lcm, Max, Min, Mul, Or, Xor};
        matches!(self, Or | And | BitOr | Xor | BitAnd | Add | Mul | Min | Max | Gcd | Lcm)
    }
}
