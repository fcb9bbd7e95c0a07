//! The options of a position, as loops.

use super::code::{Code, Level, atom, call, commas, fill};
use super::expr::all;
use super::scope::Scope;
use super::sets::Turn;
use super::writer::Writer;
use grundy_core::analysis::normal;
use grundy_core::error::Result;
use grundy_core::lang::{Binary, Clause, Expr, Node, PartRule, Rule, Set, Var};

/// Where the value of a position is found.
#[derive(Clone, Copy)]
pub(super) enum Store<'s> {
    /// In the list of this name, which has a cell for each position up to the corner.
    Table(&'s str, &'s [i64]),
    /// By the `Search` of this name.
    Search(&'s str),
    /// By the function `grundy`.
    Formula,
}

/// What is written for an option, given its value and, if they are wanted, the list of its parts.
pub(super) type Visit<'v, 'w> = &'v mut dyn FnMut(&mut Writer<'w>, Code, &str) -> Result<()>;

/// The place of a position in a table that ends at `corner`.
pub(super) fn cell(position: &[Expr], corner: &[i64]) -> Expr {
    let rest = position.iter().zip(corner).skip(1);
    rest.fold(position[0].clone(), |cell, (number, side)| cell * (side + 1) + number)
}

impl<'w> Writer<'w> {
    /// Writes `clauses`, which are some of `rule`'s, around what `turn` writes.
    pub(super) fn clauses(
        &mut self,
        rule: &Rule,
        clauses: &[Clause],
        scope: &Scope,
        turn: Turn<'_, 'w>,
    ) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else { return turn(self, scope) };
        let mut rest = |writer: &mut Self, scope: &Scope| writer.clauses(rule, inner, scope, turn);
        match clause {
            Clause::If(condition) => self.when(condition, scope, rest),
            Clause::Let(local, value) => {
                let (var, code) = (Var::Local(*local), self.number(value, scope)?);
                let scope = scope.with(var, self.keep(&rule.locals[*local], code));
                rest(self, &scope.given(&Expr::from(var).binary(Binary::Eq, value), self.meter))
            }
            Clause::For(local, set) => {
                self.each(Var::Local(*local), &rule.locals[*local], set, scope, &mut rest)
            }
            Clause::Take(local, set) => {
                let (var, set) = (Var::Local(*local), Set::Upto(Box::new(set.clone()), Expr::position(0)));
                let is_positive = Expr::from(var).binary(Binary::Ge, 1);
                self.each(var, &rule.locals[*local], &set, scope, &mut |writer, scope| {
                    writer.demand(&is_positive, "an amount to take is below 1", scope)?;
                    rest(writer, &scope.given(&is_positive, writer.meter))
                })
            }
        }
    }

    /// The condition for `position` to be legal, given that the parameters are.
    pub(super) fn legality(&self, position: &[Expr]) -> Expr {
        let moved = |require: &Expr| {
            require.substitute(&|var| {
                if let Var::Position(axis) = var { Some(position[axis].clone()) } else { None }
            })
        };
        let natural = position.iter().map(|number| match number.node() {
            Node::Binary(Binary::Sub, a, b) => a.clone().binary(Binary::Ge, b),
            _ => number.clone().binary(Binary::Ge, 0),
        });
        let required = self.rules.requires.iter().filter(|require| !require.is_fixed()).map(moved);
        all(&natural.chain(required).collect::<Vec<_>>())
    }

    /// The value of a legal position.
    pub(super) fn value_of(&mut self, position: &[Expr], store: Store, scope: &Scope) -> Result<Code> {
        Ok(match store {
            Store::Table(name, corner) => {
                let index = self.long(&cell(position, corner), scope)?;
                fill(self.lang.item, &[&atom(name), &index])
            }
            Store::Search(name) => {
                let numbers = commas(&self.reached(position, scope)?);
                call(&format!("{name}.look"), &[fill(self.lang.position, &[&numbers])])
            }
            Store::Formula => call("grundy", &[self.reached(position, scope)?, self.passed(scope)].concat()),
        })
    }

    /// Writes `visit` for each legal option.
    pub(super) fn options(
        &mut self,
        store: Store,
        with_parts: bool,
        scope: &Scope,
        visit: Visit<'_, 'w>,
    ) -> Result<()> {
        for rule in &self.rules.rules {
            self.clauses(rule, &rule.clauses, scope, &mut |writer, scope| {
                let (plain, others): (Vec<_>, Vec<_>) = rule.parts.iter().partition(|part| part.is_plain());
                let legal: Vec<Expr> = plain.iter().map(|part| writer.legality(&part.position)).collect();
                writer.when(&all(&legal), scope, |writer, scope| {
                    let parts = if with_parts {
                        writer.holder("parts", &writer.lang.types.parts)
                    } else {
                        String::new()
                    };
                    let mut values = Vec::new();
                    for part in &plain {
                        values.push(writer.value_of(&part.position, store, scope)?.text);
                        writer.list_part(&parts, part, scope)?;
                    }
                    let level = if values.len() > 1 { Level::Bits } else { Level::Atom };
                    let value =
                        Code::new(if values.is_empty() { "0".to_owned() } else { values.join(" ^ ") }, level);
                    if others.is_empty() {
                        return visit(writer, value, &parts);
                    }
                    let sum = writer.keep("sum", value).text;
                    let is_legal = writer.variable("legal", writer.lang.types.truth, writer.lang.truths[1]);
                    let lines = writer.draft(|writer| {
                        let names = [&sum, &is_legal, &parts].map(String::as_str);
                        others.iter().try_for_each(|part| writer.add_parts(rule, part, store, names, scope))
                    })?;
                    let may_fail = writer.uses(&lines, &is_legal);
                    writer.append(lines);
                    match may_fail {
                        true => writer.block(writer.lang.when, &[&atom(is_legal)], |writer| {
                            visit(writer, atom(sum), &parts)
                        }),
                        false => visit(writer, atom(sum), &parts),
                    }
                })
            })?;
        }
        Ok(())
    }

    fn list_part(&mut self, parts: &str, part: &PartRule, scope: &Scope) -> Result<()> {
        if !parts.is_empty() {
            let numbers =
                part.position.iter().map(|number| self.long(number, scope)).collect::<Result<Vec<_>>>()?;
            self.push(parts, &fill(self.lang.position, &[&commas(&numbers)]));
        }
        Ok(())
    }

    /// Adds the values of a part that has clauses or copies to a sum.
    fn add_parts(
        &mut self,
        rule: &Rule,
        part: &PartRule,
        store: Store,
        [sum, is_legal, parts]: [&str; 3],
        scope: &Scope,
    ) -> Result<()> {
        let (copies, legal) =
            (part.copies.clone().unwrap_or_else(|| Expr::int(1)), self.legality(&part.position));
        self.demand(&copies.clone().binary(Binary::Ge, 0), "a number of copies is below 0", scope)?;
        // No copies are an even number, which matters only if the part may be illegal.
        let is_harmless = part.clauses.is_empty() && self.is_sure(&legal, scope)?;
        self.when(
            &if is_harmless { Expr::int(1) } else { copies.clone().binary(Binary::Gt, 0) },
            scope,
            |writer, scope| {
                writer.clauses(rule, &part.clauses, scope, &mut |writer, scope| {
                    let (test, inner) = (writer.test(&legal, scope)?, scope.given(&legal, writer.meter));
                    let add = |writer: &mut Self| {
                        writer.list_part(parts, part, &inner)?;
                        writer.when(&(&copies % 2).binary(Binary::Eq, 1), &inner, |writer, scope| {
                            let value = writer.value_of(&part.position, store, scope)?;
                            writer.assign(sum, "^", &value.text);
                            Ok(())
                        })
                    };
                    if test.range.holds() == Some(true) {
                        return add(writer);
                    }
                    let then = if test.range.holds().is_none() { writer.body(add)? } else { Vec::new() };
                    let otherwise = writer.body(|writer| {
                        writer.assign(is_legal, "", writer.lang.truths[0]);
                        Ok(())
                    })?;
                    if then.is_empty() {
                        writer.wrap(
                            &fill(writer.lang.when, &[&fill(writer.lang.not, &[&test])]).text,
                            otherwise,
                        );
                    } else {
                        writer.either(&test, then, otherwise);
                    }
                    Ok(())
                })
            },
        )
    }

    /// Whether every option is sure to have a cell of the table, before the cell of its position.
    pub(super) fn descends(&mut self, corner: &[i64], scope: &Scope) -> Result<bool> {
        let mut all_do = true;
        for rule in &self.rules.rules {
            for part in &rule.parts {
                let some = part.copies.iter().map(|copies| Clause::If(copies.clone().binary(Binary::Gt, 0)));
                let legal = Clause::If(self.legality(&part.position));
                let clauses: Vec<Clause> = rule
                    .clauses
                    .iter()
                    .cloned()
                    .chain(some)
                    .chain(part.clauses.clone())
                    .chain([legal])
                    .collect();
                self.body(|writer| {
                    writer.clauses(rule, &clauses, scope, &mut |writer, scope| {
                        all_do = all_do && writer.is_earlier(&part.position, corner, scope)?;
                        Ok(())
                    })
                })?;
            }
        }
        Ok(all_do)
    }

    fn is_earlier(&mut self, position: &[Expr], corner: &[i64], scope: &Scope) -> Result<bool> {
        let (mut fall, mut has_fallen) = (Expr::int(0), false);
        for (axis, number) in position.iter().enumerate() {
            let old = Expr::position(axis);
            let stays = self.is_sure(&number.clone().binary(Binary::Le, &old), scope)?;
            let fits = stays
                || (has_fallen && self.is_sure(&number.clone().binary(Binary::Le, corner[axis]), scope)?);
            if !fits {
                return Ok(false);
            }
            // A quotient by 2 or more is at most a half.
            let is_half = match number.node() {
                Node::Binary(Binary::Div, whole, by) => {
                    *whole == old
                        && self.is_sure(
                            &all(&[by.clone().binary(Binary::Ge, 2), old.clone().binary(Binary::Ge, 1)]),
                            scope,
                        )?
                }
                _ => false,
            };
            fall = normal(&(fall + old - number));
            has_fallen = has_fallen || is_half || scope.facts.at_least(&fall, 1);
        }
        Ok(has_fallen)
    }
}
