//! The words of type errors, with the fix that is most likely meant.

use super::Checker;
use super::unify::{Shape, Term};
use crate::Error;
use crate::lang::{Binary, Expr, Function, Node, Type, Var, Variable};
use crate::text::excerpt;

impl Checker {
    pub(super) fn mismatch(&self, expr: &Expr, found: Term, wanted: Term) -> Error {
        let typed = excerpt(self.text.get(expr.span().range()).unwrap_or("this"));
        let (own, needed) = (self.terms.resolve(found), self.terms.resolve(wanted));
        let wanted = match (self.terms.shape(wanted), needed.item()) {
            (Shape::Collection(_), Type::Any) => "a list, a set or a text".to_owned(),
            (Shape::Collection(_), Type::Number) => "a list or a set of numbers".to_owned(),
            _ => needed.to_string(),
        };
        let help = match (&own, &needed, expr.node()) {
            (Type::Set, Type::Number, _) => {
                format!("loop over it, as in `m for m in {typed}`, or use `len`, `min`, `max` or `in`")
            }
            (Type::Text, Type::Number, _) => {
                format!("compare it, as in `{typed} == \"a\"`, or take `len({typed})`")
            }
            (_, Type::Number, Node::Call(Function::List, _)) => {
                "index it, as in `[0, 1, 2][i]`; a set is written in braces, `{1, 3, 4}`".to_owned()
            }
            (_, Type::Number, _) => {
                format!("use `{typed}[i]`, `len({typed})`, `sum({typed})` or `x in {typed}`")
            }
            (Type::Number, Type::Text, _) => format!("write `text({typed})`"),
            (Type::Number, _, Node::Var(Var::Position(_)))
                if self.position.len() > 1 || needed != Type::Set =>
            {
                format!("in the rules' pattern, `{typed}[]` marks a list or a text, and `{typed}{{}}` a set")
            }
            (Type::Number, _, Node::Var(Var::Param(place))) if *place >= self.params => "a name becomes a list after a repeat that adds no component, as in `N*x`; a position's numbers never do".to_owned(),
            (Type::Number, Type::Set, _) => format!("write `{{{typed}}}` for the set of it"),
            (Type::Number, ..) => format!("write `[{typed}]` for the list of it"),
            (Type::Set, Type::List(_) | Type::Sequence(_), _) => {
                format!("write `sorted({typed})` for its members as a list")
            }
            (_, Type::Set, _) if own.is_numbers() => {
                format!("write `{{x for x in {typed}}}` for the set of its entries")
            }
            (_, Type::Text, _) => format!("write `text({typed})` or `join({typed}, \"\")`"),
            _ => {
                "a list holds values of one type, a set holds numbers, and a text holds characters".to_owned()
            }
        };
        let error = Error::input(format!("`{typed}` is {own}, and {wanted} is needed here"));
        error.at(expr.span()).with_help(help)
    }

    /// The same error, with the operator that is meant where the left operand is of type `left`.
    pub(super) fn with_operator(&self, error: Error, op: Binary, left: Term) -> Error {
        match (op, self.terms.shape(left)) {
            (Binary::Add, Shape::Set) => error.with_help("write `S | T` for a union, or `S | {x}`"),
            (Binary::Sub, Shape::Set) => error.with_help("write `S except T`, or `S except x`"),
            (Binary::Sub, Shape::List(_) | Shape::Sequence(_) | Shape::Text) => error.with_help(
                "write `A[0.. except i]` to drop the entry at i, or `put(A, i, A[i] - k)` to lower it",
            ),
            _ => error,
        }
    }

    pub(super) fn with_function(&self, error: Error, function: Function, found: Term) -> Error {
        match (function, self.terms.shape(found)) {
            (Function::Min | Function::Max | Function::Distinct, Shape::Number) => {
                error.with_help("give it two or more numbers, or one list or set")
            }
            (Function::List, _) => error.with_help("the entries of a list are all of one type"),
            _ => error,
        }
    }
}

/// The error for a layout that reads a parameter as something other than its default.
pub(super) fn misread(name: &str, declared: &Type, Variable { of_type: read, span, .. }: &Variable) -> Error {
    let help = match (declared, read) {
        (Type::Number, Type::Text) => format!("declare it as `{name} = \"\"`"),
        (Type::Number, _) => format!(
            "to gather a list, declare `{name} = []`; to give each component its own, read it in the same brackets, as in `N*(b n)`"
        ),
        (Type::Text, _) => format!("write `word({name})`"),
        (_, Type::Number) => format!("write `K K*{name}`"),
        _ => format!("give it no default, or the default `{name} = []`"),
    };
    Error::input(format!("`{name}` is {declared}, and the layout reads it as {read}"))
        .at(*span)
        .with_help(help)
}
