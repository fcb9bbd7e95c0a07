//! `grundy play`

use std::io::{self, BufRead, IsTerminal, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Args, ValueEnum};
use grundy::{Budget, Int, Move, Sum, Winner};

use super::solve::words;
use crate::failure::{Failure, Result};
use crate::limits::{Limits, Patience};
use crate::sum_args::SumArgs;

fn how_to(sum: &Sum) -> String {
    let moves = match words::headings(sum)[0] {
        "heap" => "`11 -> 6`, `11 -> 3 7` for a split, or `take 5 from 11`",
        "token" => "`a -> b`, from one vertex to another",
        _ => "a part, `->` and what it leaves, as in `3,5 -> 1,2`",
    };
    format!("Move with {moves}; `#2` stands for the second part.\nOther words: hint, moves, undo, quit.")
}

/// How many moves of each component `moves` lists.
const LISTED_MOVES: usize = 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Player {
    #[value(alias = "me")]
    You,
    #[value(alias = "grundy")]
    Computer,
}

/// Play a game, a sum or a graph against perfect play
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grundy play nim 3 4 5\n  grundy play kayles 12 --first computer --misere"
)]
#[command(mut_arg("json", |flag| flag.hide(true)), mut_arg("verbose", |flag| flag.hide(true)))]
pub(crate) struct Play {
    /// Who moves first
    #[arg(long, value_name = "WHO", default_value = "you")]
    first: Player,
    #[command(flatten)]
    sum: SumArgs,
    #[command(flatten)]
    limits: Limits,
}

struct Match<'m> {
    sum: Sum,
    /// The sum before each of the user's moves.
    history: Vec<Sum>,
    is_misere: bool,
    budget: Budget,
    out: &'m mut dyn Write,
}

