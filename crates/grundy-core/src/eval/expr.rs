//! The value of an expression.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::members::{contains_word, greatest_word};
use super::operator::at_least;
use super::{Argument, Members, binary, binary_word, unary, unary_word};
use crate::{Binary, Error, Expr, Int, Lease, List, Meter, Node, Position, Result, Set, Var, excuse};

/// An expression with more nodes is mostly lists and cases, of which an evaluation reads little.
const FULLY_READ: usize = 200;
/// It is still charged for one node in this many, in case it is all read.
const RARELY_READ: usize = 64;

/// What the variables stand for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub position: &'a [Int],
    /// Empty when the parameters are already bound into the expressions.
    pub arguments: &'a [Option<Argument>],
    pub locals: &'a [Int],
    pub meter: &'a Meter,
    pub(super) calls: Option<&'a Calls>,
}

/// The values of `g(…)` that are known. A call to another fails, and leaves its position in `wanted`.
#[derive(Default)]
pub struct Calls {
    pub(super) known: FxHashMap<Position, Int>,
    /// What the numbers of `known` hold outside it, and the claim on all of its memory.
    pub(super) heap_bytes: u64,
    pub(super) lease: Option<Lease>,
    pub(super) wanted: RefCell<Option<Position>>,
}

/// The value of an expression with no variables.
pub fn constant(expr: &Expr, meter: &Meter) -> Result<Int> {
    Scope::new(&[], &[], meter).value(expr)
}

/// Evaluation on machine words, given what the variables and the calls of `g` stand for.
pub trait Words {
    fn var_word(&self, var: Var) -> Option<i64>;

    fn call_word(&self, _arguments: &[Expr]) -> Option<i64> {
        None
    }

    /// `None` for an error, an overflow or a long job. Leaves are read here, in the caller, which halves the calls.
    #[inline(always)]
    fn word(&self, expr: &Expr) -> Option<i64> {
        match expr.node() {
            Node::Const(value) => value.to_i64(),
            Node::Var(var) => self.var_word(*var),
            node => self.inner_word(node),
        }
    }

    fn inner_word(&self, node: &Node) -> Option<i64> {
        match node {
            Node::Unary(op, a) => unary_word(*op, self.word(a)?),
            Node::Binary(op, a, b) => match (op, self.word(a)?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, a) if a != 0 => Some(1),
                (_, a) => binary_word(*op, a, self.word(b)?),
            },
            Node::If(condition, then, otherwise) => {
                self.word(if self.word(condition)? != 0 { then } else { otherwise })
            }
            Node::Index(List::Items(items), index) => {
                self.word(items.get(usize::try_from(self.word(index)?).ok()?)?)
            }
            Node::In(member, set) => contains_word(set, self.word(member)?).map(i64::from),
            Node::Greatest(set) if let Set::Upto(set, bound) = &**set => {
                greatest_word(set, self.word(bound)?)
            }
            Node::Recur(arguments) => self.call_word(arguments),
            _ => None,
        }
    }
}

