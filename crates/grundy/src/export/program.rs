//! `main`: a judge's layout as loops, and its output texts.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, Kind, Level, MAX_INPUT, atom, call, commas, fill};
use super::condition::{all, here};
use super::layout::{Slot, axis_of, changes_late, count_of, is_number, shared_slots, within};
use super::method::Method;
use super::spelling::Printed;
use super::writer::Writer;
use grundy_core::lang::{Count, Item, Layout, ParamKind, Piece, Template};
use grundy_core::{Error, Expr, Var};

/// How winning moves are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counting {
    /// Each heap is its own value, so there is a move to each smaller value and no other.
    Nim,
    /// By the function `winning_moves`.
    Options,
}

pub(super) struct Program<'p> {
    pub(super) layout: &'p Layout,
    pub(super) texts: &'p [Template; 2],
    pub(super) file: Option<&'p str>,
    pub(super) counting: Option<Counting>,
    /// What must hold of a component for the code to be exact.
    pub(super) conditions: &'p [Expr],
}

/// What becomes of the numbers that are read directly in the open brackets.
enum Numbers {
    /// Each is a component at once.
    Added,
    /// Each is read once, into the variable of this name.
    Kept(Vec<Code>),
    /// They wait in these lists.
    Listed(Vec<Code>),
}

struct Main<'m> {
    program: &'m Program<'m>,
    names: BTreeMap<Slot, Code>,
    /// Those that are declared at the top, since they are read twice or used outside the loop that reads them.
    shared: BTreeSet<Slot>,
    /// The number of the case, if it is printed.
    case: Option<Code>,
    total: Code,
    /// For each of the position's numbers, a list of it in each component of the case, if moves are counted.
    components: Vec<Code>,
}

impl Writer<'_> {
    pub(super) fn main(&mut self, program: &Program) {
        let (lang, layout, mut shared) = (self.lang, program.layout, shared_slots(program.layout));
        if self.method.store(lang).is_some() {
            shared.extend(layout.params.iter().map(|param| Slot::Param(*param)));
        }
        let lenient = lang.lenient.filter(|_| !shared.is_empty());
        self.function(lang.main, "", "", |writer| {
            let path = atom(lang.quoted(program.file.unwrap_or_default()));
            let opening = fill(lang.open[usize::from(program.file.is_some())], &[&path]);
            opening.text.lines().for_each(|line| writer.line(line));
            let pieces = || program.texts.iter().flat_map(|text| &text.0);
            if pieces().any(|piece| matches!(piece, Piece::Text(text) if !text.is_ascii())) {
                lang.unicode.into_iter().for_each(|line| writer.statement(line));
            }
            let names = writer.declare_shared(layout, &shared);
            writer.store = match writer.method {
                Method::Table(_) if writer.free.is_empty() => {
                    writer.variable("g", lang.types.table.owned, "grundy_table()")
                }
                Method::Table(_) => writer.holder("g", &lang.types.table),
                Method::Search => writer.holder("search", &lang.types.search),
                Method::Pattern(_) => atom(""),
            };
            let case = pieces().any(|piece| *piece == Piece::Case).then(|| writer.keep("cases", atom(0)));
            let mut main = Main { program, names, shared, case, total: atom(0), components: Vec::new() };
            main.items(writer, &layout.items, &Numbers::Added);
        });
        if let (Some(line), Some((_, main))) = (lenient, self.functions.last_mut()) {
            main.insert_str(0, &format!("{line}\n"));
        }
        self.functions.extend(lang.after_main.map(|text| (String::new(), text.to_owned())));
    }

    /// Names the free parameters and the shared counts, and declares what is shared.
    fn declare_shared(&mut self, layout: &Layout, shared: &BTreeSet<Slot>) -> BTreeMap<Slot, Code> {
        // The input gives these, and no caller.
        self.take_free();
        let (lang, given) = (self.lang, self.parameters.drain(..).map(|(name, _)| name));
        let mut names: BTreeMap<_, _> = self.free.iter().copied().map(Slot::Param).zip(given).collect();
        for &slot in shared {
            let (of_type, empty) = match slot {
                Slot::Param(param) if self.is_list(param) => (lang.types.list.owned, lang.types.list.empty),
                _ => (lang.integer(false), "0"),
            };
            if let Slot::Count(count) = slot {
                names.insert(slot, self.name(&layout.counts[count]));
            }
            self.declare(&names[&slot], of_type, empty);
        }
        names
    }

    /// A call of a helper that reads.
    fn read(&self, helper: &str, argument: Option<Code>) -> Code {
        call(helper, &self.lang.input.map(atom).into_iter().chain(argument).collect::<Vec<_>>()).input()
    }

    /// A loop over the components whose numbers are in `lists`.
    fn each_listed(&mut self, lists: &[Code], mut turn: impl FnMut(&mut Self, &[Code])) {
        let (lang, length, index) = (self.lang, self.scope.spare(), Var::Local(0));
        self.scope.bind(length, fill(lang.length, &[&lists[0]]).input());
        let ends = [Expr::int(0), Expr::from(length) - 1, Expr::int(1)];
        self.count_up(index, "i", ends.each_ref(), &mut |writer| {
            let (index, named) = (writer.variable_for(index), lists.iter().zip(&writer.rules.names));
            let numbers: Vec<Code> = named
                .map(|(list, name)| writer.keep(name, fill(lang.item, &[list, &index]).input()))
                .collect();
            turn(writer, &numbers);
        });
    }

    /// Runs `write` with `numbers` as the position.
    fn at<T>(&mut self, numbers: &[Code], write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|writer| {
            (0..)
                .zip(numbers)
                .for_each(|(axis, number)| writer.scope.bind(Var::Position(axis), number.clone()));
            write(writer)
        })
    }
}

