//! Types that are known in part, and what makes two of them one.

use crate::lang::{MAX_LIST_DEPTH, Type};

/// A type in a [`Terms`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term(usize);

pub(super) const NUMBER: Term = Term(0);
pub(super) const SET: Term = Term(1);
pub(super) const TEXT: Term = Term(2);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Number,
    Set,
    Text,
    List(Term),
    /// A list or a text of these entries.
    Sequence(Term),
    /// A list, a text or a set of these entries.
    Collection(Term),
    Open,
}

/// Each is a shape, or the same as another.
pub(super) struct Terms(Vec<Result<Shape, Term>>);

impl Terms {
    pub(super) fn new() -> Terms {
        Terms(vec![Ok(Shape::Number), Ok(Shape::Set), Ok(Shape::Text)])
    }

    pub(super) fn fresh(&mut self, shape: Shape) -> Term {
        self.0.push(Ok(shape));
        Term(self.0.len() - 1)
    }

    pub(super) fn of(&mut self, known: &Type) -> Term {
        let shape = match known {
            Type::Number => return NUMBER,
            Type::Set => return SET,
            Type::Text => return TEXT,
            Type::List(item) => Shape::List(self.of(item)),
            Type::Sequence(item) => Shape::Sequence(self.of(item)),
            Type::Any => Shape::Open,
        };
        self.fresh(shape)
    }

    fn root(&self, mut term: Term) -> (Term, Shape) {
        loop {
            match self.0[term.0] {
                Ok(shape) => return (term, shape),
                Err(same) => term = same,
            }
        }
    }

    pub(super) fn shape(&self, term: Term) -> Shape {
        self.root(term).1
    }

    /// A term, its entries' term, and so on, for as long as they are lists.
    fn chain(&self, term: Term) -> impl Iterator<Item = Term> {
        std::iter::successors(Some(self.root(term).0), |&term| match self.shape(term) {
            Shape::List(item) | Shape::Sequence(item) | Shape::Collection(item) => Some(self.root(item).0),
            _ => None,
        })
    }

    pub(super) fn is_too_deep(&self, term: Term) -> bool {
        self.chain(term).nth(MAX_LIST_DEPTH + 1).is_some()
    }

    /// Makes two types one, if they can be.
    pub(super) fn unify(&mut self, mut a: Term, mut b: Term) -> bool {
        use Shape::{Collection, List, Open, Sequence};
        let vagueness = |shape| match shape {
            Open => 3,
            Collection(_) => 2,
            Sequence(_) => 1,
            _ => 0,
        };
        loop {
            let mut pair = [self.root(a), self.root(b)];
            // Of two that are as vague, the later gives way, which keeps the paths to a root short.
            pair.sort_by_key(|&(term, shape)| (vagueness(shape), term.0));
            let [(clear, shape), (vague, other)] = pair;
            if clear == vague {
                return true;
            }
            // Only a text is of the type of its own entries.
            let is_nested =
                self.chain(clear).any(|term| term == vague) || self.chain(vague).any(|term| term == clear);
            if is_nested && clear != TEXT {
                return self.unify(clear, TEXT) && self.unify(vague, TEXT);
            }
            let items = match (shape, other) {
                (_, Open) => None,
                (List(x), List(y)) | (List(x) | Sequence(x) | Collection(x), Sequence(y) | Collection(y)) => {
                    Some((x, y))
                }
                (Shape::Text, Sequence(y) | Collection(y)) => Some((TEXT, y)),
                (Shape::Set, Collection(y)) => Some((NUMBER, y)),
                _ => return false,
            };
            // A failure must leave both as they were, for the message.
            if let Some((x, y)) = items
                && !self.may_unify(x, y)
            {
                return false;
            }
            self.0[vague.0] = Err(clear);
            let Some(items) = items else { return true };
            (a, b) = items;
        }
    }

    /// False where the types plainly differ.
    fn may_unify(&self, a: Term, b: Term) -> bool {
        self.chain(a).zip(self.chain(b)).all(|(a, b)| match (self.shape(a), self.shape(b)) {
            (Shape::Open, _) | (_, Shape::Open) => true,
            (a, b) => (a == Shape::Number) == (b == Shape::Number),
        })
    }

    /// What is known of a type. A collection is a list unless something says otherwise.
    pub(super) fn resolve(&self, term: Term) -> Type {
        let chain: Vec<Term> = self.chain(term).take(MAX_LIST_DEPTH + 2).collect();
        chain.into_iter().rev().fold(Type::Any, |item, term| match self.shape(term) {
            Shape::Number => Type::Number,
            Shape::Set => Type::Set,
            Shape::Text => Type::Text,
            Shape::Open => Type::Any,
            Shape::Sequence(_) | Shape::Collection(_)
                if matches!(item, Type::Any | Type::Text | Type::Sequence(_)) =>
            {
                Type::Sequence(item.into())
            }
            _ => Type::list(item),
        })
    }
}
