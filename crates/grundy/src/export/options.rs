//! The options of a position, as loops.

use super::code::{Code, Level, atom, call, commas, fill};
use super::condition::{all, binary};
use super::method::Method;
use super::sets::Turn;
use super::writer::Writer;
use grundy_core::analysis::normal;
use grundy_core::lang::Binary::*;
use grundy_core::lang::PartRule;
use grundy_core::{Clause, Expr, Node, Rule, Rules, Set, Var};

/// What is written for an option, given the index of its rule, its value and, if they are wanted, its parts.
type Visit<'v, 'w> = &'v mut dyn FnMut(&mut Writer<'w>, usize, &Code, Option<&Code>);

/// The same rule with a name for each entry of its parts, unless it is plain already. An entry is needed twice, to
/// test it and to look it up, and a list is too dear for that. No comprehension of `requires` has those names.
fn with_named_entries(rule: &Rule, rules: &Rules) -> Rule {
    let mut named = rule.clone();
    if rules.is_numeric() {
        return named;
    }
    let mut locals = rule.locals.to_vec();
    for require in &rules.requires {
        require.walk(&mut |part| {
            if let Node::Comprehension(list) = part.node() {
                let count = list.clauses.iter().filter_map(Clause::local).max().map_or(0, |last| last + 1);
                locals.resize(locals.len().max(count), String::new());
            }
        });
    }
    for part in &mut named.parts {
        let clauses = if part.is_plain() { &mut named.clauses } else { &mut part.clauses };
        for (entry, name) in
            part.position.iter_mut().zip(&rules.names).filter(|entry| entry.0.as_const().is_none())
        {
            clauses.push(Clause::Let(locals.len(), entry.clone()));
            *entry = entry.with_node(Node::Var(Var::Local(locals.len())));
            locals.push(format!("new_{name}"));
        }
    }
    Rule { locals: locals.into(), ..named }
}

impl<'w> Writer<'w> {
    /// Writes `clauses`, which are some of `rule`'s, around what `turn` writes.
    pub(super) fn clauses(&mut self, rule: &Rule, clauses: &[Clause], turn: Turn<'_, 'w>) {
        let names =
            Vec::from_iter(clauses.iter().filter_map(Clause::local).map(|local| rule.locals[local].clone()));
        self.turns(clauses, &names, turn);
    }

    /// The same, given the names that the clauses bind.
    pub(super) fn turns(&mut self, clauses: &[Clause], names: &[String], turn: Turn<'_, 'w>) {
        let Some((clause, inner)) = clauses.split_first() else { return turn(self) };
        let (wish, later) = names.split_at(usize::from(clause.local().is_some()));
        let mut rest = |writer: &mut Self| writer.turns(inner, later, turn);
        match clause {
            Clause::If(condition) => self.when(condition, rest),
            Clause::Let(local, value) => self.scoped(|writer| {
                let (var, name) = (Var::Local(*local), writer.kept(&wish[0], value));
                writer.scope.bind(var, name);
                if value.of_type().is_number() {
                    writer.given(&binary(var, Eq, value), rest)
                } else {
                    rest(writer)
                }
            }),
            Clause::For(local, set) => self.each(Var::Local(*local), &wish[0], set, &mut rest),
            Clause::Take(local, set) => {
                let (var, set) = (Var::Local(*local), Set::Upto(Box::new(set.clone()), Expr::position(0)));
                self.each(var, &wish[0], &set, &mut |writer| {
                    writer.demand(&binary(var, Ge, 1), "an amount to take is below 1");
                    writer.given(&binary(var, Ge, 1), &mut rest);
                });
            }
        }
    }

    /// The condition for `position` to be legal, given that the parameters are.
    fn legality(&self, position: &[Expr]) -> Expr {
        let moved = |var| if let Var::Position(axis) = var { Some(position[axis].clone()) } else { None };
        let natural =
            position.iter().filter(|entry| entry.of_type().is_number()).map(|number| match number.node() {
                Node::Binary(Sub, a, b) => binary(a, Ge, b),
                _ => binary(number, Ge, 0),
            });
        let required = self.rules.requires.iter().filter(|require| !require.is_fixed());
        all(natural.chain(required.map(|require| require.substitute(&moved))))
    }

    /// The value of a legal position.
    pub(super) fn value_of(&mut self, position: &[Expr]) -> Code {
        if let Method::Table(_) = self.method {
            let index = self.long(&self.method.cell(position));
            return fill(self.lang.item, &[&self.store, &index]);
        }
        let numbers = self.reached(position);
        if self.method.is_search() { self.look(&numbers) } else { self.call_on("grundy", &numbers, &[]) }
    }

    /// What the search knows of a position.
    pub(super) fn look(&self, position: &[Code]) -> Code {
        call(&format!("{}.look", self.store), &[fill(self.lang.position, &[&commas(position)])])
    }

