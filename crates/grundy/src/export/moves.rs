//! The winning moves of a case in exported code: their number, and the lists of `winning(…)`.

use super::code::{Code, Kind, Level, any_long, atom, fill};
use super::condition::all;
use super::data::typed;
use super::judging::TARGET;
use super::program::Main;
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::lang::{Fallback, Field, MoveName, Template};
use grundy_core::{Error, Expr, Node, Type, Var};

/// The component in hand.
struct Component {
    index: Code,
    /// The index of its first copy among all copies, and how many it has, if some component may have several.
    copies: Option<[Code; 2]>,
}

impl Main<'_> {
    /// Works out what `template` tells of the moves, and binds it.
    pub(super) fn moves(&self, writer: &mut Writer, template: &Template) {
        let (lang, case) = (writer.lang, &self.case);
        let Some(first_list) = case.components.first() else { return };
        let count = self.judging.shows(Field::Moves).then(|| writer.keep("moves", atom(0)));
        let held = Vec::from_iter(
            template.winnings.iter().map(|winning| Type::list(winning.expr.of_type().clone())),
        );
        let lists = Vec::from_iter(
            held.iter()
                .map(|held| writer.variable("found", &writer.type_name(held), writer.listing(&[], held))),
        );
        let first = case.copies.as_ref().map(|_| writer.keep("first_part", atom(0)).input());
        writer.each_index(first_list, |writer, index| {
            let position = writer.position_at(&case.components, index);
            let copies = case
                .copies
                .as_ref()
                .map(|list| writer.keep("copies", fill(lang.item, &[list, index]).input()));
            let component =
                Component { index: index.clone(), copies: first.clone().zip(copies.clone()).map(Into::into) };
            let add = |writer: &mut Writer, moves: Code| {
                let moves =
                    copies.iter().fold(moves, |moves, copies| moves.infix("*", copies, Level::Product));
                count.iter().for_each(|count| writer.assign(count, "+", &moves));
            };
            let collect =
                |writer: &mut Writer, rule: usize| self.collect(writer, template, &lists, rule, &component);
            writer.at(&position, |writer| {
                writer.assume(&all(self.conditions));
                let cold = writer.body(|writer| {
                    let target = self.value(writer, &position).infix(
                        "^",
                        case.total.as_ref().unwrap_or(&atom(0)),
                        Level::Bits,
                    );
                    let target = writer.keep(
                        "target",
                        target.of(Kind::Long, super::code::meet(&any_long(), &super::code::from(0))),
                    );
                    writer.scope.bind(TARGET, target.clone());
                    add(
                        writer,
                        match self.counting.is_nim {
                            true => {
                                fill(lang.count_truth, &[&target.infix("<", &position[0], Level::Compare)])
                            }
                            false => writer.call_on(
                                "winning_moves",
                                &writer.copies(&position),
                                std::slice::from_ref(&target),
                            ),
                        },
                    );
                    writer.options(
                        if lists.is_empty() { &[] } else { &self.counting.rules },
                        false,
                        &mut |writer, rule, value, _| {
                            writer.block(lang.when, &value.infix("==", &target, Level::Compare), |writer| {
                                collect(writer, rule)
                            });
                        },
                    );
                });
                let Some((wins, is_hot)) = writer.rules.wins.as_ref().zip(case.is_hot.as_ref()) else {
                    return writer.lines.extend(cold);
                };
                let hot = writer.body(|writer| {
                    writer.when(&wins.is_hot, |writer| add(writer, atom(1)));
                    for (rule, index) in wins.rules.iter().zip(writer.rules.rules.len()..) {
                        writer.clauses(rule, &rule.clauses, &mut |writer| collect(writer, index));
                    }
                });
                writer.either(is_hot, hot, cold);
            });
            if let Some([first, copies]) = component.copies.as_ref().filter(|_| template.names().any(is_part))
            {
                writer.assign(first, "+", copies);
            }
        });
        count.into_iter().for_each(|count| {
            writer.scope.bind(Var::Param(self.judging.layout.field(Field::Moves)), count.input())
        });
        for ((winning, list), held) in template.winnings.iter().zip(lists).zip(held) {
            let place = Var::Param(winning.place);
            writer.scope.bind(place, list.clone().of(Kind::Long, any_long()));
            let sorted = writer.on_lists("each_once", &[typed(Node::Var(place), held)]);
            writer.assign(&list, "", sorted);
        }
    }

    /// Adds what each `winning(…)` says of a move by the rule with this index, whose variables are in scope.
    fn collect(
        &self,
        writer: &mut Writer,
        template: &Template,
        lists: &[Code],
        rule: usize,
        component: &Component,
    ) {
        for (winning, list) in template.winnings.iter().zip(lists) {
            // The expression numbers its locals afresh, so nothing that is known of the rule's may be kept.
            let mut scope = Scope::new(writer.meter);
            let mut part = None;
            for name in &winning.names {
                let code =
                    match (name.by_rule[rule], self.case.captured.get(&name.name), name.otherwise) {
                        (Some(var), ..) => writer.variable_for(var),
                        (_, Some(list), _) => {
                            fill(writer.lang.item, &[list, &component.index]).of(Kind::Long, any_long())
                        }
                        (.., Fallback::Part) => {
                            part = Some(Var::Local(name.local));
                            component.index.clone()
                        }
                        (.., Fallback::Frame(place)) if name.by_origin.iter().all(Option::is_none) => {
                            writer.variable_for(Var::Param(place))
                        }
                        _ => {
                            let error = Error::no_answer(format!(
                                "exported code needs every move to have `{}`",
                                name.name
                            ));
                            writer.refuse(error.with_help(format!(
                                "give every rule that name, as in `let {} = 0`",
                                name.name
                            )))
                        }
                    };
                scope.bind(Var::Local(name.local), code);
            }
            let outer = std::mem::replace(&mut writer.scope, scope);
            let mut push = |writer: &mut Writer| {
                let value = writer.owned(&winning.expr);
                writer.push(list, &value);
            };
            match part.zip(component.copies.as_ref()) {
                Some((part, ends)) => {
                    let [first, copies] = ends.clone().map(|end| {
                        let spare = writer.scope.spare();
                        writer.scope.bind(spare, end);
                        Expr::from(spare)
                    });
                    writer.count_up(part, "part", [&first, &(&first + copies - 1), &Expr::int(1)], &mut push);
                }
                None => push(writer),
            }
            writer.scope = outer;
        }
    }
}

fn is_part(name: &MoveName) -> bool {
    name.otherwise == Fallback::Part
}
