//! Rules that see only the exponents of a heap's prime factors.
//!
//! A permutation of the primes keeps products, exact quotients, gcd and divisibility. If the rules use nothing else, it
//! maps the options of a heap to those of its image, so both have one value. `docs/counting.md` has the list.

use grundy_core::{Binary, Clause, Expr, Int, Named, Node, Rules, Set, Unary, Var};

/// What is known at a place in a rule.
#[derive(Clone, Default)]
struct Known {
    /// The locals that a permutation moves along with the heap, and those that it keeps.
    moved: Vec<usize>,
    kept: Vec<usize>,
    /// Pairs of which the first divides the second.
    divisors: Vec<(Expr, Expr)>,
}

/// b and a, if `condition` is `a % b == 0`.
fn divisibility(condition: &Expr) -> Option<(Expr, Expr)> {
    let Node::Binary(Binary::Eq, rest, zero) = condition.node() else { return None };
    let Node::Binary(Binary::Mod, a, b) = rest.node() else { return None };
    zero.is(0).then(|| (b.clone(), a.clone()))
}

impl Known {
    /// Whether `expr` is positive, and a permutation moves it along with the heap.
    fn is_moved(&self, expr: &Expr) -> bool {
        match expr.node() {
            Node::Var(Var::Local(local)) => self.moved.contains(local),
            Node::Var(var) => *var == Var::Position(0),
            Node::Binary(Binary::Mul | Binary::Gcd | Binary::Lcm, a, b) => {
                self.is_moved(a) && self.is_moved(b)
            }
            Node::Binary(Binary::Div, a, b) => self.is_moved(a) && self.is_moved(b) && self.divides(b, a),
            Node::Binary(Binary::Pow, a, times) => self.is_moved(a) && self.is_kept(times),
            Node::If(condition, a, b) => self.is_kept(condition) && self.is_moved(a) && self.is_moved(b),
            _ => expr.is(1),
        }
    }

    /// For two that are moved.
    fn divides(&self, a: &Expr, b: &Expr) -> bool {
        let by_form = match a.node() {
            Node::Binary(Binary::Div, whole, _) => self.divides(whole, b),
            Node::Binary(Binary::Gcd, x, y) => self.divides(x, b) || self.divides(y, b),
            // With y dividing b / x, their product divides b.
            Node::Binary(Binary::Mul, x, y) => {
                [(x, y), (y, x)].iter().any(|&(x, y)| self.divisors.contains(&(y.clone(), b / x)))
            }
            _ => false,
        };
        // A local is a divisor only of what earlier ones make, so this comes to an end.
        let is_local = matches!(a.node(), Node::Var(Var::Local(_)));
        let mut known = self.divisors.iter().filter(|(own, _)| own == a).enumerate();
        a.is(1)
            || a == b
            || by_form
            || known.any(|(turn, (_, whole))| whole == b || is_local && turn == 0 && self.divides(whole, b))
    }

    /// Whether a permutation leaves the value of `expr` as it is.
    fn is_kept(&self, expr: &Expr) -> bool {
        let are_moved = |a, b| self.is_moved(a) && self.is_moved(b);
        let on_moved = match expr.node() {
            Node::Var(Var::Local(local)) => return self.kept.contains(local),
            Node::Var(_) | Node::Recur(_) => return false,
            Node::Unary(Unary::IsPrime | Unary::BigOmega, a) => self.is_moved(a),
            Node::In(a, set) => {
                matches!(**set, Set::Named(Named::Primes | Named::Squares)) && self.is_moved(a)
            }
            Node::Binary(Binary::Eq | Binary::Ne, rest, zero)
                if let (Node::Binary(Binary::Mod, a, b), true) = (rest.node(), zero.is(0)) =>
            {
                are_moved(a, b)
            }
            Node::Binary(Binary::Eq | Binary::Ne, a, b) if are_moved(a, b) => true,
            Node::Binary(Binary::Ge | Binary::Lt, a, two) | Node::Binary(Binary::Le | Binary::Gt, two, a)
                if two.is(2) =>
            {
                self.is_moved(a)
            }
            Node::Binary(op, a, b) if op.is_comparison() && (a.is(0) || b.is(0)) => {
                self.is_moved(a) || self.is_moved(b)
            }
            Node::Binary(op, a, b) if op.is_comparison() => {
                are_moved(a, b) && (self.divides(a, b) || self.divides(b, a))
            }
            _ => false,
        };
        let mut on_kept = expr.is_numeric();
        expr.for_each_child(&mut |child| on_kept = on_kept && !on_moved && self.is_kept(child));
        on_moved || on_kept
    }

    /// The whole whose divisors a loop takes, perhaps without 1 or that whole. `next` is the clause after it.
    fn whole(&self, local: usize, set: &Set, next: Option<&Clause>) -> Option<Expr> {
        match (set, next) {
            (Set::Divisors(whole), _) => Some(whole.clone()),
            (Set::Except(set, excluded), _) if let Set::Items(items) = &**excluded => {
                self.whole(local, set, next).filter(|_| items.iter().all(|item| self.is_moved(item)))
            }
            (Set::Except(set, excluded), _) if matches!(&**excluded, Set::Sorted(only) if only[..] == [Int::ONE]) => self.whole(local, set, next),
            (Set::Range { low, high: Some(high), step }, Some(Clause::If(guard))) if step.is(1) && (low.is(1) || low.is(2)) => {
                let (_, whole) = divisibility(&guard.operands(Binary::And)[0]).filter(|(own, _)| *own == Var::Local(local).into())?;
                [whole.clone(), &whole - 1, &whole / 2].contains(high).then_some(whole)
            }
            _ => None,
        }
        .filter(|whole| self.is_moved(whole))
    }

    /// Takes in some clauses, unless a permutation may change their turns.
    fn after(mut self, clauses: &[Clause]) -> Option<Known> {
        for (place, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::For(local, set)
                    if let Some(whole) = self.whole(*local, set, clauses.get(place + 1)) =>
                {
                    self.moved.push(*local);
                    self.divisors.push((Var::Local(*local).into(), whole));
                }
                Clause::For(local, set) if set.all(&|bound| self.is_kept(bound)) => self.kept.push(*local),
                Clause::Let(local, value) if self.is_moved(value) => {
                    self.moved.push(*local);
                    self.divisors.push((Var::Local(*local).into(), value.clone()));
                }
                Clause::Let(local, value) if self.is_kept(value) => self.kept.push(*local),
                Clause::If(guard) => {
                    for conjunct in guard.operands(Binary::And) {
                        self.is_kept(&conjunct).then_some(())?;
                        let pair =
                            divisibility(&conjunct).filter(|(a, b)| self.is_moved(a) && self.is_moved(b));
                        self.divisors.extend(pair);
                    }
                }
                _ => return None,
            }
        }
        Some(self)
    }
}

/// Whether the positive heaps of bound rules with the same exponents have the same value, and are legal alike.
pub fn sees_only_exponents(rules: &Rules) -> bool {
    let of_rule = |rule: &grundy_core::Rule| {
        let known = Known::default().after(&rule.clauses)?;
        let is_moved = |part: &grundy_core::lang::PartRule| {
            part.copies.iter().all(|copies| known.is_kept(copies))
                && known.clone().after(&part.clauses).is_some_and(|known| known.is_moved(&part.position[0]))
        };
        rule.parts.iter().all(is_moved).then_some(())
    };
    rules.arity() == 1
        && rules.is_numeric()
        && rules.requires.iter().all(|require| Known::default().is_kept(require))
        && rules.rules.iter().all(|rule| of_rule(rule).is_some())
}
