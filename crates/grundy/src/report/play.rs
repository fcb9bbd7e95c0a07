//! A game against perfect play, a typed line at a time.

use std::collections::VecDeque;
use std::fmt::Display;

use super::board::Picture;
use super::notation::Notation;
use super::words::{self, joined, when};
use crate::{Budget, Component, ErrorKind, Move, Result, Solution, Sum, Winner};

/// How many moves of each component are listed: about a screen's worth.
const LISTED_MOVES: usize = 20;
/// How many moves can be taken back, and how many components they may hold: a few megabytes either way.
const KEPT_MOVES: usize = 1000;
const KEPT_COMPONENTS: usize = 20_000;

/// A game between the user and perfect play. Each call gives `say` the lines to show, and returns whether a
/// line from the user is awaited.
#[derive(Clone, Debug)]
pub struct Dialogue {
    sum: Sum,
    opening: Solution,
    /// The sum before each of the user's moves, from the latest.
    history: VecDeque<Sum>,
}

type Say<'s> = &'s mut dyn FnMut(&dyn Display);

impl Dialogue {
    /// A game that starts from `sum`. It is an error if that cannot be solved.
    pub fn new(sum: Sum, budget: &Budget) -> Result<Dialogue> {
        let sum = sum.hasty();
        Ok(Dialogue { opening: sum.solve(budget)?, sum, history: VecDeque::new() })
    }

    /// Says how to play, and moves unless the user starts.
    pub fn open(&mut self, user_starts: bool, budget: &Budget, say: Say<'_>) -> Result<bool> {
        say(&format!("The last player to move {}.", if self.opening.is_misere { "loses" } else { "wins" }));
        self.help(budget, say);
        if !self.opening.status.is_certain() {
            say(&"My moves rest on a conjectured pattern, so they may not be perfect.");
        }
        self.turn(user_starts, budget, say)
    }

    /// Answers a line: a move, or one of the words `help`, `hint`, `moves`, `undo` and `quit`.
    pub fn reply(&mut self, line: &str, budget: &Budget, say: Say<'_>) -> Result<bool> {
        match line.trim().to_lowercase().as_str() {
            "" => {}
            "help" | "?" => self.help(budget, say),
            "hint" => self.hint(budget, say),
            "moves" => self.list_moves(budget, say),
            "quit" | "exit" => {
                say(&"The game is left unfinished.");
                return Ok(false);
            }
            "undo" if let Some(earlier) = self.history.pop_front() => {
                self.sum = earlier;
                return self.turn(true, budget, say);
            }
            "undo" => say(&"You have made no move to take back."),
            _ => match self.notation().read_move(line.trim(), budget) {
                Ok(made) if made.wins_at_once => {
                    say(&"That ends the game. You win.");
                    return Ok(false);
                }
                Ok(made) => {
                    let next = self.sum.after(&made);
                    self.history.truncate(KEPT_MOVES.min(KEPT_COMPONENTS / self.sum.components().len()));
                    self.history.push_front(std::mem::replace(&mut self.sum, next));
                    return self.turn(false, budget, say);
                }
                Err(error) => {
                    say(&format!("That is not a move: {}; `moves` lists the choices.", error.message()))
                }
            },
        }
        Ok(true)
    }

