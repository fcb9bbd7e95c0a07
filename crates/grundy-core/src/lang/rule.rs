//! One kind of move.

use std::sync::Arc;

use super::{Clause, Expr, Node, Set, Var};
use crate::error::Span;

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

/// `[POSITION CLAUSES] * COPIES`: that many copies of a position, for each turn of the clauses.
#[derive(Clone, Debug)]
pub struct PartRule {
    pub position: Vec<Expr>,
    pub clauses: Vec<Clause>,
    pub copies: Option<Expr>,
}

impl Rule {
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.clauses.iter().for_each(|clause| clause.for_each_expr(visit));
        for part in &self.parts {
            part.clauses.iter().for_each(|clause| clause.for_each_expr(visit));
            part.position.iter().chain(&part.copies).for_each(&mut *visit);
        }
    }

    /// The names that its own clauses bind.
    pub fn bound(&self) -> impl Iterator<Item = (&str, usize)> {
        self.clauses.iter().filter_map(Clause::local).map(|local| (self.locals[local].as_str(), local))
    }

    /// The parameters that it reads, of any type, some of them twice.
    pub fn params(&self) -> Vec<usize> {
        let clauses = self.clauses.iter().chain(self.parts.iter().flat_map(|part| &part.clauses));
        let mut params: Vec<usize> = clauses.filter_map(Clause::set).flat_map(Set::params).collect();
        self.for_each_expr(&mut |expr| params.extend(expr.params()));
        params
    }

    /// The same rule over changed expressions and sets.
    pub fn map(&self, expr: &dyn Fn(&Expr) -> Expr, set: &dyn Fn(&Set) -> Set) -> Rule {
        let clauses = |clauses: &[Clause]| clauses.iter().map(|clause| clause.map(expr, set)).collect();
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

impl PartRule {
    pub fn plain(position: Vec<Expr>) -> PartRule {
        PartRule { position, clauses: Vec::new(), copies: None }
    }

    /// Whether it is exactly one position.
    pub fn is_plain(&self) -> bool {
        self.clauses.is_empty() && self.copies.is_none()
    }
}
