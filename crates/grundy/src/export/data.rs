//! Lists, sets and texts. In exported code all three are lists, so most of their functions are comprehensions.

use super::code::{Code, Kind, Level, MAX_LENGTH, any_long, atom, between, call, commas, fill, meet};
use super::condition::{binary, is_in, negation};
use super::sets::Turn;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::lang::{Comprehension, Function};
use grundy_core::{Binary, Clause, Collection, Datum, Error, Expr, Node, Set, Type, Var};

/// What nothing decides, such as the entries of an empty list, may as well be a number.
pub(super) fn is_list(held: &Type) -> bool {
    !matches!(held, Type::Number | Type::Any)
}

fn is_text(held: &Type) -> bool {
    matches!(held, Type::Text) || matches!(held, Type::Sequence(item) if **item == Type::Text)
}

/// The type of an entry in exported code, where that of a text is a number.
fn item(held: &Type) -> Type {
    if is_text(held) { Type::Number } else { held.item() }
}

pub(super) fn typed(node: Node, held: Type) -> Expr {
    Expr::typed(node, grundy_core::error::Span::NONE, held)
}

/// Whether its value is held by a variable or a constant, and so is not made afresh.
fn is_held(expr: &Expr) -> bool {
    match expr.node() {
        Node::Call(Function::Entry, list) if is_text(list[0].of_type()) => false,
        Node::Call(Function::Entry | Function::Unpack(_), _) | Node::Var(_) => true,
        Node::Datum(_) => expr.of_type().is_numbers(),
        _ => false,
    }
}

fn is_endless(set: &Expr) -> bool {
    match set.node() {
        Node::Set(set) => set.is_endless(),
        Node::Call(Function::Union, sets) => sets.iter().any(is_endless),
        Node::Call(Function::Intersection, sets) => sets.iter().all(is_endless),
        _ => false,
    }
}

impl<'w> Writer<'w> {
    pub(super) fn type_name(&self, held: &Type) -> String {
        self.spelt_type(held, self.lang.lists.of_type[0])
    }

    pub(super) fn passed_type(&self, held: &Type) -> String {
        self.spelt_type(held, self.lang.lists.of_type[1])
    }

    fn spelt_type(&self, held: &Type, template: &str) -> String {
        if is_list(held) {
            fill(template, &[&atom(self.type_name(&item(held)))]).text
        } else {
            self.lang.integer(false).to_owned()
        }
    }

    /// A value of 64 bits, or a list that can be kept.
    pub(super) fn owned(&mut self, expr: &Expr) -> Code {
        if !is_list(expr.of_type()) {
            let number = self.long(expr);
            return self.widened(number, Kind::Long);
        }
        let list = self.code(expr);
        if is_held(expr) { fill(self.lang.lists.own, &[&list]).of(Kind::Long, list.range) } else { list }
    }

    /// A variable that holds a value of any type.
    pub(super) fn kept(&mut self, wish: &str, expr: &Expr) -> Code {
        let wish = wish.split('\'').next().unwrap_or(wish);
        match expr.node() {
            _ if !is_list(expr.of_type()) => {
                let number = self.number(expr);
                self.keep(wish, number)
            }
            Node::Var(var) => self.variable_for(*var),
            _ => {
                let list = self.owned(expr);
                self.variable(wish, &self.type_name(expr.of_type()), &list).of(Kind::Long, list.range)
            }
        }
    }

    /// A list of these entries.
    pub(super) fn listing(&self, entries: &[Code], of_list: &Type) -> Code {
        let range = entries.iter().map(|entry| meet(&entry.range, &any_long())).reduce(|a, b| a.union(&b));
        let template = self.lang.lists.literal[usize::from(entries.is_empty())];
        let code = fill(template, &[&commas(entries), &atom(self.type_name(&item(of_list)))]);
        code.of(Kind::Long, range.unwrap_or(between(0, 0)))
    }

    /// Calls a helper. Lists are lent to it.
    pub(super) fn on_lists(&mut self, helper: &str, arguments: &[Expr]) -> Code {
        let mut argument = |expr: &Expr| {
            let code = if is_list(expr.of_type()) { self.code(expr) } else { self.long(expr) };
            if is_list(expr.of_type()) {
                Code { range: code.range.clone(), ..self.borrowed(&code) }
            } else {
                code
            }
        };
        let codes: Vec<Code> = arguments.iter().map(&mut argument).collect();
        let lists = codes.iter().zip(arguments).filter(|(_, expr)| is_list(expr.of_type()));
        let range = lists.map(|(code, _)| code.range.clone()).reduce(|a, b| a.union(&b));
        let built_in = self.lang.lists.built_in.iter().find(|own| own.0 == helper);
        let code = built_in.map_or_else(|| call(helper, &codes), |own| fill(own.1, &Vec::from_iter(&codes)));
        code.of(Kind::Long, range.unwrap_or_else(any_long))
    }

