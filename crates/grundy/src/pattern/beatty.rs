//! Losing pairs that follow a Beatty sequence of a quadratic irrational, as in Wythoff's game.

use super::Sheet;
use super::build::{linear, not};
use crate::lang::{Binary, Expr, Unary};

/// The k-th losing pair is (x, scale * x + gap * k + offset), where x = ⌊α (k + lead / parts) + lift / parts⌋.
/// The two sequences share out the integers, which settles α.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Beatty {
    pub(super) scale: i64,
    pub(super) gap: i64,
    pub(super) offset: i64,
    pub(super) parts: i64,
    pub(super) lead: i64,
    pub(super) lift: i64,
}

/// The condition for a win in a sheet of outcomes, but for early exceptions.
pub(super) fn find(sheet: &Sheet) -> Option<Expr> {
    let (a, b) = (Expr::position(0), Expr::position(1));
    let (upper, lower) = (fit(sheet, 0)?, fit(sheet, 1)?);
    if upper != lower {
        let is_upper = a.clone().binary(Binary::Le, &b);
        return Some(is_upper.select(upper.wins(&a, &b, None), lower.wins(&b, &a, None)));
    }
    let [low, high] = [Binary::Min, Binary::Max].map(|op| a.clone().binary(op, &b));
    Some(upper.wins(&low, &high, (upper.scale == 1).then(|| (a - b).unary(Unary::Abs))))
}

/// The sequence of the losing pairs whose number at `axis` is the smaller.
fn fit(sheet: &Sheet, axis: usize) -> Option<Beatty> {
    let losing = sheet.cells().filter(|(point, value)| *value == 0 && point[axis] <= point[1 - axis]);
    let mut pairs: Vec<(i64, i64)> = losing.map(|(point, _)| (point[axis], point[1 - axis])).collect();
    pairs.sort_unstable();
    let late = &pairs[(pairs.len() / 5).min(6)..];
    if late.len() < 6 {
        return None;
    }
    (1..=4).find_map(|scale| {
        let excess = |(low, high): (i64, i64)| high - scale * low;
        let gap = Some(excess(late[1]) - excess(late[0])).filter(|&gap| gap > 0)?;
        late.windows(2).all(|two| excess(two[1]) - excess(two[0]) == gap).then_some(())?;
        let offset = excess(late[0]).rem_euclid(gap);
        let mut shapes: Vec<Beatty> = (1..=6)
            .flat_map(|parts| (-8..=8).flat_map(move |lead| (-12..=12).map(move |lift| (parts, lead, lift))))
            .map(|(parts, lead, lift)| Beatty { scale, gap, offset, parts, lead, lift })
            .collect();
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

    fn wins(self, low: &Expr, high: &Expr, difference: Option<Expr>) -> Expr {
        let excess = difference.unwrap_or_else(|| high - linear(self.scale, low.clone(), 0));
        let (whole, radicand) = self.root();
        let k =
            linear(self.parts, if self.gap == 1 { excess.clone() } else { &excess / self.gap }, self.lead);
        let base = if let crate::lang::Node::Unary(Unary::Abs, inner) = k.node() { inner } else { &k };
        let root = (Expr::int(radicand) * base.clone().binary(Binary::Pow, 2)).unary(Unary::Isqrt);
        let sum = if whole < 0 { root - linear(-whole, k, 0) } else { linear(whole, k, 0) + root };
        let term = linear(1, sum, 2 * self.scale * self.lift) / (2 * self.scale * self.parts);
        let mut loses = low.clone().binary(Binary::Eq, term);
        if self.gap > 1 {
            loses = (&excess % self.gap).binary(Binary::Eq, self.offset).binary(Binary::And, loses);
        }
        not(loses)
    }
}
