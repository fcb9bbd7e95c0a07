//! The parser, which also resolves names.
//!
//! ```text
//! statement = PATTERN "->" option,… clause… | "take" set,… clause… | "octal" CODE | "misere" | "start" position
//!           | "param" (NAME ["=" value]),… | "require" expr | "input" item… | "output" TEXT "else" TEXT ["end" TEXT]
//! option    = position | parts ("+" parts)… | "win"
//! parts     = "[" (position,… | position clause…) "]" ["*" signed]
//! clause    = "for" names "in" set | "if" expr | "let" names "=" value
//! value     = expr | set
//! set       = simple ("upto" bits | "except" simple)…
//! simple    = bits [(".." | "..=") [bits] ["step" bits]]
//! expr      = "if" expr "then" value "else" expr | operators, in the levels of `operator::level`
//! atom      = (NUMBER | TEXT | NAME | NAME "(" values ")" | "(" value ")" | "[" values "]" | "{" values "}") ("[" value "]")…
//! values    = value,… | value clause…
//! item      = NAME | "_" | "word(" NAME ")" | TEXT | (COUNT | "{" expr "}") "*" item | "*" item ["until" NUMBER…]
//!           | ["case"] "(" item… ["->" option,… clause…] ")"
//! ```
//!
//! It knows no types: `+` may join lists, and `Set::Of` may hold a number. `check` settles those.

mod atom;
mod clause;
mod expr;
mod layout;
mod output;
mod rule;
mod set;
mod slips;
mod statement;

pub(super) use {atom::functions, set::built_in_sets};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{self, Kind, Token};
use super::{Expr, Family, Formats, Formula, MAX_NESTING, Node, Rules, Type, Var, check};
use crate::error::{Diagnostic, Span};
use crate::text::excerpt;
use crate::{Error, Result};

/// Chained comparisons and shared clauses are copied, so a short text can make a large tree.
const MAX_NODES: usize = 4_000_000;

#[derive(Default)]
struct Parser {
    text: Arc<str>,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    scope: FxHashMap<String, Var>,
    /// The names of the position's entries, and the types that their marks allow.
    names: Vec<String>,
    marks: Vec<Type>,
    params: Vec<String>,
    /// The parameters whose default is plainly a list or a set.
    collections: Vec<usize>,
    /// The locals of the statement in hand, in scope or not.
    locals: Vec<String>,
    /// The names of the open clauses, with what each meant before.
    hidden: Vec<(String, Option<Var>)>,
    /// Whether a clause may take a name that has a meaning already, as in a comprehension or a layout.
    may_hide: bool,
    in_formula: bool,
    holes: Option<output::Holes>,
    warnings: Vec<Diagnostic>,
}

impl Rules {
    pub fn parse(text: &str) -> Result<Rules> {
        Rules::parse_with(text, Formats::default())
    }

    /// The rules with other formats. These are read together with them, since a layout can decide a parameter's type.
    pub fn parse_with(text: &str, formats: Formats) -> Result<Rules> {
        let graphs = formats.graphs.clone();
        let mut parsed = Parser::default().on_text(text, true, |parser| parser.rules(formats))?;
        graphs.into_iter().for_each(|graph| parsed.params[graph].of_type = Type::list(Type::Set));
        check::rules(&parsed)
    }
}

impl Formula {
    /// Parses a formula in the names of `rules`. A leading `g(…) =` may rename the position's numbers.
    pub fn parse(text: &str, rules: &Rules) -> Result<Formula> {
        let position = rules.names.iter().zip(0..).map(|(name, axis)| (name.clone(), Var::Position(axis)));
        let params =
            rules.params.iter().zip(0..).map(|(param, index)| (param.name.clone(), Var::Param(index)));
        let scope = position.chain(params).collect();
        Parser { scope, names: rules.names.clone(), in_formula: true, ..Parser::default() }.on_text(
            text,
            false,
            |parser| {
                parser.formula_head(rules.arity())?;
                let expr = parser.expr()?;
                parser.expect_last()?;
                Ok(Formula { expr: check::formula(&expr, &parser.text, rules)?, text: parser.text.clone() })
            },
        )
    }
}

impl Family {
    /// Parses options with clauses, in the parameters of `rules`, and an expression in their variables.
    pub fn parse(text: &str, weight: Option<&str>, rules: &Rules) -> Result<Family> {
        let scope = rules
            .params
            .iter()
            .zip(0..)
            .map(|(param, index)| (param.name.clone(), Var::Param(index)))
            .collect();
        let mut parser =
            Parser { scope, names: rules.names.clone(), marks: rules.types.clone(), ..Parser::default() };
        let options = parser.on_text(text, false, |parser| {
            let options = parser.options()?;
            parser.expect_last().map(|()| options)
        })?;
        parser.scope.extend(options[0].bound().map(|(name, local)| (name.to_owned(), Var::Local(local))));
        parser.locals = options[0].locals.to_vec();
        let weight = weight.map(|text| {
            parser.on_text(text, false, |parser| {
                let expr = parser.expr()?;
                parser.expect_last().map(|()| Formula { expr, text: text.into() })
            })
        });
        check::family(&Family { rules: options, text: text.into(), weight: weight.transpose()? }, rules)
    }
}

