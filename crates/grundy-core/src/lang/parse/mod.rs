//! The parser, which also resolves names.
//!
//! ```text
//! statement = PATTERN "->" option,… clause… | "take" set,… clause… | "octal" CODE | "misere"
//!           | "param" (NAME ["=" default]),… | "require" expr | "input" item… | "output" TEXT "else" TEXT
//! option    = position | parts ("+" parts)…
//! parts     = "[" (position,… | position clause…) "]" ["*" signed]
//! clause    = "for" NAME "in" set | "if" expr | "let" NAME "=" expr
//! set       = simple ("upto" bits | "except" simple)…
//! simple    = "{" expr,… "}" | NAME ["(" expr ")"] | bits [(".." | "..=") [bits] ["step" bits]]
//! expr      = "if" expr "then" expr "else" expr | operators, in the levels of `operator::level`
//! item      = NAME | "_" | COUNT "*" item | "*" item ["until" NUMBER…] | ["case"] "(" item… ")"
//! ```

mod expr;
mod layout;
mod rule;
mod set;
mod slips;
mod statement;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{self, Kind, Token};
use super::{Expr, Formula, Layout, MAX_NESTING, Node, ParamKind, Rules, Var};
use crate::error::{Diagnostic, Span};
use crate::text::excerpt;
use crate::{Error, Result};

/// Chained comparisons and shared clauses are copied, so a short text can make a large tree.
const MAX_NODES: usize = 4_000_000;

/// What a user's name stands for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Number(Var),
    Collection(usize, ParamKind),
}

struct Parser {
    text: Arc<str>,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    scope: FxHashMap<String, Meaning>,
    /// The names of the position's numbers.
    names: Vec<String>,
    /// The locals of the statement in hand, in scope or not.
    locals: Vec<String>,
    in_formula: bool,
    warnings: Vec<Diagnostic>,
}

impl Rules {
    pub fn parse(text: &str) -> Result<Rules> {
        Parser::run(text, true, Parser::rules)
    }
}

impl Formula {
    /// Parses a formula in the names of `rules`. A leading `g(…) =` may rename the position's numbers.
    pub fn parse(text: &str, rules: &Rules) -> Result<Formula> {
        Parser::run(text, false, |parser| {
            parser.in_formula = true;
            parser.enter(rules);
            parser.formula_head(rules.arity())?;
            let expr = parser.expr()?;
            parser.expect_last()?;
            Ok(Formula { expr, text: parser.text.clone() })
        })
    }
}

impl Layout {
    pub fn parse(text: &str, rules: &Rules) -> Result<Layout> {
        Parser::run(text, false, |parser| {
            parser.enter(rules);
            parser.eat("input");
            let layout = parser.layout()?;
            parser.expect_last()?;
            Ok(layout)
        })
    }
}

impl Parser {
    fn run<T>(text: &str, by_lines: bool, parse: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
        let text: Arc<str> = text.into();
        let parsed = lexer::tokens(&text, by_lines).and_then(|tokens| {
            parse(&mut Parser {
                text: text.clone(),
                tokens,
                at: 0,
                nesting: 0,
                scope: FxHashMap::default(),
                names: Vec::new(),
                locals: Vec::new(),
                in_formula: false,
                warnings: Vec::new(),
            })
        });
        parsed.map_err(|error| error.in_text(&text))
    }

    /// Brings the position's numbers and the parameters into scope.
    fn enter(&mut self, rules: &Rules) {
        self.names.clone_from(&rules.names);
        let numbers =
            rules.names.iter().enumerate().map(|(i, name)| (name.clone(), Meaning::Number(Var::Position(i))));
        let params = rules
            .params
            .iter()
            .enumerate()
            .map(|(i, param)| (param.name.clone(), Meaning::param(i, param.kind)));
        self.scope = numbers.chain(params).collect();
    }

    fn formula_head(&mut self, arity: usize) -> Result<()> {
        let equals = self.tokens.iter().position(|token| token.word() == "=");
        if self.name() != Some("g") || equals != Some(2 * arity + 2) {
            return Ok(());
        }
        self.at += 1;
        self.scope.retain(|_, meaning| !matches!(meaning, Meaning::Number(Var::Position(_))));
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

    fn declare(&mut self, name: &str, span: Span, meaning: Meaning) -> Result<()> {
        let taken = match self.scope.insert(name.to_owned(), meaning) {
            None => return Ok(()),
            Some(Meaning::Number(Var::Position(_))) => "one of the position's numbers",
            Some(Meaning::Number(Var::Local(_))) => "bound by an earlier clause",
            Some(_) => "a parameter",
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

impl Meaning {
    fn param(index: usize, kind: ParamKind) -> Meaning {
        if kind == ParamKind::Integer {
            Meaning::Number(Var::Param(index))
        } else {
            Meaning::Collection(index, kind)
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
