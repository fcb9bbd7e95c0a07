//! Expressions as steps. Every lane in which the definition might fail is doubted.

use super::build::{Builder, LIMIT, ONE, Value, ZERO};
use super::exact::Function;
use super::operand::{EXACT_IN_FLOAT, Op};
use super::program::Step;
use grundy_core::analysis::Interval;
use grundy_core::{Binary, Expr, List, Meter, Node, Unary, Var};

/// Past these sizes a program is not worth writing out: its registers alone would fill the caches.
const MAX_VECTORS: usize = 1 << 12;
const MAX_SCALARS: usize = 1 << 14;
const MAX_WRITTEN: usize = 1 << 16;

/// Each item of a list of expressions is computed for every lane, so a longer one is left to the definition.
const MAX_CHOICES: usize = 16;

/// What the variables stand for.
#[derive(Clone)]
pub(super) struct Names<'n> {
    pub(super) position: Vec<Value>,
    pub(super) locals: Vec<Value>,
    pub(super) meter: &'n Meter,
}

impl Names<'_> {
    fn get(&self, var: Var) -> Option<Value> {
        match var {
            Var::Position(index) => self.position.get(index).copied(),
            Var::Local(index) => self.locals.get(index).copied(),
            Var::Param(_) => None,
        }
    }
}

/// A constant that a register can hold.
pub(super) fn word(number: &grundy_core::int::Int) -> Option<i64> {
    number.to_i64().filter(|number| (-LIMIT..=LIMIT).contains(number))
}

impl Builder {
    /// Leaves every live lane to the definition.
    pub(super) fn give_up(&mut self) -> Value {
        self.doubt(ONE);
        ONE
    }

