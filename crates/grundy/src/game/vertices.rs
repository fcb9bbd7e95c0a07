//! The names of a graph's vertices, which positions and parameters use in place of their numbers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::roles::Roles;
use grundy_core::datum::PUNCTUATION;
use grundy_core::text::{excerpt, nearest};
use grundy_core::{Collection, Datum, Error, Int, Position, Result, Type};

pub(crate) struct Vertices {
    /// The parameter whose file has named them.
    pub(crate) parameter: usize,
    pub(crate) names: IndexSet<Box<str>, FxBuildHasher>,
    pub(crate) roles: Roles,
}

/// The pieces of a text between the commas that are outside brackets and quotes.
fn pieces(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0i64, false, false);
    let is_comma = |c: char| {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '{' | '[' => depth += 1,
            '}' | ']' => depth -= 1,
            _ => return c == ',' && depth == 0,
        }
        false
    };
    text.split(is_comma).map(str::trim).collect()
}

impl Vertices {
    /// A vertex as it is typed. A number that is none stays a number.
    pub(crate) fn name(&self, vertex: &Int) -> String {
        match vertex.to_usize().and_then(|vertex| self.names.get_index(vertex)) {
            Some(name)
                if name.contains("..")
                    && !name.contains(|c| PUNCTUATION.contains(c) || c <= ' ' || c == '\\') =>
            {
                format!("\"{name}\"")
            }
            Some(name) => Datum::text(name).to_string(),
            None => format!("({vertex})"),
        }
    }

    pub(crate) fn number(&self, typed: &str) -> Result<usize> {
        let quoted = typed.starts_with('"').then(|| Datum::parse(typed, &Type::Text)).transpose()?;
        let name = quoted.as_ref().and_then(Datum::as_several).map_or(typed.to_owned(), |text| text.string());
        self.names.get_index_of(&*name).ok_or_else(|| {
            let names = || self.names.iter().map(|name| &**name);
            let help = match nearest(&name, names().take(10_000), 1).pop() {
                Some(near) => format!("did you mean `{}`?", excerpt(near)),
                None => format!("its vertices are {}", excerpt(&Vec::from_iter(names().take(20)).join(", "))),
            };
            Error::input(format!("the graph has no vertex `{}`", excerpt(&name))).with_help(help)
        })
    }

    fn spell(&self, datum: &Datum) -> String {
        let several = match datum {
            Datum::Integer(vertex) => return self.name(vertex),
            Datum::Several(several) => several,
        };
        let items = Vec::from_iter(several.items.iter().map(|item| self.spell(item))).join(",");
        if several.kind == Collection::Set { format!("{{{items}}}") } else { format!("[{items}]") }
    }

    /// A vertex, or a list or set of them. In those, `1..9` stands for the vertices of these names.
    pub(super) fn read(&self, text: &str, held: &Type) -> Result<Datum> {
        if held.is_number() {
            return self.number(text).map(Datum::from);
        }
        let inner = [('{', '}'), ('[', ']')]
            .into_iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let (inner, item, mut items) = (inner.unwrap_or(text).trim(), held.item(), Vec::new());
        let item = if item == Type::Any { Type::Number } else { item };
        for piece in pieces(inner).into_iter().filter(|_| !inner.is_empty()) {
            let ends = piece.split_once("..").filter(|_| item.is_number() && !self.names.contains(piece));
            match ends.and_then(|(low, high)| low.parse::<i64>().ok().zip(high.parse().ok())) {
                Some((low, high)) => (low..=high).try_for_each(|name| {
                    self.number(&name.to_string()).map(|vertex| items.push(vertex.into()))
                })?,
                None => items.push(self.read(piece, &item)?),
            }
        }
        Ok(Datum::of(if *held == Type::Set { Collection::Set } else { Collection::List }, items))
    }

    pub(crate) fn spell_position(&self, position: &Position) -> String {
        let entry = |(entry, &is_vertex): (&Datum, &bool)| {
            if is_vertex { self.spell(entry) } else { entry.to_string() }
        };
        Vec::from_iter(
            position.data().iter().zip(self.roles.entries.iter().chain(std::iter::repeat(&false))).map(entry),
        )
        .join(",")
    }

    pub(super) fn read_position(&self, text: &str, types: &[Type]) -> Result<Position> {
        let pieces = if types.len() == 1 { vec![text.trim()] } else { pieces(text) };
        if pieces.len() != types.len() {
            let message = format!(
                "a position of this game has {} entries, and `{}` has {}",
                types.len(),
                excerpt(text),
                pieces.len()
            );
            return Err(Error::input(message).with_help("put commas between them, and each set in braces"));
        }
        let entries = pieces.into_iter().zip(types).zip(&self.roles.entries);
        let entry = |((text, held), &is_vertex)| {
            if is_vertex { self.read(text, held) } else { Datum::parse(text, held) }
        };
        entries.map(entry).collect::<Result<Vec<_>>>().map(Position::of)
    }
}
