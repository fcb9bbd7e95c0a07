//! The types of expressions.

use std::fmt;
use std::sync::Arc;

use crate::datum::{Collection, Datum};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Set,
    Text,
    List(Arc<Type>),
    /// A list of these or a text, where the rules would do for both.
    Sequence(Arc<Type>),
    /// Nothing in the rules decides it.
    Any,
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::List(Arc::new(item))
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self, Type::Number)
    }

    /// Whether it is a set or a list of numbers.
    pub fn is_numbers(&self) -> bool {
        !self.is_number() && self.item().is_number()
    }

    /// The type of an entry. A number stands for the set of it.
    pub fn item(&self) -> Type {
        match self {
            Type::Number | Type::Set => Type::Number,
            Type::List(item) | Type::Sequence(item) => (**item).clone(),
            Type::Text | Type::Any => self.clone(),
        }
    }

    pub fn admits(&self, datum: &Datum) -> bool {
        let Datum::Several(several) = datum else { return matches!(self, Type::Number | Type::Any) };
        match (self, several.kind) {
            (Type::Any | Type::Text, Collection::Text) | (Type::Any | Type::Set, Collection::Set) => true,
            (Type::Sequence(item), Collection::Text) => item.admits(datum),
            (Type::List(_) | Type::Sequence(_) | Type::Any, Collection::List) => {
                let item = self.item();
                several.items.iter().all(|entry| item.admits(entry))
            }
            _ => false,
        }
    }

    /// One of its values, as it is typed on a command line.
    pub fn example(&self) -> String {
        match self {
            Type::Number | Type::Any => "3".to_owned(),
            Type::Set => "{1,2,5}".to_owned(),
            Type::List(item) | Type::Sequence(item) if matches!(**item, Type::Number | Type::Any) => {
                "[3,1,2]".to_owned()
            }
            Type::List(item) => format!("[{0},{0}]", item.example()),
            Type::Text | Type::Sequence(_) => "abc".to_owned(),
        }
    }

    fn plural(&self) -> String {
        match self {
            Type::Number => "numbers".to_owned(),
            Type::Set => "sets".to_owned(),
            Type::Text => "texts".to_owned(),
            Type::List(item) if **item != Type::Any => format!("lists of {}", item.plural()),
            Type::List(_) => "lists".to_owned(),
            Type::Sequence(_) => "lists or texts".to_owned(),
            Type::Any => "values".to_owned(),
        }
    }
}

/// With its article: "a list of numbers".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Number => f.write_str("a number"),
            Type::Set => f.write_str("a set"),
            Type::Text => f.write_str("a text"),
            Type::List(item) if **item != Type::Any => write!(f, "a list of {}", item.plural()),
            Type::List(_) => f.write_str("a list"),
            Type::Sequence(_) => f.write_str("a list or a text"),
            Type::Any => f.write_str("a value"),
        }
    }
}
