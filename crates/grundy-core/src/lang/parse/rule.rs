//! Rules, and their options.

use std::sync::Arc;

use super::Parser;
use crate::error::Span;
use crate::lang::lexer::{Kind, Token};
use crate::lang::{Expr, PartRule, Rule};
use crate::{Error, Result};

impl Parser {
    /// Each item of a statement, with its place.
    fn choices<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<(T, Span)>> {
        let mut choices = Vec::new();
        loop {
            let start = self.span();
            choices.push((item(self)?, self.since(start)));
            if !self.eat(",") {
                return Ok(choices);
            }
        }
    }

    /// What follows `take`.
    pub(super) fn take(&mut self) -> Result<Vec<Rule>> {
        let (sets, clauses) = self.with_clauses(|parser| parser.choices(Self::set))?;
        self.check_amounts(&sets)?;
        self.locals.push("k'".to_owned());
        let locals: Arc<[String]> = std::mem::take(&mut self.locals).into();
        let rule = |(set, span)| Rule::take(set, &clauses, locals.len() - 1, locals.clone(), span);
        Ok(sets.into_iter().map(rule).collect())
    }

    /// What follows `->` in a rule: the options that leave parts, and the option `win`.
    pub(super) fn moves(&mut self) -> Result<(Vec<Rule>, Vec<Rule>)> {
        let mut is_win = Vec::new();
        let mut rules = self.options_by(|parser| {
            is_win.push(parser.eat_win());
            if is_win[is_win.len() - 1] { Ok(Vec::new()) } else { parser.option() }
        })?;
        let mut is_win = is_win.into_iter();
        let wins = rules.extract_if(.., |_| is_win.next() == Some(true)).collect();
        Ok((rules, wins))
    }

    /// What follows `->` in a layout.
    pub(super) fn options(&mut self) -> Result<Vec<Rule>> {
        self.locals.clear();
        self.options_by(Self::option)
    }

    fn options_by(&mut self, option: impl FnMut(&mut Self) -> Result<Vec<PartRule>>) -> Result<Vec<Rule>> {
        let (options, clauses) = self.with_clauses(|parser| parser.choices(option))?;
        let locals: Arc<[String]> = std::mem::take(&mut self.locals).into();
        let rule = |(parts, span)| Rule { clauses: clauses.clone(), parts, locals: locals.clone(), span };
        Ok(options.into_iter().map(rule).collect())
    }

    /// A user's name anywhere in the rules hides the built-in one.
    fn eat_win(&mut self) -> bool {
        let is_win = |token: &Token| matches!(&token.kind, Kind::Name(name) if name == "win");
        let binds = |[keyword, name]: &[Token; 2]| matches!(keyword.word(), "for" | "let") && is_win(name);
        let found = is_win(self.ahead(0))
            && !self.scope.contains_key("win")
            && !self.tokens.array_windows().any(binds);
        self.at += usize::from(found);
        found
    }

    fn option(&mut self) -> Result<Vec<PartRule>> {
        if self.word() != "[" {
            let position = self.position()?;
            self.warn_of_alternatives(&position[0]);
            return Ok(vec![PartRule::plain(position)]);
        }
        let mut parts = self.parts()?;
        while self.eat("+") {
            parts.extend(self.parts()?);
        }
        Ok(parts)
    }

    fn parts(&mut self) -> Result<Vec<PartRule>> {
        let start = self.span();
        if !self.eat("[") {
            return Err(self.unexpected("`[`").with_help(match self.has_tuples() {
                true => "parts add as `[a] + [b]`; write a count as `[a] * (k + 1)`",
                false => {
                    "square brackets at the start of an option list its parts; write one list as `([x] + A)`"
                }
            }));
        }
        let mut parts = if self.has_clauses() {
            let (position, clauses) = self.with_clauses(Self::position)?;
            self.expect("]")?;
            vec![PartRule { position, clauses, copies: None }]
        } else {
            self.listed("]", |parser| parser.position().map(PartRule::plain))?
        };
        if self.word() == "[" {
            let error =
                Error::input("at the start of an option, square brackets list the parts that a move leaves");
            return Err(error
                .at(self.since(start))
                .with_help("to index a list, put it all in round brackets"));
        }
        if self.eat("*") {
            let copies = self.signed()?;
            if matches!(self.word(), "*" | "/" | "%" | "-") {
                let error = Error::input("a number of copies that is not one term needs brackets");
                return Err(error.at(copies.span().to(self.span())).with_help("write `[a] * (k / 2)`"));
            }
            parts.iter_mut().for_each(|part| part.copies = Some(copies.clone()));
        }
        Ok(parts)
    }

    pub(super) fn position(&mut self) -> Result<Vec<Expr>> {
        let start = self.span();
        if self.names.len() == 1 {
            self.refuse_tuple_as_split()?;
            return Ok(vec![self.value()?]);
        }
        let numbers = if self.eat("(") { self.listed(")", Self::value)? } else { vec![self.value()?] };
        if numbers.len() != self.names.len() {
            let message =
                format!("a position has {} entries, and this has {}", self.names.len(), numbers.len());
            let help = format!("write it like `({})`", self.names.join(", "));
            return Err(Error::input(message).at(self.since(start)).with_help(help));
        }
        Ok(numbers)
    }
}