    pub(super) fn value(&mut self, expr: &Expr, names: &Names) -> Value {
        let known = match expr.node() {
            _ if self.is_overgrown() => Some(self.give_up()),
            Node::Const(number) => word(number).map(|number| self.int(number)),
            Node::Var(var) => names.get(*var),
            // A long constant may still give a short result.
            node if has_long_operand(expr) && !matches!(node, Node::If(..)) => None,
            Node::Unary(op, a) => {
                let a = self.value(a, names);
                Some(self.unary(*op, a, names))
            }
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let left = self.condition(a, names);
                let is_open = if *op == Binary::And { left } else { self.with(Op::Eq, left, 0) };
                let right = self.masked(is_open, |builder| builder.condition(b, names));
                let late = self.both(is_open, right);
                Some(if *op == Binary::And { late } else { self.op(Op::Or, left, late) })
            }
            Node::Binary(op, a, b) => {
                let (a, b) = (self.value(a, names), self.value(b, names));
                Some(self.binary(*op, a, b, names))
            }
            Node::If(condition, then, otherwise) => {
                let holds = self.condition(condition, names);
                let fails = self.with(Op::Eq, holds, 0);
                let then = self.masked(holds, |builder| builder.value(then, names));
                let otherwise = self.masked(fails, |builder| builder.value(otherwise, names));
                Some(self.select(holds, then, otherwise))
            }
            Node::In(member, set) => {
                let (member, set) = (self.value(member, names), self.members(set, names));
                Some(self.contains(&set, member, names))
            }
            Node::Least(set) | Node::Greatest(set) => Some(self.extreme(expr, set, names)),
            Node::Index(List::Items(items), index) => self.index(items, index, names),
            _ => None,
        };
        known.unwrap_or_else(|| self.defined(expr, (-LIMIT, LIMIT), names))
    }

    /// Nested listed sets multiply the steps, and past some point are not worth writing out.
    pub(super) fn is_overgrown(&self) -> bool {
        self.program.vectors > MAX_VECTORS
            || self.program.scalars.len() > MAX_SCALARS
            || self.written > MAX_WRITTEN
    }

    pub(super) fn condition(&mut self, expr: &Expr, names: &Names) -> Value {
        let value = self.value(expr, names);
        self.truth(value)
    }

    /// An expression straight from the definition, lane by lane.
    pub(super) fn defined(&mut self, expr: &Expr, range: (i64, i64), names: &Names) -> Value {
        let mut vars = Vec::new();
        expr.walk(&mut |part| match part.node() {
            Node::Var(var) if !vars.contains(var) => vars.push(*var),
            _ => {}
        });
        let Some(arguments) = vars.iter().map(|&var| names.get(var)).collect::<Option<Vec<_>>>() else {
            return self.give_up();
        };
        let expr = expr.substitute(&|var| vars.iter().position(|&other| other == var).map(Expr::position));
        let (low, high) = estimate(&expr, &arguments, names.meter);
        self.call(Function::Expr(expr), &arguments, (low.max(range.0), high.min(range.1)))
    }

    fn index(&mut self, items: &[Expr], index: &Expr, names: &Names) -> Option<Value> {
        let constants: Option<Vec<i64>> = items.iter().map(|item| word(item.as_const()?)).collect();
        (!items.is_empty() && (constants.is_some() || items.len() <= MAX_CHOICES)).then_some(())?;
        let index = self.value(index, names);
        let last = self.int(items.len() as i64 - 1);
        self.doubt_if(Op::Lt, index, ZERO);
        self.doubt_if(Op::Lt, last, index);
        if let Some(constants) = constants {
            self.program.lists.push(constants);
            return Some(self.item(self.program.lists.len() - 1, index));
        }
        let mut chosen = None;
        for (item, place) in items.iter().zip(0..) {
            let is_here = self.with(Op::Eq, index, place);
            let item = self.masked(is_here, |builder| builder.value(item, names));
            chosen = Some(chosen.map_or(item, |earlier| self.select(is_here, item, earlier)));
        }
        chosen
    }

    pub(super) fn item(&mut self, list: usize, index: Value) -> Value {
        let items = self.program.lists[list].iter().copied();
        let range = (items.clone().min().unwrap_or(0), items.max().unwrap_or(0));
        let item = self.fresh(index.as_uniform().is_some(), range);
        self.push(Step::Item { to: item.register(), list, index: index.operand });
        self.within(item, range)
    }

    fn unary(&mut self, op: Unary, a: Value, names: &Names) -> Value {
        match op {
            Unary::Not => self.op(Op::Eq, a, ZERO),
            Unary::Neg => self.op(Op::Sub, ZERO, a),
            Unary::Invert => {
                let minus_one = self.int(-1);
                self.binary(Binary::Sub, minus_one, a, names)
            }
            Unary::Abs => {
                let negated = self.op(Op::Sub, ZERO, a);
                let size = self.op(Op::Max, a, negated);
                self.within(size, (0, LIMIT))
            }
            Unary::Popcount | Unary::Isqrt | Unary::Ctz if a.size() < EXACT_IN_FLOAT => {
                self.doubt_if(Op::Lt, a, ZERO);
                if op != Unary::Ctz {
                    return self.op(if op == Unary::Isqrt { Op::Isqrt } else { Op::Popcount }, a, ZERO);
                }
                let negated = self.op(Op::Sub, ZERO, a);
                let lowest = self.op(Op::And, a, negated);
                let lowest = self.op(Op::Max, lowest, ONE);
                let below = self.op(Op::Sub, lowest, ONE);
                self.op(Op::Popcount, below, ZERO)
            }
            _ => {
                let range = estimate(&Expr::position(0).unary(op), &[a], names.meter);
                self.call(Function::Unary(op), &[a], range)
            }
        }
    }

    pub(super) fn binary(&mut self, op: Binary, a: Value, b: Value, names: &Names) -> Value {
        self.native(op, a, b).unwrap_or_else(|| {
            // Each of these fails on a number outside the range, so that the estimate need not allow for it.
            let least = match op {
                Binary::Ilog | Binary::Iroot => (0, 1),
                Binary::Pow | Binary::Shl => (-LIMIT, 0),
                _ => (-LIMIT, -LIMIT),
            };
            let domain = [self.within(a, (least.0, LIMIT)), self.within(b, (least.1, LIMIT))];
            let (low, high) =
                estimate(&Expr::position(0).binary(op, Expr::position(1)), &domain, names.meter);
            let most = match op {
                Binary::Ilog => 63,
                Binary::Lcm => a.size().saturating_mul(b.size()),
                _ => LIMIT,
            };
            self.call(Function::Binary(op), &[a, b], (low, high.min(most)))
        })
    }

    /// An operator in vector form, if it has one that cannot overflow.
    fn native(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let power_of_two = b.as_const().filter(|&b| b > 0 && b & (b - 1) == 0);
        let op = match (op, b.as_const()) {
            (Binary::Gt, _) => return self.checked(Op::Lt, b, a),
            (Binary::Ge, _) => return self.checked(Op::Le, b, a),
            (Binary::Div, _) if let Some(by) = power_of_two => {
                return Some(self.with(Op::Shr, a, by.ilog2().into()));
            }
            (Binary::Mod, _) if let Some(by) = power_of_two => return Some(self.with(Op::And, a, by - 1)),
            (Binary::Shl, Some(places @ 0..62)) => {
                let factor = self.int(1 << places);
                return self.checked(Op::Mul, a, factor);
            }
            (Binary::Pow, Some(exponent @ 0..=8)) => {
                return (0..exponent).try_fold(ONE, |power, _| self.checked(Op::Mul, power, a));
            }
            (Binary::Pow, _) if a.as_const() == Some(2) => return self.native(Binary::Shl, ONE, b),
            (Binary::Div | Binary::Mod, _) => {
                self.doubt_if(Op::Eq, b, ZERO);
                if op == Binary::Div { Op::Div } else { Op::Mod }
            }
            (Binary::Shl | Binary::Shr, _) => {
                self.doubt_if(Op::Lt, b, ZERO);
                if op == Binary::Shl { Op::Shl } else { Op::Shr }
            }
            (Binary::Gcd, _) if a.size().max(b.size()) < EXACT_IN_FLOAT => Op::Gcd,
            (Binary::Add, _) => Op::Add,
            (Binary::Sub, _) => Op::Sub,
            (Binary::Mul, _) => Op::Mul,
            (Binary::Min, _) => Op::Min,
            (Binary::Max, _) => Op::Max,
            (Binary::BitAnd, _) => Op::And,
            (Binary::BitOr, _) => Op::Or,
            (Binary::Xor, _) => Op::Xor,
            (Binary::Eq, _) => Op::Eq,
            (Binary::Ne, _) => Op::Ne,
            (Binary::Lt, _) => Op::Lt,
            (Binary::Le, _) => Op::Le,
            _ => return None,
        };
        self.checked(op, a, b)
    }
}

fn has_long_operand(expr: &Expr) -> bool {
    let mut found = false;
    expr.for_each_child(&mut |child| found |= child.as_const().is_some_and(|number| word(number).is_none()));
    found
}

/// The range of an expression whose position is `arguments`, cut to what a register holds.
fn estimate(expr: &Expr, arguments: &[Value], meter: &Meter) -> (i64, i64) {
    let ranges =
        Vec::from_iter(arguments.iter().map(|a| Interval::new(Some(a.low.into()), Some(a.high.into()))));
    let Interval { low, high, .. } = Interval::over(expr, &ranges, &[], &meter.slice(100_000));
    (low.as_ref().and_then(word).unwrap_or(-LIMIT), high.as_ref().and_then(word).unwrap_or(LIMIT))
}
