//! Moves as a player types them.

use super::board::Picture;
use super::words::{self, when};
use crate::{Budget, Component, Error, Int, Move, Result, Sum};

/// The lines that are no move. A vertex of such a name is typed in quotes.
const COMMANDS: [&str; 7] = ["help", "?", "hint", "moves", "quit", "exit", "undo"];

pub(super) struct Notation<'n> {
    pub(super) sum: &'n Sum,
}

impl Notation<'_> {
    /// What to type for a move.
    pub(super) fn typed(&self, made: &Move) -> String {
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

    /// What to type for a component: its position, or its number if an earlier one looks the same.
    fn name(&self, at: usize) -> String {
        let (all, name) = (self.sum.components(), words::one(&self.sum.components()[at]));
        if all[..at].iter().any(|other| words::one(other) == name) { format!("#{}", at + 1) } else { name }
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

    pub(super) fn read_move(&self, line: &str, budget: &Budget) -> Result<Move> {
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
        let unread = "write it like `11 -> 6` or `take 5 from 11`";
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
