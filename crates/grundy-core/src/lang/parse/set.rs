//! Sets, and the values that may be sets.

use super::{Parser, too_deep};
use crate::error::Span;
use crate::lang::expr::set::NAMED;
use crate::lang::{Expr, MAX_NESTING, Node, Set};
use crate::{Error, Result};

type Constructor = fn(Expr) -> Set;

const WITH_ARGUMENT: [(&str, Constructor); 3] =
    [("powers", Set::Powers), ("divisors", Set::Divisors), ("digits", Set::Digits)];

pub(in crate::lang) fn built_in_sets() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|named| named.1).chain(WITH_ARGUMENT.iter().map(|set| set.0))
}

impl Parser {
    /// An expression, or a set form that needs no brackets here.
    pub(super) fn value(&mut self) -> Result<Expr> {
        let (start, first) = (self.span(), self.expr()?);
        if !matches!(self.word(), ".." | "..=" | "upto" | "except") {
            return Ok(first);
        }
        let set = self.set_from(first)?;
        self.node(Node::Set(Box::new(set)), start)
    }

    pub(super) fn set(&mut self) -> Result<Set> {
        let first = self.bits()?;
        self.set_from(first)
    }

    fn set_from(&mut self, first: Expr) -> Result<Set> {
        let mut set = self.simple_set(first)?;
        for _ in 0..MAX_NESTING {
            if self.eat("upto") {
                set = Set::Upto(Box::new(set), self.bits()?);
            } else if self.eat("except") {
                let first = self.bits()?;
                set = Set::Except(Box::new(set), Box::new(self.simple_set(first)?));
            } else {
                return Ok(set);
            }
        }
        Err(too_deep(self.span()))
    }

    fn simple_set(&mut self, low: Expr) -> Result<Set> {
        if !self.eat("..") && !self.eat("..=") {
            return Ok(match low.node() {
                // Brackets can nest `upto` and `except` without end, and only an expression knows its depth.
                Node::Set(set) if !matches!(**set, Set::Upto(..) | Set::Except(..)) => (**set).clone(),
                _ => Set::Of(low),
            });
        }
        let closers =
            ["step", "upto", "except", "for", "if", "let", "and", "or", "then", "else", ",", ")", "]", "}"];
        let high = if self.at_end() || closers.contains(&self.word()) { None } else { Some(self.bits()?) };
        let step = if self.eat("step") { self.bits()? } else { Expr::int(1) };
        Ok(Set::Range { low, high, step })
    }

    /// What follows the name of a built-in set.
    pub(super) fn named_set(&mut self, name: &str, span: Span) -> Result<Set> {
        let arguments = if self.eat("(") { Some(self.listed(")", Self::expr)?) } else { None };
        let named = NAMED.iter().find(|named| named.1 == name);
        let with_argument = WITH_ARGUMENT.iter().find(|set| set.0 == name);
        let (takes, help) = match (named, with_argument, arguments.as_deref()) {
            (Some(&(named, _)), _, None) => return Ok(Set::Named(named)),
            (_, Some((_, set)), Some([argument])) => return Ok(set(argument.clone())),
            (Some(_), ..) => ("no argument", format!("write `{name}`, or `{name} upto n`")),
            _ => ("one number", format!("write `{name}({})`", if name == "powers" { "2" } else { "n" })),
        };
        Err(Error::input(format!("`{name}` takes {takes}")).at(self.since(span)).with_help(help))
    }
}
