//! Sets: loops over their members, tests for one, and their ends.

use std::collections::BTreeSet;

use super::code::{Code, Kind, MAX_INPUT, atom, between, call, commas, fill};
use super::condition::{all, binary, is_in, negation};
use super::writer::{Line, Writer};
use grundy_core::analysis::{Interval, normal};
use grundy_core::lang::Binary::*;
use grundy_core::lang::Function;
use grundy_core::{Binary, Expr, Int, Named, Node, Set, Type, Unary, Var};

/// Up to this many members are compared one by one.
const FEW_MEMBERS: usize = 8;
/// Squares, primes and the like are listed ahead of a table's loop if they are needed only up to this.
const MAX_LISTED: i64 = 1_000_000_000;

pub(super) type Turn<'t, 'w> = &'t mut dyn FnMut(&mut Writer<'w>);

/// A simple set, the bounds that its end and `upto` put on it, and the sets that `except` takes out.
fn flatten(set: &Set) -> (&Set, Vec<Expr>, Vec<&Set>) {
    let (inner, bound, other) = match set {
        Set::Upto(inner, bound) => (inner, Some(bound.clone()), None),
        Set::Except(inner, other) => (inner, None, Some(&**other)),
        Set::Of(expr) if let Node::Set(set) = expr.node() => return flatten(set),
        Set::Range { high, .. } => return (set, Vec::from_iter(high.clone()), Vec::new()),
        _ => return (set, Vec::new(), Vec::new()),
    };
    let (simple, bounds, excluded) = flatten(inner);
    (simple, bounds.into_iter().chain(bound).collect(), excluded.into_iter().chain(other).collect())
}

/// The numbers from 1 to `last`, or else 1.
fn up_to(last: &Code) -> Interval {
    Interval::new(Some(Int::ONE), last.range.high.clone().map(|high| high.max(Int::ONE)))
}

fn written_out(set: &Set) -> Option<Vec<Expr>> {
    match set {
        Set::Items(items) => Some(items.clone()),
        Set::Sorted(members)
            if members.len() <= FEW_MEMBERS || members.iter().any(|x| x.bits() > Kind::Long.bits()) =>
        {
            Some(members.iter().map(Expr::int).collect())
        }
        _ => None,
    }
}

impl<'w> Writer<'w> {
    /// The less of two bounds, without one that is sure not to be it.
    fn tighter(&mut self, a: Expr, b: Expr) -> Expr {
        match () {
            () if self.is_sure(&binary(&a, Le, &b)) => a,
            () if self.is_sure(&binary(&b, Le, &a)) => b,
            () => a.binary(Min, b),
        }
    }

    /// Writes a loop over the members of `set`, in ascending order, with `var` standing for each.
    pub(super) fn each(&mut self, var: Var, wish: &str, set: &Set, turn: Turn<'_, 'w>) {
        let ((simple, bounds, excluded), member) = (flatten(set), Expr::from(var));
        let kept = all(excluded.iter().map(|set| negation(&is_in(&member, set))));
        let mut visit = |writer: &mut Self| writer.when(&kept, &mut *turn);
        let limit = bounds.into_iter().reduce(|a, b| self.tighter(a, b));
        if let Set::Range { low, step, .. } = simple {
            return self.count_up(var, wish, [low, &limit.unwrap_or(Expr::int(MAX_INPUT)), step], &mut visit);
        }
        let within = all(limit.iter().map(|limit| binary(limit, Ge, var)));
        if let Set::Of(list) = simple {
            return self.each_entry(var, wish, list, limit, &mut |writer| writer.when(&within, &mut visit));
        }
        if let Some([only]) = written_out(simple).as_deref() {
            let code = self.number(only);
            let code = if only.size() == 1 { code } else { self.keep(wish, code) };
            return self.scoped(|writer| {
                writer.scope.bind(var, code);
                writer.assume(&binary(var, Eq, only));
                writer.when(&within, visit);
            });
        }
        let (list, is_cut) = self.members(simple, limit.as_ref());
        let (name, body) = self.loop_body(var, wish, list.range.clone(), |writer| {
            writer.assume(&is_in(&member, simple));
            let rest = writer.draft(|writer| writer.given(&within, visit));
            if let Some(limit) = limit.filter(|_| !is_cut && !rest.is_empty() && !writer.is_sure(&within)) {
                let beyond = writer.test(&binary(var, Gt, limit));
                writer.block(writer.lang.when, &beyond, |writer| writer.statement("break"));
            }
            writer.lines.extend(rest);
        });
        let template = self.lang.each[usize::from(!self.uses(&body, &name.text))];
        self.wrap(fill(template, &[&name, &list]), body);
    }

