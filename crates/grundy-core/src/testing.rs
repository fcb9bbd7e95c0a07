//! What the tests share.

use std::sync::Arc;

use crate::{Binary, Budget, Expr, Meter, Result, Rules, Unary};

pub fn meter() -> Meter {
    Budget::new().start()
}

/// Rules with their parameters at their defaults.
pub fn rules(text: &str) -> Arc<Rules> {
    try_rules(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn try_rules(text: &str) -> Result<Arc<Rules>> {
    let (rules, meter) = (Rules::parse(text)?, meter());
    let arguments = rules.with_defaults(vec![None; rules.params.len()], &meter)?;
    rules.check_arguments(&arguments, true, &meter).map(|()| Arc::new(rules.bind(&arguments, &meter)))
}

/// An expression in the first `arity` numbers of a position, with every operator likely to turn up.
pub fn random_expr(rng: &mut fastrand::Rng, arity: usize, depth: usize) -> Expr {
    use Binary::*;
    use Unary::*;
    if depth == 0 || rng.u8(..6) == 0 {
        return if rng.bool() { Expr::position(rng.usize(..arity)) } else { Expr::int(rng.i64(-2..9)) };
    }
    let a = random_expr(rng, arity, depth - 1);
    match rng.u8(..20) {
        0..3 => a.unary(
            rng.choice([Neg, Invert, Not, Abs, IsPrime, Isqrt, Popcount, Ctz, DigitSum, BigOmega]).unwrap(),
        ),
        3 => a.select(random_expr(rng, arity, depth - 1), random_expr(rng, arity, depth - 1)),
        4..9 => a.binary(
            rng.choice([Div, Div, Mod, Mul, Shl, Shr, BitAnd, Pow, Iroot, Ilog]).unwrap(),
            rng.i64(1..5),
        ),
        9..15 => a.binary(
            rng.choice([Add, Add, Sub, Sub, Mul, Min, Max]).unwrap(),
            random_expr(rng, arity, depth - 1),
        ),
        _ => {
            let op =
                rng.choice([Or, And, Eq, Ne, Lt, Le, Gt, Ge, BitOr, Xor, BitAnd, Div, Mod, Shr, Gcd, Lcm]);
            a.binary(op.unwrap(), random_expr(rng, arity, depth - 1))
        }
    }
}

/// Rules on one heap whose moves leave one heap, in many spellings. Some fail or go round at small heaps.
pub fn random_take_rules(rng: &mut fastrand::Rng) -> String {
    let pick = |rng: &mut fastrand::Rng, forms: &[&str]| {
        let form = rng.choice(forms).unwrap_or(&"");
        form.chars()
            .map(|c| if c == '#' { rng.u8(1..7).to_string() } else { c.to_string() })
            .collect::<String>()
    };
    let bound = |rng: &mut fastrand::Rng| match rng.u8(..8) {
        0 => format!("({})", rules("take 1").printer().show(&random_expr(rng, 1, 2))),
        _ => pick(
            rng,
            &[
                "#",
                "#",
                "n",
                "n/#",
                "(n-#)/#",
                "n-#",
                "n*#/7",
                "isqrt(n)",
                "n-n/#",
                "min(n/2, #)",
                "max(#, n/#)",
                "n/#*2",
                "n-n%#",
            ],
        ),
    };
    let rule = |rng: &mut fastrand::Rng| {
        let low = if rng.u8(..4) == 0 { bound(rng) + "+1" } else { pick(rng, &["1", "1", "1", "#", "0"]) };
        let set = match rng.u8(..6) {
            0 => pick(
                rng,
                &[
                    "powers(#) upto n",
                    "squares upto n",
                    "{#, #, #}",
                    "primes upto 2#",
                    "{#, n/#}",
                    "fibonacci upto n except #",
                ],
            ),
            _ => format!(
                "{low}..{}{}",
                bound(rng),
                pick(rng, &["", "", "", "", "", " step #", " except {#, #}", " except 0"])
            ),
        };
        let guard = match rng.u8(..6) {
            0 => format!(
                " if {} {} {}",
                pick(rng, &["k", "#*k", "k*k", "n", "n-k", "k/#"]),
                pick(rng, &["<", "<=", ">=", "!=", "=="]),
                bound(rng)
            ),
            1 => pick(
                rng,
                &[
                    " if k % # == 1",
                    " if is_prime(k)",
                    " if n > #",
                    " if popcount(k) == 1",
                    " if k not in squares",
                    " if k % 2 != 0",
                ],
            ),
            _ => String::new(),
        };
        let head = pick(
            rng,
            &[
                "take k",
                "take k",
                "n -> n - k",
                "n -> n - k",
                "n -> k - 1",
                "take #*k",
                "n -> n - k*k",
                "take #**k",
                "take k*(k+1)/2",
            ],
        );
        if guard.is_empty() && rng.bool() {
            format!("take {set}")
        } else {
            format!("{head} for k in {set}{guard}")
        }
    };
    let extra = pick(rng, &["", "", "", "", "", "", "; take #", "; require n >= #"]);
    if rng.u8(..5) == 0 { format!("{}; {}{extra}", rule(rng), rule(rng)) } else { rule(rng) + &extra }
}
