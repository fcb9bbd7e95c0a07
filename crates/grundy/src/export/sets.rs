//! Sets: loops over their members, tests for one, and their ends.

use super::code::{Code, Kind, MAX_INPUT, atom, between, call, commas, fill};
use super::expr::{all, negation};
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::analysis::{Interval, normal};
use grundy_core::error::Result;
use grundy_core::int::Int;
use grundy_core::lang::{Binary, Expr, Named, Node, ParamKind, Set, Unary, Var};

/// Up to this many members are compared one by one.
const FEW_MEMBERS: usize = 8;
/// Squares, primes and the like are listed ahead of a table's loop if they are needed only up to this.
const MAX_LISTED: i64 = 1_000_000_000;

pub(super) type Turn<'t, 'w> = &'t mut dyn FnMut(&mut Writer<'w>, &Scope) -> Result<()>;

/// The member of a set at a place, counted from 1.
type MemberAt<'m> = Box<dyn Fn(Expr) -> Expr + 'm>;

fn is_in(member: &Expr, set: &Set) -> Expr {
    Node::In(member.clone(), Box::new(set.clone())).into()
}

/// A simple set, the bounds that `upto` puts on it, and the sets that `except` takes out.
fn flatten(set: &Set) -> (&Set, Vec<Expr>, Vec<&Set>) {
    match set {
        Set::Upto(set, bound) => {
            let (simple, bounds, excluded) = flatten(set);
            (simple, [bounds, vec![bound.clone()]].concat(), excluded)
        }
        Set::Except(set, other) => {
            let (simple, bounds, excluded) = flatten(set);
            (simple, bounds, [excluded, vec![other]].concat())
        }
        _ => (set, Vec::new(), Vec::new()),
    }
}

fn written_out(set: &Set) -> Option<Vec<Expr>> {
    match set {
        Set::Items(items) => Some(items.clone()),
        Set::Sorted(members) if members.len() <= FEW_MEMBERS || members.iter().any(|x| x.bits() > 62) => {
            Some(members.iter().map(Expr::int).collect())
        }
        _ => None,
    }
}

impl<'w> Writer<'w> {
    /// The least of `bounds`, without those that are sure not to be it.
    fn tightest(&mut self, bounds: Vec<Expr>, scope: &Scope) -> Result<Option<Expr>> {
        let mut least: Option<Expr> = None;
        for bound in bounds {
            least = Some(match least {
                None => bound,
                Some(old) if self.is_sure(&old.clone().binary(Binary::Le, &bound), scope)? => old,
                Some(old) if self.is_sure(&bound.clone().binary(Binary::Le, &old), scope)? => bound,
                Some(old) => old.binary(Binary::Min, bound),
            });
        }
        Ok(least)
    }

    /// Writes a loop over the members of `set`, in ascending order, with `var` standing for each.
    pub(super) fn each(
        &mut self,
        var: Var,
        wish: &str,
        set: &Set,
        scope: &Scope,
        turn: Turn<'_, 'w>,
    ) -> Result<()> {
        let ((simple, mut bounds, excluded), member) = (flatten(set), Expr::from(var));
        let kept = all(&excluded.iter().map(|set| negation(&is_in(&member, set))).collect::<Vec<_>>());
        let mut visit = |writer: &mut Self, scope: &Scope| writer.when(&kept, scope, &mut *turn);
        if let Set::Range { low, high, step } = simple {
            bounds.splice(0..0, high.clone());
            let high = self.tightest(bounds, scope)?.unwrap_or_else(|| Expr::int(MAX_INPUT));
            return self.count_up(var, wish, [low, &high, step], scope, &mut visit);
        }
        let limit = self.tightest(bounds, scope)?;
        let within = limit.as_ref().map_or(Expr::int(1), |limit| limit.clone().binary(Binary::Ge, &member));
        if let Some([only]) = written_out(simple).as_deref() {
            let code = self.number(only, scope)?;
            let code = if only.size() == 1 { code } else { self.keep(wish, code) };
            let scope = scope.with(var, code).given(&member.clone().binary(Binary::Eq, only), self.meter);
            return self.when(&within, &scope, visit);
        }
        let (list, mut is_cut) = self.members(simple, limit.as_ref(), scope)?;
        let mut name = atom("");
        let body = self.body(|writer| {
            name = atom(writer.name(wish)).of(Kind::Long, list.range.clone());
            let scope = scope.with(var, name.clone()).given(&is_in(&member, simple), writer.meter);
            let rest = writer.draft(|writer| visit(writer, &scope.given(&within, writer.meter)))?;
            is_cut |= rest.is_empty() || writer.is_sure(&within, &scope)?;
            if !is_cut {
                let beyond = writer.test(
                    &limit.as_ref().map_or(Expr::int(0), |limit| member.clone().binary(Binary::Gt, limit)),
                    &scope,
                )?;
                writer.block(writer.lang.when, &[&beyond], |writer| {
                    writer.statement("break");
                    Ok(())
                })?;
            }
            writer.append(rest);
            Ok(())
        })?;
        let template = self.lang.each[usize::from(!self.uses(&body, &name.text))];
        self.wrap(&fill(template, &[&name, &list]).text, body);
        Ok(())
    }

