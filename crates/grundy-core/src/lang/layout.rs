//! The layout of a contest's input.

use crate::Int;

#[derive(Clone, Debug)]
pub struct Layout {
    pub items: Vec<Item>,
    /// The name of each count.
    pub counts: Vec<String>,
    /// The parameters that the input gives.
    pub params: Vec<usize>,
}

/// The numbers of positions stand only in brackets. When brackets close, the first of each number that
/// was read directly in them makes one component, the second another, and so on, all with the parameters
/// as they then stand.
#[derive(Clone, Debug)]
pub enum Item {
    /// One of the position's numbers.
    Number(usize),
    /// An integer parameter.
    Param(usize),
    Count(usize),
    Skip,
    Repeat(Count, Box<Item>),
    /// Fills a set or list parameter afresh.
    Fill(Count, usize),
    /// Repeats to the end of the input, or until these numbers (if any) come next.
    Rest(Box<Item>, Vec<Int>),
    Group(Vec<Item>),
    Case(Vec<Item>),
}

#[derive(Clone, Copy, Debug)]
pub enum Count {
    Literal(u64),
    Named(usize),
}

impl Layout {
    /// A count of cases, each a count of positions and the positions.
    pub fn standard(arity: usize) -> Layout {
        let position =
            if arity == 1 { Item::Number(0) } else { Item::Group((0..arity).map(Item::Number).collect()) };
        let counted =
            |count, item| vec![Item::Count(count), Item::Repeat(Count::Named(count), Box::new(item))];
        let items = counted(0, Item::Case(counted(1, position)));
        Layout { items, counts: vec!["T".to_owned(), "N".to_owned()], params: Vec::new() }
    }
}
