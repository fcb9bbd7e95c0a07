//! What a front end needs to know of a game to ask for its parameters and positions.

use super::Game;

/// It is for the project's own front ends, and may change.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Outline {
    pub parameters: Vec<Parameter>,
    /// Whether a position is made of numbers, so that there are tables and laws.
    pub has_tables: bool,
    pub has_start: bool,
    pub is_misere: bool,
    /// A position, as it is typed.
    pub example: String,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub is_number: bool,
    pub is_graph: bool,
    pub has_default: bool,
    /// Whether the layout of a contest's input reads it.
    pub is_read: bool,
    pub example: String,
}

impl Game {
    #[doc(hidden)]
    pub fn outline(&self) -> Outline {
        let read = self.rules.contest.as_ref().map(|contest| contest.layout.params()).unwrap_or_default();
        let parameters = self.rules.params.iter().enumerate().map(|(index, param)| Parameter {
            name: param.name.clone(),
            is_number: param.of_type.is_number(),
            is_graph: !param.of_type.is_number() && self.with_graph_type(index).is_ok(),
            has_default: param.default.is_some(),
            is_read: read.contains(&index),
            example: param.of_type.example(),
        });
        Outline {
            parameters: parameters.collect(),
            has_tables: self.rules.has_tuples(),
            has_start: self.rules.start.is_some(),
            is_misere: self.rules.misere,
            example: Vec::from_iter(self.rules.types.iter().map(|held| held.example())).join(","),
        }
    }
}