    /// The name of a loop's variable, and the lines that `write` writes with it.
    pub(super) fn loop_body(
        &mut self,
        var: Var,
        wish: &str,
        range: Interval,
        write: impl FnOnce(&mut Self),
    ) -> (Code, Vec<Line>) {
        let mut name = atom("");
        let body = self.body(|writer| {
            name = writer.name(wish).of(Kind::Long, range);
            writer.scope.bind(var, name.clone());
            write(writer);
        });
        (name, body)
    }

    /// A loop from a number to another, in steps of a third.
    pub(super) fn count_up(
        &mut self,
        var: Var,
        wish: &str,
        [low, high, step]: [&Expr; 3],
        turn: Turn<'_, 'w>,
    ) {
        if self.is_sure(&binary(low, Gt, high)) {
            return;
        }
        self.demand(&binary(step, Ge, 1), "a step is below 1");
        let [first, last, by, end] = [low, high, step, &normal(&(high + 1))].map(|number| self.long(number));
        let range = Interval::new(first.range.low.clone(), last.range.high.clone());
        let ends = all([binary(var, Ge, low), binary(var, Le, high)]);
        let (name, body) = self.loop_body(var, wish, range, |writer| writer.given(&ends, turn));
        let name = self.lang.unused.filter(|_| !self.uses(&body, &name.text)).map_or(name, atom);
        let first = if self.lang.promotes { first } else { self.alike(first, end.clone(), Kind::Long).0 };
        self.wrap(fill(self.lang.range[usize::from(!step.is(1))], &[&name, &first, &last, &end, &by]), body);
    }

    pub(super) fn sorted(&self, list: &Code) -> Code {
        call("set_of", &[self.borrowed(list)])
    }

    /// A simple set other than a range as an ascending list, with the range of its members, and whether it
    /// stops at `limit`.
    fn members(&mut self, set: &Set, limit: Option<&Expr>) -> (Code, bool) {
        let (list, range) = match set {
            Set::Sorted(members) if members.iter().all(|member| member.bits() <= Kind::Long.bits()) => {
                let values: Vec<i64> = members.iter().filter_map(Int::to_i64).collect();
                let ends = [values.first(), values.last()].map(|end| end.copied().unwrap_or(0));
                (self.number_list(&values), between(ends[0], ends[1]))
            }
            Set::Param(param) => {
                let list = self.variable_for(Var::Param(*param));
                let is_set = self.rules.params[*param].of_type == Type::Set;
                (if is_set { list.clone() } else { self.sorted(&list) }, list.range)
            }
            Set::Divisors(x) => {
                let x = [self.long(x)];
                (call("divisors", &x), up_to(&x[0]))
            }
            Set::Digits(x) => (call("digits", &[self.long(x)]), between(0, 9)),
            Set::Named(named) => return self.endless(set, named.name(), None, limit),
            Set::Powers(base) => return self.endless(set, "powers", Some(base), limit),
            _ => {
                let items: Vec<Code> =
                    written_out(set).iter().flatten().map(|item| self.long(item)).collect();
                let range = items.iter().map(|item| item.range.clone()).reduce(|a, b| a.union(&b));
                (self.sorted(&fill(self.lang.list, &[&commas(&items)])), range.unwrap_or(between(0, 0)))
            }
        };
        (list.of(Kind::Long, range), false)
    }

