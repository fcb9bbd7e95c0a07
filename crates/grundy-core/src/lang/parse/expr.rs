//! Expressions, by precedence climbing.

use super::{Meaning, Parser, checked, too_large};
use crate::error::Span;
use crate::lang::lexer::Kind;
use crate::lang::operator::{BINARY, UNARY, level};
use crate::lang::{Binary, Expr, List, Node, Set, Unary};
use crate::{Error, Result};

impl Parser {
    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let start = parser.span();
            if !parser.eat("if") {
                return parser.operators(level::OR);
            }
            let condition = parser.condition()?;
            parser.expect("then")?;
            let then = parser.expr()?;
            parser.expect("else")?;
            let otherwise = parser.expr()?;
            parser.node(Node::If(condition, then, otherwise), start)
        })
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        let condition = self.expr()?;
        self.refuse_divides(&condition)?;
        Ok(condition)
    }

    /// An expression with no comparison or logic outside brackets, as in the bounds of a set.
    pub(super) fn bits(&mut self) -> Result<Expr> {
        self.operators(level::BIT_OR)
    }

    fn infix(&self) -> Option<Binary> {
        BINARY
            .iter()
            .find(|&&(_, name, level)| name == self.word() && level < level::POWER)
            .map(|&(op, ..)| op)
    }

    fn at_membership(&self) -> bool {
        self.word() == "in" || (self.word() == "not" && self.ahead(1).word() == "in")
    }

    /// The operators that bind at least as tightly as `least`.
    fn operators(&mut self, least: u8) -> Result<Expr> {
        let start = self.span();
        let mut left = if least <= level::NOT && self.eat("not") {
            let operand = self.nested(|parser| parser.operators(level::NOT))?;
            self.refuse_divides(&operand)?;
            self.node(Node::Unary(Unary::Not, operand), start)?
        } else {
            self.signed()?
        };
        loop {
            left = match self.infix() {
                _ if least <= level::COMPARE && self.at_membership() => self.membership(left)?,
                Some(op) if op.level() < least => return Ok(left),
                Some(op) if op.is_comparison() => self.comparisons(left)?,
                Some(op) => self.run_of(left, op.level())?,
                None => return Ok(left),
            };
        }
    }

    /// A run of operators of one level. A long run is regrouped, to keep the tree shallow.
    fn run_of(&mut self, first: Expr, level: u8) -> Result<Expr> {
        let mut rest = Vec::new();
        while let Some(op) = self.infix().filter(|op| op.level() == level) {
            self.at += 1;
            rest.push((op, self.operators(level + 1)?));
        }
        if level <= level::AND {
            self.check_logic(&first, &rest)?;
        }
        let op = if level == level::SUM { Binary::Add } else { rest[0].0 };
        if rest.len() > 16
            && op.is_associative()
            && (op == Binary::Add || rest.iter().all(|term| term.0 == op))
        {
            let negated = |term: Expr| Expr::new(Node::Unary(Unary::Neg, term.clone()), term.span());
            let signed =
                rest.into_iter().map(|(op, term)| if op == Binary::Sub { negated(term) } else { term });
            return self.joined(op, &[first].into_iter().chain(signed).collect::<Vec<_>>());
        }
        rest.into_iter().try_fold(first, |left, (op, right)| pair(op, left, right))
    }

    fn joined(&self, op: Binary, operands: &[Expr]) -> Result<Expr> {
        checked(Expr::join(op, operands).unwrap_or_else(|| Expr::int(1)))
    }

    fn comparisons(&mut self, mut left: Expr) -> Result<Expr> {
        let mut links = Vec::new();
        while let Some(op) = self.infix().filter(|op| op.is_comparison()) {
            self.at += 1;
            let right = self.bits()?;
            self.warn_of_rounding(op, &left, &right);
            links.push(pair(op, left, right.clone())?);
            left = right;
        }
        self.refuse_chained_inequality(&links)?;
        self.refuse_longer_chain()?;
        self.joined(Binary::And, &links)
    }

    fn membership(&mut self, member: Expr) -> Result<Expr> {
        let (start, negated) = (member.span(), self.eat("not"));
        self.at += 1;
        let node = Node::In(member, Box::new(self.set()?));
        let test = self.node(node, start)?;
        self.refuse_longer_chain()?;
        if negated { self.node(Node::Unary(Unary::Not, test), start) } else { Ok(test) }
    }

    fn refuse_longer_chain(&self) -> Result<()> {
        if self.at_membership() || self.infix().is_some_and(Binary::is_comparison) {
            let error = Error::input("`in` does not chain with other comparisons");
            return Err(error.at(self.span()).with_help("join the tests with `and`"));
        }
        Ok(())
    }

    pub(super) fn signed(&mut self) -> Result<Expr> {
        let start = self.span();
        if let Some(&(op, ..)) =
            UNARY.iter().find(|&&(_, name, level)| name == self.word() && level == level::SIGN)
        {
            self.at += 1;
            let operand = self.nested(Self::signed)?;
            return self.node(Node::Unary(op, operand), start);
        }
        let base = self.atom()?;
        if self.eat("**") { pair(Binary::Pow, base, self.nested(Self::signed)?) } else { Ok(base) }
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.span();
        let node = match self.ahead(0).kind.clone() {
            Kind::Number(value) => {
                self.at += 1;
                Node::Const(value)
            }
            Kind::Name(name) => {
                self.at += 1;
                self.named(&name, start)?
            }
            Kind::Word("(") => {
                self.at += 1;
                let inner = self.expr()?;
                self.expect(")")?;
                inner.node().clone()
            }
            Kind::Word("[") => {
                self.at += 1;
                let items = self.listed("]", Self::expr)?;
                if self.word() != "[" {
                    let help = "index it, as in `[0, 1, 2][i]`; a set is written in braces, `{1, 3, 4}`";
                    return Err(Error::input("a list is not a number").at(self.since(start)).with_help(help));
                }
                Node::Index(List::Items(items), self.index()?)
            }
            _ => return Err(self.unexpected("a number or a name")),
        };
        self.node(node, start)
    }

    fn index(&mut self) -> Result<Expr> {
        self.expect("[")?;
        let index = self.expr()?;
        self.expect("]")?;
        Ok(index)
    }

    /// What a name that was just read starts.
    fn named(&mut self, name: &str, span: Span) -> Result<Node> {
        let is_call = self.word() == "(";
        match self.scope.get(name).copied() {
            // A printed formula must paste back even if a parameter is called `g` or `max`.
            _ if is_call && self.in_formula && (name == "g" || is_function(name)) => self.call(name, span),
            Some(Meaning::Number(_)) if is_call => {
                let hidden = if is_function(name) { "; your name hides the built-in one" } else { "" };
                let error = Error::input(format!("`{name}` is a number, not a function{hidden}")).at(span);
                Err(error.with_help(format!("to multiply, write `{name} * (…)`")))
            }
            Some(Meaning::Number(var)) => Ok(Node::Var(var)),
            Some(Meaning::Collection(param, _)) if self.word() == "[" => {
                Ok(Node::Index(List::Param(param), self.index()?))
            }
            Some(Meaning::Collection(..)) => {
                let help = format!("use `{name}[i]`, `len({name})`, `max({name})` or `x in {name}`");
                Err(Error::input(format!("`{name}` is several numbers, and one is needed here"))
                    .at(span)
                    .with_help(help))
            }
            None if is_call && is_function(name) => self.call(name, span),
            None => Err(self.unknown_name(name, span)),
        }
    }

    fn call(&mut self, name: &str, start: Span) -> Result<Node> {
        self.at += 1;
        if name == "len" {
            let Some(&Meaning::Collection(param, _)) = self.name().and_then(|name| self.scope.get(name))
            else {
                return Err(self.unexpected("a list or set parameter"));
            };
            self.at += 1;
            return self.expect(")").map(|()| Node::Len(param));
        }
        if matches!(name, "min" | "max") && self.argument_is_set() {
            return self.extreme(name == "min", start);
        }
        let arguments = self.listed(")", Self::expr)?;
        let unary = UNARY.iter().find(|function| function.1 == name).map(|function| function.0);
        let binary = BINARY.iter().find(|function| function.1 == name).map(|function| function.0);
        let wanted = match (unary, binary, &arguments[..]) {
            (Some(op), _, [a]) => return Ok(Node::Unary(op, a.clone())),
            (Some(_), ..) => "one number".to_owned(),
            (_, Some(op), [a, b]) => return Ok(Node::Binary(op, a.clone(), b.clone())),
            (_, Some(op), [_, _, ..]) if op.is_associative() => {
                return Ok(self.joined(op, &arguments)?.node().clone());
            }
            (_, Some(Binary::Iroot), _) => "two numbers, as in `iroot(x, 3)`".to_owned(),
            (_, Some(Binary::Ilog), _) => "two numbers, as in `ilog(x, 2)`".to_owned(),
            _ if name == "g" && arguments.len() == self.names.len() => return Ok(Node::Recur(arguments)),
            _ if name == "g" => format!("a position, as in `g({})`", self.names.join(", ")),
            (None, None, [_, _, ..]) => return self.distinct(&arguments, start),
            _ => "two or more numbers".to_owned(),
        };
        Err(Error::input(format!("`{name}` takes {wanted}")).at(self.since(start)))
    }

    fn distinct(&self, arguments: &[Expr], start: Span) -> Result<Node> {
        if arguments.len() > 1000 {
            return Err(too_large(self.since(start)));
        }
        let pairs =
            arguments.iter().enumerate().flat_map(|(i, a)| arguments[i + 1..].iter().map(move |b| (a, b)));
        let tests: Vec<Expr> = pairs.map(|(a, b)| a.clone().binary(Binary::Ne, b)).collect();
        Ok(self.joined(Binary::And, &tests)?.node().clone())
    }

    fn argument_is_set(&self) -> bool {
        let is_range =
            |parser: &Self, at: usize| matches!(parser.tokens[at].word(), ".." | "..=" | "in" | ",");
        let first = self.find_outside_brackets(is_range);
        self.at_set_form() || matches!(self.tokens[first].word(), ".." | "..=")
    }

    fn extreme(&mut self, least: bool, start: Span) -> Result<Node> {
        let set: Box<Set> = Box::new(self.nested(Self::set)?);
        self.expect(")")?;
        if !least && set.is_endless() {
            let error = Error::input("an endless set has no greatest member").at(self.since(start));
            return Err(error.with_help("cut it off with `upto`"));
        }
        Ok(if least { Node::Least(set) } else { Node::Greatest(set) })
    }
}

fn pair(op: Binary, left: Expr, right: Expr) -> Result<Expr> {
    let span = left.span().to(right.span());
    checked(Expr::new(Node::Binary(op, left, right), span))
}

pub(super) fn functions() -> impl Iterator<Item = &'static str> {
    let all = UNARY.iter().map(|f| (f.1, f.2)).chain(BINARY.iter().map(|f| (f.1, f.2)));
    all.filter(|&(_, level)| level == level::ATOM).map(|(name, _)| name).chain(["len", "distinct"])
}

pub(super) fn is_function(name: &str) -> bool {
    functions().any(|function| function == name)
}
