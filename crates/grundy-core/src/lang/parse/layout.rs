//! Judge layouts, and the checks that refuse those that cannot mean what was meant.

use super::Parser;
use crate::error::Span;
use crate::lang::layout::FIELDS;
use crate::lang::lexer::{Kind, unquote};
use crate::lang::{
    Expr, Field, Group, Item, Layout, Node, PartRule, Repeat, Rule, Times, Type, Var, Variable,
};
use crate::text::{excerpt, nearest};
use crate::{Error, Int, Result};

/// What the items so far have read.
struct Reading<'r> {
    layout: Layout,
    params: &'r [String],
    /// The game's start, for a case that reads no position.
    opening: Option<&'r [Expr]>,
    /// The places that have been read, and not gathered since.
    exposed: Vec<usize>,
    /// The variables that nothing can have used since they were read.
    fresh: Vec<(usize, Span)>,
    /// The position's numbers read directly in the open brackets, as bits.
    numbers: u32,
    /// Whether a name of the position is a mere variable here, since an arrow makes the components.
    is_before_arrow: bool,
    in_case: bool,
    /// How many items read a position's number, and how many brackets add components.
    number_items: usize,
    components: usize,
    cases: usize,
}

/// Each place that a repeat gathers, with the place of its list.
type Gathers = Vec<(usize, usize)>;

impl Reading<'_> {
    /// The place of the variable with this name and type, which is the same wherever it is read.
    fn place(&mut self, name: &str, of_type: Type, span: Span) -> usize {
        let variables = &mut self.layout.variables;
        let known = variables.iter().position(|known| known.name == name && known.of_type == of_type);
        let index = known.unwrap_or_else(|| {
            variables.push(Variable { name: name.to_owned(), of_type, param: None, span });
            variables.len() - 1
        });
        self.layout.first_variable + index
    }
}

impl Parser {
    /// A layout with no items, whose names come into scope in place of the position's.
    pub(super) fn empty_layout(&mut self) -> Layout {
        self.scope.retain(|_, var| matches!(var, Var::Param(_)));
        let first_variable = self.params.len() + FIELDS.len();
        let layout = Layout {
            text: self.text.clone(),
            items: vec![],
            first_variable,
            variables: vec![],
            origins: vec![],
        };
        self.scope.entry("case".to_owned()).or_insert(Var::Param(layout.field(Field::Case)));
        self.may_hide = true;
        layout
    }

    pub(super) fn layout(&mut self, opening: Option<&[Expr]>) -> Result<Layout> {
        let (start, params) = (self.span(), self.params.clone());
        let mut reading = Reading {
            layout: self.empty_layout(),
            params: &params,
            opening,
            exposed: Vec::new(),
            fresh: Vec::new(),
            numbers: 0,
            is_before_arrow: false,
            in_case: false,
            number_items: 0,
            components: 0,
            cases: 0,
        };
        reading.layout.items = self.items(&mut reading)?;
        if self.word() == "->" {
            return Err(outside_case(self.span()));
        }
        if reading.cases == 0 {
            let help = "wrap what makes one answer in `case(…)`, as in `T T*case(N N*n)`";
            return Err(Error::input("the layout has no `case`").at(self.since(start)).with_help(help));
        }
        let Reading { mut layout, exposed, .. } = reading;
        for (param, name) in params.iter().enumerate() {
            let mut places = exposed.iter().copied().filter(|&place| layout.variable(place).name == *name);
            let Some(place) = places.next() else { continue };
            if let Some(other) = places.find(|&other| other != place).map(|other| layout.variable(other)) {
                let first = &layout.variable(place).of_type;
                let message = format!("`{name}` is read as {first}, and here as {}", other.of_type);
                return Err(Error::input(message).at(other.span).with_help("give one of them another name"));
            }
            layout.variables[place - layout.first_variable].param = Some(param);
        }
        Ok(layout)
    }

