//! The loops, guards and names of a rule or a comprehension.

use std::sync::Arc;

use super::{Expr, Set};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clause {
    For(usize, Set),
    /// Like `for … in SET upto n`, but a member below 1 is an error.
    Take(usize, Set),
    If(Expr),
    Let(usize, Expr),
}

/// `[HEAD CLAUSES]`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Comprehension {
    pub head: Expr,
    pub clauses: Vec<Clause>,
    /// The names that the clauses bind, in their order.
    pub names: Arc<[String]>,
}

impl Clause {
    /// The local that it binds.
    pub fn local(&self) -> Option<usize> {
        match self {
            Clause::For(local, _) | Clause::Take(local, _) | Clause::Let(local, _) => Some(*local),
            Clause::If(_) => None,
        }
    }

    /// What it loops over.
    pub fn set(&self) -> Option<&Set> {
        if let Clause::For(_, set) | Clause::Take(_, set) = self { Some(set) } else { None }
    }

    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Clause::For(_, set) | Clause::Take(_, set) => set.for_each_expr(visit),
            Clause::If(expr) | Clause::Let(_, expr) => visit(expr),
        }
    }

    /// The same clause over a changed expression or set.
    pub fn map(&self, expr: impl FnOnce(&Expr) -> Expr, set: impl FnOnce(&Set) -> Set) -> Clause {
        match self {
            Clause::For(local, members) => Clause::For(*local, set(members)),
            Clause::Take(local, members) => Clause::Take(*local, set(members)),
            Clause::If(condition) => Clause::If(expr(condition)),
            Clause::Let(local, value) => Clause::Let(*local, expr(value)),
        }
    }

    pub(super) fn map_exprs(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Clause {
        match self.set() {
            Some(_) => self.map(Expr::clone, |set| set.map(change)),
            None => self.map(change, Set::clone),
        }
    }
}
