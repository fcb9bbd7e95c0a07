//! Which variables an expression reads, and the groups that reading together makes of them.

use std::collections::BTreeSet;

use grundy_core::{Clause, Expr, Node, Var};

pub(crate) fn read_by(expr: &Expr) -> Vec<Var> {
    let mut vars = Vec::new();
    expr.walk(&mut |part| vars.extend(if let Node::Var(var) = part.node() { Some(*var) } else { None }));
    vars
}

/// The variable that a clause binds, and those that it reads.
pub(crate) fn tied_by(clause: &Clause) -> Vec<Var> {
    let mut vars = Vec::from_iter(clause.local().map(Var::Local));
    clause.for_each_expr(&mut |expr| vars.extend(read_by(expr)));
    vars
}

/// The least disjoint groups of which each tie lies in one.
pub(crate) fn joined(ties: impl Iterator<Item = BTreeSet<usize>>) -> Vec<BTreeSet<usize>> {
    let mut groups: Vec<BTreeSet<usize>> = Vec::new();
    for tie in ties.filter(|tie| !tie.is_empty()) {
        let met = groups.extract_if(.., |group| !group.is_disjoint(&tie)).flatten();
        let group = met.chain(tie.iter().copied()).collect();
        groups.push(group);
    }
    groups
}
