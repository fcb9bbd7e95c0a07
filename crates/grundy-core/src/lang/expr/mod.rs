//! Expressions: the tree, and ways to build, walk and rewrite it.

mod clause;
pub(super) mod set;

pub use clause::{Clause, Comprehension};
pub use set::{Named, Set};

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Binary, Function, Type, Unary};
use crate::error::Span;
use crate::{Datum, Int};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Var {
    /// One of the position's entries.
    Position(usize),
    /// A parameter, by its index in [`Rules::params`](super::Rules::params), or a later place in a layout's frame.
    Param(usize),
    /// A name bound by a clause, by its index in [`Rule::locals`](super::Rule::locals).
    Local(usize),
}

/// Numbers that can be indexed.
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
    /// A constant that is no number. This and the nodes after it are not [numeric](Expr::is_numeric).
    Datum(Datum),
    /// A set form as a value.
    Set(Box<Set>),
    Comprehension(Box<Comprehension>),
    Call(Function, Vec<Expr>),
}

/// An expression. It is cheap to clone, and compares by structure, wherever it was typed.
#[derive(Clone)]
pub struct Expr(Arc<Tree>);

struct Tree {
    node: Node,
    span: Span,
    size: u32,
    depth: u32,
    reads: u32,
    of_type: Type,
    is_numeric: bool,
    reads_position: bool,
}

impl Node {
    fn for_each_child(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Node::Const(_) | Node::Var(_) | Node::Len(_) | Node::Datum(_) => {}
            Node::Unary(_, a) | Node::Index(List::Param(_), a) => visit(a),
            Node::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
            Node::If(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Node::In(a, set) => {
                visit(a);
                set.for_each_expr(visit);
            }
            Node::Least(set) | Node::Greatest(set) | Node::Set(set) => set.for_each_expr(visit),
            Node::Index(List::Items(items), index) => items.iter().chain([index]).for_each(visit),
            Node::Recur(arguments) | Node::Call(_, arguments) => arguments.iter().for_each(visit),
            Node::Comprehension(list) => {
                list.clauses.iter().for_each(|clause| clause.for_each_expr(visit));
                visit(&list.head);
            }
        }
    }
}

impl Expr {
    /// A number, or an expression whose type is still to be checked.
    pub fn new(node: Node, span: Span) -> Expr {
        Expr::typed(node, span, Type::Number)
    }

    pub fn typed(node: Node, span: Span, of_type: Type) -> Expr {
        let (mut size, mut depth, mut reads, mut longest) = (1u32, 0, 1u32, 0);
        let mut is_numeric = of_type.is_number()
            && !matches!(node, Node::Datum(_) | Node::Set(_) | Node::Comprehension(_) | Node::Call(..));
        let mut reads_position = matches!(node, Node::Var(Var::Position(_)));
        node.for_each_child(&mut |child| {
            reads_position |= child.0.reads_position;
            size = size.saturating_add(child.0.size);
            depth = depth.max(child.0.depth);
            (reads, longest) = (reads.saturating_add(child.0.reads), longest.max(child.0.reads));
            is_numeric &= child.0.is_numeric;
        });
        if let Node::Index(List::Items(_), index) = &node {
            reads = reads.min(index.0.reads.saturating_add(longest).saturating_add(1));
        }
        // Each clause is evaluated inside those before it.
        depth += if let Node::Comprehension(list) = &node { list.clauses.len() as u32 } else { 0 };
        Expr(Arc::new(Tree {
            node,
            span,
            size,
            depth: depth + 1,
            reads,
            of_type,
            is_numeric,
            reads_position,
        }))
    }

    /// Another node in the same place, and of the same type.
    pub fn with_node(&self, node: Node) -> Expr {
        Expr::typed(node, self.span(), self.of_type().clone())
    }

    #[inline]
    pub fn of_type(&self) -> &Type {
        &self.0.of_type
    }

    /// Whether everything in it is a number, and nothing in it binds a name. Only such expressions are analysed.
    #[inline]
    pub fn is_numeric(&self) -> bool {
        self.0.is_numeric
    }

    #[inline]
    pub fn reads_position(&self) -> bool {
        self.0.reads_position
    }

    #[inline]
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// What its clones share, and no other expression that lives.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// The number of nodes, counting a shared one each time.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    /// The same, with one item for each list that is indexed.
    #[inline]
    pub fn reads(&self) -> usize {
        self.0.reads as usize
    }

    #[inline]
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

    /// The parameters that it reads, of any type, some of them twice.
    pub fn params(&self) -> Vec<usize> {
        let mut params = Vec::new();
        self.walk(&mut |part| match part.node() {
            Node::Var(Var::Param(param)) | Node::Len(param) | Node::Index(List::Param(param), _) => {
                params.push(*param)
            }
            Node::In(_, set) | Node::Least(set) | Node::Greatest(set) | Node::Set(set) => {
                params.extend(set.params())
            }
            Node::Comprehension(list) => {
                params.extend(list.clauses.iter().filter_map(Clause::set).flat_map(Set::params))
            }
            _ => {}
        });
        params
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
            Node::Const(_) | Node::Var(_) | Node::Len(_) | Node::Datum(_) => return self.clone(),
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
            Node::Set(set) => Node::Set(Box::new(set.map(change))),
            Node::Comprehension(list) => Node::Comprehension(Box::new(Comprehension {
                clauses: list.clauses.iter().map(|clause| clause.map_exprs(change)).collect(),
                head: change(&list.head),
                names: list.names.clone(),
            })),
            Node::Call(function, arguments) => Node::Call(*function, arguments.iter().map(change).collect()),
        };
        if is_same { self.clone() } else { self.with_node(node) }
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
