//! How exported code finds a value.

use super::spelling::{Holder, Spelling};
use crate::ask::Pattern;
use grundy_core::Expr;

pub(super) enum Method {
    Pattern(Box<Pattern>),
    /// A list with a cell for each position up to this corner.
    Table(Vec<i64>),
    Search,
}

impl Method {
    pub(super) fn is_outcome(&self) -> bool {
        matches!(self, Method::Pattern(pattern) if pattern.law.is_outcome())
    }

    pub(super) fn corner(&self) -> &[i64] {
        if let Method::Table(corner) = self { corner } else { &[] }
    }

    /// The place of a position in the table.
    pub(super) fn cell(&self, position: &[Expr]) -> Expr {
        let rest = position.iter().zip(self.corner()).skip(1);
        rest.fold(position[0].clone(), |cell, (number, side)| cell * (side + 1) + number)
    }

    /// The type of the variable that keeps the values, if there is one.
    pub(super) fn store(&self, lang: &'static Spelling) -> Option<&'static Holder> {
        match self {
            Method::Pattern(_) => None,
            Method::Table(_) => Some(&lang.types.table),
            Method::Search => Some(&lang.types.search),
        }
    }
}
