//! Sets.

use super::{Meaning, Parser, too_deep};
use crate::lang::expr::set::NAMED;
use crate::lang::{Expr, MAX_NESTING, Set};
use crate::{Error, Result};

type Constructor = fn(Expr) -> Set;

const WITH_ARGUMENT: [(&str, Constructor); 3] =
    [("powers", Set::Powers), ("divisors", Set::Divisors), ("digits", Set::Digits)];

pub(super) fn built_in_sets() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|named| named.1).chain(WITH_ARGUMENT.iter().map(|set| set.0))
}

impl Parser {
    pub(super) fn set(&mut self) -> Result<Set> {
        let mut set = self.simple_set()?;
        for _ in 0..MAX_NESTING {
            if self.eat("upto") {
                set = Set::Upto(Box::new(set), self.bits()?);
            } else if self.eat("except") {
                set = Set::Except(Box::new(set), Box::new(self.simple_set()?));
            } else {
                return Ok(set);
            }
        }
        Err(too_deep(self.span()))
    }

    /// Whether a set starts here that does not start like an expression.
    pub(super) fn at_set_form(&self) -> bool {
        self.word() == "{"
            || self.name().is_some_and(|name| match self.scope.get(name) {
                Some(Meaning::Collection(..)) => self.ahead(1).word() != "[",
                Some(Meaning::Number(_)) => false,
                None => built_in_sets().any(|set| set == name),
            })
    }

    fn simple_set(&mut self) -> Result<Set> {
        if self.eat("{") {
            return self.listed("}", Self::expr).map(Set::Items);
        }
        if self.at_set_form() {
            return self.named_set();
        }
        let low = self.bits()?;
        if !self.eat("..") && !self.eat("..=") {
            return Ok(Set::Items(vec![low]));
        }
        let closers =
            ["step", "upto", "except", "for", "if", "let", "and", "or", "then", "else", ",", ")", "]", "}"];
        let high = if self.at_end() || closers.contains(&self.word()) { None } else { Some(self.bits()?) };
        let step = if self.eat("step") { self.bits()? } else { Expr::int(1) };
        Ok(Set::Range { low, high, step })
    }

    fn named_set(&mut self) -> Result<Set> {
        let (name, span) = self.expect_name()?;
        if let Some(&Meaning::Collection(param, _)) = self.scope.get(&name) {
            return Ok(Set::Param(param));
        }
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
