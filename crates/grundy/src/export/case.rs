//! A case in exported code: the sum of its components, and the text that answers it.

use super::code::{Code, Kind, Level, any_long, atom, call, fill};
use super::condition::{all, binary, here};
use super::data::typed;
use super::layout::has_one_case;
use super::method::Method;
use super::program::{Case, Main};
use super::spelling::Printed;
use super::writer::Writer;
use crate::proof::{Prefix, ends_of_run};
use grundy_core::lang::{Field, Function, Item, Piece, Template};
use grundy_core::{Binary, Expr, Node, Rule, Type, Var};

impl Writer<'_> {
    /// Runs `write` with these variables as the position.
    pub(super) fn at<T>(&mut self, position: &[Code], write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|writer| {
            (0..)
                .zip(position)
                .for_each(|(axis, entry)| writer.scope.bind(Var::Position(axis), entry.clone()));
            write(writer)
        })
    }

    /// Variables for the position that is at `index` of a list for each entry.
    pub(super) fn position_at(&mut self, lists: &[Code], index: &Code) -> Vec<Code> {
        let entries =
            self.copies(&Vec::from_iter(lists.iter().map(|list| fill(self.lang.item, &[list, index]))));
        let named = entries.into_iter().zip(self.rules.names.iter().zip(&self.rules.types));
        named.map(|(entry, (name, held))| self.entry(name, held, entry)).collect()
    }

    /// Adds copies of a heap to the element `total`. Beyond `index`, they matter only modulo `period`.
    fn multiply(&mut self, total: &Code, heap: &Code, copies: Option<&Expr>, [index, period]: [i64; 2]) {
        let step = call("add_heap", &[total.clone(), heap.clone()]);
        let Some(copies) = copies else { return self.assign(total, "", step) };
        let (one, turn) = (Expr::int(1), self.scope.spare());
        let fewer =
            binary(copies, Binary::Lt, index).select(copies.clone(), (copies - index) % period + index);
        self.count_up(turn, "copy", [&one, &fewer, &one], &mut |writer| writer.assign(total, "", &step));
    }

    /// A variable for an entry of a position, which is known to be in range.
    fn entry(&mut self, name: &str, held: &Type, value: Code) -> Code {
        let variable = self.variable(name, &self.type_name(held), value);
        if held.is_number() { variable.input() } else { variable.of(Kind::Long, any_long()) }
    }
}

