//! Judge layouts, and the checks that refuse those that cannot mean what was meant.

use super::{Meaning, Parser};
use crate::error::Span;
use crate::lang::lexer::Kind;
use crate::lang::{Count, Item, Layout, Var};
use crate::text::{excerpt, nearest};
use crate::{Error, Result};

/// What the items so far have read.
#[derive(Default)]
struct Reading {
    /// Each count's name, and where it was read if nothing has used it since.
    counts: Vec<(String, Option<Span>)>,
    params: Vec<usize>,
    /// The position's numbers read directly in the open brackets, as bits.
    numbers: u32,
    in_case: bool,
    components: usize,
    cases: usize,
}

impl Parser {
    pub(super) fn layout(&mut self) -> Result<Layout> {
        let (start, mut reading) = (self.span(), Reading::default());
        let items = self.items(&mut reading)?;
        if let Some((name, Some(span))) = reading.counts.iter().find(|count| count.1.is_some()) {
            return Err(self.unused_count(name, *span));
        }
        if reading.cases == 0 {
            let help = "wrap what makes one answer in `case(…)`, as in `T T*case(N N*n)`";
            return Err(Error::input("the layout has no `case`").at(self.since(start)).with_help(help));
        }
        Ok(Layout {
            items,
            counts: reading.counts.into_iter().map(|count| count.0).collect(),
            params: reading.params,
        })
    }

    fn unused_count(&self, name: &str, span: Span) -> Error {
        let mut known: Vec<&str> = self.scope.keys().map(String::as_str).collect();
        known.sort_unstable();
        let shown = excerpt(name);
        let help = match nearest(name, known, 1)
            .pop()
            .filter(|near| name.len() > 1 || near.eq_ignore_ascii_case(name))
        {
            Some(near) => format!(
                "did you mean `{near}`? Otherwise repeat something with `{shown}*…`, or skip it with `_`"
            ),
            None => format!("repeat something with `{shown}*…`, or write `_` to skip the number"),
        };
        let message =
            format!("`{shown}` is not the position's or a parameter, so it is a count, but it is never used");
        Error::input(message).at(span).with_help(help)
    }

