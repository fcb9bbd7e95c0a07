//! The independent parts of a sum.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::game::Game;
use crate::graph::Graph;
use grundy_core::text::excerpt;
use grundy_core::{Error, Int, Meter, Part, Position, Result};

/// A position on some board, once or several times over: of a [`Game`], of a token on a [`Graph`], or of a
/// [`Custom`](super::Custom) game. It displays as it is typed: `10`, `3,5`, `7:3` or a vertex's name.
#[derive(Clone, Debug)]
pub struct Component {
    pub(super) board: Board,
    pub(super) position: Position,
    pub(crate) copies: Int,
    /// For a run of heaps, the greatest. `position` is then the least. It is boxed since runs are rare.
    pub(crate) last: Option<Box<Int>>,
}

/// What a component is played on. Two are equal if one engine can serve both.
#[derive(Clone, Debug)]
pub(super) enum Board {
    Rules(Game),
    Graph(Graph),
    Custom(Arc<dyn CustomBoard>),
}

/// A program's own game, whatever its type.
pub(super) trait CustomBoard: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn options(&self, number: u32) -> Vec<Vec<u32>>;

    fn value(&self, number: u32, meter: &Meter) -> Result<u32>;

    fn spell(&self, number: u32) -> String;
}

/// The position of a token, or of a program's own game, is a number that stands for it.
pub(super) fn number(position: &Position) -> u32 {
    position[0].to_u64().unwrap_or(0) as u32
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        match (self, other) {
            (Board::Rules(a), Board::Rules(b)) => Arc::ptr_eq(&a.rules, &b.rules) && a.given == b.given,
            (Board::Graph(a), Board::Graph(b)) => a.is_same(b),
            (Board::Custom(a), Board::Custom(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Board::Rules(game) => (Arc::as_ptr(&game.rules), &game.given).hash(state),
            Board::Graph(graph) => graph.edge_count().hash(state),
            Board::Custom(custom) => Arc::as_ptr(custom).cast::<()>().hash(state),
        }
    }
}

impl Component {
    /// A position of a game. Whether it is legal is checked when a question is asked.
    pub fn new(game: &Game, position: impl Into<Position>) -> Component {
        Component::on(Board::Rules(game.clone()), position)
    }

    pub(super) fn on(board: Board, position: impl Into<Position>) -> Component {
        Component { board, position: position.into(), copies: Int::ONE, last: None }
    }

    /// One heap of each size from `first` to `last`, which is no less.
    pub(super) fn run(game: &Game, first: Int, last: Int) -> Component {
        Component { last: (last > first).then(|| last.into()), ..Component::new(game, first) }
    }

    /// A position, or for a game of one heap a range.
    fn parse_one(game: &Game, text: &str) -> Result<Component> {
        let is_heap = game.rules.has_tuples() && game.rules.arity() == 1 && game.vertices.is_none();
        let Some((first, last)) = text.split_once("..").filter(|_| is_heap) else {
            return Ok(Component::new(game, game.position(text)?));
        };
        match (first.parse::<Int>()?, last.parse::<Int>()?) {
            (first, last) if first <= last => Ok(Component::run(game, first, last)),
            _ => Err(Error::input(format!("the range `{}` has no heaps", excerpt(text)))
                .with_help("write its least heap first")),
        }
    }

    /// It is an error if this is a range of heaps.
    pub(super) fn need_position(&self) -> Result<&Component> {
        let refusal = || {
            Error::input(format!(
                "the range {self} needs normal play, and is only for naming the winner and a move"
            ))
        };
        self.last.as_ref().map_or(Ok(self), |_| Err(refusal().with_help("list its heaps instead")))
    }

    /// A position as people type it, such as `7`, `3,5`, `[3,1,2]`, `4,{1,2}` or a word. `7:3` is three copies of 7.
    /// In a game of one heap, `1..9` is a heap of each of those sizes.
    pub fn parse(game: &Game, text: &str) -> Result<Component> {
        // A vertex may be called `a:2`.
        if let Some(position) = game.vertices.as_ref().and_then(|_| game.position(text).ok()) {
            return Ok(Component::new(game, position));
        }
        let Some((position, copies)) =
            text.rsplit_once(':').filter(|(_, copies)| !copies.contains(['"', '}']))
        else {
            return Component::parse_one(game, text);
        };
        let within = |error: Error| error.reword(|cause| format!("in `{}`, {cause}", excerpt(text)));
        Component::parse_one(game, position).map_err(within)?.times(copies.parse::<Int>().map_err(within)?)
    }

    /// A token on the vertex of this name.
    pub fn token(graph: &Graph, vertex: &str) -> Result<Component> {
        Ok(Component::on(Board::Graph(graph.clone()), graph.vertex(vertex)?))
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

    /// The game, if it is given by rules.
    pub fn game(&self) -> Option<&Game> {
        if let Board::Rules(game) = &self.board { Some(game) } else { None }
    }

    /// The position, if the game is given by rules and this is not a range of heaps.
    pub fn position(&self) -> Option<&Position> {
        self.game().filter(|_| self.last.is_none()).map(|_| &self.position)
    }

    /// The graph and the vertex, if it is a token.
    pub(crate) fn as_token(&self) -> Option<(&Graph, u32)> {
        if let Board::Graph(graph) = &self.board { Some((graph, number(&self.position))) } else { None }
    }

    /// A part on the same board.
    pub(super) fn beside(&self, part: &Part) -> Component {
        Component { copies: part.copies.clone(), ..Component::on(self.board.clone(), part.position.clone()) }
    }

    pub(crate) fn as_part(&self) -> Part {
        Part { position: self.position.clone(), copies: self.copies.clone() }
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.board {
            Board::Rules(_) if let Some(last) = &self.last => format!("{}..{last}", self.position[0]),
            Board::Rules(game) => game.spell(&self.position),
            Board::Graph(graph) => graph.name(number(&self.position) as usize).to_owned(),
            Board::Custom(custom) => custom.spell(number(&self.position)),
        };
        f.pad(&if self.copies == 1 { place } else { format!("{place}:{}", self.copies) })
    }
}
