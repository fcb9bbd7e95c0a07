//! A game against perfect play, a typed line at a time.

use std::collections::VecDeque;
use std::fmt::Display;

use super::board::Picture;
use super::words::{self, joined, when};
use crate::{Budget, Component, Error, ErrorKind, Int, Move, Result, Solution, Sum, Winner};

/// How many moves of each component are listed: about a screen's worth.
const LISTED_MOVES: usize = 20;
/// How many moves can be taken back, and how many components they may hold: a few megabytes either way.
const KEPT_MOVES: usize = 1000;
const KEPT_COMPONENTS: usize = 20_000;

/// The lines that are no move. A vertex of such a name is typed in quotes.
const COMMANDS: [&str; 7] = ["help", "?", "hint", "moves", "quit", "exit", "undo"];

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
            _ => match self.read_move(line.trim(), budget) {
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
                Err(error) => say(&format!("That is not a move: {}.", error.message())),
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

    fn draw(&self, made: Option<&Move>, say: Say<'_>) {
        words::boards(&self.sum, made).for_each(|board| say(&board));
    }

    /// What to type for a move.
    fn typed(&self, made: &Move) -> String {
        let (all, at) = (self.sum.components(), made.component);
        match Picture::of(&all[at]).zip(made.taking.as_deref()) {
            Some((picture, taking)) => {
                let typed = when(all.len() > 1, format_args!("#{} ", at + 1)) + &picture.typed(taking);
                if COMMANDS.contains(&typed.to_lowercase().as_str()) { format!("\"{typed}\"") } else { typed }
            }
            None if made.wins_at_once => format!("{} -> win", self.name(at)),
            None => format!("{} -> {}", self.name(at), words::parts(&made.to, " ")),
        }
    }

    fn help(&self, budget: &Budget, say: Say<'_>) {
        let (all, first) = (self.sum.components(), |at| self.sum.moves(at, 1, budget).ok()?.pop());
        let sets = (0..all.len())
            .filter_map(|at| Some((Picture::of(&all[at])?, first(at).filter(|made| made.taking.is_some())?)));
        let example = sets
            .take(1)
            .map(|(picture, made)| {
                format!("the {} that you take, as in `{}`", picture.look.nouns()[1], self.typed(&made))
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

    /// What to type for a component: its position, or its number if an earlier one looks the same.
    fn name(&self, at: usize) -> String {
        let (all, name) = (self.sum.components(), words::one(&self.sum.components()[at]));
        if all[..at].iter().any(|other| words::one(other) == name) { format!("#{}", at + 1) } else { name }
    }

    fn hint(&self, budget: &Budget, say: Say<'_>) {
        let solution = match self.sum.solve(budget) {
            Ok(solution) => solution,
            Err(error) => return say(&format!("I have no hint: {error}.")),
        };
        let verdict = words::verdict(&solution, "You can win", "Every move loses against perfect play");
        match solution.moves.first() {
            Some(made) => say(&format_args!("{verdict}: `{}`.", self.typed(made))),
            None if solution.winner == Winner::Second => say(&format!("{verdict}.")),
            None => say(&format!("{verdict}, but I cannot find the move.")),
        }
    }

    fn list_moves(&self, budget: &Budget, say: Say<'_>) {
        for at in 0..self.sum.components().len() {
            let moves = self.sum.moves(at, LISTED_MOVES + 1, budget);
            for made in moves.iter().flatten().take(LISTED_MOVES) {
                say(&format_args!("  {}", self.typed(made)));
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

    /// `c2 d2`, `take c2 and d2` or `#2 c2,d2`, if some part is a set.
    fn read_taking(&self, line: &str, budget: &Budget) -> Option<Result<Move>> {
        let (all, mut is_quoted) = (self.sum.components(), false);
        let is_gap = |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && (c.is_whitespace() || c == ',')
        };
        let mut words = Vec::from_iter(line.split(is_gap).filter(|word| !word.is_empty()));
        let number = words
            .first()?
            .strip_prefix('#')
            .and_then(|number| number.parse::<usize>().ok())
            .filter(|_| words.len() > 1);
        words.drain(..usize::from(number.is_some()));
        let mut refusal = None;
        for at in (0..all.len()).filter(|&at| number.is_none_or(|number| number == at + 1)) {
            let Some(picture) = Picture::of(&all[at]) else { continue };
            let is_filler = |word: &&str| matches!(*word, "take" | "and") && picture.look.read(word).is_err();
            let named = Vec::from_iter(words.iter().copied().filter(|word| !is_filler(word)));
            match self.sum.find_taking(at, &named, budget) {
                Ok(made) => return Some(Ok(made)),
                Err(error) => refusal.get_or_insert(error),
            };
        }
        refusal.filter(|_| !words.contains(&"from")).map(Err)
    }

    fn read_move(&self, line: &str, budget: &Budget) -> Result<Move> {
        let all = self.sum.components();
        // A vertex can be called anything, `->` included, so a token's move is first looked for as it is shown.
        for at in (0..all.len()).filter(|&at| words::is_token(&all[at])) {
            let moves = self.sum.moves(at, usize::MAX, budget).unwrap_or_default();
            if let Some(made) = moves.into_iter().find(|made| self.typed(made).trim() == line) {
                return Ok(made);
            }
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        let arrow = line.split_once("->").or_else(|| line.split_once('→'));
        if let Some(taking) =
            self.read_taking(line, budget).filter(|taking| taking.is_ok() || arrow.is_none())
        {
            return taking;
        }
        let unread = "write it like `11 -> 6` or `take 5 from 11`; `moves` lists the choices";
        let (from, amount, to) = match (arrow, &words[..]) {
            (Some((from, to)), _) => (from.trim(), None, to.trim()),
            (_, ["take", amount]) => ("", Some(*amount), ""),
            (_, ["take", amount, "from", from]) => (*from, Some(*amount), ""),
            _ => return Err(Error::input(unread)),
        };
        let is_there = |part: &Component| {
            let typed = part.game().and_then(|game| game.position(from).ok());
            typed.is_some() && part.position() == typed.as_ref()
        };
        let is_meant = |&at: &usize| match from {
            "" => all.len() == 1,
            _ => words::one(&all[at]) == from || is_there(&all[at]),
        };
        let number = from.strip_prefix('#').and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let mut refusal = None;
        for at in (0..all.len()).filter(is_meant).chain(number.filter(|&at| at < all.len())) {
            let find =
                |to: Vec<_>| self.sum.find_move(at, &Vec::from_iter(to.iter().map(String::as_str)), budget);
            match left(&all[at], amount, to).and_then(find) {
                Ok(made) => return Ok(made),
                Err(error) => refusal.get_or_insert(error),
            };
        }
        Err(refusal.unwrap_or_else(|| match from {
            "" => Error::input("say which part you move in"),
            _ => Error::input(format!("`{}` is not in the position", from.escape_debug())),
        }))
    }
}

/// The parts that a typed move leaves, as [`Sum::find_move`] takes them.
fn left(component: &Component, taken: Option<&str>, to: &str) -> Result<Vec<String>> {
    if let Some(taken) = taken {
        let heap = words::heap(component).ok_or_else(|| Error::input("`take` is for heaps; use `->`"))?;
        let taken = taken.parse::<Int>().map_err(|error| Error::input(error.to_string()))?;
        let rest = Some(heap - taken).filter(|rest| *rest >= 0);
        return Ok(vec![rest.ok_or_else(|| Error::input(format!("the heap has only {heap}")))?.to_string()]);
    }
    if words::is_token(component) {
        return Ok(vec![to.to_owned()]);
    }
    // A space after a comma is inside a part, as in `[1, 2]`.
    let to = to.split(',').map(str::trim_start).collect::<Vec<_>>().join(",");
    let (mut parts, mut words) = (Vec::new(), to.split_whitespace().peekable());
    while let Some(word) = words.find(|word| !matches!(*word, "+" | "nothing")) {
        parts.push(match words.next_if_eq(&"copies").and_then(|_| words.find(|word| *word != "of")) {
            Some(part) => format!("{}:{}", part.trim_matches(['(', ')']), word.trim_start_matches('(')),
            None => word.to_owned(),
        });
    }
    Ok(parts)
}
