//! Sets of integers, as they are written.

use std::sync::Arc;

use super::Expr;
use crate::Int;

/// The built-in sets that take no argument. All are endless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Named {
    Squares,
    Triangulars,
    Factorials,
    Fibonacci,
    Primes,
}

pub(in crate::lang) const NAMED: [(Named, &str); 5] = [
    (Named::Squares, "squares"),
    (Named::Triangulars, "triangulars"),
    (Named::Factorials, "factorials"),
    (Named::Fibonacci, "fibonacci"),
    (Named::Primes, "primes"),
];

impl Named {
    pub fn name(self) -> &'static str {
        NAMED[self as usize].1
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// Both ends are included.
    Range {
        low: Expr,
        high: Option<Expr>,
        step: Expr,
    },
    /// In any order, and perhaps with repeats.
    Items(Vec<Expr>),
    /// Constants, ascending and without repeats.
    Sorted(Arc<[Int]>),
    /// A parameter that is a set, or a list of numbers whose order and repeats do not matter.
    Param(usize),
    /// The entries of a list, set or text. A loop takes those of a list in their order, with their repeats.
    Of(Expr),
    Named(Named),
    Powers(Expr),
    Divisors(Expr),
    Digits(Expr),
    Upto(Box<Set>, Expr),
    Except(Box<Set>, Box<Set>),
}

impl Set {
    /// Visits the sets that `upto` and `except` join.
    pub fn for_each_simple(&self, visit: &mut dyn FnMut(&Set)) {
        match self {
            Set::Upto(set, _) => set.for_each_simple(visit),
            Set::Except(set, excluded) => {
                [set, excluded].into_iter().for_each(|set| set.for_each_simple(visit))
            }
            _ => visit(self),
        }
    }

    /// The parameters that it names as sets. Those in its expressions are not among them.
    pub fn params(&self) -> Vec<usize> {
        let mut params = Vec::new();
        self.for_each_simple(&mut |set| {
            params.extend(if let Set::Param(param) = set { Some(*param) } else { None })
        });
        params
    }

    /// Whether its members are the same at every position, and grow at least geometrically.
    pub fn is_sparse(&self) -> bool {
        matches!(self, Set::Powers(_) | Set::Named(Named::Factorials | Named::Fibonacci))
            && self.all(&Expr::is_fixed)
    }

    pub fn range(low: impl Into<Expr>, high: impl Into<Expr>) -> Set {
        Set::Range { low: low.into(), high: Some(high.into()), step: Expr::int(1) }
    }

    pub fn sorted(members: impl IntoIterator<Item = Int>) -> Set {
        Set::Sorted(Set::ascending(members))
    }

    pub fn ascending(members: impl IntoIterator<Item = Int>) -> Arc<[Int]> {
        let mut members: Vec<Int> = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        members.into()
    }

    /// Whether nothing in the way it is written bounds it.
    pub fn is_endless(&self) -> bool {
        match self {
            Set::Range { high, .. } => high.is_none(),
            Set::Named(_) | Set::Powers(_) => true,
            Set::Except(set, _) => set.is_endless(),
            _ => false,
        }
    }

    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Set::Range { low, high, step } => [low].into_iter().chain(high).chain([step]).for_each(visit),
            Set::Items(items) => items.iter().for_each(visit),
            Set::Sorted(_) | Set::Param(_) | Set::Named(_) => {}
            Set::Powers(x) | Set::Divisors(x) | Set::Digits(x) | Set::Of(x) => visit(x),
            Set::Upto(set, bound) => {
                set.for_each_expr(visit);
                visit(bound);
            }
            Set::Except(set, excluded) => [set, excluded].iter().for_each(|set| set.for_each_expr(visit)),
        }
    }

    /// Whether every expression directly in it passes `test`.
    pub fn all(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let mut passed = true;
        self.for_each_expr(&mut |expr| passed = passed && test(expr));
        passed
    }

    /// The same set over changed expressions.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Set {
        match self {
            Set::Range { low, high, step } => {
                Set::Range { low: change(low), high: high.as_ref().map(&mut *change), step: change(step) }
            }
            Set::Items(items) => Set::Items(items.iter().map(change).collect()),
            Set::Sorted(_) | Set::Param(_) | Set::Named(_) => self.clone(),
            Set::Of(x) => Set::Of(change(x)),
            Set::Powers(x) => Set::Powers(change(x)),
            Set::Divisors(x) => Set::Divisors(change(x)),
            Set::Digits(x) => Set::Digits(change(x)),
            Set::Upto(set, bound) => Set::Upto(Box::new(set.map(change)), change(bound)),
            Set::Except(set, excluded) => {
                Set::Except(Box::new(set.map(change)), Box::new(excluded.map(change)))
            }
        }
    }
}
