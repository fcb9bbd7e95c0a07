//! A program's own game as a board for the components of a sum.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::component::{Board, Component, CustomBoard, number};
use grundy_core::{Meter, Result};
use grundy_kernels::search::{Impartial, Search};

/// An [`Impartial`] game whose positions can join a [`Sum`](super::Sum) beside those of any other game.
/// It remembers their values from one sum to the next. They display by [`Debug`](fmt::Debug).
///
/// ```
/// use grundy::{Budget, Component, Custom, Game, Impartial, Options, Sum};
///
/// /// Eat any number of letters from the end of a word.
/// struct Words;
///
/// impl Impartial for Words {
///     type Position = &'static str;
///
///     fn options(&self, word: &&'static str, options: &mut Options<&'static str>) {
///         word.char_indices().for_each(|(end, _)| options.push(&word[..end]));
///     }
/// }
///
/// let words = Custom::new(Words);
/// let sum = Sum::new([words.component("grundy"), Component::new(&Game::named("nim")?, 3)]);
/// let solution = sum.solve(&Budget::new())?;
/// assert_eq!(words.position(&solution.moves[0].to[0]), Some("gru"));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Custom<G: Impartial>(Arc<Shared<G>>);

struct Shared<G: Impartial>(Mutex<Search<G>>);

impl<G: Impartial<Position: Send> + Send + 'static> Custom<G> {
    /// A game of which nothing is known yet.
    pub fn new(game: G) -> Self {
        Custom(Arc::new(Shared(Mutex::new(Search::new(game)))))
    }

    /// One copy of a position.
    pub fn component(&self, position: G::Position) -> Component {
        Component::on(Board::Custom(self.0.clone()), self.0.search().number(&position))
    }

    /// The position of a component, such as a part that a move leaves, if it is of this game.
    pub fn position(&self, component: &Component) -> Option<G::Position> {
        let is_own = component.board == Board::Custom(self.0.clone());
        is_own.then(|| self.0.search().numbered(number(&component.position)).clone())
    }
}

impl<G: Impartial> Shared<G> {
    fn search(&self) -> MutexGuard<'_, Search<G>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Impartial<Position: Send> + Send + 'static> CustomBoard for Shared<G> {
    fn options(&self, number: u32) -> Vec<Vec<u32>> {
        self.search().numbered_options(number)
    }

    fn value(&self, number: u32, meter: &Meter) -> Result<u32> {
        let mut search = self.search();
        let position = search.numbered(number).clone();
        search.metered(&position, meter)
    }

    fn spell(&self, number: u32) -> String {
        format!("{:?}", self.search().numbered(number))
    }
}

impl<G: Impartial> fmt::Debug for Shared<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<G>())
    }
}

impl<G: Impartial> fmt::Debug for Custom<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Custom").field(&self.0).finish()
    }
}
