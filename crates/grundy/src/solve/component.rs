//! The independent parts of a sum.

use std::fmt;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::graph::Graph;
use crate::int::Int;
use crate::position::{Part, Position};
use crate::text::excerpt;

/// A position of some game, or a token on a graph, once or several times over.
/// It displays as it is typed on the command line: `10`, `3,5`, `7:3` or a vertex's name.
#[derive(Clone, Debug)]
pub struct Component {
    pub(crate) place: Place,
    pub(crate) copies: Int,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Rules(Game, Position),
    Token(Graph, u32),
}

impl Component {
    /// A position of a game. Whether it is legal is checked when a question is asked.
    pub fn new(game: &Game, position: impl Into<Position>) -> Component {
        Component { place: Place::Rules(game.clone(), position.into()), copies: Int::ONE }
    }

    /// A position as people type it, where `7:3` is three copies of 7.
    pub fn parse(game: &Game, text: &str) -> Result<Component> {
        let Some((position, copies)) = text.split_once(':') else {
            return Ok(Component::new(game, text.parse::<Position>()?));
        };
        let within = |error: Error| error.reword(|cause| format!("in `{}`, {cause}", excerpt(text)));
        Component::new(game, position.parse::<Position>().map_err(within)?)
            .times(copies.parse::<Int>().map_err(within)?)
    }

    /// A token on the vertex of this name.
    pub fn token(graph: &Graph, vertex: &str) -> Result<Component> {
        Ok(Component { place: Place::Token(graph.clone(), graph.vertex(vertex)? as u32), copies: Int::ONE })
    }

    /// This many copies of it, at least one.
    pub fn times(self, copies: impl Into<Int>) -> Result<Component> {
        let copies = copies.into();
        if !copies.is_positive() {
            return Err(Error::input(format!("there cannot be {copies} copies of {self}"))
                .with_help("give a number from 1"));
        }
        Ok(Component { copies, ..self })
    }

    /// How many copies it stands for.
    pub fn copies(&self) -> &Int {
        &self.copies
    }

    /// The game, unless it is a token.
    pub fn game(&self) -> Option<&Game> {
        if let Place::Rules(game, _) = &self.place { Some(game) } else { None }
    }

    /// The position, unless it is a token.
    pub fn position(&self) -> Option<&Position> {
        if let Place::Rules(_, position) = &self.place { Some(position) } else { None }
    }

    /// A part on the same board. A token's position is the number of its vertex.
    pub(super) fn beside(&self, part: &Part) -> Component {
        let place = match &self.place {
            Place::Rules(game, _) => Place::Rules(game.clone(), part.position.clone()),
            Place::Token(graph, _) => {
                Place::Token(graph.clone(), part.position[0].to_u64().unwrap_or(0) as u32)
            }
        };
        Component { place, copies: part.copies.clone() }
    }

    pub(super) fn as_part(&self) -> Part {
        let position = match &self.place {
            Place::Rules(_, position) => position.clone(),
            Place::Token(_, vertex) => Position::from(*vertex),
        };
        Part { position, copies: self.copies.clone() }
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Place::Rules(_, position) => position.to_string(),
            Place::Token(graph, vertex) => graph.name(*vertex as usize).to_owned(),
        };
        f.pad(&if self.copies == 1 { place } else { format!("{place}:{}", self.copies) })
    }
}
