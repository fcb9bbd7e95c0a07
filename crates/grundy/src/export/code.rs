//! An expression in the target language, with what is known of its value.

use std::fmt;

use grundy_core::Int;
use grundy_core::analysis::Interval;

/// The largest number of a position, or value of a parameter, for which code is exact.
pub(super) const MAX_INPUT: i64 = 1_000_000_000_000_000_000;

/// How tightly an expression binds, as far as all the languages agree and no compiler warns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Loose,
    Or,
    And,
    Compare,
    Bits,
    Sum,
    Product,
    Sign,
    Atom,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Truth,
    /// Made of literals alone, so a compiler may give it only 32 bits.
    Short,
    /// 64 bits.
    Long,
    /// 128 bits.
    Wide,
}

impl Kind {
    /// The bits of its magnitude. One more stays free, so that a sum of two, in a helper or a loop, still fits.
    pub(super) fn bits(self) -> u64 {
        match self {
            Kind::Truth => 1,
            Kind::Short => 30,
            Kind::Long => 62,
            Kind::Wide => 126,
        }
    }

    pub(super) fn holds(self, range: &Interval) -> bool {
        magnitude(range).is_some_and(|magnitude| magnitude.bits() <= self.bits())
    }
}

#[derive(Clone)]
pub(super) struct Code {
    pub(super) text: String,
    pub(super) level: Level,
    pub(super) kind: Kind,
    /// Of the true value. It may go beyond the kind, if the code stops where the value would not fit.
    /// For a list, it is that of the numbers in it.
    pub(super) range: Interval,
}

impl Code {
    pub(super) fn new(text: impl Into<String>, level: Level) -> Code {
        Code { text: text.into(), level, kind: Kind::Long, range: Interval::all() }
    }

    pub(super) fn of(self, kind: Kind, range: Interval) -> Code {
        Code { kind, range, ..self }
    }

    /// As a number that the input gives.
    pub(super) fn input(self) -> Code {
        self.of(Kind::Long, between(0, MAX_INPUT))
    }

    pub(super) fn truth(self) -> Code {
        self.of(Kind::Truth, between(0, 1))
    }

    /// The text, in brackets if it binds more loosely than `least`.
    pub(super) fn at(&self, least: Level) -> String {
        if self.level < least { format!("({})", self.text) } else { self.text.clone() }
    }

    pub(super) fn infix(&self, sign: &str, right: &Code, level: Level) -> Code {
        let [left_least, right_least] = match level {
            Level::Or => [if self.level == Level::Or { Level::Or } else { Level::Compare }, Level::Compare],
            Level::And => [Level::And; 2],
            Level::Compare => [Level::Sum; 2],
            Level::Sum => [Level::Sum, Level::Product],
            Level::Product => [Level::Product, Level::Sign],
            _ => [Level::Sign; 2],
        };
        Code::new(format!("{} {sign} {}", self.at(left_least), right.at(right_least)), level)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn atom(text: impl ToString) -> Code {
    Code::new(text.to_string(), Level::Atom)
}

pub(super) fn commas(items: &[Code]) -> Code {
    atom(items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(", "))
}

pub(super) fn call(name: &str, arguments: &[Code]) -> Code {
    atom(format!("{name}({})", commas(arguments)))
}

/// Puts the arguments into a template of a [`Spelling`](super::spelling::Spelling).
pub(super) fn fill(template: &str, arguments: &[&Code]) -> Code {
    if template == "$0" {
        return arguments[0].clone();
    }
    let (mut text, mut depth, mut level) = (String::new(), 0, Level::Atom);
    let mut letters = template.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '$' | '%' | '#' | '@' => {
                let argument = arguments[letters.next().map_or(0, |digit| digit as usize - '0' as usize)];
                text += &argument.at(match letter {
                    '$' => Level::Loose,
                    '%' => Level::Or,
                    '#' => Level::Sum,
                    _ => Level::Atom,
                });
                continue;
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            '!' | '~' if text.is_empty() => level = Level::Sign,
            ' ' if depth == 0 => level = Level::Loose,
            _ => {}
        }
        text.push(letter);
    }
    Code::new(text, level)
}

pub(super) fn between(low: impl Into<Int>, high: impl Into<Int>) -> Interval {
    Interval::new(Some(low.into()), Some(high.into()))
}

/// No list that fits in memory is longer.
pub(super) const MAX_LENGTH: i64 = 1 << 40;

/// Whatever a number of [`Kind::Long`] may be.
pub(super) fn any_long() -> Interval {
    around(Some(Int::small((1 << Kind::Long.bits()) - 1)))
}

pub(super) fn around(magnitude: Option<Int>) -> Interval {
    Interval::new(magnitude.as_ref().map(|magnitude| -magnitude), magnitude)
}

pub(super) fn magnitude(range: &Interval) -> Option<Int> {
    Some(range.low.as_ref()?.abs().max(range.high.as_ref()?.abs()))
}

/// What two ranges of one value say together. If they have nothing in common the code never runs.
pub(super) fn meet(a: &Interval, b: &Interval) -> Interval {
    let (low, high) = (a.low.clone().max(b.low.clone()), a.high.iter().chain(&b.high).min().cloned());
    match (&low, &high) {
        _ if low == a.low && high == a.high => a.clone(),
        (Some(low), Some(high)) if low > high => Interval::point(low.clone()),
        _ => Interval::new(low, high),
    }
}

pub(super) fn from(least: i64) -> Interval {
    Interval::new(Some(least.into()), None)
}
