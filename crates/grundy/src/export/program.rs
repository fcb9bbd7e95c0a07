//! `main`: a judge's layout as loops, and its output texts.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, Kind, Level, MAX_INPUT, atom, between, call, commas, fill};
use super::expr::all;
use super::layout::{Slot, axis_of, changes_late, has, is_number, shared_slots};
use super::options::Store;
use super::scope::Scope;
use super::spelling::Printed;
use super::writer::Writer;
use grundy_core::error::{Error, Result};
use grundy_core::lang::{Count, Expr, Item, Layout, ParamKind, Piece, Template, Var};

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
    /// The name in it is not used.
    pub(super) store: Store<'p>,
    pub(super) is_outcome: bool,
    pub(super) counting: Option<Counting>,
    /// What must hold of a component for the code to be exact.
    pub(super) conditions: &'p [Expr],
}

/// What becomes of the numbers that are read directly in the open brackets.
#[derive(Clone)]
enum Numbers {
    /// Each is a component at once.
    Added,
    /// Each is read once, into the variable of this name.
    Kept(Vec<String>),
    /// They wait in these lists.
    Listed(Vec<String>),
}

struct Main<'m> {
    program: &'m Program<'m>,
    scope: Scope,
    names: BTreeMap<Slot, String>,
    /// Those that are declared at the top, since they are read twice or used outside the loop that reads them.
    shared: BTreeSet<Slot>,
    store: String,
    case: Option<String>,
    total: String,
    /// For each of the position's numbers, a list of it in each component of the case, if moves are counted.
    components: Vec<String>,
}

impl Writer<'_> {
    pub(super) fn main(&mut self, program: &Program) -> Result<()> {
        let (lang, layout, mut shared) = (self.lang, program.layout, shared_slots(program.layout));
        if !matches!(program.store, Store::Formula) {
            shared.extend(layout.params.iter().map(|param| Slot::Param(*param)));
        }
        let lenient = lang.lenient.filter(|_| !shared.is_empty());
        self.function(lang.main, "", "", |writer| {
            let path = atom(lang.quoted(program.file.unwrap_or_default()));
            fill(lang.open[usize::from(program.file.is_some())], &[&path])
                .text
                .lines()
                .for_each(|line| writer.line(line));
            let pieces = || program.texts.iter().flat_map(|text| &text.0);
            if pieces().any(|piece| matches!(piece, Piece::Text(text) if !text.is_ascii())) {
                lang.unicode.into_iter().for_each(|line| writer.statement(line));
            }
            let mut scope = Scope::new(writer.meter);
            let parameters = writer.name_parameters(&mut scope);
            let mut names: BTreeMap<Slot, String> = writer
                .free
                .iter()
                .zip(parameters)
                .map(|(param, (name, _))| (Slot::Param(*param), name))
                .collect();
            for slot in &shared {
                let is_list = matches!(slot, Slot::Param(param) if scope.lists.contains_key(param));
                if let Slot::Count(count) = slot {
                    names.insert(*slot, writer.name(&layout.counts[*count]));
                }
                match is_list {
                    true => writer.declare(&names[slot], lang.types.list.owned, lang.types.list.empty),
                    false => writer.declare(&names[slot], lang.integer(false), "0"),
                }
            }
            let store = match program.store {
                Store::Table(..) if writer.free.is_empty() => {
                    writer.variable("g", lang.types.table.owned, "grundy_table()")
                }
                Store::Table(..) => writer.holder("g", &lang.types.table),
                Store::Search(_) => writer.holder("search", &lang.types.search),
                Store::Formula => String::new(),
            };
            let case =
                pieces().any(|piece| *piece == Piece::Case).then(|| writer.keep("cases", atom(0)).text);
            let (total, components) = Default::default();
            let mut main = Main { program, scope, names, shared, store, case, total, components };
            main.items(writer, &layout.items, &Numbers::Added).map(|()| Vec::new())
        })?;
        if let (Some(line), Some(main)) = (lenient, self.functions.last_mut()) {
            main.insert_str(0, &format!("{line}\n"));
        }
        self.functions.extend(lang.after_main.map(str::to_owned));
        Ok(())
    }

    /// A call of a helper that reads.
    fn read(&self, helper: &str, argument: Option<Code>) -> Code {
        let arguments: Vec<Code> = self.lang.input.map(atom).into_iter().chain(argument).collect();
        call(helper, &arguments).of(Kind::Long, between(0, MAX_INPUT))
    }

    /// A loop over the components whose numbers are in `lists`.
    fn each_listed(
        &mut self,
        lists: &[String],
        scope: &Scope,
        mut turn: impl FnMut(&mut Self, Vec<Code>) -> Result<()>,
    ) -> Result<()> {
        let (length, index) = (scope.spare(), Var::Local(0));
        let count = fill(self.lang.length, &[&atom(&lists[0])]).of(Kind::Long, between(0, MAX_INPUT));
        let ends = [Expr::int(0), Expr::from(length) - 1, Expr::int(1)];
        self.count_up(index, "i", ends.each_ref(), &scope.with(length, count), &mut |writer, scope| {
            let item = |list| fill(writer.lang.item, &[&atom(list), &scope.numbers[&index]]);
            let numbers: Vec<Code> =
                lists.iter().map(|list| item(list).of(Kind::Long, between(0, MAX_INPUT))).collect();
            let numbers = numbers
                .into_iter()
                .zip(&writer.rules.names)
                .map(|(number, name)| writer.keep(name, number))
                .collect();
            turn(writer, numbers)
        })
    }
}