    /// Like [`Writer::members`], by the helper `name`. It may list the set once, ahead of a table's loop.
    fn endless(&mut self, set: &Set, name: &str, base: Option<&Expr>, limit: Option<&Expr>) -> (Code, bool) {
        let limit = self.long(limit.unwrap_or(&Expr::int(MAX_INPUT)));
        let (range, mut arguments) = (up_to(&limit), Vec::from_iter(base.map(|base| self.long(base))));
        let most = range.high.clone().filter(|high| *high <= MAX_LISTED).map(Expr::int);
        let is_plain = base.is_none_or(|base| base.is_fixed() && base.size() == 1);
        let Some(most) = most.filter(|_| is_plain && self.listed.is_some()) else {
            arguments.push(limit);
            return (call(name, &arguments).of(Kind::Long, range), true);
        };
        // What is known of a parameter here may not hold before the loop.
        if let Some(Node::Var(var)) = base.map(Expr::node) {
            arguments[0] = self.variable_for(*var);
        }
        arguments.push(self.long(&most));
        let listed = self.listed.get_or_insert_default();
        let at = listed.iter().position(|known| known.0 == *set && known.1 == most).unwrap_or(listed.len());
        if at == listed.len() {
            // No name of a user's starts like this one.
            let variable =
                if at == 0 { format!("set_of_{name}") } else { format!("set_of_{name}{}", at + 1) };
            listed.push((set.clone(), most, atom(variable), call(name, &arguments)));
        }
        (listed[at].2.clone().of(Kind::Long, range), false)
    }

    pub(super) fn membership(&mut self, member: &Expr, set: &Set) -> Code {
        let is_square = |x: Expr| x.clone().unary(Unary::Isqrt).binary(Pow, 2).binary(Eq, x);
        let positive = binary(member, Ge, 1);
        let condition = match set {
            _ if let Some(items) = written_out(set) => {
                let tests: Vec<Expr> = items.iter().map(|item| binary(member, Eq, item)).collect();
                Expr::join(Or, &tests).unwrap_or(Expr::int(0))
            }
            Set::Range { low, high, step } => {
                let (below, stepped) =
                    (high.iter().map(|high| binary(member, Le, high)), (member - low) % step);
                all([binary(member, Ge, low)].into_iter().chain(below).chain([binary(stepped, Eq, 0)]))
            }
            Set::Upto(set, bound) => all([binary(member, Le, bound), is_in(member, set)]),
            Set::Except(set, excluded) => all([is_in(member, set), negation(&is_in(member, excluded))]),
            Set::Of(expr) => match expr.node() {
                Node::Set(set) => is_in(member, set),
                Node::Call(function @ (Function::Union | Function::Intersection), sets) => {
                    let [a, b] = [0, 1].map(|side| is_in(member, &Set::Of(sets[side].clone())));
                    a.binary(if *function == Function::Union { Or } else { And }, b)
                }
                _ if *expr.of_type() == Type::Set => {
                    return fill(self.lang.contains, &[&self.code(expr), &self.long(member)]).truth();
                }
                _ => return self.has_entry(expr, member),
            },
            Set::Named(Named::Primes) => member.clone().unary(Unary::IsPrime),
            Set::Named(Named::Squares) => all([positive, is_square(member.clone())]),
            Set::Named(Named::Triangulars) => all([positive, is_square(member * 8 + 1)]),
            Set::Divisors(x) => all([positive, binary(x % member, Eq, 0)]),
            _ => {
                return fill(self.lang.contains, &[&self.members(set, Some(member)).0, &self.long(member)])
                    .truth();
            }
        };
        self.test(&condition)
    }

