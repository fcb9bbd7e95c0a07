//! Clauses, and the names that they bind.

use super::{Parser, too_deep};
use crate::error::Span;
use crate::lang::lexer::Kind;
use crate::lang::{Clause, Comprehension, Expr, Function, MAX_NESTING, Node, Set, Var};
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
    pub(super) fn starts_clause(&self, at: usize) -> bool {
        let after_operand = || matches!(self.tokens[at - 1].word(), "" | ")" | "]" | "}" | ".." | "..=");
        matches!(self.tokens[at].word(), "for" | "let") || (self.tokens[at].word() == "if" && after_operand())
    }

    /// Whether clauses come before the open brackets close.
    pub(super) fn has_clauses(&self) -> bool {
        matches!(self.tokens[self.find_outside_brackets(Self::starts_clause)].word(), "for" | "if" | "let")
    }

    /// Parses `HEAD CLAUSES`. The clauses are read first, since the head uses the names that they bind.
    pub(super) fn with_clauses<T>(
        &mut self,
        head: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Clause>)> {
        let (head_start, outer) = (self.at, self.hidden.len());
        let head_end = self.find_outside_brackets(Self::starts_clause);
        self.at = head_end;
        let clauses = self.clauses()?;
        if !self.at_end() && !matches!(self.word(), ")" | "]" | "}") {
            return Err(self.unexpected("`for`, `if`, `let` or the end of the rule"));
        }
        let end = std::mem::replace(&mut self.at, head_start);
        let head = head(self)?;
        if self.at != head_end {
            return Err(self.unexpected("`,`, a clause or the end of the rule"));
        }
        self.at = end;
        for (name, before) in self.hidden.drain(outer..).rev() {
            match before {
                Some(var) => self.scope.insert(name, var),
                None => self.scope.remove(&name),
            };
        }
        Ok((head, clauses))
    }

    pub(super) fn comprehension(&mut self) -> Result<Expr> {
        let (start, outer) = (self.span(), std::mem::replace(&mut self.may_hide, true));
        let (head, clauses) = self.with_clauses(|parser| {
            let head = parser.value()?;
            let help =
                "clauses follow one value; make several a list, as in `[[a, b] for a in A for b in B]`";
            if parser.word() == "," { Err(parser.unexpected("a clause").with_help(help)) } else { Ok(head) }
        })?;
        self.may_hide = outer;
        let names =
            clauses.iter().filter_map(Clause::local).map(|local| self.locals[local].clone()).collect();
        self.node(Node::Comprehension(Box::new(Comprehension { head, clauses, names })), start)
    }

    fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        while clauses.len() <= MAX_NESTING {
            let keyword = self.word();
            if !matches!(keyword, "if" | "let" | "for") {
                return Ok(clauses);
            }
            self.at += 1;
            if keyword == "if" {
                clauses.push(Clause::If(self.condition()?));
                continue;
            }
            let (start, is_tuple) = (self.span(), self.eat("("));
            let names =
                if is_tuple { self.listed(")", Self::expect_name)? } else { vec![self.expect_name()?] };
            let span = self.since(start);
            self.expect(if keyword == "let" { "=" } else { "in" })?;
            let source = if keyword == "let" { Err(self.value()?) } else { Ok(self.loop_set()?) };
            // The list that is unpacked has a name that no user can type.
            let whole =
                if is_tuple { (format!("entry'{}", self.locals.len()), span) } else { names[0].clone() };
            let whole = self.local(whole)?;
            clauses
                .push(source.map_or_else(|value| Clause::Let(whole, value), |set| Clause::For(whole, set)));
            let call = |function, arguments| Expr::new(Node::Call(function, arguments), span);
            let list =
                call(Function::Unpack(names.len()), vec![Expr::new(Node::Var(Var::Local(whole)), span)]);
            for (name, index) in names.into_iter().zip(0..).filter(|(name, _)| is_tuple && name.0 != "_") {
                let entry = call(Function::Entry, vec![list.clone(), Expr::int(index)]);
                clauses.push(Clause::Let(self.local(name)?, entry));
            }
        }
        Err(too_deep(self.span()))
    }

    fn local(&mut self, (name, span): (String, Span)) -> Result<usize> {
        let before = if self.may_hide { self.scope.remove(&name) } else { None };
        self.declare(&name, span, Var::Local(self.locals.len()))?;
        self.hidden.push((name.clone(), before));
        self.locals.push(name);
        Ok(self.locals.len() - 1)
    }

    fn loop_set(&mut self) -> Result<Set> {
        let (start, set) = (self.span(), self.set()?);
        if self.word() == "," && matches!(&set, Set::Of(first) if !self.is_several(first)) {
            self.at = self.find_outside_brackets(Self::starts_clause);
            let help = format!("write `{{{}}}`", self.typed(self.since(start)));
            return Err(Error::input("several members need braces").at(self.since(start)).with_help(help));
        }
        if set.is_endless() {
            // A family has no position to end at.
            let (typed, has_position) = (
                self.typed(self.since(start)),
                self.scope.iter().any(|(_, var)| matches!(var, Var::Position(_))),
            );
            let help = match has_position {
                true => format!("cut it off: `{typed} upto {}`", self.names[0]),
                false => format!("cut it off: `{typed} upto 1e7` is within reach of listing"),
            };
            return Err(Error::input("this loop never ends").at(self.since(start)).with_help(help));
        }
        Ok(set)
    }
}