    /// An expression that is no number, or a number that comes of one.
    pub(super) fn data(&mut self, expr: &Expr) -> Code {
        let (held, x) = (expr.of_type(), self.scope.spare());
        let members = |set: Set| comprehension(Expr::from(x), vec![Clause::For(local(x), set)], Type::Set);
        match expr.node() {
            Node::Var(var) => self.variable_for(*var),
            Node::Datum(datum) => self.constant(datum, held),
            Node::If(condition, then, otherwise) => {
                let test = self.test(condition);
                let then = self.given(condition, |writer| writer.owned(then));
                let otherwise = self.given(&negation(condition), |writer| writer.owned(otherwise));
                fill(self.lang.select, &[&test, &then, &otherwise])
                    .of(Kind::Long, then.range.union(&otherwise.range))
            }
            _ if is_endless(expr) => {
                self.refuse(Error::input("a set is endless, so it cannot be listed").at(expr.span()))
            }
            Node::Set(set)
                if let Set::Items(items) = &**set
                    && items.len() < 2 =>
            {
                self.call(Function::List, items, held)
            }
            Node::Set(set) if set.all(&Expr::is_numeric) => self.data(&members((**set).clone())),
            Node::Set(set) => self.on_lists("set_of", &[members((**set).clone())]),
            Node::Least(set) => self.on_lists("least_of", &[typed(Node::Set(set.clone()), Type::Set)]),
            Node::Greatest(set) => self.on_lists("greatest_of", &[typed(Node::Set(set.clone()), Type::Set)]),
            Node::Comprehension(list) => self.comprehension(list, held),
            Node::Call(Function::Intersection, _) => self.data(&members(Set::Of(expr.clone()))),
            Node::Call(function, arguments) => self.call(*function, arguments, held),
            _ => self.refuse(Error::no_answer("this cannot be exported")),
        }
    }

    fn constant(&mut self, datum: &Datum, held: &Type) -> Code {
        let Datum::Several(several) = datum else {
            return self.owned(&Expr::int(datum.as_integer().cloned().unwrap_or_default()));
        };
        let is_long =
            |number: &grundy_core::Int| number.to_i64().filter(|_| number.bits() <= Kind::Long.bits());
        match several.numbers().map(is_long).collect::<Option<Vec<i64>>>() {
            None => self.refuse(Error::no_answer("a number in a list needs more than 62 bits")),
            Some(codes) if several.kind == Collection::Text && codes.contains(&0) => {
                self.refuse(Error::input("a text has a NUL character"))
            }
            Some(_) if several.kind == Collection::Text => {
                call("word", &[atom(self.lang.quoted(&several.string()))]).of(Kind::Long, any_long())
            }
            Some(numbers) if held.is_numbers() => {
                let ends = [numbers.iter().min(), numbers.iter().max()].map(|end| end.copied().unwrap_or(0));
                self.number_list(&numbers).of(Kind::Long, between(ends[0], ends[1]))
            }
            _ => {
                let entry = |entry: &Datum| match entry {
                    Datum::Integer(number) => Expr::int(number),
                    _ => typed(Node::Datum(entry.clone()), held.item()),
                };
                self.call(Function::List, &Vec::from_iter(several.items.iter().map(entry)), held)
            }
        }
    }

    /// A new list that is about to be filled.
    fn entries(&mut self, held: &Type) -> Code {
        let entries = self.variable("entries", &self.type_name(held), self.listing(&[], held));
        self.lang.lists.reserve.into_iter().for_each(|reserve| self.statement(fill(reserve, &[&entries])));
        entries
    }

    fn comprehension(&mut self, Comprehension { head, clauses, names }: &Comprehension, held: &Type) -> Code {
        let (mut range, of_type) = (None::<Interval>, self.type_name(held));
        let list = self.closure("list", &of_type, |writer| {
            let entries = writer.entries(held);
            writer.turns(clauses, names, &mut |writer| {
                let entry = writer.owned(head);
                range = Some(meet(&entry.range, &any_long()));
                writer.push(&entries, &entry);
            });
            writer.result(&entries);
        });
        list.of(Kind::Long, range.unwrap_or(between(0, 0)))
    }