impl Main<'_> {
    fn items(&mut self, writer: &mut Writer, items: &[Item], numbers: &Numbers) {
        let mut rest = items;
        while let [item, later @ ..] = rest {
            rest = later;
            // A count that only the next item uses needs no name.
            let uses = |count| {
                within(&self.program.layout.items)
                    .into_iter()
                    .filter_map(count_of)
                    .filter(|&c| c == count)
                    .count()
            };
            if let (&Item::Count(count), [Item::Repeat(Count::Named(next), repeated), later @ ..]) =
                (item, later)
                && count == *next
                && uses(count) == 1
                && !self.shared.contains(&Slot::Count(count))
            {
                self.repeat(writer, writer.read("next_int", None), repeated, numbers);
                rest = later;
            } else {
                self.item(writer, item, numbers);
            }
        }
    }

    fn count(&self, count: Count) -> Code {
        match count {
            Count::Literal(times) => atom(times.min(MAX_INPUT as u64)),
            Count::Named(count) => self.names[&Slot::Count(count)].clone(),
        }
    }

    fn repeat(&mut self, writer: &mut Writer, mut count: Code, item: &Item, numbers: &Numbers) {
        let mut left = atom("");
        let body = writer.body(|writer| {
            left = writer.name(if matches!(item, Item::Case(_)) { "t" } else { "i" });
            self.item(writer, item, numbers);
        });
        if count.text.parse::<i64>().is_ok_and(|times| times > i32::MAX.into()) {
            count = writer.widened(Code { kind: Kind::Short, ..count }, Kind::Long);
        }
        writer.wrap(fill(writer.lang.times, &[&left, &count]), body);
    }

    fn item(&mut self, writer: &mut Writer, item: &Item, numbers: &Numbers) {
        let (lang, next) = (writer.lang, writer.read("next_int", None));
        match item {
            Item::Number(axis) => match numbers {
                Numbers::Added => {
                    let is_used_once = self.program.conditions.is_empty() && self.components.is_empty();
                    let number = if is_used_once { next } else { writer.keep(&writer.rules.names[0], next) };
                    self.add(writer, &[number]);
                }
                Numbers::Kept(names) => writer.declare(&names[*axis], lang.integer(false), next),
                Numbers::Listed(lists) => writer.push(&lists[*axis], &next),
            },
            Item::Param(param) => self.set(writer, Slot::Param(*param), lang.integer(false), &next),
            Item::Count(count) => {
                let slot = Slot::Count(*count);
                if !self.shared.contains(&slot) {
                    self.names.insert(slot, writer.name(&self.program.layout.counts[*count]));
                }
                self.set(writer, slot, lang.integer(false), &next);
            }
            Item::Skip => writer.statement(writer.read("skip", None)),
            Item::Repeat(count, item) => self.repeat(writer, self.count(*count), item, numbers),
            Item::Fill(count, param) => {
                let mut list = writer.read("next_ints", Some(self.count(*count)));
                if writer.rules.params[*param].kind == ParamKind::Set {
                    list = writer.sorted(&list);
                }
                self.set(writer, Slot::Param(*param), lang.types.list.owned, &list);
            }
            Item::Rest(item, until) => {
                if until.iter().any(|number| number.to_i64().is_none()) {
                    writer.refuse(Error::no_answer("a number after `until` needs more than 64 bits"));
                }
                let last = fill(lang.list, &[&commas(&until.iter().map(atom).collect::<Vec<_>>())]);
                writer.block(
                    lang.repeat_while,
                    &writer.read("more", Some(writer.borrowed(&last))),
                    |writer| {
                        if let Some(is_empty) = self.reads_nothing(writer, item) {
                            writer.fail_if(&is_empty, "a count of 0 leaves nothing to read");
                        }
                        self.item(writer, item, numbers);
                    },
                );
            }
            Item::Group(items) => self.brackets(writer, items),
            Item::Case(items) => self.case(writer, items),
        }
    }

    /// The condition for `item` to read no number, if it may.
    fn reads_nothing(&self, writer: &Writer, item: &Item) -> Option<Code> {
        let is_zero =
            count_of(item).map(|count| self.names[&Slot::Count(count)].infix("==", &atom(0), Level::Compare));
        match item {
            Item::Repeat(_, item) => {
                let ways = is_zero.into_iter().chain(self.reads_nothing(writer, item));
                ways.reduce(|a, b| a.infix(writer.lang.or, &b, Level::Or))
            }
            Item::Group(items) | Item::Case(items) => {
                let all: Vec<Code> =
                    items.iter().map(|item| self.reads_nothing(writer, item)).collect::<Option<_>>()?;
                all.into_iter().reduce(|a, b| a.infix(writer.lang.and, &b, Level::And))
            }
            _ => is_zero,
        }
    }

    /// Gives a slot its value. The values of positions are forgotten when a parameter changes.
    fn set(&self, writer: &mut Writer, slot: Slot, of_type: &str, value: &Code) {
        let name = &self.names[&slot];
        match (slot, writer.method.store(writer.lang)) {
            _ if !self.shared.contains(&slot) => writer.declare(name, of_type, value),
            (Slot::Param(_), Some(holder)) => {
                let new = writer.variable(&format!("new_{name}"), of_type, value);
                writer.block(writer.lang.when, &new.infix("!=", name, Level::Compare), |writer| {
                    writer.assign(name, "", &new);
                    writer.assign(&writer.store.clone(), "", holder.empty);
                });
            }
            _ => writer.assign(name, "", value),
        }
    }

    fn brackets(&mut self, writer: &mut Writer, items: &[Item]) {
        let (names, axes) = (&writer.rules.names, items.iter().filter_map(axis_of).count());
        let is_once = axes == names.len() && items.iter().filter(|item| is_number(item)).count() == axes;
        let numbers = if axes == 0 || (names.len() == 1 && !is_once && !changes_late(items)) {
            Numbers::Added
        } else if is_once {
            Numbers::Kept(names.iter().map(|name| writer.name(name).input()).collect())
        } else {
            let list = |name| writer.holder(&format!("{name}_list"), &writer.lang.types.list);
            Numbers::Listed(names.iter().map(list).collect())
        };
        self.items(writer, items, &numbers);
        match numbers {
            Numbers::Added => {}
            Numbers::Kept(names) => self.add(writer, &names),
            Numbers::Listed(lists) => {
                for other in &lists[1..] {
                    let [a, b] = [&lists[0], other].map(|list| fill(writer.lang.length, &[list]));
                    writer.fail_if(
                        &a.infix("!=", &b, Level::Compare),
                        "the numbers do not make whole positions",
                    );
                }
                writer.each_listed(&lists, |writer, numbers| self.add(writer, numbers));
            }
        }
    }

    /// The value of a component, or whether it is a win.
    fn value(&self, writer: &mut Writer, numbers: &[Code]) -> Code {
        match writer.method {
            Method::Table(_) => writer.at(numbers, |writer| {
                writer.assume(&all(self.program.conditions));
                writer.value_of(&here(numbers.len()))
            }),
            method if method.is_outcome() => {
                fill(writer.lang.count_truth, &[&writer.call_on("wins", numbers, &[])])
            }
            _ => writer.call_on("grundy", numbers, &[]),
        }
    }

    /// Adds a component to the case.
    fn add(&self, writer: &mut Writer, numbers: &[Code]) {
        let (lang, store) = (writer.lang, writer.store.clone());
        let message = "the input is outside the range for which this code is exact";
        writer.at(numbers, |writer| writer.demand(&all(self.program.conditions), message));
        if matches!(writer.method, Method::Table(_)) && !writer.free.is_empty() {
            let is_empty = fill(lang.length, &[&store]).infix("==", &atom(0), Level::Compare);
            let table = call("grundy_table", &writer.passed());
            writer.block(lang.when, &is_empty, |writer| writer.assign(&store, "", table));
        }
        let value = self.value(writer, numbers);
        writer.assign(&self.total, if writer.method.is_outcome() { "+" } else { "^" }, value);
        if let Method::Search = writer.method {
            writer.changes(&store);
        }
        self.components.iter().zip(numbers).for_each(|(list, number)| writer.push(list, number));
    }

    fn case(&mut self, writer: &mut Writer, items: &[Item]) {
        let (lang, program, is_outcome) = (writer.lang, self.program, writer.method.is_outcome());
        self.total = writer.keep(if is_outcome { "winners" } else { "total" }, atom(0));
        let lists = writer.rules.names.iter().filter(|_| program.counting.is_some());
        self.components = lists.map(|name| writer.holder(&format!("all_{name}"), &lang.types.list)).collect();
        self.brackets(writer, items);
        if is_outcome {
            let message = "two parts are wins, and the pattern gives no values to decide their sum";
            writer.fail_if(&self.total.infix(">", &atom(1), Level::Compare), message);
        }
        self.case.iter().for_each(|case| writer.assign(case, "+", 1));
        let first = writer.body(|writer| {
            let moves = program.counting.map(|counting| self.count_moves(writer, counting));
            self.print(writer, &program.texts[0], Some(&self.total), moves.as_ref());
        });
        let second = writer.body(|writer| self.print(writer, &program.texts[1], None, None));
        writer.either(&self.total.infix("!=", &atom(0), Level::Compare), first, second);
    }

    /// Counts the winning moves of the case, in a new variable.
    fn count_moves(&self, writer: &mut Writer, counting: Counting) -> Code {
        let moves = writer.keep("moves", atom(0));
        writer.each_listed(&self.components, |writer, numbers| {
            let target = self.value(writer, numbers).infix("^", &self.total, Level::Bits);
            let count = if counting == Counting::Nim {
                fill(writer.lang.count_truth, &[&target.infix("<", &numbers[0], Level::Compare)])
            } else {
                let target = writer.keep("target", target);
                writer.call_on("winning_moves", numbers, &[target])
            };
            writer.assign(&moves, "+", count);
        });
        moves
    }

    /// A field that has no variable is 0.
    fn print(&self, writer: &mut Writer, text: &Template, value: Option<&Code>, moves: Option<&Code>) {
        if text.0.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains('\0'))) {
            writer.refuse(Error::input("an output text has a NUL character"));
        }
        let field = |name: Option<&Code>| {
            name.map_or(Printed::Text("0".into()), |name| Printed::Variable(name.to_string()))
        };
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => Printed::Text(text.clone()),
            Piece::Case => field(self.case.as_ref()),
            Piece::Value => field(value),
            Piece::Moves => field(moves),
        };
        writer.statement((writer.lang.print)(&text.0.iter().map(spell).collect::<Vec<_>>()));
    }
}
