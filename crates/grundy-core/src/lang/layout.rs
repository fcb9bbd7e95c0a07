//! The layout of a contest's input.
//!
//! Its expressions, and those of the output, see a frame of values as [`Var::Param`](super::Var::Param): first
//! the parameters, then the [`Field`]s, then the layout's variables.

use std::sync::Arc;

use super::{Expr, Rule, Type, Var};
use crate::Int;
use crate::error::Span;

#[derive(Clone, Debug)]
pub struct Layout {
    /// What the spans point into.
    pub text: Arc<str>,
    pub items: Vec<Item>,
    /// The place in the frame of the first variable.
    pub first_variable: usize,
    pub variables: Vec<Variable>,
    /// For each pair of brackets that adds components, the names that are in force there.
    pub origins: Vec<Vec<(String, Var)>>,
}

/// What the judge itself tells about a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Its number, from 1.
    Case,
    /// Its Grundy value.
    Value,
    /// The number of its winning moves.
    Moves,
}

pub(super) const FIELDS: [(Field, &str); 3] =
    [(Field::Case, "case"), (Field::Value, "value"), (Field::Moves, "moves")];

/// A name that is gathered is one variable inside the repeat and another after it, so that each has one type.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub of_type: Type,
    /// The parameter that takes each of its values.
    pub param: Option<usize>,
    /// Where it is first read.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Item {
    /// A number or a word, for this place in the frame.
    Read(usize, Span),
    /// One of the position's numbers, by its index, which waits for its brackets to close. It is read as a variable too.
    Number(usize, usize, Span),
    Skip(Span),
    Print(String),
    Repeat(Repeat),
    Group(Group),
    Case(Group),
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub times: Times,
    pub item: Box<Item>,
    /// The place of each variable that is gathered, and of its list.
    pub gathers: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub enum Times {
    Count(Expr),
    /// To the end of the input, or until these numbers (if any) come next.
    Rest(Vec<Int>),
}

/// When brackets close, the first of each [`Item::Number`] that was read directly in them makes one component,
/// the second another, and so on. Then the arrow adds its own. All take the parameters as they then stand.
#[derive(Clone, Debug)]
pub struct Group {
    pub items: Vec<Item>,
    pub arrow: Vec<Rule>,
    /// Its index in [`Layout::origins`], if it adds components.
    pub origin: Option<usize>,
}

impl Layout {
    /// The place of a field in the frame.
    pub fn field(&self, field: Field) -> usize {
        self.first_variable - FIELDS.len() + field as usize
    }

    pub fn variable(&self, place: usize) -> &Variable {
        &self.variables[place - self.first_variable]
    }

    /// The parameters that the input gives.
    pub fn params(&self) -> Vec<usize> {
        self.variables.iter().filter_map(|variable| variable.param).collect()
    }
}

impl Item {
    /// The items directly in it.
    pub fn children(&self) -> &[Item] {
        match self {
            Item::Repeat(repeat) => std::slice::from_ref(&repeat.item),
            Item::Group(group) | Item::Case(group) => &group.items,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Item] {
        match self {
            Item::Repeat(repeat) => std::slice::from_mut(&mut repeat.item),
            Item::Group(group) | Item::Case(group) => &mut group.items,
            _ => &mut [],
        }
    }

    /// `items` and all the items in them, each before its own.
    pub fn all(items: &[Item]) -> Vec<&Item> {
        items.iter().flat_map(|item| [item].into_iter().chain(Item::all(item.children()))).collect()
    }

    /// The places in the frame that it sets itself.
    pub fn sets(&self) -> Vec<usize> {
        match self {
            Item::Read(place, _) | Item::Number(_, place, _) => vec![*place],
            Item::Repeat(repeat) => repeat.gathers.iter().map(|gather| gather.1).collect(),
            _ => Vec::new(),
        }
    }

    /// The places in the frame that its own expressions read, some of them twice.
    pub fn params(&self) -> Vec<usize> {
        match self {
            Item::Repeat(Repeat { times: Times::Count(count), .. }) => count.params(),
            Item::Group(group) | Item::Case(group) => group.arrow.iter().flat_map(Rule::params).collect(),
            _ => Vec::new(),
        }
    }
}