    /// Refuses a variable that nothing uses, and gathers no list that nothing uses. The output uses those in `used`.
    pub(super) fn settle_uses(&self, layout: &mut Layout, mut used: Vec<usize>) -> Result<()> {
        for item in Item::all(&layout.items) {
            used.extend(item.params());
            used.extend(if let Item::Number(_, place, _) = item { Some(*place) } else { None });
        }
        let places = (layout.first_variable..).zip(&layout.variables);
        used.extend(places.filter(|(_, own)| own.param.is_some()).map(|own| own.0));
        prune(&mut layout.items, &mut used);
        let is_used = |name: &str| {
            let mut variables = used
                .iter()
                .filter_map(|place| layout.variables.get(place.checked_sub(layout.first_variable)?));
            variables.any(|variable| variable.name == name)
        };
        match layout.variables.iter().find(|variable| !is_used(&variable.name)) {
            Some(Variable { name, span, .. }) => Err(self.unused(name, *span).in_text(&layout.text)),
            None => Ok(()),
        }
    }

    fn unused(&self, name: &str, span: Span) -> Error {
        let (known, shown) = (self.names.iter().chain(&self.params).map(String::as_str), excerpt(name));
        let uses = format!("repeat something with `{shown}*…`, use it after `->`, or write `_` to skip it");
        let near = nearest(name, known, 1).pop().filter(|near| *near != name);
        let help = match near.filter(|near| name.len() > 1 || near.eq_ignore_ascii_case(name)) {
            Some(near) => format!("did you mean `{near}`? Otherwise {uses}"),
            None => uses,
        };
        Error::input(format!("`{shown}` is read, but it is never used")).at(span).with_help(help)
    }

    fn items(&mut self, reading: &mut Reading) -> Result<Vec<Item>> {
        let (mut items, mut is_drained) = (Vec::new(), false);
        while !self.at_end() && !matches!(self.word(), ")" | "->") {
            if is_drained && !matches!(self.ahead(0).kind, Kind::Quoted(_)) {
                let error =
                    Error::input("nothing is left to read after a `*` that runs to the end of the input");
                return Err(error.at(self.span()).with_help("give the repetition a count, or an `until`"));
            }
            let item = self.nested(|parser| parser.item(reading))?;
            is_drained |=
                matches!(&item, Item::Repeat(Repeat { times: Times::Rest(until), .. }) if until.is_empty());
            items.push(item);
            self.eat(",");
        }
        Ok(items)
    }

    fn item(&mut self, reading: &mut Reading) -> Result<Item> {
        let (start, is_call) = (self.span(), self.ahead(1).word() == "(");
        if let Kind::Quoted(quoted) = &self.ahead(0).kind {
            let text = unquote(quoted)?;
            self.at += 1;
            return Ok(Item::Print(text));
        }
        if self.eat("*") {
            let (item, gathers) = self.repeated(reading)?;
            return Ok(Item::Repeat(Repeat { times: Times::Rest(self.until()?), item, gathers }));
        }
        if self.word() == "(" {
            return self.brackets(reading).map(Item::Group);
        }
        if self.name() == Some("case") && is_call {
            return self.case(reading);
        }
        if self.name() == Some("word") && is_call && !self.hides_word() {
            self.at += 2;
            let item = self.single(Type::Text, reading)?;
            return self.expect(")").map(|()| item);
        }
        // In `m *case(n)` the star is set apart from `m`, and starts an item of its own.
        let (star, next) = (self.ahead(1), self.ahead(2));
        let is_apart = star.span.start != start.end && star.span.end == next.span.start;
        if self.word() == "{" || star.word() == "*" && !(is_apart && self.is_to_be_read(reading)) {
            let count = self.count(reading)?;
            self.expect("*")?;
            let used: Vec<&str> = (count.params().into_iter())
                .filter(|&place| place >= reading.layout.first_variable)
                .map(|place| reading.layout.variable(place).name.as_str())
                .collect();
            reading.fresh.retain(|fresh| !used.contains(&reading.layout.variable(fresh.0).name.as_str()));
            let (item, gathers) = self.repeated(reading)?;
            return Ok(Item::Repeat(Repeat { times: Times::Count(count), item, gathers }));
        }
        self.single(Type::Number, reading)
    }