    fn call(&mut self, function: Function, arguments: &[Expr], held: &Type) -> Code {
        let (x, first) = (self.scope.spare(), arguments.first().map_or(&Type::Any, Expr::of_type));
        let (one, ranged) = (
            |entry: &Expr, held: &Type| typed(Node::Call(Function::List, vec![entry.clone()]), held.clone()),
            |code: Code| code.of(Kind::Long, any_long()),
        );
        match (function, arguments) {
            (Function::List, _) => {
                let entries = Vec::from_iter(arguments.iter().map(|entry| self.owned(entry)));
                self.listing(&entries, held)
            }
            (Function::Entry, [list, index]) => {
                let (list, index) = (self.code(list), self.long(index));
                let entry = fill(self.lang.lists.entry, &[&list, &index]).of(Kind::Long, list.range);
                if is_text(first) { self.listing(&[entry], first) } else { entry }
            }
            (Function::Slice, [list, indexes]) => {
                let (mut range, of_type) = (any_long(), self.type_name(held));
                let slice = self.closure("slice", &of_type, |writer| {
                    // As a list of its own entries, so that those of a text are numbers.
                    let (whole, name) =
                        (typed(Node::Var(x), Type::list(item(first))), writer.kept("whole", list));
                    range = name.range.clone();
                    writer.scope.bind(x, name);
                    let (i, last) = (
                        writer.scope.spare(),
                        Expr::from(Node::Call(Function::Len, vec![whole.clone()])) - 1,
                    );
                    let entries = writer.entries(held);
                    writer.each(
                        i,
                        "i",
                        &Set::Upto(Box::new(Set::Of(indexes.clone())), last),
                        &mut |writer| {
                            writer.when(&binary(i, Binary::Ge, 0), |writer| {
                                let entry = writer.owned(&typed(
                                    Node::Call(Function::Entry, vec![whole.clone(), i.into()]),
                                    item(first),
                                ));
                                writer.push(&entries, &entry);
                            });
                        },
                    );
                    writer.result(&entries);
                });
                slice.of(Kind::Long, range)
            }
            (Function::Unpack(_), [list]) => self.code(list),
            (Function::Len, [list]) => {
                fill(self.lang.length, &[&self.code(list)]).of(Kind::Long, between(0, MAX_LENGTH))
            }
            (Function::Compare(op), _) => {
                let [a, b] = [0, 1].map(|side| self.code(&arguments[side]));
                let [a, b] = [a, b]
                    .map(|side| if is_list(first) { fill(self.lang.lists.whole, &[&side]) } else { side });
                a.infix(op.name(), &b, Level::Compare).truth()
            }
            (Function::Contains, [entry, list]) => self.has_entry(list, entry),
            (Function::Any | Function::All, [list]) => {
                let settles = function == Function::Any;
                let (head, clauses, names) = match list.node() {
                    Node::Comprehension(list) => {
                        (list.head.clone(), list.clauses.clone(), list.names.to_vec())
                    }
                    _ => (x.into(), vec![Clause::For(local(x), Set::Of(list.clone()))], vec!["x".to_owned()]),
                };
                let test = if settles { head } else { negation(&head) };
                let found = self.closure(if settles { "has_one" } else { "holds" }, "bool", |writer| {
                    writer.turns(&clauses, &names, &mut |writer| {
                        // Written as a test even if it is sure, since a compiler warns of what comes after a sure return.
                        let test = writer.test(&test);
                        writer.block(writer.lang.when, &test, |writer| {
                            writer.statement(format!("return {}", writer.truth(settles)))
                        });
                    });
                    writer.result(&writer.truth(!settles));
                });
                found.truth()
            }
            (Function::Min | Function::Max, _) => {
                let entry = self
                    .on_lists(if function == Function::Min { "least_of" } else { "greatest_of" }, arguments);
                if is_text(first) { self.listing(&[entry], first) } else { entry }
            }
            (Function::Union, _) => {
                let both = typed(Node::Call(Function::Concat, arguments.to_vec()), Type::Set);
                self.on_lists("set_of", &[both])
            }
            (Function::Put, [list, index, entry]) => {
                let entries = if is_text(first) { entry.clone() } else { one(entry, first) };
                self.on_lists("put", &[list.clone(), index.clone(), entries])
            }
            (Function::Text, [value]) if is_text(first) => self.owned(value),
            (Function::Text, [_]) if !is_list(first) => self.on_lists("numeral", arguments),
            (Function::Text, [list]) => self.call(
                Function::Join,
                &[list.clone(), typed(Node::Datum(Datum::text(" ")), Type::Text)],
                held,
            ),
            (Function::Join, [list, between]) if is_text(&first.item()) && !is_text(first) => {
                ranged(self.on_lists("join", &[list.clone(), between.clone()]))
            }
            (Function::Join, [list, between]) => {
                let text =
                    typed(Node::Call(Function::Text, vec![typed(Node::Var(x), first.item())]), Type::Text);
                let texts = comprehension(
                    text,
                    vec![Clause::For(local(x), Set::Of(list.clone()))],
                    Type::list(Type::Text),
                );
                self.call(Function::Join, &[texts, between.clone()], held)
            }
            (Function::Distinct, _) => self.on_lists("distinct", arguments).truth(),
            (Function::Set, _) => self.on_lists("set_of", arguments),
            (Function::Concat, _) => self.on_lists("appended", arguments),
            (Function::Repeat, _) => self.on_lists("repeat", arguments),
            (Function::Sorted, _) => self.on_lists("ascending", arguments),
            (Function::Reversed, _) => self.on_lists("backwards", arguments),
            (Function::Sum, _) => ranged(self.on_lists("sum_of", arguments)),
            (Function::Runs | Function::Grid, _) => self
                .on_lists(function.name().unwrap_or_default(), arguments)
                .of(Kind::Long, between(0, MAX_LENGTH)),
            (Function::Partitions, _) => {
                self.on_lists("partitions", arguments).of(Kind::Long, between(1, MAX_LENGTH))
            }
            _ => self.on_lists(function.name().unwrap_or_default(), arguments),
        }
    }