    /// The least (`Min`) or greatest (`Max`) member, by a function of its own.
    pub(super) fn extreme(&mut self, op: Binary, set: &Set) -> Code {
        if let Some(items) = written_out(set).and_then(|items| Expr::join(op, &items)) {
            return self.number(&items);
        }
        let (lang, name) = (self.lang, format!("set_{}{}", op.name(), self.functions.len() + 1));
        // A place for the name, so that a function written on the way gets another.
        self.functions.push(Default::default());
        // The function sees the caller's variables under their own names.
        let (mut parameters, mut arguments) = (Vec::<(Code, String)>::new(), Vec::new());
        Expr::from(Node::Least(Box::new(set.clone()))).walk(&mut |expr| {
            if let Node::Var(var) = expr.node()
                && let Some(code) = self.scope.variables.get(var)
                && code.range.as_point().is_none()
                && parameters.iter().all(|known| known.0.text != code.text)
            {
                parameters.push((code.clone(), lang.integer(code.kind == Kind::Wide).to_owned()));
                arguments.push(code.clone());
            }
        });
        let lists = BTreeSet::from_iter(Expr::from(Node::Least(Box::new(set.clone()))).params());
        for index in lists.into_iter().filter(|&index| index < self.rules.params.len() && self.is_list(index))
        {
            let list = self.variable_for(Var::Param(index));
            arguments.push(self.borrowed(&list));
            parameters.push((list, self.passed_type(&self.rules.params[index].of_type)));
        }
        let (scope, mut range) = (self.scope.clone(), None);
        self.function(lang.inner_function, &name, lang.integer(false), |writer| {
            (writer.scope, writer.parameters) = (scope, parameters);
            range = writer.find_extreme(op, set);
        });
        call(&name, &arguments).of(Kind::Long, range.unwrap_or(between(0, 1)))
    }

    /// Writes that function's body, and gives the range of its result if it can have one.
    fn find_extreme(&mut self, op: Binary, set: &Set) -> Option<Interval> {
        let ((simple, bounds, excluded), var) = (flatten(set), self.scope.spare());
        let limit = Expr::join(Min, &bounds).unwrap_or(Expr::int(MAX_INPUT));
        let (one, root) = (Expr::int(1), |x: Expr| x.binary(Max, 0).unary(Unary::Isqrt));
        // A set that is too dense to list is walked by the index of a member, from the end that is wanted.
        let index = Expr::from(var);
        let walk = match simple {
            Set::Range { low, step, .. } => Some(((&limit - low) / step + 1, (&index - 1) * step + low)),
            Set::Named(Named::Primes) => Some((limit, index.clone())),
            Set::Named(Named::Squares) => Some((root(limit), &index * &index)),
            Set::Named(Named::Triangulars) => {
                Some(((root(limit * 8 + 1) - 1) / 2, &index * (&index + 1) / 2))
            }
            _ => None,
        };
        let (best, mut range) = (self.keep("best", atom(-i64::MAX)), None);
        let is_none = atom(format!("{best} == {}", -i64::MAX));
        let mut found = |writer: &mut Self, member: &Expr| {
            let code = writer.long(member);
            writer.assign(&best, "", &code);
            range = Some(code.range);
        };
        if let Some((count, member)) = walk {
            let member = if op == Min { member } else { member.replace(var, &(&count + 1 - index)) };
            let is_prime = (*simple == Set::Named(Named::Primes)).then(|| is_in(&member, simple));
            let is_member = all(excluded.iter().map(|set| negation(&is_in(&member, set))).chain(is_prime));
            self.count_up(var, "i", [&one, &count, &one], &mut |writer| {
                writer.when(&is_member, |writer| {
                    found(writer, &member);
                    writer.statement("break");
                });
            });
        } else {
            self.each(var, "x", set, &mut |writer| match op {
                Max => found(writer, &index),
                _ => writer.block(writer.lang.when, &is_none, |writer| found(writer, &index)),
            });
        }
        self.fail_if(&is_none, "a set is empty");
        self.result(&best);
        range
    }
}
