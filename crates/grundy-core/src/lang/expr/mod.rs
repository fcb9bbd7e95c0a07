//! Expressions: the tree, and ways to build, walk and rewrite it.

pub(super) mod set;

pub use set::{Named, Set};

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Binary, Unary};
use crate::Int;
use crate::error::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Var {
    /// One of the position's numbers.
    Position(usize),
    /// An integer parameter, by its index in [`Rules::params`](super::Rules::params).
    Param(usize),
    /// A name bound by a clause, by its index in [`Rule::locals`](super::Rule::locals).
    Local(usize),
}

/// Something that can be indexed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum List {
    Items(Vec<Expr>),
    Param(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Const(Int),
    Var(Var),
    Unary(Unary, Expr),
    Binary(Binary, Expr, Expr),
    If(Expr, Expr, Expr),
    In(Expr, Box<Set>),
    /// `min` of a set.
    Least(Box<Set>),
    /// `max` of a set that is not endless.
    Greatest(Box<Set>),
    Index(List, Expr),
    /// The length of a list or set parameter.
    Len(usize),
    /// `g(…)`, in a formula.
    Recur(Vec<Expr>),
}

/// An expression. It is cheap to clone, and compares by structure, wherever it was typed.
#[derive(Clone)]
pub struct Expr(Arc<Tree>);

struct Tree {
    node: Node,
    span: Span,
    size: u32,
    depth: u32,
}

impl Node {
    fn for_each_child(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Node::Const(_) | Node::Var(_) | Node::Len(_) => {}
            Node::Unary(_, a) | Node::Index(List::Param(_), a) => visit(a),
            Node::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
            Node::If(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Node::In(a, set) => {
                visit(a);
                set.for_each_expr(visit);
            }
            Node::Least(set) | Node::Greatest(set) => set.for_each_expr(visit),
            Node::Index(List::Items(items), index) => items.iter().chain([index]).for_each(visit),
            Node::Recur(arguments) => arguments.iter().for_each(visit),
        }
    }
}

impl Expr {
    pub fn new(node: Node, span: Span) -> Expr {
        let (mut size, mut depth) = (1u32, 0);
        node.for_each_child(&mut |child| {
            size = size.saturating_add(child.0.size);
            depth = depth.max(child.0.depth);
        });
        Expr(Arc::new(Tree { node, span, size, depth: depth + 1 }))
    }

