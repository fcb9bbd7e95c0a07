//! Positions, and the ways that people write numbers.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use smallvec::SmallVec;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::eval;
use crate::int::Int;
use crate::lang::{Binary, MAX_DIGITS};
use crate::text::excerpt;

/// A position of a game: one number, or a tuple. It is spelt `10` or `3,5`.
///
/// ```
/// use grundy::Position;
/// assert_eq!("3,5".parse::<Position>()?, Position::from([3, 5]));
/// assert_eq!(Position::from(10).to_string(), "10");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(crate) SmallVec<[Int; 2]>);

/// One or more equal parts that a move leaves. It is spelt `7`, or `7:3` for three copies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Part {
    pub(crate) position: Position,
    pub(crate) copies: Int,
}

impl Part {
    pub(crate) fn single(position: impl Into<Position>) -> Part {
        Part { position: position.into(), copies: Int::ONE }
    }

    /// The one spelling of a multiset of parts: ascending, with equal parts merged.
    pub(crate) fn canonical(parts: &[Part]) -> Vec<Part> {
        let mut parts = parts.to_vec();
        parts.sort();
        parts.dedup_by(|next, kept| {
            let same = next.position == kept.position;
            if same {
                kept.copies = &kept.copies + &next.copies;
            }
            same
        });
        parts
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.copies == 1 { self.position.fmt(f) } else { write!(f, "{}:{}", self.position, self.copies) }
    }
}

impl Deref for Position {
    type Target = [Int];

    #[inline]
    fn deref(&self) -> &[Int] {
        &self.0
    }
}

impl<T: Into<Int>> From<T> for Position {
    fn from(number: T) -> Position {
        Position::from_iter([number])
    }
}

impl<T: Into<Int>, const N: usize> From<[T; N]> for Position {
    fn from(numbers: [T; N]) -> Position {
        Position::from_iter(numbers)
    }
}

impl From<&Position> for Position {
    fn from(position: &Position) -> Position {
        position.clone()
    }
}

impl<T: Into<Int>> FromIterator<T> for Position {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Position {
        Position(numbers.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self[..] {
            [number] => fmt::Display::fmt(number, f),
            numbers => f.pad(&numbers.iter().map(Int::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position> {
        let inner = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        numbers(inner.unwrap_or(text)).map(Position::from_iter)
    }
}

/// Numbers with commas between them.
pub(crate) fn numbers(text: &str) -> Result<Vec<Int>> {
    let within = |error: Error| match text.contains(',') {
        true => error.reword(|message| format!("in `{}`, {message}", excerpt(text))),
        false => error,
    };
    text.split([',', '，']).map(str::parse).collect::<Result<_>>().map_err(within)
}

/// Reads `1_000`, `1e18`, `10^18`, `10**18`, `2*10^5` and `10^9+7`, exactly.
impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Int> {
        let meter = Budget::new().start();
        let apply = |op, a: &Int, b: &Int| eval::binary(op, a, b, &meter);
        let spelt = text.trim().replace("**", "^").replace('−', "-").replace('×', "*").replace('-', "+-");
        let mut sum = Int::ZERO;
        for term in spelt.strip_prefix('+').unwrap_or(&spelt).split('+') {
            let (mut product, term) =
                term.strip_prefix('-').map_or((Int::ONE, term), |rest| (Int::small(-1), rest));
            for factor in term.split('*') {
                let mut power = Int::ONE;
                for base in factor.rsplit('^') {
                    power = apply(Binary::Pow, &literal(base.trim(), text)?, &power)?;
                }
                product = apply(Binary::Mul, &product, &power)?;
            }
            sum = apply(Binary::Add, &sum, &product)?;
        }
        Ok(sum)
    }
}

fn literal(word: &str, whole: &str) -> Result<Int> {
    let refuse =
        |problem: &str, help: &str| Error::input(format!("`{}` {problem}", excerpt(whole))).with_help(help);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{integer}{fraction}").replace('_', "");
    if !word.starts_with(|c: char| c.is_ascii_digit()) || !is_digits(&digits) || !is_digits(exponent) {
        let help = match word.split_once(['x', 'X']) {
            Some((a, b)) if is_digits(a) && is_digits(b) && a != "0" => {
                format!(
                    "write `{a},{b}` for a pair, `{b}:{a}` for {a} copies of {b}, or `{a}*{b}` for the product"
                )
            }
            _ => "write numbers like 12, 1_000, 1e18, 10^9+7 or 2*10^5".to_owned(),
        };
        return Err(refuse("is not a number", &help));
    }
    if integer.len() > 1 && integer.starts_with('0') {
        return Err(refuse("has a leading zero", "a comma separates numbers; group thousands as `10_000`"));
    }
    let zeros = exponent.parse().unwrap_or(usize::MAX).checked_sub(fraction.len());
    let zeros = zeros.ok_or_else(|| refuse("is not an integer", "group thousands as `10_000`"))?;
    let value = (digits.len().saturating_add(zeros) <= MAX_DIGITS).then(|| digits.parse().ok()).flatten();
    let value = value
        .ok_or_else(|| refuse("has more than 10,000 digits, which is the limit", "use a smaller number"))?;
    Ok(Int::from_big(value) * Int::small(10).pow(zeros as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly() {
        let cases: [(&str, i64); 9] = [
            ("1_000", 1000),
            ("1e18", 10i64.pow(18)),
            ("10^18-1", 10i64.pow(18) - 1),
            ("10**18", 10i64.pow(18)),
            ("2*10^5", 200_000),
            ("10^9+7", 1_000_000_007),
            ("2^3^2", 512),
            ("2.5e3", 2500),
            ("-4", -4),
        ];
        for (text, value) in cases {
            assert_eq!(text.parse::<Int>().unwrap(), value, "{text}");
        }
    }

    #[test]
    fn slips_name_their_cause() {
        let cases = [
            ("10,000", "leading zero"),
            ("3x5", "`3,5` for a pair"),
            ("1.5", "not an integer"),
            ("9^9^9", "10,000 digits"),
            ("1e99999999999999999999", "10,000 digits"),
            ("", "not a number"),
            ("3,", "not a number"),
            ("1+", "not a number"),
        ];
        for (text, cause) in cases {
            let error = text.parse::<Position>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
