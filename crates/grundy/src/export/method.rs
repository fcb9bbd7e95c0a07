//! How exported code finds a value.

use super::spelling::{Holder, Spelling};
use crate::ask::Pattern;
use grundy_core::law::Sense;
use grundy_core::{Expr, Int};

#[derive(Clone)]
pub(super) enum Method {
    Pattern(Box<Pattern>),
    /// A list with a cell for each position up to this corner.
    Table(Vec<i64>),
    /// The same values, worked out beforehand and written out: a formula of lists, for the values or for who wins.
    Listed {
        corner: Vec<i64>,
        formula: Expr,
        sense: Sense,
    },
    Search,
    /// A search for who wins.
    Outcomes,
    Quotient(Box<Quotient>),
}

/// A misère quotient. Heaps of one element are of one kind.
#[derive(Clone)]
pub(super) struct Quotient {
    /// The last heap, if there is one.
    pub(super) corner: Vec<i64>,
    /// The kind of the heap, and how many there are.
    pub(super) kind: Expr,
    pub(super) kinds: i64,
    /// For each element, its product with each kind.
    pub(super) steps: Vec<Int>,
    pub(super) losing: Vec<Int>,
    /// From how many copies on, and with what period, the powers of every heap repeat.
    pub(super) powers: [i64; 2],
    pub(super) reason: String,
}

impl Method {
    pub(super) fn is_outcome(&self) -> bool {
        match self {
            Method::Pattern(pattern) => pattern.law.is_outcome(),
            Method::Listed { sense, .. } => *sense == Sense::Outcome,
            _ => matches!(self, Method::Outcomes),
        }
    }

    pub(super) fn is_search(&self) -> bool {
        matches!(self, Method::Search | Method::Outcomes)
    }

    pub(super) fn corner(&self) -> &[i64] {
        match self {
            Method::Table(corner) | Method::Listed { corner, .. } => corner,
            Method::Quotient(quotient) => &quotient.corner,
            _ => &[],
        }
    }

    /// The place of a position in the table.
    pub(super) fn cell(&self, position: &[Expr]) -> Expr {
        let rest = position.iter().zip(self.corner()).skip(1);
        rest.fold(position[0].clone(), |cell, (number, side)| cell * (side + 1) + number)
    }

    /// The type of the variable that keeps the values, if there is one.
    pub(super) fn store(&self, lang: &'static Spelling) -> Option<&'static Holder> {
        match self {
            Method::Pattern(_) | Method::Listed { .. } | Method::Quotient(_) => None,
            Method::Outcomes => Some(&lang.types.outcomes),
            Method::Table(_) => Some(&lang.types.table),
            Method::Search => Some(&lang.types.search),
        }
    }
}
