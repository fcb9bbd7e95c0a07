//! Numbers, in the ways that people type them.

use std::str::FromStr;

use super::binary;
use crate::lang::MAX_DIGITS;
use crate::text::excerpt;
use crate::{Binary, Budget, Error, Int, MILLISECOND, Result};

/// Parsing takes no budget, so it has a fixed one: enough for hundreds of operations on the longest numbers.
const PARSING: u64 = 200 * MILLISECOND;

/// Reads `1_000`, `1e18`, `10^18`, `10**18`, `2*10^5` and `10^9+7`, exactly.
impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Int> {
        let meter = Budget::new().start().slice(PARSING);
        let apply = |op, a: &Int, b: &Int| binary(op, a, b, &meter);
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
            let error = text.parse::<crate::Position>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
