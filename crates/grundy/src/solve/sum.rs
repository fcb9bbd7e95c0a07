//! Sums of games, and the questions that can be asked of them.

use super::engine::Seat;
use super::{Component, Evaluation, Move, Moves, Question, Solution, Solver, moves, runs, takings};
use crate::game::Game;
use grundy_core::{Budget, Error, Meter, Position, Result};

/// Independent components side by side: a move is made in exactly one of them.
///
/// ```
/// use grundy::{Budget, Component, Game, Sum, Winner};
///
/// let (nim, osho) = (Game::named("nim")?, Game::named("osho")?.with("b", 6)?);
/// let sum = Sum::new([Component::new(&nim, 5), Component::new(&osho, 1_000_000_000)]);
/// let solution = sum.solve(&Budget::new())?;
/// assert_eq!(solution.winner, Winner::First);
/// assert_eq!(sum.after(&solution.moves[0]).solve(&Budget::new())?.winner, Winner::Second);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sum {
    components: Vec<Component>,
    question: Question,
}

impl Sum {
    /// The sum of these components. It is misère if their rules say so.
    pub fn new(components: impl IntoIterator<Item = Component>) -> Sum {
        let question = Question {
            misere: false,
            certain: false,
            explain: false,
            needs_value: false,
            is_hasty: false,
            moves: Moves::One,
        };
        Sum { components: components.into_iter().collect(), question }
    }

    /// Plays it so that the last player to move loses, whatever the rules say.
    #[must_use]
    pub fn misere(mut self, misere: bool) -> Sum {
        self.question.misere = misere;
        self
    }

    /// Spends the whole budget on a certain answer, and gives no conjecture.
    #[must_use]
    pub fn certain(mut self, certain: bool) -> Sum {
        self.question.certain = certain;
        self
    }

    /// Lists every winning move, not just one.
    #[must_use]
    pub fn all_moves(mut self, all: bool) -> Sum {
        self.question.moves = if all { Moves::All } else { Moves::One };
        self
    }

    /// Lists some options of each component, with their values.
    #[must_use]
    pub fn explain(mut self, explain: bool) -> Sum {
        self.question.explain = explain;
        self
    }

    /// Looks for no move.
    #[doc(hidden)]
    #[must_use]
    pub fn without_moves(mut self) -> Sum {
        self.question.moves = Moves::None;
        self
    }

    /// Spends no work on a value where the winner would do.
    pub(crate) fn hasty(mut self) -> Sum {
        self.question.is_hasty = true;
        self
    }

    /// Its components, in order.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The winner, the values and a winning move.
    pub fn solve(&self, budget: &Budget) -> Result<Solution> {
        let mut games = self.components.iter().filter_map(Component::game);
        let (some, all) = (games.clone().any(|game| game.rules.misere), games.all(|game| game.rules.misere));
        if some && !all && !self.question.misere {
            let help = "who wins at the end is a rule of the whole sum: play all of it misère, or none";
            return Err(Error::input("only some games of this sum say `misere`").with_help(help));
        }
        let question = Question { misere: self.question.misere || some, ..self.question };
        self.components
            .iter()
            .filter_map(Component::game)
            .try_for_each(|game| game.refuse_win(question.misere))?;
        if !question.misere && self.components.iter().any(|component| component.last.is_some()) {
            return runs::solve(&self.components, question, &budget.start());
        }
        Solver::default().solve(&self.components, question, &budget.start())
    }

    /// The first `most` legal moves in a component, good or bad.
    pub fn moves(&self, component: usize, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let meter = budget.start();
        let seat = self.seat(component, &meter)?;
        let mut moves = moves::first(&seat, most, &meter)?;
        takings::mark(&[seat], &mut moves, &meter);
        Ok(moves)
    }

    /// The move of a removal game that is made at the elements that `words` name.
    pub(crate) fn find_taking(&self, component: usize, words: &[&str], budget: &Budget) -> Result<Move> {
        let meter = budget.start();
        takings::find(&self.seat(component, &meter)?, words, &meter)
    }

    /// The move in a component that leaves `to`, which is spelt as a [`Component`] displays. Empty heaps may be
    /// left out, and `["win"]` is that option. If there is no such move, the error says why.
    pub fn find_move(&self, component: usize, to: &[&str], budget: &Budget) -> Result<Move> {
        let meter = budget.start();
        moves::find(&self.seat(component, &meter)?, to, &meter)
    }

    fn seat(&self, index: usize, meter: &Meter) -> Result<Seat<'_>> {
        let missing = || Error::input(format!("the sum has only {} components", self.components.len()));
        let component = std::slice::from_ref(self.components.get(index).ok_or_else(missing)?);
        Ok(Seat { index, ..Solver::default().seat(component, meter)?.swap_remove(0) })
    }

    /// The sum that a move of this one leaves. The parts take the component's place. After `win`, nothing is left.
    #[must_use]
    pub fn after(&self, made: &Move) -> Sum {
        let mut components = Vec::new();
        for (index, component) in self.components.iter().enumerate().filter(|_| !made.wins_at_once) {
            if index == made.component {
                components.extend(
                    component
                        .clone()
                        .times(component.copies() - 1)
                        .into_iter()
                        .chain(made.to.iter().cloned()),
                );
            } else {
                components.push(component.clone());
            }
        }
        Sum { components, question: self.question }
    }
}

impl Game {
    /// What one position is worth.
    ///
    /// ```
    /// use grundy::{Budget, Game, Status};
    ///
    /// let heap = Game::parse("take 1..n/2")?.value(10u64.pow(18), &Budget::new())?;
    /// assert_eq!(heap.nimber().unwrap(), &(10u64.pow(18) / 2));
    /// assert_eq!(heap.status, Status::Proved);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn value(&self, position: impl Into<Position>, budget: &Budget) -> Result<Evaluation> {
        let sum = Sum::new([Component::new(self, position)]).without_moves();
        Ok(sum.solve(budget)?.components.swap_remove(0))
    }

    /// Solves the sum of some positions of this game. [`Sum`] has more choices.
    ///
    /// ```
    /// use grundy::{Budget, Game, Winner};
    ///
    /// let solution = Game::named("halving")?.solve([10, 11, 12], &Budget::new())?;
    /// assert_eq!(solution.winner, Winner::First);
    /// assert_eq!((solution.moves[0].component, solution.moves[0].to[0].to_string()), (1, "6".to_owned()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn solve(
        &self,
        positions: impl IntoIterator<Item = impl Into<Position>>,
        budget: &Budget,
    ) -> Result<Solution> {
        Sum::new(positions.into_iter().map(|position| Component::new(self, position))).solve(budget)
    }
}