    /// Shows the position, and plays on until it is the user's turn.
    fn turn(&mut self, is_users: bool, budget: &Budget, say: Say<'_>) -> Result<bool> {
        let all = self.sum.components();
        // Copies stay together in brackets, since they share a number.
        let is_drawn = |part| Picture::of(part).is_some_and(|picture| picture.with_move(None).is_some());
        let board = all.iter().map(|part| match *part.copies() == 1 {
            true if is_drawn(part) => words::brief(part),
            true => words::one(part),
            false => format!("({})", words::parts(std::slice::from_ref(part), " + ")),
        });
        say(&"");
        say(&format_args!("Position: {}{}", joined(board, "  "), when(all.is_empty(), "empty")));
        let first = |at| self.sum.moves(at, 1, budget).map(|mut moves| moves.pop()).transpose();
        let Some(any) = (0..all.len()).find_map(first).transpose()? else {
            self.draw(None, say);
            let winner = if is_users == self.opening.is_misere { "You" } else { "I" };
            say(&format!("{} have no move. {winner} win.", if is_users { "You" } else { "I" }));
            return Ok(false);
        };
        if is_users {
            self.draw(None, say);
            return Ok(true);
        }
        let made = self.sum.solve(budget)?.moves.into_iter().next().unwrap_or(any);
        self.draw(Some(&made), say);
        say(&format_args!("I {}.", words::describe(&self.sum, words::nouns(&self.sum).0, &made)));
        if made.wins_at_once {
            say(&"I win.");
            return Ok(false);
        }
        self.sum = self.sum.after(&made);
        self.turn(true, budget, say)
    }

    fn notation(&self) -> Notation<'_> {
        Notation { sum: &self.sum }
    }

    fn draw(&self, made: Option<&Move>, say: Say<'_>) {
        words::boards(&self.sum, made).for_each(|board| say(&board));
    }

    fn help(&self, budget: &Budget, say: Say<'_>) {
        let (all, first) = (self.sum.components(), |at| self.sum.moves(at, 1, budget).ok()?.pop());
        let sets = (0..all.len())
            .filter_map(|at| Some((Picture::of(&all[at])?, first(at).filter(|made| made.taking.is_some())?)));
        let example = sets
            .take(1)
            .map(|(picture, made)| {
                format!(
                    "the {} that you take, as in `{}`",
                    picture.look.nouns()[1],
                    self.notation().typed(&made)
                )
            })
            .next();
        let moves = match words::nouns(&self.sum).0 {
            "heap" => "`11 -> 6`, `11 -> 3 7` for a split, or `take 5 from 11`",
            "token" => "`a -> b`, from one vertex to another",
            _ => "a part, `->` and what it leaves, as in `3,5 -> 1,2`",
        };
        say(&match example {
            Some(example) if all.len() == 1 => format!("Move with {example}."),
            Some(example) => {
                format!("Move with {example}, or with {moves}; `#2` stands for the second part.")
            }
            None => format!("Move with {moves}; `#2` stands for the second part."),
        });
        if self.sum.components().iter().filter_map(Component::game).any(|game| game.rules.wins.is_some()) {
            say(&"Where a move wins at once, write `win` after the `->`.");
        }
        say(&"Other words: hint, moves, undo, quit.");
    }

    fn hint(&self, budget: &Budget, say: Say<'_>) {
        let solution = match self.sum.solve(budget) {
            Ok(solution) => solution,
            Err(error) => return say(&format!("I have no hint: {error}.")),
        };
        let verdict = words::verdict(&solution, "You can win", "Every move loses against perfect play");
        match solution.moves.first() {
            Some(made) => say(&format_args!("{verdict}: `{}`.", self.notation().typed(made))),
            None if solution.winner == Winner::Second => say(&format!("{verdict}.")),
            None => say(&format!("{verdict}, but I cannot find the move.")),
        }
    }

    fn list_moves(&self, budget: &Budget, say: Say<'_>) {
        for at in 0..self.sum.components().len() {
            let moves = self.sum.moves(at, LISTED_MOVES + 1, budget);
            for made in moves.iter().flatten().take(LISTED_MOVES) {
                say(&format_args!("  {}", self.notation().typed(made)));
            }
            match &moves {
                Ok(moves) if moves.len() > LISTED_MOVES => say(&"  … and more"),
                Ok(_) => {}
                Err(error) => say(&format!("  the moves of part {} cannot be listed: {error}", at + 1)),
            }
            if moves.is_err_and(|error| error.kind() == ErrorKind::Timeout) {
                return;
            }
        }
    }
}
