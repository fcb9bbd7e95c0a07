//! The values of parameters.

use std::sync::Arc;

use crate::lang::ParamKind;
use crate::{Int, Set};

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Integer(Int),
    /// A list, or a set in ascending order.
    Several(Arc<[Int]>),
}

/// A value for each parameter of the rules, or `None` for one that stays symbolic.
pub type Arguments = Vec<Option<Argument>>;

impl Argument {
    pub fn of(kind: ParamKind, mut numbers: Vec<Int>) -> Argument {
        match kind {
            ParamKind::Integer => Argument::Integer(numbers.pop().unwrap_or_default()),
            ParamKind::Set => Argument::Several(Set::ascending(numbers)),
            ParamKind::List => Argument::Several(numbers.into()),
        }
    }

    /// As on the command line.
    pub fn spelt(&self, kind: ParamKind) -> String {
        match self {
            Argument::Integer(value) => value.to_string(),
            Argument::Several(numbers) => {
                let numbers = numbers.iter().map(Int::to_string).collect::<Vec<_>>().join(",");
                if kind == ParamKind::Set { format!("{{{numbers}}}") } else { format!("[{numbers}]") }
            }
        }
    }
}
