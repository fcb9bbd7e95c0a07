//! Checked rules. `take` and `octal` are already spelt out as ordinary rules.

use std::sync::Arc;

use super::{Expr, Layout, Names, Node, Set, Template, Var};
use crate::error::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Rules {
    pub text: Arc<str>,
    /// The names of the position's numbers.
    pub names: Vec<String>,
    pub params: Vec<Param>,
    pub requires: Vec<Expr>,
    pub rules: Vec<Rule>,
    pub misere: bool,
    pub input: Option<Layout>,
    /// The texts for a first-player win and for a loss.
    pub output: Option<[Template; 2]>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub kind: ParamKind,
    /// One expression for an integer, and the members otherwise. They may use earlier parameters.
    pub default: Option<Vec<Expr>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Integer,
    Set,
    List,
}

/// One option for each turn of the clauses. A statement with several options gives a rule for each.
#[derive(Clone, Debug)]
pub struct Rule {
    pub clauses: Vec<Clause>,
    pub parts: Vec<PartRule>,
    /// The name of each [`Var::Local`]. The amount of a `take` has a name that no user can type.
    pub locals: Arc<[String]>,
    /// Where the option is written.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(usize, Set),
    /// Like `for … in SET upto n`, but a member below 1 is an error.
    Take(usize, Set),
    If(Expr),
    Let(usize, Expr),
}

/// `[POSITION CLAUSES] * COPIES`: that many copies of a position, for each turn of the clauses.
#[derive(Clone, Debug)]
pub struct PartRule {
    pub position: Vec<Expr>,
    pub clauses: Vec<Clause>,
    pub copies: Option<Expr>,
}

impl Rules {
    pub fn arity(&self) -> usize {
        self.names.len()
    }

    /// The names with which expressions in the position and the parameters are printed.
    pub fn printer(&self) -> Names {
        let params = self.params.iter().map(|param| param.name.clone()).collect();
        Names { position: self.names.clone(), params, locals: Vec::new() }
    }

    /// Whether a move can leave two or more parts.
    pub fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.parts.len() > 1 || !rule.parts.iter().all(PartRule::is_plain))
    }

    /// Visits every outermost expression of the requirements and rules.
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.requires.iter().for_each(&mut *visit);
        self.rules.iter().for_each(|rule| rule.for_each_expr(visit));
    }
}

impl Rule {
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.clauses.iter().for_each(|clause| clause.for_each_expr(visit));
        for part in &self.parts {
            part.clauses.iter().for_each(|clause| clause.for_each_expr(visit));
            part.position.iter().chain(&part.copies).for_each(&mut *visit);
        }
    }

    /// The same rule over changed expressions and sets.
    pub fn map(&self, expr: &dyn Fn(&Expr) -> Expr, set: &dyn Fn(&Set) -> Set) -> Rule {
        let clauses = |clauses: &[Clause]| {
            let change = |clause: &Clause| match clause {
                Clause::For(local, members) => Clause::For(*local, set(members)),
                Clause::Take(local, members) => Clause::Take(*local, set(members)),
                Clause::If(condition) => Clause::If(expr(condition)),
                Clause::Let(local, value) => Clause::Let(*local, expr(value)),
            };
            clauses.iter().map(change).collect()
        };
        let part = |part: &PartRule| PartRule {
            position: part.position.iter().map(expr).collect(),
            clauses: clauses(&part.clauses),
            copies: part.copies.as_ref().map(expr),
        };
        let parts = self.parts.iter().map(part).collect();
        Rule { clauses: clauses(&self.clauses), parts, locals: self.locals.clone(), span: self.span }
    }

    /// The rules of an octal or hexadecimal code: bit j of digit k takes k and leaves j non-empty heaps.
    pub(super) fn of_code(digits: &[u32], span: Span) -> Vec<Rule> {
        let locals: Arc<[String]> = ["a".to_owned(), "b".to_owned()].into();
        let (n, a, b) = (Expr::position(0), Expr::from(Var::Local(0)), Expr::from(Var::Local(1)));
        let mut rules = Vec::new();
        for (digit, k) in digits.iter().zip(0i64..) {
            let rest = if k == 0 { n.clone() } else { &n - k };
            for heaps in (0..4).filter(|heaps| digit >> heaps & 1 == 1) {
                let (clauses, parts) = match heaps {
                    0 => (vec![Clause::If(n.clone().binary(super::Binary::Eq, k))], vec![]),
                    1 => (vec![Clause::If(n.clone().binary(super::Binary::Gt, k))], vec![rest.clone()]),
                    2 => (vec![Clause::For(0, Set::range(1, &rest / 2))], vec![a.clone(), &rest - &a]),
                    _ => (
                        vec![
                            Clause::For(0, Set::range(1, &rest / 3)),
                            Clause::For(1, Set::range(&a, (&rest - &a) / 2)),
                        ],
                        vec![a.clone(), b.clone(), &rest - &a - &b],
                    ),
                };
                let parts = parts.into_iter().map(|heap| PartRule::plain(vec![heap])).collect();
                rules.push(Rule { clauses, parts, locals: locals.clone(), span });
            }
        }
        rules
    }

    /// The rule of `take SET CLAUSES`, where `amount` is a spare local.
    pub(super) fn take(set: Set, outer: &[Clause], amount: usize, locals: Arc<[String]>, span: Span) -> Rule {
        let clauses = outer.iter().cloned().chain([Clause::Take(amount, set)]).collect();
        let rest = Expr::position(0) - Expr::from(Node::Var(Var::Local(amount)));
        Rule { clauses, parts: vec![PartRule::plain(vec![rest])], locals, span }
    }
}

impl Clause {
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Clause::For(_, set) | Clause::Take(_, set) => set.for_each_expr(visit),
            Clause::If(expr) | Clause::Let(_, expr) => visit(expr),
        }
    }
}

impl PartRule {
    pub fn plain(position: Vec<Expr>) -> PartRule {
        PartRule { position, clauses: Vec::new(), copies: None }
    }

    /// Whether it is exactly one position.
    pub fn is_plain(&self) -> bool {
        self.clauses.is_empty() && self.copies.is_none()
    }
}