    /// A loop from a number to another, in steps of a third.
    pub(super) fn count_up(
        &mut self,
        var: Var,
        wish: &str,
        [low, high, step]: [&Expr; 3],
        scope: &Scope,
        turn: Turn<'_, 'w>,
    ) -> Result<()> {
        if self.is_sure(&low.clone().binary(Binary::Gt, high), scope)? {
            return Ok(());
        }
        self.demand(&step.clone().binary(Binary::Ge, 1), "a step is below 1", scope)?;
        let (first, last, by) = (self.long(low, scope)?, self.long(high, scope)?, self.long(step, scope)?);
        let (end, member) = (self.long(&normal(&(high + 1)), scope)?, Expr::from(var));
        let range = Interval::new(first.range.low.clone(), last.range.high.clone());
        let mut name = atom("");
        let body = self.body(|writer| {
            name = atom(writer.name(wish)).of(Kind::Long, range);
            let ends = [member.clone().binary(Binary::Ge, low), member.binary(Binary::Le, high)];
            turn(writer, &scope.with(var, name.clone()).given_all(&ends, writer.meter))
        })?;
        let name = self.lang.unused.filter(|_| !self.uses(&body, &name.text)).map_or(name, atom);
        let promotes = self.lang.widths.as_ref().is_none_or(|widths| widths.promotes);
        let first = if promotes { first } else { self.alike(first, end.clone(), Kind::Long).0 };
        let template = self.lang.range[usize::from(!step.is(1))];
        self.wrap(&fill(template, &[&name, &first, &last, &end, &by]).text, body);
        Ok(())
    }

    /// A simple set other than a range as an ascending list, with the range of its members, and whether it
    /// stops at `limit`.
    fn members(&mut self, set: &Set, limit: Option<&Expr>, scope: &Scope) -> Result<(Code, bool)> {
        let sorted = |writer: &Self, list: &Code| call("set_of", &[fill(writer.lang.borrow, &[list])]);
        let (list, range) = match set {
            Set::Sorted(members) if members.iter().all(|member| member.bits() <= Kind::Long.bits()) => {
                let values: Vec<i64> = members.iter().filter_map(Int::to_i64).collect();
                let ends = [values.first(), values.last()].map(|end| end.copied().unwrap_or(0));
                (self.number_list(&values), between(ends[0], ends[1]))
            }
            Set::Param(param) => {
                let (list, is_set) =
                    (self.list_parameter(*param, scope)?, self.rules.params[*param].kind == ParamKind::Set);
                (if is_set { list } else { sorted(self, &list) }, between(0, MAX_INPUT))
            }
            Set::Divisors(x) => {
                let x = self.long(x, scope)?;
                let range =
                    Interval::new(Some(Int::ONE), x.range.high.clone().map(|high| high.max(Int::ONE)));
                (call("divisors", &[x]), range)
            }
            Set::Digits(x) => (call("digits", &[self.long(x, scope)?]), between(0, 9)),
            Set::Named(_) | Set::Powers(_) => return self.endless(set, limit, scope),
            _ => {
                let items = written_out(set).unwrap_or_default();
                let items = items.iter().map(|item| self.long(item, scope)).collect::<Result<Vec<_>>>()?;
                let range = items.iter().map(|item| item.range.clone()).reduce(|a, b| a.union(&b));
                let list = fill(self.lang.list, &[&commas(&items)]);
                (sorted(self, &list), range.unwrap_or_else(|| between(0, 0)))
            }
        };
        Ok((list.of(Kind::Long, range), false))
    }