impl Main<'_> {
    fn items(&mut self, writer: &mut Writer, items: &[Item], numbers: &Numbers) -> Result<()> {
        let mut rest = items;
        while let [item, later @ ..] = rest {
            rest = later;
            // A count that only the next item uses needs no name.
            if let (Item::Count(count), [Item::Repeat(Count::Named(next), repeated), later @ ..]) =
                (item, later)
                && count == next
                && self.uses_of(*count) == 1
                && !self.shared.contains(&Slot::Count(*count))
            {
                self.repeat(writer, &writer.read("next_int", None), repeated, numbers)?;
                rest = later;
            } else {
                self.item(writer, item, numbers)?;
            }
        }
        Ok(())
    }

    fn uses_of(&self, count: usize) -> usize {
        let uses = std::cell::Cell::new(0);
        let note = |item: &Item| {
            let is_use = matches!(item, Item::Repeat(Count::Named(c), _) | Item::Fill(Count::Named(c), _) if *c == count);
            uses.set(uses.get() + usize::from(is_use));
            false
        };
        self.program.layout.items.iter().for_each(|item| _ = has(item, &note));
        uses.get()
    }

    fn count(&self, count: Count) -> Code {
        match count {
            Count::Literal(times) => atom(times.min(MAX_INPUT as u64)),
            Count::Named(count) => atom(&self.names[&Slot::Count(count)]),
        }
    }

    fn repeat(&mut self, writer: &mut Writer, count: &Code, item: &Item, numbers: &Numbers) -> Result<()> {
        let mut left = atom("");
        let body = writer.body(|writer| {
            left = atom(writer.name(if matches!(item, Item::Case(_)) { "t" } else { "i" }));
            self.item(writer, item, numbers)
        })?;
        let is_long = count.text.parse::<i64>().is_ok_and(|times| times > i32::MAX.into());
        let count = if is_long {
            writer.widened(Code { kind: Kind::Short, ..count.clone() }, Kind::Long)
        } else {
            count.clone()
        };
        writer.wrap(&fill(writer.lang.times, &[&left, &count]).text, body);
        Ok(())
    }

    fn item(&mut self, writer: &mut Writer, item: &Item, numbers: &Numbers) -> Result<()> {
        let (lang, next) = (writer.lang, writer.read("next_int", None));
        match item {
            Item::Number(axis) => match numbers {
                Numbers::Added if self.program.conditions.is_empty() && self.components.is_empty() => {
                    self.add(writer, vec![next])?;
                }
                Numbers::Added => {
                    let number = writer.keep(&writer.rules.names[0], next);
                    self.add(writer, vec![number])?;
                }
                Numbers::Kept(names) => writer.declare(&names[*axis], lang.integer(false), &next.text),
                Numbers::Listed(lists) => writer.push(&lists[*axis], &next),
            },
            Item::Param(param) => self.set(writer, Slot::Param(*param), lang.integer(false), &next)?,
            Item::Count(count) => {
                let slot = Slot::Count(*count);
                if !self.shared.contains(&slot) {
                    self.names.insert(slot, writer.name(&self.program.layout.counts[*count]));
                }
                self.set(writer, slot, lang.integer(false), &next)?;
            }
            Item::Skip => writer.statement(&writer.read("skip", None).text),
            Item::Repeat(count, item) => self.repeat(writer, &self.count(*count), item, numbers)?,
            Item::Fill(count, param) => {
                let mut list = writer.read("next_ints", Some(self.count(*count)));
                if writer.rules.params[*param].kind == ParamKind::Set {
                    list = call("set_of", &[fill(lang.borrow, &[&list])]);
                }
                self.set(writer, Slot::Param(*param), lang.types.list.owned, &list)?;
            }
            Item::Rest(item, until) => {
                let too_long = || Error::no_answer("a number after `until` needs more than 64 bits");
                let last = until
                    .iter()
                    .map(|x| x.to_i64().map(atom).ok_or_else(too_long))
                    .collect::<Result<Vec<_>>>()?;
                let last = fill(lang.borrow, &[&fill(lang.list, &[&commas(&last)])]);
                writer.block(lang.repeat_while, &[&writer.read("more", Some(last))], |writer| {
                    if let Some(is_empty) = self.reads_nothing(writer, item) {
                        writer.fail_if(&is_empty, "a count of 0 leaves nothing to read")?;
                    }
                    self.item(writer, item, numbers)
                })?;
            }
            Item::Group(items) => self.brackets(writer, items)?,
            Item::Case(items) => self.case(writer, items)?,
        }
        Ok(())
    }

    /// The condition for `item` to read no number, if it may.
    fn reads_nothing(&self, writer: &Writer, item: &Item) -> Option<Code> {
        let is_zero = |count: &Count| match count {
            Count::Literal(_) => None,
            Count::Named(_) => Some(self.count(*count).infix("==", &atom(0), Level::Compare)),
        };
        match item {
            Item::Fill(count, _) => is_zero(count),
            Item::Repeat(count, item) => {
                let ways = is_zero(count).into_iter().chain(self.reads_nothing(writer, item));
                ways.reduce(|a, b| a.infix(writer.lang.or, &b, Level::Or))
            }
            Item::Group(items) | Item::Case(items) => {
                let all: Vec<Code> =
                    items.iter().map(|item| self.reads_nothing(writer, item)).collect::<Option<_>>()?;
                all.into_iter().reduce(|a, b| a.infix(writer.lang.and, &b, Level::And))
            }
            _ => None,
        }
    }

    /// Gives a slot its value. The values of positions are forgotten when a parameter changes.
    fn set(&self, writer: &mut Writer, slot: Slot, of_type: &str, value: &Code) -> Result<()> {
        let name = &self.names[&slot];
        if !self.shared.contains(&slot) {
            writer.declare(name, of_type, &value.text);
        } else if self.store.is_empty() || matches!(slot, Slot::Count(_)) {
            writer.assign(name, "", &value.text);
        } else {
            let new = writer.variable(&format!("new_{name}"), of_type, &value.text);
            writer.block(writer.lang.when, &[&atom(format!("{new} != {name}"))], |writer| {
                writer.assign(name, "", &new);
                let types = &writer.lang.types;
                let holder =
                    if matches!(self.program.store, Store::Search(_)) { &types.search } else { &types.table };
                writer.assign(&self.store, "", holder.empty);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn brackets(&mut self, writer: &mut Writer, items: &[Item]) -> Result<()> {
        let (names, axes) = (&writer.rules.names, items.iter().filter_map(axis_of).count());
        let is_once = axes == names.len() && items.iter().filter(|item| is_number(item)).count() == axes;
        let numbers = if axes == 0 || (names.len() == 1 && !is_once && !changes_late(items)) {
            Numbers::Added
        } else if is_once {
            Numbers::Kept(names.iter().map(|name| writer.name(name)).collect())
        } else {
            let list = |name| writer.holder(&format!("{name}_list"), &writer.lang.types.list);
            Numbers::Listed(names.iter().map(list).collect())
        };
        self.items(writer, items, &numbers)?;
        match numbers {
            Numbers::Added => Ok(()),
            Numbers::Kept(names) => self.add(
                writer,
                names.iter().map(|name| atom(name).of(Kind::Long, between(0, MAX_INPUT))).collect(),
            ),
            Numbers::Listed(lists) => {
                for other in &lists[1..] {
                    let [a, b] = [&lists[0], other].map(|list| fill(writer.lang.length, &[&atom(list)]));
                    writer.fail_if(
                        &a.infix("!=", &b, Level::Compare),
                        "the numbers do not make whole positions",
                    )?;
                }
                writer.each_listed(&lists, &self.scope, |writer, numbers| self.add(writer, numbers))
            }
        }
    }

    /// The value of a component, or whether it is a win.
    fn value(&self, writer: &mut Writer, numbers: &[Code]) -> Result<Code> {
        let arguments = [numbers, &writer.passed(&self.scope)].concat();
        Ok(match self.program.store {
            Store::Formula if self.program.is_outcome => {
                fill(writer.lang.count_truth, &[&call("wins", &arguments)])
            }
            Store::Formula => call("grundy", &arguments),
            Store::Search(_) => {
                call("grundy", &[vec![fill(writer.lang.lend, &[&atom(&self.store)])], arguments].concat())
            }
            Store::Table(_, corner) => {
                let scope = self.scope_of(numbers).given_all(self.program.conditions, writer.meter);
                let position: Vec<Expr> = (0..numbers.len()).map(Expr::position).collect();
                writer.value_of(&position, Store::Table(&self.store, corner), &scope)?
            }
        })
    }

    fn scope_of(&self, numbers: &[Code]) -> Scope {
        let with =
            |scope: Scope, (axis, number): (usize, &Code)| scope.with(Var::Position(axis), number.clone());
        numbers.iter().enumerate().fold(self.scope.clone(), with)
    }

    /// Adds a component to the case.
    fn add(&self, writer: &mut Writer, numbers: Vec<Code>) -> Result<()> {
        let (lang, store) = (writer.lang, &self.store);
        let message = "the input is outside the range for which this code is exact";
        writer.demand(&all(self.program.conditions), message, &self.scope_of(&numbers))?;
        if matches!(self.program.store, Store::Table(..)) && !writer.free.is_empty() {
            let is_empty = fill(lang.length, &[&atom(store)]).infix("==", &atom(0), Level::Compare);
            writer.block(lang.when, &[&is_empty], |writer| {
                writer.assign(store, "", &call("grundy_table", &writer.passed(&self.scope)).text);
                Ok(())
            })?;
        }
        let value = self.value(writer, &numbers)?;
        writer.assign(&self.total, if self.program.is_outcome { "+" } else { "^" }, &value.text);
        if matches!(self.program.store, Store::Search(_)) {
            writer.also_changes(store);
        }
        self.components.iter().zip(&numbers).for_each(|(list, number)| writer.push(list, number));
        Ok(())
    }

    fn case(&mut self, writer: &mut Writer, items: &[Item]) -> Result<()> {
        let (lang, program) = (writer.lang, self.program);
        self.total = writer.keep(if program.is_outcome { "winners" } else { "total" }, atom(0)).text;
        let lists = writer.rules.names.iter().filter(|_| program.counting.is_some());
        self.components = lists.map(|name| writer.holder(&format!("all_{name}"), &lang.types.list)).collect();
        self.brackets(writer, items)?;
        let total = atom(&self.total);
        if program.is_outcome {
            let message = "two parts are wins, and the pattern gives no values to decide their sum";
            writer.fail_if(&total.infix(">", &atom(1), Level::Compare), message)?;
        }
        self.case.iter().for_each(|case| writer.assign(case, "+", "1"));
        let first = writer.body(|writer| {
            let moves = program.counting.map(|counting| self.count_moves(writer, counting)).transpose()?;
            self.print(writer, &program.texts[0], &self.total, &moves.unwrap_or_default())
        })?;
        let second = writer.body(|writer| self.print(writer, &program.texts[1], "0", "0"))?;
        writer.either(&total.infix("!=", &atom(0), Level::Compare), first, second);
        Ok(())
    }

    /// Counts the winning moves of the case, in a new variable.
    fn count_moves(&self, writer: &mut Writer, counting: Counting) -> Result<String> {
        let moves = writer.keep("moves", atom(0)).text;
        writer.each_listed(&self.components, &self.scope, |writer, numbers| {
            let target = self.value(writer, &numbers)?.infix("^", &atom(&self.total), Level::Bits);
            let count = if counting == Counting::Nim {
                fill(writer.lang.count_truth, &[&target.infix("<", &numbers[0], Level::Compare)])
            } else {
                let store = match self.program.store {
                    Store::Table(..) => Some(fill(writer.lang.borrow, &[&atom(&self.store)])),
                    Store::Search(_) => Some(fill(writer.lang.lend, &[&atom(&self.store)])),
                    Store::Formula => None,
                };
                let last = [writer.passed(&self.scope), vec![writer.keep("target", target)]].concat();
                call("winning_moves", &[store.into_iter().collect(), numbers, last].concat())
            };
            writer.assign(&moves, "+", &count.text);
            Ok(())
        })?;
        Ok(moves)
    }

    fn print(&self, writer: &mut Writer, text: &Template, value: &str, moves: &str) -> Result<()> {
        let field = |name: &str| if name == "0" { Printed::Text } else { Printed::Variable }(name.to_owned());
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) if text.contains('\0') => {
                Err(Error::input("an output text has a NUL character"))
            }
            Piece::Text(text) => Ok(Printed::Text(writer.lang.escaped(text))),
            Piece::Case => Ok(field(self.case.as_deref().unwrap_or_default())),
            Piece::Value => Ok(field(value)),
            Piece::Moves => Ok(field(moves)),
        };
        let pieces = text.0.iter().map(spell).collect::<Result<Vec<_>>>()?;
        writer.statement(&(writer.lang.print)(&pieces));
        Ok(())
    }
}