    /// `entry in list`
    pub(super) fn has_entry(&mut self, list: &Expr, entry: &Expr) -> Code {
        let run = match is_text(list.of_type()) {
            true => entry.clone(),
            false => typed(Node::Call(Function::List, vec![entry.clone()]), list.of_type().clone()),
        };
        self.on_lists("has_run", &[list.clone(), run]).truth()
    }

    /// Writes a loop over the entries of a list, a set or a text. Those above `limit` may be left out.
    pub(super) fn each_entry(
        &mut self,
        var: Var,
        wish: &str,
        list: &Expr,
        limit: Option<Expr>,
        turn: Turn<'_, 'w>,
    ) {
        let cut = |set: &Expr| {
            let whole = Set::Of(set.clone());
            limit.clone().map_or(whole.clone(), |limit| Set::Upto(Box::new(whole), limit))
        };
        let mut list = list.clone();
        match list.node() {
            Node::Call(Function::Intersection, sets) => {
                let first = usize::from(is_endless(&sets[0]));
                let is_shared = is_in(&var.into(), &Set::Of(sets[1 - first].clone()));
                return self
                    .each(var, wish, &cut(&sets[first]), &mut |writer| writer.when(&is_shared, &mut *turn));
            }
            Node::Call(Function::Union, sets) if is_endless(&list) && limit.is_some() => {
                let sets = sets.iter().map(|set| typed(Node::Set(Box::new(cut(set))), Type::Set)).collect();
                list = list.with_node(Node::Call(Function::Union, sets));
            }
            _ => {}
        }
        // A part of a list that is made afresh would not outlive the loop's header.
        let is_rooted = |list: &Expr| {
            std::iter::successors(Some(list.clone()), |list| match list.node() {
                Node::Call(Function::Entry | Function::Unpack(_), inner) => Some(inner[0].clone()),
                _ => None,
            })
            .all(|list| is_held(&list))
        };
        let code =
            if is_held(&list) && !is_rooted(&list) { self.kept("entries", &list) } else { self.code(&list) };
        let wish = wish.split('\'').next().unwrap_or(wish);
        let (name, body) = self.loop_body(var, wish, code.range.clone(), |writer| {
            if is_text(list.of_type()) {
                let letter = writer.listing(&[writer.variable_for(var)], &Type::Text);
                let name = writer.variable("letter", &writer.type_name(&Type::Text), &letter);
                writer.scope.bind(var, name.of(Kind::Long, letter.range));
            }
            turn(writer);
        });
        let template = match (is_list(&item(list.of_type())), self.uses(&body, &name.text)) {
            (true, true) => self.lang.lists.each,
            (true, false) => {
                let count = fill(self.lang.length, &[&code]);
                return self.wrap(fill(self.lang.times, &[&name, &count]), body);
            }
            (false, is_used) => self.lang.each[usize::from(!is_used)],
        };
        self.wrap(fill(template, &[&name, &code]), body);
    }
}

fn local(var: Var) -> usize {
    if let Var::Local(local) = var { local } else { 0 }
}

fn comprehension(head: Expr, clauses: Vec<Clause>, held: Type) -> Expr {
    typed(
        Node::Comprehension(Box::new(Comprehension { head, clauses, names: ["x".to_owned()].into() })),
        held,
    )
}