    /// Like [`Writer::members`]. Where it can, it lists the set once, ahead of a table's loop.
    fn endless(&mut self, set: &Set, limit: Option<&Expr>, scope: &Scope) -> Result<(Code, bool)> {
        let limit = self.long(limit.unwrap_or(&Expr::int(MAX_INPUT)), scope)?;
        let range = Interval::new(Some(Int::ONE), limit.range.high.clone().map(|high| high.max(Int::ONE)));
        let (name, base) = match set {
            Set::Powers(base) => ("powers", vec![self.long(base, scope)?]),
            Set::Named(named) => (named.name(), Vec::new()),
            _ => ("", Vec::new()),
        };
        let most = range.high.clone().filter(|high| *high <= MAX_LISTED).map(Expr::int);
        let is_plain = set.all(&|base| base.is_fixed() && base.size() == 1);
        let (Some(most), Some(listed), true) = (most, &self.listed, is_plain) else {
            return Ok((call(name, &[base, vec![limit]].concat()).of(Kind::Long, range), true));
        };
        if let Some(known) = listed.iter().find(|known| known.0 == *set && known.1 == most) {
            return Ok((atom(&known.2).of(Kind::Long, range), false));
        }
        // No name of a user's starts like this one.
        let variable = format!(
            "set_of_{name}{}",
            if listed.is_empty() { String::new() } else { (listed.len() + 1).to_string() }
        );
        // What is known of a parameter here may not hold before the loop.
        let base = match set {
            Set::Powers(base) if let Node::Var(var) = base.node() => {
                scope.numbers.get(var).cloned().into_iter().collect()
            }
            _ => base,
        };
        let value = call(name, &[base, vec![self.long(&most, scope)?]].concat());
        self.listed.get_or_insert_default().push((set.clone(), most, variable.clone(), value));
        Ok((atom(variable).of(Kind::Long, range), false))
    }

    pub(super) fn membership(&mut self, member: &Expr, set: &Set, scope: &Scope) -> Result<Code> {
        let compare = |op, other: &Expr| member.clone().binary(op, other);
        let is_square = |x: Expr| x.clone().unary(Unary::Isqrt).binary(Binary::Pow, 2).binary(Binary::Eq, x);
        let positive = compare(Binary::Ge, &Expr::int(1));
        let conditions = match set {
            _ if let Some(items) = written_out(set) => {
                let tests: Vec<Expr> = items.iter().map(|item| compare(Binary::Eq, item)).collect();
                vec![Expr::join(Binary::Or, &tests).unwrap_or_else(|| Expr::int(0))]
            }
            Set::Range { low, high, step } => {
                let ends =
                    [Some(compare(Binary::Ge, low)), high.as_ref().map(|high| compare(Binary::Le, high))];
                ends.into_iter().flatten().chain([((member - low) % step).binary(Binary::Eq, 0)]).collect()
            }
            Set::Upto(set, bound) => vec![compare(Binary::Le, bound), is_in(member, set)],
            Set::Except(set, excluded) => vec![is_in(member, set), negation(&is_in(member, excluded))],
            Set::Named(Named::Primes) => vec![member.clone().unary(Unary::IsPrime)],
            Set::Named(Named::Squares) => vec![positive, is_square(member.clone())],
            Set::Named(Named::Triangulars) => vec![positive, is_square(member * 8 + 1)],
            Set::Divisors(x) => vec![positive, (x % member).binary(Binary::Eq, 0)],
            _ => {
                let (list, member) = (self.members(set, Some(member), scope)?.0, self.long(member, scope)?);
                return Ok(fill(self.lang.contains, &[&list, &member]).truth());
            }
        };
        self.test(&all(&conditions), scope)
    }

