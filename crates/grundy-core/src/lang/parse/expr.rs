//! Expressions, by precedence climbing.

use super::{Parser, checked};
use crate::lang::operator::{BINARY, UNARY, level};
use crate::lang::{Binary, Expr, Node, Unary};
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
            let then = parser.value()?;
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

    pub(super) fn joined(&self, op: Binary, operands: &[Expr]) -> Result<Expr> {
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
}

fn pair(op: Binary, left: Expr, right: Expr) -> Result<Expr> {
    let span = left.span().to(right.span());
    checked(Expr::new(Node::Binary(op, left, right), span))
}
