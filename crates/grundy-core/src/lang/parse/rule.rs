//! Rules: their options and clauses.

use std::sync::Arc;

use super::{Meaning, Parser, too_deep};
use crate::error::Span;
use crate::lang::lexer::Kind;
use crate::lang::{Clause, Expr, MAX_NESTING, ParamKind, PartRule, Rule, Set, Var};
use crate::{Error, Result};

impl Parser {
    /// The first token from here, outside brackets, that passes `test`; else the closing bracket or the end.
    pub(super) fn find_outside_brackets(&self, test: impl Fn(&Self, usize) -> bool) -> usize {
        let mut depth = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(self.at) {
            match token.word() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 0 => return at,
                ")" | "]" | "}" => depth -= 1,
                _ if token.kind == Kind::End || (depth == 0 && test(self, at)) => return at,
                _ => {}
            }
        }
        self.tokens.len() - 1
    }

    /// An `if` starts a clause when an operand has just ended, and an expression otherwise.
    fn starts_clause(&self, at: usize) -> bool {
        let after_operand = || matches!(self.tokens[at - 1].word(), "" | ")" | "]" | "}" | ".." | "..=");
        matches!(self.tokens[at].word(), "for" | "let") || (self.tokens[at].word() == "if" && after_operand())
    }

    /// Parses `HEAD CLAUSES`. The clauses are read first, since the head uses the names that they bind.
    fn with_clauses<T>(&mut self, head: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Clause>)> {
        let (head_start, first_local) = (self.at, self.locals.len());
        let head_end = self.find_outside_brackets(Self::starts_clause);
        self.at = head_end;
        let clauses = self.clauses()?;
        if !self.at_end() && self.word() != "]" {
            return Err(self.unexpected("`for`, `if`, `let` or the end of the rule"));
        }
        let end = std::mem::replace(&mut self.at, head_start);
        let head = head(self)?;
        if self.at != head_end {
            return Err(self.unexpected("`,`, a clause or the end of the rule"));
        }
        self.at = end;
        for (local, name) in self.locals.iter().enumerate().skip(first_local) {
            if self.scope.get(name) == Some(&Meaning::Number(Var::Local(local))) {
                self.scope.remove(name);
            }
        }
        Ok((head, clauses))
    }

    fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        while clauses.len() <= MAX_NESTING {
            if self.eat("if") {
                clauses.push(Clause::If(self.condition()?));
            } else if self.eat("let") {
                let name = self.expect_name()?;
                self.expect("=")?;
                let value = self.expr()?;
                clauses.push(Clause::Let(self.local(name)?, value));
            } else if self.eat("for") {
                let name = self.expect_name()?;
                self.expect("in")?;
                let set = self.loop_set()?;
                clauses.push(Clause::For(self.local(name)?, set));
            } else {
                return Ok(clauses);
            }
        }
        Err(too_deep(self.span()))
    }

    fn local(&mut self, (name, span): (String, Span)) -> Result<usize> {
        self.declare(&name, span, Meaning::Number(Var::Local(self.locals.len())))?;
        self.locals.push(name);
        Ok(self.locals.len() - 1)
    }

    fn loop_set(&mut self) -> Result<Set> {
        let start = self.span();
        let is_list = |meaning: &Meaning| matches!(meaning, Meaning::Collection(_, ParamKind::List));
        if self.at_set_form() && self.name().and_then(|name| self.scope.get(name)).is_some_and(is_list) {
            let name = self.typed(start);
            let help = format!("write `for i in 0..len({name})-1` and use `{name}[i]`");
            return Err(Error::input(format!("`{name}` is a list, and `for` needs a set"))
                .at(start)
                .with_help(help));
        }
        let set = self.set()?;
        if self.word() == "," && matches!(set, Set::Items(_)) {
            self.at = self.find_outside_brackets(Self::starts_clause);
            let help = format!("write `{{{}}}`", self.typed(self.since(start)));
            return Err(Error::input("several members need braces").at(self.since(start)).with_help(help));
        }
        if set.is_endless() {
            let help = format!("cut it off: `{} upto {}`", self.typed(self.since(start)), self.names[0]);
            return Err(Error::input("this loop never ends").at(self.since(start)).with_help(help));
        }
        Ok(set)
    }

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

    /// What follows `->`.
    pub(super) fn options(&mut self) -> Result<Vec<Rule>> {
        let (options, clauses) = self.with_clauses(|parser| parser.choices(Self::option))?;
        let locals: Arc<[String]> = std::mem::take(&mut self.locals).into();
        let rule = |(parts, span)| Rule { clauses: clauses.clone(), parts, locals: locals.clone(), span };
        Ok(options.into_iter().map(rule).collect())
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
            return Err(self
                .unexpected("`[`")
                .with_help("parts add as `[a] + [b]`; write a count as `[a] * (k + 1)`"));
        }
        let has_clauses = self.tokens[self.find_outside_brackets(Self::starts_clause)].word() != "]";
        let mut parts = if has_clauses {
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

    fn position(&mut self) -> Result<Vec<Expr>> {
        let start = self.span();
        if self.names.len() == 1 {
            self.refuse_tuple_as_split()?;
            return Ok(vec![self.expr()?]);
        }
        let numbers = if self.eat("(") { self.listed(")", Self::expr)? } else { vec![self.expr()?] };
        if numbers.len() != self.names.len() {
            let message =
                format!("a position has {} numbers, and this has {}", self.names.len(), numbers.len());
            let help = format!("write it like `({})`", self.names.join(", "));
            return Err(Error::input(message).at(self.since(start)).with_help(help));
        }
        Ok(numbers)
    }
}