    #[inline]
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// The number of nodes, counting a shared one each time.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    pub fn depth(&self) -> usize {
        self.0.depth as usize
    }

    pub fn int(value: impl Into<Int>) -> Expr {
        Node::Const(value.into()).into()
    }

    pub fn position(index: usize) -> Expr {
        Var::Position(index).into()
    }

    pub fn unary(self, op: Unary) -> Expr {
        Node::Unary(op, self).into()
    }

    pub fn binary(self, op: Binary, right: impl Into<Expr>) -> Expr {
        Node::Binary(op, self, right.into()).into()
    }

    /// `if self then … else …`
    pub fn select(self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        Node::If(self, then.into(), otherwise.into()).into()
    }

    /// Joins operands with an associative operator, in a shallow tree. `None` if there are none.
    pub fn join(op: Binary, operands: &[Expr]) -> Option<Expr> {
        let pair = |a: Expr, b: Expr| {
            let span = a.span().to(b.span());
            Expr::new(Node::Binary(op, a, b), span)
        };
        if operands.len() <= 16 {
            return operands.iter().cloned().reduce(pair);
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        Some(pair(Expr::join(op, left)?, Expr::join(op, right)?))
    }

    /// The operands of a run of `op`, or this expression alone.
    pub fn operands(&self, op: Binary) -> Vec<Expr> {
        match self.node() {
            Node::Binary(found, a, b) if *found == op => [a.operands(op), b.operands(op)].concat(),
            _ => vec![self.clone()],
        }
    }

    pub fn as_const(&self) -> Option<&Int> {
        if let Node::Const(value) = self.node() { Some(value) } else { None }
    }

    /// Whether this is the constant `value`.
    pub fn is(&self, value: i64) -> bool {
        self.as_const().is_some_and(|constant| *constant == value)
    }

    /// Visits the direct subexpressions, those inside sets and lists included.
    pub fn for_each_child(&self, visit: &mut dyn FnMut(&Expr)) {
        self.node().for_each_child(visit);
    }

    /// Visits this expression and then everything in it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    /// Whether any node passes `test`.
    pub fn any(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        let mut found = test(self.node());
        self.for_each_child(&mut |child| found = found || child.any(test));
        found
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(&|node| *node == Node::Var(var))
    }

    /// Whether the value is settled by the parameters alone.
    pub fn is_fixed(&self) -> bool {
        !self.any(&|node| matches!(node, Node::Var(Var::Position(_) | Var::Local(_)) | Node::Recur(_)))
    }

    /// The same node over changed subexpressions. If none changes it is shared, and takes no more memory.
    pub fn map_children(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        let mut is_same = true;
        let change: &mut dyn FnMut(&Expr) -> Expr = &mut |child| {
            let changed = change(child);
            is_same &= Arc::ptr_eq(&child.0, &changed.0);
            changed
        };
        let node = match self.node() {
            Node::Const(_) | Node::Var(_) | Node::Len(_) => return self.clone(),
            Node::Unary(op, a) => Node::Unary(*op, change(a)),
            Node::Binary(op, a, b) => Node::Binary(*op, change(a), change(b)),
            Node::If(a, b, c) => Node::If(change(a), change(b), change(c)),
            Node::In(a, set) => Node::In(change(a), Box::new(set.map(change))),
            Node::Least(set) => Node::Least(Box::new(set.map(change))),
            Node::Greatest(set) => Node::Greatest(Box::new(set.map(change))),
            Node::Index(List::Items(items), index) => {
                Node::Index(List::Items(items.iter().map(&mut *change).collect()), change(index))
            }
            Node::Index(list, index) => Node::Index(list.clone(), change(index)),
            Node::Recur(arguments) => Node::Recur(arguments.iter().map(change).collect()),
        };
        if is_same { self.clone() } else { Expr::new(node, self.span()) }
    }

    /// Replaces, all at once, each variable for which `replacement` has an expression.
    pub fn substitute(&self, replacement: &dyn Fn(Var) -> Option<Expr>) -> Expr {
        match self.node() {
            Node::Var(var) => replacement(*var).unwrap_or_else(|| self.clone()),
            _ => self.map_children(&mut |child| child.substitute(replacement)),
        }
    }

    pub fn replace(&self, var: Var, with: &Expr) -> Expr {
        self.substitute(&|found| (found == var).then(|| with.clone()))
    }
}

impl From<Node> for Expr {
    fn from(node: Node) -> Expr {
        Expr::new(node, Span::NONE)
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Expr {
        Node::Var(var).into()
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Expr::int(value)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Expr {
        expr.clone()
    }
}

/// `&n / 2 + 1` builds that expression, unsimplified.
macro_rules! builders {
    ($($trait:ident $method:ident $op:ident;)*) => {$(
        builders!(@one $trait $method $op Expr);
        builders!(@one $trait $method $op &Expr);
    )*};
    (@one $trait:ident $method:ident $op:ident $left:ty) => {
        impl<R: Into<Expr>> std::ops::$trait<R> for $left {
            type Output = Expr;
            fn $method(self, right: R) -> Expr {
                Expr::from(self).binary(Binary::$op, right)
            }
        }
    };
}

builders! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    Div div Div;
    Rem rem Mod;
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.size == other.0.size && self.node() == other.node())
    }
}

impl Eq for Expr {}

impl Ord for Expr {
    fn cmp(&self, other: &Expr) -> Ordering {
        self.node().cmp(other.node())
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Expr) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node().hash(state);
    }
}
