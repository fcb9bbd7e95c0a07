//! Text to checked rules, formulas and judge layouts, and formulas back to text.

mod expr;
mod formula;
mod layout;
mod lexer;
mod operator;
mod parse;
mod print;
mod rules;
mod template;

pub use expr::{Expr, List, Named, Node, Set, Var};
pub use formula::Formula;
pub use layout::{Count, Item, Layout};
pub use operator::{Binary, Unary};
pub use print::Names;
pub use rules::{Clause, Param, ParamKind, PartRule, Rule, Rules};
pub use template::{Piece, Template};

/// The longest text that is parsed, in bytes.
pub const MAX_TEXT: usize = 1 << 20;
/// How deep brackets, operators and clauses may nest.
pub const MAX_NESTING: usize = 200;
/// The most numbers in a position.
pub const MAX_ARITY: usize = 8;
/// The most decimal digits in an integer.
pub const MAX_DIGITS: usize = 10_000;