    /// Whether the layout, or the rules, have a name `word`.
    fn hides_word(&self) -> bool {
        let is_word = |at: usize| matches!(&self.tokens[at].kind, Kind::Name(name) if name == "word");
        let is_name = |at: usize| is_word(at) && self.tokens[at + 1].word() != "(";
        let rest = (self.at..self.tokens.len()).take_while(|&at| self.tokens[at].kind != Kind::End);
        self.scope.contains_key("word") || self.names.iter().any(|name| name == "word") || { rest }
            .any(is_name)
    }

    /// Whether the name here is more likely something to read than a count.
    fn is_to_be_read(&self, reading: &Reading) -> bool {
        let is_own = |name| self.names.iter().chain(reading.params).any(|own| own == name);
        self.name().is_some_and(|name| is_own(name) || !self.scope.contains_key(name))
    }

    fn single(&mut self, of_type: Type, reading: &mut Reading) -> Result<Item> {
        let (span, wanted) = (self.span(), "a name, `_`, a repetition, a text or `case(…)`");
        let name = self.name().ok_or_else(|| self.unexpected(wanted))?.to_owned();
        let refuse = |message: String, help: String| Err(Error::input(message).at(span).with_help(help));
        self.at += 1;
        if name == "_" {
            return Ok(Item::Skip(span));
        }
        let (axis, is_param) =
            (self.names.iter().position(|own| *own == name), reading.params.contains(&name));
        let is_new = reading.layout.variables.iter().all(|known| known.name != name);
        if is_param && is_new && reading.components > 0 {
            let help =
                "a component takes the parameters as they stand when the innermost brackets around it close";
            return refuse(format!("`{name}` is read only after components that need it"), help.to_owned());
        }
        if axis.is_some() && !reading.in_case {
            let help = format!("write `case({name})`; if it is a count, give it another name");
            return refuse(format!("`{name}` is the position's, and stands outside every `case(…)`"), help);
        }
        let is_number = axis.is_some() && self.has_tuples() && !reading.is_before_arrow;
        if is_number && of_type == Type::Text {
            let help = format!("mark it as `{name}[]` in the rules, or read `word(w)` and add `-> len(w)`");
            return refuse(format!("`{name}` is a number of the position, so it cannot be a word"), help);
        }
        let place = reading.place(&name, of_type, span);
        self.scope.insert(name.clone(), Var::Param(place));
        if let (Some(axis), true) = (axis, is_number) {
            (reading.numbers, reading.number_items) = (reading.numbers | 1 << axis, reading.number_items + 1);
            return Ok(Item::Number(axis, place, span));
        }
        if let Some(&(_, earlier)) = reading.fresh.iter().find(|fresh| fresh.0 == place) {
            return Err(self.unused(&name, earlier));
        }
        reading.fresh.extend((!is_param).then_some((place, span)));
        reading.exposed.push(place);
        Ok(Item::Read(place, span))
    }