impl Play {
    pub(crate) fn run(self, matches: &ArgMatches, out: &mut dyn Write) -> Result {
        if self.limits.json {
            return Err(Failure::usage(
                "`play` has no JSON form",
                "a program can get each move from `solve --json`",
            ));
        }
        if self.sum.reads_stdin() {
            return Err(Failure::usage(
                "the moves come from stdin, so the graph cannot",
                "put the graph in a file",
            ));
        }
        let budget = self.limits.budget(Patience::TenSeconds);
        let sum = self.sum.sum(matches, &budget)?;
        let opening = self.limits.run(Patience::TenSeconds, |budget| sum.solve(budget))?;
        writeln!(
            out,
            "The last player to move {}.\n{}",
            if opening.is_misere { "loses" } else { "wins" },
            how_to(&sum)
        )?;
        if !opening.status.is_certain() {
            writeln!(out, "My moves rest on a conjectured pattern, so they may not be perfect.")?;
        }
        Match { sum, history: Vec::new(), is_misere: opening.is_misere, budget, out }.play(self.first)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Match<'_> {
    fn play(&mut self, mut turn: Player) -> Result<()> {
        loop {
            let board: Vec<String> = self.sum.components().iter().map(words::name).collect();
            writeln!(
                self.out,
                "\nPosition: {}",
                if board.is_empty() { "empty".to_owned() } else { board.join("  ") }
            )?;
            let Some(any) = self.any_move()? else {
                let stuck = if turn == Player::You { "You have" } else { "I have" };
                let winner = if (turn == Player::You) == self.is_misere { "You win" } else { "I win" };
                return Ok(writeln!(self.out, "{stuck} no move. {winner}.")?);
            };
            turn = if turn == Player::Computer {
                let made = self.sum.solve(&self.budget)?.moves.into_iter().next().unwrap_or(any);
                writeln!(self.out, "I {}.", words::describe(&self.sum, &made))?;
                self.sum = self.sum.after(&made);
                Player::You
            } else {
                let Some(next) = self.ask()? else {
                    return Ok(writeln!(self.out, "The game is left unfinished.")?);
                };
                next
            };
        }
    }

    fn any_move(&self) -> Result<Option<Move>> {
        let mut firsts = (0..self.sum.components().len())
            .map(|index| self.sum.moves(index, 1, &self.budget).map(|mut moves| moves.pop()));
        Ok(firsts.find_map(|first| first.transpose()).transpose()?)
    }

    /// Talks until the position changes, and says whose turn it then is. `None` if the user leaves.
    fn ask(&mut self) -> Result<Option<Player>> {
        loop {
            write!(self.out, "Your move: ")?;
            self.out.flush()?;
            let mut bytes = Vec::new();
            let length = io::stdin()
                .lock()
                .read_until(b'\n', &mut bytes)
                .map_err(|error| Failure::unreadable("stdin".as_ref(), &error))?;
            let line = grundy::decode(&bytes).trim().to_owned();
            if length == 0 || !io::stdin().is_terminal() {
                writeln!(self.out, "{}", line.escape_debug())?;
            }
            match line.to_lowercase().as_str() {
                _ if length == 0 => return Ok(None),
                "quit" | "exit" => return Ok(None),
                "" => {}
                "help" | "?" => writeln!(self.out, "{}", how_to(&self.sum))?,
                "hint" => self.hint()?,
                "moves" => self.list_moves()?,
                "undo" if self.history.is_empty() => {
                    writeln!(self.out, "You have made no move to take back.")?
                }
                "undo" => {
                    self.history.pop().into_iter().for_each(|earlier| self.sum = earlier);
                    return Ok(Some(Player::You));
                }
                _ => match self.read_move(&line) {
                    Ok(made) => {
                        let next = self.sum.after(&made);
                        self.history.push(std::mem::replace(&mut self.sum, next));
                        return Ok(Some(Player::Computer));
                    }
                    Err(reason) => writeln!(self.out, "That is not a move: {reason}.")?,
                },
            }
        }
    }

    fn typed(&self, made: &Move) -> String {
        let components = self.sum.components();
        let from = words::one(&components[made.component]);
        let is_first = components.iter().position(|other| words::one(other) == from) == Some(made.component);
        let from = if is_first { from } else { format!("#{}", made.component + 1) };
        format!(
            "{from} -> {}",
            if made.to.is_empty() {
                "nothing".to_owned()
            } else {
                made.to.iter().map(words::name).collect::<Vec<_>>().join(" ")
            }
        )
    }

    fn hint(&mut self) -> Result<()> {
        let hint = match self.sum.solve(&self.budget) {
            Err(error) => format!("I have no hint: {error}"),
            Ok(solution) => {
                let verdict =
                    words::verdict(&solution, "You can win", "Every move loses against perfect play");
                match solution.moves.first() {
                    Some(made) => format!("{verdict}: `{}`", self.typed(made)),
                    None if solution.winner == Winner::Second => verdict,
                    None => format!("{verdict}, but I cannot find the move"),
                }
            }
        };
        Ok(writeln!(self.out, "{hint}.")?)
    }

    fn list_moves(&mut self) -> Result<()> {
        for index in 0..self.sum.components().len() {
            match self.sum.moves(index, LISTED_MOVES + 1, &self.budget) {
                Ok(moves) => {
                    for (count, made) in moves.iter().enumerate() {
                        writeln!(
                            self.out,
                            "  {}",
                            if count < LISTED_MOVES { self.typed(made) } else { "… and more".to_owned() }
                        )?;
                    }
                }
                Err(error) => {
                    writeln!(self.out, "  the moves of part {} cannot be listed: {error}", index + 1)?
                }
            }
        }
        Ok(())
    }

    /// The components that a word can mean: those at that position, or the one with that number.
    fn meant(&self, word: Option<&str>) -> std::result::Result<Vec<usize>, String> {
        let (components, all) = (self.sum.components(), 0..self.sum.components().len());
        let Some(word) = word else {
            return if components.len() == 1 {
                Ok(vec![0])
            } else {
                Err("say which part you move in".to_owned())
            };
        };
        let position = word.parse::<grundy::Position>().ok();
        let is_there = |&index: &usize| {
            words::one(&components[index]) == word
                || (position.is_some() && components[index].position() == position.as_ref())
        };
        let numbered = word
            .strip_prefix('#')
            .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
            .filter(|index| all.contains(index));
        let meant: Vec<usize> = all.filter(is_there).chain(numbered).collect();
        if meant.is_empty() {
            Err(format!("`{}` is not in the position", word.escape_debug()))
        } else {
            Ok(meant)
        }
    }

    fn read_move(&self, line: &str) -> std::result::Result<Move, String> {
        let typed: Vec<&str> = line.split_whitespace().collect();
        let (from, amount, to) = match (line.split_once("->").or_else(|| line.split_once('→')), &typed[..])
        {
            (Some((from, to)), _) => (Some(from.trim()).filter(|from| !from.is_empty()), None, to.trim()),
            (_, ["take", amount]) => (None, Some(*amount), ""),
            (_, ["take", amount, "from", from]) => (Some(*from), Some(*amount), ""),
            _ => {
                return Err(
                    "write it like `11 -> 6` or `take 5 from 11`; `moves` lists the choices".to_owned()
                );
            }
        };
        let try_in = |index: usize| {
            let component = &self.sum.components()[index];
            let left = match amount {
                Some(amount) => {
                    let (heap, amount) = (
                        words::heap(component).ok_or("`take` is for heaps; use `->`")?,
                        amount.parse::<Int>().map_err(|e| e.to_string())?,
                    );
                    (amount <= *heap)
                        .then(|| (heap - amount).to_string())
                        .ok_or(format!("the heap has only {heap}"))?
                }
                None => to.to_owned(),
            };
            // A vertex's name is taken whole.
            let parts = left.split_whitespace().filter(|word| !matches!(*word, "+" | "nothing"));
            let parts: Vec<&str> = if component.game().is_some() { parts.collect() } else { vec![&left] };
            self.sum.find_move(index, &parts, &self.budget).map_err(|error| error.message().to_owned())
        };
        self.meant(from)?
            .into_iter()
            .map(try_in)
            .reduce(|first, next| first.or_else(|reason| next.map_err(|_| reason)))
            .unwrap_or(Err(String::new()))
    }
}
