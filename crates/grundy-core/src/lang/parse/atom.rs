//! The operands of expressions: literals, names, calls, and what stands in brackets.

use super::set::built_in_sets;
use super::{Parser, too_large};
use crate::error::Span;
use crate::lang::function::FUNCTIONS;
use crate::lang::lexer::{Kind, unquote};
use crate::lang::operator::{BINARY, UNARY, level};
use crate::lang::{Binary, Expr, Function, Node, Set};
use crate::{Datum, Error, Result};

/// `distinct` of more values would be written out as over half a million comparisons.
const MAX_DISTINCT: usize = 1000;

impl Parser {
    pub(super) fn atom(&mut self) -> Result<Expr> {
        let (start, node) = (self.span(), self.operand()?);
        let mut atom = self.node(node, start)?;
        while self.eat("[") {
            let index = self.value()?;
            self.expect("]")?;
            atom = self.node(Node::Call(Function::Entry, vec![atom, index]), start)?;
        }
        Ok(atom)
    }

    fn operand(&mut self) -> Result<Node> {
        let (start, kind) = (self.span(), self.ahead(0).kind.clone());
        if !matches!(kind, Kind::Number(_) | Kind::Quoted(_) | Kind::Name(_) | Kind::Word("(" | "[" | "{")) {
            return Err(self.unexpected("a number or a name"));
        }
        self.at += 1;
        let (node, closer) = match kind {
            Kind::Number(value) => return Ok(Node::Const(value)),
            Kind::Quoted(text) => return Ok(Node::Datum(Datum::text(&unquote(&text)?))),
            Kind::Name(name) => return self.named(&name, start),
            Kind::Word("[") if self.has_clauses() => (self.comprehension()?.node().clone(), "]"),
            Kind::Word("[") => return Ok(Node::Call(Function::List, self.listed("]", Self::value)?)),
            Kind::Word("{") if self.has_clauses() => {
                (Node::Call(Function::Set, vec![self.comprehension()?]), "}")
            }
            Kind::Word("{") => return Ok(Node::Set(Box::new(Set::Items(self.listed("}", Self::value)?)))),
            _ => (self.value()?.node().clone(), ")"),
        };
        self.expect(closer).map(|()| node)
    }

    /// What a name that was just read starts.
    fn named(&mut self, name: &str, span: Span) -> Result<Node> {
        let is_call = self.word() == "(";
        match self.scope.get(name).copied() {
            // A printed formula must paste back even if a parameter is called `g` or `max`.
            _ if is_call && self.in_formula && (name == "g" || is_function(name)) => self.call(name, span),
            Some(_) if is_call => {
                let hidden = if is_function(name) { "; your name hides the built-in one" } else { "" };
                let error = Error::input(format!("`{name}` is not a function{hidden}")).at(span);
                Err(error.with_help(format!("to multiply, write `{name} * (…)`; for an entry, `{name}[…]`")))
            }
            Some(var) => Ok(Node::Var(var)),
            None if is_call && name == "winning" => self.winning(span),
            None if is_call && is_function(name) => self.call(name, span),
            None if built_in_sets().any(|set| set == name) => {
                Ok(Node::Set(Box::new(self.named_set(name, span)?)))
            }
            None => Err(self.unknown_name(name, span)),
        }
    }

    fn call(&mut self, name: &str, start: Span) -> Result<Node> {
        self.at += 1;
        let arguments = match self.has_clauses() {
            true => self.comprehension().and_then(|list| self.expect(")").map(|()| vec![list]))?,
            false => self.listed(")", Self::value)?,
        };
        let function = FUNCTIONS.iter().find(|function| function.1 == name);
        let unary = UNARY.iter().find(|function| function.1 == name).map(|function| function.0);
        let binary = BINARY.iter().find(|function| function.1 == name).map(|function| function.0);
        let wanted = match (function, unary, binary, &arguments[..]) {
            (Some((function, _, names)), ..) if names.len() == arguments.len() => {
                return Ok(Node::Call(*function, arguments));
            }
            (_, Some(op), _, [a]) => return Ok(Node::Unary(op, a.clone())),
            (_, Some(_), ..) => "one number".to_owned(),
            (.., Some(op), [a, b]) => return Ok(Node::Binary(op, a.clone(), b.clone())),
            (.., Some(op), [_, _, ..]) if op.is_associative() => {
                return Ok(self.joined(op, &arguments)?.node().clone());
            }
            (Some((Function::Distinct, ..)), .., [_, _, ..]) => return self.distinct(&arguments, start),
            (Some((_, _, [only])), ..) => format!("one argument, as in `{name}({only})`"),
            (Some((_, _, names)), ..) => {
                format!("{} arguments, as in `{name}({})`", names.len(), names.join(", "))
            }
            (.., Some(Binary::Iroot), _) => "two numbers, as in `iroot(x, 3)`".to_owned(),
            (.., Some(Binary::Ilog), _) => "two numbers, as in `ilog(x, 2)`".to_owned(),
            _ if name == "g" && arguments.len() == self.names.len() => return Ok(Node::Recur(arguments)),
            _ if name == "g" => format!("a position, as in `g({})`", self.names.join(", ")),
            _ => "two or more numbers".to_owned(),
        };
        Err(Error::input(format!("`{name}` takes {wanted}")).at(self.since(start)))
    }

    fn distinct(&self, arguments: &[Expr], start: Span) -> Result<Node> {
        if arguments.len() > MAX_DISTINCT {
            return Err(too_large(self.since(start)));
        }
        let pairs =
            arguments.iter().enumerate().flat_map(|(i, a)| arguments[i + 1..].iter().map(move |b| (a, b)));
        let tests: Vec<Expr> = pairs.map(|(a, b)| a.clone().binary(Binary::Ne, b)).collect();
        Ok(self.joined(Binary::And, &tests)?.node().clone())
    }
}

pub(in crate::lang) fn functions() -> impl Iterator<Item = &'static str> {
    let all = UNARY.iter().map(|f| (f.1, f.2)).chain(BINARY.iter().map(|f| (f.1, f.2)));
    let on_numbers = all.filter(|&(_, level)| level == level::ATOM).map(|(name, _)| name);
    on_numbers.chain(FUNCTIONS.iter().map(|f| f.1).filter(|name| !matches!(*name, "min" | "max")))
}

pub(super) fn is_function(name: &str) -> bool {
    functions().any(|function| function == name)
}
