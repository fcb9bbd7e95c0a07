//! `main`: a judge's layout as loops.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, Kind, Level, MAX_INPUT, atom, between, call, commas, fill};
use super::condition::binary;
use super::judging::{Counting, Judging};
use super::layout::{axis_of, changes_late, shared_slots, slot};
use super::method::Method;
use super::spelling::Printed;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::lang::{Field, Group, Item, Piece, Repeat, Template, Times};
use grundy_core::{Binary, Error, Expr, Node, Type, Var};

/// What becomes of the numbers that are read directly in the open brackets.
enum Numbers {
    /// Each is a component at once, of the brackets with this index.
    Added(usize),
    /// Each is read once, into the variable of this name.
    Kept(Vec<Code>),
    /// They wait in these lists.
    Listed(Vec<Code>),
}

pub(super) struct Main<'m> {
    pub(super) judging: &'m Judging,
    pub(super) counting: &'m Counting,
    /// What must hold of a component for the code to be exact.
    pub(super) conditions: &'m [Expr],
    /// The slots that are declared at the top.
    shared: BTreeSet<usize>,
    /// The places that an expression reads, each time that it does, and those of them that are more than a count.
    used: Vec<usize>,
    computed_with: BTreeSet<usize>,
    /// For each derived parameter, the variable that says whether it must be worked out again.
    stale: BTreeMap<usize, Code>,
    pub(super) case: Case,
}

/// The variables of the case in hand.
#[derive(Default)]
pub(super) struct Case {
    pub(super) total: Option<Code>,
    /// Whether a component wins at once, and whether none has a value above 1.
    pub(super) is_hot: Option<Code>,
    pub(super) is_fickle: Option<Code>,
    /// If moves are wanted, a list for each entry of the components, and one for their copies if they have such.
    pub(super) components: Vec<Code>,
    pub(super) copies: Option<Code>,
    /// By its name, a list of each variable that `winning(…)` takes from where a component was added.
    pub(super) captured: BTreeMap<String, Code>,
}

impl Writer<'_> {
    pub(super) fn main(
        &mut self,
        judging: &Judging,
        counting: &Counting,
        conditions: &[Expr],
        file: Option<&str>,
    ) {
        let (lang, Judging { layout, texts, derived, .. }) = (self.lang, judging);
        if judging.shows(Field::Moves) && !counting.is_nim {
            self.winning_moves();
        }
        let (items, printed) =
            (Item::all(&layout.items), Vec::from_iter(texts.iter().flat_map(Template::places)));
        let is_count = |item: &Item| matches!(item, Item::Repeat(Repeat { times: Times::Count(count), .. }) if count.size() == 1);
        let gathered = items
            .iter()
            .flat_map(|item| if let Item::Repeat(repeat) = item { &repeat.gathers[..] } else { &[] });
        let others = printed.iter().copied().chain(gathered.map(|gather| gather.0));
        let for_components = |origin: Option<usize>| {
            origin
                .map(|origin| [judging.free.clone(), texts[0].captured(origin)].concat())
                .unwrap_or_default()
        };
        let printed_late =
            if judging.tells_of_moves() { [&printed[..], &judging.free].concat() } else { printed.clone() };
        let mut shared = shared_slots(layout, &|item| match item {
            Item::Case(Group { origin, .. }) => {
                [item.params(), printed_late.clone(), for_components(*origin)].concat()
            }
            Item::Group(Group { origin, .. }) => [item.params(), for_components(*origin)].concat(),
            _ => item.params(),
        });
        if self.method.store(lang).is_some() || !derived.is_empty() {
            shared.extend(layout.params().into_iter().chain(derived.keys().copied()));
        }
        let mut main = Main {
            judging,
            counting,
            conditions,
            used: items.iter().flat_map(|item| item.params()).chain(others.clone()).collect(),
            computed_with: items
                .iter()
                .filter(|item| !is_count(item))
                .flat_map(|item| item.params())
                .chain(others)
                .collect(),
            shared,
            stale: BTreeMap::new(),
            case: Case::default(),
        };
        let is_ascii = |piece: &Piece| {
            matches!(piece, Piece::Text(text) if text.is_ascii())
                || matches!(piece, Piece::Hole(expr) if expr.of_type().is_number())
        };
        let is_plain = texts.iter().flat_map(|text| &text.pieces).all(is_ascii)
            && items.iter().all(|item| !matches!(item, Item::Print(text) if !text.is_ascii()));
        self.function(lang.main, "", "", |writer| {
            let path = atom(lang.quoted(file.unwrap_or_default()));
            fill(lang.open[usize::from(file.is_some())], &[&path])
                .text
                .lines()
                .for_each(|line| writer.line(line));
            lang.unicode.into_iter().filter(|_| !is_plain).for_each(|line| writer.statement(line));
            main.declare_shared(writer);
            writer.store = match (writer.method, writer.method.store(lang)) {
                (Method::Table(_), _) if writer.free.is_empty() => {
                    writer.variable("g", lang.types.table.owned, "grundy_table()")
                }
                (Method::Table(_), Some(holder)) => writer.holder("g", holder),
                (_, holder) => holder.map_or(atom(""), |holder| writer.holder("search", holder)),
            };
            let case = writer.keep("case_number", atom(1)).input();
            writer.scope.bind(Var::Param(layout.field(Field::Case)), case);
            main.items(writer, &layout.items, &Numbers::Added(0));
        });
        if let (Some(line), Some((_, text))) =
            (lang.lenient.filter(|_| !main.shared.is_empty()), self.functions.last_mut())
        {
            text.insert_str(0, &format!("{line}\n"));
        }
        self.functions.extend(lang.after_main.map(|text| (String::new(), text.to_owned())));
    }

    /// A call of a helper that reads.
    fn read(&self, helper: &str, argument: Option<Code>) -> Code {
        call(helper, &self.lang.input.map(atom).into_iter().chain(argument).collect::<Vec<_>>()).input()
    }

    /// A loop over the indexes of a list.
    pub(super) fn each_index(&mut self, list: &Code, mut turn: impl FnMut(&mut Self, &Code)) {
        self.scoped(|writer| {
            let length = writer.scope.spare();
            writer.scope.bind(length, fill(writer.lang.length, &[list]).input());
            let (index, ends) = (writer.scope.spare(), [Expr::int(0), Expr::from(length) - 1, Expr::int(1)]);
            writer.count_up(index, "i", ends.each_ref(), &mut |writer| {
                turn(writer, &writer.variable_for(index))
            });
        });
    }

    pub(super) fn print(&mut self, pieces: &[Printed]) {
        if pieces.iter().any(|piece| matches!(piece, Printed::Text(text) if text.contains('\0'))) {
            self.refuse(Error::input("an output text has a NUL character"));
        }
        let nothing = [Printed::Text(String::new())];
        self.statement((self.lang.print)(if pieces.is_empty() { &nothing } else { pieces }));
    }
}