/// The fast path. Where it gives `None`, the whole expression is left to `Scope::exact`.
impl Words for Scope<'_> {
    #[inline(always)]
    fn var_word(&self, var: Var) -> Option<i64> {
        self.var(var)?.to_i64()
    }
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(position: &'a [Int], arguments: &'a [Option<Argument>], meter: &'a Meter) -> Self {
        Scope { position, arguments, locals: &[], meter, calls: None }
    }

    #[inline]
    pub fn with_locals(self, locals: &'a [Int]) -> Self {
        Scope { locals, ..self }
    }

    #[inline]
    pub fn value(&self, expr: &Expr) -> Result<Int> {
        self.meter
            .tick((2 * expr.depth() + expr.size().min(FULLY_READ) + expr.size() / RARELY_READ) as u64)?;
        self.word(expr).map_or_else(|| self.exact(expr), |value| Ok(value.into()))
    }

    #[inline]
    pub fn holds(&self, condition: &Expr) -> Result<bool> {
        Ok(!self.value(condition)?.is_zero())
    }

    /// Whether every condition has a value, and holds.
    pub fn all_hold(&self, conditions: &[Expr]) -> Result<bool> {
        conditions
            .iter()
            .try_fold(true, |all, condition| Ok(all && excuse(self.holds(condition))? == Some(true)))
    }

    #[inline]
    fn var(&self, var: Var) -> Option<&Int> {
        match var {
            Var::Position(index) => self.position.get(index),
            Var::Local(index) => self.locals.get(index),
            Var::Param(index) => match self.arguments.get(index) {
                Some(Some(Argument::Integer(value))) => Some(value),
                _ => None,
            },
        }
    }

    fn collection(&self, param: usize) -> Result<&std::sync::Arc<[Int]>> {
        match self.arguments.get(param) {
            Some(Some(Argument::Several(members))) => Ok(members),
            _ => Err(unbound()),
        }
    }

    fn exact(&self, expr: &Expr) -> Result<Int> {
        self.meter.tick(8)?;
        self.exact_node(expr.node()).map_err(|error| error.at(expr.span()))
    }

    fn exact_node(&self, node: &Node) -> Result<Int> {
        let empty = || Error::input("the set is empty, so it has no least or greatest member");
        match node {
            Node::Const(value) => Ok(value.clone()),
            Node::Var(var) => self.var(*var).cloned().ok_or_else(unbound),
            Node::Unary(op, a) => unary(*op, &self.exact(a)?, self.meter),
            Node::Binary(op, a, b) => match (op, self.exact(a)?) {
                (Binary::And, a) if a.is_zero() => Ok(Int::ZERO),
                (Binary::Or, a) if !a.is_zero() => Ok(Int::ONE),
                (_, a) => binary(*op, &a, &self.exact(b)?, self.meter),
            },
            Node::If(condition, then, otherwise) => {
                self.exact(if self.exact(condition)?.is_zero() { otherwise } else { then })
            }
            Node::In(member, set) => {
                let member = self.exact(member)?;
                Ok(i64::from(self.members(set)?.contains(&member, self.meter)?).into())
            }
            Node::Least(set) => self.members(set)?.least(self.meter)?.ok_or_else(empty),
            Node::Greatest(set) => self.members(set)?.greatest(None, self.meter)?.ok_or_else(empty),
            Node::Index(List::Items(items), index) => self.exact(item(items, &self.exact(index)?)?),
            Node::Index(List::Param(param), index) => {
                item(self.collection(*param)?, &self.exact(index)?).cloned()
            }
            Node::Len(param) => Ok(self.collection(*param)?.len().into()),
            Node::Recur(arguments) => {
                let position: Position = arguments.iter().map(|a| self.exact(a)).collect::<Result<_>>()?;
                let calls = self.calls.ok_or_else(unbound)?;
                calls.known.get(&position).cloned().ok_or_else(|| {
                    calls.wanted.replace(Some(position));
                    Error::no_answer("")
                })
            }
        }
    }

    pub fn members(&self, set: &Set) -> Result<Members> {
        let from = |least, expr: &Expr, what: &str| {
            let value = self.value(expr)?;
            at_least(least, &value, || what.to_owned()).map_err(|error| error.at(expr.span()))?;
            Ok::<_, Error>(value)
        };
        Ok(match set {
            Set::Range { low, high, step } => Members::Range {
                low: self.value(low)?,
                high: high.as_ref().map(|high| self.value(high)).transpose()?,
                step: from(1, step, "a step")?,
            },
            Set::Items(items) => {
                Members::few(items.iter().map(|item| self.value(item)).collect::<Result<_>>()?)
            }
            Set::Sorted(members) => Members::Sorted(members.clone()),
            Set::Param(param) => {
                let members = self.collection(*param)?;
                self.meter.tick(10 * members.len() as u64)?;
                Members::Sorted(Set::ascending(members.iter().cloned()))
            }
            Set::Named(named) => Members::Named(*named),
            Set::Powers(base) => Members::Powers(from(1, base, "the base of `powers`")?),
            Set::Divisors(x) => Members::Divisors(from(1, x, "the argument of `divisors`")?),
            Set::Digits(x) => {
                let digits = from(0, x, "the argument of `digits`")?.to_string();
                self.meter.tick(digits.len().pow(2) as u64 / 100)?;
                Members::few(digits.bytes().map(|digit| Int::from(digit - b'0')).collect())
            }
            Set::Upto(set, bound) => Members::Upto(Box::new(self.members(set)?), self.value(bound)?),
            Set::Except(set, excluded) => {
                Members::Except(Box::new(self.members(set)?), Box::new(self.members(excluded)?))
            }
        })
    }
}

fn item<'l, T>(list: &'l [T], index: &Int) -> Result<&'l T> {
    index.to_usize().and_then(|index| list.get(index)).ok_or_else(|| {
        Error::input(format!("the index is {index}, and the list has {} items, counted from 0", list.len()))
    })
}

fn unbound() -> Error {
    Error::input("this has no value here")
}
