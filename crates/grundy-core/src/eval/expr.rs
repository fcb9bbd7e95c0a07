//! The value of an expression.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::faults::{mistyped, outside, unbound};
use super::members::{contains_word, greatest_word};
use super::operator::at_least;
use super::primes::GrowingSieve;
use super::{Argument, Members, binary, binary_word, unary, unary_word};
use crate::datum::Several;
use crate::lang::Function;
use crate::{
    Binary, Datum, Entries, Error, Expr, Int, Lease, List, Meter, Node, Position, Result, Set, Unary, Var,
    excuse,
};

/// An expression with more nodes is mostly cases, of which an evaluation reads little.
const FULLY_READ: usize = 200;
/// It is still charged for one node in this many, in case it is all read.
const RARELY_READ: usize = 64;

/// What the variables stand for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The position, if its entries are all numbers, and if they are not.
    pub position: &'a [Int],
    pub(super) others: &'a [Datum],
    /// Empty when the parameters are already bound into the expressions.
    pub arguments: &'a [Option<Argument>],
    /// The locals that clauses have bound, the innermost first. Any other is looked for in `locals`.
    pub(super) bound: Option<&'a Binding<'a>>,
    pub locals: &'a [Int],
    pub meter: &'a Meter,
    pub(super) calls: Option<&'a Calls>,
}

pub(super) struct Binding<'a> {
    pub(super) local: usize,
    pub(super) value: Datum,
    pub(super) outer: Option<&'a Binding<'a>>,
}

/// The values of `g(…)` that are known. A call to another fails, and leaves its position in `wanted`.
#[derive(Default)]
pub struct Calls {
    pub(super) known: FxHashMap<Position, Int>,
    /// What the numbers of `known` hold outside it, and the claim on all of its memory.
    pub(super) heap_bytes: u64,
    pub(super) lease: Option<Lease>,
    pub(super) wanted: RefCell<Option<Position>>,
    pub(super) sieve: RefCell<GrowingSieve>,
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

    /// A node that reads a list.
    fn list_word(&self, _node: &Node) -> Option<i64> {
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
            _ => self.list_word(node),
        }
    }
}

/// The fast path. Where it gives `None`, the whole expression is left to `Scope::exact`.
impl Words for Scope<'_> {
    #[inline(always)]
    fn var_word(&self, var: Var) -> Option<i64> {
        self.var(var)?.to_i64()
    }

    fn list_word(&self, node: &Node) -> Option<i64> {
        match node {
            Node::Call(Function::Len, list) => Some(self.held(&list[0])?.as_several()?.items.len() as i64),
            Node::Call(function, arguments) => self.held_entry(*function, arguments)?.as_integer()?.to_i64(),
            Node::Index(List::Param(param), index) => {
                let list = self.arguments.get(*param)?.as_ref()?.as_several()?;
                list.items.get(usize::try_from(self.word(index)?).ok()?)?.as_integer()?.to_i64()
            }
            _ => None,
        }
    }
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(position: &'a [Int], arguments: &'a [Option<Argument>], meter: &'a Meter) -> Self {
        Scope::at(position, arguments, meter)
    }

    /// The same for a position that may hold lists, sets and texts.
    #[inline]
    pub fn at(
        position: &'a (impl Entries + ?Sized),
        arguments: &'a [Option<Argument>],
        meter: &'a Meter,
    ) -> Self {
        let (position, others) = position.entries();
        Scope { position, others, arguments, bound: None, locals: &[], meter, calls: None }
    }

    #[inline]
    pub fn with_locals(self, locals: &'a [Int]) -> Self {
        Scope { locals, ..self }
    }

    /// What an evaluation on machine words is charged.
    #[inline]
    pub fn work(expr: &Expr) -> u64 {
        (2 * expr.depth() + expr.reads().min(FULLY_READ) + expr.reads() / RARELY_READ) as u64
    }

    #[inline]
    pub fn value(&self, expr: &Expr) -> Result<Int> {
        self.meter.tick(Scope::work(expr))?;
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
    pub(super) fn local(&self, local: usize) -> Option<&Datum> {
        let mut binding = self.bound?;
        while binding.local != local {
            binding = binding.outer?;
        }
        Some(&binding.value)
    }

    #[inline]
    pub(super) fn var(&self, var: Var) -> Option<&Int> {
        match var {
            Var::Position(index) => self.position.get(index).or_else(|| self.others.get(index)?.as_integer()),
            Var::Local(index) => self.local(index).map_or(self.locals.get(index), Datum::as_integer),
            Var::Param(index) => self.arguments.get(index)?.as_ref()?.as_integer(),
        }
    }

    /// The value of a variable of any type.
    pub fn get(&self, var: Var) -> Option<Datum> {
        self.var(var).map(Datum::from).or_else(|| self.held(&var.into()).cloned())
    }

    fn collection(&self, param: usize) -> Result<&std::sync::Arc<Several>> {
        self.arguments.get(param).and_then(|argument| argument.as_ref()?.as_several()).ok_or_else(unbound)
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
            Node::Unary(op @ (Unary::PrimePi | Unary::BigOmega | Unary::LeastPrime), a)
                if let Some(calls) = self.calls =>
            {
                let a = self.exact(a)?;
                calls.sieve.borrow_mut().apply(*op, &a, self.meter, || unary(*op, &a, self.meter))
            }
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
                item(&self.collection(*param)?.items, &self.exact(index)?)?
                    .as_integer()
                    .cloned()
                    .ok_or_else(mistyped)
            }
            Node::Len(param) => Ok(self.collection(*param)?.items.len().into()),
            Node::Call(function, arguments) => {
                self.call(*function, arguments)?.as_integer().cloned().ok_or_else(mistyped)
            }
            Node::Datum(_) | Node::Set(_) | Node::Comprehension(_) => Err(mistyped()),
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
            Set::Items(items) if let [only] = &items[..] => {
                Members::Few(smallvec::smallvec![self.value(only)?])
            }
            Set::Items(items) => {
                Members::few(items.iter().map(|item| self.value(item)).collect::<Result<_>>()?)
            }
            Set::Sorted(members) => Members::Sorted(members.clone()),
            Set::Param(param) => Members::Held(self.collection(*param)?.clone()),
            Set::Of(expr) => self.members_of(expr)?,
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
    index.to_usize().and_then(|index| list.get(index)).ok_or_else(|| outside(index, list.len()))
}
