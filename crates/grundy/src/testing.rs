//! What the tests share.

use std::sync::Arc;

use crate::budget::{Budget, Meter};
use crate::game::Game;
use crate::int::Int;
use crate::lang::{Binary, Expr, Rules, Unary};
use crate::table::{Grid, Kernel, Naive, Values};

pub(crate) fn meter() -> Meter {
    Budget::new().start()
}

/// Rules with their parameters at their defaults.
pub(crate) fn rules(text: &str) -> Arc<Rules> {
    Game::parse(text).and_then(|game| game.bound(&meter())).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The values up to `corner` by the definition, in lexicographic order, with 0 for illegal positions.
pub(crate) fn naive(rules: &Arc<Rules>, corner: &[usize]) -> Vec<u32> {
    let (grid, cells) = Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap();
    let mut values = Values::new(&meter()).unwrap();
    let filled = Naive::new(rules, &grid, &meter()).unwrap().extend(&mut values, cells, &meter());
    filled.unwrap_or_else(|error| panic!("{}: {error}", rules.text));
    values.iter().collect()
}

/// An expression in the first `arity` numbers of a position, with every operator likely to turn up.
pub(crate) fn random_expr(rng: &mut fastrand::Rng, arity: usize, depth: usize) -> Expr {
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
