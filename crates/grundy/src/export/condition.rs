//! Conditions in the language of the rules.

use grundy_core::{Binary, Expr, Node, Set, Unary};

pub(super) fn binary(a: impl Into<Expr>, op: Binary, b: impl Into<Expr>) -> Expr {
    a.into().binary(op, b)
}

pub(super) fn is_in(member: &Expr, set: &Set) -> Expr {
    Node::In(member.clone(), Box::new(set.clone())).into()
}

/// The condition that holds exactly when `condition` fails.
pub(super) fn negation(condition: &Expr) -> Expr {
    match condition.node() {
        Node::Binary(Binary::And, a, b) => negation(a).binary(Binary::Or, negation(b)),
        Node::Binary(Binary::Or, a, b) => negation(a).binary(Binary::And, negation(b)),
        Node::Binary(op, a, b) if let Some(opposite) = op.opposite() => binary(a, opposite, b),
        Node::Unary(Unary::Not, a) => a.clone(),
        Node::In(..) | Node::Unary(Unary::IsPrime, _) => condition.clone().unary(Unary::Not),
        _ => binary(condition, Binary::Eq, 0),
    }
}

pub(super) fn all(conditions: impl IntoIterator<Item: Into<Expr>>) -> Expr {
    let conditions: Vec<Expr> = conditions.into_iter().map(Into::into).collect();
    Expr::join(Binary::And, &conditions).unwrap_or_else(|| Expr::int(1))
}

/// Those of `conditions` that are about the parameters alone.
pub(super) fn fixed(conditions: &[Expr]) -> Expr {
    all(conditions.iter().filter(|condition| condition.is_fixed()))
}

/// The numbers of a position, as variables.
pub(super) fn here(arity: usize) -> Vec<Expr> {
    (0..arity).map(Expr::position).collect()
}