impl Main<'_> {
    /// The name, the type and the range of a slot. A number may be negative only if something is computed with it.
    pub(super) fn about(&self, writer: &Writer, slot: usize) -> (String, Type, Interval) {
        if let Some(param) = writer.rules.params.get(slot) {
            let is_any = self.judging.derived.contains_key(&slot);
            return (
                param.name.clone(),
                param.of_type.clone(),
                if is_any { super::code::any_long() } else { writer.param_range(slot) },
            );
        }
        let variable = self.judging.layout.variable(slot);
        let is_position =
            writer.rules.has_tuples() && writer.rules.names.contains(&variable.name) && !self.is_read(slot);
        let in_set =
            writer.rules.params.iter().any(|param| param.name == variable.name && param.of_type == Type::Set);
        let is_signed =
            !variable.of_type.is_number() || self.computed_with.contains(&slot) && !is_position && !in_set;
        (
            variable.name.clone(),
            variable.of_type.clone(),
            between(if is_signed { -MAX_INPUT } else { 0 }, MAX_INPUT),
        )
    }

    /// Whether any expression reads this place.
    pub(super) fn reads(&self, place: usize) -> bool {
        self.used.contains(&place)
    }

    fn is_read(&self, slot: usize) -> bool {
        Item::all(&self.judging.layout.items)
            .into_iter()
            .any(|item| matches!(item, Item::Read(place, _) if *place == slot))
    }

    fn declare_shared(&mut self, writer: &mut Writer) {
        for &slot in &self.shared {
            let (name, held, _) = self.about(writer, slot);
            let empty = if held.is_number() { atom(0) } else { writer.listing(&[], &held) };
            let variable = writer.variable(&name, &writer.type_name(&held), empty);
            self.bind(writer, slot, variable);
            if self.judging.derived.contains_key(&slot) {
                self.stale
                    .insert(slot, writer.variable(&format!("needs_{name}"), "bool", writer.truth(true)));
            }
        }
    }

    fn bind(&self, writer: &mut Writer, own: usize, name: Code) {
        let (layout, name) = (&self.judging.layout, name.of(Kind::Long, self.about(writer, own).2));
        let places =
            (0..layout.first_variable + layout.variables.len()).filter(|&place| slot(layout, place) == own);
        places.for_each(|place| writer.scope.bind(Var::Param(place), name.clone()));
    }

    /// Works out the derived parameters among `places`, if a parameter has changed since they last were.
    pub(super) fn refresh(&self, writer: &mut Writer, places: &[usize]) {
        for (param, default) in self.judging.derived.iter().filter(|derived| places.contains(derived.0)) {
            writer.block(writer.lang.when, &self.stale[param], |writer| {
                self.refresh(writer, &default.params());
                let value = writer.owned(default);
                writer.assign(&writer.variable_for(Var::Param(*param)), "", value);
                writer.assign(&self.stale[param], "", writer.truth(false));
            });
        }
    }

    fn items(&mut self, writer: &mut Writer, items: &[Item], numbers: &Numbers) {
        let mut rest = items;
        while let [item, later @ ..] = rest {
            rest = later;
            // A count that only the next item uses needs no name.
            if let (
                &Item::Read(place, _),
                [Item::Repeat(repeat @ Repeat { times: Times::Count(count), .. }), later @ ..],
            ) = (item, later)
                && *count.node() == Node::Var(Var::Param(place))
                && self.used.iter().filter(|&&used| used == place).count() == 1
                && slot(&self.judging.layout, place) == place
                && !self.shared.contains(&place)
            {
                self.repeat(writer, repeat, Some(writer.read("next_int", None)), numbers);
                rest = later;
            } else {
                self.item(writer, item, numbers);
            }
        }
    }

    fn item(&mut self, writer: &mut Writer, item: &Item, numbers: &Numbers) {
        match item {
            &Item::Number(axis, place, _) => {
                let mut number = writer.read("next_int", None);
                if self.used.contains(&place) {
                    self.set(writer, place, &number);
                    number = writer.variable_for(Var::Param(place)).input();
                }
                match numbers {
                    Numbers::Added(origin) => {
                        let number = writer.keep(&writer.rules.names[0], number);
                        self.add(writer, &[number], None, *origin);
                    }
                    Numbers::Kept(names) => writer.declare(&names[axis], writer.lang.integer(false), number),
                    Numbers::Listed(lists) => writer.push(&lists[axis], &number),
                }
            }
            &Item::Read(place, _) => {
                let helper = match self.about(writer, slot(&self.judging.layout, place)) {
                    (_, held, _) if !held.is_number() => "next_word",
                    (.., range) if range.at_least(0) => "next_int",
                    _ => "next_signed",
                };
                self.set(writer, place, &writer.read(helper, None));
            }
            Item::Skip(_) => writer.statement(writer.read("next_token", None)),
            Item::Print(text) => writer.print(&[Printed::Text(text.clone())]),
            Item::Repeat(repeat) => self.repeat(writer, repeat, None, numbers),
            Item::Group(group) => self.brackets(writer, group),
            Item::Case(group) => {
                self.open_case(writer);
                self.brackets(writer, group);
                self.answer(writer);
            }
        }
    }

    /// `count` is the number of turns, if that is read on the spot.
    fn repeat(&mut self, writer: &mut Writer, repeat: &Repeat, count: Option<Code>, numbers: &Numbers) {
        let (lang, layout, mut left) = (writer.lang, &self.judging.layout, atom(""));
        let count = match (&repeat.times, count) {
            (Times::Count(count), None) => {
                self.refresh(writer, &count.params());
                let count = writer.long(count);
                Some(if count.kind == Kind::Short { count } else { writer.widened(count, Kind::Long) })
            }
            (_, count) => count,
        };
        let list = |&(_, place): &(usize, usize)| {
            let (name, held, _) = self.about(writer, slot(layout, place));
            (
                writer.variable(
                    &format!("{name}_list"),
                    &writer.type_name(&held),
                    writer.listing(&[], &held),
                ),
                held,
            )
        };
        let lists: Vec<(Code, Type)> = repeat.gathers.iter().map(list).collect();
        let body = writer.body(|writer| {
            left = writer.name(if matches!(*repeat.item, Item::Case(_)) { "t" } else { "i" });
            if let (Times::Rest(_), Some(is_empty)) = (&repeat.times, reads_nothing(&repeat.item)) {
                let is_empty = writer.test(&is_empty);
                writer.fail_if(&is_empty, "a count of 0 leaves nothing to read");
            }
            self.item(writer, &repeat.item, numbers);
            for ((list, _), &(place, _)) in lists.iter().zip(&repeat.gathers) {
                let entry = writer.owned(&super::data::typed(
                    Node::Var(Var::Param(place)),
                    layout.variable(place).of_type.clone(),
                ));
                writer.push(list, &entry);
            }
        });
        match (&repeat.times, count) {
            (Times::Rest(until), _) => {
                if until.iter().any(|number| number.to_i64().is_none()) {
                    writer.refuse(Error::no_answer("a number after `until` needs more than 64 bits"));
                }
                let last = fill(lang.list, &[&commas(&until.iter().map(atom).collect::<Vec<_>>())]);
                writer.wrap(
                    fill(lang.repeat_while, &[&writer.read("more", Some(writer.borrowed(&last)))]),
                    body,
                );
            }
            // The count is read even if its turns do nothing.
            (_, Some(count)) if body.is_empty() && count.text.starts_with("next_") => writer.statement(count),
            (_, count) => writer.wrap(fill(lang.times, &[&left, &count.unwrap_or(atom(0))]), body),
        }
        for ((list, held), &(_, place)) in lists.into_iter().zip(&repeat.gathers) {
            match held {
                Type::Set => self.set(writer, place, &writer.sorted(&list)),
                _ if self.shared.contains(&slot(layout, place)) => self.set(writer, place, &list),
                _ => self.bind(writer, slot(layout, place), list),
            }
        }
    }

    /// Gives a variable its value. What was worked out for the parameters is forgotten when one of them changes.
    fn set(&self, writer: &mut Writer, place: usize, value: &Code) {
        let slot = slot(&self.judging.layout, place);
        let (wish, held, _) = self.about(writer, slot);
        if !self.shared.contains(&slot) {
            let name = writer.variable(&wish, &writer.type_name(&held), value);
            return self.bind(writer, slot, name);
        }
        let (name, store) = (writer.variable_for(Var::Param(slot)), writer.method.store(writer.lang));
        if slot == place || store.is_none() && self.stale.is_empty() {
            return writer.assign(&name, "", value);
        }
        let is_named = value.text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let new = if is_named {
            value.clone()
        } else {
            writer.variable(&format!("new_{wish}"), &writer.type_name(&held), value)
        };
        writer.block(writer.lang.when, &new.infix("!=", &name, Level::Compare), |writer| {
            writer.assign(&name, "", &new);
            store
                .into_iter()
                .filter(|_| !writer.free.is_empty())
                .for_each(|holder| writer.assign(&writer.store.clone(), "", holder.empty));
            self.stale.values().for_each(|stale| writer.assign(stale, "", writer.truth(true)));
        });
    }

    fn brackets(&mut self, writer: &mut Writer, Group { items, arrow, origin }: &Group) {
        let (names, axes, origin) =
            (&writer.rules.names, items.iter().filter_map(axis_of).count(), origin.unwrap_or(0));
        let is_once = axes == names.len()
            && items.iter().filter(|item| matches!(item, Item::Number(..))).count() == axes;
        let waits = changes_late(&self.judging.layout, items) || !self.case.captured.is_empty();
        let numbers = if axes == 0 || (names.len() == 1 && !is_once && !waits) {
            Numbers::Added(origin)
        } else if is_once {
            Numbers::Kept(names.iter().map(|name| writer.name(name).input()).collect())
        } else {
            Numbers::Listed(
                names
                    .iter()
                    .map(|name| writer.holder(&format!("{name}_list"), &writer.lang.types.list))
                    .collect(),
            )
        };
        self.items(writer, items, &numbers);
        match numbers {
            Numbers::Added(_) => {}
            Numbers::Kept(names) => self.add(writer, &names, None, origin),
            Numbers::Listed(lists) => {
                for other in &lists[1..] {
                    let [a, b] = [&lists[0], other].map(|list| fill(writer.lang.length, &[list]));
                    writer.fail_if(
                        &a.infix("!=", &b, Level::Compare),
                        "the numbers do not make whole positions",
                    );
                }
                writer.each_index(&lists[0], |writer, index| {
                    let position = writer.position_at(&lists, index);
                    self.add(writer, &position, None, origin);
                });
            }
        }
        arrow.iter().for_each(|rule| self.arrow(writer, rule, origin));
    }
}

/// The condition for `item` to read no word, if it may.
fn reads_nothing(item: &Item) -> Option<Expr> {
    match item {
        Item::Repeat(Repeat { times, item, .. }) => {
            let is_zero =
                if let Times::Count(count) = times { Some(binary(count, Binary::Le, 0)) } else { None };
            Expr::join(
                Binary::Or,
                &Vec::from_iter(
                    is_zero.filter(|test| !test.params().is_empty()).into_iter().chain(reads_nothing(item)),
                ),
            )
        }
        Item::Group(group) | Item::Case(group) => {
            Some(super::condition::all(group.items.iter().map(reads_nothing).collect::<Option<Vec<_>>>()?))
        }
        Item::Print(_) => Some(Expr::int(1)),
        _ => None,
    }
}