    fn items(&mut self, reading: &mut Reading) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while !self.at_end() && self.word() != ")" {
            if matches!(items.last(), Some(Item::Rest(_, until)) if Vec::is_empty(until)) {
                let error =
                    Error::input("nothing is left to read after a `*` that runs to the end of the input");
                return Err(error.at(self.span()).with_help("give the repetition a count, or an `until`"));
            }
            items.push(self.nested(|parser| parser.item(reading))?);
            self.eat(",");
        }
        Ok(items)
    }

    fn item(&mut self, reading: &mut Reading) -> Result<Item> {
        let start = self.span();
        if self.eat("*") {
            let item = self.repeated(reading)?;
            return Ok(Item::Rest(Box::new(item), self.until()?));
        }
        if self.word() == "(" {
            return self.brackets(reading).map(Item::Group);
        }
        if self.name() == Some("case") && self.ahead(1).word() == "(" {
            return self.case(reading);
        }
        // In `m *case(n)` the star is set apart from `m`, and starts an item of its own.
        let (star, next) = (self.ahead(1), self.ahead(2));
        if star.word() == "*"
            && (star.span.start == start.end || star.span.end != next.span.start || !self.is_value())
        {
            let count = self.count(reading)?;
            self.at += 2;
            if let Some(&Meaning::Collection(param, _)) = self.name().and_then(|name| self.scope.get(name)) {
                self.read_param(param, reading)?;
                self.at += 1;
                return Ok(Item::Fill(count, param));
            }
            return Ok(Item::Repeat(count, Box::new(self.repeated(reading)?)));
        }
        let name =
            self.name().ok_or_else(|| self.unexpected("a name, `_`, a repetition or `case(…)`"))?.to_owned();
        let item = self.single(name, reading)?;
        self.at += 1;
        Ok(item)
    }

    /// Whether the name here can only be a number to read, and no count.
    fn is_value(&self) -> bool {
        self.name().is_some_and(|name| name == "_" || self.is_number(name))
    }

    fn single(&self, name: String, reading: &mut Reading) -> Result<Item> {
        let refuse =
            |message: String, help: String| Err(Error::input(message).at(self.span()).with_help(help));
        match self.scope.get(&name) {
            _ if name == "_" => Ok(Item::Skip),
            Some(&Meaning::Number(Var::Position(index))) if reading.in_case => {
                reading.numbers |= 1 << index;
                Ok(Item::Number(index))
            }
            Some(&Meaning::Number(Var::Param(param))) => {
                self.read_param(param, reading).map(|()| Item::Param(param))
            }
            Some(Meaning::Number(_)) => refuse(
                format!("`{name}` is the position's, and stands outside every `case(…)`"),
                format!("write `case({name})`; if it is a count, give it another name"),
            ),
            Some(Meaning::Collection(..)) => {
                refuse(format!("`{name}` is several numbers"), format!("write `K K*{name}`"))
            }
            None => {
                let index =
                    reading.counts.iter().position(|count| count.0 == name).unwrap_or(reading.counts.len());
                if index == reading.counts.len() {
                    reading.counts.push((name.clone(), None));
                }
                match reading.counts[index].1.replace(self.span()) {
                    Some(unused) => Err(self.unused_count(&name, unused)),
                    None => Ok(Item::Count(index)),
                }
            }
        }
    }

    fn read_param(&self, param: usize, reading: &mut Reading) -> Result<()> {
        if !reading.params.contains(&param) {
            if reading.components > 0 {
                let message =
                    format!("`{}` is read only after components that need it", self.typed(self.span()));
                let help = "a component takes the parameters as they stand when the innermost brackets around it close";
                return Err(Error::input(message).at(self.span()).with_help(help));
            }
            reading.params.push(param);
        }
        Ok(())
    }

    fn count(&self, reading: &mut Reading) -> Result<Count> {
        let typed = self.typed(self.span());
        let (message, help) = match &self.ahead(0).kind {
            Kind::Number(count) => match count.to_u64() {
                Some(count @ 1..) => return Ok(Count::Literal(count)),
                _ => (format!("nothing can be repeated {typed} times"), "use a count from 1".to_owned()),
            },
            Kind::Name(name) if self.scope.contains_key(name) => (
                format!("`{typed}` is the position's or a parameter, so it cannot be a count"),
                "give the count another name, such as `N`".to_owned(),
            ),
            Kind::Name(name) => match reading.counts.iter().position(|count| count.0 == *name) {
                Some(index) => {
                    reading.counts[index].1 = None;
                    return Ok(Count::Named(index));
                }
                None => {
                    (format!("the count `{typed}` has not been read"), format!("write `{typed} {typed}*…`"))
                }
            },
            _ => return Err(self.unexpected("a count")),
        };
        Err(Error::input(message).at(self.span()).with_help(help))
    }

    fn repeated(&mut self, reading: &mut Reading) -> Result<Item> {
        let (start, made) = (self.span(), (reading.components, reading.numbers));
        let item = self.nested(|parser| parser.item(reading))?;
        if made == (reading.components, reading.numbers) && sets_parameter(&item) {
            let help = "read a parameter in the same brackets as its position, as in `N*(b n)`";
            let error =
                Error::input("this reads a parameter again and again, and only the last value would count");
            return Err(error.at(self.since(start)).with_help(help));
        }
        Ok(item)
    }

    fn until(&mut self) -> Result<Vec<crate::int::Int>> {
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
        let items = self.brackets(reading)?;
        if reading.components == before {
            let help = format!("read the position in it, which is called `{}`", self.names.join(" "));
            return Err(Error::input("this `case` reads no position").at(self.since(start)).with_help(help));
        }
        (reading.in_case, reading.cases) = (false, reading.cases + 1);
        Ok(Item::Case(items))
    }

    fn brackets(&mut self, reading: &mut Reading) -> Result<Vec<Item>> {
        let (start, outer) = (self.span(), std::mem::take(&mut reading.numbers));
        self.expect("(")?;
        let items = self.items(reading)?;
        self.expect(")")?;
        let numbers = std::mem::replace(&mut reading.numbers, outer);
        if let Some(missing) = (0..self.names.len()).find(|i| numbers != 0 && numbers >> i & 1 == 0) {
            let message =
                format!("these brackets read part of a position, but not `{}`", self.names[missing]);
            let help = format!("read all of `{}` in the same brackets", self.names.join(" "));
            return Err(Error::input(message).at(self.since(start)).with_help(help));
        }
        reading.components += usize::from(numbers != 0);
        Ok(items)
    }
}

fn sets_parameter(item: &Item) -> bool {
    match item {
        Item::Param(_) | Item::Fill(..) => true,
        Item::Group(items) => items.iter().any(sets_parameter),
        _ => false,
    }
}
