//! Expressions back to text that parses to the same meaning.

use super::operator::level;
use super::{Binary, Clause, Comprehension, Expr, Function, List, Node, Set, Unary, Var};
use crate::{Collection, Datum};

/// What the variables are called.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub position: Vec<String>,
    pub params: Vec<String>,
    pub locals: Vec<String>,
}

impl Names {
    pub fn show(&self, expr: &Expr) -> String {
        self.at_level(expr, level::IF)
    }

    pub fn var(&self, var: Var) -> String {
        let (names, prefix, index) = match var {
            Var::Position(index) => (&self.position, 'x', index),
            Var::Param(index) => (&self.params, 'p', index),
            Var::Local(index) => (&self.locals, 'k', index),
        };
        names.get(index).cloned().unwrap_or_else(|| format!("{prefix}{index}"))
    }

    fn at_level(&self, expr: &Expr, least: u8) -> String {
        let (text, level) = self.bare(expr);
        if level < least { format!("({text})") } else { text }
    }

    fn list<'e>(&self, items: impl IntoIterator<Item = &'e Expr>) -> String {
        items.into_iter().map(|item| self.show(item)).collect::<Vec<_>>().join(", ")
    }

    /// A bare `a | b` is refused as a condition, being too like "a divides b".
    fn condition(&self, expr: &Expr, least: u8) -> String {
        let is_bit_or = matches!(expr.node(), Node::Binary(Binary::BitOr, ..));
        self.at_level(expr, if is_bit_or { level::ATOM } else { least })
    }

    fn bare(&self, expr: &Expr) -> (String, u8) {
        let atom = |text| (text, level::ATOM);
        match expr.node() {
            Node::Const(value) if value.is_negative() => (value.to_string(), level::SIGN),
            Node::Const(value) => atom(value.to_string()),
            Node::Var(var) => atom(self.var(*var)),
            Node::Unary(Unary::Not, a) => match a.node() {
                Node::In(member, set) => self.membership(member, "not in", set),
                _ => (format!("not {}", self.at_level(a, level::ATOM)), level::NOT),
            },
            Node::Unary(op, a) if op.level() == level::SIGN => {
                (format!("{}{}", op.name(), self.at_level(a, level::POWER)), level::SIGN)
            }
            Node::Unary(op, a) => atom(format!("{}({})", op.name(), self.show(a))),
            Node::Binary(op, a, b) if op.level() == level::ATOM => {
                let operands =
                    if op.is_associative() { expr.operands(*op) } else { vec![a.clone(), b.clone()] };
                atom(format!("{}({})", op.name(), self.list(&operands)))
            }
            Node::Binary(op, a, b) => (
                format!("{} {} {}", self.operand(*op, a, true), op.name(), self.operand(*op, b, false)),
                op.level(),
            ),
            Node::If(condition, then, otherwise) => {
                let (condition, then) =
                    (self.condition(condition, level::OR), self.at_level(then, level::OR));
                (format!("if {condition} then {then} else {}", self.show(otherwise)), level::IF)
            }
            Node::In(member, set) => self.membership(member, "in", set),
            Node::Least(set) => atom(format!("min({})", self.set(set))),
            Node::Greatest(set) => atom(format!("max({})", self.set(set))),
            Node::Index(List::Items(items), index) => {
                atom(format!("[{}][{}]", self.list(items), self.show(index)))
            }
            Node::Index(List::Param(param), index) => {
                atom(format!("{}[{}]", self.var(Var::Param(*param)), self.show(index)))
            }
            Node::Len(param) => atom(format!("len({})", self.var(Var::Param(*param)))),
            Node::Recur(arguments) => atom(format!("g({})", self.list(arguments))),
            Node::Datum(datum) => atom(literal(datum)),
            Node::Set(set) => atom(format!("({})", self.set(set))),
            Node::Comprehension(list) => atom(format!("[{}]", self.comprehension(list))),
            Node::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn comprehension(&self, Comprehension { head, clauses, names }: &Comprehension) -> String {
        let mut inner = self.clone();
        for (local, name) in clauses.iter().filter_map(Clause::local).zip(names.iter()) {
            inner.locals.resize(inner.locals.len().max(local + 1), String::new());
            inner.locals[local] = name.replace('\'', "_");
        }
        let clause = |clause: &Clause| match clause {
            Clause::If(condition) => format!(" if {}", inner.condition(condition, level::OR)),
            Clause::Let(local, value) => format!(" let {} = {}", inner.locals[*local], inner.show(value)),
            Clause::For(local, set) | Clause::Take(local, set) => {
                format!(" for {} in {}", inner.locals[*local], inner.set(set))
            }
        };
        inner.show(head) + &clauses.iter().map(clause).collect::<String>()
    }

    fn call(&self, function: Function, arguments: &[Expr]) -> (String, u8) {
        let operand = |index: usize| self.at_level(&arguments[index], level::ATOM);
        let infix = |name: &str, level| (format!("{} {name} {}", operand(0), operand(1)), level);
        let text = match function {
            Function::Concat => return infix("+", level::SUM),
            Function::Repeat => return infix("*", level::PRODUCT),
            Function::Union => return infix("|", level::BIT_OR),
            Function::Intersection => return infix("&", level::BIT_OR),
            Function::Compare(op) => return infix(op.name(), level::COMPARE),
            Function::Contains => return infix("in", level::COMPARE),
            Function::List => format!("[{}]", self.list(arguments)),
            Function::Set => format!("{{x for x in {}}}", operand(0)),
            Function::Entry | Function::Slice => format!("{}[{}]", operand(0), self.show(&arguments[1])),
            _ => format!("{}({})", function.name().unwrap_or_default(), self.list(arguments)),
        };
        (text, level::ATOM)
    }

    fn operand(&self, op: Binary, operand: &Expr, is_left: bool) -> String {
        let continues_run = is_left && matches!(operand.node(), Node::Binary(inner, ..) if *inner == op);
        let least = match op.level() {
            level::OR | level::AND if !is_left && operand.as_const().is_some() => {
                return format!("({})", self.show(operand));
            }
            level::OR | level::AND => return self.condition(operand, op.level() + u8::from(!is_left)),
            level::POWER => level::ATOM,
            // Few readers know how the bit operators bind, and C binds them otherwise than Python.
            level::COMPARE => level::SUM,
            level::BIT_OR..=level::SHIFT if !continues_run => level::SIGN,
            own => own + u8::from(!is_left),
        };
        self.at_level(operand, least)
    }

    fn membership(&self, member: &Expr, word: &str, set: &Set) -> (String, u8) {
        (format!("{} {word} {}", self.at_level(member, level::SUM), self.set(set)), level::COMPARE)
    }

    pub fn set(&self, set: &Set) -> String {
        let bound = |expr| self.at_level(expr, level::SUM);
        match set {
            Set::Range { low, high, step } => {
                let step = if step.is(1) { String::new() } else { format!(" step {}", bound(step)) };
                format!("{}..{}{step}", bound(low), high.as_ref().map(bound).unwrap_or_default())
            }
            Set::Items(items) => format!("{{{}}}", self.list(items)),
            Set::Sorted(members) => {
                format!("{{{}}}", members.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            }
            Set::Param(param) => self.var(Var::Param(*param)),
            Set::Of(x) => self.at_level(x, level::ATOM),
            Set::Named(named) => named.name().to_owned(),
            Set::Powers(x) => format!("powers({})", self.show(x)),
            Set::Divisors(x) => format!("divisors({})", self.show(x)),
            Set::Digits(x) => format!("digits({})", self.show(x)),
            Set::Upto(set, limit) => format!("{} upto {}", self.set(set), bound(limit)),
            Set::Except(set, excluded) => format!("{} except {}", self.set(set), self.set(excluded)),
        }
    }
}

fn literal(datum: &Datum) -> String {
    match datum.as_several() {
        Some(list) if list.kind == Collection::List => {
            format!("[{}]", list.items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        Some(text) if text.kind == Collection::Text && !datum.to_string().starts_with('"') => {
            format!("\"{}\"", datum.to_string().replace('\\', "\\\\"))
        }
        _ => datum.to_string(),
    }
}

impl std::fmt::Debug for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Names::default().show(self))
    }
}
