//! The types of operators, sets and clauses.

use super::Checker;
use super::unify::{NUMBER, SET, Shape, TEXT, Term};
use crate::lang::{Binary, Clause, Comprehension, Expr, Function, MAX_LIST_DEPTH, Node, Set, Var};
use crate::{Error, Result};

impl Checker {
    pub(super) fn expect(&mut self, expr: &Expr, wanted: Term) -> Result<Expr> {
        let (checked, found) = self.check(expr)?;
        self.demand(expr, found, wanted).map(|()| checked)
    }

    pub(super) fn demand(&mut self, expr: &Expr, found: Term, wanted: Term) -> Result<()> {
        if self.terms.unify(found, wanted) { Ok(()) } else { Err(self.mismatch(expr, found, wanted)) }
    }

    /// Whether a type is open, and so is waited for.
    pub(super) fn waits_for(&mut self, term: Term) -> bool {
        self.blocked.extend(self.is_open(term).then_some(term));
        self.is_open(term)
    }

    pub(super) fn check(&mut self, expr: &Expr) -> Result<(Expr, Term)> {
        if matches!(expr.node(), Node::Const(_)) {
            return Ok((expr.clone(), NUMBER));
        }
        if let Some(done) = self.done.get(&expr.address()) {
            return Ok(done.clone());
        }
        let (node, term) = self.node(expr)?;
        if self.terms.is_too_deep(term) {
            let message = format!("lists stand more than {MAX_LIST_DEPTH} deep here, which is the limit");
            return Err(Error::input(message).at(expr.span()));
        }
        let checked = (Expr::typed(node, expr.span(), self.terms.resolve(term)), term);
        // A chain of comparisons holds its middle terms twice, and a statement's options share its clauses.
        if expr.size() > 1 {
            self.done.insert(expr.address(), checked.clone());
        }
        Ok(checked)
    }

