//! What the finders share: mostly short ways to write the pieces of a formula.

use std::collections::BTreeMap;

use num_integer::Integer;

use grundy_core::law;
use grundy_core::{Binary, Expr, Int, Node, Result, Set, Unary};

pub(super) fn equals(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    a.into().binary(Binary::Eq, b)
}

pub(super) fn below(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    a.into().binary(Binary::Lt, b)
}

pub(super) fn not(condition: Expr) -> Expr {
    condition.unary(Unary::Not)
}

pub(super) fn square(x: &Expr) -> Expr {
    x.clone().binary(Binary::Pow, 2)
}

pub(super) fn within(member: Expr, set: Set) -> Expr {
    Node::In(member, Box::new(set)).into()
}

/// `x == 3`, or `x in {3, 5}`.
pub(super) fn among(x: Expr, members: &[i64]) -> Expr {
    match members {
        [only] => equals(x, *only),
        _ => within(x, Set::sorted(members.iter().map(|&member| Int::small(member)))),
    }
}

pub(super) fn call(arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Node::Recur(arguments.into_iter().collect()).into()
}

/// `values[index]`, without the list where a line through them will do.
pub(super) fn look_up(values: &[i64], index: Expr) -> Expr {
    let slope = values.get(1).map_or(0, |second| second - values[0]);
    if values.iter().zip(0..).all(|(&value, place)| value == values[0] + slope * place) {
        return linear(slope, index, values[0]);
    }
    law::look_up(&Vec::from_iter(values.iter().map(|&value| Int::small(value))), index)
}

/// `slope * x + offset`, without the parts that do nothing.
pub(super) fn linear(slope: i64, x: Expr, offset: i64) -> Expr {
    let scaled = |by: i64| match (by, x.node()) {
        (1, _) => x.clone(),
        (_, Node::Binary(Binary::Div | Binary::Mod, ..)) => &x * by,
        _ => Expr::int(by) * &x,
    };
    match (slope, offset) {
        (0, _) => Expr::int(offset),
        (..0, _) => Expr::int(offset) - scaled(-slope),
        (_, 0) => scaled(slope),
        (_, ..0) => scaled(slope) - -offset,
        _ => scaled(slope) + offset,
    }
}

/// `rise * m + offset` in terms of `x = modulus * m + residue`.
pub(super) fn along_class(x: Expr, modulus: i64, residue: i64, rise: i64, offset: i64) -> Expr {
    let common = rise.gcd(&modulus);
    let (slope, divisor) = (rise / common, modulus / common);
    // Any shift from `least` on, for `divisor` steps, rounds down to the same values.
    let least = offset * divisor - slope * residue;
    match divisor {
        1 => linear(slope, x, least),
        _ => linear(slope, x, 0.clamp(least, least + divisor - 1)) / divisor,
    }
}

/// `if … then … else if …`, with `last` where no condition holds.
pub(super) fn chain(cases: impl DoubleEndedIterator<Item = (Expr, Expr)>, last: Expr) -> Expr {
    cases.rev().fold(last, |rest, (condition, then)| condition.select(then, rest))
}

/// Cases for the classes `(modulus, residue)` of n: one for those of a modulus that share an expression. The
/// commonest expression comes last, or among equals the longest.
pub(super) fn by_class(classes: &[((i64, i64), Expr)]) -> Expr {
    let count = |expr: &Expr| classes.iter().filter(|class| class.1 == *expr).count();
    let last = classes.iter().max_by_key(|(class, expr)| (count(expr), class.0, length(expr)));
    let last = last.map_or(Expr::int(0), |class| class.1.clone());
    let mut groups: BTreeMap<(i64, &Expr), Vec<i64>> = BTreeMap::new();
    for ((modulus, residue), expr) in classes.iter().filter(|class| class.1 != last) {
        groups.entry((*modulus, expr)).or_default().push(*residue);
    }
    let mut groups = Vec::from_iter(groups);
    // Textbooks count the classes from 1, with the multiples last.
    groups.sort_by_key(|((modulus, _), residues)| (*modulus, residues[0] == 0, residues[0]));
    let case = |((modulus, expr), residues): &((i64, &Expr), Vec<i64>)| {
        (among(Expr::position(0) % *modulus, residues), (*expr).clone())
    };
    chain(groups.iter().map(case), last)
}

/// The image of each key from 0, where it has one.
pub(super) type Images = Vec<Option<i64>>;

/// The images, if every key is a natural number below `bound` and has only one.
pub(super) fn images(pairs: impl Iterator<Item = (Option<i64>, i64)>, bound: usize) -> Option<Images> {
    let mut images = Vec::new();
    for (key, image) in pairs {
        let key = usize::try_from(key?).ok().filter(|&key| key < bound)?;
        images.resize(images.len().max(key + 1), None);
        (*images[key].get_or_insert(image) == image).then_some(())?;
    }
    Some(images)
}

/// The first number above `low` that is not `alike`, if those up to it all are, and those from it to `high` are not.
pub(super) fn bisect(mut low: Int, mut high: Int, alike: impl Fn(&Int) -> Result<bool>) -> Result<Int> {
    while &low + 1 < high {
        let middle = (&low + &high).div_floor(&Int::small(2));
        if alike(&middle)? { low = middle } else { high = middle }
    }
    Ok(high)
}

/// How much there is to read: the nodes, and the members of listed sets.
pub(crate) fn length(expr: &Expr) -> usize {
    let mut members = 0;
    expr.walk(&mut |part| match part.node() {
        Node::In(_, set) if let Set::Sorted(listed) = &**set => members += listed.len(),
        _ => {}
    });
    expr.size() + members
}