    fn count(&mut self, reading: &Reading) -> Result<Expr> {
        if self.eat("{") {
            self.locals.clear();
            let count = self.expr()?;
            return self.expect("}").map(|()| count);
        }
        let (span, typed) = (self.span(), self.typed(self.span()));
        let refuse = |message: String, help: &str| Err(Error::input(message).at(span).with_help(help));
        let node = match &self.ahead(0).kind {
            Kind::Number(count) if count.to_u64().is_some_and(|count| count > 0) => {
                Node::Const(count.clone())
            }
            Kind::Number(_) => {
                return refuse(format!("nothing can be repeated {typed} times"), "use a count from 1");
            }
            Kind::Name(name)
                if self.names.contains(name)
                    && !(reading.is_before_arrow && self.scope.contains_key(name)) =>
            {
                let help = "give the count another name, such as `N`";
                return refuse(format!("`{typed}` is the position's, so it cannot be a count"), help);
            }
            Kind::Name(name) => {
                // A gathered name counts as its last value.
                let mut variables = reading.layout.variables.iter();
                let last = variables.position(|known| known.name == *name && known.of_type.is_number());
                let var = last.map(|index| Var::Param(reading.layout.first_variable + index));
                let Some(var) = var.or(self.scope.get(name).copied()) else {
                    let help = format!("write `{typed} {typed}*…`");
                    return refuse(format!("the count `{typed}` has not been read"), &help);
                };
                Node::Var(var)
            }
            _ => return Err(self.unexpected("a count")),
        };
        self.at += 1;
        Ok(Expr::new(node, span))
    }

    /// The item of a repeat, and what the repeat gathers.
    fn repeated(&mut self, reading: &mut Reading) -> Result<(Box<Item>, Gathers)> {
        let (start, exposed) = (self.span(), reading.exposed.len());
        let (made, outer) = ((reading.components, reading.number_items), reading.is_before_arrow);
        reading.is_before_arrow = false;
        let mut item = self.nested(|parser| parser.item(reading))?;
        reading.is_before_arrow = outer;
        if matches!(item, Item::Read(..))
            && !outer
            && let Some(rule) = self.whole_position(exposed, start, reading)
        {
            item = Item::Group(self.adding(vec![item], vec![rule], reading));
        }
        if made != (reading.components, reading.number_items) {
            return Ok((Box::new(item), Vec::new()));
        }
        let mut gathers: Vec<(usize, usize)> = Vec::new();
        for place in reading.exposed.split_off(exposed) {
            let Variable { name, of_type, span, .. } = reading.layout.variable(place).clone();
            let list = reading.place(&name, Type::list(of_type), span);
            self.scope.insert(name, Var::Param(list));
            reading.exposed.push(list);
            gathers.extend((!gathers.contains(&(place, list))).then_some((place, list)));
        }
        Ok((Box::new(item), gathers))
    }

    fn until(&mut self) -> Result<Vec<Int>> {
        let mut numbers = Vec::new();
        if self.name() != Some("until") {
            return Ok(numbers);
        }
        self.at += 1;
        loop {
            let sign = usize::from(self.word() == "-");
            match &self.ahead(sign).kind {
                Kind::Number(number) if self.ahead(sign + 1).word() != "*" => {
                    numbers.push(if sign == 1 { -number } else { number.clone() });
                }
                _ if numbers.is_empty() => return Err(self.unexpected("the numbers that end the input")),
                _ => return Ok(numbers),
            }
            self.at += sign + 1;
        }
    }

    fn case(&mut self, reading: &mut Reading) -> Result<Item> {
        let (start, before) = (self.span(), reading.components);
        if std::mem::replace(&mut reading.in_case, true) {
            return Err(Error::input("a `case` cannot stand in another")
                .at(start)
                .with_help("use plain brackets"));
        }
        self.at += 1;
        let mut group = self.brackets(reading)?;
        if let Some(opening) = reading.opening.filter(|_| reading.components == before) {
            let parts = vec![PartRule::plain(opening.to_vec())];
            let rule = Rule { clauses: Vec::new(), parts, locals: [].into(), span: self.since(start) };
            group = self.adding(group.items, vec![rule], reading);
        }
        if reading.components == before {
            let names = self.names.join(" ");
            let help =
                format!("read the position in it, which is called `{names}`, or compute it after `->`");
            return Err(Error::input("this `case` reads no position").at(self.since(start)).with_help(help));
        }
        (reading.in_case, reading.cases) = (false, reading.cases + 1);
        Ok(Item::Case(group))
    }