impl Main<'_> {
    pub(super) fn open_case(&mut self, writer: &mut Writer) {
        let (judging, rules) = (self.judging, writer.rules);
        let mut case = Case {
            total: Some(writer.keep(if writer.method.is_outcome() { "winners" } else { "total" }, atom(0))),
            is_hot: rules
                .wins
                .is_some()
                .then(|| writer.variable("wins_at_once", "bool", writer.truth(false))),
            is_fickle: (judging.is_misere && !matches!(writer.method, Method::Quotient(_)))
                .then(|| writer.variable("all_small", "bool", writer.truth(true))),
            ..Case::default()
        };
        if judging.tells_of_moves() {
            let mut list = |name: &str, item: &Type| {
                let held = Type::list(item.clone());
                writer.variable(&format!("all_{name}"), &writer.type_name(&held), writer.listing(&[], &held))
            };
            case.components =
                rules.names.iter().zip(&rules.types).map(|(name, held)| list(name, held)).collect();
            let has_copies = |item: &Item| match item {
                Item::Group(group) | Item::Case(group) => {
                    group.arrow.iter().flat_map(|rule| &rule.parts).any(|part| part.copies.is_some())
                }
                _ => false,
            };
            case.copies = Item::all(&judging.layout.items)
                .into_iter()
                .any(has_copies)
                .then(|| list("copies", &Type::Number));
            for name in judging.texts[0].names() {
                if name.by_rule.contains(&None)
                    && !name.by_origin.contains(&None)
                    && !case.captured.contains_key(&name.name)
                {
                    case.captured.insert(name.name.clone(), list(&name.name, &name.of_type));
                }
            }
        }
        self.case = case;
    }

    /// Adds the parts of a layout's option to the case.
    pub(super) fn arrow(&self, writer: &mut Writer, rule: &Rule, origin: usize) {
        self.refresh(writer, &rule.params());
        writer.clauses(rule, &rule.clauses, &mut |writer| {
            for part in &rule.parts {
                if let Some((prefix, ends)) = self.judging.prefix.as_ref().zip(ends_of_run(part)) {
                    self.add_run(writer, prefix, &ends, origin);
                    continue;
                }
                let has_copies = part.copies.iter().map(|copies| binary(copies, Binary::Gt, 0));
                part.copies.iter().for_each(|copies| {
                    writer.demand(&binary(copies, Binary::Ge, 0), "a number of copies is below 0")
                });
                writer.when(&all(has_copies), |writer| {
                    writer.clauses(rule, &part.clauses, &mut |writer| {
                        let entries = writer
                            .reached(&part.position)
                            .into_iter()
                            .zip(writer.rules.names.iter().zip(&writer.rules.types));
                        let position: Vec<Code> =
                            entries.map(|(entry, (name, held))| writer.entry(name, held, entry)).collect();
                        self.add(writer, &position, part.copies.as_ref(), origin);
                    });
                });
            }
        });
    }

    /// Adds the least heap of a run as a component, and the others by the xor of the heaps up to each end.
    fn add_run(&self, writer: &mut Writer, prefix: &Prefix, [low, high]: &[Expr; 2], origin: usize) {
        writer.when(&binary(low, Binary::Le, high.clone()), |writer| {
            let ends = [("first", low), ("last", high)].map(|(name, end)| {
                let end = writer.reached(std::slice::from_ref(end)).swap_remove(0);
                [writer.entry(name, &Type::Number, end)]
            });
            self.add(writer, &ends[0], None, origin);
            for end in &ends {
                let sum = writer.at(end, |writer| writer.owned(&prefix.0));
                self.case.total.iter().for_each(|total| writer.assign(total, "^", &sum));
            }
        });
    }

    /// The value of a component that is not hot, or whether it is a win.
    pub(super) fn value(&self, writer: &mut Writer, position: &[Code]) -> Code {
        let copies = writer.copies(position);
        match writer.method {
            Method::Table(_) => writer.at(position, |writer| {
                writer.assume(&all(self.conditions));
                writer.value_of(&here(position.len()))
            }),
            method if method.is_outcome() => {
                fill(writer.lang.count_truth, &[&writer.call_on("wins", &copies, &[])])
            }
            _ => writer.call_on("grundy", &copies, &[]),
        }
    }

    /// Adds a component to the case. It has at least one copy.
    pub(super) fn add(&self, writer: &mut Writer, position: &[Code], copies: Option<&Expr>, origin: usize) {
        let (lang, store, case) = (writer.lang, writer.store.clone(), &self.case);
        self.refresh(writer, &self.judging.free);
        let message = "the input is outside the range for which this code is exact";
        writer.at(position, |writer| writer.demand(&all(self.conditions), message));
        if matches!(writer.method, Method::Table(_)) && !writer.free.is_empty() {
            let is_empty = fill(lang.length, &[&store]).infix("==", &atom(0), Level::Compare);
            let table = call("grundy_table", &writer.passed());
            writer.block(lang.when, &is_empty, |writer| writer.assign(&store, "", table));
        }
        let is_odd = all(copies.map(|copies| binary(copies % 2, Binary::Eq, 1)));
        let count = |writer: &mut Writer| {
            if let (Method::Quotient(quotient), Some(total)) = (writer.method, &case.total) {
                return writer.multiply(total, &position[0], copies, quotient.powers);
            }
            let mut value = self.value(writer, position);
            if let Some(is_fickle) = &case.is_fickle {
                value = writer.keep("value", value);
                writer.block(lang.when, &value.infix(">", &atom(1), Level::Compare), |writer| {
                    writer.assign(is_fickle, "", writer.truth(false))
                });
            }
            writer.when(&is_odd, |writer| {
                case.total.iter().for_each(|total| {
                    writer.assign(total, if writer.method.is_outcome() { "+" } else { "^" }, &value)
                });
                if writer.method.is_search() {
                    writer.changes(&store);
                }
            });
        };
        match writer.rules.wins.as_ref().zip(case.is_hot.as_ref()) {
            Some((wins, is_hot)) => {
                let test = writer.at(position, |writer| writer.test(&wins.is_hot));
                let (hot, cold) =
                    (writer.body(|writer| writer.assign(is_hot, "", writer.truth(true))), writer.body(count));
                writer.either(&test, hot, cold);
            }
            None => count(writer),
        }
        case.components
            .iter()
            .zip(writer.copies(position))
            .for_each(|(list, entry)| writer.push(list, &entry));
        if let Some(list) = &case.copies {
            let copies = writer.owned(copies.unwrap_or(&Expr::int(1)));
            writer.push(list, &copies);
        }
        for (name, list) in &case.captured {
            let mut names = self.judging.texts[0].names();
            if let Some((held, var)) = names
                .find(|own| own.name == *name)
                .and_then(|own| Some((&own.of_type, own.by_origin[origin]?)))
            {
                let variable = typed(Node::Var(var), held.clone());
                self.refresh(writer, &variable.params());
                let value = writer.owned(&variable);
                writer.push(list, &value);
            }
        }
    }

    /// Prints the text for a win or for a loss.
    pub(super) fn answer(&self, writer: &mut Writer) {
        let (layout, [first, second]) = (&self.judging.layout, &self.judging.texts);
        let total = self.case.total.clone().unwrap_or(atom(0));
        if writer.method.is_outcome() && !self.judging.is_winner_enough() {
            let message = "two parts are wins, and the pattern gives no values to decide their sum";
            let is_open = self.case.is_hot.iter().fold(
                total.infix(">", &atom(1), Level::Compare),
                |is_open, is_hot| {
                    is_open.infix(writer.lang.and, &fill(writer.lang.not, &[is_hot]), Level::And)
                },
            );
            writer.fail_if(&is_open, message);
        }
        if let Some(is_fickle) = &self.case.is_fickle {
            writer.block(writer.lang.when, is_fickle, |writer| writer.assign(&total, "^", 1));
        }
        self.refresh(writer, &[first.places(), second.places()].concat());
        let [value, moves] = [Field::Value, Field::Moves].map(|field| Var::Param(layout.field(field)));
        let won = writer.body(|writer| {
            writer.scope.bind(
                value,
                total.clone().of(Kind::Long, super::code::meet(&any_long(), &super::code::from(0))),
            );
            self.moves(writer, first);
            print(writer, first);
        });
        let lost = writer.body(|writer| {
            [value, moves].into_iter().for_each(|field| writer.scope.bind(field, writer.literal(&0.into())));
            for winning in &second.winnings {
                let none = writer.listing(&[], &Type::list(winning.expr.of_type().clone()));
                writer.scope.bind(Var::Param(winning.place), none);
            }
            print(writer, second);
        });
        let wins = match writer.method {
            Method::Quotient(_) => fill(writer.lang.not, &[&call("loses", std::slice::from_ref(&total))]),
            _ => total.infix("!=", &atom(0), Level::Compare),
        };
        let wins =
            self.case.is_hot.iter().fold(wins, |wins, is_hot| is_hot.infix(writer.lang.or, &wins, Level::Or));
        writer.either(&wins, won, lost);
        let case = layout.field(Field::Case);
        if self.reads(case) && !has_one_case(layout) {
            writer.assign(&writer.variable_for(Var::Param(case)), "+", 1);
        }
    }
}

fn print(writer: &mut Writer, template: &Template) {
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => Printed::Text(text.clone()),
        Piece::Hole(number) if number.of_type().is_number() => Printed::Value(writer.owned(number)),
        Piece::Hole(other) => Printed::Value(
            writer.on_lists("show", &[typed(Node::Call(Function::Text, vec![other.clone()]), Type::Text)]),
        ),
    };
    let pieces: Vec<Printed> = template.pieces.iter().map(spell).collect();
    writer.print(&pieces);
}