    fn node(&mut self, expr: &Expr) -> Result<(Node, Term)> {
        Ok(match expr.node() {
            Node::Var(var) => (Node::Var(*var), self.var(*var)),
            Node::Datum(_) => (expr.node().clone(), TEXT),
            Node::Unary(op, a) => (Node::Unary(*op, self.expect(a, NUMBER)?), NUMBER),
            Node::Binary(op, a, b) => self.binary(*op, a, b)?,
            Node::If(condition, then, otherwise) => {
                let (condition, (then, term)) = (self.expect(condition, NUMBER)?, self.check(then)?);
                (Node::If(condition, then, self.expect(otherwise, term)?), term)
            }
            Node::In(member, set) => (self.membership(member, set)?, NUMBER),
            Node::Set(set) => (Node::Set(Box::new(self.numbers(set, false)?)), SET),
            Node::Comprehension(list) => {
                let (clauses, (head, item)) = (self.clauses(&list.clauses, true)?, self.check(&list.head)?);
                let list = Comprehension { head, clauses, names: list.names.clone() };
                (Node::Comprehension(Box::new(list)), self.terms.fresh(Shape::List(item)))
            }
            Node::Call(function, arguments) => self.call(expr, *function, arguments)?,
            Node::Recur(position) => (Node::Recur(self.position(position, false)?), NUMBER),
            node => (node.clone(), NUMBER),
        })
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Result<(Node, Term)> {
        let ((a, first), (b, second)) = (self.check(left)?, self.check(right)?);
        let is_several = |shape| !matches!(shape, Shape::Number | Shape::Open);
        let shapes = [first, second].map(|term| self.terms.shape(term));
        let function = match op {
            _ if shapes == [Shape::Number; 2] => return Ok((Node::Binary(op, a, b), NUMBER)),
            Binary::Mul if shapes.into_iter().any(is_several) => {
                let mut sides = [(left, a, first), (right, b, second)];
                sides.rotate_left(usize::from(!is_several(shapes[0])));
                let [(list, a, term), (times, b, count)] = sides;
                self.sequence(list, term)?;
                return self
                    .demand(times, count, NUMBER)
                    .map(|()| (Node::Call(Function::Repeat, vec![a, b]), term));
            }
            Binary::Mul => {
                self.blocked.extend([first, second]);
                return Ok((Node::Binary(op, a, b), self.terms.fresh(Shape::Open)));
            }
            Binary::Add => Function::Concat,
            Binary::BitOr => Function::Union,
            Binary::BitAnd => Function::Intersection,
            Binary::Min => Function::Min,
            Binary::Max => Function::Max,
            _ if op.is_comparison() => Function::Compare(op),
            _ => {
                self.demand(left, first, NUMBER).map_err(|error| self.with_operator(error, op, first))?;
                return self.demand(right, second, NUMBER).map(|()| (Node::Binary(op, a, b), NUMBER));
            }
        };
        if matches!(function, Function::Union | Function::Intersection) && is_several(shapes[0]) {
            self.demand(left, first, SET)?;
        }
        self.demand(right, second, first).map_err(|error| self.with_operator(error, op, first))?;
        let result = if op.is_comparison() { NUMBER } else { first };
        if self.terms.shape(first) == Shape::Number || !op.is_comparison() && self.waits_for(first) {
            return Ok((Node::Binary(op, a, b), result));
        }
        let mut arguments = vec![a, b];
        match function {
            Function::Concat => {
                self.sequence(left, first).map_err(|error| self.with_operator(error, op, first))?;
            }
            Function::Union | Function::Intersection => self.demand(left, first, SET)?,
            Function::Compare(Binary::Eq | Binary::Ne) => {}
            _ if self.terms.shape(first) == Shape::Set => {
                let help = "for a subset, write `all(x in T for x in S)`; for sizes, compare `len(S)`";
                return Err(Error::input("sets have no order")
                    .at(left.span().to(right.span()))
                    .with_help(help));
            }
            Function::Min | Function::Max => {
                let (span, list) =
                    (left.span().to(right.span()), crate::Type::list(self.terms.resolve(first)));
                arguments = vec![Expr::typed(Node::Call(Function::List, arguments), span, list)];
            }
            _ => {}
        }
        Ok((Node::Call(function, arguments), result))
    }

    fn membership(&mut self, member: &Expr, set: &Set) -> Result<Node> {
        let ((checked, found), (set, item)) = (self.check(member)?, self.set(set, false)?);
        self.demand(member, found, item)?;
        Ok(match set {
            Set::Of(list) if self.terms.shape(item) != Shape::Number => {
                Node::Call(Function::Contains, vec![checked, list])
            }
            set => Node::In(checked, Box::new(set)),
        })
    }

    /// The type of the entries of what must be a list, a set or a text.
    pub(super) fn item(&mut self, expr: &Expr, term: Term) -> Result<Term> {
        self.entries(expr, term, Shape::Collection)
    }

    /// The same for a list or a text.
    pub(super) fn sequence(&mut self, expr: &Expr, term: Term) -> Result<Term> {
        self.entries(expr, term, Shape::Sequence)
    }

    fn entries(&mut self, expr: &Expr, term: Term, shape: fn(Term) -> Shape) -> Result<Term> {
        let item = self.terms.fresh(Shape::Open);
        let wanted = self.terms.fresh(shape(item));
        self.demand(expr, term, wanted).map(|()| item)
    }

    /// A set whose members must be numbers.
    pub(super) fn numbers(&mut self, set: &Set, keeps_order: bool) -> Result<Set> {
        let (checked, item) = self.set(set, keeps_order)?;
        if let (Set::Of(list), false) = (set, self.terms.unify(item, NUMBER)) {
            let (found, wanted) = (self.check(list)?.1, self.terms.fresh(Shape::List(NUMBER)));
            return Err(self.mismatch(list, found, wanted));
        }
        Ok(checked)
    }

    /// A set, and the type of its members. With `keeps_order`, the order and the repeats of a list matter.
    pub(super) fn set(&mut self, set: &Set, keeps_order: bool) -> Result<(Set, Term)> {
        let checked = match set {
            Set::Of(expr) => {
                let (checked, term) = self.check(expr)?;
                if self.waits_for(term) {
                    return Ok((Set::Of(checked), self.terms.fresh(Shape::Open)));
                }
                if self.terms.shape(term) == Shape::Number {
                    return Ok((Set::Items(vec![checked]), NUMBER));
                }
                let item = self.item(expr, term)?;
                let is_set = self.terms.shape(term) == Shape::Set || !keeps_order;
                return Ok((
                    self.numbers_param(&checked).filter(|_| is_set).map_or(Set::Of(checked), Set::Param),
                    item,
                ));
            }
            Set::Upto(set, bound) => {
                Set::Upto(Box::new(self.numbers(set, keeps_order)?), self.expect(bound, NUMBER)?)
            }
            Set::Except(set, excluded) => Set::Except(
                Box::new(self.numbers(set, keeps_order)?),
                Box::new(self.numbers(excluded, false)?),
            ),
            _ => {
                let mut fault = None;
                let checked = set.map(&mut |expr| {
                    self.expect(expr, NUMBER).unwrap_or_else(|error| {
                        fault.get_or_insert(error);
                        expr.clone()
                    })
                });
                fault.map_or(Ok(checked), Err)?
            }
        };
        Ok((checked, NUMBER))
    }

    /// The parameter that an expression is, if it is a list or a set of numbers. Those have nodes that can be analysed.
    pub(super) fn numbers_param(&self, expr: &Expr) -> Option<usize> {
        let Node::Var(Var::Param(param)) = *expr.node() else { return None };
        (param < self.params && expr.of_type().is_numbers()).then_some(param)
    }

    pub(super) fn clauses(&mut self, clauses: &[Clause], keeps_order: bool) -> Result<Vec<Clause>> {
        let check = |clause: &Clause| {
            let (checked, term) = match clause {
                Clause::If(condition) => (Clause::If(self.expect(condition, NUMBER)?), NUMBER),
                Clause::Let(local, value) => {
                    self.check(value).map(|(value, term)| (Clause::Let(*local, value), term))?
                }
                Clause::For(local, set) => {
                    self.set(set, keeps_order).map(|(set, item)| (Clause::For(*local, set), item))?
                }
                Clause::Take(local, set) => (Clause::Take(*local, self.numbers(set, false)?), NUMBER),
            };
            self.locals.extend(clause.local().map(|local| (local, term)));
            Ok(checked)
        };
        clauses.iter().map(check).collect()
    }
}
