//! Text to checked rules, formulas and judge layouts, and formulas back to text.

mod check;
mod expr;
mod family;
mod formula;
mod function;
mod layout;
mod lexer;
mod operator;
mod output;
mod parse;
mod print;
mod rule;
mod rules;
mod types;

pub use expr::{Clause, Comprehension, Expr, List, Named, Node, Set, Var};
pub use family::Family;
pub use formula::Formula;
pub use function::Function;
pub use layout::{Field, Group, Item, Layout, Repeat, Times, Variable};
pub use operator::{Binary, Unary};
pub use output::{Fallback, MoveName, Output, Piece, Template, Winning};
pub use print::Names;
pub use rule::{PartRule, Rule};
pub use rules::{Contest, Formats, Param, Rules, Wins};
pub use types::Type;

/// The longest text that is parsed, in bytes.
pub const MAX_TEXT: usize = 1 << 20;
/// How deep brackets, operators and clauses may nest.
pub const MAX_NESTING: usize = 200;
/// How deep lists may stand in lists.
pub const MAX_LIST_DEPTH: usize = 16;
/// The most entries in a position.
pub const MAX_ARITY: usize = 8;
/// The most decimal digits in an integer.
pub const MAX_DIGITS: usize = 10_000;

/// The keywords, the names of the functions, and those of the sets.
pub fn vocabulary() -> [Vec<&'static str>; 3] {
    [lexer::KEYWORDS.into(), parse::functions().collect(), parse::built_in_sets().collect()]
}
