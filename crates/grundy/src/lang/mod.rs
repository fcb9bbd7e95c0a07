//! Text to checked rules, formulas and judge layouts, and formulas back to text.

mod expr;
mod formula;
mod layout;
mod lexer;
mod operator;
mod parse;
mod print;
mod rules;
mod set;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use expr::{Expr, List, Node, Var};
pub(crate) use formula::Formula;
pub(crate) use layout::{Count, Item, Layout};
pub(crate) use operator::{Binary, Unary};
pub(crate) use print::Names;
pub(crate) use rules::{Clause, Param, ParamKind, PartRule, Rule, Rules};
pub(crate) use set::{Named, Set};
pub(crate) use template::{Piece, Template};

/// The longest text that is parsed, in bytes.
pub(crate) const MAX_TEXT: usize = 1 << 20;
/// How deep brackets, operators and clauses may nest.
pub(crate) const MAX_NESTING: usize = 200;
/// The most numbers in a position.
pub(crate) const MAX_ARITY: usize = 8;
/// The most decimal digits in an integer.
pub(crate) const MAX_DIGITS: usize = 10_000;