impl Parser {
    /// Reads another text, with the names that are in scope.
    fn on_text<T>(
        &mut self,
        text: &str,
        by_lines: bool,
        parse: impl FnOnce(&mut Parser) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.text, text.into());
        let tokens = lexer::typed(text).and_then(|typed| lexer::tokens(&typed, by_lines));
        let parsed = tokens.and_then(|tokens| self.on_tokens(tokens, parse));
        let text = std::mem::replace(&mut self.text, outer);
        parsed.map_err(|error| error.in_text(&text))
    }

    fn on_tokens<T>(
        &mut self,
        tokens: Vec<Token>,
        parse: impl FnOnce(&mut Parser) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::replace(&mut self.tokens, tokens), std::mem::take(&mut self.at));
        let parsed = parse(self);
        (self.tokens, self.at) = outer;
        parsed
    }

    fn has_tuples(&self) -> bool {
        self.marks.iter().all(Type::is_number)
    }

    fn formula_head(&mut self, arity: usize) -> Result<()> {
        let equals = self.tokens.iter().position(|token| token.word() == "=");
        if self.name() != Some("g") || equals != Some(2 * arity + 2) {
            return Ok(());
        }
        self.at += 1;
        self.scope.retain(|_, var| !matches!(var, Var::Position(_)));
        let names = self.pattern()?;
        self.declare_position(names)?;
        self.expect("=").map(drop)
    }

    fn ahead(&self, distance: usize) -> &Token {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn span(&self) -> Span {
        self.ahead(0).span
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn word(&self) -> &'static str {
        self.ahead(0).word()
    }

    fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.ahead(0).kind { Some(name) } else { None }
    }

    fn at_end(&self) -> bool {
        self.ahead(0).kind == Kind::End
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn expect_end(&self) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("the end of the statement")) }
    }

    fn expect_last(&mut self) -> Result<()> {
        while self.at_end() && self.at + 1 < self.tokens.len() {
            self.at += 1;
        }
        if self.at_end() { Ok(()) } else { Err(self.unexpected("the end")) }
    }

    fn expect_name(&mut self) -> Result<(String, Span)> {
        let name = self.name().map(str::to_owned).ok_or_else(|| self.unexpected("a name"))?;
        self.at += 1;
        Ok((name, self.tokens[self.at - 1].span))
    }

    /// What was typed at `span`, fit for a message.
    fn typed(&self, span: Span) -> String {
        excerpt(self.text.get(span.range()).unwrap_or_default())
    }

    /// Items with commas between them, up to `closer`.
    fn listed<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.eat(",") && self.word() != closer {
                return Err(self.unexpected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(items)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting += 1;
        // The outermost expression is not nested in anything.
        let result = if self.nesting > MAX_NESTING + 1 { Err(too_deep(self.span())) } else { parse(self) };
        self.nesting -= 1;
        result
    }

    fn node(&self, node: Node, start: Span) -> Result<Expr> {
        checked(Expr::new(node, self.since(start)))
    }

    fn declare(&mut self, name: &str, span: Span, var: Var) -> Result<()> {
        let taken = match self.scope.insert(name.to_owned(), var) {
            None => return Ok(()),
            Some(Var::Position(_)) => "the position's",
            Some(Var::Local(_)) => "bound by an earlier clause",
            Some(Var::Param(_)) => "a parameter",
        };
        Err(Error::input(format!("`{}` is already {taken}", excerpt(name)))
            .at(span)
            .with_help("choose another name"))
    }

    fn warn(&mut self, span: Span, message: impl Into<String>, help: String) {
        if self.warnings.len() < 10 {
            self.warnings.push(Diagnostic::new(message).with_help(help).pointing(span, &self.text));
        }
    }
}

/// Later passes recurse over the tree, so its depth is bounded here.
fn checked(expr: Expr) -> Result<Expr> {
    if expr.depth() > 2 * MAX_NESTING {
        return Err(too_deep(expr.span()));
    }
    if expr.size() > MAX_NODES { Err(too_large(expr.span())) } else { Ok(expr) }
}

fn too_deep(span: Span) -> Error {
    Error::input(format!("this is nested more than {MAX_NESTING} deep, which is the limit")).at(span)
}

fn too_large(span: Span) -> Error {
    Error::input("written out in full, this has more than 4,000,000 terms, which is the limit").at(span)
}