    /// Writes `visit` for each legal option of these rules.
    pub(super) fn options(&mut self, rules: &[Rule], with_parts: bool, visit: Visit<'_, 'w>) {
        for (index, rule) in rules.iter().enumerate() {
            let rule = &with_named_entries(rule, self.rules);
            let plain = rule.parts.iter().filter(|part| part.is_plain());
            let legal = all(plain.map(|part| self.legality(&part.position)));
            self.clauses(rule, &rule.clauses, &mut |writer| {
                let visit = &mut |writer: &mut Self, value: &Code, parts: Option<&Code>| {
                    visit(writer, index, value, parts)
                };
                writer.when(&legal, |writer| writer.option(rule, with_parts, visit));
            });
        }
    }

    /// Writes `visit` for an option whose plain parts are legal.
    fn option(
        &mut self,
        rule: &Rule,
        with_parts: bool,
        visit: &mut dyn FnMut(&mut Self, &Code, Option<&Code>),
    ) {
        let (plain, others): (Vec<_>, Vec<_>) = rule.parts.iter().partition(|part| part.is_plain());
        let parts = with_parts.then(|| self.holder("parts", &self.lang.types.parts));
        let parts = parts.as_ref();
        let values = plain.into_iter().map(|part| {
            let value = self.value_of(&part.position);
            self.list_part(parts, part);
            value
        });
        let value = values.reduce(|a, b| Code::new(format!("{a} ^ {b}"), Level::Bits)).unwrap_or(atom(0));
        if others.is_empty() {
            return visit(self, &value, parts);
        }
        let (sum, is_legal) = (self.keep("sum", value), self.variable("legal", "bool", self.lang.truths[1]));
        let start = self.lines.len();
        others.iter().for_each(|part| self.add_parts(rule, part, [&sum, &is_legal], parts));
        match self.uses(&self.lines[start..], &is_legal.text) {
            true => self.block(self.lang.when, &is_legal, |writer| visit(writer, &sum, parts)),
            false => visit(self, &sum, parts),
        }
    }

    fn list_part(&mut self, parts: Option<&Code>, part: &PartRule) {
        if let Some(parts) = parts {
            let numbers: Vec<Code> = part.position.iter().map(|entry| self.owned(entry)).collect();
            self.push(parts, &fill(self.lang.position, &[&commas(&numbers)]));
        }
    }

    /// Adds the values of a part that has clauses or copies to a sum.
    fn add_parts(&mut self, rule: &Rule, part: &PartRule, [sum, is_legal]: [&Code; 2], parts: Option<&Code>) {
        let (copies, legal) = (part.copies.clone().unwrap_or(Expr::int(1)), self.legality(&part.position));
        self.demand(&binary(&copies, Ge, 0), "a number of copies is below 0");
        let add = |writer: &mut Self| {
            writer.assume(&legal);
            writer.list_part(parts, part);
            writer.when(&binary(&copies % 2, Eq, 1), |writer| {
                let value = writer.value_of(&part.position);
                writer.assign(sum, "^", value);
            });
        };
        let mut add_if_legal = |writer: &mut Self| {
            let test = writer.test(&legal);
            let then = match test.range.holds() {
                Some(true) => return writer.scoped(add),
                Some(false) => Vec::new(),
                None => writer.body(add),
            };
            let otherwise = writer.body(|writer| writer.assign(is_legal, "", writer.lang.truths[0]));
            writer.either(&test, then, otherwise);
        };
        // No copies are an even number, which matters only if the part may be illegal.
        let is_harmless = part.clauses.is_empty() && self.is_sure(&legal);
        let has_copies = if is_harmless { Expr::int(1) } else { binary(&copies, Gt, 0) };
        self.when(&has_copies, |writer| writer.clauses(rule, &part.clauses, &mut add_if_legal));
    }

    /// Whether every option is sure to have a cell of the table, before the cell of its position.
    /// What this writes is of no use.
    pub(super) fn descends(&mut self) -> bool {
        self.take_position("g");
        self.assume(&all(&self.rules.requires));
        let mut all_do = true;
        for rule in &self.rules.rules {
            for part in &rule.parts {
                let some = part.copies.iter().map(|copies| Clause::If(binary(copies, Gt, 0))).collect();
                let legal = vec![Clause::If(self.legality(&part.position))];
                let clauses = [rule.clauses.clone(), some, part.clauses.clone(), legal].concat();
                self.clauses(rule, &clauses, &mut |writer| {
                    all_do = all_do && writer.is_earlier(&part.position)
                });
            }
        }
        all_do
    }

    fn is_earlier(&mut self, position: &[Expr]) -> bool {
        let (mut fall, mut has_fallen) = (Expr::int(0), false);
        for (axis, (number, &side)) in position.iter().zip(self.method.corner()).enumerate() {
            let old = Expr::position(axis);
            if !(self.is_sure(&binary(number, Le, &old))
                || (has_fallen && self.is_sure(&binary(number, Le, side))))
            {
                return false;
            }
            // A quotient by 2 or more is at most a half.
            if let Node::Binary(Div, whole, by) = number.node() {
                has_fallen |= *whole == old && self.is_sure(&all([binary(by, Ge, 2), binary(&old, Ge, 1)]));
            }
            fall = normal(&(fall + old - number));
            has_fallen = has_fallen || self.scope.facts.at_least(&fall, 1);
        }
        has_fallen
    }
}
