//! Which digits the automata should read, for the roots and the sets in a formula or in the rules.

use grundy_core::numeration::MAX_RADIX;
use grundy_core::{Binary, Expr, Int, Named, Node, Numeration, Rules, Set, Unary};

/// The radicand `factor * base * base / divisor`, whose constants are positive.
pub(super) struct Square {
    factor: Int,
    pub(super) base: Expr,
    pub(super) divisor: Int,
}

impl Square {
    pub(super) fn of(radicand: &Expr) -> Option<Square> {
        let (product, divisor) = match radicand.node() {
            Node::Binary(Binary::Div, product, divisor) => (product, divisor.as_const()?.clone()),
            _ => (radicand, Int::ONE),
        };
        let (mut factor, mut others) = (Int::ONE, Vec::new());
        for operand in product.operands(Binary::Mul) {
            match operand.node() {
                Node::Const(constant) => factor = factor * constant,
                Node::Binary(Binary::Pow, base, two) if two.is(2) => {
                    others.extend([base.clone(), base.clone()])
                }
                _ => others.push(operand),
            }
        }
        let [base, same] = <[Expr; 2]>::try_from(others).ok()?;
        (base == same && factor.is_positive() && divisor.is_positive()).then_some(Square {
            factor,
            base,
            divisor,
        })
    }

    /// Its root is |base| times the root of this, over the divisor.
    pub(super) fn whole(&self) -> Int {
        &self.factor * &self.divisor
    }
}

/// The root of a perfect square.
pub(super) fn exact_root(square: &Int) -> Option<Int> {
    let square = square.to_i64().filter(|&square| square >= 0)?;
    Some(square.isqrt()).filter(|root| root * root == square).map(Int::from)
}

/// c and d, if the system's root θ is a quadratic unit: θ² = cθ + d, where d is 1 or -1.
pub(super) fn unit(numeration: &Numeration) -> Option<(i64, i64)> {
    if let &[c, d @ (1 | -1)] = numeration.coefficients() { Some((c, d)) } else { None }
}

/// The system with the fewest digits in which multiples of this irrational root can be rounded.
fn system_of_root(radicand: &Int) -> Option<Numeration> {
    let units = (1..MAX_RADIX as i64).flat_map(|c| [[c, -1], [c, 1]]);
    units
        .filter(|&[c, d]| exact_root(&(radicand * (c * c + 4 * d))).is_some())
        .find_map(|unit| Numeration::new(&unit))
}

fn base(base: &Expr) -> Option<Numeration> {
    let base = base.as_const()?.to_i64().filter(|&base| base > 0 && base.count_ones() > 1)?;
    Numeration::new(&[base])
}

/// The system, other than binary, whose weights are the members of a set.
pub(super) fn system_of_weights(set: &Set) -> Option<Numeration> {
    match set {
        Set::Powers(of) => base(of),
        Set::Named(Named::Fibonacci) => Some(Numeration::FIBONACCI),
        _ => None,
    }
}

/// The systems to try, the likeliest first. A wrong choice can only leave a law undecided.
pub(super) fn candidates(rules: &Rules, formula: &Expr) -> Vec<Numeration> {
    let mut found = Vec::new();
    let of_set =
        |set: &Set, found: &mut Vec<_>| set.for_each_simple(&mut |set| found.extend(system_of_weights(set)));
    let mut visit = |expr: &Expr| {
        expr.walk(&mut |part| match part.node() {
            Node::Unary(Unary::Isqrt, a) => {
                found.extend(Square::of(a).and_then(|square| system_of_root(&square.whole())))
            }
            Node::In(_, set) | Node::Least(set) | Node::Greatest(set) => of_set(set, &mut found),
            Node::Recur(_) => part.walk(&mut |inner| {
                if let Node::Binary(Binary::Div, _, by) = inner.node() {
                    found.extend(base(by));
                }
            }),
            _ => {}
        })
    };
    visit(formula);
    rules.for_each_expr(&mut visit);
    let clauses = rules.rules.iter().flat_map(|rule| &rule.clauses);
    clauses.filter_map(|clause| clause.set()).for_each(|set| of_set(set, &mut found));
    found.first().into_iter().copied().chain([Numeration::BINARY]).collect()
}
