//! The search of a game written in Rust.

use std::fmt::Debug;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::memo::{Memo, Sink, Space, spell_cycle};
use grundy_core::{Budget, Error, Meter, Nimber, Result};

/// An impartial game with a position type of its own. [`Search`] solves it.
///
/// ```
/// # mod grundy { pub use {grundy_core::*, grundy_kernels::search::*}; }
/// use grundy::{Budget, Impartial, Options, Search};
///
/// /// Knock down one pin of a row, or two neighbours.
/// struct Kayles;
///
/// impl Impartial for Kayles {
///     type Position = u32;
///
///     fn options(&self, &pins: &u32, options: &mut Options<u32>) {
///         for rest in (1..=2).filter_map(|hit| pins.checked_sub(hit)) {
///             (0..=rest / 2).for_each(|left| options.push_parts([left, rest - left]));
///         }
///     }
/// }
///
/// let mut search = Search::new(Kayles);
/// assert_eq!(search.value(&27, &Budget::new())?, 8);
/// assert_eq!(search.winning_move(&5, &Budget::new())?, Some(vec![2, 2]));
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Impartial {
    /// Everything that decides which moves are left.
    type Position: Clone + Eq + Hash + Debug;

    /// Pushes each option of `position`, the same ones every time. The player with none loses.
    fn options(&self, position: &Self::Position, options: &mut Options<Self::Position>);
}

/// The options of one position, as [`Impartial::options`] lists them.
#[derive(Debug)]
pub struct Options<P> {
    parts: Vec<P>,
    ends: Vec<usize>,
}

impl<P> Options<P> {
    /// A move that leaves one position.
    pub fn push(&mut self, position: P) {
        self.push_parts([position]);
    }

    /// A move that leaves independent parts, or none.
    pub fn push_parts(&mut self, parts: impl IntoIterator<Item = P>) {
        self.parts.extend(parts);
        self.ends.push(self.parts.len());
    }

    fn of<G: Impartial<Position = P>>(game: &G, position: &P) -> Self {
        let mut options = Options { parts: Vec::new(), ends: Vec::new() };
        game.options(position, &mut options);
        options
    }

    fn iter(&self) -> impl Iterator<Item = &[P]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.parts[std::mem::replace(start, end)..end]))
    }
}

/// Computes the values of an [`Impartial`] game, and remembers them. It does not recurse, so long games are safe.
pub struct Search<G: Impartial> {
    space: CustomSpace<G>,
    memo: Option<Memo>,
}

struct CustomSpace<G: Impartial> {
    game: G,
    positions: IndexSet<G::Position, FxBuildHasher>,
}

impl<G: Impartial> Search<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G) -> Self {
        Search { space: CustomSpace { game, positions: IndexSet::default() }, memo: None }
    }

    /// The Grundy value. It is an error if play can return to a position.
    ///
    /// The budget's memory covers the search's tables, but not what a position holds on the heap.
    pub fn value(&mut self, position: &G::Position, budget: &Budget) -> Result<Nimber> {
        self.metered(position, &budget.start()).map(|value| u64::from(value).into())
    }

    /// The parts that a winning move leaves, or `None` if the position is lost.
    pub fn winning_move(
        &mut self,
        position: &G::Position,
        budget: &Budget,
    ) -> Result<Option<Vec<G::Position>>> {
        self.move_to(position, &Nimber::default(), budget)
    }

    /// The parts of a move that leaves `value`. In a sum, the value to leave is that of all the other components.
    pub fn move_to(
        &mut self,
        position: &G::Position,
        value: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Vec<G::Position>>> {
        let meter = budget.start();
        for parts in Options::of(&self.space.game, position).iter() {
            let sum =
                parts.iter().try_fold(0, |sum, part| self.metered(part, &meter).map(|value| sum ^ value))?;
            if *value == u64::from(sum) {
                return Ok(Some(parts.to_vec()));
            }
        }
        Ok(None)
    }

    /// The number that stands for a position from now on.
    #[doc(hidden)]
    pub fn number(&mut self, position: &G::Position) -> u32 {
        self.space.key(position) as u32
    }

    #[doc(hidden)]
    pub fn numbered(&self, number: u32) -> &G::Position {
        &self.space.positions[number as usize]
    }

    #[doc(hidden)]
    pub fn numbered_options(&mut self, number: u32) -> Vec<Vec<u32>> {
        let options = Options::of(&self.space.game, self.numbered(number));
        options.iter().map(|parts| parts.iter().map(|part| self.number(part)).collect()).collect()
    }

    #[doc(hidden)]
    pub fn metered(&mut self, position: &G::Position, meter: &Meter) -> Result<u32> {
        let memo = match self.memo.take() {
            Some(memo) => memo.under(meter),
            None => Memo::new(meter),
        };
        let key = self.space.key(position);
        self.memo.insert(memo?).value(&mut self.space, key, true, meter)
    }
}

impl<G: Impartial> Debug for Search<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search").field("positions", &self.space.positions.len()).finish_non_exhaustive()
    }
}

impl<G: Impartial> CustomSpace<G> {
    fn key(&mut self, position: &G::Position) -> u64 {
        self.positions
            .get_index_of(position)
            .unwrap_or_else(|| self.positions.insert_full(position.clone()).0) as u64
    }
}

impl<G: Impartial> Space for CustomSpace<G> {
    fn options(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<()> {
        for parts in Options::of(&self.game, &self.positions[key as usize]).iter() {
            meter.tick(50)?;
            parts.iter().for_each(|part| sink.part(self.key(part), true));
            sink.end_option();
        }
        Ok(())
    }

    fn cycle(&mut self, keys: &[u64], _meter: &Meter) -> Error {
        let cycle = spell_cycle(keys.len(), |index| format!("{:?}", self.positions[keys[index] as usize]));
        Error::input(format!("play can go round for ever: {cycle}"))
    }

    fn bytes(&self) -> u64 {
        (self.positions.capacity() * (size_of::<G::Position>() + 20)) as u64
    }
}