    /// The least (`Min`) or greatest (`Max`) member.
    pub(super) fn extreme(&mut self, op: Binary, set: &Set, scope: &Scope) -> Result<Code> {
        let (simple, mut bounds, excluded) = flatten(set);
        if let Some(items) = written_out(set).and_then(|items| Expr::join(op, &items)) {
            return self.number(&items, scope);
        }
        if let Set::Range { high, .. } = simple {
            bounds.extend(high.clone());
        }
        let limit = Expr::join(Binary::Min, &bounds).unwrap_or_else(|| Expr::int(MAX_INPUT));
        let (one, root) = (Expr::int(1), |x: Expr| x.binary(Binary::Max, 0).unary(Unary::Isqrt));
        // A set that is too dense to list is walked by the index of a member, from the end that is wanted.
        let walk: Option<(Expr, MemberAt)> = match simple {
            Set::Range { low, step, .. } => {
                Some(((&limit - low) / step + 1, Box::new(move |i| (i - 1) * step + low)))
            }
            Set::Named(Named::Primes) => Some((limit.clone(), Box::new(|i| i))),
            Set::Named(Named::Squares) => Some((root(limit.clone()), Box::new(|i| &i * &i))),
            Set::Named(Named::Triangulars) => {
                Some(((root(&limit * 8 + 1) - 1) / 2, Box::new(|i| &i * (&i + 1) / 2)))
            }
            _ => None,
        };
        let name = format!("set_{}{}", op.name(), self.functions.len() + 1);
        // A place for the name, so that a function written on the way gets another.
        self.functions.push(String::new());
        let mut mentioned = Vec::new();
        Expr::from(Node::Least(Box::new(set.clone()))).walk(&mut |expr| match expr.node() {
            Node::Var(var) if !mentioned.contains(var) => mentioned.push(*var),
            _ => {}
        });
        let (mut arguments, mut range) = (Vec::new(), None::<Interval>);
        self.function(self.lang.inner_function, &name, self.lang.integer(false), |writer| {
            // The function sees the caller's variables under their own names.
            let mut parameters = Vec::new();
            for code in mentioned.iter().filter_map(|var| scope.numbers.get(var)) {
                let is_new = parameters.iter().all(|(known, _)| *known != code.text);
                if is_new && code.range.as_point().is_none() {
                    parameters.push((code.text.clone(), writer.lang.integer(code.kind == Kind::Wide)));
                    arguments.push(code.clone());
                }
            }
            for list in scope.lists.values() {
                parameters.push((list.clone(), writer.lang.types.list.passed));
                arguments.push(fill(writer.lang.borrow, &[&atom(list)]));
            }
            let (var, none) = (scope.spare(), format!("-{}", i64::MAX));
            let best = writer.variable("best", writer.lang.integer(false), &none);
            let is_none = atom(format!("{best} == {none}"));
            let mut found = |writer: &mut Self, member: &Expr, scope: &Scope| {
                let code = writer.long(member, scope)?;
                range = Some(range.as_ref().map_or(code.range.clone(), |range| range.union(&code.range)));
                writer.assign(&best, "", &code.text);
                Ok(())
            };
            if let Some((count, member_at)) = &walk {
                let member =
                    member_at(if op == Binary::Min { var.into() } else { count + 1 - Expr::from(var) });
                let mut tests: Vec<Expr> =
                    excluded.iter().map(|set| negation(&is_in(&member, set))).collect();
                tests.extend((*simple == Set::Named(Named::Primes)).then(|| is_in(&member, simple)));
                writer.count_up(var, "i", [&one, count, &one], scope, &mut |writer, scope| {
                    writer.when(&all(&tests), scope, |writer, scope| {
                        found(writer, &member, scope).map(|()| writer.statement("break"))
                    })
                })?;
            } else {
                writer.each(var, "x", set, scope, &mut |writer, scope| match op {
                    Binary::Max => found(writer, &var.into(), scope),
                    _ => writer
                        .block(writer.lang.when, &[&is_none], |writer| found(writer, &var.into(), scope)),
                })?;
            }
            writer.fail_if(&is_none, "a set is empty")?;
            writer.result(&atom(best));
            Ok(parameters)
        })?;
        Ok(call(&name, &arguments).of(Kind::Long, range.unwrap_or_else(|| between(0, 1))))
    }
}