    fn brackets(&mut self, reading: &mut Reading) -> Result<Group> {
        let (start, exposed) = (self.span(), reading.exposed.len());
        self.expect("(")?;
        let end = self.find_outside_brackets(|parser, at| parser.tokens[at].word() == "->");
        let outer = (std::mem::take(&mut reading.numbers), reading.is_before_arrow);
        reading.is_before_arrow = self.tokens[end].word() == "->";
        let items = self.items(reading)?;
        let arrow = match self.word() {
            "->" if !reading.in_case => return Err(outside_case(self.span())),
            "->" => {
                self.at += 1;
                self.options()?
            }
            _ => Vec::from_iter(self.whole_position(exposed, start, reading)),
        };
        self.expect(")")?;
        let numbers = std::mem::replace(&mut reading.numbers, outer.0);
        reading.is_before_arrow = outer.1;
        if let Some(missing) = (0..self.names.len()).find(|i| numbers != 0 && numbers >> i & 1 == 0) {
            let message =
                format!("these brackets read part of a position, but not `{}`", self.names[missing]);
            let help = format!("read all of `{}` in the same brackets", self.names.join(" "));
            return Err(Error::input(message).at(self.since(start)).with_help(help));
        }
        Ok(match numbers != 0 || !arrow.is_empty() {
            true => self.adding(items, arrow, reading),
            false => Group { items, arrow, origin: None },
        })
    }

    /// Brackets that add components.
    fn adding(&self, items: Vec<Item>, arrow: Vec<Rule>, reading: &mut Reading) -> Group {
        let variables = self.scope.iter().map(|(name, var)| (name.clone(), *var));
        let bound = arrow
            .iter()
            .take(1)
            .flat_map(Rule::bound)
            .map(|(name, local)| (name.to_owned(), Var::Local(local)));
        reading.layout.origins.push(bound.chain(variables).collect());
        reading.exposed.retain(|&place| !self.names.contains(&reading.layout.variable(place).name));
        reading.fresh.clear();
        reading.components += 1;
        Group { items, arrow, origin: Some(reading.layout.origins.len() - 1) }
    }

    /// The option that is the position itself, if it holds a list, set or text, and all of it has just been read.
    fn whole_position(&self, exposed: usize, start: Span, reading: &Reading) -> Option<Rule> {
        let entry = |(name, of_type): (&String, &Type)| {
            let places = reading.exposed.get(exposed..)?;
            let place = *places.iter().rfind(|&&place| reading.layout.variable(place).name == *name)?;
            let Variable { of_type: read, span, .. } = reading.layout.variable(place);
            (of_type.is_number() || !read.is_number()).then(|| {
                let entry = Expr::new(Node::Var(Var::Param(place)), *span);
                if *of_type == Type::Set {
                    Expr::new(Node::Call(crate::lang::Function::Set, vec![entry]), *span)
                } else {
                    entry
                }
            })
        };
        let position = self.names.iter().zip(&self.marks).map(entry).collect::<Option<_>>()?;
        let parts = vec![PartRule::plain(position)];
        Some(Rule { clauses: Vec::new(), parts, locals: [].into(), span: self.since(start) })
    }
}

/// Keeps the gathering of the lists that are `used`, and so uses what they gather.
fn prune(items: &mut [Item], used: &mut Vec<usize>) {
    for item in items {
        if let Item::Repeat(Repeat { gathers, .. }) = item {
            gathers.retain(|gather| used.contains(&gather.1));
            used.extend(gathers.iter().map(|gather| gather.0));
        }
        prune(item.children_mut(), used);
    }
}

fn outside_case(span: Span) -> Error {
    Error::input("`->` adds components, and stands outside every `case(…)`")
        .at(span)
        .with_help("put it in the case's brackets, as in `case(a b -> a + b)`")
}
