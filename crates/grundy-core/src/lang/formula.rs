//! The one formula type: what finders produce, provers judge, `solve` evaluates and `export` prints.

use std::sync::Arc;

use super::{Expr, Node};

/// An expression in a position's numbers and the parameters, in which `g(…)` calls it again.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    /// What the spans point into, if a user typed it.
    pub text: Arc<str>,
}

impl Formula {
    pub fn is_recursive(&self) -> bool {
        self.expr.any(&|node| matches!(node, Node::Recur(_)))
    }
}

impl From<Expr> for Formula {
    fn from(expr: Expr) -> Formula {
        Formula { expr, text: "".into() }
    }
}
