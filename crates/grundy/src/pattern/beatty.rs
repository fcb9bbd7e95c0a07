//! Losing pairs that follow a Beatty sequence of a quadratic irrational, as in Wythoff's game.

use super::build::{linear, not, square};
use super::{Aim, Table, simplify, terms};
use grundy_core::{Binary, Expr, Meter, Result, Unary};

/// The pairs on which a sequence must be seen: in a game's only table, and in each table of a family.
const MIN_PAIRS: [usize; 2] = [6, 3];
/// So many of the first pairs may be exceptions.
const EARLY_PAIRS: usize = 6;
/// The larger number is about so many times the smaller, at most. A steeper line leaves a table too few pairs.
const MAX_SCALE: i64 = 4;
/// The bounds on the parts, the lead and the lift. With more shapes, a few pairs would fit one by chance.
const MAX_SHAPE: [i64; 3] = [6, 8, 12];

/// The k-th losing pair is (x, scale * x + gap * k + offset), where x = ⌊α (k + lead / parts) + lift / parts⌋.
/// The two sequences share out the integers, which settles α.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Beatty {
    scale: i64,
    gap: i64,
    offset: i64,
    parts: i64,
    lead: i64,
    lift: i64,
}

/// The condition for a win in tables of outcomes, but for early exceptions. The gap may depend on the parameters.
pub(super) fn find(tables: &[Table], aim: Aim, meter: &Meter) -> Result<Vec<Expr>> {
    if aim != Aim::Outcomes || tables[0].closed != [false, false] {
        return Ok(Vec::new());
    }
    let mut halves = Vec::new();
    for axis in 0..2 {
        meter.tick(tables.iter().map(|table| 20 * table.len() as u64).sum())?;
        let shape = |table: &Table| fit(table, axis, MIN_PAIRS[usize::from(tables.len() > 1)]);
        let Some(first) = tables.iter().find_map(shape) else { return Ok(Vec::new()) };
        let gap = match tables {
            [_] => Some(Expr::int(first.gap)),
            _ => terms::of_parameters(tables, |table| Some(shape(table)?.gap), meter)?,
        };
        halves.extend(gap.map(|gap| (first, gap)));
    }
    let ([upper, lower], a, b) = (&halves[..], Expr::position(0), Expr::position(1)) else {
        return Ok(Vec::new());
    };
    if upper != lower {
        let (above, below) = (upper.0.wins(&upper.1, &a, &b, None), lower.0.wins(&lower.1, &b, &a, None));
        return Ok(vec![a.binary(Binary::Le, b).select(above, below)]);
    }
    let [low, high] = [Binary::Min, Binary::Max].map(|op| a.clone().binary(op, &b));
    Ok(vec![upper.0.wins(&upper.1, &low, &high, (upper.0.scale == 1).then(|| (a - b).unary(Unary::Abs)))])
}

/// The sequence of the losing pairs whose number at `axis` is the smaller.
fn fit(table: &Table, axis: usize, least_pairs: usize) -> Option<Beatty> {
    let losing = table.cells().filter(|(point, value)| *value == 0 && point[axis] <= point[1 - axis]);
    let mut pairs: Vec<(i64, i64)> = losing.map(|(point, _)| (point[axis], point[1 - axis])).collect();
    pairs.sort_unstable();
    let late = &pairs[(pairs.len() / 5).min(EARLY_PAIRS)..];
    if late.len() < least_pairs {
        return None;
    }
    (1..=MAX_SCALE).find_map(|scale| {
        let excess = |(low, high): (i64, i64)| high - scale * low;
        let gap = Some(excess(late[1]) - excess(late[0])).filter(|&gap| gap > 0)?;
        late.windows(2).all(|two| excess(two[1]) - excess(two[0]) == gap).then_some(())?;
        let offset = excess(late[0]).rem_euclid(gap);
        let ([parts, lead, lift], mut shapes) = (MAX_SHAPE, Vec::new());
        for (parts, lead) in (1..=parts).flat_map(|parts| (-lead..=lead).map(move |lead| (parts, lead))) {
            shapes.extend((-lift..=lift).map(|lift| Beatty { scale, gap, offset, parts, lead, lift }));
        }
        shapes.sort_by_key(|shape| 2 * shape.parts + shape.lead.abs() + shape.lift.abs());
        let fits =
            |shape: &Beatty| late.iter().all(|&pair| shape.term(excess(pair).div_euclid(gap)) == pair.0);
        shapes.into_iter().find(fits)
    })
}

impl Beatty {
    /// α = (whole + √radicand) / (2 scale).
    fn root(self) -> (i64, i64) {
        let whole = self.scale + 1 - self.gap;
        (whole, whole * whole + 4 * self.scale * self.gap)
    }

    fn term(self, k: i64) -> i64 {
        let ((whole, radicand), k) = (self.root(), self.parts * k + self.lead);
        (whole * k + 2 * self.scale * self.lift + (radicand * k * k).isqrt())
            .div_euclid(2 * self.scale * self.parts)
    }

    fn wins(self, gap: &Expr, low: &Expr, high: &Expr, difference: Option<Expr>) -> Expr {
        let excess = difference.unwrap_or_else(|| high - linear(self.scale, low.clone(), 0));
        let k = simplify(&linear(self.parts, &excess / gap, self.lead));
        let (whole, radicand) = self.root();
        let (lift, divisor) = (2 * self.scale * self.lift, 2 * self.scale * self.parts);
        let term = if gap.as_const().is_some() {
            let common = if whole % 2 == 0 { 2 } else { 1 };
            let (whole, root) =
                (whole / common, (Expr::int(radicand / common.pow(2)) * square(&k)).unary(Unary::Isqrt));
            let sum = if whole < 0 { root - linear(-whole, k, 0) } else { linear(whole, k, 0) + root };
            linear(1, sum, lift / common) / (divisor / common)
        } else {
            let radicand = square(&(gap + (self.scale - 1))) + 4 * self.scale;
            linear(1, (radicand * square(&k)).unary(Unary::Isqrt) - (gap - (self.scale + 1)) * k, lift)
                / divisor
        };
        let loses = low.clone().binary(Binary::Eq, term);
        let in_class = (&excess % gap).binary(Binary::Eq, self.offset);
        not(if gap.is(1) { loses } else { in_class.binary(Binary::And, loses) })
    }
}
