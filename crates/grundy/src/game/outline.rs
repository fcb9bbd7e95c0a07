//! What a front end needs to know of a game to ask for its parameters and positions.

use super::Game;
use grundy_core::Type;

/// It is for the project's own front ends, and may change.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Outline {
    pub parameters: Vec<Parameter>,
    /// Those of a position.
    pub entries: Vec<Holds>,
    /// Whether a position is made of numbers, so that there are tables and laws.
    pub has_tables: bool,
    pub has_start: bool,
    pub is_misere: bool,
    /// A position, as it is typed.
    pub example: String,
}

/// What a parameter or an entry holds.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Holds {
    pub is_number: bool,
    pub may_be_text: bool,
    /// Whether its numbers are the vertices of a graph that has names for them.
    pub has_vertices: bool,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub holds: Holds,
    pub is_graph: bool,
    pub has_default: bool,
    /// Whether the layout of a contest's input reads it.
    pub is_read: bool,
}

impl Game {
    #[doc(hidden)]
    pub fn outline(&self) -> Outline {
        let read = self.rules.contest.as_ref().map(|contest| contest.layout.params()).unwrap_or_default();
        let roles = self.vertices.as_ref().map(|vertices| &vertices.roles);
        let holds = |held: &Type, has_vertices: Option<bool>| Holds {
            is_number: held.is_number(),
            may_be_text: matches!(held, Type::Text | Type::Sequence(_)),
            has_vertices: has_vertices.unwrap_or(false),
        };
        let entries = self
            .rules
            .types
            .iter()
            .enumerate()
            .map(|(index, held)| holds(held, roles.map(|own| own.entries[index])));
        let parameters = self.rules.params.iter().enumerate().map(|(index, param)| Parameter {
            name: param.name.clone(),
            holds: holds(&param.of_type, roles.map(|own| own.parameters[index])),
            is_graph: !param.of_type.is_number() && self.with_graph_type(index).is_ok(),
            has_default: param.default.is_some(),
            is_read: read.contains(&index),
        });
        Outline {
            parameters: parameters.collect(),
            entries: entries.collect(),
            has_tables: self.rules.has_tuples(),
            has_start: self.rules.start.is_some(),
            is_misere: self.rules.misere,
            example: Vec::from_iter(self.rules.types.iter().map(|held| held.example())).join(","),
        }
    }
}
